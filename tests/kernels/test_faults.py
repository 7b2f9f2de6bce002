"""Every workload and the survey under every fault that tests/fake can cause. `command` calls no library."""

import json

from tests.harness import SOURCE, FakeGpuTest
from tests.kernels.scenarios import KERNEL_SOURCE, OPERATIONS, every_transfer, kernel, scenario

TWO_GPUS = {"FAKE_GPUS": "2"}


def cell(workload, **settings):
    return {"workload": workload, "set": settings}


def own_kernel(count=1000):
    """Two levels, because one is the other's reference."""
    return json.loads(
        kernel({"right": {}, "other": {"entry": "fragile"}}, set={"n": count}, isolation="cell")
    )


# One cell for each path through the calls. Figures of the host's clock differ from run to run.
ON_DEVICE_CLOCK = [
    cell("transfer", size=9000, memory="registered", direction="bidirectional"),
    cell("transfer", size=9000, memory="managed", direction="d2h"),
    cell("transfer", size=9000, engine="both", devices="0,1"),
    cell("transfer", size=9000, direction="d2d", peer=1),
    cell("latency", size=9000, operation="d2h"),
    cell("latency", size=9000, operation="host_chase"),
    cell("latency", size="512KiB", operation="memory_chase"),
    cell("gemm", m=5, n=7, k=9, arithmetic="fp32", products=2),
    cell("memory", size=4096, operation="dot", cache="cold"),
    cell("overlap", size="32KiB", chunks=2, streams=1, ffts=1, download=True),
    cell("frames", shape="8x8", frames=1, filters=1, variant="fused"),
    cell("frames", shape="8x8", frames=1, filters=1, variant="posted"),
]
ON_HOST_CLOCK = [
    cell("transfer", size=9000, memory="pageable", timer="wall", streams=2),
    cell("transfer", size=9000, memory="staged", direction="d2h", piece=4096, threads=1),
    cell("fft", shape=64, jit_cache="off", **{"pass": "first"}),
]
CELLS = ON_DEVICE_CLOCK + ON_HOST_CLOCK

# Each needs from 8 to 64 MiB on the device and on the host.
LARGE_CELLS = [
    *(cell("transfer", size="8MiB", memory=kind) for kind in ["pageable", "pinned", "managed", "staged"]),
    cell("latency", size="8MiB", operation="h2d"),
    cell("overlap", size="4MiB", chunks=2),
    cell("frames", shape="1024x1024", frames=4, filters=1, variant="posted"),
    cell("fft", shape=2**19),
]


class FaultTest(FakeGpuTest):
    def setUp(self):
        super().setUp()
        self.write(KERNEL_SOURCE, "k.cu")
        self.env.update(TWO_GPUS)

    def run_cells(self, keys, code=None, env=None, **more):
        """The rows of the last level."""
        rows = self.measure(scenario(**{**keys, "repetitions": 1, **more}), code=code, env=env)
        if "NVRTC is missing" in (rows[0]["reason"] or ""):
            self.skipTest(rows[0]["reason"])
        return [row for row in rows if row["level"] == rows[-1]["level"]]

    def count_calls(self, library, run):
        """`run` gets the variable that counts them."""
        counter = self.folder / "calls"
        counter.write_text("")
        result = run({f"FAKE_{library}_CALLS": str(counter)})
        return result, counter.stat().st_size

    def fail_each_call(self, library, keys):
        """The figures without a fault, and the rows with one in each call."""

        def count(variables, keys=keys):
            settings = {f"env.{name}": value for name, value in variables.items()}
            return self.run_cells(keys, set={**keys["set"], **settings})

        sound, calls = self.count_calls(library, count)
        self.assertEqual({row["status"] for row in sound}, {"ok"}, sound[0]["reason"])
        if keys.get("vary"):  # only the last level's calls count
            first = {"version": {"right": keys["vary"]["version"]["right"]}}
            keys_of_first = {**keys, "vary": first}
            calls -= self.count_calls(library, lambda variables: count(variables, keys_of_first))[1]
        faults = {f"env.FAKE_FAIL_{library}": [str(call + 1) for call in range(calls)]}
        return {row["metric"]: row["value"] for row in sound}, self.run_cells(keys, for_each=faults)

    def assert_failed(self, rows, cause):
        for row in rows:
            self.assertEqual((row["status"], row["value"]), ("failed", None), row["params"])
            self.assertRegex(row["reason"], cause, row["params"])


class FailedCallTest(FaultTest):
    def check_cuda_faults(self, keys, has_steady_figures):
        figures, rows = self.fail_each_call("CUDA", keys)
        self.assert_failed(
            [row for row in rows if row["status"] != "ok"],
            "injected fault|CUFFT_INTERNAL|CUBLAS_STATUS_INTERNAL",
        )
        unharmed = [row for row in rows if row["status"] == "ok"]
        self.assertLess(len(unharmed), len(rows) / 4, "only a failure to give something back is harmless")
        for row in unharmed if has_steady_figures else []:
            self.assertAlmostEqual(row["value"], figures[row["metric"]], delta=1e-4 * abs(row["value"]))

    def test_the_table_has_every_workload(self):
        folders = {spec.parent.name for spec in SOURCE.glob("kernels/workloads/*/spec.c")}
        self.assertEqual(
            {keys["workload"] for keys in CELLS}, folders - {"spec", "command", "kernel", "python"}
        )

    def test_each_failed_cuda_or_library_call_fails_the_cell_or_changes_no_figure(self):
        for keys in CELLS:
            with self.subTest(keys):
                self.check_cuda_faults(keys, keys in ON_DEVICE_CLOCK)

    def test_so_does_each_failed_call_for_a_users_kernel(self):
        self.check_cuda_faults(own_kernel(), True)

    def test_each_failed_nvml_call_leaves_at_most_a_condition_unknown(self):
        right = {"sm_clock_mhz": 1500, "memory_clock_mhz": 2500, "temperature_celsius": 40}
        right.update(link_generation=5, link_width=16, throttling="none", other_processes=0)
        right.update(power_watts=300, power_limit_watts=700)
        for keys in {keys["workload"]: keys for keys in [*CELLS, json.loads(kernel())]}.values():
            with self.subTest(keys):
                earlier = len(self.conditions()) if (self.folder / "gpuexp.db").exists() else 0
                _, rows = self.fail_each_call("NVML", keys)
                self.assertEqual({row["status"] for row in rows}, {"ok"})
                for key, value in right.items():
                    self.assertEqual({found.get(key) for found in self.conditions()[earlier:]}, {value, None})

    def test_each_failed_call_of_the_survey_leaves_a_fact_unknown_or_names_the_fault(self):
        def survey(env):
            return json.loads(self.gpuexp("machine", "--format", "json", env=env).stdout)

        for library in ["CUDA", "NVML"]:
            sound, calls = self.count_calls(library, survey)
            self.assertGreater(calls, 10)
            for call in range(1, calls + 1):
                found = survey({f"FAKE_FAIL_{library}": str(call)})
                if not found["gpus"]:
                    self.assertIn("injected fault", found["no_gpu"])
                for key in ["driver", "cuda_driver"]:
                    self.assertIn(found.get(key), [None, sound[key]])
                for gpu, right in zip(found["gpus"], sound["gpus"]):
                    wrong = {key: value for key, value in gpu.items() if value != right.get(key)}
                    self.assertIn(wrong, [{}, {"link_kind": "unknown"}], (library, call))


class CorruptionTest(FaultTest):
    def test_one_wrong_bit_fails_verification_in_every_workload(self):
        transforms = {"transform": ["c2c", "r2c", "c2r"], "dtype": ["float32", "float64"]}
        for keys in [
            *CELLS,
            cell("overlap", size="32KiB", chunks=2, ffts=1),
            json.loads(every_transfer([1001])),
            {**cell("memory", size=1004), "for_each": {"operation": OPERATIONS}},
            {**cell("fft", shape="5x7", batch=3), "for_each": transforms},
            own_kernel(),
        ]:
            with self.subTest(keys):
                self.assert_failed(self.run_cells(keys, env={"FAKE_CORRUPT": "1"}), "^verification.* failed")


class SizeTest(FaultTest):
    def assert_refused(self, cells, where, **env):
        for keys in cells:
            with self.subTest(keys):
                self.assert_failed(self.run_cells(keys, env=env), f"not enough {where} memory.*smaller size")

    def test_a_size_beyond_free_device_memory_is_refused(self):
        cells = [cell("memory", size="8MiB"), cell("transfer", size="8MiB", direction="d2d", peer=1)]
        cells += [cell("gemm", n=2048), cell("latency", size="8MiB", operation="memory_chase")]
        self.assert_refused([*LARGE_CELLS, *cells, own_kernel(2**21)], "device", FAKE_MEMORY_MIB="4")

    def test_a_size_beyond_free_host_memory_is_refused(self):
        cells = [
            cell("memory", size="8MiB", device="cpu"),
            cell("latency", size="8MiB", operation="host_chase"),
        ]
        self.assert_refused(LARGE_CELLS + cells, "host", FAKE_HOST_MIB="4")

    def test_a_baselines_results_that_fit_neither_the_device_nor_the_host_are_refused(self):
        self.assert_refused([own_kernel(2**21)], "host", FAKE_MEMORY_MIB="20", FAKE_HOST_MIB="4")

    def test_a_size_that_no_host_has_is_refused_on_the_cpu(self):
        frames = cell("frames", device="cpu", shape="16384x16384", frames=65536, variant="posted")
        self.assert_refused([frames, cell("memory", device="cpu", size="60TiB")], "host")

    def test_on_an_integrated_gpu_both_ends_of_a_copy_must_fit_the_host(self):
        keys = cell("transfer", size="8MiB")
        self.run_cells(keys, env={"FAKE_HOST_MIB": "12"}, code=0)
        self.assert_refused([keys], "host", FAKE_HOST_MIB="12", FAKE_CHIP="integrated")
