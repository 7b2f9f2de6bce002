#include "reports/stats/ranking.h"

#include "base/arena.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    double score; /* less is better */
    size_t position;
} Entrant;

static int by_score(const void *left, const void *right) {
    const Entrant *a = left;
    const Entrant *b = right;
    return a->score != b->score ? (a->score > b->score) - (a->score < b->score)
                                : (a->position > b->position) - (a->position < b->position);
}

/* Slices tell two levels apart whose own figures the host's noise has swapped. */
static void sort_by_change(Entrant *entrants, size_t count, const Series *series,
                           const LevelOutcome *outcomes) {
    for (Entrant *entrant = entrants; entrant < entrants + count; entrant++) {
        Estimate change = outcomes[entrant->position].relative;
        double sign = series[entrant->position].higher_is_better ? -1 : 1;
        entrant->score = entrant == entrants ? 0 : change.rounds > 0 ? sign * change.value : (double)INFINITY;
    }
    qsort(entrants, count, sizeof *entrants, by_score);
}

static void set_against_first(const Entrant *entrants, size_t count, Series *series) {
    for (size_t i = 0; i < count; i++) {
        series[entrants[i].position].baseline = entrants->position;
    }
}

/* Each level is set against the best as against a baseline, with Holm's correction for their number. That the
 * best was picked by these same rounds does no harm to the claim that matters: the truly best level is marked
 * as behind only if one of the others beats it in such a corrected test. */
void ranking_find(const Series *series, size_t count, size_t round_count, double tolerance,
                  Ranking *rankings) {
    Arena arena = {0};
    Series *against = ARENA_NEW(&arena, Series, count);
    LevelOutcome *outcomes = ARENA_NEW(&arena, LevelOutcome, count);
    Entrant *entrants = ARENA_NEW(&arena, Entrant, count);
    size_t entrant_count = 0;
    for (size_t i = 0; i < count; i++) {
        against[i] = series[i];
        against[i].baseline = i;
        rankings[i] = (Ranking){0};
    }
    estimate_levels(against, count, round_count, tolerance, outcomes);
    for (size_t i = 0; i < count; i++) {
        Estimate estimate = outcomes[i].estimate;
        if (estimate.rounds > 0) {
            entrants[entrant_count++] =
                (Entrant){series[i].higher_is_better ? -estimate.value : estimate.value, i};
        }
    }
    qsort(entrants, entrant_count, sizeof *entrants, by_score);
    set_against_first(entrants, entrant_count, against);
    if (entrant_count > 0 && series[entrants->position].slices) {
        estimate_levels(against, count, round_count, tolerance, outcomes);
        sort_by_change(entrants, entrant_count, series, outcomes);
        set_against_first(entrants, entrant_count, against);
    }
    estimate_levels(against, count, round_count, tolerance, outcomes);
    for (size_t i = 0; i < entrant_count; i++) {
        Verdict verdict = outcomes[entrants[i].position].verdict;
        rankings[entrants[i].position] = (Ranking){i + 1, i == 0                     ? STANDING_BEST
                                                          : verdict == VERDICT_SAME  ? STANDING_SAME
                                                          : verdict == VERDICT_WORSE ? STANDING_BEHIND
                                                                                     : STANDING_UNCLEAR};
    }
    arena_clear(&arena);
}
