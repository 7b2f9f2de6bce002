/* Answers that take all of an experiment's comparisons in one breath. */
#include "base/text.h"
#include "base/text_set.h"
#include "reports/answers/sentences.h"
#include "reports/answers/standings.h"
#include "reports/wording/wording.h"

/* The one cell that has a verdict in a comparison of two, or NULL. */
static const CellResult *challenger(const ComparisonResult *comparison) {
    if (comparison->record->cell_count != 2 || !comparison->baseline || comparison->tuned ||
        !has_verdicts(comparison)) {
        return NULL;
    }
    return &comparison->cells[comparison->baseline == comparison->cells];
}

bool has_one_pair(const ExperimentResult *experiment) {
    const CellResult *first = challenger(experiment->comparisons);
    for (size_t c = 0; first && c < experiment->record->comparison_count; c++) {
        const CellResult *cell = challenger(&experiment->comparisons[c]);
        if (!cell || !text_equal(cell->record->level, first->record->level) ||
            !text_equal(cell->baseline->record->level, first->baseline->record->level)) {
            return false;
        }
    }
    return first != NULL;
}

/* With `names_baseline`, it ends in that name. */
static void put_verdict(Telling *telling, const CellResult *cell, bool names_baseline) {
    static const char *const phrases[][2] = {[VERDICT_SAME] = {"the same", " as "},
                                             [VERDICT_BETTER] = {"better", " than "},
                                             [VERDICT_WORSE] = {"worse", " than "},
                                             [VERDICT_UNCLEAR] = {"not clearly different", " from "}};
    Verdict verdict = main_outcome(cell)->verdict;
    const char *factor = measures_speed(cell) ? gap_factor(telling->arena, cell) : NULL;
    if (factor) {
        PUT(telling, "%s times %s", factor, verdict == VERDICT_BETTER ? "as fast" : "slower");
    } else {
        telling_put(telling, phrases[verdict][0]);
    }
    if (names_baseline) {
        telling_put(telling, factor && verdict == VERDICT_BETTER ? " as " : phrases[verdict][1]);
        telling_name(telling, cell->baseline);
    }
}

void say_pair(Telling *telling, const ExperimentResult *experiment) {
    size_t count = experiment->record->comparison_count;
    telling_start(telling, "");
    telling_name(telling, challenger(experiment->comparisons));
    telling_put(telling, " is ");
    for (size_t c = 0; c < count; c++) {
        const CellResult *cell = challenger(&experiment->comparisons[c]);
        telling_put(telling, c == 0 ? "" : c + 1 < count ? ", " : ", and ");
        put_verdict(telling, cell, c == 0);
        PUT(telling, " %s (", context_as_phrase(telling->arena, &experiment->comparisons[c]));
        telling_figure(telling, cell);
        telling_put(telling, ")");
    }
    telling_put(telling, ".");
}

/* The comparisons that have the same leaders. */
typedef struct {
    Tier leaders; /* of the first of them */
    bool is_whole;
    Cells bests;
    Cells worsts;
    TextList contexts;
} Lead;

static const char *lead_key(Arena *arena, const Standings *standings) {
    const char *key = arena_printf(arena, "%d %d", standings->count == 1, standings->tiers->is_tie);
    for (size_t i = 0; standings->count > 1 && i < standings->tiers->cells.count; i++) {
        key = text_append(arena, key, "\n", standings->tiers->cells.items[i]->record->level);
    }
    return key;
}

static void put_lead(Telling *telling, const Lead *lead, bool is_only) {
    Arena *arena = telling->arena;
    const char *best = superlative(lead->bests.items[0]);
    if (lead->is_whole) {
        telling_start(telling, lead->leaders.is_tie ? "the levels tie" : "no level is clearly ahead");
    } else {
        bool ties = lead->leaders.is_tie && lead->leaders.cells.count > 1;
        telling_start(telling, "");
        telling_names(telling, lead->leaders.cells, ties ? "and" : "or");
        PUT(telling, " %s %s", ties ? "tie for" : "is", best);
    }
    if (is_only) {
        PUT(telling, " in all %zu cases, at ", lead->contexts.count);
    } else {
        PUT(telling, " with %s, at ", wording_list(arena, lead->contexts.items, lead->contexts.count));
    }
    telling_figures(telling, lead->bests, false);
    telling_aside(telling, lead->bests, NULL);
    if (!lead->is_whole) {
        bool has_one_name = true;
        for (size_t i = 1; i < lead->worsts.count; i++) {
            has_one_name &=
                text_equal(lead->worsts.items[i]->record->level, lead->worsts.items[0]->record->level);
        }
        telling_put(telling, has_one_name ? "; " : "; the last");
        telling_names(telling, (Cells){lead->worsts.items, has_one_name}, "and");
        telling_put(telling, " trails at ");
        telling_figures(telling, lead->worsts, false);
    }
    telling_put(telling, ".");
}

void say_leaders(Telling *telling, const ExperimentResult *experiment) {
    Arena *arena = telling->arena;
    TextSet keys = {0};
    Lead *leads = ARENA_EMPTY(arena, Lead);
    size_t count = 0;
    TextList unjudged = {0};
    for (size_t c = 0; c < experiment->record->comparison_count; c++) {
        const ComparisonResult *comparison = &experiment->comparisons[c];
        if (!has_verdicts(comparison)) {
            *ARENA_PUSH(arena, unjudged.items, unjudged.count) = context_in_words(arena, comparison);
            continue;
        }
        Standings standings = standings_of(arena, experiment->record, comparison);
        size_t index = text_set_add(arena, &keys, lead_key(arena, &standings));
        if (index == count) {
            *ARENA_PUSH(arena, leads, count) =
                (Lead){.leaders = *standings.tiers, .is_whole = standings.count == 1};
        }
        Lead *lead = &leads[index];
        const char *context = context_in_words(arena, comparison);
        *ARENA_PUSH(arena, lead->bests.items, lead->bests.count) = standings.best;
        *ARENA_PUSH(arena, lead->worsts.items, lead->worsts.count) =
            standings.tiers[standings.count - 1].cells.items[0];
        *ARENA_PUSH(arena, lead->contexts.items, lead->contexts.count) =
            json_object_size(comparison->record->context) > 1 ? arena_printf(arena, "(%s)", context)
                                                              : context;
    }
    for (size_t i = 0; i < count; i++) {
        put_lead(telling, &leads[i], count == 1 && unjudged.count == 0);
    }
    if (unjudged.count > 0) {
        telling_start(telling, arena_printf(arena, "there is no verdict with %s.",
                                            wording_list(arena, unjudged.items, unjudged.count)));
    }
}
