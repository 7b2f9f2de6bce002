#include "reports/answers/answer.h"

#include "base/text.h"
#include "reports/answers/meaning.h"
#include "reports/answers/sentences.h"
#include "reports/answers/standings.h"

/* Of more comparisons than these, a summary tells only the gist. */
static const size_t most_comparisons[] = {[DETAIL_BRIEF] = 4, [DETAIL_LEAST] = 3, [DETAIL_BARE] = 3};

/* Fewer amounts than these are told one by one, unless they are sizes. */
enum { LEAST_LEVELS_OF_A_SWEEP = 6 };

static bool is_fluke(const ComparisonResult *comparison, const CellResult *peak) {
    const double widest_margin = 1;
    return has_verdicts(comparison) && estimate_margin(main_outcome(peak)->estimate) > widest_margin;
}

/* Where the verdicts find no difference, a peak would be noise. */
static bool find_sweep(const Telling *telling, const ComparisonResult *comparison, Sweep *sweep) {
    const char *variable = telling->experiment->variable;
    bool differs = !has_verdicts(comparison);
    for (size_t i = 0; i < comparison->record->cell_count; i++) {
        differs |= verdict_is_difference(main_outcome(&comparison->cells[i])->verdict);
    }
    bool has_sizes = text_equal(comparison->record->cells->traits.parameters[ASPECT_SIZE], variable);
    return differs && (has_sizes || comparison->measured >= LEAST_LEVELS_OF_A_SWEEP) &&
           sweep_find(telling->arena, variable, comparison, sweep) && !is_fluke(comparison, sweep->peak);
}

/* The comparison has a figure. */
static void say_comparison(Telling *telling, const ComparisonResult *comparison) {
    bool compares = telling->experiment->variable && !telling->experiment->note;
    Sweep sweep;
    if (comparison->tuned) {
        say_winner(telling, comparison);
    } else if (compares && find_sweep(telling, comparison, &sweep)) {
        say_sweep(telling, comparison, &sweep);
    } else if (!compares || !has_verdicts(comparison)) {
        say_figures(telling, comparison);
    } else if (comparison->baseline) {
        say_ranked(telling, comparison);
    } else {
        say_steps(telling, comparison);
    }
}

/* Explains the pipeline of the best level only. The table of further metrics shows the other levels. */
static void say_meaning(Telling *telling, const ComparisonResult *comparison) {
    const CellResult *best = NULL;
    for (size_t i = 0; i < comparison->record->cell_count; i++) {
        const CellResult *cell = &comparison->cells[i];
        best = has_full_figure(cell) && (!best || has_better_figure(cell, best)) ? cell : best;
    }
    const char *meaning = best ? meaning_of_cell(telling->arena, best) : NULL;
    if (meaning && telling->experiment->variable) {
        telling_start(telling, "with ");
        telling_name(telling, best);
        PUT(telling, ", %s", meaning);
    } else if (meaning) {
        telling_start(telling, meaning);
    }
}

static const char *answer_comparison(Arena *arena, const ExperimentRecord *experiment,
                                     const ComparisonResult *comparison) {
    Telling telling = {arena, experiment, .detail = DETAIL_FULL};
    if (comparison->measured == 0) {
        return NULL;
    }
    if (!experiment->note) {
        say_comparison(&telling, comparison);
        if (experiment->variable && comparison->measured == 1 && !comparison->tuned) {
            telling_start(&telling, "no other level was measured, so there is nothing to compare.");
        }
        if (comparison->baseline || !comparison->tuned) {
            say_missing_verdicts(&telling, comparison);
        }
    }
    say_doubts(&telling, comparison, 1);
    say_meaning(&telling, comparison);
    return telling.text;
}

static bool has_single_cells(const ExperimentResult *experiment) {
    for (size_t c = 0; c < experiment->record->comparison_count; c++) {
        if (experiment->comparisons[c].record->cell_count != 1 || experiment->comparisons[c].tuned) {
            return false;
        }
    }
    return true;
}

bool answer_spans_gpus(const ExperimentResult *experiment) {
    enum { MOST_LEVELS = 3 };
    const ExperimentRecord *record = experiment->record;
    bool several_gpus = false;
    bool several_levels = false;
    for (size_t c = 0; c < record->comparison_count; c++) {
        const ComparisonResult *comparison = &experiment->comparisons[c];
        size_t count = comparison->record->cell_count;
        for (const CellResult *cell = comparison->cells; cell < comparison->cells + count; cell++) {
            if (count > MOST_LEVELS || comparison->tuned || !comparison->context || cell->baseline ||
                cell->warnings || !has_figure(cell) || cell->record->traits.pair ||
                cell->record->gpu != comparison->cells->record->gpu) {
                return false;
            }
            several_gpus |= cell->record->gpu != record->comparisons->cells->gpu;
        }
        several_levels |= count > 1;
    }
    return several_gpus && several_levels && record->round_count == 1;
}

void answer_experiment(Arena *arena, ExperimentResult *experiment) {
    const ExperimentRecord *record = experiment->record;
    Telling telling = {arena, record, .detail = DETAIL_FULL};
    if (answer_spans_gpus(experiment)) {
        say_all_figures(&telling, experiment);
        experiment->answer = telling.text;
        return;
    }
    for (size_t c = 0; c < record->comparison_count; c++) {
        experiment->comparisons[c].answer = answer_comparison(arena, record, &experiment->comparisons[c]);
    }
    if (!record->note && has_single_cells(experiment) && measured_comparisons(experiment) > 1) {
        say_all_figures(&telling, experiment);
        telling_start(&telling, record->variable ? "there is one level, so there is no verdict."
                                                 : "nothing is varied, so there is no verdict.");
    }
    experiment->answer = record->note ? record->note : telling.text;
}

static void say_each(Telling *telling, const ExperimentResult *experiment) {
    telling->leaders_only = telling->detail == DETAIL_BARE ||
                            (telling->detail == DETAIL_LEAST && measured_comparisons(experiment) > 1);
    for (size_t c = 0; c < experiment->record->comparison_count; c++) {
        const ComparisonResult *comparison = &experiment->comparisons[c];
        if (comparison->measured == 0) {
            continue;
        }
        if (experiment->record->comparison_count > 1 && comparison->context) {
            telling_start(
                telling, arena_printf(telling->arena, "%s, ", context_as_phrase(telling->arena, comparison)));
        }
        say_comparison(telling, comparison);
    }
}

const char *answer_in_brief(Arena *arena, const ExperimentResult *experiment, Detail detail) {
    const ExperimentRecord *record = experiment->record;
    Telling telling = {arena, record, .detail = detail};
    size_t measured = measured_comparisons(experiment);
    bool ranks = false;
    for (size_t c = 0; c < record->comparison_count; c++) {
        ranks |= has_verdicts(&experiment->comparisons[c]);
    }
    if (record->note) {
        say_uncompared(&telling, experiment);
        telling_start(&telling, record->note);
    } else if (detail >= DETAIL_LEAST && measured > 1 && measured <= most_comparisons[DETAIL_BRIEF] &&
               has_one_pair(experiment)) {
        say_pair(&telling, experiment);
    } else if (measured <= most_comparisons[detail]) {
        say_each(&telling, experiment);
    } else if (ranks) {
        say_leaders(&telling, experiment);
    } else {
        say_all_figures(&telling, experiment);
    }
    say_doubts(&telling, experiment->comparisons, record->comparison_count);
    say_gaps(&telling, experiment);
    return telling.text ? telling.text : "Nothing was measured.";
}

const char *answer_gaps(Arena *arena, const ExperimentResult *experiment) {
    Telling telling = {arena, experiment->record, .detail = DETAIL_BRIEF};
    say_gaps(&telling, experiment);
    return telling.text;
}
