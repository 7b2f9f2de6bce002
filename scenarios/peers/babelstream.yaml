# Needs BabelStream's cuda-stream and omp-stream on PATH, in a version that has --only:
# https://github.com/UoB-HPC/BabelStream
name: babelstream
description: Do gpuexp's kernels reach what BabelStream measures?
question: Does gpuexp reach BabelStream's figure?

# BabelStream prints its best repetition by the host's clock, and counts reads and writes as gpuexp does.
summary: best
tolerance: 1%

set: {program: cuda-stream, device: 0, size: 2GiB, doubles: 268435456, timer: wall}
vary:
  tool:
    babelstream:
      workload: command
      command: ["{program}", --arraysize, "{doubles}", --numtimes, 20, --only, "{function}"]
      metrics:
        bandwidth: {match: '^[A-Z][a-z]+ +([0-9.]+) +[0-9.]+ ', unit: MB/s}
      warmup: 0
      repetitions: 1
    gpuexp: {workload: memory, warmup: 1, repetitions: 19}

experiments:
  - {name: copy, set: {function: Copy, operation: copy}}
  - {name: scale, set: {function: Mul, operation: scale}}
  - {name: add, set: {function: Add, operation: add}}
  - {name: triad, rounds: 20, set: {function: Triad, operation: triad}}
  - {name: dot, set: {function: Dot, operation: dot}}

  # Both tools take one bound thread for each core.
  - name: host_triad
    set:
      {program: omp-stream, function: Triad, operation: triad, device: cpu, size: 1GiB, doubles: 134217728,
       env.OMP_PLACES: cores, env.OMP_PROC_BIND: spread}
