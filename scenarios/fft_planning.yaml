# Run it with `gpuexp run fft_planning`. docs/questions/fft_planning.md tells how to read it.
name: fft_planning
description: Why does planning an FFT take so much longer than running it?

# Each first pass takes a fresh process and a fresh context, about half a second, so there are few.
warmup: 0
repetitions: 1
rounds: 3

# One small transform. Each experiment changes one thing about it.
workload: fft
set: {shape: 4096, transform: c2c, dtype: float32}
metric: plan_time

experiments:
  # The first call into cuFFT also pays for starting it. cuFFT may compile a plan's kernels, and the driver
  # keeps them in a cache on disk.
  - name: pass
    question: How much faster is a later plan than a process's first?
    vary: {pass: [first, later]}
    for_each: {jit_cache: [warm, "off"]}

  # A new container starts with an empty cache.
  - name: jit_cache
    question: What does the first plan cost before the cache holds its kernels?
    set: {pass: first}
    vary: {jit_cache: [warm, cold]}

  # Eager loading moves cost between the phases, so their sum is what counts. A warm cache would take a
  # further process to fill.
  - name: module_loading
    question: Does loading all kernels at the start make the first pass slower?
    set: {pass: first, jit_cache: cold}
    metric: time
    vary: {env.CUDA_MODULE_LOADING: [LAZY, EAGER]}

  # The time holds the plan and, on the GPU, both copies. This needs gpuexp-worker-fftw.
  - name: device
    question: Is planning and running one small transform faster on the CPU?
    set: {pass: later}
    metric: time
    warmup: 5
    repetitions: 20
    vary:
      device:
        gpu: {device: 0}
        cpu: {device: cpu, threads: 1}

  # To compare versions of cuFFT on one GPU, or a static one, add:
  # - name: library
  #   set: {pass: first}
  #   vary: {library: [default, static, /usr/local/cuda-12.4/lib64/libcufft.so.11]}
