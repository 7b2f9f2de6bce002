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

enum {
    RUNS_WITH_SAMPLES = 4,    /* the latest; the samples of all would make a page of many runs huge */
    MOST_LEADING_ANSWERS = 6, /* of one experiment */
};

typedef struct {
    Document *document;
    const RunRecord *run;
    ReportLayout layout;
    bool with_samples;
    size_t run_list; /* the position of the list of runs, or 0 */
    RunResult result;
    Diagnoses diagnoses;
    size_t *summaries; /* for each experiment, the position of its line among the leading answers, or 0 */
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

static void add_leading_answers(Document *document, const ExperimentResult *experiment, Diagnoses diagnoses) {
    add_named(document, BLOCK_CAPTION, experiment->record->name, experiment->record->question);
    if (is_only_diagnosis(experiment->record, diagnoses)) {
        document_add(document, BLOCK_ITEM, diagnoses.items->answer);
        return;
    }
    size_t answers = 0;
    for (size_t c = 0; c < experiment->record->comparison_count; c++) {
        const ComparisonResult *comparison = &experiment->comparisons[c];
        if (comparison->answer && answers++ < MOST_LEADING_ANSWERS) {
            DOCUMENT_PRINTF(document, BLOCK_ITEM, comparison->context ? "With %s: %s" : "%s%s",
                            comparison->context ? comparison->context : "", comparison->answer);
        }
    }
    if (answers > MOST_LEADING_ANSWERS) {
        DOCUMENT_PRINTF(document, BLOCK_ITEM, "And %zu more below.", answers - MOST_LEADING_ANSWERS);
    }
    document_add(document, BLOCK_ITEM,
                 experiment->answer || answers ? experiment->answer : "Nothing was measured.");
}

/* An alarm casts doubt on the answers, so it comes before them. */
static void add_summary(const Composer *composer, Findings findings) {
    Document *document = composer->document;
    bool any_alarm = findings.count > 0 && findings.items->severity == SEVERITY_ALARM;
    expectations_compose(document, composer->run);
    findings_add_to(document, any_alarm ? findings : (Findings){0});
    document_add(document, BLOCK_SECTION, composer->result.experiment_count ? "Answers" : NULL);
    for (size_t i = 0; i < composer->result.experiment_count; i++) {
        composer->summaries[i] = document->count;
        const ExperimentResult *experiment = &composer->result.experiments[i];
        add_leading_answers(document, experiment,
                            diagnoses_of_experiment(composer->diagnoses, experiment->record));
    }
    findings_add_to(document, any_alarm ? (Findings){0} : findings);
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

static void add_single_rounds(Document *document, const RunResult *run) {
    size_t count = 0;
    for (size_t i = 0; i < run->experiment_count; i++) {
        count += run->experiments[i].record->round_count == 1;
    }
    if (count > 0 && !run->record->origin) {
        document_add_with_commands(document, BLOCK_ITEM,
                                   "One round gives no interval and no verdict; `--rounds 5` gives both.");
    }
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
    Findings findings = diagnoses_other_findings(arena, composer->result, composer->diagnoses);
    /* The report of one program is its diagnosis, without the frame that an experiment needs. */
    bool is_one_program = composer->result.experiment_count == 1 &&
                          is_only_diagnosis(composer->result.experiments->record, composer->diagnoses);
    bool has_summary = composer->layout == LAYOUT_PAGE && !is_one_program;
    if (!is_one_program) {
        add_single_rounds(document, &composer->result);
    }
    if (has_summary) {
        add_summary(composer, findings);
    }
    size_t index = 0;
    for (const ScenarioRecord *scenario = run->scenarios;
         scenario && scenario < run->scenarios + run->scenario_count; scenario++) {
        if (!is_one_program) {
            add_scenario_head(document, scenario);
        }
        for (size_t e = 0; e < scenario->experiment_count; e++) {
            document_set_subject(document,
                                 overview_figure_subject(arena, run, scenario, &scenario->experiments[e]));
            add_experiment(composer, index++);
        }
    }
    if (!has_summary) {
        findings_add_to(document, findings);
        expectations_compose(document, run);
    }
    if (composer->layout != LAYOUT_BRIEF) {
        add_appendix(composer);
    }
    document_add(document, BLOCK_FOOTER, is_one_program ? NULL : overview_counts(arena, run));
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

void compose_report(Document *document, const RunRecord *runs, size_t run_count, ReportLayout layout) {
    Index index = {0};
    if (run_count > 1 && layout != LAYOUT_BRIEF) {
        index = add_across_runs(document, runs, run_count, layout);
    }
    for (size_t r = 0; r < run_count; r++) {
        if (index.list) {
            index.list_links[r] = document->count;
        }
        if (index.list && index.alarms[r]) {
            document->blocks[index.alarms[r]].link = document->count;
        }
        add_run(&(Composer){.document = document,
                            .run = &runs[r],
                            .layout = layout,
                            .with_samples = layout == LAYOUT_PAGE && run_count - r <= RUNS_WITH_SAMPLES,
                            .run_list = layout == LAYOUT_PAGE ? index.list : 0});
    }
    if (run_count > 1 && layout == LAYOUT_BRIEF) {
        add_across_runs(document, runs, run_count, layout);
    }
}
