#include "kernels/worker/enough.h"

#include "kernels/worker/steady.h"

#include <math.h>

/* A quarter of the tick of a GPU's timer, to which a median is rounded however many repetitions it has. */
static const double finest_gpu_error_s = 8e-9;

static double error_allowed(const Measurement *measurement, const Repetition *last) {
    return fmax(measurement->job->enough_error, measurement->gpu ? finest_gpu_error_s / last->work_s : 0);
}

/* Repetitions that agree may all belong to a slow start, so the work must also be steady. */
bool repetitions_are_enough(const Measurement *measurement, Repetitions all, size_t warmups, double timed_s) {
    const Job *job = measurement->job;
    Repetitions timed = {all.items + warmups, all.count - warmups};
    return job_is_done(job, timed.count, timed_s) ||
           (job->enough_error > 0 && timed.count >= job->repetitions && steady_is_due(timed.count) &&
            steady_median_error(timed) <= error_allowed(measurement, &all.items[all.count - 1]) &&
            steady_holds(all));
}
