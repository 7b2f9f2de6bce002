"""The GPU's side of the workload, with functions that call the fake CUDA themselves."""

from tests.harness import FakeGpuTest
from tests.python.base import PythonTest

BYTES = 40000
COPY_S = 2 * BYTES / 2000e9


class OnFakeGpu(PythonTest, FakeGpuTest):
    device = 0
    prelude = f"""
        import array, ctypes, random, sys, time
        from ctypes import byref, c_size_t, c_void_p

        # The fake CUPTI needs its symbols too.
        cuda = ctypes.CDLL(sys.modules["gpuexp_worker.library"]._library._name, ctypes.RTLD_GLOBAL)
        side, event = c_void_p(), c_void_p()
        cuda.cudaStreamCreateWithFlags(byref(side), 1)
        cuda.cudaEventCreate(byref(event))

        class Vector:
            def __init__(self):
                self.address = c_void_p()
                cuda.cudaMalloc(byref(self.address), c_size_t({BYTES}))
                data = self.address.value, 0
                self.__cuda_array_interface__ = dict(shape=({BYTES // 4},), typestr="<f4", data=data)

        def make():
            x, host = Vector(), array.array("f", (random.random() for _ in range({BYTES // 4})))
            cuda.cudaMemcpy(x.address, c_void_p(host.buffer_info()[0]), c_size_t({BYTES}), 1)
            return x

        def right(x, stream=None, size={BYTES}, y=None):
            y = y or Vector()
            cuda.cudaMemcpyAsync(y.address, x.address, c_size_t(size), 3, stream)
            return y

        def joined(x):
            y = right(x, side)
            cuda.cudaEventRecord(event, side)
            cuda.cudaStreamWaitEvent(None, event, 0)
            return y
        """

    def setUp(self):
        super().setUp()
        if not list(self.program.parent.glob("libcupti.so*")):
            self.skipTest("this build lacks CUPTI")

    def test_the_time_is_that_in_which_any_stream_works(self):
        source = """
            def twice(x): return right(x) and right(x)
            def side_by_side(x): return right(x) and joined(x)
            """
        self.run_levels(source, ["right", "joined", "twice", "side_by_side"])
        times = [row["value"] for row in self.rows(metric="time")]
        for time_s, copies in zip(times, [1, 1, 2, 1]):
            self.assertAlmostEqual(time_s / times[0], copies, delta=0.1)
        self.assertRegex(self.gpuexp("report").stdout, r"wall_time(.|\n)*Bound by Python")

    def test_wrong_functions_fail(self):
        source = """
            kept = {}
            def partial(x): return right(x, size=4000)
            def left_on_stream(x): return right(x, side)
            def last_result(x):
                if kept.get("x") is not x:
                    kept.update(x=x, y=right(x))
                return kept["y"]
            def overwrites(x): return right(x), right(Vector(), y=x)
            def clobbers(x): return overwrites(x)[0]
            """
        outcomes = {
            "right": None,
            "joined": None,
            "partial": r"result\[1000\] is",
            "left_on_stream": "another stream",
            "last_result": "no work",
            "clobbers": r"changes inputs\[0\]",
        }
        self.check(source, outcomes, set={"cache": "cold"})

    def test_without_cupti_the_wall_timer_is_the_way_out(self):
        self.env["FAKE_CUPTI"] = "held"
        self.assertIn("use `timer: wall`", self.run_levels("", ["right"], code=None)["right"]["reason"])
        self.check("", {"right": None, "joined": None}, set={"timer": "wall"})
        self.assertEqual({row["metric"] for row in self.rows()}, {"time", "launch_time", "first_call"})

    def test_energy_and_clocks_are_recorded(self):
        self.env["FAKE_WATTS"] = "200"
        self.run_levels("y = Vector()\ndef f(x): return right(x, y=y)", ["f"], set={"energy": True})
        self.assertAlmostEqual(self.rows(metric="power")[0]["value"], 200, delta=40)
        self.assertIn("sm_clock_mhz", self.conditions()[0])
