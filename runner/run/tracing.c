#include "runner/run/tracing.h"

#include "runner/process/signals.h"

#include <math.h>

/* `trace` is NULL if the trace is not wanted. */
static Outcome measure_traced(WorkerPool *pool, Arena *arena, const Task *task, const Method *method,
                              Trace **trace) {
    Error error;
    TraceFolder folder;
    Settings settings = plan_settings(arena, task->cell->level, &task->active->comparison->context);
    if (!trace_folder_open(arena, task_environment(arena, task, &settings, NULL), &folder, &error)) {
        return (Outcome){.status = OUTCOME_FAILED, .reason = arena_text(arena, error.message)};
    }
    /* A fresh worker holds on to the folder, so that it outlasts the program even if gpuexp is killed. */
    workers_clear(pool);
    Outcome outcome = workers_measure(pool, arena, task, method, &folder);
    workers_clear(pool);
    if (trace && outcome.status != OUTCOME_SKIPPED) {
        *trace = trace_folder_read(arena, &folder,
                                   signals_caught()    ? TRACE_INTERRUPTED
                                   : folder.stopped_ns ? TRACE_TIMED_OUT
                                                       : TRACE_SIGNALED);
        (*trace)->summary.is_the_sample = task->tracing == TRACING_TIMED_RUNS;
    }
    scratch_close(&folder.scratch);
    return outcome;
}

static Outcome measure_apart(WorkerPool *pool, Arena *arena, const Task *task, Method method, Trace **trace) {
    method.warmup = 0;
    method.warmup_s = 0;
    method.until_steady = false;
    method.repetitions = 1;
    method.min_time_s = 0;
    method.until_precise = false;
    return measure_traced(pool, arena, task, &method, trace);
}

/* The longest of the timed runs of a round. */
static double untraced_time_s(const Task *task, const Outcome *outcome) {
    const CellRecord *cell = task->record;
    const MetricRecord *time = cell_metric(cell, ROLE_TOTAL_TIME);
    double longest_s = NAN;
    for (size_t i = outcome->warmups; time && i < outcome->count; i++) {
        longest_s = fmax(longest_s, outcome->values[i * cell->metric_count + (size_t)(time - cell->metrics)]);
    }
    return longest_s;
}

/* A program's very first run also fills caches: of files, and of compiled kernels. Its trace would blame what
 * no later run does. That shows as more time than tracing and chance account for. */
static bool was_cold(const Trace *trace, double untraced_s) {
    const double cost_of_span_s = 1e-6;
    const double usual_share = 1.1;
    const double usual_extra_s = 0.05;
    double spans = (double)trace->span_count;
    for (size_t i = 0; i < trace->sum_count; i++) {
        spans += (double)trace->sums[i].count;
    }
    return trace->summary.problem == TRACE_NO_PROBLEM &&
           trace->summary.wall_s > usual_share * untraced_s + usual_extra_s + spans * cost_of_span_s;
}

static void trace_again(WorkerPool *pool, Arena *arena, const Task *task, const Method *method,
                        Trace **trace) {
    progress_message(pool->progress,
                     "tracing once more: the traced run was slow, as a first run with empty caches is");
    Trace *second = NULL;
    if (measure_apart(pool, arena, task, *method, &second).status == OUTCOME_OK &&
        second->summary.wall_s < (*trace)->summary.wall_s) {
        *trace = second;
    }
}

Outcome tracing_measure(WorkerPool *pool, Arena *arena, Task *task, const Method *method, Trace **trace) {
    bool had_trace = task->has_trace;
    task->has_trace = true;
    if (task->tracing == TRACING_TIMED_RUNS) {
        return measure_traced(pool, arena, task, method, had_trace ? NULL : trace);
    }
    if (had_trace) {
        return workers_measure(pool, arena, task, method, NULL);
    }
    Outcome outcome = measure_apart(pool, arena, task, *method, trace);
    if (signals_caught()) {
        return (Outcome){.status = OUTCOME_FAILED, .reason = "interrupted"};
    }
    /* A program that failed by itself may have failed because of the tracer, and gets its untraced runs. */
    if (!*trace || (*trace)->summary.end == TRACE_TIMED_OUT) {
        return outcome;
    }
    outcome = workers_measure(pool, arena, task, method, NULL);
    if (outcome.status == OUTCOME_OK && !task->needs.interpreter &&
        was_cold(*trace, untraced_time_s(task, &outcome))) {
        trace_again(pool, arena, task, method, trace);
    }
    return outcome;
}
