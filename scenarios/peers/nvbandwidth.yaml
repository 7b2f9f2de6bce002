# Needs nvbandwidth on PATH: https://github.com/NVIDIA/nvbandwidth
name: nvbandwidth
description: Do gpuexp's copies reach what nvbandwidth measures?

rounds: 20
tolerance: 3%
set: {device: 0}

# nvbandwidth times 16 copies in a row between two events, three times, and prints the median.
x-peer: &peer
  workload: command
  metrics:
    bandwidth: {match: '^SUM [a-z_]+ ([0-9.]+)', unit: GB/s}
x-ours: &ours {workload: transfer, memory: pinned, size: 64MiB, copies: 16, affinity: near}

warmup: 0
repetitions: 1
experiments:
  - name: h2d
    question: Are pinned uploads as fast as nvbandwidth's?
    vary:
      tool:
        nvbandwidth: {<<: *peer, command: [nvbandwidth, -b, 64, -t, host_to_device_memcpy_ce]}
        gpuexp: {<<: *ours, direction: h2d}

  - name: d2h
    question: Are pinned downloads as fast as nvbandwidth's?
    vary:
      tool:
        nvbandwidth: {<<: *peer, command: [nvbandwidth, -b, 64, -t, device_to_host_memcpy_ce]}
        gpuexp: {<<: *ours, direction: d2h}
