/* Reads `require` into an object of counts, sizes in bytes, "gpu" as text, and "link" as
 * {"generation", "width"}. */
#include "base/text.h"
#include "base/units.h"
#include "runner/scenario/draft.h"

#include <string.h>

static json_t *parse_amount(bool (*parse)(const char *, int64_t *, Error *), const char *text, Error *error) {
    int64_t amount = 0;
    return parse(text, &amount, error) ? json_integer(amount) : NULL;
}

static json_t *parse_count(const char *text, Error *error) {
    return parse_amount(units_parse_count, text, error);
}

static json_t *parse_size(const char *text, Error *error) {
    if (!text[strspn(text, "0123456789.")]) {
        error_set(error, "'%s' has no unit", text);
        return NULL;
    }
    return parse_amount(units_parse_bytes, text, error);
}

static json_t *parse_name(const char *text, Error *error) {
    error_set(error, "the name is empty");
    return *text ? json_string(text) : NULL;
}

/* "5x16", also as reports and data sheets spell it: "PCIe 5 x16", "Gen5 x16", "5.0 x16". */
static json_t *parse_link(const char *text, Error *error) {
    Arena arena = {0};
    char *word = text_lower(&arena, text);
    word += strspn(word, "pcie gn");
    char *cross = strchr(word, 'x');
    int64_t generation = 0;
    int64_t width = 0;
    bool ok =
        cross &&
        units_parse_count(arena_printf(&arena, "%.*s", (int)(cross - word), word), &generation, error) &&
        units_parse_count(cross + 1, &width, error) && generation >= 1 && generation <= 7 && width >= 1 &&
        width <= 32;
    arena_clear(&arena);
    error_set(error, "'%s' is not a PCIe generation and a number of lanes", text);
    return ok ? json_pack("{sI sI}", "generation", (json_int_t)generation, "width", (json_int_t)width) : NULL;
}

static const struct {
    const char *name;
    const char *example;
    json_t *(*parse)(const char *text, Error *error);
} keys[] = {
    {"gpus", "8", parse_count},       {"gpu", "H100", parse_name},     {"gpu_memory", "80GB", parse_size},
    {"link", "5x16", parse_link},     {"memory", "500GB", parse_size}, {"cores", "64", parse_count},
    {"numa_nodes", "2", parse_count},
};

bool draft_read_require(const Draft *draft) {
    const Reader *reader = draft->scope->reader;
    const char *names[COUNT_OF(keys) + 1] = {NULL};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        names[i] = keys[i].name;
    }
    Node map;
    if (!scope_merge(draft->scope, "require", "{gpus: 8, link: 5x16}", &map) ||
        !node_expect_keys(reader, &map, names)) {
        return false;
    }
    json_t *required = arena_json(reader->arena, json_object());
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const Pair *pair = node_pair(&map, keys[i].name);
        Error cause;
        if (pair && !node_expect(reader, pair->value, NODE_SCALAR, pair->name, keys[i].example)) {
            return false;
        }
        if (pair &&
            json_object_set_new(required, pair->name, keys[i].parse(pair->value->text, &cause)) != 0) {
            return REFUSE(reader, pair->value,
                          arena_printf(reader->arena, "write it like %s: %s", pair->name, keys[i].example),
                          "%s: %s", pair->name, cause.message);
        }
    }
    return map.count == 0 || json_object_set(draft->experiment->claims, "require", required) == 0;
}
