"""What `gpuexp submit` would ask of Slurm. It needs none."""

import os

from tests.harness import ProgramTest


class DryRun(ProgramTest):
    def commands(self, *arguments):
        script = self.gpuexp("submit", "--dry-run", *arguments).stdout
        self.assertTrue(script.startswith("#!"))
        self.assertEqual(os.listdir(self.folder), [])
        return [line.split() for line in script.splitlines() if line.startswith("# sbatch")]

    def test_tasks_are_exclusive_and_the_merge_asks_for_little(self):
        task, merge = self.commands(
            "pcie_numa", "--partition", "p", "--time", 9, "--qos=low", "--sbatch", "-Ca100"
        )
        self.assertLessEqual({"--array=1-6", "--exclusive", "--gres=gpu:1", "--time=9", "-Ca100"}, set(task))
        self.assertLessEqual({"--partition=p", "--qos=low"}, set(task) & set(merge))
        self.assertFalse({"--exclusive", "--gres=gpu:1", "-Ca100"} & set(merge))

    def gres(self, *options):
        return [word for word in self.commands("pcie_numa", *options)[0] if word.startswith("--gres")]

    def test_gpus_are_asked_for_as_the_scenario_needs_them(self):
        self.assertEqual(self.gres("--only", "host"), [])
        self.assertEqual(self.gres("--only", "size", "--set", "device=3"), ["--gres=gpu:4"])
        self.assertEqual(self.gres("--gpus", "h100:2"), ["--gres=gpu:h100:2"])
        self.assertEqual(self.gres("--gres=gpu:8"), ["--gres=gpu:8"])

    def test_a_request_in_short_or_in_the_environment_is_not_doubled(self):
        self.assertEqual(self.gres("-G2"), [])
        self.env["SBATCH_GPUS"] = "2"
        self.assertEqual(self.gres(), [])

    def test_a_partition_in_short_reaches_the_merge(self):
        self.assertIn("-pgpu", self.commands("pcie_numa", "-pgpu")[1])

    def test_what_cannot_work_is_refused(self):
        for options, message in [
            (["--each-node"], "goes with --partition"),
            (["--array=1-9"], "for itself"),
            (["-wnode1"], "for itself"),
            (["--mem", "4G"], "one word: --mem=VALUE"),
            (["-p", "gpu"], "one word: -pVALUE"),
            (["--tasks", 0], "from 1"),
            (["--round", 3], "did you mean '--rounds'?"),
            (["--set", "size=1M"], "ambiguous"),
        ]:
            self.assertIn(message, self.gpuexp("submit", "--dry-run", "pcie_numa", *options, code=2).stderr)
