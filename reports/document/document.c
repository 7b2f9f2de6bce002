#include "reports/document/document.h"

#include "base/text.h"

#include <string.h>

void document_add_block(Document *document, Block block) {
    if (block.text) {
        *ARENA_PUSH(document->arena, document->blocks, document->count) = block;
    }
}

void document_add(Document *document, BlockKind kind, const char *text) {
    document_add_block(document, (Block){.kind = kind, .text = text});
}

bool document_can_mark_commands(const char *text) {
    size_t backticks = 0;
    for (const char *c = text; *c; c++) {
        backticks += *c == '`';
    }
    return backticks % 2 == 0 && !strstr(text, "``");
}

void document_add_with_commands(Document *document, BlockKind kind, const char *text) {
    document_add_block(document,
                       (Block){.kind = kind, .text = text, .has_commands = document_can_mark_commands(text)});
}

void document_add_items(Document *document, const char *const *items) {
    for (; *items; items++) {
        document_add(document, BLOCK_ITEM, *items);
    }
}

void document_end_fold(Document *document) {
    if (document_has(document, document->count - 1, BLOCK_FOLD)) {
        document->count--;
    } else {
        document_add(document, BLOCK_FOLD_END, "");
    }
}

void document_set_subject(Document *document, FigureSubject subject) {
    document->subject = subject;
    document->figure_count = 0;
}

void document_add_figure(Document *document, DocumentFigure figure) {
    DocumentFigure *kept = ARENA_NEW(document->arena, DocumentFigure, 1);
    *kept = figure;
    kept->subject = document->subject;
    kept->number = ++document->figure_count;
    document_add(document, BLOCK_FIGURE, "");
    document->blocks[document->count - 1].figure = kept;
}

void document_add_table(Document *document, const char *alignment) {
    document_add(document, BLOCK_TABLE, "");
    document->blocks[document->count - 1].table =
        (DocumentTable){.alignment = alignment, .used = ARENA_NEW(document->arena, bool, strlen(alignment))};
}

void document_add_row(Document *document, const char *const *entries, size_t count) {
    DocumentTable *table = &document->blocks[document->count - 1].table;
    const char **row = ARENA_NEW(document->arena, const char *, strlen(table->alignment));
    for (size_t c = 0; table->alignment[c]; c++) {
        row[c] = c < count && entries[c] ? text_printable(document->arena, entries[c]) : "";
        table->used[c] |= table->row_count > 0 && *row[c] != '\0';
    }
    *ARENA_PUSH(document->arena, table->rows, table->row_count) = row;
}

bool document_has(const Document *document, size_t index, BlockKind kind) {
    return index < document->count && document->blocks[index].kind == kind;
}

const char *const *document_code_lines(Arena *arena, const char *text) {
    const char **lines = NULL;
    size_t count = 0;
    for (char *rest = arena_text(arena, text); rest && *rest;) {
        char *line = strsep(&rest, "\n");
        size_t length = strlen(line);
        if (length && line[length - 1] == '\r') {
            line[length - 1] = '\0';
        }
        *ARENA_PUSH(arena, lines, count) = text_printable(arena, line);
    }
    *ARENA_PUSH(arena, lines, count) = NULL;
    return lines;
}
