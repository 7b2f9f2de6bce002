#include "reports/stats/estimate.h"

#include "base/arena.h"
#include "base/median.h"
#include "reports/stats/mean.h"
#include "reports/stats/peaks.h"

#include <math.h>
#include <stdlib.h>

const char *const verdict_names[VERDICT_COUNT] = {NULL, "same", "better", "worse", "unclear"};

static bool all_positive(const double *rounds, size_t round_count) {
    for (size_t r = 0; rounds && r < round_count; r++) {
        if (rounds[r] <= 0) {
            return false;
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

/* `change` is the estimate of `shift`. */
static void set_change(LevelOutcome *outcome, Estimate change, Shift shift, double baseline_mean) {
    bool geometric = outcome->geometric;
    /* Rounding alone can explain the shift, so the interval must hold "no change". */
    outcome->unresolved = shift.rounding > 0 && shift_is_rounding(shift);
    if (outcome->unresolved && !isnan(change.low)) {
        change.low = fmin(change.low, geometric ? 1 : 0);
        change.high = fmax(change.high, geometric ? 1 : 0);
    }
    outcome->change = change;
    outcome->relative = (Estimate){.value = relative_change(change.value, geometric, baseline_mean),
                                   .low = relative_change(change.low, geometric, baseline_mean),
                                   .high = relative_change(change.high, geometric, baseline_mean),
                                   .rounds = change.rounds};
    outcome->p_value = shift_p_value(shift);
}

/* The mean of the middle half. As a median does, it bears the pairs that a step in the noise fell between,
 * and unlike one it moves when a level is in a slow mode more often than the other. It sorts `terms`. */
static double interquartile_mean(double *terms, size_t count) {
    median(terms, count);
    Moments middle = {0};
    for (size_t i = (count + 1) / 4; i < count - (count + 1) / 4; i++) {
        moments_add(&middle, terms[i]);
    }
    return middle.mean;
}

/* A round's ratio, or else its difference. */
static double change_in(const Series *level, const Series *baseline, size_t round, bool geometric) {
    Slices own = level->slices ? level->slices[round] : (Slices){0};
    Slices other = baseline->slices ? baseline->slices[round] : (Slices){0};
    size_t count = own.count < other.count ? own.count : other.count;
    if (count == 0 ||
        (geometric && !(all_positive(own.medians, count) && all_positive(other.medians, count)))) {
        return geometric ? level->rounds[round] / baseline->rounds[round]
                         : level->rounds[round] - baseline->rounds[round];
    }
    Arena scratch = {0};
    double *terms = ARENA_NEW(&scratch, double, count);
    for (size_t i = 0; i < count; i++) {
        terms[i] = geometric ? log(own.medians[i] / other.medians[i]) : own.medians[i] - other.medians[i];
    }
    double middle = interquartile_mean(terms, count);
    arena_clear(&scratch);
    return geometric ? exp(middle) : middle;
}

static void compare(const Series *level, const Series *baseline, size_t round_count, LevelOutcome *outcome) {
    bool geometric = outcome->geometric;
    Mean change = {.geometric = geometric};
    Moments base = {0};
    for (size_t r = 0; r < round_count; r++) {
        double value = level->rounds[r];
        double reference = baseline->rounds[r];
        if (!isnan(value) && !isnan(reference)) {
            mean_add(&change, change_in(level, baseline, r, geometric));
            mean_add_rounding(&change, value, level->resolution);
            mean_add_rounding(&change, reference, baseline->resolution);
            moments_add(&base, reference);
        }
    }
    set_change(outcome, mean_estimate_change(&change), mean_shift(&change), base.mean);
}

static int by_p_value(const void *a, const void *b) {
    double left = **(double *const *)a;
    double right = **(double *const *)b;
    return (left > right) - (left < right);
}

/* Corrects the values that are not NAN, and reorders the pointers. */
static void correct_by_holm(double **p_values, size_t count) {
    size_t tests = 0;
    for (size_t i = 0; i < count; i++) {
        if (!isnan(*p_values[i])) {
            p_values[tests++] = p_values[i];
        }
    }
    qsort(p_values, tests, sizeof *p_values, by_p_value);
    double highest = 0;
    for (size_t rank = 0; rank < tests; rank++) {
        highest = fmax(highest, fmin(1, *p_values[rank] * (double)(tests - rank)));
        *p_values[rank] = highest;
    }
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

/* Raises a p-value, unless it is NAN, to what two-peaked noise allows. */
static void heed_peaks(double *p_value, Peaks peaks, const LevelOutcome *outcome, double rounds) {
    double least = outcome->geometric ? peaks_least_p_value(peaks, log(outcome->change.value), rounds) : 0;
    *p_value = *p_value < least ? least : *p_value;
}

static double relative_step(Estimate a, Estimate b) {
    return 2 * fmax(a.rounding / a.value, b.rounding / b.value);
}

static const Series *baseline_of(const Series *series, size_t count, size_t index) {
    size_t baseline = series[index].baseline;
    bool compared = series[index].rounds && baseline < count && baseline != index && series[baseline].rounds;
    return compared ? &series[baseline] : NULL;
}

static Peaks peaks_of_levels(Arena *arena, const Series *series, size_t count, size_t round_count,
                             const LevelOutcome *outcomes) {
    PeakPair *pairs = ARENA_NEW(arena, PeakPair, count);
    size_t pair_count = 0;
    for (size_t i = 0; i < count; i++) {
        const Series *baseline = baseline_of(series, count, i);
        if (baseline && outcomes[i].geometric) {
            pairs[pair_count++] =
                (PeakPair){{baseline->rounds, series[i].rounds},
                           {round_count, round_count},
                           relative_step(outcomes[i].estimate, outcomes[series[i].baseline].estimate)};
        }
    }
    return peaks_find(pairs, pair_count);
}

void estimate_levels(const Series *series, size_t count, size_t round_count, double tolerance,
                     LevelOutcome *outcomes) {
    bool geometric = true;
    for (size_t i = 0; i < count; i++) {
        geometric = geometric && all_positive(series[i].rounds, round_count);
    }
    for (size_t i = 0; i < count; i++) {
        Mean mean = mean_of(series[i].rounds, round_count, series[i].resolution, geometric);
        outcomes[i] = (LevelOutcome){.estimate = mean_estimate(&mean),
                                     .change = no_estimate,
                                     .relative = no_estimate,
                                     .p_value = (double)NAN,
                                     .geometric = geometric};
        const Series *baseline = baseline_of(series, count, i);
        if (baseline) {
            compare(&series[i], baseline, round_count, &outcomes[i]);
        }
    }
    Arena arena = {0};
    Peaks peaks = peaks_of_levels(&arena, series, count, round_count, outcomes);
    double **p_values = ARENA_NEW(&arena, double *, count);
    for (size_t i = 0; i < count; i++) {
        p_values[i] = &outcomes[i].p_value;
        heed_peaks(p_values[i], peaks, &outcomes[i], (double)outcomes[i].change.rounds);
    }
    correct_by_holm(p_values, count);
    arena_clear(&arena);
    for (size_t i = 0; i < count; i++) {
        outcomes[i].verdict = judge(&outcomes[i], series[i].higher_is_better, tolerance);
    }
}

/* What one run shows of the noise holds for the other, and so does its step, if the other's rounds are equal
 * and cannot show it. */
static Mean mean_of_run(const UnpairedSeries *series, size_t side, bool geometric) {
    Resolution own = series->resolution[side];
    Resolution other = series->resolution[1 - side];
    Mean plain = mean_of(series->rounds[side], series->round_count[side], own, geometric);
    if (!other.steady && plain.moments.squares == 0 && step_fits(other.step, plain.first)) {
        own.step = fmax(own.step, other.step);
    }
    own.steady = own.steady && other.steady;
    return mean_of(series->rounds[side], series->round_count[side], own, geometric);
}

/* Fills all but the verdict and `regression`. Returns the p-value of being no worse than the tolerance. */
static double compare_unpaired(const UnpairedSeries *series, UnpairedOutcome *outcome) {
    bool geometric = all_positive(series->rounds[0], series->round_count[0]) &&
                     all_positive(series->rounds[1], series->round_count[1]);
    Mean before = mean_of_run(series, 0, geometric);
    Mean after = mean_of_run(series, 1, geometric);
    Shift shift = shift_between(&before, &after);
    double arm = shift_arm(shift);
    Estimate change = {.value = geometric ? exp(shift.size) : shift.size,
                       .low = geometric ? exp(shift.size - arm) : shift.size - arm,
                       .high = geometric ? exp(shift.size + arm) : shift.size + arm,
                       .rounds = after.moments.count};
    outcome->before = mean_estimate(&before);
    outcome->after = (LevelOutcome){.estimate = mean_estimate(&after), .geometric = geometric};
    set_change(&outcome->after, change, shift, outcome->before.value);
    double worse = series->higher_is_better ? -1 : 1;
    double allowed = worse * series->tolerance;
    Shift beyond = shift;
    beyond.size =
        fmax(0, worse * (shift.size - (geometric ? log1p(allowed) : allowed * fabs(outcome->before.value))));
    return shift_p_value(beyond);
}

static Peaks peaks_of_runs(Arena *arena, const UnpairedSeries *series, size_t count,
                           const UnpairedOutcome *outcomes) {
    PeakPair *pairs = ARENA_NEW(arena, PeakPair, count);
    size_t pair_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (outcomes[i].after.geometric) {
            pairs[pair_count++] = (PeakPair){{series[i].rounds[0], series[i].rounds[1]},
                                             {series[i].round_count[0], series[i].round_count[1]},
                                             relative_step(outcomes[i].before, outcomes[i].after.estimate)};
        }
    }
    return peaks_find(pairs, pair_count);
}

void estimate_unpaired(const UnpairedSeries *series, size_t count, UnpairedOutcome *outcomes) {
    Arena arena = {0};
    double *beyond = ARENA_NEW(&arena, double, count);
    double **of_change = ARENA_NEW(&arena, double *, count);
    double **of_regression = ARENA_NEW(&arena, double *, count);
    for (size_t i = 0; i < count; i++) {
        beyond[i] = compare_unpaired(&series[i], &outcomes[i]);
        of_change[i] = &outcomes[i].after.p_value;
        of_regression[i] = &beyond[i];
    }
    Peaks peaks = peaks_of_runs(&arena, series, count, outcomes);
    for (size_t i = 0; i < count; i++) {
        double rounds = (double)(outcomes[i].before.rounds + outcomes[i].after.estimate.rounds) / 2;
        heed_peaks(of_change[i], peaks, &outcomes[i].after, rounds);
        heed_peaks(of_regression[i], peaks, &outcomes[i].after, rounds);
    }
    correct_by_holm(of_change, count);
    correct_by_holm(of_regression, count);
    for (size_t i = 0; i < count; i++) {
        outcomes[i].after.verdict =
            judge(&outcomes[i].after, series[i].higher_is_better, series[i].tolerance);
        outcomes[i].regression = beyond[i] < significance;
    }
    arena_clear(&arena);
}

double estimate_margin(Estimate estimate) {
    double arm = estimate.high - estimate.value;
    return arm == 0 ? 0 : arm / fabs(estimate.value);
}
