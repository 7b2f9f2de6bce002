/* The table of rules, and the checks behind it. */
#pragma once

#include "reports/findings/advice.h"
#include "reports/findings/evidence.h"

/* Returns the figure that is its evidence, or NULL where the rule does not hold. `finding` comes filled
 * from the table; a check adds what was measured, and may fit the rest to the case. */
typedef const Figure *RuleCheck(const Evidence *evidence, Finding *finding);

typedef struct {
    RuleCheck *check;
    bool whole_run; /* else it is asked about each GPU's figures in turn */
    Finding finding;
    Advice fitted[GPU_PLACE_COUNT];
} Rule;

/* The last has no check. */
extern const Rule rules[];

#define MEASURED(evidence, finding, ...) ((finding)->measured = arena_printf((evidence)->arena, __VA_ARGS__))

/* link.c */
RuleCheck check_link_degraded, check_link_below_card, check_narrow_hop, check_link_underused, check_link_low,
    check_link_guessed;

/* imported.c */
RuleCheck check_import_lacks_facts;

/* copies.c */
RuleCheck check_small_copies, check_pageable_bound, check_host_memory_bound, check_remote_numa,
    check_unequal_directions, check_both_ways_slower;

/* device.c */
RuleCheck check_device_memory_slow, check_device_memory_low, check_inside_cache, check_slow_plans,
    check_throttling, check_other_process;

/* siblings.c */
RuleCheck check_sibling_memory, check_sibling_link, check_sibling_compute, check_link_together,
    check_compute_together, check_peers_together;

/* resources.c */
RuleCheck check_spills, check_low_occupancy, check_small_grid;

/* overlap.c */
RuleCheck check_no_overlap;

/* method.c */
RuleCheck check_first_call, check_short_warmup, check_drift, check_few_rounds, check_coarse_values;
