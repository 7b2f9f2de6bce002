/* The data on which a level's results are set against the baseline's, by the rule of worker/match.h.
 * docs/workloads/kernel_checks.md explains it. */
#pragma once

#include "kernels/worker/match.h"
#include "kernels/workloads/kernel/launch.h"

/* The inputs that are timed, or the same with normal data in each buffer of floats that has no `fill`. */
typedef enum { DATA_TIMED, DATA_SIGNED, DATA_COUNT } Data;

/* One set of inputs. Each index has a seed of its own, and {0} is the set that is timed. */
typedef struct {
    Data data;
    unsigned index;
} Draw;

/* Inputs like the timed ones, on which no results are compared. Nor are they for any later index. */
#define UNCHECKED_DRAW ((Draw){DATA_TIMED, MAX_DRAWS})

Contents compare_contents(const Argument *buffer, Draw draw);

/* Whether DATA_SIGNED is not the same as DATA_TIMED. */
bool compare_has_signed_data(const Launch *launch);

/* Whether any input starts that way. */
bool compare_has_input(const Launch *launch, Start start);

/* The buffer of that name, or NULL. */
const Argument *compare_find_buffer(const Launch *launch, const char *name);

/* Why a result of `own` cannot be compared, or NULL if it can. */
const char *compare_obstacle(Arena *arena, const Launch *own, const Argument *result, const Launch *baseline);

CompareRule compare_rule(const Launch *own, const Argument *result, Data data);

/* Whether a result with these matches, one for each kind of data, fails its cell. */
bool compare_fails(const ResultMatch *matches);
