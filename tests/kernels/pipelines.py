"""Scenarios that take `overlap` and `frames` down every path, on the fake GPU and on real ones."""

from tests.kernels.scenarios import scenario

VARIANTS = ["posted", "overlapped", "fused", "summed"]


def every_schedule():
    """16 cells, with chunks that do not divide among the streams."""
    return scenario(
        "overlap",
        set={"size": "96KiB", "chunks": 5, "streams": 3, "ffts": 2},
        for_each={
            "memory": ["pageable", "pinned"],
            "order": ["depth", "breadth"],
            "download": [False, True],
            "default_stream": [False, True],
        },
        repetitions=1,
    )


def every_variant(shapes, **settings):
    """8 cells for each shape. Each stream gets several batches."""
    return scenario(
        "frames",
        set={"frames": 45, "filters": 3, **settings},
        for_each={"variant": VARIANTS, "memory": ["pageable", "write_combined"], "shape": shapes},
        repetitions=1,
    )
