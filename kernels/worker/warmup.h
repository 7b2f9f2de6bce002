/* Decides when a cell's warm-up is over. */
#pragma once

#include "kernels/worker/repetitions.h"
#include "kernels/worker/workload.h"

/* It is asked before the first warm-up, and after each. An automatic warm-up that ends at its cap adds
 * CAUSE_UNSTEADY to the measurement. */
bool warmup_is_over(Measurement *measurement, Repetitions warmups, double spent_s);
