"""What the tests of faults share: a scenario that logs its calls, and ways to see what is left."""

import os
import shutil
import signal
from contextlib import suppress
from pathlib import Path

from tests.harness import ProgramTest

# Reports its process id, which so tells each call from the others in the log and in the database.
LOGGED = """
    name: logged
    workload: command
    command: [sh, -c, 'echo $$ >> calls; . ./extra.sh; echo "id $$" # {n} {group}']
    metrics: {id: {match: 'id (.*)', better: higher}}
    vary: {n: [1, 2]}
    for_each: {group: [a, b]}
    warmup: 0
    repetitions: 1
"""

# Children in the program's group, in another group, and in another session under a parent that is gone.
CHILDREN = """
    sleep 600 &
    bash -c 'set -m; sleep 600 &'
    setsid sh -c 'trap "" TERM HUP; sleep 600 & sleep 600 &'
"""


def processes_in(folder):
    """The living processes that work in that folder, as all do that a test starts."""
    found = []
    for name in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError):
            if Path(os.readlink(f"/proc/{name}/cwd")) == folder.resolve():
                found.append(int(name))
    return found


class FaultTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.addCleanup(self.kill_leftovers)
        self.write(LOGGED)
        self.write("", "extra.sh")
        self.write("", "calls")

    def kill_leftovers(self):
        for pid in processes_in(self.folder):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)

    def hang_in_call(self, number):
        """That call starts children, makes the file `hanging`, and never ends."""
        self.write(
            f'if [ "$(wc -l < calls)" = {number} ]; then {CHILDREN} touch hanging; sleep 600; fi', "extra.sh"
        )

    def calls(self):
        return [int(word) for word in (self.folder / "calls").read_text().split()]

    def assert_no_process_stays(self):
        self.wait_until(lambda: not processes_in(self.folder))

    def stored_calls(self, database="gpuexp.db"):
        """Checks and reads a copy, which leaves a write that was cut short for gpuexp to undo."""
        for suffix in ["", "-journal"]:
            copy = self.folder / f"copy.db{suffix}"
            copy.unlink(missing_ok=True)
            with suppress(FileNotFoundError):
                shutil.copy(self.folder / f"{database}{suffix}", copy)
        self.assertEqual(self.sql("PRAGMA integrity_check", database="copy.db"), [("ok",)])
        if not self.sql("SELECT 1 FROM sqlite_schema", database="copy.db"):
            return []
        rows = self.sql("SELECT value FROM samples WHERE metric = 'id' ORDER BY started", database="copy.db")
        return [int(value) for (value,) in rows]

    def assert_complete(self, rounds, runs=1):
        """Each cell of each run has each round once."""
        self.assertEqual(self.sql("SELECT status FROM runs"), [("done",)] * runs)
        self.assertEqual(
            self.sql(
                "SELECT run, json_extract(params, '$.group'), level, round, status FROM samples"
                " WHERE metric = 'id' ORDER BY 1, 2, 3, 4"
            ),
            [
                (run + 1, group, level, number + 1, "ok")
                for run in range(runs)
                for group in "ab"
                for level in "12"
                for number in range(rounds)
            ],
        )
