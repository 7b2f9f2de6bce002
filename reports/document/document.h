/* A report as a list of blocks, composed once and written as text, Markdown or HTML.
 *
 * All text is plain, stored text included: the writers escape it. A document borrows its text, which
 * must last as long as its arena. Adding NULL text adds nothing. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdio.h>

typedef enum {
    BLOCK_TITLE,      /* of a run, or of the whole document */
    BLOCK_SECTION,    /* a heading under that, such as a scenario's */
    BLOCK_SUBSECTION, /* and one under that, such as an experiment's */
    BLOCK_PARAGRAPH,
    BLOCK_ANSWER,  /* a paragraph that stands out */
    BLOCK_ALARM,   /* one that warns. Its words must say so too, for plain text has no colour */
    BLOCK_CAPTION, /* a line that introduces the next block */
    BLOCK_ITEM,    /* neighbours form a list, which in text sits right under a heading, caption or alarm */
    BLOCK_POINT,   /* a point of a summary, with a `label`. Neighbours form a list */
    BLOCK_CODE,    /* lines that stay as they are */
    BLOCK_FOOTER,
    BLOCK_TABLE,
    BLOCK_FIGURE,   /* only HTML shows it */
    BLOCK_FOLD,     /* the label of the blocks up to BLOCK_FOLD_END, which readers open if they wish */
    BLOCK_FOLD_END, /* with the text "" */
    BLOCK_KIND_COUNT
} BlockKind;

typedef struct {
    const char *alignment; /* a letter for each column, at most 12: l for left, r for right */
    const char ***rows;    /* printable, and "" where empty */
    size_t row_count;
    bool *used;          /* for each column, whether any row below the head has text in it */
    const size_t *links; /* NULL, or for each row a `link` as a block has it, from the row's first entry */
} DocumentTable;

/* What a figure is of. Any member may be NULL. */
typedef struct {
    const char *scenario;
    const char *experiment;
    const char *caption; /* what a figure must say of itself once it has left the page */
} FigureSubject;

/* One picture three times, as SVG that is not escaped again. */
typedef struct {
    const char *title;
    const char *wide;
    const char *narrow; /* for a phone */
    const char *file;   /* with the caption */
    FigureSubject subject;
    size_t number; /* among the figures of its subject, from 1 */
} DocumentFigure;

typedef struct {
    BlockKind kind;
    const char *text;
    DocumentTable table;
    const DocumentFigure *figure;
    bool has_commands; /* each between a pair of backticks */
    size_t link; /* the position of a heading that the text, or else the label, leads to in HTML; or 0 */
    const char *label; /* of a point: the words that stand out before its text, with their punctuation */
    bool warns;        /* of a point. Its words must say so too */
} Block;

/* `Document document = {.arena = &arena};` is an empty document. */
typedef struct {
    Arena *arena;
    Block *blocks;
    size_t count;
    FigureSubject subject; /* of the figures that are added next */
    size_t figure_count;   /* of that subject */
} Document;

void document_add(Document *document, BlockKind kind, const char *text);
#define DOCUMENT_PRINTF(document, kind, ...)                                                                 \
    document_add(document, kind, arena_printf((document)->arena, __VA_ARGS__))

/* The same for text in which `commands` stand between backticks. */
void document_add_with_commands(Document *document, BlockKind kind, const char *text);

/* Adds a block that the caller has filled. */
void document_add_block(Document *document, Block block);

/* Whether the text's backticks come in pairs, as `has_commands` needs. */
bool document_can_mark_commands(const char *text);

/* An item for each of a NULL-terminated list. */
void document_add_items(Document *document, const char *const *items);

/* Adds BLOCK_FOLD_END, or takes the fold away if it is empty. */
void document_end_fold(Document *document);

/* Says what the figures are of that are added from now on. */
void document_set_subject(Document *document, FigureSubject subject);

/* The document fills in the subject and the number. */
void document_add_figure(Document *document, DocumentFigure figure);

/* Starts a table. Its first row is the head. Columns that are empty below it are left out. */
void document_add_table(Document *document, const char *alignment);

/* Adds a row to the table that is the last block. NULL and missing entries are empty. An entry that
 * starts with a blank belongs to the one above it. */
void document_add_row(Document *document, const char *const *entries, size_t count);
#define DOCUMENT_ROW(document, ...)                                                                          \
    document_add_row(document, (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))

/* The caller checks `output` for errors. */
void document_write_text(const Document *document, FILE *output);
void document_write_markdown(const Document *document, FILE *output);
void document_write_html(const Document *document, FILE *output);

/* How many lines document_write_text takes for a block of running text. */
size_t document_text_lines(Arena *arena, const Block *block);

/* For writers: whether there is a block of this kind at `index`, which may lie outside the document. */
bool document_has(const Document *document, size_t index, BlockKind kind);

/* For writers: the printable lines of a BLOCK_CODE, NULL-terminated. */
const char *const *document_code_lines(Arena *arena, const char *text);
