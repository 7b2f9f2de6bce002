name: pin_memory
description: What pin_memory and non_blocking do for a PyTorch step; needs PyTorch
question: Do pin_memory and non_blocking speed up a step that uploads its batches?

workload: python
source: pin_memory.py
inputs: make_inputs

# The host's share of a copy is part of the question.
set: {timer: wall}

vary:
  upload:
    pageable: {function: step, pinned: false, non_blocking: false}
    pageable_non_blocking: {function: step, pinned: false, non_blocking: true}
    pinned: {function: step, pinned: true, non_blocking: false}
    pinned_non_blocking: {function: step, pinned: true, non_blocking: true}
    pinned_own_stream: {function: step_with_upload_stream, pinned: true}
