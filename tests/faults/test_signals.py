"""Ctrl-C and its like. benchmarks/stopping.py measures how soon they act."""

import os
import signal

from tests.faults.base import FaultTest

RUN = ["run", "scenario.yaml", "--rounds", 3, "--resume"]


def as_in_a_terminal():
    os.setsid()
    for number in [signal.SIGINT, signal.SIGHUP]:
        signal.signal(number, signal.SIG_DFL)


class Signals(FaultTest):
    def check_stop(self, number, before=lambda: None):
        self.hang_in_call(6)
        with self.start(*RUN, preexec_fn=as_in_a_terminal) as runner:
            self.wait_until((self.folder / "hanging").exists)
            before()
            os.killpg(runner.pid, number)
            report, _ = runner.communicate(timeout=30)
        self.assertEqual(runner.returncode, 128 + number)
        self.assertIn("(interrupted)", report)
        self.assertEqual(self.stored_calls(), self.calls()[:5])
        self.assert_no_process_stays()
        self.gpuexp(*RUN)
        self.assert_complete(3)

    def test_ctrl_c_keeps_every_measured_cell_and_ends_every_process(self):
        self.check_stop(signal.SIGINT)

    def test_sigterm_does_the_same(self):
        self.check_stop(signal.SIGTERM)

    def test_a_hangup_does_the_same_with_a_worker_that_is_stopped(self):
        self.check_stop(signal.SIGHUP, lambda: os.killpg(os.getpgid(self.calls()[-1]), signal.SIGSTOP))

    def test_a_run_under_nohup_outlasts_a_hangup(self):
        self.write("while [ ! -f go ]; do sleep 0.01; done", "extra.sh")
        with self.start(*RUN, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN)) as runner:
            self.wait_until(self.calls)
            runner.send_signal(signal.SIGHUP)
            self.write("", "go")
            runner.communicate()
        self.assertEqual(runner.returncode, 0)
        self.assert_complete(3)
