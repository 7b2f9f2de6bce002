#include "reports/formats/figure.h"

#include "base/text_set.h"
#include "reports/formats/compose.h"
#include "reports/wording/wording.h"

#include <inttypes.h>
#include <string.h>

/* The plots of one experiment in one run. */
typedef struct {
    const RunRecord *run;
    const char *name;
    const char *full_name; /* with the scenario's */
    const DocumentFigure **figures;
    size_t count;
} Gallery;

typedef struct {
    Gallery *items;
    size_t count;
} Galleries;

static void collect(Arena *arena, const RunRecord *run, Galleries *galleries) {
    Document document = {.arena = arena};
    compose_report(&document, run, 1, LAYOUT_PAGE);
    for (size_t i = 0; i < document.count; i++) {
        const DocumentFigure *figure = document.blocks[i].figure;
        if (!figure || !figure->subject.experiment) {
            continue;
        }
        if (figure->number == 1) {
            const char *name = figure->subject.experiment;
            *ARENA_PUSH(arena, galleries->items, galleries->count) =
                (Gallery){.run = run,
                          .name = name,
                          .full_name = text_append(arena, figure->subject.scenario, "/", name)};
        }
        Gallery *gallery = &galleries->items[galleries->count - 1];
        *ARENA_PUSH(arena, gallery->figures, gallery->count) = figure;
    }
}

static Galleries called(Arena *arena, Galleries all, const char *name) {
    Galleries matches = {0};
    for (size_t i = 0; i < all.count; i++) {
        if (text_equal(name, all.items[i].name) || text_equal(name, all.items[i].full_name)) {
            *ARENA_PUSH(arena, matches.items, matches.count) = all.items[i];
        }
    }
    return matches;
}

static bool refuse_unknown(Arena *arena, Galleries all, const char *name, Error *error) {
    TextSet names = {0};
    const char *list = NULL;
    for (size_t i = 0; i < all.count; i++) {
        size_t known = names.count;
        if (text_set_add(arena, &names, all.items[i].name) == known) {
            list = text_append(arena, list, ", ", all.items[i].name);
        }
    }
    return list ? FAIL(error, "there is no plot of '%.60s'; the experiments with plots are %s", name, list)
                : FAIL(error, "there is no plot of '%.60s', nor of any other experiment of the run", name);
}

static bool refuse_ambiguous(Arena *arena, Galleries matches, const char *name, Error *error) {
    TextSet choices = {0};
    bool is_one_run = matches.items->run == matches.items[matches.count - 1].run;
    for (size_t i = 0; i < matches.count; i++) {
        const Gallery *match = &matches.items[i];
        text_set_add(arena, &choices,
                     is_one_run ? match->full_name : arena_printf(arena, "%" PRId64, match->run->id));
    }
    return FAIL(error,
                is_one_run ? "several scenarios have an experiment '%.60s'; name one of %s"
                           : "several runs have an experiment '%.60s'; give the number of one of the runs %s",
                name, wording_list(arena, choices.items, choices.count));
}

bool figure_find(Arena *arena, const RunRecord *runs, size_t run_count, const char *name, FoundFigure *found,
                 Error *error) {
    Galleries all = {.items = ARENA_EMPTY(arena, Gallery)};
    for (size_t r = 0; r < run_count; r++) {
        collect(arena, &runs[r], &all);
    }
    const char *colon = called(arena, all, name).count ? NULL : strrchr(name, ':');
    const char *experiment = colon ? arena_printf(arena, "%.*s", (int)(colon - name), name) : name;
    Galleries matches = called(arena, all, experiment);
    if (matches.count != 1) {
        return matches.count ? refuse_ambiguous(arena, matches, experiment, error)
                             : refuse_unknown(arena, all, experiment, error);
    }
    const Gallery *gallery = matches.items;
    *found = (FoundFigure){0};
    for (size_t i = 0; i < gallery->count; i++) {
        const char *number = arena_printf(arena, "%zu", i + 1);
        if (text_equal(number, colon ? colon + 1 : "1")) {
            found->svg = gallery->figures[i]->file;
        } else {
            *ARENA_PUSH(arena, found->others.items, found->others.count) =
                arena_printf(arena, "%s:%s  %s", experiment, number, gallery->figures[i]->title);
        }
    }
    return found->svg ||
           FAIL(error, "'%.60s' has %zu plot%s, so after the colon comes a number from 1 to %zu", experiment,
                gallery->count, text_plural(gallery->count), gallery->count);
}
