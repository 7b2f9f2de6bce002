/* The one step from records to results: estimates, verdicts and shares of the limit.
 * Renderers only arrange what it gives. Results live in the arena and borrow the records. Their text
 * holds stored text as it is, for each renderer to escape. */
#pragma once

#include "base/arena.h"
#include "model/normal.h"
#include "model/records.h"
#include "model/resources.h"
#include "reports/stats/ranking.h"

typedef struct {
    const MetricRecord *record;
    LevelOutcome outcome; /* without figures unless the cell is ok */
    double limit;         /* NAN without a figure, where it is unknown, and where it does not hold */
    double share;         /* of `limit` */
    bool above_limit;     /* the value is clearly above the recorded limit, so that limit is wrong here */
    const Judged *judged; /* left NULL here, for findings/judge_run.h to fill */
} MetricResult;

typedef struct CellResult {
    const CellRecord *record;
    const struct CellResult *baseline; /* NULL for a cell that is set against none */
    MetricResult *metrics;             /* one for each of the record's */
    Ranking
        ranking; /* in a tuned comparison. Dropped cells have none, nor a baseline that is no configuration */
    bool leads_product; /* it has the best rank among the configurations of its product */
    /* Of a cell with a figure: the condition `warnings`, an array of "code" and "message", or NULL. */
    const json_t *warnings;
} CellResult;

typedef struct {
    const ComparisonRecord *record;
    const char *context;        /* "direction=h2d, size=1MiB", or NULL without `for_each` */
    CellResult *cells;          /* one for each of the record's */
    size_t measured;            /* how many of them have a figure */
    const CellResult *baseline; /* the one that all others are set against, if there is such a cell */
    const char *answer;         /* left NULL here, for answers/answer.h to fill */
    bool tuned;                 /* it has configurations of a product */
} ComparisonResult;

typedef struct {
    const ExperimentRecord *record;
    ComparisonResult *comparisons; /* one for each of the record's */
    const char *answer;            /* left NULL here, for answers/answer.h to fill */
} ExperimentResult;

typedef struct {
    const RunRecord *record;
    ExperimentResult *experiments; /* of all its scenarios, in their order */
    size_t experiment_count;
} RunResult;

RunResult analyse_run(Arena *arena, const RunRecord *run);
ExperimentResult analyse_experiment(Arena *arena, const ExperimentRecord *experiment);

/* A comparison over its first `round_count` rounds. */
ComparisonResult analyse_comparison(Arena *arena, const ComparisonRecord *comparison, size_t round_count,
                                    double tolerance);

/* How many of its comparisons have a figure. */
size_t measured_comparisons(const ExperimentResult *experiment);

/* Whether its figure is the GPU's time alone, and a call keeps the host for longer than that. */
bool is_bound_by_launching(const CellResult *cell);

/* Whether its wall time has the opposite verdict to that of its main metric. */
bool wall_time_disagrees(const CellResult *cell);

/* The cell's first metric with that role. Without one, the result has no record, and its figures are NAN. */
const MetricResult *metric_with_role(const CellResult *cell, MetricRole role);
double value_with_role(const CellResult *cell, MetricRole role);

typedef struct {
    const MetricResult **items;
    size_t count;
} Stages;

/* The cell's metrics that are stages, from the first stage to the last. */
Stages stages_of(Arena *arena, const CellResult *cell);

/* Whether the cell copies between the host and one GPU, in one direction. */
bool is_one_way_copy(const CellRecord *cell);

/* That member of each of the cell's warnings, or NULL if it has none. */
const char *warnings_joined(Arena *arena, const CellResult *cell, const char *member, const char *separator);

/* One condition of a cell, from the last round that has it, or NULL. */
const json_t *conditions_last(Arena *arena, const ExperimentRecord *experiment, const CellRecord *cell,
                              const char *key);

/* What the cell's kernel takes of the GPU. All of it is unknown for a cell that has no kernel of its own. */
KernelResources resources_of(const ExperimentRecord *experiment, const CellRecord *cell);

/* The estimate and verdict of the cell's main metric. */
static inline const LevelOutcome *main_outcome(const CellResult *cell) {
    return &cell->metrics[0].outcome;
}

static inline bool has_figure(const CellResult *cell) {
    return main_outcome(cell)->estimate.rounds > 0;
}

/* The figure of a dropped cell is too rough for judging anything else by it. */
static inline bool has_full_figure(const CellResult *cell) {
    return has_figure(cell) && !cell_was_dropped(cell->record);
}
