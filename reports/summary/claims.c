/* The verdicts on what a scenario says should hold. */
#include "base/text.h"
#include "base/text_set.h"
#include "reports/answers/telling.h"
#include "reports/claims/expectations.h"
#include "reports/claims/published.h"
#include "reports/summary/points.h"
#include "reports/wording/wording.h"

static const char *const labels[] = {[CLAIM_REPRODUCED] = "Published, and reproduced",
                                     [CLAIM_SAME_DIRECTION] = "Published, and here of another size",
                                     [CLAIM_NOT_REPRODUCED] = "Published, but not reproduced",
                                     [CLAIM_UNCLEAR] = "Published, and unclear here"};

/* "pinned against pageable memory, host to GPU (8.89× here, 1.71× there)" */
static const char *tell_claim(Arena *arena, const ExperimentResult *experiment, const ClaimVerdict *claim,
                              bool with_ratios) {
    const char *variable = experiment->record->variable;
    if (!claim->cell || !claim->baseline) {
        return arena_printf(arena, "%s against %s", wording_setting(arena, variable, claim->level),
                            claim->against);
    }
    Telling telling = {arena, experiment->record, .detail = DETAIL_BRIEF};
    const char *context = context_in_words(arena, claim->comparison);
    PUT(&telling, "%s of ", claim->metric);
    telling_name(&telling, claim->cell);
    telling_put(&telling, " against ");
    telling_name(&telling, claim->baseline);
    if (context && experiment->record->comparison_count > 1) {
        PUT(&telling, ", %s", context);
    }
    if (with_ratios && !claim->lack) {
        PUT(&telling, " (%s× here, %s× published)", wording_ratio(arena, claim->here.value),
            wording_ratio(arena, claim->source));
    }
    return telling.text;
}

static void add_outcome(const Summarised *subject, ClaimOutcome outcome, Points *points) {
    Arena *arena = subject->arena;
    const char *texts[2] = {NULL};
    TextSet names = {0};
    size_t count = 0;
    for (size_t e = 0; e < subject->run.experiment_count; e++) {
        const ExperimentResult *experiment = &subject->run.experiments[e];
        ClaimVerdicts claims = published_verdicts(arena, experiment);
        for (size_t i = 0; i < claims.count; i++) {
            if (claims.items[i].outcome != outcome) {
                continue;
            }
            for (size_t length = 0; length < COUNT_OF(texts); length++) {
                texts[length] = text_append(arena, texts[length], "; ",
                                            tell_claim(arena, experiment, &claims.items[i], length == 0));
            }
            text_set_add(arena, &names, experiment->record->name);
            count++;
        }
    }
    if (count > 0) {
        *ARENA_PUSH(arena, points->items, points->count) =
            (Point){labels[outcome],
                    .texts = {arena_printf(arena, "%s.", texts[0]), arena_printf(arena, "%s.", texts[1]),
                              arena_printf(arena, "%zu claim%s, in %zu experiment%s.", count,
                                           text_plural(count), names.count, text_plural(names.count))}};
    }
}

static void add_checks(const Summarised *subject, Points *points) {
    Arena *arena = subject->arena;
    Checks checks = expectations_check(arena, subject->run.record);
    if (checks.count == 0) {
        return;
    }
    const char *outcome = expectations_outcome(arena, &checks);
    Point point = {"Checks", .texts = {outcome, NULL, outcome}};
    for (size_t i = 0; i < checks.count && !point.warns; i++) {
        point.warns = check_is_unmet(&checks.items[i]);
        if (point.warns) {
            point.texts[0] = arena_printf(arena, "%s The first: %s; found: %s.", outcome,
                                          checks.items[i].name, checks.items[i].message);
        }
    }
    *ARENA_PUSH(arena, points->items, points->count) = point;
}

void points_on_claims(const Summarised *subject, Points *points) {
    for (ClaimOutcome outcome = 0; outcome < COUNT_OF(labels); outcome++) {
        add_outcome(subject, outcome, points);
    }
    add_checks(subject, points);
}
