"""Plots as files: what `report --figure` writes, and what a program that is no browser draws of it."""

import re
import shutil
import subprocess
from collections import Counter
from urllib.parse import unquote
from xml.etree import ElementTree

from tests.claims.scenarios import ECHO
from tests.harness import SOURCE, ProgramTest

AWKWARD = "</svg><b>&amp;'%41#]]>"
BARS = ECHO + f'vary: {{version: {{slow: {{rate: 100}}, "{AWKWARD}": {{rate: 400}}}}}}\n'

PAPER, BLUE, GREY = map(bytes.fromhex, ("f6f8fa", "0072b2", "8b97a4"))

# What SVG 1.1 draws without a style sheet.
ELEMENTS = {"svg", "title", "g", "rect", "path", "text"}
ATTRIBUTES = set(
    "role viewBox width height x y rx d transform fill fill-opacity stroke stroke-width stroke-linecap "
    "stroke-linejoin stroke-dasharray font-family font-size font-weight text-anchor".split()
)


def words_of(svg):
    return [text.text for text in ElementTree.fromstring(svg).findall(".//{*}text")]


class FigureTest(ProgramTest):
    def figure(self, name, *arguments):
        return self.gpuexp("report", "--figure", name, *arguments).stdout

    def stored_plots(self):
        """Bars, curves, samples, stages and heat maps, as the links of a page save them."""
        for name in ("format-1", "workloads-1", "imports-1"):
            shutil.copyfile(SOURCE / f"tests/compatibility/{name}.db", self.folder / "stored.db")
            page = self.gpuexp("report", "--db", "stored.db", "--format", "html").stdout
            links = re.findall(r"href='data:image/svg\+xml,(.*?)'", page)
            self.assertEqual(len(links), page.count("<figure>"))
            self.assertTrue(links)
            yield from map(unquote, links)


class Files(FigureTest):
    def test_plots_are_plain_svg(self):
        for svg in self.stored_plots():
            for element in ElementTree.fromstring(svg).iter():
                self.assertIn(element.tag.partition("{http://www.w3.org/2000/svg}")[2], ELEMENTS)
                self.assertLessEqual(set(element.attrib), ATTRIBUTES)
                self.assertNotRegex(" ".join(element.attrib.values()), r"%|var\(|url\(|nan|inf")

    def test_a_plot_says_where_it_is_from_and_names_stay_text(self):
        self.measure(BARS)
        words = words_of(self.figure("echo"))
        self.assertIn(AWKWARD, words)
        self.assertRegex(words[-1], r"^echo, \d{4}-\d\d-\d\d")

    def test_a_legend_lists_only_what_is_drawn(self):
        keys = {"baseline", "95% interval", "limit", "warm-up"}
        self.measure(BARS)
        self.assertEqual(keys.intersection(words_of(self.figure("echo"))), {"baseline", "95% interval"})
        self.assertEqual(keys.intersection(words_of(self.figure("echo:2"))), set())
        self.measure(BARS + "baseline: none", "--rounds", 1)
        self.assertEqual(keys.intersection(words_of(self.figure("echo"))), set())

    def test_upload_and_download_have_colours_that_no_other_stage_has(self):
        plots = [svg for svg in self.stored_plots() if "<title>Stacked bars" in svg]
        self.assertTrue(plots)
        for svg in plots:
            legend = dict(re.findall(r'fill="(#\w+)"/>\n<text[^>]*>\d+ (\w+)<', svg))
            self.assertEqual((legend["#0072b2"], legend["#009e73"]), ("upload_time", "download_time"))

    def test_a_plot_that_leaves_cells_out_says_so_itself(self):
        for count, is_cut in ((48, False), (49, True)):
            names = ", ".join(f"n{i}" for i in range(count))
            self.measure(ECHO + f"set: {{rate: 1}}\nvary: {{env.NAME: [{names}]}}", "--rounds", 1)
            self.assertEqual("only the first part" in self.figure("echo"), is_cut)

    def test_a_name_that_fits_no_plot_or_several_is_refused_with_the_choices(self):
        self.measure(BARS)
        self.write(BARS.replace("name: echo", "name: other") + "experiments: [{name: echo}]", "other.yaml")
        self.gpuexp("run", "scenario.yaml", "other.yaml")
        self.write("kept", "plot.svg")
        for arguments, advice in [
            (["absent"], "the experiments with plots are echo"),
            (["echo:3", "1"], "a number from 1 to 2"),
            (["echo"], "name one of echo/echo and other/echo"),
            (["echo", "--all"], "one of the runs 1 and 2"),
            (["echo", "--format", "html"], "not both"),
        ]:
            refusal = self.gpuexp("report", "--output", "plot.svg", "--figure", *arguments, code=2)
            self.assertIn(advice, refusal.stderr)
        self.assertEqual((self.folder / "plot.svg").read_text(), "kept")
        self.assertIn("other/echo, ", words_of(self.figure("other/echo"))[-1])

    def test_an_ending_whose_format_would_not_be_written_is_refused(self):
        self.measure(BARS)
        for command, name, advice in [
            (["report"], "x.svg", "--figure EXPERIMENT"),
            (["report", "--format", "html"], "x.SVG", "--figure EXPERIMENT"),
            (["report"], "x.pdf", "Print the HTML page"),
            (["report", "--figure", "echo"], "x.png", "rsvg-convert"),
            (["report", "--findings"], "x.csv", "only text, json"),
            (["compare", 1, 1], "x.pdf", "Print the HTML page"),
        ]:
            self.assertIn(advice, self.gpuexp(*command, "--output", name, code=2).stderr)
            self.assertFalse((self.folder / name).exists())
        self.assertIn(
            "x.json gets csv", self.gpuexp("report", "--format", "csv", "--output", "x.json").stderr
        )


class Drawn(FigureTest):
    def setUp(self):
        if not shutil.which("rsvg-convert") or not shutil.which("pdftoppm"):
            self.skipTest("it needs rsvg-convert and pdftoppm on the PATH")
        super().setUp()

    def draw(self, svg):
        """Rows of pixels. They come by way of PDF, because Python reads no PNG."""
        data = svg.encode()
        for command in (["rsvg-convert", "--format", "pdf"], ["pdftoppm", "-r", "96"]):
            data = subprocess.run(command, input=data, capture_output=True, check=True).stdout
        _, size, _, body = data.split(b"\n", 3)
        pixels = re.findall(b"...", body, re.S)
        width = int(size.split()[0])
        return [pixels[start : start + width] for start in range(0, len(pixels), width)]

    def test_bars_are_as_long_as_their_figures(self):
        self.measure(BARS)
        self.figure("echo", "--output", "plot.svg")
        rows = self.draw((self.folder / "plot.svg").read_text(encoding="utf-8"))
        slow, fast = (max(row.count(colour) for row in rows) for colour in (GREY, BLUE))
        self.assertGreater(fast, 200)
        self.assertAlmostEqual(fast / slow, 4, delta=0.1)

    def test_each_kind_of_plot_is_dark_text_and_coloured_marks_on_light_paper(self):
        kinds = {re.search(r"<title>\w+", svg).group(): svg for svg in self.stored_plots()}
        self.assertGreaterEqual(len(kinds), 5)
        for kind, svg in kinds.items():
            with self.subTest(kind):
                rows = self.draw(svg)
                counts = Counter(pixel for row in rows for pixel in row)
                self.assertEqual(counts.most_common(1)[0][0], PAPER)
                self.assertGreater(sum(n for pixel, n in counts.items() if max(pixel) - min(pixel) > 60), 100)
                heading = [pixel for row in rows[10:30] for pixel in row]
                self.assertTrue(100 < sum(max(pixel) < 100 for pixel in heading) < len(heading) / 4)
