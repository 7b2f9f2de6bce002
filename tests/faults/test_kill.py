"""kill -9 of the runner."""

import random
import signal
import subprocess
import time

from tests.faults.base import FaultTest, processes_in
from tests.harness import FakeGpuTest
from tests.kernels.scenarios import scenario

SILENT = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
ROUNDS = 10
RUN = ["run", "scenario.yaml", "--rounds", ROUNDS, "--resume"]


class Kill(FaultTest):
    def kill_at(self, calls, delay_s):
        """Returns whether the run was still under way, that long after that many calls."""
        self.write("", "calls")
        with self.start(*RUN, **SILENT) as runner:
            while len(self.calls()) < calls and runner.poll() is None:
                time.sleep(0.001)
            time.sleep(delay_s)
            runner.kill()
        self.assertIn(runner.returncode, [0, -signal.SIGKILL])
        self.assert_no_process_stays()
        return runner.returncode != 0

    def test_200_kills_lose_no_finished_round_and_leave_no_process(self):
        self.write("setsid sleep 600 &", "extra.sh")
        started = time.monotonic()
        self.gpuexp("run", "scenario.yaml", "--rounds", 1, "--db", "timing.db")
        whole_s = time.monotonic() - started
        draw = random.Random(7)
        kills = 0
        while kills < 200:
            finished = set()
            while True:
                calls = draw.randrange(6)  # with none, the kill falls into the start or the resumption
                killed = kills < 200 and self.kill_at(
                    calls, draw.random() * (0.015 if calls else whole_s / 1.5)
                )
                if not killed:
                    break
                kills += 1
                # A comparison's round is two calls in a row, and has finished once another call has begun.
                finished.update(self.calls()[: max(0, len(self.calls()) - 1) // 2 * 2])
                self.assertLessEqual(finished, set(self.stored_calls()))
            self.gpuexp(*RUN)
            self.assert_complete(ROUNDS)
            self.assertLessEqual(finished, set(self.stored_calls()))
            (self.folder / "gpuexp.db").unlink()

    def test_a_round_that_finished_just_before_an_endless_cell_is_stored(self):
        self.hang_in_call(3)
        with self.start(*RUN, **SILENT) as runner:
            self.wait_until((self.folder / "hanging").exists)
            runner.kill()
        self.assertEqual(self.stored_calls(), self.calls()[:2])
        self.assert_no_process_stays()


class KillFft(FakeGpuTest):
    def test_the_helpers_of_fft_end_and_take_their_cache_with_them(self):
        text = scenario("fft", set={"shape": 64, "pass": "first"}, repetitions=100000)
        log = self.folder / "plans"
        env = {"TMPDIR": str(self.folder), "FAKE_CUFFT_LOG": str(log)}
        with self.start("run", self.write(text), env=env, **SILENT) as runner:
            self.wait_until(log.exists)
            caches = list(self.folder.glob("gpuexp-jit-*"))
            runner.kill()
        self.wait_until(lambda: not processes_in(self.folder))
        self.assertEqual([cache.exists() for cache in caches], [False])
