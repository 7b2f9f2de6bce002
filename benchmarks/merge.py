"""Times `gpuexp merge` on 1,000 shards of 1,000 samples, and fails if it takes 10 s.

python3 benchmarks/merge.py build/gpuexp
"""

import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

SHARDS = 1000
SAMPLES = 1000
LIMIT_S = 10

# 10 cells of 5 rounds of 20 repetitions.
SCENARIO = """\
name: merging
workload: memory
set: {device: cpu}
vary: {size: {from: 64KiB, to: 640KiB, step: 64KiB}}
warmup: 0
repetitions: 20
rounds: 5
"""


def make_shards(program: Path, folder: Path) -> list[Path]:
    """Measures one shard, and copies it under other numbers."""
    scenario = folder / "merging.yaml"
    scenario.write_text(SCENARIO)
    shards = [folder / f"{number}.db" for number in range(1, SHARDS + 1)]
    subprocess.run(
        [program, "run", scenario, "--quiet", "--shard", f"1/{SHARDS}", "--db", shards[0]],
        check=True,
        stdout=subprocess.DEVNULL,
    )
    for number, shard in enumerate(shards[1:], start=2):
        shutil.copy(shards[0], shard)
        with closing(sqlite3.connect(shard)) as connection:
            connection.execute("PRAGMA synchronous = OFF")
            connection.execute(
                "UPDATE runs SET uuid = uuid || ?, batch = json_set(batch, '$.shard', ?)", [number] * 2
            )
            connection.commit()
    return shards


def main(program: Path) -> int:
    with tempfile.TemporaryDirectory(prefix="gpuexp-benchmark-") as name:
        target = Path(name) / "merged.db"
        shards = make_shards(program, Path(name))
        started_s = time.monotonic()
        subprocess.run([program, "merge", *shards, "--db", target], check=True, stdout=subprocess.DEVNULL)
        elapsed_s = time.monotonic() - started_s
        with closing(sqlite3.connect(target)) as connection:
            samples, values = connection.execute(
                "SELECT sum(metric = 'bandwidth'), count(*) FROM samples"
            ).fetchone()
    print(f"{SHARDS} shards, {samples} samples, {values} values: {elapsed_s:.2f} s of {LIMIT_S} s allowed")
    return 0 if samples == SHARDS * SAMPLES and elapsed_s < LIMIT_S else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()) if len(sys.argv) == 2 else __doc__)
