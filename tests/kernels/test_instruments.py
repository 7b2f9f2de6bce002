"""`energy: true` and `--profile`, on the fake CUDA and the fake NVML."""

from tests.harness import FakeGpuTest
from tests.kernels.scenarios import scenario

WITH_ENERGY = scenario("fft", set={"shape": 64, "energy": True})


class EnergyTest(FakeGpuTest):
    def test_power_is_the_counters_slope_and_the_pass_adds_no_samples(self):
        rows = {row["metric"]: row for row in self.measure(WITH_ENERGY, env={"FAKE_WATTS": "250"})}
        (conditions,) = self.conditions()
        watts = rows["power"]["value"]
        self.assertAlmostEqual(watts, 250, delta=25)
        self.assertAlmostEqual(rows["energy"]["value"] / conditions["energy_period_s"], watts, places=3)
        self.assertGreaterEqual(conditions["energy_window_s"], 1)
        self.assertEqual(rows["time"]["samples"], 2)

    def test_without_a_working_counter_the_cell_is_skipped_with_the_cause(self):
        for env, cause in [
            ({"FAKE_WATTS": "-1"}, "no energy counter"),
            ({"FAKE_WATTS": "0"}, "does not advance"),
            ({"FAKE_FAIL_NVML": "1"}, "NVML is missing"),
        ]:
            self.assertIn(cause, self.measure(WITH_ENERGY, env=env, code=3)[0]["reason"])


class ProfileTest(FakeGpuTest):
    def test_a_profiled_cell_runs_once_without_the_gate_and_is_flagged(self):
        text = scenario("transfer", set={"size": 64})
        self.gpuexp("run", self.write(text), "--profile", "--db", "gpuexp.db")
        self.assertEqual(self.conditions()[0]["gate"], "off: profiling")
        self.assertEqual(self.sql("SELECT disturbed FROM measurements"), [("run for a profiler",)])
        self.assertEqual(self.rows(metric="time")[0]["samples"], 1)
