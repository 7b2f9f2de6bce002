import json

from tests.claims.scenarios import COPIES, ECHO, RATES
from tests.harness import FakeGpuTest, ProgramTest
from tests.kernels.scenarios import KERNEL_SOURCE, kernel


class Compare(ProgramTest):
    def store(self, text, *arguments, code=0):
        self.gpuexp("run", self.write(text), *arguments, code=code)

    def compare(self, *arguments, code=0):
        return json.loads(self.gpuexp("compare", "--format", "json", *arguments, code=code).stdout)

    def test_only_a_loss_beyond_the_tolerance_fails_the_gate(self):
        for rate in [100, 99, 90]:
            self.store(ECHO + f"set: {{rate: {rate}}}")
        self.compare(1, 2, "--fail-on-regression")
        self.compare(3, 1, "--fail-on-regression")
        self.compare(1, 3, "--fail-on-regression", "--tolerance", "11%")
        self.compare(1, 3)
        result = self.compare(1, 3, "--fail-on-regression", code=4)
        (cell,) = result["cells"]
        self.assertEqual((cell["ratio"], cell["verdict"], cell["regression"]), (0.9, "worse", True))
        self.assertEqual(result["differences"], [{"condition": "parameter rate", "a": "100", "b": "90"}])

    def test_it_opens_with_its_regressions_by_name_and_the_worst_first(self):
        levels = "vary: {{version: {{kept: {{rate: 100}}, dented: {{rate: {}}}, halved: {{rate: {}}}}}}}"
        self.store(ECHO + levels.format(100, 100))
        self.store(ECHO + levels.format(80, 50))
        lines = [line.strip() for line in self.gpuexp("compare", 1, 2).stdout.splitlines()]
        self.assertEqual(lines[4], "2 regressions: worse beyond the tolerance.")
        self.assertIn("version=halved: rate fell from 100 GB/s to 50.0 GB/s", lines[5])
        self.assertIn("version=dented: rate fell from 100 GB/s to 80.0 GB/s", lines[6])

    def test_an_unclear_cell_whose_interval_shows_a_change_is_explained(self):
        for _ in range(2):
            self.store(RATES)
        self.assertNotIn("by chance", self.gpuexp("compare", 1, 2).stdout)
        # Welch's t is 5.2 with 2 degrees of freedom: p = 0.035, which Holm's correction doubles.
        for cell, rates in ((1, (1000e6, 1020e6)), (3, (1076e6, 1097e6))):
            rounds = self.sql("SELECT id FROM measurements WHERE cell = ?", cell)
            for (measurement,), rate in zip(rounds, rates):
                self.sql("UPDATE sample_values SET value = ? WHERE measurement = ?", rate, measurement)
        report = " ".join(self.gpuexp("compare", 1, 2).stdout.split())
        self.assertRegex(
            report, r"1\.076× \[1\.01\d, 1\.14\] unclear .* among 2 cells that happens by chance"
        )

    def test_a_run_is_a_number_a_database_or_both(self):
        self.store(RATES)
        self.store(RATES, "--db", "a:b.db")
        self.store(RATES, "--db", "a:b.db")
        for operand, run in [("a:b.db", 2), ("a:b.db:1", 1), ("a:b.db:latest", 2)]:
            side = self.compare(1, operand)["b"]
            self.assertEqual((side["database"], side["run"]), ("a:b.db", run))
        for operand in ["0", "7", "missing.db", "a:b.db:9", "gpuexp.db:x", "scenario.yaml", ""]:
            self.gpuexp("compare", 1, operand, code=2)
        self.assertIn("the same run", self.gpuexp("compare", 1, "gpuexp.db").stdout)

    def test_renamed_cells_match_by_parameters_and_the_rest_is_listed(self):
        self.store(RATES)
        self.store(ECHO.replace("name: echo", "name: other") + "for_each: {rate: [20, 30]}")
        result = self.compare(1, 2)
        self.assertEqual([(cell["a"], cell["b"]) for cell in result["cells"]], [(20e9, 20e9)])
        alone = [(cell["params"]["rate"], cell["reason"]) for cell in result["not_compared"]]
        self.assertEqual(alone, [(10, "only in A"), (30, "only in B")])

    def test_a_gate_with_nothing_to_judge_does_not_pass(self):
        self.store(RATES)
        self.store(RATES, "--set", "rate=5")
        self.store(RATES, "--rounds", 1)
        self.store(RATES + "check: '10'", code=1)
        self.assertIn("no cell was measured in both", self.gpuexp("compare", 1, 2, code=2).stderr)
        self.compare(1, 3, "--fail-on-regression", code=2)
        self.compare(1, 4, "--fail-on-regression", code=1)

    def store_two(self, second, *arguments):
        self.store(
            ECHO + f"set: {{rate: 100}}\nexperiments: [{{name: x}}, {{name: y, {second}}}]", *arguments
        )

    def test_a_cell_that_b_cannot_judge_stops_the_gate(self):
        self.store_two("rounds: 2")
        self.store_two("rounds: 1, set: {rate: 3}")
        self.store_two("set: {rate: 3}, metrics: {rate: {match: '([0-9]+)', unit: img/s}}")
        for run in [2, 3]:
            result = self.gpuexp("compare", 1, run, "--fail-on-regression", code=2)
            self.assertIn("1 of the cells that have an interval in A cannot be judged", result.stderr)
        self.assertEqual(
            self.compare(1, 3)["not_compared"][0]["reason"], "not both have the metric 'rate' in B/s"
        )

    def test_a_cell_of_one_round_in_a_passes_with_a_warning(self):
        self.store_two("rounds: 1")
        self.store_two("rounds: 1")
        (warning,) = self.compare(1, 2, "--fail-on-regression")["warnings"]
        self.assertIn("1 cell cannot show a regression", warning)

    def test_values_too_coarse_for_the_tolerance_are_named_as_the_cause(self):
        for rate in [10, 9]:
            self.store_two(f"set: {{rate: {rate}}}")
        (warning,) = self.compare(1, 2, "--fail-on-regression")["warnings"]
        self.assertIn("In 1 unclear cell, the values come in steps", warning)
        self.assertRegex(self.gpuexp("compare", 1, 2).stdout, r"\n  y .* unclear +too coarse\n")
        self.assertEqual(self.compare(1, 2, "--tolerance", "30%")["warnings"], [])

    def test_runs_outside_the_latest_batch_are_not_left_out_in_silence(self):
        for database, rate in [("a.db", 100), ("b.db", 3)]:
            for only in "yx":
                self.store_two(f"set: {{rate: {rate}}}", "--only", only, "--db", database)
            self.gpuexp("merge", database, "--sweep", "--db", f"all_{database}")
        self.assertIn("B leaves out 1 earlier run of b.db", self.compare("a.db", "b.db")["warnings"][1])
        self.assertEqual(self.compare("all_a.db", "all_b.db", "--fail-on-regression", code=4)["warnings"], [])

    def test_help_lists_only_the_formats_that_it_has(self):
        self.assertIn("text, markdown, html or json", self.gpuexp("compare", "--help").stdout)

    def test_a_long_list_of_lone_cells_is_cut_short(self):
        self.store(ECHO + "for_each: {rate: [1]}", "--rounds", 1)
        self.store(ECHO + f"for_each: {{rate: {list(range(1, 12))}}}", "--rounds", 1)
        self.assertIn("And 2 more in one run only", self.gpuexp("compare", 1, 2).stdout)

    def test_what_an_import_does_not_know_is_no_difference(self):
        line = "bandwidthTest-H2D-Pinned, Bandwidth = 6.5 GB/s, Time = 1 s, Size = 4 bytes, NumDevsUsed = 1"
        self.gpuexp("import", self.write(line, "in.txt"), "--gpu", "T4", "--host", "n1")
        self.gpuexp("import", "in.txt", "--gpu", "L4")
        self.assertEqual(self.compare(1, 2)["differences"], [{"condition": "GPU name", "a": "T4", "b": "L4"}])

    def test_a_changed_script_is_a_condition(self):
        for rate in [1, 2]:
            self.write(f"echo rate = {rate}", "bench.sh")
            self.store(ECHO.replace('echo, "rate = {rate}"', "sh, bench.sh"))
        result = self.compare(1, 2)
        self.assertEqual([entry["condition"] for entry in result["differences"]], ["file bench.sh"])
        self.assertEqual(result["warnings"], [])

    def test_names_stay_text(self):
        self.store(ECHO + 'set: {rate: 1}\nvary: {k: {"\\e[31m<b>|": {}, b: {}}}')
        self.assertNotIn("\x1b", self.gpuexp("compare", 1, 1).stdout)
        for name in ["markdown", "html"]:
            self.assertNotIn("<b>|", self.gpuexp("compare", 1, 1, "--format", name).stdout)


class Conditions(FakeGpuTest):
    def setUp(self):
        super().setUp()
        for _ in range(2):
            self.gpuexp("run", self.write(COPIES), "--rounds", 2)

    def compare(self):
        return json.loads(self.gpuexp("compare", 1, 2, "--format", "json").stdout)

    def change_machine(self, path, value):
        self.sql("UPDATE runs SET machine = json_set(machine, ?, ?) WHERE id = 2", path, value)

    def test_two_causes_are_warned_of_and_one_is_not(self):
        self.assertEqual(self.compare()["differences"], [])
        self.change_machine("$.gpus[0].name", "GTX 770")
        self.change_machine("$.gpus[0].uuid", "GPU-1")
        self.assertNotIn("more than one", self.gpuexp("compare", 1, 2).stdout)
        self.change_machine("$.cuda_runtime", "5.5")
        self.assertIn(
            "more than one condition differs (GPU and CUDA version)", self.gpuexp("compare", 1, 2).stdout
        )

    def test_a_changed_gpu_and_driver_come_before_environment_variables(self):
        self.change_machine("$.environment.CUDA_A", "1")
        self.change_machine("$.os", "Linux 2.6")
        self.change_machine("$.driver", "331.20")
        self.change_machine("$.gpus[0].name", "GTX 770")
        conditions = [difference["condition"] for difference in self.compare()["differences"]]
        self.assertEqual(conditions, ["GPU name", "driver", "os", "env.CUDA_A"])

    def test_jitter_is_no_difference_but_a_link_or_a_library_is(self):
        self.sql(
            "UPDATE measurements SET conditions = json_set(conditions, '$.sm_clock_mhz', 1900 + 15 * id,"
            " '$.link_width', iif(id > 2, 8, 16), '$.cufft_version', iif(id > 2, '11', '12'))"
        )
        self.assertEqual(self.compare()["causes"], ["link", "cufft_version"])

    def test_imported_cells_match_on_the_parameters_that_they_have(self):
        self.sql("""UPDATE runs SET origin = '{"tool": "bandwidthTest"}', machine = '{}' WHERE id = 1""")
        self.sql("""UPDATE cells SET params = '{"direction": "h2d", "size": 4096}' WHERE id = 1""")
        result = self.compare()
        self.assertEqual((len(result["cells"]), result["causes"]), (1, ["measuring tool"]))
        self.sql("""UPDATE cells SET params = '{"direction": "d2h"}' WHERE id = 1""")
        self.gpuexp("compare", 1, 2, code=2)


class Kernels(FakeGpuTest):
    def setUp(self):
        super().setUp()
        comments = "".join(f"// remark {line}\n" for line in range(1, 200))
        for source in [comments, comments.replace("remark 120\n", "<b>edited\n")]:
            self.write(source + KERNEL_SOURCE, "k.cu")
            if self.gpuexp("run", self.write(kernel()), code=None).returncode == 3:
                self.skipTest(self.rows()[0]["reason"])

    def test_a_changed_source_is_a_short_diff(self):
        diff = ["@@ text, line 120 of A", "- // remark 120", "+ // <b>edited"]
        text = self.gpuexp("compare", 1, 2).stdout
        self.assertIn("".join(f"    {line}\n" for line in diff), text)
        self.assertNotIn("remark 1\\n", text)
        self.assertIn("+ // &lt;b&gt;edited", self.gpuexp("compare", 1, 2, "--format", "html").stdout)
        (difference,) = json.loads(self.gpuexp("compare", 1, 2, "--format", "json").stdout)["differences"]
        self.assertEqual((difference["condition"], difference["diff"]), ("source", "\n".join(diff)))
        self.assertIn("remark 199", difference["b"])

    def test_it_says_that_results_are_not_checked(self):
        text = " ".join(self.gpuexp("compare", 1, 2).stdout.split())
        self.assertRegex(text, "does not check results.*levels of one run")
