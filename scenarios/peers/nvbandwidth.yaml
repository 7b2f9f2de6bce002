# Needs nvbandwidth on PATH: https://github.com/NVIDIA/nvbandwidth
name: nvbandwidth
description: Do gpuexp's copies reach what nvbandwidth measures?
question: Does gpuexp reach nvbandwidth's figure?

# Figures of the host link differ by several percent between processes.
rounds: 20
tolerance: 1%

# By default, nvbandwidth times 16 copies of 512 MiB in a row, three times, and prints the median.
set: {device: 0, affinity: near, size: 512MiB, memory: pinned, copies: 16}
vary:
  tool:
    nvbandwidth: &peer
      workload: command
      command: [nvbandwidth, --testcase, "{test}", --loopCount, "{copies}"]
      metrics:
        bandwidth: {match: '^SUM [a-z_]+ ([0-9.]+)', unit: GB/s}
      metric: bandwidth
      warmup: 0
      repetitions: 1
    gpuexp: &ours {workload: transfer, warmup: 0, repetitions: 3}

# What might carry more than the plain copy does. Each moves 1 GiB in a repetition.
x-attempts: &attempts
  tool:
    nvbandwidth: *peer
    gpuexp: *ours
    smaller: {<<: *ours, size: 256MiB, copies: 4}
    larger: {<<: *ours, size: 1GiB, copies: 1}
    write_combined: {<<: *ours, copies: 2, memory: write_combined}
    huge_pages: {<<: *ours, copies: 2, memory: registered}
    two_streams: {<<: *ours, copies: 1, streams: 2}
    both_engines: {<<: *ours, copies: 2, engine: both, kernel_share: 10}

experiments:
  - name: h2d
    set: {test: host_to_device_memcpy_ce, direction: h2d}
    vary: *attempts
  - name: d2h
    set: {test: device_to_host_memcpy_ce, direction: d2h}
    vary: *attempts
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

  # Here nvbandwidth reports half of the total, and gpuexp's two ways end together.
  - name: both_kernel
    set: {test: host_to_device_bidirectional_memcpy_sm, direction: bidirectional, engine: kernel}
    metric: bandwidth_h2d

  # In that test each block repeats its own 16 KiB, so little of the host's memory is in use at a time. With
  # one copy, both tools go through all of it. nvbandwidth sends half of its 512 MiB each way, after 4 copies
  # to warm up.
  - name: both_kernel_once
    set:
      {test: host_to_device_bidirectional_memcpy_sm, direction: bidirectional, engine: kernel, size: 256MiB,
       copies: 1}
    vary: {tool: {nvbandwidth: *peer, gpuexp: {<<: *ours, warmup: 4}}}
    metric: bandwidth_h2d
