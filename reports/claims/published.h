/* Sets the figures and claims of `published` beside this machine's. docs/published.md states the rule. */
#pragma once

#include "reports/analysis/analysis.h"
#include "reports/document/document.h"

typedef enum { CLAIM_REPRODUCED, CLAIM_SAME_DIRECTION, CLAIM_NOT_REPRODUCED, CLAIM_UNCLEAR } ClaimOutcome;

/* Whether the ratio `here` shows the effect of the source's. `tolerance` is 0.02 for 2%. */
ClaimOutcome published_judge(double source_ratio, Estimate here, double tolerance);

/* One claim in one comparison. */
typedef struct {
    ClaimOutcome outcome;
    const char *level;
    const char *against;
    /* NULL, like the rest, if no comparison has both levels with figures of the source. */
    const ComparisonResult *comparison;
    const CellResult *cell; /* either may be NULL */
    const CellResult *baseline;
    const char *metric;
    double source; /* the ratio there */
    Estimate here;
    const char *lack; /* why `here` is NAN */
} ClaimVerdict;

typedef struct {
    ClaimVerdict *items;
    size_t count;
} ClaimVerdicts;

ClaimVerdicts published_verdicts(Arena *arena, const ExperimentResult *experiment);

/* Adds captions, tables, answers and alarms that belong under the experiment's own figures, and no
 * heading. Adds nothing for an experiment without `published`. */
void published_compose(Document *document, const ExperimentResult *experiment);
