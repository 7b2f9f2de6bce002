/* Tells whether a series of repetitions has settled, and how well its median is known. docs/method.md has the
 * user's view. */
#pragma once

#include "kernels/worker/repetitions.h"

#include <stdbool.h>

/* Whether a series of this length is worth judging. Long ones are judged after every few percent. */
bool steady_is_due(size_t count);

/* Whether value and clock have kept their level over the later half of the series, and for long enough. */
bool steady_holds(Repetitions series);

/* The standard error of the values' median, as a share of it. NAN if they are too few to tell. */
double steady_median_error(Repetitions series);
