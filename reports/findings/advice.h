/* Fits a finding's advice to where the GPU is: nobody can reseat a laptop's chip, or count a guest's DIMMs.
 */
#pragma once

#include "reports/findings/finding.h"

typedef enum { IN_SLOT, IN_LAPTOP, IN_GUEST, ON_BOARD, GPU_PLACE_COUNT } GpuPlace;

/* NULL keeps the rule's own words, which suit a card in a slot that the user can reach. */
typedef struct {
    const char *next_step;
    const char *suspected;
} Advice;

void advice_fit(const Advice fitted[GPU_PLACE_COUNT], const GpuFacts *gpu, Finding *finding);
