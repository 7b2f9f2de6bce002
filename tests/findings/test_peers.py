"""Findings on pasted matrices: each fault is named, and what is uneven by design raises no alarm."""

import json
import random
import re

from tests.harness import ProgramTest

READ = "device_to_device_memcpy_read_ce"
WRITE = "device_to_device_memcpy_write_ce"

# The links of a DGX-1 with V100s. All other pairs meet over PCIe.
DOUBLE = [{0, 3}, {0, 4}, {1, 2}, {1, 5}, {2, 3}, {4, 7}, {5, 6}, {6, 7}]
SINGLE = [{0, 1}, {0, 2}, {1, 3}, {2, 6}, {3, 7}, {4, 5}, {4, 6}, {5, 7}]


def switch(_a, _b):
    return 395


def mesh(a, b):
    return 48.4 if {a, b} in DOUBLE else 24.2 if {a, b} in SINGLE else 9.5


def bridges(a, b):
    return 52.7 if a // 2 == b // 2 else 26.3 if a // 4 == b // 4 else 18


def groups(*sizes, near=26.3, far=9):
    home = [group for group, size in enumerate(sizes) for _ in range(size)]
    return lambda a, b: near if home[a] == home[b] else far


def fault(healthy, is_hit, rate):
    return lambda a, b: rate if is_hit(a, b) else healthy(a, b)


def printout(test, rows, models=()):
    noise = random.Random(1)
    lines = [f"Device {i}: {name}" for i, name in enumerate(models)]
    lines += [f"Running {test}.", "memcpy CE GPU(row) -> GPU(column) bandwidth (GB/s)"]
    lines.append(" ".join(map(str, range(len(rows[0])))))
    for i, row in enumerate(rows):
        figures = (f"{rate * noise.uniform(0.98, 1.02):.2f}" if rate else "N/A" for rate in row)
        lines.append(f"{i} {' '.join(figures)}")
    return "\n".join([*lines, "", ""])


def matrix(size, rate, test=WRITE, models=()):
    return printout(test, [[a != b and rate(a, b) for b in range(size)] for a in range(size)], models)


class Peers(ProgramTest):
    def findings(self, text):
        (self.folder / "gpuexp.db").unlink(missing_ok=True)
        self.gpuexp("import", self.write(text, "pasted.txt"))
        return json.loads(self.gpuexp("report", "--findings", "--format", "json").stdout)

    def named(self, text, alarm=True):
        return [f["measured"].split(":")[0] for f in self.findings(text) if f["alarm"] == alarm]

    def test_eight_gpus_are_one_table_and_one_heat_map(self):
        text = self.gpuexp("import", self.write(matrix(8, lambda a, b: 100 * (a + 1)), "pasted.txt")).stdout
        self.assertRegex(text, r"GPU +0 +1 +2 +3 +4 +5 +6 +7\n +0 +-( +[\d.]+){7}\n +1 +(19|20)\d +- ")
        self.assertIn("from the row's GPU to the column's", text)
        self.assertLess(text.index("figures between two GPUs") - text.index("The bandwidth in GB/s"), 700)
        page = self.gpuexp("report", "--format", "html").stdout
        self.assertEqual(len(re.findall(r"<title>GPU \d to GPU \d: ", page)), 56)

    def test_machines_that_are_uneven_by_design_get_no_finding(self):
        designs = {
            "switch": matrix(8, switch),
            "rack": matrix(72, switch),
            "mesh": matrix(8, mesh),
            "mesh without access over PCIe": matrix(8, lambda a, b: mesh(a, b) > 10 and mesh(a, b)),
            "bridges": matrix(8, bridges),
            "two bridges": matrix(4, groups(2, 2, near=250, far=22)),
            "bridges alone": matrix(4, groups(2, 2, near=52, far=0)),
            "two sockets": matrix(8, groups(4, 4)),
            "five and three": matrix(8, groups(5, 3)),
            "six and two": matrix(8, groups(6, 2)),
            "switches": matrix(10, groups(4, 4, 2)),
            "mixed models": matrix(8, groups(7, 1, near=270), models=["Big"] * 7 + ["Small"]),
        }
        for name, text in designs.items():
            with self.subTest(name):
                self.assertEqual(self.findings(text), [])

    def test_what_a_design_may_explain_is_no_alarm(self):
        designs = {
            "one bridge among three": matrix(3, groups(2, 1, near=250, far=22)),
            "one bridge among four": matrix(4, groups(2, 1, 1, near=250, far=22)),
            "three bridges among eight": matrix(8, groups(2, 2, 2, 1, 1, near=250, far=22)),
            "alone on a socket": matrix(4, groups(3, 1)),
            **{f"{size} of a mesh": matrix(size, mesh) for size in [3, 4, 5, 6, 7]},
            "four of a mesh": matrix(4, lambda a, b: mesh([0, 1, 2, 4][a], [0, 1, 2, 4][b])),
        }
        for name, text in designs.items():
            with self.subTest(name):
                self.assertEqual(self.named(text), [])

    def test_each_fault_is_named_and_nothing_else(self):
        slow_gpu = fault(switch, lambda *pair: 5 in pair, 3.9)
        cases = [
            (matrix(8, slow_gpu), ["GPU 5"]),
            (matrix(3, fault(switch, lambda *pair: 1 in pair, 3.9)), ["GPU 1"]),
            (matrix(8, fault(slow_gpu, lambda *pair: 2 in pair, 3.9)), ["GPU 2", "GPU 5"]),
            (matrix(8, fault(switch, lambda *pair: 5 in pair, 260)), ["GPU 5"]),
            (matrix(8, fault(slow_gpu, lambda *pair: {*pair} == {0, 1}, 200)), ["GPU 5", "GPU 0 with GPU 1"]),
            (matrix(8, fault(switch, lambda *pair: pair == (2, 6), 200)), ["GPU 2 to GPU 6"]),
            (matrix(8, fault(switch, lambda *pair: pair == (2, 6), 200), READ), ["GPU 6 to GPU 2"]),
            (matrix(4, fault(switch, lambda *pair: {*pair} == {1, 2}, 200)), ["GPU 1 with GPU 2"]),
            (matrix(2, fault(switch, lambda a, _: a == 1, 3.9)), ["GPU 1 to GPU 0"]),
            (matrix(8, fault(mesh, lambda *pair: {*pair} == {0, 3}, 24.2)), ["GPU 0 with GPU 3"]),
            (matrix(8, fault(mesh, lambda *pair: {*pair} == {0, 1}, 9.5)), ["GPU 0 with GPU 1"]),
            (matrix(8, fault(bridges, lambda *pair: {*pair} == {2, 3}, 36)), ["GPU 2 with GPU 3"]),
            (matrix(8, fault(bridges, lambda a, b: 6 in (a, b) and a // 2 != b // 2, 6)), ["GPU 6"]),
            (matrix(8, fault(groups(4, 4), lambda *pair: 3 in pair, 3)), ["GPU 3"]),
        ]
        for text, expected in cases:
            with self.subTest(expected):
                self.assertEqual(self.named(text), expected)

    def test_a_row_and_a_column_are_told_by_where_the_data_goes(self):
        for test, words in [
            (WRITE, "from it to its peers (its row)"),
            (READ, "to it from its peers (its row)"),
        ]:
            [finding] = self.findings(matrix(8, fault(switch, lambda a, _: a == 4, 3.9), test))
            self.assertIn(f"GPU 4: Copies {words}", finding["measured"])
        [finding] = self.findings(matrix(8, fault(switch, lambda _, b: b == 4, 3.9)))
        self.assertIn("to it from its peers (its column)", finding["measured"])

    def test_a_gpu_that_is_slow_in_several_tests_is_named_once(self):
        slow = fault(switch, lambda *pair: 5 in pair, 3.9)
        self.assertEqual(self.named(matrix(8, slow, READ) + matrix(8, slow, WRITE)), ["GPU 5"])

    def test_links_that_are_all_slow_are_found_where_the_model_is_known(self):
        def rules(size, rate, model):
            return [(f["rule"], f["alarm"]) for f in self.findings(matrix(size, rate, models=[model] * size))]

        self.assertEqual(rules(8, lambda *_: 37, "NVIDIA H100 80GB HBM3"), [("nvlink_slow", True)])
        self.assertEqual(rules(8, lambda *_: 290, "NVIDIA H100 80GB HBM3"), [("nvlink_slow", False)])
        self.assertEqual(rules(8, switch, "NVIDIA H100 80GB HBM3"), [])
        self.assertEqual(rules(4, lambda *_: 93, "NVIDIA A100-SXM4-40GB"), [])
        self.assertEqual(rules(8, mesh, "Tesla V100-SXM2-32GB"), [])
        self.assertEqual(rules(8, groups(4, 4), "NVIDIA RTX A6000"), [])

    def test_half_of_a_board_with_switches_is_no_design(self):
        halves = matrix(8, groups(4, 4, near=395, far=37), models=["NVIDIA H100 80GB HBM3"] * 8)
        [finding] = self.findings(halves)
        self.assertEqual((finding["rule"], finding["alarm"]), ("nvlink_slow", True))
        self.assertIn("The slowest pair", finding["measured"])

    def test_cards_in_slots_are_set_against_their_link(self):
        text = matrix(4, lambda *_: 0.8, models=["NVIDIA RTX A6000"] * 4)
        self.assertEqual([(f["rule"], f["alarm"]) for f in self.findings(text)], [("pcie_peers_slow", False)])
        report = self.gpuexp("import", self.write(text, "pasted.txt"), "--link", "4x16").stdout
        self.assertIn("Alarm: All links between the GPUs are slow", report)
        self.assertEqual(self.findings(matrix(4, bridges, models=["NVIDIA RTX A6000"] * 4)), [])

    def test_a_healthy_matrix_gets_its_range_or_asks_for_the_model(self):
        for models, rate, words in [
            (["HGX GB200"] * 8, 798, "NVLink gives a pair at least is 720 to 873 GB/s"),
            (["NVIDIA RTX A6000"] * 8, 26, "own PCIe link carries is 20.5 to 27.4 GB/s"),
            ([], 395, "Import again with --gpu"),
        ]:
            pasted = self.write(matrix(8, lambda *_, rate=rate: rate, models=models), "pasted.txt")
            report = " ".join(self.gpuexp("import", pasted).stdout.split())
            self.assertIn(words, report)
            self.assertNotIn("Findings", report)
            self.assertEqual(re.findall(r"GPU (\d):", report), [str(i) for i in range(len(models))])

    def test_a_gpu_without_any_peer_access_is_named_for_it(self):
        for gpu in [0, 5, 7]:
            [finding] = self.findings(matrix(8, fault(switch, lambda *pair, gpu=gpu: gpu in pair, 0)))
            self.assertTrue(finding["alarm"])
            self.assertIn(f"GPU {gpu}:", finding["measured"])
            self.assertIn("no peer access", finding["suspected"])
        self.assertEqual(self.named(matrix(4, groups(2, 1, 1, near=52, far=0))), [])
        self.assertEqual(self.named(matrix(3, groups(2, 1, near=52, far=0))), [])

    def test_rows_that_were_not_pasted_are_no_fault(self):
        for rows in [2, 6, 7]:
            text = printout(WRITE, [[a != b and 395 for b in range(8)] for a in range(rows)])
            self.assertEqual(self.findings(text), [])

    def test_the_copies_of_all_gpus_share_a_table(self):
        text = printout("host_to_device_memcpy_ce", [[25] * 8]) + printout(
            "device_to_host_memcpy_ce", [[27] * 8]
        )
        report = self.gpuexp("import", self.write(text, "pasted.txt")).stdout
        self.assertEqual(len(re.findall(r"direction +bandwidth", report)), 1)
        self.assertEqual(len(re.findall(r"device=\d +(h2d|d2h) ", report)), 16)
        self.assertRegex(report, r"Host to GPU reaches 24\.\d to 25\.\d GB/s")

    def test_the_odd_one_out_needs_no_model(self):
        for test in [
            "host_to_device_memcpy_ce",
            "device_to_host_memcpy_sm",
            "host_to_device_bidirectional_memcpy_ce",
            "host_to_all_memcpy_ce",
            "all_to_host_bidirectional_memcpy_ce",
            "all_to_one_write_ce",
        ]:
            with self.subTest(test):
                self.assertEqual(self.named(printout(test, [[55, 55, 55, 27, 55, 55, 55, 55]])), ["GPU 3"])

    def test_shared_uplinks_and_unnamed_mixtures_are_no_alarm(self):
        for test, rates in [
            ("host_to_all_memcpy_ce", [25, 25, 55, 55, 55, 55]),
            ("host_to_all_memcpy_ce", [13, 13, 13, 13, 55, 55, 55, 55]),
            ("all_to_one_write_ce", [250] * 6 + [22, 22]),
            ("host_to_device_memcpy_ce", [55, 55, 25, 25]),
            ("host_to_device_memcpy_ce", [55, 25]),
        ]:
            with self.subTest(rates):
                self.assertEqual(self.named(printout(test, [rates])), [])
        too_slow_for_sharing = printout("host_to_all_memcpy_ce", [[3.9, 3.9] + [55] * 6])
        self.assertEqual(self.named(too_slow_for_sharing), ["GPU 0", "GPU 1"])
