"""Whether the default warm-up reaches the steady state, and how long short kernels take. It needs a GPU.

    python3 -m benchmarks.steady [--gpuexp build/gpuexp] [--peer COMMAND] [--keep FOLDER] [PART]...

product   the default `gemm` in bf16 against one that runs for 3 s in each round
sizes     the wall time for `scale` of short_kernels.cu at four sizes, warm and cold. COMMAND is a program
          that measures the same, such as one of NVBench, and takes turns with gpuexp

Exits with 1 if a part misses its goal.
"""

import argparse
import shlex
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.scenario_runs import Row, measure, parser_of, run_parts

MOST_GAP = 0.03
SIZES: Row = {
    "workload": "kernel",
    "source": str(Path(__file__).resolve().with_name("short_kernels.cu")),
    "entry": "scale",
    "arguments": {
        "in": {"type": "float32", "count": "n", "role": "input"},
        "out": {"type": "float32", "count": "n", "role": "output"},
        "n": {"type": "int32", "value": "n"},
    },
    "launch_grid": "ceil_div(n, 256)",
    "launch_block": 256,
    "vary": {"cache": ["warm", "cold"]},
    "for_each": {"n": [4, 2**20, 2**22, 2**26]},
}


def product(options: argparse.Namespace) -> bool:
    scenario: Row = {"workload": "gemm", "set": {"arithmetic": "bf16", "n": 8192}}
    (default,), wall = measure(options, "default", scenario, "flop_rate")
    (long,), _ = measure(options, "long", {**scenario, "rounds": 3, "warmup": 1, "min_time": 3}, "flop_rate")
    gap = default["value"] / long["value"] - 1
    print(f"gemm: {default['value'] / 1e12:.1f} TFLOP/s by default, in {wall:.1f} s")
    print(f"gemm: {long['value'] / 1e12:.1f} TFLOP/s over 3 s, from which the default is {gap:+.1%}")
    return bool(abs(gap) <= MOST_GAP)


def sizes(options: argparse.Namespace) -> bool:
    ours, theirs = [], []
    for run in range(options.runs):
        rows, wall = measure(options, f"sizes{run}", SIZES, "time")
        ours.append(wall)
        if options.peer:
            start = time.monotonic()
            subprocess.run(shlex.split(options.peer), stdout=subprocess.DEVNULL, check=True)
            theirs.append(time.monotonic() - start)
    for row in rows:
        figures = (f"{row[key] * 1e6:.2f}" for key in ("value", "low", "high"))
        print("n = {}, {}: {} µs [{}, {}]".format(row["params"]["n"], row["level"], *figures))
    for name, walls in [("gpuexp", ours), ("the peer", theirs)][: 1 + bool(theirs)]:
        print(f"{name}: {statistics.median(walls):.2f} s [{min(walls):.2f}, {max(walls):.2f}]")
    return not theirs or statistics.median(ours) <= statistics.median(theirs)


def main() -> int:
    parser = parser_of(__doc__)
    parser.add_argument("--peer", metavar="COMMAND", help="of `sizes`")
    parser.add_argument("--runs", type=int, default=3, help="of `sizes`")
    return run_parts(parser, [product, sizes])


if __name__ == "__main__":
    sys.exit(main())
