"""Reports of all kinds, as files that one Chromium opens."""

import shutil
import unittest

from tests.browser import chromium
from tests.claims.scenarios import ECHO
from tests.harness import SOURCE, ProgramTest

AWKWARD = "</title></style></svg><img src=x.png><b>&amp;'%41#" + "W" * 80

VERDICTS = ("same", "better", "worse", "unclear", "regression")

# Long names, and a table that is too wide for a phone and too long for a page.
CROWDED = (
    ECHO
    + f"""\
description: "{AWKWARD}"
experiments:
  - name: awkward
    question: "{AWKWARD}"
    set: {{rate: 100}}
    vary: {{env.NAME: [plain, "{AWKWARD}"]}}
  - name: tuned
    vary:
      version:
        plain: {{rate: 100}}
        tiled:
          product: {{rate: 200, env.ROWS_OF_A_TILE: [1, 2], env.A: [1, 2], env.COLUMNS_OF_A_TILE: 128}}
  - name: long
    vary: {{rate: {{from: 1000, to: 1900, step: 15}}}}
"""
)


class PageTest(ProgramTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = chromium.Chromium() if chromium.PROGRAM else None
        if cls.browser:
            cls.addClassCleanup(cls.browser.close)

    def setUp(self):
        if not self.browser:
            raise unittest.SkipTest("there is no chromium on the PATH")
        super().setUp()

    def page(self, *arguments):
        self.gpuexp(*arguments, "--output", "page.html")
        return self.folder / "page.html"

    def stored_page(self, fixture):
        """format-1 is pcie_numa on an H200."""
        shutil.copyfile(SOURCE / f"tests/compatibility/{fixture}.db", self.folder / "stored.db")
        return self.page("report", "--db", "stored.db")

    def crowded_page(self):
        self.gpuexp("run", self.write(CROWDED))
        return self.page("report")

    def fleet_page(self):
        """Of five nodes, the fourth is slow."""
        for rate in (1000, 1000, 1000, 500, 1000):
            self.write(f"rate = {rate}", "rate")
            scenario = ECHO.replace('[echo, "rate = {rate}"]', "[cat, rate]")
            self.gpuexp("run", self.write(scenario), "--db", "fleet.db")
        self.sql("UPDATE runs SET host = 'node' || id", database="fleet.db")
        return self.page("report", "--all", "--db", "fleet.db")

    def comparison_page(self):
        for name in ("a.db", "b.db"):
            shutil.copyfile(SOURCE / "tests/compatibility/format-1.db", self.folder / name)
            self.gpuexp("merge", name, "--db", f"new-{name}")
        self.sql("UPDATE sample_values SET value = value / 2", database="new-b.db")
        return self.page("compare", "new-a.db", "new-b.db")

    def all_pages(self):
        for fixture in ("format-1", "workloads-1", "imports-1"):
            yield fixture, self.stored_page(fixture)
        for make in (self.crowded_page, self.fleet_page, self.comparison_page):
            yield make.__name__, make()

    def texts(self, selector):
        return self.browser.evaluate(f'[...document.querySelectorAll("{selector}")].map(e => e.textContent)')
