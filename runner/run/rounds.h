/* Runs the rounds of a plan and stores what they measure. */
#pragma once

#include "runner/plan/plan.h"
#include "runner/run/progress.h"
#include "store/store.h"

/* Cells times the rounds that they lack, without those that `precision` may add. */
size_t rounds_left(const ScenarioRecord *record);

/* How many rounds every living cell of a stored comparison has. */
size_t rounds_whole(const ExperimentRecord *experiment, const ComparisonRecord *comparison);

/* Whether a stored comparison needs no further round. */
bool rounds_are_over(const ExperimentRecord *experiment, const ComparisonRecord *comparison);

/* `record` came from `plan` and is in the store; its cells get their status. If it was read back, each
 * comparison goes on after the rounds that it has, which must be whole.
 * Returns early, and true, when a signal was caught. Returns false if the store fails or
 * gpuexp's own files change. */
bool rounds_run(const Plan *plan, ScenarioRecord *record, Store *store, Progress *progress, Error *error);
