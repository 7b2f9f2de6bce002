from tests.harness import GpuTest
from tests.kernels.pipelines import every_schedule, every_variant
from tests.kernels.scenarios import scenario


class PipelineTest(GpuTest):
    def assert_verified(self, text, metric, cells):
        rows = self.measure(text, metric=metric, code=None)
        self.assertEqual([(row["params"], row["reason"]) for row in rows if row["status"] != "ok"], [])
        self.assertEqual(len(rows), cells)

    def test_every_schedule_verifies(self):
        self.assert_verified(every_schedule(), "time", 16)

    def test_chunks_beyond_one_lap_of_the_source_verify(self):
        settings = {"size": "8MiB", "chunks": 34, "ffts": 1}
        self.assert_verified(scenario("overlap", set=settings, repetitions=1), "time", 1)

    def test_every_variant_verifies_at_an_odd_shape(self):
        self.assert_verified(every_variant(["83x37"]), "frame_rate", 8)

    def test_a_graph_of_the_plain_kernels_verifies_at_the_default_shape(self):
        settings = {"variant": "overlapped", "launch": "graph", "frames": 5, "streams": 2, "filters": 2}
        self.assert_verified(scenario("frames", set=settings, repetitions=1), "frame_rate", 1)

    def test_a_timeline_has_every_chunk_and_lasts_as_long_as_the_timed_pass(self):
        settings = {"size": "16MiB", "chunks": 40, "ffts": 10}
        [row] = self.measure(scenario("overlap", set=settings, warmup=1, repetitions=5), metric="time")
        steps = self.conditions()[0]["timeline"]
        self.assertEqual([step["stream"] for step in steps], [1, 1, 2, 2] * 20)
        self.assertAlmostEqual(max(step["end_s"] for step in steps) / row["value"], 1, delta=0.2)

    def test_no_copy_runs_beside_ffts_on_the_default_stream(self):
        settings = {"size": "4MiB", "chunks": 4, "ffts": 2, "default_stream": True, "download": True}
        self.assert_verified(scenario("overlap", set=settings, repetitions=1), "time", 1)
        steps = self.conditions()[0]["timeline"]
        self.assertEqual([step["stream"] for step in steps], [1, 0, 1, 2, 0, 2] * 2)
        for compute in [step for step in steps if step["kind"] == "compute"]:
            for copy in [step for step in steps if step["kind"] != "compute"]:
                shared = min(compute["end_s"], copy["end_s"]) - max(compute["start_s"], copy["start_s"])
                self.assertLess(shared, 5e-6, (compute, copy))
