/* What the further metrics of a pipeline say about it: how far copies and kernels overlap, and which
 * stage bounds it. It goes by the roles of the cell's metrics. */
#pragma once

#include "reports/analysis/analysis.h"

/* Sentences on a cell that has a figure, or NULL where its metrics tell of no pipeline. They start in
 * lower case, to follow "With LEVEL, ". */
const char *meaning_of_cell(Arena *arena, const CellResult *cell);

/* The same in a few words that hold for all of these cells, such as "93% overlap", or NULL. */
const char *meaning_in_brief(Arena *arena, const CellResult *const *cells, size_t count);
