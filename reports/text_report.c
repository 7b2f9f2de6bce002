#include "reports/text_report.h"

#include "base/json.h"
#include "base/text.h"
#include "reports/overview.h"
#include "reports/remarks.h"
#include "reports/text_table.h"

#include <string.h>

enum { LINE_WIDTH = 110 };

typedef struct {
    Arena arena;
    FILE *output;
} Page;

/* Prints a paragraph, broken between words. Its later lines are indented by `hanging` blanks. */
static void print_paragraph(Page *page, int indent, int hanging, const char *text) {
    size_t column = 0;
    char *rest = NULL;
    for (char *word = strtok_r(text_printable(&page->arena, text), " ", &rest); word;
         word = strtok_r(NULL, " ", &rest)) {
        size_t width = text_width(word);
        int blanks = column ? 1 : indent;
        if (column && column + 1 + width > LINE_WIDTH) {
            fputc('\n', page->output);
            column = 0;
            blanks = hanging;
        }
        fprintf(page->output, "%*s%s", blanks, "", word);
        column += (size_t)blanks + width;
    }
    fputc('\n', page->output);
}

static void print_lines(Page *page, const char *const *lines) {
    for (; *lines; lines++) {
        print_paragraph(page, 2, 4, *lines);
    }
}

static void print_heading(Page *page, const char *name, const char *subtitle) {
    fputc('\n', page->output);
    print_paragraph(page, 0, 2, subtitle ? arena_printf(&page->arena, "%s: %s", name, subtitle) : name);
}

static void print_answer(Page *page, const char *answer) {
    if (answer) {
        fputc('\n', page->output);
        print_paragraph(page, 2, 2, answer);
    }
}

static void print_comparisons(Page *page, const ExperimentResult *experiment) {
    const ExperimentRecord *record = experiment->record;
    bool single_cells = true;
    for (size_t c = 0; c < record->comparison_count; c++) {
        single_cells = single_cells && record->comparisons[c].cell_count == 1;
    }
    if (single_cells && record->comparison_count > 1 && experiment->answer) {
        fputc('\n', page->output);
        text_table_print(&page->arena, record->variable, experiment->comparisons, record->comparison_count,
                         page->output);
        return;
    }
    for (size_t c = 0; c < record->comparison_count; c++) {
        const ComparisonResult *comparison = &experiment->comparisons[c];
        if (comparison->measured == 0) {
            continue;
        }
        fputc('\n', page->output);
        if (comparison->context) {
            print_paragraph(page, 2, 4, arena_printf(&page->arena, "With %s:", comparison->context));
        }
        text_table_print(&page->arena, record->variable, comparison, 1, page->output);
        print_answer(page, comparison->answer);
    }
}

static void print_experiment(Page *page, const ExperimentRecord *record) {
    ExperimentResult experiment = analyse_experiment(&page->arena, record);
    const char *const *remarks = remarks_on(&page->arena, &experiment);
    size_t measured = 0;
    for (size_t c = 0; c < record->comparison_count; c++) {
        measured += experiment.comparisons[c].measured;
    }
    print_heading(page, record->name, record->question);
    if (measured > 0) {
        print_comparisons(page, &experiment);
        print_answer(page, experiment.answer);
        fputs(*remarks ? "\n" : "", page->output);
    } else if (experiment.answer) {
        print_paragraph(page, 2, 2, experiment.answer);
    }
    print_lines(page, remarks);
}

static void print_scenario(Page *page, const ScenarioRecord *scenario) {
    Arena *arena = &page->arena;
    print_heading(page, arena_printf(arena, "Scenario %s", scenario->name), scenario->description);
    size_t count = json_array_size(scenario->overrides);
    const char **words = ARENA_NEW(arena, const char *, count + 1);
    for (size_t i = 0; i < count; i++) {
        words[i] = json_display(arena, json_array_get(scenario->overrides, i));
    }
    if (count > 0) {
        print_paragraph(page, 2, 4, arena_printf(arena, "Changed by: %s", text_join(arena, words, " ")));
    }
    for (size_t e = 0; e < scenario->experiment_count; e++) {
        print_experiment(page, &scenario->experiments[e]);
        arena_clear(arena);
    }
}

void text_report_write(const RunRecord *runs, size_t run_count, FILE *output) {
    Page page = {.output = output};
    for (size_t r = 0; r < run_count; r++) {
        const RunRecord *run = &runs[r];
        fputs(r ? "\n\n" : "", output);
        print_paragraph(&page, 0, 2, overview_title(&page.arena, run));
        print_lines(&page, overview_machine(&page.arena, run->machine));
        for (size_t s = 0; s < run->scenario_count; s++) {
            print_scenario(&page, &run->scenarios[s]);
        }
        fprintf(output, "\n%s\n", overview_counts(&page.arena, run));
        arena_clear(&page.arena);
    }
}
