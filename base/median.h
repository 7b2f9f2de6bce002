#pragma once

#include <stddef.h>

/* The middle value, or the mean of the middle two; NAN of none. It sorts `values`. */
double median(double *values, size_t count);
