#include "reports/diagnosis/section.h"

#include "base/units.h"
#include "reports/diagnosis/sentences.h"
#include "reports/diagnosis/timeline.h"
#include "reports/wording/wording.h"

#include <math.h>

enum {
    MOST_CAUSES_IN_FULL = 3, /* in text, which should fit on a screen */
    MOST_COLUMNS = 6,
    MOST_TIMELINES = 8,
};

/* Two levels whose times in a part differ by less than this share of the whole are alike in it. */
static const double least_difference = 0.005;

static const Part row_order[PART_COUNT] = {PART_CUDA_START, PART_LOADING, PART_HOST, PART_CALLS,
                                           PART_COPIES,     PART_KERNELS, PART_BOTH, PART_TRACER};

Diagnoses diagnoses_of_experiment(Diagnoses all, const ExperimentRecord *experiment) {
    Diagnoses own = {0};
    for (size_t i = 0; i < all.count; i++) {
        if (all.items[i].experiment == experiment && own.count++ == 0) {
            own.items = &all.items[i];
        }
    }
    return own;
}

static const char *headline(Arena *arena, const Diagnosis *diagnosis, const ProgramCause *cause) {
    double saving_s = cause->finding.saving_s;
    if (saving_s == 0) {
        return cause->finding.title;
    }
    return arena_printf(arena, "%s: %s%s to save (%s)", cause->finding.title,
                        cause->is_upper_bound ? "up to " : "", units_format(arena, saving_s, "s"),
                        wording_percent(arena, saving_s / diagnosis->time_s));
}

static void add_causes(Document *document, const Diagnosis *diagnosis, size_t most_in_full) {
    Arena *arena = document->arena;
    for (size_t i = 0; i < diagnosis->cause_count; i++) {
        const Finding *finding = &diagnosis->causes[i].finding;
        const char *title =
            arena_printf(arena, "%zu. %s", i + 1, headline(arena, diagnosis, &diagnosis->causes[i]));
        if (i >= most_in_full) {
            document_add(document, i == most_in_full && i > 0 ? BLOCK_CAPTION : BLOCK_ITEM, title);
            continue;
        }
        document_add(document, finding->severity == SEVERITY_ALARM ? BLOCK_ALARM : BLOCK_CAPTION, title);
        DOCUMENT_PRINTF(document, BLOCK_ITEM, "Evidence: %s", finding->measured);
        if (finding->suspected) {
            DOCUMENT_PRINTF(document, BLOCK_ITEM, "Suspected: %s", finding->suspected);
        }
        if (finding->place) {
            DOCUMENT_PRINTF(document, BLOCK_ITEM, "Place: %s", finding->place);
        }
        document_add_with_commands(
            document, BLOCK_ITEM,
            arena_printf(arena, "%s: %s", finding->saving_s > 0 ? "Fix" : "Next step", finding->next_step));
    }
}

/* In the unit of the whole, and to its last digit, so that a column can be summed by eye. */
static const char *entry(Arena *arena, double time_s, double whole_s) {
    DisplayUnit unit = units_for_display(whole_s, "s");
    int decimals = whole_s / unit.factor < 10 ? 3 : whole_s / unit.factor < 100 ? 2 : 1;
    bool is_seen = time_s / unit.factor * pow(10, decimals) >= 0.5;
    return is_seen ? arena_printf(arena, "%.*f", decimals, time_s / unit.factor) : NULL;
}

static void add_account_row(Document *document, const Account *account, const char *name,
                            const double *times_s) {
    Arena *arena = document->arena;
    double whole_s = account->total_s;
    double sum_s = times_s[PHASE_START_UP] + times_s[PHASE_LOOP] + times_s[PHASE_END];
    const char *phases[PHASE_COUNT] = {0};
    for (Phase phase = 0; phase < PHASE_COUNT && account->phases_s[PHASE_LOOP] > 0; phase++) {
        phases[phase] = entry(arena, times_s[phase], whole_s);
    }
    if (entry(arena, sum_s, whole_s)) {
        DOCUMENT_ROW(document, name, phases[PHASE_START_UP], phases[PHASE_LOOP], phases[PHASE_END],
                     entry(arena, sum_s, whole_s), wording_percent(arena, sum_s / whole_s));
    }
}

static void add_account(Document *document, const Account *account) {
    document_add_table(document, "lrrrrr");
    DOCUMENT_ROW(
        document,
        arena_printf(document->arena, "the traced run, in %s", units_for_display(account->total_s, "s").name),
        "start-up", "loop", "end", "total", "share");
    for (size_t i = 0; i < PART_COUNT; i++) {
        add_account_row(document, account, part_name(row_order[i], account->has_gaps),
                        account->times_s[row_order[i]]);
    }
    add_account_row(document, account, "all", account->phases_s);
}

static void add_answer(Document *document, const Diagnosis *diagnosis, BlockKind kind) {
    document_add(document, kind, text_append(document->arena, diagnosis->label, ": ", diagnosis->answer));
}

static void add_caveats(Document *document, const Diagnosis *diagnosis, BlockKind kind) {
    for (size_t i = 0; i < diagnosis->caveats.count; i++) {
        document_add(document, kind, diagnosis->caveats.items[i]);
    }
}

static void add_whole(Document *document, const Diagnosis *diagnosis, size_t most_in_full,
                      bool with_timeline) {
    add_answer(document, diagnosis, BLOCK_ANSWER);
    add_caveats(document, diagnosis, BLOCK_PARAGRAPH);
    if (diagnosis->blame == BLAME_UNKNOWN) {
        return;
    }
    add_causes(document, diagnosis, most_in_full);
    add_account(document, &diagnosis->account);
    document_add(document, BLOCK_ITEM, diagnosis->machine);
    document_add(document, BLOCK_ITEM, diagnosis->tracing);
    if (with_timeline) {
        timeline_add(document, diagnosis);
    }
}

static void add_side_by_side(Document *document, const Diagnosis *const *columns, size_t count) {
    Arena *arena = document->arena;
    double whole_s = 0;
    bool has_gaps = false;
    const char *row[MOST_COLUMNS + 1];
    for (size_t c = 0; c < count; c++) {
        whole_s = fmax(whole_s, columns[c]->account.total_s);
        has_gaps |= columns[c]->account.has_gaps;
        row[c + 1] = columns[c]->label;
    }
    row[0] = arena_printf(arena, "one traced run, in %s", units_for_display(whole_s, "s").name);
    document_add_table(document, arena_printf(arena, "l%.*s", (int)count, "rrrrrrrrrrr"));
    document_add_row(document, row, count + 1);
    for (size_t i = 0; i <= PART_COUNT; i++) {
        bool is_seen = false;
        row[0] = i < PART_COUNT ? part_name(row_order[i], has_gaps) : "all";
        for (size_t c = 0; c < count; c++) {
            const Account *account = &columns[c]->account;
            row[c + 1] =
                entry(arena, i < PART_COUNT ? account->parts_s[row_order[i]] : account->total_s, whole_s);
            is_seen |= row[c + 1] != NULL;
        }
        if (is_seen) {
            document_add_row(document, row, count + 1);
        }
    }
}

/* CUDA's start varies from run to run by more than most levels differ, and the tracer is no part of either.
 */
static const char *difference(Arena *arena, const Diagnosis *own, const Diagnosis *baseline) {
    const char *list = NULL;
    double whole_s = fmax(own->account.total_s, baseline->account.total_s);
    bool is_told[PART_COUNT] = {[PART_CUDA_START] = true, [PART_TRACER] = true};
    for (double first_s = 0;;) {
        Part largest = PART_COUNT;
        double most_s = 0;
        for (Part part = 0; part < PART_COUNT; part++) {
            double change_s = own->account.parts_s[part] - baseline->account.parts_s[part];
            largest = !is_told[part] && fabs(change_s) > fabs(most_s) ? part : largest;
            most_s = largest == part ? change_s : most_s;
        }
        if (largest == PART_COUNT || fabs(most_s) < fmax(first_s / 4, least_difference * whole_s)) {
            break;
        }
        is_told[largest] = true;
        first_s = fmax(first_s, fabs(most_s));
        list = text_append(
            arena, list, "; ",
            arena_printf(arena, "%s %s in %s", units_format(arena, fabs(most_s), "s"),
                         most_s > 0 ? "more" : "less",
                         part_name(largest, own->account.has_gaps || baseline->account.has_gaps)));
    }
    return list ? arena_printf(arena, "Against %s, %s spends %s.", baseline->label, own->label, list)
                : arena_printf(arena, "%s spends its time as %s does.", own->label, baseline->label);
}

/* Explains the comparison of the first diagnosis, and returns how many belong to it. */
static size_t add_comparison(Document *document, const Diagnosis *first, size_t left) {
    const Diagnosis *columns[MOST_COLUMNS];
    size_t column_count = 0;
    size_t count = 0;
    for (; count < left && first[count].comparison == first->comparison; count++) {
        if (first[count].blame != BLAME_UNKNOWN && column_count < MOST_COLUMNS) {
            columns[column_count++] = &first[count];
        }
    }
    if (column_count > 1) {
        add_side_by_side(document, columns, column_count);
    }
    for (const Diagnosis *own = first; own < first + count; own++) {
        for (const Diagnosis *other = first; other < first + count; other++) {
            if (own->cell->baseline == other->cell && own->blame != BLAME_UNKNOWN &&
                other->blame != BLAME_UNKNOWN) {
                document_add(document, BLOCK_ITEM, difference(document->arena, own, other));
            }
        }
    }
    return count;
}

void diagnoses_add_to(Document *document, Diagnoses diagnoses, bool in_full, bool with_timelines) {
    for (size_t i = 0; i < diagnoses.count;) {
        i += add_comparison(document, &diagnoses.items[i], diagnoses.count - i);
    }
    for (size_t i = 0; i < diagnoses.count; i++) {
        const Diagnosis *diagnosis = &diagnoses.items[i];
        if (in_full || diagnoses.count == 1) {
            add_whole(document, diagnosis, in_full ? SIZE_MAX : MOST_CAUSES_IN_FULL,
                      with_timelines && i < MOST_TIMELINES);
        } else {
            add_answer(document, diagnosis, BLOCK_CAPTION);
            add_causes(document, diagnosis, 0);
            add_caveats(document, diagnosis, BLOCK_ITEM);
        }
    }
}
