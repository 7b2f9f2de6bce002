"""Rounds, processes, binding, and workers that die."""

import json
import os
import signal

from tests.harness import SOURCE, FakeGpuTest, ProgramTest, is_running

ECHO = """
    name: echo
    workload: command
    command: [echo, "rate {rate}"]
    metrics: {rate: {match: 'rate ([0-9.]+)', unit: GB/s}}
    vary: {rate: [10, 20, 10.1]}
    warmup: 1
    repetitions: 2
    rounds: 3
"""

HOST = "name: host\nworkload: memory\nset: {device: cpu, size: 64KiB}\nwarmup: 1\nrepetitions: 2\nrounds: 2\n"


class Rounds(ProgramTest):
    def test_every_sample_is_stored_and_compared(self):
        rows = self.measure(ECHO, metric="rate")
        self.assertEqual([row["verdict"] for row in rows], [None, "better", "same"])
        self.assertAlmostEqual(rows[1]["value"] / 20e9, 1)
        self.assertAlmostEqual(rows[1]["ratio"], 2)
        self.assertEqual(
            self.sql(
                "SELECT round, repetition, warmup, value FROM samples"
                " WHERE metric = 'rate' AND level = '20' ORDER BY 1, 2"
            ),
            [(r, n, n == 1, 20e9) for r in (1, 2, 3) for n in (1, 2, 3)],
        )

    def test_report_repeats_what_run_printed(self):
        printed = self.gpuexp("run", self.write(ECHO)).stdout
        self.assertIn("better", printed)
        self.assertEqual(self.gpuexp("report", env={"TZ": "Asia/Tokyo"}).stdout, printed)

    def order(self, *arguments):
        self.gpuexp("run", self.write(ECHO), "--rounds", 8, *arguments)
        return self.sql(
            "SELECT level FROM samples WHERE run = (SELECT max(run) FROM samples)"
            " AND metric = 'rate' AND repetition = 1 ORDER BY started"
        )

    def test_rounds_are_shuffled_from_the_stored_seed(self):
        first = self.order("--set", "seed=5")
        rounds = [tuple(first[i : i + 3]) for i in range(0, 24, 3)]
        self.assertTrue(all(len(set(cells)) == 3 for cells in rounds))
        self.assertGreater(len(set(rounds)), 2)
        drawn = self.order()
        [(seed,)] = self.sql("SELECT seed FROM scenarios WHERE run = 2")
        self.assertEqual(self.order("--set", f"seed={seed}"), drawn)

    def processes(self, text):
        self.measure(text)
        return len({conditions["pid"] for conditions in self.conditions()})

    def test_cells_share_a_process_within_a_round_only(self):
        self.assertEqual(self.processes(HOST + "vary: {operation: [read, copy, dot]}"), 2)

    def test_another_environment_means_another_process(self):
        self.assertEqual(self.processes(HOST + "vary: {env.A: [1, 2, null]}"), 6)

    def test_isolation_gives_each_cell_a_process(self):
        self.assertEqual(self.processes(HOST + "vary: {operation: [read, copy]}\nisolation: cell"), 4)

    def test_isolation_of_repetitions_keeps_warmups_apart(self):
        self.measure(HOST + "isolation: repetition")
        self.assertEqual(
            self.sql("SELECT warmup, count(*) FROM samples WHERE metric = 'time' GROUP BY 1"),
            [(0, 4), (1, 2)],
        )

    def test_precision_adds_rounds_only_where_intervals_are_wide(self):
        self.write(
            'n=$(cat n 2>/dev/null || echo 0); echo $((n + 1)) > n; echo "v $((100 + $1 * (n % 7)))"', "v.sh"
        )
        rows = self.measure(
            """
            {name: p, workload: command, command: [sh, v.sh, "{noise}"], for_each: {noise: [0, 50]},
             metrics: {v: {match: 'v (.*)', better: higher}},
             warmup: 0, repetitions: 1, precision: 1%, max_rounds: 13}
            """,
            metric="v",
        )
        self.assertEqual([row["rounds"] for row in rows], [10, 13])

    def test_a_named_level_may_have_its_own_repetitions(self):
        self.measure(HOST + "vary: {k: {a: {}, b: {warmup: 0, repetitions: 5}}}", "--set", "repetitions=3")
        self.assertEqual(
            self.sql("SELECT level, sum(warmup), count(*) FROM samples WHERE metric = 'time' GROUP BY 1"),
            [("a", 2, 8), ("b", 0, 10)],
        )

    def test_the_best_repetition_can_stand_for_its_round(self):
        self.write('echo x >> n; echo "v $(wc -l < n)"', "v.sh")
        text = """{name: p, workload: command, command: [sh, v.sh], setup: [rm, -f, n], summary: best,
                   metrics: {v: {match: 'v (.*)', better: higher}, w: {match: 'v (.*)', better: lower}},
                   warmup: 1, repetitions: 3, rounds: 1}"""
        self.assertEqual([round(row["value"], 9) for row in self.measure(text)[:2]], [4, 2])


class Binding(ProgramTest):
    def setUp(self):
        super().setUp()
        self.cpu = max(os.sched_getaffinity(0))

    def test_affinity_and_numa_are_applied_and_read_back(self):
        self.measure(HOST, "--set", f"affinity={self.cpu}", "--set", "numa=near")
        conditions = self.conditions()[0]
        self.assertEqual(conditions["cpus"], str(self.cpu))
        self.assertEqual(conditions["numa_policy"], "bind")
        self.assertEqual(conditions["buffer_nodes"], conditions["numa_nodes"])

    def test_the_affinity_that_gpuexp_was_given_is_respected(self):
        rows = self.measure(
            HOST + f"vary: {{affinity: [near, none, {self.cpu + 1}]}}",
            metric="bandwidth",
            code=3,
            preexec_fn=lambda: os.sched_setaffinity(0, {self.cpu}),
        )
        self.assertEqual([row["status"] for row in rows], ["ok", "ok", "skipped"])
        self.assertEqual({conditions["cpus"] for conditions in self.conditions()}, {str(self.cpu)})


class VisibleDevices(FakeGpuTest):
    def test_device_counts_within_the_gpus_that_were_given(self):
        self.env["FAKE_GPUS"] = "4"
        uuids = [gpu["uuid"] for gpu in json.loads(self.gpuexp("machine", "--format", "json").stdout)["gpus"]]
        self.measure(
            """{name: v, workload: command, command: [sh, -c, "echo $CUDA_VISIBLE_DEVICES > seen-{device}"],
                vary: {device: [0, 1, 2]}, rounds: 1, repetitions: 1, warmup: 0}""",
            env={"CUDA_VISIBLE_DEVICES": "3,1"},
            code=3,
        )
        seen = {path.name: path.read_text().strip() for path in self.folder.glob("seen-*")}
        self.assertEqual(seen, {"seen-0": uuids[3], "seen-1": uuids[1]})


class Faults(ProgramTest):
    def test_a_worker_that_dies_or_hangs_fails_only_its_cell(self):
        rows = self.measure(
            """
            {name: f, workload: command, command: [sh, -c, "{act}"], warmup: 0, repetitions: 1, rounds: 2,
             timeout: 3s, vary: {act: ["true", "kill -ABRT $PPID", "kill -KILL $PPID",
                                       "sleep 99 & echo $! > child; wait", ":"]}}
            """,
            metric="time",
            code=1,
        )
        self.assertEqual([row["rounds"] for row in rows], [2, None, None, None, 2])
        self.assertEqual([row["status"] for row in rows], ["ok", "failed", "failed", "failed", "ok"])
        self.assertIn("crashed with signal 6", rows[1]["reason"])
        self.assertIn("when memory runs out", rows[2]["reason"])
        self.assertIn("timed out after 3 s", rows[3]["reason"])
        self.assertFalse(is_running(int((self.folder / "child").read_text())))

    def test_a_cell_that_fails_in_a_later_round_shows_no_figure(self):
        [row] = self.measure(
            "{name: f, workload: command, command: [mkdir, once], warmup: 0, repetitions: 1}",
            metric="time",
            code=1,
        )
        self.assertEqual((row["status"], row["value"]), ("failed", None))

    def test_an_interrupted_run_keeps_its_rounds_and_reports_them(self):
        self.write(
            'echo x >> n; [ "$(wc -l < n)" -lt 3 ] || { echo $$ > pid; mv pid child; exec sleep 99; }', "p.sh"
        )
        scenario = self.write("{name: i, workload: command, command: [sh, p.sh], warmup: 0, repetitions: 1}")
        with self.start("run", scenario) as process:
            self.wait_until((self.folder / "child").exists)
            process.send_signal(signal.SIGTERM)
            report, _ = process.communicate()
        self.assertEqual(process.returncode, 143)
        self.assertIn("(interrupted)", report)
        self.assertEqual(self.rows(metric="time")[0]["rounds"], 2)
        self.wait_until(lambda: not is_running(int((self.folder / "child").read_text())))


class WithoutGpu(ProgramTest):
    def test_the_host_experiment_of_pcie_numa_runs_and_the_rest_is_skipped(self):
        self.env["CUDA_VISIBLE_DEVICES"] = ""
        arguments = ("run", SOURCE / "scenarios/pcie_numa.yaml", "--rounds", 1, "--set", "size=1MiB")
        self.gpuexp(*arguments, code=3)
        self.gpuexp(*arguments, "--allow-skips")
        for row in self.rows():
            self.assertEqual(row["status"], "ok" if row["experiment"] == "host" else "skipped")
            if row["status"] == "skipped":
                self.assertRegex(row["reason"], "no NVIDIA driver|no CUDA device|too old|built without CUDA")
