"""The python workload with the frameworks that python3 has."""

import importlib.util
import json
import unittest

from tests.harness import SOURCE, GpuTest


def needs(*modules):
    missing = [name for name in modules if not importlib.util.find_spec(name)]
    return unittest.skipIf(missing, f"this Python lacks {missing}")


class PythonTest(GpuTest):
    def run_functions(self, framework, functions, more="inputs: make", code=0):
        """The rows of each level, by metric."""
        self.measure(
            f"""
            name: test
            workload: python
            source: {SOURCE}/tests/gpu/python/{framework}_functions.py
            rounds: 1
            repetitions: 10
            vary: {{function: [{", ".join(functions)}]}}
            """.replace(
                "            ", ""
            )
            + more,
            code=code,
        )
        levels = {}
        for row in self.rows():
            levels.setdefault(row["level"], {})[row["metric"]] = row
        return levels

    def check(self, levels, reasons):
        """A level with a reason fails with it, and the others are compared and pass."""
        for name, rows in levels.items():
            row = next(iter(rows.values()))
            with self.subTest(name):
                self.assertEqual(row["status"], "failed" if reasons[name] else "ok", row["reason"])
                self.assertRegex(row["reason"] or "", reasons[name] or "^$")
        self.assertEqual([each for each in self.conditions() if "not_compared" in each], [])


@needs("torch")
class Torch(PythonTest):
    def test_right_functions_pass_and_wrong_ones_fail(self):
        reasons = {
            **dict.fromkeys(["right", "by_hand", "transposed", "in_place", "by_graph"]),
            **dict.fromkeys(["on_joined_stream", "on_awaited_stream", "on_awaited_thread"]),
            "wrong_axis": r"result\[\d+\] is",
            "unwritten": r"result\[\d+\] is",
            "last_result": "no work",
            "copy_of_first_result": r"result\[\d+\] is",
            "copy_of_last_result": "reuse earlier results",
            "left_on_stream": "another stream",
            "left_on_unordered_stream": "another stream",
            "left_to_pool": "another thread",
            "left_to_thread": "another thread",
            "out_of_memory": "OutOfMemoryError.*torch_functions.py",
        }
        self.check(self.run_functions("torch", reasons, "inputs: make\nset: {rows: 512}", code=1), reasons)

    def test_a_training_step_is_compared_by_its_model(self):
        reasons = {"train": None, "train_without_update": r"leaves inputs\[0\].* as it is"}
        levels = self.run_functions("torch", reasons, "inputs: make_training", code=1)
        self.check(levels, reasons)
        self.assertIsNone(levels["train"]["time"]["warnings"])

    def test_a_fault_on_the_device_costs_one_cell(self):
        reasons = {"right": None, "asserts_on_device": "device-side assert", "by_hand": None}
        more = "inputs: make\nset: {rows: 512, dtype: bfloat16, cache: cold}"
        self.check(self.run_functions("torch", reasons, more, code=1), reasons)

    def test_the_time_is_that_in_which_any_stream_works(self):
        functions = ["spins", "spins_twice_at_once", "spins_twice_with_a_pause"]
        levels = self.run_functions("torch", functions, "set: {cycles: 1000000}")
        once, at_once, paused = (levels[name]["time"]["value"] for name in functions)
        self.assertAlmostEqual(at_once / once, 1, delta=0.15)
        self.assertAlmostEqual(paused / once, 2, delta=0.15)
        self.assertGreater(levels["spins_twice_with_a_pause"]["wall_time"]["value"], 0.005)
        self.assertIn("Bound by Python (spins_twice_with_a_pause)", self.gpuexp("report").stdout)

    def test_instruments_add_their_metrics(self):
        more = "inputs: make\nbytes_moved: 8192 * rows\nset: {rows: 65536, energy: true, counters: true}"
        rows = self.run_functions("torch", ["right"], more)["right"]
        self.assertGreater(rows["power"]["value"], 10)
        self.assertAlmostEqual(rows["bandwidth"]["value"] * rows["time"]["value"] / 2**29, 1, delta=0.02)
        self.assertTrue("no_counters" in self.conditions()[0] or rows["dram_use"]["value"] > 0.1)

    def test_a_trace_explains_one_call(self):
        self.run_functions("torch", ["reads_each_row"], "inputs: make\nset: {rows: 512, trace: true}")
        findings = json.loads(self.gpuexp("report", "--findings", "--format", "json").stdout)
        self.assertIn("torch_functions.py", json.dumps(findings), self.gpuexp("report").stdout)


class Others(PythonTest):
    @needs("cupy")
    def test_cupy(self):
        reasons = {
            "right": None,
            "other": None,
            "wrong": r"result\['sums'\]\[0\]",
            "left_on_stream": "stream",
        }
        self.check(self.run_functions("cupy", reasons, code=1), reasons)

    @needs("jax")
    def test_jax(self):
        reasons = {"right": None, "other": None, "donating": None, "wrong": r"result\[\d+\] is"}
        levels = self.run_functions("jax", reasons, code=1)
        self.check(levels, reasons)
        self.assertGreater(levels["right"]["first_call"]["value"], 10 * levels["right"]["wall_time"]["value"])

    @needs("jax")
    def test_a_class_that_jax_knows_is_taken_apart(self):
        reasons = {"boxed": None, "boxed_wrong": r"result\[0\]\[\d+\] is"}
        self.check(self.run_functions("jax", reasons, code=1), reasons)

    @needs("torch", "triton")
    def test_the_shipped_scenarios(self):
        for name in ("triton_softmax", "pin_memory"):
            self.gpuexp("run", name, "--set", "rounds=1")
            self.assertEqual({row["status"] for row in self.rows()}, {"ok"})
