/* A cell's repetitions of one kind so far: its warm-ups, or its timed ones. */
#pragma once

#include <stddef.h>

typedef struct {
    size_t count;
    double spent_s;       /* in them, with their untimed parts, but without the turns of other cells */
    const double *values; /* values[repetition * job->metric_count + metric] */
} Repetitions;
