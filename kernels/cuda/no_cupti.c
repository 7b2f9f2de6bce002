/* Stands in for gpuexp_cupti in a build without CUPTI's headers. */
#include "kernels/cuda/cupti_timer.h"

static bool refuse(Error *error) {
    return FAIL(error, "gpuexp was built without CUPTI's headers");
}

bool cupti_timer_open(int cuda_major, const char *file, Error *error) {
    (void)cuda_major;
    (void)file;
    return refuse(error);
}

bool cupti_timer_is_open(void) {
    return false;
}

void cupti_timer_close(void) {
}

bool cupti_timer_start(const char *ignored, Error *error) {
    (void)ignored;
    return refuse(error);
}

bool cupti_timer_stop(Recording *recording, Error *error) {
    (void)recording;
    return refuse(error);
}

void cupti_timer_watch(WatchOperation *watch, void *state) {
    (void)watch;
    (void)state;
}
