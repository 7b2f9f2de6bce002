# Needs bandwidthTest on PATH, from NVIDIA's CUDA samples 10.1 to 12.8: https://github.com/NVIDIA/cuda-samples
name: bandwidthtest
description: Do gpuexp's copies reach what bandwidthTest measures?
question: Does gpuexp reach bandwidthTest's figure?

# bandwidthTest times 100 copies of 32,000,000 bytes together.
rounds: 20
set: {device: 0, size: 32MB}
vary:
  tool:
    bandwidthtest:
      workload: command
      command: [bandwidthTest, "--{way}", "--memory={memory}", --csv]
      metrics:
        bandwidth: {match: 'Bandwidth = ([0-9.]+) GB/s', unit: GB/s}
      warmup: 0
      repetitions: 1
    gpuexp: {workload: transfer, copies: 10, warmup: 1, repetitions: 5}
for_each: {memory: [pinned, pageable]}

experiments:
  - {name: h2d, set: {way: htod, direction: h2d}}
  - {name: d2h, set: {way: dtoh, direction: d2h}}
