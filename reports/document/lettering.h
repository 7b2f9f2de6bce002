/* Measures printable text, and fits it into a width. The font is the reader's, so widths are those of DejaVu
 * Sans, the widest of the usual ones. */
#pragma once

#include "base/text.h"

enum { LETTERING_FONT_PX = 12 }; /* the size for which they hold */

double lettering_width_px(const char *text);

/* The text, or where that is too wide, its two ends with "…" between them. */
const char *lettering_shorten(Arena *arena, const char *text, double room_px);

/* At least one line. They end at blanks, or else at commas. Past four lines the text is shortened. */
TextList lettering_wrap(Arena *arena, const char *text, double room_px);
