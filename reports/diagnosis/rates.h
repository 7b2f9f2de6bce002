/* What the machine can do for a program's operations: its probes or, without them, what is usual. */
#pragma once

#include "model/probes.h"
#include "reports/diagnosis/schedule.h"

/* The share of a link's rate that healthy machines reach with large pinned copies. */
#define USUAL_LINK_SHARE 0.8

/* A figure that is unknown is NAN. */
typedef struct {
    Probes probes;
    double link_limit;
    double upload_rate; /* of large pinned copies */
    double download_rate;
    double both_ways_rate; /* of the two directions together */
    double near_rate;      /* on the GPU's NUMA node */
    double far_rate;
    double best_rate; /* in one direction */
    double launch_s;  /* from one empty kernel to the next, launched one by one */
    double graph_node_s;
} Rates;

/* `gpu` may be NULL. */
Rates rates_of(Probes probes, const GpuFacts *gpu);

/* How long one copy holds its engine. NAN if neither a probe nor the link's limit tells. */
double rates_copy_s(const Rates *rates, Engine engine, bool is_pinned, double bytes);

/* How long it takes to prefetch managed memory, and to map it on the other side. Hosts differ far more in
 * mapping than in copying, so that part follows the time that the same bytes took by page faults. */
double rates_prefetch_s(const Rates *rates, Engine engine, double bytes, double stalled_s);

/* How long it takes to pin that much memory. */
double rates_pin_s(double bytes);

/* The time between two kernels of a graph. */
double rates_graph_gap_s(const Rates *rates);

/* Whether the probes show a link that is far slower than it should be. */
bool rates_link_is_slow(const Rates *rates);
