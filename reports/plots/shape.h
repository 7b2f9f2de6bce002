/* What a picture is made of, before it has a width. An x is a percentage of the width, and a y is in pixels.
 */
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    SVG_NARROWEST_PX = 320, /* the width on a phone */
    SVG_WIDEST_PX = 720,    /* on a larger screen, on paper and in a file */
    SVG_LEFT = 3,
    SVG_RIGHT = 97,
    SVG_LINE_PX = 20,
};

/* A set of the words of style.c. */
typedef uint32_t Style;

typedef enum {
    SHAPE_TEXT,
    SHAPE_BOX,
    SHAPE_PATH,
    SHAPE_MARKER,
    /* These two take as many lines as the width calls for, and push down all that lies below them. */
    SHAPE_PARAGRAPH,
    SHAPE_LEGEND,
} ShapeKind;

typedef struct {
    char command; /* as for svg_path_step, or 'B' for a box from the last point to this one */
    double x;
    double y;
} Step;

typedef struct {
    ShapeKind kind;
    Style style;
    double opacity;
    double x;
    double y;
    double width; /* of a box, or the room for a text */
    double height;
    const char *text;    /* printable; of a box or a marker, its tip or NULL */
    const char *outline; /* of a marker or a legend's entry: path data around the origin, in pixels */
    Step *steps;
    size_t step_count;
} Shape;
