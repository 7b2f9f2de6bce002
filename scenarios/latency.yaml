# Run it with `gpuexp run latency`.
name: latency
description: What does the smallest exchange with the GPU cost?

warmup: 5
repetitions: 50
rounds: 5

workload: latency
set: {affinity: near, numa: near}

experiments:
  # The wall clock runs from the call until the host knows of the end: what a program waits.
  # The GPU's clock leaves out the driver's work, but holds the cost of the two events that read it.
  - name: round_trip
    question: How long do an empty kernel and an 8-byte copy take?
    baseline: none
    vary: {operation: [launch, h2d, d2h]}
    for_each: {timer: [wall, device]}

  - name: size
    question: Up to which size is a copy about as quick as the smallest?
    interleave: slices
    repetitions: 320
    set: {timer: wall}
    vary: {size: {from: 16B, to: 1MiB, times: 16}}
    for_each: {operation: [h2d, d2h]}

  - name: memory
    question: Does pinning matter for small copies?
    interleave: slices
    repetitions: 320
    set: {timer: wall, size: 1KiB}
    vary: {memory: [pageable, pinned]}
    for_each: {operation: [h2d, d2h]}

  # Each load needs the result of the last, so none overlaps: this is the link's own round trip.
  # A larger buffer adds misses in the address translation.
  - name: chase
    question: How long does a kernel wait for one load from host memory?
    set: {operation: host_chase}
    warmup: 1
    repetitions: 10
    vary: {size: [2MiB, 128MiB]}

  - name: levels
    question: How long does a load take from L1, from L2 and from device memory?
    warmup: 1
    repetitions: 10
    baseline: previous
    vary: {operation: [l1_chase, l2_chase, memory_chase]}
