/* Decides when a cell has enough timed repetitions for its round. */
#pragma once

#include "kernels/worker/repetitions.h"
#include "kernels/worker/workload.h"

/* It is asked after each timed repetition, until it says yes. */
bool repetitions_are_enough(Measurement *measurement, Repetitions timed);
