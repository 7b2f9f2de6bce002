/* Holds the shipped scenarios to the rule: one variable, and a main metric that can be compared across it. */
#include "base/text.h"
#include "runner/scenario/shipped.h"
#include "tests/runner/planning.h"

#include <glob.h>

/* A larger value of these is more work, which takes longer whether it is done well or badly. */
static const char *const amounts[] = {"size",   "chunks", "copies", "ffts", "filters",
                                      "frames", "shape",  "n",      NULL};

/* At `auto`, the memory workload tunes these by the other settings. */
static const char *const tuned[] = {"elements", "block", "resident", "fronts", "hint", "engine", NULL};

static bool is_among(const char *word, const char *const *list) {
    return word && text_index(word, list) >= 0;
}

static const CellSettings *settings_of(Arena *arena, const Comparison *comparison, const Cell *cell) {
    Settings *settings = ARENA_NEW(arena, Settings, 1);
    *settings = plan_settings(arena, cell->level, &comparison->context);
    return spec_bind(arena, cell->level->workload->spec, cell->level->workload->definition, settings);
}

/* Two programs or kernels are the levels of one variable, whatever settings each needs. */
static bool are_two_programs(const Workload *one, const Workload *other) {
    return one->spec != other->spec || (one->definition && !json_equal(one->definition, other->definition));
}

/* What is wrong with setting a cell against its baseline, or NULL. */
static const char *flaw_of_pair(Arena *arena, const Comparison *comparison, const Cell *cell) {
    const Cell *baseline = &comparison->cells[cell->baseline];
    const Workload *workload = cell->level->workload;
    if (are_two_programs(workload, baseline->level->workload)) {
        return NULL;
    }
    const CellSettings *own = settings_of(arena, comparison, cell);
    const CellSettings *other = settings_of(arena, comparison, baseline);
    const char *variable = NULL;
    for (const Setting *setting = own->list->items; setting < own->list->items + own->list->count;
         setting++) {
        const Setting *before = settings_find(other->list, setting->name);
        if (!before || spec_ignores(own, setting->name) || spec_ignores(other, setting->name)) {
            continue;
        }
        if (!text_equal(setting->text, before->text)) {
            if (variable) {
                return arena_printf(arena, "both %s and %s change", variable, setting->name);
            }
            variable = setting->name;
        } else if (text_equal(workload->spec->name, "memory") && text_equal(setting->text, "auto") &&
                   is_among(setting->name, tuned)) {
            return arena_printf(arena, "%s is left to change by itself", setting->name);
        }
    }
    size_t count = 0;
    const Metric *metric = plan_metrics(arena, workload, own, &count)[0];
    bool grows_with_work = is_among(metric->unit, (const char *[]){"s", "J", "frames/s", NULL});
    /* For `latency`, how the time grows with the size is the question. */
    if (is_among(variable, amounts) && grows_with_work && !text_equal(workload->spec->name, "latency")) {
        return arena_printf(arena, "%s compares different amounts of work", metric->name);
    }
    const Placement *place = cell->placement;
    if (is_among(variable, (const char *[]){"device", "devices", "peer", NULL}) && !place->skip &&
        !baseline->placement->skip &&
        text_equal(placement_uuids(arena, place), placement_uuids(arena, baseline->placement))) {
        return "a GPU is compared with itself";
    }
    return NULL;
}

static const char *flaw_of(Arena *arena, const Matrix *matrix) {
    for (size_t c = 0; c < matrix->comparison_count; c++) {
        const Comparison *comparison = &matrix->comparisons[c];
        for (const Cell *cell = comparison->cells; cell < comparison->cells + comparison->cell_count;
             cell++) {
            const char *flaw = cell->baseline == NO_BASELINE   ? NULL
                               : !matrix->experiment->question ? "it asks no question"
                                                               : flaw_of_pair(arena, comparison, cell);
            if (flaw) {
                return flaw;
            }
        }
    }
    return NULL;
}

/* "overlap/memory: both memory and ffts change", and so on for each flaw, or "". */
static const char *flaws_of_shipped(Planning *planning) {
    Arena *arena = &planning->arena;
    const Reader reader = {arena, &planning->error};
    const char *flaws = NULL;
    glob_t found;
    assert_int_equal(glob("scenarios/*.yaml", 0, NULL, &found), 0);
    assert_int_equal(glob("scenarios/*/*.yaml", GLOB_APPEND, NULL, &found), 0);
    for (char **path = found.gl_pathv; *path; path++) {
        ScenarioFile file;
        if (!shipped_read(arena, NULL, *path, &file, &planning->error) ||
            !scenario_parse(&reader, *path, file.bytes, file.size_bytes, &planning->overrides,
                            &planning->scenario) ||
            !plan_create(&reader, &planning->scenario, &planning->machine, &planning->plan)) {
            fail_msg("%s", planning->error.message);
        }
        for (size_t e = 0; e < planning->scenario.experiment_count; e++) {
            const char *flaw = flaw_of(arena, &planning->plan.matrices[e]);
            if (flaw) {
                flaws = text_append(arena, flaws, "\n",
                                    arena_printf(arena, "%s/%s: %s", planning->scenario.name,
                                                 planning->scenario.experiments[e].name, flaw));
            }
        }
    }
    globfree(&found);
    return flaws ? flaws : "";
}

TEST(shipped_comparisons_have_one_variable_and_a_fair_main_metric) {
    const struct {
        const char *topology;
        int gpus;
    } machines[] = {{"one_node", 1}, {"eight_gpus", 8}};
    for (size_t i = 0; i < COUNT_OF(machines); i++) {
        Planning planning = {0};
        load_machine(&planning, machines[i].topology, machines[i].gpus);
        assert_string_equal(flaws_of_shipped(&planning), "");
        arena_clear(&planning.arena);
    }
}

TEST(each_kind_of_flaw_is_found) {
    const char *const cases[][2] = {
        {"workload: overlap, vary: {kind: {a: {memory: pinned}, b: {memory: pageable, ffts: 300}}}",
         "both ffts and memory change"},
        {"workload: frames, vary: {filters: [1, 8]}", "frame_rate compares different amounts of work"},
        {"workload: memory, vary: {operation: [read, write]}", "elements is left to change by itself"},
        {"workload: transfer, vary: {gpus: {one: {devices: 0}, every: {devices: all}}}",
         "a GPU is compared with itself"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Planning planning = {0};
        load_machine(&planning, "one_node", 1);
        const char *text = arena_printf(&planning.arena, "{name: s, question: Why, %s}", cases[i][0]);
        assert_string_equal(flaw_of(&planning.arena, plan_of(&planning, text)), cases[i][1]);
        arena_clear(&planning.arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shipped_comparisons_have_one_variable_and_a_fair_main_metric),
        cmocka_unit_test(each_kind_of_flaw_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
