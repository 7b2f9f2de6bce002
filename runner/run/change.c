#include "runner/run/change.h"

#include "base/json.h"
#include "base/text.h"
#include "runner/run/builds.h"
#include "runner/run/rounds.h"
#include "runner/run/task.h"

typedef struct {
    const char *key;
    const char *label;
} Fact;

static const Fact host_facts[] = {
    {"host", "the host"},
    {"gpuexp", "gpuexp's version"},
    {"build", "the build"},
    {"cuda_runtime", "the build's CUDA"},
    {"driver", "the driver"},
    {"os", "the operating system"},
    {"cpu", "the CPU"},
    {"cpus", "the set of CPUs"},
    {"build_sha256", "the hash of gpuexp's programs"},
};

static const Fact gpu_facts[] = {
    {"name", "a GPU"}, {"uuid", "a GPU"}, {"link", "a GPU's link"}, {"ecc", "ECC"}, {"iommu", "the IOMMU"},
};

static bool is_same(const json_t *a, const json_t *b) {
    return a == b || json_equal(a, b);
}

static const char *change_of(Arena *arena, const char *label, const json_t *before, const json_t *now) {
    return is_same(before, now) ? NULL
                                : arena_printf(arena, "%s was %s and is now %s", label,
                                               before ? json_display(arena, before) : "absent",
                                               now ? json_display(arena, now) : "absent");
}

static const char *change_of_facts(Arena *arena, const Fact *facts, size_t count, const json_t *before,
                                   const json_t *now) {
    const char *change = NULL;
    for (const Fact *fact = facts; !change && fact < facts + count; fact++) {
        change = change_of(arena, fact->label, json_object_get(before, fact->key),
                           json_object_get(now, fact->key));
    }
    return change;
}

/* A job gets its GPUs under other numbers each time, and their UUIDs are compared instead. */
static const char *change_of_environment(Arena *arena, json_t *before, json_t *now) {
    json_t *names = arena_json(arena, json_object());
    json_object_update(names, before);
    json_object_update(names, now);
    json_object_del(names, "CUDA_VISIBLE_DEVICES");
    json_object_del(names, "NVIDIA_VISIBLE_DEVICES");
    const char *change = NULL;
    for (void *at = json_object_iter(names); at && !change; at = json_object_iter_next(names, at)) {
        const char *name = json_object_iter_key(at);
        change = change_of(arena, name, json_object_get(before, name), json_object_get(now, name));
    }
    return change;
}

const char *change_of_machine(Arena *arena, const RunRecord *stored, const RunRecord *wanted) {
    const char *change =
        change_of_facts(arena, host_facts, COUNT_OF(host_facts), stored->machine, wanted->machine);
    const json_t *before = json_object_get(stored->machine, "gpus");
    const json_t *now = json_object_get(wanted->machine, "gpus");
    for (size_t i = 0; !change && (i < json_array_size(before) || i < json_array_size(now)); i++) {
        change = change_of_facts(arena, gpu_facts, COUNT_OF(gpu_facts), json_array_get(before, i),
                                 json_array_get(now, i));
    }
    return change ? change
                  : change_of_environment(arena, json_object_get(stored->machine, "environment"),
                                          json_object_get(wanted->machine, "environment"));
}

const char *change_of_request(Arena *arena, const RunRecord *stored, const RunRecord *wanted) {
    const char *change = NULL;
    for (size_t i = 0; !change && i < stored->scenario_count; i++) {
        const ScenarioRecord *before = &stored->scenarios[i];
        for (const ScenarioRecord *now = wanted->scenarios; now < wanted->scenarios + wanted->scenario_count;
             now++) {
            if (text_equal(before->name, now->name)) {
                change = text_equal(before->text, now->text)
                             ? change_of(arena, "the list of overrides", before->overrides, now->overrides)
                             : arena_printf(arena, "the text of the scenario '%s' has changed", now->name);
            }
        }
    }
    return change;
}

/* `hashes` maps a path to its hash, or to null if it had several. */
static void note_programs(json_t *hashes, const CellRecord *cell, size_t rounds) {
    for (size_t round = 1; cell_is_alive(cell) && round <= rounds; round++) {
        Arena scratch = {0};
        ProgramBuild build = build_of_program(&scratch, cell, round);
        if (build.path && build.sha256) {
            bool steady = !json_object_get(hashes, build.path) ||
                          text_equal(json_text_at(hashes, build.path), build.sha256);
            json_object_set_new(hashes, build.path, steady ? json_string(build.sha256) : json_null());
        }
        arena_clear(&scratch);
    }
}

const char *change_of_programs(Arena *arena, const RunRecord *stored) {
    json_t *hashes = arena_json(arena, json_object());
    for (size_t s = 0; s < stored->scenario_count; s++) {
        for (size_t e = 0; e < stored->scenarios[s].experiment_count; e++) {
            const ExperimentRecord *experiment = &stored->scenarios[s].experiments[e];
            for (size_t c = 0; c < experiment->comparison_count; c++) {
                const ComparisonRecord *comparison = &experiment->comparisons[c];
                size_t rounds = rounds_are_over(experiment, comparison) ? 0 : experiment->round_count;
                for (size_t i = 0; i < comparison->cell_count; i++) {
                    note_programs(hashes, &comparison->cells[i], rounds);
                }
            }
        }
    }
    for (void *at = json_object_iter(hashes); at; at = json_object_iter_next(hashes, at)) {
        const char *path = json_object_iter_key(at);
        const char *before = json_text_at(hashes, path);
        const char *now = before ? build_hash_file(arena, path) : NULL;
        if (now && !text_equal(before, now)) {
            return arena_printf(arena, "the program %s has changed", path);
        }
    }
    return NULL;
}

static bool has_same_shape(const ScenarioRecord *a, const ScenarioRecord *b) {
    bool same = a->experiment_count == b->experiment_count;
    for (size_t e = 0; same && e < a->experiment_count; e++) {
        const ExperimentRecord *left = &a->experiments[e];
        const ExperimentRecord *right = &b->experiments[e];
        same = text_equal(left->name, right->name) && left->comparison_count == right->comparison_count;
        for (size_t c = 0; same && c < left->comparison_count; c++) {
            same = left->comparisons[c].cell_count == right->comparisons[c].cell_count &&
                   is_same(left->comparisons[c].context, right->comparisons[c].context);
        }
    }
    return same;
}

static bool is_same_cell(const CellRecord *stored, const CellRecord *wanted) {
    bool same = text_equal(stored->level, wanted->level) && stored->gpu == wanted->gpu &&
                is_same(stored->placement, wanted->placement) &&
                stored->metric_count == wanted->metric_count &&
                (wanted->status != CELL_SKIPPED || stored->status == CELL_SKIPPED);
    for (size_t m = 0; same && m < stored->metric_count; m++) {
        same = text_equal(stored->metrics[m].name, wanted->metrics[m].name);
    }
    return same;
}

const char *change_of_cells(Arena *arena, const RunRecord *stored, const RunRecord *wanted) {
    bool same = stored->scenario_count == wanted->scenario_count;
    for (size_t i = 0; same && i < stored->scenario_count; i++) {
        same = has_same_shape(&stored->scenarios[i], &wanted->scenarios[i]);
    }
    size_t count = 0;
    CellRecord **before = run_cells(arena, stored, &count);
    CellRecord **now = run_cells(arena, wanted, &count);
    for (size_t i = 0; same && i < count; i++) {
        same = is_same_cell(before[i], now[i]);
    }
    return same ? NULL : "the cells, or where they would run, have changed";
}
