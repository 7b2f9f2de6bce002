"""`overlap` and `frames` on the fake CUDA, whose rates stand in tests/fake/fake.h, and `frames` on FFTW."""

import html
import re

from tests.harness import BUILD, FakeGpuTest, ProgramTest
from tests.kernels.pipelines import VARIANTS, every_schedule, every_variant
from tests.kernels.scenarios import scenario

INWARD, OUTWARD, MEMORY = 50e9, 40e9, 2000e9
CHUNK = 65536
RECORDING_GAP = 0.25e-6  # that the fake CUPTI adds after each kernel
UPLOAD, TEN_FFTS = CHUNK / INWARD, 10 * 2 * CHUNK / MEMORY
STAGES = [f"{name}_time" for name in "upload pad forward multiply inverse sum download".split()]


def overlap(**settings):
    return scenario("overlap", set={"size": CHUNK, "chunks": 4, "ffts": 10, **settings}, repetitions=1)


def frames(**settings):
    return scenario("frames", set={"shape": "50x18", "frames": 8, "filters": 2, **settings}, repetitions=1)


class PipelineTest(FakeGpuTest):
    def assert_figures(self, text, **expected):
        values = {row["metric"]: row["value"] for row in self.measure(text)}
        for metric, value in expected.items():
            self.assertAlmostEqual(values[metric], value, delta=1e-4 * (value or 1), msg=metric)


class TimingTest(PipelineTest):
    def test_no_stream_waits_beside_a_pipeline(self):
        """On a real GPU, a stream that only waits slows the copies and kernels of the others."""
        for text in [overlap(), overlap(default_stream=True), frames(), frames(variant="posted")]:
            self.assertEqual(self.measure(text, env={"FAKE_NO_JOINS": "1"})[0]["status"], "ok")


class OverlapTest(PipelineTest):
    def timeline(self, **settings):
        self.measure(overlap(**settings))
        return self.conditions()[-1]["timeline"]

    def test_every_schedule_verifies(self):
        self.assertEqual(
            [row["status"] for row in self.measure(every_schedule(), metric="time")], ["ok"] * 16
        )

    def test_one_stream_takes_the_serial_sum(self):
        self.assert_figures(
            overlap(streams=1),
            copy_time=4 * UPLOAD,
            compute_time=4 * TEN_FFTS,
            time=4 * (UPLOAD + TEN_FFTS),
            ideal_time=4 * UPLOAD,
            serial_time=4 * (UPLOAD + TEN_FFTS),
            time_over_ideal=1.5,
            throughput=CHUNK / (UPLOAD + TEN_FFTS),
            overlap=0,
            slowdown=1,
        )

    def test_a_time_at_the_ideal_is_all_of_the_overlap(self):
        """The fake's default stream waits for no other, so its FFTs run wholly beside the copies."""
        self.assert_figures(overlap(streams=1, default_stream=True), time=4 * UPLOAD, overlap=1)

    def test_downloads_count_as_copying(self):
        self.assert_figures(overlap(streams=1, download=True), copy_time=4 * (UPLOAD + CHUNK / OUTWARD))

    def test_the_timeline_holds_each_step_with_its_length_in_the_order_of_issue(self):
        steps = self.timeline(chunks=3, order="breadth")
        self.assertEqual(
            [(step["stream"], step["kind"]) for step in steps],
            [(1, "upload"), (2, "upload"), (1, "compute"), (2, "compute"), (1, "upload"), (1, "compute")],
        )
        for step, (busy,) in zip(steps, self.sql("SELECT busy_s FROM spans ORDER BY position")):
            work, gaps = (UPLOAD, 0) if step["kind"] == "upload" else (TEN_FFTS, 9 * RECORDING_GAP)
            self.assertAlmostEqual(busy / work, 1, delta=0.01)
            self.assertAlmostEqual((step["end_s"] - step["start_s"]) / (work + gaps), 1, delta=0.01)

    def test_the_default_stream_is_stream_0_and_a_timeline_has_every_chunk(self):
        steps = self.timeline(chunks=40, ffts=1, default_stream=True, download=True)
        self.assertEqual([step["stream"] for step in steps], [1, 0, 1, 2, 0, 2] * 20)
        self.assertEqual([step["kind"] for step in steps], ["upload", "compute", "download"] * 40)

    def page(self):
        """The words of the HTML report."""
        return " ".join(re.sub("<[^>]*>", " ", self.gpuexp("report", "--format", "html").stdout).split())

    def test_a_timeline_ends_at_the_time_in_the_table_and_names_only_what_it_draws(self):
        [row] = self.measure(overlap(ffts=1, default_stream=True), metric="time")
        end = max(step["end_s"] for step in self.conditions()[0]["timeline"])
        self.assertAlmostEqual(end / row["value"], 1, places=3)
        page = self.page()
        self.assertIn("default stream", page)
        self.assertIn("upload kernel time in the table", page)
        self.assertNotIn("Not as timed", page)

    def test_a_timeline_that_recording_slowed_says_so(self):
        self.measure(overlap(size=4 * CHUNK, ffts=1), env={"FAKE_CUPTI_SLOWDOWN": "1000"})
        self.assertIn("Not as timed", self.page())

    def test_the_round_of_median_length_is_drawn(self):
        self.measure(overlap(size=4 * CHUNK, ffts=1), "--rounds", 3)
        self.sql("UPDATE spans SET end_s = 2 * end_s WHERE measurement = 3")
        self.assertNotIn("Not as timed", self.page())
        self.sql("UPDATE spans SET end_s = 2 * end_s WHERE measurement = 1")
        self.assertIn("Not as timed", self.page())

    def test_a_timeline_that_was_cut_says_so(self):
        self.measure(overlap())
        self.sql("DELETE FROM spans WHERE position > 4")
        self.assertIn("Only the first 2 of 4 chunks were recorded.", self.page())

    def test_without_records_the_figures_stand_and_the_page_gives_the_cause(self):
        for env, cause in [
            ({"FAKE_CUPTI": "held"}, "a profiler or a debugger holds CUPTI"),
            ({"FAKE_CUPTI": "silent"}, "CUPTI records no kernels on this GPU"),
            ({"FAKE_CUPTI_DROPPED": "3"}, "CUPTI lost the times of 1 of the GPU's operations"),
            ({"FAKE_CUPTI_DROPPED": "30"}, "CUPTI lost the times of 1 of the GPU's operations"),
        ]:
            [row] = self.measure(overlap(), metric="time", env=env)
            self.assertEqual(row["status"], "ok")
            self.assertNotIn("timeline", self.conditions()[-1])
            self.assertIn(f"No timeline for 1 cell: {cause}.", html.unescape(self.page()))


class FramesTest(PipelineTest):
    def test_every_variant_verifies_at_odd_shapes(self):
        rows = self.measure(every_variant(["1x1", "51x17"], launch="direct"), metric="frame_rate")
        self.assertEqual([row["status"] for row in rows], ["ok"] * 16)

    def test_stage_times_are_for_one_frame_and_all_its_filters(self):
        transform = (64 * 32 * 4 + 33 * 32 * 8) / MEMORY
        for variant in VARIANTS:
            self.assert_figures(
                frames(variant=variant, launch="direct"),
                upload_time=900 / INWARD,
                forward_time=transform,
                inverse_time=transform * (1 if variant == "summed" else 2),
                download_time=900 / OUTWARD,
            )
        self.assertEqual(self.conditions()[0]["stages"], STAGES)
        self.assertEqual(self.conditions()[0]["padded_shape"], "64x32")

    def test_a_batch_is_one_upload_one_graph_and_one_download(self):
        time = 7200 / INWARD + 10e-6 + 7200 / OUTWARD
        self.assert_figures(frames(variant="fused"), frame_rate=8 / time, free_transfer_gain=time / 10e-6)

    def test_a_stale_result_fails_the_cell(self):
        """The fake's graphs repeat nothing, so the second batch comes back as the first."""
        self.assertIn("verification failed", self.measure(frames(frames=16, streams=1), code=1)[0]["reason"])


class RefusalTest(ProgramTest):
    def test_impossible_combinations_are_refused_with_the_way_out(self):
        for text, way_out in [
            (overlap(size="1MB"), "`size: 992KiB`"),
            (overlap(streams=5), "more chunks or fewer streams"),
            (frames(shape="640"), "such as 640x480"),
            (frames(shape="20000x2"), "up to 16384"),
            (frames(variant="posted", streams=2), "`variant: overlapped`"),
            (frames(variant="posted", launch="graph"), "`variant: overlapped`"),
            (frames(variant="overlapped", batch=2), "`variant: fused`"),
            (frames(batch=3), "`frames: 9`"),
            (frames(batch=4, streams=3), "more frames or fewer streams"),
            (frames(shape="16384x16384"), "a smaller `batch`"),
            (frames(variant="fused", device="cpu"), "which a CPU does not have"),
        ]:
            self.assertIn(way_out, self.gpuexp("plan", self.write(text), code=2).stderr)


class CpuTest(ProgramTest):
    def test_every_variant_verifies_on_one_thread_and_on_all(self):
        if not (BUILD / "gpuexp-worker-fftw").exists():
            self.skipTest("this build has no FFTW")
        text = scenario(
            "frames",
            set={"device": "cpu", "shape": "51x17", "frames": 5, "filters": 3},
            for_each={"variant": ["posted", "overlapped", "summed"], "threads": [1, "auto"]},
        )
        rows = self.measure(text)
        self.assertEqual([row["metric"] for row in rows], (["frame_rate"] + STAGES[1:-1]) * 6)
        self.assertTrue(all(row["status"] == "ok" and row["value"] > 0 for row in rows))
        self.assertEqual(self.conditions()[0]["stages"], STAGES[1:-1])
