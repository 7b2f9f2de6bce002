"""Reads the reports of real runs with parsers that are not gpuexp's."""

import re
from xml.etree import ElementTree

from tests.harness import FakeGpuTest

SVG = "{http://www.w3.org/2000/svg}"
AWKWARD = "<b>&\"']]>|*x*"
COPIES = """
    name: copies
    workload: transfer
    rounds: 2
    repetitions: 2
    set: {size: 4KiB}
"""
PINNING = COPIES + "    vary: {memory: [pageable, pinned]}\n    for_each: {direction: [h2d, d2h]}\n"


class Formats(FakeGpuTest):
    def report(self, *arguments):
        return self.gpuexp("report", *arguments).stdout

    def plots(self, *arguments):
        """The words in each plot, by its title. Each is parsed on its own, as an SVG file would be."""
        page = self.report("--format", "html", *arguments)
        roots = map(ElementTree.fromstring, re.findall(r"<figure>(.*?)</figure>", page, re.S))
        return {
            root.find(SVG + "title").text: [text.text for text in root.iter(SVG + "text")] for root in roots
        }

    def test_the_output_path_chooses_the_format(self):
        self.measure(COPIES)
        for name, start in {
            "a.HTML": "<!DOCTYPE html>",
            "a.md": "# Run 1",
            "a.xml": "<?xml",
            "a": "Run 1",
        }.items():
            self.report("--output", name)
            self.assertTrue((self.folder / name).read_text(encoding="utf-8").startswith(start), name)

    def test_junit_has_a_case_for_each_cell_and_check(self):
        self.measure(PINNING + "    require: {gpus: 1}\n")
        self.sql("UPDATE cells SET status = 'failed', reason = ? WHERE id = 1", AWKWARD + "\x1b\uffff")
        self.sql("UPDATE cells SET status = 'skipped', reason = 'no room' WHERE id = 2")
        self.sql("UPDATE runs SET machine = json_set(machine, '$.gpus', json('[]'))")
        (suite,) = ElementTree.fromstring(self.report("--format", "junit"))
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "skipped")], ["5", "2", "1"])
        self.assertEqual(
            [case[0].tag for case in suite], ["failure", "skipped", "system-out", "system-out", "failure"]
        )
        self.assertEqual(suite[0][0].get("message"), AWKWARD + "??")

    def test_gpus_by_nodes_make_a_heat_map(self):
        text = COPIES + "    vary: {numa: [default, interleave]}\n    for_each: {device: all}\n"
        self.measure(text, env={"FAKE_GPUS": "2"})
        self.assertIn("GPU 1", self.plots()["Heat map of bandwidth by GPU and NUMA node in copies"])

    def test_timelines_and_stages_are_drawn_where_cells_have_them(self):
        self.measure(COPIES)
        self.assertFalse([title for title in self.plots() if title.startswith(("Timeline", "Stacked"))])
        self.sql("INSERT INTO spans SELECT id, 1, 7, 'upload', 0, 0.002, NULL FROM measurements")
        self.sql("UPDATE metrics SET traits = ? WHERE name = 'time'", '{"stage": 1}')
        plots = self.plots()
        self.assertIn("stream 7", plots["Timeline of the streams in copies"])
        self.assertIn("1: 100%", plots["Stacked bars of the time of each stage in copies"])

    def test_the_history_marks_a_change_of_driver(self):
        for _ in range(3):
            self.measure(COPIES)
        self.sql("UPDATE runs SET machine = json_set(machine, '$.driver', iif(id < 3, '570.1', '580.2'))")
        words = self.plots("--all")["copies over 3 runs"]
        self.assertEqual([word for word in words if "driver" in word], ["(1) driver 570.1 to 580.2"])

    def test_all_runs_list_their_bandwidths_by_machine(self):
        self.measure(PINNING)
        self.assertNotIn("by machine", self.report("--all"))
        self.measure(PINNING)
        self.sql("UPDATE runs SET host = 'node' || id")
        self.sql("UPDATE sample_values SET value = 1e9 * (SELECT cell FROM metrics WHERE id = metric)")
        rows = re.findall(r"(node\d) .* (pinned|pageable) +(\S+) GB/s +(\S+) GB/s", self.report("--all"))
        self.assertEqual(
            rows,
            [
                ("node2", "pinned", "6.00", "8.00"),
                ("node2", "pageable", "5.00", "7.00"),
                ("node1", "pinned", "2.00", "4.00"),
                ("node1", "pageable", "1.00", "3.00"),
            ],
        )

    def test_imported_figures_are_marked_in_every_format(self):
        self.measure(COPIES)
        self.sql("UPDATE runs SET origin = json_object('tool', 'bandwidthTest', 'file', 'a.txt')")
        for name in "text json csv markdown html junit".split():
            self.assertIn("bandwidthTest in a.txt", self.report("--format", name))

    def test_a_stored_scenario_runs_again_with_its_overrides_and_seed(self):
        first = self.measure(PINNING, "--set", "size=8KiB")
        second = self.measure(self.report("--scenario"))
        self.assertEqual([row["params"] for row in first], [row["params"] for row in second])
        self.assertEqual(len(self.sql("SELECT DISTINCT seed FROM scenarios")), 1)
        self.assertIn("neither --all", self.gpuexp("report", "--scenario", "--all", code=2).stderr)

    def test_the_latest_run_brings_its_batch_and_says_what_that_lacks(self):
        self.measure(COPIES)
        for shard in ("1/3", "2/3"):
            self.gpuexp(
                "run", self.write(COPIES + "    experiments: [{name: a}, {name: b}]"), "--shard", shard
            )
        self.assertEqual({row["run"] for row in self.rows()}, {2, 3})
        self.assertEqual({row["run"] for row in self.rows("3")}, {3})
        report = self.gpuexp("report")
        self.assertIn("Shard 2 of 3 in batch", report.stdout)
        for text in (report.stdout, report.stderr):
            self.assertIn("shard 3 of 3 is missing", text)

    def test_findings_show_their_commands_as_code(self):
        self.measure(COPIES, env={"FAKE_THROTTLE": "4"})
        self.assertIn("Next step:", self.report())
        self.assertRegex(self.report("--format", "html"), "<code>nvidia-smi [^<`]*</code>")
        self.assertRegex(self.report("--format", "markdown"), r" `nvidia-smi [^\\`]*`")
