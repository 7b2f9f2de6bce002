/* Lets one user's runs on one machine take turns on each GPU, through a lock file for each UUID. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* `Turn turn = {0};` holds no GPU. Workers do not inherit a turn, and it ends with the process. */
typedef struct {
    int *locks;
    size_t count;
} Turn;

/* Hears of each GPU that has to be waited for. */
typedef void TurnNotice(void *context, const char *message);

/* Waits until it has all the GPUs, or a signal is caught. It sorts `uuids`, which are distinct, so that no
 * two runs wait for each other. A GPU that an ancestor of this process holds is not waited for.
 * Returns false if the locks cannot be used. Either way the caller ends the turn. */
bool turn_take(Arena *arena, Turn *turn, const char **uuids, size_t count, TurnNotice *notice, void *context,
               Error *error);

void turn_end(Turn *turn);
