/* Reads members of JSON objects. `object` may be NULL. */
#pragma once

#include "base/arena.h"

/* The member's string, or NULL if it has none. */
const char *json_text_at(const json_t *object, const char *key);

/* The member's number, or NAN if it has none. */
double json_number_at(const json_t *object, const char *key);

/* Sets a member to printable text. NULL leaves the object as it is: unknown facts are absent. */
void json_put_text(json_t *object, const char *key, const char *text);

/* A value as people read it: a string without its quotes, anything else as compact JSON. */
const char *json_display(Arena *arena, const json_t *value);

/* As a person writes it in YAML: [cublas], {type: float32, count: n * n}. */
const char *json_flow(Arena *arena, const json_t *value);
