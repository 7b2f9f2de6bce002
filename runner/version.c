#include "runner/version.h"

const char gpuexp_version[] = GPUEXP_VERSION;
const char gpuexp_build[] = GPUEXP_BUILD;
