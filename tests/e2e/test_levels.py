"""Names and levels that look alike, and are not."""

from tests.harness import ProgramTest
from tests.kernels.scenarios import scenario


class Versions(ProgramTest):
    def is_sweep(self, levels):
        """Whether the plot treats the levels as amounts."""
        for index, level in enumerate(levels):
            self.write(f"{2**index}.125", level)
        metrics = {"took": {"match": "(.+)", "unit": "s"}}
        text = scenario("command", command=["cat", "{v}"], vary={"v": levels}, metrics=metrics, rounds=3)
        self.gpuexp("run", self.write(text))
        return "Curves of took" in self.gpuexp("report", "--format", "html").stdout

    def test_versions_are_not_ordered_as_decimals(self):
        for levels in ["3.8 3.9 3.10", "3.10 3.8 3.9", "3.9 3.11 3.12", "2.12 2.9 2.8", "1.1 1.2 1.10"]:
            with self.subTest(levels):
                self.assertFalse(self.is_sweep(levels.split()))

    def test_decimals_stay_amounts(self):
        for levels in [
            "0.1 0.15 0.2",
            "0.05 0.10 0.5",
            "0.5 0.25 0.75",
            "0.25 0.5 1.0",
            "1.5 1.25 1",
            "10 1 2",
        ]:
            with self.subTest(levels):
                self.assertTrue(self.is_sweep(levels.split()))


class LetterCase(ProgramTest):
    def plan(self, code, **keys):
        text = scenario("command", command=["echo", "{N}", "{n}"], **keys)
        return self.gpuexp("plan", self.write(text), code=code).stderr

    def test_a_fixed_value_is_not_lost_to_a_name_in_another_case(self):
        for keys in [
            {"vary": {"n": [1, 2]}},
            {"for_each": {"n": [1, 2]}},
            {"vary": {"build": {"a": {"n": 1}, "b": {}}}},
            {"experiments": [{"name": "a", "set": {"n": 1}}]},
        ]:
            with self.subTest(keys):
                self.assertIn("'n' on line 1 would replace 'N'", self.plan(2, set={"N": 4096}, **keys))

    def test_a_level_still_replaces_a_default_of_its_own_name(self):
        self.plan(0, set={"n": 4096}, vary={"n": [1, 2]})
        self.plan(0, set={"n": 1, "Affinity": "none"}, vary={"affinity": ["none", "all"]})

    def test_a_stored_run_with_such_names_still_gives_its_scenario(self):
        text = scenario("command", command=["echo", "{n}"], set={"n": 4096}, vary={"n": [1, 2]})
        self.gpuexp("run", self.write(text))
        self.sql("""UPDATE scenarios SET text = replace(text, '"n": 4096', '"N": 4096')""")
        self.gpuexp("plan", self.write(self.gpuexp("report", "--scenario").stdout))
