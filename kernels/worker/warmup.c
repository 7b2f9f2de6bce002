#include "kernels/worker/warmup.h"

bool warmup_is_over(Measurement *measurement, Repetitions warmups) {
    return job_is_warm(measurement->job, warmups.count, warmups.spent_s);
}
