"""`gpuexp import` on text in the layouts of nccl-tests."""

from tests.import_cases import ImportCase, interleaved, prefixed
from tests.nccl_output import HEADING, UNITS, preamble, row, verdict

MIB = 1 << 20
START = "# Collective test starting: all_reduce_perf\n" + preamble() + HEADING + UNITS
ROWS = row(MIB, 20, 21) + row(2 * MIB, 40, 41)
WHOLE = START + ROWS + verdict()
FIGURES = [20e9, 40e9, 21e9, 41e9]
INFO = "n1:70:70 [0] NCCL INFO Plugin load returned 2 : dlerror\n"
ERROR = "n2: Test NCCL failure common.cu:9 'remote process exited'\n .. n2 pid 72: Test failure common.cu:5\n"
OLD_START = preamble() + "# size count type redop time algbw busbw error time algbw busbw error\n"


class NcclTest(ImportCase):
    def cells(self, text, code=0, metric="bus_bandwidth"):
        (self.folder / "gpuexp.db").unlink(missing_ok=True)
        self.report = self.load(text, code=code)
        return [cell for cell in self.rows("--all") if cell["metric"] in (metric, "bandwidth")]

    def figures(self, text, code=0, **options):
        return [float(f"{c['value']:.6g}") for c in self.cells(text, code, **options) if c["status"] == "ok"]

    def failures(self, text):
        return [cell for cell in self.cells(text, 1) if cell["status"] == "failed"]

    def test_each_size_and_placement_is_a_cell_with_its_ranks_and_hosts(self):
        self.assertEqual(self.figures(WHOLE), FIGURES)
        self.assertIn("GPUs 2 to 3 on n2: NVIDIA H100 80GB HBM3", self.report)
        self.assertNotIn("Findings", self.report)
        last = self.cells(WHOLE)[-1]
        self.assertEqual((last["experiment"], last["host"]), ("all_reduce", "n1 and 1 other host"))
        shared = {"collective": "all_reduce", "ranks": 4, "hosts": 2, "type": "float", "reduction": "sum"}
        self.assertEqual(last["params"], {**shared, "size": 2 * MIB, "placement": "in_place"})
        self.assertEqual(self.figures(WHOLE, metric="time"), [250e-6] * 4)

    def test_a_shortened_list_gives_no_number_of_ranks(self):
        text = "".join(line for line in WHOLE.splitlines(True) if "Rank  1" not in line)
        self.assertNotIn("ranks", self.cells(text)[0]["params"])
        text = preamble(["n1"], 1).replace("HBM3\n", "HBM3\n# ...\n") + HEADING + ROWS
        self.assertEqual(self.figures(text), FIGURES)
        self.assertNotIn("ranks", self.cells(text)[0]["params"])

    def test_a_single_rank_has_no_bus_bandwidth_whatever_the_tool_prints(self):
        cells = self.cells(preamble(["n1"], 1) + HEADING + row(MIB, 0, 90000))
        self.assertEqual([cell["reason"] for cell in cells], ["one rank uses no bus; it took 250 µs"] * 2)

    def test_someones_summary_with_the_same_column_names_is_passed_over(self):
        self.assertEqual(self.figures("size time algbw busbw\n1 2 3 4\n" + WHOLE), FIGURES)

    def test_a_command_line_names_the_collective_and_prose_does_not(self):
        table = preamble() + HEADING + ROWS
        self.assertEqual(self.cells("$ ./reduce_scatter_perf\n" + table)[0]["experiment"], "reduce_scatter")
        self.assertEqual(self.cells("Unlike gather_perf it is slow\n" + table)[0]["experiment"], "collective")

    def test_every_layout_is_read_by_its_heading(self):
        timing = "time algbw busbw #wrong i_min i_max i_p99 i_cv%"
        for heading, line, time_s in [
            ("bytes N type op" + " time algbw busbw res" * 2, "float sum 0.5 2 3 1e-07 0.5 2 4 0e+00", 5e-4),
            ("size count type" + " time algbw busbw error" * 2, "float 9 2 3 0e+00 9 2 4 0e+00", 9e-6),
            ("size count type root" + " time algbw busbw error" * 2, "int8 1 9 2 3 0e+00 9 2 4 0e+00", 9e-6),
            ("size count type redop" + " time algbw busbw error" * 2, "half 9 2 3 0e+00 9 2 4 N/A", 9e-6),
            (
                HEADING[1:-1] + " timestamp",
                "half none -1 1.2e+07 2 3 0 1.2e+07 2 4 0 2026-01-31 12:00:00",
                12,
            ),
            (
                f"size count type redop root {timing} {timing}",
                "half sum 0 9 2 3 0 1 1 1 1 9 2 4 0 1 1 1 1",
                9e-6,
            ),
        ]:
            with self.subTest(heading=heading):
                text = f"# {heading}\n 4096 1024 {line}\n"
                self.assertEqual(self.figures(text), [3e9, 4e9])
                self.assertEqual(self.figures(text, metric="time"), [time_s] * 2)

    def test_text_as_people_paste_it_reads_the_same(self):
        for text in [
            "\ufeff" + WHOLE.replace("\n", "\r\n"),
            WHOLE.upper(),
            WHOLE.replace("# ", " "),
            WHOLE.replace("\n", "\n" + INFO),
            START + ROWS.rstrip(),
            *(prefixed(prefix, WHOLE) for prefix in ["> ", " 0: ", "[1,0]<stdout>:", "12:00:00 n1: "]),
            interleaved(prefixed("0: ", WHOLE), prefixed("1: ", INFO * 20)),
        ]:
            with self.subTest(text=text):
                self.assertEqual(self.figures(text), FIGURES)

    def test_a_message_of_nccl_may_cut_into_a_row(self):
        for host in ("n1", "7f3a9c"):
            for message in (INFO, "\nn1:70:70 [0] init.cc:9 NCCL WARN slow\n"):
                for place in ("      -1", "20.00       0"):
                    text = WHOLE.replace(place, place + message, 1).replace("n1", host)
                    self.assertEqual(self.figures(text), FIGURES)

    def test_a_sweep_says_where_it_levels_off_or_that_it_does_not(self):
        rising = START + ROWS + row(4 * MIB, 96)
        self.assertIn("Larger sizes may reach more", self.load(rising))
        self.assertIn(
            "from 4MiB on. So it levels off at about 100 GB/s", self.load(rising + row(8 * MIB, 100))
        )
        self.assertNotIn("levels off", self.load(rising + row(5 * MIB, 100)))

    def test_a_bus_bandwidth_of_0_is_skipped_with_its_cause(self):
        cells = self.cells(START + row(0, 0) * 2 + row(8, 0) + ROWS)
        self.assertEqual({cell["run"] for cell in cells}, {1})
        self.assertEqual(cells[0]["reason"], "the bus bandwidth rounds to 0; it took 250 µs")

    def test_wrong_data_fails_its_own_cell_alone(self):
        text = START + ROWS + row(4 * MIB, 50, wrong=(0, "1.04858e+06"))
        for ending in ("", verdict(1)):
            (cell,) = self.failures(text + ending)
            self.assertEqual((cell["level"], cell["params"]["placement"]), ("4MiB", "in_place"))
            self.assertIn("the data was wrong", cell["reason"])
        self.assertEqual(len(self.failures(START + ROWS + verdict(1))), 4)
        self.assertIn("did not check the data", self.load(START + row(MIB, 50, wrong=("N/A", "N/A"))))

    def test_the_error_of_older_versions_is_rounding_unless_the_tool_says_otherwise(self):
        text = OLD_START + "64 16 float sum 9 2 3 2e-07 9 2 4 0e+00\n"
        self.assertEqual(self.figures(text + verdict()), [3e9, 4e9])
        self.assertEqual(self.figures(text + verdict(1), 1), [4e9])
        self.assertEqual(self.figures(text.replace("2e-07", "nan"), 1), [4e9])

    def test_an_error_is_one_failed_cell_beside_the_figures_before_it(self):
        for error, cause in [
            (ERROR * 3, "n2: Test NCCL failure"),
            ("4194304 1048576 float sum -1" + ERROR, "remote process exited"),
            ("n1: Test timeout (30s) common.cu:5\n", "timeout"),
            ("gpu: Test CUDA failure common.cu:9 'out of memory'\n", "out of memory"),
            ("slurmstepd: error: *** STEP 1.0 ON n1 CANCELLED DUE TO TIME LIMIT ***\n", "TIME LIMIT"),
            (verdict().replace(": 1 ", ": 1 FAILED"), "Avg bus bandwidth"),
        ]:
            with self.subTest(error=error):
                (cell,) = self.failures(START + ROWS + error)
                self.assertIn(cause, cell["reason"])
                self.assertIn("5 cells: 4 ok", self.report)
        self.assertEqual(len(self.failures(ERROR)), 1)
        self.assertEqual(self.figures(WHOLE + "srun: error: a later step\n"), FIGURES)

    def test_the_errors_of_further_ranks_are_a_run_of_their_own(self):
        text = prefixed("0: ", START + ROWS) + prefixed("2: ", ERROR) + prefixed("3: ", ERROR)
        self.assertEqual(
            [(c["run"], c["level"]) for c in self.failures(text)], [(2, "label 2"), (2, "label 3")]
        )

    def test_a_start_without_a_row_fails_and_no_harmless_line_is_blamed(self):
        (cell,) = self.failures(OLD_START + INFO + WHOLE)
        self.assertIn("no result", cell["reason"])

    def test_each_start_is_a_run(self):
        cells = self.cells(WHOLE + START + row(4 * MIB, 9))
        self.assertEqual([cell["run"] for cell in cells], [1] * 4 + [2] * 2)

    def test_a_cut_row_never_gives_a_figure(self):
        last = row(4 * MIB, 123.45)
        place = f"in.txt:{len((START + ROWS).splitlines()) + 1}:"
        for length in range(6, len(last) - 1, 5):
            self.assertIn(place, self.load(START + ROWS + last[:length], code=2))

    def test_doubtful_text_is_refused_with_its_cause(self):
        for text, cause in [
            (WHOLE.replace("20.00", "20,00"), "20,00"),
            (WHOLE.replace("20.00", ""), "the rest of the row above"),
            (WHOLE.replace("20.00", "20.00 1"), "13 columns"),
            (WHOLE.replace("1048576", "1,048,576"), "13 columns"),
            (WHOLE.replace("busbw #wrong\n", "\n"), "whole heading"),
            (WHOLE.replace("Rank  1", "Rank  0"), "MPI=1"),
            (START + HEADING + ROWS, "MPI=1"),
            (WHOLE.replace("Rank  1", "Rank 4096"), "4095 at most"),
            (START + "".join(row(size + 1, 1) for size in range(5001)), "more than 20000 figures"),
        ]:
            self.assertIn(cause, self.load(text, code=2))
