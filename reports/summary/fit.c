/* Shortens a summary's points until they fit. The longest give way first, and no point loses a second thing
 * while another could still lose its first. */
#include "base/text.h"
#include "reports/summary/points.h"

#include <string.h>

/* A name or a cause can be of any length. In characters, these keep a point to a part of the summary. */
enum { WIDEST_LABEL = 70, WIDEST_TEXT = 700, WIDEST_SHORTEST_TEXT = 380 };

static const char *cut(Arena *arena, const char *stored, size_t width) {
    const char *text = text_printable(arena, stored);
    const char *end = text_skip(text, width);
    if (!*end) {
        return text;
    }
    const char *blank = memrchr(text, ' ', (size_t)(end - text));
    return arena_printf(arena, "%.*s …", (int)((blank ? blank : end) - text), text);
}

static Block block_of(Arena *arena, const Point *point, size_t length) {
    size_t width = length + 2 >= POINT_LENGTHS ? WIDEST_SHORTEST_TEXT : WIDEST_TEXT;
    while (!point->texts[length]) {
        length--;
    }
    const char *text = cut(arena, point->texts[length], width);
    return (Block){.kind = BLOCK_POINT,
                   .label = arena_printf(arena, "%s:", cut(arena, point->label, WIDEST_LABEL)),
                   .text = text,
                   .warns = point->warns,
                   .has_commands = point->has_commands && document_can_mark_commands(text)};
}

typedef struct {
    Block blocks[POINT_LENGTHS];
    size_t lines[POINT_LENGTHS];
    size_t chosen;
} Choice;

static size_t lines_of(const Choice *choice) {
    return choice->lines[choice->chosen];
}

/* The longest of those that would save a line at that length, or NULL. */
static Choice *find_longest(Choice *choices, size_t count, size_t length) {
    Choice *longest = NULL;
    for (Choice *choice = choices; choice < choices + count; choice++) {
        if (choice->lines[length] < lines_of(choice) && (!longest || lines_of(choice) > lines_of(longest))) {
            longest = choice;
        }
    }
    return longest;
}

/* The last cut may have saved more than was needed. */
static void restore(Choice *choices, size_t count, size_t spare_lines) {
    for (size_t length = POINT_LENGTHS - 1; length-- > 0;) {
        for (Choice *choice = choices; choice < choices + count; choice++) {
            if (choice->chosen > length && choice->lines[length] <= lines_of(choice) + spare_lines) {
                spare_lines = spare_lines + lines_of(choice) - choice->lines[length];
                choice->chosen = length;
            }
        }
    }
}

/* Keeps the first answers that fit at their shortest, and counts the others in a line. */
static void drop_answers(Arena *arena, Points *points, size_t most_lines) {
    size_t *lines = ARENA_NEW(arena, size_t, points->count);
    size_t total = 0;
    for (size_t i = 0; i < points->count; i++) {
        const Block block = block_of(arena, &points->items[i], POINT_LENGTHS - 1);
        lines[i] = document_text_lines(arena, &block);
        total += lines[i];
    }
    size_t end = points->count;
    while (total > most_lines && end > 0 && !points->items[end - 1].experiment) {
        end--;
    }
    size_t first = end;
    for (total += total > most_lines;
         total > most_lines && first > 0 && points->items[first - 1].experiment;) {
        total -= lines[--first];
    }
    if (first == end) {
        return;
    }
    points->items[first] = (Point){
        "More", .texts = {arena_printf(arena, "%zu answer%s did not fit here; each stands under its table.",
                                       end - first, text_plural(end - first))}};
    memmove(&points->items[first + 1], &points->items[end], (points->count - end) * sizeof(Point));
    points->count -= end - first - 1;
}

Block *points_fit(Arena *arena, Points *points, size_t most_lines) {
    drop_answers(arena, points, most_lines);
    Choice *choices = ARENA_NEW(arena, Choice, points->count);
    size_t total = 0;
    for (size_t i = 0; i < points->count; i++) {
        for (size_t length = 0; length < POINT_LENGTHS; length++) {
            choices[i].blocks[length] = block_of(arena, &points->items[i], length);
            choices[i].lines[length] = document_text_lines(arena, &choices[i].blocks[length]);
        }
        total += lines_of(&choices[i]);
    }
    for (size_t length = 1; length < POINT_LENGTHS; length++) {
        for (Choice *choice; total > most_lines && (choice = find_longest(choices, points->count, length));) {
            total -= lines_of(choice) - choice->lines[length];
            choice->chosen = length;
        }
    }
    restore(choices, points->count, total < most_lines ? most_lines - total : 0);
    Block *blocks = ARENA_NEW(arena, Block, points->count);
    for (size_t i = 0; i < points->count; i++) {
        blocks[i] = choices[i].blocks[choices[i].chosen];
    }
    return blocks;
}
