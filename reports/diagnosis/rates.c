#include "reports/diagnosis/rates.h"

#include "reports/findings/kinds.h"

#include <math.h>

/* What stands in for a measurement. docs/causes.md says where each was measured. */
static const double usual_copy_latency_s = 2e-6;
static const double usual_pageable_factor = 6;
static const double usual_both_ways_factor = 1.6;
static const double usual_mapping_share = 0.44; /* of what page faults cost beyond the copy */
static const double usual_pin_s_per_byte = 0.31 / (512 << 20);
static const double empty_kernel_s = 0.9e-6;

static double rate_of(Probes probes, ProbeKind kind, Flow direction) {
    return probe_bandwidth(probes_find(probes, kind, direction));
}

Rates rates_of(Probes probes, const GpuFacts *gpu) {
    Rates rates = {.probes = probes,
                   .link_limit = gpu ? gpu->link_limit : (double)NAN,
                   .upload_rate = rate_of(probes, PROBE_COPY, FLOW_TO_GPU),
                   .download_rate = rate_of(probes, PROBE_COPY, FLOW_FROM_GPU),
                   .both_ways_rate = rate_of(probes, PROBE_COPY, FLOW_BOTH_WAYS),
                   .near_rate = rate_of(probes, PROBE_NEAR_COPY, FLOW_TO_GPU),
                   .far_rate = rate_of(probes, PROBE_FAR_COPY, FLOW_TO_GPU),
                   .launch_s = probes_launch_s(probes, PROBE_QUEUED_LAUNCHES),
                   .graph_node_s = probes_launch_s(probes, PROBE_GRAPH_LAUNCHES)};
    rates.best_rate = fmax(rates.near_rate, fmax(rates.upload_rate, rates.download_rate));
    if (isnan(rates.both_ways_rate)) {
        rates.both_ways_rate =
            usual_both_ways_factor * fmin(rates.best_rate, USUAL_LINK_SHARE * rates.link_limit);
    }
    return rates;
}

double rates_copy_s(const Rates *rates, Engine engine, bool is_pinned, double bytes) {
    Flow direction = engine == ENGINE_UPLOAD ? FLOW_TO_GPU : FLOW_FROM_GPU;
    double time_s = probes_copy_s(rates->probes, direction,
                                  is_pinned ? HOST_BUFFER_PINNED : HOST_BUFFER_PAGEABLE, bytes, true);
    if (!isnan(time_s)) {
        return time_s;
    }
    return is_pinned ? usual_copy_latency_s + bytes / (USUAL_LINK_SHARE * rates->link_limit)
                     : usual_pageable_factor * rates_copy_s(rates, engine, true, bytes);
}

double rates_prefetch_s(const Rates *rates, Engine engine, double bytes, double stalled_s) {
    double copy_s = rates_copy_s(rates, engine, true, bytes);
    return copy_s + usual_mapping_share * (stalled_s - copy_s);
}

double rates_pin_s(double bytes) {
    return bytes * usual_pin_s_per_byte;
}

double rates_graph_gap_s(const Rates *rates) {
    return fmax(0, rates->graph_node_s - empty_kernel_s);
}

bool rates_link_is_slow(const Rates *rates) {
    return at_most((Estimate){.value = rates->best_rate, .low = (double)NAN, .high = (double)NAN}) <
           LEAST_LINK_SHARE * rates->link_limit;
}
