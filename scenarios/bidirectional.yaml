# Run it with `gpuexp run bidirectional`. docs/questions/bidirectional.md tells how to read the result.
name: bidirectional
description: Do copies in both directions at once add up, or get in each other's way?

warmup: 1
repetitions: 3
rounds: 5

workload: transfer
set: {memory: pinned, size: 64MiB, affinity: near, numa: near}

experiments:
  # A forum post's test, which was slower both ways than one way on a Tesla C2050: eight streams copy a
  # pinned 64 MiB block four times each, on the wall clock, from a process bound to CPU 0. Both ways,
  # even streams copy in and odd streams out. In a job without CPU 0, add `--set affinity=near`.
  - name: posted
    question: Is the same work done sooner when half of it goes the other way?
    set: {streams: 8, copies: 4, timer: wall, affinity: "0", numa: default}
    vary: {direction: [h2d, bidirectional]}

  # If one direction is slow by itself, it holds up the whole, and no overlap can help.
  - name: alone
    question: Are the two directions equally fast on their own?
    repetitions: 12
    vary: {direction: [h2d, d2h]}

  # One stream for each direction is all that the link needs.
  - name: streams
    question: Do more streams help or hurt?
    repetitions: 12
    set: {direction: bidirectional, size: 16MiB, copies: 4}
    vary: {streams: [2, 4, 8]}

  # A GPU with one copy engine copies one way at a time. Kernels need no copy engine, so if they do
  # no better, the bound is the link or the host.
  - name: engine
    question: Do kernels copy faster than the copy engines?
    interleave: slices
    repetitions: 12
    vary: {engine: [copy, kernel, both]}
    for_each: {direction: [h2d, bidirectional]}

  # The CPU moves every byte of a pageable copy, one copy after the other.
  - name: memory
    question: How much faster are copies both ways from pinned memory?
    set: {direction: bidirectional, size: 16MiB}
    vary: {memory: [pageable, pinned]}
