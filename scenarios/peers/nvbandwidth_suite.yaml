# On one GPU, the 18 tests of nvbandwidth's default suite come down to these measurements: those for
# "all" GPUs repeat the others. It needs no other program.
name: nvbandwidth_suite
description: What nvbandwidth's default suite measures on one GPU, with intervals

warmup: 1
repetitions: 3
set: {affinity: near}

experiments:
  - name: link
    question: How fast is the link, by copy engine and by kernel?
    workload: transfer
    set: {size: 256MiB}
    vary: {engine: [copy, kernel]}
    for_each: {direction: [h2d, d2h, bidirectional]}

  # nvbandwidth counts each byte of this copy once, so it prints half of this figure.
  - name: device
    question: How fast is a copy within the GPU?
    workload: transfer
    set: {direction: d2d, size: 512MiB}

  - name: latency
    question: How long does a kernel wait for host memory?
    workload: latency
    set: {operation: host_chase}
