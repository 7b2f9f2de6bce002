# Owners of several cards posted bandwidthTest's output, and asked why it was so low.
name: a_pinned_memory
description: Why is the bandwidth between host and GPU lower than expected?

warmup: 2
repetitions: 10
workload: transfer
set: {size: 32MiB, affinity: near, numa: near}

published:
  source: '"low transfer bandwidth between CPU and GPU", NVIDIA developer forum'
  unit: MB/s
  means: MiB/s  # bandwidthTest's MB was 2^20 bytes at the time

experiments:
  # The first poster's cause turned out to be the link's generation.
  - name: pinning
    question: Does pinning host memory speed up copies?
    vary: {memory: [pageable, pinned]}
    for_each: {direction: [h2d, d2h]}
    published:
      hardware: GTX 580, Core 2 Q6600, PCIe 1.1
      limit: 4GB/s
      note: Its limit assumes 16 lanes.
      figures:
        - {memory: pageable, direction: h2d, value: 1465.0}
        - {memory: pinned, direction: h2d, value: 2509.3}
        - {memory: pageable, direction: d2h, value: 1129.5}
        - {memory: pinned, direction: d2h, value: 1777.1}
      claim: {memory: pinned, against: pageable}

  # This case was never solved. A slot wired x8 was ruled out.
  - name: direction
    question: Is the way out slower than the way in?
    vary: {direction: [h2d, d2h]}
    for_each: {memory: [pageable, pinned]}
    published:
      hardware: GTX 460 SE, two Xeon E5520, PCIe 2 x16
      limit: 8GB/s
      figures:
        - {direction: h2d, memory: pageable, value: 3636.5}
        - {direction: d2h, memory: pageable, value: 1743.0}
        - {direction: h2d, memory: pinned, value: 4599.1}
        - {direction: d2h, memory: pinned, value: 1822.3}
      claim: {direction: d2h, against: h2d}

  # The answers suspected the socket, but binding barely helped that poster.
  - name: socket
    question: Does it matter which socket holds the buffer?
    vary: {numa: all}
    for_each: {direction: [h2d, d2h]}
