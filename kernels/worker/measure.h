/* Measures cells step by step: set-up, warm-ups, slices of timed repetitions, verification and tear-down.
 * Several cells may be open at once, and take turns. */
#pragma once

#include "kernels/worker/workload.h"

/* What the cells of one process share. It starts as {0}, and the first cell that needs a part opens it. */
typedef struct {
    Host *host;
    Gpu *gpu;
    bool lost_gpu; /* see Measurement; the process must end without worker_close */
    struct OpenCell *cells[MAX_OPEN_CELLS];
} WorkerState;

/* Carries out the request in `line`. Returns the outcome's line, which the caller frees, and says in
 * `ends_worker` whether the process is unfit for another request. */
char *measure(WorkerState *worker, const char *line, bool *ends_worker);

/* Also tears down the cells that are still open. */
void worker_close(WorkerState *worker);
