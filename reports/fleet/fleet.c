#include "reports/fleet/fleet.h"

#include "base/json.h"
#include "base/median.h"
#include "base/text.h"
#include "base/text_set.h"
#include "base/units.h"
#include "reports/analysis/walk.h"
#include "reports/findings/findings.h"
#include "reports/findings/kinds.h"
#include "reports/fleet/outliers.h"
#include "reports/fleet/suspects.h"
#include "reports/wording/wording.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CELLS_SHOWN = 5 }; /* of one node */

/* One node's latest figure for a cell. */
typedef struct {
    size_t node;
    const RunRecord *run;
    const ExperimentRecord *experiment;
    const ComparisonRecord *comparison;
    const CellRecord *cell;
    Estimate estimate;
} Reading;

/* One cell on the nodes of one group. */
typedef struct {
    TextSet hosts;
    Reading *readings; /* one for each host */
} SharedCell;

typedef struct {
    const Reading *reading;
    double median;
    double peers_link_width;
} Lag;

typedef struct {
    const char *host;
    size_t group;
    const RunRecord *latest;
    bool judged;
    Lag *lags; /* the largest first */
    size_t lag_count;
} Node;

typedef struct {
    const char *hardware;
    const char **hosts;
    size_t count;
    size_t judged;
    size_t behind;
} Group;

typedef struct {
    Arena *arena;
    TextSet group_keys;
    TextSet node_keys;
    TextSet shared_keys;
    Group *groups;
    Node *nodes;
    SharedCell *shared_cells;
    TextSet cell_keys;        /* every distinct cell, across all groups */
    const char **first_hosts; /* for each of those cells, the first host that measured it */
    bool hosts_share_a_cell;
} Fleet;

/* Nodes with the same description are compared with each other. It holds the models and numbers of GPUs and
 * cores, but not the link or the amount of memory, because those may be the fault. */
static const char *describe_hardware(Arena *arena, const MachineFacts *machine) {
    const char *text = NULL;
    for (size_t i = 0, alike = 1; i < machine->gpu_count; i++, alike++) {
        const char *name = machine->gpus[i].name;
        if (i + 1 == machine->gpu_count || !text_equal(name, machine->gpus[i + 1].name)) {
            text =
                text_append(arena, text, ", ", arena_printf(arena, "%zu × %s", alike, name ? name : "GPU"));
            alike = 0;
        }
    }
    double cores = fmax(machine->cores, 0);
    return text_append(arena, text, ", ",
                       arena_printf(arena, "%.0f core%s of %s", cores, cores == 1 ? "" : "s",
                                    machine->cpu ? machine->cpu : "an unknown CPU"));
}

static size_t enrol_node(Fleet *fleet, const RunRecord *run) {
    Arena *arena = fleet->arena;
    const char *hardware = describe_hardware(arena, run->machine);
    size_t group_count = fleet->group_keys.count;
    size_t group = text_set_add(arena, &fleet->group_keys, hardware);
    if (group == group_count) {
        ARENA_PUSH(arena, fleet->groups, group_count)->hardware = hardware;
    }
    size_t node_count = fleet->node_keys.count;
    size_t node = text_set_add(arena, &fleet->node_keys, arena_printf(arena, "%zu %s", group, run->host));
    if (node == node_count) {
        *ARENA_PUSH(arena, fleet->nodes, node_count) = (Node){.host = run->host, .group = group};
        *ARENA_PUSH(arena, fleet->groups[group].hosts, fleet->groups[group].count) = run->host;
    }
    return node;
}

static size_t enrol_cell(Fleet *fleet, const Reading *reading) {
    Arena scratch = {0};
    const CellRecord *cell = reading->cell;
    const json_t *key = arena_json(
        &scratch, json_pack("[s?s?s?s?s?O?O?O?]", reading->experiment->name, cell->level, cell->workload,
                            cell->metrics->name, summary_names[reading->experiment->method.summary],
                            reading->comparison->context, cell->params, cell->definition));
    size_t count = fleet->cell_keys.count;
    size_t number = text_set_add(fleet->arena, &fleet->cell_keys, json_display(fleet->arena, key));
    arena_clear(&scratch);
    if (number == count) {
        *ARENA_PUSH(fleet->arena, fleet->first_hosts, count) = reading->run->host;
    }
    fleet->hosts_share_a_cell |= !text_equal(fleet->first_hosts[number], reading->run->host);
    return number;
}

static void add_reading(Fleet *fleet, Reading reading) {
    Arena *arena = fleet->arena;
    const char *key =
        arena_printf(arena, "%zu %zu", fleet->nodes[reading.node].group, enrol_cell(fleet, &reading));
    /* The pairs of a node are too many for a second round, so one has to do. */
    if (!(reading.estimate.value > 0 &&
          (isfinite(reading.estimate.high) ||
           (reading.cell->traits.pair && reading.cell->metrics->higher_is_better)))) {
        return;
    }
    size_t count = fleet->shared_keys.count;
    size_t number = text_set_add(arena, &fleet->shared_keys, key);
    SharedCell *shared =
        number == count ? ARENA_PUSH(arena, fleet->shared_cells, count) : &fleet->shared_cells[number];
    count = shared->hosts.count;
    number = text_set_add(arena, &shared->hosts, reading.run->host);
    if (number == count) {
        *ARENA_PUSH(arena, shared->readings, count) = reading;
    } else if (reading.run->started_s >= shared->readings[number].run->started_s) {
        shared->readings[number] = reading;
    }
}

static void add_run(Fleet *fleet, const RunRecord *run) {
    Arena scratch = {0};
    size_t node = enrol_node(fleet, run);
    const RunRecord *latest = fleet->nodes[node].latest;
    fleet->nodes[node].latest = latest && latest->started_s > run->started_s ? latest : run;
    size_t count = 0;
    const Stop *stops = walk_run(&scratch, run, &count);
    for (size_t s = 0; s < count; s++) {
        const ComparisonResult *result = &stops[s].result;
        for (const CellResult *cell = result->cells; cell < result->cells + result->record->cell_count;
             cell++) {
            if (has_full_figure(cell)) {
                add_reading(fleet, (Reading){node, run, stops[s].experiment, result->record, cell->record,
                                             main_outcome(cell)->estimate});
            }
        }
    }
    arena_clear(&scratch);
}

/* In the first round; NAN where it is unknown. */
static double link_width(const Reading *reading) {
    json_t *conditions = cell_conditions(reading->cell, 0);
    double width = json_number_at(conditions, "link_width");
    json_decref(conditions);
    return width;
}

static double size_of(const Lag *lag) {
    return fabs(log(lag->reading->estimate.value / lag->median));
}

static void add_lag(Arena *arena, Node *node, Lag lag) {
    Lag *last = ARENA_PUSH(arena, node->lags, node->lag_count);
    *last = lag;
    if (size_of(last) > size_of(node->lags)) {
        *last = node->lags[0];
        node->lags[0] = lag;
    }
}

/* Without intervals the noise is unknown, so a node must be as far behind as a GPU behind its siblings. */
static double find_far_outliers(Arena *arena, const Estimate *estimates, size_t count, bool *behind) {
    double *values = ARENA_NEW(arena, double, count);
    for (size_t i = 0; i < count; i++) {
        values[i] = estimates[i].value;
    }
    double middle = median(values, count);
    for (size_t i = 0; i < count; i++) {
        behind[i] = at_most(estimates[i]) < LEAST_SHARE_OF_SIBLINGS * middle;
    }
    return middle;
}

static void judge(Fleet *fleet, const SharedCell *shared, size_t test_count) {
    Arena scratch = {0};
    size_t count = shared->hosts.count;
    const Reading *readings = shared->readings;
    Estimate *estimates = ARENA_NEW(&scratch, Estimate, count);
    bool *behind = ARENA_NEW(&scratch, bool, count);
    bool have_intervals = true;
    for (size_t i = 0; i < count; i++) {
        estimates[i] = readings[i].estimate;
        have_intervals &= isfinite(estimates[i].high);
    }
    double middle = !have_intervals
                        ? find_far_outliers(&scratch, estimates, count, behind)
                        : fleet_find_outliers(estimates, count, readings->cell->metrics->higher_is_better,
                                              readings->experiment->method.tolerance, test_count, behind);
    size_t typical = 0;
    for (size_t i = 0; i < count; i++) {
        typical = fabs(estimates[i].value - middle) < fabs(estimates[typical].value - middle) ? i : typical;
    }
    for (size_t i = 0; i < count; i++) {
        Node *node = &fleet->nodes[readings[i].node];
        fleet->groups[node->group].judged += !node->judged;
        node->judged = true;
        if (behind[i]) {
            fleet->groups[node->group].behind += node->lag_count == 0;
            add_lag(fleet->arena, node, (Lag){&readings[i], middle, link_width(&readings[typical])});
        }
    }
    arena_clear(&scratch);
}

static const char *describe_lag(Arena *arena, const Lag *lag) {
    const Reading *reading = lag->reading;
    const char *name = reading->experiment->name;
    const char *context = wording_settings(arena, reading->comparison->context);
    name = reading->cell->level ? text_append(arena, name, ", ", reading->cell->level) : name;
    name = context ? text_append(arena, name, ", ", context) : name;
    const char *unit = reading->cell->metrics->unit;
    return arena_printf(arena, "%s; the median is %s.",
                        wording_estimate(arena, name, reading->estimate, unit),
                        units_format(arena, lag->median, unit));
}

static void add_outlier(Document *document, const Node *node) {
    Arena *arena = document->arena;
    const Lag *worst = node->lags;
    const MetricRecord *metric = worst->reading->cell->metrics;
    double ratio = worst->reading->estimate.value / worst->median;
    double width = link_width(worst->reading);
    DOCUMENT_PRINTF(document, BLOCK_ALARM,
                    metric->higher_is_better ? "Alarm: %s reaches %s of its peers' %s%s."
                                             : "Alarm: %s has %s times its peers' %s%s.",
                    node->host, (metric->higher_is_better ? wording_percent : wording_ratio)(arena, ratio),
                    metric->name,
                    width < worst->peers_link_width
                        ? arena_printf(arena, "; its link trained at x%.0f, and theirs at x%.0f", width,
                                       worst->peers_link_width)
                        : "");
    for (size_t i = 0; i < node->lag_count && i < MOST_CELLS_SHOWN; i++) {
        document_add(document, BLOCK_ITEM, describe_lag(arena, &node->lags[i]));
    }
    if (node->lag_count > MOST_CELLS_SHOWN) {
        DOCUMENT_PRINTF(document, BLOCK_ITEM, "And %zu more.", node->lag_count - MOST_CELLS_SHOWN);
    }
    Findings findings = findings_of_run(arena, analyse_run(arena, worst->reading->run));
    for (size_t i = 0; i < findings.count && findings.items[i].severity == SEVERITY_ALARM; i++) {
        DOCUMENT_PRINTF(document, BLOCK_ITEM, "%s: %s %s", findings.items[i].title,
                        findings.items[i].measured, findings.items[i].next_step);
    }
}

static int by_name(const void *a, const void *b) {
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

static Suspects find_suspects(const Fleet *fleet) {
    Arena *arena = fleet->arena;
    Suspects suspects = {0};
    for (const Node *node = fleet->nodes; node < fleet->nodes + fleet->node_keys.count; node++) {
        Shortfall *shortfalls = ARENA_NEW(arena, Shortfall, node->lag_count);
        for (size_t i = 0; i < node->lag_count; i++) {
            const Reading *reading = node->lags[i].reading;
            shortfalls[i] = (Shortfall){reading->run, reading->experiment, reading->cell,
                                        reading->estimate.value, node->lags[i].median};
        }
        Arena scratch = {0};
        Findings findings = findings_of_run(arena, analyse_run(&scratch, node->latest));
        arena_clear(&scratch);
        suspects_of_node(arena, node->host, findings, shortfalls, node->lag_count, &suspects);
    }
    return suspects;
}

static void add_groups(Document *document, const Fleet *fleet) {
    Arena *arena = document->arena;
    size_t judged = 0;
    size_t behind = 0;
    document_add(document, BLOCK_CAPTION, "Groups of like nodes:");
    document_add_table(document, "lrrrl");
    DOCUMENT_ROW(document, "hardware", "nodes", "judged", "behind", "names");
    for (const Group *group = fleet->groups; group < fleet->groups + fleet->group_keys.count; group++) {
        qsort(group->hosts, group->count, sizeof *group->hosts, by_name);
        DOCUMENT_ROW(document, group->hardware, arena_printf(arena, "%zu", group->count),
                     arena_printf(arena, "%zu", group->judged), arena_printf(arena, "%zu", group->behind),
                     wording_list(arena, group->hosts, group->count));
        judged += group->judged;
        behind += group->behind;
    }
    if (judged < fleet->node_keys.count) {
        DOCUMENT_PRINTF(
            document, BLOCK_PARAGRAPH,
            "A node is judged where at least %d like nodes have two rounds or more of the same cell.",
            FLEET_MIN_NODES);
    }
    document_add(document, BLOCK_ANSWER,
                 judged && !behind ? "No node is clearly worse than its peers." : NULL);
}

size_t *fleet_compose(Document *document, const RunRecord *runs, size_t run_count) {
    Fleet fleet = {.arena = document->arena};
    for (const RunRecord *run = runs; run < runs + run_count; run++) {
        if (run->host && !run->origin) {
            add_run(&fleet, run);
        }
    }
    size_t *alarms = ARENA_NEW(document->arena, size_t, run_count);
    if (!fleet.hosts_share_a_cell) {
        return alarms;
    }
    size_t test_count = 0;
    for (size_t i = 0; i < fleet.shared_keys.count; i++) {
        test_count += fleet.shared_cells[i].hosts.count;
    }
    for (size_t i = 0; i < fleet.shared_keys.count; i++) {
        if (fleet.shared_cells[i].hosts.count >= FLEET_MIN_NODES) {
            judge(&fleet, &fleet.shared_cells[i], test_count);
        }
    }
    document_add(document, BLOCK_SECTION, "Fleet");
    for (size_t i = 0; i < fleet.node_keys.count; i++) {
        if (fleet.nodes[i].lag_count) {
            alarms[fleet.nodes[i].lags->reading->run - runs] = document->count;
            add_outlier(document, &fleet.nodes[i]);
        }
    }
    suspects_compose(document, find_suspects(&fleet));
    add_groups(document, &fleet);
    return alarms;
}
