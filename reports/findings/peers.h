/* Findings on the links between GPUs. Unlike a rule of rules.h, they can be any number. */
#pragma once

#include "reports/analysis/peers.h"
#include "reports/findings/finding.h"

/* Appends to `found`. A GPU or a pair that is slow in several matrices is named for one of them. */
void peers_find(Arena *arena, RunResult run, Findings *found);

/* The normal range that the matrix's fastest pair meets, or what an import lacks to have one. NULL where a
 * finding tells the range, and where there is none. */
const char *peers_remark(Arena *arena, const RunRecord *run, const PeerMatrix *matrix);

/* The rate of the matrix's fastest pair if that is normal for the GPUs' model, else NAN. */
double peers_normal_rate(Arena *arena, const RunRecord *run, const PeerMatrix *matrix);
