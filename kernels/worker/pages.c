#include "kernels/worker/pages.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

void *pages_map(size_t bytes, PageSize size, Error *error) {
    void *address = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (address == MAP_FAILED) { // NOLINT(performance-no-int-to-ptr): glibc's definition
        error_set(error, "cannot allocate %zu bytes of host memory: %s", bytes, strerror(errno));
        return NULL;
    }
    if (size == PAGES_HUGE) {
        madvise(address, bytes, MADV_HUGEPAGE);
    }
    return address;
}

void pages_unmap(void *address, size_t bytes) {
    if (address) {
        munmap(address, bytes);
    }
}
