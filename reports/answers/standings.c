#include "reports/answers/standings.h"

#include "reports/analysis/shortlist.h"

bool has_verdicts(const ComparisonResult *comparison) {
    for (size_t i = 0; i < comparison->record->cell_count; i++) {
        if (main_outcome(&comparison->cells[i])->verdict != VERDICT_NONE) {
            return true;
        }
    }
    return false;
}

static Ranking *rank_all(Arena *arena, const ExperimentRecord *experiment,
                         const ComparisonResult *comparison) {
    size_t count = comparison->record->cell_count;
    Series *series = ARENA_NEW(arena, Series, count);
    Ranking *rankings = ARENA_NEW(arena, Ranking, count);
    for (size_t i = 0; i < count; i++) {
        const MetricRecord *metric = main_metric(&comparison->cells[i]);
        if (has_figure(&comparison->cells[i])) {
            series[i] = (Series){.rounds = metric->rounds,
                                 .baseline = NO_BASELINE,
                                 .higher_is_better = metric->higher_is_better,
                                 .resolution = metric->resolution};
        }
    }
    ranking_find(series, count, experiment->round_count, experiment->method.tolerance, rankings);
    return rankings;
}

/* Where the table sets the cell against the best, that verdict holds. And a cell that loses any verdict of
 * the table cannot lead. */
static void obey_table(const ComparisonResult *comparison, const CellResult *best, Ranking *rankings) {
    for (const CellResult *cell = comparison->cells;
         cell < comparison->cells + comparison->record->cell_count; cell++) {
        const CellResult *other = cell == best ? cell->baseline : cell->baseline == best ? cell : NULL;
        if (other && has_figure(other)) {
            rankings[other - comparison->cells].standing =
                main_outcome(cell)->verdict == VERDICT_SAME ? STANDING_SAME : STANDING_UNCLEAR;
        }
    }
    for (const CellResult *cell = comparison->cells;
         cell < comparison->cells + comparison->record->cell_count; cell++) {
        Verdict verdict = main_outcome(cell)->verdict;
        if (verdict_is_difference(verdict)) {
            rankings[(verdict == VERDICT_WORSE ? cell : cell->baseline) - comparison->cells].standing =
                STANDING_BEHIND;
        }
    }
}

static bool is_level_with_baseline(const ComparisonResult *comparison, const CellResult *cell) {
    Verdict verdict = main_outcome(cell)->verdict;
    return comparison->baseline &&
           (cell == comparison->baseline || verdict == VERDICT_SAME || verdict == VERDICT_UNCLEAR);
}

/* Slices can give a verdict that the rounds' own figures do not show, so the best figure may lose one. */
static const CellResult *find_best(const ComparisonResult *comparison, const CellResult *const *order) {
    for (size_t i = 0; i < comparison->measured; i++) {
        bool loses = main_outcome(order[i])->verdict == VERDICT_WORSE;
        for (size_t j = 0; j < comparison->measured; j++) {
            loses |= order[j]->baseline == order[i] && main_outcome(order[j])->verdict == VERDICT_BETTER;
        }
        if (!loses) {
            return order[i];
        }
    }
    return order[0];
}

Standings standings_of(Arena *arena, const ExperimentRecord *experiment, const ComparisonResult *comparison) {
    const CellResult **order = shortlist_order(arena, comparison);
    Standings standings = {.best = find_best(comparison, order)};
    Ranking *rankings = rank_all(arena, experiment, comparison);
    obey_table(comparison, standings.best, rankings);

    const CellResult *baseline = comparison->baseline;
    bool baseline_trails = baseline && rankings[baseline - comparison->cells].standing == STANDING_BEHIND;
    size_t *tier_of = ARENA_NEW(arena, size_t, comparison->record->cell_count);
    size_t of_baseline = 0;
    standings.count = 1;
    for (size_t i = 0; i < comparison->measured; i++) {
        size_t index = (size_t)(order[i] - comparison->cells);
        if (order[i] == standings.best || rankings[index].standing != STANDING_BEHIND) {
            continue;
        }
        bool has_company = baseline_trails && is_level_with_baseline(comparison, order[i]);
        tier_of[index] = has_company && of_baseline ? of_baseline : standings.count++;
        of_baseline = has_company ? tier_of[index] : of_baseline;
    }
    standings.tiers = ARENA_NEW(arena, Tier, standings.count);
    for (size_t i = 0; i < comparison->record->cell_count; i++) {
        const CellResult *cell = &comparison->cells[i];
        Tier *tier = &standings.tiers[tier_of[i]];
        bool ties = tier_of[i] == 0 ? cell == standings.best || rankings[i].standing == STANDING_SAME
                                    : cell == baseline || main_outcome(cell)->verdict == VERDICT_SAME;
        if (has_figure(cell)) {
            tier->is_tie = ties && (tier->is_tie || tier->cells.count == 0);
            *ARENA_PUSH(arena, tier->cells.items, tier->cells.count) = cell;
        }
    }
    return standings;
}
