import cupy

side = cupy.cuda.Stream(non_blocking=True)


def make():
    return cupy.random.standard_normal((2048, 1024), dtype="float32")


def right(x):
    return {"squares": x * x, "sums": (x.sum(1), x.max())}


def other(x):
    return {"sums": (x.T.sum(0), x.max()), "squares": cupy.square(x)}


def wrong(x):
    return {"squares": x * x, "sums": (x[:, 1:].sum(1), x.max())}


def left_on_stream(x):
    side.wait_event(cupy.cuda.get_current_stream().record())
    with side:
        return right(x)
