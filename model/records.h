/* A run as it is stored: the tree that the runner writes and that reports read.
 *
 *     run > scenario > experiment > comparison > cell > metric
 *
 * Everything that a report needs is here in resolved form. Text that does not apply is NULL, and a
 * number that does not apply is NAN. The members that are json_t are dictionaries whose keys the user or a
 * workload chooses. */
#pragma once

#include "model/binding.h"
#include "model/claims.h"
#include "model/disturbance.h"
#include "model/facts.h"
#include "model/method.h"
#include "model/resolution.h"
#include "model/screening.h"
#include "model/slices.h"
#include "model/span.h"
#include "model/trace.h"
#include "model/traits.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t id;
    const char *name;
    const char *unit; /* a base unit or a label; "" for none */
    bool higher_is_better;
    double limit;           /* what the hardware can carry */
    const char *limit_kind; /* "link", "device_memory", "host_memory", "cache" or "compute" */
    const char *limit_note; /* what the limit is, or why there is none */
    MetricTraits traits;

    /* Filled by reading. */
    double *rounds; /* a value for each of the experiment's `round_count` rounds; NAN where not measured */
    Slices *slices; /* for each of those rounds; NULL if none was in slices, or with `summary: best` */
    size_t samples; /* without warm-ups */
    Resolution resolution;
} MetricRecord;

/* What the metric's samples show of their step. It sorts them. */
Grain metric_grain(const MetricRecord *metric, double *samples, size_t count);

/* One repetition of a cell's main metric. */
typedef struct {
    double started_s; /* since 1970 */
    double value;
    uint32_t round; /* from 1 */
    bool warmup;
} Sample;

typedef enum { CELL_PENDING, CELL_OK, CELL_SKIPPED, CELL_FAILED } CellStatus;

/* As reports spell them, NULL-terminated. */
extern const char *const cell_status_names[];

#define NO_BASELINE SIZE_MAX

typedef struct {
    int64_t id;
    const char *level; /* NULL in an experiment without `vary` */
    size_t baseline;   /* the cell of the comparison that this one is set against, or NO_BASELINE */
    const char *workload;
    json_t *params;     /* every parameter, defaults included */
    json_t *definition; /* the workload's fields, such as `command` */
    json_t *differs; /* for a named level, key to text: its value of each key that differs between levels */
    Traits traits;
    PlacementRecord placement;
    int gpu;               /* its position in the machine's "gpus", or -1 */
    CellStatus status;     /* pending until its first round is stored. A failed cell shows no figure */
    const char *reason;    /* why it was skipped, failed or dropped */
    MetricRecord *metrics; /* at least one; the first is the main one */
    size_t metric_count;

    /* Filled by reading. The rounds of a dropped cell, here and in its metrics, are those of screening, and
     * pair with no others. Any other cell has its screening in `screening` alone. */
    Screening screening;
    size_t disturbed_rounds;
    size_t slowed_rounds;    /* those of them with CAUSE_HARDWARE_SLOWDOWN */
    Disturbance disturbance; /* of all those rounds together */
    const char **conditions; /* JSON text for each of the experiment's rounds; NULL where there is none */
    Sample *trace;           /* by round and repetition, warm-ups included */
    size_t trace_count;
    Timeline timeline; /* of the round in which it has the median length */
    /* With `trace: true`, whatever the cell's status; else NULL. Reading a run fills only its summary, and
     * store_read_traces the lists. */
    Trace *program_trace;
} CellRecord;

/* The conditions of a round, from 0, as a new reference, or NULL. Parsing them is slow: ask for few. */
json_t *cell_conditions(const CellRecord *cell, size_t round);

/* The same for the first round that the cell ran, which may be one of screening. */
json_t *cell_first_conditions(const CellRecord *cell);

/* The cell's first metric with that role, or NULL. */
const MetricRecord *cell_metric(const CellRecord *cell, MetricRole role);

/* Whether the scenario put it there with `device: cpu`. */
bool cell_is_on_cpu(const CellRecord *cell);

/* Whether it is a configuration that screening dropped. Such a cell is ok, and its reason is a note. */
bool cell_was_dropped(const CellRecord *cell);

/* Cells that differ in the experiment's variable alone. */
typedef struct {
    int64_t id;
    json_t *context;  /* key to text: the `for_each` combination; an empty object without one */
    const char *note; /* a sentence on how it was planned, such as what `near` was taken to mean */
    CellRecord *cells;
    size_t cell_count;
} ComparisonRecord;

/* Whether all other cells are set against this one. */
bool cell_is_baseline(const ComparisonRecord *comparison, const CellRecord *cell);

/* Whether the cell failed, and yet the run did what was asked: it is a configuration that cannot run, another
 * of its product can, and it is not the baseline. */
bool cell_is_excused(const ComparisonRecord *comparison, const CellRecord *cell);

typedef struct {
    int64_t id;
    const char *name;
    const char *question;
    const char *variable; /* NULL without `vary` */
    const char *note;     /* a sentence that stands for the answer where there is nothing to compare */
    Method method;
    Claims claims;
    ComparisonRecord *comparisons;
    size_t comparison_count;

    size_t round_count; /* filled by reading: the last round that any of its cells has */
} ExperimentRecord;

/* How many rounds a cell that was read back has. */
size_t cell_round_count(const ExperimentRecord *experiment, const CellRecord *cell);

/* "only 2 of 10 rounds were run" for a cell that was read back and is still owed planned rounds, else NULL.
 */
const char *cell_shortfall(Arena *arena, const ExperimentRecord *experiment, const CellRecord *cell);

typedef struct {
    int64_t id;
    const char *name;
    const char *description;
    const char *path;
    const char *text;  /* the file, as UTF-8 */
    json_t *overrides; /* an array of the command's words that changed it: ["--set", "size=1MiB"] */
    int64_t seed;
    ExperimentRecord *experiments;
    size_t experiment_count;
} ScenarioRecord;

/* The first of the overrides of a scenario that was run for a profiler. */
#define OVERRIDE_PROFILE "--profile"

bool scenario_was_profiled(const ScenarioRecord *scenario);

/* The only override of a scenario that gpuexp wrote itself, to hold a run's probes. */
#define OVERRIDE_PROBES "--probes"

bool scenario_holds_probes(const ScenarioRecord *scenario);

/* Where imported figures come from. */
typedef struct {
    const char *tool;
    const char *file;
} Origin;

/* A run's place in a batch, which is either a set of shards or the same scenarios on each of some nodes. */
typedef struct {
    const char *id;
    const char *request; /* under an id that the user chose, a hash of the scenarios, sources and overrides */
    size_t shard;        /* from 1; 0 in an each-node batch */
    size_t shards;
    bool each_node;
    TextList nodes;        /* all of an each-node batch, as far as they are known */
    const char *continues; /* after a move, the uuid of the run before */
    /* A sweep joins runs, and whole batches, into one batch. These are the ids of those that hold this run,
     * the latest last. A run that has only these has no `id`. */
    TextList sweeps;
} BatchRecord;

extern const Mapping origin_mapping, batch_mapping;

/* A run that was killed stays RUN_UNFINISHED, like one that is under way. */
typedef enum { RUN_UNFINISHED, RUN_DONE, RUN_INTERRUPTED } RunStatus;

extern const char *const run_status_names[];

typedef struct RunRecord {
    int64_t id;       /* the number that users see; it counts within one database */
    const char *uuid; /* the same in every database; made by the store if NULL */
    const char *host;
    double started_s; /* since 1970 */
    double finished_s;
    RunStatus status;
    MachineFacts *machine; /* never NULL once it is read */
    Origin *origin;        /* NULL for what gpuexp measured */
    BatchRecord *batch;    /* NULL for a run that stands alone */
    ScenarioRecord *scenarios;
    size_t scenario_count;

    /* Filled by reading: the same run with the scenarios that hold its probes, or NULL. See probes.h. */
    struct RunRecord *probes;
} RunRecord;

/* One cell in one round: its samples and the conditions under which they were taken. */
typedef struct {
    const CellRecord *cell;
    size_t round;    /* from 1 */
    bool screening;  /* whether it is a round of screening; those are counted apart */
    size_t position; /* in the round's shuffled order, from 1 */
    const json_t *conditions;
    Disturbance disturbance;
    Timeline timeline;
    size_t warmup; /* how many of the repetitions, from the first, are warm-ups */
    size_t count;
    const double *started_s; /* of each repetition, since 1970 */
    const double *values;    /* values[repetition * cell->metric_count + metric] */
} MeasurementRecord;

/* A round's value: the median of its timed repetitions or, where the method says so,
 * the best of them. NAN of none. It sorts `values`. */
double round_value(const Method *method, const MetricRecord *metric, double *values, size_t count);

/* The scenario of that name, or NULL. */
const ScenarioRecord *run_scenario(const RunRecord *run, const char *name);

/* Every cell of the run, in the order of the tree. */
CellRecord **run_cells(Arena *arena, const RunRecord *run, size_t *count);
