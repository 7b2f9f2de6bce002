#include "kernels/worker/free_memory.h"

#include "base/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The two versions of cgroups. */
static const struct CgroupFiles {
    const char *entry; /* what precedes the path in /proc/self/cgroup */
    const char *mount;
    const char *limit;
    const char *usage;
    const char *cache_keys[2];
} cgroup_versions[] = {
    {"\n0::", "/sys/fs/cgroup", "memory.max", "memory.current", {"\nactive_file ", "\ninactive_file "}},
    {":memory:",
     "/sys/fs/cgroup/memory",
     "memory.limit_in_bytes",
     "memory.usage_in_bytes",
     {"\ntotal_active_file ", "\ntotal_inactive_file "}},
};

/* With a newline in front, so that a key can ask for the start of a line. An unreadable file is empty. */
static char *read_lines(Arena *arena, const char *folder, const char *name) {
    Error ignored;
    const char *text = file_read(arena, arena_printf(arena, "%s/%s", folder, name), 1 << 16, NULL, &ignored);
    return arena_printf(arena, "\n%s", text ? text : "");
}

/* NAN if the key is missing or no number follows it, as in "max". */
static double number_after(const char *text, const char *key) {
    const char *found = strstr(text, key);
    if (!found) {
        return NAN;
    }
    char *end = NULL;
    double number = strtod(found + strlen(key), &end);
    return end == found + strlen(key) ? (double)NAN : number;
}

static double free_in_folder(Arena *arena, const char *folder, const struct CgroupFiles *files) {
    double limit = number_after(read_lines(arena, folder, files->limit), "\n");
    double usage = number_after(read_lines(arena, folder, files->usage), "\n");
    const char *statistics = read_lines(arena, folder, "memory.stat");
    double cache =
        number_after(statistics, files->cache_keys[0]) + number_after(statistics, files->cache_keys[1]);
    return limit - fmax(usage - fmax(cache, 0), 0);
}

/* Every ancestor's limit holds too. */
static double free_in_cgroup(Arena *arena, const char *root, const struct CgroupFiles *files) {
    char *path = strstr(read_lines(arena, root, "proc/self/cgroup"), files->entry);
    if (!path) {
        return NAN;
    }
    path += strlen(files->entry);
    double least = NAN;
    for (char *end = strchrnul(path, '\n'); end; end = strrchr(path, '/')) {
        *end = '\0';
        least = fmin(least,
                     free_in_folder(arena, arena_printf(arena, "%s%s%s", root, files->mount, path), files));
    }
    return least;
}

static double free_on_nodes(Arena *arena, const char *root, const unsigned *nodes, size_t node_count) {
    double kibibytes = node_count > 0 ? 0 : (double)NAN;
    for (size_t i = 0; i < node_count; i++) {
        const char *text =
            read_lines(arena, root, arena_printf(arena, "sys/devices/system/node/node%u/meminfo", nodes[i]));
        kibibytes += number_after(text, " MemFree:") + number_after(text, " Active(file):") +
                     number_after(text, " Inactive(file):");
    }
    return 1024 * kibibytes;
}

FreeMemory free_memory(const char *root, const unsigned *nodes, size_t node_count) {
    Arena arena = {0};
    const FreeMemory bounds[] = {
        {1024 * number_after(read_lines(&arena, root, "proc/meminfo"), "\nMemAvailable:"), "on this machine"},
        {free_in_cgroup(&arena, root, &cgroup_versions[0]), "in this cgroup"},
        {free_in_cgroup(&arena, root, &cgroup_versions[1]), "in this cgroup"},
        {free_on_nodes(&arena, root, nodes, node_count), "on the bound NUMA nodes"},
    };
    FreeMemory least = {INFINITY, "on this machine"};
    for (size_t i = 0; i < COUNT_OF(bounds); i++) {
        if (bounds[i].bytes < least.bytes) {
            least = (FreeMemory){fmax(bounds[i].bytes, 0), bounds[i].where};
        }
    }
    arena_clear(&arena);
    return least;
}
