/* Fixes that make copies between host and GPU faster. */
#include "reports/diagnosis/fixes.h"
#include "reports/wording/wording.h"

#include <math.h>
#include <stdlib.h>

/* The driver sends pageable copies up to this size along with the command, as fast as pinned ones. */
enum { INLINE_COPY_BYTES = 65536 };

/* Below this size, the fixed cost of a copy outweighs its bytes on any current link. */
enum { SMALL_COPY_BYTES = 256 * 1024 };

static double copy_s(const FixAttempt *trial, const TraceSpan *copy, bool is_pinned) {
    return rates_copy_s(trial->rates, span_engine(copy), is_pinned, (double)copy->bytes);
}

static ScheduleNode *call_of(const FixAttempt *trial, const TraceSpan *work) {
    return schedule_node(trial->schedule, trial->schedule->node_of[work->link]);
}

/* With the time that the call takes to stage it. */
static double pageable_s(const FixAttempt *trial, const TraceSpan *copy) {
    return schedule_node_of(trial->schedule, copy)->length_s + call_of(trial, copy)->lead_s;
}

static void pin(FixAttempt *trial, const TraceSpan *copy) {
    Schedule *schedule = trial->schedule;
    ScheduleNode *work = schedule_node_of(schedule, copy);
    ScheduleNode *call = call_of(trial, copy);
    trial_count(trial, copy, pageable_s(trial, copy));
    work->length_s = copy_s(trial, copy, true);
    work->is_pinned = true;
    replay_hurry(schedule, work);
    call->lead_s = fmin(call->lead_s, schedule->usual_lag_s[EDGE_ISSUE]);
    FOR_EDGES(edge, schedule, call) {
        edge->lag_s = edge->kind == EDGE_AWAIT ? 0 : edge->lag_s;
    }
    replay_switch(schedule, call, EDGE_AWAIT, !(copy->flags & TRACE_IS_ASYNC));
}

static int by_buffer(const void *a, const void *b) {
    const TraceSpan *first = *(const TraceSpan *const *)a;
    const TraceSpan *second = *(const TraceSpan *const *)b;
    if (first->process != second->process) {
        return first->process - second->process;
    }
    if (host_address(first) != host_address(second)) {
        return host_address(first) < host_address(second) ? -1 : 1;
    }
    return first < second ? -1 : 1;
}

/* Pinning a buffer takes longer than copying it once, so only those are pinned that are reused, and for which
 * it pays. What a library copies within a plan or a handle is not the program's to pin. */
void fix_pageable_copies(FixAttempt *trial) {
    const TraceSpan **copies = NULL;
    size_t count = 0;
    FOR_SPANS(span, trial->trace) {
        const ScheduleNode *work = is_host_copy(span) ? trial_node(trial, span) : NULL;
        if (work && !work->is_pinned && span->bytes > INLINE_COPY_BYTES && copy_s(trial, span, true) > 0 &&
            is_outer_call(&trial->trace->spans[span->link])) {
            *ARENA_PUSH(trial->arena, copies, count) = span;
        }
    }
    if (count > 0) {
        qsort(copies, count, sizeof(const TraceSpan *), by_buffer);
    }
    double pinned_s = 0;
    for (size_t first = 0, last = 0; first < count; first = last) {
        uint64_t start = host_address(copies[first]);
        uint64_t end = start + 1;
        double gain_s = 0;
        uint64_t copied_bytes = 0;
        for (; last < count && copies[last]->process == copies[first]->process &&
               (last == first || host_address(copies[last]) < end);
             last++) {
            uint64_t copy_end = host_address(copies[last]) + copies[last]->bytes;
            end = copy_end > end ? copy_end : end;
            copied_bytes += copies[last]->bytes;
            gain_s += pageable_s(trial, copies[last]) - copy_s(trial, copies[last], true);
        }
        double cost_s = rates_pin_s((double)(end - start));
        bool pays = gain_s > cost_s && copied_bytes >= 2 * (end - start);
        for (size_t i = first; pays && i < last; i++) {
            pinned_s += copy_s(trial, copies[i], true);
            pin(trial, copies[i]);
        }
        trial->once_s += pays ? cost_s : 0;
    }
    if (trial->count > 0) {
        bool is_measured = trial->rates->best_rate > 0;
        EVIDENCE(trial, "%zu copies of %s on average ran at %s. Pinned, %s %s; pinning costs %s once.",
                 trial->count, trial_size(trial, trial->bytes / (double)trial->count),
                 trial_rate(trial, trial->bytes / trial->total_s),
                 is_measured ? "this machine does them at" : "such a link usually carries",
                 trial_rate(trial, trial->bytes / pinned_s), trial_time(trial, trial->once_s));
    }
}

/* Small copies of one thread in one direction, with no other work between them. */
typedef struct {
    const TraceSpan **calls; /* also the waits among them */
    size_t call_count;
    const TraceSpan *last; /* copy */
    size_t copies;
    double bytes;
    bool is_scattered; /* or pageable: the host must gather it */
} CopySeries;

static void merge(FixAttempt *trial, CopySeries *series, double *merged_s) {
    const TraceSpan *last = series->last;
    double time_s = series->copies < LEAST_REPEATS
                        ? (double)NAN
                        : rates_copy_s(trial->rates, span_engine(last), !series->is_scattered, series->bytes);
    for (size_t i = 0; time_s > 0 && i < series->call_count; i++) {
        const TraceSpan *call = series->calls[i];
        ScheduleNode *end = schedule_node_of(trial->schedule, call);
        if (call->kind == TRACE_COPY_CALL) {
            trial_count(trial, schedule_span(trial->schedule, trial_work(trial, end)),
                        trial_call_s(trial, end));
        }
        if (call == &trial->trace->spans[last->link]) {
            trial_work(trial, end)->length_s = time_s;
            *merged_s += time_s;
            break;
        }
        replay_drop_call(trial->schedule, end);
    }
    *series = (CopySeries){0};
}

/* Copies to the same place cannot be joined: the program repeats one copy, as a benchmark does. */
static bool continues(const CopySeries *series, const TraceSpan *copy) {
    return series->last && series->last->direction == copy->direction &&
           series->last->device == copy->device &&
           (series->last->to_address != copy->to_address || !copy->to_address);
}

void fix_small_copies(FixAttempt *trial) {
    CopySeries *all = ARENA_NEW(trial->arena, CopySeries, trial->trace->thread_count);
    double merged_s = 0;
    FOR_SPANS(span, trial->trace) {
        const ScheduleNode *end = is_outer_call(span) ? trial_node(trial, span) : NULL;
        const ScheduleNode *work = end ? trial_work(trial, end) : NULL;
        if (!work && !(end && span->kind == TRACE_WAIT)) {
            continue;
        }
        CopySeries *series = &all[span->thread];
        const TraceSpan *copy = work ? schedule_span(trial->schedule, work) : NULL;
        bool is_small =
            copy && span->kind == TRACE_COPY_CALL && is_host_copy(copy) && copy->bytes < SMALL_COPY_BYTES;
        if (copy && !(is_small && continues(series, copy))) {
            merge(trial, series, &merged_s);
        }
        if (is_small || (!copy && series->last)) {
            *ARENA_PUSH(trial->arena, series->calls, series->call_count) = span;
        }
        if (is_small) {
            series->is_scattered |=
                !work->is_pinned ||
                (series->last && host_address(copy) != host_address(series->last) + series->last->bytes);
            series->last = copy;
            series->copies++;
            series->bytes += (double)copy->bytes;
        }
    }
    for (size_t i = 0; i < trial->trace->thread_count; i++) {
        merge(trial, &all[i], &merged_s);
    }
    if (trial->count > 0) {
        EVIDENCE(trial,
                 "%zu copies of %s on average followed each other, and took %s each. Joined, they would "
                 "take %s in all.",
                 trial->count, trial_size(trial, trial->bytes / (double)trial->count),
                 trial_time(trial, trial->total_s / (double)trial->count), trial_time(trial, merged_s));
    }
}

/* Shortens the part of a copy that its bytes take on the link. */
static void speed_up(ScheduleNode *work, double bytes, double rate, double better_rate) {
    work->length_s =
        fmax(fmin(work->length_s, bytes / better_rate), work->length_s - bytes / rate + bytes / better_rate);
}

/* The NUMA node of a copy's host memory: that of its pinned allocation, or else of the thread. */
static int node_of_buffer(const Trace *trace, const TraceSpan *copy, const TraceSpan *const *pinned,
                          size_t count) {
    enum { MOST_SEARCHED = 256 };
    for (size_t i = count; i-- > 0 && count - i <= MOST_SEARCHED;) {
        if (pinned[i]->process == copy->process &&
            host_address(copy) - pinned[i]->to_address < pinned[i]->bytes) {
            return pinned[i]->numa_node;
        }
    }
    bool is_pageable = copy->from == TRACE_MEMORY_PAGEABLE || copy->to == TRACE_MEMORY_PAGEABLE;
    return is_pageable ? trace->threads[trace->spans[copy->link].thread].numa_node : TRACE_NONE;
}

void fix_remote_buffers(FixAttempt *trial) {
    const Rates *rates = trial->rates;
    if (!trial->gpu || !(trial->gpu->numa_node >= 0) || !(rates->near_rate > rates->far_rate)) {
        return;
    }
    const TraceSpan **pinned = NULL;
    size_t count = 0;
    int far_node = TRACE_NONE;
    FOR_SPANS(span, trial->trace) {
        if (span->kind == TRACE_ALLOCATE && span->to == TRACE_MEMORY_PINNED) {
            *ARENA_PUSH(trial->arena, pinned, count) = span;
        }
        ScheduleNode *work =
            is_host_copy(span) && span->device == trial->device ? trial_node(trial, span) : NULL;
        int node = work ? node_of_buffer(trial->trace, span, pinned, count) : TRACE_NONE;
        if (node != TRACE_NONE && node != trial->gpu->numa_node) {
            trial_count(trial, span, work->length_s);
            speed_up(work, (double)span->bytes, rates->far_rate, rates->near_rate);
            far_node = node;
        }
    }
    if (trial->count > 0) {
        EVIDENCE(trial,
                 "Its buffers or threads are on NUMA node %d, and the GPU is on node %.0f. Copies reach "
                 "%s from the GPU's node, and %s from another.",
                 far_node, trial->gpu->numa_node, trial_rate(trial, rates->near_rate),
                 trial_rate(trial, rates->far_rate));
    }
}

/* Only the machine's own cells can blame the link: the program's copies may be slow for its own reasons. */
void fix_slow_link(FixAttempt *trial) {
    const Rates *rates = trial->rates;
    if (!rates_link_is_slow(rates)) {
        return;
    }
    FOR_SPANS(span, trial->trace) {
        ScheduleNode *work =
            is_host_copy(span) && span->device == trial->device ? trial_node(trial, span) : NULL;
        if (work) {
            trial_count(trial, span, work->length_s);
            speed_up(work, (double)span->bytes, rates->best_rate, USUAL_LINK_SHARE * rates->link_limit);
        }
    }
    if (trial->count > 0) {
        EVIDENCE(trial,
                 "Large pinned copies reach %s here, %s of the link's %s. The program's copies took %s.",
                 trial_rate(trial, rates->best_rate),
                 wording_percent(trial->arena, rates->best_rate / rates->link_limit),
                 trial_rate(trial, rates->link_limit), trial_time(trial, trial->total_s));
    }
}

void fix_managed_faults(FixAttempt *trial) {
    double stalled_s[2] = {0}; /* of the host, and of kernels */
    double bytes = 0;
    FOR_SPANS(span, trial->trace) {
        ScheduleNode *node = trial_node(trial, span);
        node = node && node->kind == NODE_END ? replay_begin_of(trial->schedule, node) : node;
        if (!node || node->stalled_s <= 0 || node->faulted_bytes == 0) {
            continue;
        }
        bool is_work = node->kind == NODE_WORK;
        double prefetch_s = rates_prefetch_s(trial->rates, is_work ? ENGINE_UPLOAD : ENGINE_DOWNLOAD,
                                             node->faulted_bytes, node->stalled_s);
        stalled_s[is_work] += node->stalled_s;
        bytes += node->faulted_bytes;
        trial_count(trial, span, node->stalled_s);
        replay_unstall(node, fmax(0, node->stalled_s - prefetch_s));
    }
    if (trial->count > 0) {
        EVIDENCE(trial, "Page faults stalled kernels for %s and the host for %s, and moved %s at %s.",
                 trial_time(trial, stalled_s[1]), trial_time(trial, stalled_s[0]), trial_size(trial, bytes),
                 trial_rate(trial, bytes / trial->total_s));
    }
}
