/* What an answer must add so as not to mislead. */
#include "base/text.h"
#include "base/text_set.h"
#include "reports/answers/sentences.h"
#include "reports/wording/wording.h"

/* Cells of several comparisons, of which each level is kept once. */
typedef struct {
    TextSet names;
    Cells cells;
} Levels;

static void add_level(Arena *arena, Levels *levels, const CellResult *cell) {
    if (text_set_add(arena, &levels->names, cell->record->level) == levels->cells.count) {
        *ARENA_PUSH(arena, levels->cells.items, levels->cells.count) = cell;
    }
}

static void say_unpaired(Telling *telling, const ComparisonResult *comparison, Cells unpaired) {
    static const char *const fates[] = {[CELL_PENDING] = "has not run",
                                        [CELL_OK] = "shares no round with it",
                                        [CELL_SKIPPED] = "was skipped",
                                        [CELL_FAILED] = "failed"};
    telling_start(telling, "there is no ratio for ");
    telling_names(telling, unpaired, "and");
    if (unpaired.count > 1 && !comparison->baseline) {
        telling_put(telling, ": the level before has no figure to pair with.");
        return;
    }
    const CellResult *baseline = unpaired.items[0]->baseline;
    telling_put(telling, ": the baseline, ");
    telling_name(telling, baseline);
    PUT(telling, ", %s.", fates[baseline->record->status]);
}

void say_missing_verdicts(Telling *telling, const ComparisonResult *comparison) {
    Cells cells = measured_cells(telling->arena, comparison);
    Cells by_pairs[2] = {0}; /* those with no round beside their baseline, and with one */
    bool any_baseline = false;
    for (size_t i = 0; i < cells.count; i++) {
        const CellResult *cell = cells.items[i];
        size_t pairs = main_outcome(cell)->change.rounds;
        any_baseline = any_baseline || cell->baseline;
        if (cell->baseline && pairs < COUNT_OF(by_pairs)) {
            *ARENA_PUSH(telling->arena, by_pairs[pairs].items, by_pairs[pairs].count) = cell;
        }
    }
    /* Where the whole experiment has one round, the report says so once. */
    bool has_rounds = telling->experiment->round_count > 1;
    if (by_pairs[1].count > 0 && has_rounds) {
        telling_start(telling, "one round gives no verdict on ");
        telling_names(telling, by_pairs[1], "and");
        telling_put(telling, ".");
    }
    if (by_pairs[0].count > 0) {
        say_unpaired(telling, comparison, by_pairs[0]);
    } else if (!any_baseline && cells.count > 1 && has_rounds && !comparison->tuned) {
        telling_start(telling, "without a baseline there is no verdict.");
    }
}

/* How often a level is repeated is no setting of the work. */
static void add_changed_keys(Arena *arena, json_t *one, const json_t *other, TextSet *keys) {
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach(one, key, value) {
        if (!json_equal(value, json_object_get(other, key)) && !method_key_fits_level(key)) {
            text_set_add(arena, keys, key);
        }
    }
}

typedef struct {
    size_t comparisons;
    Levels compared;
    Levels confounded; /* those of them that differ from their baseline in several settings */
    TextSet settings;
    bool mixes_workloads;
    Levels warned;
    Levels host_bound;
    Levels reversed; /* of a pair whose wall times lie the other way round, the one that ends later */
} Doubts;

static void examine(Arena *arena, const CellResult *cell, Doubts *doubts) {
    if (cell->warnings) {
        add_level(arena, &doubts->warned, cell);
    }
    if (is_bound_by_launching(cell)) {
        add_level(arena, &doubts->host_bound, cell);
    }
    if (wall_time_disagrees(cell)) {
        add_level(arena, &doubts->reversed,
                  main_outcome(cell)->verdict == VERDICT_BETTER ? cell : cell->baseline);
    }
    if (!cell->baseline || !has_figure(cell->baseline) || cell->record->traits.product) {
        return;
    }
    const CellRecord *baseline = cell->baseline->record;
    TextSet keys = {0};
    add_changed_keys(arena, cell->record->differs, baseline->differs, &keys);
    add_changed_keys(arena, baseline->differs, cell->record->differs, &keys);
    add_level(arena, &doubts->compared, cell);
    if (keys.count > 1) {
        add_level(arena, &doubts->confounded, cell);
        doubts->mixes_workloads |= !text_equal(cell->record->workload, baseline->workload);
        for (size_t i = 0; i < keys.count; i++) {
            text_set_add(arena, &doubts->settings, keys.items[i]);
        }
    }
}

static void say_confounded(Telling *telling, const Doubts *doubts) {
    Cells cells = doubts->confounded.cells;
    if (cells.count == doubts->compared.cells.count) {
        telling_start(telling, "the levels differ");
    } else {
        telling_start(telling, "");
        telling_names(telling, cells, "and");
        telling_put(telling, cells.count == 1 ? " differs" : " differ");
        if (cells.count == 1) {
            telling_put(telling, " from ");
            telling_name(telling, cells.items[0]->baseline);
        }
    }
    if (doubts->mixes_workloads) {
        telling_put(telling, " in the whole workload.");
        return;
    }
    telling_put(telling, " in several settings");
    if (telling->detail < DETAIL_LEAST || doubts->settings.count == 2) {
        PUT(telling, " (%s)", wording_list(telling->arena, doubts->settings.items, doubts->settings.count));
    }
    telling_put(telling, telling->detail == DETAIL_FULL ? ", so a gap may come from any of them." : ".");
}

static void say_host_bound(Telling *telling, const Doubts *doubts) {
    Cells bound = doubts->host_bound.cells;
    if (bound.count > 0) {
        telling_start(telling, "that is the GPU's time: Python's launching bounds ");
        telling_names(telling, telling->experiment->variable ? bound : (Cells){0}, "and");
        telling_put(telling, telling->experiment->variable ? "." : "the call.");
    }
    if (doubts->reversed.cells.count > 0) {
        telling_start(telling, "by wall time, ");
        telling_names(telling, doubts->reversed.cells, "and");
        telling_put(telling, doubts->compared.cells.count == 1 && doubts->comparisons == 1
                                 ? " is the slower one."
                                 : " can be the slower one.");
    }
}

void say_doubts(Telling *telling, const ComparisonResult *comparisons, size_t count) {
    Doubts doubts = {.comparisons = count};
    for (const ComparisonResult *comparison = comparisons; comparison < comparisons + count; comparison++) {
        Cells cells = measured_cells(telling->arena, comparison);
        for (size_t i = 0; i < cells.count; i++) {
            examine(telling->arena, cells.items[i], &doubts);
        }
    }
    if (doubts.confounded.cells.count > 0 && !comparisons->tuned) {
        say_confounded(telling, &doubts);
    }
    say_host_bound(telling, &doubts);
    if (doubts.warned.cells.count > 0) {
        telling_start(telling, telling->experiment->variable ? "the results of " : "the results");
        telling_names(telling, telling->experiment->variable ? doubts.warned.cells : (Cells){0}, "and");
        telling_put(telling, " may be wrong: see the warning under the table.");
    }
}

static void say_gap(Telling *telling, const ExperimentResult *experiment, CellStatus status) {
    static const char *const fates[][2] = {[CELL_PENDING] = {"has not run", "have not run"},
                                           [CELL_SKIPPED] = {"was skipped", "were skipped"},
                                           [CELL_FAILED] = {"failed", "failed"}};
    Levels levels = {0};
    TextSet reasons = {0};
    size_t count = 0;
    size_t total = 0;
    for (size_t c = 0; c < experiment->record->comparison_count; c++) {
        const ComparisonResult *comparison = &experiment->comparisons[c];
        for (size_t i = 0; i < comparison->record->cell_count; i++, total++) {
            const CellResult *cell = &comparison->cells[i];
            if (cell->record->status == status && !cell_is_excused(comparison->record, cell->record)) {
                add_level(telling->arena, &levels, cell);
                text_set_add(telling->arena, &reasons, cell->record->reason);
                count++;
            }
        }
    }
    if (count == 0) {
        return;
    }
    if (count == total) {
        telling_start(telling, status == CELL_PENDING ? "not run yet" : cell_status_names[status]);
    } else if (experiment->record->variable &&
               count == levels.cells.count * experiment->record->comparison_count) {
        telling_start(telling, "");
        telling_names(telling, levels.cells, "and");
        PUT(telling, " %s", fates[status][levels.cells.count > 1]);
    } else {
        telling_start(telling, arena_printf(telling->arena, "%zu of %zu cells %s", count, total,
                                            fates[status][count > 1]));
    }
    const char *reason = levels.cells.items[0]->record->reason;
    if (reason && (count == total || telling->detail < DETAIL_LEAST)) {
        PUT(telling, "%s: %s", reasons.count > 1 ? ", for one" : "", reason);
    }
    telling_put(telling, ".");
}

void say_gaps(Telling *telling, const ExperimentResult *experiment) {
    say_gap(telling, experiment, CELL_FAILED);
    say_gap(telling, experiment, CELL_SKIPPED);
    say_gap(telling, experiment, CELL_PENDING);
}
