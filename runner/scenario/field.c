#include "runner/scenario/field.h"

#include "base/json.h"
#include "base/regexp.h"
#include "base/text.h"
#include "base/unit_labels.h"
#include "base/units.h"
#include "runner/scenario/value.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* Each cell stores a file's text, and each job carries it. */
enum { MAX_FILE_BYTES = 256 << 10, FILE_BYTES_PER_VALUE = 256, MAX_TEXT_ITEMS = 16 };

static bool read_items(const Reader *reader, const Pair *pair, json_t *definition) {
    const Node *node = pair->value;
    json_t *arguments = json_array();
    json_object_set_new(definition, pair->name, arguments);
    for (size_t i = 0; i < node_length(node); i++) {
        const Node *item = node_item(node, i);
        if (item->kind > NODE_SCALAR) {
            return REFUSE(reader, item,
                          "put an argument with braces, brackets or ': ' in quotes, like \"{size}\"",
                          "an argument is text, but this is %s", node_describe(reader->arena, item));
        }
        json_array_append_new(arguments, json_string(item->text));
    }
    return true;
}

static bool is_unsplit(const Node *node) {
    return node->kind == NODE_SCALAR && strpbrk(node->text, " \t\n");
}

static bool read_arguments(const Reader *reader, const Pair *pair, json_t *definition) {
    const Node *node = pair->value;
    const char *hint = arena_printf(
        reader->arena, "write it like %s: [./program, --size, \"{size}\"], or [sh, -c, \"...\"] for a shell",
        pair->name);
    if (node_length(node) == 0 || is_unsplit(node)) {
        return REFUSE(reader, node, hint,
                      "'%s' takes a list of a program and its arguments; no shell splits it", pair->name);
    }
    return read_items(reader, pair, definition);
}

static bool read_words(const Reader *reader, const Pair *pair, json_t *definition) {
    if (is_unsplit(pair->value)) {
        return REFUSE(reader, pair->value,
                      arena_printf(reader->arena, "write it like %s: [one, two]", pair->name),
                      "'%s' takes a list; no shell splits it", pair->name);
    }
    return read_items(reader, pair, definition);
}

static bool read_pattern(const Reader *reader, const Pair *pair, size_t groups, json_t *object) {
    Error cause;
    if (!node_expect(reader, pair->value, NODE_SCALAR, pair->name, "'rate = ([0-9.]+)'")) {
        return false;
    }
    Arena scratch = {0};
    const Regexp *tree = NULL;
    bool valid =
        pair->value->checked > groups || regexp_parse(&scratch, pair->value->text, groups, &tree, &cause);
    arena_clear(&scratch);
    if (!valid) {
        return REFUSE(reader, pair->value,
                      "it is a POSIX extended regular expression, like 'rate = ([0-9.]+)'", "%s: %s",
                      pair->name, cause.message);
    }
    pair->value->checked = (unsigned char)(groups + 1);
    json_object_set_new(object, pair->name, json_string(pair->value->text));
    return true;
}

static bool read_unit(const Reader *reader, const Pair *pair, Unit *unit) {
    const char *name = NULL;
    if (!scope_text(reader, pair, &name)) {
        return false;
    }
    *unit = units_find(name ? name : "");
    /* Scripts read a program's TFLOP/s from reports in that unit, so it is kept as a label. */
    if (name && text_equal(unit->base, FLOP_RATE_UNIT)) {
        *unit = (Unit){name, 1};
    }
    if (name && text_index(unit->base, (const char *[]){"B", "B/s", NULL}) >= 0 && strchr("KMGT", name[0]) &&
        name[1] == 'b') {
        return REFUSE(reader, pair->value,
                      arena_printf(reader->arena, "write %cB%s for bytes, or %cbit%s for bits", name[0],
                                   name + 2, name[0], name + 2),
                      "'%s' may mean bits or bytes", name);
    }
    return true;
}

/* Without `better`, a cost should be low, and anything else with "/s" is taken for a rate. */
static bool read_better(const Reader *reader, const Node *map, Metric *metric) {
    static const char *const choices[] = {[BETTER_HIGHER] = "higher", [BETTER_LOWER] = "lower", NULL};
    const Pair *pair = node_pair(map, "better");
    int choice = unit_is_cost(metric->unit) ? BETTER_LOWER : BETTER_HIGHER;
    if (!pair && choice == BETTER_HIGHER && !strstr(metric->unit, "/s")) {
        return REFUSE(reader, map, "add `better: higher` or `better: lower`",
                      "the unit of '%s' does not say which direction is better", metric->name);
    }
    if (pair && !(node_expect(reader, pair->value, NODE_SCALAR, "better", "higher") &&
                  value_read_choice(reader, "direction", choices, pair->value, &choice))) {
        return false;
    }
    metric->better = (Better)choice;
    return true;
}

static bool read_pointer(const Reader *reader, const Pair *pair, json_t *entry) {
    static const char hint[] =
        "write it like /benchmarks/0/real_time, with ~1 for a / in a name and ~0 for a ~";
    if (!node_expect(reader, pair->value, NODE_SCALAR, pair->name, "/benchmarks/0/real_time")) {
        return false;
    }
    const char *text = pair->value->text;
    if (*text != '/') {
        return REFUSE(reader, pair->value, hint, "`json` takes a JSON Pointer, which starts with a slash");
    }
    for (const char *tilde = strchr(text, '~'); tilde; tilde = strchr(tilde + 1, '~')) {
        if (tilde[1] != '0' && tilde[1] != '1') {
            return REFUSE(reader, pair->value, hint, "in a JSON Pointer, ~ needs 0 or 1 after it");
        }
    }
    json_object_set_new(entry, pair->name, json_string(text));
    return true;
}

/* The default stream is left out, so that the definition does not depend on whether it was written. */
static bool read_place(const Reader *reader, const Pair *pair, json_t *entry) {
    static const char *const streams[] = {"stdout", "stderr", NULL};
    const Pair *match = node_pair(pair->value, "match");
    const Pair *pointer = node_pair(pair->value, "json");
    const Pair *stream = node_pair(pair->value, "stream");
    if (!match && !pointer) {
        return REFUSE(reader, pair->value, "add one like match: 'rate = ([0-9.]+)', or json: /results/0/rate",
                      "the metric '%s' has no `match`", pair->name);
    }
    if (match && pointer) {
        return REFUSE(reader, pointer->key, "keep one of the two",
                      "the metric '%s' has both `match` and `json`", pair->name);
    }
    int choice = 0;
    if (stream && !(node_expect(reader, stream->value, NODE_SCALAR, "stream", "stderr") &&
                    value_read_choice(reader, "stream", streams, stream->value, &choice))) {
        return false;
    }
    json_put_text(entry, "stream", choice ? streams[choice] : NULL);
    return match ? read_pattern(reader, match, 1, entry) : read_pointer(reader, pointer, entry);
}

static bool read_metric(const Reader *reader, const Pair *pair, Workload *workload, json_t *list) {
    static const char *const keys[] = {"match", "json", "stream", "unit", "better", NULL};
    const Node *map = pair->value;
    if (!node_expect(reader, map, NODE_MAP, pair->name,
                     "{match: 'rate = ([0-9.]+)', unit: GB/s, better: higher}") ||
        !node_expect_keys(reader, map, keys)) {
        return false;
    }
    for (size_t i = 0; spec_metric_at(workload->spec, i); i++) {
        if (text_equal(spec_metric_at(workload->spec, i)->name, pair->name)) {
            return REFUSE(reader, pair->key, "choose another name", "the metric '%s' is always measured",
                          pair->name);
        }
    }
    json_t *entry = json_pack("{ss}", "name", pair->name);
    json_array_append_new(list, entry);
    Unit unit;
    if (!read_place(reader, pair, entry) || !read_unit(reader, node_pair(map, "unit"), &unit)) {
        return false;
    }
    json_object_set_new(entry, "factor", json_real(unit.factor));
    Metric *metric = ARENA_PUSH(reader->arena, workload->metrics, workload->metric_count);
    *metric = (Metric){.name = pair->name,
                       .unit = unit.base,
                       .traits = {.shown = SHOWN_UNDER_CELL, .printed_unit = unit.factor}};
    return read_better(reader, map, metric);
}

static bool read_metrics(const Reader *reader, const Pair *pair, Workload *workload) {
    const Node *map = NULL;
    json_t *list = json_array();
    json_object_set_new(workload->definition, pair->name, list);
    bool ok = scope_map(reader, pair, "{rate: {match: 'rate = ([0-9.]+)', unit: GB/s}}", &map);
    for (size_t i = 0; ok && map && i < map->count; i++) {
        ok = read_metric(reader, &map->pairs[i], workload, list);
    }
    return ok;
}

/* A short list stands for its items with commas between them. */
static bool read_text(const Reader *reader, const Pair *pair, json_t *object) {
    const Node *node = pair->value;
    bool is_list = node->kind == NODE_LIST && node->count > 0 && node->count <= MAX_TEXT_ITEMS;
    const char *text = NULL;
    for (size_t i = 0; i < (is_list ? node->count : 1); i++) {
        const Node *item = is_list ? node->items[i] : node;
        if (item->kind != NODE_SCALAR) {
            return REFUSE(reader, item, "write variables without braces, and put text with a comma in quotes",
                          "'%s' takes text, but this is %s", pair->name, node_describe(reader->arena, item));
        }
        text = text_append(reader->arena, text, ", ", item->text);
    }
    json_object_set_new(object, pair->name, json_string(text));
    return true;
}

static const char *path_from_scenario(Arena *arena, const Node *node) {
    const char *scenario = node->source->name;
    int folder_length = node->text[0] == '/' ? 0 : (int)(basename(scenario) - scenario);
    return arena_printf(arena, "%.*s%s", folder_length, scenario, node->text);
}

static bool read_file(const Scope *scope, const Pair *pair, json_t *definition) {
    const Reader *reader = scope->reader;

    const Node *node = pair->value;
    if (!node_expect(reader, node, NODE_SCALAR, pair->name, "my_kernel.cu")) {
        return false;
    }
    const char *path = path_from_scenario(reader->arena, node);
    ScenarioFile read;
    Error cause;
    if (!files_read(reader->arena, scope->overrides->files, path, MAX_FILE_BYTES, &read, &cause)) {
        return REFUSE(reader, node, "the path starts from the scenario's folder", "%s", cause.message);
    }
    if (!scope_spend(scope, node, read.size_bytes / FILE_BYTES_PER_VALUE)) {
        return false;
    }
    size_t length = 0;
    const char *text = text_decode(reader->arena, read.bytes, read.size_bytes, &length);
    json_t *file = strlen(text) == length ? json_pack("{ss ss}", "path", node->text, "text", text) : NULL;
    return json_object_set_new(definition, pair->name, file) == 0 ||
           REFUSE(reader, node, "save it as plain text in UTF-8", "%s is not UTF-8 text", path);
}

/* A file of data is only looked for, since it may be large. */
static bool find_data(const Reader *reader, const Node *node) {
    const char *path = node->kind == NODE_SCALAR ? path_from_scenario(reader->arena, node) : NULL;
    return !path || access(path, R_OK) == 0 ||
           REFUSE(reader, node, "the path starts from the scenario's folder", "%s: %s", path,
                  strerror(errno));
}

static bool read_table(const Reader *reader, const Field *field, const Pair *pair, json_t *definition) {
    const Node *rows = NULL;
    json_t *table = json_object();
    json_object_set_new(definition, pair->name, table);
    bool ok = scope_map(reader, pair, "{name: {key: value}}", &rows);
    for (size_t i = 0; ok && rows && i < rows->count; i++) {
        const Node *cells = NULL;
        json_t *row = json_object();
        json_object_set_new(table, rows->pairs[i].name, row);
        ok = scope_map(reader, &rows->pairs[i], "{key: value}", &cells);
        for (size_t j = 0; ok && cells && j < cells->count; j++) {
            const Pair *cell = &cells->pairs[j];
            ok = read_text(reader, cell, row) &&
                 (!text_equal(cell->name, field->file_key) || find_data(reader, cell->value));
        }
    }
    return ok;
}

const char *field_display(Arena *arena, const json_t *value) {
    const char *path = json_text_at(value, "path");
    return path ? path : (json_is_string(value) ? json_display : json_flow)(arena, value);
}

bool field_read(const Scope *scope, const Field *field, const Pair *pair, Workload *workload) {
    const Reader *reader = scope->reader;
    switch (field->type) {
    case FIELD_ARGUMENTS:
        return read_arguments(reader, pair, workload->definition);
    case FIELD_WORDS:
        return read_words(reader, pair, workload->definition);
    case FIELD_PATTERN:
        return read_pattern(reader, pair, 0, workload->definition);
    case FIELD_TEXT:
        if (field->is_one_name && pair->value->kind == NODE_LIST) {
            return REFUSE(
                reader, pair->value,
                arena_printf(
                    reader->arena,
                    "to compare several, give each a level: vary: {version: {a: {%s: a}, b: {%s: b}}}",
                    field->name, field->name),
                "'%s' takes one name, but this is a list", field->name);
        }
        return read_text(reader, pair, workload->definition);
    case FIELD_FILE:
        return read_file(scope, pair, workload->definition);
    case FIELD_TABLE:
        return read_table(reader, field, pair, workload->definition);
    default:
        return read_metrics(reader, pair, workload);
    }
}
