#include "reports/answers/telling.h"

#include "base/json.h"
#include "base/text.h"
#include "base/units.h"
#include "reports/answers/meaning.h"
#include "reports/wording/wording.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { MOST_NAMES = 5, MOST_FIGURES = 3 };

void telling_put(Telling *telling, const char *text) {
    telling->text = text_append(telling->arena, telling->text, "", text);
}

static bool ends_with(const char *text, const char *end) {
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static void put_words(Telling *telling, const char *words) {
    bool opens = !telling->text || !*telling->text || ends_with(telling->text, ". ");
    if (*words) {
        PUT(telling, "%c%s", opens ? toupper((unsigned char)*words) : *words, words + 1);
    }
}

void telling_start(Telling *telling, const char *words) {
    telling->last_meaning = NULL;
    telling_put(telling, telling->text && !ends_with(telling->text, " ") ? " " : "");
    put_words(telling, words);
}

void telling_separate(Telling *telling, size_t index, size_t count) {
    telling_put(telling, index == 0 ? "" : index + 1 < count ? ", " : " and ");
}

static const char *direction_in_words(const Traits *traits) {
    static const char *const flows[] = {[FLOW_TO_GPU] = "host to GPU",
                                        [FLOW_FROM_GPU] = "GPU to host",
                                        [FLOW_BOTH_WAYS] = "both ways at once"};
    if (traits->resource == RESOURCE_PEER_LINK) {
        return traits->direction == FLOW_BOTH_WAYS ? flows[FLOW_BOTH_WAYS] : "GPU to GPU";
    }
    return traits->resource == RESOURCE_DEVICE_MEMORY ? "within the GPU" : flows[traits->direction];
}

/* What the traits make of a setting, or NULL. Once the variable is known, a shorter form will do. */
static const char *words_from_traits(Arena *arena, const Traits *traits, const char *variable,
                                     const char *level, bool is_known) {
    if (!variable || !level) {
        return NULL;
    }
    if (text_equal(variable, traits->parameters[ASPECT_DIRECTION])) {
        return direction_in_words(traits);
    }
    if (text_equal(variable, traits->parameters[ASPECT_ACTIVITY])) {
        return traits->activity;
    }
    if (text_equal(variable, traits->parameters[ASPECT_HOST_BUFFER])) {
        return is_known ? level : arena_printf(arena, "%s memory", level);
    }
    if (text_equal(variable, traits->parameters[ASPECT_COLD_CACHE])) {
        return is_known ? level : arena_printf(arena, "a %s cache", level);
    }
    if (text_equal(variable, traits->parameters[ASPECT_SIZE]) && ends_with(level, "B")) {
        return level;
    }
    return NULL;
}

static const char *setting_in_words(Arena *arena, const CellRecord *cell, const char *variable,
                                    const char *level) {
    const char *words = words_from_traits(arena, &cell->traits, variable, level, false);
    return words ? words : wording_setting(arena, variable, level);
}

const char *context_in_words(Arena *arena, const ComparisonResult *comparison) {
    const char *list = NULL;
    const char *key = NULL;
    const json_t *value = NULL;
    if (comparison->record->cell_count == 0) {
        return comparison->context;
    }
    json_object_foreach(comparison->record->context, key, value) {
        list =
            text_append(arena, list, ", ",
                        setting_in_words(arena, comparison->record->cells, key, json_display(arena, value)));
    }
    return list;
}

const char *context_as_phrase(Arena *arena, const ComparisonResult *comparison) {
    const CellRecord *cell = comparison->record->cells;
    const char *direction = NULL;
    TextList others = {0};
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach(comparison->record->context, key, value) {
        const char *words = setting_in_words(arena, cell, key, json_display(arena, value));
        if (text_equal(key, cell->traits.parameters[ASPECT_DIRECTION]) && direction_in_words(&cell->traits)) {
            direction = text_append(arena, strstr(words, " to ") ? "from" : NULL, " ", words);
        } else {
            *ARENA_PUSH(arena, others.items, others.count) = words;
        }
    }
    const char *rest = NULL;
    for (size_t i = 0; i < others.count; i++) {
        rest = text_append(arena, rest ? rest : "with", i ? " and " : " ", others.items[i]);
    }
    return rest ? text_append(arena, direction, " ", rest) : direction;
}

/* A flag or null never reads as a name, and a number only further on in a list. */
static bool stands_alone(const Telling *telling, const char *level, bool in_list) {
    bool is_number = *level == '-' || *level == '.' || isdigit((unsigned char)*level);
    bool has_own_words =
        !text_equal(wording_level(telling->arena, telling->experiment->variable, level), level);
    return *level && text_index(level, (const char *const[]){"true", "false", "null", NULL}) < 0 &&
           (!is_number || (in_list && !has_own_words));
}

static void put_name(Telling *telling, const CellResult *cell, bool in_list) {
    const CellRecord *record = cell->record;
    const char *variable = telling->experiment->variable;
    const char *level = record->level ? record->level : "";
    const char *words = record->differs ? NULL
                                        : words_from_traits(telling->arena, &record->traits, variable, level,
                                                            telling->said_variable);
    bool is_known =
        telling->said_variable || record->differs || text_equal(variable, telling->experiment->name);
    if (words) {
        (words == level ? telling_put : put_words)(telling, words);
    } else {
        telling_put(telling, is_known && stands_alone(telling, level, in_list)
                                 ? level
                                 : wording_setting(telling->arena, variable, level));
    }
    telling->said_variable = true;
}

void telling_name(Telling *telling, const CellResult *cell) {
    put_name(telling, cell, false);
}

void telling_names(Telling *telling, Cells cells, const char *conjunction) {
    size_t named = cells.count > MOST_NAMES ? MOST_NAMES - 2 : cells.count;
    for (size_t i = 0; i < named; i++) {
        telling_put(telling, i == 0                ? ""
                             : i + 1 < cells.count ? ", "
                                                   : arena_printf(telling->arena, " %s ", conjunction));
        put_name(telling, cells.items[i], i > 0);
    }
    if (named < cells.count) {
        PUT(telling, " %s %zu more", conjunction, cells.count - named);
    }
}

typedef struct {
    const char *number;
    const char *unit;
} Printed;

static Printed print_figure(Arena *arena, const CellResult *cell) {
    if (main_metric(cell)->traits.role == ROLE_OVERLAP) {
        return (Printed){wording_percent(arena, fmin(1, fmax(0, main_value(cell)))), "overlap"};
    }
    /* Only noise makes work slower for leaving a part out. */
    double value =
        main_metric(cell)->traits.role == ROLE_FREE_COPY_GAIN ? fmax(1, main_value(cell)) : main_value(cell);
    DisplayUnit unit = units_for_display(value, main_metric(cell)->unit);
    return (Printed){units_format_number(arena, value / unit.factor), unit.name};
}

const char *metric_in_words(Arena *arena, const CellResult *cell) {
    char *words = arena_text(arena, main_metric(cell)->name);
    for (char *place = words; (place = strchr(place, '_'));) {
        *place = ' ';
    }
    return words;
}

static void put_metric(Telling *telling, const CellResult *cell) {
    const MetricRecord *metric = main_metric(cell);
    MetricRole role = metric->traits.role;
    bool is_plain = role == ROLE_TOTAL_TIME || role == ROLE_LATENCY || role == ROLE_OVERLAP ||
                    wording_is_rate(metric->unit) || text_equal(metric->name, metric->unit);
    if (!telling->said_metric && !is_plain) {
        PUT(telling, "%s ", metric_in_words(telling->arena, cell));
    }
    telling->said_metric = true;
}

/* `next` is the figure that follows in the same list, which then carries their common unit. */
static void put_printed(Telling *telling, Printed figure, const Printed *next) {
    telling_put(telling, figure.number);
    if (*figure.unit && !(next && text_equal(next->unit, figure.unit))) {
        PUT(telling, " %s", figure.unit);
    }
}

void telling_figure(Telling *telling, const CellResult *cell) {
    telling_figures(telling, (Cells){&cell, 1}, false);
}

void telling_figures(Telling *telling, Cells cells, bool each) {
    const CellResult *ends[2];
    extreme_cells(cells, &ends[0], &ends[1]);
    Printed figures[MOST_FIGURES] = {print_figure(telling->arena, ends[0]),
                                     print_figure(telling->arena, ends[1])};
    bool are_equal =
        text_equal(figures[0].number, figures[1].number) && text_equal(figures[0].unit, figures[1].unit);
    each = each && cells.count <= MOST_FIGURES && !are_equal;
    size_t count = each ? cells.count : are_equal ? 1 : 2;
    for (size_t i = 0; each && i < count; i++) {
        figures[i] = print_figure(telling->arena, cells.items[i]);
    }
    put_metric(telling, ends[0]);
    for (size_t i = 0; i < count; i++) {
        if (each) {
            telling_separate(telling, i, count);
        } else if (i > 0) {
            telling_put(telling, " to ");
        }
        put_printed(telling, figures[i], i + 1 < count ? &figures[i + 1] : NULL);
    }
}

/* NULL unless every cell has a share. */
static const char *share_of_limit(Telling *telling, Cells cells) {
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    for (size_t i = 0; i < cells.count; i++) {
        double share = cells.items[i]->metrics->share;
        if (isnan(share)) {
            return NULL;
        }
        least = fmin(least, share);
        most = fmax(most, share);
    }
    const char *from = wording_percent(telling->arena, least);
    const char *to = wording_percent(telling->arena, most);
    const char *text = text_append(telling->arena, text_equal(from, to) ? NULL : from, " to ", to);
    double limit = main_metric(cells.items[0])->limit;
    const char *whose = telling->told_limit == 0       ? "of the limit"
                        : telling->told_limit != limit ? "of its limit"
                                                       : NULL;
    telling->told_limit = limit;
    return whose ? text_append(telling->arena, text, " ", whose) : text;
}

void telling_aside(Telling *telling, Cells cells, const char *remark) {
    const char *text = share_of_limit(telling, cells);
    if (!text && telling->detail != DETAIL_BARE) {
        const char *meaning = meaning_in_brief(telling->arena, cells.items, cells.count);
        text = text_equal(meaning, telling->last_meaning) ? NULL : meaning;
        telling->last_meaning = meaning;
    }
    text = remark ? text_append(telling->arena, text, ", ", remark) : text;
    if (text) {
        PUT(telling, " (%s)", text);
    }
}

void telling_result(Telling *telling, const CellResult *cell, const char *remark) {
    telling_figure(telling, cell);
    telling_aside(telling, (Cells){&cell, 1}, remark);
}

bool measures_speed(const CellResult *cell) {
    const MetricRecord *metric = main_metric(cell);
    return metric->higher_is_better ? wording_is_rate(metric->unit)
                                    : text_equal(metric->unit, "s") || metric->traits.role == ROLE_LATENCY;
}

const char *verb_for(const CellResult *cell, size_t count) {
    static const char *const verbs[][2] = {
        {" reaches ", " reach "}, {" takes ", " take "}, {" has ", " have "}};
    return verbs[wording_is_rate(main_metric(cell)->unit) ? 0 : measures_speed(cell) ? 1 : 2][count > 1];
}

/* An overlap near zero is noise, and so is a ratio to it. */
static bool has_gap(const CellResult *cell) {
    const LevelOutcome *outcome = main_outcome(cell);
    return outcome->geometric && main_metric(cell)->traits.role != ROLE_OVERLAP &&
           verdict_is_difference(outcome->verdict);
}

const char *gap_factor(Arena *arena, const CellResult *cell) {
    double ratio = main_outcome(cell)->change.value;
    double factor = fmax(ratio, 1 / ratio);
    if (has_gap(cell) && factor > 1 && factor < 1.001) {
        return arena_printf(arena, "%.*f", 1 - (int)floor(log10(factor - 1)), factor);
    }
    return has_gap(cell) ? wording_ratio(arena, factor) : NULL;
}

const char *gap_behind(Arena *arena, const CellResult *cell) {
    const char *factor = gap_factor(arena, cell);
    if (!factor || measures_speed(cell)) {
        return factor ? arena_printf(arena, "%s× slower", factor) : NULL;
    }
    return arena_printf(arena, "%s times %s", factor,
                        main_metric(cell)->higher_is_better ? "lower" : "as much");
}

Cells measured_cells(Arena *arena, const ComparisonResult *comparison) {
    Cells cells = {0};
    for (size_t i = 0; i < comparison->record->cell_count; i++) {
        if (has_figure(&comparison->cells[i])) {
            *ARENA_PUSH(arena, cells.items, cells.count) = &comparison->cells[i];
        }
    }
    return cells;
}

void extreme_cells(Cells cells, const CellResult **lowest, const CellResult **highest) {
    *lowest = *highest = cells.items[0];
    for (size_t i = 1; i < cells.count; i++) {
        *lowest = main_value(cells.items[i]) < main_value(*lowest) ? cells.items[i] : *lowest;
        *highest = main_value(cells.items[i]) >= main_value(*highest) ? cells.items[i] : *highest;
    }
}
