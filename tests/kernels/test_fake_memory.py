"""The variables of `memory` on the fake CUDA: 2000 GB/s of a peak of 2560, and a cache of 64 KiB."""

from tests.harness import FakeGpuTest
from tests.kernels.scenarios import ARRAYS, OPERATIONS, scenario

RATE, PEAK = 2000e9, 2560e9


def memory(for_each=None, **settings):
    return scenario("memory", set={"size": 4004, **settings}, for_each=for_each)


class FakeMemoryTest(FakeGpuTest):
    def test_only_the_words_accessed_count_under_stride_and_offset(self):
        shapes = {"operation": OPERATIONS, "width": [4, 16], "stride": [1, 5, 4096], "offset": [0, 48]}
        rows = self.measure(memory(shapes))
        for bandwidth, time in zip(rows[::2], rows[1::2]):
            cell = bandwidth["params"]
            words = [word for word in range(1001) if word * 4 // cell["width"] % cell["stride"] == 0]
            moved = ARRAYS[cell["operation"]] * 4 * len(words)
            self.assertAlmostEqual(bandwidth["value"] * time["value"] / moved, 1)

    def test_a_change_to_a_word_between_the_accesses_fails_the_cell(self):
        row = self.measure(memory(operation="write", width=4, stride=7), env={"FAKE_CORRUPT": "1"}, code=1)[0]
        self.assertIn("1000 of 1001 words", row["reason"])

    def test_a_cold_cache_is_emptied_untimed_before_every_sample(self):
        for cache, rate in [("warm", 2 * RATE), ("cold", RATE)]:
            (row,) = self.measure(memory(cache=cache), env={"FAKE_CACHE": "1"}, metric="bandwidth")
            self.assertAlmostEqual(row["value"] / rate, 1, places=4)

    def test_the_limit_follows_the_sectors_touched_and_the_cache(self):
        for settings, limit in [
            ({"operation": "read"}, None),
            ({"operation": "read", "cache": "cold"}, PEAK),
            ({"operation": "copy", "cache": "cold"}, None),
            ({"operation": "read", "size": "1MiB", "width": 4, "stride": 2}, PEAK / 2),
            ({"operation": "read", "size": "1MiB", "width": 4, "stride": 16}, PEAK / 8),
            ({"operation": "read", "size": "1MiB", "width": 4, "stride": 256}, None),
        ]:
            self.assertEqual(
                self.measure(memory(**settings), metric="bandwidth")[0]["limit"], limit, settings
            )

    def test_an_older_chip_skips_what_it_lacks_and_runs_the_defaults(self):
        older = {"FAKE_ARCHITECTURE": "75"}
        self.assertIn("sm_90", self.measure(memory(engine="bulk"), env=older, code=3)[0]["reason"])
        self.assertIn("sm_80", self.measure(memory(hint="prefetch"), env=older, code=3)[0]["reason"])
        self.measure(memory({"operation": OPERATIONS}), env=older)
        self.assertEqual(self.conditions()[-1]["engine"], "threads")

    def resident(self, env, **settings):
        self.measure(memory(**settings), env=env)
        return self.conditions()[-1]["resident"]

    def test_the_tuned_triad_gets_as_many_blocks_as_its_share_of_the_peak_needs(self):
        """The clocks give a multiprocessor the share that it has in an H100 and in an H200."""
        h100, h200 = {"FAKE_MEMORY_KHZ": "99200"}, {"FAKE_MEMORY_KHZ": "142500"}
        self.assertEqual(self.resident(h100), 3)
        self.assertEqual(self.resident(h200), 4)
        self.assertEqual(self.resident(h100, operation="add", hint="none"), 3)
        for operation in ["read", "dot"]:
            self.assertEqual([self.resident(chip, operation=operation) for chip in (h100, h200)], [3, 5])
        self.assertEqual(self.resident(h100, resident=2, block=64), 2)

    def test_any_other_launch_or_chip_gets_all_blocks_that_fit(self):
        h100 = {"FAKE_MEMORY_KHZ": "99200"}
        for settings in [{"resident": "all"}, {"block": 384}, {"elements": 1}, {"grid": 7}, {"width": 8}]:
            self.assertEqual(self.resident(h100, **settings), 2048 // 384, settings)
        for chip in [{"FAKE_ARCHITECTURE": "80"}, {"FAKE_CHIP": "mig"}]:
            self.assertEqual(self.resident({**h100, **chip}), 2048 // 384, chip)

    def test_only_the_tuned_read_has_two_fronts_unasked(self):
        for settings, fronts in [
            ({"operation": "read"}, 2),
            ({"operation": "read", "block": 256}, 1),
            ({"operation": "dot"}, 1),
            ({"operation": "dot", "fronts": 4}, 4),
        ]:
            self.measure(memory(**settings))
            self.assertEqual(self.conditions()[-1]["fronts"], fronts, settings)

    def test_the_report_names_what_auto_changed_beside_the_variable(self):
        def report(**settings):
            text = scenario(
                "memory", set={"size": 4096, "operation": "read", **settings}, vary={"width": [16, 8]}
            )
            return self.gpuexp("run", self.write(text), env={"FAKE_MEMORY_KHZ": "99200"}).stdout

        self.assertRegex(
            report(), r"Also changed by auto \(8B\): (resident=8, fronts=1|fronts=1, resident=8)\n"
        )
        self.assertNotIn("by auto", report(resident="all", fronts=1))

    def test_settings_that_no_kernel_has_are_refused_with_the_way_out(self):
        for settings, advice in [
            ({"indexing": "modulo"}, "set width to 4"),
            ({"hint": "streaming", "width": 8}, "set width to 16"),
            ({"offset": 4}, "multiple of width"),
            ({"engine": "bulk", "stride": 2}, "set stride to 1"),
            ({"engine": "bulk", "hint": "prefetch"}, "none and evict_first"),
            ({"engine": "bulk", "block": 1024, "elements": 4}, "lower block or elements"),
            ({"engine": "bulk", "resident": 2}, "set resident to all"),
            ({"fronts": 2, "width": 8}, "set width to 16"),
            ({"fronts": 3}, "fronts must be 1, 2, 4, 8 or auto"),
            ({"cache": "cold", "energy": True}, "emptying the cache"),
        ]:
            self.assertIn(advice, self.gpuexp("plan", self.write(memory(**settings)), code=2).stderr)

    def test_the_shipped_ladder_is_valid(self):
        self.assertIn("wide_loads", self.gpuexp("plan", "device_memory").stdout)
