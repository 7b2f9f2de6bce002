/* Seeded random numbers that are the same on every machine (SplitMix64). */
#pragma once

#include <stdint.h>

/* `Random random = {seed};` */
typedef struct {
    uint64_t state;
} Random;

uint64_t random_next(Random *random);

/* Uniform from 0 up to but without 1. */
double random_unit(Random *random);
