"""Cells that take turns on the fake GPU."""

from tests.harness import FakeGpuTest
from tests.kernels.scenarios import KERNEL_SOURCE, kernel, scenario

TWINS: dict = {"twin": {"a": {}, "b": {}}}


def copies(vary=TWINS, **keys):
    return scenario("transfer", **{"set": {"size": "64KiB"}, "vary": vary, "rounds": 2, **keys})


class Slices(FakeGpuTest):
    def taken(self, text, **options):
        (self.folder / "gpuexp.db").unlink(missing_ok=True)
        self.measure(text, **options)
        return {(each.get("interleave"), each.get("interleave_reason")) for each in self.conditions()}

    def test_auto_takes_slices_for_page_locked_copies_alone(self):
        locked = copies({"memory": ["pinned", "write_combined", "registered"]})
        self.assertEqual(self.taken(locked), {("slices", "harmless")})
        for text in [
            copies({"memory": ["pinned", "pageable"]}),
            copies({"engine": ["copy", "kernel"]}),
            copies({"direction": ["h2d", "d2d"]}),
            copies({"timer": ["device", "wall"]}),
            scenario("gemm", set={"n": 8, "arithmetic": "fp32"}, vary={"fill": ["normal", "zeros"]}),
        ]:
            self.assertEqual(self.taken(text), {("blocks", "carry_over")}, text)
        self.assertEqual(self.taken(locked, env={"FAKE_CHIP": "coherent"}), {("blocks", "carry_over")})
        self.assertEqual(self.taken(copies(baseline="none")), {(None, None)})

    def test_slices_that_may_mislead_say_so(self):
        self.measure(copies({"memory": ["pinned", "pageable"]}, interleave="slices"))
        self.assertRegex(self.gpuexp("report").stdout, "In slices: the scenario says so, but one level's")

    def test_what_cannot_be_set_up_together_gets_blocks(self):
        peers = {"size": "64KiB", "direction": "d2d", "peer": 1}
        program = {"workload": "command", "command": ["true"]}
        for reason, text in {
            "shared_state": copies({"peer_access": [True, False]}, set=peers, interleave="slices"),
            "own_processes": copies(isolation="repetition", interleave="slices"),
            "mixed": copies({"tool": {"ours": {}, "other": program}}, metric="time", interleave="slices"),
            "too_many": copies({"copies": list(range(1, 18))}, interleave="slices"),
        }.items():
            self.assertEqual(self.taken(text, env={"FAKE_GPUS": "2"}), {("blocks", reason)})

    def test_own_live_workers_are_not_other_processes(self):
        for on_gpu, others in [(1, 0), (3, 2)]:
            taken = self.taken(copies(isolation="cell"), env={"FAKE_OTHER_PROCESSES": str(on_gpu)})
            self.assertEqual(taken, {("slices", "harmless")})
            self.assertEqual([each["other_processes"] for each in self.conditions()], [others] * 4)
            self.assertEqual(len({each["pid"] for each in self.conditions()}), 4)

    def test_a_worker_on_another_gpu_hides_no_process_on_this_one(self):
        self.taken(copies({"device": [0, 1]}), env={"FAKE_GPUS": "2", "FAKE_OTHER_PROCESSES": "1"})
        self.assertEqual([each["other_processes"] for each in self.conditions()], [1] * 4)

    def test_no_room_for_two_cells_gives_blocks(self):
        large = copies(set={"size": "10MiB"})
        self.assertEqual(self.taken(large, env={"FAKE_MEMORY_MIB": "16"}), {("blocks", "no_room")})
        exclusive = {"FAKE_EXCLUSIVE": str(self.folder / "lock")}
        self.assertEqual(self.taken(copies(isolation="cell"), env=exclusive), {("blocks", "no_room")})
        self.assertEqual([row["rounds"] for row in self.rows(metric="time")], [2, 2])
        self.assertEqual(self.taken(copies(), env=exclusive), {("slices", "harmless")})

    def test_a_cell_that_fits_nowhere_leaves_the_others_their_slices(self):
        for seed in range(4):
            text = copies({"size": ["1KiB", "2KiB", "20MiB"]}, seed=seed)
            self.assertEqual(
                self.taken(text, env={"FAKE_MEMORY_MIB": "16"}, code=1), {("slices", "harmless")}
            )
            self.assertEqual([row["status"] for row in self.rows(metric="time")], ["ok", "ok", "failed"])

    def test_a_bad_kernel_costs_its_own_cell(self):
        self.write(KERNEL_SOURCE, "k.cu")
        for entry, isolation in [("lazy", "round"), ("overrun", "round"), ("scribble", "cell")]:
            for seed in range(2):
                levels = {"a": {}, "bad": {"entry": entry}, "b": {}}
                text = kernel(levels, interleave="slices", isolation=isolation, seed=seed)
                rows = self.measure(text, metric="time", code=1)
                self.assertEqual([row["status"] for row in rows], ["ok", "failed", "ok"], entry)
