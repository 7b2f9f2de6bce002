"""A workload and an instrument from this folder, of which reports/ and runner/ have never heard."""

from tests.harness import BUILD, FakeGpuTest

FERRY = "{name: crossing, workload: ferry, rounds: 3, warmup: 1, repetitions: 2, min_time: 0s, %s}"
UNDERUSED = "Bandwidth is far below the link's rate"
PAGEABLE = "Pageable memory may be the bound"


class ExtendingTest(FakeGpuTest):
    def setUp(self):
        super().setUp()
        self.program = BUILD / "tests/workloads/gpuexp"

    def report(self, keys, *arguments, **env):
        return self.gpuexp("run", self.write(FERRY % keys), *arguments, env=env).stdout

    def test_its_pageable_memory_is_named_as_the_bound(self):
        self.assertIn(PAGEABLE, self.report("set: {hold: loose}"))

    def test_a_scenario_that_varies_the_kind_of_memory_gets_its_answer_and_no_finding(self):
        text = self.report("vary: {hold: [loose, lashed]}")
        self.assertIn("Lashed memory is 5.00 times as fast as loose:", text)  # the rates of tests/fake/fake.h
        self.assertNotIn("Pageable memory", text)
        self.assertNotIn(UNDERUSED, text)

    def test_its_best_case_judges_the_link(self):
        self.assertIn(UNDERUSED, self.report("set: {hold: lashed}", FAKE_SLOW_GPU="0"))

    def test_a_small_or_pageable_cell_does_not_judge_the_link(self):
        for setting in ["cargo: 4KiB", "hold: loose"]:
            self.assertNotIn(UNDERUSED, self.report("set: {%s}" % setting, FAKE_SLOW_GPU="0"))

    def test_it_has_energy_without_mentioning_it(self):
        self.assertRegex(self.gpuexp("list", "ferry").stdout, r"(?s)hold .*energy .*tonnage .*energy .*power")
        self.report("set: {cargo: 4KiB, energy: true}", "--rounds", 1, FAKE_WATTS="200")
        (row,) = self.rows(metric="power")
        self.assertAlmostEqual(row["value"], 200, delta=40)

    def test_an_instrument_reports_around_each_repetition_and_from_its_pass(self):
        self.report("set: {cargo: 4KiB, env.LAPS: 1}", "--rounds", 1)
        query = "SELECT value FROM samples WHERE metric = ? ORDER BY value"
        self.assertEqual(self.sql(query, "lap"), [(1,), (2,), (3,)])
        self.assertEqual(self.sql(query, "laps"), [(3,), (3,), (3,)])
