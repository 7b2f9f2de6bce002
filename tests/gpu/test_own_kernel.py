"""`kernel` on a real GPU. Each test has one scenario, and so one CUDA context."""

from tests.harness import GpuTest
from tests.kernels.scenarios import scenario

SOURCE = """
    #include <cuda_fp16.h>
    template <int STEP>
    __global__ void mix(half *data, int *total, const unsigned char *digits, double factor, int n) {
        extern __shared__ char room[];
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) {
            room[60000 + threadIdx.x] = digits[i];
            data[i] = __double2half(factor * __half2float(data[i]));
            atomicAdd(total, room[60000 + threadIdx.x] < 10 ? STEP : 0);
        }
    }
"""
ARGUMENTS = {
    "data": {"type": "float16", "count": "n", "role": "in_place"},
    "total": {"type": "int32", "count": 1, "role": "sum"},
    "digits": {"type": "uint8", "count": "n", "role": "input", "below": 10},
    "factor": {"type": "float64", "value": "factor"},
    "n": {"type": "int32", "value": "n"},
}


class OwnKernelTest(GpuTest):
    def test_the_shipped_transposes_agree(self):
        self.gpuexp("run", "my_kernel", "--rounds", 1, "--set", "side=256")
        self.assertEqual([cell.get("compared_with") for cell in self.conditions()].count("plain"), 2)

    def test_right_levels_pass_and_wrong_ones_fail_with_their_place(self):
        levels = {
            "base": {},
            "wider": {"block": 256},
            "twice": {"entry": "mix<2>"},
            "larger": {"factor": 1.6},
            "short": {"arguments": {"data": ARGUMENTS["data"]}},
        }
        if float(self.machine["gpus"][0]["compute_capability"]) < 7:
            self.skipTest("a block has only 48 KiB of shared memory")
        text = scenario(
            "kernel",
            source=self.write(SOURCE, "mix.cu"),
            entry="mix<1>",
            arguments=ARGUMENTS,
            launch_grid="ceil_div(n, block)",
            launch_block="block",
            launch_shared="60000 + block",
            set={"n": 1001, "block": 64, "factor": 1.5},
            vary={"version": levels},
        )
        reasons = {row["level"]: row["reason"] for row in self.measure(text, code=1)}
        self.assertEqual((reasons["base"], reasons["wider"]), (None, None))
        self.assertIn("total[0] is 2002, and the baseline's is 1001", reasons["twice"])
        self.assertIn("data[0] is", reasons["larger"])
        self.assertIn("has 5 parameters", reasons["short"])
