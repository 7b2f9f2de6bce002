/* Runs the rounds of a plan and stores what they measure. */
#pragma once

#include "runner/plan/plan.h"
#include "runner/run/progress.h"
#include "store/store.h"

/* Cells times rounds, without the rounds that `precision` may add. */
size_t rounds_planned(const Plan *plan);

/* `record` came from `plan` and is in the store; its cells get their status.
 * Returns early, and true, when a signal was caught. Returns false only if the store fails. */
bool rounds_run(const Plan *plan, ScenarioRecord *record, Store *store, Progress *progress, Error *error);
