/* Sees to it that neither the worker nor what it starts outlives the runner. */
#pragma once

#include <stdbool.h>

/* Comes before any thread. From then on the runner's death kills the worker's process group, a
 * crash dumps no core, and SIGCHLD is blocked in every thread, for signalfd to read.
 * Returns false if the runner is gone already. */
bool lifetime_begin(void);

/* From now on, a descendant that loses its parent becomes this process's child, even if it left the group.
 * The caller reaps those that end. The runner's death, or its SIGPIPE, kills the rest. */
void lifetime_adopt_orphans(void);

/* Kills and reaps every descendant of a process that adopts orphans, but for those that it may not signal
 * or that outlast SIGKILL by seconds. Safe in a signal handler. */
void lifetime_kill_descendants(void);

/* Whether that would find any. */
bool lifetime_has_descendants(void);

/* Asks whatever else is left in the worker's process group to end. */
void lifetime_end(void);
