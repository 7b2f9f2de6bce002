# A poster's kernels, with one float a thread, read and wrote far more slowly than they copied.
name: d_global_memory
description: What keeps a simple kernel from the peak of the GPU's memory?

warmup: 2
repetitions: 10
workload: memory
set: {width: 4, elements: 1, block: 512, engine: threads, hint: none, resident: all, fronts: 1}

experiments:
  # 4MiB is the poster's 1024 by 1024 floats. Today's caches hold that, so 1GiB repeats the comparison.
  - name: posted
    question: How fast are the posted kernels?
    baseline: none  # only the reads pass through shared memory, so the kernels differ in more than one thing
    vary:
      kernel:
        copy: {operation: copy}
        read_modulo: {operation: read, destination: shared, indexing: modulo}
        read: {operation: read, destination: shared}
        write: {operation: write}
    for_each: {size: [4MiB, 1GiB]}
    published:
      source: '"global memory bandwidth problem", NVIDIA developer forum'
      hardware: GTX 275
      unit: GB/s
      limit: 127GB/s
      note: All its figures are for 4MiB.
      figures:
        - {kernel: copy, value: 104.481}
        - {kernel: read_modulo, value: 67.3892}
        - {kernel: read, value: 86.0052}
        - {kernel: write, value: 71.978}
      claim:
        - {kernel: read_modulo, against: read}
        - {kernel: read, against: copy}
        - {kernel: write, against: copy}

  # The answers' advice, one step at a time. They said that 96 to 97% of the peak was possible.
  - name: advice
    question: Which piece of advice speeds up the read?
    set: {operation: read, size: 1GiB}
    baseline: previous
    vary:
      step:
        posted: {destination: shared, indexing: modulo}
        no_modulo: {destination: shared}
        registers: {}
        four_elements: {elements: 4}
        wide_accesses: {elements: 4, width: 16}
