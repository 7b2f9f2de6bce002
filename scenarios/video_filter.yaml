# Run it with `gpuexp run video_filter`. docs/questions/video_filter.md tells how to read the result.
name: video_filter
description: What bounds a video filter on the GPU, and would the CPU be faster?

warmup: 1
repetitions: 3
rounds: 3

workload: frames
set: {shape: 640x480, filters: 8, frames: 64}

experiments:
  # Each variant keeps the gains of the one before it. Many frames make up for the time that a
  # pipeline takes to fill and to drain.
  - name: variant
    question: How much faster than the posted program can the same filter run?
    set: {frames: 128}
    rounds: 4
    vary: {variant: [posted, overlapped, fused, summed]}

  # The CPU filters one frame on each core, with measured FFTW plans.
  - name: device
    question: Is the CPU faster than the GPU?
    vary: {device: [cpu, 0]}
    for_each: {variant: [overlapped, summed]}

  # More filters are more work, so the frame rates say little. The gain is measured by leaving the copies out.
  - name: filters
    question: How many times as fast would the posted program be without its copies?
    metric: free_transfer_gain
    baseline: none
    set: {variant: posted}
    vary: {filters: [1, 8]}

  - name: memory
    question: Which kind of host memory suits the fastest variant?
    vary: {memory: [pageable, pinned, write_combined]}

  - name: streams
    question: How many streams does the fastest variant need?
    vary: {streams: [1, 2, 4]}

  - name: shape
    question: How many times as fast would the fastest variant be without its copies?
    metric: free_transfer_gain
    baseline: none
    set: {frames: 32, batch: 2}
    vary: {shape: [320x240, 1920x1080]}
