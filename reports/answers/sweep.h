/* Finds the peak of a comparison whose levels are amounts: sizes, numbers or durations. */
#pragma once

#include "reports/analysis/analysis.h"

enum { SWEEP_NEAR_PEAK_PERCENT = 10 };

typedef struct {
    const CellResult *peak;  /* the best figure */
    const CellResult *first; /* the smallest and the largest level of the unbroken stretch near the peak */
    const CellResult *last;
    bool from_smallest; /* whether that stretch reaches each end of what was measured */
    bool to_largest;
    const CellResult **rivals; /* the levels outside that stretch that are as near */
    size_t rival_count;
} Sweep;

/* Reads a level as an amount, if it is one. */
bool sweep_amount(const char *variable, const char *level, double *amount);

/* Whether the levels are versions that would be out of order as decimals, and so are names and no amounts.
 * The signs are a final zero, as in 3.9 and 3.10, or a list that is in order only as versions, such as 3.8,
 * 3.9 and 3.11. */
bool sweep_has_versions(Arena *arena, const ComparisonRecord *comparison);

/* Returns false unless three or more levels have figures, and all of those are amounts. */
bool sweep_find(Arena *arena, const char *variable, const ComparisonResult *comparison, Sweep *sweep);
