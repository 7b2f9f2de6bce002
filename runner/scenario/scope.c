#include "runner/scenario/scope.h"

#include "runner/scenario/document.h"

bool scope_spend(const Scope *scope, const Node *place, size_t values) {
    scope->spent->values += values;
    return scope->spent->values <= DOCUMENT_MAX_VALUES ||
           REFUSE(
               scope->reader, place, "split the scenario",
               "written out for each experiment and named level, the scenario passes the limit of %d values",
               DOCUMENT_MAX_VALUES);
}

const Pair *scope_pair(const Scope *scope, const char *name) {
    const Pair *own = node_pair(scope->own, name);
    return own ? own : node_pair(scope->top, name);
}

const Pair *scope_override(const Scope *scope, const char *name) {
    const Node overrides = {
        .kind = NODE_MAP, .pairs = scope->overrides->pairs, .count = scope->overrides->count};
    return scope->selected ? node_pair(&overrides, name) : NULL;
}

bool scope_map(const Reader *reader, const Pair *pair, const char *example, const Node **map) {
    *map = NULL;
    if (!pair || pair->value->kind == NODE_NULL) {
        return true;
    }
    if (!node_expect(reader, pair->value, NODE_MAP, pair->name, example)) {
        return false;
    }
    *map = pair->value;
    return pair->value->count <= SCENARIO_MAX_KEYS ||
           REFUSE(reader, pair->key, NULL, "'%s' passes the limit of %d keys", pair->name, SCENARIO_MAX_KEYS);
}

bool scope_merge(const Scope *scope, const char *name, const char *example, Node *map) {
    const Pair *layers[] = {node_pair(scope->top, name), node_pair(scope->own, name)};
    *map = (Node){.kind = NODE_MAP, .text = ""};
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        const Node *layer = NULL;
        if (!scope_map(scope->reader, layers[i], example, &layer)) {
            return false;
        }
        map->count = layers[i] && !layer ? 0 : map->count;
        for (size_t j = 0; layer && j < layer->count; j++) {
            node_put(scope->reader->arena, map, &layer->pairs[j]);
        }
    }
    return true;
}

bool scope_list(const Reader *reader, const Pair *pair, size_t max_count, const Node **list) {
    *list = pair && pair->value->kind != NODE_NULL ? pair->value : NULL;
    return !pair || node_length(*list) <= max_count ||
           REFUSE(reader, pair->key, NULL, "`%s` passes the limit of %zu entries", pair->name, max_count);
}

bool scope_text(const Reader *reader, const Pair *pair, const char **text) {
    *text = NULL;
    if (!pair || pair->value->kind == NODE_NULL) {
        return true;
    }
    *text = pair->value->text;
    return node_expect(reader, pair->value, NODE_SCALAR, pair->name, "\"text in quotes\"");
}
