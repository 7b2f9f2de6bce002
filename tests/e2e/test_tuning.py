"""Tunes a program whose figures are known, from the scenario to every report."""

import json
import signal
import xml.etree.ElementTree as ElementTree

from tests.harness import FakeGpuTest, ProgramTest
from tests.kernels.scenarios import KERNEL_SOURCE, kernel

# Configuration x costs 1000 + 100 x, unless a test's lines change that. `call` counts from 1 for each x.
PROGRAM = """
x=$1; echo >> calls$x; call=$(wc -l < calls$x); cost=$((1000 + 100 * x)); result=right
{}
echo "cost $cost $result"
"""
SCENARIO = """
name: tune
workload: command
command: [sh, program.sh, "{x}"]
metrics: {cost: {match: "cost ([0-9]+)", better: lower}}
check: right
warmup: 0
repetitions: 1
rounds: 3
vary:
  version:
    old: {x: 30}
    new: {product: {x: {from: 1, to: 20, step: 1}}}
"""


class Tuning(ProgramTest):
    def prepare(self, lines="", scenario=SCENARIO):
        self.write(PROGRAM.format(lines), "program.sh")
        return self.write(scenario)

    def tune(self, lines="", *arguments, scenario=SCENARIO, code=0):
        return self.gpuexp("run", self.prepare(lines, scenario), *arguments, code=code)

    def cells(self, *arguments):
        return {row["params"]["x"]: row for row in self.rows(*arguments, metric="cost")}

    def standings(self, *arguments):
        return {
            x: row["standing"] for x, row in self.cells(*arguments).items() if row["standing"] != "dropped"
        }

    def junit(self):
        return ElementTree.fromstring(self.gpuexp("report", "--format", "junit").stdout).find("testsuite")

    def test_losers_keep_their_screening_figure_and_finalists_get_a_fresh_one(self):
        output = " ".join(self.tune("[ $x = 9 ] && [ $call -le 2 ] && cost=1105").stdout.split())
        cells = self.cells()
        self.assertEqual(self.standings(), {30: None, 1: "best", 2: "behind", 9: "behind"})
        self.assertEqual([cells[9][key] for key in ("value", "rounds", "samples", "rank")], [1900, 3, 3, 3])
        self.assertEqual(
            [cells[5][key] for key in ("status", "value", "rounds", "verdict")], ["ok", 1500, 2, None]
        )
        self.assertIn("clearly worse than new/x=1", cells[5]["reason"])
        stored = self.sql(
            "SELECT round, value FROM samples WHERE level = 'new/x=9' AND metric = 'cost' ORDER BY 1"
        )
        self.assertEqual(stored, [(-2, 1105), (-1, 1105), (1, 1900), (2, 1900), (3, 1900)])
        self.assertIn("The best of 20 is new/x=1, with cost 1100.", output)
        self.assertIn("Nothing ties with it", output)
        self.assertIn(
            "is new/x=1, with cost 1100. It is better than old at 4000 (3.64 times as much)", output
        )
        self.assertIn("Dropped in screening (17): from 1300 (new/x=3) to 3000", output)
        self.assertNotIn("new/x=5", output)
        self.assertIn("new/x=5", self.gpuexp("report", "--format", "html").stdout)
        self.assertEqual((self.junit().get("failures"), self.junit().get("skipped")), ("0", "0"))

    def test_one_disturbed_round_does_not_drop_the_winner(self):
        self.tune("[ $x = 1 ] && [ $call = 1 ] && cost=9000")
        self.assertEqual(self.cells()[1]["standing"], "best")

    def test_ties_are_marked_and_a_long_list_of_finalists_is_cut(self):
        output = " ".join(self.tune("[ $x -le 15 ] && cost=$((1000 + x))").stdout.split())
        self.assertEqual(self.standings(), {30: None, 1: "best", **dict.fromkeys(range(2, 16), "tie")})
        self.assertIn("It ties with new/x=2 and 13 more, within 2%", output)
        self.assertIn("12 tie new/x=12", output)
        self.assertIn("Further finalists (3): from 1013 (new/x=13) to 1015; 3 tie with the best", output)

    def test_the_baseline_and_the_best_of_each_product_stay(self):
        other = "    slow: {product: {x: {from: 41, to: 50, step: 1}}}\nbaseline: new/x=20\n"
        output = " ".join(self.tune(scenario=SCENARIO + other).stdout.split())
        self.assertEqual(set(self.standings()), {30, 1, 2, 3, 20, 41, 42, 43})
        self.assertIn("The best of the other product is slow/x=41 (5100)", output)

    def test_a_few_configurations_are_ranked_without_screening(self):
        self.tune("", "--set", "x=3,1,2")
        self.assertEqual(self.standings(), {30: None, 1: "best", 2: "behind", 3: "behind"})
        self.assertEqual(self.sql("SELECT min(round) FROM samples"), [(1,)])

    def test_configurations_that_cannot_run_are_reported_and_excused(self):
        result = self.tune("[ $x -le 4 ] && echo too large >&2 && exit 1")
        self.assertEqual(self.standings()[5], "best")
        self.assertEqual([self.cells()[1][key] for key in ("status", "standing")], ["failed", "cannot_run"])
        self.assertRegex(
            " ".join(result.stdout.split()), r"Cannot run \(4\): new/x=1 and 3 more: .*too large"
        )
        self.assertEqual(result.stderr.count("too large"), 1)
        self.assertEqual((self.junit().get("failures"), self.junit().get("skipped")), ("0", "4"))

    def test_other_failures_fail_the_run(self):
        for lines in [
            "[ $x = 7 ] && result=wrong",
            "[ $x = 7 ] && [ $call = 2 ] && exit 1",
            "[ $x = 30 ] && exit 1",
            "[ $x != 30 ] && exit 1",
        ]:
            with self.subTest(lines):
                for path in self.folder.glob("calls*"):
                    path.unlink()
                self.tune(lines, code=1)
                self.assertNotEqual(self.junit().get("failures"), "0")

    def test_an_expectation_on_a_product_is_one_on_its_best(self):
        expect = (
            "expect: [{level: new, max: 1100, verdict: better}, {max: 4000}, {level: new/x=9, min: 1900}]"
        )
        self.assertIn("5 of 5 checks passed", self.tune(scenario=SCENARIO + expect).stdout)
        self.tune(scenario=SCENARIO + "expect: [{level: new, max: 1099}]", code=4)

    def test_a_published_figure_of_a_product_stands_beside_its_best(self):
        figures = "[{level: new, value: 550}, {level: old, value: 1100}]"
        published = f"published: {{source: s, figures: {figures}, claim: {{level: new, against: old}}}}"
        output = self.tune(scenario=SCENARIO + published).stdout
        self.assertRegex(output, r"version=new/x=1 +cost +550 +1100 +2.00×")
        self.assertIn("Claim reproduced", output)

    def test_precision_asks_nothing_of_dropped_levels(self):
        self.tune(
            "[ $x -gt 15 ] && [ $x != 30 ] && cost=$((cost * call))", scenario=SCENARIO + "precision: 1%"
        )
        self.assertEqual({row["rounds"] for row in self.cells().values()}, {2, 10})

    def test_a_run_resumes_at_any_stage(self):
        stop = "[ $x = {} ] && [ $call = {} ] && touch reached && exec sleep 60"
        for x, call, number in [
            (7, 1, signal.SIGINT),
            (7, 2, signal.SIGKILL),
            (2, 3, signal.SIGINT),
            (2, 4, signal.SIGKILL),
        ]:
            with self.subTest(x=x, call=call):
                for path in self.folder.glob("*"):
                    path.unlink()
                with self.start("run", self.prepare(stop.format(x, call))) as process:
                    self.wait_until((self.folder / "reached").exists)
                    process.send_signal(number)
                    process.communicate()
                self.gpuexp("report", "--format", "html", code=None)
                self.gpuexp("run", "scenario.yaml", "--resume")
                self.assertEqual(self.standings(), {30: None, 1: "best", 2: "behind", 3: "behind"})
                counts = self.sql("SELECT round, count(*) FROM measurements GROUP BY 1")
                self.assertEqual(counts, [(-2, 20), (-1, 20), (1, 4), (2, 4), (3, 4)])
                self.assertEqual(self.gpuexp("progress").stdout, "5\n")

    def test_a_changed_program_is_noticed_while_only_screening_has_run(self):
        with self.start("run", self.prepare("[ $call = 2 ] && touch reached && exec sleep 60")) as process:
            self.wait_until((self.folder / "reached").exists)
            process.terminate()
            process.communicate()
        self.assertIn("program.sh", self.tune("", "--resume", code=2).stderr)

    def test_merging_keeps_everything(self):
        self.tune("[ $x = 4 ] && exit 1")
        self.gpuexp("merge", "--db", "all.db", "gpuexp.db")
        self.assertEqual(self.rows("--db", "all.db"), self.rows())
        query = "SELECT level, round, value FROM samples ORDER BY 1, 2, 3"
        self.assertEqual(self.sql(query, database="all.db"), self.sql(query))

    def test_compare_sees_a_winner_that_became_a_loser(self):
        self.tune("[ $x = 4 ] && exit 1")
        self.tune("[ $x = 4 ] && exit 1")
        text = self.gpuexp("compare", 1, 2, "--fail-on-regression").stdout
        self.assertIn("And 9 more that tuning ruled out", text)
        self.tune("[ $x = 1 ] && cost=5000")
        result = json.loads(
            self.gpuexp("compare", 1, 3, "--fail-on-regression", "--format", "json", code=4).stdout
        )
        self.assertEqual([cell["level"] for cell in result["cells"] if cell["regression"]], ["new/x=1"])


class TuningKernels(FakeGpuTest):
    def test_a_configuration_that_does_not_compile_or_launch_stops_no_other(self):
        self.write('static_assert(TILE != 2, "no such tile");\n' + KERNEL_SOURCE, "k.cu")
        level = {"product": {"tile": [1, 2], "threads": [256, 2048], "shared": [0, "1MiB"]}}
        launch = {"launch_block": "threads", "launch_shared": "shared"}
        rows = self.measure(kernel({"all": {**level, **launch}}), metric="time", code=None)
        if "NVRTC is missing" in (rows[0]["reason"] or ""):
            self.skipTest(rows[0]["reason"])
        self.assertEqual([row["standing"] for row in rows], ["best"] + ["cannot_run"] * 7)
        self.assertIn("shared", rows[1]["reason"])
        self.assertIn("1024", rows[2]["reason"])
        self.assertIn("no such tile", rows[4]["reason"])
        plan = ["plan", "scenario.yaml", "--compile", "sm_90"]
        self.assertIn("no such tile", self.gpuexp(*plan).stderr)
        self.gpuexp(*plan, "--set", "tile=2", code=2)
        self.gpuexp("run", "scenario.yaml", "--resume")
