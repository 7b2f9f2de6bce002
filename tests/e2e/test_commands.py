"""The command line: help, errors, progress and the small commands."""

import csv
import os
import pty
import re
import subprocess

from tests.harness import SOURCE, ProgramTest

QUICK = "name: quick\nworkload: command\ncommand: [true]\nwarmup: 0\nrepetitions: 1\nrounds: 2\n"


class Usage(ProgramTest):
    def test_every_command_has_help_with_examples(self):
        overview = self.gpuexp("--help").stdout
        for source in (SOURCE / "runner/commands").glob("*.c"):
            self.assertIn(f"\n  {source.stem} ", overview)
            self.assertRegex(self.gpuexp(source.stem, "--help").stdout, f"Examples:\n .*gpuexp {source.stem}")
        self.assertRegex(self.gpuexp("--version").stdout, r"^gpuexp \d+\.\d+\.\d+\n$")

    def test_bad_usage_exits_with_2_and_writes_nothing(self):
        good = self.write(QUICK)
        bad = self.write(QUICK.replace("quick", "bad") + "round: 3", "bad.yaml")
        for arguments, message in [
            (["rnu"], "did you mean 'run'?"),
            (["run"], "too few arguments"),
            (["run", good, "--round", 3], "did you mean '--rounds'?"),
            (["run", good, "--rounds"], "needs a value"),
            (["run", good, "--db", "--quiet"], "--db needs a value"),
            (["run", good, *(f"--set=env.A{i}=1" for i in range(101))], "limit of 100 keys"),
            (["run", good, "--set", "rounds=" + "x" * 9000], ": error: rounds: "),
            (["run", good, "--rounds", 0], "--rounds 0: error: rounds must be at least 1"),
            (["run", good, "--set", "size"], "not KEY=VALUE"),
            (["run", good, "--set", "a=1"], "nothing uses the parameter 'a'"),
            (["run", good, "--only", "slow"], "no experiment is named 'slow'"),
            (["run", good, good], "both named 'quick'"),
            (["run", good, bad], "bad.yaml:7:1: error: unknown key 'round'"),
            (["run", "pcie_nuna"], "did you mean 'pcie_numa'?"),
            (["run", "/dev/zero"], "larger than the limit of 1MiB"),
            (["report"], "gpuexp.db"),
            (["list", "transfr"], "did you mean 'transfer'?"),
        ]:
            with self.subTest(arguments):
                result = self.gpuexp(*arguments, code=2)
                self.assertIn(message, result.stderr)
                self.assertEqual(result.stdout, "")
                self.assertEqual(sorted(os.listdir(self.folder)), [bad, good])

    def test_plan_runs_no_program_and_writes_nothing(self):
        plan = self.gpuexp(
            "plan", self.write("{name: p, workload: command, command: [touch, ran], setup: [touch, ran]}")
        )
        self.assertIn("1 experiment, 1 cell", plan.stdout)
        self.assertEqual(os.listdir(self.folder), ["scenario.yaml"])

    def test_plan_shows_the_repetitions_that_named_levels_set(self):
        def plan(levels):
            scenario = f"{{name: p, workload: command, command: [true], vary: {{way: {levels}}}}}"
            return self.gpuexp("plan", self.write(scenario)).stdout

        self.assertIn(
            "  5 rounds; in each, 0 warm-ups and 2 repetitions\n",
            plan("{a: &a {warmup: 0, repetitions: 2}, b: *a}"),
        )
        self.assertIn(
            "  5 rounds; in each:\n    a: 0 warm-ups and 1 repetition\n"
            "    b: 0 warm-ups and 5 repetitions or more, for up to 0.1 s\n",
            plan("{a: {warmup: 0, repetitions: 1}, b: {warmup: 0}}"),
        )

    def test_reading_a_database_runs_none_of_its_programs(self):
        self.gpuexp("run", self.write(QUICK.replace("true", "touch, ran")))
        (self.folder / "ran").unlink()
        for command in ["report", "report --scenario", "runs", "compare 1 1", "merge gpuexp.db --db all.db"]:
            self.gpuexp(*command.split())
            self.assertFalse((self.folder / "ran").exists(), command)

    def test_the_scenarios_in_the_manual_plan(self):
        manual = (SOURCE / "docs/scenarios.md").read_text(encoding="utf-8")
        examples = re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL)
        self.assertTrue(examples)
        for example in examples:
            self.gpuexp("plan", self.write(example))

    def test_every_shipped_scenario_plans_by_its_bare_name(self):
        listed = self.gpuexp("list").stdout
        names = [path.stem for path in (SOURCE / "scenarios").rglob("*.yaml")]
        self.assertEqual(len(names), len(set(names)))
        for name in names:
            self.assertIn(f"\n  {name} ", listed)
            self.assertIn(f"Scenario {name}:", self.gpuexp("plan", name).stdout)


class Input(ProgramTest):
    CLEAN = "name: a\nquestion: Größe?\nworkload: transfer\n"
    CLEAN += "set: {size: 32MiB, copies: 1000}\nvary: {memory: [pinned]}\n"

    def plan(self, data):
        (self.folder / "s.yaml").write_bytes(data)
        return self.gpuexp("plan", "s.yaml").stdout

    def test_files_as_people_save_them_give_the_same_plan(self):
        expected = self.plan(self.CLEAN.encode())
        self.assertIn("size=32MiB", expected)
        for data in [
            self.CLEAN.encode("utf-8-sig"),
            self.CLEAN.encode("utf-16"),
            ("\ufeff" + self.CLEAN).encode("utf-16-be"),
            self.CLEAN.replace("\n", "\r\n").encode(),
            self.CLEAN.replace("\n", "  \n\n").encode(),
            f"# A title\n---\n{self.CLEAN}---\n".encode(),
            self.CLEAN.replace("workload: transfer", "WorkLoad: Transfer")
            .replace("pinned", "PINNED")
            .encode(),
            self.CLEAN.replace("32MiB", "32 mib").replace("1000", "1e3").encode(),
            self.CLEAN.replace("32MiB", '"33554432"').replace("[pinned]", "pinned").encode(),
        ]:
            with self.subTest(data):
                self.assertEqual(self.plan(data), expected)

    def test_a_utf16_scenario_is_stored_as_text(self):
        (self.folder / "s.yaml").write_bytes(QUICK.encode("utf-16"))
        self.gpuexp("run", "s.yaml")
        self.assertEqual(self.sql("SELECT text FROM scenarios"), [(QUICK,)])


class Output(ProgramTest):
    def test_a_locale_with_decimal_commas_and_its_own_letter_case_changes_nothing(self):
        locale = self.folder / "tr_TR.ISO-8859-9"
        if subprocess.run(["localedef", "-i", "tr_TR", "-f", "ISO-8859-9", locale]).returncode:
            self.skipTest("the sources of locales are not installed")
        turkish = {"LOCPATH": str(self.folder), "LC_ALL": locale.name}
        self.assertEqual(subprocess.check_output(["/usr/bin/printf", "%.1f", "1"], env=turkish), b"1,0")
        text = (
            QUICK.replace("true", "echo, '1234.5'") + "TIMEOUT: 1.5MIN\nmetrics: {t: {match: (.+), unit: s}}"
        )
        self.gpuexp("run", self.write(text), env=turkish)
        self.assertEqual(self.rows(metric="t")[0]["value"], 1234.5)
        reports = [["report", "--format", name] for name in ("text", "json", "csv", "html")]
        for command in [["plan", "scenario.yaml"], ["compare", "1", "1"], *reports]:
            plain = self.gpuexp(*command, env={"LC_ALL": "C"})
            self.assertEqual(self.gpuexp(*command, env=turkish).stdout, plain.stdout)

    def test_a_log_gets_plain_lines_and_quiet_none(self):
        log = self.gpuexp("run", self.write(QUICK)).stderr
        self.assertRegex(log, r"^\[0/2\] round 1 of 2, quick\n\[1/2, \d+ s left\] round 2 of 2, quick\n$")
        self.assertEqual(self.gpuexp("run", "scenario.yaml", "--quiet").stderr, "")

    def test_a_terminal_gets_one_line_that_is_redrawn(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.gpuexp("run", self.write(QUICK), stderr=terminal, env={"TERM": "xterm"})
        os.close(terminal)
        self.assertRegex(
            os.read(screen, 9999).decode(), r"^\r\[0/2\][^\n]*\r\[1/2, \d+ s left\][^\n]*\r\x1b\[K$"
        )

    def test_runs_are_listed_and_reported_by_number(self):
        self.gpuexp("run", self.write(QUICK), "--db", "r.db")
        self.gpuexp("run", self.write(QUICK.replace("quick", "second")), "--db=r.db")
        self.assertRegex(
            self.gpuexp("runs", "--db", "r.db").stdout, r"\n +1 .* quick +done +1 ok\n +2 .* second "
        )
        self.assertEqual({row["scenario"] for row in self.rows("--db", "r.db")}, {"second"})
        self.assertEqual({row["scenario"] for row in self.rows("1", "--db", "r.db")}, {"quick"})
        self.gpuexp("report", "--db", "r.db", "--all", "--output", "all.csv")
        with open(self.folder / "all.csv", newline="") as file:
            self.assertEqual({row["run"] for row in csv.DictReader(file)}, {"1", "2"})

    def test_a_report_never_overwrites_a_database(self):
        self.gpuexp("run", self.write(QUICK))
        self.assertIn("is a database", self.gpuexp("report", "--output", "gpuexp.db", code=2).stderr)
        self.assertEqual(len(self.rows(metric="time")), 1)

    def test_output_that_is_lost_is_an_error(self):
        self.gpuexp("run", self.write(QUICK))
        self.assertIn("No space left", self.gpuexp("report", "--output", "/dev/full", code=1).stderr)
