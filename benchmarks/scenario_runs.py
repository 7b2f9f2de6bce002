"""What the benchmarks share that write scenarios, run them and read their rows."""

import argparse
import json
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Optional

Row = dict[str, Any]


def measure(
    options: argparse.Namespace,
    name: str,
    scenario: Row,
    metric: str,
    environment: Optional[dict[str, str]] = None,
) -> tuple[list[Row], float]:
    """The report's rows of that metric, and the run's wall time."""
    path = options.keep / f"{name}.yaml"
    path.write_text(json.dumps({"name": name, **scenario}))
    database = ["--db", path.with_suffix(".db")]
    start = time.monotonic()
    subprocess.check_output([options.gpuexp, "run", "--quiet", path, *database], env=environment)
    wall = time.monotonic() - start
    rows = json.loads(subprocess.check_output([options.gpuexp, "report", "--format", "json", *database]))
    return [row for row in rows if row["metric"] == metric], wall


def parser_of(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help="by default all")
    parser.add_argument("--gpuexp", type=Path, default=Path("build/gpuexp"))
    parser.add_argument("--keep", type=Path, help="a folder for the scenarios and databases")
    return parser


def run_parts(parser: argparse.ArgumentParser, parts: Sequence[Callable[[argparse.Namespace], bool]]) -> int:
    """The exit code: 1 if a part has missed its goal."""
    options = parser.parse_args()
    by_name = {part.__name__: part for part in parts}
    if unknown := set(options.parts) - set(by_name):
        parser.error(f"there is no part {min(unknown)}")
    with tempfile.TemporaryDirectory() as folder:
        options.keep = options.keep or Path(folder)
        options.keep.mkdir(parents=True, exist_ok=True)
        return int(not all([by_name[name](options) for name in options.parts or by_name]))
