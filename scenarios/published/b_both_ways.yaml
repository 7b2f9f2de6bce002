# One text with two puzzles: copies that got slower when half of them ran outward, and a video
# filter that ran faster on the CPU.
name: b_both_ways
description: Should copies in both directions add up, and should a GPU beat the CPU at filtering video?

warmup: 1
repetitions: 3

published:
  source: '"C2050 bidirectional async transfer slower than unidirectional", NVIDIA developer forum'

experiments:
  # With bidirectional, half of the streams run outward. The poster bound the process to CPU 0,
  # which not every job is given.
  - name: direction
    question: Are both ways at once slower than one way?
    workload: transfer
    set: {memory: pinned, size: 64MiB, streams: 8, copies: 4, timer: wall, affinity: near}
    vary: {direction: [h2d, bidirectional]}
    published:
      hardware: six Tesla C2050 behind four PCIe switches and two chipsets, two Xeon 5520, CUDA 3.0
      unit: GB/s
      means: GiB/s  # 2 GiB in 0.355392 s were printed as 5.62759
      figures:
        - {direction: h2d, value: 5.62759}
        - {direction: bidirectional, value: 4.73404}
      claim: {direction: bidirectional, against: h2d}

  # The stages show whether the copies are the bottleneck, as the poster asked.
  # The CPU's side needs the worker that is built with FFTW.
  - name: video
    question: Does the CPU filter frames faster than the GPU?
    workload: frames
    set: {variant: posted, shape: 640x480, filters: 8, frames: 8}
    vary: {device: [0, cpu]}
    published:
      hardware: Quadro FX 4600, which cannot copy while it computes
      note: Its CPU code used Intel IPP, where this uses FFTW. Eight filters are this scenario's choice.
      claim: {device: cpu, against: 0, ratio: 2}
