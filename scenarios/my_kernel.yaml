# Times the kernels of my_kernel.cu. To time your own, copy both files and edit them.
name: my_kernel
description: An example of measuring your own CUDA source
question: Which transpose is fastest?

warmup: 2
repetitions: 10
rounds: 3

workload: kernel
source: my_kernel.cu

# In the order of the function's parameters. Numbers are expressions over the variables.
arguments:
  in: {type: float32, count: side * side, role: input, fill: normal}
  out: {type: float32, count: side * side, role: output}
  side: {type: int32, value: side}
launch_grid: [side / tile, side / tile]
launch_block: [tile, rows]
bytes_moved: 2 * 4 * side * side

# The source sees tile, rows and padding as the macros TILE, ROWS and PADDING.
set: {side: 8192, tile: 32, rows: 8, padding: 0}

# Each level's `out` must equal that of the first, so a faster wrong kernel fails.
vary:
  version:
    plain: {entry: transpose_plain}
    tiled: {entry: transpose_tiled}
    padded: {entry: transpose_tiled, padding: 1}   # a column now spans all banks of shared memory
