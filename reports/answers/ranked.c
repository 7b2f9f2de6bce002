#include "base/text.h"

#include "reports/answers/sentences.h"
#include "reports/answers/standings.h"
#include "reports/wording/wording.h"

#include <ctype.h>
#include <math.h>

static const size_t most_followers[] = {
    [DETAIL_FULL] = 6, [DETAIL_BRIEF] = 5, [DETAIL_LEAST] = 2, [DETAIL_BARE] = 2};

static const double small_gap = 1.15;

static void put_tier_result(Telling *telling, const Tier *tier, const char *remark) {
    telling_figures(telling, tier->cells, !tier->is_tie);
    telling_aside(telling, tier->cells, remark);
}

/* The largest factor between a cell and its baseline that the intervals allow, or NAN. */
static double widest_gap(Cells cells) {
    double widest = (double)NAN;
    for (size_t i = 0; i < cells.count; i++) {
        const LevelOutcome *outcome = main_outcome(cells.items[i]);
        if (outcome->geometric && outcome->change.rounds > 1) {
            widest = fmax(widest, fmax(outcome->change.high, 1 / outcome->change.low));
        }
    }
    return widest;
}

static void say_tie(Telling *telling, const Tier *tier) {
    telling_start(telling, "");
    telling_names(telling, tier->cells, "and");
    telling_put(telling, " tie at ");
    put_tier_result(telling, tier, NULL);
    /* Noise that slices cancel in a ratio stays in the figures. */
    const CellResult *lowest = NULL;
    const CellResult *highest = NULL;
    extreme_cells(tier->cells, &lowest, &highest);
    double tolerance = telling->experiment->method.tolerance;
    bool look_apart =
        main_metric(lowest)->slices && main_value(highest) > (1 + tolerance) * main_value(lowest);
    PUT(telling, ", within %g%%%s.", 100 * tolerance, look_apart ? " turn by turn" : "");
}

/* "No clear difference" is easily read as "none", so it is said only where the gap must be small. */
static void say_unclear(Telling *telling, const Tier *tier) {
    double gap = widest_gap(tier->cells);
    telling_start(telling, gap <= small_gap ? "no clear difference between " : "too uncertain to rank ");
    telling_names(telling, tier->cells, "and");
    telling_put(telling, ": ");
    put_tier_result(telling, tier, NULL);
    if (gap < 10 && telling->detail < DETAIL_LEAST) {
        PUT(telling, "; the gap may be up to %s",
            gap < 2 ? wording_percent(telling->arena, gap - 1)
                    : arena_printf(telling->arena, "%s times", wording_ratio(telling->arena, gap)));
    }
    telling_put(telling, ".");
}

static void say_two(Telling *telling, const CellResult *winner, const CellResult *loser) {
    const char *factor = gap_factor(telling->arena, winner->baseline == loser ? winner : loser);
    telling_start(telling, "");
    telling_name(telling, winner);
    if (factor && measures_speed(winner)) {
        PUT(telling, " is %s times as fast as ", factor);
    } else {
        telling_put(telling, measures_speed(winner) ? " is faster than " : " is better than ");
    }
    telling_name(telling, loser);
    telling_put(telling, ": ");
    telling_result(telling, winner, NULL);
    telling_put(telling, " against ");
    telling->last_meaning = NULL;
    telling_result(telling, loser,
                   measures_speed(winner)
                       ? NULL
                       : gap_behind(telling->arena, winner->baseline == loser ? winner : loser));
    telling_put(telling, ".");
}

/* Levels that cannot be told from the best need not beat the rest, so the sentence only says that the best is
 * among them. */
static void put_leaders(Telling *telling, const Standings *standings) {
    const Tier *tier = standings->tiers;
    const CellResult *best = standings->best;
    bool is_open = tier->cells.count > 1 && !tier->is_tie;
    telling_start(telling, is_open ? arena_printf(telling->arena, "the %s is ", superlative(best)) : "");
    telling_names(telling, tier->cells, is_open ? "or" : "and");
    if (is_open) {
        telling_put(telling, ", at ");
    } else {
        PUT(telling, " %s %s at ", tier->cells.count == 1 ? "is" : "tie for", superlative(best));
    }
    put_tier_result(telling, tier, NULL);
}

/* Returns whether it told the ratio of the best to the baseline. A small one is not worth scarce room. */
static bool put_gain(Telling *telling, const Standings *standings) {
    const CellResult *best = standings->best;
    const char *factor =
        main_outcome(best)->verdict == VERDICT_BETTER ? gap_factor(telling->arena, best) : NULL;
    double ratio = main_outcome(best)->change.value;
    if (!factor || !measures_speed(best) ||
        (telling->detail >= DETAIL_LEAST && fmax(ratio, 1 / ratio) < small_gap)) {
        return false;
    }
    PUT(telling, ", %s%s times as fast as ", standings->tiers->cells.count > 1 ? "up to " : "", factor);
    telling_name(telling, best->baseline);
    return true;
}

/* A ratio is told only where the table has it: against a baseline that leads. */
static const char *gap_of_follower(const Telling *telling, const Standings *standings,
                                   const CellResult *cell) {
    bool follows_baseline = cell->baseline == standings->best;
    return follows_baseline && main_outcome(cell)->verdict == VERDICT_WORSE ? gap_behind(telling->arena, cell)
                                                                            : NULL;
}

/* Followers share a tier with the baseline, and only that was set against each of them. */
static const char *remark_on_company(Arena *arena, const Tier *tier) {
    const char *remark = tier->is_tie ? "a tie" : "no clear difference";
    const CellResult *first = tier->cells.items[0];
    const char *baseline = (first->baseline ? first->baseline : first)->record->level;
    return tier->cells.count == 2
               ? remark
               : arena_printf(arena, "%s %s %s", remark, tier->is_tie ? "with" : "from", baseline);
}

/* A leader whose own figure is behind a follower's is among the leaders only for its wide interval. */
static void say_noisy_leaders(Telling *telling, const Standings *standings) {
    Cells noisy = {0};
    for (size_t i = 0; i < standings->tiers->cells.count; i++) {
        const CellResult *cell = standings->tiers->cells.items[i];
        if (cell != standings->best && has_better_figure(standings->tiers[1].cells.items[0], cell)) {
            *ARENA_PUSH(telling->arena, noisy.items, noisy.count) = cell;
        }
    }
    if (noisy.count > 0) {
        telling_start(telling, "");
        telling_names(telling, noisy, "and");
        PUT(telling, " %s too noisy to place.", noisy.count == 1 ? "is" : "are");
    }
}

static void put_follower(Telling *telling, const Standings *standings, const Tier *tier, const char *verb) {
    bool tells_gap = tier == &standings->tiers[standings->count - 1] || telling->detail == DETAIL_FULL;
    const char *remark = tier->cells.count > 1 ? remark_on_company(telling->arena, tier)
                         : tells_gap           ? gap_of_follower(telling, standings, tier->cells.items[0])
                                               : NULL;
    telling_names(telling, tier->cells, "and");
    telling_put(telling, verb);
    put_tier_result(telling, tier, remark);
}

static void put_followers(Telling *telling, const Standings *standings) {
    telling_put(telling, "; ");
    if (standings->count - 1 > most_followers[telling->detail]) {
        const Tier *last = &standings->tiers[standings->count - 1];
        put_follower(telling, standings, last, last->cells.count == 1 ? " trails at " : " trail at ");
        return;
    }
    for (size_t i = 1; i < standings->count; i++) {
        const Tier *tier = &standings->tiers[i];
        telling_put(telling, i > 1 ? ", " : "");
        bool needs_verb =
            i == 1 || tier->cells.count > 1 || isdigit((unsigned char)*tier->cells.items[0]->record->level);
        put_follower(telling, standings, tier,
                     needs_verb ? verb_for(standings->best, tier->cells.count) : " ");
    }
}

void say_ranked(Telling *telling, const ComparisonResult *comparison) {
    Standings standings = standings_of(telling->arena, telling->experiment, comparison);
    if (standings.count == 1) {
        (standings.tiers->is_tie ? say_tie : say_unclear)(telling, standings.tiers);
    } else if (comparison->measured == 2) {
        say_two(telling, standings.best, standings.tiers[1].cells.items[0]);
    } else {
        put_leaders(telling, &standings);
        if (!put_gain(telling, &standings) || !telling->leaders_only) {
            put_followers(telling, &standings);
        }
        telling_put(telling, ".");
        say_noisy_leaders(telling, &standings);
    }
}
