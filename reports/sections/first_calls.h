/* The remark that reports apart what compiling and tuning took. */
#pragma once

#include "reports/analysis/analysis.h"

/* NULL unless a cell with a figure has a metric with ROLE_FIRST_CALL. */
const char *first_calls_remark(Arena *arena, const ExperimentResult *experiment);
