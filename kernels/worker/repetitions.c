#include "kernels/worker/repetitions.h"

#include "base/text.h"

#include <math.h>

static const double clock_interval_s = 10e-3;

/* Of all the work in the repetition. NAN if the workload reports no time. */
static double reported_time_s(const Measurement *measurement) {
    const WorkloadSpec *spec = measurement->settings->spec;
    const Job *job = measurement->job;
    for (const Metric *metric = spec->metrics; metric < spec->metrics + spec->metric_count; metric++) {
        for (size_t i = 0; metric->traits.role == ROLE_TOTAL_TIME && i < job->metric_count; i++) {
            if (text_equal(job->metrics[i], metric->name)) {
                return measurement->values[i] * fmax(1, (double)measurement->batch);
            }
        }
    }
    return (double)NAN;
}

/* A main metric such as energy gets its value later, in a pass of its own. */
void repetitions_add(Repetitions *series, const Measurement *measurement, double pace_s, bool reads_clock) {
    Repetition next =
        series->count ? series->items[series->count - 1] : (Repetition){.clock_age_s = INFINITY};
    double time_s = reported_time_s(measurement);
    next.pace_s = pace_s;
    next.work_s = time_s > 0 ? time_s : pace_s;
    next.value = measurement->job->metric_count && isfinite(measurement->values[0]) ? measurement->values[0]
                                                                                    : next.work_s;
    next.clock_age_s += pace_s;
    if (reads_clock && measurement->gpu && next.clock_age_s >= clock_interval_s) {
        next.clock_mhz = gpu_clock_mhz(measurement->gpu);
        next.clock_age_s = 0;
    }
    *ARENA_PUSH(measurement->arena, series->items, series->count) = next;
}
