"""How soon gpuexp exits after Ctrl-C and SIGTERM. Fails if it ever takes a second.

    python3 benchmarks/stopping.py build/gpuexp
"""

import random
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SCENARIOS = {
    "a program that ignores signals, with a child in another session": """
        {name: stop, workload: command, command: [sh, -c, "trap '' INT TERM; setsid sleep 60 & sleep 60"]}""",
    "many short rounds": "{name: stop, workload: command, command: ['true'], repetitions: 1, rounds: 1000}",
    "a built-in workload": "{name: stop, workload: memory, set: {device: cpu, size: 256MiB}, rounds: 1000}",
}


def stop(program: str, scenario: Path, number: int, delay_s: float) -> float:
    """The seconds from the signal to the exit."""
    command = [program, "run", str(scenario), "--db", str(scenario.with_suffix(".db"))]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        assert process.stderr
        process.stderr.readline()  # the first round has begun
        time.sleep(delay_s)
        sent = time.perf_counter()
        process.send_signal(number)
        process.communicate()
    if process.returncode != 128 + number:
        sys.exit(f"{command} exited with {process.returncode}")
    return time.perf_counter() - sent


def main(program: str, scenario: Path) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # gpuexp would inherit that it is ignored
    draw = random.Random(1)
    worst_s = 0.0
    for title, text in SCENARIOS.items():
        scenario.write_text(text)
        numbers = [signal.SIGINT, signal.SIGTERM] * 10
        times_s = [stop(program, scenario, number, 0.4 * draw.random()) for number in numbers]
        print(f"{title}: median {1e3 * statistics.median(times_s):.0f} ms, worst {1e3 * max(times_s):.0f} ms")
        worst_s = max(worst_s, *times_s)
    sys.exit(worst_s >= 1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch) / "stop.yaml")
