#include "reports/stats/precision.h"

#include "base/arena.h"
#include "reports/stats/estimate.h"

#include <math.h>

/* The round loop keeps no samples, so this goes by the rounds. A median of two values can halve the step,
 * which only makes the rule stop later. */
static Resolution resolution_of_rounds(Arena *arena, const MetricRecord *metric, size_t round_count) {
    double *values = ARENA_NEW(arena, double, round_count);
    size_t count = 0;
    for (size_t r = 0; r < round_count; r++) {
        if (!isnan(metric->rounds[r])) {
            values[count++] = metric->rounds[r];
        }
    }
    if (count == 0) {
        return (Resolution){0};
    }
    Grain grain = metric_grain(metric, values, count);
    SharedGrain alone = {0};
    grain_share(&alone, grain);
    return resolution_of(grain, alone);
}

static bool is_precise(const LevelOutcome *outcome, double precision) {
    if (!outcome->estimate.coarse && !(estimate_margin(outcome->estimate) <= precision)) {
        return false;
    }
    if (outcome->change.rounds == 0 || outcome->change.coarse) {
        return true;
    }
    double margin = outcome->geometric ? estimate_margin(outcome->change)
                                       : outcome->relative.high - outcome->relative.value;
    return margin <= precision;
}

bool precision_reached(const ComparisonRecord *comparison, size_t round_count, double precision) {
    Arena arena = {0};
    size_t count = comparison->cell_count;
    Series *series = ARENA_NEW(&arena, Series, count);
    LevelOutcome *outcomes = ARENA_NEW(&arena, LevelOutcome, count);
    for (size_t i = 0; i < count; i++) {
        const CellRecord *cell = &comparison->cells[i];
        if (cell->status == CELL_OK && !cell_was_dropped(cell) && cell->metrics[0].rounds) {
            series[i] =
                (Series){cell->metrics[0].rounds, cell->baseline, true,
                         resolution_of_rounds(&arena, cell->metrics, round_count), cell->metrics[0].slices};
        }
    }
    estimate_levels(series, count, round_count, 0, outcomes);
    bool reached = true;
    for (size_t i = 0; i < count; i++) {
        reached = reached && (!series[i].rounds || is_precise(&outcomes[i], precision));
    }
    arena_clear(&arena);
    return reached;
}
