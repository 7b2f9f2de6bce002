#!/usr/bin/env python3
"""Times `gpuexp report` on a run of 1,000,000 samples, in every format. It needs no GPU.

    benchmarks/report.py build/gpuexp

Exits with 1 if a format takes more than 2 s or 200 MB.
"""

import argparse
import os
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

FORMATS = ("text", "json", "csv", "markdown", "html", "junit")
MOST_SECONDS = 2
MOST_BYTES = 200e6
TRIALS = 5
SAMPLES = 1_000_000

SCENARIO = """
name: large
workload: command
command: ["true", "{size}", "{mode}"]
vary: {size: [1, 2, 4, 8, 16, 32, 64, 128, 256, 512]}
for_each: {mode: [a, b, c, d, e]}
warmup: 0
repetitions: 1
rounds: 10
"""

# All copies go to the main metric: it is the worst case, since a report keeps those samples in memory.
MULTIPLY_SAMPLES = """
WITH RECURSIVE copies(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM copies WHERE n < ?)
INSERT INTO sample_values
SELECT measurement, metric, n, started + n / 1e3, value * (1 + n * 7919 % 101 / 1e3)
FROM sample_values JOIN metrics ON metrics.id = metric AND metrics.position = 1 CROSS JOIN copies
"""


def make_database(program: Path, folder: Path) -> None:
    (folder / "large.yaml").write_text(SCENARIO, encoding="utf-8")
    subprocess.run(
        [program, "run", "large.yaml", "--quiet"], cwd=folder, stdout=subprocess.DEVNULL, check=True
    )
    with closing(sqlite3.connect(folder / "gpuexp.db")) as database, database:
        (measurements,) = database.execute("SELECT count(*) FROM measurements").fetchone()
        database.execute(MULTIPLY_SAMPLES, (SAMPLES // measurements,))
        (samples,) = database.execute("SELECT count(*) FROM sample_values").fetchone()
    print(f"{samples:,} samples; the median time and the highest peak of {TRIALS} reports")


def measure(program: Path, folder: Path, name: str) -> tuple[float, float, int]:
    """The wall seconds, the CPU seconds and the peak bytes of one report."""
    words = [
        str(program),
        "report",
        "--db",
        f"{folder}/gpuexp.db",
        "--format",
        name,
        "--output",
        f"{folder}/{name}",
    ]
    start_s = time.monotonic()
    _, status, usage = os.wait4(os.posix_spawn(program, words, os.environ), 0)
    if status != 0:
        sys.exit(f"the {name} report failed")
    return time.monotonic() - start_s, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program", type=Path)
    program = parser.parse_args().program.resolve()
    within_budget = True
    with tempfile.TemporaryDirectory() as path:
        folder = Path(path)
        make_database(program, folder)
        for name in FORMATS:
            times_s, cpu_times_s, peaks_bytes = zip(*(measure(program, folder, name) for _ in range(TRIALS)))
            time_s, peak_bytes = statistics.median(times_s), max(peaks_bytes)
            cpu_s = statistics.median(cpu_times_s)
            print(f"{name:9}{time_s:6.2f} s,{cpu_s:6.2f} s of CPU,{peak_bytes / 1e6:5.0f} MB")
            within_budget &= time_s <= MOST_SECONDS and peak_bytes <= MOST_BYTES
    return 0 if within_budget else 1


if __name__ == "__main__":
    sys.exit(main())
