#include "base/json.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *json_text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

double json_number_at(const json_t *object, const char *key) {
    const json_t *member = json_object_get(object, key);
    return json_is_number(member) ? json_number_value(member) : (double)NAN;
}

void json_put_text(json_t *object, const char *key, const char *text) {
    if (text) {
        Arena arena = {0};
        json_object_set_new(object, key, json_string(text_printable(&arena, text)));
        arena_clear(&arena);
    }
}

const char *json_flow(Arena *arena, const json_t *value) {
    if (json_is_string(value)) {
        const char *text = json_string_value(value);
        if (*text && !strpbrk(text, ",[]{}\"\n")) {
            return text;
        }
        char *dumped = json_dumps(value, JSON_ENCODE_ANY);
        text = arena_text(arena, dumped);
        free(dumped);
        return text;
    }
    const char *list = NULL;
    for (size_t i = 0; i < json_array_size(value); i++) {
        list = text_append(arena, list, ", ", json_flow(arena, json_array_get(value, i)));
    }
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach((json_t *)value, key, member) {
        list = text_append(arena, list, ", ", arena_printf(arena, "%s: %s", key, json_flow(arena, member)));
    }
    return list ? arena_printf(arena, json_is_array(value) ? "[%s]" : "{%s}", list)
                : json_display(arena, value);
}

const char *json_display(Arena *arena, const json_t *value) {
    if (json_is_string(value)) {
        return json_string_value(value);
    }
    char *dumped = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    const char *text = arena_text(arena, dumped ? dumped : "null");
    free(dumped);
    return text;
}
