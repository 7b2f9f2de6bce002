"""Has Chromium print reports on A4, and reads the PDF with poppler."""

import re
import shutil
import subprocess
from collections import Counter

from tests.browser.pages import VERDICTS, PageTest

A4_WIDTH_PT = 595
MARGIN_PT = 39


class Print(PageTest):
    def setUp(self):
        super().setUp()
        if not shutil.which("pdftotext"):
            self.skipTest("there is no pdftotext on the PATH")

    def printed(self, page, flag="-layout"):
        self.browser.open(page, 1000)
        pdf = self.browser.print_a4()
        reader = subprocess.run(["pdftotext", flag, "-", "-"], input=pdf, capture_output=True, check=True)
        return reader.stdout.decode()

    def test_every_verdict_is_printed_and_every_word_lies_within_the_margins(self):
        seen = Counter()
        for name, page in self.all_pages():
            with self.subTest(name):
                words = re.findall(r'xMin="(.*?)".*xMax="(.*?)".*>(.*)</word>', self.printed(page, "-bbox"))
                outside = [
                    word
                    for left, right, word in words
                    if float(left) < MARGIN_PT - 5 or float(right) > A4_WIDTH_PT - MARGIN_PT + 5
                ]
                self.assertEqual(outside, [])
                printed = Counter(word for _, _, word in words)
                shown = Counter(" ".join(self.texts("h1, h2, h3, p, li, td, figure text")).split())
                in_closed_folds = Counter(" ".join(self.texts(".fold text")).split())
                for verdict in VERDICTS:
                    self.assertGreaterEqual(printed[verdict], (shown - in_closed_folds)[verdict], verdict)
                seen += printed
        self.assertTrue(all(seen[verdict] for verdict in VERDICTS), seen)

    def test_a_long_table_has_its_head_on_each_page(self):
        row = re.compile(r"^ *1\d\d\d +1\d\d\d GB/s", re.M)
        pages = [page for page in self.printed(self.crowded_page()).split("\f") if row.search(page)]
        self.assertGreater(len(pages), 1)
        self.assertEqual(sum(len(row.findall(page)) for page in pages), 61)
        for page in pages:
            self.assertIn("against 1000", page[: row.search(page).start()])

    def test_conditions_are_printed_with_their_units_though_their_folds_are_closed(self):
        printed = " ".join(self.printed(self.stored_page("format-1")).split())
        for condition in [
            "memory_peak 4814 GB/s",
            "memory_clock_mhz 3201 MHz",
            "cache_bytes 60 MiB",
            "size 32MiB",
            "timeout 600 s",
            "name: pcie_numa",
        ]:
            self.assertIn(condition, printed)
        self.assertNotIn("Save as SVG", printed)
