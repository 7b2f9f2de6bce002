/* Takes one plot out of a report, for a file of its own. */
#pragma once

#include "base/error.h"
#include "base/text.h"
#include "model/records.h"

typedef struct {
    const char *svg;
    TextList others; /* a line for each other plot of the experiment: what to ask for, and its title */
} FoundFigure;

/* `name` is [SCENARIO/]EXPERIMENT[:NUMBER], where an experiment's plots count from 1 in the page's order.
 * Fails unless that is exactly one plot of these runs. */
bool figure_find(Arena *arena, const RunRecord *runs, size_t run_count, const char *name, FoundFigure *found,
                 Error *error);
