# Needs BabelStream's CUDA build, cuda-stream, on PATH: https://github.com/UoB-HPC/BabelStream
name: babelstream
description: Do gpuexp's kernels reach what BabelStream measures?

rounds: 20
warmup: 0
repetitions: 1
set: {device: 0}

experiments:
  - name: triad
    question: Is triad as fast as BabelStream's?
    vary:
      tool:
        babelstream:
          workload: command
          command: [cuda-stream, --arraysize, 67108864, --numtimes, 20, --only, Triad]
          metrics:
            bandwidth: {match: '^Triad +([0-9.]+)', unit: MB/s}
        gpuexp: {workload: memory, operation: triad, size: 512MiB}
