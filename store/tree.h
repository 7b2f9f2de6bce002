/* Writes and reads the tree of store/records.h, without its samples, inside the caller's transaction. */
#pragma once

#include "store/database.h"

/* Fills in the ids. */
void tree_write(Store *store, RunRecord *run);

/* Returns NULL if there is no such run. `id` may be STORE_LATEST_RUN. */
RunRecord *tree_read(Store *store, int64_t id, Arena *arena);
