name: triton_softmax
description: A Triton kernel against torch.softmax; needs PyTorch and Triton
question: Is a softmax written in Triton faster than PyTorch's?

workload: python
source: triton_softmax.py
inputs: make_inputs
bytes_moved: 8 * rows * columns

set: {columns: 4096}
for_each: {rows: [1024, 16384]}
vary: {function: [torch_softmax, triton_softmax]}
