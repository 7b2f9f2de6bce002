#include "runner/run/measure.h"

#include "base/clock.h"

#include <stdlib.h>

typedef struct {
    const Task *task;
    Job job;
    Watch watch;
} Order;

void bench_clear(Bench *bench) {
    Error error;
    if (!worker_stop(bench->worker, &error)) {
        error_set(&error, "warning: after its last cell, %s", error.message);
        progress_message(bench->progress, error.message);
    }
    bench->worker = NULL;
}

static Outcome ask(Bench *bench, Arena *arena, const Order *order) {
    Error error;
    if (!bench->worker) {
        char **environment = task_environment(arena, order->task, &order->job.settings);
        bench->worker =
            worker_start(&(Launch){task_worker(order->task), "serve", bench->folder, environment}, &error);
        bench->process = order->task->slot.process;
    }
    char *request = job_encode(&order->job);
    const char *line = bench->worker ? worker_ask(bench->worker, request, &order->watch, &error) : NULL;
    free(request);

    Outcome outcome;
    bool answered = line && outcome_decode(arena, line, order->job.metric_count, &outcome, &error);
    if (answered && outcome.status == OUTCOME_OK &&
        outcome.count < order->job.warmup + order->job.repetitions) {
        answered = FAIL(&error, "the worker returned too few repetitions");
    }
    if (!answered) {
        outcome = (Outcome){.status = OUTCOME_FAILED, .reason = arena_text(arena, error.message)};
    }
    if (outcome.status != OUTCOME_OK) {
        worker_stop(bench->worker, &error); /* how it ends says no more than the outcome */
        bench->worker = NULL;
    }
    return outcome;
}

/* `isolation: repetition`. The conditions are those of the last process. */
static Outcome ask_one_by_one(Bench *bench, Arena *arena, const Order *order) {
    const Job *job = &order->job;
    Order single = *order;
    single.job.warmup = 0;
    single.job.repetitions = 1;
    single.job.min_time_s = 0;
    Outcome all = {.status = OUTCOME_OK, .conditions = arena_json(arena, json_object())};
    size_t value_count = 0;
    double timed_from_s = 0;
    while (all.status == OUTCOME_OK && all.count < job->warmup + MAX_REPETITIONS &&
           (all.count < job->warmup + job->repetitions ||
            clock_monotonic_s() - timed_from_s < job->min_time_s)) {
        timed_from_s = all.count == job->warmup ? clock_monotonic_s() : timed_from_s;
        Arena scratch = {0};
        Outcome one = ask(bench, &scratch, &single);
        bench_clear(bench);
        all.status = one.status;
        all.reason = arena_text(arena, one.reason);
        all.disturbed = all.disturbed ? all.disturbed : arena_text(arena, one.disturbed);
        if (one.status == OUTCOME_OK) {
            json_object_update(all.conditions, one.conditions);
            *ARENA_PUSH(arena, all.started_s, all.count) = one.started_s[0];
            for (size_t i = 0; i < job->metric_count; i++) {
                *ARENA_PUSH(arena, all.values, value_count) = one.values[i];
            }
        }
        arena_clear(&scratch);
    }
    return all;
}

static void add_baseline(Arena *arena, const Task *task, Job *job) {
    const Comparison *comparison = task->trial->comparison;
    const WorkloadSpec *spec = task->cell->level->workload->spec;
    const Level *baseline =
        task->cell->baseline == NO_BASELINE ? NULL : comparison->cells[task->cell->baseline].level;
    if (spec->wants_baseline && baseline && baseline->workload->spec == spec) {
        job->baseline_level = baseline->name;
        job->baseline_settings = plan_settings(arena, baseline, &comparison->context);
        job->baseline_definition = baseline->workload->definition;
    }
}

Outcome bench_measure(Bench *bench, Arena *arena, const Task *task) {
    const Method *method = &task->cell->level->workload->method;
    const Level *level = task->cell->level;
    const char **metrics = ARENA_NEW(arena, const char *, task->record->metric_count);
    for (size_t i = 0; i < task->record->metric_count; i++) {
        metrics[i] = task->record->metrics[i].name;
    }
    if (bench->process != task->slot.process) {
        bench_clear(bench); /* before the clock starts: the last worker's exit is not this cell's time */
    }
    Order order = {
        .task = task,
        .job = {.workload = level->workload->spec->name,
                .settings = plan_settings(arena, level, &task->trial->comparison->context),
                .definition = level->workload->definition,
                .gpu = machine_gpu(bench->machine, task->cell->placement->gpu),
                .binding = task->cell->placement->binding,
                .metrics = metrics,
                .metric_count = task->record->metric_count,
                .warmup = method->warmup,
                .repetitions = method->repetitions,
                .min_time_s = method->min_time_s,
                .seed = method->seed,
                .profile = method->profile},
        .watch = {clock_monotonic_s() + method->timeout_s, method->timeout_s, progress_tick, bench->progress},
    };
    add_baseline(arena, task, &order.job);
    bool one_by_one = method->isolation == ISOLATION_REPETITION && !level->workload->spec->starts_programs;
    return one_by_one ? ask_one_by_one(bench, arena, &order) : ask(bench, arena, &order);
}
