#include "reports/plots/style.h"

#include <assert.h>
#include <string.h>

/* The series have Okabe and Ito's colours, which the colour-blind can tell apart. For the dark theme,
 * page.css replaces ink, paper, soft, grid and the dark blue, which it finds by their values. */
#define INK "#1f2328"
#define PAPER "#f6f8fa"
#define BLUE "#0072b2"
#define ORANGE "#e69f00"
#define GREEN "#009e73"

static const struct {
    const char *word;
    const char *colour;
    const char *attributes;
} looks[] = {
    {"paper", .colour = PAPER},
    {"soft", .colour = "#59636e"},
    {"grid", .colour = "#d9dee4"},
    {"baseline", .colour = "#8b97a4"},
    {"c0", .colour = BLUE},
    {"c1", .colour = ORANGE},
    {"c2", .colour = GREEN},
    {"c3", .colour = "#cc79a7"},
    {"c4", .colour = "#d55e00"},
    {"c5", .colour = "#56b4e9"},
    {"upload", .colour = BLUE},
    {"kernel", .colour = ORANGE},
    {"download", .colour = GREEN},
    {"stroke", .attributes = "fill=\"none\""},
    {"strong", .attributes = "font-weight=\"bold\""},
    {"middle", .attributes = "text-anchor=\"middle\""},
    {"end", .attributes = "text-anchor=\"end\""},
    {"curve", .attributes = "stroke-width=\"2\" stroke-linejoin=\"round\""},
    {"dots", .attributes = "stroke-width=\"3\" stroke-linecap=\"round\""},
    {"interval", .attributes = "stroke-width=\"1.25\""},
    {"limit", .attributes = "stroke-width=\"1.5\" stroke-dasharray=\"5 3\""},
    {"divider", .attributes = "stroke-width=\"1.5\""},
    {"tile", .attributes = "stroke=\"" PAPER "\" stroke-width=\".6\""},
    {"light", .attributes = "fill-opacity=\".55\""},
};
static_assert(COUNT_OF(looks) <= 8 * sizeof(Style), "a style has a bit for each word");

static Style bit_of(const char *word, size_t length) {
    for (size_t i = 0; i < COUNT_OF(looks); i++) {
        if (strncmp(word, looks[i].word, length) == 0 && !looks[i].word[length]) {
            return (Style)1 << i;
        }
    }
    assert(length == 0);
    return 0;
}

Style style_parse(const char *words) {
    Style style = 0;
    for (const char *word = words; *word; word += strspn(word, " ")) {
        size_t length = strcspn(word, " ");
        style |= bit_of(word, length);
        word += length;
    }
    return style;
}

bool style_has(Style style, const char *word) {
    return style & style_parse(word);
}

void style_write(Style style, FILE *output) {
    const char *colour = INK;
    for (size_t i = 0; i < COUNT_OF(looks); i++) {
        if (style >> i & 1) {
            if (looks[i].colour) {
                colour = looks[i].colour;
            } else {
                fprintf(output, " %s", looks[i].attributes);
            }
        }
    }
    fprintf(output, " %s=\"%s\"", style_has(style, "stroke") ? "stroke" : "fill", colour);
}
