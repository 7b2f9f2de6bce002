/* The table of figures in the text report. */
#pragma once

#include "reports/analysis.h"

#include <stdio.h>

/* Prints one comparison, or several of one cell each with their contexts as the rows' names.
 * At least one of the cells has a figure. */
void text_table_print(Arena *arena, const char *variable, const ComparisonResult *comparisons, size_t count,
                      FILE *output);
