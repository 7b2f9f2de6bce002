#include "reports/diagnosis/sentences.h"

#include "base/text_set.h"
#include "base/units.h"
#include "reports/diagnosis/fix.h"
#include "reports/diagnosis/names.h"
#include "reports/diagnosis/sums.h"
#include "reports/wording/wording.h"

#include <math.h>

static const char *const part_names[PART_COUNT] = {
    [PART_BOTH] = "kernels and copies at once",
    [PART_KERNELS] = "kernels",
    [PART_COPIES] = "copies",
    [PART_TRACER] = "the tracer",
    [PART_CUDA_START] = "starting and ending CUDA",
    [PART_LOADING] = "loading and compiling",
    [PART_CALLS] = "CUDA calls, GPU idle",
    [PART_HOST] = "host code, GPU idle",
};

static const char *const part_phrases[PART_COUNT] = {
    [PART_BOTH] = "kernels and copies that already overlap",
    [PART_KERNELS] = "its kernels",
    [PART_COPIES] = "its copies",
    [PART_CUDA_START] = "starting and ending CUDA, which every program pays",
    [PART_LOADING] = "loading and compiling kernels",
    [PART_CALLS] = "CUDA calls while the GPU idles",
    [PART_HOST] = "its own code on the host",
};

const char *part_name(Part part, bool has_gaps) {
    return part == PART_HOST && has_gaps ? "host code, or not traced" : part_names[part];
}

static const char *time_text(Arena *arena, double time_s) {
    return units_format(arena, time_s, "s");
}

static const char *phrase_of(const Account *account, Part part) {
    if (part == PART_HOST && account->has_gaps) {
        return "its own code on the host or to work that was not traced";
    }
    bool is_start_up = part == PART_HOST && account->phases_s[PHASE_LOOP] > 0 &&
                       account->times_s[part][PHASE_START_UP] > 0.8 * account->parts_s[part];
    return is_start_up ? "its own code on the host, mostly before the loop" : part_phrases[part];
}

/* The two largest parts, or one if the second is small. */
static const char *largest_parts(Arena *arena, const Account *account) {
    double total_s = account->total_s - account->parts_s[PART_TRACER];
    const char *text = NULL;
    Part first = PART_COUNT;
    for (int i = 0; i < 2; i++) {
        Part largest = PART_COUNT;
        for (Part part = 0; part < PART_COUNT; part++) {
            if (part != first && part_phrases[part] &&
                (largest == PART_COUNT || account->parts_s[part] > account->parts_s[largest])) {
                largest = part;
            }
        }
        double share = account->parts_s[largest] / total_s;
        if (i == 0 || share >= 0.1) {
            text = text_append(arena, text, ", and ",
                               arena_printf(arena, "%s %s %s", wording_percent(arena, share),
                                            i ? "to" : "goes to", phrase_of(account, largest)));
        }
        first = largest;
    }
    return text;
}

/* Probes can fail, as on a GPU whose memory is taken. The others then do not clear the machine. */
static bool is_machine_measured(const Rates *rates) {
    return rates->upload_rate > 0 && rates->download_rate > 0 &&
           probe_bandwidth(probes_find(rates->probes, PROBE_DEVICE_MEMORY, FLOW_NONE)) > 0;
}

/* The cause may lie in what the trace lacks. */
static bool is_partial(const Subject *subject) {
    const Trace *trace = subject->trace;
    return trace->summary.end != TRACE_EXITED || trace->summary.status != 0 || trace_has_gaps(trace) ||
           (subject->focus->is_whole && sums_new_work(trace));
}

static const char *answer_of(Arena *arena, const Subject *subject, const Diagnosis *diagnosis) {
    const char *range = diagnosis->cell->record->traits.trace_range;
    const char *whole =
        range ? arena_printf(arena, "the %s in the range \"%s\"", time_text(arena, diagnosis->time_s), range)
              : arena_printf(arena, "its %s", time_text(arena, diagnosis->time_s));
    bool is_measured = is_machine_measured(&subject->rates);
    if (diagnosis->blame == BLAME_NEITHER) {
        return arena_printf(arena, "%s Of %s, %s.",
                            is_partial(subject) ? "The part that was traced shows no cause."
                            : is_measured       ? "Neither the machine nor the program's use of CUDA is slow."
                                                : "The program's use of CUDA shows no fault.",
                            whole, largest_parts(arena, &diagnosis->account));
    }
    const char *blame = diagnosis->blame == BLAME_BOTH      ? "Both the machine and the program are slow."
                        : diagnosis->blame == BLAME_MACHINE ? "The machine is slow, not the program."
                        : is_measured                       ? "The program is slow, not the machine."
                                                            : "The program is slow.";
    double saving_s = 0;
    size_t fixes = 0;
    bool is_upper_bound = false;
    for (const ProgramCause *cause = diagnosis->causes;
         cause && cause < diagnosis->causes + diagnosis->cause_count; cause++) {
        saving_s += cause->finding.saving_s;
        fixes += cause->finding.saving_s > 0;
        is_upper_bound |= cause->is_upper_bound;
    }
    if (fixes == 0) {
        return arena_printf(arena, "%s Of %s, %s.", blame, whole, largest_parts(arena, &diagnosis->account));
    }
    return arena_printf(arena, "%s %s would save %s %s of %s.", blame,
                        fixes == 1 ? "One fix" : arena_printf(arena, "%zu fixes", fixes),
                        is_upper_bound ? "up to" : "about", time_text(arena, saving_s), whole);
}

static const char *machine_of(Arena *arena, const Rates *rates) {
    if (rates->probes.count == 0) {
        return "The machine was not measured, so savings assume a healthy one.";
    }
    const char *facts = NULL;
    if (rates->upload_rate > 0 && rates->download_rate > 0) {
        facts = arena_printf(arena, "copies %s in and %s out", units_format(arena, rates->upload_rate, "B/s"),
                             units_format(arena, rates->download_rate, "B/s"));
        if (rates->best_rate < rates->link_limit) {
            facts = arena_printf(
                arena, "%s (%s of the link)", facts,
                wording_percent(arena, fmax(rates->upload_rate, rates->download_rate) / rates->link_limit));
        }
    }
    const CellRecord *memory = probes_find(rates->probes, PROBE_DEVICE_MEMORY, FLOW_NONE);
    double rate = probe_bandwidth(memory);
    if (rate > 0) {
        double limit = cell_metric(memory, ROLE_BANDWIDTH)->limit;
        facts = text_append(arena, facts, "; ",
                            arena_printf(arena, "memory %s", units_format(arena, rate, "B/s")));
        facts = rate < limit
                    ? arena_printf(arena, "%s (%s of its peak)", facts, wording_percent(arena, rate / limit))
                    : facts;
    }
    if (rates->launch_s > 0) {
        facts = text_append(arena, facts, "; ",
                            arena_printf(arena, "a launch %s", time_text(arena, rates->launch_s)));
    }
    if (!is_machine_measured(rates)) {
        facts = text_append(arena, facts, "; ", "some probes gave no figure, so a fault may be unseen");
    }
    return arena_printf(arena, "Machine: %s.", facts);
}

static const char *tracing_of(Arena *arena, const Subject *subject) {
    const TraceSummary *summary = &subject->trace->summary;
    if (isnan(subject->untraced_s)) {
        return "Tracing: no untraced run was timed, so its cost is not known.";
    }
    double cost_s = summary->wall_s - subject->untraced_s;
    return arena_printf(arena, "Tracing: the traced run took %s, which is %s %s than the %s without.",
                        time_text(arena, summary->wall_s), time_text(arena, fabs(cost_s)),
                        cost_s >= 0 ? "more" : "less", time_text(arena, subject->untraced_s));
}

void sentences_add(Arena *arena, const Subject *subject, Diagnosis *diagnosis) {
    diagnosis->answer = answer_of(arena, subject, diagnosis);
    diagnosis->machine = machine_of(arena, &subject->rates);
    diagnosis->tracing = tracing_of(arena, subject);
}

static const char *ending_of(Arena *arena, const TraceSummary *summary) {
    const char *how = summary->end == TRACE_SIGNALED
                          ? arena_printf(arena, "was killed by signal %zu", summary->status)
                      : summary->end == TRACE_TIMED_OUT   ? "ran out of time"
                      : summary->end == TRACE_INTERRUPTED ? "was interrupted"
                      : summary->status ? arena_printf(arena, "failed with status %zu", summary->status)
                                        : NULL;
    return how && summary->problem != TRACE_NOT_STARTED
               ? arena_printf(arena, "The program %s after %s. This report covers what it did until then.",
                              how, time_text(arena, summary->wall_s))
               : NULL;
}

/* Where a program hung or crashed: the earliest of the calls that never returned. */
static const char *unfinished_call(Arena *arena, const Trace *trace) {
    for (const TraceSpan *span = trace->spans; span && span < trace->spans + trace->span_count; span++) {
        if (is_outer_call(span) && span->flags & TRACE_IS_UNFINISHED) {
            const char *place = names_place(arena, trace, span);
            return arena_printf(arena,
                                "A call had not returned after %s: %s. Work that the GPU had not finished is "
                                "missing, and counts as idle time.",
                                time_text(arena, span->end_s - span->start_s),
                                place ? place : names_span(arena, span));
        }
    }
    return NULL;
}

static const char *why_empty(Arena *arena, const Diagnosis *diagnosis) {
    const CellRecord *cell = diagnosis->cell->record;
    const Trace *trace = cell->program_trace;
    if (trace->summary.problem_text) {
        return trace->summary.problem_text;
    }
    if (diagnosis->focus.count > 0) {
        return cell->traits.trace_range
                   ? arena_printf(arena, "The GPU did no work in the range \"%s\".", cell->traits.trace_range)
                   : "The trace shows no work on a GPU, so there is none to explain.";
    }
    TextSet ranges = {0};
    for (const TraceSpan *span = trace->spans; span && span < trace->spans + trace->span_count; span++) {
        if (span->kind == TRACE_RANGE) {
            text_set_add(arena, &ranges, span->name);
        }
    }
    for (const TraceSum *sum = trace->sums; sum && sum < trace->sums + trace->sum_count; sum++) {
        if (sum->kind == TRACE_RANGE && text_equal(sum->name, cell->traits.trace_range)) {
            return arena_printf(
                arena, "The range \"%s\" began only after the trace was full. Shorten what comes before it.",
                sum->name);
        }
        if (sum->kind == TRACE_RANGE && sum->name) {
            text_set_add(arena, &ranges, sum->name);
        }
    }
    return arena_printf(arena, "The program has no NVTX range \"%s\". It has %s.", cell->traits.trace_range,
                        ranges.count ? wording_list(arena, ranges.items, ranges.count) : "none at all");
}

static const char *summed_part(Arena *arena, const Trace *trace, const Focus *focus) {
    if (trace->sum_count == 0) {
        return NULL;
    }
    double count = 0;
    for (size_t i = 0; i < trace->sum_count; i++) {
        count += (double)trace->sums[i].count;
    }
    const char *meaning = focus->is_whole ? "Savings assume that the program went on as before."
                                          : "The range counts only until then.";
    const TraceSum *sum = focus->is_whole ? sums_new_work(trace) : NULL;
    if (sum) {
        TraceSpan like = {sum->kind, .name = sum->name, .direction = sum->direction, .from = sum->from,
                          .to = sum->to};
        meaning =
            arena_printf(arena,
                         "Some were new, and no cause is looked for in those. The longest: %s, %s in all. "
                         "To explain them, shorten what comes before.",
                         names_function(arena, names_span(arena, &like)), time_text(arena, sum->total_s));
    }
    return arena_printf(arena, "After %s the trace was full, and %.0f more operations were only summed. %s",
                        time_text(arena, trace->summary.detail_end_s), count, meaning);
}

static void add_caveat(Arena *arena, Diagnosis *diagnosis, bool holds, const char *text) {
    if (holds && text && text != diagnosis->answer) {
        *ARENA_PUSH(arena, diagnosis->caveats.items, diagnosis->caveats.count) = text;
    }
}

void sentences_add_caveats(Arena *arena, Diagnosis *diagnosis) {
    const Trace *trace = diagnosis->cell->record->program_trace;
    const TraceSummary *summary = &trace->summary;
    if (diagnosis->blame == BLAME_UNKNOWN) {
        diagnosis->answer = why_empty(arena, diagnosis);
    }
    /* That the program failed matters more than how fast it was, so it takes the answer's place. */
    const char *verdict = diagnosis->answer;
    const char *ending = ending_of(arena, summary);
    diagnosis->answer = ending ? ending : verdict;
    add_caveat(arena, diagnosis, ending != NULL, unfinished_call(arena, trace));
    add_caveat(arena, diagnosis, true, verdict);
    add_caveat(arena, diagnosis, summary->problem_text != verdict, summary->problem_text);
    add_caveat(arena, diagnosis, summary->dropped_records > 0,
               arena_printf(arena,
                            "The tracer lost %zu record%s, so some of the GPU's work may count as idle time.",
                            summary->dropped_records, text_plural(summary->dropped_records)));
    add_caveat(arena, diagnosis, true, summed_part(arena, trace, &diagnosis->focus));
    add_caveat(
        arena, diagnosis, summary->blind_spots & TRACE_STATIC_LIBRARIES,
        "A CUDA library is linked statically, which hides its plans and handles in part or wholly: their "
        "time may count as host code. Link it as a shared library to see them.");
    add_caveat(
        arena, diagnosis, summary->blind_spots & TRACE_NO_MANAGED_MEMORY,
        "The program uses managed memory, whose page faults cannot be traced on this machine. They count "
        "as kernels and host code.");
    add_caveat(arena, diagnosis, summary->blind_spots & TRACE_LOST_TAIL,
               "A process ended without warning, so the GPU's last work may be missing.");
}
