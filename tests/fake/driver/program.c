/* A program to trace. Each argument is a step, and a number after it says how often. */
#include <cupti.h>
#include <dlfcn.h>
#include <nvtx3/nvToolsExt.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef int Planner(int *, int, const int *, const int *, int, int, const int *, int, int, int, int);
Planner cufftPlanMany;

/* As in a static runtime. */
__attribute__((noinline)) int cudaMemcpy_(CUdeviceptr to, const void *from,
                                          size_t bytes) __asm__("cudaMemcpy");
int cudaMemcpy_(CUdeviceptr to, const void *from, size_t bytes) {
    return (int)cuMemcpyHtoD(to, from, bytes);
}

static void launch_in(const char *kernel, CUstream stream) {
    cuLaunchKernel((CUfunction)kernel, 4, 2, 1, 64, 1, 1, 0, stream, NULL, NULL);
}

static void start(void) {
    CUcontext context = NULL;
    cuInit(0);
    cuDevicePrimaryCtxRetain(&context, 0);
}

static void launch(void) {
    launch_in("_Z5scalePfi", NULL);
}

static void launch_odd_name(void) {
    launch_in("<b>\033[31m\xff", NULL);
}

static void copy(void) {
    static char pageable[1000];
    void *pinned = NULL;
    CUdeviceptr device = 0;
    cuMemHostAlloc(&pinned, 2000, 0);
    cuMemAlloc(&device, 2000);
    for (int i = 0; i < 2; i++) {
        cudaMemcpy_(device, pageable, sizeof pageable); /* the pageable copy */
        cudaMemcpy_(device, pinned, 2000);              /* the pinned copy */
    }
    cuMemFree(device);
    cuMemAlloc(&device, 1UL << 50);
}

static void depend(void) {
    CUstream first = NULL;
    CUstream second = NULL;
    CUevent event = (CUevent)&first;
    cuStreamCreate(&first, CU_STREAM_DEFAULT);
    cuStreamCreate(&second, CU_STREAM_NON_BLOCKING);
    launch_in("first", first);
    cuEventRecord(event, first);
    cuStreamWaitEvent(second, event, 0);
    launch_in("second", second);
    for (int i = 0; i < 1000; i++) {
        cuEventQuery(event);
    }
    cuStreamSynchronize(second);
    cuCtxSynchronize();
}

static void manage(void) {
    CUdeviceptr address = 0;
    cuMemAllocManaged(&address, 8192, CU_MEM_ATTACH_GLOBAL);
}

/* The linked function is called by its name: taking its address would bind it past the auditor. */
static void plan_with(Planner *planner) {
#define PLAN(function) function(&plan, 1, &(int){16}, NULL, 0, 0, NULL, 0, 0, 0, 77)
    int plan = 0;
    if ((planner ? PLAN(planner) : PLAN(cufftPlanMany)) != 0 || plan != 77) {
        exit(9);
    }
}

static void plan(void) {
    plan_with(NULL);
}

typedef union {
    void *address;
    Planner *planner;
    __typeof__(cuptiSubscribe) *subscribe;
} Function;

static Function find(const char *library, const char *name) {
    return (Function){dlsym(dlopen(library, RTLD_NOW), name)};
}

static void plan_by_name(void) {
    plan_with(find("libcufft.so.12", "cufftPlanMany").planner);
}

static void hear(void *data, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void *details) {
    (void)data, (void)domain, (void)id, (void)details;
}

static void profile(void) {
    CUpti_SubscriberHandle subscriber = NULL;
    if (find("libcupti.so.13", "cuptiSubscribe").subscribe(&subscriber, hear, NULL) != CUPTI_SUCCESS) {
        exit(9);
    }
}

static void mark(void) {
    nvtxDomainHandle_t domain = nvtxDomainCreateA("domain");
    nvtxEventAttributes_t attributes = {.version = NVTX_VERSION,
                                        .size = sizeof attributes,
                                        .messageType = NVTX_MESSAGE_TYPE_REGISTERED,
                                        .message.registered =
                                            nvtxDomainRegisterStringA(domain, "registered")};
    nvtxRangeId_t id = nvtxRangeStartW(L"wide \u00e9");
    nvtxRangePushA("outer");
    nvtxDomainRangePushEx(domain, &attributes);
    nvtxRangePop();
    nvtxDomainRangePop(domain);
    nvtxRangeEnd(id);
    nvtxRangeEnd(id);
    nvtxRangePushA("open");
}

static void *launch_some(void *unused) {
    for (int i = 0; i < 500; i++) {
        launch();
    }
    return unused;
}

static void launch_in_threads(void) {
    pthread_t threads[4];
    for (size_t i = 0; i < 4; i++) {
        pthread_create(&threads[i], NULL, launch_some, NULL);
    }
    for (size_t i = 0; i < 4; i++) {
        pthread_join(threads[i], NULL);
    }
}

/* The parent waits, and the child takes the remaining steps. */
static void hand_to_child(void) {
    if (fork() > 0) {
        wait(NULL);
        exit(0);
    }
}

static void hang(void) {
    cuStreamSynchronize(NULL);
}

static void crash(void) {
    raise(SIGSEGV);
}

static void die(void) {
    raise(SIGKILL);
}

static void leave(void) {
    _exit(3);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*take)(void);
    } steps[] = {{"start", start},
                 {"launch", launch},
                 {"odd", launch_odd_name},
                 {"copy", copy},
                 {"depend", depend},
                 {"manage", manage},
                 {"plan", plan},
                 {"plan_by_name", plan_by_name},
                 {"profile", profile},
                 {"mark", mark},
                 {"threads", launch_in_threads},
                 {"fork", hand_to_child},
                 {"hang", hang},
                 {"crash", crash},
                 {"die", die},
                 {"_exit", leave}};
    for (int i = 1; i < argc; i++) {
        long count = i + 1 < argc ? strtol(argv[i + 1], NULL, 10) : 0;
        for (size_t s = 0; s < sizeof steps / sizeof *steps; s++) {
            for (long done = 0; strcmp(argv[i], steps[s].name) == 0 && done < (count ? count : 1); done++) {
                steps[s].take();
            }
        }
    }
    return 0;
}
