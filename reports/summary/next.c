/* The one thing that is most worth doing after a run. */
#include "base/text.h"
#include "reports/claims/expectations.h"
#include "reports/summary/points.h"

typedef struct {
    size_t measured;
    size_t on_gpu;
    size_t skipped;
    size_t warned;
    size_t host_bound;
    size_t single_rounds; /* experiments */
    size_t unclear;       /* verdicts that more rounds could settle */
    size_t most_rounds;   /* behind one of those */
} Tally;

static void tally_cell(const CellResult *cell, Tally *tally) {
    const LevelOutcome *outcome = main_outcome(cell);
    tally->measured += has_figure(cell);
    tally->on_gpu += has_figure(cell) && cell->record->gpu >= 0;
    tally->skipped += cell->record->status == CELL_SKIPPED && !cell->record->traits.vacant;
    tally->warned += cell->warnings != NULL;
    tally->host_bound += is_bound_by_launching(cell);
    if (outcome->verdict == VERDICT_UNCLEAR && !outcome->unresolved && !cell->record->traits.product) {
        tally->unclear++;
        tally->most_rounds =
            outcome->change.rounds > tally->most_rounds ? outcome->change.rounds : tally->most_rounds;
    }
}

static Tally tally_run(RunResult run) {
    Tally tally = {0};
    for (const ExperimentResult *experiment = run.experiments;
         experiment < run.experiments + run.experiment_count; experiment++) {
        bool compares = false;
        for (size_t c = 0; c < experiment->record->comparison_count; c++) {
            for (size_t i = 0; i < experiment->comparisons[c].record->cell_count; i++) {
                tally_cell(&experiment->comparisons[c].cells[i], &tally);
                compares |= experiment->comparisons[c].cells[i].baseline != NULL;
            }
        }
        tally.single_rounds +=
            experiment->record->round_count == 1 && (compares || run.experiment_count == 1);
    }
    return tally;
}

static const Finding *first_finding(const Summarised *subject, Concern concern) {
    for (size_t i = 0; i < subject->findings.count; i++) {
        if (subject->findings.items[i].concern == concern) {
            return &subject->findings.items[i];
        }
    }
    return NULL;
}

/* What keeps the run from being taken at its word, or NULL. */
static const char *mend_run(const Summarised *subject, const Tally *tally) {
    const RunRecord *run = subject->run.record;
    Checks checks = expectations_check(subject->arena, run);
    const struct {
        bool holds;
        const char *step;
    } steps[] = {
        {count_failures(subject->run.experiments, subject->run.experiment_count) > 0,
         "Fix what failed, and run again; each cause stands with its experiment."},
        {run->status != RUN_DONE, "The run is not finished; the same command with `--resume` takes it up."},
        {tally->warned > 0, "Settle the warning on the results before you rely on these figures."},
        {expectations_failure(subject->arena, &checks) != NULL,
         "See under Expectations which checks are not met."},
        {tally->measured == 0 && tally->skipped > 0,
         "Run it on a machine that has what the skipped cells need."},
    };
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        if (steps[i].holds) {
            return steps[i].step;
        }
    }
    return NULL;
}

static const char *go_further(const Summarised *subject, const Tally *tally) {
    if (subject->run.record->origin) {
        return "`gpuexp doctor` on that machine measures it with intervals.";
    }
    if (tally->host_bound > 0) {
        return "Where Python bounds a call, `--set timer=wall` compares what its caller waits for.";
    }
    if (tally->unclear > 0) {
        return arena_printf(subject->arena, "If the %s, `--rounds %zu` would about halve the interval%s.",
                            tally->unclear == 1 ? "unclear gap matters" : "unclear gaps matter",
                            4 * tally->most_rounds, text_plural(tally->unclear));
    }
    return tally->on_gpu == 0 || machine_is_covered(subject)
               ? "Nothing to fix."
               : "Nothing to fix. `gpuexp doctor` checks the whole machine.";
}

Point point_on_next_step(const Summarised *subject) {
    Tally tally = tally_run(subject->run);
    Point point = {"Next", .has_commands = true};
    bool has_alarm = subject->findings.count > 0 && subject->findings.items->severity == SEVERITY_ALARM;
    const Finding *finding = has_alarm ? subject->findings.items : NULL;
    point.texts[0] = has_alarm ? NULL : mend_run(subject, &tally);
    finding = finding ? finding : first_finding(subject, CONCERN_MACHINE);
    if (!point.texts[0] && !finding && tally.single_rounds > 0 && !subject->run.record->origin) {
        point.texts[0] = "One round gives no interval and no verdict; `--rounds 5` gives both.";
    }
    finding = finding ? finding : first_finding(subject, CONCERN_METHOD);
    finding = finding ? finding : first_finding(subject, CONCERN_WORK);
    if (!point.texts[0] && finding) {
        point.texts[0] = arena_printf(subject->arena, "%s (%s). %s", finding->title,
                                      finding->experiment->name, finding->next_step);
    }
    point.texts[0] = point.texts[0] ? point.texts[0] : go_further(subject, &tally);
    return point;
}
