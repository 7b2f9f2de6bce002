#include "reports/summary/summary.h"

#include "base/text.h"
#include "reports/analysis/peers.h"
#include "reports/answers/answer.h"
#include "reports/diagnosis/section.h"
#include "reports/summary/points.h"

static void add_findings(Arena *arena, Findings *all, Findings findings, Diagnoses diagnoses,
                         Severity severity) {
    for (size_t d = 0; d < diagnoses.count; d++) {
        for (size_t i = 0; i < diagnoses.items[d].cause_count; i++) {
            Finding cause = diagnoses.items[d].causes[i].finding;
            cause.concern = severity == SEVERITY_ALARM ? CONCERN_MACHINE : CONCERN_WORK;
            if (cause.severity == severity && (severity == SEVERITY_ALARM || cause.saving_s > 0)) {
                *ARENA_PUSH(arena, all->items, all->count) = cause;
            }
        }
    }
    for (size_t i = 0; i < findings.count; i++) {
        if (findings.items[i].severity == severity) {
            *ARENA_PUSH(arena, all->items, all->count) = findings.items[i];
        }
    }
}

static Point point_on_experiment(Arena *arena, const ExperimentResult *experiment, const char *label,
                                 Diagnoses diagnoses) {
    const ExperimentRecord *record = experiment->record;
    Point point = {label, .experiment = experiment, .warns = count_failures(experiment, 1) > 0};
    const char *told = NULL;
    if (diagnoses.count == 1 && !record->variable && record->comparison_count == 1) {
        told = diagnoses.items->answer;
    } else if (peer_matrices(arena, experiment).replace_tables) {
        told = experiment->answer;
    }
    const char *gaps = told ? answer_gaps(arena, experiment) : NULL;
    told = gaps ? text_append(arena, told, " ", gaps) : told;

    point.texts[2] = told ? told : answer_in_brief(arena, experiment, DETAIL_LEAST);
    point.texts[3] = told ? told : answer_in_brief(arena, experiment, DETAIL_BARE);
    bool is_asked = !record->note && measured_comparisons(experiment) > 0;
    const char *question = is_asked ? record->question : NULL;
    point.texts[1] = text_append(arena, question, " ", point.texts[2]);
    point.texts[0] =
        told ? point.texts[1]
             : text_append(arena, question, " ", answer_in_brief(arena, experiment, DETAIL_BRIEF));
    return point;
}

/* Experiments that were skipped for one cause, or have nothing to compare, share a point. */
static void add_answer(Arena *arena, Points *points, Point point) {
    Point *last = &points->items[points->count - 1];
    bool may_share = point.experiment->record->note || measured_comparisons(point.experiment) == 0;
    if (last->experiment && may_share && text_equal(last->texts[0], point.texts[0])) {
        last->label = text_append(arena, last->label, ", ", point.label);
    } else {
        *ARENA_PUSH(arena, points->items, points->count) = point;
    }
}

/* Of the experiments that have something to compare, or of the others. */
static void add_answers(Arena *arena, RunResult run, Diagnoses diagnoses, bool compared, Points *points) {
    const ExperimentResult *experiment = run.experiments;
    for (size_t s = 0; s < run.record->scenario_count; s++) {
        const ScenarioRecord *scenario = &run.record->scenarios[s];
        for (size_t e = 0; e < scenario->experiment_count; e++, experiment++) {
            if (compared == (experiment->record->note != NULL)) {
                continue;
            }
            const char *name = experiment->record->name;
            bool needs_scenario = run.record->scenario_count > 1 && !text_equal(name, scenario->name);
            add_answer(
                arena, points,
                point_on_experiment(arena, experiment,
                                    text_append(arena, needs_scenario ? scenario->name : NULL, "/", name),
                                    diagnoses_of_experiment(diagnoses, experiment->record)));
        }
    }
}

size_t *summary_add(Document *document, RunResult run, Diagnoses diagnoses, Findings findings) {
    Arena *arena = document->arena;
    Summarised subject = {.arena = arena, .run = run};
    add_findings(arena, &subject.findings, findings, diagnoses, SEVERITY_ALARM);
    add_findings(arena, &subject.findings, findings, diagnoses, SEVERITY_INFORMATION);

    Points points = {0};

    *ARENA_PUSH(arena, points.items, points.count) = point_on_machine(&subject);
    add_answers(arena, run, diagnoses, true, &points);
    add_answers(arena, run, diagnoses, false, &points);
    points_on_claims(&subject, &points);
    *ARENA_PUSH(arena, points.items, points.count) = point_on_next_step(&subject);

    const Block *blocks = points_fit(arena, &points, SUMMARY_MOST_LINES - 1);
    size_t *positions = ARENA_NEW(arena, size_t, run.experiment_count);
    document_add(document, BLOCK_SECTION, "Summary");
    for (size_t i = 0; i < points.count; i++) {
        if (points.items[i].experiment) {
            positions[points.items[i].experiment - run.experiments] = document->count;
        }
        document_add_block(document, blocks[i]);
    }
    return positions;
}
