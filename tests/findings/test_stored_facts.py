"""Findings against what a run on the fake CUDA really stores, where the C tests build their records."""

from tests.harness import FakeGpuTest
from tests.kernels.scenarios import scenario


class StoredFactsTest(FakeGpuTest):
    def report(self, size, *arguments, **env):
        text = scenario("memory", set={"operation": "read", "size": size})
        return self.gpuexp("run", self.write(text), *arguments, env=env).stdout

    def test_a_profiled_run_gives_no_finding_whatever_its_samples_are_flagged_with(self):
        finding = "Too little cooling"
        self.assertIn(finding, self.report("4KiB", "--rounds", 1, FAKE_THROTTLE="0x20"))
        self.assertNotIn(finding, self.report("4KiB", "--rounds", 1, "--profile", FAKE_THROTTLE="0x20"))
        self.sql("UPDATE measurements SET disturbed = 'throttled: temperature'")
        self.assertNotIn(finding, self.gpuexp("report").stdout)
