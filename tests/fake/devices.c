/* Errors and devices of the fake CUDA. */
#include "tests/fake/fake.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/file.h>

static int calls;
static cudaError_t wreck;
static _Thread_local cudaError_t last_error;
static _Thread_local int current_device;
static bool peer_enabled[FAKE_MAX_GPUS][FAKE_MAX_GPUS];
static pthread_mutex_t turns = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

int fake_take_turn(void) {
    return pthread_mutex_lock(&turns);
}

void fake_end_turn(const int *turn) {
    (void)turn;
    pthread_mutex_unlock(&turns);
}

void fake_wreck(cudaError_t status) {
    wreck = status;
}

/* Work is done at once, unless it never ends. */
cudaError_t cudaStreamQuery(cudaStream_t stream) {
    (void)stream;
    if (wreck) {
        return wreck;
    }
    FAKE_CALL()
    return cudaSuccess;
}

bool fake_call_fails(void) {
    fake_require(wreck != cudaErrorNotReady, "the host waits for a kernel that never ends");
    fake_count_call("FAKE_CUDA_CALLS");
    return ++calls == fake_setting("FAKE_FAIL_CUDA", 0) || wreck;
}

bool fake_runtime_call_fails(void) {
    bool fails = fake_call_fails();
    last_error = fails ? cudaErrorUnknown : last_error;
    return fails;
}

void fake_require(bool condition, const char *violation) {
    if (!condition) {
        fprintf(stderr, "fake CUDA: %s\n", violation);
        abort();
    }
}

cudaError_t cudaGetLastError(void) {
    cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

const char *cudaGetErrorName(cudaError_t error) {
    return error == cudaErrorUnknown ? "cudaErrorUnknown" : "cudaErrorOther";
}

const char *cudaGetErrorString(cudaError_t error) {
    return error == cudaErrorUnknown ? "injected fault" : "fake error";
}

typedef struct {
    int gpu; /* -1 for none */
    int instance;
} Device;

static bool spells(const char *name, size_t length, const char *text) {
    return strlen(text) == length && strncmp(name, text, length) == 0;
}

/* Under MIG, a whole GPU's index or UUID means its first instance. */
static Device device_named(const char *name, size_t length) {
    for (int gpu = 0; gpu < fake_setting("FAKE_GPUS", 1); gpu++) {
        char index[16];
        char uuid[64];
        snprintf(index, sizeof index, "%d", gpu);
        snprintf(uuid, sizeof uuid, FAKE_UUID_FORMAT, (unsigned)gpu);
        if (spells(name, length, index) || spells(name, length, uuid)) {
            return (Device){gpu, 0};
        }
        for (int instance = 0; fake_chip_is("mig") && instance < 2; instance++) {
            snprintf(uuid, sizeof uuid, FAKE_MIG_UUID_FORMAT, (unsigned)instance, (unsigned)gpu);
            if (spells(name, length, uuid)) {
                return (Device){gpu, instance};
            }
        }
    }
    return (Device){-1, 0};
}

/* As in CUDA, the list ends at the first entry that names no GPU. */
static int list_visible(Device devices[FAKE_MAX_GPUS]) {
    const char *list = getenv("CUDA_VISIBLE_DEVICES");
    int count = 0;
    for (; count < FAKE_MAX_GPUS && count < fake_setting("FAKE_GPUS", 1); count++) {
        size_t length = list ? strcspn(list, ",") : 0;
        devices[count] = list ? device_named(list, length) : (Device){count, 0};
        if (devices[count].gpu < 0) {
            break;
        }
        list = list ? list + length + (list[length] == ',') : NULL;
    }
    return count;
}

static Device device_at(int index) {
    Device devices[FAKE_MAX_GPUS];
    return index >= 0 && index < list_visible(devices) ? devices[index] : (Device){-1, 0};
}

/* -1 if there is no such device. */
static int gpu_of(int device) {
    return device_at(device).gpu;
}

void fake_uuid(int device, bool of_instance, char bytes[16]) {
    memset(bytes, 0xfa, 16);
    bytes[15] = (char)gpu_of(device);
    if (of_instance && fake_chip_is("mig")) {
        bytes[0] = (char)device_at(device).instance;
    }
}

size_t fake_memory_bytes(void) {
    size_t bytes = (size_t)fake_setting("FAKE_MEMORY_MIB", 1024) << 20;
    return fake_chip_is("mig") && device_at(current_device).instance == 0 ? bytes / 2 : bytes;
}

cudaError_t cudaDriverGetVersion(int *driverVersion) {
    FAKE_CALL()
    *driverVersion = fake_setting("FAKE_DRIVER", CUDART_VERSION);
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count) {
    FAKE_CALL()
    if (fake_setting("FAKE_DRIVER", CUDART_VERSION) / 1000 < CUDART_VERSION / 1000) {
        return cudaErrorInsufficientDriver;
    }
    Device devices[FAKE_MAX_GPUS];
    *count = list_visible(devices);
    return *count > 0 ? cudaSuccess : cudaErrorNoDevice;
}

bool fake_has_context; /* for the fake NVML */

cudaError_t cudaSetDevice(int device) {
    FAKE_CALL()
    const char *lock = getenv("FAKE_EXCLUSIVE");
    if (lock && !fake_has_context && flock(open(lock, O_CREAT | O_CLOEXEC, 0600), LOCK_EX | LOCK_NB) != 0) {
        return cudaErrorDevicesUnavailable;
    }
    fake_has_context = true;
    current_device = device;
    return gpu_of(device) < 0 ? cudaErrorInvalidDevice : cudaSuccess;
}

int fake_current_device(void) {
    return current_device;
}

bool fake_reaches_device(int device) {
    return device == current_device || peer_enabled[current_device][device];
}

static double share_named(const char *name) {
    char pattern[64];
    char number[16];
    int length = 0;
    double share = 1;
    for (const char *list = getenv("FAKE_SLOW");
         list && sscanf(list, "%63[^=]=%15[^,]%n", pattern, number, &length) == 2;
         list += length + (list[length] == ',')) {
        share *= fnmatch(pattern, name, 0) == 0 ? strtod(number, NULL) : 1;
    }
    return share;
}

double fake_share(const char *part) {
    char name[64];
    snprintf(name, sizeof name, "%s:%d", part, gpu_of(current_device));
    double share = share_named(name);
    snprintf(name, sizeof name, "joint_%s:%d", part, gpu_of(current_device));
    return gpu_of(1) >= 0 ? share * share_named(name) : share;
}

double fake_peer_share(int peer) {
    char name[64];
    snprintf(name, sizeof name, "peer:%d:%d", gpu_of(current_device), gpu_of(peer));
    return share_named(name);
}

double fake_link_share(void) {
    double share = fake_share("link") * fake_setting("FAKE_LANES", 16) / 16.0;
    return gpu_of(current_device) == fake_setting("FAKE_SLOW_GPU", -2) ? share / 2 : share;
}

cudaError_t cudaDeviceCanAccessPeer(int *canAccessPeer, int device, int peerDevice) {
    FAKE_CALL()
    *canAccessPeer = device != peerDevice && fake_setting("FAKE_PEERS", 1);
    return gpu_of(device) < 0 || gpu_of(peerDevice) < 0 ? cudaErrorInvalidDevice : cudaSuccess;
}

static cudaError_t switch_peer(int peer, bool enabled) {
    FAKE_CALL()
    fake_require(fake_setting("FAKE_PEERS", 1) && peer != current_device && gpu_of(peer) >= 0 &&
                     peer_enabled[current_device][peer] != enabled,
                 "peer access is impossible, or already as asked");
    peer_enabled[current_device][peer] = enabled;
    return cudaSuccess;
}

cudaError_t cudaDeviceEnablePeerAccess(int peerDevice, unsigned flags) {
    (void)flags;
    return switch_peer(peerDevice, true);
}

cudaError_t cudaDeviceDisablePeerAccess(int peerDevice) {
    return switch_peer(peerDevice, false);
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device) {
    FAKE_CALL()
    *prop = (struct cudaDeviceProp){
        .major = fake_setting("FAKE_CAPABILITY", 90) / 10,
        .minor = fake_setting("FAKE_CAPABILITY", 90) % 10,
        .multiProcessorCount = 4,
        .totalGlobalMem = (size_t)1 << 30,
        .l2CacheSize = fake_setting("FAKE_L2_KIB", 64) << 10,
        .integrated = fake_chip_is("integrated"),
        .pageableMemoryAccessUsesHostPageTables = fake_chip_is("coherent"),
    };
    snprintf(prop->name, sizeof prop->name, "%s%s", getenv("FAKE_NAME") ? getenv("FAKE_NAME") : "Fake GPU",
             fake_chip_is("mig") ? " MIG 1g.1gb" : "");
    fake_uuid(device, false, prop->uuid.bytes);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetPCIBusId(char *pciBusId, int len, int device) {
    FAKE_CALL()
    snprintf(pciBusId, (size_t)len, FAKE_ADDRESS_FORMAT, fake_bus(gpu_of(device)));
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attr, int device) {
    FAKE_CALL()
    const struct {
        enum cudaDeviceAttr attribute;
        int value;
    } attributes[] = {
        {cudaDevAttrMultiProcessorCount, 4},
        {cudaDevAttrMaxThreadsPerMultiProcessor, FAKE_SM_THREADS},
        {cudaDevAttrMaxBlocksPerMultiprocessor, FAKE_SM_BLOCKS},
        {cudaDevAttrMaxRegistersPerMultiprocessor, 65536},
        {cudaDevAttrMaxSharedMemoryPerMultiprocessor, FAKE_SM_SHARED_BYTES},
        {cudaDevAttrReservedSharedMemoryPerBlock, FAKE_RESERVED_SHARED_BYTES},
        {cudaDevAttrAsyncEngineCount, 3},
        {cudaDevAttrEccEnabled, 1},
        {cudaDevAttrMemoryClockRate, fake_setting("FAKE_MEMORY_KHZ", 2500000)},
        {cudaDevAttrGlobalMemoryBusWidth, 4096},
        {cudaDevAttrHostRegisterSupported, 1},
        {cudaDevAttrConcurrentManagedAccess, !fake_chip_is("integrated")},
    };
    for (size_t i = 0; gpu_of(device) >= 0 && i < sizeof attributes / sizeof *attributes; i++) {
        if (attributes[i].attribute == attr) {
            *value = attributes[i].value;
            return cudaSuccess;
        }
    }
    return cudaErrorInvalidValue;
}
