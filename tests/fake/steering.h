/* The environment variables that steer the fake CUDA, NVML and CUPTI.
 *
 *   FAKE_GPUS=N             GPUs, 1 by default. GPU i is at PCI bus 0x10 * (i + 1), and its UUID ends in i.
 *                           CUDA_VISIBLE_DEVICES selects among them by index or UUID
 *   FAKE_MEMORY_MIB=N       the memory that cudaMemGetInfo gives each GPU, 1024 by default
 *   FAKE_MEMORY_KHZ=N       the memory clock, which sets the peak but not the rate; 2500000 by default
 *   FAKE_L2_KIB=N           the size of each GPU's cache, 64 by default
 *   FAKE_CACHE=1            kernels take half the time unless the cache was emptied just before
 *   FAKE_HOST_MIB=N         the free memory of the host; by default the real figure
 *   FAKE_PEERS=0            no GPU can access another
 *   FAKE_SLOW_GPU=N         that GPU's link runs at half the rate
 *   FAKE_SLOW=LIST          parts that run at a share of their rate, as in "memory:2=0.6,peer:4:5=0.1".
 *                           They are link:GPU, memory:GPU, compute:GPU and peer:FROM:TO, where a GPU may be
 *                           "*". joint_link:GPU and joint_compute:GPU hold only in a process that sees
 *                           several GPUs
 *   FAKE_DRIVER=12040       the CUDA version of the driver; 0 for no driver
 *   FAKE_NAME=TEXT          the GPUs' name
 *   FAKE_CHIP=KIND          mig, integrated or coherent. Under mig a GPU has two instances, whose UUIDs
 *                           start with MIG-00 and MIG-01, and the first has half the memory
 *   FAKE_CAPABILITY=N       the compute capability, 90 by default
 *   FAKE_PAGE_CACHE_MIB=N   the host's cached files, which an integrated GPU counts as used
 *   FAKE_LANES=N            the lanes of the slot, 16 by default. The card has 16
 *   FAKE_PINNING_CPUS=FILE  gets a line with the calling CPU for each MiB-sized or larger cudaHostAlloc
 *   FAKE_FAIL_CUDA=N        the Nth launch or call of CUDA or cuFFT in each process fails
 *   FAKE_FAIL_NVML=N        the Nth NVML call does
 *   FAKE_CUDA_CALLS=FILE    gets a byte for each call that FAKE_FAIL_CUDA counts
 *   FAKE_NVML_CALLS=FILE    the same for NVML
 *   FAKE_CORRUPT=1          every copy and kernel gets one bit of its output wrong
 *   FAKE_NO_JOINS=1         a stream may wait for another only behind the gate
 *   CUDA_LAUNCH_BLOCKING=1  launches block, so the gate times out
 *   FAKE_THROTTLE=BITS      NVML's reasons for lowered clocks; by default the GPU is idle
 *   FAKE_OTHER_PROCESSES=N  other processes on the GPU
 *   FAKE_EXCLUSIVE=FILE     the compute mode allows one process, which holds a lock on that file
 *   FAKE_PROGRAM_PID=FILE   the process whose id is in that file is on the GPU, while it exists
 *   FAKE_MPS=1              this process and those are clients of an MPS server
 *   FAKE_WATTS=N            the power that NVML and its energy counter show; below 0, there is no counter
 *   FAKE_EVENT_NS=N         what a pair of events adds to the time between them; 0 by default
 *   FAKE_CUPTI=KIND         held by a profiler, silent (it records nothing), future (of an unknown
 *                           version), or forbidden (to read counters)
 *   FAKE_CUPTI_SLOWDOWN=N   kernels take N% longer while CUPTI records
 *   FAKE_CUPTI_DROPPED=N    the Nth record of a process, gates aside, is dropped and counted
 *   FAKE_CUPTI_MISSING=N    is left out without a count
 *   FAKE_CUPTI_UNFINISHED=N has no times
 *   FAKE_FAIL_CUPTI=N       the Nth CUPTI call fails, and FAKE_CUPTI_CALLS counts them
 *   FAKE_MISSING=TEXT       a library of the toolkit with that text in its name cannot be loaded
 *   FAKE_GEMM_FAULT=KIND    see cublas.c
 *   FAKE_CUFFT_LOG=FILE     see cufft.c */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FAKE_MAX_GPUS = 15 };

/* A multiprocessor, as an H100 has it. */
enum {
    FAKE_SM_THREADS = 2048,
    FAKE_SM_BLOCKS = 32,
    FAKE_SM_SHARED_BYTES = 228 << 10,
    FAKE_RESERVED_SHARED_BYTES = 1024
};

#define FAKE_UUID_FORMAT "GPU-fafafafa-fafa-fafa-fafa-fafafafafa%02x"
#define FAKE_MIG_UUID_FORMAT "MIG-%02xfafafa-fafa-fafa-fafa-fafafafafa%02x" /* the instance, then the GPU */
#define FAKE_ADDRESS_FORMAT "0000:%02X:00.0"

static inline int fake_setting(const char *name, int fallback) {
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 0) : fallback;
}

static inline void fake_count_call(const char *variable) {
    const char *path = getenv(variable);
    FILE *file = path ? fopen(path, "ae") : NULL;
    if (file) {
        fputc('.', file);
        fclose(file);
    }
}

static inline bool fake_chip_is(const char *kind) {
    const char *text = getenv("FAKE_CHIP");
    return text && strcmp(text, kind) == 0;
}

static inline unsigned fake_bus(int gpu) {
    return 0x10 * (unsigned)(gpu + 1);
}
