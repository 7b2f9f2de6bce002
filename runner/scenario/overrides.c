/* What the command line changes in scenarios: `--set` and `--only`. */
#include "base/text.h"
#include "runner/scenario/document.h"
#include "runner/scenario/draft.h"

#include <string.h>
#include <strings.h>

static Node *scalar(Arena *arena, const Source *source, const char *text) {
    Node *node = ARENA_NEW(arena, Node, 1);
    *node = (Node){
        .kind = strcasecmp(text, "null") == 0 ? NODE_NULL : NODE_SCALAR, .text = text, .source = source};
    return node;
}

bool overrides_add(const Reader *reader, Overrides *overrides, const char *origin, const char *assignment) {
    Arena *arena = reader->arena;
    Source *source = ARENA_NEW(arena, Source, 1);
    source->name = origin;
    size_t key_length = strcspn(assignment, "=");
    Pair pair = {.key = scalar(arena, source, arena_printf(arena, "%.*s", (int)key_length, assignment))};
    if (key_length == 0 || !assignment[key_length]) {
        return REFUSE(reader, pair.key, "write it like --set size=32MiB", "this is not KEY=VALUE");
    }
    if (!arena_json(arena, json_string(assignment))) {
        return REFUSE(reader, pair.key, NULL, "this is not UTF-8 text");
    }
    const char *value = assignment + key_length + 1;
    pair.name = node_key_name(arena, pair.key->text);
    pair.value = *value && strchr("[{\"'", *value)
                     ? document_parse(reader, origin, value, strlen(value), false)
                     : scalar(arena, source, value);
    size_t i = 0;
    while (i < overrides->count && !text_equal(overrides->pairs[i].name, pair.name)) {
        i++;
    }
    if (i == SCENARIO_MAX_KEYS) {
        return REFUSE(reader, pair.key, NULL, "--set passes the limit of %d keys", SCENARIO_MAX_KEYS);
    }
    *(i < overrides->count ? &overrides->pairs[i] : ARENA_PUSH(arena, overrides->pairs, overrides->count)) =
        pair;
    return pair.value != NULL;
}

bool overrides_select(const Overrides *overrides, const char *name) {
    return !overrides->only || !overrides->only[0] || text_index(name, overrides->only) >= 0;
}

static bool has_experiment(const Experiment *experiments, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++) {
        if (strcasecmp(experiments[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

bool overrides_check_used(const Reader *reader, const Overrides *overrides, const Scenario *scenarios,
                          size_t count) {
    Arena *arena = reader->arena;
    Experiment *experiments = NULL;
    size_t experiment_count = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < scenarios[i].experiment_count; j++) {
            *ARENA_PUSH(arena, experiments, experiment_count) = scenarios[i].experiments[j];
        }
    }
    for (const char *const *name = overrides->only; name && *name; name++) {
        const Source source = {.name = arena_printf(arena, "--only %s", *name)};
        if (!has_experiment(experiments, experiment_count, *name)) {
            return REFUSE(reader, scalar(arena, &source, *name),
                          "`gpuexp plan` without --only shows their names", "no experiment is named '%s'",
                          *name);
        }
    }
    for (size_t i = 0; i < overrides->count; i++) {
        if (!overrides->pairs[i].key->used) {
            return refuse_unused_parameter(reader, &overrides->pairs[i], experiments, experiment_count);
        }
    }
    return true;
}
