/* Asks Slurm for nodes. Lists are NULL-terminated, and NULL after a failure. */
#pragma once

#include "runner/slurm/tool.h"

/* The nodes of a partition, of a list such as "gpu[01-04]", or of both, that can take a job sooner or
 * later and are not in the list `excluded`, which may be NULL. `unusable` gets the others, which would keep a
 * job waiting for ever. */
const char **nodes_usable(Arena *arena, const char *partition, const char *list, const char *excluded,
                          Words *unusable, Error *error);

/* All of the cluster's nodes that are not in the list. */
const char **nodes_outside(Arena *arena, const char *list, Error *error);
