"""Scenarios of one short round, for the tests of the workloads."""

import json

OPERATIONS = ["read", "write", "copy", "scale", "add", "triad", "dot"]
ARRAYS = dict(zip(OPERATIONS, [1, 1, 2, 2, 3, 3, 2]))
MEMORY_KINDS = ["pageable", "pinned", "write_combined", "registered", "managed"]


def scenario(workload, **keys):
    """JSON is YAML too."""
    return json.dumps(
        {"name": "test", "workload": workload, "rounds": 1, "warmup": 0, "repetitions": 2, **keys}
    )


def every_transfer(sizes, **keys):
    return scenario(
        "transfer",
        for_each={
            "direction": ["h2d", "d2h", "bidirectional", "d2d"],
            "memory": MEMORY_KINDS,
            "engine": ["copy", "kernel"],
            "size": sizes,
        },
        exclude=[{"memory": "pageable", "engine": "kernel"}],
        **keys,
    )
