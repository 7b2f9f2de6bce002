"""What a function gets, where it runs, and what becomes of its failures."""

import os
import sys

from tests.python.base import PythonTest, interpreter

LOG = """
import os, random, sys, time

def log(*words):
    with open("log", "a") as file:
        print(*words, file=file)

def right(*arguments):
    return 1
"""


class Calls(PythonTest):
    prelude = LOG

    def test_the_time_is_that_of_a_call_and_the_first_one_stands_apart(self):
        source = """
            calls = 0
            def slow():
                global calls
                calls += 1
                time.sleep(0.5 if calls == 1 else 0.002)
            """
        self.run_levels(source, function="slow", flops=1000, bytes_moved=4000)
        values = {row["metric"]: row["value"] for row in self.rows()}
        self.assertTrue(0.002 <= values["time"] < 0.5 <= values["first_call"], values)
        self.assertAlmostEqual(values["flop_rate"] * values["time"], 1000)
        self.assertAlmostEqual(values["bandwidth"] * values["time"], 4000)
        self.assertIn("First call", self.gpuexp("report").stdout)

    def test_the_levels_of_a_round_share_one_process_and_one_import(self):
        self.run_levels("log(os.getpid())\nother = right", ["right", "other"], rounds=3)
        self.assertEqual(len(self.log()), 3)
        self.assertEqual({str(each["pid"]) for each in self.conditions()}, set(self.log()))
        self.assertEqual(self.conditions()[0]["python_version"], sys.version.split()[0])

    def test_levels_that_take_turns_have_a_process_each(self):
        self.run_levels("a = b = right", ["a", "b"], interleave="slices")
        self.assertEqual(len({each["pid"] for each in self.conditions()}), 2)
        self.assertEqual({each["interleave"] for each in self.conditions()}, {"slices"})

    def test_variables_reach_the_functions_that_name_them(self):
        source = """
            def make(n, size, device):
                return n, size, device
            def f(count, size, where, *, BLOCK, mode="none", exact=None, unset=7):
                log(repr((count, size, where, BLOCK, mode, exact, unset)))
            """
        variables = {"n": "1e3", "size": "2KiB", "mode": "fast", "exact": True}
        vary = {"version": {"tiled": {"function": "f", "product": {"block": [16, 0.5]}}}}
        self.run_levels(source, set=variables, vary=vary)
        self.assertEqual(set(self.log()), {f"(1000, 2048, 'cpu', {b}, 'fast', True, 7)" for b in (16, 0.5)})

    def test_a_dict_of_inputs_gives_keywords_and_a_list_one_argument(self):
        source = """
            def by_name(): return {"b": [2], "a": 1}
            def alone(): return [1, 2]
            def f(a, b=None): log(a, b)
            """
        self.run_levels(source, function="f", compare=False, vary={"inputs": ["by_name", "alone"]})
        self.assertEqual(set(self.log()), {"1 [2]", "[1, 2] None"})

    def test_all_levels_and_rounds_are_timed_on_the_inputs_of_the_seed(self):
        source = """
            AT_IMPORT = random.random()
            def make(seed): return AT_IMPORT, random.random(), seed
            def f(*numbers): log(*numbers)
            g = f
            """
        for seed in (5, 6):
            self.run_levels(source, ["f", "g"], compare=False, rounds=2, seed=seed)
        self.assertEqual(sorted(line.split()[2] for line in set(self.log())), ["5", "6"])
        self.assertEqual(len({line.split()[1] for line in self.log()}), 2)

    def test_each_call_finds_its_arguments_as_they_were_made(self):
        source = """
            def make(): return [3, 1, 2], {"calls": 0}
            def f(numbers, state):
                log(numbers, state)
                numbers.sort()
                state["calls"] += 1
            """
        self.run_levels(source, function="f")
        self.assertEqual(set(self.log()), {"[3, 1, 2] {'calls': 0}"})

    def test_affinity_and_environment_hold_from_the_import_on(self):
        cpu = max(os.sched_getaffinity(0))
        source = 'log(os.sched_getaffinity(0), os.environ["MODE"])'
        self.run_levels(source, function="right", set={"affinity": str(cpu), "env.MODE": "a b"})
        self.assertEqual(self.log(), [f"{{{cpu}}} a b"])

    def test_printing_and_reading_do_not_disturb(self):
        source = """
            def loud():
                print('{"status": "failed"}' * 20000)
                os.write(2, b"\\xff\\n")
                return len(sys.stdin.read()) + 1
            """
        self.check(source, {"right": None, "loud": None})

    def test_the_source_is_a_module_that_can_be_inspected_and_imports_its_neighbours(self):
        self.write("VALUE = 1", "neighbour.py")
        self.prelude = "\ufefffrom __future__ import annotations\r\n"
        source = """
            import dataclasses, inspect, pickle, neighbour\r
            @dataclasses.dataclass\r
            class Result:\r
                value: NotYetDefined\r
            def f():\r
                assert inspect.getsource(f).startswith("def f():\\n")\r
                return pickle.loads(pickle.dumps(Result(neighbour.VALUE)))\r
            if __name__ == "__main__":\r
                raise SystemExit(3)\r
            """
        self.check(source.replace("\r", "").replace("\n            ", "\r\n"), {"f": None})


class Processes(PythonTest):
    prelude = LOG

    def test_interpreters_are_compared_and_so_are_their_results(self):
        for name, factor in {"old": 2, "new": 2, "broken": 3}.items():
            interpreter(self.folder, name, f"FACTOR={factor}")
        source = """
            def make(): return [random.random() for _ in range(300)]
            def f(x): return [int(os.environ["FACTOR"]) * each for each in x]
            """
        outcomes = {"old": None, "interpreters/new": None, "broken": r"result\[0\] is"}
        self.check(source, outcomes, function="f", vary={"interpreter": list(outcomes)})
        self.assertEqual(self.not_compared(), [])
        self.assertIn("old", {each.get("compared_with") for each in self.conditions()})

    def test_the_baseline_runs_in_its_own_environment(self):
        source = 'def f(): return os.environ.get("MODE")'
        outcomes = {"plain": None, "other": "result is 'b', and the baseline's is None"}
        self.check(source, outcomes, function="f", vary={"mode": {"plain": {}, "other": {"env.MODE": "b"}}})

    def test_two_sources_do_not_share_a_module_of_one_name(self):
        for folder, value in {"old": 1, "new": 2}.items():
            self.write(f"VALUE = {value}", f"{folder}/kernels.py")
            self.write("import kernels\ndef f(): return kernels.VALUE", f"{folder}/bench.py")
        levels = {name: {"source": f"{name}/bench.py"} for name in ("old", "new")}
        self.check(
            "", {"old": None, "new": "is 2, and the baseline's is 1"}, function="f", vary={"v": levels}
        )


class Failures(PythonTest):
    prelude = LOG

    def test_each_failure_costs_one_cell(self):
        source = """
            def inner():
                return {}["key"]
            def raises():
                return inner()
            def exits(): sys.exit(4)
            def lacks_memory(): return bytearray(1 << 60)
            def crashes(): os.kill(os.getpid(), 11)
            def quits(): os._exit(5)
            def hangs(): time.sleep(1000)
            def is_lazy(): yield 1
            def needs_more(x): pass
            other = right
            """
        outcomes = {
            "right": None,
            "raises": r"KeyError: 'key' \(at bench.py:11 in inner: `return {}\[.key.\]`, "
            "called from bench.py:13",
            "exits": "SystemExit: 4",
            "lacks_memory": "MemoryError",
            "crashes": "signal 11",
            "quits": "status 5",
            "hangs": "timed out",
            "is_lazy": "returns a generator",
            "needs_more": "missing 1 required positional argument: 'x'",
            "rihgt": "bench.py has no function 'rihgt'; did you mean 'right'?",
            "other": None,
        }
        self.check(source, outcomes, timeout="5s", rounds=2)

    def test_a_baseline_that_fails_costs_one_cell_too(self):
        source = """
            def raises(): raise MemoryError
            def crashes(): os.kill(os.getpid(), 11)
            a = b = c = right
            """
        for baseline, reason in {"raises": "MemoryError", "crashes": "signal 11"}.items():
            for seed in (1, 2):
                self.check(source, {baseline: reason, "a": None, "b": None, "c": None}, seed=seed)

    def test_what_is_missing_is_named(self):
        self.check("import absent.part", {"right": "bench.py needs the module 'absent', which /.* lacks"})
        self.check("def f(:", {"right": "bench.py.*line 9.*SyntaxError"})
        self.check("", {"right": "has no function 'data'"}, inputs="data")
        self.check("", {"right": "the interpreter venv/python .*No such file"}, interpreter="venv/python")

    def test_a_scenario_without_a_function_or_with_an_unused_variable_is_refused(self):
        self.assertIn("needs a `function`", self.gpuexp("plan", self.scenario(""), code=2).stderr)
        source = "def f(rows=dict(n=1, m=2)):  # def g(n)\n    n = 'def h(n)'"
        refusal = self.gpuexp("plan", self.scenario(source, ["f"], set={"n": 1}), code=2).stderr
        self.assertIn("nothing uses the parameter 'n'", refusal)

    def test_a_variable_that_reaches_neither_function_fails(self):
        outcomes = {"1": None, "2": "the variable 'block' has no effect"}
        self.check("def unused(block): pass", outcomes, function="right", vary={"block": [1, 2]})
