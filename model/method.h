/* How an experiment measures. docs/scenarios.md describes the keys. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* What gets a process of its own, from the coarsest to the finest. */
typedef enum { ISOLATION_ROUND, ISOLATION_CELL, ISOLATION_REPETITION, ISOLATION_COUNT } Isolation;

/* How finely the cells of a comparison take turns. A method that was stored without it had blocks. */
typedef enum { INTERLEAVE_BLOCKS, INTERLEAVE_SLICES, INTERLEAVE_AUTO, INTERLEAVE_COUNT } Interleave;

/* Which repetition stands for its round. */
typedef enum { SUMMARY_MEDIAN, SUMMARY_BEST, SUMMARY_COUNT } Summary;

/* As scenarios spell them, NULL-terminated. */
extern const char *const isolation_names[ISOLATION_COUNT + 1];
extern const char *const interleave_names[INTERLEAVE_COUNT + 1];
extern const char *const summary_names[SUMMARY_COUNT + 1];

enum { MIN_AUTOMATIC_WARMUPS = 3, MIN_AUTOMATIC_REPETITIONS = 5 };

typedef struct {
    size_t warmup;      /* the least number of warm-ups in a round; 1 with `warmup_s` */
    double warmup_s;    /* more of them are run until this time is spent */
    bool until_steady;  /* `warmup: auto`: more of them are run until the work is steady */
    size_t repetitions; /* the least number of timed repetitions in a round */
    double min_time_s;  /* more of them are run until this time is spent */
    bool until_precise; /* `min_time: auto`: fewer are run if their median is already precise */
    size_t rounds;      /* the least number of rounds */
    double precision;   /* unless it is 0, more rounds are run until the intervals are this narrow */
    size_t max_rounds;  /* the most rounds that `precision` may ask for */
    double timeout_s;   /* 0 for imported figures, of whose method only the counts are known */
    double tolerance;   /* 0.02 for 2% */
    Isolation isolation;
    Interleave interleave;
    Summary summary;
    uint32_t seed;
    bool profile;
} Method;

#define AUTOMATIC_MIN_TIME_S 0.1

/* Whether a named level may set the key. Rounds and the like are the same for all levels. */
bool method_key_fits_level(const char *name);

/* As a scenario spells it: "3", "0.15s" or "auto". */
const char *method_warmup_text(Arena *arena, const Method *method);

/* The time that `warmup: auto` may take at most, which leaves most of the timeout to the rest; else 0. */
double method_steady_limit_s(const Method *method);

/* The relative standard error of a round's median at which `min_time: auto` ends; else 0. It is too small to
 * matter to a verdict or to `precision`. */
double method_enough_error(const Method *method);

/* A new object with the scenario's keys that give this method, but for `tolerance`, which the database
 * keeps in a column of its own. `profile` is no key. */
json_t *method_to_json(const Method *method);

/* Reads what method_to_json wrote, and leaves `tolerance` and `profile` as they are. */
void method_from_json(const json_t *object, Method *method);
