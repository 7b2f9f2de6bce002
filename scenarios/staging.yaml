# For data that cannot be pinned: threads move it through a ring of pinned buffers.
name: staging
description: How fast can pageable memory be copied?
question: Do threads that stage the data beat the driver's own staging?
workload: transfer
set: {size: 256MiB, affinity: near}
vary: {memory: [pageable, staged, pinned]}
for_each: {direction: [h2d, d2h]}
warmup: 1
repetitions: 3
