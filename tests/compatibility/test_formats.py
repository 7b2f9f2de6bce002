"""Opens a stored database of each format version. Beside it lie the rows that it gave when it was made:

    gpuexp report --all --db format-N.db --output format-N.json
"""

import csv
import json
import os
import shutil

from tests.compatibility import promised
from tests.harness import SOURCE, ProgramTest

FIXTURES = sorted((SOURCE / "tests/compatibility").glob("format-*.db"))
QUICK = "{name: quick, workload: command, command: [true], warmup: 0, repetitions: 1, rounds: 1}"


class StoredDatabases(ProgramTest):
    def copies(self):
        """Makes each fixture the default database in turn, and yields it with its rows."""
        self.assertTrue(FIXTURES)
        for fixture in FIXTURES:
            shutil.copyfile(fixture, self.folder / "gpuexp.db")
            yield fixture, json.loads(fixture.with_suffix(".json").read_text(encoding="utf-8"))

    def assert_rows(self, rows, stored):
        self.assertEqual(len(rows), len(stored))
        for row, expected in zip(rows, stored):
            for column, value in expected.items():
                if isinstance(value, float):
                    self.assertAlmostEqual(row[column], value, delta=1e-9 * abs(value), msg=expected)
                else:
                    self.assertEqual(row[column], value, expected)

    def test_every_format_up_to_the_current_one_has_a_database(self):
        self.gpuexp("run", self.write(QUICK))
        [(current,)] = self.sql("PRAGMA user_version")
        versions = {fixture.name: self.sql("PRAGMA user_version")[0][0] for fixture, _ in self.copies()}
        self.assertEqual(versions, {f"format-{number}.db": number for number in range(1, current + 1)})

    def test_they_give_the_same_rows_and_reading_leaves_them_unchanged(self):
        for fixture, stored in self.copies():
            self.assert_rows(self.rows("--all"), stored)
            for name in promised.FORMATS["report"].split():
                self.assertIn(stored[-1]["experiment"], self.gpuexp("report", "--format", name).stdout)
            self.assertIn(stored[0]["scenario"], self.gpuexp("runs").stdout)
            self.assertEqual((self.folder / "gpuexp.db").read_bytes(), fixture.read_bytes())
            self.assertEqual(os.listdir(self.folder), ["gpuexp.db"])

    def test_json_and_csv_begin_with_the_stored_columns_in_their_order(self):
        for _, stored in self.copies():
            header, *lines = csv.reader(self.gpuexp("report", "--all", "--format", "csv").stdout.splitlines())
            self.assertEqual(header[: len(stored[0])], list(stored[0]))
            self.assertEqual({tuple(row) for row in self.rows("--all")}, {tuple(header)})
            rows = [
                {
                    column: text if isinstance(value, str) else json.loads(text or "null")
                    for (column, value), text in zip(expected.items(), line)
                }
                for expected, line in zip(stored, lines)
            ]
            self.assert_rows(rows, stored)

    def assert_samples_are_whole(self, stored):
        counts = self.sql(
            "SELECT run, experiment, level, metric, count(DISTINCT round), count(value) "
            f"FROM (SELECT {', '.join(promised.SAMPLES_COLUMNS.split())} FROM samples) "
            "WHERE status = 'ok' AND NOT warmup AND scenario != 'quick' GROUP BY cell, metric"
        )
        columns = ("run", "experiment", "level", "metric", "rounds", "samples")
        self.assertTrue(counts)
        self.assertCountEqual(counts, [tuple(map(row.get, columns)) for row in stored if row["samples"]])

    def test_they_take_a_new_run_and_the_samples_view_stays_whole(self):
        for _, stored in self.copies():
            self.assert_samples_are_whole(stored)
            [new] = self.measure(QUICK, metric="time")
            self.assertEqual((new["run"], new["status"]), (stored[-1]["run"] + 1, "ok"))
            self.assert_rows([row for row in self.rows("--all") if row["run"] != new["run"]], stored)
            self.assert_samples_are_whole(stored)
