"""What the `python` workload costs, and whether it can be trusted. It needs a GPU, PyTorch and Triton.

    python3 -m benchmarks.python_workload [--gpuexp build/gpuexp] [PART]...

cost       The two softmaxes of scenarios/triton_softmax.py at the defaults, against five bare starts of that
           script.
agreement  Their ratio at several sizes, against that from PyTorch's profiler. That calls them back to back,
           which is what counts, and also with a pause like the one between gpuexp's calls.
identical  How many intervals contain 1, over runs in which both levels are the same function.

Exits with 1 if a goal is missed.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.scenario_runs import Row, measure, parser_of, run_parts

SCENARIOS = Path(__file__).resolve().parent.parent / "scenarios"
FUNCTIONS = ["torch_softmax", "triton_softmax"]
ROUNDS = 5
MOST_COST = 1.3
MOST_DISAGREEMENT = 0.02
LEAST_COVERAGE = 17 / 20

IMPORT = "import triton_softmax as script"
CALL_EACH = f"""{IMPORT}
x = script.make_inputs({{rows}}, {{columns}})
script.torch_softmax(x), script.triton_softmax(x), script.torch.cuda.synchronize()
"""
PROFILE = f"""{IMPORT}
import statistics, time, torch
for rows in {{sizes}}:
    x = script.make_inputs(rows, {{columns}})
    for pause_s in 0, 4e-4:
        for function in script.torch_softmax, script.triton_softmax:
            function(x)
            with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
                for _ in range(200):
                    function(x), torch.cuda.synchronize(), pause_s and time.sleep(pause_s)
            print(statistics.median(e.device_time for e in profile.events() if e.device_type.name == "CUDA"))
"""


def run_python(options: argparse.Namespace, code: str) -> tuple[float, str]:
    start_s = time.monotonic()
    output = subprocess.check_output(["python3", "-B", "-c", code.format(**vars(options))], cwd=SCENARIOS)
    return time.monotonic() - start_s, output.decode()


def run_gpuexp(
    options: argparse.Namespace, name: str, functions: list[str], sizes: list[int]
) -> tuple[list[Row], float]:
    scenario = {
        "workload": "python",
        "source": str(SCENARIOS / "triton_softmax.py"),
        "inputs": "make_inputs",
        "set": {"columns": options.columns},
        "for_each": {"rows": sizes},
        "vary": {"version": {level: {"function": function} for level, function in zip("ab", functions)}},
    }
    locks = options.keep / name
    locks.mkdir(exist_ok=True)
    environment = {**os.environ, "GPUEXP_LOCK_FOLDER": str(locks)} if options.at_once > 1 else None
    return measure(options, name, scenario, "time", environment)


def agreement(options: argparse.Namespace) -> bool:
    profiles = [run_python(options, PROFILE)[1].split() for _ in range(options.starts)]
    profiled_us = (statistics.mean(map(float, times)) for times in zip(*profiles))
    rows, _ = run_gpuexp(options, "agreement", FUNCTIONS, options.sizes)
    gaps = []
    for size, first, second in zip(options.sizes, rows[0::2], rows[1::2]):
        print(f"{size} rows: {first['value'] * 1e6:.2f} and {second['value'] * 1e6:.2f} µs")
        for pace in ("back to back", "with pauses"):
            first_us, second_us = next(profiled_us), next(profiled_us)
            gaps.append(second["ratio"] / (second_us / first_us) - 1)
            print(f"  profiler, {pace}: {first_us:.2f} and {second_us:.2f} µs; our ratio is {gaps[-1]:+.2%}")
    return all(abs(gap) <= MOST_DISAGREEMENT for gap in gaps[0::2])


def cost(options: argparse.Namespace) -> bool:
    run_python(options, CALL_EACH)  # it fills the caches
    _, wall_s = run_gpuexp(options, "cost", FUNCTIONS, [options.rows])
    costs = []
    for name, code in [("call each function once", CALL_EACH), ("only import the script", IMPORT)]:
        bare_s = ROUNDS * statistics.mean(run_python(options, code)[0] for _ in range(options.starts))
        costs.append(wall_s / bare_s)
        print(f"gpuexp: {wall_s:.1f} s, {costs[-1]:.2f} times the {bare_s:.1f} s of five starts that {name}")
    return max(costs) <= MOST_COST


def identical(options: argparse.Namespace) -> bool:
    covered = 0
    with ThreadPoolExecutor(options.at_once) as pool:
        names = [f"identical{run}" for run in range(options.runs)]
        twins = [FUNCTIONS[0]] * 2
        for (_, row), _ in pool.map(lambda name: run_gpuexp(options, name, twins, [options.rows]), names):
            covered += row["ratio_low"] <= 1 <= row["ratio_high"]
            print(f"[{row['ratio_low']:.4f}, {row['ratio_high']:.4f}] {row['verdict']}", flush=True)
    print(f"{covered} of {options.runs} intervals contain 1")
    return bool(covered >= LEAST_COVERAGE * options.runs)


def main() -> int:
    parser = parser_of(__doc__)
    parser.add_argument("--rows", type=int, default=4096)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1024, 4096, 16384], help="rows, to agree at")
    parser.add_argument("--columns", type=int, default=4096)
    parser.add_argument("--starts", type=int, default=ROUNDS, help="the profiles and bare starts to average")
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--at-once", type=int, default=1, help="runs that share the GPU, to save time")
    return run_parts(parser, [cost, agreement, identical])


if __name__ == "__main__":
    sys.exit(main())
