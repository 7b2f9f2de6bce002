/* Sets like nodes against each other, and names those that fall behind. docs/sharding.md states the rule. */
#pragma once

#include "model/records.h"
#include "reports/document/document.h"

/* Adds a section with an alarm for each node that is clearly worse than like nodes, one table of all that is
 * slow, and then the groups of like nodes. Adds nothing unless two hosts have measured the same cell.
 * Returns for each run the position of the alarm whose worst figure it holds, or 0. */
size_t *fleet_compose(Document *document, const RunRecord *runs, size_t run_count);
