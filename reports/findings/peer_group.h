/* The GPUs of one model in one matrix of copies, which the rules on peers judge together. */
#pragma once

#include "base/text_set.h"
#include "reports/analysis/peers.h"
#include "reports/findings/finding.h"

typedef struct {
    Arena *arena;
    const RunRecord *run;
    const ExperimentRecord *experiment;
    const PeerMatrix *matrix;
    const GpuFacts **gpus; /* for each row of the matrix; never NULL */
    size_t *rows;          /* those of the model */
    size_t count;
    double *rates;   /* between those, row by row */
    bool is_partial; /* some pairs were not measured */
} PeerGroup;

typedef struct {
    PeerGroup *items;
    size_t count;
} PeerGroups;

typedef struct {
    TextSet keys;
    Findings findings; /* one for each key */
} NamedFindings;

/* `whole` has its first four members. There are no groups if the matrix is not fit to judge by. */
PeerGroups peer_groups(PeerGroup whole);

const Traits *group_traits(const PeerGroup *group);
const CellResult *group_cell(const PeerGroup *group, size_t row, size_t column);

/* 0 without peer access, and NAN if it was not measured. */
double group_rate(const PeerGroup *group, size_t row, size_t column);

/* An alarm replaces mere information under the same key, and else the first finding stays. */
void group_keep(const PeerGroup *group, NamedFindings *named, const char *key, Finding finding);

/* peer_pattern.c: finds the rows, columns and pairs that break the pattern. Returns whether any stands out.
 */
bool judge_by_pattern(const PeerGroup *group, NamedFindings *named);
