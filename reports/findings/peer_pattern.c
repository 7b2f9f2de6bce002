/* The rules on a row, a column or a pair that breaks the pattern of a matrix. */
#include "base/text.h"
#include "base/units.h"
#include "reports/findings/kinds.h"
#include "reports/findings/peer_group.h"
#include "reports/findings/topology.h"
#include "reports/wording/wording.h"

/* Copies through the host also depend on where the driver's buffers lie, so they scatter more. */
static const double gap_through_host = 0.6;
/* The most that PCIe 5 x16 carries one way. */
static const double fastest_pcie_rate = 64e9;
/* Copies to another socket keep a third of their rate or more. */
static const double least_share_across_sockets = 0.25;
/* Fewer GPUs may be a job's part of a mesh, which has no pattern. */
enum { WHOLE_BOARD = 8 };

static bool is_known(const GpuFacts *gpu) {
    return gpu->link && gpu->numa_node >= 0;
}

/* Whether no other GPU has both its link and its socket. */
static bool sits_apart(const PeerGroup *group, const GpuFacts *own) {
    for (size_t i = 0; i < group->count; i++) {
        const GpuFacts *other = group->gpus[group->rows[i]];
        if (other != own && text_equal(other->link, own->link) && other->numa_node == own->numa_node) {
            return false;
        }
    }
    return true;
}

/* How the machine's design could explain the oddity, or NULL if it is a fault. */
static const char *explain_by_design(const PeerGroup *group, const Oddity *odd, double rate) {
    const GpuFacts *gpu = group->gpus[group->rows[odd->gpu]];
    double share = rate > 0 ? rate / odd->usual : 1;
    double ways = group_traits(group)->direction == FLOW_BOTH_WAYS ? 2 : 1;
    bool is_gpu_on_pcie = odd->shape != ODD_PAIR && odd->usual < ways * fastest_pcie_rate;
    bool may_sit_apart =
        is_known(gpu) ? sits_apart(group, gpu) : group->count < 6 && share > least_share_across_sockets;
    bool is_board = group->count >= WHOLE_BOARD;
    const struct {
        bool holds;
        const char *cause;
    } designs[] = {
        {group_traits(group)->through_host,
         "Perhaps no fault: these copies pass through the host's memory, and depend on the socket."},
        {is_gpu_on_pcie && may_sit_apart,
         "Perhaps no fault: it may sit in a narrower slot, or alone on its socket or switch."},
        {group->count <= 3,
         "Perhaps no fault: so few GPUs show no pattern, and a bridge or a switch may join just two."},
        {odd->others_as_slow && !(is_board && odd->usual_peers > 1),
         "Perhaps no fault: other pairs are as slow. A bridge or a switch that the others have is missing "
         "here, or does not work."},
        {odd->others_uneven && odd->keeps_peers && !is_board,
         "Perhaps no fault: these GPUs may be a part of a mesh, in which not all are neighbours."},
    };
    for (size_t i = 0; share >= LEAST_SHARE_BY_DESIGN && i < COUNT_OF(designs); i++) {
        if (designs[i].holds) {
            return designs[i].cause;
        }
    }
    return NULL;
}

static Finding on_gpu(const PeerGroup *group, const Oddity *odd, double rate) {
    Arena *arena = group->arena;
    Flow direction = group_traits(group)->direction;
    bool is_one_way = odd->shape != ODD_GPU && (direction == FLOW_TO_GPU || direction == FLOW_FROM_GPU);
    bool sends = (odd->shape == ODD_ROW) == (direction == FLOW_FROM_GPU);
    Finding finding = {
        "slow_peer", "One GPU's links to its peers are slow",
        .subject = peer_gpu_name(arena, group->run->machine, group->matrix->gpus[group->rows[odd->gpu]]),
        .suspected = "Links of this GPU that are down or have trained badly, or other work on it."};
    const char *copies = !is_one_way ? "Copies between it and"
                         : sends     ? "Copies from it to"
                                     : "Copies to it from";
    const char *line = odd->shape == ODD_GPU ? "row and column" : odd->shape == ODD_ROW ? "row" : "column";
    finding.measured =
        arena_printf(arena, "%s: %s %s peers (its %s) %s, where the others reach %s.", finding.subject,
                     copies, odd->keeps_peers ? "most" : "its", line,
                     rate > 0 ? arena_printf(arena, "reached at most %s", units_format(arena, rate, "B/s"))
                              : "have no figure",
                     units_format(arena, odd->usual, "B/s"));
    return finding;
}

static Finding on_pair(const PeerGroup *group, const Oddity *odd, double rate) {
    Arena *arena = group->arena;
    const double *gpus = group->matrix->gpus;
    const GpuPair pair = {gpus[group->rows[odd->row]], gpus[group->rows[odd->column]]};
    const Traits traits = {.pair = &pair,
                           .direction = odd->both_ways ? FLOW_BOTH_WAYS : group_traits(group)->direction};
    Finding finding = {
        "slow_pair", "The link between two GPUs is slow",
        .subject = peer_name(arena, group->run->machine, &traits),
        .suspected = "A link between the two that is down or has trained badly, or a badly seated bridge."};
    finding.measured = arena_printf(
        arena, "%s: Copies %s, where like pairs reach %s.", finding.subject,
        rate > 0 ? arena_printf(arena, "reached %s", units_format(arena, rate, "B/s")) : "have no figure",
        units_format(arena, odd->usual, "B/s"));
    return finding;
}

/* Without access, some tools copy through the host, and others print no figure. */
static bool lacks_access(const PeerGroup *group, const Oddity *odd) {
    return group_rate(group, odd->row, odd->column) == 0 ||
           (group_cell(group, odd->row, odd->column)->record->traits.through_host &&
            !group_traits(group)->through_host);
}

static void tell(const PeerGroup *group, const Oddity *odd, double gap, NamedFindings *named) {
    Arena *arena = group->arena;
    double rate = group_rate(group, odd->row, odd->column);
    double bound = rate > 0 ? at_most(main_outcome(group_cell(group, odd->row, odd->column))->estimate) : 0;
    /* Without all pairs there is no pattern, and only what no design explains counts. */
    if (!(bound < (group->is_partial ? LEAST_SHARE_BY_DESIGN : gap) * odd->usual) ||
        (group->is_partial && rate == 0)) {
        return;
    }
    Finding finding = odd->shape == ODD_PAIR ? on_pair(group, odd, rate) : on_gpu(group, odd, rate);
    const char *design = explain_by_design(group, odd, rate);
    finding.severity = design ? SEVERITY_INFORMATION : SEVERITY_ALARM;
    finding.suspected = design ? design : finding.suspected;
    finding.next_step =
        "Compare with the wiring in `nvidia-smi topo -m`, and read the links' state and errors with "
        "`nvidia-smi nvlink -s` and `nvidia-smi nvlink -e`.";
    if (lacks_access(group, odd)) {
        finding.title =
            odd->shape == ODD_PAIR ? "Two GPUs have no peer access" : "One GPU has no peer access";
        finding.suspected =
            text_append(arena, "The driver grants no peer access there.", " ", finding.suspected);
    }
    finding.brief = wording_against(arena, rate, odd->usual, "B/s");
    size_t row = group->rows[odd->row];
    size_t column = group->rows[odd->column];
    group_keep(group, named,
               odd->shape != ODD_PAIR
                   ? finding.subject
                   : arena_printf(arena, "%.0f %.0f", group->matrix->gpus[row < column ? row : column],
                                  group->matrix->gpus[row < column ? column : row]),
               finding);
}

bool judge_by_pattern(const PeerGroup *group, NamedFindings *named) {
    double gap = group_traits(group)->through_host ? gap_through_host : LEAST_SHARE_OF_SIBLINGS;
    Oddities odd = topology_oddities(group->arena, (Topology){group->rates, group->count, gap});
    for (size_t i = 0; i < odd.count; i++) {
        tell(group, &odd.items[i], gap, named);
    }
    return odd.count > 0;
}
