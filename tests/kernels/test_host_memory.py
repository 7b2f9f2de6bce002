import os
import platform
import unittest

from tests.harness import ProgramTest
from tests.kernels.scenarios import ARRAYS, OPERATIONS, scenario


def on_cpu(settings, **keys):
    return scenario("memory", set={"device": "cpu", **settings}, **keys)


class HostMemoryTest(ProgramTest):
    def test_every_operation_verifies_at_odd_sizes_and_counts_its_arrays(self):
        text = on_cpu({}, for_each={"operation": OPERATIONS, "size": [4, 68, 1000004]}, repetitions=1)
        rows = self.measure(text)
        self.assertEqual([row["status"] for row in rows], ["ok"] * 42)
        times = {str(row["params"]): row["value"] for row in rows if row["metric"] == "time"}
        for row in (row for row in rows if row["metric"] == "bandwidth"):
            moved = ARRAYS[row["params"]["operation"]] * row["params"]["size"]
            self.assertAlmostEqual(row["value"] * times[str(row["params"])] / moved, 1)

    def test_threads_stay_within_the_affinity(self):
        cpu = max(os.sched_getaffinity(0))
        self.measure(on_cpu({"size": "1MiB", "affinity": str(cpu)}))
        (conditions,) = self.conditions()
        self.assertEqual((conditions["cpus"], conditions["thread_cpus"]), (str(cpu), [cpu]))

    def test_each_thread_has_a_cpu_of_its_own(self):
        cpus = sorted(os.sched_getaffinity(0))
        self.measure(on_cpu({"size": "1MiB", "threads": len(cpus)}))
        self.assertEqual(sorted(self.conditions()[0]["thread_cpus"]), cpus)

    def test_more_threads_than_cpus_are_skipped(self):
        row = self.measure(on_cpu({"size": "1MiB", "threads": 4096}), code=3)[0]
        self.assertIn("4096 threads", row["reason"])

    def test_a_size_that_is_no_whole_word_is_refused(self):
        self.assertIn("multiple of 4", self.gpuexp("plan", self.write(on_cpu({"size": 1001})), code=2).stderr)

    @unittest.skipUnless(platform.machine() == "x86_64", "streaming stores need x86-64")
    def test_streaming_stores_verify_at_sizes_that_are_no_whole_line(self):
        cells = {"operation": OPERATIONS, "size": [4, 68, 1000004]}
        self.measure(on_cpu({"stores": "streaming"}, for_each=cells, repetitions=1))
        self.assertEqual([cell.get("stores") for cell in self.conditions()].count("streaming"), 15)
