/* The points of a summary, each in several lengths. */
#pragma once

#include "reports/diagnosis/diagnose.h"
#include "reports/document/document.h"

enum { POINT_LENGTHS = 4 };

typedef struct {
    const char *label;                /* without its colon */
    const char *texts[POINT_LENGTHS]; /* from the longest; NULL stands for the one before */
    bool warns;
    bool has_commands;
    const ExperimentResult *experiment; /* that it answers, if any */
} Point;

typedef struct {
    Point *items;
    size_t count;
} Points;

/* What a summary is made of. */
typedef struct {
    Arena *arena;
    RunResult run;
    Findings findings; /* with the causes of traced programs; alarms come first */
} Summarised;

/* machine.c */
Point point_on_machine(const Summarised *subject);

/* machine.c: whether each GPU's link and memory were judged. */
bool machine_is_covered(const Summarised *subject);

/* claims.c: one for each outcome that a published claim has, and one on `require` and `expect`. */
void points_on_claims(const Summarised *subject, Points *points);

/* next.c */
Point point_on_next_step(const Summarised *subject);

/* fit.c: a block for each point, as long as `most_lines` of text allow. If the shortest texts are too long,
 * the last answers give way to a count of them, and `points` is changed to match. */
Block *points_fit(Arena *arena, Points *points, size_t most_lines);

/* The cells that failed, other than configurations that cannot run. */
size_t count_failures(const ExperimentResult *experiments, size_t experiment_count);
