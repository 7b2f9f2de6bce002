#include "reports/claims/expectations.h"

#include "base/text.h"
#include "base/units.h"
#include "reports/analysis/selection.h"
#include "reports/claims/requirements.h"

#include <math.h>
#include <string.h>

static const char *const check_result_names[CHECK_RESULT_COUNT] = {[CHECK_PASSED] = "passed",
                                                                   [CHECK_FAILED] = "failed",
                                                                   [CHECK_UNCHECKED] = "unchecked",
                                                                   [CHECK_LEFT_OUT] = "left out"};

typedef struct {
    double wanted; /* NAN if the expectation does not set this bound */
    bool is_minimum;
    bool is_share;
} Bound;

/* One entry of `expect` while it is checked. */
typedef struct {
    Arena *arena;
    Checks *checks;
    Check common; /* what all its checks share */
    const ExperimentRecord *experiment;
    const Expectation *entry;
} Checker;

static void add_check(const Checker *checker, const char *cell, const char *demand, CheckResult result,
                      const char *message) {
    Check *check = ARENA_PUSH(checker->arena, checker->checks->items, checker->checks->count);
    *check = checker->common;
    check->name = text_append(checker->arena, cell, ": ", demand);
    check->result = result;
    check->message = message;
}

static const char *spell(Arena *arena, const Bound *bound, const MetricResult *metric, double number) {
    return bound->is_share ? arena_printf(arena, "%.4g%%", 100 * number)
                           : units_format(arena, number, metric ? metric->record->unit : "");
}

static CheckResult judge_bound(Arena *arena, const Bound *bound, const MetricResult *metric,
                               const char **message) {
    double wanted = bound->wanted;
    const char *note = metric->above_limit ? "the value is above the limit" : metric->record->limit_note;
    if (bound->is_share && isnan(metric->limit)) {
        *message = arena_printf(arena, "no share: %s", note ? note : "the limit is unknown");
        return CHECK_UNCHECKED;
    }
    Estimate estimate = metric->outcome.estimate;
    double scale = bound->is_share ? metric->limit : 1;
    double value = estimate.value / scale;
    double low = estimate.low / scale;
    double high = estimate.high / scale;
    *message = spell(arena, bound, metric, value);
    if (low < wanted && wanted < high) {
        *message = arena_printf(arena, "%s; a close call, for the interval runs from %s to %s", *message,
                                spell(arena, bound, metric, low), spell(arena, bound, metric, high));
    }
    /* A bound holds where it is reached, whatever a change of unit did to the last bits. */
    double excess = bound->is_minimum ? value - wanted : wanted - value;
    return excess >= -1e-12 * fabs(wanted) ? CHECK_PASSED : CHECK_FAILED;
}

static CheckResult judge_verdict(Arena *arena, const char *const *wanted, const CellResult *cell,
                                 const LevelOutcome *outcome, const char **message) {
    const char *verdict = verdict_names[outcome->verdict];
    if (!verdict || !cell->baseline) {
        *message = cell_was_dropped(cell->record)
                       ? cell->record->reason
                       : "no verdict: that needs a baseline, and two rounds that both have";
        return CHECK_UNCHECKED;
    }
    *message = arena_printf(arena, "%s: %+.1f%% against %s", verdict, 100 * outcome->relative.value,
                            cell->baseline->record->level);
    return text_index(verdict, wanted) >= 0 ? CHECK_PASSED : CHECK_FAILED;
}

static void check_cell(const Checker *checker, const char *name, const CellResult *cell, bool judged) {
    Arena *arena = checker->arena;
    const Expectation *entry = checker->entry;
    const MetricResult *metric = selection_metric(&entry->selection, cell);
    const char *metric_name = metric ? metric->record->name : entry->selection.metric;
    const char *lack = selection_lack(arena, &entry->selection, cell);
    lack = lack ? lack : cell_shortfall(arena, checker->experiment, cell->record);
    const char *message = lack;
    const Bound bounds[] = {{.wanted = entry->min, .is_minimum = true},
                            {.wanted = entry->max},
                            {.wanted = entry->min_share, .is_minimum = true, .is_share = true},
                            {.wanted = entry->max_share, .is_share = true}};
    for (const Bound *bound = bounds; bound < bounds + COUNT_OF(bounds); bound++) {
        if (!isnan(bound->wanted)) {
            CheckResult result =
                lack || !metric ? CHECK_UNCHECKED : judge_bound(arena, bound, metric, &message);
            add_check(checker, name,
                      arena_printf(arena, "%s at %s %s%s", metric_name, bound->is_minimum ? "least" : "most",
                                   spell(arena, bound, metric, bound->wanted),
                                   bound->is_share ? " of the limit" : ""),
                      result, message);
        }
    }
    if (entry->verdicts.count > 0 && judged) {
        const char **wanted = ARENA_NEW(arena, const char *, entry->verdicts.count + 1);
        memcpy(wanted, entry->verdicts.items, entry->verdicts.count * sizeof *wanted);
        CheckResult result = lack || !metric ? CHECK_UNCHECKED
                                             : judge_verdict(arena, wanted, cell, &metric->outcome, &message);
        add_check(checker, name,
                  arena_printf(arena, "%s is %s", metric_name, text_join(arena, wanted, " or ")), result,
                  message);
    }
}

static bool sets_against(const ComparisonResult *comparison, const CellResult *baseline) {
    bool found = false;
    for (size_t i = 0; !found && i < comparison->record->cell_count; i++) {
        found = comparison->cells[i].baseline == baseline;
    }
    return found;
}

static void check_entry(const Checker *checker, const ExperimentResult *experiment) {
    const Selection *selection = &checker->entry->selection;
    const ExperimentRecord *record = experiment->record;
    bool names_level = record->variable && text_pairs_find(&selection->where, record->variable);
    size_t count_before = checker->checks->count;
    for (size_t c = 0; c < record->comparison_count; c++) {
        const ComparisonResult *comparison = &experiment->comparisons[c];
        for (size_t i = 0; i < comparison->record->cell_count; i++) {
            const CellResult *cell = &comparison->cells[i];
            const char *level = cell->record->level;
            if (selection_has_cell(selection, record, comparison->record, cell)) {
                check_cell(checker, selection_cell_name(checker->arena, record, comparison->record, level),
                           cell, names_level || cell->baseline || !sets_against(comparison, cell));
            }
        }
    }
    if (checker->checks->count == count_before) {
        bool left_out = selection->left_out;
        add_check(checker, selection_name(checker->arena, selection), "expectation",
                  left_out ? CHECK_LEFT_OUT : CHECK_UNCHECKED,
                  left_out ? "--set took these cells out" : "this run has no such cell");
    }
}

Checks expectations_check(Arena *arena, const RunRecord *run) {
    Checks checks = {0};
    for (size_t s = 0; s < run->scenario_count; s++) {
        const ScenarioRecord *scenario = &run->scenarios[s];
        requirements_check(arena, run->machine, scenario, &checks);
        for (size_t e = 0; e < scenario->experiment_count; e++) {
            const ExperimentRecord *experiment = &scenario->experiments[e];
            size_t count = experiment->claims.expectation_count;
            ExperimentResult result = count ? analyse_experiment(arena, experiment) : (ExperimentResult){0};
            for (size_t i = 0; i < count; i++) {
                Checker checker = {.arena = arena,
                                   .checks = &checks,
                                   .common = {.scenario = scenario->name, .experiment = experiment->name},
                                   .experiment = experiment,
                                   .entry = &experiment->claims.expectations[i]};
                check_entry(&checker, &result);
            }
        }
    }
    return checks;
}

const char *expectations_failure(Arena *arena, const Checks *checks) {
    size_t unmet = 0;
    for (size_t i = 0; i < checks->count; i++) {
        unmet += check_is_unmet(&checks->items[i]);
    }
    return unmet ? arena_printf(arena, "%zu of %zu check%s %s not met.", unmet, checks->count,
                                text_plural(checks->count), unmet == 1 ? "is" : "are")
                 : NULL;
}

const char *expectations_outcome(Arena *arena, const Checks *checks) {
    size_t passed = 0;
    for (size_t i = 0; i < checks->count; i++) {
        passed += checks->items[i].result == CHECK_PASSED;
    }
    const char *failure = expectations_failure(arena, checks);
    return failure ? failure
                   : arena_printf(arena, "%zu of %zu check%s passed%s.", passed, checks->count,
                                  text_plural(checks->count),
                                  passed < checks->count ? "; the rest were left out" : "");
}

void expectations_compose(Document *document, const RunRecord *run) {
    Arena *arena = document->arena;
    Checks checks = expectations_check(arena, run);
    if (checks.count == 0) {
        return;
    }
    document_add(document, BLOCK_SECTION, "Expectations");
    document_add_table(document, "lllll");
    DOCUMENT_ROW(document, "result", run->scenario_count > 1 ? "scenario" : NULL, "experiment", "check",
                 "found");
    for (const Check *check = checks.items; check < checks.items + checks.count; check++) {
        DOCUMENT_ROW(document, check_result_names[check->result],
                     run->scenario_count > 1 ? check->scenario : NULL, check->experiment, check->name,
                     check->message);
    }
    document_add(document, expectations_failure(arena, &checks) ? BLOCK_ALARM : BLOCK_ANSWER,
                 expectations_outcome(arena, &checks));
}
