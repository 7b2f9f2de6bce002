#include "reports/diagnosis/sums.h"

#include "reports/diagnosis/keys.h"

#include <math.h>
#include <string.h>

static const double least_new_share = 0.05;

/* A sum of the GPU's work has no place, and one of calls lacks what only their work tells. */
static Key key_of_sum(const TraceSum *sum) {
    return trace_kind_is_gpu(sum->kind)
               ? KEY(sum->kind, (uintptr_t)sum->name, sum->direction, (uint64_t)sum->from << 32 | sum->to)
               : KEY(sum->kind, (uintptr_t)sum->name, (uint64_t)sum->place);
}

static Key key_of_span(const TraceSpan *span) {
    return key_of_sum(&(TraceSum){span->kind, span->name, .place = span->place, .direction = span->direction,
                                  .from = span->from, .to = span->to});
}

static bool are_equal(Key a, Key b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

double sums_factor(const Trace *trace, const TraceSpan *example) {
    Key key = key_of_span(example);
    double later = 0;
    for (size_t i = 0; i < trace->sum_count; i++) {
        later += are_equal(key, key_of_sum(&trace->sums[i])) ? (double)trace->sums[i].count : 0;
    }
    double detailed = 0;
    for (size_t i = 0; later > 0 && i < trace->span_count; i++) {
        detailed += are_equal(key, key_of_span(&trace->spans[i]));
    }
    return later > 0 ? 1 + later / detailed : 1;
}

/* A last wait and CUDA's end are new in every run, and so may be a range. */
static bool can_have_cause(TraceKind kind) {
    return kind != TRACE_WAIT && kind != TRACE_CONTEXT && kind != TRACE_RANGE && kind != TRACE_OVERHEAD;
}

const TraceSum *sums_new_work(const Trace *trace) {
    Arena scratch = {0};
    Keys keys = {0};
    for (size_t i = 0; trace->sum_count > 0 && i < trace->span_count; i++) {
        keys_add(&scratch, &keys, key_of_span(&trace->spans[i]));
    }
    size_t known = keys.count;
    const TraceSum *longest = NULL;
    double new_s[2] = {0}; /* of calls, and of the GPU's work, for which they may wait */
    for (const TraceSum *sum = trace->sums; sum && sum < trace->sums + trace->sum_count; sum++) {
        if (can_have_cause(sum->kind) && keys_add(&scratch, &keys, key_of_sum(sum)) >= known) {
            new_s[trace_kind_is_gpu(sum->kind)] += sum->total_s;
            longest = !longest || sum->total_s > longest->total_s ? sum : longest;
        }
    }
    arena_clear(&scratch);
    return fmax(new_s[0], new_s[1]) >= least_new_share * trace->summary.wall_s ? longest : NULL;
}
