#include "runner/scenario/document.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>
#include <yaml.h>

typedef struct {
    const Reader *reader;
    Source *source;
    yaml_parser_t yaml;
    yaml_event_t event;
    Node **anchors;
    size_t anchor_count;
    json_t *anchor_by_name;
    size_t values;
} Parser;

static Node *new_node(const Parser *parser, NodeKind kind, yaml_mark_t mark) {
    Node *node = ARENA_NEW(parser->reader->arena, Node, 1);
    *node =
        (Node){.kind = kind, .text = "", .source = parser->source, .line = mark.line, .column = mark.column};
    return node;
}

static Node *place_at(const Parser *parser, size_t offset_bytes) {
    Node *place = new_node(parser, NODE_NULL, (yaml_mark_t){0});
    const char *text = parser->source->text;
    for (size_t i = 0; text && text[i] && i < offset_bytes; i++) {
        place->line += text[i] == '\n';
        place->column = text[i] == '\n' ? 0 : place->column + 1;
    }
    return place;
}

/* libyaml gives such a fault as a byte offset alone. */
static bool refuse_encoding(const Parser *parser) {
    return REFUSE(parser->reader, place_at(parser, parser->yaml.problem_offset),
                  "save the file as plain text in UTF-8", "this is not UTF-8 text: %s", parser->yaml.problem);
}

static bool refuse_syntax(const Parser *parser) {
    const yaml_parser_t *yaml = &parser->yaml;
    Arena *arena = parser->reader->arena;
    Node *place = new_node(parser, NODE_NULL, yaml->problem_mark);
    const char *line = node_line(arena, place);
    const char *hint = "check the indentation, and quote a value that holds ': ', ' #', brackets or braces";
    if (line && memchr(line, '\t', strspn(line, " \t-"))) {
        return REFUSE(parser->reader, place, "indent with blanks",
                      "YAML does not allow a tab for indentation");
    }
    /* libyaml stumbles over this one only on a later line. */
    const char *glued = line ? strstr(parser->source->text, ":\u00a0") : NULL;
    if (glued) {
        return REFUSE(parser->reader, place_at(parser, (size_t)(glued - parser->source->text)), NULL,
                      "a key's colon needs a blank after it");
    }
    if (line && strncmp(line, "```", 3) == 0) {
        hint = "remove the lines of backticks, which belong to Markdown";
    } else if (line && (strstr(line, "“") || strstr(line, "‘"))) {
        hint = "curly quotes do not quote in YAML; type straight ones";
    } else if (yaml->context && yaml->context_mark.line != place->line) {
        hint = arena_printf(arena, "%s from line %zu; %s", yaml->context, yaml->context_mark.line + 1, hint);
    } else if (yaml->problem && strstr(yaml->problem, "mapping values") && line && !strchr(line, '?')) {
        hint = arena_printf(arena, "a title or a note above needs a # before it; %s", hint);
    }
    return REFUSE(parser->reader, place, hint, "not valid YAML: %s",
                  yaml->problem ? yaml->problem : "no memory");
}

static bool advance(Parser *parser) {
    yaml_event_delete(&parser->event);
    if (yaml_parser_parse(&parser->yaml, &parser->event)) {
        return true;
    }
    return parser->yaml.error == YAML_READER_ERROR ? refuse_encoding(parser) : refuse_syntax(parser);
}

static bool read_node(Parser *parser, size_t depth, Node **node);

static bool read_scalar(const Parser *parser, Node *node) {
    const yaml_event_t *event = &parser->event;
    node->text = arena_text(parser->reader->arena, (const char *)event->data.scalar.value);
    if (strlen(node->text) != event->data.scalar.length) {
        return REFUSE(parser->reader, node, NULL, "a value cannot hold a NUL character");
    }
    node->plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    if (!node->plain) {
        return true;
    }
    if (text_index(node->text, (const char *[]){"", "~", "null", NULL}) >= 0) {
        node->kind = NODE_NULL;
    }
    static const char *const curly_quotes[] = {"“", "”", "„", "‘", "’"};
    for (size_t i = 0; i < COUNT_OF(curly_quotes); i++) {
        if (strncmp(node->text, curly_quotes[i], strlen(curly_quotes[i])) == 0) {
            return REFUSE(parser->reader, node, "type straight ones: \" or '",
                          "curly quotes do not quote in YAML");
        }
    }
    return true;
}

static bool is_digits(const char *text) {
    return *text && text[strspn(text, "0123456789")] == '\0';
}

/* Whether nothing but a comma stands between two plain items. */
static bool touches(const Node *item, const Node *next) {
    return item->line == next->line && item->column + text_width(item->text) + 1 == next->column;
}

/* [1,2,4] is three numbers, but [1,5MiB] and [0,5, 1,5] were hardly meant as YAML reads them. */
static bool check_decimal_commas(const Parser *parser, const Node *list) {
    bool all_touch = true;
    for (size_t i = 1; i < list->count; i++) {
        all_touch = all_touch && touches(list->items[i - 1], list->items[i]);
    }
    for (size_t i = 1; i < list->count; i++) {
        const Node *item = list->items[i - 1];
        const Node *next = list->items[i];
        if (is_digits(item->text) && isdigit((unsigned char)*next->text) && touches(item, next) &&
            !(all_touch && is_digits(next->text))) {
            return REFUSE(parser->reader, item,
                          "write a decimal point for one value, or a blank after the comma for two",
                          "'%s,%s' may be one value with a decimal comma, or two", item->text, next->text);
        }
    }
    return true;
}

static bool read_list(Parser *parser, size_t depth, Node *list) {
    while (advance(parser)) {
        if (parser->event.type == YAML_SEQUENCE_END_EVENT) {
            return check_decimal_commas(parser, list);
        }
        if (!read_node(parser, depth + 1, ARENA_PUSH(parser->reader->arena, list->items, list->count))) {
            return false;
        }
    }
    return false;
}

/* `lines` has the line of each key that the map holds. */
static bool merge_into(const Parser *parser, Node *map, const Node *merged, json_t *lines) {
    for (size_t i = 0; i < node_length(merged); i++) {
        const Node *other = node_item(merged, i);
        if (!node_expect(parser->reader, other, NODE_MAP, "<<", "*anchor")) {
            return false;
        }
        for (size_t j = 0; j < other->count; j++) {
            if (!json_object_get(lines, other->pairs[j].name)) {
                json_object_set_new(lines, other->pairs[j].name, json_null());
                *ARENA_PUSH(parser->reader->arena, map->pairs, map->count) = other->pairs[j];
            }
        }
    }
    return true;
}

static bool read_pair(Parser *parser, size_t depth, json_t *lines, Pair *pair) {
    const Reader *reader = parser->reader;
    if (!read_node(parser, depth + 1, &pair->key)) {
        return false;
    }
    if (pair->key->kind > NODE_SCALAR) {
        return REFUSE(reader, pair->key, "put text that starts with a brace or a bracket in quotes",
                      "a key cannot be %s", node_describe(reader->arena, pair->key));
    }
    pair->name = node_key_name(reader->arena, pair->key->text);
    const json_t *first = json_object_get(lines, pair->name);
    if (first) {
        return REFUSE(
            reader, pair->key,
            arena_printf(reader->arena, "it is also on line %d; keep one", (int)json_integer_value(first)),
            "duplicate key '%s'", pair->key->text);
    }
    json_object_set_new(lines, pair->name, json_integer((json_int_t)pair->key->line + 1));
    return advance(parser) && read_node(parser, depth + 1, &pair->value);
}

static bool read_map(Parser *parser, size_t depth, Node *map) {
    json_t *lines = json_object();
    const Node *merged = NULL;
    bool ok = advance(parser);
    while (ok && parser->event.type != YAML_MAPPING_END_EVENT) {
        Pair pair = {0};
        ok = read_pair(parser, depth, lines, &pair) && advance(parser);
        if (text_equal(pair.name, "<<")) {
            merged = pair.value;
        } else {
            *ARENA_PUSH(parser->reader->arena, map->pairs, map->count) = pair;
        }
    }
    ok = ok && (!merged || merge_into(parser, map, merged, lines));
    json_decref(lines);
    return ok;
}

static bool count_values(Parser *parser, const Node *place, size_t values) {
    parser->values += values;
    return parser->values <= DOCUMENT_MAX_VALUES ||
           REFUSE(parser->reader, place, NULL,
                  "with its aliases written out, the file passes the limit of %d values",
                  DOCUMENT_MAX_VALUES);
}

static bool read_alias(Parser *parser, Node **node) {
    const char *name = (const char *)parser->event.data.alias.anchor;
    const Node *place = new_node(parser, NODE_NULL, parser->event.start_mark);
    const json_t *index = json_object_get(parser->anchor_by_name, name);
    if (!index || !parser->anchors) {
        return REFUSE(parser->reader, place, "an anchor (&name) must be complete before its alias (*name)",
                      "unknown alias '*%s'", name);
    }
    *node = parser->anchors[json_integer_value(index)];
    return count_values(parser, place, (*node)->weight);
}

/* Reads the node that starts at the current event, and stops on its last event. */
static bool read_node(Parser *parser, size_t depth, Node **node) {
    const yaml_event_t *event = &parser->event;
    if (event->type == YAML_ALIAS_EVENT) {
        return read_alias(parser, node);
    }
    NodeKind kind = event->type == YAML_SCALAR_EVENT           ? NODE_SCALAR
                    : event->type == YAML_SEQUENCE_START_EVENT ? NODE_LIST
                                                               : NODE_MAP;
    *node = new_node(parser, kind, event->start_mark);
    if (depth > DOCUMENT_MAX_DEPTH) {
        return REFUSE(parser->reader, *node, NULL, "nesting passes the limit of %d levels",
                      DOCUMENT_MAX_DEPTH);
    }
    /* The anchor and the tag are the first members of all three kinds of event. */
    const char *tag = (const char *)event->data.scalar.tag;
    if (tag && *tag == '!') {
        return REFUSE(parser->reader, *node, "put text that starts with ! in quotes",
                      "YAML reads '%s' as a tag, and drops it", tag);
    }
    const char *anchor = arena_text(parser->reader->arena, (const char *)event->data.scalar.anchor);
    size_t values_before = parser->values;
    size_t text_bytes = kind == NODE_SCALAR ? event->data.scalar.length : 0;
    bool ok = count_values(parser, *node, 1 + text_bytes / DOCUMENT_VALUE_BYTES) &&
              (kind == NODE_SCALAR ? read_scalar(parser, *node)
               : kind == NODE_LIST ? read_list(parser, depth, *node)
                                   : read_map(parser, depth, *node));
    (*node)->weight = parser->values - values_before;
    if (ok && anchor) {
        json_object_set_new(parser->anchor_by_name, anchor, json_integer((json_int_t)parser->anchor_count));
        *ARENA_PUSH(parser->reader->arena, parser->anchors, parser->anchor_count) = *node;
    }
    return ok;
}

/* Empty documents, as a stray `---` makes them, do not count. */
static Node *read_documents(Parser *parser) {
    Node *root = new_node(parser, NODE_NULL, (yaml_mark_t){0});
    while (advance(parser)) {
        if (parser->event.type == YAML_STREAM_END_EVENT) {
            return root;
        }
        Node *next = NULL;
        if (!advance(parser) || !read_node(parser, 1, &next) || !advance(parser)) {
            break;
        }
        if (root->kind != NODE_NULL && next->kind != NODE_NULL) {
            node_error(parser->reader, next,
                       "list several experiments under `experiments`, or use several files",
                       "a second document starts here");
            break;
        }
        root = next->kind == NODE_NULL ? root : next;
    }
    return NULL;
}

Node *document_parse(const Reader *reader, const char *name, const char *bytes, size_t size_bytes,
                     bool quoted) {
    Parser parser = {
        .reader = reader, .source = ARENA_NEW(reader->arena, Source, 1), .anchor_by_name = json_object()};
    *parser.source = (Source){arena_text(reader->arena, name), quoted ? "" : NULL};
    yaml_parser_initialize(&parser.yaml);
    yaml_parser_set_input_string(&parser.yaml, (const unsigned char *)bytes, size_bytes);

    bool started = yaml_parser_parse(&parser.yaml, &parser.event);
    if (quoted) {
        parser.source->text = text_decode(reader->arena, bytes, size_bytes, NULL);
    }
    Node *root = started || refuse_encoding(&parser) ? read_documents(&parser) : NULL;

    yaml_event_delete(&parser.event);
    yaml_parser_delete(&parser.yaml);
    json_decref(parser.anchor_by_name);
    return root;
}
