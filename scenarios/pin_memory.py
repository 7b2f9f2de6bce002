"""A step of inference that uploads its batches as it goes."""

import torch

BATCHES, ROWS, WIDTH = 4, 1024, 2048

uploads = torch.cuda.Stream()


def make_inputs(pinned: bool) -> tuple[list[torch.Tensor], torch.Tensor]:
    batches = [torch.rand(ROWS, WIDTH) - 0.5 for _ in range(BATCHES)]
    weights = torch.randn(WIDTH, WIDTH, device="cuda")
    return [batch.pin_memory() if pinned else batch for batch in batches], weights


def step(batches: list[torch.Tensor], weights: torch.Tensor, non_blocking: bool) -> list[torch.Tensor]:
    return [batch.to("cuda", non_blocking=non_blocking) @ weights for batch in batches]


def step_with_upload_stream(batches: list[torch.Tensor], weights: torch.Tensor) -> list[torch.Tensor]:
    """Only on a stream of its own does a batch travel while the one before it is multiplied."""
    compute, results = torch.cuda.current_stream(), []
    for batch in batches:
        with torch.cuda.stream(uploads):
            on_gpu = batch.to("cuda", non_blocking=True)
        compute.wait_stream(uploads)
        on_gpu.record_stream(compute)
        results.append(on_gpu @ weights)
    return results
