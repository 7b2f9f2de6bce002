/* The forms that the answer to one comparison can take. Each adds whole sentences. */
#pragma once

#include "reports/answers/sweep.h"
#include "reports/answers/telling.h"

/* ranked.c: the best level, its ties, and the rest. The comparison has verdicts. */
void say_ranked(Telling *telling, const ComparisonResult *comparison);

/* steps.c: what each level gains on the one before, which is its baseline. */
void say_steps(Telling *telling, const ComparisonResult *comparison);

/* steps.c: the stretch of amounts that comes near the best figure. */
void say_sweep(Telling *telling, const ComparisonResult *comparison, const Sweep *sweep);

/* winner.c: the best configuration with its ties, the best of each other product, and the baseline. */
void say_winner(Telling *telling, const ComparisonResult *comparison);

/* figures.c: figures without a verdict. There is at least one. */
void say_figures(Telling *telling, const ComparisonResult *comparison);

/* figures.c: the same of a whole experiment, for each level or else from the lowest to the highest. */
void say_all_figures(Telling *telling, const ExperimentResult *experiment);

/* figures.c: the same in a few words, where the machine has only one level of the variable. */
void say_uncompared(Telling *telling, const ExperimentResult *experiment);

/* across.c: the verdict in each comparison, where all of them set the same level against the same baseline.
 */
bool has_one_pair(const ExperimentResult *experiment);
void say_pair(Telling *telling, const ExperimentResult *experiment);

/* across.c: which level leads in which of an experiment's comparisons. */
void say_leaders(Telling *telling, const ExperimentResult *experiment);

/* caveats.c: why cells that have a figure have no verdict. */
void say_missing_verdicts(Telling *telling, const ComparisonResult *comparison);

/* caveats.c: of these comparisons, the levels that differ in several settings, and those that may be wrong.
 */
void say_doubts(Telling *telling, const ComparisonResult *comparisons, size_t count);

/* caveats.c: the cells without a figure, with the cause. */
void say_gaps(Telling *telling, const ExperimentResult *experiment);
