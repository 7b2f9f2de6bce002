"""Runs scenarios of the python workload."""

import functools
import json
import re
import shlex
import subprocess
import sys
import textwrap

from tests.harness import BUILD, ProgramTest


@functools.cache
def sanitizer_settings():
    """A sanitizer's runtime must be the first library of a process, and Python frees little at its end."""
    libraries = subprocess.check_output(["ldd", BUILD / "gpuexp-python.so"], text=True)
    runtime = re.search(r"libasan\S* => (\S+)", libraries)
    options = "detect_leaks=0:handle_segv=0:allocator_may_return_null=1"
    return f"LD_PRELOAD={runtime[1]} ASAN_OPTIONS={options}" if runtime else ""


def interpreter(folder, name="python3", settings=""):
    """Writes a script that starts this Python, and returns its path."""
    path = folder / "interpreters" / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(f'#!/bin/sh\n{sanitizer_settings()} {settings} exec {shlex.quote(sys.executable)} "$@"\n')
    path.chmod(0o755)
    return str(path)


class PythonTest(ProgramTest):
    device: object = "cpu"
    prelude = ""

    def setUp(self):
        super().setUp()
        interpreter(self.folder)
        self.env["PATH"] = f"{self.folder / 'interpreters'}:{self.env['PATH']}"

    def scenario(self, source, functions=None, **keys):
        self.write(textwrap.dedent(self.prelude) + textwrap.dedent(source), "bench.py")
        scenario = {"name": "test", "workload": "python", "source": "bench.py", "rounds": 1, "repetitions": 3}
        if "def make(" in self.prelude + source:
            scenario["inputs"] = "make"
        if functions:
            scenario["vary"] = {"function": list(functions)}
        keys["set"] = {"device": self.device, **keys.get("set", {})}
        return self.write(json.dumps({**scenario, **keys}))

    def run_levels(self, source, functions=None, code=0, **keys):
        """The first row of each level."""
        self.gpuexp("run", self.scenario(source, functions, **keys), code=code)
        return {row["level"]: row for row in reversed(self.rows())}

    def check(self, source, outcomes, **keys):
        """An outcome is None for a clean pass, "!code" for a warning, or a pattern of why it fails."""
        fails = any(outcome and outcome[0] != "!" for outcome in outcomes.values())
        levels = self.run_levels(source, None if "vary" in keys else outcomes, code=None, **keys)
        for name, outcome in outcomes.items():
            with self.subTest(name):
                row = levels[name]
                if outcome and outcome[0] != "!":
                    self.assertEqual(row["status"], "failed")
                    self.assertRegex(row["reason"], outcome)
                else:
                    # Whether the CPU learns a function's branches is up to the CPU.
                    warnings = set(re.findall(r"\w+", row["warnings"] or "")) - {"faster_again"}
                    self.assertEqual((row["reason"], warnings), (None, {outcome[1:]} if outcome else set()))
        self.assertEqual(fails, any(row["status"] == "failed" for row in levels.values()))

    def not_compared(self):
        return [each["not_compared"] for each in self.conditions() if "not_compared" in each]

    def log(self):
        return (self.folder / "log").read_text().splitlines()
