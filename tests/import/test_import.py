"""`gpuexp import` on text in the layouts of the three tools."""

import json

from tests.harness import ProgramTest

TITLES = ["Host to Device", "Device to Host", "Device to Device"]


def old_layout(memory, *rates, gpu="GeForce GTX 580"):
    text = f"$ ./bandwidthTest\nRunning on...\n\n Device 0: {gpu}\n Quick Mode\n\n"
    for title, rate, kind in zip(TITLES, rates, [f", {memory} memory"] * 2 + [""]):
        text += f" {title} Bandwidth, 1 Device(s){kind}\n"
        text += f"   Transfer Size (Bytes)\tBandwidth(MB/s)\n   33554432\t\t\t{rate}\n\n"
    return text


def new_layout(unit, *rates):
    return "".join(
        f" {title} Bandwidth, 1 Device(s)\n PINNED Memory Transfers\n"
        f"   Transfer Size (Bytes)\tBandwidth({unit}/s)\n   33554432\t\t\t{rate}\n\n"
        for title, rate in zip(TITLES, rates)
    )


CSV = "bandwidthTest-D2H-Paged, Bandwidth = 6.5 GB/s, Time = 0.1 s, Size = 4000 bytes, NumDevsUsed = 1\n"
MATRIX = "memcpy CE CPU(row) -> GPU(column) bandwidth (GB/s)\n   0   1\n 0  25.00  12.50\n\n"
NVBANDWIDTH = (
    "nvbandwidth Version: v0.6\nDevice 0: A100 (00000000:07:00)\nDevice 1: A100 (00000000:0f:00)\n"
    f"Running host_to_device_memcpy_ce.\n{MATRIX}"
    "memcpy local GPU(column) bandwidth (GB/s)\n 0 1\n 0 700.00 N/A\n\nSUM device_local_copy 700.00\n"
)
STREAM = (
    "BabelStream\nVersion: 5.0\nImplementation: CUDA\nPrecision: double\nArray size: 268.4 MB (=0.3 GB)\n"
    "Using CUDA device T4\nFunction MBytes/sec Min (sec) Max Average\nMul 240000.5 0.002 0.003 0.002\n"
)


class ImportTest(ProgramTest):
    def load(self, text, *arguments, code=0):
        (self.folder / "in.txt").write_bytes(text.encode())
        result = self.gpuexp("import", "in.txt", *arguments, code=code)
        return " ".join((result.stdout + result.stderr).split())

    def values(self, text):
        self.load(text)
        return [round(row["value"]) for row in self.rows()]

    def test_each_generation_of_bandwidthtest_has_its_unit(self):
        self.assertEqual(self.values(old_layout("Paged", 1000)), [1048576000])
        self.assertEqual(self.values(new_layout("MB", 1000)), [1024000000])
        self.assertEqual(self.values(new_layout("GB", 12.5, 13, 700)), [12.5e9, 13e9, 700e9])
        self.assertEqual(self.values(CSV), [6.5e9])
        self.assertEqual(self.rows()[0]["params"]["memory"], "pageable")
        self.assertIn("unit is in doubt", self.load(new_layout("MB", 1000)))

    def test_text_as_people_paste_it_reads_the_same(self):
        text = new_layout("GB", 12.5, 13)
        for pasted in [
            "\ufeff" + text.replace("\n", "\r\n"),
            text.replace("\n", "\x1b[0m\n\x1b[1;32m"),
            text.replace("\n", "\n\n").upper(),
            "> " + text.replace("\n", "\n> ").replace("  ", "\u00a0 "),
        ]:
            self.assertEqual(self.values(pasted), [12.5e9, 13e9])

    def test_utf16_as_powershell_saves_it_reads_the_same_unless_it_is_damaged(self):
        text = "\ufeff" + new_layout("GB", 12.5, 13)
        for encoding in ("utf-16-le", "utf-16-be"):
            (self.folder / "in.txt").write_bytes(text.encode(encoding))
            self.gpuexp("import", "in.txt")
            self.assertEqual(sorted(round(row["value"]) for row in self.rows()), [12.5e9, 13e9])
        (self.folder / "in.txt").write_bytes((text + "\ud800 more").encode("utf-16-le", "surrogatepass"))
        self.assertIn("damaged", self.gpuexp("import", "in.txt", code=2).stderr)

    def test_nvbandwidths_local_copy_counts_the_read_and_the_write(self):
        self.assertEqual(sorted(self.values(NVBANDWIDTH)), [12.5e9, 25e9, 1400e9])
        self.assertEqual({(row["gpu"], row["params"]["size"]) for row in self.rows()}, {("A100", 64 << 20)})
        self.assertIn("slower than its siblings", self.load(NVBANDWIDTH))

    def test_nvbandwidths_json_is_found_among_other_lines(self):
        test = {"name": "device_to_host_memcpy_sm", "bandwidth_description": "(GB/s)"}
        root = {"GPU Device list": ["0: L4 (00000000:01:00): (n7)"], "testcases": [test]}
        test["bandwidth_matrix"] = [["24.5"]]
        self.assertEqual(self.values(f"$ run\n{json.dumps({'nvbandwidth': root}, indent=1)}\n$\n"), [24.5e9])
        (row,) = self.rows()
        self.assertEqual((row["host"], row["gpu"], row["params"]["engine"]), ("n7", "L4", "kernel"))

    def test_babelstream_becomes_the_memory_workload(self):
        self.assertEqual(self.values(STREAM), [240000500000])
        self.assertEqual(self.rows()[0]["params"], {"operation": "scale", "size": 1 << 28, "device": 0})
        head = "function,num_times,n_elements,sizeof,max_mibytes_per_sec,min_runtime\n"
        self.assertEqual(self.values(head + "Dot,100,1000,4,2e+03,0.1\n"), [2000 << 20])

    def test_a_repeated_figure_or_another_gpu_starts_a_run(self):
        self.load(old_layout("Paged", 1, 2) + old_layout("Pinned", 3) * 2 + old_layout("Paged", 4, gpu="X"))
        self.assertEqual([row["run"] for row in self.rows("--all")], [1, 1, 1, 2, 3])

    def test_doubtful_text_is_refused_with_its_line_and_nothing_is_written(self):
        table = new_layout("GB", 12.5)
        for text, message in [
            (new_layout("GB", "12,5"), "in.txt:4:"),
            (new_layout("kB", 12.5), "in.txt:3:"),
            (table.replace("1 Device", "2 Device"), "in.txt:1: these figures are sums"),
            (table + "oops\n1000 2.5\n", "in.txt:7:"),
            (table + "Result = FAIL\n", "in.txt:6:"),
            (NVBANDWIDTH.replace("  12.50", ""), "in.txt:7: expected row 0"),
            (MATRIX, "has no name"),
            (STREAM.replace(" 0.003", ""), "in.txt:8:"),
            ('{"nvbandwidth":\n[}', "in.txt:2:"),
            ("hello\n", "found no figures"),
            ("a\0", "UTF-16"),
        ]:
            self.assertIn(message, self.load(text, self.write(table, "good.txt"), code=2))
        self.assertIn("3x16", self.load(table, "--link", "9x16", code=2))
        self.assertFalse((self.folder / "gpuexp.db").exists())

    def test_standard_input_takes_the_facts_that_are_given(self):
        with open(self.folder / self.write(new_layout("GB", 12.5))) as file:
            self.gpuexp("import", "-", "--host", "n1", "--gpu", "T4", "--link", "2x16", stdin=file)
        (row,) = self.rows()
        self.assertEqual((row["host"], row["gpu"], row["low"]), ("n1", "T4", None))

    def test_a_gtx_580_on_pcie_1_is_explained(self):
        text = self.load(
            old_layout("Paged", 1465.0, 1129.5, 143179.3) + old_layout("Pinned", 2509.3, 1777.1, 143179.3)
        )
        for words in [
            "PCIe 1 x16",
            "Pageable memory is the bound",
            "directions are unequal",
            "--memory=pinned",
        ]:
            self.assertIn(words, text)

    def test_a_gt_710_is_far_below_pcie_2(self):
        text = self.load(new_layout("MB", 753.4, 823.3, 12015.6), "--link", "2x16")
        self.assertIn("far below the link's rate", text)
        self.assertIn("of the 8.00 GB/s that PCIe 2 x16 carries", text)
        self.assertIn("Limit (h2d and d2h): 8.00 GB/s, PCIe 2 x16", text)
