/* The results database. All SQL is in this folder. Every message starts with the file's path. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "store/records.h"

typedef struct Store Store;

typedef enum {
    STORE_READ,   /* the file must exist, and is never changed */
    STORE_CREATE, /* it is created or migrated as needed */
} StoreMode;

/* Returns NULL for a file that is missing, damaged, foreign, from a newer version or, unless only
 * read, not writable. Such a file stays as it was. Before writing, the whole file is checked;
 * a reader finds damage where it reads. */
Store *store_open(const char *path, StoreMode mode, Error *error);

/* Takes NULL. What was not committed is dropped. */
void store_close(Store *store);

/* Writes the whole tree in one transaction, and fills in its ids. A uuid that the store makes
 * lives until store_close. */
bool store_add_run(Store *store, RunRecord *run, Error *error);

/* These three queue a change in memory, with a copy of its data, and take no lock. */
void store_queue_measurement(Store *store, const Measurement *measurement); /* makes a pending cell ok */
void store_queue_cell_status(Store *store, const CellRecord *cell);         /* its status and reason */
void store_queue_run_status(Store *store, const RunRecord *run);            /* its status and finished_s */

/* Writes what is queued in one short transaction, waiting for other writers. After a failure
 * nothing of it is written, and it stays queued. Values that are not finite count as not measured. */
bool store_commit(Store *store, Error *error);

enum { STORE_LATEST_RUN = 0 };

/* Reads a run into the arena, each metric with a value for each round. Only the samples of main
 * metrics are kept. */
bool store_read_run(Store *store, int64_t id, Arena *arena, RunRecord *run, Error *error);

typedef struct {
    int64_t id;
    const char *host;
    const char *gpu; /* the names of the GPUs that it used, or NULL */
    const char *scenarios;
    double started_s;
    double finished_s;
    RunStatus status;
    size_t cells[4]; /* how many have each CellStatus */
} RunSummary;

/* Every run, oldest first. */
bool store_list_runs(Store *store, Arena *arena, RunSummary **runs, size_t *count, Error *error);
