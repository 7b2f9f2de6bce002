#include "reports/compare/differences.h"

#include "base/json.h"
#include "base/text.h"
#include "base/units.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *key;
    const char *cause;
} Fact;

static const Fact host_facts[] = {
    {"host", "host"},
    {"cpu", "CPU"},
    {"cores", "CPU"},
    {"cpus", "CPU"},
    {"os", "operating system"},
    {"driver", "driver"},
    {"cuda_driver", "driver"},
    {"cuda_runtime", "CUDA version"},
    {"gpuexp", "gpuexp build"},
    {"build", "gpuexp build"},
    {0},
};

static const Fact gpu_facts[] = {
    {"name", "GPU"},
    {"uuid", "GPU"},
    {"link", "link"},
    {"ecc", "ECC"},
    {"link_kind", "link"},
    {"mig", "MIG"},
    {"iommu", "IOMMU"},
    {"confidential_computing", "confidential computing"},
    {0},
};

static const Fact method_facts[] = {
    {"warmup", "method"},  {"repetitions", "method"}, {"min_time", "method"},
    {"summary", "method"}, {"isolation", "method"},   {0},
};

/* Texts in a round's conditions, beside every key that ends in "_version". */
static const Fact round_facts[] = {
    {"program_sha256", "program"}, {"buffer_nodes", "placement"}, {"throttling", "throttling"}, {0}};

/* Numbers that move between rounds. They differ where the two runs' ranges lie more than `gap` apart. */
static const struct {
    Fact fact;
    double gap;
} readings[] = {
    {{"link_generation", "link"}, 0},
    {{"link_width", "link"}, 0},
    {{"sm_clock_mhz", "clocks"}, 0.1},
    {{"memory_clock_mhz", "clocks"}, 0.1},
    {{"other_processes", "other processes"}, 0},
};

typedef struct {
    Arena *arena;
    json_t *seen;
    Differences found;
    bool imported; /* then one side knows next to nothing, and listing that would hide what does differ */
} Search;

/* What stands for a member that one object lacks: a value like any other, or NULL where it is unknown. */
typedef struct {
    const json_t *objects[2];
    const char *prefix;
    const char *absent;
} Objects;

static bool is_new(const Search *search, const char *key) {
    return !json_object_get(search->seen, key) && json_object_set_new(search->seen, key, json_null()) == 0;
}

static void note(Search *search, const char *name, const char *cause, const char *a, const char *b) {
    Arena *arena = search->arena;
    Differences *found = &search->found;
    Difference difference = {name,
                             {arena_text(arena, a ? a : "unknown"), arena_text(arena, b ? b : "unknown")}};
    if (text_equal(a, b) || (search->imported && (!a || !b)) ||
        !is_new(search,
                arena_printf(arena, "%s\n%s\n%s", name, difference.values[0], difference.values[1]))) {
        return;
    }
    *ARENA_PUSH(arena, found->items, found->count) = difference;
    if (a && b && is_new(search, cause)) {
        *ARENA_PUSH(arena, found->causes, found->cause_count) = cause;
    }
}

/* A NULL `cause` makes the member its own. */
static void note_member(Search *search, const Objects *sides, const char *key, const char *cause) {
    const json_t *values[] = {json_object_get(sides->objects[0], key),
                              json_object_get(sides->objects[1], key)};
    if (values[0] == values[1] || json_equal(values[0], values[1])) {
        return;
    }
    const char *texts[2];
    for (size_t i = 0; i < 2; i++) {
        texts[i] = !values[i] ? sides->absent
                   : text_equal(key, "size") && json_is_integer(values[i])
                       ? units_format_bytes(search->arena, json_integer_value(values[i]))
                       : json_display(search->arena, values[i]);
    }
    const char *name = arena_printf(search->arena, "%s%s", sides->prefix, key);
    note(search, name, cause ? cause : name, texts[0], texts[1]);
}

static void note_facts(Search *search, const Objects *sides, const Fact *facts) {
    for (const Fact *fact = facts; fact->key; fact++) {
        note_member(search, sides, fact->key, fact->cause);
    }
}

/* Those whose key holds `part`. */
static void note_members(Search *search, const Objects *sides, const char *part) {
    for (size_t i = 0; i < 2; i++) {
        const char *key = NULL;
        json_t *value = NULL;
        json_object_foreach((json_t *)sides->objects[i], key, value) {
            if (strstr(key, part)) {
                note_member(search, sides, key, NULL);
            }
        }
    }
}

typedef struct {
    json_t *steady; /* the conditions that are the same in all rounds */
    double low[COUNT_OF(readings)];
    double high[COUNT_OF(readings)];
} Rounds;

/* The caller releases `steady`. */
static Rounds read_rounds(const RunCell *cell) {
    Rounds rounds = {0};
    for (size_t i = 0; i < COUNT_OF(readings); i++) {
        rounds.low[i] = rounds.high[i] = (double)NAN;
    }
    for (size_t r = 0; r < cell->experiment->round_count; r++) {
        json_t *conditions = cell_conditions(cell->record, r);
        for (size_t i = 0; i < COUNT_OF(readings); i++) {
            rounds.low[i] = fmin(rounds.low[i], json_number_at(conditions, readings[i].fact.key));
            rounds.high[i] = fmax(rounds.high[i], json_number_at(conditions, readings[i].fact.key));
        }
        const char *key = NULL;
        json_t *value = NULL;
        void *next = NULL;
        json_object_foreach_safe(rounds.steady, next, key, value) {
            if (conditions && !json_equal(value, json_object_get(conditions, key))) {
                json_object_del(rounds.steady, key);
            }
        }
        rounds.steady = rounds.steady ? rounds.steady : json_incref(conditions);
        json_decref(conditions);
    }
    return rounds;
}

static const char *range_text(Arena *arena, const Rounds *rounds, size_t i) {
    return rounds->low[i] < rounds->high[i]
               ? arena_printf(arena, "%.0f to %.0f", rounds->low[i], rounds->high[i])
               : arena_printf(arena, "%.0f", rounds->low[i]);
}

static void note_rounds(Search *search, const CellPair *pair) {
    Rounds a = read_rounds(pair->cells[0]);
    Rounds b = read_rounds(pair->cells[1]);
    for (size_t i = 0; i < COUNT_OF(readings); i++) {
        double factor = 1 + readings[i].gap;
        const Fact *fact = &readings[i].fact;
        if (a.high[i] * factor < b.low[i] || b.high[i] * factor < a.low[i]) {
            note(search, fact->key, fact->cause, range_text(search->arena, &a, i),
                 range_text(search->arena, &b, i));
        }
    }
    const Objects steady = {{a.steady, b.steady}, "", NULL};
    note_members(search, &steady, "_version");
    for (const Fact *fact = round_facts; fact->key; fact++) {
        if (json_object_get(a.steady, fact->key) && json_object_get(b.steady, fact->key)) {
            note_member(search, &steady, fact->key, fact->cause);
        }
    }
    json_decref(a.steady);
    json_decref(b.steady);
}

static const json_t *gpu_of(const RunCell *cell) {
    const json_t *gpus = json_object_get(cell->run->machine, "gpus");
    return cell->record->gpu < 0 ? NULL : json_array_get(gpus, (size_t)cell->record->gpu);
}

static void note_pair(Search *search, const CellPair *pair, const char *unset) {
    const RunCell *a = pair->cells[0];
    const RunCell *b = pair->cells[1];
    note_facts(search, &(Objects){{gpu_of(a), gpu_of(b)}, "GPU ", NULL}, gpu_facts);
    note(search, "workload", "workload", a->record->workload, b->record->workload);
    note_members(search, &(Objects){{a->record->params, b->record->params}, "parameter ", unset}, "");
    note_members(search, &(Objects){{a->record->definition, b->record->definition}, "", unset}, "");
    if (unset) {
        note_facts(search, &(Objects){{a->experiment->method, b->experiment->method}, "", unset},
                   method_facts);
    }
    note_rounds(search, pair);
}

static json_t *summarise_memory(Arena *arena, const json_t *machine) {
    json_t *summary = arena_json(arena, json_object());
    double bytes = json_number_at(machine, "memory_bytes");
    size_t nodes = json_array_size(json_object_get(machine, "numa_nodes"));
    /* Rounded, because what the kernel keeps for itself changes from boot to boot. */
    json_put_text(summary, "memory", bytes > 0 ? arena_printf(arena, "%.0f GiB", bytes / 0x1p30) : NULL);
    json_put_text(summary, "NUMA nodes", nodes ? arena_printf(arena, "%zu", nodes) : NULL);
    return summary;
}

Differences differences_find(Arena *arena, const RunComparison *comparison) {
    Search search = {arena, .seen = arena_json(arena, json_object()),
                     .imported = comparison->runs[0]->origin || comparison->runs[1]->origin};
    const json_t *a = comparison->runs[0]->machine;
    const json_t *b = comparison->runs[1]->machine;
    const char *unset = search.imported ? NULL : "not set";
    const Objects tools = {{comparison->runs[0]->origin, comparison->runs[1]->origin}, "", "gpuexp"};
    note_member(&search, &tools, "tool", "measuring tool");
    note_facts(&search, &(Objects){{a, b}, "", NULL}, host_facts);
    note_members(&search, &(Objects){{summarise_memory(arena, a), summarise_memory(arena, b)}, "host ", NULL},
                 "");
    note_members(
        &search,
        &(Objects){{json_object_get(a, "environment"), json_object_get(b, "environment")}, "env.", unset},
        "");
    for (size_t i = 0; i < comparison->pair_count; i++) {
        note_pair(&search, &comparison->pairs[i], unset);
    }
    return search.found;
}
