/* Colour for a terminal. It only stresses what the words say, so the text is the same without it. */
#pragma once

#include "reports/document/document.h"

/* True for a terminal that is not dumb, or if CLICOLOR_FORCE is set; never if NO_COLOR is. */
bool colour_is_wanted(FILE *output);

/* A piece of a block's printable text, with escape codes that end within it. */
typedef struct {
    const Block *block;
    const char *label_end; /* where its label ends in that text */
    bool in_command;       /* at the start of the next line */
} Painter;
const char *colour_line(Arena *arena, Painter *painter, const char *line, const char *end);

/* As a Table's `paint`. */
const char *colour_entry(Arena *arena, size_t row, size_t column, const char *entry);
