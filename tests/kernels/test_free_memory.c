#include "kernels/worker/free_memory.h"
#include "tests/kernels/tree.h"

static void assert_free(FreeMemory found, double bytes, const char *where) {
    assert_close(found.bytes, bytes, 0);
    assert_contains(found.where, where);
}

static void nothing_known_sets_no_bound(void **state) {
    assert_true(isinf(free_memory(*state, NULL, 0).bytes));
}

static void a_parent_cgroup_bounds_its_child_and_cached_files_are_free(void **state) {
    tree_write(*state, "proc", "meminfo", "MemTotal: 9000 kB\nMemAvailable:   1000 kB");
    tree_write(*state, "proc/self", "cgroup", "0::/job/step");
    tree_write(*state, "sys/fs/cgroup/job/step", "memory.max", "max");
    assert_free(free_memory(*state, NULL, 0), 1024000, "machine");
    tree_write(*state, "sys/fs/cgroup/job", "memory.max", "5000");
    tree_write(*state, "sys/fs/cgroup/job", "memory.current", "3000");
    tree_write(*state, "sys/fs/cgroup/job", "memory.stat", "anon 1\ninactive_file 400\nactive_file 100");
    assert_free(free_memory(*state, NULL, 0), 2500, "cgroup");
}

static void a_container_finds_its_first_version_cgroup_at_the_mount(void **state) {
    tree_write(*state, "proc/self", "cgroup", "5:cpu:/\n4:memory:/docker/abc\n0::/");
    tree_write(*state, "sys/fs/cgroup/memory", "memory.limit_in_bytes", "5000");
    tree_write(*state, "sys/fs/cgroup/memory", "memory.usage_in_bytes", "1000");
    assert_free(free_memory(*state, NULL, 0), 4000, "cgroup");
}

static void only_the_bound_nodes_count(void **state) {
    tree_write(*state, "proc", "meminfo", "MemAvailable: 1000 kB");
    tree_write(*state, "sys/devices/system/node/node1", "meminfo",
               "Node 1 MemFree: 7 kB\nNode 1 Active(file): 2 kB\nNode 1 Inactive(file): 1 kB");
    assert_free(free_memory(*state, (const unsigned[]){1}, 1), 10240, "NUMA");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TREE_TEST(nothing_known_sets_no_bound),
        TREE_TEST(a_parent_cgroup_bounds_its_child_and_cached_files_are_free),
        TREE_TEST(a_container_finds_its_first_version_cgroup_at_the_mount),
        TREE_TEST(only_the_bound_nodes_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
