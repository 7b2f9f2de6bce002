/* Writes a document for a terminal or a log. */
#include "base/text.h"
#include "base/table.h"
#include "reports/document/colour.h"

#include <string.h>

enum { LINE_WIDTH = 110 };

typedef struct {
    int indent;
    int hanging;     /* the indent of its later lines */
    bool holds_list; /* no blank line parts it from items that follow */
    bool holds_any;
    bool hidden;
} BlockStyle;

static const BlockStyle styles[BLOCK_KIND_COUNT] = {
    [BLOCK_TITLE] = {0, 2, .holds_list = true},
    [BLOCK_SECTION] = {0, 2, .holds_list = true},
    [BLOCK_SUBSECTION] = {0, 2, .holds_list = true},
    [BLOCK_PARAGRAPH] = {.indent = 2, .hanging = 2},
    [BLOCK_ANSWER] = {.indent = 2, .hanging = 2},
    [BLOCK_ALARM] = {2, 2, .holds_list = true},
    [BLOCK_CAPTION] = {2, 4, .holds_list = true, .holds_any = true},
    [BLOCK_ITEM] = {2, 4, .holds_list = true},
    [BLOCK_POINT] = {2, 4, .holds_list = true},
    [BLOCK_FIGURE] = {.hidden = true},
    [BLOCK_FOLD] = {2, 4, .holds_list = true, .holds_any = true},
    [BLOCK_FOLD_END] = {.hidden = true},
};

/* Where to end a line that has room for `room` characters. A list of facts is broken after a comma
 * near the margin, so that each fact stays whole. */
static const char *find_break(const char *text, size_t room, bool is_list) {
    const char *margin = text_skip(text, room);
    if (!*margin) {
        return margin;
    }
    const char *last = NULL;
    for (const char *c = margin; c > text; c--) {
        if (*c == ' ' && is_list && c[-1] == ',' && margin - c < LINE_WIDTH / 5) {
            return c;
        }
        last = !last && *c == ' ' ? c : last;
    }
    return last ? last : margin + strcspn(margin, " ");
}

/* Returns the number of lines. Without `output`, it only counts them. */
static size_t write_paragraph(Arena *arena, const Block *block, bool in_colour, FILE *output) {
    const char *label = text_printable(arena, block->label);
    const char *text = text_append(arena, label, " ", text_printable(arena, block->text));
    Painter painter = {.block = block, .label_end = text + (label ? strlen(label) : 0)};
    int indent = styles[block->kind].indent;
    size_t lines = 0;
    for (text += strspn(text, " "); *text; text += strspn(text, " "), lines++) {
        const char *end = find_break(text, (size_t)(LINE_WIDTH - indent), block->kind == BLOCK_ITEM);
        while (end[-1] == ' ') {
            end--;
        }
        if (in_colour) {
            fprintf(output, "%*s%s\n", indent, "", colour_line(arena, &painter, text, end));
        } else if (output) {
            fprintf(output, "%*s%.*s\n", indent, "", (int)(end - text), text);
        }
        indent = styles[block->kind].hanging;
        text = end;
    }
    return lines;
}

size_t document_text_lines(Arena *arena, const Block *block) {
    return write_paragraph(arena, block, false, NULL);
}

static void write_table(Arena *arena, const DocumentTable *source, bool in_colour, FILE *output) {
    Table table = {.arena = arena, .alignment = source->alignment, .paint = in_colour ? colour_entry : NULL};
    for (size_t r = 0; r < source->row_count; r++) {
        size_t count = strlen(source->alignment);
        const char **row = ARENA_NEW(arena, const char *, count);
        for (size_t c = 0; c < count; c++) {
            row[c] = source->used[c] ? source->rows[r][c] : "";
        }
        table_add(&table, row, count);
    }
    table_print(&table, "  ", output);
}

void document_write_text(const Document *document, FILE *output) {
    bool in_colour = colour_is_wanted(output);
    const BlockStyle *previous = NULL;
    for (size_t i = 0; i < document->count; i++) {
        const Block *block = &document->blocks[i];
        if (styles[block->kind].hidden) {
            continue;
        }
        bool is_listed = block->kind == BLOCK_ITEM || block->kind == BLOCK_POINT;
        if (previous && !(is_listed ? previous->holds_list : previous->holds_any)) {
            fputs(block->kind == BLOCK_TITLE ? "\n\n" : "\n", output);
        }
        previous = &styles[block->kind];
        if (block->kind == BLOCK_TABLE) {
            write_table(document->arena, &block->table, in_colour, output);
        } else if (block->kind == BLOCK_CODE) {
            for (const char *const *line = document_code_lines(document->arena, block->text); *line; line++) {
                fprintf(output, "%s%s\n", **line ? "    " : "", *line);
            }
        } else {
            write_paragraph(document->arena, block, in_colour, output);
        }
    }
}
