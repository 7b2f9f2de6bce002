"""A word that later became a key or a parameter stays the user's variable in a scenario that uses it so."""

import json
import re

from tests.harness import ProgramTest

# What the first release kept from the variables of `command` and `kernel`.
RESERVED = set(
    "device affinity numa timer energy command metrics check setup prepare cleanup source entry arguments "
    "launch_grid launch_block launch_shared bytes_moved compare".split()
)
PLANNED = (
    "cache trace counters flops arithmetic options link library host_entry product where fill inputs "
    "interleave"
)
ONCE = {"name": "s", "rounds": 1, "warmup": 0, "repetitions": 1}


class Variables(ProgramTest):
    def names(self):
        """Every word that `list` gives for the two workloads, so a new one is tested without a line here."""
        listing = self.gpuexp("list", "command").stdout + self.gpuexp("list", "kernel").stdout
        return sorted(
            (set(re.findall(r"^  ([a-z_]+)  ", listing, re.MULTILINE)) | set(PLANNED.split())) - RESERVED
        )

    def check(self, names, experiment, other):
        """`experiment` uses all names. `other` is of the same workload and uses none."""
        values = {name: 7 for name in names}
        scenario = {
            **ONCE,
            "set": values,
            "experiments": [
                {"name": "other", **other},
                {"name": "set", **experiment},
                {"name": "level", **experiment, "vary": {"kind": {"a": {name: 8 for name in names}}}},
                *({"name": f"vary_{name}", **experiment, "vary": {name: [9]}} for name in names),
                *({"name": f"each_{name}", **experiment, "for_each": {name: [9]}} for name in names),
            ],
        }
        self.gpuexp("run", self.write(json.dumps(scenario)), "--allow-skips")
        rows = self.rows(metric="time")
        found = {
            row["experiment"]: {k: str(v) for k, v in row["params"].items() if k in values} for row in rows
        }
        self.assertEqual(found.pop("other"), {})
        self.assertEqual(found.pop("level"), dict.fromkeys(names, "8"))
        for name, params in found.items():
            self.assertEqual(params, {key: "9" if name.partition("_")[2] == key else "7" for key in names})
        self.assertEqual(len(found), 1 + 2 * len(names))

    def test_in_placeholders(self):
        names = self.names()
        words = [f"{{{name}}}" for name in names]
        command = {"workload": "command", "command": ["echo", *words], "check": "^[789 ]+$"}
        self.check(names, command, {"workload": "command", "command": ["true"]})

    def test_an_override_means_the_variable_and_the_key_stays_a_key(self):
        command = {"workload": "command", "command": ["echo", "{interleave}"], "check": "^4$"}
        scenario = {**ONCE, **command, "set": {"interleave": 2}, "interleave": "blocks"}
        self.write(json.dumps(scenario))
        self.gpuexp("run", "scenario.yaml", "--set", "interleave=4")
        self.assertEqual(
            self.sql("SELECT json_extract(method, '$.interleave') FROM experiments"), [("blocks",)]
        )

    def kernel(self, source, grid):
        shape = {"launch_grid": grid, "launch_block": 1, "set": {"device": 99}}
        return {"workload": "kernel", "source": source, "entry": "k", **shape}

    def test_in_macros_and_in_expressions(self):
        names = self.names()
        plain = self.write("__global__ void k() {}", "plain.cu")
        macros = self.write(f"__global__ void k() {{ int sum = {'+'.join(names).upper()}; }}", "macros.cu")
        self.check(names, self.kernel(macros, 1), self.kernel(plain, 1))
        self.check(names, self.kernel(plain, "+".join(names)), self.kernel(plain, 1))

    def test_a_key_belongs_to_its_own_workload_alone(self):
        scenario = {
            **ONCE,
            "workload": "fft",
            "set": {"device": 99},
            "vary": {"k": {"a": {"library": "./a.so"}}},
        }
        self.assertEqual(self.measure(json.dumps(scenario), code=3)[0]["params"]["library"], "./a.so")
