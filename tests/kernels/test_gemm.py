"""`gemm` on the fake cuBLAS, which runs at 70% of an H100's peaks."""

import json

from tests.harness import FakeGpuTest
from tests.kernels.scenarios import scenario

PEAKS = {"fp64": 66.9e12, "fp32": 66.9e12, "tf32": 494.7e12, "fp16": 989.4e12, "bf16": 989.4e12}
SHAPE = {"m": 9, "n": 21, "k": 50, "products": 2}
CARDS = "cards: {Fake GPU: {source: a test, fp32: 66.9TFLOP/s}}"


def gemm(**keys):
    return scenario("gemm", **{"set": SHAPE, "seed": 1, **keys})


class GemmTest(FakeGpuTest):
    def test_every_arithmetic_and_fill_is_right_and_counts_two_operations_a_term(self):
        axes = {"arithmetic": list(PEAKS), "fill": ["normal", "uniform", "zeros", "ones"]}
        rows = self.measure(gemm(for_each=axes), metric="flop_rate")
        self.assertEqual(len(rows), 20)
        for row in rows:
            self.assertAlmostEqual(row["value"] / PEAKS[row["params"]["arithmetic"]], 0.7, delta=0.001)

    def test_m_and_k_follow_n_and_the_products_fill_a_repetition(self):
        (row,) = self.measure(gemm(set={"n": 8}), metric="time")
        self.assertAlmostEqual(row["value"] * 0.7 * PEAKS["fp16"], 2 * 8**3, delta=1)
        self.assertGreater(self.conditions()[0]["products"], 1)

    def test_planted_mistakes_fail_the_check(self):
        for fault, arithmetics in [("short", PEAKS), ("lazy", PEAKS), ("coarse", ["fp64", "fp32", "fp16"])]:
            text = gemm(for_each={"arithmetic": list(arithmetics)})
            for row in self.measure(text, code=1, env={"FAKE_GEMM_FAULT": fault}):
                self.assertRegex(row["reason"] or "", "^verification failed", (fault, row["params"]))

    def test_the_report_has_the_share_the_clock_and_the_power_and_excuses_the_power_cap(self):
        self.env["GPUEXP_CARDS"] = self.write(CARDS, "cards.yaml")
        name = self.write(gemm(set={**SHAPE, "arithmetic": "fp32"}, rounds=2))
        text = self.gpuexp("run", name, env={"FAKE_THROTTLE": "0x04", "FAKE_WATTS": "698"}).stdout
        self.assertRegex(text, r"46.8 TFLOP/s .* 70% .* 1500 MHz +698 of 700 W")
        self.assertNotIn("throttled", text)
        self.assertEqual(self.conditions()[0]["throttling"], "power cap")
        self.assertIn(
            "Alarm: The GPU was throttled", self.gpuexp("run", name, env={"FAKE_THROTTLE": "0x24"}).stdout
        )

    def test_what_the_machine_lacks_skips_with_the_cause(self):
        (row,) = self.measure(gemm(), code=3, env={"FAKE_MISSING": "libcublas"}, metric="flop_rate")
        self.assertRegex(row["reason"], "cannot load cuBLAS.*libcublas.so")
        text = gemm(vary={"arithmetic": ["fp16", "tf32", "bf16"]})
        rows = self.measure(text, code=3, env={"FAKE_CAPABILITY": "75"}, metric="flop_rate")
        self.assertEqual([row["status"] for row in rows], ["ok", "skipped", "skipped"])

    def test_sums_beyond_fp16_are_refused(self):
        name = self.write(gemm(set={"n": 8, "k": 70000, "fill": "ones"}))
        self.assertIn("the largest fp16", self.gpuexp("plan", name, code=2).stderr)

    def test_its_own_warm_up_holds_unless_one_is_written_and_survives_the_export(self):
        levels = {"product": {"workload": "gemm", **SHAPE}, "copy": {"workload": "transfer"}}
        name = self.write(json.dumps({"name": "s", "metric": "time", "vary": {"part": levels}}))
        self.assertRegex(self.gpuexp("plan", name).stdout, r"(?s)warm-ups until steady.*3 warm-ups")
        self.assertNotIn("until steady", self.gpuexp("plan", name, "--set", "warmup=2").stdout)
        self.gpuexp("run", name, "--rounds", 1, "--set", "device=99", code=3)
        exported = self.write(self.gpuexp("report", "--scenario").stdout, "again.yaml")
        self.assertRegex(self.gpuexp("plan", exported).stdout, r"(?s)warm-ups until steady.*3 warm-ups")
