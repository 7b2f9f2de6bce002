#include "reports/plots/render.h"

#include "reports/document/lettering.h"
#include "reports/document/markup.h"
#include "reports/plots/style.h"

#include <math.h>
#include <stdlib.h>

enum { BASELINE_PX = 4, WRAPPED_LINE_PX = 16, LEGEND_SHAPE_PX = 21, LEGEND_GAP_PX = 16 };

static const double bold_widening = 1.15;

/* Room that a paragraph or a legend took for further lines. */
typedef struct {
    double below_y;
    double px;
} Push;

typedef struct {
    Arena *arena;
    const Picture *picture;
    FILE *output;
    Push *pushes;
    size_t push_count;
    double legend_y; /* of the legend that is being laid out */
    double legend_taken_px;
    double legend_line_px;
} Renderer;

static double to_x(const Renderer *renderer, double x) {
    return round(x * renderer->picture->width_px / 10) / 10;
}

static double to_y(const Renderer *renderer, double y) {
    double pushed = y;
    for (size_t i = 0; i < renderer->push_count; i++) {
        pushed += y > renderer->pushes[i].below_y ? renderer->pushes[i].px : 0;
    }
    return round(pushed * 10) / 10;
}

static void push_down(Renderer *renderer, double below_y, double px) {
    *ARENA_PUSH(renderer->arena, renderer->pushes, renderer->push_count) = (Push){below_y, px};
}

/* Ends the tag that was begun, and the element. */
static void finish(const Renderer *renderer, const Shape *shape, const char *element, const char *tip) {
    style_write(shape->style, renderer->output);
    if (shape->opacity < 1) {
        fprintf(renderer->output, " fill-opacity=\"%.2f\"", shape->opacity);
    }
    if (tip && renderer->picture->with_tips) {
        fprintf(renderer->output, "><title>%s</title></%s>\n", markup_escape(renderer->arena, tip), element);
    } else {
        fputs("/>\n", renderer->output);
    }
}

static void put_text(const Renderer *renderer, Style style, double x_px, double y_px, const char *text) {
    fprintf(renderer->output, "<text x=\"%g\" y=\"%.0f\"", x_px, y_px + BASELINE_PX);
    style_write(style, renderer->output);
    fprintf(renderer->output, ">%s</text>\n", markup_escape(renderer->arena, text));
}

static double room_px(const Renderer *renderer, const Shape *shape) {
    return shape->width * renderer->picture->width_px / 100 /
           (style_has(shape->style, "strong") ? bold_widening : 1);
}

/* Text that would pass an edge moves inwards. */
static void render_text(Renderer *renderer, const Shape *shape) {
    const char *text = lettering_shorten(renderer->arena, shape->text, room_px(renderer, shape));
    double width_px = ceil(lettering_width_px(text));
    double before = style_has(shape->style, "end") ? 1 : style_has(shape->style, "middle") ? 0.5 : 0;
    double x_px = fmin(to_x(renderer, shape->x), renderer->picture->width_px - (1 - before) * width_px - 2);
    put_text(renderer, shape->style, fmax(x_px, before * width_px + 2), to_y(renderer, shape->y), text);
}

static void render_paragraph(Renderer *renderer, const Shape *shape) {
    TextList lines = lettering_wrap(renderer->arena, shape->text, room_px(renderer, shape));
    for (size_t i = 0; i < lines.count; i++) {
        put_text(renderer, shape->style, to_x(renderer, shape->x),
                 to_y(renderer, shape->y) + (double)i * WRAPPED_LINE_PX, lines.items[i]);
    }
}

/* Before anything is drawn, because an axis can come before a paragraph that lies above its end. */
static void make_room_for_paragraphs(Renderer *renderer) {
    for (size_t i = 0; i < renderer->picture->count; i++) {
        const Shape *shape = &renderer->picture->shapes[i];
        size_t lines = shape->kind == SHAPE_PARAGRAPH
                           ? lettering_wrap(renderer->arena, shape->text, room_px(renderer, shape)).count
                           : 1;
        if (lines > 1) {
            push_down(renderer, shape->y, (double)(lines - 1) * WRAPPED_LINE_PX);
        }
    }
}

static void render_box(Renderer *renderer, const Shape *shape) {
    fprintf(renderer->output, "<rect x=\"%g\" y=\"%g\" width=\"%g\" height=\"%.3g\"",
            to_x(renderer, shape->x), to_y(renderer, shape->y), to_x(renderer, shape->width), shape->height);
    finish(renderer, shape, "rect", shape->text);
}

static void render_path(Renderer *renderer, const Shape *shape) {
    if (shape->step_count == 0) {
        return;
    }
    fputs("<path d=\"", renderer->output);
    for (const Step *step = shape->steps; step < shape->steps + shape->step_count; step++) {
        double x = to_x(renderer, step->x);
        double y = to_y(renderer, step->y);
        if (step->command == 'B') {
            fprintf(renderer->output, "H%gV%gH%gz", x, y, to_x(renderer, step[-1].x));
        } else if (step->command == 'D') {
            fprintf(renderer->output, "M%g %gv.1", x, y);
        } else {
            fprintf(renderer->output, "%c%g %g", step->command, x, y);
        }
    }
    fputc('"', renderer->output);
    finish(renderer, shape, "path", NULL);
}

static void put_outline(const Renderer *renderer, const Shape *shape, double x_px, double y_px,
                        const char *tip) {
    fprintf(renderer->output, "<path transform=\"translate(%g %g)\" d=\"%s\"", x_px, y_px, shape->outline);
    finish(renderer, shape, "path", tip);
}

static void render_marker(Renderer *renderer, const Shape *shape) {
    put_outline(renderer, shape, to_x(renderer, shape->x), to_y(renderer, shape->y), shape->text);
}

static void render_legend(Renderer *renderer, const Shape *shape) {
    double line_px = room_px(renderer, shape);
    const char *text = lettering_shorten(renderer->arena, shape->text, line_px - LEGEND_SHAPE_PX);
    double width_px = LEGEND_SHAPE_PX + ceil(lettering_width_px(text));
    if (shape->y != renderer->legend_y) {
        renderer->legend_y = shape->y;
        renderer->legend_taken_px = renderer->legend_line_px = 0;
    } else if (renderer->legend_taken_px + width_px > line_px) {
        renderer->legend_taken_px = 0;
        renderer->legend_line_px += SVG_LINE_PX;
        push_down(renderer, shape->y, SVG_LINE_PX);
    }
    double x_px = to_x(renderer, shape->x) + renderer->legend_taken_px;
    double y_px = to_y(renderer, shape->y) + renderer->legend_line_px;
    put_outline(renderer, shape, x_px + 8, y_px, NULL);
    put_text(renderer, 0, x_px + LEGEND_SHAPE_PX, y_px, text);
    renderer->legend_taken_px += width_px + LEGEND_GAP_PX;
}

static void (*const renderers[])(Renderer *renderer, const Shape *shape) = {
    [SHAPE_TEXT] = render_text,           [SHAPE_BOX] = render_box,
    [SHAPE_PATH] = render_path,           [SHAPE_MARKER] = render_marker,
    [SHAPE_PARAGRAPH] = render_paragraph, [SHAPE_LEGEND] = render_legend,
};

static FILE *open_text(char **text, size_t *size) {
    FILE *stream = open_memstream(text, size);
    if (!stream) {
        abort(); /* out of memory, as in an arena */
    }
    return stream;
}

const char *render_svg(Arena *arena, const Picture *picture) {
    Arena scratch = {0};
    char *body = NULL;
    size_t size = 0;
    Renderer renderer = {.arena = &scratch, .picture = picture, .output = open_text(&body, &size)};
    make_room_for_paragraphs(&renderer);
    style_write(style_parse("paper"), renderer.output);
    fputs("/>\n<g font-family=\"Arial, Helvetica, sans-serif\" font-size=\"12\">\n", renderer.output);
    for (size_t i = 0; i < picture->count; i++) {
        renderers[picture->shapes[i].kind](&renderer, &picture->shapes[i]);
    }
    fclose(renderer.output);
    double height_px = ceil(to_y(&renderer, picture->height_px));
    const char *extent = arena_printf(&scratch, "width=\"%g\" height=\"%g\"", picture->width_px, height_px);
    const char *svg = arena_printf(
        arena,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" %s viewBox=\"0 0 %g %g\"><title>%s</title>\n"
        "<rect %s rx=\"8\"%s</g></svg>",
        extent, picture->width_px, height_px, markup_escape(&scratch, picture->title), extent, body);
    free(body);
    arena_clear(&scratch);
    return svg;
}
