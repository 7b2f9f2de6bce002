/* The sentences that answer an experiment's question. Better, worse, faster and the same are said
 * only on a verdict; anything else is told as what was measured. */
#pragma once

#include "reports/answers/telling.h"

/* Fills the `answer` of each comparison, and that of the experiment as a whole. A comparison gets none where
 * nothing was measured, and the experiment none where its comparisons' answers say everything. */
void answer_experiment(Arena *arena, ExperimentResult *experiment);

/* The whole experiment's answer for a summary, which must make sense without the tables. Never NULL. `detail`
 * is not DETAIL_FULL. */
const char *answer_in_brief(Arena *arena, const ExperimentResult *experiment, Detail detail);

/* The part of that which names the cells without a figure, or NULL. */
const char *answer_gaps(Arena *arena, const ExperimentResult *experiment);

/* Whether the experiment has a few bare figures of each of several GPUs, as imported copies are. One table
 * and one answer then hold them all. */
bool answer_spans_gpus(const ExperimentResult *experiment);
