#include "reports/stats/carry_over.h"

#include "base/median.h"

#include <math.h>

static const double widest_tolerance = 0.02;

/* A step in the host's noise spoils the stretch that it falls into. */
enum { MOST_MISSES = 4 };

/* Two cells may be moved in opposite ways, so each gets half of the tolerance. */
static bool agree(double value, double reference, double tolerance) {
    return fabs(value - reference) <= fmin(tolerance, widest_tolerance) / 2 * fabs(reference);
}

/* The further cycles wait for the host to return to the state that it had at the block's end. */
TrialState trial_add_stretch(TrialMetric *metric, double first, double last, double tolerance) {
    metric->misses += metric->stretches < TRIAL_CYCLES && !agree(first, last, tolerance);
    if (++metric->stretches > TRIAL_CYCLES / 2) {
        metric->has_met_block |= agree(first, median(metric->block_end, TRIAL_BLOCK_END), tolerance);
    }
    if (metric->misses > MOST_MISSES || (metric->stretches >= TRIAL_MOST_CYCLES && !metric->has_met_block)) {
        return TRIAL_FAILED;
    }
    return metric->stretches >= TRIAL_CYCLES && metric->has_met_block ? TRIAL_PASSED : TRIAL_OPEN;
}
