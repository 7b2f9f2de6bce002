#include "reports/sections/readable.h"

#include "base/clock.h"
#include "base/json.h"
#include "base/text.h"
#include "base/units.h"
#include "model/card.h"

#include <fnmatch.h>
#include <math.h>

typedef const char *Speller(Arena *arena, double number, const char *unit);

static const char *scaled(Arena *arena, double number, const char *unit) {
    DisplayUnit shown = units_for_display(number, unit);
    double amount = number / shown.factor;
    return amount == floor(amount) ? arena_printf(arena, "%.0f %s", amount, shown.name)
                                   : units_format(arena, number, unit);
}

static const char *percent(Arena *arena, double number, const char *unit) {
    return arena_printf(arena, "%.3g%s", 100 * number, unit);
}

static const char *date(Arena *arena, double number, const char *unit) {
    (void)unit;
    return clock_format_date(arena, number);
}

static const struct {
    const char *pattern;
    Speller *spell;
    const char *unit;
} keys[] = {
    {"*_bytes", scaled, "B"},       {"*_s", scaled, "s"},           {"timeout", scaled, "s"},
    {"min_time", scaled, "s"},      {"*_mhz", scaled, "MHz"},       {"*_watts", scaled, "W"},
    {"*_celsius", scaled, "°C"},    {"memory_peak", scaled, "B/s"}, {"link_limit", scaled, "B/s"},
    {"nvlink_rate", scaled, "B/s"}, {"*_share", percent, "%"},      {"occupancy", percent, "%"},
    {"precision", percent, "%"},    {"tolerance", percent, "%"},    {"started", date, NULL},
};

static const char *spell_number(Arena *arena, const char *key, double number) {
    for (size_t i = 0; key && i < COUNT_OF(keys); i++) {
        if (fnmatch(keys[i].pattern, key, 0) == 0) {
            return keys[i].spell(arena, number, keys[i].unit);
        }
    }
    return key && text_index(key, arithmetic_names) >= 0
               ? scaled(arena, number, FLOP_RATE_UNIT)
               : arena_printf(arena, "%.*g", number == floor(number) ? 16 : 6, number);
}

const char *readable_value(Arena *arena, const char *key, const json_t *value) {
    if (json_is_number(value)) {
        return spell_number(arena, key, json_number_value(value));
    }
    if (!json_is_array(value) && !json_is_object(value)) {
        return json_display(arena, value);
    }
    const char *list = NULL;
    for (size_t i = 0; i < json_array_size(value); i++) {
        const json_t *item = json_array_get(value, i);
        list = text_append(arena, list, json_is_object(item) ? "; " : ", ", readable_value(arena, key, item));
    }
    const char *name = NULL;
    json_t *member = NULL;
    json_object_foreach((json_t *)value, name, member) {
        list = text_append(arena, list, ", ",
                           text_append(arena, name, ": ", readable_value(arena, key ? name : NULL, member)));
    }
    return list ? list : "none";
}
