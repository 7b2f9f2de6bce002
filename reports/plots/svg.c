#include "reports/plots/svg.h"

#include "base/text.h"
#include "reports/document/markup.h"

extern const char reports_plots_plot_css[];

enum { STANDALONE_WIDTH_PX = 680, LINE_PX = 20, LEGEND_SHAPE_PX = 22, LEGEND_GAP_PX = 16 };

static const double character_px = 6.6; /* on average, with some to spare */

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

void svg_add(Svg *svg, const char *markup) {
    *ARENA_PUSH(svg->arena, svg->parts, svg->part_count) = markup;
}

Svg svg_begin(Arena *arena, const char *title, const char *heading) {
    Svg svg = {.arena = arena, .title = markup_escape(arena, title), .y = 10};
    svg_text_line(&svg, "strong", heading);
    return svg;
}

const char *svg_end(Svg *svg) {
    svg_add(svg, NULL);
    return arena_printf(svg->arena,
                        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"plot\" role=\"img\" width=\"%d\" "
                        "height=\"%.0f\"><title>%s</title>\n<style>%s</style>\n"
                        "<rect class=\"paper\" width=\"100%%\" height=\"100%%\" rx=\"8\"/>\n%s</svg>",
                        STANDALONE_WIDTH_PX, svg->y + 10, svg->title, reports_plots_plot_css,
                        text_join(svg->arena, svg->parts, ""));
}

const char *svg_colour(size_t series) {
    return series_looks[series % SVG_SERIES].colour;
}

double svg_text_room(const char *text) {
    return ((double)text_width(text) + 0.5) * character_px / SVG_NARROWEST_PX * 100;
}

/* The cut is made in the middle, because names often differ only at their ends. */
static const char *fit(Arena *arena, const char *stored, double room) {
    const char *text = text_printable(arena, stored);
    size_t most = (size_t)(room / 100 * SVG_NARROWEST_PX / character_px);
    size_t width = text_width(text);
    if (width <= most || most == 0) {
        return text;
    }
    return arena_printf(arena, "%.*s…%s", (int)(text_skip(text, most / 2) - text), text,
                        text_skip(text, width - (most - 1) / 2));
}

static void add_text(Svg *svg, const char *style, const char *screen, double x, double y, const char *text) {
    SVG_ADD(svg, "<text class=\"%s%s\" x=\"%.1f%%\" y=\"%.0f\">%s</text>\n", style, screen, x, y + 4,
            markup_escape(svg->arena, text));
}

/* Text that must be cut for a phone is there twice, and the style sheet shows the one that fits. */
void svg_text(Svg *svg, const char *style, double x, double y, double room, const char *text) {
    const char *narrow = fit(svg->arena, text, room);
    const char *wide = fit(svg->arena, text, 2 * room);
    if (text_equal(narrow, wide)) {
        add_text(svg, style, "", x, y, narrow);
    } else {
        add_text(svg, style, " narrow", x, y, narrow);
        add_text(svg, style, " wide", x, y, wide);
    }
}

void svg_text_line(Svg *svg, const char *style, const char *text) {
    if (text) {
        svg_text(svg, style, SVG_LEFT, svg->y + LINE_PX / 2.0, SVG_RIGHT - SVG_LEFT, text);
        svg->y += LINE_PX;
    }
}

void svg_line(Svg *svg, const char *style, double x1, double y1, double x2, double y2) {
    SVG_ADD(svg, "<line class=\"%s\" x1=\"%.2f%%\" y1=\"%.1f\" x2=\"%.2f%%\" y2=\"%.1f\"/>\n", style, x1, y1,
            x2, y2);
}

static const char *tip_markup(Arena *arena, const char *tip) {
    return tip ? arena_printf(arena, "<title>%s</title>", markup_escape(arena, tip)) : "";
}

void svg_box(Svg *svg, const char *style, double x1, double x2, double y, double height, const char *tip) {
    SVG_ADD(svg, "<rect class=\"%s\" x=\"%.2f%%\" y=\"%.1f\" width=\"%.2f%%\" height=\"%.1f\">%s</rect>\n",
            style, x1 < x2 ? x1 : x2, y, x1 < x2 ? x2 - x1 : x1 - x2, height, tip_markup(svg->arena, tip));
}

void svg_marker(Svg *svg, size_t series, double x, double y, const char *tip) {
    SVG_ADD(svg, "<svg x=\"%.2f%%\" y=\"%.1f\"><path class=\"%s\" d=\"%s\">%s</path></svg>\n", x, y,
            svg_colour(series), series_looks[series % SVG_SERIES].marker, tip_markup(svg->arena, tip));
}

/* Path data has no percentages, so a path gets a viewport that is stretched sideways. */
void svg_path_begin(Svg *svg, const char *style) {
    SVG_ADD(svg,
            "<svg height=\"100\" viewBox=\"0 0 100 100\" preserveAspectRatio=\"none\">"
            "<path class=\"stroke %s\" d=\"M0 0",
            style);
}

void svg_path_step(Svg *svg, char step, double x, double y) {
    SVG_ADD(svg, step == 'D' ? "%c%.1f %.1fv.1" : "%c%.2f %.1f", step == 'D' ? 'M' : step, x, y);
}

void svg_path_end(Svg *svg) {
    svg_add(svg, "\"/></svg>\n");
}

void svg_legend(Svg *svg, const char *style, const char *shape, const char *label) {
    const char *text = fit(svg->arena, label, 86);
    double width_px = LEGEND_SHAPE_PX + character_px * (double)text_width(text);
    if (svg->legend_px == 0 ||
        svg->legend_px + width_px > SVG_NARROWEST_PX * (SVG_RIGHT - SVG_LEFT) / 100.0) {
        svg->legend_px = 0;
        svg->y += LINE_PX;
    }
    SVG_ADD(svg,
            "<svg x=\"%d%%\" y=\"%.0f\"><g transform=\"translate(%.0f)\"><path class=\"%s\" d=\"%s\"/>"
            "<text x=\"13\" y=\"4\">%s</text></g></svg>\n",
            SVG_LEFT, svg->y - LINE_PX / 2.0, svg->legend_px + 8, style, shape,
            markup_escape(svg->arena, text));
    svg->legend_px += width_px + LEGEND_GAP_PX;
}

void svg_legend_marker(Svg *svg, size_t series, const char *label) {
    svg_legend(svg, svg_colour(series), series_looks[series % SVG_SERIES].marker, label);
}
