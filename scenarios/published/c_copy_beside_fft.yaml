# A poster spread about 1 MB of FFT input over 2 or 4 streams, saw almost no overlap, and asked
# whether the card or the program was at fault.
name: c_copy_beside_fft
description: Do copies overlap with cuFFT, and does a running copy slow the kernel?

warmup: 2
repetitions: 5

published:
  source: '"concurrency for cudaMemcpy and cuFFT with single SMX", NVIDIA developer forum'
  hardware: GT 710, PCIe 2
  unit: MB/s
  means: 1024000 B/s  # bandwidthTest's MB in CUDA 8, whose layout the posted output has

experiments:
  - name: small
    question: Do more streams shorten the time for 1 MiB?
    workload: overlap
    set: {size: 256KiB, chunks: 4, ffts: 1}
    vary: {streams: [1, 2, 4]}
    tolerance: 10%
    published:
      note: It gives no ratio. Almost no overlap is read here as a time within 10% of one stream's.
      claim:
        - {streams: 2, against: 1, ratio: 1}
        - {streams: 4, against: 1, ratio: 1}

  # The control: with work this large, the cost of issuing it no longer matters.
  # The metric `slowdown` says whether a copy slows the kernel.
  - name: large
    question: Do more streams shorten the time for 256 MiB?
    workload: overlap
    set: {size: 32MiB, chunks: 8, ffts: 20}
    vary: {streams: [1, 2, 4]}

  - name: link
    question: How fast is the link?
    workload: transfer
    set: {memory: pinned, size: 32MiB}
    vary: {direction: [h2d, d2h]}
    published:
      note: The answer had expected about 6 GB/s of this link.
      figures:
        - {direction: h2d, value: 753.4}
        - {direction: d2h, value: 823.3}

  - name: device
    question: How fast is a copy within the GPU?
    workload: transfer
    set: {direction: d2d, size: 512MiB}
    published:
      limit: 14.4GB/s
      note: It copied 32 MiB, which today's caches would serve.
      figures: {value: 12015.6}
