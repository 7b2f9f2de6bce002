#include "reports/findings/peer_group.h"

#include "reports/findings/kinds.h"

#include <math.h>

const Traits *group_traits(const PeerGroup *group) {
    return &group->matrix->sample->record->traits;
}

const CellResult *group_cell(const PeerGroup *group, size_t row, size_t column) {
    return peer_cell(group->matrix, group->rows[row], group->rows[column]);
}

static bool has_row(const PeerGroup *group, size_t row) {
    for (size_t column = 0; column < group->matrix->size; column++) {
        if (peer_cell(group->matrix, group->rows[row], column)) {
            return true;
        }
    }
    return false;
}

/* Tools leave out the pairs that have no peer access, and gpuexp skips them. A row that was not pasted tells
 * nothing. */
double group_rate(const PeerGroup *group, size_t row, size_t column) {
    const CellResult *cell = group_cell(group, row, column);
    bool has_no_access =
        cell ? cell->record->status == CELL_SKIPPED : group->run->origin && has_row(group, row);
    return has_no_access ? 0 : peer_value(group->matrix, group->rows[row], group->rows[column]);
}

void group_keep(const PeerGroup *group, NamedFindings *named, const char *key, Finding finding) {
    finding.experiment = group->experiment;
    finding.resource = RESOURCE_PEER_LINK;
    if (group->matrix->settings) {
        finding.measured =
            arena_printf(group->arena, "With %s: %s", group->matrix->settings, finding.measured);
    }
    size_t index = text_set_add(group->arena, &named->keys, key);
    if (index == named->findings.count) {
        *ARENA_PUSH(group->arena, named->findings.items, named->findings.count) = finding;
    } else if (finding.severity > named->findings.items[index].severity) {
        named->findings.items[index] = finding;
    }
}

static void read_rates(PeerGroup *group) {
    size_t count = group->count;
    group->rates = ARENA_NEW(group->arena, double, count *count);
    for (size_t row = 0; row < count; row++) {
        for (size_t column = 0; column < count; column++) {
            group->rates[row * count + column] = group_rate(group, row, column);
            group->is_partial |= row != column && isnan(group->rates[row * count + column]);
        }
    }
}

/* GPUs without a name count as one model. */
static PeerGroups groups_by_model(PeerGroup whole) {
    Arena *arena = whole.arena;
    size_t size = whole.matrix->size;
    TextSet models = {0};
    size_t *model_of = ARENA_NEW(arena, size_t, size);
    whole.gpus = ARENA_NEW(arena, const GpuFacts *, size);
    for (size_t row = 0; row < size; row++) {
        const GpuFacts *gpu = facts_gpu_with_index(whole.run->machine, whole.matrix->gpus[row]);
        whole.gpus[row] = gpu ? gpu : mapping_new(arena, &gpu_facts_mapping);
        model_of[row] = text_set_add(arena, &models, whole.gpus[row]->name);
    }
    PeerGroups groups = {0};
    for (size_t model = 0; model < models.count; model++) {
        PeerGroup group = whole;
        group.rows = ARENA_NEW(arena, size_t, size);
        for (size_t row = 0; row < size; row++) {
            if (model_of[row] == model) {
                group.rows[group.count++] = row;
            }
        }
        read_rates(&group);
        *ARENA_PUSH(arena, groups.items, groups.count) = group;
    }
    return groups;
}

/* Small copies measure the time to start one. A tool that does not print its size uses a large one. */
static bool is_fit_to_judge(const PeerMatrix *matrix) {
    const CellResult *cell = matrix->sample;
    size_t size_bytes = cell->record->traits.size_bytes;
    return cell->metrics->record->traits.role == ROLE_BANDWIDTH &&
           (size_bytes == 0 || size_bytes >= LARGE_COPY_BYTES);
}

PeerGroups peer_groups(PeerGroup whole) {
    return is_fit_to_judge(whole.matrix) ? groups_by_model(whole) : (PeerGroups){0};
}
