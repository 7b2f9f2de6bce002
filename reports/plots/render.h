/* Writes shapes as plain SVG of one width: absolute coordinates and presentation attributes, with no style
 * sheet and no inner viewport. Browsers, Inkscape, LibreOffice and rsvg-convert draw that alike. */
#pragma once

#include "reports/plots/shape.h"

typedef struct {
    const char *title;
    const Shape *shapes;
    size_t count;
    double width_px;
    double height_px; /* with one line for each paragraph and legend */
    bool with_tips;
} Picture;

const char *render_svg(Arena *arena, const Picture *picture);
