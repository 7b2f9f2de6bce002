/* The rule by which a trial shows that a cell's figure does not depend on what ran before it. Each cell first
 * runs a block. In each cycle after that it runs a short stretch, behind that of another cell.
 *
 * What fades quickly shows within a stretch, as a gap between its first repetition and its last. What lingers
 * shows as late stretches that never give what the block gave. docs/method.md states the rule. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { TRIAL_BLOCK_END = 3, TRIAL_STRETCH = 6, TRIAL_CYCLES = 12, TRIAL_MOST_CYCLES = 24 };

/* One metric of one cell. It starts as {0}, and gets `block_end` before the first stretch. */
typedef struct {
    double block_end[TRIAL_BLOCK_END];
    size_t stretches;
    size_t misses;
    bool has_met_block;
} TrialMetric;

/* From the worst; a trial stands as the worst of its metrics does. */
typedef enum { TRIAL_FAILED, TRIAL_OPEN, TRIAL_PASSED } TrialState;

/* It is no longer open after TRIAL_MOST_CYCLES stretches. `tolerance` is the experiment's, 0.02 for 2%. */
TrialState trial_add_stretch(TrialMetric *metric, double first, double last, double tolerance);
