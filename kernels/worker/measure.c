#include "kernels/worker/measure.h"

#include "base/clock.h"
#include "kernels/spec/spec.h"

#include <math.h>
#include <unistd.h>

/* Often enough to catch throttling in a long cell, seldom enough to leave the GPU under load. */
static const double observation_interval_s = 0.5;

/* A job with its workload. */
typedef struct {
    Measurement measurement;
    const Operations *operations;
    void *state;
    Outcome outcome;
} Run;

static bool run_once(Run *run, Error *error) {
    Measurement *measurement = &run->measurement;
    const Job *job = measurement->job;
    Outcome *outcome = &run->outcome;
    size_t index = outcome->count;
    outcome->values =
        arena_grow(measurement->arena, outcome->values, index, job->metric_count * sizeof(double));
    *ARENA_PUSH(measurement->arena, outcome->started_s, outcome->count) = clock_unix_s();
    measurement->values = &outcome->values[index * job->metric_count];
    for (size_t i = 0; i < job->metric_count; i++) {
        measurement->values[i] = NAN;
    }
    if (!run->operations->run(run->state, measurement, error)) {
        return false;
    }
    for (size_t i = 0; i < job->metric_count; i++) {
        if (!isfinite(measurement->values[i])) {
            return FAIL(error, "the metric '%s' got no finite value", job->metrics[i]);
        }
    }
    return true;
}

static void observe(Run *run) {
    Measurement *measurement = &run->measurement;
    if (measurement->gpu) {
        const char *disturbed = gpu_observe(measurement->gpu, measurement->arena, measurement->conditions);
        run->outcome.disturbed = disturbed ? disturbed : run->outcome.disturbed;
    }
}

static bool repeat(Run *run, Error *error) {
    const Job *job = run->measurement.job;
    for (size_t i = 0; i < job->warmup; i++) {
        if (!run_once(run, error)) {
            return false;
        }
    }
    double spent_s = 0;
    double observed_at_s = 0;
    for (size_t done = 1;; done++) {
        double start_s = clock_monotonic_s();
        if (!run_once(run, error)) {
            return false;
        }
        spent_s += clock_monotonic_s() - start_s;
        bool last = done >= MAX_REPETITIONS || (done >= job->repetitions && spent_s >= job->min_time_s);
        if (last || spent_s - observed_at_s >= observation_interval_s) {
            observe(run);
            observed_at_s = spent_s;
        }
        if (last) {
            return true;
        }
    }
}

static bool settle(const Measurement *measurement, Error *error) {
    return !measurement->gpu || gpu_settle(measurement->gpu, error);
}

static bool run_workload(Run *run, Error *error) {
    const Operations *operations = run->operations;
    Measurement *measurement = &run->measurement;
    run->state = arena_alloc(measurement->arena, 1, operations->state_bytes);
    bool ok = operations->set_up(run->state, measurement, error) && settle(measurement, error) &&
              repeat(run, error) &&
              (!operations->verify || operations->verify(run->state, measurement, error));
    /* The first failure is the one to report. */
    Error later;
    return operations->tear_down(run->state, measurement, ok ? error : &later) && ok &&
           settle(measurement, error);
}

/* Binds, opens the GPU and finds the operations, in that order. */
static bool get_ready(Worker *worker, Run *run, Error *error) {
    Measurement *measurement = &run->measurement;
    const Job *job = measurement->job;
    const WorkloadSpec *spec = spec_find(job->workload);
    if (!spec) {
        return FAIL(error, "this worker has no workload '%s'; is it from another version?", job->workload);
    }
    measurement->host = worker->host = worker->host ? worker->host : host_open(&job->binding, error);
    if (!worker->host) {
        return false;
    }
    host_record_binding(worker->host, measurement->conditions);

    /* A program makes its own context, and one of ours would stand in its way. */
    bool on_gpu = job->gpu && !spec->starts_programs;
    if (on_gpu) {
        measurement->gpu = worker->gpu = worker->gpu ? worker->gpu : gpu_open(job->gpu, error);
        if (!worker->gpu) {
            return false;
        }
    }
    run->operations = workload_operations(spec->name, on_gpu);
    return run->operations || FAIL(error, "%s does not run on a %s", spec->name, on_gpu ? "GPU" : "CPU");
}

Outcome measure(Worker *worker, Arena *arena, const Job *job) {
    json_t *conditions = arena_json(arena, json_pack("{s:i}", "pid", (int)getpid()));
    Run run = {
        .measurement = {.arena = arena, .job = job, .conditions = conditions},
        .outcome = {.status = OUTCOME_OK, .conditions = conditions},
    };
    Error error;
    if (get_ready(worker, &run, &error) && run_workload(&run, &error)) {
        return run.outcome;
    }
    return (Outcome){
        .status = run.measurement.skipped ? OUTCOME_SKIPPED : OUTCOME_FAILED,
        .reason = arena_text(arena, error.message),
        .conditions = conditions,
    };
}

void worker_close(Worker *worker) {
    gpu_close(worker->gpu);
    host_close(worker->host);
    *worker = (Worker){0};
}
