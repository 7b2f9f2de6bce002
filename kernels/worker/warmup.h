/* Decides when a cell's warm-up is over. */
#pragma once

#include "kernels/worker/repetitions.h"
#include "kernels/worker/workload.h"

/* It is asked before the first warm-up, and after each. */
bool warmup_is_over(Measurement *measurement, Repetitions warmups);
