/* Builds a run from a few words. It starts as a machine with one GPU on PCIe 5 x16, and no cells. */
#pragma once

#include "base/json.h"
#include "base/text.h"
#include "reports/findings/findings.h"
#include "tests/unit.h"

#include <stdlib.h>

enum { ROUNDS = 5, MOST_CELLS = 32 };

static Arena arena;
static CellRecord cells[MOST_CELLS];
static ComparisonRecord comparison;
static ExperimentRecord experiment;
static ScenarioRecord scenario;
static RunRecord run;

/* JSON with ' for ". */
static inline char *quoted(const char *text) {
    char *copy = arena_text(&arena, text);
    for (char *at = copy; (at = strchr(at, '\''));) {
        *at = '"';
    }
    return copy;
}

/* Adds members, written without braces, to an object. null removes one. */
static inline json_t *with(json_t *object, const char *members) {
    json_t *added = arena_json(&arena, json_loads(quoted(arena_printf(&arena, "{%s}", members)), 0, NULL));
    assert_non_null(added);
    object = object ? object : arena_json(&arena, json_object());
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(added, key, value) {
        json_is_null(value) ? json_object_del(object, key) : json_object_set(object, key, value);
    }
    return object;
}

static inline json_t *gpu(size_t index) {
    return json_array_get(json_object_get(run.machine, "gpus"), index);
}

static inline void add_gpu(const char *facts) {
    json_t *usual = with(NULL, "'name':'H100','link':'PCIe 5 x16','link_kind':'pcie','link_limit':63.015e9,"
                               "'memory_peak':3000e9,'copy_engines':3,'numa_node':0,'iommu':'off'");
    json_array_append(json_object_get(run.machine, "gpus"), with(usual, facts));
}

static inline void start(const char *gpu_facts) {
    arena_clear(&arena);
    comparison = (ComparisonRecord){.cells = cells};
    experiment = (ExperimentRecord){.name = "any",
                                    .tolerance = 0.02,
                                    .comparisons = &comparison,
                                    .comparison_count = 1,
                                    .round_count = ROUNDS};
    scenario = (ScenarioRecord){.experiments = &experiment, .experiment_count = 1};
    run = (RunRecord){.machine = with(NULL, "'gpus':[]"), .scenarios = &scenario, .scenario_count = 1};
    add_gpu(gpu_facts);
}

/* Spreads the rounds of a metric around their value, without a trend. */
static inline void scatter(MetricRecord *metric, double noise) {
    static const double steps[ROUNDS] = {0, 1, -1, -1, 1};
    for (size_t r = 0; r < ROUNDS; r++) {
        metric->rounds[r] = metric->rounds[0] * (1 + noise * steps[r]);
    }
}

static inline MetricRecord *metric(CellRecord *cell, const char *name, const char *unit, double value) {
    MetricRecord *added = ARENA_PUSH(&arena, cell->metrics, cell->metric_count);
    *added = (MetricRecord){.name = name,
                            .unit = unit,
                            .higher_is_better = !text_equal(unit, "s"),
                            .limit = (double)NAN,
                            .rounds = ARENA_NEW(&arena, double, ROUNDS)};
    added->rounds[0] = value;
    scatter(added, 0.005);
    return added;
}

static inline CellRecord *cell_of(const char *workload, const char *defaults, const char *params) {
    CellRecord *cell = &cells[comparison.cell_count++];
    *cell = (CellRecord){.id = (int64_t)comparison.cell_count,
                         .baseline = NO_BASELINE,
                         .workload = workload,
                         .params = with(with(with(NULL, "'device':0"), defaults), params),
                         .status = CELL_OK};
    const json_t *device = json_object_get(cell->params, "device");
    cell->gpu = json_is_integer(device) ? (int)json_integer_value(device) : -1;
    return cell;
}

static inline CellRecord *bandwidth(CellRecord *cell, double gb_per_s, const char *limit_key) {
    metric(cell, "bandwidth", "B/s", gb_per_s * 1e9)->limit =
        json_number_at(gpu((size_t)cell->gpu), limit_key);
    return cell;
}

static inline CellRecord *copy(const char *params, double gb_per_s) {
    return bandwidth(
        cell_of("transfer", "'direction':'h2d','memory':'pinned','size':33554432,'engine':'copy'", params),
        gb_per_s, "link_limit");
}

static inline CellRecord *kernel(const char *params, double gb_per_s) {
    return bandwidth(cell_of("memory", "'size':1073741824,'elements':'auto','width':16", params), gb_per_s,
                     "memory_peak");
}

static inline CellRecord *overlap(const char *params, double share) {
    CellRecord *cell =
        cell_of("overlap", "'streams':4,'chunks':16,'size':33554432,'memory':'pinned'", params);
    metric(cell, "time", "s", 0.018 - 0.008 * share);
    metric(cell, "copy_time", "s", 0.010);
    metric(cell, "compute_time", "s", 0.008);
    metric(cell, "overlap", "", share);
    return cell;
}

static inline void conditions(CellRecord *cell, const char *text) {
    cell->conditions = ARENA_NEW(&arena, const char *, ROUNDS);
    for (size_t r = 0; r < ROUNDS; r++) {
        cell->conditions[r] = quoted(text);
    }
}

/* The findings in a line: "link_underused! pageable_bound", where ! marks an alarm. */
static inline const char *found(void) {
    Findings findings = findings_of_run(&arena, analyse_run(&arena, &run));
    const char *line = NULL;
    for (size_t i = 0; i < findings.count; i++) {
        const Finding *finding = &findings.items[i];
        assert_true(finding->measured && finding->next_step && finding->experiment == &experiment);
        line = text_append(
            &arena, line, " ",
            arena_printf(&arena, "%s%s", finding->rule, finding->severity == SEVERITY_ALARM ? "!" : ""));
    }
    return line ? line : "";
}

static inline Finding first(void) {
    return findings_of_run(&arena, analyse_run(&arena, &run)).items[0];
}

#define FINDS(line) assert_string_equal(found(), line)
