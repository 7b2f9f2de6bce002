/* What the sums beyond the limit of spans tell of the rest of a run. */
#pragma once

#include "model/trace.h"

/* How many times as often the whole run has this operation as the spans do. */
double sums_factor(const Trace *trace, const TraceSpan *example);

/* Where operations that no span shows take a good part of the run, the sum of them that took longest. The
 * program then did not go on as before, and no cause is looked for in them. Otherwise NULL. */
const TraceSum *sums_new_work(const Trace *trace);
