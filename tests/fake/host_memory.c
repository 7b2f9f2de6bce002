/* The linker puts this before free_memory, so that a test can run short of memory with small sizes. */
#include "kernels/worker/free_memory.h"
#include "tests/fake/steering.h"

FreeMemory real_free_memory(const char *root, const unsigned *nodes,
                            size_t node_count) __asm__("__real_free_memory");
FreeMemory fake_free_memory(const char *root, const unsigned *nodes,
                            size_t node_count) __asm__("__wrap_free_memory");

FreeMemory fake_free_memory(const char *root, const unsigned *nodes, size_t node_count) {
    int mebibytes = fake_setting("FAKE_HOST_MIB", -1);
    return mebibytes < 0 ? real_free_memory(root, nodes, node_count)
                         : (FreeMemory){mebibytes * 0x1p20, "on this machine"};
}
