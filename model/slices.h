/* How the cells of a comparison shared a round: in one block each, or by turns in slices. A round's
 * conditions keep both that and the reason. docs/method.md has the rules. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

typedef enum {
    GROUND_CARRY_OVER, /* what holds for a cell unless its workload knows better */
    GROUND_HARMLESS,
    GROUND_NEEDS_TRIAL,
    GROUND_TRIAL_PASSED,
    GROUND_TRIAL_FAILED,
    GROUND_ASKED,

    /* These forbid slices, also where the scenario asks for them. */
    GROUND_SHARED_STATE,
    GROUND_OWN_PROCESSES,
    GROUND_MIXED,
    GROUND_TOO_MANY,
    GROUND_NO_ROOM,
    GROUND_LEFT_RUNNING,
    GROUND_COUNT
} Ground;

static inline bool ground_forbids_slices(Ground ground) {
    return ground >= GROUND_SHARED_STATE;
}

/* The reason, as a report gives it. */
const char *ground_text(Ground ground);

typedef struct {
    bool in_slices;
    Ground ground;
} Interleaving;

void interleaving_record(Interleaving interleaving, json_t *conditions);

/* False for a round that had nothing to compare, or that an earlier version stored. Takes NULL. */
bool interleaving_read(const json_t *conditions, Interleaving *interleaving);

/* The sizes of a cell's slices are an array of [slices, repetitions in each]. This adds one slice to it. */
#define SLICES_CONDITION "slices"
void slices_note(json_t *sizes, size_t repetitions);

/* One metric of one cell in one round. The slices of a comparison's cells pair by their position. */
typedef struct {
    double *medians;
    size_t count; /* 0 for a block */
} Slices;

/* Cuts `count` timed values, in the order of their repetitions. The last slice may be short of its size.
 * Returns a block unless `sizes`, which may be anything, covers all the values. */
Slices slices_cut(Arena *arena, const json_t *sizes, const double *values, size_t count);
