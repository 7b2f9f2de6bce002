#include "reports/document/lettering.h"

#include <string.h>

enum { MOST_LINES = 4, ELLIPSIS_PX = 12 };

/* The bytes that continue a character of UTF-8 count for nothing. */
static double byte_px(char byte) {
    unsigned char code = (unsigned char)byte;
    if (code >= 0x80) {
        return code < 0xc0 ? 0 : code < 0xe0 ? 9 : 12;
    }
    return strchr(" ijlI.,:;'|/", byte)     ? 3.8
           : strchr("frt()[]-!", byte)      ? 4.8
           : strchr("cksxyvz_", byte)       ? 6.8
           : strchr("mwMW%@", byte)         ? 11.9
           : strchr("=+<>&#~DGHNOQU", byte) ? 9.8
           : byte >= 'A' && byte <= 'Z'     ? 8.2
                                            : 7.65;
}

double lettering_width_px(const char *text) {
    double width_px = 0;
    for (; *text; text++) {
        width_px += byte_px(*text);
    }
    return width_px;
}

/* The end of as much of the text as fits. */
static const char *fill(const char *text, double room_px) {
    for (; *text && byte_px(*text) <= room_px; text++) {
        room_px -= byte_px(*text);
    }
    return text;
}

/* The cut is made in the middle, because names often differ only at their ends. */
const char *lettering_shorten(Arena *arena, const char *text, double room_px) {
    double excess_px = lettering_width_px(text) - room_px;
    if (excess_px <= 0.01) {
        return text;
    }
    const char *cut = fill(text, (room_px - ELLIPSIS_PX) / 2);
    const char *rest = text_skip(fill(cut, excess_px + ELLIPSIS_PX), 1);
    return arena_printf(arena, "%.*s…%s", (int)(cut - text), text, rest);
}

TextList lettering_wrap(Arena *arena, const char *text, double room_px) {
    TextList lines = {0};
    for (const char *end = fill(text, room_px); *end && lines.count + 1 < MOST_LINES;
         end = fill(text, room_px)) {
        const char *blank = memrchr(text, ' ', (size_t)(end - text) + 1);
        const char *comma = memrchr(text, ',', (size_t)(end - text));
        end = blank && blank > text ? blank : comma ? comma + 1 : end;
        const char *line = arena_printf(arena, "%.*s", (int)(end - text), text);
        *ARENA_PUSH(arena, lines.items, lines.count) = line;
        text = end + strspn(end, " ");
    }
    const char *last = lettering_shorten(arena, text, room_px);
    *ARENA_PUSH(arena, lines.items, lines.count) = last;
    return lines;
}
