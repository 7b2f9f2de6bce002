#include "reports/estimate.h"

#include "base/arena.h"
#include "reports/student.h"

#include <math.h>
#include <stdlib.h>

static const double significance = 0.05;
static const Estimate no_estimate = {(double)NAN, (double)NAN, (double)NAN, 0};

const char *const verdict_names[VERDICT_COUNT] = {NULL, "same", "better", "worse", "unclear"};

/* A running mean and sum of squared deviations (Welford). Equal terms give exactly no deviation. */
typedef struct {
    size_t count;
    double mean;
    double squares;
} Moments;

static void moments_add(Moments *moments, double term) {
    double deviation = term - moments->mean;
    moments->mean += deviation / (double)++moments->count;
    moments->squares += deviation * (term - moments->mean);
}

static double standard_error(const Moments *moments) {
    return sqrt(moments->squares / (double)(moments->count - 1) / (double)moments->count);
}

/* Terms are taken relative to the first, which spares a single or constant value the rounding of
 * exp(log(x)). */
typedef struct {
    bool geometric;
    double first;
    Moments moments;
} Mean;

static void mean_add(Mean *mean, double term) {
    if (mean->moments.count == 0) {
        mean->first = term;
    }
    moments_add(&mean->moments, mean->geometric ? log(term) - log(mean->first) : term - mean->first);
}

static double mean_shifted(const Mean *mean, double shift) {
    double offset = mean->moments.mean + shift;
    return mean->geometric ? mean->first * exp(offset) : mean->first + offset;
}

static Estimate mean_estimate(const Mean *mean) {
    size_t count = mean->moments.count;
    if (count == 0) {
        return no_estimate;
    }
    double arm = (double)NAN;
    if (count > 1) {
        arm = student_critical_value(significance, (double)(count - 1)) * standard_error(&mean->moments);
    }
    return (Estimate){mean_shifted(mean, 0), mean_shifted(mean, -arm), mean_shifted(mean, arm), count};
}

static double p_value_of_no_change(const Mean *change) {
    if (change->moments.count < 2) {
        return (double)NAN;
    }
    double effect = (change->geometric ? log(change->first) : change->first) + change->moments.mean;
    double error = standard_error(&change->moments);
    if (!isfinite(effect) || !isfinite(error) || effect == 0) {
        return 1;
    }
    return error == 0 ? 0 : student_p_value(effect / error, (double)(change->moments.count - 1));
}

static bool all_positive(const Series *series, size_t count, size_t round_count) {
    for (size_t i = 0; i < count; i++) {
        for (size_t r = 0; series[i].rounds && r < round_count; r++) {
            if (series[i].rounds[r] <= 0) {
                return false;
            }
        }
    }
    return true;
}

static double relative_change(double change, bool geometric, double baseline_mean) {
    if (geometric) {
        return change - 1;
    }
    return change == 0 ? 0 : change / fabs(baseline_mean);
}

static void compare(const double *rounds, const double *baseline, size_t round_count, LevelOutcome *outcome) {
    bool geometric = outcome->geometric;
    Mean change = {.geometric = geometric};
    Moments base = {0};
    for (size_t r = 0; r < round_count; r++) {
        if (!isnan(rounds[r]) && !isnan(baseline[r])) {
            mean_add(&change, geometric ? rounds[r] / baseline[r] : rounds[r] - baseline[r]);
            moments_add(&base, baseline[r]);
        }
    }
    outcome->change = mean_estimate(&change);
    outcome->relative = (Estimate){relative_change(outcome->change.value, geometric, base.mean),
                                   relative_change(outcome->change.low, geometric, base.mean),
                                   relative_change(outcome->change.high, geometric, base.mean), base.count};
    outcome->p_value = p_value_of_no_change(&change);
}

static int by_p_value(const void *a, const void *b) {
    double left = **(double *const *)a;
    double right = **(double *const *)b;
    return (left > right) - (left < right);
}

static void correct_by_holm(LevelOutcome *outcomes, size_t count) {
    Arena arena = {0};
    double **p_values = ARENA_NEW(&arena, double *, count);
    size_t tests = 0;
    for (size_t i = 0; i < count; i++) {
        if (!isnan(outcomes[i].p_value)) {
            p_values[tests++] = &outcomes[i].p_value;
        }
    }
    qsort(p_values, tests, sizeof *p_values, by_p_value);
    double highest = 0;
    for (size_t rank = 0; rank < tests; rank++) {
        highest = fmax(highest, fmin(1, *p_values[rank] * (double)(tests - rank)));
        *p_values[rank] = highest;
    }
    arena_clear(&arena);
}

static Verdict judge(const LevelOutcome *outcome, bool higher_is_better, double tolerance) {
    if (isnan(outcome->p_value)) {
        return VERDICT_NONE;
    }
    if (outcome->relative.low >= -tolerance && outcome->relative.high <= tolerance) {
        return VERDICT_SAME;
    }
    if (outcome->p_value >= significance) {
        return VERDICT_UNCLEAR;
    }
    return (outcome->relative.value > 0) == higher_is_better ? VERDICT_BETTER : VERDICT_WORSE;
}

void estimate_levels(const Series *series, size_t count, size_t round_count, double tolerance,
                     LevelOutcome *outcomes) {
    bool geometric = all_positive(series, count, round_count);
    for (size_t i = 0; i < count; i++) {
        const double *rounds = series[i].rounds;
        Mean mean = {.geometric = geometric};
        for (size_t r = 0; rounds && r < round_count; r++) {
            if (!isnan(rounds[r])) {
                mean_add(&mean, rounds[r]);
            }
        }
        outcomes[i] = (LevelOutcome){.estimate = mean_estimate(&mean),
                                     .change = no_estimate,
                                     .relative = no_estimate,
                                     .p_value = (double)NAN,
                                     .geometric = geometric};
        size_t baseline = series[i].baseline;
        if (rounds && baseline < count && baseline != i && series[baseline].rounds) {
            compare(rounds, series[baseline].rounds, round_count, &outcomes[i]);
        }
    }
    correct_by_holm(outcomes, count);
    for (size_t i = 0; i < count; i++) {
        outcomes[i].verdict = judge(&outcomes[i], series[i].higher_is_better, tolerance);
    }
}

double estimate_margin(Estimate estimate) {
    double arm = estimate.high - estimate.value;
    return arm == 0 ? 0 : arm / fabs(estimate.value);
}
