/* Rules on the GPU itself: its memory and its state. */
#include "base/text.h"
#include "base/units.h"
#include "reports/findings/judge_best.h"
#include "reports/findings/kinds.h"
#include "reports/findings/rules.h"
#include "reports/wording/wording.h"

/* An FFT plan takes about 0.5 ms if its kernels are in the JIT cache, and 100 ms if it must compile them. */
static const double slow_plan_s = 0.02;

/* The best figure of the GPU's memory, if it is faulty or, without `faulty`, if it is only low. */
static const Figure *tell_memory(const Evidence *evidence, bool faulty, Finding *finding) {
    Arena *arena = evidence->arena;
    const Figure *best = evidence_fastest(evidence, fills_device_memory);
    if (!best) {
        return NULL;
    }
    const MetricResult *metric = figure_metric(best, ROLE_BANDWIDTH);
    Judged judged = judge_best(evidence, best);
    bool is_faulty = at_most(metric->outcome.estimate) < judged.range.faulty;
    if (is_faulty != faulty || (!faulty && judged.judgement != JUDGEMENT_LOW)) {
        return NULL;
    }
    const char *normal = normal_range_text(arena, judged.range, "B/s");
    MEASURED(evidence, finding, "The fastest pass over large arrays reached %s: %s of the peak of %s.%s",
             figure_text(arena, best, ROLE_BANDWIDTH),
             wording_percent(arena, figure_bandwidth(best) / judged.range.limit),
             units_format(arena, judged.range.limit, "B/s"),
             normal ? arena_printf(arena, " Normal is %s.", normal) : "");
    finding->severity = judged.judgement == JUDGEMENT_FAULTY ? SEVERITY_ALARM : SEVERITY_INFORMATION;
    return best;
}

const Figure *check_device_memory_slow(const Evidence *evidence, Finding *finding) {
    return tell_memory(evidence, true, finding);
}

const Figure *check_device_memory_low(const Evidence *evidence, Finding *finding) {
    return tell_memory(evidence, false, finding);
}

static bool is_cached(const Figure *figure) {
    const Traits *traits = figure->traits;
    /* Below a megabyte, the figure measures the launch and not the cache. */
    if (traits->cached == CACHED_NONE || traits->cold_cache || traits->size_bytes < 1000000 ||
        figure_varies(figure, ASPECT_COLD_CACHE) || figure_varies(figure, ASPECT_SIZE)) {
        return false;
    }
    return traits->cached == CACHED_ALL ||
           at_least(figure_estimate(figure, ROLE_BANDWIDTH)) > figure->gpu->memory_peak;
}

const Figure *check_inside_cache(const Evidence *evidence, Finding *finding) {
    Arena *arena = evidence->arena;
    const Figure *best = evidence_fastest(evidence, is_cached);
    if (best) {
        const char *note = figure_metric(best, ROLE_BANDWIDTH)->record->limit_note;
        MEASURED(evidence, finding, "In %s, the bandwidth was %s, and %s.", figure_name(arena, best),
                 figure_text(arena, best, ROLE_BANDWIDTH), note ? note : "its data fits in the cache");
    }
    return best;
}

const Figure *check_slow_plans(const Evidence *evidence, Finding *finding) {
    Arena *arena = evidence->arena;
    for (size_t i = 0; i < evidence->count; i++) {
        const Figure *figure = &evidence->figures[i];
        double plan_s = at_least(figure_estimate(figure, ROLE_PLAN_STAGE));
        if (!figure->traits->first_pass && !figure_varies(figure, ASPECT_JIT_CACHE) && plan_s > slow_plan_s &&
            plan_s > 10 * at_most(figure_estimate(figure, ROLE_COMPUTE_STAGE))) {
            MEASURED(evidence, finding, "In %s, plans after the first still took %s, for a transform of %s.",
                     figure_name(arena, figure), figure_text(arena, figure, ROLE_PLAN_STAGE),
                     figure_text(arena, figure, ROLE_COMPUTE_STAGE));
            return figure;
        }
    }
    return NULL;
}

/* The first figure that was disturbed by any of a set of causes. */
static const Figure *find_disturbed(const Evidence *evidence, unsigned causes, Finding *finding) {
    const Figure *first = NULL;
    size_t cells = 0;
    for (size_t i = 0; i < evidence->count; i++) {
        if ((evidence->figures[i].cell->disturbance.causes & causes) && cells++ == 0) {
            first = &evidence->figures[i];
        }
    }
    if (first) {
        MEASURED(evidence, finding, "%zu cell%s disturbed, first %s: %s.", cells,
                 cells == 1 ? " was" : "s were", figure_name(evidence->arena, first),
                 disturbance_text(evidence->arena, first->cell->disturbance));
    }
    return first;
}

/* NVML also reports a hardware slowdown for a moment while the clocks change. So it counts only in cells that
 * had it in most of their rounds, and only if it was seen there more than once. */
static bool slowdown_recurs(const Evidence *evidence) {
    size_t sightings = 0;
    for (const Figure *figure = evidence->figures; figure < evidence->figures + evidence->count; figure++) {
        size_t slowed = figure->cell->slowed_rounds;
        sightings += 2 * slowed > main_outcome(figure->result)->estimate.rounds ? slowed : 0;
    }
    return sightings > 1;
}

/* NVML still reports the power cap for a while after such a load, and so in whichever cell comes next. */
static bool has_sustained_load(const Evidence *evidence) {
    for (size_t i = 0; i < evidence->count; i++) {
        if (evidence->figures[i].traits->sustained) {
            return true;
        }
    }
    return false;
}

const Figure *check_throttling(const Evidence *evidence, Finding *finding) {
    const unsigned slowdown = CAUSE_BIT(CAUSE_HARDWARE_SLOWDOWN);
    unsigned faults = CAUSE_BIT(CAUSE_TEMPERATURE) | CAUSE_BIT(CAUSE_POWER_BRAKE) |
                      (slowdown_recurs(evidence) ? slowdown : 0);
    const Figure *figure = find_disturbed(evidence, faults, finding);
    if (figure) {
        finding->severity = gpu_is_in_laptop(figure->gpu) ? SEVERITY_INFORMATION : SEVERITY_ALARM;
        finding->suspected = "Too little cooling, or a weak power supply.";
        return figure;
    }
    finding->concern = CONCERN_NOTHING;
    figure = find_disturbed(evidence, slowdown, finding);
    if (figure) {
        finding->next_step = "None, unless it comes back when you measure again.";
        finding->suspected =
            "Probably no fault: NVML also reports a hardware slowdown while the clocks change. "
            "One that comes in most rounds would be a fault.";
        return figure;
    }
    finding->suspected = "No fault: a healthy GPU meets its power cap under full load.";
    finding->next_step = "None. `nvidia-smi -q -d POWER` shows whether the cap was set below its default.";
    unsigned expected = has_sustained_load(evidence) ? CAUSE_BIT(CAUSE_POWER_CAP) : 0;
    return find_disturbed(evidence, THROTTLING_CAUSES & ~expected, finding);
}

const Figure *check_other_process(const Evidence *evidence, Finding *finding) {
    return find_disturbed(evidence, CAUSE_BIT(CAUSE_OTHER_PROCESSES), finding);
}
