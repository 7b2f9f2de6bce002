/* Sorts the levels of a comparison into tiers, from the best down. A level is behind the leaders only on a
 * verdict, and the verdicts of the table come before any other test. */
#pragma once

#include "reports/answers/telling.h"

typedef struct {
    Cells cells; /* in the table's order */
    bool is_tie; /* they are the same within the tolerance; else several of them cannot be told apart */
} Tier;

typedef struct {
    const CellResult *best;
    Tier *tiers; /* the leaders, then the rest by their figures. Of those, only the baseline has company */
    size_t count;
} Standings;

/* Whether any cell has a verdict. */
bool has_verdicts(const ComparisonResult *comparison);

/* The comparison must have a figure. */
Standings standings_of(Arena *arena, const ExperimentRecord *experiment, const ComparisonResult *comparison);
