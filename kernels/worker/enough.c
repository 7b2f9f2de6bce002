#include "kernels/worker/enough.h"

bool repetitions_are_enough(Measurement *measurement, Repetitions timed) {
    return job_is_done(measurement->job, timed.count, timed.spent_s);
}
