#include "reports/formats/compose.h"

#include "base/json.h"
#include "base/text.h"
#include "reports/analysis/shortlist.h"
#include "reports/answers/answer.h"
#include "reports/claims/expectations.h"
#include "reports/claims/published.h"
#include "reports/diagnosis/section.h"
#include "reports/findings/judge_run.h"
#include "reports/findings/peers.h"
#include "reports/findings/section.h"
#include "reports/fleet/fleet.h"
#include "reports/plots/plots.h"
#include "reports/sections/bandwidths.h"
#include "reports/sections/conditions_table.h"
#include "reports/sections/configurations.h"
#include "reports/sections/counters_table.h"
#include "reports/sections/overview.h"
#include "reports/sections/peer_table.h"
#include "reports/sections/remarks.h"
#include "reports/sections/results_table.h"
#include "reports/sections/run_list.h"
#include "reports/summary/summary.h"

enum { RUNS_WITH_SAMPLES = 4 }; /* the latest; the samples of all would make a page of many runs huge */

typedef struct {
    Document *document;
    const RunRecord *run;
    ReportLayout layout;
    bool with_samples;
    size_t run_list;     /* the position of the list of runs, or 0 */
    bool *has_explained; /* what "95%" means */
    RunResult result;
    Diagnoses diagnoses;
    Findings findings;
    size_t *summaries; /* for each experiment, the position of its point in a summary above it, or 0 */
} Composer;

static void add_named(Document *document, BlockKind kind, const char *name, const char *subtitle) {
    document_add(document, kind, subtitle ? text_append(document->arena, name, ": ", subtitle) : name);
}

/* A diagnosis gives the time of an experiment's only cell, so that needs no table unless it has other
 * metrics. */
static bool is_only_diagnosis(const ExperimentRecord *experiment, Diagnoses diagnoses) {
    if (diagnoses.count != 1 || experiment->comparison_count != 1 ||
        experiment->comparisons->cell_count != 1) {
        return false;
    }
    const CellRecord *cell = diagnoses.items->cell->record;
    return cell->metric_count == 0 || cell->metrics->traits.role == ROLE_TOTAL_TIME;
}

/* Where the machine leaves nothing to compare, a terminal needs no table, unless something is amiss in it. */
static bool takes_one_line(const Composer *composer, const ExperimentResult *experiment) {
    bool is_plain =
        composer->layout == LAYOUT_BRIEF && experiment->record->note && !experiment->record->claims.published;
    for (size_t i = 0; i < composer->findings.count; i++) {
        is_plain &= composer->findings.items[i].experiment != experiment->record;
    }
    for (size_t c = 0; c < experiment->record->comparison_count; c++) {
        const ComparisonResult *comparison = &experiment->comparisons[c];
        is_plain &= comparison->record->cell_count == 1 && comparison->measured == 1 &&
                    !comparison->cells->warnings && !comparison->cells->record->disturbed_rounds &&
                    !comparison->cells->record->program_trace;
    }
    return is_plain;
}

static void add_experiment(const Composer *composer, size_t index) {
    Document *document = composer->document;
    const ExperimentResult *experiment = &composer->result.experiments[index];
    if (composer->summaries[index]) {
        document->blocks[composer->summaries[index]].link = document->count;
    }
    add_named(document, BLOCK_SUBSECTION, experiment->record->name, experiment->record->question);
    const ExperimentResult shown = shortlist_of(document->arena, experiment);
    Diagnoses diagnoses = diagnoses_of_experiment(composer->diagnoses, experiment->record);
    bool is_one_program = is_only_diagnosis(experiment->record, diagnoses);
    if (!is_one_program) {
        if (composer->layout == LAYOUT_PAGE) {
            plots_add(document, &shown);
        }
        PeerMatrices matrices = peer_matrices(document->arena, &shown);
        if (!matrices.replace_tables) {
            results_add(document, &shown);
        }
        for (size_t m = 0; m < matrices.count; m++) {
            peer_table_add(document, &matrices.items[m]);
            document_add(document, BLOCK_ITEM,
                         peers_remark(document->arena, composer->run, &matrices.items[m]));
        }
    }
    diagnoses_add_to(document, diagnoses, composer->layout != LAYOUT_BRIEF, composer->layout == LAYOUT_PAGE);
    if (is_one_program && diagnoses.items->blame == BLAME_UNKNOWN) {
        results_add(document, &shown); /* a diagnosis with nothing to explain gives no time */
    }
    configurations_summarise(document, experiment);
    counters_add_table(document, &shown);
    document_add_items(document, remarks_on(document->arena, &shown));
    if (composer->layout == LAYOUT_PAGE) {
        configurations_list(document, experiment);
    }
    published_compose(document, experiment);
    if (composer->with_samples) {
        plots_add_samples(document, &shown);
    }
}

/* `first` is the index of the scenario's first experiment. Those that take one line come last. */
static void add_experiments(const Composer *composer, const ScenarioRecord *scenario, size_t first) {
    Document *document = composer->document;
    TextList lines = {0};
    for (size_t e = 0; e < scenario->experiment_count; e++) {
        const ExperimentResult *experiment = &composer->result.experiments[first + e];
        if (takes_one_line(composer, experiment)) {
            *ARENA_PUSH(document->arena, lines.items, lines.count) =
                text_append(document->arena, experiment->record->name, ": ",
                            answer_in_brief(document->arena, experiment, DETAIL_BRIEF));
        } else {
            document_set_subject(document, overview_figure_subject(document->arena, composer->run, scenario,
                                                                   experiment->record));
            add_experiment(composer, first + e);
        }
    }
    if (lines.count > 0) {
        document_add(document, BLOCK_SUBSECTION, "Nothing to compare");
    }
    for (size_t i = 0; i < lines.count; i++) {
        document_add(document, BLOCK_ITEM, lines.items[i]);
    }
}

static void add_scenario_head(Document *document, const ScenarioRecord *scenario) {
    Arena *arena = document->arena;
    add_named(document, BLOCK_SECTION, arena_printf(arena, "Scenario %s", scenario->name),
              scenario->description);
    size_t count = json_array_size(scenario->overrides);
    const char **words = ARENA_NEW(arena, const char *, count + 1);
    for (size_t i = 0; i < count; i++) {
        words[i] = json_display(arena, json_array_get(scenario->overrides, i));
    }
    if (count > 0) {
        add_named(document, BLOCK_ITEM, "Changed by", text_join(arena, words, " "));
    }
}

static void add_appendix(const Composer *composer) {
    Document *document = composer->document;
    const RunRecord *run = composer->run;
    document_add(document, BLOCK_SECTION, "Conditions");
    conditions_add_machine(document, run->machine);
    for (size_t i = 0; i < composer->result.experiment_count; i++) {
        conditions_add_experiment(document, composer->result.experiments[i].record);
    }
    for (const ScenarioRecord *scenario = run->scenarios;
         scenario && scenario < run->scenarios + run->scenario_count; scenario++) {
        DOCUMENT_PRINTF(document, BLOCK_FOLD, "The text of %s", scenario->name);
        document_add(document, BLOCK_CODE, scenario->text);
        document_end_fold(document);
    }
}

/* Said once in a report, before the first table that may have an interval. */
static void explain_intervals(const Composer *composer, const ScenarioRecord *scenario) {
    bool has_intervals = false;
    for (size_t e = 0; e < scenario->experiment_count; e++) {
        has_intervals |= scenario->experiments[e].round_count > 1;
    }
    if (has_intervals && !*composer->has_explained) {
        document_add(composer->document, BLOCK_ITEM,
                     "95%: a figure's ± and a ratio's [low, high] hold the true value with 95% confidence.");
        *composer->has_explained = true;
    }
}

static void add_conclusions(const Composer *composer) {
    findings_add_to(composer->document, composer->findings);
    expectations_compose(composer->document, composer->run);
}

static void add_run(Composer *composer) {
    Document *document = composer->document;
    Arena *arena = document->arena;
    const RunRecord *run = composer->run;
    composer->result = analyse_run(arena, run);
    judge_run(arena, composer->result);
    for (size_t i = 0; i < composer->result.experiment_count; i++) {
        answer_experiment(arena, &composer->result.experiments[i]);
        peer_tables_answer(arena, &composer->result.experiments[i]);
    }
    composer->summaries = ARENA_NEW(arena, size_t, composer->result.experiment_count);
    document_add(document, BLOCK_TITLE, overview_heading(arena, run));
    if (composer->run_list) {
        document_add_block(
            document,
            (Block){.kind = BLOCK_ITEM, .text = "Back to the list of runs", .link = composer->run_list});
    }
    if (run->origin) {
        DOCUMENT_PRINTF(document, BLOCK_ITEM,
                        "Imported from %s: gpuexp did not measure these figures, and they have no interval.",
                        overview_source(arena, run));
    }
    document_add(document, BLOCK_ITEM, overview_batch(arena, run->batch));
    document_add_items(document, overview_machine(arena, run->machine));

    composer->diagnoses = diagnoses_of_run(arena, composer->result);
    composer->findings = diagnoses_other_findings(arena, composer->result, composer->diagnoses);
    /* The report of one program is its diagnosis, without the frame that an experiment needs. */
    bool is_one_program = composer->result.experiment_count == 1 &&
                          is_only_diagnosis(composer->result.experiments->record, composer->diagnoses);
    bool concludes_first = composer->layout != LAYOUT_BRIEF && !is_one_program;
    if (concludes_first) {
        composer->summaries =
            summary_add(document, composer->result, composer->diagnoses, composer->findings);
        add_conclusions(composer);
    }
    size_t index = 0;
    for (const ScenarioRecord *scenario = run->scenarios;
         scenario && scenario < run->scenarios + run->scenario_count; scenario++) {
        if (!is_one_program) {
            add_scenario_head(document, scenario);
            explain_intervals(composer, scenario);
        }
        add_experiments(composer, scenario, index);
        index += scenario->experiment_count;
    }
    if (!concludes_first) {
        add_conclusions(composer);
    }
    if (composer->layout != LAYOUT_BRIEF) {
        add_appendix(composer);
    }
    document_add(document, BLOCK_FOOTER, is_one_program ? NULL : overview_counts(arena, run));
    if (!concludes_first && !is_one_program) {
        summary_add(document, composer->result, composer->diagnoses, composer->findings);
    }
}

/* Where the part on several runs leads to each of them. */
typedef struct {
    size_t list;        /* the position of the list's heading, or 0 */
    size_t *list_links; /* for each run */
    size_t *alarms;     /* for each run, the position of the fleet's alarm about it, or 0 */
} Index;

/* What only several runs together can show, if there is any such thing. A terminal has no links, and so gets
 * no list. */
static Index add_across_runs(Document *document, const RunRecord *runs, size_t run_count,
                             ReportLayout layout) {
    Arena *arena = document->arena;
    DOCUMENT_PRINTF(document, BLOCK_TITLE, "Across %zu runs: %s", run_count,
                    overview_subject(arena, runs, run_count));
    size_t count = document->count;
    document_add(document, BLOCK_ALARM, overview_gaps(arena, runs, run_count));
    Index index = {.alarms = fleet_compose(document, runs, run_count)};
    if (layout != LAYOUT_BRIEF) {
        index.list = document->count;
        index.list_links = run_list_add(document, runs, run_count, index.alarms);
    }
    bandwidths_compose(document, runs, run_count);
    if (layout == LAYOUT_PAGE) {
        plots_add_history(document, runs, run_count);
    }
    document->count -= document->count == count;
    return index;
}

static bool is_empty(const RunRecord *run) {
    const CellCounts cells = overview_count_cells(run);
    return cells.of[CELL_OK] + cells.of[CELL_SKIPPED] + cells.of[CELL_FAILED] + cells.of[CELL_PENDING] == 0;
}

void compose_report(Document *document, const RunRecord *runs, size_t run_count, ReportLayout layout) {
    Index index = {0};
    bool has_explained = false;
    if (run_count > 1 && layout != LAYOUT_BRIEF) {
        index = add_across_runs(document, runs, run_count, layout);
    }
    for (size_t r = 0; r < run_count; r++) {
        /* A run that moved before any comparison was whole has left everything to the next. */
        if (layout == LAYOUT_BRIEF && run_count > 1 && is_empty(&runs[r])) {
            continue;
        }
        if (index.list) {
            index.list_links[r] = document->count;
        }
        if (index.list && index.alarms[r]) {
            document->blocks[index.alarms[r]].link = document->count;
        }
        add_run(&(Composer){.document = document,
                            .run = &runs[r],
                            .layout = layout,
                            .has_explained = &has_explained,
                            .with_samples = layout == LAYOUT_PAGE && run_count - r <= RUNS_WITH_SAMPLES,
                            .run_list = layout == LAYOUT_PAGE ? index.list : 0});
    }
    if (run_count > 1 && layout == LAYOUT_BRIEF) {
        add_across_runs(document, runs, run_count, layout);
    }
}
