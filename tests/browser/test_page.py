"""Opens HTML reports in Chromium, and asks it what it made of them."""

import html
import json
import os
import re
import shutil
import subprocess

from tests.harness import FakeGpuTest

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --dump-dom""".split()

AWKWARD = "</title></style></svg><img src=x.png><b>&amp;" + "W" * 80

SCENARIO = f"""
    name: page
    description: "{AWKWARD}"
    rounds: 2
    repetitions: 2
    warmup: 1
    workload: transfer
    experiments:
      - name: bars
        question: "{AWKWARD}"
        set: {{size: 4KiB}}
        vary: {{env.NAME: [plain, "{AWKWARD}"]}}
      - name: curves
        vary: {{size: [4KiB, 16KiB, 64KiB]}}
        for_each: {{direction: [h2d, d2h]}}
"""

# A report runs no script, so it is measured from a page around it.
PROBE = """<meta charset="utf-8"><pre id="facts"></pre><script>
function measure(frame) {
  const page = frame.contentDocument, view = frame.contentWindow;
  const all = (selector) => [...page.querySelectorAll(selector)];
  all("details").forEach((fold) => { fold.open = true; });
  const colours = (selector, key) => all(selector).slice(0, 1).map((e) => view.getComputedStyle(e)[key])[0];
  document.getElementById("facts").textContent = JSON.stringify({
    width: page.documentElement.scrollWidth,
    fetched: view.performance.getEntriesByType("resource").map((entry) => entry.name),
    foreign: all("script, img, b, link, iframe, object, [src], [href]:not([href^='#'], [download])").length,
    deadLinks: all("a:not([download])").filter((a) => !page.getElementById(a.getAttribute("href").slice(1))).length,
    headings: all("h3").map((heading) => heading.textContent),
    titles: all("figure > svg[role=img] > title").map((title) => title.textContent),
    figures: all("figure").length,
    pairs: [[colours("h1", "color"), colours("body", "backgroundColor")],
            [colours("svg text[text-anchor=middle]", "fill"), colours("svg > rect", "fill")]],
  });
}
</script>"""


def luminance(colour):
    """As WCAG 2 defines it."""
    channels = [int(number) / 255 for number in re.findall(r"\d+", colour)]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return sum(weight * c for weight, c in zip((0.2126, 0.7152, 0.0722), linear))


class Page(FakeGpuTest):
    def setUp(self):
        self.browser = shutil.which("chromium") or shutil.which("chromium-browser")
        if not self.browser:
            self.skipTest("there is no chromium on the PATH")
        super().setUp()
        self.gpuexp("run", self.write(SCENARIO))

    def look(self, width_px, dark):
        report = html.escape(self.gpuexp("report", "--format", "html").stdout)
        frame = f'<iframe style="width: {width_px}px" onload="measure(this)" srcdoc="{report}"></iframe>'
        probe = self.folder / self.write(PROBE + frame, "probe.html")
        flags = FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else [])
        flags += [
            f"--user-data-dir={self.folder}/profile",
            f"--blink-settings=preferredColorScheme={int(not dark)}",
        ]
        shown = subprocess.run(
            [self.browser, *flags, probe.as_uri()],
            capture_output=True,
            encoding="utf-8",
            timeout=120,
            check=True,
        )
        return json.loads(html.unescape(re.search(r'<pre id="facts">(.*?)</pre>', shown.stdout).group(1)))

    def assert_legible(self, facts, dark):
        for ink, paper in facts["pairs"]:
            low, high = sorted((luminance(ink), luminance(paper)))
            self.assertGreater((high + 0.05) / (low + 0.05), 4.5)
            self.assertEqual(luminance(paper) < 0.5, dark)

    def test_a_dark_phone_shows_it_without_scrolling_sideways(self):
        facts = self.look(360, dark=True)
        self.assertLessEqual(facts["width"], 360)
        self.assert_legible(facts, dark=True)

    def test_it_fetches_nothing_and_awkward_names_stay_text(self):
        facts = self.look(1000, dark=False)
        self.assertEqual((facts["fetched"], facts["foreign"], facts["deadLinks"]), ([], 0, 0))
        self.assertEqual(facts["headings"], [f"bars: {AWKWARD}", "curves"])
        self.assertEqual(len(facts["titles"]), facts["figures"])
        self.assertIn("Curves of bandwidth over size in curves", facts["titles"])
        self.assert_legible(facts, dark=False)
