/* The settings of `transfer`, read once for its limits and its implementation. */
#pragma once

#include "kernels/spec/settings.h"

typedef enum { DIRECTION_H2D, DIRECTION_D2H, DIRECTION_BIDIRECTIONAL, DIRECTION_D2D } Direction;

typedef struct {
    Direction direction;
    const char *memory;
    bool by_kernel;
    size_t size_bytes;
    size_t streams; /* as many as are used: at least two for both ways */
    size_t copies;
} TransferSettings;

TransferSettings transfer_settings(const Settings *settings);
