/* Where the time of a traced run went, in parts that sum to it. */
#pragma once

#include "model/trace.h"

typedef struct {
    double start_s;
    double end_s;
} Stretch;

/* The part of a run that is of interest. */
typedef struct {
    Stretch *stretches; /* in order, and apart from each other */
    size_t count;
    bool is_whole;
    /* The time of the GPU's work that repeats, without first steps that load code. Both are the end of the
     * run if there is none. */
    Stretch loop;
} Focus;

/* The time within the NVTX ranges of that name or, with NULL, all of it. It is empty if there are none. */
Focus focus_of(Arena *arena, const Trace *trace, const char *range);

bool focus_has(const Focus *focus, double time_s);

/* Whether it holds all the time from start to end. */
bool focus_covers(const Focus *focus, double start_s, double end_s);

/* Each moment counts once, for the first of these that holds. */
typedef enum {
    PART_BOTH,    /* a kernel and a copy run */
    PART_KERNELS, /* graphs too */
    PART_COPIES,  /* memsets and migrations too */
    PART_TRACER,
    PART_CUDA_START, /* the driver and contexts start or end, or the process exits */
    PART_LOADING,    /* code is loaded or compiled */
    PART_CALLS,
    PART_HOST,
    PART_COUNT
} Part;

typedef enum { PHASE_START_UP, PHASE_LOOP, PHASE_END, PHASE_COUNT } Phase;

typedef struct {
    double times_s[PART_COUNT][PHASE_COUNT];
    double parts_s[PART_COUNT];
    double phases_s[PHASE_COUNT];
    double total_s;
    bool has_gaps; /* the trace lacks some of the GPU's work, which then counts for the host */
} Account;

static inline bool trace_has_gaps(const Trace *trace) {
    return trace->summary.problem != TRACE_NO_PROBLEM || trace->summary.dropped_records > 0;
}

Account account_of(const Trace *trace, const Focus *focus);

/* Calls `add` for each stretch of the run in turn, up to the end of the spans, with the part that it counts
 * for. */
void account_walk(const Trace *trace, void (*add)(void *context, Part part, Stretch stretch), void *context);
