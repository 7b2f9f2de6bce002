from tests.claims.scenarios import COPIES, ECHO, RATES
from tests.harness import FakeGpuTest, ProgramTest


class Expect(ProgramTest):
    def run_with(self, text, *arguments, code):
        return self.gpuexp("run", self.write(text), "--quiet", *arguments, code=code).stdout

    def test_met_bounds_and_verdicts_exit_0_in_any_letter_case(self):
        text = (
            RATES
            + "Expect: [{MIN: 10 gb/s, max: 20000MB/s}, {Verdict: [Better, same]}, {level: 20, min: 18GiB/s}]"
        )
        self.assertIn("6 of 6 checks passed", self.run_with(text, code=0))

    def test_each_unmet_demand_exits_4(self):
        for entry in ["min: 10.1GB/s", "max: 19GB/s", "rate: 20, verdict: same", "metric: time, max: 1ns"]:
            with self.subTest(entry):
                self.assertIn("not met", self.run_with(RATES + f"expect: {{{entry}}}", code=4))

    def test_a_verdict_of_one_round_is_unchecked(self):
        self.assertIn("unchecked", self.run_with(RATES + "expect: {verdict: better}", "--rounds", 1, code=4))

    def test_an_unknown_limit_is_unchecked(self):
        text = "{name: m, workload: memory, set: {device: cpu, size: 4KiB}, repetitions: 1, rounds: 1, "
        self.assertRegex(self.run_with(text + "expect: {min_share: 1%}}", code=4), "unchecked.*cache")

    def test_a_skipped_cell_is_unmet_even_where_skips_are_allowed(self):
        text = RATES + "set: {device: 99}\nexpect: {min: 1GB/s}"
        self.assertRegex(self.run_with(text, "--allow-skips", code=4), "unchecked.*skipped")

    def test_a_failed_cell_goes_first(self):
        self.run_with(ECHO + "vary: {rate: [10, none]}\nexpect: {min: 50GB/s}", code=1)

    def test_cells_that_set_removes_are_reported_as_left_out(self):
        text = RATES + "expect: [{rate: 20, min: 50GB/s}, {min: 1GB/s}]"
        self.assertIn(
            "1 of 2 checks passed; the rest were left out", self.run_with(text, "--set", "rate=10", code=0)
        )

    def test_a_level_that_this_machine_lacks_is_unchecked(self):
        text = ECHO + "set: {rate: 1}\nvary: {numa: all}\nexpect: {numa: 999, min: 1B/s}"
        self.assertIn("no such cell", self.run_with(text, code=4))

    def test_mistakes_are_refused_with_their_place(self):
        source = "published: {source: s, unit: GB/s, "
        for line, message in {
            "expect: {rate: 30, min: 1GB/s}": "'30' is not among the values of 'rate'",
            "expect: {rate: 10}": "expects nothing",
            "expect: {mni: 1GB/s}": "unknown key 'mni'",
            "expect: {min: 20}": "does not have the unit",
            "expect: {min: 20ms}": "does not have the unit",
            "expect: {min: 20Gb/s}": "bits or bytes",
            "expect: {min: '1,5GB/s'}": "decimal point",
            "expect: {min: 1e308GB/s}": "too large",
            "expect: {min: 2GB/s, max: 1GB/s}": "above the maximum",
            "expect: {min_share: 80%}": "has no limit",
            "expect: {metric: rat, min: 1GB/s}": "did you mean 'rate'",
            "expect: {rate: 10, verdict: same}": "get no verdict",
            "expect: {rate: 10, level: 20, min: 1GB/s}": "the same key",
            "expect: [fast]": "an entry is a mapping",
            "expect: {rate: 10, min: 1GB/s}\nexclude: {rate: 10}": "leaves no cell",
            "require: {gups: 8}": "unknown key 'gups'",
            "require: {link: x16}": "like link: 5x16",
            "require: {memory: 512}": "has no unit",
            "published: {claim: {level: 20, against: 10, ratio: 2}}": "no `source`",
            source + "claim: {level: 20, against: 10}}": "has no ratio",
            source + "claim: {level: 20, against: 20, ratio: 1}}": "against itself",
            source + "figures: {level: 20, value: 0}}": "above 0",
            source + "note: n}": "nothing to compare",
        }.items():
            with self.subTest(line):
                error = self.gpuexp("plan", self.write(RATES + line), code=2).stderr
                self.assertRegex(error, r"^scenario.yaml:9:\d+: error")
                self.assertIn(message, error)


class Require(FakeGpuTest):
    def test_seven_of_eight_gpus_fail(self):
        name = self.write(COPIES + "require: {gpus: 8}")
        self.gpuexp("run", name, env={"FAKE_GPUS": "8"})
        self.assertRegex(
            self.gpuexp("run", name, env={"FAKE_GPUS": "7"}, code=4).stdout, "failed.*gpus: 8 +7"
        )

    def test_each_key_is_met_by_little_and_not_by_much(self):
        little = "gpu: fake, gpu_memory: 1MB, link: PCIe 1 x1, memory: 1MB, cores: 1, numa_nodes: 1"
        self.assertIn("6 of 6", self.gpuexp("run", self.write(COPIES + f"require: {{{little}}}")).stdout)
        much = "gpu: H100, gpu_memory: 9TB, link: 7x1, memory: 900TB, cores: 99999, numa_nodes: 9999"
        self.assertIn(
            "6 of 6", self.gpuexp("run", self.write(COPIES + f"require: {{{much}}}"), code=4).stdout
        )

    def test_plan_says_which_requirements_this_machine_meets(self):
        text = self.gpuexp("plan", self.write(COPIES + "require: {gpus: 8, cores: 1}")).stdout
        self.assertRegex(text, "gpus.*8: NOT MET here")
        self.assertRegex(text, "cores.*1: met here")

    def test_no_gpu_meets_no_link(self):
        name = self.write(COPIES + "require: {link: 1x1}")
        self.gpuexp("run", name, "--allow-skips", env={"FAKE_DRIVER": "0"}, code=4)

    def test_a_link_that_trained_narrower_under_load_fails(self):
        self.gpuexp("run", self.write(COPIES + "require: {link: 1x16}"))
        self.sql("UPDATE measurements SET conditions = json_set(conditions, '$.link_width', 8)")
        self.assertRegex(self.gpuexp("report", code=None).stdout, "failed.* x8 under load")

    def test_a_share_is_taken_of_the_limit(self):
        self.gpuexp("run", self.write(COPIES + "expect: {min_share: 40%, max_share: 60%}"), code=None)
        for share, passed in [(0.5, 2), (0.3, 1), (0.7, 1), (2, 0)]:
            value = self.rows(metric="bandwidth")[0]["value"]
            self.sql("UPDATE metrics SET limit_value = ?", value / share)
            self.assertEqual(self.gpuexp("report", code=None).stdout.count("  passed "), passed)

    def test_an_experiment_adds_to_the_top_level(self):
        text = (
            COPIES
            + "require: {gpus: 2}\nexperiments: [{name: a, require: {cores: 1}}, {name: b, require: {}}]"
        )
        self.assertIn("1 of 2 checks is not met", self.gpuexp("run", self.write(text), code=4).stdout)
