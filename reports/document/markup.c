#include "reports/document/markup.h"

#include "base/text.h"

#include <string.h>

static const struct {
    const char *character;
    const char *replacement;
} replacements[] = {
    {"&", "&amp;"},   {"<", "&lt;"},         {">", "&gt;"},
    {"\"", "&quot;"}, {"\xef\xbf\xbe", "?"}, {"\xef\xbf\xbf", "?"}, /* XML forbids U+FFFE and U+FFFF */
};

const char *markup_escape(Arena *arena, const char *text) {
    const char *rest = text_printable(arena, text);
    if (!strpbrk(rest, "&<>\"\xef")) {
        return rest;
    }
    char *escaped = ARENA_NEW(arena, char, strlen(rest) * strlen("&quot;") + 1);
    for (char *end = escaped; *rest;) {
        size_t i = 0;
        while (i < COUNT_OF(replacements) &&
               strncmp(rest, replacements[i].character, strlen(replacements[i].character)) != 0) {
            i++;
        }
        if (i < COUNT_OF(replacements)) {
            end = stpcpy(end, replacements[i].replacement);
            rest += strlen(replacements[i].character);
        } else {
            *end++ = *rest++;
        }
    }
    return escaped;
}
