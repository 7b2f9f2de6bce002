# Needs nvbandwidth on PATH: https://github.com/NVIDIA/nvbandwidth
name: nvbandwidth
description: Do gpuexp's copies reach what nvbandwidth measures?

# Figures of the host link differ by several percent between processes.
rounds: 20
tolerance: 1%

# By default, nvbandwidth times 16 copies of 512 MiB in a row, three times, and prints the median.
set: {device: 0, affinity: near, size: 512MiB, memory: pinned, copies: 16}
vary:
  tool:
    nvbandwidth:
      workload: command
      command: [nvbandwidth, --testcase, "{test}"]
      metrics:
        bandwidth: {match: '^SUM [a-z_]+ ([0-9.]+)', unit: GB/s}
      metric: bandwidth
      warmup: 0
      repetitions: 1
    gpuexp: {workload: transfer, warmup: 0, repetitions: 3}

experiments:
  - name: h2d
    set: {test: host_to_device_memcpy_ce, direction: h2d}
  - name: d2h
    set: {test: device_to_host_memcpy_ce, direction: d2h}
  - name: h2d_kernel
    set: {test: host_to_device_memcpy_sm, direction: h2d, engine: kernel}
  - name: d2h_kernel
    set: {test: device_to_host_memcpy_sm, direction: d2h, engine: kernel}

  # Both ways at once, nvbandwidth reports one way, and keeps the other busy for longer. gpuexp moves
  # equal amounts, so its slower way has the link to itself at the end.
  - name: both_in
    set: {test: host_to_device_bidirectional_memcpy_ce, direction: bidirectional}
    metric: bandwidth_h2d
  - name: both_out
    set: {test: device_to_host_bidirectional_memcpy_ce, direction: bidirectional}
    metric: bandwidth_d2h

  # Here nvbandwidth reports half of the total, which is what the slower way comes to.
  - name: both_kernel
    set: {test: host_to_device_bidirectional_memcpy_sm, direction: bidirectional, engine: kernel}
    metric: bandwidth_h2d
