# Run it with `gpuexp run device_memory`. docs/questions/device_memory.md tells how to read the result.
# It needs 4 GiB of device memory.
name: device_memory
description: Why does a simple kernel miss the peak of the GPU's memory, and what closes the gap?

warmup: 2
repetitions: 10
rounds: 5

# The kernel of a forum post: 1024 x 1024 floats, one for each thread, in blocks of 512. Nothing is left at
# `auto`, which would tune some levels and not others.
workload: memory
set: {operation: read, size: 4MiB, width: 4, elements: 1, block: 512, engine: threads, hint: none,
      resident: all, fronts: 1}

experiments:
  # That array fits in today's caches. A cold cache makes the reads reach the memory, as they did then.
  - name: posted
    question: How fast are the posted kernels?
    set: {cache: cold}
    baseline: none
    vary:
      kernel:
        copy: {operation: copy}
        read_modulo: {destination: shared, indexing: modulo}
        read: {destination: shared}
        write: {operation: write}

  # Each level takes the one before it and changes one variable.
  - name: ladder
    question: Which piece of advice brings a read nearer to the peak?
    set: {cache: cold}
    baseline: previous
    vary:
      step:
        posted: &posted {indexing: modulo, destination: shared}
        large_array: &large {<<: *posted, size: 1GiB}       # the launch stops mattering
        plain_index: &plain {<<: *large, indexing: plain}   # no division before the load
        registers: &registers {<<: *plain, destination: registers}
        four_elements: &four {<<: *registers, elements: 4}  # four loads in flight for each thread
        wide_loads: &wide {<<: *four, width: 16}            # and four times the bytes in each
        smaller_block: {<<: *wide, block: 256}

  # Each operation is tuned in its own way, so each is held against the peak and not against the others.
  - name: operation
    question: How near the peak does each tuned kernel come?
    set: {size: 1GiB, width: 16, elements: auto, block: auto, engine: auto, hint: auto, resident: auto,
          fronts: auto}
    baseline: none
    vary: {operation: [read, write, copy, triad]}

  # From here on, each experiment changes one thing about the top of the ladder.
  - name: block
    question: Does the size of a block matter?
    set: &tuned {size: 1GiB, width: 16, elements: 4, block: 256}
    vary: {block: [32, 128, 256, 1024]}
    baseline: 256

  # auto is one block for each tile. A smaller grid loops over the tiles.
  - name: grid
    question: How many blocks does it take to keep the memory busy?
    set: *tuned
    vary: {grid: [auto, 128, 512, 2048]}

  # Only the bytes that the kernel asked for count, but memory moves 32 or more at a time.
  - name: stride
    question: What does it cost if neighbouring threads do not read neighbouring words?
    set: {<<: *tuned, width: 4}
    vary: {stride: [1, 2, 8, 32]}

  - name: offset
    question: What does it cost if a warp's loads straddle cache lines?
    set: {<<: *tuned, width: 4}
    vary: {offset: [0, 4, 32]}

  # A warm figure for a small array is that of the cache.
  - name: cache
    question: At which sizes does a warm cache raise the figure?
    set: *tuned
    vary: {cache: [cold, warm]}
    for_each: {size: [4MiB, 16MiB, 1GiB]}
