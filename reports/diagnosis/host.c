/* Fixes for a GPU that runs dry because the host does not queue work fast enough. */
#include "reports/diagnosis/fixes.h"
#include "reports/diagnosis/keys.h"

#include <math.h>

/* A graph also saves the host's time between two launches, as far as that goes into making the next one. That
 * is little for a direct call, and much in a library or an interpreter. More than this is the program's own
 * work. */
static const double direct_gap_s = 5e-6;
static const double library_gap_s = 100e-6;

enum { LEAST_GRAPH_NODES = 4, LEAST_GRAPH_USES = 10 };

static double gap_of_launching_s(const Trace *trace, const TraceSpan *call) {
    const TracePlace *place = call->place == TRACE_NONE ? NULL : &trace->places[call->place];
    return place && (place->is_python || place->through) ? library_gap_s : direct_gap_s;
}

/* For each call, whether the same place issues the same work often. */
static bool *find_repeated(const FixAttempt *trial) {
    const Trace *trace = trial->trace;
    Keys keys = {0};
    size_t *key_of = ARENA_NEW(trial->arena, size_t, trace->span_count); /* plus 1 */
    size_t *uses = ARENA_NEW(trial->arena, size_t, trace->span_count + 1);
    FOR_SPANS(span, trace) {
        const ScheduleNode *end = is_outer_call(span) ? trial_node(trial, span) : NULL;
        const ScheduleNode *work = end ? trial_work(trial, end) : NULL;
        const TraceSpan *issued = work ? schedule_span(trial->schedule, work) : NULL;
        if (issued && issued->kind != TRACE_GRAPH && work->is_pinned &&
            !replay_awaits(trial->schedule, end)) {
            size_t key = 1 + keys_add(trial->arena, &keys,
                                      KEY((uint64_t)span->place, (uintptr_t)issued->name, issued->kind));
            key_of[span - trace->spans] = key;
            uses[key]++;
        }
    }
    bool *is_repeated = ARENA_NEW(trial->arena, bool, trace->span_count);
    for (size_t i = 0; i < trace->span_count; i++) {
        is_repeated[i] = uses[key_of[i]] >= LEAST_GRAPH_USES;
    }
    return is_repeated;
}

/* Launches of one thread between which it waits for nothing. */
typedef struct {
    const TraceSpan **calls;
    size_t count;
} Burst;

/* The first launch stays, and stands for that of the graph. */
static void capture(FixAttempt *trial, Burst *burst, double *kernels_s) {
    Schedule *schedule = trial->schedule;
    for (size_t i = 1; burst->count >= LEAST_GRAPH_NODES && i < burst->count; i++) {
        const TraceSpan *call = burst->calls[i];
        ScheduleNode *end = schedule_node_of(schedule, call);
        ScheduleNode *begin = replay_begin_of(schedule, end);
        ScheduleNode *work = trial_work(trial, end);
        double gap_s = fmin(begin->lead_s, gap_of_launching_s(trial->trace, call));
        if (call->kind == TRACE_LAUNCH_CALL) {
            trial_count(trial, call, gap_s + end->lead_s);
            *kernels_s += work->length_s;
            FOR_EDGES(edge, schedule, work) {
                edge->lag_s = edge->kind == EDGE_DEFAULT ? edge->lag_s
                                                         : fmin(edge->lag_s, rates_graph_gap_s(trial->rates));
            }
        }
        begin->lead_s -= gap_s;
        end->lead_s = 0;
    }
    *burst = (Burst){0};
}

void fix_launches(FixAttempt *trial) {
    const bool *is_repeated = find_repeated(trial);
    Burst *bursts = ARENA_NEW(trial->arena, Burst, trial->trace->thread_count);
    double kernels_s = 0;
    FOR_SPANS(span, trial->trace) {
        const ScheduleNode *end = is_outer_call(span) ? trial_node(trial, span) : NULL;
        if (end && is_repeated[span - trial->trace->spans]) {
            Burst *burst = &bursts[span->thread];
            *ARENA_PUSH(trial->arena, burst->calls, burst->count) = span;
        } else if (end && span->kind != TRACE_EVENT_RECORD && span->kind != TRACE_STREAM_WAIT &&
                   span->kind != TRACE_MODULE) {
            capture(trial, &bursts[span->thread], &kernels_s);
        }
    }
    for (size_t i = 0; i < trial->trace->thread_count; i++) {
        capture(trial, &bursts[i], &kernels_s);
    }
    if (trial->count > 0) {
        double count = (double)trial->count;
        EVIDENCE(trial, "%zu kernels ran for %s on average, and the host needed %s to launch each.",
                 trial->count, trial_time(trial, kernels_s / count),
                 trial_time(trial, trial->total_s / count));
    }
}

/* Host code before the loop and after it is the account's to show: no fix in the use of CUDA saves it. Where
 * records were lost, the GPU may have been busy, and where page faults are unseen, they may be the cause. */
void fix_host_work(FixAttempt *trial) {
    const Trace *trace = trial->trace;
    if (trace_has_gaps(trace) || trace->summary.blind_spots & TRACE_NO_MANAGED_MEMORY) {
        return;
    }
    size_t *stops = ARENA_NEW(trial->arena, size_t, trace->place_count + 1);
    for (int pass = 0; pass < 2; pass++) {
        FOR_SPANS(span, trace) {
            const ScheduleNode *end = is_outer_call(span) ? trial_node(trial, span) : NULL;
            ScheduleNode *begin = end ? replay_begin_of(trial->schedule, end) : NULL;
            if (!begin || begin->lead_s - begin->stalled_s <= library_gap_s ||
                span->start_s <= trial->focus->loop.start_s || span->start_s > trial->focus->loop.end_s ||
                !focus_covers(trial->focus, span->start_s - begin->lead_s, span->start_s)) {
                continue;
            }
            if (pass == 0) {
                stops[span->place + 1]++;
            } else if (stops[span->place + 1] >= LEAST_REPEATS) {
                trial_count(trial, span, begin->lead_s - begin->stalled_s);
                begin->lead_s = begin->stalled_s + direct_gap_s;
            }
        }
    }
    if (trial->count > 0) {
        EVIDENCE(trial,
                 "%zu times in the loop, the host made no CUDA call for %s on average, and the GPU ran out "
                 "of work.",
                 trial->count, trial_time(trial, trial->total_s / (double)trial->count));
    }
}
