"""A program that misbehaves costs its own cell, and no more."""

import os
import subprocess

from tests.faults.base import CHILDREN, FaultTest, processes_in
from tests.kernels.scenarios import scenario

GIBIBYTE = "dd if=/dev/zero bs=1M count=1024"


class Misbehaving(FaultTest):
    def outcomes(self, scripts, **keys):
        """Each script's value or reason of failure. A sound cell beside them must keep all its rounds."""
        text = scenario(
            "command",
            command=["sh", "-c", "{script}"],
            vary={"script": ["echo rate 1", *scripts]},
            metrics={"rate": {"match": "^rate (.*)", "better": "higher"}},
            **{"repetitions": 1, "rounds": 2, **keys},
        )
        # The sanitizer would hold on to freed memory. Standard input stays open, and is never written.
        env = {"ASAN_OPTIONS": self.env.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=1"}
        with self.start(
            "run", self.write(text), env=env, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
        ) as runner:
            runner.stderr.read()
            peak_kib = os.wait4(runner.pid, 0)[2].ru_maxrss  # of the runner or any worker
        self.assertLess(peak_kib, 128 * 1024)
        self.assertEqual(processes_in(self.folder), [])
        sound, *rows = self.rows(metric="rate")
        self.assertEqual((sound["value"], sound["rounds"]), (1, keys.get("rounds", 2)))
        return [row["reason"] or round(row["value"], 9) for row in rows]

    def test_gibibytes_of_output_take_little_memory(self):
        scripts = [f"{GIBIBYTE}; echo rate 2", f"{GIBIBYTE} >&2; echo rate 3"]
        self.assertEqual(self.outcomes(scripts, rounds=1, timeout="600s"), [2, 3])

    def test_a_program_that_never_ends_is_ended_with_all_its_children(self):
        self.write(CHILDREN, "children.sh")
        scripts = ["yes rate 1", "trap '' TERM; . ./children.sh; sleep 600"]
        for reason in self.outcomes(scripts, timeout="3s"):
            self.assertIn("timed out after 3 s", reason)

    def test_a_metric_that_is_no_number_fails_its_cell(self):
        scripts = ["true", *(f"echo rate {word}" for word in ["nan", "NaN", "-inf", "1e999", "fast"])]
        for reason in self.outcomes(scripts):
            self.assertIn("metric 'rate'", reason)

    def test_standard_input_is_empty_whatever_the_runner_has(self):
        self.assertEqual(self.outcomes(["cat; echo rate 2"]), [2])

    def test_children_last_until_cleanup_and_never_into_another_cell(self):
        self.write(
            """
            for pid in $(cat servers); do kill -0 "$pid" && exit 1; done
            setsid sleep 600 > /dev/null 2>&1 & echo $! >> servers
            """,
            "setup.sh",
        )
        self.write("", "servers")
        alive = 'kill -0 "$(tail -n 1 servers)"'
        keys = {"setup": ["sh", "setup.sh"], "cleanup": ["sh", "-c", alive]}
        self.assertEqual(self.outcomes([f"{alive} && echo rate 2"], **keys), [2])
