#include "runner/scenario/workload.h"

#include "base/json.h"
#include "base/text.h"
#include "runner/scenario/field.h"
#include "runner/scenario/method.h"
#include "runner/scenario/value.h"

#include <strings.h>

bool workload_has_key(const char *name) {
    for (const WorkloadSpec *const *spec = workload_specs; *spec; spec++) {
        if (spec_field(*spec, name)) {
            return true;
        }
    }
    return text_equal(name, "workload") || text_equal(name, "metric");
}

/* Whether the name means a variable of the user's, and not the workload's own key or parameter. `taken` lists
 * the user's variables. It is NULL until they are known, and any name that is not reserved may then be
 * one. */
static bool gives_way(const WorkloadSpec *spec, const TextList *taken, const char *name, bool is_reserved) {
    return spec->uses && !is_reserved && (!taken || text_list_has(taken, name));
}

bool workload_owns_key(const Workload *workload, const char *name) {
    const Field *field = spec_field(workload->spec, name);
    return field ? !gives_way(workload->spec, workload->taken, name, field->is_reserved)
                 : text_equal(name, "workload") || text_equal(name, "metric");
}

const Parameter *workload_parameter(const WorkloadSpec *spec, const TextList *taken, const char *name) {
    const Parameter *parameter = spec_parameter(spec, name);
    return parameter && !gives_way(spec, taken, name, parameter->is_reserved) ? parameter : NULL;
}

static void note_if_used(Arena *arena, const Workload *workload, const char *name, TextList *taken) {
    if (!text_list_has(taken, name) && spec_has_variable(workload->spec, workload->definition, name)) {
        *ARENA_PUSH(arena, taken->items, taken->count) = name;
    }
}

void workload_note_taken(Arena *arena, const Workload *workload, TextList *taken) {
    for (const MethodKey *key = method_keys; workload->spec && key->name; key++) {
        if (key->gives_way) {
            note_if_used(arena, workload, key->name, taken);
        }
    }
    for (const WorkloadSpec *const *spec = workload_specs; workload->spec && *spec; spec++) {
        for (size_t i = 0; (*spec)->uses && spec_parameter_at(*spec, i); i++) {
            if (!spec_parameter_at(*spec, i)->is_reserved) {
                note_if_used(arena, workload, spec_parameter_at(*spec, i)->name, taken);
            }
        }
        for (size_t i = 0; i < (*spec)->field_count; i++) {
            if (!(*spec)->fields[i].is_reserved) {
                note_if_used(arena, workload, (*spec)->fields[i].name, taken);
            }
        }
    }
}

bool workload_uses(const Workload *workload, Devices devices, const char *name) {
    const WorkloadSpec *spec = workload->spec;
    const Parameter *parameter = workload_parameter(spec, workload->taken, name);
    if (parameter) {
        return !parameter->only || (parameter->only & devices);
    }
    return value_common_parameter(name) || settings_environment_name(name) ||
           (spec->uses && spec->uses(workload->definition, name));
}

const Metric *workload_main_metric(const Workload *workload) {
    if (workload->main_metric) {
        return workload->main_metric;
    }
    Arena arena = {0};
    const CellSettings *cell = spec_bind(&arena, workload->spec, workload->definition, &workload->settings);
    const Metric *first = NULL;
    for (size_t i = 0; !first && i < workload->metric_count; i++) {
        const Metric *metric = &workload->metrics[i];
        first = !metric->applies || metric->applies(cell) ? metric : NULL;
    }
    arena_clear(&arena);
    return first ? first : workload->metrics;
}

const char **workload_names(Arena *arena) {
    const char **names = NULL;
    size_t count = 0;
    for (const WorkloadSpec *const *spec = workload_specs; *spec; spec++) {
        *ARENA_PUSH(arena, names, count) = (*spec)->name;
    }
    *ARENA_PUSH(arena, names, count) = NULL;
    return names;
}

const char **workload_parameter_names(Arena *arena, const WorkloadSpec *spec) {
    const char **names = NULL;
    size_t count = 0;
    for (size_t i = 0; spec_parameter_at(spec, i); i++) {
        *ARENA_PUSH(arena, names, count) = spec_parameter_at(spec, i)->name;
    }
    for (const Parameter *parameter = common_parameters; parameter->name; parameter++) {
        *ARENA_PUSH(arena, names, count) = parameter->name;
    }
    *ARENA_PUSH(arena, names, count) = NULL;
    return names;
}

/* The nearest pair of that name, unless its value is null. Those that it hides count as used too. */
static const Pair *take(const Scope *scope, const Node *level, const char *name) {
    const Pair *pairs[] = {node_pair(scope->top, name), node_pair(scope->own, name), node_pair(level, name)};
    const Pair *nearest = NULL;
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (pairs[i]) {
            nearest = pairs[i];
            nearest->key->used = true;
        }
    }
    return nearest && nearest->value->kind != NODE_NULL ? nearest : NULL;
}

static bool read_spec(const Scope *scope, const Node *level, const WorkloadSpec **spec) {
    const Reader *reader = scope->reader;
    const char **names = workload_names(reader->arena);
    const Pair *pair = take(scope, level, "workload");
    if (!pair) {
        return REFUSE(reader, level ? level : scope->own,
                      arena_printf(reader->arena, "add `workload` with one of %s",
                                   text_join(reader->arena, names, ", ")),
                      "this experiment has no workload");
    }
    int choice = 0;
    if (!node_expect(reader, pair->value, NODE_SCALAR, "workload", names[0]) ||
        !value_read_choice(reader, "workload", names, pair->value, &choice)) {
        return false;
    }
    *spec = workload_specs[choice];
    return true;
}

static const Pair *take_field(const Scope *scope, const Node *level, const Workload *workload,
                              const char *name) {
    return take(scope, workload_owns_key(workload, name) ? level : NULL, name);
}

/* How specific the place is where the key was written: highest in a level, then in the experiment, then at
 * the top. 0 if it was not written. */
static int nearness(const Scope *scope, const Node *level, const Pair *pair) {
    return !pair                                       ? 0
           : pair == node_pair(level, pair->name)      ? 3
           : pair == node_pair(scope->own, pair->name) ? 2
                                                       : 1;
}

static bool is_required(const Field *field, const json_t *definition) {
    return field->required && (!field->goes_with || json_object_get(definition, field->goes_with));
}

static bool read_fields(const Scope *scope, const Node *level, Workload *workload) {
    const WorkloadSpec *spec = workload->spec;
    for (size_t i = 0; i < spec->field_count; i++) {
        const Field *field = &spec->fields[i];
        const Pair *pair = take_field(scope, level, workload, field->name);
        const Pair *rival = field->rival ? take_field(scope, level, workload, field->rival) : NULL;
        if (nearness(scope, level, rival) > nearness(scope, level, pair)) {
            continue;
        }
        if (pair && nearness(scope, level, rival) == nearness(scope, level, pair)) {
            return REFUSE(scope->reader, rival->key,
                          "keep one here, and put the other into the level that needs it",
                          "'%s' stands in place of '%s'", rival->name, pair->name);
        }
        if (!pair && is_required(field, workload->definition) && scope->taken) {
            return REFUSE(scope->reader, level ? level : scope->own,
                          arena_printf(scope->reader->arena, "add it beside `workload`. %s", field->help),
                          "the %s workload needs the key '%s'", spec->name, field->name);
        }
        if (pair && !field_read(scope, field, pair, workload)) {
            return false;
        }
        if (pair) {
            node_put(scope->reader->arena, &workload->written, pair);
        }
    }
    return true;
}

const Node *workload_place(const Workload *workload, FieldPath path, const Node *otherwise) {
    const Node *map = &workload->written;
    const Node *place = otherwise;
    for (size_t i = 0; i < COUNT_OF(path.names) && path.names[i]; i++) {
        const Pair *pair = node_pair(map, path.names[i]);
        if (!pair) {
            break;
        }
        map = pair->value;
        place = map->kind == NODE_MAP ? pair->key : map;
    }
    return place;
}

/* Metrics see only settings, so a text field that the spec says it uses is a setting too. */
static void put_used_fields(Arena *arena, Workload *workload) {
    const WorkloadSpec *spec = workload->spec;
    for (size_t i = 0; spec->uses && i < spec->field_count; i++) {
        const Field *field = &spec->fields[i];
        const char *text = json_text_at(workload->definition, field->name);
        if (field->type == FIELD_TEXT && text && spec->uses(NULL, field->name)) {
            settings_put(arena, &workload->settings, &(Setting){.name = field->name, .text = text});
        }
    }
}

bool workload_read_metric(const Reader *reader, const Workload *workload, const Node *node,
                          const Metric **metric) {
    for (size_t i = 0; i < workload->metric_count; i++) {
        if (strcasecmp(workload->metrics[i].name, node->text) == 0) {
            *metric = &workload->metrics[i];
            return true;
        }
    }
    const char **names = ARENA_NEW(reader->arena, const char *, workload->metric_count + 1);
    for (size_t i = 0; i < workload->metric_count; i++) {
        names[i] = workload->metrics[i].name;
    }
    return node_expect(reader, node, NODE_SCALAR, "metric", names[0]) &&
           REFUSE(reader, node, node_suggest(reader->arena, node->text, names, NULL), "unknown metric '%s'",
                  node->text);
}

static bool read_main_metric(const Scope *scope, const Node *level, Workload *workload) {
    const Pair *pair = take(scope, level, "metric");
    return !pair || workload_read_metric(scope->reader, workload, pair->value, &workload->main_metric);
}

static bool put_default(const Reader *reader, const Parameter *parameter, const char *fallback,
                        Settings *settings) {
    static const Source source = {.name = "a default"};
    const Node node = {.kind = NODE_SCALAR, .text = fallback, .source = &source};
    Setting setting;
    if (!fallback) {
        return true;
    }
    if (!value_read(reader, parameter, parameter->name, &node, &setting)) {
        return false;
    }
    settings_put(reader->arena, settings, &setting);
    return true;
}

static bool read_defaults(const Reader *reader, Workload *workload) {
    const WorkloadSpec *spec = workload->spec;
    bool ok = true;
    for (size_t i = 0; ok && spec_parameter_at(spec, i); i++) {
        const Parameter *parameter = spec_parameter_at(spec, i);
        ok = !workload_parameter(spec, workload->taken, parameter->name) ||
             put_default(reader, parameter, parameter->fallback, &workload->settings);
    }
    for (const Parameter *parameter = common_parameters; ok && parameter->name; parameter++) {
        ok = put_default(reader, parameter, value_common_default(parameter, spec), &workload->settings);
    }
    return ok;
}

bool workload_read(const Scope *scope, const Node *level, Workload *workload) {
    Arena *arena = scope->reader->arena;
    *workload = (Workload){
        .definition = arena_json(arena, json_object()), .written.kind = NODE_MAP, .taken = scope->taken};
    if (!read_spec(scope, level, &workload->spec) || !read_fields(scope, level, workload)) {
        return false;
    }
    put_used_fields(arena, workload);
    for (size_t i = 0; spec_metric_at(workload->spec, i); i++) {
        *ARENA_PUSH(arena, workload->metrics, workload->metric_count) = *spec_metric_at(workload->spec, i);
    }
    return method_read(scope, level, workload->spec, &workload->method) &&
           read_main_metric(scope, level, workload) && read_defaults(scope->reader, workload);
}
