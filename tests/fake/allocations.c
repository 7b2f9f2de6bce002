/* Memory and copies of the fake CUDA. */
#include "tests/fake/fake.h"

#include <sched.h>

enum { MAX_ALLOCATIONS = 4096 };

typedef enum { PAGEABLE, DEVICE, PINNED, REGISTERED, MANAGED } Kind;

typedef struct {
    char *address;
    size_t bytes;
    Kind kind;
    bool on_device;
    int device;
} Allocation;

static Allocation allocations[MAX_ALLOCATIONS];

static Allocation *find(const void *address, size_t bytes) {
    static Allocation pageable;
    for (Allocation *known = allocations; known < allocations + MAX_ALLOCATIONS; known++) {
        size_t offset = (uintptr_t)address - (uintptr_t)known->address;
        if (offset < known->bytes) {
            fake_require(bytes <= known->bytes - offset, "an access runs past its allocation");
            return known;
        }
    }
    return &pageable;
}

static cudaError_t add(Kind kind, void *address, size_t bytes) {
    for (Allocation *slot = allocations; address && slot < allocations + MAX_ALLOCATIONS; slot++) {
        if (!slot->address) {
            *slot = (Allocation){address, bytes, kind, kind == DEVICE, fake_current_device()};
            return cudaSuccess;
        }
    }
    return cudaErrorMemoryAllocation;
}

static cudaError_t allocate(Kind kind, void **address, size_t bytes) {
    FAKE_CALL()
    *address = malloc(bytes);
    return add(kind, *address, bytes);
}

static cudaError_t release(void *address, Kind kind, Kind other_kind) {
    FAKE_CALL()
    Allocation *allocation = find(address, 0);
    fake_require(allocation->kind == kind || allocation->kind == other_kind,
                 "memory is freed by the wrong call");
    *allocation = (Allocation){0};
    if (kind != REGISTERED) {
        free(address);
    }
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **devPtr, size_t size) {
    return allocate(DEVICE, devPtr, size);
}

cudaError_t cudaMallocManaged(void **devPtr, size_t size, unsigned flags) {
    (void)flags;
    return allocate(MANAGED, devPtr, size);
}

cudaError_t cudaHostAlloc(void **pHost, size_t size, unsigned flags) {
    (void)flags;
    const char *path = size >= 1 << 20 ? getenv("FAKE_PINNING_CPUS") : NULL;
    FILE *file = path ? fopen(path, "ae") : NULL;
    if (file) {
        fprintf(file, "%d\n", sched_getcpu());
        fclose(file);
    }
    return allocate(PINNED, pHost, size);
}

cudaError_t cudaHostRegister(void *ptr, size_t size, unsigned flags) {
    (void)flags;
    FAKE_CALL()
    return add(REGISTERED, ptr, size);
}

cudaError_t cudaFree(void *devPtr) {
    return release(devPtr, DEVICE, MANAGED);
}

cudaError_t cudaFreeHost(void *ptr) {
    return release(ptr, PINNED, PINNED);
}

cudaError_t cudaHostUnregister(void *ptr) {
    return release(ptr, REGISTERED, REGISTERED);
}

cudaError_t cudaHostGetDevicePointer(void **pDevice, void *pHost, unsigned flags) {
    (void)flags;
    FAKE_CALL()
    fake_require_reachable(pHost, 1);
    *pDevice = pHost;
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *total) {
    FAKE_CALL()
    *free = *total = fake_memory_bytes();
    *free -= fake_chip_is("integrated") ? (size_t)fake_setting("FAKE_PAGE_CACHE_MIB", 0) << 20 : 0;
    for (size_t i = 0; i < MAX_ALLOCATIONS; i++) {
        *free -= allocations[i].kind == DEVICE && allocations[i].device == fake_current_device()
                     ? allocations[i].bytes
                     : 0;
    }
    return cudaSuccess;
}

void fake_require_reachable(const void *address, size_t bytes) {
    const Allocation *allocation = find(address, bytes);
    fake_require(allocation->kind != PAGEABLE, "the GPU touches pageable memory");
    fake_require(allocation->kind != DEVICE || fake_reaches_device(allocation->device),
                 "the GPU touches another's memory without peer access");
}

void fake_scribble_outside(const void *one, const void *other) {
    for (Allocation *allocation = allocations; allocation < allocations + MAX_ALLOCATIONS; allocation++) {
        if (allocation->kind == DEVICE && allocation->bytes && allocation != find(one, 1) &&
            allocation != find(other, 1)) {
            memset(allocation->address, 0x40, allocation->bytes);
        }
    }
}

void fake_corrupt(void *output, size_t bytes) {
    ((uint8_t *)output)[bytes - 1] ^= fake_setting("FAKE_CORRUPT", 0) ? 0x80 : 0;
}

static double seconds_for_byte(const Allocation *to, const Allocation *from) {
    if (to->kind == PAGEABLE || from->kind == PAGEABLE) {
        return 1 / FAKE_PAGEABLE_RATE;
    }
    if (!from->on_device) {
        return 1 / FAKE_INWARD_RATE / fake_link_share();
    }
    if (!to->on_device) {
        return 1 / (to->kind == MANAGED ? FAKE_INWARD_RATE : FAKE_OUTWARD_RATE) / fake_link_share();
    }
    if (to->device != from->device) {
        return 1 / (fake_reaches_device(to->device) ? FAKE_PEER_RATE * fake_peer_share(to->device)
                                                    : FAKE_THROUGH_HOST_RATE);
    }
    return 2 / FAKE_MEMORY_RATE / fake_share("memory");
}

static void copy_by(FakeKind kind, void *destination, const void *source, size_t bytes, cudaStream_t stream) {
    Allocation *ends[] = {find(destination, bytes), find(source, bytes)};
    fake_spend_on(kind, stream, (double)bytes * seconds_for_byte(ends[0], ends[1]));
    for (size_t i = 0; i < 2; i++) {
        bool blocks = ends[i]->kind == PAGEABLE || ends[i]->kind == MANAGED;
        fake_require(!blocks || !fake_gate_is_shut(), "a copy that may block stands behind the gate");
        ends[i]->on_device |= ends[i]->kind == MANAGED;
    }
    memcpy(destination, source, bytes);
    fake_corrupt(destination, bytes);
}

void fake_copy(void *destination, const void *source, size_t bytes, cudaStream_t stream) {
    copy_by(FAKE_KERNEL, destination, source, bytes, stream);
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
    FAKE_CALL()
    bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
    bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
    fake_require(kind == cudaMemcpyDefault ||
                     (find(dst, count)->on_device == to_device && find(src, count)->on_device == from_device),
                 "a copy's direction does not fit its buffers");
    copy_by(to_device == from_device ? FAKE_COPY
            : to_device              ? FAKE_UPLOAD
                                     : FAKE_DOWNLOAD,
            dst, src, count, stream);
    return cudaSuccess;
}

cudaError_t cudaMemcpyPeerAsync(void *dst, int dstDevice, const void *src, int srcDevice, size_t count,
                                cudaStream_t stream) {
    FAKE_CALL()
    fake_require(find(dst, count)->device == dstDevice && find(src, count)->device == srcDevice,
                 "a copy's devices do not fit its buffers");
    copy_by(FAKE_COPY, dst, src, count, stream);
    return cudaSuccess;
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind) {
    FAKE_CALL()
    fake_require_reachable(kind == cudaMemcpyHostToDevice ? dst : src, count);
    memcpy(dst, src, count);
    return cudaSuccess;
}

cudaError_t cudaMemset(void *devPtr, int value, size_t count) {
    FAKE_CALL()
    fake_require_reachable(devPtr, count);
    memset(devPtr, value, count);
    return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream) {
    fake_spend(stream, (double)count / FAKE_MEMORY_RATE);
    return cudaMemset(devPtr, value, count);
}

static cudaError_t prefetch(const void *address, size_t bytes, bool to_host, cudaStream_t stream) {
    FAKE_CALL()
    Allocation *allocation = find(address, bytes);
    fake_require(allocation->kind == MANAGED && to_host,
                 "only managed memory is prefetched, and only to the host");
    fake_spend_on(FAKE_UNRECORDED, stream, allocation->on_device ? (double)bytes / FAKE_OUTWARD_RATE : 0);
    allocation->on_device = false;
    return cudaSuccess;
}

#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void *devPtr, size_t count, struct cudaMemLocation location,
                                 unsigned flags, cudaStream_t stream) {
    return prefetch(devPtr, count, location.type == cudaMemLocationTypeHost && flags == 0, stream);
}
#else
cudaError_t cudaMemPrefetchAsync(const void *devPtr, size_t count, int dstDevice, cudaStream_t stream) {
    return prefetch(devPtr, count, dstDevice == cudaCpuDeviceId, stream);
}
#endif
