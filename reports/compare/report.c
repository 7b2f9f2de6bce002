#include "reports/compare/report.h"

#include "base/json.h"
#include "base/text.h"
#include "base/units.h"
#include "reports/analysis/selection.h"
#include "reports/compare/diff.h"
#include "reports/compare/differences.h"
#include "reports/sections/overview.h"
#include "reports/wording/wording.h"

#include <math.h>
#include <stdlib.h>

/* Whether a side has several scenarios, so that a cell's name must say which is its own. */
static bool needs_scenarios(const RunComparison *comparison) {
    for (const Side *side = comparison->sides; side < comparison->sides + 2; side++) {
        const char *first = NULL;
        for (const RunRecord *run = side->runs; run < side->runs + side->run_count; run++) {
            first = !first && run->scenario_count ? run->scenarios->name : first;
            if (run->scenario_count > 1 ||
                (run->scenario_count && !text_equal(first, run->scenarios->name))) {
                return true;
            }
        }
    }
    return false;
}

static const char *name_of(Arena *arena, const RunCell *cell, bool with_scenario) {
    const char *values = selection_cell_name(arena, cell->experiment, cell->comparison, cell->record->level);
    const char *place =
        text_append(arena, with_scenario ? cell->scenario->name : NULL, "/", cell->experiment->name);
    place = cell->node ? text_append(arena, place, " on ", cell->node) : place;
    return values ? text_append(arena, place, ": ", values) : place;
}

static const char *figure_text(Arena *arena, Estimate estimate, const char *unit) {
    const char *value = units_format(arena, estimate.value, unit);
    double margin = estimate_margin(estimate);
    return isfinite(margin) ? arena_printf(arena, "%s ± %s", value, wording_percent(arena, margin)) : value;
}

static const char *change_text(Arena *arena, const LevelOutcome *outcome, const char *unit) {
    const double numbers[] = {outcome->change.value, outcome->change.low, outcome->change.high};
    const char *texts[3];
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        texts[i] = outcome->geometric ? wording_ratio(arena, numbers[i])
                                      : arena_printf(arena, "%s%s", numbers[i] < 0 ? "" : "+",
                                                     units_format(arena, numbers[i], unit));
    }
    const char *value = arena_printf(arena, "%s%s", texts[0], outcome->geometric ? "×" : "");
    return isnan(numbers[1]) ? value : arena_printf(arena, "%s [%s, %s]", value, texts[1], texts[2]);
}

static void add_pairs(Document *document, const RunComparison *comparison) {
    Arena *arena = document->arena;
    bool with_scenario = needs_scenarios(comparison);
    document_add_table(document, "llrrlll");
    DOCUMENT_ROW(document, "cell", "metric", "A, 95%", "B, 95%", "B against A");
    for (size_t i = 0; i < comparison->pair_count; i++) {
        const CellPair *pair = &comparison->pairs[i];
        const LevelOutcome *after = &pair->outcome.after;
        const char *unit = pair->metric->unit;
        const char *names[] = {name_of(arena, pair->cells[0], with_scenario),
                               name_of(arena, pair->cells[1], with_scenario)};
        bool disturbed = pair->cells[0]->record->disturbed_rounds || pair->cells[1]->record->disturbed_rounds;
        const char *dropped = cell_was_dropped(pair->cells[0]->record)   ? "only screened in A"
                              : cell_was_dropped(pair->cells[1]->record) ? "only screened in B"
                                                                         : NULL;
        DOCUMENT_ROW(document, names[0], pair->metric->name, figure_text(arena, pair->outcome.before, unit),
                     figure_text(arena, after->estimate, unit), change_text(arena, after, unit),
                     pair->outcome.regression ? "regression" : verdict_names[after->verdict],
                     dropped               ? dropped
                     : pair->is_too_coarse ? "too coarse"
                     : disturbed           ? "has disturbed rounds"
                                           : NULL);
        if (!text_equal(names[0], names[1])) {
            DOCUMENT_ROW(document, arena_printf(arena, "  in B: %s", names[1]));
        }
    }
}

static const char *remark_on_unclear(Arena *arena, const RunComparison *comparison) {
    for (size_t i = 0; i < comparison->pair_count && comparison->pair_count > 1; i++) {
        const CellPair *pair = &comparison->pairs[i];
        const LevelOutcome *after = &pair->outcome.after;
        double unchanged = after->geometric ? 1 : 0;
        if (after->verdict == VERDICT_UNCLEAR && !pair->is_too_coarse &&
            (after->change.low > unchanged || after->change.high < unchanged)) {
            return arena_printf(
                arena,
                "A cell can be unclear though its interval shows a change: among %zu cells that "
                "happens by chance, so a verdict asks for more.",
                comparison->pair_count);
        }
    }
    return NULL;
}

static const char *summary_of(Arena *arena, const RunComparison *comparison) {
    size_t counts[VERDICT_COUNT] = {0};
    for (size_t i = 0; i < comparison->pair_count; i++) {
        counts[comparison->pairs[i].outcome.after.verdict]++;
    }
    const char *list = NULL;
    for (size_t i = 0; i < VERDICT_COUNT; i++) {
        const char *name =
            verdict_names[i] ? verdict_names[i] : "without a verdict, which takes two rounds in each run";
        list =
            counts[i] ? text_append(arena, list, ", ", arena_printf(arena, "%zu %s", counts[i], name)) : list;
    }
    return arena_printf(arena, "%zu cell%s of B against A: %s.", comparison->pair_count,
                        text_plural(comparison->pair_count), list ? list : "none");
}

/* The factor by which B is worse, or 1 where differences stand in for ratios. */
static double severity_of(const CellPair *pair) {
    const LevelOutcome *after = &pair->outcome.after;
    return after->geometric ? fmax(after->change.value, 1 / after->change.value) : 1;
}

static int worst_first(const void *a, const void *b) {
    const CellPair *left = *(const CellPair *const *)a;
    const CellPair *right = *(const CellPair *const *)b;
    double gap = severity_of(right) - severity_of(left);
    return gap != 0 ? (gap > 0) - (gap < 0) : (left > right) - (left < right);
}

static void add_regressions(Document *document, const RunComparison *comparison) {
    enum { MOST_NAMED = 10 };
    Arena *arena = document->arena;
    const CellPair **pairs = ARENA_EMPTY(arena, const CellPair *);
    size_t count = 0;
    for (size_t i = 0; i < comparison->pair_count; i++) {
        if (comparison->pairs[i].outcome.regression) {
            *ARENA_PUSH(arena, pairs, count) = &comparison->pairs[i];
        }
    }
    if (count == 0) {
        return;
    }
    qsort(pairs, count, sizeof(const CellPair *), worst_first);
    DOCUMENT_PRINTF(document, BLOCK_ALARM, "%zu regression%s: worse beyond the tolerance.", count,
                    text_plural(count));
    bool with_scenario = needs_scenarios(comparison);
    for (size_t i = 0; i < count && i < MOST_NAMED; i++) {
        const UnpairedOutcome *outcome = &pairs[i]->outcome;
        const MetricRecord *metric = pairs[i]->metric;
        DOCUMENT_PRINTF(document, BLOCK_ITEM, "%s: %s %s from %s to %s, %s",
                        name_of(arena, pairs[i]->cells[0], with_scenario), metric->name,
                        metric->higher_is_better ? "fell" : "rose",
                        units_format(arena, outcome->before.value, metric->unit),
                        units_format(arena, outcome->after.estimate.value, metric->unit),
                        change_text(arena, &outcome->after, metric->unit));
    }
    if (count > MOST_NAMED) {
        DOCUMENT_PRINTF(document, BLOCK_ITEM, "And %zu smaller, in the table.", count - MOST_NAMED);
    }
}

static const char *entry_of(const char *value) {
    return diff_suits(value) ? "see below" : value;
}

static void add_differences(Document *document, Differences differences) {
    document_add(document, BLOCK_SECTION, "Conditions that differ");
    if (differences.count == 0) {
        document_add(document, BLOCK_PARAGRAPH, "None of those that were recorded.");
        return;
    }
    document_add_table(document, "lll");
    DOCUMENT_ROW(document, "condition", "A", "B");
    for (size_t i = 0; i < differences.count; i++) {
        const Difference *difference = &differences.items[i];
        DOCUMENT_ROW(document, difference->name, entry_of(difference->values[0]),
                     entry_of(difference->values[1]));
    }
    for (size_t i = 0; i < differences.count; i++) {
        if (differences.items[i].diff) {
            DOCUMENT_PRINTF(document, BLOCK_CAPTION, "%s, from A (-) to B (+):", differences.items[i].name);
            document_add(document, BLOCK_CODE, differences.items[i].diff);
        }
    }
    if (differences.cause_count > 1) {
        DOCUMENT_PRINTF(
            document, BLOCK_ALARM,
            "Warning: more than one condition differs (%s), so a change cannot be put down to any one "
            "of them. Change one at a time.",
            wording_list(document->arena, differences.causes, differences.cause_count));
    }
}

static const RunCell *either(const Unpaired *unpaired) {
    return unpaired->cells[0] ? unpaired->cells[0] : unpaired->cells[1];
}

/* Every cell that failed or was skipped, but only the first of those that one run lacks or tuning ruled out.
 */
static void add_unpaired(Document *document, const RunComparison *comparison) {
    enum { MOST_LONE_CELLS = 8 };
    if (comparison->unpaired_count == 0) {
        return;
    }
    document_add(document, BLOCK_SECTION, "Not compared");
    document_add_table(document, "ll");
    DOCUMENT_ROW(document, "cell", "why");
    bool with_scenario = needs_scenarios(comparison);
    size_t lone = 0;
    bool any_ruled_out = false;
    for (size_t i = 0; i < comparison->unpaired_count; i++) {
        const Unpaired *unpaired = &comparison->unpaired[i];
        any_ruled_out |= unpaired->is_routine && unpaired->cells[0] && unpaired->cells[1];
        if (!unpaired->is_routine || lone++ < MOST_LONE_CELLS) {
            DOCUMENT_ROW(document, name_of(document->arena, either(unpaired), with_scenario),
                         unpaired->reason);
        }
    }
    if (lone > MOST_LONE_CELLS) {
        DOCUMENT_PRINTF(
            document, BLOCK_PARAGRAPH, "And %zu more %s; --format json lists all.", lone - MOST_LONE_CELLS,
            any_ruled_out ? "that tuning ruled out, or that are in one run only" : "in one run only");
    }
}

static const char *title_of(Arena *arena, const Side *side) {
    const char *latest = overview_heading(arena, side_latest(side));
    return side->run_count > 1 ? arena_printf(arena, "A batch of %zu runs, up to %s", side->run_count, latest)
                               : latest;
}

static const char *heading_of(Arena *arena, const Side sides[2]) {
    const char *a = overview_subject(arena, sides[0].runs, sides[0].run_count);
    const char *b = overview_subject(arena, sides[1].runs, sides[1].run_count);
    return arena_printf(arena, "Two %s compared: %s",
                        sides[0].run_count + sides[1].run_count > 2 ? "sets of runs" : "runs",
                        text_equal(a, b) ? a : text_append(arena, a, ", then ", b));
}

static const char *warn_of_shared_runs(Arena *arena, const Side sides[2]) {
    TextSet uuids = {0};
    for (size_t i = 0; i < 2; i++) {
        for (size_t r = 0; r < sides[i].run_count; r++) {
            text_set_add(arena, &uuids, sides[i].runs[r].uuid);
        }
    }
    size_t total = sides[0].run_count + sides[1].run_count;
    size_t shared = total - uuids.count;
    if (shared && total > 2) {
        return arena_printf(arena, "A and B have %zu run%s in common, whose cells cannot differ.", shared,
                            text_plural(shared));
    }
    return shared ? "A and B are the same run; `gpuexp runs` lists the others." : NULL;
}

static const char *warn_of_part(Arena *arena, const Side *side, char letter) {
    const BatchRecord *batch = side->runs->batch;
    return !side->is_batch && batch && batch->shards > 1
               ? arena_printf(
                     arena,
                     "%c is only shard %zu of %zu; a database's name alone stands for its whole batch.",
                     letter, batch->shard, batch->shards)
               : NULL;
}

static const char *warn_of_unchecked_results(const RunComparison *comparison) {
    for (size_t i = 0; i < comparison->pair_count; i++) {
        if (comparison->pairs[i].cells[1]->record->traits.checks_baseline) {
            return "Comparing two runs does not check results, so B may be faster and wrong. To check them, "
                   "make "
                   "the old and the new source levels of one run, with the old one as its baseline.";
        }
    }
    return NULL;
}

static const char *warn_of_timers(Arena *arena, const RunComparison *comparison) {
    size_t count = 0;
    for (size_t i = 0; i < comparison->pair_count; i++) {
        count += comparison->pairs[i].by_events;
    }
    return count ? arena_printf(
                       arena,
                       "CUPTI did not time both sides of %zu cell%s, so both figures are those of CUDA "
                       "events, with the events' own cost in them.",
                       count, text_plural(count))
                 : NULL;
}

static bool has_run(const Side *side, const char *uuid) {
    bool found = false;
    for (size_t r = 0; !found && r < side->run_count; r++) {
        found = text_equal(side->runs[r].uuid, uuid);
    }
    return found;
}

/* Scenarios that were run one by one into a database are no batch, so only the last of them is compared. */
static const char *warn_of_other_runs(Arena *arena, const Side sides[2], size_t index) {
    const Side *side = &sides[index];
    size_t count = 0;
    for (size_t i = 0; side->stored_count > side->run_count && i < side->stored_count; i++) {
        count += !has_run(&sides[0], side->stored[i].uuid) && !has_run(&sides[1], side->stored[i].uuid);
    }
    return count ? arena_printf(
                       arena,
                       "%c leaves out %zu earlier run%s of %s. To compare several scenarios, give them "
                       "to one `gpuexp run`, or join their runs with `gpuexp merge --sweep`.",
                       "AB"[index], count, text_plural(count), side -> database)
                 : NULL;
}

static const char *warn_of_coarse_values(Arena *arena, const RunComparison *comparison) {
    size_t count = 0;
    for (size_t i = 0; i < comparison->pair_count; i++) {
        count += comparison->pairs[i].is_too_coarse;
    }
    return count ? arena_printf(arena,
                                "In %zu unclear cell%s, the values come in steps that are wider than the "
                                "tolerance, so a regression of one step cannot be seen. More rounds will not "
                                "help: print more digits, or time more work in each repetition.",
                                count, text_plural(count))
                 : NULL;
}

/* Where no cell has a verdict, the summary says so. */
static const char *warn_of_single_rounds(Arena *arena, const RunComparison *comparison) {
    size_t count = comparison->pair_count - comparison->judged;
    return count && comparison->judged
               ? arena_printf(arena,
                              "With only one round in A or B, %zu cell%s cannot show a regression, however "
                              "large; `--rounds 5` gives every cell a verdict.",
                              count, text_plural(count))
               : NULL;
}

/* What a reader must know before trusting the verdicts. */
static TextList warnings_of(Arena *arena, const RunComparison *comparison) {
    const char *const *unfinished = comparison->unfinished;
    const char *const candidates[] = {
        unfinished[0] ? text_append(arena, "A is unfinished.", " ", unfinished[0]) : NULL,
        unfinished[1] ? text_append(arena, "B is unfinished.", " ", unfinished[1]) : NULL,
        warn_of_part(arena, &comparison->sides[0], 'A'),
        warn_of_part(arena, &comparison->sides[1], 'B'),
        warn_of_shared_runs(arena, comparison->sides),
        warn_of_unchecked_results(comparison),
        warn_of_timers(arena, comparison),
        warn_of_other_runs(arena, comparison->sides, 0),
        warn_of_other_runs(arena, comparison->sides, 1),
        warn_of_single_rounds(arena, comparison),
        warn_of_coarse_values(arena, comparison),
    };
    TextList warnings = {0};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        if (candidates[i]) {
            *ARENA_PUSH(arena, warnings.items, warnings.count) = candidates[i];
        }
    }
    return warnings;
}

void compare_report_compose(Document *document, const RunComparison *comparison) {
    Arena *arena = document->arena;
    const Side *sides = comparison->sides;
    document_add(document, BLOCK_TITLE, heading_of(arena, sides));
    for (size_t i = 0; i < 2; i++) {
        DOCUMENT_PRINTF(document, BLOCK_ITEM, "%c: %s (%s)", "AB"[i], title_of(arena, &sides[i]),
                        sides[i].database);
    }
    add_regressions(document, comparison);
    if (comparison->broken) {
        DOCUMENT_PRINTF(
            document, BLOCK_ALARM,
            "%zu of the cells that A measured failed or did not finish in B: see \"Not compared\".",
            comparison->broken);
    }
    Differences differences = differences_find(arena, comparison);
    const char *summary = summary_of(arena, comparison);
    DOCUMENT_PRINTF(
        document, BLOCK_ANSWER, differences.cause_count ? "%s What differs: %s." : "%s%s", summary,
        differences.cause_count ? wording_list(arena, differences.causes, differences.cause_count) : "");
    TextList warnings = warnings_of(arena, comparison);
    for (size_t i = 0; i < warnings.count; i++) {
        DOCUMENT_PRINTF(document, BLOCK_ALARM, "Warning: %s", warnings.items[i]);
    }
    if (comparison->pair_count) {
        add_pairs(document, comparison);
        document_add(document, BLOCK_PARAGRAPH, remark_on_unclear(arena, comparison));
    }
    add_differences(document, differences);
    add_unpaired(document, comparison);
}

static void put_text(json_t *object, const char *key, const char *text) {
    json_object_set_new(object, key, json_null());
    json_put_text(object, key, text);
}

static void put_number(json_t *object, const char *key, double number) {
    json_object_set_new(object, key, isfinite(number) ? json_real(number) : json_null());
}

static void put_estimate(Arena *arena, json_t *object, const char *key, Estimate estimate, bool applies) {
    put_number(object, key, applies ? estimate.value : (double)NAN);
    put_number(object, arena_printf(arena, "%s_low", key), applies ? estimate.low : (double)NAN);
    put_number(object, arena_printf(arena, "%s_high", key), applies ? estimate.high : (double)NAN);
}

static json_t *add_object(json_t *root, const char *list) {
    json_t *object = json_object();
    json_array_append_new(json_object_get(root, list), object);
    return object;
}

static json_t *add_cell(json_t *root, const char *list, const RunCell *cell) {
    json_t *object = add_object(root, list);
    put_text(object, "scenario", cell->scenario->name);
    put_text(object, "experiment", cell->experiment->name);
    put_text(object, "workload", cell->record->workload);
    put_text(object, "level", cell->record->level);
    json_object_set(object, "params", cell->record->params);
    put_text(object, "node", cell->node);
    return object;
}

static void add_pair(Arena *arena, json_t *root, const CellPair *pair) {
    const LevelOutcome *after = &pair->outcome.after;
    json_t *object = add_cell(root, "cells", pair->cells[0]);
    put_text(object, "metric", pair->metric->name);
    put_text(object, "unit", pair->metric->unit);
    put_estimate(arena, object, "a", pair->outcome.before, true);
    put_estimate(arena, object, "b", after->estimate, true);
    put_estimate(arena, object, "ratio", after->change, after->geometric);
    put_estimate(arena, object, "difference", after->change, !after->geometric);
    put_text(object, "verdict", verdict_names[after->verdict]);
    json_object_set_new(object, "regression", json_boolean(pair->outcome.regression));
}

static void put_side(json_t *object, const Side *side, const char *unfinished) {
    const RunRecord *latest = side_latest(side);
    put_text(object, "database", side->database);
    json_object_set_new(object, "run", json_integer(latest->id));
    put_text(object, "host", latest->host);
    json_t *runs = json_array();
    for (size_t i = 0; i < side->run_count; i++) {
        json_array_append_new(runs, json_integer(side->runs[i].id));
    }
    json_object_set_new(object, "runs", runs);
    put_text(object, "unfinished", unfinished);
}

json_t *compare_report_json(Arena *arena, const RunComparison *comparison) {
    json_t *root = arena_json(arena, json_pack("{s{} s{} s[] s[] s[] s[] s[]}", "a", "b", "cells",
                                               "not_compared", "differences", "causes", "warnings"));
    for (size_t i = 0; i < 2; i++) {
        put_side(json_object_get(root, i ? "b" : "a"), &comparison->sides[i], comparison->unfinished[i]);
    }
    for (size_t i = 0; i < comparison->pair_count; i++) {
        add_pair(arena, root, &comparison->pairs[i]);
    }
    for (size_t i = 0; i < comparison->unpaired_count; i++) {
        const Unpaired *unpaired = &comparison->unpaired[i];
        put_text(add_cell(root, "not_compared", either(unpaired)), "reason", unpaired->reason);
    }
    Differences differences = differences_find(arena, comparison);
    for (size_t i = 0; i < differences.count; i++) {
        json_t *object = add_object(root, "differences");
        put_text(object, "condition", differences.items[i].name);
        put_text(object, "a", differences.items[i].values[0]);
        put_text(object, "b", differences.items[i].values[1]);
        const char *diff = differences.items[i].diff;
        json_object_set_new(object, "diff", json_string(diff)); /* NULL adds nothing */
    }
    for (size_t i = 0; i < differences.cause_count; i++) {
        json_array_append_new(json_object_get(root, "causes"), json_string(differences.causes[i]));
    }
    TextList warnings = warnings_of(arena, comparison);
    for (size_t i = 0; i < warnings.count; i++) {
        json_array_append_new(json_object_get(root, "warnings"),
                              json_string(text_printable(arena, warnings.items[i])));
    }
    return root;
}
