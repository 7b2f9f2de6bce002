#include "model/traits.h"

static const char *const resources[] = {[RESOURCE_HOST_LINK] = "host_link",
                                        [RESOURCE_PEER_LINK] = "peer_link",
                                        [RESOURCE_DEVICE_MEMORY] = "device_memory",
                                        [RESOURCE_HOST_MEMORY] = "host_memory",
                                        [RESOURCE_COMPUTE] = "compute"};

static const char *const flows[] = {
    [FLOW_TO_GPU] = "to_gpu", [FLOW_FROM_GPU] = "from_gpu", [FLOW_BOTH_WAYS] = "both_ways"};

static const char *const host_buffers[] = {
    [HOST_BUFFER_PAGEABLE] = "pageable", [HOST_BUFFER_PINNED] = "pinned", [HOST_BUFFER_OTHER] = "other"};

static const char *const cached_parts[] = {[CACHED_PART] = "part", [CACHED_ALL] = "all"};

static const char *const probes[] = {
    [PROBE_COPY] = "copy",
    [PROBE_QUEUED_COPIES] = "queued_copies",
    [PROBE_NEAR_COPY] = "near_copy",
    [PROBE_FAR_COPY] = "far_copy",
    [PROBE_LAUNCH] = "launch",
    [PROBE_QUEUED_LAUNCHES] = "queued_launches",
    [PROBE_GRAPH_LAUNCHES] = "graph_launches",
    [PROBE_DEVICE_MEMORY] = "device_memory",
};

static const char *const timers[] = {
    [TIMED_BY_EVENTS] = "events", [TIMED_BY_HOST] = "host", [TIMED_BY_CUPTI] = "cupti"};

static const Mapping pair_mapping = MAPPING(GpuPair, MAP_WHOLE(GpuPair, first), MAP_WHOLE(GpuPair, second));

#define MAP_ASPECT(key, aspect) MAP_AS(key, MEMBER_TEXT, Traits, parameters[aspect], const char *)

const Mapping traits_mapping = MAPPING(
    Traits, MAP_CHOICE(Traits, resource, resources), MAP_CHOICE(Traits, direction, flows),
    MAP_CHOICE(Traits, host_buffer, host_buffers), MAP_BOOL(Traits, best_case), MAP_TEXT(Traits, arithmetic),
    MAP_BOOL(Traits, sustained), MAP_COUNT(Traits, size_bytes), MAP_BOOL(Traits, cold_cache),
    MAP_BOOL(Traits, first_pass), MAP_COUNT(Traits, streams), MAP_COUNT(Traits, chunks),
    MAP_BOOL(Traits, default_stream), MAP_CHOICE(Traits, cached, cached_parts),
    MAP_BOOL(Traits, blocking_launches), MAP_BOOL(Traits, checks_baseline), MAP_TEXT(Traits, product),
    MAP_BOOL(Traits, cannot_run), MAP_TEXT(Traits, trace_range), MAP_CHOICE(Traits, probe, probes),
    MAP_CHOICE(Traits, timed_by, timers), MAP_ASPECT("timer_by", ASPECT_TIMER),
    MAP_STRUCT(Traits, pair, pair_mapping), MAP_BOOL(Traits, through_host), MAP_BOOL(Traits, beside_others),
    MAP_BOOL(Traits, vacant), MAP_ASPECT("size_by", ASPECT_SIZE),
    MAP_ASPECT("direction_by", ASPECT_DIRECTION), MAP_ASPECT("host_buffer_by", ASPECT_HOST_BUFFER),
    MAP_ASPECT("streams_by", ASPECT_STREAMS), MAP_ASPECT("default_stream_by", ASPECT_DEFAULT_STREAM),
    MAP_ASPECT("cold_cache_by", ASPECT_COLD_CACHE), MAP_ASPECT("jit_cache_by", ASPECT_JIT_CACHE),
    MAP_ASPECT("grid_by", ASPECT_GRID), MAP_TEXT(Traits, activity),
    MAP_ASPECT("activity_by", ASPECT_ACTIVITY));

static const char *const roles[] = {
    [ROLE_BANDWIDTH] = "bandwidth",
    [ROLE_FLOP_RATE] = "flop_rate",
    [ROLE_TOTAL_TIME] = "total_time",
    [ROLE_LATENCY] = "latency",
    [ROLE_EVENT_TIME] = "event_time",
    [ROLE_WALL_TIME] = "wall_time",
    [ROLE_LAUNCH_TIME] = "launch_time",
    [ROLE_FIRST_CALL] = "first_call",
    [ROLE_STARTUP_STAGE] = "startup_stage",
    [ROLE_PLAN_STAGE] = "plan_stage",
    [ROLE_COPY_STAGE] = "copy_stage",
    [ROLE_COMPUTE_STAGE] = "compute_stage",
    [ROLE_FRAME_RATE] = "frame_rate",
    [ROLE_FREE_COPY_GAIN] = "free_copy_gain",
    [ROLE_COPIES_ALONE] = "copies_alone",
    [ROLE_KERNELS_ALONE] = "kernels_alone",
    [ROLE_IDEAL_TIME] = "ideal_time",
    [ROLE_SERIAL_TIME] = "serial_time",
    [ROLE_OVERLAP] = "overlap",
    [ROLE_SLOWDOWN] = "slowdown",
    [ROLE_SM_USE] = "sm_use",
    [ROLE_DRAM_USE] = "dram_use",
    [ROLE_L1_HIT_RATE] = "l1_hit_rate",
    [ROLE_L2_HIT_RATE] = "l2_hit_rate",
    [ROLE_STALL_SHARE] = "stall_share",
};

static const char *const showings[] = {[SHOWN_NEVER] = "never", [SHOWN_UNDER_CELL] = "under_cell"};

static const char *const bounds[] = {[BOUND_COMPUTE] = "compute", [BOUND_MEMORY] = "memory"};

#define MAP_ROOFLINE(member) MAP_AS(#member, MEMBER_AMOUNT, MetricTraits, roofline.member, double)

const Mapping metric_traits_mapping =
    MAPPING(MetricTraits, MAP_CHOICE(MetricTraits, role, roles), MAP_COUNT(MetricTraits, stage),
            MAP_TEXT(MetricTraits, stage_name), MAP_CHOICE(MetricTraits, shown, showings),
            MAP_AMOUNT(MetricTraits, printed_unit), MAP_ROOFLINE(compute_peak), MAP_ROOFLINE(memory_peak),
            MAP_ROOFLINE(intensity), MAP_NAMED("bound", MEMBER_CHOICE, MetricTraits, roofline.bound, bounds));
