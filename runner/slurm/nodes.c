#include "runner/slurm/nodes.h"

#include <string.h>

/* An object from each node's name to its state, in Slurm's order. */
static json_t *states_of(Arena *arena, const char *partition, const char *list, Error *error) {
    Words words = {0};
    WORDS_ADD(arena, &words, "sinfo", "--noheader", "--Node", "--format=%N %t");
    WORDS_ADD(arena, &words, partition ? arena_printf(arena, "--partition=%s", partition) : "--all");
    WORDS_ADD(arena, &words, list ? arena_printf(arena, "--nodes=%s", list) : NULL);
    const char **line = tool_run(arena, words.items, error);
    json_t *states = line ? arena_json(arena, json_object()) : NULL;
    for (; line && *line; line++) {
        int length = (int)strcspn(*line, " ");
        json_object_set_new(states, arena_printf(arena, "%.*s", length, *line), json_string(*line + length));
    }
    return states;
}

/* sinfo passes over a name that it does not know. */
static json_t *states_of_listed(Arena *arena, const char *partition, const char *list, Error *error) {
    json_t *states = states_of(arena, partition, list, error);
    const char **name =
        states && list ? tool_run(arena, (const char *[]){"scontrol", "show", "hostnames", list, NULL}, error)
                       : NULL;
    for (const char **listed = name; listed && *listed; listed++) {
        if (!json_object_get(states, *listed)) {
            error_set(error, "Slurm has no node %s%s", *listed, partition ? " in that partition" : "");
            return NULL;
        }
    }
    return list && !name ? NULL : states;
}

static bool is_usable(const char *state) {
    static const char *const unusable[] = {"*",    "down",  "drain", "drng", "fail",
                                           "futr", "inval", "maint", "unk"};
    for (size_t i = 0; i < COUNT_OF(unusable); i++) {
        if (strstr(state, unusable[i])) {
            return false;
        }
    }
    return true;
}

const char **nodes_usable(Arena *arena, const char *partition, const char *list, const char *excluded,
                          Words *unusable, Error *error) {
    Words usable = {0};
    json_t *others = excluded ? states_of_listed(arena, NULL, excluded, error) : NULL;
    json_t *states = others || !excluded ? states_of_listed(arena, partition, list, error) : NULL;
    const char *name = NULL;
    json_t *state = NULL;
    json_object_foreach(states, name, state) {
        WORDS_ADD(arena, is_usable(json_string_value(state)) ? &usable : unusable,
                  json_object_get(others, name) ? NULL : name);
    }
    if (states && !usable.count) {
        error_set(error, "no node there can take a job; `sinfo` shows partitions and states");
    }
    return usable.count ? usable.items : NULL;
}

const char **nodes_outside(Arena *arena, const char *list, Error *error) {
    json_t *inside = states_of_listed(arena, NULL, list, error);
    json_t *all = inside ? states_of(arena, NULL, NULL, error) : NULL;
    Words outside = {0};
    words_extend(arena, &outside, NULL);
    const char *name = NULL;
    json_t *state = NULL;
    json_object_foreach(all, name, state) {
        WORDS_ADD(arena, &outside, json_object_get(inside, name) ? NULL : name);
    }
    return all ? outside.items : NULL;
}
