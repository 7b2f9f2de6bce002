#include "reports/formats/findings_list.h"

#include "reports/diagnosis/diagnose.h"
#include "reports/findings/section.h"
#include "reports/sections/overview.h"

static Findings all_findings(Arena *arena, const RunRecord *run) {
    RunResult result = analyse_run(arena, run);
    Diagnoses diagnoses = diagnoses_of_run(arena, result);
    Findings all = {0};
    for (const Diagnosis *diagnosis = diagnoses.items;
         diagnosis && diagnosis < diagnoses.items + diagnoses.count; diagnosis++) {
        for (size_t i = 0; i < diagnosis->cause_count; i++) {
            *ARENA_PUSH(arena, all.items, all.count) = diagnosis->causes[i].finding;
        }
    }
    Findings others = diagnoses_other_findings(arena, result, diagnoses);
    for (size_t i = 0; i < others.count; i++) {
        *ARENA_PUSH(arena, all.items, all.count) = others.items[i];
    }
    return all;
}

static const char *scenario_of(const RunRecord *run, const ExperimentRecord *experiment) {
    for (const ScenarioRecord *scenario = run->scenarios;
         scenario && scenario < run->scenarios + run->scenario_count; scenario++) {
        for (size_t e = 0; e < scenario->experiment_count; e++) {
            if (&scenario->experiments[e] == experiment) {
                return scenario->name;
            }
        }
    }
    return NULL;
}

static json_t *object_of(Arena *arena, const RunRecord *run, const Finding *finding) {
    const TextPair texts[] = {{"scenario", scenario_of(run, finding->experiment)},
                              {"experiment", finding->experiment->name},
                              {"level", finding->level},
                              {"title", finding->title},
                              {"measured", finding->measured},
                              {"suspected", finding->suspected},
                              {"place", finding->place},
                              {"next_step", finding->next_step}};
    json_t *object = json_pack("{ss sb sI}", "rule", finding->rule, "alarm",
                               finding->severity == SEVERITY_ALARM, "run", (json_int_t)run->id);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        json_object_set_new(object, texts[i].name,
                            texts[i].text ? json_string(text_printable(arena, texts[i].text)) : json_null());
    }
    json_object_set_new(object, "saving_s",
                        finding->saving_s > 0 ? json_real(finding->saving_s) : json_null());
    return arena_json(arena, object);
}

void findings_write_json(const RunRecord *runs, size_t run_count, FILE *output) {
    size_t written = 0;
    fputc('[', output);
    for (const RunRecord *run = runs; run < runs + run_count; run++) {
        Arena arena = {0};
        Findings findings = all_findings(&arena, run);
        for (size_t i = 0; i < findings.count; i++) {
            fputs(written++ ? ",\n  " : "\n  ", output);
            json_dumpf(object_of(&arena, run, &findings.items[i]), output,
                       JSON_ENSURE_ASCII | JSON_REAL_PRECISION(6));
        }
        arena_clear(&arena);
    }
    fputs(written ? "\n]\n" : "]\n", output);
}

static void write_document(const RunRecord *runs, size_t run_count,
                           void (*write)(const Document *document, FILE *output), FILE *output) {
    Arena arena = {0};
    Document document = {.arena = &arena};
    for (const RunRecord *run = runs; run < runs + run_count; run++) {
        Findings findings = all_findings(&arena, run);
        document_add(&document, BLOCK_TITLE, overview_heading(&arena, run));
        document_add(&document, BLOCK_ITEM, findings.count ? NULL : "No findings.");
        findings_add_to(&document, findings);
    }
    write(&document, output);
    arena_clear(&arena);
}

static void write_text(const RunRecord *runs, size_t run_count, FILE *output) {
    write_document(runs, run_count, document_write_text, output);
}

static void write_markdown(const RunRecord *runs, size_t run_count, FILE *output) {
    write_document(runs, run_count, document_write_markdown, output);
}

static void write_html(const RunRecord *runs, size_t run_count, FILE *output) {
    write_document(runs, run_count, document_write_html, output);
}

const ReportFormat findings_formats[] = {
    {"text", .write = write_text},
    {"json", .write = findings_write_json},
    {"markdown", .write = write_markdown},
    {"html", .write = write_html},
    {0},
};
