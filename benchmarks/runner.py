"""What gpuexp itself costs: planning, starting a `command` beside hyperfine, running pcie_numa, and
covering nvbandwidth's suite beside it. Each figure is a median with its 95% interval.

    python3 benchmarks/runner.py build/gpuexp plan command run suite
"""

import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

Word = str | Path

# The fewest values that give their median a 95% interval.
FEWEST_ROUNDS = 6


def median_of(values: list[float], form: str = ".3f") -> str:
    """The interval lies between two of the values, so it assumes no distribution."""
    count, ordered = len(values), sorted(values)
    rank = max(
        k for k in range(count) if sum(math.comb(count, i) for i in range(k + 1)) <= 0.025 * 2**count
    )
    return f"{statistics.median(values):{form}} [{ordered[rank]:{form}}, {ordered[-1 - rank]:{form}}]"


def measure(*command: Word) -> tuple[float, float]:
    """The wall time in seconds and the peak memory in MB."""
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command} failed")
    return time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e6


def plan(program: str, folder: Path, rounds: int = 10) -> None:
    def once(cells: int) -> tuple[float, float]:
        scenario = folder / "plan.yaml"
        scenario.write_text(
            "name: plan\nworkload: transfer\nvary: {streams: {from: 1, to: 10, step: 1}}\n"
            f"for_each: {{direction: [h2d, d2h], size: {{from: 1, to: {cells // 20}, step: 1}}}}\n"
        )
        return measure(program, "plan", scenario)

    sizes = (10_000, 100_000, 1_000_000)
    results = [[once(cells) for cells in sizes] for _ in range(rounds)]
    for i, cells in enumerate(sizes):
        seconds, megabytes = median_of([row[i][0] for row in results]), max(row[i][1] for row in results)
        growth = f", {median_of([row[i][0] / row[i - 1][0] for row in results], '.1f')} times" if i else ""
        print(f"plan of {cells:>9,} cells: {seconds} s{growth}, at most {megabytes:.0f} MB")


def command(program: str, folder: Path, rounds: int = 20, runs: int = 2000) -> None:
    """Each tool runs /bin/true. Its wall time for one run is taken off, which leaves the cost of the rest."""
    scenario = folder / "true.yaml"
    scenario.write_text("{name: t, workload: command, command: [/bin/true], warmup: 0, rounds: 1}")
    database, export = folder / "true.db", folder / "hyperfine.json"

    def ours(count: int) -> float:
        database.unlink(missing_ok=True)
        return measure(program, "run", scenario, "--db", database, "--set", f"repetitions={count}")[0]

    def theirs(count: int) -> float:
        return measure("hyperfine", "-N", "--runs", str(count), "--export-json", export, "/bin/true")[0]

    costs: dict[str, list[float]] = {"gpuexp": [], "hyperfine": []}
    reported: dict[str, list[float]] = {"gpuexp": [], "hyperfine": []}
    for number in range(rounds):
        for name, tool in [("gpuexp", ours), ("hyperfine", theirs)][:: 1 if number % 2 else -1]:
            costs[name].append((-tool(1) + tool(runs + 1)) / runs)
        rows = subprocess.check_output([program, "report", "--db", database, "--format", "json"])
        reported["gpuexp"].append(json.loads(rows)[0]["value"])
        reported["hyperfine"].append(json.loads(export.read_text())["results"][0]["median"])
    for title, times in [("wall time for each process", costs), ("time reported for it", reported)]:
        ratios = [a / b for a, b in zip(times["gpuexp"], times["hyperfine"])]
        each = ", ".join(f"{name} {1e6 * statistics.median(values):.0f} µs" for name, values in times.items())
        print(f"{title}: {each}; ratio {median_of(ratios)}")


def share_without_worker(program: str, folder: Path) -> float:
    """Of pcie_numa's time, from a look at gpuexp's children every half millisecond."""
    words: list[Word] = [program, "run", "pcie_numa", "--quiet", "--allow-skips", "--db", folder / "run.db"]
    started = before = time.perf_counter()
    alone = 0.0
    with subprocess.Popen(words, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            has_worker = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text()
            now = time.perf_counter()
            alone += 0 if has_worker else now - before
            before = now
            time.sleep(0.0005)
    if process.returncode != 0:
        sys.exit(f"{words} failed")
    return alone / (before - started)


def run(program: str, folder: Path) -> None:
    shares = [share_without_worker(program, folder) for _ in range(FEWEST_ROUNDS)]
    print(f"pcie_numa: {median_of(shares, '.2%')} of the time without a worker")


def suite(program: str, folder: Path) -> None:
    """Needs a GPU, and nvbandwidth on PATH."""
    tools: list[list[Word]] = [
        [program, "run", "nvbandwidth_suite", "--db", folder / "suite.db"],
        ["nvbandwidth"],
    ]
    times: list[list[float]] = [[], []]
    for number in range(FEWEST_ROUNDS):
        for tool in (1, 0) if number % 2 else (0, 1):
            times[tool].append(measure(*tools[tool])[0])
    ours, theirs = times
    ratio = median_of([a / b for a, b in zip(ours, theirs)])
    print(
        f"suite: gpuexp {median_of(ours, '.1f')} s, nvbandwidth {median_of(theirs, '.1f')} s; ratio {ratio}"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        benchmarks: list[Callable[[str, Path], None]] = [plan, command, run, suite]
        for benchmark in benchmarks:
            if benchmark.__name__ in sys.argv[2:]:
                benchmark(sys.argv[1], Path(scratch))
