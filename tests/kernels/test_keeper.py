"""The sleeping worker that keeps the driver started between rounds."""

import json
import os
import signal
from contextlib import suppress
from pathlib import Path

from tests.harness import FakeGpuTest, is_running
from tests.kernels.scenarios import scenario


def children_by_mode(parent):
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, IndexError):
            if int((folder / "stat").read_text().rpartition(") ")[2].split()[1]) == parent:
                found[(folder / "cmdline").read_text().split("\0")[1]] = int(folder.name)
    return found


class Keeper(FakeGpuTest):
    def test_it_outlasts_the_rounds_and_not_the_runner(self):
        text = scenario("transfer", set={"size": "64KiB"}, rounds=1000, repetitions=1000)
        keepers = {}

        def has_seen_two_rounds():
            children = children_by_mode(process.pid)
            if {"serve", "survey"} <= set(children):
                keepers[children["serve"]] = children["survey"]
            return len(keepers) >= 2

        with self.start("run", "--quiet", self.write(text)) as process:
            try:
                self.wait_until(has_seen_two_rounds)
            finally:
                os.kill(process.pid, signal.SIGKILL)
        (keeper,) = set(keepers.values())
        self.wait_until(lambda: not is_running(keeper))

    def test_a_program_does_not_find_it(self):
        probe = 'grep -l "^PPid:.$(cut -d " " -f 4 /proc/$PPID/stat)$" /proc/[0-9]*/status | wc -l'
        program = {"workload": "command", "command": ["sh", "-c", probe], "check": "^1$"}
        experiments = [
            {"name": "copy", "workload": "transfer", "set": {"size": "64KiB"}},
            {"name": "own", **program},
        ]
        rows = self.measure(
            json.dumps({"name": "s", "rounds": 2, "repetitions": 1, "experiments": experiments})
        )
        self.assertEqual({row["status"] for row in rows}, {"ok"})
