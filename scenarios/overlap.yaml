# Run it with `gpuexp run overlap`. docs/questions/overlap.md tells how to read the result.
name: overlap
description: Do copies and FFTs run at the same time, and what keeps them from it?

warmup: 1
repetitions: 3
rounds: 4

# A pipeline that should overlap. Each experiment changes one thing about it.
workload: overlap
set: {size: 8MiB, chunks: 8, ffts: 20, streams: 2, memory: pinned}

experiments:
  # Nothing hides the FFTs of the last chunk, so it takes many chunks to come close to the ideal.
  - name: streams
    question: How many streams does it take to hide the FFTs behind the copies?
    set: {size: 32MiB, chunks: 32}
    vary: {streams: [1, 2, 4]}

  # A pageable copy holds up the host, which can then issue nothing else.
  - name: memory
    question: Does overlap need pinned memory?
    vary: {memory: [pageable, pinned]}

  # The levels do different amounts of work, so read `overlap` and not the time.
  - name: size
    question: How large must a chunk be?
    metric: overlap
    vary: {size: [256KiB, 1MiB, 8MiB]}

  - name: work
    question: Does the balance of copying and computing matter?
    metric: overlap
    vary: {ffts: [1, 20, 80]}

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
