/* What a report says about a run as a whole. Any fact may be absent. */
#pragma once

#include "base/arena.h"
#include "model/records.h"
#include "reports/document/document.h"

/* "Run 3 on node17, 2025-01-31 14:05 UTC", and whether it was cut short. */
const char *overview_title(Arena *arena, const RunRecord *run);

/* The names of the runs' scenarios, and of the GPUs that their cells ran on, as lists. The latter is NULL
 * without any. */
const char *overview_scenarios(Arena *arena, const RunRecord *runs, size_t run_count);
const char *overview_gpus(Arena *arena, const RunRecord *runs, size_t run_count);

/* "pcie_numa and sgemm on NVIDIA H200" */
const char *overview_subject(Arena *arena, const RunRecord *runs, size_t run_count);

/* "Run 3: pcie_numa on NVIDIA H200 in node17, 2025-01-31 14:05 UTC", and whether it was cut short. */
const char *overview_heading(Arena *arena, const RunRecord *run);

/* For the figures of an experiment. The caption is "pcie_numa/size on NVIDIA H200, 2025-01-31 14:05 UTC". */
FigureSubject overview_figure_subject(Arena *arena, const RunRecord *run, const ScenarioRecord *scenario,
                                      const ExperimentRecord *experiment);

/* "bandwidthTest in a.txt" for imported figures, else NULL. */
const char *overview_source(Arena *arena, const RunRecord *run);

/* "Shard 2 of 8 in batch 4711" or "Part of batch 4711"; NULL for a NULL `batch`. */
const char *overview_batch(Arena *arena, const BatchRecord *batch);

/* Sentences on the shards and nodes that the batches of these runs lack, or NULL. */
const char *overview_gaps(Arena *arena, const RunRecord *runs, size_t run_count);

/* A NULL-terminated list of lines on the host, its GPUs and the software. */
const char *const *overview_machine(Arena *arena, const MachineFacts *machine);

typedef struct {
    size_t of[CELL_FAILED + 1]; /* by status */
} CellCounts;

CellCounts overview_count_cells(const RunRecord *run);

/* "12 cells: 8 ok, 4 skipped, 0 failed, 0 pending" */
const char *overview_counts(Arena *arena, const RunRecord *run);
