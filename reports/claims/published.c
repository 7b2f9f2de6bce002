#include "reports/claims/published.h"

#include "base/text.h"
#include "base/units.h"
#include "reports/analysis/selection.h"
#include "reports/wording/wording.h"

#include <math.h>

static const char *const outcome_names[] = {[CLAIM_REPRODUCED] = "reproduced",
                                            [CLAIM_SAME_DIRECTION] = "in the same direction",
                                            [CLAIM_NOT_REPRODUCED] = "not reproduced",
                                            [CLAIM_UNCLEAR] = "unclear"};

/* Ratios change with the hardware, so two within this factor count as of one size. */
static const double size_factor = 3;

/* -1 for less, 1 for more, 0 for the same within the tolerance. */
static int direction_of(double ratio, double tolerance) {
    return (ratio > 1 + tolerance) - (ratio < 1 - tolerance);
}

ClaimOutcome published_judge(double source_ratio, Estimate here, double tolerance) {
    int claimed = direction_of(source_ratio, tolerance);
    int low = direction_of(here.low, tolerance);
    int high = direction_of(here.high, tolerance);
    if (isnan(here.low) || isnan(here.high)) {
        return CLAIM_UNCLEAR;
    }
    if (low == claimed && high == claimed) {
        return fmax(source_ratio / here.high, here.low / source_ratio) > size_factor ? CLAIM_SAME_DIRECTION
                                                                                     : CLAIM_REPRODUCED;
    }
    return claimed < low || claimed > high ? CLAIM_NOT_REPRODUCED : CLAIM_UNCLEAR;
}

static const char *share_text(Arena *arena, double share) {
    return isnan(share) ? NULL : wording_percent(arena, share);
}

static const char *times(Arena *arena, double ratio) {
    return arena_printf(arena, "%s×", wording_ratio(arena, ratio));
}

static void add_figure(Document *document, const PublishedFigure *figure, const char *unit, const char *name,
                       const CellResult *cell) {
    Arena *arena = document->arena;
    const MetricResult *metric = cell ? selection_metric(&figure->selection, cell) : NULL;
    double value = figure->value;
    bool measured = metric && !selection_lack(arena, &figure->selection, cell);
    double here = measured ? metric->outcome.estimate.value : (double)NAN;
    const char *printed = figure->printed;
    DOCUMENT_ROW(
        document, name || !cell ? name : cell->record->workload,
        metric ? metric->record->name : figure->selection.metric,
        unit ? text_append(arena, printed, " ", unit) : printed, share_text(arena, value / figure->limit),
        measured ? units_format(arena, here, metric->record->unit) : "not measured",
        measured ? share_text(arena, metric->share) : NULL, measured ? times(arena, here / value) : NULL);
}

static void add_figures(Document *document, const ExperimentResult *experiment, const Published *published) {
    const ExperimentRecord *record = experiment->record;
    const char *unit = published->unit;
    if (published->figure_count == 0) {
        return;
    }
    const char *means = published->means;
    document_add(document, BLOCK_ITEM,
                 unit && means ? arena_printf(document->arena, "Its %s is read as %s.", unit, means) : NULL);
    document_add_table(document, "llrrrrr");
    DOCUMENT_ROW(document, "cell", "metric", "source", "of its limit", "here", "of limit", "here / source");
    for (size_t f = 0; f < published->figure_count; f++) {
        const PublishedFigure *figure = &published->figures[f];
        bool found = false;
        for (size_t c = 0; c < record->comparison_count; c++) {
            const ComparisonRecord *comparison = &record->comparisons[c];
            for (size_t i = 0; i < comparison->cell_count; i++) {
                const char *level = comparison->cells[i].level;
                if (selection_has_cell(&figure->selection, record, comparison,
                                       &experiment->comparisons[c].cells[i])) {
                    add_figure(document, figure, unit,
                               selection_cell_name(document->arena, record, comparison, level),
                               &experiment->comparisons[c].cells[i]);
                    found = true;
                }
            }
        }
        if (!found) {
            add_figure(document, figure, unit, selection_name(document->arena, &figure->selection), NULL);
        }
    }
}

/* One claim in one comparison. */
typedef struct {
    const PublishedClaim *entry;
    const Published *published;
    const ExperimentRecord *experiment;
    const ComparisonResult *comparison;
} Claim;

static const CellResult *find_cell(const ComparisonResult *comparison, const char *level) {
    for (size_t i = 0; i < comparison->record->cell_count; i++) {
        const CellResult *cell = &comparison->cells[i];
        if (text_equal(cell->record->level, level) ||
            (cell->leads_product && text_equal(cell->record->traits.product, level))) {
            return cell;
        }
    }
    return NULL;
}

static double source_value(const Claim *claim, const CellResult *cell) {
    for (size_t i = 0; cell && i < claim->published->figure_count; i++) {
        const PublishedFigure *figure = &claim->published->figures[i];
        if (selection_has_cell(&figure->selection, claim->experiment, claim->comparison->record, cell) &&
            selection_metric(&figure->selection, cell) == selection_metric(&claim->entry->selection, cell)) {
            return figure->value;
        }
    }
    return (double)NAN;
}

/* Fills `ratio`, paired by round, and returns NULL; or returns why there is none. */
static const char *measure_ratio(Arena *arena, const Claim *claim, const CellResult *const cells[2],
                                 Estimate *ratio) {
    Series series[2];
    LevelOutcome outcomes[2];
    for (size_t i = 0; i < 2; i++) {
        const char *lack = cells[i] ? selection_lack(arena, &claim->entry->selection, cells[i])
                                    : "a level is not in this run";
        if (lack) {
            return lack;
        }
        const MetricRecord *metric = selection_metric(&claim->entry->selection, cells[i])->record;
        series[i] = (Series){.rounds = metric->rounds,
                             .baseline = 1,
                             .resolution = metric->resolution,
                             .slices = metric->slices};
    }
    estimate_levels(series, 2, claim->experiment->round_count, claim->experiment->method.tolerance, outcomes);
    *ratio = outcomes[0].change;
    return outcomes[0].geometric && ratio->rounds ? NULL : "these values have no ratio";
}

/* Returns false, and adds nothing, if the claim is not about this comparison or the source has no ratio for
 * it. */
static bool judge_claim(Arena *arena, const Claim *claim, const char *level, const char *against,
                        ClaimVerdicts *verdicts) {
    const CellResult *const cells[] = {find_cell(claim->comparison, level),
                                       find_cell(claim->comparison, against)};
    double source = claim->entry->ratio;
    source = isnan(source) ? source_value(claim, cells[0]) / source_value(claim, cells[1]) : source;
    if (isnan(source) ||
        !selection_has(&claim->entry->selection, claim->experiment, claim->comparison->record, level)) {
        return false;
    }
    Estimate ratio = {.value = (double)NAN, .low = (double)NAN, .high = (double)NAN};
    const char *lack = measure_ratio(arena, claim, cells, &ratio);
    const char *metric = cells[0] ? cells[0]->record->metrics[0].name : "the value";
    *ARENA_PUSH(arena, verdicts->items, verdicts->count) = (ClaimVerdict){
        .outcome = lack ? CLAIM_UNCLEAR : published_judge(source, ratio, claim->experiment->method.tolerance),
        .level = level,
        .against = against,
        .comparison = claim->comparison,
        .cell = cells[0],
        .baseline = cells[1],
        .metric = claim->entry->selection.metric ? claim->entry->selection.metric : metric,
        .source = source,
        .here = ratio,
        .lack = lack};
    return true;
}

ClaimVerdicts published_verdicts(Arena *arena, const ExperimentResult *experiment) {
    const ExperimentRecord *record = experiment->record;
    const Published *published = record->claims.published;
    ClaimVerdicts verdicts = {0};
    for (size_t i = 0; published && record->variable && i < published->claim_count; i++) {
        Claim claim = {.entry = &published->claims[i], .published = published, .experiment = record};
        const char *level = text_pairs_find(&claim.entry->selection.where, record->variable);
        const char *against = claim.entry->against;
        bool found = false;
        for (size_t c = 0; c < record->comparison_count; c++) {
            claim.comparison = &experiment->comparisons[c];
            found = judge_claim(arena, &claim, level, against, &verdicts) || found;
        }
        if (!found) {
            *ARENA_PUSH(arena, verdicts.items, verdicts.count) =
                (ClaimVerdict){CLAIM_UNCLEAR, level, .against = against};
        }
    }
    return verdicts;
}

static void add_claim(Document *document, const ExperimentRecord *experiment, const ClaimVerdict *claim) {
    Arena *arena = document->arena;
    if (!claim->comparison) {
        DOCUMENT_PRINTF(document, BLOCK_ANSWER,
                        "Claim unclear: no comparison of this run has %s and %s with figures of the source.",
                        claim->level, claim->against);
        return;
    }
    Estimate ratio = claim->here;
    const char *here =
        claim->lack ? arena_printf(arena, "no figure (%s)", claim->lack)
        : ratio.rounds == 1
            ? arena_printf(arena, "%s in one round, without an interval", times(arena, ratio.value))
            : arena_printf(arena, "%s [%s, %s]", times(arena, ratio.value), wording_ratio(arena, ratio.low),
                           wording_ratio(arena, ratio.high));
    DOCUMENT_PRINTF(document, BLOCK_ANSWER, "Claim %s: %s at %s against %s is %s in the source; here %s.%s",
                    outcome_names[claim->outcome], claim->metric,
                    selection_cell_name(arena, experiment, claim->comparison->record, claim->level),
                    wording_level(arena, experiment->variable, claim->against), times(arena, claim->source),
                    here,
                    claim->outcome == CLAIM_SAME_DIRECTION ? " The direction agrees, but not the size." : "");
}

void published_compose(Document *document, const ExperimentResult *experiment) {
    Arena *arena = document->arena;
    const Published *published = experiment->record->claims.published;
    if (!published) {
        return;
    }
    const char *hardware = published->hardware;
    DOCUMENT_PRINTF(document, BLOCK_CAPTION, "Published: %s", published->source);
    document_add(document, BLOCK_ITEM, hardware ? arena_printf(arena, "Hardware: %s", hardware) : NULL);
    document_add(document, BLOCK_ITEM, published->note);
    add_figures(document, experiment, published);
    ClaimVerdicts claims = published_verdicts(arena, experiment);
    for (size_t i = 0; i < claims.count; i++) {
        add_claim(document, experiment->record, &claims.items[i]);
    }

    const TextList *changed = &published->also_changed;
    if (changed->count > 0) {
        DOCUMENT_PRINTF(
            document, BLOCK_ALARM,
            "Warning: the source changed more than one variable, for it also changed %s. Its ratio "
            "does not show which of them had the effect.",
            wording_list(arena, changed->items, changed->count));
    }
}
