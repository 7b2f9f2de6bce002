# Run it with `gpuexp run multi_gpu`. With one GPU there is nothing to compare, and `peer` is skipped.
# `gpuexp run node` covers every pair, and memory and compute too.
name: multi_gpu
description: Do the GPUs share their way to the host, and how fast do they reach each other?

warmup: 1
repetitions: 5
rounds: 5

workload: transfer
set: {memory: pinned, size: 64MiB, copies: 4}

experiments:
  # Each GPU gets its own socket's CPUs and memory, so what shows here is a narrow slot or a slow link.
  - name: alone
    question: Is every GPU's link equally fast?
    set: {affinity: near, numa: near}
    vary: {device: all}

  # With links of their own, N GPUs move N times as much as one. Behind one switch, or on a host whose
  # memory cannot keep up, the sum stays lower and the slowest GPU falls behind its figure alone.
  # Lists find the GPUs that share: vary: {devices: ["0,1", "0,2"]}.
  - name: together
    question: Do the links add up when all GPUs copy at once?
    set: {numa: interleave}  # equally far from the GPUs of every socket
    vary: {devices: [0, all]}
    for_each: {direction: [h2d, d2h]}

  # Without peer access, the driver copies out to host memory and in again.
  - name: peer
    question: What does peer access gain for a copy to the next GPU?
    set: {direction: d2d, peer: next}
    vary: {peer_access: [false, true]}
