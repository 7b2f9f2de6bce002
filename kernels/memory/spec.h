/* The settings of `memory` that both devices have, read once for its limits and its implementations. */
#pragma once

#include "kernels/memory/operation.h"
#include "kernels/spec/settings.h"

typedef struct {
    Operation operation;
    bool writes;   /* an array; otherwise the result is a sum */
    size_t inputs; /* arrays that are read: none, a, or a and b */
    size_t words;  /* in each array */
    size_t array_bytes;
    size_t total_bytes; /* of all arrays, which is what one repetition moves */
} MemorySettings;

MemorySettings memory_settings(const Settings *settings);
