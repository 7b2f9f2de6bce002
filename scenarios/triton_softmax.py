"""A softmax over the rows of a matrix, by PyTorch and by a Triton kernel."""

import torch
import triton
import triton.language as tl


def make_inputs(rows: int, columns: int) -> torch.Tensor:
    return torch.randn(rows, columns, device="cuda")


def torch_softmax(x: torch.Tensor) -> torch.Tensor:
    return torch.softmax(x, dim=1)


@triton.jit
def softmax_of_row(source: tl.tensor, target: tl.tensor, columns: int, BLOCK: tl.constexpr) -> None:
    """Keeps a whole row in registers, so it reads and writes each element once."""
    column = tl.arange(0, BLOCK)
    place = tl.program_id(0).to(tl.int64) * columns + column
    row = tl.load(source + place, mask=column < columns, other=-float("inf"))
    powers = tl.exp(row - tl.max(row))
    tl.store(target + place, powers / tl.sum(powers), mask=column < columns)


def triton_softmax(x: torch.Tensor) -> torch.Tensor:
    rows, columns = x.shape
    y = torch.empty_like(x)
    softmax_of_row[(rows,)](x, y, columns, BLOCK=triton.next_power_of_2(columns), num_warps=8)
    return y
