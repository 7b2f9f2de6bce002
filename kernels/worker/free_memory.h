/* How much more memory this process can use before the kernel's OOM killer wakes. */
#pragma once

#include <stddef.h>

typedef struct {
    double bytes; /* INFINITY if nothing tells */
    const char
        *where; /* the tightest bound: "on this machine", "in this cgroup", "on the bound NUMA nodes" */
} FreeMemory;

/* `root` stands before /proc and /sys, and is "" outside tests. `nodes` are those that memory is
 * bound to, if any. Cached files count as free. */
FreeMemory free_memory(const char *root, const unsigned *nodes, size_t node_count);
