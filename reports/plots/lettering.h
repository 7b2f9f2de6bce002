/* Fits printable text into a picture. The font is the reader's, so widths are those of DejaVu Sans at 12
 * pixels, the widest of the usual ones. */
#pragma once

#include "base/text.h"

double lettering_width_px(const char *text);

/* The text, or where that is too wide, its two ends with "…" between them. */
const char *lettering_shorten(Arena *arena, const char *text, double room_px);

/* At least one line. They end at blanks where there are any. Past four lines the text is shortened. */
TextList lettering_wrap(Arena *arena, const char *text, double room_px);
