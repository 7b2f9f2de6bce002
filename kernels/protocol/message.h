/* What gpuexp and its workers say to each other: JSON objects, one a line. docs/protocol.md describes
 * them, and how a worker is started. */
#pragma once

#include "base/error.h"
#include "kernels/protocol/settings.h"
#include "model/binding.h"
#include "model/disturbance.h"
#include "model/facts.h"
#include "model/span.h"

enum {
    PROTOCOL_VERSION = 2, /* rises with each change that the other side could misread */
    MESSAGE_FD = 3,
    MESSAGE_MAX_BYTES = 256 << 20,
    MAX_REPETITIONS = 100000, /* of each kind in one round: warm-ups, and timed ones */
    MAX_OPEN_CELLS = 16,      /* in one worker */
};

/* One cell in one round. */
typedef struct {
    const char *workload;
    Settings settings; /* every parameter of the cell, defaults included */
    json_t *definition;
    const GpuFacts *gpu; /* the survey's facts about the cell's GPU, or NULL */
    Binding binding;
    const char **metrics; /* the names of the metrics to report */
    const char **units;   /* of those metrics, "" for none; may be NULL in a job that is to be encoded */
    size_t metric_count;
    size_t warmup;            /* at least this many warm-ups, */
    double warmup_s;          /* and more until they have taken this long, up to MAX_REPETITIONS */
    double steady_limit_s;    /* unless 0, also until the work is steady; see warmup.h. Never past this */
    size_t repetitions;       /* at least this many timed ones, */
    double min_time_s;        /* and more until they have taken this long, up to MAX_REPETITIONS */
    double enough_error;      /* unless 0, only until their median's relative standard error is this small */
    uint32_t seed;            /* for the data; equal for all cells of an experiment */
    bool profile;             /* `run --profile`: a profiler is watching */
    const char *variants;     /* the folder that holds them, or NULL; see variant.h */
    const char *trace_folder; /* through which every repetition is traced, or NULL; see trace_folder.h */

    /* Where the spec wants it and the cell has a baseline of the same workload; else empty and NULL. */
    const char *baseline_level;
    Settings baseline_settings;
    json_t *baseline_definition;
    bool baseline_has_failed; /* in place of those three, where the spec outlives it */
} Job;

/* Makes it ask for exactly that many of each kind. */
void job_set_counts(Job *job, size_t warmup, size_t repetitions);

/* Whether this many warm-ups, which took this long, are enough. */
bool job_is_warm(const Job *job, size_t warmups, double spent_s);

/* Whether this many timed repetitions, which took this long, are enough. */
bool job_is_done(const Job *job, size_t repetitions, double spent_s);

/* The next steps of one cell, which are taken in the order of these members. A block is one request with all
 * of them. A step that fails closes the cell. */
typedef struct {
    size_t cell;    /* a number below MAX_OPEN_CELLS, which is the cell's from its opening to its closing */
    const Job *job; /* opens it: binding and set-up. NULL for a cell that is open */
    bool warms_up;
    size_t slice;    /* at most this many timed repetitions; fewer once the job has enough */
    bool closes;     /* instruments' passes, verification and tear-down */
    size_t siblings; /* how many other live workers have a context on the cell's GPU */
} CellRequest;

typedef enum { OUTCOME_OK, OUTCOME_SKIPPED, OUTCOME_FAILED } OutcomeStatus;

typedef struct {
    OutcomeStatus status; /* skipped: the machine lacks a feature or a library. Lack of memory fails */
    const char *reason;   /* unless ok */
    bool ends_worker;     /* its process takes no further job */
    bool wrong_result;    /* it failed because it ran, and its result did not pass the check */
    json_t *conditions;   /* what was read back, see docs/conditions.md; an object, also on failure */
    Disturbance disturbance;
    Timeline timeline; /* of one traced pass, if the workload makes one */
    size_t count;      /* repetitions, warm-ups first; 0 unless ok, and for a job without metrics */
    size_t warmups;    /* how many of them are warm-ups */
    double *started_s; /* of each repetition, since 1970 */
    double *values; /* in base units: values[repetition * metric_count + metric]; NAN for an optional one */

    /* A cell that stays open tells only these, and the `values` of its latest repetition if it has one. */
    bool is_open;
    bool has_enough;   /* timed repetitions */
    double spent_s;    /* in those so far, with their untimed parts */
    bool left_running; /* a process that its program started is still there */
} Outcome;

/* Encoders return a line with its newline, which the caller frees. */
char *survey_encode(const MachineFacts *facts);
char *job_encode(const Job *job);
char *request_encode(const CellRequest *request);
char *outcome_encode(const Outcome *outcome, size_t metric_count);

/* Decoders check the shape of everything that they return, which lives in the arena. */
bool survey_decode(Arena *arena, const char *line, MachineFacts **facts, Error *error);
bool job_decode(Arena *arena, const char *line, Job *job, Error *error);
bool request_decode(Arena *arena, const char *line, CellRequest *request, Error *error);
bool outcome_decode(Arena *arena, const char *line, size_t metric_count, Outcome *outcome, Error *error);
