import signal
import time

from tests.harness import FakeGpuTest

SCENARIO = (
    "name: {name}\nworkload: command\ncommand: {command}\nwarmup: 0\nrepetitions: 1\nrounds: 1\n{devices}\n"
)


class Turns(FakeGpuTest):
    def setUp(self):
        super().setUp()
        self.env.update(FAKE_GPUS="2", GPUEXP_LOCK_FOLDER=str(self.folder / "locks"))

    def run_words(self, name, command, devices="set: {device: 0}"):
        file = self.write(SCENARIO.format(name=name, command=command, devices=devices), f"{name}.yaml")
        return ["run", file, "--quiet", "--db", f"{name}.db"]

    def background(self, words):
        process = self.start(*words)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def holder(self):
        """A run that is under way on GPU 0."""
        process = self.background(self.run_words("holder", "[sh, -c, 'touch started; exec sleep 60']"))
        while not (self.folder / "started").exists() and process.poll() is None:
            time.sleep(0.01)
        return process

    def test_a_run_waits_for_its_gpus_and_says_so(self):
        holder = self.holder()
        waiter = self.background(self.run_words("waiter", "[touch, ran]", "vary: {device: [1, 0]}"))
        self.assertRegex(waiter.stderr.readline(), f"waiting for its turn on GPU-.* {holder.pid} ")
        self.assertFalse((self.folder / "ran").exists())
        holder.kill()
        self.assertEqual(waiter.wait(timeout=30), 0)
        self.assertTrue((self.folder / "ran").exists())

    def test_another_gpu_is_free_and_a_signal_ends_a_wait(self):
        self.holder()
        self.assertEqual(
            self.gpuexp(*self.run_words("other", "[sh, -c, ':']", "set: {device: 1}")).stderr, ""
        )
        waiter = self.background(self.run_words("waiter", "[touch, ran]"))
        waiter.stderr.readline()
        waiter.terminate()
        self.assertEqual(waiter.wait(timeout=30), 128 + signal.SIGTERM)

    def test_a_gpuexp_that_a_command_starts_shares_its_parent_s_turn(self):
        inner = [str(self.program), *self.run_words("inner", "[touch, ran]")]
        self.gpuexp(*self.run_words("outer", inner), "--set", "timeout=30s")
        self.assertTrue((self.folder / "ran").exists())

    def test_a_link_in_place_of_the_folder_is_not_followed(self):
        (self.folder / "elsewhere").mkdir()
        (self.folder / "locks").symlink_to("elsewhere")
        self.assertIn("does not take turns", self.gpuexp(*self.run_words("alone", "[touch, ran]")).stderr)
        self.assertEqual(list((self.folder / "elsewhere").iterdir()), [])
