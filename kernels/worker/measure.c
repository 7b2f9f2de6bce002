#include "kernels/worker/measure.h"

#include "base/clock.h"
#include "kernels/worker/enough.h"
#include "kernels/worker/lifetime.h"
#include "kernels/worker/probes.h"
#include "kernels/worker/readings.h"
#include "kernels/worker/warmup.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

/* Often enough to catch throttling in a long cell, seldom enough to leave the GPU under load. */
static const double observation_interval_s = 0.5;

/* A job with its workload, from its set-up to its tear-down. */
typedef struct OpenCell {
    Arena arena;
    Measurement measurement;
    const Operations *operations;
    Repeater repeater; /* {0} until the set-up begins */
    Readings readings;
    GpuWatch *watch; /* of the GPU of a workload that starts programs, or NULL */
    Outcome outcome;
    double timed_s;       /* spent in timed repetitions */
    double observed_at_s; /* on that same clock */
    double pace_s;
    Repetitions series;
    bool has_enough;
} OpenCell;

static bool run_once(OpenCell *run, Error *error) {
    Measurement *measurement = &run->measurement;
    const Job *job = measurement->job;
    Outcome *outcome = &run->outcome;
    double start_s = clock_monotonic_s();
    size_t index = outcome->count;
    outcome->values =
        arena_grow(measurement->arena, outcome->values, index, job->metric_count * sizeof(double));
    *ARENA_PUSH(measurement->arena, outcome->started_s, outcome->count) = clock_unix_s();
    measurement->values = &outcome->values[index * job->metric_count];
    for (size_t i = 0; i < job->metric_count; i++) {
        measurement->values[i] = NAN;
    }
    if (job->profile) {
        range_begin("repetition");
    }
    GpuWatch *watch = index >= job->warmup ? run->watch : NULL;
    gpu_watch_begin(watch);
    bool ok = readings_surround(&run->readings, run->repeater, measurement, error);
    gpu_watch_end(watch, measurement->conditions, &outcome->disturbance);
    if (job->profile) {
        range_end();
    }
    run->pace_s = clock_monotonic_s() - start_s;
    repetitions_add(&run->series, measurement, run->pace_s, outcome->warmups == 0 && job->steady_limit_s > 0);
    return ok;
}

static bool check_values(const OpenCell *run, Error *error) {
    const Job *job = run->measurement.job;
    for (size_t metric = 0; metric < job->metric_count; metric++) {
        bool may_lack = metric > 0 && measurement_is_optional(&run->measurement, metric);
        for (size_t i = 0; !may_lack && i < run->outcome.count; i++) {
            if (!isfinite(run->outcome.values[i * job->metric_count + metric])) {
                return FAIL(error, "the metric '%s' got no finite value", job->metrics[metric]);
            }
        }
    }
    return true;
}

static bool warm_up(OpenCell *run, Error *error) {
    double start_s = clock_monotonic_s();
    while (!warmup_is_over(&run->measurement, run->series, clock_monotonic_s() - start_s)) {
        if (!run_once(run, error)) {
            return false;
        }
    }
    run->outcome.warmups = run->outcome.count;
    return true;
}

static bool take_slice(OpenCell *run, const CellRequest *request, Error *error) {
    Measurement *measurement = &run->measurement;
    for (size_t i = 0; i < request->slice && !run->has_enough; i++) {
        if (!run_once(run, error)) {
            return false;
        }
        run->timed_s += run->pace_s;
        run->has_enough =
            repetitions_are_enough(measurement, run->series, run->outcome.warmups, run->timed_s);
        if (measurement->gpu &&
            (run->has_enough || run->timed_s - run->observed_at_s >= observation_interval_s)) {
            gpu_observe(measurement->gpu, request->siblings, measurement->conditions,
                        &run->outcome.disturbance);
            run->observed_at_s = run->timed_s;
        }
    }
    return true;
}

static bool settle(const Measurement *measurement, Error *error) {
    return !measurement->gpu || gpu_settle(measurement->gpu, error);
}

static bool check_buffers(OpenCell *run, Error *error) {
    Measurement *measurement = &run->measurement;
    measurement->skipped =
        !host_check_buffers(measurement->host, measurement->conditions, &run->outcome.disturbance, error);
    return !measurement->skipped;
}

static bool verify(OpenCell *run, Error *error) {
    Step *step = run->operations->verify;
    run->measurement.wrong_result = step && !step(run->repeater.state, &run->measurement, error);
    return !run->measurement.wrong_result;
}

static bool conclude(OpenCell *run, Error *error) {
    return check_buffers(run, error) &&
           readings_add_passes(&run->readings, run->repeater, &run->measurement, &run->outcome, error) &&
           check_values(run, error) && verify(run, error);
}

/* `ok` is whether all went well so far, and the result whether it still has. */
static bool tear_down(OpenCell *run, bool ok, Error *error) {
    Measurement *measurement = &run->measurement;
    if (measurement->lost_gpu) {
        return ok;
    }
    Error later;
    Error *cause = ok ? error : &later; /* the first failure is the one to report */
    bool is_clean = run->operations->tear_down(run->repeater.state, measurement, cause) &&
                    (ok || run->operations->survives_failure) && settle(measurement, cause);
    run->outcome.ends_worker = !is_clean;
    return ok && is_clean;
}

/* The binding comes before the GPU, so that the threads and buffers of the driver follow it. */
static bool get_ready(WorkerState *worker, OpenCell *run, Error *error) {
    Measurement *measurement = &run->measurement;
    const Job *job = measurement->job;
    const WorkloadSpec *spec = spec_find(job->workload);
    if (!spec) {
        return FAIL(error, "this worker has no workload '%s'; is it from another version?", job->workload);
    }
    measurement->settings = spec_bind(measurement->arena, spec, job->definition, &job->settings);
    worker->host = worker->host ? worker->host : host_open(&job->binding, error);
    if (!worker->host) {
        return false;
    }
    host_record_binding(worker->host, measurement->conditions);
    measurement->host = host_begin_cell(worker->host, measurement->arena, spec->starts_programs, error);
    if (!measurement->host) {
        measurement->skipped = true;
        return false;
    }

    /* A program makes its own context, and one of ours would stand in its way. */
    bool on_gpu = job->gpu && !spec->starts_programs;
    run->operations = registry_operations(spec, on_gpu);
    if (!run->operations) {
        return FAIL(error, "%s does not run on a %s", spec->name, on_gpu ? "GPU" : "CPU");
    }
    if (on_gpu && !spec->opens_gpu) {
        measurement->gpu = worker->gpu = worker->gpu ? worker->gpu : gpu_open(job->gpu, error);
        return worker->gpu != NULL;
    }
    return true;
}

/* "memory operation=copy size=1GiB" */
static const char *cell_name(Arena *arena, const Job *job) {
    const char *name = job->workload;
    for (size_t i = 0; i < job->settings.count; i++) {
        name =
            arena_printf(arena, "%s %s=%s", name, job->settings.items[i].name, job->settings.items[i].text);
    }
    return name;
}

/* A healthy GPU meets its power cap under a sustained load. The condition `throttling` still tells. */
static unsigned expected_causes(const CellSettings *cell) {
    return cell->spec->traits && cell->spec->traits(cell).sustained ? CAUSE_BIT(CAUSE_POWER_CAP) : 0;
}

static bool set_up(WorkerState *worker, OpenCell *run, Error *error) {
    Measurement *measurement = &run->measurement;
    if (!get_ready(worker, run, error)) {
        return false;
    }
    if (measurement->job->profile) {
        range_begin(cell_name(measurement->arena, measurement->job));
    }
    const GpuFacts *watched = measurement->settings->spec->starts_programs ? measurement->job->gpu : NULL;
    run->watch = watched ? gpu_watch_open(watched) : NULL;
    run->repeater = (Repeater){.run = run->operations->run,
                               .state = arena_alloc(measurement->arena, 1, run->operations->state_bytes)};
    run->readings = readings_open(measurement);
    return run->operations->set_up(run->repeater.state, measurement, error) && settle(measurement, error);
}

/* Undoes set_up, however far that came. `ok` and the result are as for tear_down. */
static bool wind_up(WorkerState *worker, OpenCell *run, bool ok, Error *error) {
    Measurement *measurement = &run->measurement;
    if (!run->repeater.run) {
        return ok;
    }
    ok = tear_down(run, ok, error);
    gpu_watch_close(run->watch);
    run->outcome.timeline = measurement->timeline;
    run->outcome.disturbance.causes |= measurement->causes;
    run->outcome.disturbance.causes &= ~expected_causes(measurement->settings);
    if (measurement->job->profile) {
        range_end();
        run->outcome.disturbance.causes |= CAUSE_BIT(CAUSE_PROFILER);
    }
    worker->gpu = measurement->gpu ? measurement->gpu : worker->gpu;
    worker->lost_gpu = measurement->lost_gpu;
    return ok;
}

/* The cell takes over the arena, in which the job lives. */
static OpenCell *run_create(Arena *arena, const Job *job) {
    OpenCell *run = calloc(1, sizeof *run);
    if (!run) {
        abort();
    }
    run->arena = *arena;
    *arena = (Arena){0};
    json_t *conditions = arena_json(&run->arena, json_pack("{s:i}", "pid", (int)getpid()));
    run->measurement = (Measurement){.arena = &run->arena, .job = job, .conditions = conditions};
    run->outcome = (Outcome){.status = OUTCOME_OK, .ends_worker = true, .conditions = conditions};
    return run;
}

static void run_destroy(OpenCell **run) {
    arena_clear(&(*run)->arena);
    free(*run);
    *run = NULL;
}

static Outcome take_steps(WorkerState *worker, OpenCell *run, const CellRequest *request) {
    Error error;
    bool ok = (!request->job || set_up(worker, run, &error)) &&
              (!request->warms_up || warm_up(run, &error)) && take_slice(run, request, &error);
    if (ok && !request->closes) {
        return (Outcome){.is_open = true,
                         .has_enough = run->has_enough,
                         .spent_s = run->timed_s,
                         .left_running = lifetime_has_descendants(),
                         .values = run->measurement.values};
    }
    if (wind_up(worker, run, ok && conclude(run, &error), &error)) {
        return run->outcome;
    }
    return (Outcome){
        .status = run->measurement.skipped ? OUTCOME_SKIPPED : OUTCOME_FAILED,
        .reason = arena_text(&run->arena, error.message),
        .wrong_result = run->measurement.wrong_result,
        .ends_worker = run->outcome.ends_worker,
        .conditions = run->measurement.conditions,
    };
}

static bool check_request(const WorkerState *worker, const CellRequest *request, Error *error) {
    bool is_open = worker->cells[request->cell] != NULL;
    return is_open != (request->job != NULL) || FAIL(error, "malformed request: cell %zu is %s",
                                                     request->cell, is_open ? "open already" : "not open");
}

char *measure(WorkerState *worker, const char *line, bool *ends_worker) {
    Arena arena = {0};
    Error error;
    CellRequest request;
    if (!request_decode(&arena, line, &request, &error) || !check_request(worker, &request, &error)) {
        arena_clear(&arena);
        *ends_worker = true;
        return outcome_encode(
            &(Outcome){.status = OUTCOME_FAILED, .reason = error.message, .ends_worker = true}, 0);
    }
    OpenCell **run = &worker->cells[request.cell];
    *run = request.job ? run_create(&arena, request.job) : *run;
    Outcome outcome = take_steps(worker, *run, &request);
    char *answer = outcome_encode(&outcome, (*run)->measurement.job->metric_count);
    *ends_worker = outcome.ends_worker;
    if (!outcome.is_open) {
        run_destroy(run);
    }
    arena_clear(&arena);
    return answer;
}

void worker_close(WorkerState *worker) {
    for (OpenCell **run = worker->cells; run < worker->cells + MAX_OPEN_CELLS; run++) {
        if (*run) {
            Error ignored;
            wind_up(worker, *run, false, &ignored);
            run_destroy(run);
        }
    }
    gpu_close(worker->gpu);
    host_close(worker->host);
    *worker = (WorkerState){0};
}
