"""What `interleave` gains beside a busy neighbour, and whether `auto` avoids carry-over.

    python3 -m benchmarks.interleave [--gpuexp build/gpuexp] [--load memory] [--keep FOLDER] [PART]...

identical   intervals of identical pinned uploads, with the neighbour and without, and the same in blocks
small       whether runs of 5 s find that 0.5% more bytes take longer, beside the neighbour
pageable    `auto` against long blocks, for pageable against pinned copies
products    the same for products of zeros against random data

It needs a GPU and nvcc. The intervals of `identical` are the comparisons of one run, each with samples of its
own. Exits with 1 if a part misses its goal.
"""

import argparse
import math
import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.scenario_runs import Row, measure, parser_of, run_parts

SIZE = 32 << 20
UPLOAD = {"workload": "transfer", "set": {"memory": "pinned", "direction": "h2d", "size": SIZE}}


@contextmanager
def neighbour(options: argparse.Namespace) -> Iterator[None]:
    program = options.neighbour or options.keep / "neighbour"
    if not program.exists():
        subprocess.run(["nvcc", "-O2", Path(__file__).with_name("neighbour.cu"), "-o", program], check=True)
    with subprocess.Popen([program.resolve(), options.load], stdout=subprocess.PIPE) as process:
        try:
            if not (process.stdout and process.stdout.readline()):
                sys.exit("the neighbour did not start")
            yield
        finally:
            process.kill()


def ratios(options: argparse.Namespace, name: str, scenario: Row, metric: str) -> tuple[list[Row], float]:
    """The report's rows that have a ratio, and the run's wall time."""
    rows, wall = measure(options, name, scenario, metric)
    return [row for row in rows if row["ratio"] is not None], wall


def arm(row: Row) -> float:
    return math.log(row["ratio_high"] / row["ratio_low"]) / 2


def interval(row: Row) -> str:
    return f"{row['ratio']:.4f} [{row['ratio_low']:.4f}, {row['ratio_high']:.4f}]"


def twins(options: argparse.Namespace, name: str, interleave: str) -> tuple[float, float, bool]:
    """The median arm of the intervals, the wall time, and whether 35 of 40 contain 1."""
    pairs = [{"name": f"pair{i}", "vary": {"twin": {"a": {}, "b": {}}}} for i in range(options.intervals)]
    scenario = {**UPLOAD, "interleave": interleave, "min_time": options.time, "experiments": pairs}
    rows, wall = ratios(options, name, scenario, "time")
    covering = sum(row["ratio_low"] <= 1 <= row["ratio_high"] for row in rows)
    middle = statistics.median(map(arm, rows))
    print(f"{name}: {covering} of {len(rows)} contain 1, median ± {middle:.3%}, {wall:.1f} s")
    return middle, wall, covering * 40 >= 35 * len(rows)


def identical(options: argparse.Namespace) -> bool:
    with neighbour(options):
        auto_arm, auto_wall, busy_covers = twins(options, "busy_auto", "auto")
        blocks_arm, blocks_wall, _ = twins(options, "busy_blocks", "blocks")
    quiet_covers = twins(options, "quiet_auto", "auto")[2]
    # Blocks are credited with what more rounds would gain them in any time that they saved.
    gain = blocks_arm / max(auto_arm, 1e-9) * math.sqrt(min(1, blocks_wall / auto_wall))
    print(f"beside the neighbour, auto is {gain:.1f} times narrower than blocks in equal time")
    return gain >= 5 and busy_covers and quiet_covers


def small(options: argparse.Namespace) -> bool:
    scenario = {
        "workload": "transfer",
        "set": {"memory": "pinned", "direction": "h2d"},
        "vary": {"size": [SIZE, round(SIZE * 1.005)]},
        "tolerance": "0.1%",
        "rounds": options.rounds,
        "min_time": options.small_time,
    }
    found = 0
    with neighbour(options):
        for run in range(options.runs):
            (row,), wall = ratios(options, f"small{run}", scenario, "time")
            found += row["verdict"] == "worse" and wall <= 5
            print(f"0.5% more bytes: {interval(row)} {row['verdict']}, {wall:.1f} s")
    print(f"found within 5 s in {found} of {options.runs} runs")
    return bool(found * 10 >= 9 * options.runs)


def agrees(options: argparse.Namespace, name: str, scenario: Row, long: Row, metric: str) -> bool:
    (auto,), _ = ratios(options, f"{name}_auto", scenario, metric)
    (blocks,), _ = ratios(options, f"{name}_long", {**scenario, **long, "interleave": "blocks"}, metric)
    (slices,), _ = ratios(
        options, f"{name}_slices", {**scenario, "rounds": 2, "interleave": "slices"}, metric
    )
    gap = abs(math.log(auto["ratio"] / blocks["ratio"]))
    print(f"{name}: auto {interval(auto)}, long blocks {interval(blocks)}, {gap:.1%} apart")
    print(f"{name}: slices would give {slices['ratio']:.4f}")
    return gap <= max(0.02, arm(auto) + arm(blocks))


def pageable(options: argparse.Namespace) -> bool:
    scenario = {"workload": "transfer", "set": {"size": SIZE}, "vary": {"memory": ["pageable", "pinned"]}}
    return agrees(options, "pageable", scenario, {"warmup": "0.2s", "min_time": "0.6s"}, "bandwidth")


def products(options: argparse.Namespace) -> bool:
    scenario = {
        "workload": "gemm",
        "set": {"arithmetic": "bf16", "n": 8192},
        "vary": {"fill": ["normal", "zeros"]},
        "rounds": 4,
    }
    return agrees(options, "products", scenario, {"warmup": "1s", "min_time": "2s"}, "flop_rate")


def main() -> int:
    parser = parser_of(__doc__)
    parser.add_argument("--neighbour", type=Path, help="neighbour.cu, if it is built already")
    parser.add_argument(
        "--load", choices=["link", "memory"], default="memory", help="what the neighbour loads"
    )
    parser.add_argument("--intervals", type=int, default=40)
    parser.add_argument("--time", default="40ms", help="min_time of `identical`")
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--rounds", type=int, default=6, help="of `small`")
    parser.add_argument("--small-time", default="0.2s", help="min_time of `small`")
    return run_parts(parser, [identical, small, pageable, products])


if __name__ == "__main__":
    sys.exit(main())
