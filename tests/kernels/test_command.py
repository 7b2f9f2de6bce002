import hashlib
import time
from pathlib import Path

from tests.harness import ProgramTest
from tests.kernels.scenarios import scenario

RATE = {"rate": {"match": "rate = ([^ ]+)", "unit": "GB/s", "better": "higher"}}


def shell(script):
    return ["sh", "-c", script]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


class CommandTest(ProgramTest):
    def rate(self, script, **keys):
        (row,) = self.measure(scenario("command", command=shell(script), metrics=RATE, **keys), metric="rate")
        return row["value"]

    def failure(self, command, **keys):
        row = self.measure(scenario("command", command=command, **keys), code=1)[0]
        self.assertEqual((row["status"], row["value"]), ("failed", None))
        return row["reason"]

    def test_the_last_match_is_stored_in_base_units(self):
        self.assertAlmostEqual(self.rate(r"printf 'rate = 1\r\n\0rate = 2.5\r\n'") / 2.5e9, 1)

    def test_parameters_reach_the_program_as_text(self):
        text = scenario(
            "command",
            command=[*shell('printf "%s|" "$@" > got'), "sh", "{N}", "{word}", "{{n}}", "{affinity}"],
            set={"n": 4, "word": "a b; $HOME", "affinity": "none"},
        )
        self.measure(text)
        self.assertEqual((self.folder / "got").read_text(), "4|a b; $HOME|{n}|none|")

    def test_an_unknown_name_is_refused_with_the_closest(self):
        text = scenario("command", command=["echo", "{streams}", "{straems}"], set={"streams": 1})
        self.assertIn("did you mean {streams}", self.gpuexp("plan", self.write(text), code=2).stderr)

    def test_untimed_steps_run_in_order(self):
        steps = {name: shell(f"echo {name} >> log") for name in ["setup", "prepare", "command", "cleanup"]}
        self.measure(scenario("command", **steps))
        log = (self.folder / "log").read_text().split()
        self.assertEqual(log, ["setup", "prepare", "command", "prepare", "command", "cleanup"])

    def test_a_failure_tells_its_status_and_last_words_and_is_cleaned_up(self):
        reason = self.failure(
            shell("seq 100000 >&2; echo no input >&2; exit 3"), cleanup=["touch", "cleaned"]
        )
        self.assertRegex(reason, "status 3: .* 100000 no input$")
        self.assertTrue((self.folder / "cleaned").exists())

    def test_each_kind_of_failure_names_its_cause(self):
        self.assertIn("signal 11", self.failure(shell("kill -SEGV $$")))
        self.assertIn("cannot find 'no-such-program'", self.failure(["no-such-program"]))
        self.assertIn("prepare: false exited", self.failure(["true"], prepare=["false"]))
        self.assertIn("matches 'PASS'", self.failure(["echo", "FAIL"], check="PASS"))
        self.assertIn("metric 'rate'", self.failure(["true"], metrics=RATE))
        self.assertIn("nan", self.failure(["echo", "rate = nan"], metrics=RATE))

    def test_the_program_has_no_input_and_no_way_to_the_runner(self):
        self.assertAlmostEqual(self.rate("cat; test -e /proc/$$/fd/3 || echo rate = 1") / 1e9, 1)

    def test_a_metric_is_found_after_an_endless_line(self):
        self.assertAlmostEqual(self.rate(r"head -c 5000000 /dev/zero | tr '\0' x; echo rate = 7") / 7e9, 1)

    def test_a_background_child_is_not_waited_for(self):
        self.assertAlmostEqual(self.rate("sleep 600 & echo rate = 1", timeout="20s") / 1e9, 1)

    def test_the_program_that_setup_builds_is_hashed(self):
        script = "#!/bin/sh\nexit 0\n"
        self.write(script, "source")
        self.measure(scenario("command", command=["./built"], setup=["install", "source", "built"]))
        (conditions,) = self.conditions()
        self.assertEqual(conditions["program_sha256"], hashlib.sha256(script.encode()).hexdigest())
        self.assertEqual(conditions["program"], str(self.folder.resolve() / "built"))

    def test_peak_memory_covers_what_the_program_touched(self):
        text = scenario("command", command=["dd", "if=/dev/zero", "of=/dev/null", "bs=64M", "count=1"])
        (row,) = self.measure(text, metric="peak_memory")
        self.assertTrue(64 << 20 <= row["value"] < 128 << 20, row["value"])

    def test_the_children_of_a_program_die_with_the_runner(self):
        text = scenario("command", command=shell("sleep 600 & echo $! > new; mv new pid; wait"))
        deadline = time.monotonic() + 30
        with self.start("run", self.write(text)) as runner:
            while not (self.folder / "pid").exists() and time.monotonic() < deadline:
                time.sleep(0.01)
            runner.kill()
        pid = int((self.folder / "pid").read_text())
        while is_running(pid) and time.monotonic() < deadline:
            time.sleep(0.01)
        self.assertFalse(is_running(pid))
