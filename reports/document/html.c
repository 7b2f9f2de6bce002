/* Writes a document as one page that needs no other file and runs no script. */
#include "base/text.h"
#include "reports/document/html_table.h"
#include "reports/document/markup.h"

#include <string.h>

extern const char reports_document_page_css[];

static const struct {
    const char *open;
    const char *close;
} tags[BLOCK_KIND_COUNT] = {
    [BLOCK_TITLE] = {"<h1", "</h1>"},
    [BLOCK_SECTION] = {"<h2", "</h2>"},
    [BLOCK_SUBSECTION] = {"<h3", "</h3>"},
    [BLOCK_PARAGRAPH] = {"<p", "</p>"},
    [BLOCK_ANSWER] = {"<p class=\"answer\"", "</p>"},
    [BLOCK_ALARM] = {"<p class=\"alarm\"", "</p>"},
    [BLOCK_CAPTION] = {"<p class=\"caption\"", "</p>"},
    [BLOCK_ITEM] = {"<li", "</li>"},
    [BLOCK_FOOTER] = {"<p class=\"footer\"", "</p>"},
    /* What a fold holds follows its <details>, because few browsers can print a closed one's inside. */
    [BLOCK_FOLD] = {"<details><summary", "</summary></details><div class=\"fold\">"},
};

static void write_code(Arena *arena, const char *text, FILE *output) {
    fputs("<pre>\n", output);
    for (const char *const *line = document_code_lines(arena, text); *line; line++) {
        fprintf(output, "%s\n", markup_escape(arena, *line));
    }
    fputs("</pre>\n", output);
}

/* "pcie_numa-pinning-2.svg" */
static const char *file_name(Arena *arena, const DocumentFigure *figure) {
    const FigureSubject *subject = &figure->subject;
    char *name = arena_text(arena, subject->scenario ? subject->scenario : "plot");
    if (subject->experiment && !text_equal(subject->experiment, name)) {
        name = text_append(arena, name, "-", subject->experiment);
    }
    return figure->number > 1 ? arena_printf(arena, "%s-%zu.svg", name, figure->number)
                              : arena_printf(arena, "%s.svg", name);
}

/* The link holds the file itself. It escapes no more than a URL in single quotes must. */
static void write_figure(Arena *arena, const DocumentFigure *figure, FILE *output) {
    fprintf(output,
            "<div class=\"plot\"><figure>\n%s\n</figure>\n<div class=\"narrow\">%s</div>\n"
            "<a download=\"%s\" href='data:image/svg+xml,",
            figure->wide, figure->narrow, markup_escape(arena, file_name(arena, figure)));
    for (const char *c = figure->file; *c; c++) {
        if (strchr("%#&'<>\n", *c)) {
            fprintf(output, "%%%02X", (unsigned)*c);
        } else {
            fputc(*c, output);
        }
    }
    fputs("'>Save as SVG</a></div>\n", output);
}

static const char *mark_commands(Arena *arena, const char *text) {
    char *rest = arena_text(arena, text);
    const char *marked = strsep(&rest, "`");
    for (bool opens = true; rest; opens = !opens) {
        marked = text_append(arena, marked, opens ? "<code>" : "</code>", strsep(&rest, "`"));
    }
    return marked;
}

static void write_point(Arena *arena, const Document *document, size_t index, FILE *output) {
    const Block *block = &document->blocks[index];
    const char *label = markup_escape(arena, block->label);
    const char *text = markup_escape(arena, block->text);
    fputs(document_has(document, index - 1, BLOCK_POINT) ? "" : "<ul class=\"summary\">\n", output);
    fprintf(output, "<li%s><b>%s</b> %s</li>\n", block->warns ? " class=\"warns\"" : "",
            block->link ? arena_printf(arena, "<a href=\"#part%zu\">%s</a>", block->link, label) : label,
            block->has_commands ? mark_commands(arena, text) : text);
    fputs(document_has(document, index + 1, BLOCK_POINT) ? "" : "</ul>\n", output);
}

static void write_text(Arena *arena, const Document *document, size_t index, FILE *output) {
    const Block *block = &document->blocks[index];
    bool is_item = block->kind == BLOCK_ITEM;
    fputs(is_item && !document_has(document, index - 1, BLOCK_ITEM) ? "<ul>\n" : "", output);
    fputs(tags[block->kind].open, output);
    if (block->kind <= BLOCK_SUBSECTION) {
        fprintf(output, " id=\"part%zu\"", index);
    }
    const char *text = markup_escape(arena, block->text);
    text = block->has_commands ? mark_commands(arena, text) : text;
    if (block->link) {
        text = arena_printf(arena, "<a href=\"#part%zu\">%s</a>", block->link, text);
    }
    fprintf(output, ">%s%s\n", text, tags[block->kind].close);
    fputs(is_item && !document_has(document, index + 1, BLOCK_ITEM) ? "</ul>\n" : "", output);
}

void document_write_html(const Document *document, FILE *output) {
    Arena *arena = document->arena;
    fprintf(output,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
            "'unsafe-inline'\">\n"
            "<title>%s - gpuexp</title>\n<style>\n%s</style>\n</head>\n<body>\n<main>\n",
            document_has(document, 0, BLOCK_TITLE) ? markup_escape(arena, document->blocks->text) : "Report",
            reports_document_page_css);
    for (size_t i = 0; i < document->count; i++) {
        const Block *block = &document->blocks[i];
        if (tags[block->kind].open) {
            write_text(arena, document, i, output);
        } else if (block->kind == BLOCK_POINT) {
            write_point(arena, document, i, output);
        } else if (block->kind == BLOCK_TABLE) {
            html_table_write(arena, &block->table, output);
        } else if (block->kind == BLOCK_CODE) {
            write_code(arena, block->text, output);
        } else if (block->kind == BLOCK_FIGURE) {
            write_figure(arena, block->figure, output);
        } else {
            fputs("</div>\n", output);
        }
    }
    fputs("</main>\n</body>\n</html>\n", output);
}
