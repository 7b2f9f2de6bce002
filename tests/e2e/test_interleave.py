"""Slices and blocks, with a program whose figure follows from the runs before it."""

import json
import os
import signal
from itertools import groupby

from tests.harness import ProgramTest

# It prints a level's time, after `effect` has changed that. `run` counts the runs of all levels, `last` is
# the level before, and `heat` follows the share of b's runs slowly.
PROGRAM = """
    read run last heat < state
    echo $1 >> log
    run=$((run + 1))
    time=$((100000 + $2))
    [ $1 = b ] && goal=10000 || goal=0
    heat=$((heat + (goal - heat) / 40))
    echo $run $1 $heat > state
    {effect}
    echo $time
"""
STEPS = "time=$((time + run * 7 % 13)); [ $((run / 47 % 2)) = 1 ] && time=$((time * 5 / 4))"
ENOUGH_FOR_TRIAL = {"repetitions": 30, "rounds": 5, "warmup": 1}


class Interleave(ProgramTest):
    def scenario(self, effect="", levels=None, **keys):
        self.write(PROGRAM.format(effect=effect), "program.sh")
        self.write("0 none 0\n", "state")
        self.write("", "log")
        levels = levels or {"a": {}, "b": {}}
        return json.dumps(
            {
                "name": "s",
                "workload": "command",
                "command": ["sh", "program.sh", "{id}", "{more}"],
                "metrics": {"took": {"match": "([0-9]+)", "unit": "ns"}},
                "vary": {"level": {name: {"id": name, "more": 0, **own} for name, own in levels.items()}},
                "rounds": 2,
                "warmup": 2,
                "repetitions": 4,
                **keys,
            }
        )

    def last_row(self, *arguments, **keys):
        return self.measure(self.scenario(*arguments, **keys), metric="took")[-1]

    def log(self):
        return "".join((self.folder / "log").read_text().split())

    def taken(self):
        return {(each.get("interleave"), each.get("interleave_reason")) for each in self.conditions()}

    def test_programs_alternate_with_exactly_the_written_counts(self):
        self.last_row(interleave="slices")
        self.assertIn(self.log(), ["aabbabababab" "bbaababababa", "bbaababababa" "aabbabababab"])
        self.assertIn("In slices: the scenario says so", self.gpuexp("report").stdout)

    def test_a_level_keeps_its_own_counts_and_spreads_them_over_the_round(self):
        self.last_row(levels={"a": {}, "b": {"repetitions": 13, "warmup": 0}}, interleave="slices", rounds=1)
        lengths = [len(list(runs)) for level, runs in groupby(self.log()) if level == "b"]
        self.assertEqual((self.log().count("a"), lengths), (6, [1, 4, 4, 4]))

    def test_min_time_counts_a_level_s_own_repetitions_alone(self):
        self.last_row(
            "sleep 0.02", interleave="slices", repetitions=None, min_time="0.4s", rounds=1, warmup=0
        )
        spans = self.sql("SELECT max(started) - min(started) FROM samples")
        self.assertGreater(spans[0][0], 0.7)

    def test_blocks_are_taken_when_asked_and_where_a_level_has_setup_or_cleanup(self):
        for keys, reason in [
            ({"interleave": "blocks"}, "asked"),
            ({"interleave": "slices", "levels": {"a": {}, "b": {"setup": ["true"]}}}, "shared_state"),
            ({"interleave": "slices", "cleanup": ["true"]}, "shared_state"),
            ({}, "no_trial"),
            ({**ENOUGH_FOR_TRIAL, "warmup": 0}, "no_trial"),
        ]:
            with self.subTest(keys):
                (self.folder / "gpuexp.db").unlink(missing_ok=True)
                self.last_row(**keys)
                block = keys.get("warmup", 2) + keys.get("repetitions", 4)
                self.assertIn(self.log()[: 2 * block], ["a" * block + "b" * block, "b" * block + "a" * block])
                self.assertEqual(len(self.log()), 2 * block * keys.get("rounds", 2))
                self.assertEqual(self.taken(), {("blocks", reason)})

    def test_auto_finds_half_a_percent_under_steps_that_leave_blocks_unclear(self):
        keys = {"levels": {"a": {}, "b": {"more": 500}}, "tolerance": "0.1%", "seed": 1, **ENOUGH_FOR_TRIAL}
        row = self.last_row(STEPS, **keys)
        self.assertEqual((row["verdict"], self.taken()), ("worse", {("slices", "trial_passed")}))
        self.assertAlmostEqual(row["ratio"], 1.005, delta=13e-5)
        self.assertEqual(row["samples"], 150)
        self.assertEqual(self.last_row(STEPS, **keys, interleave="blocks")["verdict"], "unclear")

    def check_carry_over(self, effect, **keys):
        keys = {**ENOUGH_FOR_TRIAL, "seed": 1, **keys}
        sliced = self.last_row(effect, interleave="slices", **keys)["ratio"]
        (self.folder / "gpuexp.db").unlink()
        automatic = self.last_row(effect, **keys)["ratio"]
        self.assertEqual(self.taken(), {("blocks", "trial_failed")})
        self.assertIn("In blocks: a trial could not rule out", self.gpuexp("report").stdout)
        return sliced, automatic

    def test_auto_takes_blocks_where_a_level_slows_the_next(self):
        sliced, automatic = self.check_carry_over("[ $1$last = ba ] && time=$((time * 11 / 10))")
        self.assertAlmostEqual(sliced, 1.1)
        self.assertAlmostEqual(automatic, 1)

    def test_auto_takes_blocks_where_a_state_fades_too_slowly_to_show_in_a_stretch(self):
        heated = "[ $1 = b ] && time=$((time + heat))"
        sliced, automatic = self.check_carry_over(heated, repetitions=160, rounds=2)
        self.assertAlmostEqual(sliced, 1.05, delta=0.005)
        self.assertAlmostEqual(automatic, 1.095, delta=0.01)

    def test_a_program_that_leaves_a_process_running_gets_blocks(self):
        self.last_row("[ $1 = b ] && { sleep 60 > /dev/null 2>&1 & }", interleave="slices")
        self.assertEqual(self.taken(), {("blocks", "left_running")})

    def test_a_failure_a_crash_or_a_hang_in_a_slice_costs_one_cell(self):
        for fault in ["exit 3", "kill -9 $PPID", "sleep 600"]:
            with self.subTest(fault):
                effect = f"[ $1 = c ] && [ $run -gt 9 ] && {fault}"
                levels = {"a": {}, "b": {}, "c": {}}
                timeout = "5s" if "sleep" in fault else "10min"
                text = self.scenario(effect, levels, interleave="slices", timeout=timeout)
                rows = self.measure(text, metric="took", code=1)
                self.assertEqual([row["status"] for row in rows], ["ok", "ok", "failed"])
                self.assertEqual([row["samples"] for row in rows[:2]], [8, 8])
                self.assertEqual(self.taken(), {("slices", "asked")})

    def test_a_resumed_run_keeps_its_choice_and_makes_no_second_trial(self):
        stop = "[ $run = 350 ] && touch stopped && sleep 600"
        run = ["run", self.write(self.scenario(stop, **ENOUGH_FOR_TRIAL)), "--resume"]
        with self.start(*run) as runner:
            self.wait_until((self.folder / "stopped").exists)
            os.kill(runner.pid, signal.SIGTERM)
            runner.communicate()
        (stored,) = self.sql("SELECT max(round) FROM measurements")[0]
        self.gpuexp(*run)
        self.assertEqual(len(self.log()), 350 + (5 - stored) * 62)
        self.assertEqual(self.taken(), {("slices", "trial_passed")})
        self.assertEqual([row["samples"] for row in self.rows(metric="took")], [150, 150])

    def test_precision_goes_by_the_paired_slices(self):
        # Each level's median stays put, and so would their ratio. The pairs move from round to round.
        effect = "r=$(((run - 1) / 10 % 2)); k=$(((run - 1) % 10 / 2)); [ $1$r = b1 ] && k=$(((k + 1) % 5))"
        keys = {"warmup": 0, "repetitions": 5, "precision": "1%", "max_rounds": 12, "interleave": "slices"}
        self.assertEqual(self.last_row(f"{effect}; time=$((time + k * 20001))", **keys)["rounds"], 12)

    def test_slices_that_are_damaged_read_as_blocks(self):
        self.last_row(levels={"a": {}, "b": {"more": 500}}, interleave="slices")
        for sizes in [
            "[[1,1]]",
            "[[9000000000000000000,0]]",
            "[[-1,-1],3]",
            '"x"',
            "[[1,9000000000000000000]]",
        ]:
            self.sql("UPDATE measurements SET conditions = json_set(conditions, '$.slices', json(?))", sizes)
            self.assertAlmostEqual(self.rows(metric="took")[-1]["ratio"], 1.005)
