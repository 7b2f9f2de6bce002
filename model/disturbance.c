#include "model/disturbance.h"

static const char *const codes[CAUSE_COUNT] = {
    [CAUSE_POWER_CAP] = "power_cap",
    [CAUSE_HARDWARE_SLOWDOWN] = "hardware_slowdown",
    [CAUSE_SYNC_BOOST] = "sync_boost",
    [CAUSE_TEMPERATURE] = "temperature",
    [CAUSE_POWER_BRAKE] = "power_brake",
    [CAUSE_OTHER_PROCESSES] = "other_processes",
    [CAUSE_PROFILER] = "profiler",
    [CAUSE_TRACER] = "tracer",
    [CAUSE_PROGRAM_CHANGED] = "program_changed",
    [CAUSE_MISPLACED_BUFFERS] = "misplaced_buffers",
    [CAUSE_OUTPUT_OVERFLOW] = "output_overflow",
    [CAUSE_UNSTEADY] = "unsteady",
};

static const char *const wordings[CAUSE_COUNT] = {
    [CAUSE_POWER_CAP] = "power cap",
    [CAUSE_HARDWARE_SLOWDOWN] = "hardware slowdown",
    [CAUSE_SYNC_BOOST] = "sync boost",
    [CAUSE_TEMPERATURE] = "temperature",
    [CAUSE_POWER_BRAKE] = "power brake",
    [CAUSE_PROFILER] = "run for a profiler",
    [CAUSE_TRACER] = "the program was traced",
    [CAUSE_PROGRAM_CHANGED] = "the program has changed since the first round",
    [CAUSE_MISPLACED_BUFFERS] = "buffers lay outside their NUMA binding",
    [CAUSE_OUTPUT_OVERFLOW] = "the program waited, because TMPDIR could not hold its output",
    [CAUSE_UNSTEADY] = "time or clock never became steady during the warm-up",
};

const Mapping disturbance_mapping =
    MAPPING(Disturbance, MAP_BITS(Disturbance, causes, codes), MAP_COUNT(Disturbance, other_processes));

void disturbance_add(Disturbance *sum, Disturbance more) {
    sum->causes |= more.causes;
    if (more.other_processes > sum->other_processes) {
        sum->other_processes = more.other_processes;
    }
}

static const char *append_causes(Arena *arena, const char *text, const char *separator,
                                 Disturbance disturbance, unsigned wanted) {
    size_t others = disturbance.other_processes;
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++) {
        if (disturbance.causes & wanted & CAUSE_BIT(cause)) {
            text = text_append(
                arena, text, separator,
                cause == CAUSE_OTHER_PROCESSES
                    ? arena_printf(arena, "%zu other process%s on the GPU", others, others == 1 ? "" : "es")
                    : wordings[cause]);
        }
    }
    return text;
}

const char *disturbance_throttling(Arena *arena, Disturbance disturbance) {
    return append_causes(arena, NULL, ", ", disturbance, THROTTLING_CAUSES);
}

const char *disturbance_text(Arena *arena, Disturbance disturbance) {
    const char *reasons = disturbance_throttling(arena, disturbance);
    return append_causes(arena, reasons ? arena_printf(arena, "throttled: %s", reasons) : NULL, "; ",
                         disturbance, ~THROTTLING_CAUSES);
}
