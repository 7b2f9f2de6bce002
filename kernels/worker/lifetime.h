/* Sees to it that neither the worker nor what it starts outlives the runner. */
#pragma once

#include <stdbool.h>

/* Comes before any thread. From then on the runner's death kills the worker's process group, a
 * crash dumps no core, and SIGCHLD is blocked in every thread, for signalfd to read.
 * Returns false if the runner is gone already. */
bool lifetime_begin(void);

/* Asks whatever else is left in the worker's process group to end. */
void lifetime_end(void);
