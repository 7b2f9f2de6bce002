"""Each fft cell costs a process and a context, so there are few."""

from tests.harness import GpuTest
from tests.kernels.scenarios import scenario


class FftTest(GpuTest):
    def test_each_of_the_six_transforms_verifies(self):
        cases = [
            ("c2c", "float32", "4096"),
            ("c2c", "float64", "6x10x14"),
            ("r2c", "float32", "30x45"),
            ("r2c", "float64", "1009"),
            ("c2r", "float32", "8x6x10"),
            ("c2r", "float64", "12x15"),
        ]
        levels = {
            f"{kind}_{dtype}": dict(transform=kind, dtype=dtype, shape=shape) for kind, dtype, shape in cases
        }
        rows = self.measure(scenario("fft", set={"batch": 3}, vary={"case": levels}), metric="time")
        self.assertEqual([row["status"] for row in rows], ["ok"] * 6)
        self.assertRegex(self.conditions()[0]["cufft_version"], r"^1\d\.\d+\.\d+$")

    def test_a_first_pass_pays_for_a_context(self):
        rows = self.measure(scenario("fft", set={"pass": "first", "jit_cache": "cold"}, repetitions=1))
        values = {row["metric"]: row["value"] for row in rows}
        self.assertGreater(values["context_time"], 10 * values["download_time"])

    def test_power_is_that_of_a_gpu(self):
        text = scenario("fft", set={"shape": "512x512", "energy": True})
        (row,) = self.measure(text, "--allow-skips", metric="power")
        if row["status"] == "skipped":
            self.skipTest(row["reason"])
        self.assertTrue(1 < row["value"] < 2000, row["value"])
