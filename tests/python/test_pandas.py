"""The examples of docs/pandas.md run, and agree with each other."""

import importlib.util
import re
import subprocess
import sys
import unittest

from tests.harness import BUILD, SOURCE
from tests.python.base import PythonTest

CHECK = """
assert microseconds.shape == (2, 2), microseconds
assert ((1e6 * estimates.unstack() / microseconds - 1).abs() < 1e-9).all(axis=None), (estimates, microseconds)
"""


@unittest.skipUnless(importlib.util.find_spec("pandas"), "this Python lacks pandas")
class Pandas(PythonTest):
    def test_the_samples_give_the_values_of_the_report(self):
        source = "def one(rows): return sum(range(rows))\ndef other(rows): return rows * (rows - 1) // 2"
        self.run_levels(source, ["one", "other"], for_each={"rows": [1024, 16384]}, rounds=3)
        page = (SOURCE / "docs/pandas.md").read_text(encoding="utf-8")
        code = "".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)) + CHECK
        env = {**self.env, "PATH": f"{BUILD}:{self.env['PATH']}"}
        output = subprocess.check_output([sys.executable, "-c", code], cwd=self.folder, env=env, text=True)
        self.assertIn("better", output)
