"""The summary that closes a report in a terminal, and opens a page."""

import json
import os
import pty
import re
from contextlib import suppress

from tests.harness import FakeGpuTest, ProgramTest

MOST_LINES = 15


def experiment(name, a=100, b=200):
    levels = {"a": {"time": a}, "b": {"time": b}}
    return {"name": name, "question": f"Does {name} help?", "vary": {"way": levels}}


def scenario(*experiments, **keys):
    return json.dumps(
        {
            "name": "s",
            "workload": "command",
            "command": ["sh", "-c", 'echo "$0"; [ "$0" != 0 ]', "{time}"],
            "metrics": {"took": {"match": "([0-9]+)", "unit": "ms"}},
            "rounds": 2,
            "warmup": 0,
            "repetitions": 1,
            "experiments": experiments,
            **keys,
        }
    )


class SummaryTest(ProgramTest):
    def summary(self):
        text = self.gpuexp("report").stdout
        lines = text[text.rindex("\nSummary\n") + 1 :].splitlines()
        self.assertLessEqual(len(lines), MOST_LINES, text)
        return " ".join(" ".join(lines).split())


class Summary(SummaryTest):
    def test_it_closes_the_text_and_opens_the_pages(self):
        self.measure(scenario(experiment("one")))
        answer = "one: Does one help? a is 2.00 times as fast as b: took 100 ms against 200 ms."
        self.assertRegex(self.summary(), f"Machine: Not judged.* {re.escape(answer)} Next: Nothing to fix.$")
        for form in ("markdown", "html"):
            page = self.gpuexp("report", "--format", form).stdout
            self.assertLess(page.index("2.00 times as fast"), page.index("Scenario s"), form)
        self.assertEqual(self.gpuexp("report").stdout.count("95% confidence"), 1)

    def test_answers_that_do_not_fit_are_counted(self):
        self.measure(scenario(*(experiment(f"e{i}") for i in range(30))))
        told = len(re.findall("times as fast", self.summary()))
        self.assertGreater(told, 8)
        self.assertIn(f"More: {30 - told} answers did not fit", self.summary())

    def test_answers_lose_their_followers_before_one_is_left_out(self):
        levels = {f"a_long_name_for_level_{time}": {"time": time} for time in (300, 200, 100)}
        self.measure(scenario(*({"name": f"e{i}", "vary": {"way": levels}} for i in range(12))))
        self.assertEqual(self.summary().count("level_100 is fastest at took 100 ms, 3.00 times"), 12)

    def test_a_failure_is_told_and_is_the_next_step(self):
        self.measure(scenario(experiment("one", b=0)), code=1)
        self.assertRegex(self.summary(), "b failed: .* Next: Fix what failed")

    def test_a_failure_is_told_where_its_answer_does_not_fit(self):
        self.measure(scenario(*(experiment(f"e{i}") for i in range(30)), experiment("last", b=0)), code=1)
        self.assertIn("Next: Fix what failed", self.summary())

    def test_many_cases_keep_the_loser_and_those_without_a_verdict(self):
        cases = {**experiment("one"), "for_each": {"case": list(range(6))}}
        command = ["sh", "-c", 'echo "$0"; [ "$0$1" != 1005 ]', "{time}", "{case}"]
        self.measure(scenario(cases, command=command), code=1)
        self.assertIn("100 ms; b trails at 200 ms. There is no verdict with case=5.", self.summary())

    def test_one_round_claims_no_difference(self):
        self.measure(scenario(experiment("one"), rounds=1))
        self.assertNotIn("times as fast", self.summary())
        self.assertIn("Next: One round gives no interval", self.summary())

    def in_terminal(self, **env):
        reader, writer = pty.openpty()
        self.env.pop("NO_COLOR", None)
        with self.start("report", env={"TERM": "xterm", **env}, stdout=writer) as process:
            os.close(writer)
            output = b""
            with suppress(OSError):  # a terminal ends in an error
                while part := os.read(reader, 4096):
                    output += part
        os.close(reader)
        self.assertEqual(process.returncode, 0)
        return output.decode().replace("\r", "")

    def test_a_terminal_gets_colour_unless_it_declines(self):
        self.measure(scenario(experiment("one")))
        plain = self.gpuexp("report").stdout
        self.assertNotIn("\x1b", plain)
        self.assertIn("\x1b[", self.in_terminal())
        self.assertEqual(re.sub(r"\x1b\[[0-9;]*m", "", self.in_terminal()), plain)
        self.assertEqual(self.in_terminal(NO_COLOR="1"), plain)
        self.assertEqual(self.in_terminal(TERM="dumb"), plain)


class Machine(SummaryTest, FakeGpuTest):
    COPIES = "{name: s, workload: transfer, rounds: 2, repetitions: 2, vary: {size: [32MiB, 64MiB]}}"

    def test_a_healthy_link_is_said_to_be(self):
        self.measure(self.COPIES)
        self.assertRegex(self.summary(), r"Machine: As it should be, as far as measured: host to GPU \d")

    def test_wrong_bytes_leave_the_machine_without_an_all_clear(self):
        self.measure(self.COPIES, env={"FAKE_CORRUPT": "1"}, code=1)
        self.assertIn("Machine: No all-clear", self.summary())

    def test_a_faulty_link_is_said_to_be_and_decides_the_next_step(self):
        self.measure(self.COPIES, env={"FAKE_SLOW": "link:0=0.2"})
        self.assertIn("Machine: NOT as it should be", self.summary())
        self.assertNotIn("Nothing to fix", self.summary())
