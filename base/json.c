#include "base/json.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>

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

const char *json_display(Arena *arena, const json_t *value) {
    if (json_is_string(value)) {
        return json_string_value(value);
    }
    char *dumped = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    const char *text = arena_text(arena, dumped ? dumped : "null");
    free(dumped);
    return text;
}
