#include "reports/findings/advice.h"

#include <string.h>

static GpuPlace place_of(const GpuFacts *gpu) {
    bool is_module = gpu->card ? gpu->card->module : gpu->name && strstr(gpu->name, "SXM");
    return gpu_is_in_laptop(gpu)     ? IN_LAPTOP
           : gpu_slot_is_hidden(gpu) ? IN_GUEST
           : is_module               ? ON_BOARD
                                     : IN_SLOT;
}

void advice_fit(const Advice fitted[GPU_PLACE_COUNT], const GpuFacts *gpu, Finding *finding) {
    const Advice *advice = &fitted[place_of(gpu)];
    finding->next_step = advice->next_step ? advice->next_step : finding->next_step;
    finding->suspected = advice->suspected ? advice->suspected : finding->suspected;
}
