/* Holds a run to its scenarios' `require` and `expect`. docs/expectations.md states the rules. */
#pragma once

#include "model/records.h"
#include "reports/claims/check.h"
#include "reports/document/document.h"

/* For each scenario its requirements, then its expectations. */
Checks expectations_check(Arena *arena, const RunRecord *run);

/* "2 of 12 checks are not met.", or NULL if there is no such check. */
const char *expectations_failure(Arena *arena, const Checks *checks);

/* That, or else "12 of 12 checks passed." */
const char *expectations_outcome(Arena *arena, const Checks *checks);

/* Adds a section with the outcome and a table of the checks, or nothing if the run has none. */
void expectations_compose(Document *document, const RunRecord *run);
