# Run it with `gpuexp run overlap`. docs/questions/overlap.md tells how to read the result.
# It needs 3 GiB of device memory.
name: overlap
description: Do copies and FFTs run at the same time, and what keeps them from it?

warmup: 1
repetitions: 7
rounds: 4

# A pipeline that should overlap: neither its copies nor its FFTs dwarf the other.
workload: overlap
set: {size: 8MiB, chunks: 8, ffts: 20, streams: 2, memory: pinned}

experiments:
  # Nothing hides the FFTs of the last chunk, so it takes many chunks to come close to the ideal.
  - name: streams
    question: With how many streams is the pipeline fastest?
    set: {size: 32MiB, chunks: 48}
    warmup: 0
    repetitions: 5
    vary: {streams: [1, 2, 4]}

  # The host stages a pageable copy. FFTs can run meanwhile, but that hardly helps where the copies take most of
  # the time: compare `copy_time`.
  - name: memory
    question: How much faster is it from pinned memory?
    vary: {memory: [pageable, pinned]}

  # Larger chunks are more work, so the rate counts and not the time.
  - name: size
    question: How large must a chunk be for the full rate?
    metric: throughput
    set: {chunks: 32, ffts: 4}
    vary: {size: [64KiB, 256KiB, 1MiB, 8MiB]}
    baseline: 8MiB

  # More FFTs are more work too, so each level is set against its own ideal: the longer of copying and computing.
  - name: work
    question: How far above its ideal time is it, with few and many FFTs?
    metric: time_over_ideal
    baseline: none
    vary: {ffts: [10, 25, 60]}

  # A plan runs on the legacy default stream until cufftSetStream moves it.
  - name: default_stream
    question: What does it cost to leave the FFTs on the default stream?
    vary: {default_stream: [false, true]}

  # These two look for small gaps between pinned pipelines, which leave nothing to each other.
  - name: order
    question: Does the order in which the host issues the steps matter?
    interleave: slices
    repetitions: 16
    set: {streams: 4, download: true}
    vary: {order: [depth, breadth]}

  # Streams that share a hardware queue can hold each other up. Unset, there are 8 queues.
  - name: connections
    question: Does the number of hardware queues matter?
    interleave: slices
    repetitions: 16
    set: {streams: 4, download: true}
    vary: {env.CUDA_DEVICE_MAX_CONNECTIONS: [null, 1]}
