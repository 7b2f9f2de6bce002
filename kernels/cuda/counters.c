/* `counters: true`: repeats a workload under CUPTI's range profiler. docs/instruments.md has the metrics and
 * the conditions. Whatever keeps it from the counters becomes a condition, and the cell keeps its figures.
 * Only a failure of the work itself fails the cell. */
#include "base/json.h"
#include "kernels/cuda/counter_sums.h"
#include "kernels/cuda/range_profiler.h"
#include "kernels/cuda/recorder.h"
#include "kernels/worker/instrument.h"

/* A kernel takes 1 MB, and 1 ms in each of about 15 passes. */
enum { MOST_KERNELS = 256, MOST_PASSES = 200 };

typedef struct {
    Recording recording;
    RangeProfiler *profiler;
    bool is_last_pass;
    bool is_blocked;
    Error obstacle;
} Counters;

static bool record(void *state, WatchedWork work, Error *error) {
    Counters *counters = state;
    counters->is_blocked = !cupti_timer_start(NULL, &counters->obstacle);
    if (counters->is_blocked) {
        return true;
    }
    bool ok = work.run(work.state, error);
    counters->is_blocked = !cupti_timer_stop(&counters->recording, &counters->obstacle);
    return ok;
}

static bool count(void *state, WatchedWork work, Error *error) {
    Counters *counters = state;
    counters->is_blocked = !range_profiler_begin_pass(counters->profiler, &counters->obstacle);
    if (counters->is_blocked) {
        return true;
    }
    bool ok = work.run(work.state, error);
    counters->is_blocked =
        !range_profiler_end_pass(counters->profiler, &counters->is_last_pass, &counters->obstacle);
    return ok;
}

static bool repeat_watched(Counters *counters, WatchWork *watch, Repeater repeater, Measurement *measurement,
                           Error *error) {
    measurement->gpu->watcher = (WorkWatcher){.watch = watch, .state = counters};
    bool ok = repeater.run(repeater.state, measurement, error);
    measurement->gpu->watcher = (WorkWatcher){0};
    return ok;
}

/* The range profiler fails on a graph, and may then hang, so it must never meet one. */
static bool can_count(Recording recording, Error *obstacle) {
    if (recording.has_graph) {
        return FAIL(obstacle, "CUPTI cannot count the kernels of a graph; launch them directly");
    }
    return (recording.kernels > 0 && recording.kernels <= MOST_KERNELS) ||
           FAIL(obstacle, "a repetition has %zu kernels, and they need from 1 to %d", recording.kernels,
                MOST_KERNELS);
}

static bool report(Counters *counters, Measurement *measurement) {
    size_t kernels = counters->recording.kernels;
    double *values = ARENA_NEW(measurement->arena, double, kernels *counter_count);
    if (!counters->is_last_pass) {
        return FAIL(&counters->obstacle, "CUPTI was not done after %d passes", MOST_PASSES);
    }
    if (!range_profiler_read(counters->profiler, values, &counters->obstacle)) {
        return false;
    }
    CounterSums sums = counter_sums_of(values, kernels);
    measurement_report(measurement, "sm_use", sums.sm_use);
    measurement_report(measurement, "dram_use", sums.dram_use);
    measurement_report(measurement, "l1_hit_rate", sums.l1_hit_rate);
    measurement_report(measurement, "l2_hit_rate", sums.l2_hit_rate);
    measurement_report(measurement, "stall_share", sums.stall_share);
    json_put_text(measurement->conditions, "main_stall", sums.main_stall);
    return true;
}

static bool read_counters(Counters *counters, Repeater repeater, Measurement *measurement, Error *error) {
    if (!repeat_watched(counters, record, repeater, measurement, error)) {
        return false;
    }
    if (!counters->is_blocked && can_count(counters->recording, &counters->obstacle)) {
        counters->profiler = range_profiler_open(measurement->arena, counter_names, counter_count,
                                                 counters->recording.kernels, &counters->obstacle);
    }
    counters->is_blocked = !counters->profiler;
    bool ok = true;
    for (int i = 0; ok && !counters->is_blocked && !counters->is_last_pass && i < MOST_PASSES; i++) {
        ok = repeat_watched(counters, count, repeater, measurement, error);
    }
    counters->is_blocked = counters->is_blocked || (ok && !report(counters, measurement));
    if (counters->profiler) {
        range_profiler_close(counters->profiler);
    }
    return ok;
}

static bool pass(void *state, Repeater repeater, Measurement *measurement, Error *error) {
    Counters *counters = state;
    const char *obstacle = NULL;
    if (!recorder_open(measurement, &obstacle, error) ||
        (!obstacle && !read_counters(counters, repeater, measurement, error))) {
        return false;
    }
    obstacle = counters->is_blocked ? counters->obstacle.message : obstacle;
    json_put_text(measurement->conditions, "no_counters", obstacle);
    /* If the main metric is a counter, the cell has no figure to keep. */
    return !obstacle || !measurement_is_optional(measurement, 0) ||
           SKIP(measurement, error, "cannot read the counters: %s", obstacle);
}

const InstrumentHooks counters_hooks = {.state_bytes = sizeof(Counters), .pass = pass};
