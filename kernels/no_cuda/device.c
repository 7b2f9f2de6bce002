#include "kernels/worker/device.h"

#include "base/json.h"

static const char cause[] = "built without CUDA; put nvcc on PATH and build again";

void gpu_survey(json_t *facts) {
    json_object_set_new(facts, "gpus", json_array());
    json_put_text(facts, "no_gpu", cause);
}

Gpu *gpu_open(const json_t *facts, Error *error) {
    (void)facts;
    error_set(error, "%s", cause);
    return NULL;
}

/* No Gpu is ever opened, so the rest only has to link. */

void gpu_close(Gpu *gpu) {
    (void)gpu;
}

bool gpu_settle(Gpu *gpu, Error *error) {
    (void)gpu;
    return FAIL(error, "%s", cause);
}

const char *gpu_observe(Gpu *gpu, Arena *arena, json_t *conditions) {
    (void)gpu;
    (void)arena;
    (void)conditions;
    return NULL;
}
