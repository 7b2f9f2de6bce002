/* The answer to a tuned comparison. */
#include "base/text.h"
#include "base/units.h"
#include "reports/analysis/shortlist.h"
#include "reports/answers/sentences.h"
#include "reports/wording/wording.h"

/* The names are long, and the table marks every tie. */
enum { MOST_NAMES = 2 };

typedef struct {
    TextList same;
    TextList unclear;
    TextList other_products; /* the best of each */
    const CellResult *runner_up;
    size_t entrants;
    size_t pending;
} Field;

static const CellResult *winner_of(const ComparisonResult *comparison) {
    for (size_t i = 0; i < comparison->record->cell_count; i++) {
        if (comparison->cells[i].ranking.standing == STANDING_BEST) {
            return &comparison->cells[i];
        }
    }
    return NULL;
}

static const char *figure_of(Arena *arena, const CellResult *cell) {
    return units_format(arena, main_outcome(cell)->estimate.value, cell->record->metrics->unit);
}

static const char *with_figure(Arena *arena, const CellResult *cell) {
    return arena_printf(arena, "%s (%s)", cell->record->level, figure_of(arena, cell));
}

static Field survey(Arena *arena, const ComparisonResult *comparison) {
    Field field = {0};
    const CellResult **order = shortlist_order(arena, comparison);
    for (size_t i = 0; i < comparison->record->cell_count; i++) {
        const CellResult *cell = order[i];
        TextList *ties = cell->ranking.standing == STANDING_SAME ? &field.same : &field.unclear;
        if (ranking_is_tie(cell->ranking)) {
            *ARENA_PUSH(arena, ties->items, ties->count) = cell->record->level;
        }
        if (cell->leads_product && cell->ranking.rank > 1) {
            *ARENA_PUSH(arena, field.other_products.items, field.other_products.count) =
                with_figure(arena, cell);
        }
        field.runner_up = cell->ranking.rank == 2 ? cell : field.runner_up;
        field.entrants += cell->ranking.rank > 0 || cell_was_dropped(cell->record);
        field.pending += cell->record->status == CELL_PENDING;
    }
    return field;
}

static const char *name_some(Arena *arena, TextList names) {
    return names.count <= MOST_NAMES
               ? wording_list(arena, names.items, names.count)
               : arena_printf(arena, "%s and %zu more", names.items[0], names.count - 1);
}

static const char *tell_ties(Arena *arena, const Field *field, const Method *method, size_t rounds) {
    if (rounds < 2) {
        return "One round cannot tell a lead from luck.";
    }
    const char *text = NULL;
    if (field->same.count) {
        text = arena_printf(arena, "It ties with %s, within %g%%.", name_some(arena, field->same),
                            100 * method->tolerance);
    }
    if (field->unclear.count) {
        text = text_append(arena, text, " ",
                           arena_printf(arena, "%zu rounds cannot tell it from %s.", rounds,
                                        name_some(arena, field->unclear)));
    }
    return text || !field->runner_up ? text
                                     : arena_printf(arena, "Nothing ties with it; the next is %s.",
                                                    with_figure(arena, field->runner_up));
}

static void say_against_baseline(Telling *telling, const CellResult *winner) {
    Verdict verdict = main_outcome(winner)->verdict;
    if (verdict == VERDICT_NONE) {
        return;
    }
    const char *factor = measures_speed(winner) ? gap_factor(telling->arena, winner) : NULL;
    if (factor) {
        telling_start(telling, arena_printf(telling->arena, "it is %s times %s ", factor,
                                            verdict == VERDICT_BETTER ? "as fast as" : "slower than"));
    } else {
        static const char *const phrases[] = {[VERDICT_SAME] = "it ties with ",
                                              [VERDICT_BETTER] = "it is better than ",
                                              [VERDICT_WORSE] = "it is worse than ",
                                              [VERDICT_UNCLEAR] = "it does not differ clearly from "};
        telling_start(telling, phrases[verdict]);
    }
    telling_name(telling, winner->baseline);
    telling_put(telling, " at ");
    telling_result(telling, winner->baseline,
                   verdict == VERDICT_BETTER && !factor ? gap_behind(telling->arena, winner) : NULL);
    telling_put(telling, ".");
}

void say_winner(Telling *telling, const ComparisonResult *comparison) {
    Arena *arena = telling->arena;
    const CellResult *winner = winner_of(comparison);
    Field field = survey(arena, comparison);
    if (!winner) {
        telling_start(telling, field.pending ? "the run is unfinished, and has no winner yet."
                                             : "no configuration gave a figure.");
        return;
    }
    telling_start(telling, arena_printf(arena, "the best of %zu%s is %s%s, with ", field.entrants,
                                        field.pending ? " so far" : "", winner->record->level,
                                        winner == comparison->baseline ? ", the baseline" : ""));
    telling_result(telling, winner, NULL);
    telling_put(telling, ".");
    say_against_baseline(telling, winner);
    const char *ties =
        tell_ties(arena, &field, &telling->experiment->method, main_outcome(winner)->estimate.rounds);
    size_t tie_count = field.same.count + field.unclear.count;
    if (ties && telling->detail < DETAIL_LEAST) {
        telling_start(telling, ties);
    } else if (tie_count > 0) {
        telling_start(telling, arena_printf(arena, "%zu more may be as good.", tie_count));
    }
    if (field.other_products.count && telling->detail < DETAIL_LEAST) {
        telling_start(
            telling,
            arena_printf(arena, "the best of %s %s.",
                         field.other_products.count == 1 ? "the other product is" : "the other products are",
                         wording_list(arena, field.other_products.items, field.other_products.count)));
    }
}
