name: softmax
description: Three softmax kernels that take a few microseconds each
question: Which softmax kernel is fastest?

warmup: 10
repetitions: 100
rounds: 5

workload: kernel
source: softmax.cu
arguments:
  in: {type: float32, count: rows * columns, role: input, fill: normal}
  out: {type: float32, count: rows * columns, role: output}
launch_grid: rows
launch_block: 256

set: {columns: 1024}
for_each: {rows: [256, 2048]}

vary:
  version:
    three_passes: {entry: softmax_three_passes}
    online: {entry: softmax_online}
    registers: {entry: softmax_registers, launch_grid: rows / 4, launch_block: [32, 4]}
