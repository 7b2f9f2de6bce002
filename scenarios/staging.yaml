# For data that cannot be pinned: threads move it through a ring of pinned buffers.
name: staging
description: How fast can pageable memory be copied?
question: How much faster than pageable memory are staging by threads and pinning?
workload: transfer
set: {size: 256MiB, affinity: near, timer: wall}  # staged copies have no other clock
vary: {memory: [pageable, staged, pinned]}
for_each: {direction: [h2d, d2h]}
warmup: 1
repetitions: 3
