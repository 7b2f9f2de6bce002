/* gpuexp-worker: surveys the GPUs, or prepares or measures cells for gpuexp. */
#include "kernels/worker/serve.h"

int main(int argc, char **argv) {
    return worker_main(argc == 2 ? argv[1] : "");
}
