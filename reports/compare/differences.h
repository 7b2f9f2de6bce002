/* Finds the conditions that differ between the cells of two runs that were compared. */
#pragma once

#include "reports/compare/compare.h"

typedef struct {
    const char *name;
    const char *values[2];
    const char *cause;
    const char *diff; /* of values that are too long for a table, or NULL */
} Difference;

typedef struct {
    Difference *items; /* each once, however many cells it concerns */
    size_t count;
    /* What changed. Facts that change together, like a GPU's name and its UUID, are one cause, and a fact
     * that one run does not know is none. */
    const char **causes;
    size_t cause_count;
} Differences;

/* The GPU and the driver come first in both lists, and environment variables last. */
Differences differences_find(Arena *arena, const RunComparison *comparison);
