"""`gpuexp doctor` on the fake CUDA, whose rates stand in tests/fake/fake.h."""

from tests.harness import FakeGpuTest

# The fake does its work on the CPU.
BRIEF = "--rounds 1 --set warmup=0 --set repetitions=1 --set chunks=2 --set ffts=1".split()


class DoctorTest(FakeGpuTest):
    def doctor(self, *arguments, code, **env):
        env["TMPDIR"] = str(self.folder)
        return self.gpuexp("doctor", *BRIEF, *arguments, code=code, env=env).stdout

    def test_a_healthy_machine_passes_and_leaves_nothing_behind(self):
        text = self.doctor(code=0)
        self.assertRegex(text, r"Link +as it should be +50.0 GB/s in, 40.0 GB/s out")
        self.assertRegex(text, r"Device memory +as it should be .*78%")
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_an_alarm_exits_with_4_and_the_run_can_be_kept(self):
        text = self.doctor("--format", "markdown", "--db", "gpuexp.db", code=4, FAKE_THROTTLE="0x20")
        self.assertIn("| Link", text)
        self.assertIn("temperature", text)
        self.assertEqual({row["scenario"] for row in self.rows()}, {"doctor"})

    def test_without_a_gpu_it_says_why_and_exits_with_3(self):
        self.assertRegex(self.doctor(code=3, FAKE_DRIVER="0"), r"Link +not judged .*no NVIDIA driver")
