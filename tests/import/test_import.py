"""`gpuexp import` on text in the layouts of bandwidthTest, nvbandwidth and BabelStream."""

import json

from tests.import_cases import ImportCase, interleaved, prefixed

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


LISTING = NVBANDWIDTH[: NVBANDWIDTH.index("Running")]
PEER = "device_to_device_memcpy_read_ce"
RUNNING = f"Running {PEER}.\n"
PATTERN = " Invalid value when checking the pattern at 0x7f00\n Current offset : 64 \n"
ASSERT = "ASSERT in expression flag == 0 in void check() : memcpy.cpp:1\n"
DOT = "Dot 250000.0 0.002 0.003 0.002\n"
UPLOAD = {
    "name": "host_to_device_memcpy_ce",
    "status": "Passed",
    "bandwidth_description": "(GB/s)",
    "bandwidth_matrix": [["24.5"]],
}


def document(*tests, **more):
    return json.dumps({"nvbandwidth": {"testcases": tests, **more}}, indent=1) + "\n"


def sum_check(error, found):
    return f"Validation failed on sum. Error {error}\nSum was {found} but should be 400\n"


def checked_stream(check, precision="float"):
    return STREAM.replace("double", precision).replace("Function", check + "Function") + DOT


class ImportTest(ImportCase):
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

    def test_another_version_of_babelstream_starts_a_run(self):
        self.load(STREAM + STREAM.replace("5.0", "4.0").replace("268.4", "400.0"))
        self.assertEqual([row["run"] for row in self.rows("--all")], [1, 2])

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


class FailureTest(ImportCase):
    def outcomes(self, text, code):
        """The number of figures, and the test, status and reason of each other cell."""
        (self.folder / "gpuexp.db").unlink(missing_ok=True)
        self.load(text, code=code)
        rows = self.rows("--all")
        others = [(row["level"], row["status"], row["reason"]) for row in rows if row["status"] != "ok"]
        return len(rows) - len(others), others

    def assert_fails(self, text, figures, test, cause):
        with self.subTest(text=text):
            count, ((name, status, reason),) = self.outcomes(text, 1)
            self.assertEqual((count, name, status), (figures, test, "failed"))
            self.assertIn(cause, reason)

    def test_each_error_of_nvbandwidth_is_one_failed_cell_with_or_without_a_table(self):
        for error, cause in [
            (PATTERN + ASSERT, "copied data was wrong"),
            (" Invalid value when checking the pattern at <0x7f00>\n Current offset [ 8/64]\n", "0x7f00"),
            (ASSERT, "flag == 0"),
            ("[CUDA_ERROR_ECC_UNCORRECTABLE] uncorrectable ECC error encountered\n", "ECC"),
            ("[cudaErrorUnknown] unknown error in expression f() on n1, rank = 3 in g() : a.cpp:1\n", "rank"),
            ("NVML_ERROR: [GPU is lost]\n", "lost"),
            ("ERROR: no peers\n", "no peers"),
            ("Error: no peers\n", "no peers"),
            ("Segmentation fault (core dumped)\n", "Segmentation"),
        ]:
            self.assert_fails(NVBANDWIDTH + RUNNING + error, 3, PEER, cause)
            self.assert_fails(LISTING + RUNNING + error, 0, PEER, cause)
        report = self.load(LISTING + RUNNING + PATTERN, code=1)
        self.assertIn("GPU 1: A100", report)
        self.assertIn(f"{PEER} Failed: the copied data was wrong", report)
        self.assert_fails(LISTING + RUNNING + PATTERN + MATRIX, 0, PEER, "copied data")
        self.assert_fails(NVBANDWIDTH + "ERROR: Testcase h2d not found!\n", 3, "h2d", "not found")
        self.assert_fails(LISTING + "[CUDA_ERROR_NO_DEVICE] none\n", 0, "unnamed 1", "NO_DEVICE")

    def test_a_test_that_began_and_gave_nothing_fails(self):
        self.assert_fails(NVBANDWIDTH + RUNNING, 3, PEER, "no result")
        self.assert_fails(LISTING + RUNNING + NVBANDWIDTH, 3, PEER, "no result")
        self.assertIn("found no figures", self.load(LISTING + RUNNING, code=2))

    def test_other_programs_lines_fail_nothing(self):
        noise = "Running unit_tests.\nError: no cache\n[CUDA_ERROR_UNKNOWN] elsewhere\n"
        text = NVBANDWIDTH.replace("memcpy CE", "ERROR: ld.so: ignored\nmemcpy CE")
        self.assertEqual(self.outcomes(noise + text + "Running clean_up.\nError: no cache\n", 0), (3, []))

    def test_each_error_in_nvbandwidths_json_is_one_failed_cell(self):
        running, error = {"name": PEER, "status": "Running"}, {"name": PEER, "status": "Error"}
        self.assert_fails(document(error), 0, PEER, "'Error'")
        self.assert_fails(document(running, error, UPLOAD), 1, PEER, "'Error'")
        self.assert_fails(document({**UPLOAD, **error, "error": "no peers"}), 0, PEER, "no peers")
        self.assert_fails(document(UPLOAD, running, error=ASSERT), 1, PEER, "flag == 0")
        self.assert_fails(PATTERN + document(UPLOAD, running, error=ASSERT), 1, PEER, "copied data")
        self.assert_fails(document(error="[CUDA_ERROR_NO_DEVICE] none"), 0, "unnamed 1", "NO_DEVICE")

    def test_a_waived_or_unreadable_test_is_a_skipped_cell_and_exits_with_0(self):
        bisect = "Running multinode_bisect_write_ce.\nBisect benchmarking\n BW\n0->1 9.00\n\nSUM x 9.00\n"
        for text, figures, tests in [
            (f"{LISTING}Waiving {PEER}.\n", 0, [PEER]),
            (NVBANDWIDTH + "Waived: \nWaived: \n", 3, ["unnamed 1", "unnamed 2"]),
            (document({"name": PEER, "status": "Waived"}, UPLOAD), 1, [PEER]),
            (NVBANDWIDTH + bisect, 3, ["multinode_bisect_write_ce"]),
        ]:
            count, others = self.outcomes(text, 0)
            self.assertEqual((count, [row[:2] for row in others]), (figures, [(t, "skipped") for t in tests]))

    def test_errors_of_bandwidthtest_and_babelstream_are_failed_cells(self):
        error = 'CUDA error at bandwidthTest.cu:9 code=719(cudaErrorLaunchFailure) "f()"\n'
        start = "[CUDA Bandwidth Test] - Starting...\n"
        self.assert_fails(old_layout("Paged", 1.5, 2.5) + error, 2, "bandwidthTest", "719")
        self.assert_fails(start + "Running on...\n" + error + CSV, 1, "bandwidthTest", "719")
        self.assert_fails(start + "Invalid mode\nResult = FAIL\n" + CSV, 1, "bandwidthTest", "Invalid mode")
        head = STREAM[: STREAM.index("Function")]
        thrown = "terminate called after throwing an instance of 'std::runtime_error'\n  what():  too big\n"
        self.assert_fails(head + "Error: out of memory\n" + STREAM, 1, "BabelStream", "out of memory")
        self.assert_fails(STREAM + head + thrown, 1, "BabelStream", "too big")
        self.assert_fails("CUDA Error at src/CUDAStream.cu:9: no device (100)\n", 0, "BabelStream", "(100)")

    def test_the_false_alarm_of_babelstreams_float_sum_is_a_note(self):
        relative, absolute = sum_check(2.5e-6, 400.001), sum_check(0.5, 400.5)
        head = "function,num_times,n_elements,sizeof,max_mbytes_per_sec,min_runtime\n"
        for text in [
            checked_stream(relative),
            checked_stream(absolute),
            checked_stream("") + relative,
            relative + head + "Mul,9,64,4,240000.5,0.1\nDot,9,64,4,250000,0.1\n",
        ]:
            self.assertIn("Dot's sum failed. That is a known false alarm", self.load(text))
            self.assertEqual([row["value"] for row in self.rows()], [240000.5e6, 250000e6])

    def test_babelstreams_other_failed_checks_are_no_false_alarm(self):
        self.assert_fails(checked_stream(sum_check(1, 0)), 1, "dot", "sum wrong")
        self.assert_fails(checked_stream(sum_check("nan", "nan")), 1, "dot", "sum wrong")
        for text in [
            checked_stream(sum_check(2.5e-6, 400.001), "double"),
            checked_stream("Validation failed on a[]. Average error 0.1\n"),
            checked_stream("FAILED validation of sum: 1 (is) != 400 (should)\n"),
        ]:
            self.assertIn("in.txt:7: BabelStream's own check failed", self.load(text, code=2))


class LogTest(ImportCase):
    def test_a_last_figure_is_read_whole_or_not_at_all(self):
        triad = "BabelStream\nRunning triad 100 times\nBandwidth (GB/s): "
        for start, figure, value in [
            (new_layout("GB", 12.5, "").rstrip() + " ", "712.9", 712.9e9),
            (NVBANDWIDTH[: NVBANDWIDTH.index("12.50")], "12.75", 12.75e9),
            (triad, "81.125", 81.125e9),
        ]:
            self.assertEqual(self.values(start + figure)[-1], round(value))
            place = f"in.txt:{len(start.splitlines())}: the text ends within the figure"
            for length in range(1, len(figure)):
                self.assertIn(place, self.load(start + figure[:length], code=2))
        self.assertIn("ends within", self.load(new_layout("GB", 12.5, 71).rstrip() + "\n", code=2))
        for text, value in [(CSV, 6.5e9), (STREAM, 240000500000), (document(UPLOAD), 24.5e9)]:
            self.assertEqual(self.values(text.rstrip()), [value])

    def test_labels_and_timestamps_change_nothing(self):
        text = new_layout("GB", 12.5) + NVBANDWIDTH + STREAM + document(UPLOAD)
        for prefix in [
            "0: ",
            " 7: ",
            "node-17: ",
            "[1,0]<stdout>:",
            "[prterun-n1-42@1,0]<stdout>: ",
            "[0] ",
            "2025-01-31T12:00:00.1234567Z ",
            "bench\tRun it\t2025-01-31T12:00:00.1234567Z ",
            "2025-01-31T12:00:00.123456Z 01O ",
            "[2025-01-31T12:00:00.123Z] ",
            "12:00:00  ",
            "Jan 31 12:00:00 ",
            "[pod/bench/main] 2025-01-31T12:00:00.123456789+01:00 ",
            "> 2025-01-31 12:00:00,123 \x1b[0m3: ",
        ]:
            with self.subTest(prefix=prefix):
                (self.folder / "gpuexp.db").unlink(missing_ok=True)
                self.load(prefixed(prefix, text))
                values = [round(row["value"]) for row in self.rows("--all")]
                self.assertEqual(sorted(values), [12.5e9, 12.5e9, 24.5e9, 25e9, 240000500000, 1400e9])

    def test_a_line_that_gitlab_continues_is_joined(self):
        stamp = "2025-01-31T12:00:00.123456Z 01O"
        text = prefixed(stamp + " ", new_layout("GB", 712.9)).replace("712.9", f"71\n{stamp}+2.9")
        self.assertEqual(self.values(text), [712.9e9])

    def test_ranks_whose_lines_interleave_are_read_apart(self):
        slower = {**UPLOAD, "bandwidth_matrix": [["6.5"]]}
        for first, second in [
            (new_layout("GB", 24.5), new_layout("GB", 6.5)),
            (document(UPLOAD), document(slower)),
        ]:
            (self.folder / "gpuexp.db").unlink(missing_ok=True)
            self.load(interleaved(prefixed("10: ", second), "srun: a remark\n" * 3, prefixed(" 9: ", first)))
            rows = self.rows("--all")
            self.assertEqual([(row["run"], row["value"]) for row in rows], [(1, 24.5e9), (2, 6.5e9)])
            self.assertIn("in.txt (label 10)", rows[1]["imported_from"])

    def test_a_refusal_names_the_line_of_the_file(self):
        text = interleaved(prefixed("0: ", new_layout("GB", "1,5")), prefixed("1: ", new_layout("GB", 2.5)))
        self.assertIn("in.txt:7:", self.load(text, code=2))

    def test_the_processes_of_a_run_across_nodes_name_its_gpus(self):
        listing = "Process 0 (a): device 0: B200 (00000008:01:00)\nProcess 1 (b): device 0: B300 (0000)\n"
        self.load(listing + RUNNING + MATRIX)
        self.assertEqual([row["gpu"] for row in self.rows()], ["B200", "B300"])

    def test_a_slow_gpu_of_a_run_across_nodes_is_named_with_its_host(self):
        listing = "".join(f"Process {i} (Node-{i // 2}): device {i % 2}: B200 (0000)\n" for i in range(4))
        matrix = "memcpy CE CPU(row) -> GPU(column) bandwidth (GB/s)\n0 1 2 3\n0 50.00 50.00 50.00 12.00\n"
        text = f"{listing}Running host_to_device_memcpy_ce.\n{matrix}"
        report = self.load(text)
        self.assertIn("on B200 in Node-0 and 1 other host", report)
        self.assertIn("GPUs 0 to 1 on Node-0: B200 GPUs 2 to 3 on Node-1: B200", report)
        self.assertIn("GPU 3 (device 1 of Node-1):", report)
