"""Each scenario holds many cells, which share one process and so one CUDA context."""

from tests.harness import GpuTest
from tests.kernels.scenarios import MEMORY_KINDS, OPERATIONS, every_transfer, scenario


class WorkloadTest(GpuTest):
    def verified(self, text, cells, **options):
        """The bandwidth rows. A GPU may lack a kind of memory, and nothing else may go wrong."""
        rows = self.measure(text, "--allow-skips", metric="bandwidth", code=None, **options)
        self.assertEqual(len(rows), cells)
        bad = [row for row in rows if row["status"] != "ok" and "its driver cannot" not in row["reason"]]
        self.assertEqual([(row["params"], row["reason"]) for row in bad], [])
        return [row for row in rows if row["status"] == "ok"]

    def assert_possible(self, row, limit):
        """How near the limit it comes is for scenarios/peers, not for a test."""
        self.assertTrue(0 < row["value"] <= limit, f"{row['params']}: {row['value']:.4g} of {limit:.4g}")

    def fact(self, key):
        if key not in self.machine["gpus"][0]:
            self.skipTest(f"this GPU's {key} is unknown")
        return self.machine["gpus"][0][key]

    def test_every_transfer_verifies_at_odd_sizes(self):
        self.verified(every_transfer([1, 5000003]), 72)
        self.assertNotIn("off: it timed out", [conditions.get("gate") for conditions in self.conditions()])

    def test_many_streams_and_copies_verify_with_both_timers_on_one_connection(self):
        text = scenario(
            "transfer",
            set={"direction": "bidirectional", "size": 4099, "env.CUDA_DEVICE_MAX_CONNECTIONS": "1"},
            for_each={
                "streams": [3, 8],
                "copies": [60, 300],
                "timer": ["device", "wall"],
                "engine": ["copy", "kernel"],
            },
        )
        self.verified(text, 16)

    def test_no_transfer_passes_the_link(self):
        limit = self.fact("link_limit")
        text = scenario(
            "transfer",
            set={"size": "16MiB"},
            for_each={
                "direction": ["h2d", "d2h", "bidirectional"],
                "memory": MEMORY_KINDS,
                "engine": ["copy", "kernel"],
            },
            exclude=[{"memory": "pageable", "engine": "kernel"}],
            repetitions=3,
        )
        for row in self.verified(text, 27):
            self.assert_possible(row, limit * (2 if row["params"]["direction"] == "bidirectional" else 1))

    def test_shared_engines_and_a_list_of_one_gpu_verify(self):
        shapes = {"direction": ["h2d", "bidirectional", "d2d"], "engine": ["copy", "both"]}
        levels = {"gpus": {"one": {"streams": 1}, "listed": {"devices": "0", "streams": 3}}}
        self.verified(scenario("transfer", set={"size": 1000003}, vary=levels, for_each=shapes), 12)
        self.assertEqual({conditions["gate"] for conditions in self.conditions()}, {"on"})
        self.assertTrue(any("reused_bytes" in conditions for conditions in self.conditions()))

    def test_staged_copies_verify_at_sizes_that_are_no_whole_pieces(self):
        shapes = {"direction": ["h2d", "d2h"], "size": [1, 3000001], "threads": [1, "auto"]}
        fixed = {"memory": "staged", "piece": "64KiB", "copies": 2}
        self.verified(scenario("transfer", set=fixed, for_each=shapes), 8)

    def test_copies_on_and_between_two_gpus_verify(self):
        if len(self.machine["gpus"]) < 2:
            self.skipTest("needs two GPUs")
        levels = {
            "together": {"devices": "0,1", "direction": "bidirectional"},
            "direct": {"direction": "d2d", "peer": 1, "engine": "both"},
            "through_host": {"direction": "d2d", "peer": 1, "peer_access": False},
        }
        text = scenario("transfer", set={"size": 1000003}, vary={"way": levels})
        for row in self.measure(text, "--allow-skips"):
            self.assertTrue(row["status"] == "ok" or "no peer access" in row["reason"], row)

    def test_every_latency_verifies_and_a_host_load_is_slower_than_any_cache(self):
        text = scenario("latency", for_each={"operation": ["h2d", "d2h", "launch", "host_chase"]})
        *_, chase = self.measure(text)
        if self.fact("link_kind") == "pcie":
            self.assertGreater(chase["value"], 400e-9)

    def test_every_kernel_verifies_at_a_size_that_is_no_whole_tile(self):
        shapes = {"operation": OPERATIONS, "elements": [1, 2, 4, 8], "width": [4, 8, 16]}
        self.verified(scenario("memory", set={"size": 1000004}, for_each=shapes), 84)

    def test_the_extremes_of_block_grid_and_size_verify(self):
        shapes = {
            "operation": ["triad", "dot"],
            "block": [32, 96, 1024],
            "grid": [1, 1000],
            "size": [4, 1000004],
        }
        self.verified(scenario("memory", set={"elements": 8}, for_each=shapes), 24)

    def test_large_arrays_never_pass_the_peak(self):
        peak = self.fact("memory_peak")
        size = max(16 * self.fact("cache_bytes"), 256 << 20)
        text = scenario(
            "memory", set={"size": size}, for_each={"operation": OPERATIONS}, warmup=3, repetitions=5
        )
        for row in self.verified(text, 7):
            self.assert_possible(row, peak)

    def test_blocking_launches_time_out_the_gate_and_stay_out_of_the_figure(self):
        self.verified(scenario("memory", set={"size": "1MiB", "env.CUDA_LAUNCH_BLOCKING": "1"}), 1)
        self.assertEqual(self.conditions()[0]["gate"], "off: it timed out")
        ((longest,),) = self.sql("SELECT max(value) FROM samples WHERE metric = 'time'")
        self.assertLess(longest, 0.1, "a sample holds the gate's limit of 0.2 s")

    def test_a_size_beyond_device_memory_fails_with_the_reason(self):
        row = self.measure(scenario("memory", set={"size": self.fact("memory_bytes") // 4 * 4}), code=1)[0]
        self.assertIn("not enough device memory", row["reason"])
