/* What a workload takes and what it measures. A spec has no CUDA in it: validation, `gpuexp list`
 * and the reference all come from here, and the runner knows no workload by name. */
#pragma once

#include "kernels/protocol/parameter.h"
#include "model/records.h"

typedef enum { TIMER_DEVICE, TIMER_WALL, TIMER_KERNEL } TimerChoice;
typedef enum { CACHE_WARM, CACHE_COLD } CacheState;

/* The settings that belong to no one workload. A workload's own struct of settings has this as its first
 * member, named `cell`, so each hook casts the pointer that it gets to that struct. spec_bind fills both. */
typedef struct {
    const struct WorkloadSpec *spec;
    const json_t *definition; /* may be NULL */
    const Settings *list;     /* all settings by name, for env.NAME and the user's own variables */
    const char *device;       /* NULL if the cell names none */
    bool on_cpu;
    TimerChoice timer; /* if the spec has TIMER_PARAMETER */
    CacheState cache;  /* if it has CACHE_PARAMETER */

    /* The parameters of instruments. */
    bool energy;
    bool counters;
    bool trace;
    bool trace_timed_runs;
} CellSettings;

typedef enum {
    FIELD_ARGUMENTS, /* an array of strings, not empty, in which {name} stands for a parameter */
    FIELD_WORDS,     /* the same, but it may be empty */
    FIELD_PATTERN,   /* a string, known to compile as a POSIX extended regular expression */
    /* An array of {"name", "match" or "json", "factor"}: metrics of the user's own. `match` is a pattern with
     * a group, `json` a JSON Pointer, and `factor` turns a number without a unit into base units. One that is
     * read from standard error also has "stream": "stderr". */
    FIELD_METRICS,
    FIELD_TEXT,  /* a string */
    FIELD_FILE,  /* a path relative to the scenario; the definition holds {"path", "text"} */
    FIELD_TABLE, /* a mapping of names to mappings of scalars, as an object of objects of strings */
} FieldType;

/* A key that stands beside `workload`, and says what is run. The fields of a level are its
 * *definition*: a JSON object with a member for each field that was given. */
typedef struct {
    const char *name;
    FieldType type;
    bool required;
    bool is_reserved; /* as for a Parameter */
    /* It runs before the measured program and may build it, so the program may differ between rounds. */
    bool may_build;
    bool is_one_name; /* of text: it takes no list */
    /* Optional: a field that may stand in its place. Of the two, the one nearer to the level holds. */
    const char *rival;
    const char *goes_with; /* optional: an earlier field, without which this one is not required */
    const char *file_key;  /* optional, of a table: the key under which a row names a file of input data */
    const char *help;
} Field;

/* A place in a definition: a field, then a row of its table, then a key of that row. NULL ends it early. */
typedef struct {
    const char *names[3];
} FieldPath;

typedef enum { BETTER_HIGHER, BETTER_LOWER } Better;

/* What the hardware can carry. */
typedef struct {
    double value;     /* in the metric's unit; 0 where there is none to show */
    const char *kind; /* "link", "device_memory", "host_memory", "cache" or "compute" */
    /* What the limit is ("PCIe 5 x16"), or why none is shown ("the arrays fit in the cache"). */
    const char *note;
    Cached cached;     /* where the kind is "cache" */
    Roofline roofline; /* of a rate of operations */
} Limit;

/* What a cell runs on. */
typedef struct {
    const MachineFacts *host;
    const GpuFacts *gpu;         /* NULL on the CPU */
    const GpuFacts *const *gpus; /* all that the cell uses, `gpu` first */
    size_t gpu_count;
} Hardware;

typedef struct {
    const char *name;
    const char *unit; /* a base unit or a label */
    Better better;
    bool is_optional; /* unless it is the main one, a cell may lack it and keep its other figures */
    const char *help;
    MetricTraits traits;
    bool (*applies)(const CellSettings *cell); /* NULL: to every cell */
    Limit (*limit)(Arena *arena, const CellSettings *cell, const Hardware *hardware); /* NULL: it has none */
} Metric;

/* The state in which a process finds the driver's cache of compiled kernels. All but the first use a
 * private folder. */
typedef enum {
    JIT_CACHE_USERS, /* as the user's environment has it */
    JIT_CACHE_WARM,  /* filled by a run of the same cell */
    JIT_CACHE_COLD,  /* empty */
    JIT_CACHE_OFF,
} JitCache;

/* What a cell asks of the processes that measure it. The runner starts them. */
typedef struct {
    const char *program; /* the name of a worker beside gpuexp; NULL for gpuexp-worker */
    const char *missing; /* why the cell is skipped where a build lacks that program */
    /* In place of `program`: the worker is `script`, which ships with gpuexp, and the user's `interpreter`
     * runs it. A traced cell's worker is then itself the traced program. */
    const char *interpreter;
    const char *script;
    const char *user_code; /* optional: what the worker loads for good, so only equal cells share a process */
    Isolation isolation;   /* it holds where the scenario asks for less */
    bool uses_cupti;       /* which stays attached and slows calls, so only such cells share its process */
    JitCache jit_cache;    /* a private one needs at least ISOLATION_CELL */
    bool is_attached; /* it has gpuexp's standard input, and its output goes to gpuexp's standard error */
    Ground turns;     /* what speaks for or against its taking turns with other cells */
} WorkerNeeds;

/* Why a cell's repetitions, run back to back, would not be the timed work alone; {0} if they would. An
 * instrument that watches many repetitions at once needs to know. */
typedef struct {
    const char *untimed_work; /* what a repetition does beside: "refilling a buffer" */
    bool once_per_process;    /* a second repetition in the same process would do other work */
    const char *way_out;      /* optional; the setting that avoids either */
} RepeatObstacle;

typedef struct WorkloadSpec {
    const char *name;
    const char *help;
    Devices devices; /* see IMPLEMENTED_ON */
    /* Each repetition starts a program. Such a workload needs no GPU unless `device` names one,
     * and `isolation: repetition` adds nothing to it. */
    bool starts_programs;
    /* Its operations call gpu_open themselves, to time it, and leave the GPU in the measurement. */
    bool opens_gpu;
    bool times_kernels;     /* on a GPU, a repetition is kernels under one timer of cuda/timer.h */
    bool wants_baseline;    /* its jobs carry the cell that they are set against */
    bool outlives_baseline; /* if that has failed, the others go unchecked, and do not fail with it */
    bool is_traceable;      /* it runs the user's own calls of CUDA, so it takes `trace` */
    const char *how_to_use; /* optional, with `uses`: how a variable is used, to follow "use it" */
    const char *warmup;     /* optional: its default for that key, as a user would write it: "auto" */
    /* SETTINGS_BYTES of its struct of settings, or 0 if CellSettings is all that it needs. */
    size_t settings_bytes;
    /* Its own. All workloads also have device, affinity, numa and env.NAME, and instruments add more. */
    const Parameter *parameters;
    size_t parameter_count;
    const Field *fields;
    size_t field_count;
    /* Its own. The first that applies is the main one, unless the user lists metrics. */
    const Metric *metrics;
    size_t metric_count;

    /* Optional. Works out the members of its struct that follow from the parameters. It comes before every
     * other hook, so it must bear combinations that `check` refuses. */
    void (*resolve)(CellSettings *cell);
    /* Optional. What a cell means; see model/traits.h. An imported figure has only the settings that its
     * text shows, and the defaults for the rest. */
    Traits (*traits)(const CellSettings *cell);
    /* Optional. Without it, a cell shares gpuexp-worker with others as the scenario's `isolation` says. */
    WorkerNeeds (*needs)(const CellSettings *cell);
    /* Optional. Whether the definition has that name in a placeholder, an expression or a macro. */
    bool (*uses)(const json_t *definition, const char *name);
    /* Optional. Whether the cell's other settings leave the parameter of that member without effect. */
    bool (*ignores)(const CellSettings *cell, const void *member);
    /* Optional. Refuses a combination that no machine could run, with the way out. It is called
     * for every cell of a plan, so it is quick and does no I/O. */
    bool (*check)(const CellSettings *cell, Error *error);
    /* Optional, for a cell that has failed `check`: where the cause is written. */
    FieldPath (*fault)(Arena *arena, const CellSettings *cell);
    /* Optional, for a cell that has passed `check`. A new value with all that decides what the operations'
     * `prepare` makes for the cell, or NULL if it needs nothing made. See variant.h. */
    json_t *(*variant)(Arena *arena, const CellSettings *cell);
    /* Optional, for a cell that has passed `check`. */
    RepeatObstacle (*repeat_obstacle)(Arena *arena, const CellSettings *cell);
} WorkloadSpec;

/* `value`, where the compiler finds that the condition holds. */
#define CHECKED(value, condition, cause)                                                                     \
    ((value) + 0 * sizeof(struct {                                                                           \
                   _Static_assert(condition, cause);                                                         \
                   char unused;                                                                              \
               }))

#define SETTINGS_BYTES(Struct)                                                                               \
    CHECKED(sizeof(Struct),                                                                                  \
            _Generic(((Struct *)0)->cell, CellSettings                                                       \
                     : offsetof(Struct, cell)) == 0,                                                         \
            "`cell` must be the first member")

/* The devices for which the workload's folder has operations. The build defines both flags for spec.c. */
#define IMPLEMENTED_ON(devices)                                                                              \
    CHECKED(devices, (devices) == (FOLDER_HAS_GPU * ON_GPU | FOLDER_HAS_CPU * ON_CPU),                       \
            "ON_GPU needs gpu.c, and ON_CPU cpu.c or fftw.c")

/* Something that is measured of a cell on request, whatever its workload. No workload mentions it. Its
 * parameters are bound to CellSettings, and worker/instrument.h has what it does in the worker. */
typedef struct {
    bool (*suits)(const WorkloadSpec *spec); /* whether that workload gets its parameters and metrics */
    const Parameter *parameters;
    size_t parameter_count;
    const Metric *metrics; /* each with an `applies` that asks whether the instrument is on */
    size_t metric_count;
    bool (*is_on)(const CellSettings *cell);
    /* Optional. As a workload's, and after it, for a cell in which the instrument is on. */
    bool (*check)(const CellSettings *cell, Error *error);
} InstrumentSpec;

/* The tables of registry.c, NULL-terminated. */
extern const WorkloadSpec *const workload_specs[];
extern const InstrumentSpec *const instrument_specs[];

/* These ignore letter case, and return NULL for an unknown name. Instruments' parameters are found too. */
const WorkloadSpec *spec_find(const char *name);
const Parameter *spec_parameter(const WorkloadSpec *spec, const char *name);
const Field *spec_field(const WorkloadSpec *spec, const char *name);

/* Whether the definition uses that name for a variable of the user's own. */
bool spec_has_variable(const WorkloadSpec *spec, const json_t *definition, const char *name);

/* These count through the workload's own and then those of its instruments, and return NULL past the end. */
const Parameter *spec_parameter_at(const WorkloadSpec *spec, size_t index);
const Metric *spec_metric_at(const WorkloadSpec *spec, size_t index);

/* Makes the workload's struct of settings in the arena. It borrows `settings`, and a parameter that is absent
 * from them, or whose name the definition uses for a variable, gets its default. */
const CellSettings *spec_bind(Arena *arena, const WorkloadSpec *spec, const json_t *definition,
                              const Settings *settings) __attribute__((returns_nonnull));

/* The checks of the workload and of each instrument that is on. */
bool spec_check(const CellSettings *cell, Error *error);

/* Whether the cell's other settings leave that parameter without effect. */
bool spec_ignores(const CellSettings *cell, const char *name);

WorkerNeeds spec_needs(const CellSettings *cell);

/* The field whose first word is the program that a cell measures, or NULL if the workload has none. */
const Field *spec_program_field(const WorkloadSpec *spec);

/* Whether the definition has a field that may build its program. */
bool spec_may_build(const WorkloadSpec *spec, const json_t *definition);
