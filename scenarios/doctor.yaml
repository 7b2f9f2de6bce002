# What `gpuexp doctor` measures. It takes 1.5 GiB of the GPU's memory and 1 GiB of the host's.
name: doctor
description: Are the link, host memory, device memory, overlap and compute as they should be?

warmup: 1
repetitions: 3
rounds: 3
timeout: 60s
set: {affinity: near, numa: near}

experiments:
  # One experiment, so that its cells share a process in each round.
  - name: gpu
    question: How long do 32 MiB take each way, a triad of 512 MiB arrays, and copies beside FFTs?
    workload: transfer
    metric: time
    set: {chunks: 16}
    baseline: none
    vary:
      part:
        inward: {direction: h2d, size: 32MiB}
        outward: {direction: d2h, size: 32MiB}
        memory: {workload: memory, operation: triad, size: 512MiB}
        overlap: {workload: overlap, streams: 2, size: 16MiB}

  - name: host
    question: How fast do the CPUs copy host memory?
    workload: memory
    set: {device: cpu, operation: copy, size: 512MiB}

  # In a process of its own, so that the clock has risen again before another cell is timed.
  - name: compute
    question: How fast are matrix products in fp16?
    workload: gemm
    warmup: 400ms
    repetitions: 5
    set: {arithmetic: fp16, n: 4096}
