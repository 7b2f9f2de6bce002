#include "reports/document/colour.h"

#include "base/text.h"
#include "base/units.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Parameters of ECMA-48's "select graphic rendition". */
#define BOLD "1"
#define DIM "2"
#define RED "1;31"
#define GREEN "1;32"
#define YELLOW "33"
#define CYAN "36"

static const char *const block_colours[BLOCK_KIND_COUNT] = {[BLOCK_TITLE] = BOLD,
                                                            [BLOCK_SECTION] = BOLD,
                                                            [BLOCK_SUBSECTION] = BOLD,
                                                            [BLOCK_ALARM] = RED,
                                                            [BLOCK_FOOTER] = DIM};

/* The words with which tables judge. A remark in brackets may follow them. */
static const TextPair entry_colours[] = {
    {"better", GREEN},   {"normal", GREEN}, {"passed", GREEN},   {"as it should be", GREEN},
    {"unclear", YELLOW}, {"low", YELLOW},   {"skipped", YELLOW}, {"pending", YELLOW},
    {"worse", RED},      {"faulty", RED},   {"failed", RED},     {"NOT as it should be", RED},
    {"ALARM", RED},      {"baseline", DIM},
};

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

bool colour_is_wanted(FILE *output) {
    bool forced = is_set("CLICOLOR_FORCE") && !text_equal(getenv("CLICOLOR_FORCE"), "0");
    return !is_set("NO_COLOR") && (forced || (isatty(fileno(output)) && !text_equal(getenv("TERM"), "dumb")));
}

static const char *paint(Arena *arena, const char *colour, const char *text, size_t length) {
    return colour ? arena_printf(arena, "\033[%sm%.*s\033[0m", colour, (int)length, text)
                  : arena_printf(arena, "%.*s", (int)length, text);
}

/* The length of a figure such as "51.2 GB/s" or "8.89 times" at the start of the text, or 0. */
static size_t figure_length(Arena *arena, const char *text) {
    size_t digits = strspn(text, "0123456789.");
    if (digits == 0 || text[digits] != ' ' || text[digits - 1] == '.') {
        return 0;
    }
    size_t letters = strcspn(text + digits + 1, " ,;:.)");
    const char *word = paint(arena, NULL, text + digits + 1, letters);
    bool is_unit = text_equal(word, "times") || strchr(word, '/') || text_equal(word, "s") ||
                   text_equal(word, "J") || !text_equal(units_find(word).base, word);
    return is_unit ? digits + 1 + letters : 0;
}

/* The length of the next stretch that has one colour. */
static size_t next_stretch(Arena *arena, Painter *painter, const char *text, const char **colour) {
    const Block *block = painter->block;
    if (text < painter->label_end) {
        *colour = block->warns ? RED : CYAN;
        return (size_t)(painter->label_end - text);
    }
    bool is_backtick = block->has_commands && *text == '`';
    *colour = painter->in_command || is_backtick ? CYAN : NULL;
    painter->in_command ^= is_backtick;
    if (*colour) {
        return is_backtick ? 1 : strcspn(text, "`");
    }
    size_t length =
        block->kind == BLOCK_ANSWER || block->kind == BLOCK_POINT ? figure_length(arena, text) : 0;
    *colour = !length ? NULL : block->warns ? BOLD : GREEN;
    length = length ? length : strcspn(text, " (`");
    return length ? length : 1;
}

const char *colour_line(Arena *arena, Painter *painter, const char *line, const char *end) {
    if (block_colours[painter->block->kind]) {
        return paint(arena, block_colours[painter->block->kind], line, (size_t)(end - line));
    }
    const char *painted = "";
    while (line < end) {
        const char *colour = NULL;
        size_t length = next_stretch(arena, painter, line, &colour);
        length = length < (size_t)(end - line) ? length : (size_t)(end - line);
        painted = text_append(arena, painted, "", paint(arena, colour, line, length));
        line += length;
    }
    return painted;
}

const char *colour_entry(Arena *arena, size_t row, size_t column, const char *entry) {
    if (row == 0) {
        return paint(arena, DIM, entry, strlen(entry));
    }
    for (size_t i = 0; column > 0 && i < COUNT_OF(entry_colours); i++) {
        size_t length = strlen(entry_colours[i].name);
        if (strncmp(entry, entry_colours[i].name, length) == 0 &&
            (!entry[length] || strncmp(entry + length, " (", 2) == 0)) {
            return text_append(arena, paint(arena, entry_colours[i].text, entry, length), "", entry + length);
        }
    }
    return entry;
}
