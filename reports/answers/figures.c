/* Answers that tell figures, and claim no difference. */
#include "base/text.h"
#include "base/text_set.h"
#include "reports/answers/sentences.h"
#include "reports/wording/wording.h"

static const size_t most_levels[] = {
    [DETAIL_FULL] = 6, [DETAIL_BRIEF] = 5, [DETAIL_LEAST] = 3, [DETAIL_BARE] = 3};

/* `comparison` is given where the cell's context belongs to its name. */
static void put_end(Telling *telling, const CellResult *cell, const ComparisonResult *comparison,
                    bool has_level) {
    const char *context = comparison ? context_as_phrase(telling->arena, comparison) : NULL;
    telling_result(telling, cell, NULL);
    if (has_level) {
        telling_put(telling, " for ");
        telling_name(telling, cell);
    }
    PUT(telling, "%s%s", context ? " " : "", context ? context : "");
}

void say_figures(Telling *telling, const ComparisonResult *comparison) {
    Cells cells = measured_cells(telling->arena, comparison);
    if (!telling->experiment->variable) {
        telling_start(telling, arena_printf(telling->arena, "the %s is ",
                                            metric_in_words(telling->arena, cells.items[0])));
        telling->said_metric = true;
        telling_result(telling, cells.items[0], NULL);
    } else if (cells.count > most_levels[telling->detail]) {
        const CellResult *lowest = NULL;
        const CellResult *highest = NULL;
        extreme_cells(cells, &lowest, &highest);
        telling_start(telling, "the figures run from ");
        put_end(telling, lowest, NULL, true);
        telling_put(telling, " to ");
        put_end(telling, highest, NULL, true);
    } else {
        telling_start(telling, "");
        for (size_t i = 0; i < cells.count; i++) {
            telling_separate(telling, i, cells.count);
            telling_name(telling, cells.items[i]);
            telling_put(telling, verb_for(cells.items[i], 1));
            telling_result(telling, cells.items[i], NULL);
        }
    }
    telling_put(telling, ".");
}

static const ComparisonResult *comparison_of(const ExperimentResult *experiment, const CellResult *cell) {
    for (size_t c = 0; c < experiment->record->comparison_count; c++) {
        for (size_t i = 0; i < experiment->comparisons[c].record->cell_count; i++) {
            if (&experiment->comparisons[c].cells[i] == cell) {
                return &experiment->comparisons[c];
            }
        }
    }
    return NULL;
}

void say_all_figures(Telling *telling, const ExperimentResult *experiment) {
    Arena *arena = telling->arena;
    TextSet names = {0};
    Cells *levels = ARENA_EMPTY(arena, Cells);
    size_t count = 0;
    Cells all = {0};
    for (size_t c = 0; c < experiment->record->comparison_count; c++) {
        Cells cells = measured_cells(arena, &experiment->comparisons[c]);
        for (size_t i = 0; i < cells.count; i++) {
            size_t level = text_set_add(arena, &names, cells.items[i]->record->level);
            if (level == count) {
                *ARENA_PUSH(arena, levels, count) = (Cells){0};
            }
            *ARENA_PUSH(arena, levels[level].items, levels[level].count) = cells.items[i];
            *ARENA_PUSH(arena, all.items, all.count) = cells.items[i];
        }
    }
    if (count > 1 && count <= most_levels[telling->detail]) {
        telling_start(telling, "");
        for (size_t i = 0; i < count; i++) {
            telling_separate(telling, i, count);
            telling_name(telling, levels[i].items[0]);
            telling_put(telling, verb_for(levels[i].items[0], 1));
            telling_figures(telling, levels[i], false);
            telling_aside(telling, levels[i], NULL);
        }
        telling_put(telling, ".");
    } else if (count > 0) {
        const CellResult *lowest = NULL;
        const CellResult *highest = NULL;
        extreme_cells(all, &lowest, &highest);
        telling_start(telling, "the figures run from ");
        put_end(telling, lowest, comparison_of(experiment, lowest), count > 1);
        telling_put(telling, " to ");
        put_end(telling, highest, comparison_of(experiment, highest), count > 1);
        telling_put(telling, ".");
    }
}

void say_uncompared(Telling *telling, const ExperimentResult *experiment) {
    Cells all = {0};
    for (size_t c = 0; c < experiment->record->comparison_count; c++) {
        Cells cells = measured_cells(telling->arena, &experiment->comparisons[c]);
        for (size_t i = 0; i < cells.count; i++) {
            *ARENA_PUSH(telling->arena, all.items, all.count) = cells.items[i];
        }
    }
    if (all.count == 0) {
        return;
    }
    bool is_host = all.items[0]->record->traits.resource == RESOURCE_HOST_MEMORY;
    telling_start(telling, is_host ? "host memory gives " : "");
    telling_figures(telling, all, false);
    telling_put(telling, ".");
}
