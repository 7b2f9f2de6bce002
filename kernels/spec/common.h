/* What the specs of several workloads share. */
#pragma once

#include "kernels/spec/spec.h"

/* A NULL-terminated list for `choices`. */
#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Far beyond any memory, and small enough that a multiple of it does not overflow. */
#define MAX_BUFFER_BYTES (INT64_C(1) << 46)

/* The parameter that gpu/timer.h reads. */
#define TIMER_PARAMETER                                                                                      \
    {                                                                                                        \
        .name = "timer", .type = PARAMETER_CHOICE, .fallback = "device",                                     \
        .choices = CHOICES("device", "wall"), .only = ON_GPU,                                                \
        .help = "The GPU's clock, without launch gaps, or the host's, from the first call to the end"        \
    }

/* What the link between host and GPU carries in `ways` directions together: 1 or 2. */
Limit limit_of_link(Arena *arena, const Hardware *hardware, int ways);

/* What the memory of the GPU, or of the host if there is no GPU, carries for data of this size. */
Limit limit_of_memory(Arena *arena, const Hardware *hardware, double working_set_bytes);
