"""Makefile.sweep on this machine."""

import subprocess

from tests.harness import SOURCE, ProgramTest


class Sweep(ProgramTest):
    def scenario(self, name, last="true"):
        """Fails if another one runs at the same time."""
        script = f"mkdir busy && echo {name} >> calls && sleep 0.1 && rmdir busy && {last}"
        self.write(
            f"{{name: {name}, workload: command, command: [sh, -c, '{script}'],"
            " warmup: 0, repetitions: 1, rounds: 1}",
            f"{name}.yaml",
        )

    def make(self, *variables, ok=True):
        """Returns the scenarios that ran."""
        calls = self.folder / "calls"
        calls.write_text("")
        words = [
            "make",
            "-j4",
            "-f",
            SOURCE / "Makefile.sweep",
            f"GPUEXP={self.program}",
            "SCENARIOS=*.yaml",
            *variables,
        ]
        result = subprocess.run(words, cwd=self.folder, capture_output=True, encoding="utf-8")
        self.assertEqual(result.returncode == 0, ok, result.stdout + result.stderr)
        return calls.read_text().split()

    def reported(self):
        return sorted(row["scenario"] for row in self.rows("--all", "--db", "sweep/gpuexp.db", metric="time"))

    def test_it_runs_one_at_a_time_and_redoes_only_what_changed(self):
        self.scenario("first")
        self.scenario("second")
        self.assertEqual(self.make(), ["first", "second"])
        self.assertIn("second", (self.folder / "sweep/report.html").read_text())
        self.assertEqual(self.make(), [])
        self.scenario("second", ":")
        self.assertEqual(self.make(), ["second"])
        self.assertEqual(self.reported(), ["first", "second"])
        (self.folder / "first.yaml").unlink()
        self.assertEqual(self.make(), [])
        self.assertEqual(self.reported(), ["second"])
        self.assertEqual(self.make("FLAGS=--set 'env.A=b c'"), ["second"])

    def test_a_failed_run_is_not_taken_as_done(self):
        self.scenario("broken", "false")
        self.assertEqual(self.make(ok=False), ["broken"])
        self.assertEqual(self.make(ok=False), ["broken"])
