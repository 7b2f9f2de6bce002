#include "runner/scenario/emit.h"

#include "base/text.h"

#include <stdlib.h>
#include <yaml.h>

static bool holds_only_scalars(const Node *node) {
    for (size_t i = 0; i < node->count; i++) {
        if ((node->kind == NODE_LIST ? node->items[i] : node->pairs[i].value)->kind > NODE_SCALAR) {
            return false;
        }
    }
    return true;
}

/* The emitter quotes what YAML's syntax needs quoted. This adds what would read as null, and what may
 * start with a curly quote. */
static int add_scalar(yaml_document_t *document, const Node *node) {
    const char *text = node->kind == NODE_NULL && !*node->text ? "null" : node->text;
    bool quoted = node->kind == NODE_SCALAR &&
                  (text_index(text, (const char *[]){"", "~", "null", NULL}) >= 0 || (*text & 0x80));
    return yaml_document_add_scalar(document, NULL, (const yaml_char_t *)text, -1,
                                    quoted ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE);
}

/* Returns the node's number in the document, or 0. */
static int add_node(yaml_document_t *document, const Node *node) {
    if (node->kind <= NODE_SCALAR) {
        return add_scalar(document, node);
    }
    bool flow = holds_only_scalars(node);
    int id = node->kind == NODE_LIST
                 ? yaml_document_add_sequence(document, NULL,
                                              flow ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE)
                 : yaml_document_add_mapping(document, NULL,
                                             flow ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE);
    for (size_t i = 0; id && i < node->count; i++) {
        int first = add_node(document, node->kind == NODE_LIST ? node->items[i] : node->pairs[i].key);
        int second = node->kind == NODE_LIST ? first : add_node(document, node->pairs[i].value);
        bool added =
            first && second &&
            (node->kind == NODE_LIST ? yaml_document_append_sequence_item(document, id, first)
                                     : yaml_document_append_mapping_pair(document, id, first, second));
        id = added ? id : 0;
    }
    return id;
}

const char *emit_yaml(Arena *arena, const Node *root, Error *error) {
    char *buffer = NULL;
    size_t size_bytes = 0;
    FILE *stream = open_memstream(&buffer, &size_bytes);
    yaml_document_t document;
    bool ok = stream && yaml_document_initialize(&document, NULL, NULL, NULL, 1, 1);
    if (ok) {
        yaml_emitter_t emitter;
        yaml_emitter_initialize(&emitter);
        yaml_emitter_set_output_file(&emitter, stream);
        yaml_emitter_set_unicode(&emitter, 1);
        yaml_emitter_set_width(&emitter, -1);
        ok = add_node(&document, root);
        ok = yaml_emitter_dump(&emitter, &document) && ok; /* which deletes the document */
        yaml_emitter_delete(&emitter);
    }
    ok = stream && fclose(stream) == 0 && ok;
    const char *text = ok ? arena_text(arena, buffer) : NULL;
    free(buffer);
    error_set(error, "cannot write the scenario as YAML");
    return text;
}
