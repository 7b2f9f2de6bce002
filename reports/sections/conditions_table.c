#include "reports/sections/conditions_table.h"

#include "base/json.h"
#include "base/text.h"
#include "base/text_set.h"
#include "base/units.h"
#include "reports/sections/readable.h"
#include "reports/wording/wording.h"

#include <math.h>

/* Conditions that would be noise in a table: the stages have a plot, and the pid differs every time. */
static const char *const unlisted[] = {"stages", "pid", NULL};

enum { LONGEST_NUMBER_LIST = 5 };

typedef struct {
    TextSet texts;
    bool any_text; /* whether any value is not a number */
    double low;
    double high;
    const char *ends[2]; /* the texts of those two */
} Values;

/* The values that each key of some objects took. */
typedef struct {
    TextSet keys;
    Values *values;
    size_t count;
    bool has_users_keys;  /* whose names say nothing of a unit */
    const char *size_key; /* the one of those that is in bytes, or NULL */
} Tally;

static const char *display(Arena *arena, const Tally *tally, const char *key, const json_t *value) {
    if (text_equal(key, tally->size_key) && json_is_integer(value)) {
        return units_format_bytes(arena, json_integer_value(value));
    }
    return tally->has_users_keys ? json_display(arena, value) : readable_value(arena, key, value);
}

static void tally_add(Arena *arena, Tally *tally, json_t *object) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value) {
        if (text_index(key, unlisted) >= 0) {
            continue;
        }
        size_t index = text_set_add(arena, &tally->keys, key);
        if (index == tally->count) {
            *ARENA_PUSH(arena, tally->values, tally->count) = (Values){.low = HUGE_VAL, .high = -HUGE_VAL};
        }
        Values *values = &tally->values[index];
        const char *text = arena_text(arena, display(arena, tally, key, value));
        double number = json_number_value(value);
        text_set_add(arena, &values->texts, text);
        values->any_text |= !json_is_number(value);
        values->ends[0] = number < values->low ? text : values->ends[0];
        values->ends[1] = number > values->high ? text : values->ends[1];
        values->low = fmin(values->low, number);
        values->high = fmax(values->high, number);
    }
}

static void add_tally(Document *document, Arena *scratch, const char *heading, const Tally *tally) {
    for (size_t i = 0; i < tally->count; i++) {
        const Values *values = &tally->values[i];
        if (i == 0) {
            document_add_table(document, "ll");
            DOCUMENT_ROW(document, heading, "value");
        }
        DOCUMENT_ROW(document, tally->keys.items[i],
                     values->any_text || values->texts.count <= LONGEST_NUMBER_LIST
                         ? wording_list(scratch, values->texts.items, values->texts.count)
                         : text_append(scratch, values->ends[0], " to ", values->ends[1]));
    }
}

static void add_object(Document *document, const char *heading, json_t *object) {
    Tally tally = {0};
    tally_add(document->arena, &tally, object);
    add_tally(document, document->arena, heading, &tally);
}

void conditions_add_experiment(Document *document, const ExperimentRecord *experiment) {
    Arena scratch = {0};
    Tally parameters = {.has_users_keys = true};
    Tally conditions = {0};
    for (size_t c = 0; c < experiment->comparison_count; c++) {
        for (size_t i = 0; i < experiment->comparisons[c].cell_count; i++) {
            const CellRecord *cell = &experiment->comparisons[c].cells[i];
            parameters.size_key = cell->traits.parameters[ASPECT_SIZE];
            tally_add(&scratch, &parameters, cell->params);
            for (size_t round = 0; round < experiment->round_count; round++) {
                json_t *object = cell_conditions(cell, round);
                tally_add(&scratch, &conditions, object);
                json_decref(object);
            }
        }
    }
    DOCUMENT_PRINTF(document, BLOCK_FOLD, "Experiment %s", experiment->name);
    add_object(document, "method", arena_json(&scratch, method_to_json(&experiment->method)));
    add_tally(document, &scratch, "parameter", &parameters);
    add_tally(document, &scratch, "condition", &conditions);
    document_end_fold(document);
    arena_clear(&scratch);
}

static json_t *table_of(Arena *arena, const Mapping *mapping, const void *facts) {
    return arena_json(arena, mapping_to_json(mapping, facts));
}

static void add_card(Document *document, const Card *card) {
    if (!card) {
        return;
    }
    document_add_table(document, "lll");
    DOCUMENT_ROW(document, "card", "value", "source");
    const char *key = NULL;
    json_t *value = NULL;
    json_t *figures = table_of(document->arena, &card_mapping, card);
    json_object_foreach(figures, key, value) {
        if (!json_is_object(value)) {
            DOCUMENT_ROW(document, key, readable_value(document->arena, key, value),
                         text_pairs_find(&card->sources, key));
        }
    }
}

static void add_norms(Document *document, const MachineFacts *machine) {
    Arena *arena = document->arena;
    if (machine->norm_count == 0) {
        return;
    }
    document_add_table(document, "llll");
    DOCUMENT_ROW(document, "normal for", "where", "share of the limit", "source");
    for (const Norm *norm = machine->norms; norm && norm < machine->norms + machine->norm_count; norm++) {
        Norm where = *norm;
        where.of = NORM_NONE;
        where.from = where.to = (double)NAN;
        where.source = NULL;
        DOCUMENT_ROW(document, norm_kind_names[norm->of],
                     wording_settings(arena, arena_json(arena, mapping_to_json(&norm_mapping, &where))),
                     arena_printf(arena, "%.0f to %.0f%%", 100 * norm->from, 100 * norm->to), norm->source);
    }
}

void conditions_add_machine(Document *document, const MachineFacts *machine) {
    Arena *arena = document->arena;
    /* The GPUs, the norms and the environment get tables of their own. */
    MachineFacts host = *machine;
    host.gpus = NULL;
    host.norms = NULL;
    host.environment = (TextPairs){0};
    document_add(document, BLOCK_FOLD, "The machine");
    json_t *facts = table_of(arena, &machine_facts_mapping, &host);
    json_put_text(facts, "workers",
                  host.workers.count ? wording_list(arena, host.workers.items, host.workers.count) : "none");
    add_object(document, "host", facts);
    for (size_t i = 0; i < machine->gpu_count; i++) {
        GpuFacts gpu = machine->gpus[i];
        gpu.card = NULL;
        add_object(document, "GPU", table_of(arena, &gpu_facts_mapping, &gpu));
        add_card(document, machine->gpus[i].card);
    }
    add_norms(document, machine);
    json_t *environment = arena_json(arena, json_object());
    for (size_t i = 0; i < machine->environment.count; i++) {
        json_put_text(environment, machine->environment.items[i].name, machine->environment.items[i].text);
    }
    add_object(document, "environment", environment);
    document_end_fold(document);
}
