"""Scenarios whose runs stop at a chosen point."""

from tests.harness import ProgramTest

# Prints its level as the result. The call whose number is in `stop` signals gpuexp, and hangs.
PROGRAM = """
    echo "$1" >> calls
    if [ -f stop ] && read -r call signal < stop && [ "$(wc -l < calls)" = "$call" ]; then
        while [ ! -s pid ]; do sleep 0.01; done
        kill "-$signal" "$(cat pid)"
        exec sleep 60
    fi
    echo "rate $1"
"""

HEAD = """
workload: command
command: [sh, program.sh, "{n}"]
metrics: {rate: {match: "rate ([0-9.]+)", unit: GB/s, better: higher}}
warmup: 0
repetitions: 1
vary: {n: [1, 2]}
"""


class BatchTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write(PROGRAM, "program.sh")
        self.env["SLURMD_NODENAME"] = "node1"

    def scenario(self, name="sweep", **rounds):
        """An experiment of two cells for each keyword, with that many rounds."""
        experiments = ", ".join(f"{{name: {key}, rounds: {count}}}" for key, count in rounds.items())
        return self.write(f"name: {name}{HEAD}experiments: [{experiments}]\n", f"{name}.yaml")

    def stop_at(self, call, signal, *arguments, **options):
        """Runs gpuexp, which gets the signal during that call of the program. Returns the exit code."""
        self.write(f"{call} {signal}\n", "stop")
        self.write("", "calls")
        self.write("", "pid")
        with self.start("run", *arguments, **options) as process:
            self.write(str(process.pid), "pid")
            process.communicate()
        (self.folder / "stop").unlink()
        self.write("", "calls")
        return process.returncode

    def calls(self):
        return len((self.folder / "calls").read_text().split())

    def dump(self, database="gpuexp.db"):
        return self.sql("SELECT * FROM samples ORDER BY cell, round, repetition, metric", database=database)
