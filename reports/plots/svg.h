/* Draws one SVG picture, which stands alone or inside a page.
 *
 * An x is a percentage of the width and a y is in pixels, so the picture narrows to a phone without
 * shrinking its text. Text must fit at SVG_NARROWEST_PX. A `style` names classes of plot.css. */
#pragma once

#include "base/arena.h"

enum {
    SVG_NARROWEST_PX = 320,
    SVG_SERIES = 6, /* how many colours and marker shapes there are */
    SVG_LEFT = 3,
    SVG_RIGHT = 97,
};

typedef struct {
    Arena *arena;
    const char *title;
    double y; /* the top of what is still free; drawing code advances it */
    double legend_px;
    const char **parts;
    size_t part_count;
} Svg;

/* `title` is what a screen reader says. `heading` is drawn at the top. */
Svg svg_begin(Arena *arena, const char *title, const char *heading);
const char *svg_end(Svg *svg);

/* Adds markup as it is. */
#define SVG_ADD(svg, ...) svg_add(svg, arena_printf((svg)->arena, __VA_ARGS__))
void svg_add(Svg *svg, const char *markup);

/* The style that gives a series its colour. */
const char *svg_colour(size_t series);

/* The room that text takes at the narrowest. */
double svg_text_room(const char *text);

/* Text that is wider than `room` is cut short. `y` is its middle. */
void svg_text(Svg *svg, const char *style, double x, double y, double room, const char *text);

/* Text on a line of its own. NULL adds nothing. */
void svg_text_line(Svg *svg, const char *style, const char *text);

void svg_line(Svg *svg, const char *style, double x1, double y1, double x2, double y2);

/* `tip` shows under the pointer, and may be NULL. */
void svg_box(Svg *svg, const char *style, double x1, double x2, double y, double height, const char *tip);
void svg_marker(Svg *svg, size_t series, double x, double y, const char *tip);

/* A path between these two is built of steps: 'M' moves, 'L' draws a line and 'D' draws a dot. */
void svg_path_begin(Svg *svg, const char *style);
void svg_path_step(Svg *svg, char step, double x, double y);
void svg_path_end(Svg *svg);

/* Adds an entry to the legend. `shape` is path data around the origin, at most 16 pixels wide. */
void svg_legend(Svg *svg, const char *style, const char *shape, const char *label);
void svg_legend_marker(Svg *svg, size_t series, const char *label);
