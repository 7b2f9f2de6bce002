/* What a user's buffers hold before a launch. For C and CUDA. */
#pragma once

#include "kernels/protocol/numbers.h"

typedef enum { START_SEEDED, START_POISONED, START_ZERO, START_COPIED } Start;

typedef struct {
    Start start;
    size_t count;
    NumberFormat format;
    Seeded seeded;        /* poison uses its pattern too */
    const void *original; /* on the device, for START_COPIED */
} Contents;

/* Poison is a NaN for floats, and noise for integers. */
static inline ON_HOST_AND_DEVICE uint64_t contents_poison(Contents contents, size_t index) {
    uint64_t all = number_all_bits(contents.format);
    return contents.format.fraction_bits ? all : seeded_noise(contents.seeded.pattern, index) & all;
}

/* Data that came from the user was never poisoned, whatever its bits. */
static inline ON_HOST_AND_DEVICE bool contents_is_poison(Contents contents, size_t index, uint64_t bits) {
    return contents.start != START_COPIED && bits == contents_poison(contents, index);
}

static inline ON_HOST_AND_DEVICE uint64_t contents_initial(Contents contents, size_t index) {
    switch (contents.start) {
    case START_SEEDED:
        return seeded_bits(contents.format, contents.seeded, index);
    case START_POISONED:
        return contents_poison(contents, index);
    case START_COPIED:
        return number_load(contents.format, contents.original, index);
    default:
        return 0;
    }
}
