"""What gpuexp itself costs: planning, starting a `command` beside hyperfine, and running pcie_numa.

    python3 benchmarks/runner.py build/gpuexp plan command run
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

Word = str | Path


def measure(*command: Word) -> tuple[float, float]:
    """The wall time in seconds and the peak memory in MB."""
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command} failed")
    return time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e6


def plan(program: str, folder: Path) -> None:
    for cells in (10_000, 100_000, 1_000_000):
        scenario = folder / "plan.yaml"
        scenario.write_text(
            "name: plan\nworkload: transfer\nvary: {streams: {from: 1, to: 10, step: 1}}\n"
            f"for_each: {{direction: [h2d, d2h], size: {{from: 1, to: {cells // 20}, step: 1}}}}\n"
        )
        seconds, megabytes = sorted(measure(program, "plan", scenario) for _ in range(5))[2]
        print(f"plan of {cells:>9,} cells: {seconds:.3f} s, {megabytes:.0f} MB")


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
        ratios = sorted(a / b for a, b in zip(times["gpuexp"], times["hyperfine"]))
        each = ", ".join(f"{name} {1e6 * statistics.median(values):.0f} µs" for name, values in times.items())
        # Of 20 values, the 6th and the 15th bound the median with 96% confidence.
        print(f"{title}: {each}; ratio {statistics.median(ratios):.3f} [{ratios[5]:.3f}, {ratios[14]:.3f}]")


def run(program: str, folder: Path) -> None:
    """The time in which gpuexp has no worker, from a look at its children every half millisecond."""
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
    print(
        f"pcie_numa: {before - started:.2f} s, of which {alone:.3f} s without a worker:"
        f" {alone / (before - started):.2%}"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        benchmarks: list[Callable[[str, Path], None]] = [plan, command, run]
        for benchmark in benchmarks:
            if benchmark.__name__ in sys.argv[2:]:
                benchmark(sys.argv[1], Path(scratch))
