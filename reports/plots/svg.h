/* Draws one picture, and adds it to a document as SVG for a page, for a phone and for a file.
 *
 * An x is a percentage of the width and a y is in pixels, so the picture narrows to a phone without
 * shrinking its text. Draw from top to bottom. A `style` is words of style.c, such as "soft end". */
#pragma once

#include "reports/document/document.h"
#include "reports/plots/shape.h"

enum { SVG_SERIES = 6 }; /* how many colours and marker shapes there are */

typedef struct {
    Arena *arena;
    const char *title;
    double y; /* the top of what is still free; drawing code advances it */
    Shape *shapes;
    size_t count;
} Svg;

/* `title` is what a screen reader says. `heading` is drawn at the top. */
Svg svg_begin(Arena *arena, const char *title, const char *heading);

/* Adds the picture to the document, which needs nothing of the picture's arena afterwards. */
void svg_end(Svg *svg, Document *document);

/* The style that gives a series its colour. "upload", "kernel" and "download" are those of the first three.
 */
const char *svg_colour(size_t series);

/* The room that text takes at the narrowest. */
double svg_text_room(const char *text);

/* Text that is wider than `room` is cut short. `y` is its middle. */
void svg_text(Svg *svg, const char *style, double x, double y, double room, const char *text);

/* Text on a line of its own, or on several where it needs them. NULL adds nothing. */
void svg_text_line(Svg *svg, const char *style, const char *text);

void svg_line(Svg *svg, const char *style, double x1, double y1, double x2, double y2);

/* `tip` shows under the pointer, and may be NULL. */
void svg_box(Svg *svg, const char *style, double x1, double x2, double y, double height, const char *tip);
void svg_marker(Svg *svg, size_t series, double x, double y, const char *tip);

/* Begins a path, which is then built of steps: 'M' moves, 'L' draws a line and 'D' draws a dot. */
void svg_path(Svg *svg, const char *style);
void svg_path_step(Svg *svg, char command, double x, double y);

/* Begins an area, which is then built of boxes. It takes far less text than as many of svg_box. */
void svg_area(Svg *svg, const char *style);
void svg_area_box(Svg *svg, double x1, double x2, double y, double height);

/* Makes the last box or area translucent. */
void svg_fade(Svg *svg, double opacity);

/* Adds an entry to the legend if something was drawn with all the words of this style, and else nothing.
 * Lines and paths have the word "stroke". `outline` is path data around the origin, at most 16 pixels wide.
 */
void svg_legend(Svg *svg, const char *style, const char *outline, const char *label);
void svg_legend_marker(Svg *svg, size_t series, const char *label);
