/* The table of contents of a report on several runs. */
#pragma once

#include "model/records.h"
#include "reports/document/document.h"

/* Adds a section with a row for each run: what ran where, and what is wrong with it. `fleet_alarms` are what
 * fleet_compose returned. Returns a link for each run, for the caller to set once the run has
 * its place. */
size_t *run_list_add(Document *document, const RunRecord *runs, size_t run_count, const size_t *fleet_alarms);
