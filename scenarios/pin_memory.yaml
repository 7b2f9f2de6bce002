name: pin_memory
description: What pin_memory and non_blocking do for a PyTorch step; needs PyTorch

workload: python
source: pin_memory.py
inputs: make_inputs
function: step

# Pageable copies never become steady on a busy host, so `auto` would wait for them in vain.
warmup: 150ms

# The host's share of a copy is part of the question.
set: {timer: wall}

experiments:
  - name: pinned
    question: Does pin_memory speed up a step that uploads its batches?
    set: {non_blocking: false}
    vary: {pinned: [false, true]}

  - name: non_blocking
    question: Does non_blocking help?
    vary: {non_blocking: [false, true]}
    for_each: {pinned: [false, true]}

  - name: stream
    question: What does a stream for the uploads add?
    set: {pinned: true, non_blocking: true}
    vary: {function: [step, step_with_upload_stream]}
