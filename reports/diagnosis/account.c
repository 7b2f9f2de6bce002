#include "reports/diagnosis/account.h"

#include "base/text.h"
#include "reports/diagnosis/keys.h"

#include <math.h>

/* Work that comes fewer times than this from one place is no loop. */
enum { LEAST_ITERATIONS = 4 };

/* The operations that one place issues with one name and size. */
typedef struct {
    size_t count;
    size_t first;    /* its position among all operations */
    double loaded_s; /* the time spent on loading code before it */
    Stretch stretch;
} Repeats;

/* An operation's first use loads its code. Where that takes a good part of the loop's first steps, the loop
 * starts after them. */
static Stretch steady_part(const Repeats *all, size_t count, double end_s) {
    size_t looped = 0;
    for (size_t i = 0; i < count; i++) {
        looped += all[i].count >= LEAST_ITERATIONS ? all[i].count : 0;
    }
    Stretch loop = {end_s, end_s};
    const Repeats *first = NULL;
    for (const Repeats *repeats = all; repeats != all + count; repeats++) {
        if (repeats->count >= LEAST_ITERATIONS) {
            loop.end_s = first ? fmax(loop.end_s, repeats->stretch.end_s) : repeats->stretch.end_s;
            first = first ? first : repeats;
            bool is_warm_up = repeats->first - first->first <= looped / 10 &&
                              repeats->loaded_s - first->loaded_s >=
                                  (repeats->stretch.start_s - first->stretch.start_s) / 4;
            loop.start_s = is_warm_up ? repeats->stretch.start_s : loop.start_s;
        }
    }
    return loop;
}

static Stretch find_loop(const Trace *trace, const Focus *focus) {
    Arena scratch = {0};
    Keys keys = {0};
    Repeats *all = ARENA_NEW(&scratch, Repeats, trace->span_count);
    size_t position = 0;
    double loaded_s = 0;
    double loaded_until_s = 0;
    for (const TraceSpan *span = trace->spans; span && span < trace->spans + trace->span_count; span++) {
        const TraceSpan *call =
            span->kind <= TRACE_GRAPH && span->link != TRACE_NONE ? &trace->spans[span->link] : NULL;
        if ((span->kind == TRACE_MODULE || span->kind == TRACE_JIT) && span->start_s >= loaded_until_s) {
            loaded_s += span->end_s - span->start_s;
            loaded_until_s = span->end_s;
        }
        if (call && focus_has(focus, call->start_s)) {
            Repeats *repeats = &all[keys_add(
                &scratch, &keys,
                KEY((uint64_t)span->place, (uintptr_t)span->name, span->direction, span->bytes))];
            if (repeats->count++ == 0) {
                repeats->first = position;
                repeats->loaded_s = loaded_s;
                repeats->stretch.start_s = span->start_s;
            }
            repeats->stretch.end_s = fmax(repeats->stretch.end_s, span->end_s);
            position++;
        }
    }
    Stretch loop = steady_part(all, keys.count, trace->summary.wall_s);
    arena_clear(&scratch);
    return loop;
}

Focus focus_of(Arena *arena, const Trace *trace, const char *range) {
    Focus focus = {.is_whole = !range};
    if (!range) {
        *ARENA_PUSH(arena, focus.stretches, focus.count) = (Stretch){0, trace->summary.detail_end_s};
    }
    for (const TraceSpan *span = trace->spans; range && span < trace->spans + trace->span_count; span++) {
        if (span->kind != TRACE_RANGE || !text_equal(span->name, range)) {
            continue;
        }
        Stretch *last = focus.count ? &focus.stretches[focus.count - 1] : NULL;
        if (last && span->start_s <= last->end_s) {
            last->end_s = fmax(last->end_s, span->end_s);
        } else {
            *ARENA_PUSH(arena, focus.stretches, focus.count) = (Stretch){span->start_s, span->end_s};
        }
    }
    focus.loop = find_loop(trace, &focus);
    if (trace->sum_count > 0 && focus.loop.start_s < focus.loop.end_s) {
        focus.loop.end_s = trace->summary.wall_s;
    }
    return focus;
}

/* The position of the first stretch that ends after that time. */
static size_t first_after(const Focus *focus, double time_s) {
    size_t low = 0;
    size_t high = focus->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        *(focus->stretches[middle].end_s > time_s ? &high : &low) =
            middle + (focus->stretches[middle].end_s <= time_s);
    }
    return low;
}

bool focus_covers(const Focus *focus, double start_s, double end_s) {
    size_t at = first_after(focus, end_s);
    return at < focus->count && focus->stretches[at].start_s <= start_s;
}

bool focus_has(const Focus *focus, double time_s) {
    return focus_covers(focus, time_s, time_s);
}

static Part part_of(TraceKind kind) {
    switch (kind) {
    case TRACE_KERNEL:
    case TRACE_GRAPH:
        return PART_KERNELS;
    case TRACE_COPY:
    case TRACE_MEMSET:
    case TRACE_MIGRATION:
        return PART_COPIES;
    case TRACE_OVERHEAD:
        return PART_TRACER;
    case TRACE_CONTEXT:
        return PART_CUDA_START;
    case TRACE_MODULE:
    case TRACE_JIT:
        return PART_LOADING;
    default:
        return trace_kind_is_call(kind) ? PART_CALLS : PART_HOST;
    }
}

/* When the last process began to exit; infinity if one did not. */
static double last_exit_s(const Trace *trace) {
    double exit_s = trace->process_count ? 0 : (double)INFINITY;
    for (size_t i = 0; i < trace->process_count; i++) {
        exit_s =
            isnan(trace->processes[i].exit_s) ? (double)INFINITY : fmax(exit_s, trace->processes[i].exit_s);
    }
    return exit_s;
}

void account_walk(const Trace *trace, void (*add)(void *context, Part part, Stretch stretch), void *context) {
    double until_s[PART_COUNT] = {0}; /* how long each part lasts, by the spans that have started */
    double exit_s = last_exit_s(trace);
    double now_s = 0;
    for (size_t i = 0; i <= trace->span_count; i++) {
        double next_s = fmin(trace->summary.detail_end_s,
                             i < trace->span_count ? trace->spans[i].start_s : (double)INFINITY);
        while (now_s < next_s) {
            until_s[PART_BOTH] = fmin(until_s[PART_KERNELS], until_s[PART_COPIES]);
            until_s[PART_CUDA_START] = now_s >= exit_s ? next_s : until_s[PART_CUDA_START];
            until_s[PART_HOST] = next_s;
            Part part = 0;
            while (until_s[part] <= now_s) {
                part++;
            }
            double end_s = fmin(fmin(next_s, until_s[part]), now_s < exit_s ? exit_s : next_s);
            add(context, part, (Stretch){now_s, end_s});
            now_s = end_s;
        }
        if (i < trace->span_count) {
            Part part = part_of(trace->spans[i].kind);
            until_s[part] = fmax(until_s[part], trace->spans[i].end_s);
        }
    }
}

typedef struct {
    const Focus *focus;
    Account account;
} Adder;

static void add_time(Account *account, Part part, Phase phase, double time_s) {
    time_s = fmax(0, time_s);
    account->times_s[part][phase] += time_s;
    account->parts_s[part] += time_s;
    account->phases_s[phase] += time_s;
    account->total_s += time_s;
}

static void add_stretch(void *context, Part part, Stretch stretch) {
    Adder *adder = context;
    const Focus *focus = adder->focus;
    const double bounds_s[PHASE_COUNT + 1] = {0, focus->loop.start_s, focus->loop.end_s, (double)INFINITY};
    for (size_t i = first_after(focus, stretch.start_s);
         i < focus->count && focus->stretches[i].start_s < stretch.end_s; i++) {
        double start_s = fmax(stretch.start_s, focus->stretches[i].start_s);
        double end_s = fmin(stretch.end_s, focus->stretches[i].end_s);
        for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
            add_time(&adder->account, part, phase,
                     fmin(end_s, bounds_s[phase + 1]) - fmax(start_s, bounds_s[phase]));
        }
    }
}

/* Beyond the limit of spans, only the GPU's times are exact. Its idle time is divided as it was in the loop.
 */
static void add_summed_time(Account *account, const TraceSummary *summary) {
    double both_s = fmax(0, summary->later_kernels_s + summary->later_copies_s - summary->later_busy_s);
    double idle_s = summary->wall_s - summary->detail_end_s - summary->later_busy_s;
    double calls_s = account->times_s[PART_CALLS][PHASE_LOOP];
    double share = calls_s > 0 ? calls_s / (calls_s + account->times_s[PART_HOST][PHASE_LOOP]) : 0;
    add_time(account, PART_BOTH, PHASE_LOOP, both_s);
    add_time(account, PART_KERNELS, PHASE_LOOP, summary->later_kernels_s - both_s);
    add_time(account, PART_COPIES, PHASE_LOOP, summary->later_copies_s - both_s);
    add_time(account, PART_CALLS, PHASE_LOOP, idle_s * share);
    add_time(account, PART_HOST, PHASE_LOOP, idle_s * (1 - share));
}

Account account_of(const Trace *trace, const Focus *focus) {
    Adder adder = {.focus = focus, .account.has_gaps = trace_has_gaps(trace)};
    account_walk(trace, add_stretch, &adder);
    if (focus->is_whole) {
        add_summed_time(&adder.account, &trace->summary);
    }
    return adder.account;
}
