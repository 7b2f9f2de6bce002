/* What a cell and its metrics mean. A workload's spec says so when the cell is planned, and the database
 * keeps it. Reports read these traits, and never work a meaning out from a name. All of them may start as
 * {0}. */
#pragma once

#include "base/mapping.h"

/* The part of the machine that a cell loads. */
typedef enum {
    RESOURCE_UNKNOWN,
    RESOURCE_HOST_LINK, /* between the host and a GPU */
    RESOURCE_PEER_LINK, /* between two GPUs */
    RESOURCE_DEVICE_MEMORY,
    RESOURCE_HOST_MEMORY,
    RESOURCE_COMPUTE,
} Resource;

/* Of copies, as seen from the cell's GPU or, if it has a pair, from the first of the two. */
typedef enum { FLOW_NONE, FLOW_TO_GPU, FLOW_FROM_GPU, FLOW_BOTH_WAYS } Flow;

/* The kind of host memory that those copies use. */
typedef enum {
    HOST_BUFFER_NONE,
    HOST_BUFFER_PAGEABLE,
    HOST_BUFFER_PINNED, /* as cudaMallocHost gives it */
    HOST_BUFFER_OTHER,
} HostBuffer;

/* How much of a cell's data fits in the cache. */
typedef enum { CACHED_NONE, CACHED_PART, CACHED_ALL } Cached;

/* What a probe measures: see model/probes.h. */
typedef enum {
    PROBE_NONE,
    PROBE_COPY,            /* one copy, from the call until the host knows of its end */
    PROBE_QUEUED_COPIES,   /* many in a row, with one wait at the end */
    PROBE_NEAR_COPY,       /* a large pinned one on the GPU's NUMA node, if the machine has several */
    PROBE_FAR_COPY,        /* the same on another node */
    PROBE_LAUNCH,          /* one launch, and the wait for it */
    PROBE_QUEUED_LAUNCHES, /* many in a row, with one wait at the end */
    PROBE_GRAPH_LAUNCHES,  /* the same as the nodes of a graph */
    PROBE_DEVICE_MEMORY,   /* the best case of the GPU's memory, which also shows its clocks under load */
} ProbeKind;

/* What a cell's scenario chose to time it with. */
typedef enum { TIMED_BY_UNKNOWN, TIMED_BY_EVENTS, TIMED_BY_HOST, TIMED_BY_CUPTI } TimedBy;

/* What a parameter can decide. Findings set cells against each other that differ in one aspect alone, and
 * keep quiet about one that the scenario varies on purpose. */
typedef enum {
    ASPECT_NONE,
    ASPECT_SIZE,
    ASPECT_DIRECTION,
    ASPECT_HOST_BUFFER,
    ASPECT_STREAMS,
    ASPECT_DEFAULT_STREAM,
    ASPECT_COLD_CACHE,
    ASPECT_JIT_CACHE,
    ASPECT_TIMER,
    ASPECT_ACTIVITY,
    ASPECT_GRID, /* left at `auto`, it follows from the other settings, and is no second variable */
    ASPECT_COUNT
} Aspect;

/* Two GPUs, by their `index`. The first starts the work, and is the row of a matrix. On its diagonal, which
 * some tools fill with a copy within the GPU, the two are the same. */
typedef struct {
    double first;
    double second;
} GpuPair;

typedef struct {
    Resource resource;
    Flow direction;
    HostBuffer host_buffer;
    /* No setting but perhaps the size holds the figure back, so a large cell may judge the machine. */
    bool best_case;
    /* It keeps the GPU at full load until clock and power have settled. Those belong to its result, and the
     * power cap is no disturbance. */
    bool sustained;
    bool first_pass;        /* each repetition is the first work of its process */
    size_t size_bytes;      /* of one copy, chunk or array; 0 if unknown */
    const char *arithmetic; /* of a matrix product: one of arithmetic_names */

    const char *activity; /* what is timed, as a sentence calls it: "an empty kernel" */

    /* Of several GPUs. */
    const GpuPair *pair; /* of a figure between two; else NULL. The planner fills it */
    bool through_host;   /* peer access is off, so the copy passes through the host's memory */
    bool beside_others;  /* the figure is one GPU's own, while all the others take part too */
    bool vacant;         /* it stands for all peers of the only GPU, so its skipping leaves nothing undone */

    /* Of a pipeline that copies while it computes. */
    size_t streams;
    size_t chunks;
    bool default_stream; /* its kernels run on the legacy default stream */

    const char *trace_range; /* of a traced program: the NVTX range to explain; NULL for all of it */

    /* The planner fills the rest. */
    ProbeKind probe;
    TimedBy timed_by;
    Cached cached;          /* from the limit of the metric with ROLE_BANDWIDTH */
    bool cold_cache;        /* the cache is emptied before each repetition */
    bool blocking_launches; /* CUDA_LAUNCH_BLOCKING is on */
    bool checks_baseline;   /* it compares its results with those of its baseline */
    const char *product;    /* of a configuration: the named level whose `product` made it */
    bool cannot_run;        /* a configuration that failed at its first try, and not by a wrong result */
    const char *parameters[ASPECT_COUNT]; /* the name of the parameter that decides each aspect, or NULL */
} Traits;

typedef enum {
    ROLE_NONE,
    ROLE_BANDWIDTH,  /* of the cell's resource, in B/s */
    ROLE_FLOP_RATE,  /* in FLOP/s */
    ROLE_TOTAL_TIME, /* of a whole repetition */
    ROLE_LATENCY,    /* of one step of it */
    ROLE_EVENT_TIME, /* whichever of those two the cell has, as CUDA events give it */

    /* Of a call whose total time is the GPU's. */
    ROLE_WALL_TIME,   /* until its work is done */
    ROLE_LAUNCH_TIME, /* until it returns */
    ROLE_FIRST_CALL,  /* the wall time of the one that compiles */

    /* Stages follow each other, in the order of their `stage`. */
    ROLE_STARTUP_STAGE, /* what a process does once, such as making a context */
    ROLE_PLAN_STAGE,    /* making an FFT plan */
    ROLE_COPY_STAGE,
    ROLE_COMPUTE_STAGE,

    /* Of a pipeline of such stages. */
    ROLE_FRAME_RATE,
    ROLE_FREE_COPY_GAIN, /* the rate without the copies, over the rate with them */

    /* Of copies that run beside kernels. */
    ROLE_COPIES_ALONE,
    ROLE_KERNELS_ALONE,
    ROLE_IDEAL_TIME,  /* the longer of those two */
    ROLE_SERIAL_TIME, /* their sum */
    ROLE_OVERLAP,     /* 0 at the serial time, 1 at the ideal one */
    ROLE_SLOWDOWN,    /* a kernel's time beside copies, over its time alone */

    /* From hardware counters, as shares from 0 to 1. */
    ROLE_SM_USE,
    ROLE_DRAM_USE,
    ROLE_L1_HIT_RATE,
    ROLE_L2_HIT_RATE,
    ROLE_STALL_SHARE,
} MetricRole;

/* How a table shows a metric that is not the main one. */
typedef enum {
    SHOWN_AS_FITS,    /* under its cell or, if there are many, in a table of their own */
    SHOWN_NEVER,      /* every cell of the workload records it, asked for or not */
    SHOWN_UNDER_CELL, /* the user asked for it, and so for its verdict */
} Shown;

/* Which roof is the lower one. */
typedef enum { BOUND_UNKNOWN, BOUND_COMPUTE, BOUND_MEMORY } RoofBound;

/* Where the limit of a rate of operations comes from. What is unknown is 0. */
typedef struct {
    double compute_peak; /* in FLOP/s */
    double memory_peak;  /* in B/s */
    double intensity;    /* operations for each byte that is moved */
    RoofBound bound;
} Roofline;

typedef struct {
    MetricRole role;
    size_t stage;           /* its place among the cell's stages, from 1; 0 if it is none */
    const char *stage_name; /* as a sentence calls it: "upload" */
    Shown shown;
    double printed_unit; /* 0.001 for a time that a program prints in ms; 0 if no program prints it */
    Roofline roofline;   /* the planner fills it from the limit */
} MetricTraits;

extern const Mapping traits_mapping, metric_traits_mapping;
