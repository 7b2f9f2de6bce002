/* Where this process runs and allocates: binding through hwloc, and reading it back.
 *
 * Docker forbids binding memory unless the container has CAP_SYS_NICE. Buffers are then placed by first
 * touch: Linux puts a page on the node of the CPU that first writes to it. */
#pragma once

#include "kernels/protocol/message.h"

typedef struct Host Host;

/* Binds the calling thread, so it comes before any other thread and any CUDA call, which inherit
 * the binding. Returns NULL on failure. */
Host *host_open(const Binding *binding, Error *error);
void host_close(Host *host);

/* Returns a cell's own view of the host, which keeps track of its buffers and lives in the arena. NULL where
 * memory may not be bound and first touch cannot stand in, which is a cause to skip the cell. A program that
 * the cell starts allocates by itself. */
Host *host_begin_cell(const Host *host, Arena *arena, bool starts_programs, Error *error);

/* Puts the affinity and the memory policy, as the kernel reports them, into `conditions`. */
void host_record_binding(const Host *host, json_t *conditions);

/* Stand before and after a call that allocates pages and touches them itself, as cudaHostAlloc does. Where
 * pages are placed by first touch, the calling thread runs on their node in between, so it must start no
 * thread. */
void host_visit_node(const Host *host);
void host_leave_node(const Host *host);

/* Where pages are placed by first touch, touches these fresh ones. They must last to the cell's last
 * repetition. */
void host_place_pages(Host *host, void *address, size_t bytes);

/* Adds the NUMA nodes that hold a buffer's pages, where the kernel tells, to "buffer_nodes". */
void host_record_buffer(Host *host, const void *address, size_t bytes, json_t *conditions);

/* Holds the recorded buffers against the binding. Any that lie outside it are a disturbance. Where they were
 * placed by first touch it fails instead, which is a cause to skip the cell. */
bool host_check_buffers(Host *host, json_t *conditions, Disturbance *disturbance, Error *error);

/* Fails if allocating this much could exhaust the host, the cgroup or the bound nodes. */
bool host_check_memory(const Host *host, size_t bytes, Error *error);

typedef struct {
    unsigned *cpus; /* one CPU of each core first, then the cores' other hardware threads */
    size_t cpu_count;
    size_t core_count;
} HostCpus;

/* The CPUs of the affinity. */
bool host_list_cpus(const Host *host, Arena *arena, HostCpus *list, Error *error);

/* Binds the calling thread to one CPU. Returns 0 or an errno value. */
int host_bind_thread(const Host *host, unsigned cpu);
