"""The worker's host code on the fake CUDA, whose rates stand in tests/fake/fake.h."""

import json

from tests.harness import FakeGpuTest
from tests.kernels.scenarios import OPERATIONS, every_transfer, scenario

INWARD, OUTWARD, PAGEABLE, MEMORY = 50e9, 40e9, 10e9, 2000e9


def transfer(**settings):
    return scenario("transfer", set={"size": "1MiB", **settings})


class SurveyTest(FakeGpuTest):
    def machine(self, **env):
        return json.loads(self.gpuexp("machine", "--format", "json", env=env).stdout)

    def test_visible_gpus_are_described_in_their_order(self):
        gpus = self.machine(FAKE_GPUS="12", CUDA_VISIBLE_DEVICES="10,0")["gpus"]
        self.assertEqual([gpu["pci_address"] for gpu in gpus], ["0000:b0:00.0", "0000:10:00.0"])
        self.assertEqual(gpus[0]["uuid"], "GPU-fafafafa-fafa-fafa-fafa-fafafafafa0a")
        self.assertEqual(gpus[0]["memory_peak"], 2560e9)

    def test_each_cause_of_having_no_gpu_is_named(self):
        self.assertEqual(self.machine(FAKE_DRIVER="0")["no_gpu"], "no NVIDIA driver")
        self.assertEqual(self.machine(FAKE_GPUS="0")["no_gpu"], "no CUDA device")
        self.assertRegex(
            self.machine(FAKE_DRIVER="11040")["no_gpu"], r"^the driver is too old.*11\.4.*CUDA 1\d"
        )

    def test_limits_that_do_not_hold_are_absent(self):
        (instance,) = self.machine(FAKE_CHIP="mig")["gpus"]
        self.assertTrue(instance["uuid"].startswith("MIG-"))
        self.assertNotIn("memory_peak", instance)
        for kind in ["integrated", "coherent"]:
            (gpu,) = self.machine(FAKE_CHIP=kind)["gpus"]
            self.assertEqual((gpu["link_kind"], gpu.get("link_limit")), (kind, None))


class MeasurementTest(FakeGpuTest):
    def assert_figures(self, text, env=None, **expected):
        values = {row["metric"]: row["value"] for row in self.measure(text, env=env)}
        for metric, value in expected.items():
            self.assertAlmostEqual(values[metric] / value, 1, places=4, msg=metric)

    def test_every_transfer_verifies_at_odd_sizes_with_both_timers(self):
        for timer in ["device", "wall"]:
            rows = self.measure(every_transfer([1, 70001], set={"timer": timer}), metric="time")
            self.assertEqual([row["status"] for row in rows], ["ok"] * 72)

    def test_bandwidth_counts_all_streams_and_copies(self):
        self.assert_figures(transfer(streams=3, copies=5), bandwidth=3 * INWARD, time=5 * 2**20 / INWARD)
        self.assert_figures(transfer(direction="d2h", memory="pageable"), bandwidth=PAGEABLE)

    def test_a_copy_within_the_device_counts_the_read_and_the_write(self):
        self.assert_figures(transfer(direction="d2d"), bandwidth=MEMORY)

    def test_each_direction_is_timed_to_its_own_end(self):
        text = transfer(direction="bidirectional")
        self.assert_figures(text, bandwidth=2 * OUTWARD, bandwidth_h2d=INWARD, bandwidth_d2h=OUTWARD)

    def test_managed_memory_crosses_the_link_in_every_repetition(self):
        self.assert_figures(transfer(memory="managed"), bandwidth=INWARD)
        self.assert_figures(
            transfer(memory="managed", direction="d2h"), time=2**20 / INWARD + 2**20 / OUTWARD
        )

    def test_the_gate_is_left_out_where_it_would_block(self):
        self.assert_figures(transfer(size=16, copies=2000), bandwidth=INWARD)
        self.assert_figures(transfer(streams=2), env={"CUDA_LAUNCH_BLOCKING": "1"}, bandwidth=2 * INWARD)
        self.assert_figures(transfer(engine="kernel"), bandwidth=INWARD)
        gates = [conditions["gate"] for conditions in self.conditions()]
        self.assertEqual(gates, ["off: too many operations", "off: it timed out", "on"])

    def test_every_operation_counts_the_arrays_that_it_touches(self):
        text = scenario("memory", set={"size": 1000004}, for_each={"operation": OPERATIONS})
        rows = self.measure(text, metric="bandwidth")
        self.assertEqual([round(row["value"] / MEMORY, 4) for row in rows], [1] * 7)

    def test_managed_memory_is_skipped_where_it_cannot_be_moved(self):
        row = self.measure(transfer(memory="managed"), env={"FAKE_CHIP": "integrated"}, code=3)[0]
        self.assertIn("managed memory", row["reason"])

    def test_impossible_transfers_are_refused(self):
        for text in [transfer(memory="pageable", engine="kernel"), transfer(memory="managed", copies=2)]:
            self.assertIn("memory", self.gpuexp("plan", self.write(text), code=2).stderr)

    def test_conditions_come_from_the_gpu_of_the_cell(self):
        self.measure(transfer(device=2), env={"FAKE_GPUS": "3"})
        self.measure(transfer(), env={"FAKE_THROTTLE": "0x45", "FAKE_OTHER_PROCESSES": "2"})
        keys = ["temperature_celsius", "throttling", "other_processes", "link_width"]
        found = [[conditions[key] for key in keys] for conditions in self.conditions()]
        self.assertEqual(found, [[42, "none", 0, 16], [40, "power cap, temperature", 2, 16]])
        disturbed = [text for (text,) in self.sql("SELECT disturbed FROM measurements ORDER BY id")]
        self.assertEqual(disturbed, [None, "throttled: power cap, temperature; 2 other processes on the GPU"])
