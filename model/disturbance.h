/* Why samples may be off. Causes add up, over a round's repetitions and over a cell's rounds. */
#pragma once

#include "base/mapping.h"

typedef enum {
    /* The reasons for which a GPU lowers its clocks. */
    CAUSE_POWER_CAP,
    CAUSE_HARDWARE_SLOWDOWN,
    CAUSE_SYNC_BOOST,
    CAUSE_TEMPERATURE,
    CAUSE_POWER_BRAKE,

    CAUSE_OTHER_PROCESSES,
    CAUSE_PROFILER,
    CAUSE_PROGRAM_CHANGED,   /* the scenario built a program other than that of the first round */
    CAUSE_MISPLACED_BUFFERS, /* they lie outside the NUMA nodes that the cell is bound to */
    CAUSE_OUTPUT_OVERFLOW,   /* a program had to wait while its output was searched */
    CAUSE_TRACER,
    CAUSE_UNSTEADY, /* `warmup: auto` ended at its cap */
    CAUSE_COUNT
} Cause;

/* A set of causes has this bit for each. */
#define CAUSE_BIT(cause) (1U << (cause))
#define THROTTLING_CAUSES (CAUSE_BIT(CAUSE_POWER_BRAKE + 1) - 1)

/* {0} is no disturbance. */
typedef struct {
    unsigned causes;
    size_t other_processes; /* the most that were seen on the GPU at once */
} Disturbance;

extern const Mapping disturbance_mapping;

void disturbance_add(Disturbance *sum, Disturbance more);

/* "power cap, temperature", or NULL if the GPU was not throttled. */
const char *disturbance_throttling(Arena *arena, Disturbance disturbance);

/* "throttled: power cap; 1 other process on the GPU", or NULL for no disturbance. */
const char *disturbance_text(Arena *arena, Disturbance disturbance);
