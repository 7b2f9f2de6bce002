"""`warmup` as a count, as a time and until steady, and when `min_time` ends early."""

import json

from tests.harness import ProgramTest

SLEEP = {"workload": "command", "command": ["sleep", "0.01"]}
LOOP = {"workload": "memory", "set": {"device": "cpu", "size": "4KiB", "threads": 1}}


def scenario(workload, warmup, **keys):
    return json.dumps({"name": "s", "rounds": 1, "repetitions": 2, "warmup": warmup, **workload, **keys})


def counting(expression):
    """A program that reports a function of `n`, the number of its earlier runs."""
    script = f"echo >> runs; n=$(($(wc -l < runs) - 1)); echo took $(({expression}))"
    metrics = {"took": {"match": "took ([0-9]+)", "unit": "ms", "better": "lower"}}
    return {"workload": "command", "command": ["sh", "-c", script], "metrics": metrics, "metric": "took"}


class WarmupTest(ProgramTest):
    def counts(self):
        """The warm-ups and the timed repetitions of the last run."""
        return self.sql(
            "SELECT sum(warmup), sum(NOT warmup) FROM samples "
            "WHERE metric = 'time' AND run = (SELECT max(id) FROM runs)"
        )[0]

    def warmup_span(self):
        return self.sql(
            "SELECT min(started) FILTER (WHERE NOT warmup) - min(started) FROM samples "
            "WHERE run = (SELECT max(id) FROM runs)"
        )[0][0]

    def test_a_time_is_filled_with_warm_ups_and_the_repetitions_follow(self):
        for workload in [SLEEP, LOOP]:
            with self.subTest(workload):
                rows = self.measure(scenario(workload, "50ms"))
                self.assertGreater(self.warmup_span(), 0.04)
                self.assertEqual((self.counts()[1], rows[0]["samples"]), (2, 2))

    def test_the_count_or_at_least_one_holds_in_every_isolation(self):
        for isolation in ["round", "repetition"]:
            for warmup, count in [(0, 0), (2, 2), ("0s", 0), ("1ns", 1)]:
                with self.subTest(isolation=isolation, warmup=warmup):
                    self.measure(scenario(LOOP, warmup, isolation=isolation))
                    self.assertEqual(self.counts(), (count, 2))

    def test_processes_of_one_repetition_fill_the_time_too(self):
        self.measure(scenario(LOOP, "0.3s", isolation="repetition"))
        self.assertGreater(self.counts()[0], 1)
        self.assertEqual(self.counts()[1], 2)

    def test_auto_waits_for_the_level_at_which_the_work_stays(self):
        rows = self.measure(scenario(counting("n < 13 ? 140 - 4 * n : 88"), "auto"))
        self.assertAlmostEqual(rows[0]["value"], 0.088)
        self.assertEqual(self.counts()[1], 2)
        self.assertEqual(self.sql("SELECT DISTINCT disturbed FROM samples"), [(None,)])

    def test_the_report_says_if_the_work_never_became_steady(self):
        report = self.gpuexp("run", self.write(scenario(counting("100 + n"), "auto"))).stdout
        self.assertIn("never became steady", " ".join(report.split()))

    def test_auto_is_three_warm_ups_where_each_has_its_own_process(self):
        self.measure(scenario(LOOP, "auto", isolation="repetition"))
        self.assertEqual(self.counts(), (3, 2))

    def test_plan_export_and_compare_show_the_time(self):
        name = self.write(scenario(SLEEP, 1))
        plan = self.gpuexp("plan", name, "--set", "warmup=20ms").stdout
        self.assertIn("warm-ups for 0.02 s and 2 repetitions", plan)
        self.gpuexp("run", name)
        self.gpuexp("run", name, "--set", "warmup=20ms")
        self.assertIn("warmup: 0.02s", self.gpuexp("report", "--scenario").stdout)
        self.assertRegex(self.gpuexp("compare", 1, 2).stdout, r"warmup +1 +0.02s")

    def test_what_is_neither_or_outlasts_the_timeout_is_refused(self):
        for warmup, cause in [
            (1.5, "or a time such as 150ms"),
            ("5GB", "is not a duration"),
            ("-1s", "is negative"),
            ("1h", "does not fit into the timeout"),
        ]:
            self.assertIn(cause, self.gpuexp("plan", self.write(scenario(SLEEP, warmup)), code=2).stderr)
