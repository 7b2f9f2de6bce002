# Run it with `gpuexp run energy`. docs/instruments.md tells what is counted.
name: energy
description: What does GPU work cost in energy?

# Each cell adds a pass of more than a second to each round.
warmup: 1
repetitions: 3
rounds: 3
set: {energy: true}
metric: energy

experiments:
  # Arrays this large keep the GPU busy, so the gaps between repetitions count for little. At `auto`, each
  # operation would get a kernel of another shape.
  - name: operation
    question: Does reading a byte cost as much energy as writing one?
    workload: memory
    set: {size: 1GiB, elements: 4, block: 256, engine: threads, hint: none, resident: all, fronts: 1}
    vary: {operation: [read, write]}

  # The slower copy keeps the whole GPU waiting for longer.
  - name: pinning
    question: Does pinning host memory save the GPU energy?
    workload: transfer
    set: {size: 64MiB}
    vary: {memory: [pageable, pinned]}
