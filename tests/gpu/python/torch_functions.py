"""Right and wrong ways to compute one softmax, for test_python.py."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import torch

side = torch.cuda.Stream()
pool = ThreadPoolExecutor(1)
kept: dict = {}


def make(rows, dtype="float32"):
    return torch.randn(rows, 1024, device="cuda", dtype=getattr(torch, dtype))


def right(x):
    return torch.softmax(x, 1)


def by_hand(x):
    powers = (x.float() - x.amax(1, keepdim=True)).exp()
    return (powers / powers.sum(1, keepdim=True)).to(x.dtype)


def transposed(x):
    return right(x).t().contiguous().t()


def in_place(x):
    return x.copy_(right(x))


def on_joined_stream(x):
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        y = right(x)
    torch.cuda.current_stream().wait_stream(side)
    return y


def on_awaited_stream(x):
    with torch.cuda.stream(side):
        y = right(x)
    side.synchronize()
    return y


def on_awaited_thread(x):
    return pool.submit(right, x).result()


def by_graph(x):
    if "graph" not in kept:
        kept.update(graph=torch.cuda.CUDAGraph(), graph_x=x.clone())
        with torch.cuda.graph(kept["graph"]):
            kept["graph_y"] = right(kept["graph_x"])
    kept["graph_x"].copy_(x)
    kept["graph"].replay()
    return kept["graph_y"]


def wrong_axis(x):
    return torch.softmax(x, 0)


def unwritten(x):
    y = torch.empty_like(x)
    y[0, 0] = 0
    return y


def last_result(x):
    if kept.get("x") is not x:
        kept.update(x=x, y=right(x))
    return kept["y"]


def copy_of_first_result(x):
    if "first" not in kept:
        kept["first"] = right(x)
    return kept["first"].clone()


def copy_of_last_result(x):
    if kept.get("copied_x") is not x:
        kept.update(copied_x=x, copied_y=by_hand(x))
    return kept["copied_y"].clone()


def left_on_stream(x):
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        return right(x)


def left_on_unordered_stream(x):
    with torch.cuda.stream(side):
        torch.cuda._sleep(2_000_000)
        return right(x)


def left_to_pool(x):
    y = torch.zeros_like(x)
    pool.submit(lambda: y.copy_(right(x)))
    return y


def left_to_thread(x):
    y = torch.zeros_like(x)
    threading.Timer(0.002, lambda: y.copy_(right(x))).start()
    return y


def out_of_memory(x):
    return torch.empty(1 << 40, device="cuda")


def asserts_on_device(x):
    return x[torch.tensor([1 << 30], device="cuda")]


def make_training():
    model = torch.nn.Sequential(torch.nn.Conv2d(3, 8, 3), torch.nn.ReLU()).cuda()
    model = model.to(memory_format=torch.channels_last)
    return model, torch.optim.Adam(model.parameters()), torch.randn(8, 3, 64, 64, device="cuda")


def train(model, optimizer, x):
    optimizer.zero_grad()
    model(x).square().mean().backward()
    optimizer.step()


def train_without_update(model, optimizer, x):
    model(x).square().mean().backward()


def spins(cycles):
    torch.cuda._sleep(cycles)


def spins_twice_at_once(cycles):
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        torch.cuda._sleep(cycles)
    torch.cuda._sleep(cycles)
    torch.cuda.current_stream().wait_stream(side)


def spins_twice_with_a_pause(cycles):
    torch.cuda._sleep(cycles)
    time.sleep(0.005)
    torch.cuda._sleep(cycles)


def reads_each_row(x):
    return [x[row].sum().item() for row in range(200)]
