#include "kernels/worker/host.h"

#include "base/json.h"
#include "base/units.h"
#include "kernels/protocol/topology.h"
#include "kernels/worker/free_memory.h"
#include "kernels/worker/numa_maps.h"

#include <errno.h>
#include <unistd.h>

enum { SAMPLED_PAGES = 61 }; /* a prime, so that the samples do not fall in step with interleaved nodes */

#define WAY_OUT "binding memory is forbidden here. In Docker, start the container with --cap-add SYS_NICE"

typedef struct {
    const void *address;
    size_t bytes;
} Range;

struct Host {
    hwloc_topology_t topology;
    hwloc_bitmap_t cpus;  /* read back; empty if unknown */
    hwloc_bitmap_t nodes; /* likewise */
    hwloc_membind_policy_t policy;
    hwloc_bitmap_t wanted_nodes; /* empty if memory is not to be bound */

    bool by_first_touch;      /* the kernel refused to bind memory */
    hwloc_bitmap_t node_cpus; /* the job's CPUs whose first touch meets the binding; may be empty */

    /* Only in the copy that a cell has. */
    Arena *arena;
    Range *placed;
    size_t placed_count;
    bool has_unlocated_buffer;
};

/* Cores and nodes are all that binding needs. But without groups of cores, every node seems to have all CPUs.
 * The caller destroys the topology, also after a failure, unless it is NULL. */
static bool load_topology(hwloc_topology_t *topology, enum hwloc_type_filter_e groups, Error *error) {
    if (topology_init(topology) != 0) {
        *topology = NULL;
        return FAIL(error, "cannot start hwloc: %s", strerror(errno));
    }
    hwloc_topology_set_all_types_filter(*topology, HWLOC_TYPE_FILTER_KEEP_NONE);
    hwloc_topology_set_type_filter(*topology, HWLOC_OBJ_CORE, HWLOC_TYPE_FILTER_KEEP_ALL);
    hwloc_topology_set_type_filter(*topology, HWLOC_OBJ_GROUP, groups);
    /* The x86 component would visit every CPU in turn. */
    hwloc_topology_set_components(*topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
    return hwloc_topology_load(*topology) == 0 ||
           FAIL(error, "cannot read the topology: %s", strerror(errno));
}

/* On any other topology, hwloc does not bind but reports success. */
static bool check_this_system(const Host *host, Error *error) {
    return hwloc_topology_is_thissystem(host->topology) ||
           FAIL(
               error,
               "cannot bind: hwloc's topology is not this system's; unset HWLOC_XMLFILE and HWLOC_SYNTHETIC");
}

static bool bind_cpus(Host *host, const char *list, Error *error) {
    if (hwloc_bitmap_list_sscanf(host->cpus, list) != 0) {
        return FAIL(error, "'%s' is not a list of CPUs", list);
    }
    return hwloc_set_cpubind(host->topology, host->cpus, HWLOC_CPUBIND_THREAD) == 0 ||
           FAIL(error, "cannot bind to CPUs %s: %s", list, strerror(errno));
}

/* The thread's own CPUs are not yet bound, so they are all that the job has. Interleaving has no such CPUs.
 */
static bool choose_first_touch(Host *host, Error *error) {
    host->by_first_touch = true;
    hwloc_topology_t grouped = NULL;
    bool loaded = load_topology(&grouped, HWLOC_TYPE_FILTER_KEEP_STRUCTURE, error);
    unsigned number = (unsigned)hwloc_bitmap_first(host->wanted_nodes);
    hwloc_obj_t node = loaded ? hwloc_get_numanode_obj_by_os_index(grouped, number) : NULL;
    if (node && hwloc_bitmap_weight(host->wanted_nodes) == 1 && topology_node_owns_cpus(grouped, node) &&
        hwloc_get_cpubind(grouped, host->node_cpus, HWLOC_CPUBIND_THREAD) == 0) {
        hwloc_bitmap_and(host->node_cpus, host->node_cpus, node->cpuset);
    }
    if (grouped) {
        hwloc_topology_destroy(grouped);
    }
    return loaded;
}

static bool bind_memory(Host *host, const Binding *binding, Error *error) {
    if (hwloc_bitmap_list_sscanf(host->wanted_nodes, binding->nodes) != 0) {
        return FAIL(error, "'%s' is not a list of NUMA nodes", binding->nodes);
    }
    hwloc_membind_policy_t policy =
        binding->policy == NUMA_BIND ? HWLOC_MEMBIND_BIND : HWLOC_MEMBIND_INTERLEAVE;
    /* Without STRICT, the nodes are only preferred. */
    int flags = HWLOC_MEMBIND_BYNODESET | HWLOC_MEMBIND_THREAD | HWLOC_MEMBIND_STRICT;
    if (hwloc_set_membind(host->topology, host->wanted_nodes, policy, flags) == 0) {
        return true;
    }
    int cause = errno;
    /* With a single node, memory can lie nowhere else anyway. */
    hwloc_const_nodeset_t all = hwloc_topology_get_topology_nodeset(host->topology);
    if (hwloc_bitmap_weight(all) == 1 && hwloc_bitmap_isequal(all, host->wanted_nodes)) {
        return true;
    }
    if (cause != EPERM && cause != ENOSYS) {
        return FAIL(error, "cannot bind memory to NUMA nodes %s: %s", binding->nodes, strerror(cause));
    }
    return choose_first_touch(host, error);
}

static bool apply_binding(Host *host, const Binding *binding, Error *error) {
    bool binds_memory = binding->policy != NUMA_DEFAULT;
    if ((binding->cpus || binds_memory) && !check_this_system(host, error)) {
        return false;
    }
    return (!binds_memory || bind_memory(host, binding, error)) &&
           (!binding->cpus || bind_cpus(host, binding->cpus, error));
}

static void read_binding(Host *host) {
    bool real = hwloc_topology_is_thissystem(host->topology);
    if (!real || hwloc_get_cpubind(host->topology, host->cpus, HWLOC_CPUBIND_THREAD) != 0) {
        hwloc_bitmap_zero(host->cpus);
    }
    int flags = HWLOC_MEMBIND_BYNODESET | HWLOC_MEMBIND_THREAD;
    if (host->by_first_touch) {
        hwloc_bitmap_copy(host->nodes, host->wanted_nodes);
        host->policy = HWLOC_MEMBIND_BIND;
    } else if (!real || hwloc_get_membind(host->topology, host->nodes, &host->policy, flags) != 0) {
        hwloc_bitmap_zero(host->nodes);
    }
}

Host *host_open(const Binding *binding, Error *error) {
    Host *host = calloc(1, sizeof *host);
    if (!host) {
        error_set(error, "out of memory");
        return NULL;
    }
    host->cpus = hwloc_bitmap_alloc();
    host->nodes = hwloc_bitmap_alloc();
    host->wanted_nodes = hwloc_bitmap_alloc();
    host->node_cpus = hwloc_bitmap_alloc();
    if (!load_topology(&host->topology, HWLOC_TYPE_FILTER_KEEP_NONE, error) ||
        !apply_binding(host, binding, error)) {
        host_close(host);
        return NULL;
    }
    read_binding(host);
    return host;
}

void host_close(Host *host) {
    if (!host) {
        return;
    }
    if (host->topology) {
        hwloc_topology_destroy(host->topology);
    }
    hwloc_bitmap_free(host->cpus);
    hwloc_bitmap_free(host->nodes);
    hwloc_bitmap_free(host->wanted_nodes);
    hwloc_bitmap_free(host->node_cpus);
    free(host);
}

/* Whether the thread may run on CPUs whose first touch would miss the binding. */
static bool runs_off_node(const Host *host) {
    return host->by_first_touch && !hwloc_bitmap_isincluded(host->cpus, host->node_cpus);
}

static bool check_first_touch(const Host *host, bool starts_programs, Error *error) {
    if (host->by_first_touch && hwloc_bitmap_iszero(host->node_cpus)) {
        return FAIL(error, "first touch cannot interleave pages or reach a node without CPUs, and " WAY_OUT);
    }
    return !starts_programs || !runs_off_node(host) ||
           FAIL(error, "the program's affinity is not within its NUMA node, and " WAY_OUT);
}

Host *host_begin_cell(const Host *host, Arena *arena, bool starts_programs, Error *error) {
    if (!check_first_touch(host, starts_programs, error)) {
        return NULL;
    }
    Host *own = ARENA_NEW(arena, Host, 1);
    *own = *host;
    own->arena = arena;
    return own;
}

/* If the thread cannot move, its pages lie wrong, which host_check_buffers finds. */
void host_visit_node(const Host *host) {
    if (runs_off_node(host)) {
        hwloc_set_cpubind(host->topology, host->node_cpus, HWLOC_CPUBIND_THREAD);
    }
}

void host_leave_node(const Host *host) {
    if (runs_off_node(host)) {
        hwloc_set_cpubind(host->topology, host->cpus, HWLOC_CPUBIND_THREAD);
    }
}

void host_place_pages(Host *host, void *address, size_t bytes) {
    if (!runs_off_node(host) || bytes == 0) {
        return;
    }
    host_visit_node(host);
    volatile char *pages = address;
    size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    for (size_t offset = 0; offset < bytes; offset += page_bytes) {
        pages[offset] = 0;
    }
    host_leave_node(host);
    *ARENA_PUSH(host->arena, host->placed, host->placed_count) = (Range){address, bytes};
}

static void put_list(json_t *conditions, const char *key, hwloc_const_bitmap_t set) {
    char *list = NULL;
    if (!hwloc_bitmap_iszero(set) && hwloc_bitmap_list_asprintf(&list, set) >= 0) {
        json_put_text(conditions, key, list);
        free(list);
    }
}

void host_record_binding(const Host *host, json_t *conditions) {
    put_list(conditions, "cpus", host->cpus);
    if (!hwloc_bitmap_iszero(host->nodes)) {
        const char *other = host->policy == HWLOC_MEMBIND_INTERLEAVE ? "interleave" : "default";
        const char *bound = host->by_first_touch ? "first_touch" : "bind";
        json_put_text(conditions, "numa_policy", host->policy == HWLOC_MEMBIND_BIND ? bound : other);
        put_list(conditions, "numa_nodes", host->nodes);
    }
}

/* The caller frees the nodes, which are none if the kernel does not tell. */
static hwloc_bitmap_t locate_pages(const Host *host, const void *address, size_t bytes) {
    hwloc_bitmap_t nodes = hwloc_bitmap_alloc();
    hwloc_bitmap_t page_nodes = hwloc_bitmap_alloc();
    bool answered = true;
    for (size_t i = 0; answered && i < SAMPLED_PAGES; i++) {
        const char *byte = (const char *)address + i * bytes / SAMPLED_PAGES;
        answered =
            hwloc_get_area_memlocation(host->topology, byte, 1, page_nodes, HWLOC_MEMBIND_BYNODESET) == 0;
        if (answered) {
            hwloc_bitmap_or(nodes, nodes, page_nodes);
        }
    }
    hwloc_bitmap_free(page_nodes);
    if (!answered) {
        Arena arena = {0};
        NodeList list = numa_maps_locate(&arena, "", (uintptr_t)address, bytes);
        for (size_t i = 0; i < list.count; i++) {
            hwloc_bitmap_set(nodes, list.nodes[i]);
        }
        arena_clear(&arena);
    }
    return nodes;
}

/* The caller frees them. */
static hwloc_bitmap_t recorded_nodes(const json_t *conditions) {
    hwloc_bitmap_t nodes = hwloc_bitmap_alloc();
    const char *list = json_text_at(conditions, "buffer_nodes");
    if (list) {
        hwloc_bitmap_list_sscanf(nodes, list);
    }
    return nodes;
}

void host_record_buffer(Host *host, const void *address, size_t bytes, json_t *conditions) {
    if (!hwloc_topology_is_thissystem(host->topology)) {
        return;
    }
    hwloc_bitmap_t nodes = locate_pages(host, address, bytes);
    hwloc_bitmap_t earlier = recorded_nodes(conditions);
    host->has_unlocated_buffer |= hwloc_bitmap_iszero(nodes);
    hwloc_bitmap_or(nodes, nodes, earlier);
    put_list(conditions, "buffer_nodes", nodes);
    hwloc_bitmap_free(earlier);
    hwloc_bitmap_free(nodes);
}

bool host_check_buffers(Host *host, json_t *conditions, Disturbance *disturbance, Error *error) {
    /* The kernel's NUMA balancing moves pages that are neither bound nor pinned to the CPUs that use them. */
    for (size_t i = 0; i < host->placed_count; i++) {
        host_record_buffer(host, host->placed[i].address, host->placed[i].bytes, conditions);
    }
    hwloc_bitmap_t nodes = recorded_nodes(conditions);
    bool outside =
        !hwloc_bitmap_iszero(host->wanted_nodes) && !hwloc_bitmap_isincluded(nodes, host->wanted_nodes);
    hwloc_bitmap_free(nodes);
    if (!host->by_first_touch) {
        disturbance->causes |= outside ? CAUSE_BIT(CAUSE_MISPLACED_BUFFERS) : 0;
        return true;
    }
    if (outside) {
        return FAIL(error, "the buffers were to lie on NUMA node %d but lie on %s, and " WAY_OUT,
                    hwloc_bitmap_first(host->wanted_nodes), json_text_at(conditions, "buffer_nodes"));
    }
    return !host->has_unlocated_buffer || !runs_off_node(host) ||
           FAIL(error, "the kernel does not tell where the buffers lie, and " WAY_OUT);
}

bool host_check_memory(const Host *host, size_t bytes, Error *error) {
    Arena arena = {0};
    unsigned *nodes = NULL;
    size_t node_count = 0;
    if (host->policy == HWLOC_MEMBIND_BIND) {
        for (int node = hwloc_bitmap_first(host->nodes); node >= 0;
             node = hwloc_bitmap_next(host->nodes, node)) {
            *ARENA_PUSH(&arena, nodes, node_count) = (unsigned)node;
        }
    }
    FreeMemory room = free_memory("", nodes, node_count);
    /* Page tables and the driver need some too. */
    double needed_bytes = 1.03 * (double)bytes;
    bool fits =
        needed_bytes <= room.bytes ||
        FAIL(error, "not enough host memory: the cell needs %s, and %s is free %s; use a smaller size",
             units_format(&arena, needed_bytes, "B"), units_format(&arena, room.bytes, "B"), room.where);
    arena_clear(&arena);
    return fits;
}

/* The core's CPU of that rank among those in the affinity, or -1. */
static int cpu_of_core(const Host *host, hwloc_obj_t core, size_t rank) {
    for (int cpu = hwloc_bitmap_first(core->cpuset); cpu >= 0; cpu = hwloc_bitmap_next(core->cpuset, cpu)) {
        if (hwloc_bitmap_isset(host->cpus, (unsigned)cpu) && rank-- == 0) {
            return cpu;
        }
    }
    return -1;
}

bool host_list_cpus(const Host *host, Arena *arena, HostCpus *list, Error *error) {
    if (!check_this_system(host, error)) {
        return false;
    }
    *list = (HostCpus){0};
    int depth = hwloc_get_type_or_below_depth(host->topology, HWLOC_OBJ_CORE);
    for (size_t rank = 0;; rank++) {
        size_t before = list->cpu_count;
        for (hwloc_obj_t core = hwloc_get_obj_by_depth(host->topology, depth, 0); core;
             core = core->next_cousin) {
            int cpu = cpu_of_core(host, core, rank);
            if (cpu >= 0) {
                *ARENA_PUSH(arena, list->cpus, list->cpu_count) = (unsigned)cpu;
                list->core_count += rank == 0;
            }
        }
        if (list->cpu_count == before) {
            return list->cpu_count > 0 || FAIL(error, "cannot tell which CPUs this process may use");
        }
    }
}

int host_bind_thread(const Host *host, unsigned cpu) {
    hwloc_bitmap_t set = hwloc_bitmap_alloc();
    hwloc_bitmap_only(set, cpu);
    int cause = hwloc_set_cpubind(host->topology, set, HWLOC_CPUBIND_THREAD) == 0 ? 0 : errno;
    hwloc_bitmap_free(set);
    return cause;
}
