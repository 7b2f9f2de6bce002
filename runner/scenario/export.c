#include "runner/scenario/export.h"

#include "base/json.h"
#include "base/text.h"
#include "runner/scenario/document.h"
#include "runner/scenario/emit.h"
#include "runner/scenario/method.h"
#include "runner/scenario/parse.h"
#include "runner/scenario/selector.h"
#include "runner/scenario/workload.h"

#include <inttypes.h>
#include <string.h>

static const Node *value_of(const Pair *pair) {
    return pair && pair->value->kind != NODE_NULL ? pair->value : NULL;
}

static bool read_overrides(const Reader *reader, const ScenarioRecord *record, Overrides *overrides) {
    size_t count = json_array_size(record->overrides);
    const char **only = ARENA_NEW(reader->arena, const char *, count + 1);
    *overrides = (Overrides){.only = only, .seed = (uint32_t)record->seed, .has_run = true};
    bool ok = true;
    for (size_t i = 0; ok && i + 1 < count; i++) {
        const char *option = json_display(reader->arena, json_array_get(record->overrides, i));
        const char *value = json_display(reader->arena, json_array_get(record->overrides, i + 1));
        if (text_equal(option, "--only")) {
            *only++ = value;
        } else if (text_equal(option, "--set")) {
            ok = overrides_add(reader, overrides, option, value);
        } else if (text_equal(option, "--rounds")) {
            ok = overrides_add(reader, overrides, option, arena_printf(reader->arena, "rounds=%s", value));
        }
    }
    return ok;
}

static void forget_uses(const Node *map) {
    for (size_t i = 0; map && map->kind == NODE_MAP && i < map->count; i++) {
        map->pairs[i].key->used = false;
    }
}

/* The top level's `set`, the experiment's, and `--set`. */
typedef struct {
    Node maps[3];
} Layers;

static Layers layers_of(const Scope *scope) {
    const Node *top = value_of(node_pair(scope->top, "set"));
    const Node *own = value_of(node_pair(scope->own, "set"));
    return (Layers){{top ? *top : (Node){0},
                     own ? *own : (Node){0},
                     {.kind = NODE_MAP, .pairs = scope->overrides->pairs, .count = scope->overrides->count}}};
}

static const Node *fixed_parameters(const Draft *draft) {
    Arena *arena = draft->scope->reader->arena;
    Layers layers = layers_of(draft->scope);
    Node *set = node_new(arena, NODE_MAP, "");
    for (const Node *map = layers.maps; map < layers.maps + COUNT_OF(layers.maps); map++) {
        for (size_t i = 0; map->kind == NODE_MAP && i < map->count; i++) {
            const Pair *pair = &map->pairs[i];
            bool swept = node_pair(draft->for_each, pair->name) ||
                         (text_equal(pair->name, draft->experiment->variable) &&
                          (!draft->named || map == &layers.maps[2])) ||
                         (map == &layers.maps[2] && draft_overrides_product(draft, pair));
            if (pair->key->used && !swept && !method_has_key(draft->scope->taken, pair->name)) {
                node_put(arena, set, pair);
            }
        }
    }
    return set->count ? set : NULL;
}

/* `swept` may be NULL. It gets the values that `--set` gave its keys. */
static const Node *swept_parameters(const Draft *draft, const Node *swept) {
    Arena *arena = draft->scope->reader->arena;
    Node *map = node_new(arena, NODE_MAP, "");
    for (size_t i = 0; swept && i < swept->count; i++) {
        const Node *values = NULL;
        series_node(draft->scope, &swept->pairs[i], &values);
        node_set(arena, map, swept->pairs[i].name, values);
    }
    return map->count ? map : NULL;
}

/* `vary`, with the named levels that `--set` chose. */
static const Node *varied_parameter(const Draft *draft) {
    Arena *arena = draft->scope->reader->arena;
    if (!draft->named) {
        return draft->varied ? swept_parameters(draft, value_of(scope_pair(draft->scope, "vary"))) : NULL;
    }
    Node *levels = node_new(arena, NODE_MAP, "");
    for (size_t i = 0; i < draft->workload_count; i++) {
        Pair level = *draft->named[i];
        if (draft->products[i].map) {
            level.value = node_new(arena, NODE_MAP, "");
            for (size_t j = 0; j < draft->named[i]->value->count; j++) {
                node_put(arena, level.value, &draft->named[i]->value->pairs[j]);
            }
            node_set(arena, level.value, "product", swept_parameters(draft, draft->products[i].map));
        }
        node_put(arena, levels, &level);
    }
    Node *map = node_new(arena, NODE_MAP, "");
    node_set(arena, map, draft->varied->name, levels);
    return map;
}

/* The entries whose cells `--set` has left in the matrix. */
static const Node *remaining_entries(const Draft *draft, const Pair *pair) {
    Arena *arena = draft->scope->reader->arena;
    const Node *entries = value_of(pair);
    Node *list = node_new(arena, NODE_LIST, "");
    for (size_t i = 0; i < node_length(entries); i++) {
        if (!selector_is_left_out(draft, node_item(entries, i))) {
            *ARENA_PUSH(arena, list->items, list->count) = (Node *)node_item(entries, i);
        }
    }
    return entries ? list : NULL;
}

static void put_claims(const Draft *draft, Node *map) {
    const Scope *scope = draft->scope;
    Arena *arena = scope->reader->arena;
    Node *require = ARENA_NEW(arena, Node, 1);
    Node *published = ARENA_NEW(arena, Node, 1);
    node_set(arena, map, "expect", remaining_entries(draft, scope_pair(scope, "expect")));
    if (scope_merge(scope, "require", NULL, require) && require->count) {
        node_set(arena, map, "require", require);
    }
    if (draft->experiment->claims.published && scope_merge(scope, "published", NULL, published)) {
        node_set(arena, published, "figures", remaining_entries(draft, node_pair(published, "figures")));
        node_set(arena, published, "claim", remaining_entries(draft, node_pair(published, "claim")));
        node_set(arena, map, "published", published);
    }
}

/* Whether some level warms up by its workload's own default, which a `warmup` beside the levels would
 * replace. */
static bool keeps_own_warmup(const Draft *draft) {
    Arena *arena = draft->scope->reader->arena;
    const char *shared = method_warmup_text(arena, &draft->experiment->method);
    const Pair *written = scope_override(draft->scope, "warmup");
    written = written ? written : scope_pair(draft->scope, "warmup");
    bool keeps = false;
    for (size_t i = 0; i < draft->workload_count; i++) {
        keeps |= draft->workloads[i].spec->warmup &&
                 !text_equal(method_warmup_text(arena, &draft->workloads[i].method), shared);
    }
    return keeps && (!written || written->value->kind == NODE_NULL);
}

static void put_method(const Draft *draft, Node *map) {
    Arena *arena = draft->scope->reader->arena;
    const Method *method = &draft->experiment->method;
    json_t *object = arena_json(arena, method_to_json(method));
    json_object_set_new(object, "tolerance", json_real(method->tolerance));
    if (method->seed == draft->scope->overrides->seed) {
        json_object_del(object, "seed");
    }
    if (keeps_own_warmup(draft)) {
        json_object_del(object, "warmup");
    }
    for (const MethodKey *key = method_keys; key->name; key++) {
        const json_t *value = json_object_get(object, key->name);
        node_set(arena, map, key->name,
                 value ? node_new(arena, NODE_SCALAR, json_display(arena, value)) : NULL);
    }
}

/* Writes one experiment with all that it inherits. The parser marks each key that it uses, so the marks are
 * cleared and the experiment is parsed again, to learn which of the shared keys belong to it. */
static bool write_out(const Scope *scope, Node *map) {
    Arena *arena = scope->reader->arena;
    const Node *places[] = {scope->top, scope->own};
    Layers layers = layers_of(scope);
    for (size_t i = 0; i < COUNT_OF(layers.maps); i++) {
        forget_uses(&layers.maps[i]);
    }
    forget_uses(scope->top);
    forget_uses(scope->own);
    Experiment experiment = {0};
    Draft draft = {.scope = scope, .experiment = &experiment};
    if (!draft_read(&draft)) {
        return false;
    }
    node_set(arena, map, "name", experiment.place);
    node_set(arena, map, "question", value_of(scope_pair(scope, "question")));
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        for (const Pair *pair = places[i]->pairs; pair < places[i]->pairs + places[i]->count; pair++) {
            if (workload_has_key(pair->name) && pair->key->used) {
                node_put(arena, map, pair);
            }
        }
    }
    node_set(arena, map, "set", fixed_parameters(&draft));
    node_set(arena, map, "vary", varied_parameter(&draft));
    node_set(arena, map, "for_each", swept_parameters(&draft, draft.for_each));
    node_set(arena, map, "where", experiment.where);
    node_set(arena, map, "exclude", remaining_entries(&draft, scope_pair(scope, "exclude")));
    node_set(arena, map, "baseline",
             experiment.baseline == BASELINE_FIRST ? NULL : value_of(scope_pair(scope, "baseline")));
    put_method(&draft, map);
    put_claims(&draft, map);
    return true;
}

static const char *rewrite(const Reader *reader, const ScenarioRecord *record, const Overrides *overrides) {
    Arena *arena = reader->arena;
    const Node *top = document_parse(reader, record->name, record->text, strlen(record->text), true);
    const Pair *experiments = node_pair(top, "experiments");
    const Node *list = experiments ? experiments->value : top;
    Node *written = node_new(arena, NODE_LIST, "");
    Spent spent = {0};
    const TextList *taken = draft_find_taken(reader, top, overrides);
    for (size_t i = 0; i < node_length(list); i++) {
        const Scope scope = {reader, overrides, top, node_item(list, i), true, &spent, taken};
        if (overrides_select(overrides, node_pair(scope.own, "name")->value->text)) {
            Node *map = node_new(arena, NODE_MAP, "");
            *ARENA_PUSH(arena, written->items, written->count) = map;
            if (!write_out(&scope, map)) {
                return NULL;
            }
        }
    }
    Node *root = node_new(arena, NODE_MAP, "");
    node_set(arena, root, "name", value_of(node_pair(top, "name")));
    node_set(arena, root, "description", value_of(node_pair(top, "description")));
    node_set(arena, root, "seed",
             node_new(arena, NODE_SCALAR, arena_printf(arena, "%" PRId64, record->seed)));
    node_set(arena, root, "experiments", written);
    return emit_yaml(arena, root, reader->error);
}

/* Whether the text is a scenario that has this seed of its own. */
static bool has_seed(const Reader *reader, const char *text, uint32_t seed) {
    Scenario scenario;
    return scenario_parse(reader, "", text, strlen(text), &(Overrides){.seed = seed + 1}, &scenario) &&
           scenario.seed == seed;
}

const char *scenario_export(Arena *arena, const ScenarioRecord *record, Error *error) {
    const Reader reader = {arena, error};
    Overrides overrides;
    Scenario scenario;
    if (!record->text || !*record->text) {
        error_set(error, "'%s' was not run from a scenario file", record->name);
        return NULL;
    }
    if (!read_overrides(&reader, record, &overrides) ||
        !scenario_parse(&reader, record->name, record->text, strlen(record->text), &overrides, &scenario)) {
        return NULL;
    }
    const char *text = record->text;
    text = text[strlen(text) - 1] == '\n' ? text : arena_printf(arena, "%s\n", text);
    /* A line cannot be appended to every file: not to one in braces, for example. */
    const char *candidates[] = {text, arena_printf(arena, "%sseed: %" PRId64 "%s", text, record->seed,
                                                   strstr(text, "\r\n") ? "\r\n" : "\n")};
    for (size_t i = 0; overrides.count == 0 && !overrides.only[0] && i < COUNT_OF(candidates); i++) {
        if (has_seed(&reader, candidates[i], overrides.seed)) {
            return candidates[i];
        }
    }
    return rewrite(&reader, record, &overrides);
}
