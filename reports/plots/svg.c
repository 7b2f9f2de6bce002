#include "reports/plots/svg.h"

#include "reports/document/lettering.h"
#include "reports/plots/render.h"
#include "reports/plots/style.h"

#include <math.h>

enum { MARGIN_PX = 10 };

static const struct {
    const char *colour;
    const char *marker;
} series_looks[SVG_SERIES] = {
    {"c0", "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0"},
    {"c1", "M-3.5-3.5h7v7h-7z"},
    {"c2", "M0-5l5 8.5h-10z"},
    {"c3", "M0-5l5 5-5 5-5-5z"},
    {"c4", "M0 5l5-8.5h-10z"},
    {"c5", "M-1.5-5h3v3.5h3.5v3h-3.5v3.5h-3v-3.5h-3.5v-3h3.5z"},
};

static Shape *add_shape(Svg *svg, const char *style, Shape shape) {
    shape.style |= style_parse(style);
    shape.text = text_printable(svg->arena, shape.text);
    shape.opacity = 1;
    Shape *added = ARENA_PUSH(svg->arena, svg->shapes, svg->count);
    *added = shape;
    return added;
}

Svg svg_begin(Arena *arena, const char *title, const char *heading) {
    Svg svg = {.arena = arena, .title = title, .y = MARGIN_PX};
    svg_text_line(&svg, "strong", heading);
    return svg;
}

static const char *render(Arena *arena, const Svg *svg, double width_px, bool with_tips) {
    return render_svg(
        arena, &(Picture){svg->title, svg->shapes, svg->count, width_px, svg->y + MARGIN_PX, with_tips});
}

void svg_end(Svg *svg, Document *document) {
    Arena *arena = document->arena;
    DocumentFigure figure = {.title = arena_text(arena, svg->title),
                             .wide = render(arena, svg, SVG_WIDEST_PX, true),
                             .narrow = render(arena, svg, SVG_NARROWEST_PX, false)};
    svg_text_line(svg, "soft", document->subject.caption);
    figure.file = render(arena, svg, SVG_WIDEST_PX, false);
    document_add_figure(document, figure);
}

const char *svg_colour(size_t series) {
    return series_looks[series % SVG_SERIES].colour;
}

double svg_text_room(const char *text) {
    return (lettering_width_px(text) + 3) / SVG_NARROWEST_PX * 100;
}

void svg_text(Svg *svg, const char *style, double x, double y, double room, const char *text) {
    if (*text) {
        add_shape(svg, style, (Shape){.kind = SHAPE_TEXT, .x = x, .y = y, .width = room, .text = text});
    }
}

/* A shape that has the line above svg->y. */
static Shape on_last_line(const Svg *svg, ShapeKind kind, const char *text) {
    return (Shape){.kind = kind,
                   .x = SVG_LEFT,
                   .y = svg->y - SVG_LINE_PX / 2.0,
                   .width = SVG_RIGHT - SVG_LEFT,
                   .text = text};
}

void svg_text_line(Svg *svg, const char *style, const char *text) {
    if (text) {
        svg->y += SVG_LINE_PX;
        add_shape(svg, style, on_last_line(svg, SHAPE_PARAGRAPH, text));
    }
}

void svg_line(Svg *svg, const char *style, double x1, double y1, double x2, double y2) {
    Style stroke = style_parse(style) | style_parse("stroke");
    const Shape *last = &svg->shapes[svg->count - 1];
    if (last->kind != SHAPE_PATH || last->style != stroke) {
        svg_path(svg, style);
    }
    svg_path_step(svg, 'M', x1, y1);
    svg_path_step(svg, 'L', x2, y2);
}

void svg_box(Svg *svg, const char *style, double x1, double x2, double y, double height, const char *tip) {
    add_shape(svg, style,
              (Shape){.kind = SHAPE_BOX,
                      .x = fmin(x1, x2),
                      .y = y,
                      .width = fabs(x2 - x1),
                      .height = height,
                      .text = tip});
}

void svg_marker(Svg *svg, size_t series, double x, double y, const char *tip) {
    const char *outline = series_looks[series % SVG_SERIES].marker;
    add_shape(svg, svg_colour(series),
              (Shape){.kind = SHAPE_MARKER, .x = x, .y = y, .text = tip, .outline = outline});
}

void svg_path(Svg *svg, const char *style) {
    add_shape(svg, style, (Shape){.kind = SHAPE_PATH, .style = style_parse("stroke")});
}

void svg_path_step(Svg *svg, char command, double x, double y) {
    Shape *path = &svg->shapes[svg->count - 1];
    *ARENA_PUSH(svg->arena, path->steps, path->step_count) = (Step){command, x, y};
}

void svg_area(Svg *svg, const char *style) {
    add_shape(svg, style, (Shape){.kind = SHAPE_PATH});
}

void svg_area_box(Svg *svg, double x1, double x2, double y, double height) {
    svg_path_step(svg, 'M', x1, y);
    svg_path_step(svg, 'B', x2, y + height);
}

void svg_fade(Svg *svg, double opacity) {
    svg->shapes[svg->count - 1].opacity = opacity;
}

static bool is_drawn(const Svg *svg, Style style) {
    for (const Shape *shape = svg->shapes; shape < svg->shapes + svg->count; shape++) {
        bool is_mark = shape->kind == SHAPE_BOX || shape->kind == SHAPE_MARKER || shape->step_count > 0;
        if (is_mark && (shape->style & style) == style) {
            return true;
        }
    }
    return false;
}

void svg_legend(Svg *svg, const char *style, const char *outline, const char *label) {
    if (is_drawn(svg, style_parse(style))) {
        svg->y += svg->shapes[svg->count - 1].kind == SHAPE_LEGEND ? 0 : SVG_LINE_PX;
        add_shape(svg, style, on_last_line(svg, SHAPE_LEGEND, label))->outline = outline;
    }
}

void svg_legend_marker(Svg *svg, size_t series, const char *label) {
    svg_legend(svg, svg_colour(series), series_looks[series % SVG_SERIES].marker, label);
}
