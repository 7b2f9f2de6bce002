"""Opens HTML reports on screens of several widths, and asks Chromium what it made of them."""

import re

from tests.browser.pages import AWKWARD, PageTest

# Text that is not shown, leaves the window, its cell or its plot, or is too small to read.
UNREADABLE = """
document.querySelectorAll("details").forEach((fold) => { fold.open = true; });
var faults = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
while (walker.nextNode()) {
  const node = walker.currentNode, parent = node.parentElement, range = document.createRange();
  range.selectNode(node);
  const box = range.getBoundingClientRect();
  // A stacked table hides its head, and each plot is there in two widths.
  if (!node.data.trim() || (!box.width && parent.closest("thead, svg"))) continue;
  const frame = (parent.closest("td, th, svg") || document.documentElement).getBoundingClientRect();
  const right = Math.min(frame.right, document.documentElement.clientWidth);
  if (!box.width || box.left < Math.max(frame.left, 0) - 1 || box.right > right + 1
      || box.bottom > frame.bottom + 1
      || parseFloat(getComputedStyle(parent).fontSize) < 10.9) faults.push(node.data);
}
faults
"""

# Pairs of texts in a plot that lie on each other.
COLLISIONS = """[...document.querySelectorAll("svg")].flatMap((svg) => {
  const texts = [...svg.querySelectorAll("text")].map((e) => [e.textContent, e.getBoundingClientRect()]);
  const shared = (a, b, from, to) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]);
  return texts.flatMap(([text, a], i) => texts.slice(0, i)
    .filter(([, b]) => shared(a, b, "left", "right") > 1 && shared(a, b, "top", "bottom") > a.height / 3)
    .map(([other]) => [text, other]));
})"""


def luminance(colour):
    """As WCAG 2 defines it."""
    channels = [int(number) / 255 for number in re.findall(r"\d+", colour)]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return sum(weight * c for weight, c in zip((0.2126, 0.7152, 0.0722), linear))


class Page(PageTest):
    def style(self, selector, key, part=""):
        return self.browser.evaluate(
            f'getComputedStyle(document.querySelector("{selector}"), "{part}").{key}'
        )

    def test_nothing_is_cut_off_on_a_phone_a_tablet_or_a_desk(self):
        for name, page in self.all_pages():
            for width_px in (360, 620, 1000):
                with self.subTest(name, width_px=width_px):
                    self.browser.open(page, width_px)
                    self.assertEqual(self.browser.evaluate(UNREADABLE), [])
                    self.assertEqual(self.browser.evaluate(COLLISIONS), [])
                    self.assertLessEqual(
                        self.browser.evaluate("document.documentElement.scrollWidth"), width_px
                    )

    def test_a_phone_names_the_entries_of_a_wide_table_and_keeps_bars_apart(self):
        page = self.crowded_page()
        entry = "td[data-heading='against plain']"
        self.browser.open(page, 1000)
        self.assertEqual(self.style(entry, "content", "::before"), "none")
        self.browser.open(page, 360)
        self.assertEqual(self.style(entry, "content", "::before"), '"against plain: "')
        drawn = "".join(self.texts(".narrow text"))
        for level in {row["level"] for row in self.rows() if row["experiment"] == "tuned"}:
            self.assertIn(level, drawn)

    def test_both_themes_are_legible(self):
        page = self.stored_page("format-1")
        for dark in (False, True):
            self.browser.open(page, 1000, dark)
            for ink, paper in [
                (self.style("h1", "color"), self.style("body", "backgroundColor")),
                (self.style("svg text[text-anchor=middle]", "fill"), self.style("svg > rect", "fill")),
            ]:
                low, high = sorted((luminance(ink), luminance(paper)))
                self.assertGreater((high + 0.05) / (low + 0.05), 4.5)
                self.assertEqual(luminance(paper) < 0.5, dark)

    def test_it_fetches_nothing_and_awkward_names_stay_text(self):
        self.browser.open(self.crowded_page(), 1000)
        self.assertEqual(self.browser.evaluate("performance.getEntriesByType('resource').length"), 0)
        foreign = "script, img, link, iframe, object, [src], [href]:not([href^='#'], [download])"
        self.assertEqual(self.texts(f"{foreign}, b:not(.summary b)"), [])
        self.assertEqual(self.texts("h3"), [f"awkward: {AWKWARD}", "tuned", "long"])
        titles = self.texts("figure > svg[role=img] > title")
        self.assertEqual(len(titles), len(self.texts("figure")))
        self.assertIn("Curves of rate over rate in long", titles)

    def test_the_title_names_the_scenario_and_the_gpu(self):
        self.browser.open(self.stored_page("format-1"), 1000)
        self.assertIn("pcie_numa on NVIDIA H200", self.browser.evaluate("document.title"))

    def test_the_link_of_a_plot_saves_what_figure_writes(self):
        self.browser.open(self.crowded_page(), 1000)
        self.browser.download("a[download]", self.folder)
        saved = (self.folder / "echo-awkward.svg").read_text(encoding="utf-8")
        self.assertEqual(saved + "\n", self.gpuexp("report", "--figure", "awkward").stdout)

    def follow(self, selector):
        """The texts of the places that links lead to."""
        links = f'[...document.querySelectorAll("{selector}")]'
        return self.browser.evaluate(links + ".map(a => document.querySelector(a.hash).textContent)")

    def test_a_fleet_opens_with_its_outlier_and_then_a_linked_list_of_runs(self):
        self.browser.open(self.fleet_page(), 1000)
        title, fleet, alarm, runs, *_ = self.texts("h1, h2, .alarm")
        self.assertEqual((title, fleet, runs), ("Across 5 runs: echo", "Fleet", "Runs"))
        self.assertIn("node4", alarm)
        places = [heading.partition(",")[0] for heading in self.follow(".alarm a, td a")]
        self.assertEqual(places, [f"Run {n}: echo on node{n}" for n in (4, 1, 2, 3, 4, 5)])
        self.assertEqual(self.follow("h1 + ul:not(.summary) a"), ["Runs"] * 5)
        self.assertTrue(all(self.follow("a:not([download])")))
