/* Whether the machine is as it should be. Only figures that the tables judge can speak for it. */
#include "base/text.h"
#include "base/text_set.h"
#include "base/units.h"
#include "reports/analysis/peers.h"
#include "reports/findings/judgement.h"
#include "reports/findings/peers.h"
#include "reports/summary/points.h"
#include "reports/wording/wording.h"

#include <ctype.h>
#include <math.h>

typedef enum { KIND_INWARD, KIND_OUTWARD, KIND_MEMORY, KIND_COMPUTE, KIND_COUNT } JudgedKind;

static const char *const kind_names[KIND_COUNT] = {"host to GPU", "GPU to host", "GPU memory", "compute"};

/* For each GPU and kind, the figure that decides its judgement, or NULL. */
typedef struct {
    const MetricResult *(*of_gpu)[KIND_COUNT];
    size_t gpu_count;
} Deciders;

static JudgedKind kind_of(const Traits *traits) {
    return traits->resource == RESOURCE_DEVICE_MEMORY ? KIND_MEMORY
           : traits->resource == RESOURCE_COMPUTE     ? KIND_COMPUTE
           : traits->direction == FLOW_TO_GPU         ? KIND_INWARD
                                                      : KIND_OUTWARD;
}

static void consider(Deciders *deciders, const CellResult *cell) {
    for (const MetricResult *metric = cell->metrics; metric < cell->metrics + cell->record->metric_count;
         metric++) {
        if (!metric->judged) {
            continue;
        }
        const MetricResult **held = &deciders->of_gpu[cell->record->gpu][kind_of(&cell->record->traits)];
        if (!*held || metric->judged->judgement > (*held)->judged->judgement ||
            (metric->judged->judgement == (*held)->judged->judgement &&
             metric->outcome.estimate.value > (*held)->outcome.estimate.value)) {
            *held = metric;
        }
    }
}

static Deciders find_deciders(Arena *arena, RunResult run) {
    Deciders deciders = {.gpu_count = run.record->machine->gpu_count};
    deciders.of_gpu = (const MetricResult *(*)[KIND_COUNT])ARENA_NEW(arena, const MetricResult *,
                                                                     deciders.gpu_count *KIND_COUNT);
    for (const ExperimentResult *experiment = run.experiments;
         experiment < run.experiments + run.experiment_count; experiment++) {
        for (size_t c = 0; c < experiment->record->comparison_count; c++) {
            for (size_t i = 0; i < experiment->comparisons[c].record->cell_count; i++) {
                consider(&deciders, &experiment->comparisons[c].cells[i]);
            }
        }
    }
    return deciders;
}

typedef struct {
    const char *figure; /* "GPU memory 4426 GB/s on GPU 0", or NULL */
    const char *range;
} Told;

/* Of the GPUs that have this judgement, it tells the lowest figure. */
static Told tell_kind(const Summarised *subject, Deciders deciders, JudgedKind kind, Judgement judgement) {
    Arena *arena = subject->arena;
    const MachineFacts *machine = subject->run.record->machine;
    const MetricResult *lowest = NULL;
    TextList gpus = {0};
    for (size_t gpu = 0; gpu < deciders.gpu_count; gpu++) {
        const MetricResult *metric = deciders.of_gpu[gpu][kind];
        if (metric && metric->judged->judgement == judgement) {
            lowest =
                !lowest || metric->outcome.estimate.value < lowest->outcome.estimate.value ? metric : lowest;
            double index = machine->gpus[gpu].index;
            *ARENA_PUSH(arena, gpus.items, gpus.count) =
                arena_printf(arena, "%.0f", index >= 0 ? index : (double)gpu);
        }
    }
    if (!lowest) {
        return (Told){0};
    }
    const char *text =
        arena_printf(arena, "%s %s%s", kind_names[kind], gpus.count > 1 ? "from " : "",
                     units_format(arena, lowest->outcome.estimate.value, lowest->record->unit));
    if (gpus.count < deciders.gpu_count) {
        text = text_append(arena, text, " on GPU ", wording_list(arena, gpus.items, gpus.count));
    }
    return (Told){text, normal_range_text(arena, lowest->judged->range, lowest->record->unit)};
}

/* The lowest of the matrices' fastest pairs that are normal, or NAN. */
static double normal_peer_rate(const Summarised *subject) {
    double lowest = (double)NAN;
    for (size_t e = 0; e < subject->run.experiment_count; e++) {
        PeerMatrices matrices = peer_matrices(subject->arena, &subject->run.experiments[e]);
        for (size_t m = 0; m < matrices.count; m++) {
            lowest = fmin(lowest, peers_normal_rate(subject->arena, subject->run.record, &matrices.items[m]));
        }
    }
    return lowest;
}

static const char *tell_judged(const Summarised *subject, Deciders deciders, Judgement judgement,
                               bool with_range) {
    const char *list = NULL;
    Told told[KIND_COUNT + 1] = {0};
    for (JudgedKind kind = 0; kind < KIND_COUNT; kind++) {
        told[kind] = tell_kind(subject, deciders, kind, judgement);
    }
    for (JudgedKind kind = 0; kind < KIND_COUNT; kind++) {
        const char *range =
            with_range && !text_equal(told[kind].range, told[kind + 1].range) ? told[kind].range : NULL;
        list = told[kind].figure ? text_append(subject->arena, list, ", ", told[kind].figure) : list;
        list = range ? arena_printf(subject->arena, "%s (normal: %s)", list, range) : list;
    }
    double peers = judgement == JUDGEMENT_NORMAL ? normal_peer_rate(subject) : (double)NAN;
    return isnan(peers) ? list
                        : text_append(subject->arena, list, ", ",
                                      arena_printf(subject->arena, "the fastest pair of GPUs %s",
                                                   units_format(subject->arena, peers, "B/s")));
}

/* For the middle of a sentence. */
static const char *title_in_words(Arena *arena, const char *title) {
    bool is_plain = islower((unsigned char)title[1]) || title[1] == ' ';
    return arena_printf(arena, "%c%s", is_plain ? tolower((unsigned char)*title) : *title, title + 1);
}

/* Each title once, with its GPUs if the machine has several. */
static const char *tell_findings(const Summarised *subject, Severity severity) {
    Arena *arena = subject->arena;
    TextSet titles = {0};
    TextSet *parts = ARENA_NEW(arena, TextSet, subject->findings.count);
    for (size_t i = 0; i < subject->findings.count; i++) {
        const Finding *finding = &subject->findings.items[i];
        if (finding->severity == severity &&
            (severity == SEVERITY_ALARM || finding->concern == CONCERN_MACHINE)) {
            size_t place = text_set_add(arena, &titles, title_in_words(arena, finding->title));
            if (finding->subject && subject->run.record->machine->gpu_count > 1) {
                text_set_add(arena, &parts[place], finding->subject);
            }
        }
    }
    const char **told = ARENA_NEW(arena, const char *, titles.count);
    for (size_t i = 0; i < titles.count; i++) {
        told[i] = parts[i].count ? arena_printf(arena, "%s (%s)", titles.items[i],
                                                wording_list(arena, parts[i].items, parts[i].count))
                                 : titles.items[i];
    }
    return titles.count ? wording_list(arena, told, titles.count) : NULL;
}

size_t count_failures(const ExperimentResult *experiments, size_t experiment_count) {
    size_t count = 0;
    for (size_t e = 0; e < experiment_count; e++) {
        const ExperimentRecord *experiment = experiments[e].record;
        for (size_t c = 0; c < experiment->comparison_count; c++) {
            const ComparisonRecord *comparison = &experiment->comparisons[c];
            for (size_t i = 0; i < comparison->cell_count; i++) {
                count += comparison->cells[i].status == CELL_FAILED &&
                         !cell_is_excused(comparison, &comparison->cells[i]);
            }
        }
    }
    return count;
}

/* Whether a cell has failed that ran none of the user's code, and loaded a link or a memory. */
static bool has_failed_hardware(RunResult run) {
    bool has = false;
    for (size_t e = 0; e < run.experiment_count; e++) {
        const ExperimentRecord *experiment = run.experiments[e].record;
        for (size_t c = 0; c < experiment->comparison_count; c++) {
            for (size_t i = 0; i < experiment->comparisons[c].cell_count; i++) {
                const CellRecord *cell = &experiment->comparisons[c].cells[i];
                has |= cell->status == CELL_FAILED && !cell->traits.checks_baseline &&
                       cell->traits.resource != RESOURCE_UNKNOWN && cell->traits.resource != RESOURCE_COMPUTE;
            }
        }
    }
    return has;
}

static const char *add_sentence(Arena *arena, const char *text, const char *opening, const char *list) {
    return list ? text_append(arena, text, " ", arena_printf(arena, "%s %s.", opening, list)) : text;
}

/* NULL if nothing speaks for or against the machine. */
static const char *tell_machine(const Summarised *subject, Deciders deciders, size_t length) {
    Arena *arena = subject->arena;
    const char *alarms = tell_findings(subject, SEVERITY_ALARM);
    if (alarms) {
        const char *text = add_sentence(arena, NULL, "NOT as it should be:", alarms);
        return length < 2 ? text_append(arena, text, " ", subject->findings.items->measured) : text;
    }
    const char *low = tell_judged(subject, deciders, JUDGEMENT_LOW, true);
    const char *text = add_sentence(
        arena, NULL, "NOT as it should be:", tell_judged(subject, deciders, JUDGEMENT_FAULTY, true));
    text = add_sentence(arena, text, "Slower than normal:", low);
    text = text ? text
                : add_sentence(arena, NULL, "No alarm, but", tell_findings(subject, SEVERITY_INFORMATION));
    text = add_sentence(
        arena, text, text ? "Perhaps slower than normal:" : "No fault found, but perhaps slower than normal:",
        tell_judged(subject, deciders, JUDGEMENT_UNCLEAR, length < 2));
    const char *normal = tell_judged(subject, deciders, JUDGEMENT_NORMAL, length == 0 && !text);
    if ((normal || has_failed_hardware(subject->run)) && !text &&
        count_failures(subject->run.experiments, subject->run.experiment_count) > 0) {
        text = "No all-clear, since cells failed.";
    }
    return text && length >= 2
               ? text
               : add_sentence(arena, text, text ? "Normal:" : "As it should be, as far as measured:", normal);
}

bool machine_is_covered(const Summarised *subject) {
    Deciders deciders = find_deciders(subject->arena, subject->run);
    bool is_covered = true;
    for (size_t gpu = 0; gpu < deciders.gpu_count; gpu++) {
        is_covered &= deciders.of_gpu[gpu][KIND_INWARD] && deciders.of_gpu[gpu][KIND_MEMORY];
    }
    return is_covered;
}

Point point_on_machine(const Summarised *subject) {
    Deciders deciders = find_deciders(subject->arena, subject->run);
    Point point = {"Machine", .warns = tell_findings(subject, SEVERITY_ALARM) != NULL};
    for (size_t length = 0; length < POINT_LENGTHS; length++) {
        point.texts[length] = tell_machine(subject, deciders, length);
    }

    point.texts[0] =
        point.texts[0] ? point.texts[0] : "Not judged: this run has no figure with a known normal range.";
    return point;
}
