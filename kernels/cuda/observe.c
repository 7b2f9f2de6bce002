#include "kernels/cuda/observe.h"

#include "base/json.h"
#include "kernels/cuda/context.h"

static const struct {
    const char *key;
    NvmlReading reading;
    int64_t divisor;
} numbers[] = {
    {"sm_clock_mhz", NVML_SM_CLOCK_MHZ, 1},
    {"power_watts", NVML_POWER_MILLIWATTS, 1000},
    {"link_generation", NVML_LINK_GENERATION, 1},
    {"link_width", NVML_LINK_WIDTH, 1},
    {"memory_clock_mhz", NVML_MEMORY_CLOCK_MHZ, 1},
    {"temperature_celsius", NVML_TEMPERATURE_CELSIUS, 1},
    {"power_limit_watts", NVML_POWER_LIMIT_MILLIWATTS, 1000},
};

/* NVML's other reasons are no throttling: an idle GPU, and clocks that someone has set. */
static const struct {
    int64_t bits;
    Cause cause;
} throttle_reasons[] = {
    {0x04, CAUSE_POWER_CAP},          {0x08, CAUSE_HARDWARE_SLOWDOWN}, {0x10, CAUSE_SYNC_BOOST},
    {0x20 | 0x40, CAUSE_TEMPERATURE}, {0x80, CAUSE_POWER_BRAKE},
};

static void observe_throttling(const Nvml *nvml, NvmlDevice device, json_t *conditions,
                               Disturbance *disturbance) {
    int64_t bits = nvml_read(nvml, device, NVML_THROTTLE_REASONS);
    if (bits < 0) {
        return;
    }
    for (size_t i = 0; i < COUNT_OF(throttle_reasons); i++) {
        if (bits & throttle_reasons[i].bits) {
            disturbance->causes |= CAUSE_BIT(throttle_reasons[i].cause);
        }
    }
    Arena arena = {0};
    const char *reasons = disturbance_throttling(&arena, *disturbance);
    json_put_text(conditions, "throttling", reasons ? reasons : "none");
    arena_clear(&arena);
}

/* NVML's process ids are not ours in a container, so our own processes are told from the others by count
 * alone. Under MIG the count would take in the other instances. */
static void observe_processes(const Gpu *gpu, size_t siblings, json_t *conditions, Disturbance *disturbance) {
    int64_t count = gpu->is_mig ? -1 : nvml_read(gpu->nvml, gpu->nvml_device, NVML_COMPUTE_PROCESSES);
    if (count > 1 + (int64_t)siblings) {
        disturbance_add(disturbance,
                        (Disturbance){CAUSE_BIT(CAUSE_OTHER_PROCESSES), (size_t)count - 1 - siblings});
    }
    if (count >= 1) {
        json_object_set_new(conditions, "other_processes",
                            json_integer((json_int_t)disturbance->other_processes));
    }
}

void observe_state(const Nvml *nvml, NvmlDevice device, json_t *conditions, Disturbance *disturbance) {
    /* Throttling is read first, because it ends soonest once the load is gone. */
    observe_throttling(nvml, device, conditions, disturbance);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        int64_t number = nvml_read(nvml, device, numbers[i].reading);
        if (number > 0) {
            json_object_set_new(conditions, numbers[i].key, json_integer(number / numbers[i].divisor));
        }
    }
}

void gpu_observe(Gpu *gpu, size_t siblings, json_t *conditions, Disturbance *disturbance) {
    observe_state(gpu->nvml, gpu->nvml_device, conditions, disturbance);
    observe_processes(gpu, siblings, conditions, disturbance);
}

double gpu_clock_mhz(const Gpu *gpu) {
    int64_t clock_mhz = nvml_read(gpu->nvml, gpu->nvml_device, NVML_SM_CLOCK_MHZ);
    return clock_mhz > 0 ? (double)clock_mhz : 0;
}
