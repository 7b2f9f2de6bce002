#include "runner/run/measure.h"

#include "base/clock.h"
#include "kernels/protocol/trace_folder.h"
#include "runner/process/scratch.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const Task *task;
    Job job;
    Watch watch;
    const char *jit_cache; /* the private folder, or NULL */
} JobRequest;

void workers_keep(WorkerPool *pool, const size_t *processes, size_t count) {
    for (LiveWorker *live = pool->live; live < pool->live + COUNT_OF(pool->live); live++) {
        bool is_kept = false;
        for (size_t i = 0; i < count; i++) {
            is_kept = is_kept || live->process == processes[i];
        }
        Error error;
        if (!is_kept && !worker_stop(live->worker, &error)) {
            error_set(&error, "warning: after its last cell, %s", error.message);
            progress_message(pool->progress, error.message);
        }
        live->worker = is_kept ? live->worker : NULL;
    }
}

void workers_clear(WorkerPool *pool) {
    workers_keep(pool, NULL, 0);
}

/* The place of the task's worker, or else a free one. */
static LiveWorker *place_of(WorkerPool *pool, const Task *task) {
    LiveWorker *vacant = pool->live;
    for (LiveWorker *live = pool->live; live < pool->live + COUNT_OF(pool->live); live++) {
        if (live->worker && live->process == task->slot.process) {
            return live;
        }
        vacant = live->worker ? vacant : live;
    }
    return vacant;
}

bool workers_have(WorkerPool *pool, const Task *task) {
    return place_of(pool, task)->worker != NULL;
}

static Outcome failure(Arena *arena, const Error *error) {
    return (Outcome){.status = OUTCOME_FAILED, .reason = arena_text(arena, error->message)};
}

/* Only a warm-up by time or until steady leaves their number to the worker. */
static bool count_warmups(const Job *job, Outcome *outcome, Error *error) {
    outcome->warmups = job->warmup_s > 0 || job->steady_limit_s > 0 ? outcome->warmups : job->warmup;
    return (outcome->warmups >= job->warmup && outcome->count >= outcome->warmups + job->repetitions) ||
           FAIL(error, "the worker returned too few repetitions");
}

static Outcome send_request(WorkerPool *pool, Arena *arena, const JobRequest *asked,
                            const CellRequest *steps) {
    Error error;
    LiveWorker *live = place_of(pool, asked->task);
    if (!live->worker) {
        char **environment = task_environment(arena, asked->task, &asked->job.settings, asked->jit_cache);
        const WorkerNeeds *needs = &asked->task->needs;
        keeper_suit(&pool->keeper, asked->task, &asked->job, &asked->watch);
        if (needs->interpreter) {
            environment = trace_folder_environment(arena, asked->job.trace_folder, environment);
        }
        live->worker = worker_start(&(WorkerCommand){needs->program, "serve", pool->folder, environment,
                                                     needs->is_attached, needs->interpreter, needs->script},
                                    &error);
        live->process = asked->task->slot.process;
    }
    char *request = request_encode(steps);
    const char *line = live->worker ? worker_ask(live->worker, request, &asked->watch, &error) : NULL;
    free(request);

    Outcome outcome;
    bool answered = line && outcome_decode(arena, line, asked->job.metric_count, &outcome, &error);
    if (answered && outcome.status == OUTCOME_OK) {
        answered =
            (outcome.is_open != steps->closes || FAIL(&error, "the worker answered another request")) &&
            (outcome.is_open || count_warmups(&asked->job, &outcome, &error));
    }
    if (!answered) {
        outcome = failure(arena, &error);
    }
    if (!answered || outcome.ends_worker) {
        /* The outcome already has the cause of the failure, so an error from stopping the worker is
         * ignored. */
        worker_stop(live->worker, &error);
        live->worker = NULL;
    }
    return outcome;
}

Outcome workers_ask(WorkerPool *pool, Arena *arena, const Task *task, const Job *job,
                    const CellRequest *request, const Watch *watch) {
    return send_request(pool, arena, &(JobRequest){task, *job, .watch = *watch}, request);
}

/* A block. */
static Outcome ask(WorkerPool *pool, Arena *arena, const JobRequest *asked) {
    return send_request(
        pool, arena, asked,
        &(CellRequest){.job = &asked->job, .warms_up = true, .slice = MAX_REPETITIONS, .closes = true});
}

/* Asks a process that ends with its answer. Where the cache must be cold, each gets an empty one. */
static Outcome ask_fresh(WorkerPool *pool, Arena *arena, JobRequest asked) {
    Error error;
    ScratchFolder cache = {0};
    if (asked.task->needs.jit_cache == JIT_CACHE_COLD) {
        if (!scratch_open(arena, "jit", &cache, &error)) {
            return failure(arena, &error);
        }
        asked.jit_cache = cache.path;
    }
    Outcome outcome = ask(pool, arena, &asked);
    workers_clear(pool);
    scratch_close(&cache);
    return outcome;
}

/* The conditions and the timeline become those of the latest process. */
static void add_repetition(Arena *arena, const Outcome *one, size_t metric_count, Outcome *all) {
    disturbance_add(&all->disturbance, one->disturbance);
    json_object_update(all->conditions, one->conditions);
    all->timeline = (Timeline){0};
    for (size_t i = 0; i < one->timeline.count; i++) {
        *ARENA_PUSH(arena, all->timeline.spans, all->timeline.count) = one->timeline.spans[i];
    }
    all->values = arena_grow(arena, all->values, all->count, metric_count * sizeof(double));
    memcpy(&all->values[all->count * metric_count], one->values, metric_count * sizeof(double));
    *ARENA_PUSH(arena, all->started_s, all->count) = one->started_s[0];
}

/* A process for each repetition. Where the cache must be warm, one more runs first to fill it. */
static Outcome ask_one_by_one(WorkerPool *pool, Arena *arena, const JobRequest *asked) {
    const Job *job = &asked->job;
    JobRequest single = *asked;
    job_set_counts(&single.job, 0, 1);
    Outcome all = {.status = OUTCOME_OK, .conditions = arena_json(arena, json_object())};
    if (asked->task->needs.jit_cache == JIT_CACHE_WARM) {
        Outcome filling = ask_fresh(pool, arena, single);
        all.status = filling.status;
        all.reason = filling.reason;
        all.wrong_result = filling.wrong_result;
    }
    double start_s = clock_monotonic_s();
    double timed_from_s = 0;
    while (all.status == OUTCOME_OK &&
           !job_is_done(job, all.count - all.warmups, clock_monotonic_s() - timed_from_s)) {
        if (all.count == all.warmups) {
            timed_from_s = clock_monotonic_s();
            all.warmups += !job_is_warm(job, all.warmups, timed_from_s - start_s);
        }
        Arena scratch = {0};
        Outcome one = ask_fresh(pool, &scratch, single);
        all.status = one.status;
        all.reason = arena_text(arena, one.reason);
        all.wrong_result = one.wrong_result;
        if (one.status == OUTCOME_OK) {
            add_repetition(arena, &one, job->metric_count, &all);
        }
        arena_clear(&scratch);
    }
    return all;
}

/* For a task that shares its processes with no other. */
static Outcome ask_alone(WorkerPool *pool, Arena *arena, JobRequest asked) {
    Error error;
    const WorkerNeeds *needs = &asked.task->needs;
    ScratchFolder cache = {0};
    if ((needs->jit_cache == JIT_CACHE_WARM || needs->jit_cache == JIT_CACHE_OFF) &&
        !scratch_open(arena, "jit", &cache, &error)) {
        return failure(arena, &error);
    }
    asked.jit_cache = cache.path;
    bool one_by_one = needs->isolation == ISOLATION_REPETITION && !task_starts_programs(asked.task);
    Outcome outcome = one_by_one ? ask_one_by_one(pool, arena, &asked) : ask_fresh(pool, arena, asked);
    scratch_close(&cache);
    return outcome;
}

static void add_baseline(Arena *arena, const Task *task, Job *job) {
    const Comparison *comparison = task->active->comparison;
    const Level *baseline = task_baseline(task);
    const CellRecord *spared = task_spared_baseline(task);
    job->baseline_has_failed = spared && spared->status == CELL_FAILED;
    if (baseline && !job->baseline_has_failed) {
        job->baseline_level = baseline->name;
        job->baseline_settings = plan_settings(arena, baseline, &comparison->context);
        job->baseline_definition = baseline->workload->definition;
    }
}

static void stop_tracers(void *folder) {
    trace_folder_stop(folder);
}

/* A program that names no device has its GPU watched if it is traced, and there is only one that it can use.
 */
static const GpuFacts *gpu_of(const WorkerPool *pool, const Task *task) {
    const MachineFacts *facts = pool->machine->facts;
    bool takes_only_gpu =
        task->tracing != TRACING_OFF && facts->gpu_count == 1 && !cell_is_on_cpu(task->record);
    return facts_gpu(facts, takes_only_gpu ? 0 : task->cell->placement->gpu);
}

Job workers_job(const WorkerPool *pool, Arena *arena, const Task *task, const Method *method) {
    const Level *level = task->cell->level;
    const char **metrics = ARENA_NEW(arena, const char *, task->record->metric_count);
    const char **units = ARENA_NEW(arena, const char *, task->record->metric_count);
    for (size_t i = 0; i < task->record->metric_count; i++) {
        metrics[i] = task->record->metrics[i].name;
        units[i] = task->record->metrics[i].unit;
    }
    Job job = {.workload = level->workload->spec->name,
               .settings = plan_settings(arena, level, &task->active->comparison->context),
               .definition = level->workload->definition,
               .gpu = gpu_of(pool, task),
               .binding = task->cell->placement->binding,
               .metrics = metrics,
               .units = units,
               .metric_count = task->record->metric_count,
               .warmup = method->warmup,
               .warmup_s = method->warmup_s,
               .steady_limit_s = method_steady_limit_s(method),
               .repetitions = method->repetitions,
               .min_time_s = method->min_time_s,
               .enough_error = method_enough_error(method),
               .seed = method->seed,
               .profile = method->profile,
               .variants = pool->variants};
    add_baseline(arena, task, &job);
    return job;
}

Outcome workers_measure(WorkerPool *pool, Arena *arena, const Task *task, const Method *method,
                        TraceFolder *trace) {
    if (task->prepared && task->prepared->status != OUTCOME_OK) {
        return *task->prepared;
    }
    /* Before the clock starts: the last worker's exit is not this cell's time. */
    workers_keep(pool, &task->slot.process, 1);
    JobRequest asked = {
        .task = task,
        .job = workers_job(pool, arena, task, method),
        .watch = {clock_monotonic_s() + method->timeout_s, method->timeout_s, progress_tick, pool->progress,
                  trace ? stop_tracers : NULL, trace},
    };
    asked.job.trace_folder = trace ? trace->scratch.path : NULL;
    return task->needs.isolation == ISOLATION_ROUND ? ask(pool, arena, &asked)
                                                    : ask_alone(pool, arena, asked);
}
