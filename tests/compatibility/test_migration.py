"""Migrates workloads-1.db: a run on the fake CUDA, in format 1, with each setting that decides a trait."""

import json
import shutil

from tests.harness import SOURCE, FakeGpuTest, ProgramTest

FIXTURE = SOURCE / "tests/compatibility/workloads-1.db"
QUICK = "{name: quick, workload: command, command: [true], warmup: 0, repetitions: 1, rounds: 1}"


class Migration(ProgramTest):
    def setUp(self):
        super().setUp()
        shutil.copyfile(FIXTURE, self.folder / "gpuexp.db")

    def samples(self):
        rows = self.sql("SELECT conditions, disturbed, cell, metric, value FROM samples WHERE run = 1")
        return [(json.loads(conditions), *rest) for conditions, *rest in rows]

    def reports(self):
        return [self.gpuexp("report", 1, "--format", name).stdout for name in ["text", "json", "csv", "html"]]

    def test_the_view_and_the_reports_stay_while_timelines_become_spans(self):
        samples, reports = self.samples(), self.reports()
        self.gpuexp("run", self.write(QUICK))
        self.assertCountEqual(self.samples(), samples)
        self.assertEqual(self.reports(), reports)
        self.assertEqual(self.sql("SELECT count(*) FROM spans"), [(4 + 4 + 6,)])
        self.assertEqual(self.sql("SELECT id FROM measurements WHERE instr(conditions, 'timeline')"), [])

    def test_a_released_timeline_is_drawn_and_says_how_it_was_recorded(self):
        picture = self.gpuexp("report", 1, "--figure", "overlap:2").stdout
        for words in ["stream 1", "upload", "download", "a bar includes the wait for its turn"]:
            self.assertIn(words, picture)
        self.assertNotIn("Only the first", picture)

    def test_a_released_timeline_that_lacks_chunks_says_so(self):
        self.sql("UPDATE cells SET params = json_set(params, '$.chunks', 48) WHERE workload = 'overlap'")
        picture = self.gpuexp("report", 1, "--figure", "overlap:2").stdout
        self.assertIn("Only the first 2 of 48 chunks were recorded.", picture)

    def test_disturbances_get_their_codes(self):
        self.gpuexp("run", self.write(QUICK))
        [(text,)] = self.sql("SELECT DISTINCT disturbance FROM measurements WHERE disturbed IS NOT NULL")
        causes = ["power_cap", "temperature", "other_processes"]
        self.assertEqual(json.loads(text), {"causes": causes, "other_processes": 2})

    def test_merge_and_compare_take_it_and_leave_it_unchanged(self):
        self.gpuexp("merge", "gpuexp.db", "--db", "merged.db")
        self.assertEqual(self.rows("--db", "merged.db"), self.rows())
        self.assertEqual(self.sql("SELECT count(*) FROM spans", database="merged.db"), [(14,)])
        cells = json.loads(self.gpuexp("compare", "gpuexp.db", "merged.db", "--format", "json").stdout)[
            "cells"
        ]
        self.assertEqual({cell["ratio"] for cell in cells}, {1})
        self.assertEqual((self.folder / "gpuexp.db").read_bytes(), FIXTURE.read_bytes())


class Traits(FakeGpuTest):
    def traits(self, run):
        rows = self.sql(
            "SELECT experiment, samples.level, samples.params, metric, cells.traits, metrics.traits "
            "FROM (SELECT * FROM samples WHERE run = ?) AS samples JOIN cells ON cells.id = samples.cell "
            "JOIN metrics ON metrics.cell = cells.id AND metrics.name = metric",
            run,
        )
        return {
            (experiment, level, parameters.get("direction"), parameters.get("operation"), metric): (
                json.loads(of_cell or "{}"),
                json.loads(of_metric or "{}"),
            )
            for experiment, level, params, metric, of_cell, of_metric in rows
            for parameters in [json.loads(params)]
        }

    def test_old_cells_get_the_traits_that_the_planner_gives_new_ones(self):
        shutil.copyfile(FIXTURE, self.folder / "gpuexp.db")
        self.gpuexp("run", self.write(self.gpuexp("report", "--scenario").stdout), env={"FAKE_GPUS": "2"})
        old, new = self.traits(1), self.traits(2)
        self.assertGreater(len(old), 80)
        self.maxDiff = None
        self.assertEqual(old, {key: new[key] for key in old})

    def test_old_imports_of_several_gpus_get_the_traits_of_new_ones(self):
        shutil.copyfile(FIXTURE.with_name("imports-1.db"), self.folder / "gpuexp.db")
        [(pasted,)] = self.sql("SELECT text FROM scenarios")
        self.gpuexp("import", self.write(pasted, "pasted.txt"))
        query = (
            "SELECT samples.params, cells.traits, metrics.traits FROM samples "
            "JOIN cells ON cells.id = samples.cell JOIN metrics ON metrics.cell = cells.id "
            "WHERE run = ? ORDER BY cells.id"
        )
        old, new = (
            [[json.loads(text or "{}") for text in row] for row in self.sql(query, n)] for n in [1, 2]
        )
        self.assertEqual(old, new)
        self.assertEqual(len(new), 20)
        # In a test of reading, the row's GPU fetches from the column's.
        self.assertEqual((new[0][1]["pair"], new[0][1]["direction"]), ({"first": 0, "second": 1}, "to_gpu"))
