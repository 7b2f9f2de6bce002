/* The kinds of figures by which a machine may be judged, and what they must reach. A figure of any other
 * kind may be slow by design. */
#pragma once

#include "reports/findings/evidence.h"

/* Healthy links reach 70 to 90% of their rate, and with half their lanes at most 45%. */
#define LEAST_LINK_SHARE 0.55
/* Healthy memory reaches 65% of its peak with inline ECC, and else 80 to 95%. */
#define LEAST_MEMORY_SHARE 0.5
#define LEAST_OVERLAP 0.3

/* A transfer from host to GPU or back. */
FigureTest is_one_way;

/* A transfer by a copy engine, from or to page-locked memory. */
FigureTest is_direct;

/* A transfer whose fixed cost no longer counts. */
FigureTest is_large;

/* All three, and not from another NUMA node: the link's best case. */
FigureTest fills_link, fills_link_inward, fills_link_outward;

/* A copy or a kernel with its default tuning, over large arrays of the GPU. */
FigureTest fills_device_memory;

/* The `memory` workload on all the cores that it was given. */
FigureTest fills_host_memory;

/* Laptops trade lanes, clocks and cooling for size, so what is a fault elsewhere is none there. */
FigureTest is_on_laptop;

/* Why a figure of `overlap` need not overlap, as a clause; NULL if it should. */
const char *overlap_obstacle(const RunRecord *run, const Figure *figure);
