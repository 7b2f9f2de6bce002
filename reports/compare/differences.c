#include "reports/compare/differences.h"

#include "base/json.h"
#include "base/text.h"
#include "base/units.h"
#include "reports/compare/diff.h"
#include "reports/compare/timers.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* A member of MachineFacts or GpuFacts, and the cause under which a difference in it is counted. */
typedef struct {
    size_t offset;
    const char *cause; /* NULL ends a table */
} Fact;

static const Fact host_facts[] = {
    {offsetof(MachineFacts, host), "host"},
    {offsetof(MachineFacts, cpu), "CPU"},
    {offsetof(MachineFacts, cores), "CPU"},
    {offsetof(MachineFacts, cpus), "CPU"},
    {offsetof(MachineFacts, os), "operating system"},
    {offsetof(MachineFacts, driver), "driver"},
    {offsetof(MachineFacts, cuda_driver), "driver"},
    {offsetof(MachineFacts, cuda_runtime), "CUDA version"},
    {offsetof(MachineFacts, gpuexp), "gpuexp build"},
    {offsetof(MachineFacts, build), "gpuexp build"},
    {0},
};

static const Fact gpu_facts[] = {
    {offsetof(GpuFacts, name), "GPU"},
    {offsetof(GpuFacts, uuid), "GPU"},
    {offsetof(GpuFacts, link), "link"},
    {offsetof(GpuFacts, ecc), "ECC"},
    {offsetof(GpuFacts, link_kind), "link"},
    {offsetof(GpuFacts, mig), "MIG"},
    {offsetof(GpuFacts, iommu), "IOMMU"},
    {offsetof(GpuFacts, confidential_computing), "confidential computing"},
    {0},
};

/* The same for a key of a round's conditions. */
typedef struct {
    const char *key;
    const char *cause;
} Condition;

/* Conditions that are compared as text, as is every key that ends in "_version". */
static const Condition text_conditions[] = {
    {"program_sha256", "program"}, {"buffer_nodes", "placement"}, {"throttling", "throttling"}, {0}};

/* Numbers that move between rounds. They differ where the two runs' ranges lie more than `gap` apart. */
static const struct {
    Condition condition;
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
    /* An imported run knows few facts. Listing all that it lacks would hide those that do differ. */
    bool imported;
    const char *unset; /* what is shown for a setting that one side lacks; NULL if that means unknown */
} Search;

/* The same dictionary in runs A and B. */
typedef struct {
    const json_t *objects[2];
    const char *prefix;       /* of the names of its differences */
    const char *absent;       /* what is shown for a key that one side lacks; NULL if that means unknown */
    const char *size_keys[2]; /* on each side, the key whose value is in bytes, or NULL */
} Objects;

static bool is_new(const Search *search, const char *key) {
    return !json_object_get(search->seen, key) && json_object_set_new(search->seen, key, json_null()) == 0;
}

/* `values` are what the texts `a` and `b` display, or NULL if they are no more than text. */
static void note_values(Search *search, const char *name, const char *cause, const char *a, const char *b,
                        const json_t *const values[2]) {
    Arena *arena = search->arena;
    Differences *found = &search->found;
    if (text_equal(a, b) || (search->imported && (!a || !b))) {
        return;
    }
    const char *texts[] = {a ? a : "unknown", b ? b : "unknown"};
    if (!is_new(search, arena_printf(arena, "%s\n%s\n%s", name, texts[0], texts[1]))) {
        return;
    }
    Difference *difference = ARENA_PUSH(arena, found->items, found->count);
    *difference = (Difference){name, {arena_text(arena, texts[0]), arena_text(arena, texts[1])}, cause, NULL};
    if (diff_suits(a) || diff_suits(b)) {
        difference->diff = values ? diff_values(arena, values[0], values[1])
                                  : diff_values(arena, arena_json(arena, json_string(texts[0])),
                                                arena_json(arena, json_string(texts[1])));
    }
    if (a && b && is_new(search, cause)) {
        *ARENA_PUSH(arena, found->causes, found->cause_count) = cause;
    }
}

static void note(Search *search, const char *name, const char *cause, const char *a, const char *b) {
    note_values(search, name, cause, a, b, NULL);
}

/* Notes a difference at one key. With a NULL `cause`, it counts as a cause of its own. */
static void note_member(Search *search, const Objects *sides, const char *key, const char *cause) {
    const json_t *values[] = {json_object_get(sides->objects[0], key),
                              json_object_get(sides->objects[1], key)};
    if (values[0] == values[1] || json_equal(values[0], values[1])) {
        return;
    }
    const char *texts[2];
    for (size_t i = 0; i < 2; i++) {
        texts[i] = !values[i] ? sides->absent
                   : text_equal(key, sides->size_keys[i]) && json_is_integer(values[i])
                       ? units_format_bytes(search->arena, json_integer_value(values[i]))
                       : json_display(search->arena, values[i]);
    }
    const char *name = arena_printf(search->arena, "%s%s", sides->prefix, key);
    note_values(search, name, cause ? cause : name, texts[0], texts[1], values);
}

/* `a` and `b` are structs that `mapping` describes, or NULL. */
static void note_facts(Search *search, const char *prefix, const Mapping *mapping, const Fact *facts,
                       const void *a, const void *b) {
    Arena *arena = search->arena;
    for (const Fact *fact = facts; fact->cause; fact++) {
        const Member *member = mapping_member(mapping, fact->offset);
        note(search, arena_printf(arena, "%s%s", prefix, member->key), fact->cause,
             member_display(arena, member, a), member_display(arena, member, b));
    }
}

/* Notes the differences at all keys that contain `part`. */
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
            rounds.low[i] = fmin(rounds.low[i], json_number_at(conditions, readings[i].condition.key));
            rounds.high[i] = fmax(rounds.high[i], json_number_at(conditions, readings[i].condition.key));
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

/* The files that both commands name, and do not write to. */
static void note_files(Search *search, const json_t *a, const json_t *b) {
    const Objects files = {.objects = {a, b}, .prefix = "file "};
    const char *name = NULL;
    const json_t *digest = NULL;
    json_object_foreach((json_t *)a, name, digest) {
        if (json_is_string(digest) && json_text_at(b, name)) {
            note_member(search, &files, name, "program");
        }
    }
}

static void note_rounds(Search *search, const CellPair *pair) {
    Rounds a = read_rounds(pair->cells[0]);
    Rounds b = read_rounds(pair->cells[1]);
    for (size_t i = 0; i < COUNT_OF(readings); i++) {
        double factor = 1 + readings[i].gap;
        const Condition *condition = &readings[i].condition;
        if (a.high[i] * factor < b.low[i] || b.high[i] * factor < a.low[i]) {
            note(search, condition->key, condition->cause, range_text(search->arena, &a, i),
                 range_text(search->arena, &b, i));
        }
    }
    const Objects steady = {.objects = {a.steady, b.steady}, .prefix = ""};
    note_members(search, &steady, "_version");
    for (const Condition *condition = text_conditions; condition->key; condition++) {
        if (json_object_get(a.steady, condition->key) && json_object_get(b.steady, condition->key)) {
            note_member(search, &steady, condition->key, condition->cause);
        }
    }
    note_files(search, json_object_get(a.steady, "files"), json_object_get(b.steady, "files"));
    json_decref(a.steady);
    json_decref(b.steady);
}

static const char *repetitions_text(const Search *search, const Method *method) {
    return method->min_time_s > 0 ? search->unset : arena_printf(search->arena, "%zu", method->repetitions);
}

static const char *min_time_text(const Search *search, const Method *method) {
    Arena *arena = search->arena;
    return method->min_time_s > 0 ? json_display(arena, arena_json(arena, json_real(method->min_time_s)))
                                  : search->unset;
}

/* Only what can move a figure: more rounds, for one, just narrow its interval. */
static void note_methods(Search *search, const Method *a, const Method *b) {
    Arena *arena = search->arena;
    note(search, "warmup", "method", method_warmup_text(arena, a), method_warmup_text(arena, b));
    note(search, "repetitions", "method", repetitions_text(search, a), repetitions_text(search, b));
    note(search, "min_time", "method", min_time_text(search, a), min_time_text(search, b));
    note(search, "summary", "method", summary_names[a->summary], summary_names[b->summary]);
    note(search, "isolation", "method", isolation_names[a->isolation], isolation_names[b->isolation]);
}

static const GpuFacts *gpu_of(const RunCell *cell) {
    return facts_gpu(cell->run->machine, cell->record->gpu);
}

static const json_t *compared_params(const Search *search, const CellPair *pair, const CellRecord *cell) {
    return pair->by_events ? arena_json(search->arena, timers_common_params(cell)) : cell->params;
}

static void note_pair(Search *search, const CellPair *pair) {
    const CellRecord *a = pair->cells[0]->record;
    const CellRecord *b = pair->cells[1]->record;
    const Objects parameters = {
        .objects = {compared_params(search, pair, a), compared_params(search, pair, b)},
        .prefix = "parameter ",
        .absent = search->unset,
        .size_keys = {a->traits.parameters[ASPECT_SIZE], b->traits.parameters[ASPECT_SIZE]}};
    const Objects definitions = {
        .objects = {a->definition, b->definition}, .prefix = "", .absent = search->unset};
    note_facts(search, "GPU ", &gpu_facts_mapping, gpu_facts, gpu_of(pair->cells[0]), gpu_of(pair->cells[1]));
    note(search, "workload", "workload", a->workload, b->workload);
    note_members(search, &parameters, "");
    note_members(search, &definitions, "");
    if (!search->imported) {
        note_methods(search, &pair->cells[0]->experiment->method, &pair->cells[1]->experiment->method);
    }
    note_rounds(search, pair);
}

/* Rounded, because what the kernel keeps for itself changes from boot to boot. */
static const char *memory_text(Arena *arena, const MachineFacts *machine) {
    return machine->memory_bytes > 0 ? arena_printf(arena, "%.0f GiB", machine->memory_bytes / 0x1p30) : NULL;
}

static const char *nodes_text(Arena *arena, const MachineFacts *machine) {
    return machine->numa_node_count ? arena_printf(arena, "%zu", machine->numa_node_count) : NULL;
}

/* The environment variables that `listed` has, which is one of the two. */
static void note_variables(Search *search, const TextPairs *listed, const TextPairs *a, const TextPairs *b) {
    for (size_t i = 0; i < listed->count; i++) {
        const char *variable = listed->items[i].name;
        const char *name = arena_printf(search->arena, "env.%s", variable);
        const char *in_a = text_pairs_find(a, variable);
        const char *in_b = text_pairs_find(b, variable);
        note(search, name, name, in_a ? in_a : search->unset, in_b ? in_b : search->unset);
    }
}

static void note_machines(Search *search, const MachineFacts *a, const MachineFacts *b) {
    Arena *arena = search->arena;
    note_facts(search, "", &machine_facts_mapping, host_facts, a, b);
    note(search, "host memory", "host memory", memory_text(arena, a), memory_text(arena, b));
    note(search, "host NUMA nodes", "host NUMA nodes", nodes_text(arena, a), nodes_text(arena, b));
    note_variables(search, &a->environment, &a->environment, &b->environment);
    note_variables(search, &b->environment, &a->environment, &b->environment);
}

static const char *tool_of(const RunRecord *run) {
    return run->origin && run->origin->tool ? run->origin->tool : "gpuexp";
}

/* Turns the search to these runs, whose own differences are noted once. */
static void note_runs(Search *search, const RunRecord *a, const RunRecord *b) {
    search->imported = a->origin || b->origin;
    search->unset = search->imported ? NULL : "not set";
    if (is_new(search, arena_printf(search->arena, "\n%" PRId64 " %" PRId64, a->id, b->id))) {
        note(search, "tool", "measuring tool", tool_of(a), tool_of(b));
        note_machines(search, a->machine, b->machine);
    }
}

enum { RANK_GPU, RANK_DRIVER, RANK_OTHER, RANK_VARIABLE, RANK_COUNT };

static int rank_of(const char *cause) {
    return text_equal(cause, "GPU")         ? RANK_GPU
           : text_equal(cause, "driver")    ? RANK_DRIVER
           : strncmp(cause, "env.", 4) == 0 ? RANK_VARIABLE
                                            : RANK_OTHER;
}

static Differences by_rank(Arena *arena, Differences found) {
    Differences ranked = {0};
    for (int rank = 0; rank < RANK_COUNT; rank++) {
        for (size_t i = 0; i < found.count; i++) {
            if (rank_of(found.items[i].cause) == rank) {
                *ARENA_PUSH(arena, ranked.items, ranked.count) = found.items[i];
            }
        }
        for (size_t i = 0; i < found.cause_count; i++) {
            if (rank_of(found.causes[i]) == rank) {
                *ARENA_PUSH(arena, ranked.causes, ranked.cause_count) = found.causes[i];
            }
        }
    }
    return ranked;
}

Differences differences_find(Arena *arena, const RunComparison *comparison) {
    Search search = {.arena = arena, .seen = arena_json(arena, json_object())};
    if (comparison->pair_count == 0) {
        note_runs(&search, side_latest(&comparison->sides[0]), side_latest(&comparison->sides[1]));
    }
    for (size_t i = 0; i < comparison->pair_count; i++) {
        const CellPair *pair = &comparison->pairs[i];
        note_runs(&search, pair->cells[0]->run, pair->cells[1]->run);
        note_pair(&search, pair);
    }
    return by_rank(arena, search.found);
}
