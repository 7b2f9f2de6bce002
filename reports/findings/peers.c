#include "reports/findings/peers.h"

#include "base/text.h"
#include "base/units.h"
#include "reports/findings/judgement.h"
#include "reports/findings/peer_group.h"
#include "reports/wording/wording.h"

#include <math.h>

/* From this rate on, which is the A100's, boards of more than four GPUs have switches. */
static const double least_switched_rate = 300e9;

/* The least NVLink rate that the fastest of these pairs has on any board, or NAN. Boards of four share a
 * GPU's links among three peers. In the older meshes neighbours have one of up to six, and two GPUs may be
 * none. */
static double least_wired_rate(const Card *card, size_t gpu_count) {
    if (!card || !card->module) {
        return (double)NAN;
    }
    if (card->nvlink_rate >= least_switched_rate) {
        return card->nvlink_rate / (gpu_count > 4 ? 1 : 3);
    }
    return gpu_count > 2 ? card->nvlink_rate / 6 : (double)NAN;
}

/* The fastest figure between two GPUs or the slowest, or 0. */
static Estimate extreme_of(const PeerGroup *group, bool slowest) {
    Estimate extreme = {0};
    for (size_t i = 0; i < group->count * group->count; i++) {
        size_t row = i / group->count;
        size_t column = i % group->count;
        double rate = row == column ? 0 : group_rate(group, row, column);
        if (rate > 0 && (extreme.value == 0 || (rate < extreme.value) == slowest)) {
            extreme = main_outcome(group_cell(group, row, column))->estimate;
        }
    }
    return extreme;
}

/* Whether the copies are of the kind that the normal ranges are made of. */
static bool has_range(const PeerGroup *group) {
    const Traits *traits = group_traits(group);
    return !group->is_partial && traits->best_case && !traits->through_host &&
           traits->direction != FLOW_BOTH_WAYS && extreme_of(group, false).value > 0;
}

/* A pair set against the links that the model has. */
typedef struct {
    const char *which; /* "fastest" or "slowest" */
    Estimate estimate;
    NormalRange range;
    bool is_nvlink;
    Judgement judgement;
} PairStanding;

static PairStanding standing_of(const PeerGroup *group, bool slowest) {
    const GpuFacts *gpu = group->gpus[group->rows[0]];
    double wired = least_wired_rate(gpu->card, group->count);
    PairStanding standing = {slowest ? "slowest" : "fastest", extreme_of(group, slowest),
                             .is_nvlink = !isnan(wired)};
    standing.range = standing.is_nvlink ? normal_for_nvlink(group->run->machine, gpu, wired)
                                        : normal_for_link(group->run->machine, gpu, NORM_PCIE_PEER);
    /* A bridge passes the rate of PCIe, and has no range. */
    if (has_range(group) && standing.range.norm &&
        (standing.is_nvlink || standing.estimate.value <= standing.range.limit)) {
        standing.judgement = judgement_of(standing.estimate, standing.range);
    }
    return standing;
}

static const char *tell_standing(const PeerGroup *group, PairStanding standing) {
    Arena *arena = group->arena;
    const char *name = group->gpus[group->rows[0]]->name;
    return arena_printf(arena, "The %s pair%s%s reached %s. Normal for the %s that %s is %s.", standing.which,
                        name ? " of " : "", name ? name : "",
                        units_format(arena, standing.estimate.value, "B/s"),
                        units_format(arena, standing.range.limit, "B/s"),
                        standing.is_nvlink          ? "NVLink gives a pair at least"
                        : standing.range.is_assumed ? "the card's own PCIe link carries"
                                                    : "its PCIe link carries",
                        normal_range_text(arena, standing.range, "B/s"));
}

static void tell_links(const PeerGroup *group, PairStanding standing, const char *title,
                       NamedFindings *named) {
    Finding finding = {
        standing.is_nvlink ? "nvlink_slow" : "pcie_peers_slow", title,
        standing.judgement == JUDGEMENT_FAULTY ? SEVERITY_ALARM : SEVERITY_INFORMATION,
        .measured = tell_standing(group, standing),
        .brief = wording_against(group->arena, standing.estimate.value, standing.range.from, "B/s")};
    if (standing.is_nvlink) {
        finding.suspected =
            "NVLink is down or switched off, so that copies take PCIe, or its switches are not set up.";
        finding.next_step =
            "Read the links' state with `nvidia-smi nvlink -s`, and check that `nvidia-fabricmanager` runs.";
    } else {
        finding.suspected =
            "Slots with fewer lanes, a way across two sockets, or an IOMMU or ACS that sends the "
            "copies through the CPU.";
        finding.next_step =
            "Read the ways between the GPUs with `nvidia-smi topo -m`, and their links under load "
            "with `nvidia-smi -q`.";
    }
    group_keep(group, named, "all", finding);
}

/* Where all or half of the links are slow none stands out, and only the model tells. Switches give every pair
 * the same rate, so on such a board no design explains a slow one. */
static void judge_by_model(const PeerGroup *group, bool has_odd_one, NamedFindings *named) {
    const Card *card = group->gpus[group->rows[0]]->card;
    PairStanding fastest = standing_of(group, false);
    PairStanding slowest = standing_of(group, true);
    bool has_switches = fastest.is_nvlink && fastest.range.limit == card->nvlink_rate;
    if (fastest.judgement >= JUDGEMENT_LOW) {
        tell_links(group, fastest, "All links between the GPUs are slow", named);
    } else if (has_switches && !has_odd_one && slowest.judgement == JUDGEMENT_FAULTY) {
        tell_links(group, slowest, "Many links between the GPUs are slow", named);
    }
}

static void judge_matrix(PeerGroup whole, NamedFindings *named) {
    PeerGroups groups = peer_groups(whole);
    for (size_t i = 0; i < groups.count; i++) {
        judge_by_model(&groups.items[i], judge_by_pattern(&groups.items[i], named), named);
    }
}

double peers_normal_rate(Arena *arena, const RunRecord *run, const PeerMatrix *matrix) {
    PeerGroups groups = peer_groups((PeerGroup){arena, run, .matrix = matrix});
    double rate = (double)NAN;
    for (size_t i = 0; i < groups.count; i++) {
        PairStanding standing = standing_of(&groups.items[i], false);
        rate = standing.judgement == JUDGEMENT_NORMAL ? fmax(rate, standing.estimate.value) : rate;
    }
    return rate;
}

const char *peers_remark(Arena *arena, const RunRecord *run, const PeerMatrix *matrix) {
    PeerGroups groups = peer_groups((PeerGroup){arena, run, .matrix = matrix});
    const char *text = NULL;
    for (size_t i = 0; i < groups.count; i++) {
        const PeerGroup *group = &groups.items[i];
        PairStanding standing = standing_of(group, false);
        if (standing.judgement == JUDGEMENT_NORMAL) {
            text = text_append(arena, text, " ", tell_standing(group, standing));
        } else if (standing.judgement == JUDGEMENT_NONE && has_range(group) && run->origin &&
                   run->machine->norm_count > 0 && !group->gpus[group->rows[0]]->name) {
            text = text_append(arena, text, " ",
                               "No normal range: the text does not name the GPUs. Import again with --gpu.");
        }
    }
    return text;
}

void peers_find(Arena *arena, RunResult run, Findings *found) {
    NamedFindings named = {0};
    const ExperimentResult *experiment = run.experiments;
    for (size_t s = 0; s < run.record->scenario_count; s++) {
        const ScenarioRecord *scenario = &run.record->scenarios[s];
        for (size_t e = 0; e < scenario->experiment_count; e++, experiment++) {
            PeerMatrices matrices =
                scenario_was_profiled(scenario) ? (PeerMatrices){0} : peer_matrices(arena, experiment);
            for (size_t m = 0; m < matrices.count; m++) {
                judge_matrix((PeerGroup){arena, run.record, experiment->record, .matrix = &matrices.items[m]},
                             &named);
            }
        }
    }
    for (size_t i = 0; i < named.findings.count; i++) {
        *ARENA_PUSH(arena, found->items, found->count) = named.findings.items[i];
    }
}
