"""The fft workload, on the fake CUDA with its fake cuFFT and on the CPU with FFTW."""

import json
import shutil
import time

from tests.harness import BUILD, FakeGpuTest, ProgramTest
from tests.kernels.scenarios import scenario

PHASES = [f"{phase}_time" for phase in ["load", "context", "plan", "upload", "execute", "download"]]
KINDS = {"transform": ["c2c", "r2c", "c2r"], "dtype": ["float32", "float64"]}
SHAPES = ["1", "601", "6x10", "4x5x7"]


def fft(settings=None, **keys):
    return scenario("fft", set={"shape": 64, **(settings or {})}, **keys)


class FakeCufftTest(FakeGpuTest):
    def setUp(self):
        super().setUp()
        self.temporary = self.folder / "temporary"
        self.temporary.mkdir()
        self.log = self.folder / "plans"
        self.env.update(TMPDIR=str(self.temporary), FAKE_CUFFT_LOG=str(self.log))

    def plans(self, settings, **keys):
        """How many processes made plans, and what each plan found in the JIT cache."""
        self.log.write_text("")
        self.measure(fft(settings, **keys))
        processes, found = zip(*map(str.split, self.log.read_text().splitlines()))
        return len(set(processes)), list(found)

    def test_every_transform_verifies_in_one_to_three_dimensions(self):
        rows = self.measure(fft({"batch": 3}, for_each={"shape": SHAPES, **KINDS}), metric="time")
        self.assertEqual([row["status"] for row in rows], ["ok"] * 24)

    def test_time_is_the_sum_of_the_phases_that_a_pass_has(self):
        rows = self.measure(fft(vary={"pass": ["first", "later"]}, repetitions=1))
        for level, phases in [("first", PHASES), ("later", PHASES[2:])]:
            values = {row["metric"]: row["value"] for row in rows if row["level"] == level}
            self.assertEqual(list(values), ["time", *phases])
            self.assertAlmostEqual(values["time"], sum(values[phase] for phase in phases), places=9)
            self.assertIn(phases, [conditions["stages"] for conditions in self.conditions()])

    def test_each_first_pass_has_a_fresh_process_and_the_cache_that_it_asked_for(self):
        self.env.update(CUDA_CACHE_PATH=str(self.folder / "users_own"), CUDA_CACHE_DISABLE="1")
        first = {"pass": "first"}
        self.assertEqual(self.plans({**first, "jit_cache": "cold"}, warmup=1), (3, ["miss"] * 3))
        self.assertEqual(self.plans({**first, "jit_cache": "warm"}), (3, ["miss", "hit", "hit"]))
        self.assertEqual(self.plans({**first, "jit_cache": "off"}), (2, ["off"] * 2))
        self.assertEqual(list(self.temporary.iterdir()), [])

    def test_later_passes_follow_an_untimed_first_one(self):
        self.assertEqual(self.plans({"pass": "later"}), (1, ["miss", "hit", "hit"]))

    def test_the_cache_is_removed_after_a_timeout(self):
        (row,) = self.measure(
            fft({"pass": "first"}, repetitions=100000, timeout="0.5s"), metric="time", code=1
        )
        self.assertIn("timed out", row["reason"])
        deadline = time.monotonic() + 10
        while any(self.temporary.iterdir()) and time.monotonic() < deadline:
            time.sleep(0.01)
        self.assertEqual(list(self.temporary.iterdir()), [])

    def test_the_library_that_was_loaded_is_recorded(self):
        copy = shutil.copy(self.program.parent / "libcufft.so", self.folder / "Other.so")
        self.measure(fft({"library": "./Other.so"}))
        (conditions,) = self.conditions()
        self.assertEqual(conditions["cufft_version"], "99.8.7")
        self.assertEqual(conditions["cufft_path"], str(copy.resolve()))

    def test_a_missing_library_skips_the_cell_and_a_wrong_one_fails_it(self):
        for library, code, reason in [
            ("./absent.so", 3, "absent.so"),
            ("Static", 3, "GPUEXP_STATIC_CUFFT"),
            ("libm.so.6", 1, "is not cuFFT"),
        ]:
            self.assertIn(reason, self.measure(fft({"library": library}), code=code)[0]["reason"])


class RefusalTest(ProgramTest):
    def test_what_cannot_be_measured_is_refused_with_the_way_out(self):
        for settings, message in [
            *(({"shape": shape}, "is not a shape") for shape in ["", "0", "8x", "x8", "-8", "1.5", "8 8"]),
            ({"shape": "2x2x2x2"}, "more than 3 dimensions"),
            ({"shape": "65536x32768"}, "smaller shape"),
            ({"shape": "9" * 30}, "smaller shape"),
            ({"shape": 65536, "batch": 32768}, "make either smaller"),
            ({"pass": "first", "energy": True}, "use pass: later"),
            ({"env.CUDA_CACHE_DISABLE": "1"}, "use jit_cache"),
        ]:
            self.assertIn(message, self.gpuexp("plan", self.write(fft(settings)), code=2).stderr)


class FftwTest(ProgramTest):
    def setUp(self):
        if not (BUILD / "gpuexp-worker-fftw").exists():
            self.skipTest("built without FFTW")
        super().setUp()

    def test_every_transform_verifies_in_one_to_three_dimensions(self):
        text = fft({"device": "cpu", "batch": 3, "planner": "estimate"}, for_each={"shape": SHAPES, **KINDS})
        self.assertEqual([row["status"] for row in self.measure(text, metric="time")], ["ok"] * 24)

    def test_a_planner_that_overwrites_its_arrays_spoils_neither_pass(self):
        rows = self.measure(fft({"device": "cpu", "threads": 1}, vary={"pass": ["first", "later"]}))
        self.assertEqual([row["metric"] for row in rows], ["time", "plan_time", "execute_time"] * 2)
        self.assertEqual({conditions["threads"] for conditions in self.conditions()}, {1})

    def test_a_shape_has_one_spelling(self):
        for shape in ["04X6", " 4 × 6 "]:
            text = json.dumps(json.loads(fft({"device": "cpu", "shape": shape})), ensure_ascii=False)
            self.assertEqual(self.measure(text)[0]["params"]["shape"], "4x6")

    def test_more_threads_than_cpus_skip_the_cell(self):
        row = self.measure(fft({"device": "cpu", "threads": 4096}), code=3)[0]
        self.assertIn("need as many CPUs", row["reason"])
