#include "reports/answers/meaning.h"

#include "base/text.h"
#include "base/units.h"
#include "reports/wording/wording.h"

#include <math.h>

/* The share is divided by what overlap could save, so it is noise where that is little. */
static bool has_little_to_hide(const CellResult *cell) {
    return value_with_role(cell, ROLE_SERIAL_TIME) < 1.1 * value_with_role(cell, ROLE_IDEAL_TIME);
}

static const char *tell_overlap(Arena *arena, const CellResult *cell) {
    double time_s = value_with_role(cell, ROLE_TOTAL_TIME);
    double ideal_s = value_with_role(cell, ROLE_IDEAL_TIME);
    double serial_s = value_with_role(cell, ROLE_SERIAL_TIME);
    double share = value_with_role(cell, ROLE_OVERLAP);
    double slowdown = value_with_role(cell, ROLE_SLOWDOWN);
    if (isnan(time_s + ideal_s + serial_s + share + slowdown)) {
        return NULL;
    }
    const char *reached = has_little_to_hide(cell)
                              ? "there is too little to hide to judge the overlap"
                              : arena_printf(arena, "%s of the possible overlap",
                                             share <= 0   ? "none"
                                             : share >= 1 ? "all"
                                                          : wording_percent(arena, share));
    return arena_printf(arena,
                        "copies and kernels together take %s, against an ideal of %s and a serial sum of %s: "
                        "%s. While copies run, a kernel takes %s times as long.",
                        units_format(arena, time_s, "s"), units_format(arena, ideal_s, "s"),
                        units_format(arena, serial_s, "s"), reached, wording_ratio(arena, slowdown));
}

typedef struct {
    const char *name;
    double time_s;
} StageTime;

/* The time of a frame's stages. Each direction of copying has its own engine, so only the longest copy can
 * bound the pipeline. All other stages share the processor, so their times add up. */
typedef struct {
    StageTime longest_copy;
    StageTime longest_computing;
    double computing_s;
    double total_s;
} Load;

static Load load_of(Stages stages) {
    Load load = {0};
    for (size_t i = 0; i < stages.count; i++) {
        const MetricRecord *metric = stages.items[i]->record;
        StageTime stage = {.name = metric->traits.stage_name ? metric->traits.stage_name : metric->name,
                           .time_s = stages.items[i]->outcome.estimate.value};
        bool copies = metric->traits.role == ROLE_COPY_STAGE;
        StageTime *longest = copies ? &load.longest_copy : &load.longest_computing;
        *longest = stage.time_s > longest->time_s ? stage : *longest;
        load.computing_s += copies ? 0 : stage.time_s;
        load.total_s += stage.time_s;
    }
    return load;
}

static bool is_pipeline(const CellResult *cell, Load load) {
    return !isnan(value_with_role(cell, ROLE_FRAME_RATE) + load.total_s) && load.longest_computing.name;
}

/* Copies that do not overlap can take most of the time although each is shorter than the computing. */
static bool is_copy_bound(const CellResult *cell, Load load) {
    return load.longest_copy.time_s > load.computing_s ||
           (load.longest_copy.name && value_with_role(cell, ROLE_FREE_COPY_GAIN) > 2);
}

static const char *tell_bound(Arena *arena, const CellResult *cell) {
    Load load = load_of(stages_of(arena, cell));
    if (!is_pipeline(cell, load)) {
        return NULL;
    }
    double gain = value_with_role(cell, ROLE_FREE_COPY_GAIN);
    bool copy_bound = is_copy_bound(cell, load);
    const char *text =
        arena_printf(arena, "%s bounds the pipeline, with %s of the %s that a frame's stages take%s%s.",
                     copy_bound ? arena_printf(arena, "the %s stage", load.longest_copy.name) : "computing",
                     units_format(arena, copy_bound ? load.longest_copy.time_s : load.computing_s, "s"),
                     units_format(arena, load.total_s, "s"), copy_bound ? "" : "; its longest stage is ",
                     copy_bound ? "" : load.longest_computing.name);
    return isnan(gain) ? text
                       : arena_printf(arena, "%s Free transfers would give at most %s times the frame rate.",
                                      text, wording_ratio(arena, fmax(gain, 1)));
}

static const char *tell_roofline(Arena *arena, const CellResult *cell) {
    const MetricResult *rate = metric_with_role(cell, ROLE_FLOP_RATE);
    if (isnan(rate->share) || rate->record->traits.roofline.bound == BOUND_UNKNOWN) {
        return NULL;
    }
    return arena_printf(arena, "the roofline's bound is %s, and %s of it is reached.",
                        rate->record->traits.roofline.bound == BOUND_MEMORY ? "memory" : "compute",
                        wording_percent(arena, rate->share));
}

const char *meaning_of_cell(Arena *arena, const CellResult *cell) {
    const char *meaning = tell_overlap(arena, cell);
    meaning = meaning ? meaning : tell_bound(arena, cell);
    return meaning ? meaning : tell_roofline(arena, cell);
}

static const char *overlap_in_brief(Arena *arena, const CellResult *const *cells, size_t count) {
    double least = 1;
    double most = 0;
    for (size_t i = 0; i < count; i++) {
        double share = value_with_role(cells[i], ROLE_OVERLAP);
        if (isnan(share) || has_little_to_hide(cells[i]) ||
            cells[i]->record->metrics->traits.role == ROLE_OVERLAP) {
            return NULL;
        }
        least = fmin(least, fmax(share, 0));
        most = fmax(most, fmin(share, 1));
    }
    const char *from = wording_percent(arena, least);
    const char *to = wording_percent(arena, most);
    return most == 0 ? "no overlap"
                     : arena_printf(arena, "%s overlap",
                                    text_append(arena, text_equal(from, to) ? NULL : from, " to ", to));
}

static const char *cause_in_brief(Arena *arena, const CellResult *cell) {
    const Traits *traits = &cell->record->traits;
    Load load = load_of(stages_of(arena, cell));
    if (is_pipeline(cell, load)) {
        return arena_printf(arena, "bound by %s",
                            is_copy_bound(cell, load) ? load.longest_copy.name : "computing");
    }
    return traits->cached == CACHED_ALL && !traits->cold_cache ? "from the cache" : NULL;
}

const char *meaning_in_brief(Arena *arena, const CellResult *const *cells, size_t count) {
    const char *cause = cause_in_brief(arena, cells[0]);
    for (size_t i = 1; cause && i < count; i++) {
        cause = text_equal(cause, cause_in_brief(arena, cells[i])) ? cause : NULL;
    }
    return cause ? cause : overlap_in_brief(arena, cells, count);
}
