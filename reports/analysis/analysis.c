#include "reports/analysis/analysis.h"

#include "base/json.h"
#include "base/text.h"
#include "base/text_set.h"
#include "reports/wording/wording.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A nominal limit and a timer can each be off by about 1%, so a value must pass its limit by 2% to count. */
static const double clearly_above_limit = 1.02;

/* An arithmetic peak holds at the data sheet's boost clock, and cards may run faster: a GeForce often by a
 * fifth. Up to this factor a figure keeps its share, which then passes 100%. */
static const double clearly_above_boost = 1.3;

/* The cell's metric that is compared with `wanted`, which is NULL for the main ones. */
static MetricResult *counterpart(const CellResult *cell, const MetricRecord *wanted) {
    for (size_t m = 0; m < cell->record->metric_count; m++) {
        const MetricRecord *metric = &cell->record->metrics[m];
        if (!wanted || (text_equal(metric->name, wanted->name) && text_equal(metric->unit, wanted->unit))) {
            return &cell->metrics[m];
        }
    }
    return NULL;
}

static MetricResult metric_result(const MetricRecord *metric, LevelOutcome outcome) {
    double value = outcome.estimate.value;
    bool known = metric->limit > 0 && isfinite(metric->limit) && isfinite(value);
    bool follows_clock = metric->limit == metric->traits.roofline.compute_peak;
    bool above = known && value > (follows_clock ? clearly_above_boost : clearly_above_limit) * metric->limit;
    double limit = known && !above ? metric->limit : (double)NAN;
    return (MetricResult){metric, outcome, limit, value / limit, above, NULL};
}

/* The baseline for the cell's metric `wanted`, or NO_BASELINE if it needs none. Main metrics are compared
 * with each other whatever their names, so a further metric is never compared with the baseline's main one.
 */
static size_t baseline_for(const CellResult *cell, const MetricRecord *wanted, const MetricResult *result) {
    bool taken = wanted && cell->baseline && counterpart(cell->baseline, wanted) == cell->baseline->metrics;
    return taken || result->record || !cell->baseline ? NO_BASELINE : cell->record->baseline;
}

/* Fills the results of one metric in every cell. One that is filled already, because it is its cell's
 * main metric, serves only as a baseline. */
static void analyse_metric(ComparisonResult *comparison, const MetricRecord *wanted, size_t round_count,
                           double tolerance) {
    Arena scratch = {0};
    size_t count = comparison->record->cell_count;
    Series *series = ARENA_NEW(&scratch, Series, count);
    LevelOutcome *outcomes = ARENA_NEW(&scratch, LevelOutcome, count);
    for (size_t i = 0; i < count; i++) {
        const CellResult *cell = &comparison->cells[i];
        const MetricResult *result = counterpart(cell, wanted);
        if (result && cell->record->status == CELL_OK) {
            const MetricRecord *metric = &cell->record->metrics[result - cell->metrics];
            series[i] = (Series){metric->rounds, baseline_for(cell, wanted, result), metric->higher_is_better,
                                 metric->resolution, metric->slices};
        }
    }
    estimate_levels(series, count, round_count, tolerance, outcomes);
    for (size_t i = 0; i < count; i++) {
        const CellResult *cell = &comparison->cells[i];
        MetricResult *result = counterpart(cell, wanted);
        if (result && !result->record) {
            *result = metric_result(&cell->record->metrics[result - cell->metrics], outcomes[i]);
        }
    }
    arena_clear(&scratch);
}

static void analyse_other_metrics(ComparisonResult *comparison, const CellResult *cell, size_t round_count,
                                  double tolerance) {
    for (size_t m = 1; m < cell->record->metric_count; m++) {
        const MetricRecord *metric = &cell->record->metrics[m];
        if (!cell->metrics[m].record) {
            analyse_metric(comparison, metric, round_count, tolerance);
        }
        /* A metric that is still unfilled has the name of an earlier one in its cell. It gets no baseline. */
        if (!cell->metrics[m].record) {
            Series alone = {cell->record->status == CELL_OK ? metric->rounds : NULL, NO_BASELINE, true,
                            .resolution = metric->resolution};
            LevelOutcome outcome;
            estimate_levels(&alone, 1, round_count, tolerance, &outcome);
            cell->metrics[m] = metric_result(metric, outcome);
        }
    }
}

static const CellResult *common_baseline(const CellResult *cells, size_t count) {
    const CellResult *common = NULL;
    for (size_t i = 0; i < count; i++) {
        if (common && cells[i].baseline && cells[i].baseline != common) {
            return NULL;
        }
        common = cells[i].baseline ? cells[i].baseline : common;
    }
    return common;
}

static void rank(ComparisonResult *comparison, size_t round_count, double tolerance) {
    Arena scratch = {0};
    size_t count = comparison->record->cell_count;
    Series *series = ARENA_NEW(&scratch, Series, count);
    Ranking *rankings = ARENA_NEW(&scratch, Ranking, count);
    for (size_t i = 0; i < count; i++) {
        const CellResult *cell = &comparison->cells[i];
        const MetricRecord *metric = cell->record->metrics;
        if (has_full_figure(cell) && (cell->record->traits.product || cell != comparison->baseline)) {
            series[i] = (Series){metric->rounds, NO_BASELINE, metric->higher_is_better, metric->resolution,
                                 metric->slices};
        }
    }
    ranking_find(series, count, round_count, tolerance, rankings);
    CellResult *leader = NULL; /* of the product at hand, whose configurations stand side by side */
    for (CellResult *cell = comparison->cells; cell < comparison->cells + count; cell++) {
        const char *product = cell->record->traits.product;
        cell->ranking = rankings[cell - comparison->cells];
        leader = leader && text_equal(leader->record->traits.product, product) ? leader : NULL;
        if (product && cell->ranking.rank && (!leader || cell->ranking.rank < leader->ranking.rank)) {
            (leader ? leader : cell)->leads_product = false;
            leader = cell;
            leader->leads_product = true;
        }
    }
    arena_clear(&scratch);
}

static const json_t *last_condition(Arena *arena, const CellRecord *cell, size_t round_count,
                                    const char *key) {
    const json_t *found = NULL;
    for (size_t round = cell->conditions ? round_count : 0; !found && round-- > 0;) {
        /* Parsing is slow, so JSON in which the key cannot be is passed over. */
        if (cell->conditions[round] && strstr(cell->conditions[round], key)) {
            found = json_object_get(arena_json(arena, cell_conditions(cell, round)), key);
        }
    }
    return found;
}

/* The trait spares the search through the conditions of all other cells. */
static const json_t *warnings_of(Arena *arena, const CellRecord *cell, size_t round_count) {
    const json_t *warnings = cell->traits.checks_baseline && cell->status == CELL_OK
                                 ? last_condition(arena, cell, round_count, "warnings")
                                 : NULL;
    return json_array_size(warnings) ? warnings : NULL;
}

ComparisonResult analyse_comparison(Arena *arena, const ComparisonRecord *comparison, size_t round_count,
                                    double tolerance) {
    size_t count = comparison->cell_count;
    ComparisonResult result = {.record = comparison,
                               .context = wording_settings(arena, comparison->context),
                               .cells = ARENA_NEW(arena, CellResult, count)};
    for (size_t i = 0; i < count; i++) {
        const CellRecord *cell = &comparison->cells[i];
        bool compared = cell->baseline < count && cell->baseline != i && !cell_was_dropped(cell);
        result.cells[i] = (CellResult){cell, compared ? &result.cells[cell->baseline] : NULL,
                                       .metrics = ARENA_NEW(arena, MetricResult, cell->metric_count),
                                       .warnings = warnings_of(arena, cell, round_count)};
        result.tuned = result.tuned || cell->traits.product;
    }
    result.baseline = common_baseline(result.cells, count);
    analyse_metric(&result, NULL, round_count, tolerance);
    for (size_t i = 0; i < count; i++) {
        analyse_other_metrics(&result, &result.cells[i], round_count, tolerance);
        result.measured += has_figure(&result.cells[i]);
    }
    if (result.tuned) {
        rank(&result, round_count, tolerance);
    }
    return result;
}

ExperimentResult analyse_experiment(Arena *arena, const ExperimentRecord *experiment) {
    ExperimentResult result = {experiment, ARENA_NEW(arena, ComparisonResult, experiment->comparison_count),
                               NULL};
    for (size_t c = 0; c < experiment->comparison_count; c++) {
        result.comparisons[c] = analyse_comparison(arena, &experiment->comparisons[c],
                                                   experiment->round_count, experiment->method.tolerance);
    }
    return result;
}

RunResult analyse_run(Arena *arena, const RunRecord *run) {
    RunResult result = {run, ARENA_EMPTY(arena, ExperimentResult), 0};
    for (size_t s = 0; s < run->scenario_count; s++) {
        for (size_t e = 0; e < run->scenarios[s].experiment_count; e++) {
            *ARENA_PUSH(arena, result.experiments, result.experiment_count) =
                analyse_experiment(arena, &run->scenarios[s].experiments[e]);
        }
    }
    return result;
}

const MetricResult *metric_with_role(const CellResult *cell, MetricRole role) {
    static const MetricResult none = {
        .outcome.estimate = {.value = (double)NAN, .low = (double)NAN, .high = (double)NAN},
        .limit = (double)NAN,
        .share = (double)NAN,
    };
    const MetricRecord *metric = cell_metric(cell->record, role);
    return metric ? &cell->metrics[metric - cell->record->metrics] : &none;
}

const char *warnings_joined(Arena *arena, const CellResult *cell, const char *member, const char *separator) {
    TextSet texts = {0};
    for (size_t i = 0; i < json_array_size(cell->warnings); i++) {
        const char *text = json_text_at(json_array_get(cell->warnings, i), member);
        text_set_add(arena, &texts, text ? text : "unknown");
    }
    const char *joined = NULL;
    for (size_t i = 0; i < texts.count; i++) {
        joined = text_append(arena, joined, separator, texts.items[i]);
    }
    return joined;
}

static int by_stage(const void *left, const void *right) {
    size_t a = (*(const MetricResult *const *)left)->record->traits.stage;
    size_t b = (*(const MetricResult *const *)right)->record->traits.stage;
    return (a > b) - (a < b);
}

Stages stages_of(Arena *arena, const CellResult *cell) {
    Stages stages = {.items = ARENA_EMPTY(arena, const MetricResult *)};
    for (size_t m = 0; m < cell->record->metric_count; m++) {
        if (cell->record->metrics[m].traits.stage > 0) {
            *ARENA_PUSH(arena, stages.items, stages.count) = &cell->metrics[m];
        }
    }
    qsort(stages.items, stages.count, sizeof(const MetricResult *), by_stage);
    return stages;
}

bool is_one_way_copy(const CellRecord *cell) {
    const Traits *traits = &cell->traits;
    return traits->resource == RESOURCE_HOST_LINK && cell->placement.gpu_count <= 1 &&
           !traits->beside_others && (traits->direction == FLOW_TO_GPU || traits->direction == FLOW_FROM_GPU);
}

const json_t *conditions_last(Arena *arena, const ExperimentRecord *experiment, const CellRecord *cell,
                              const char *key) {
    return last_condition(arena, cell, experiment->round_count, key);
}

KernelResources resources_of(const ExperimentRecord *experiment, const CellRecord *cell) {
    json_t *conditions = NULL;
    bool computes = cell->traits.resource == RESOURCE_COMPUTE;
    for (size_t round = 0; computes && !conditions && round < experiment->round_count; round++) {
        conditions = cell_conditions(cell, round);
    }
    Arena scratch = {0};
    KernelResources resources;
    mapping_read(&scratch, &kernel_resources_mapping, conditions, &resources);
    arena_clear(&scratch);
    json_decref(conditions);
    return resources;
}

double value_with_role(const CellResult *cell, MetricRole role) {
    return metric_with_role(cell, role)->outcome.estimate.value;
}

/* A call that waits for its own work returns a little after that, and is not held up by the host. */
bool is_bound_by_launching(const CellResult *cell) {
    const double least_ratio = 1.2;
    return has_figure(cell) && cell_metric(cell->record, ROLE_WALL_TIME) &&
           value_with_role(cell, ROLE_LAUNCH_TIME) > least_ratio * value_with_role(cell, ROLE_TOTAL_TIME);
}

bool wall_time_disagrees(const CellResult *cell) {
    Verdict own = main_outcome(cell)->verdict;
    Verdict by_wall = metric_with_role(cell, ROLE_WALL_TIME)->outcome.verdict;
    return verdict_is_difference(own) && verdict_is_difference(by_wall) && own != by_wall;
}

size_t measured_comparisons(const ExperimentResult *experiment) {
    size_t count = 0;
    for (size_t c = 0; c < experiment->record->comparison_count; c++) {
        count += experiment->comparisons[c].measured > 0;
    }
    return count;
}
