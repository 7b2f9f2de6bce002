# Run it with `gpuexp run pcie_numa`. docs/questions/bandwidth.md tells how to read the result.
# CUDA_VISIBLE_DEVICES chooses the GPU.
name: pcie_numa
description: What decides the bandwidth between host and GPU?

warmup: 2
repetitions: 10
rounds: 5

# The best case. Each experiment changes one thing about it.
workload: transfer
set: {size: 32MiB, memory: pinned, affinity: near, numa: near}

experiments:
  # No copy is faster than the host memory at its other end. This one needs no GPU.
  - name: host
    question: How fast is the memory of each NUMA node, from the CPUs of each?
    workload: memory
    set: {device: cpu, operation: copy, size: 512MiB}
    repetitions: 5
    vary: {numa: all}
    for_each: {affinity: all}

  # From a buffer on another socket, every byte also crosses the link between the sockets.
  - name: placement
    question: Does it matter which NUMA node holds the buffer?
    vary: {numa: all}
    for_each: {direction: [h2d, d2h]}

  # The CPU only starts a pinned copy, but it moves every byte of a pageable one.
  - name: affinity
    question: Does it matter which node's CPUs run the program?
    vary: {affinity: all}
    for_each: {memory: [pageable, pinned]}

  - name: memory
    question: Which kind of host memory copies fastest?
    vary: {memory: [pageable, pinned, write_combined, registered, managed]}
    for_each: {direction: [h2d, d2h]}

  - name: direction
    question: How fast is each direction, and both at once?
    vary: {direction: [h2d, d2h, bidirectional]}

  # Every copy has a fixed cost of some microseconds.
  - name: size
    question: How large must a copy be to fill the link?
    vary: {size: {from: 4KiB, to: 256MiB, times: 4}}
    baseline: 256MiB
