import signal
import sqlite3
from contextlib import closing

from tests.batch.base import HEAD, BatchTest

NODE2 = {"SLURMD_NODENAME": "node2"}
ROUNDS = """SELECT host, experiment, status, count(*) FROM samples WHERE metric = 'rate'
            GROUP BY run, experiment ORDER BY run, experiment"""


class Resume(BatchTest):
    def test_an_unfinished_round_is_repeated_whole_and_finished_ones_stay(self):
        file = self.scenario(a=4)
        self.assertEqual(self.stop_at(6, "USR1", file), 128 + signal.SIGUSR1)
        self.assertEqual(self.sql("SELECT count(*) FROM measurements"), [(5,)])
        finished = self.sql("SELECT * FROM samples WHERE round <= 2")
        self.gpuexp("run", file, "--resume", env={"SLURM_JOB_ID": "77"})
        self.assertEqual(self.calls(), 4)
        self.assertEqual(self.sql("SELECT * FROM samples WHERE round <= 2"), finished)
        self.assertEqual(self.sql(ROUNDS), [("node1", "a", "ok", 8)])
        self.assertEqual(
            self.sql("SELECT status, json_extract(machine, '$.resumed[0].slurm_job') FROM runs"),
            [("done", "77")],
        )

    def test_a_killed_run_goes_on_in_the_order_of_its_stored_seed(self):
        file = self.scenario(a=12)
        self.assertEqual(self.stop_at(3, "KILL", file), -signal.SIGKILL)
        self.gpuexp("run", file, "--resume")
        [(seed,)] = self.sql("SELECT seed FROM scenarios")
        self.gpuexp("run", file, "--set", f"seed={seed}", "--db", "whole.db")
        order = "SELECT cell FROM measurements ORDER BY round, position"
        self.assertEqual(self.sql(order), self.sql(order, database="whole.db"))

    def test_precision_counts_the_rounds_from_before(self):
        file = self.write(f"name: exact{HEAD}precision: 1%\nmax_rounds: 30\n")
        self.stop_at(16, "TERM", file)
        self.gpuexp("run", file, "--resume")
        self.assertEqual(self.calls(), 6)
        self.assertEqual(self.sql(ROUNDS), [("node1", "exact", "ok", 20)])

    def test_it_starts_afresh_without_a_run_and_only_reports_one_that_is_done(self):
        file = self.scenario(a=2)
        first = self.gpuexp("run", file, "--resume")
        again = self.gpuexp("run", file, "--resume", env=NODE2)
        self.assertEqual((again.stdout, self.calls()), (first.stdout, 4))
        self.gpuexp("run", self.scenario("other", a=1), "--resume")
        self.assertEqual(self.sql("SELECT count(*) FROM runs"), [(2,)])

    def test_an_unfinished_run_is_found_behind_later_ones(self):
        file = self.scenario(a=3)
        self.stop_at(3, "TERM", file)
        self.gpuexp("run", file)
        self.stop_at(3, "TERM", file, "--rounds", 5)
        self.assertIn("resuming run 1", self.gpuexp("run", file, "--resume").stderr)
        self.assertEqual(self.sql("SELECT status FROM runs"), [("done",), ("done",), ("interrupted",)])

    def test_an_unfinished_run_of_another_request_does_not_hide_one_that_is_done(self):
        file = self.scenario(a=3)
        self.stop_at(3, "TERM", file, "--rounds", 5)
        self.gpuexp("run", file)
        self.assertIn("run 2 is done already", self.gpuexp("run", file, "--resume").stderr)

    def test_a_change_is_named_and_leaves_the_file_as_it_was(self):
        run = ["run", self.scenario(a=3), "--shard", "1/1", "--resume"]
        self.stop_at(4, "TERM", *run[1:])
        before = (self.folder / "gpuexp.db").read_bytes()
        self.assertIn("node1 and is now node2", self.gpuexp(*run, env=NODE2, code=2).stderr)
        self.assertIn("OMP_PLACES", self.gpuexp(*run, env={"OMP_PLACES": "{0}"}, code=2).stderr)
        self.assertIn("--rounds", self.gpuexp(*run, "--rounds", 9, code=2).stderr)
        self.scenario(a=4)
        self.assertIn("text of the scenario 'sweep'", self.gpuexp(*run, "--allow-move", code=2).stderr)
        self.assertEqual((self.folder / "gpuexp.db").read_bytes(), before)

    def hanging_run(self):
        self.write("touch started; exec sleep 60", "program.sh")
        process = self.start("run", self.scenario(a=1))
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        self.wait_until((self.folder / "started").exists)
        return process

    def test_a_run_that_is_under_way_is_refused(self):
        self.hanging_run()
        self.assertIn("still running run 1", self.gpuexp("run", "sweep.yaml", "--resume", code=2).stderr)

    def test_a_signal_cuts_short_the_wait_for_a_locked_database(self):
        process = self.hanging_run()
        with closing(sqlite3.connect(self.folder / "gpuexp.db")) as other:
            other.execute("BEGIN EXCLUSIVE")
            process.terminate()
            self.assertEqual(process.wait(timeout=15), 128 + signal.SIGTERM)


class Move(BatchTest):
    def test_finished_comparisons_stay_and_the_others_start_afresh(self):
        run = [self.scenario(short=1, long=4), "--resume", "--allow-move"]
        self.stop_at(7, "TERM", *run)
        report = self.gpuexp("run", *run, env=NODE2).stdout
        self.assertEqual(
            self.sql(ROUNDS),
            [("node1", "long", "superseded", 4), ("node1", "short", "ok", 2), ("node2", "long", "ok", 8)],
        )
        self.assertEqual(
            {(row["host"], row["experiment"], row["status"], row["rounds"]) for row in self.rows("--all")},
            {("node1", "short", "ok", 1), ("node2", "long", "ok", 4)},
        )
        self.assertEqual(self.gpuexp("run", *run).stdout, report)
        self.gpuexp("merge", "gpuexp.db", "--db", "merged.db")
        self.assertEqual(self.dump("merged.db"), self.dump())

    def test_a_run_that_moved_can_resume_and_move_again(self):
        run = [self.scenario(a=1, b=2, c=4), "--shard", "1/1", "--resume", "--allow-move"]
        self.stop_at(7, "TERM", *run)
        self.stop_at(5, "TERM", *run, env=NODE2)
        self.stop_at(5, "TERM", *run, env=NODE2)
        self.gpuexp("run", *run, env={"SLURMD_NODENAME": "node3"})
        self.assertEqual(
            [row for row in self.sql(ROUNDS) if row[2] == "ok"],
            [("node1", "a", "ok", 2), ("node2", "b", "ok", 4), ("node3", "c", "ok", 8)],
        )
