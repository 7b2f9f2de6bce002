/* `energy: true`: repeats a workload for a second or more, while a thread watches the GPU's energy counter.
 * Adds the conditions of docs/instruments.md. Skips the cell if there is no counter, or one that stands
 * still. */
#include "base/clock.h"
#include "kernels/worker/instrument.h"
#include "kernels/worker/probes.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

/* The counter moves every 20 to 100 ms, so the window runs from one of its steps to another. */
static const double lead_in_s = 0.2; /* for the clocks to rise, and the last idle step to pass */
static const double window_s = 1;
static const double patience_s = 3;
static const struct timespec poll_interval = {.tv_nsec = 2000000};

typedef struct {
    double time_s;
    int64_t millijoules;
} Reading;

/* A thread of its own reads the counter. A reading can take milliseconds, and the GPU would idle for that
 * long if it were made between two repetitions. */
typedef struct {
    const Gpu *gpu;
    double start_s;
    Reading first_step; /* {0} until there is one */
    Reading last_step;
    atomic_bool seen_enough;
    atomic_bool work_ended;
} Watcher;

static void *watch(void *argument) {
    Watcher *watcher = argument;
    int64_t previous = -1;
    while (!watcher->work_ended) {
        int64_t millijoules = gpu_energy_millijoules(watcher->gpu);
        double now_s = clock_monotonic_s();
        if (previous >= 0 && millijoules > previous && now_s >= watcher->start_s + lead_in_s) {
            watcher->last_step = (Reading){now_s, millijoules};
            watcher->first_step = watcher->first_step.time_s > 0 ? watcher->first_step : watcher->last_step;
        }
        previous = millijoules;
        watcher->seen_enough = watcher->last_step.time_s - watcher->first_step.time_s >= window_s ||
                               now_s >= watcher->start_s + patience_s;
        nanosleep(&poll_interval, NULL);
    }
    return NULL;
}

static bool pass(void *state, Repeater repeater, Measurement *measurement, Error *error) {
    (void)state;
    const char *obstacle = measurement->job->profile ? "a profiler is watching; add --set energy=false"
                                                     : gpu_energy_obstacle(measurement->gpu);
    if (obstacle) {
        return SKIP(measurement, error, "cannot measure energy: %s", obstacle);
    }
    Watcher watcher = {.gpu = measurement->gpu, .start_s = clock_monotonic_s()};
    pthread_t thread;
    int failure = pthread_create(&thread, NULL, watch, &watcher);
    if (failure) {
        return FAIL(error, "cannot start a thread to read the energy counter: %s", strerror(failure));
    }
    json_int_t repetitions = 0;
    bool ok = true;
    do {
        ok = repeater.run(repeater.state, measurement, error);
        repetitions++;
    } while (ok && !watcher.seen_enough);
    double period_s = (clock_monotonic_s() - watcher.start_s) / (double)repetitions;
    watcher.work_ended = true;
    pthread_join(thread, NULL);

    double seen_s = watcher.last_step.time_s - watcher.first_step.time_s;
    if (!ok || seen_s < window_s) {
        return ok && SKIP(measurement, error, "cannot measure energy: NVML's counter does not advance");
    }
    double watts = (double)(watcher.last_step.millijoules - watcher.first_step.millijoules) / 1000 / seen_s;
    measurement_report(measurement, "energy",
                       watts * period_s / (double)(measurement->batch ? measurement->batch : 1));
    measurement_report(measurement, "power", watts);
    json_object_set_new(measurement->conditions, "energy_window_s", json_real(seen_s));
    json_object_set_new(measurement->conditions, "energy_period_s", json_real(period_s));
    json_object_set_new(measurement->conditions, "energy_repetitions", json_integer(repetitions));
    return true;
}

const InstrumentHooks energy_hooks = {.pass = pass};
