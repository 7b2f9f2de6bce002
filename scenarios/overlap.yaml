# Run it with `gpuexp run overlap`. docs/questions/overlap.md tells how to read the result.
# It needs 3 GiB of device memory.
name: overlap
description: Do copies and FFTs run at the same time, and what keeps them from it?

warmup: 1
repetitions: 7
rounds: 4

# A pipeline that should overlap. Overlap can save only the shorter of copying and computing, and a share of
# a small saving is noise. So where a level changes the time of the copies, the FFTs change with it.
workload: overlap
set: {size: 8MiB, chunks: 8, ffts: 20, streams: 2, memory: pinned}

experiments:
  # Nothing hides the FFTs of the last chunk, so it takes many chunks to come close to the ideal.
  - name: streams
    question: How many streams does it take to hide the FFTs behind the copies?
    set: {size: 32MiB, chunks: 48}
    warmup: 0
    repetitions: 5
    vary: {streams: [1, 2, 4]}

  # The host stages a pageable copy, and issues nothing meanwhile. `copy_time` shows what else that costs.
  - name: memory
    question: Does overlap need pinned memory?
    metric: overlap
    set: {size: 32MiB, chunks: 6}
    warmup: 0
    vary:
      kind:
        pinned: {memory: pinned, ffts: 30}
        pageable: {memory: pageable, ffts: 300, repetitions: 3}

  - name: size
    question: How large must a chunk be?
    metric: overlap
    set: {chunks: 16}
    vary:
      chunk:
        small: {size: 64KiB, ffts: 1}
        medium: {size: 1MiB, ffts: 4}
        large: {size: 8MiB, ffts: 20}

  # The levels do different amounts of work, so the time itself says little.
  - name: work
    question: Does the balance of copying and computing matter?
    metric: time_over_ideal
    vary: {ffts: [10, 25, 60]}

  # A plan runs on the legacy default stream until cufftSetStream moves it.
  - name: default_stream
    question: What does it cost to leave the FFTs on the default stream?
    vary: {default_stream: [false, true]}

  - name: order
    question: Does the order in which the host issues the steps matter?
    set: {streams: 4, download: true}
    vary: {order: [depth, breadth]}

  # Streams that share a hardware queue can hold each other up. Unset, there are 8 queues.
  - name: connections
    question: Does the number of hardware queues matter?
    set: {streams: 4, download: true}
    vary: {env.CUDA_DEVICE_MAX_CONNECTIONS: [null, 1]}
