/* The sentences that answer an experiment's question. Better, worse, faster and the same are said
 * only on a verdict; anything else is told as what was measured. */
#pragma once

#include "reports/analysis.h"

/* ComparisonResult.answer, from the rest of the result. */
const char *answer_comparison(Arena *arena, const ExperimentRecord *experiment,
                              const ComparisonResult *comparison);

/* ExperimentResult.answer, from the rest of the result. */
const char *answer_experiment(Arena *arena, const ExperimentResult *experiment);
