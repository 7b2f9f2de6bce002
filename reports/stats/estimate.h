/* Estimates and verdicts from plain arrays that hold a value for each round, NAN where there is none.
 * Intervals are Student's, at 95%, and no narrower than the values' resolution. docs/reports.md states the
 * method. */
#pragma once

#include "model/resolution.h"
#include "model/slices.h"
#include "reports/stats/interval.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    VERDICT_NONE,
    VERDICT_SAME,
    VERDICT_BETTER,
    VERDICT_WORSE,
    VERDICT_UNCLEAR,
    VERDICT_COUNT
} Verdict;

static inline bool verdict_is_difference(Verdict verdict) {
    return verdict == VERDICT_BETTER || verdict == VERDICT_WORSE;
}

/* As reports spell them. That of VERDICT_NONE is NULL. */
extern const char *const verdict_names[VERDICT_COUNT];

/* One level of a comparison, for one metric. */
typedef struct {
    const double *rounds; /* NULL for a level without figures */
    size_t baseline;      /* another series; its own index, or any past the last, for none */
    bool higher_is_better;
    Resolution resolution;
    const Slices
        *slices; /* for each round, or NULL. Where both sides have some, they give the round's change */
} Series;

typedef struct {
    Estimate estimate; /* the `geometric` mean, or else the plain one */
    Estimate change;   /* the ratio to the baseline, or else the difference, over the rounds that both have */
    Estimate relative; /* `change` as a share of the baseline: 0.05 for 5% more */
    double p_value;    /* of no change, after Holm's correction; NAN with fewer than two pairs */
    Verdict verdict;
    bool geometric;  /* false where a round of any level is zero or negative */
    bool unresolved; /* rounding alone can explain `change`, so more rounds will not prove it */
} LevelOutcome;

/* Fills an outcome for each of the `count` series. `tolerance` is 0.02 for 2%. */
void estimate_levels(const Series *series, size_t count, size_t round_count, double tolerance,
                     LevelOutcome *outcomes);

/* One cell in two runs, whose rounds have nothing to do with each other. */
typedef struct {
    const double *rounds[2]; /* before and after; each has at least one value */
    size_t round_count[2];
    double tolerance;
    bool higher_is_better;
    Resolution resolution[2];
} UnpairedSeries;

typedef struct {
    Estimate before;
    LevelOutcome after; /* set against `before`, with Welch's interval */
    bool regression;    /* the interval, widened by Holm's correction, lies wholly beyond the tolerance */
} UnpairedOutcome;

/* Fills an outcome for each of the `count` series, which are one family for Holm's correction. */
void estimate_unpaired(const UnpairedSeries *series, size_t count, UnpairedOutcome *outcomes);

/* The longer arm of the interval, as a share of the value. NAN without an interval. */
double estimate_margin(Estimate estimate);
