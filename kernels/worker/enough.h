/* Decides when a cell has enough timed repetitions for its round. */
#pragma once

#include "kernels/worker/repetitions.h"
#include "kernels/worker/workload.h"

/* It is asked after each timed repetition, until it says yes. `all` begins with the warm-ups, and `timed_s`
 * was spent in the rest, without the turns of other cells. */
bool repetitions_are_enough(const Measurement *measurement, Repetitions all, size_t warmups, double timed_s);
