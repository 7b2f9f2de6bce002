"""An install and the packages, used away from the build."""

import json
import shutil
import subprocess
import tarfile

from tests.harness import BUILD, SOURCE, ProgramTest
from tests.python.base import interpreter
from tests.trace.base import DRIVER, program

HOST = ("run", "pcie_numa", "--only", "host", "--rounds", 1, "--set", "size=1MiB")
CPU_FFT = "name: a\nworkload: fft\nrounds: 1\nrepetitions: 1\nset: {device: cpu, shape: 64}\n"


def output(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


class InstallTest(ProgramTest):
    def assert_runs_python(self):
        self.write("def f():\n    return 1\n", "f.py")
        scenario = {"name": "a", "workload": "python", "source": "f.py", "function": "f", "repetitions": 1}
        scenario.update(rounds=1, set={"device": "cpu", "interpreter": interpreter(self.folder)})
        self.assertEqual(self.measure(json.dumps(scenario))[0]["status"], "ok")


class Installed(InstallTest):
    def setUp(self):
        super().setUp()
        output("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        self.prefix = (self.folder / "first").rename(self.folder / "moved here")
        self.program = self.prefix / "bin/gpuexp"

    def test_a_moved_install_runs_its_own_shipped_scenario(self):
        self.gpuexp(*HOST)
        self.assertEqual(
            self.sql("SELECT path FROM scenarios"),
            [(str(self.prefix / "share/gpuexp/scenarios/pcie_numa.yaml"),)],
        )

    def test_a_moved_install_finds_its_tracer(self):
        if not (DRIVER / "traced").exists():
            self.skipTest("the tracer needs the headers of CUPTI and NVTX")
        command = ["env", f"LD_LIBRARY_PATH={DRIVER}", *program("start plan launch")]
        scenario = {"name": "a", "workload": "command", "command": command, "set": {"trace": True}}
        self.gpuexp("run", self.write(json.dumps(scenario)), "--rounds", 1)
        self.assertLessEqual({("kernel",), ("plan",)}, set(self.sql("SELECT kind FROM trace_spans")))

    def test_a_moved_install_finds_the_worker_of_python(self):
        self.assert_runs_python()
        self.gpuexp("plan", "triton_softmax", "pin_memory")

    def test_the_shipped_kernels_have_their_sources(self):
        self.assertIn("sgemm_cublas.cu", self.gpuexp("plan", "sgemm", "softmax", "my_kernel").stdout)

    def test_the_man_page_has_the_commands_and_their_options(self):
        page = (self.prefix / "share/man/man1/gpuexp.1").read_text()
        self.assertIn('.SS "gpuexp run FILE..."', page)
        self.assertIn("\\-\\-allow\\-skips", page)

    def test_the_schema_knows_keys_parameters_and_choices(self):
        schema = json.loads((self.prefix / "share/gpuexp/scenario.schema.json").read_text())
        self.assertIn("transfer", schema["properties"]["workload"]["enum"])
        self.assertIn("pinned", schema["definitions"]["set"]["properties"]["memory"]["examples"])
        self.assertIn("command", schema["definitions"]["experiment"]["properties"])
        self.assertNotIn("experiments", schema["definitions"]["experiment"]["properties"])

    def complete(self, *words):
        script = (
            '. "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _gpuexp "$1" "${@: -1}" "${@: -2:1}"'
        )
        completion = self.prefix / "share/bash-completion/completions/gpuexp"
        return output(
            "bash", "-c", script + '; echo "${COMPREPLY[@]}"', "-", completion, self.program, *words
        ).split()

    def test_bash_completes_commands_options_formats_and_names(self):
        self.assertEqual(self.complete("ru"), ["run", "runs"])
        self.assertEqual(self.complete("run", "--ro"), ["--rounds"])
        self.assertEqual(self.complete("run", "pcie"), ["pcie_numa"])
        self.assertEqual(self.complete("report", "--format", "c"), ["csv"])
        self.assertEqual(self.complete("list", "tr"), ["transfer"])

    def test_bash_completes_a_program_after_the_options_of_explain(self):
        self.assertEqual(self.complete("explain", "--on"), ["--once"])
        self.assertIn("printenv", self.complete("explain", "--", "printen"))
        self.assertEqual(self.complete("explain", "--", "printenv", "--on"), [])


class Packages(InstallTest):
    def setUp(self):
        super().setUp()
        if not shutil.which("dpkg-query") or "-linux-gnu/libhwloc" not in output("ldd", self.program):
            self.skipTest("the packages are made from Debian's libraries")

    def unpack(self, path):
        with tarfile.open(path) as tarball:
            output("tar", "xf", tarball.name, "-C", self.folder)
            return self.folder / tarball.getnames()[0]

    def assert_needs_only_glibc(self, root, *programs):
        for line in output("ldd", *programs).splitlines():
            if "=>" in line and str(root) not in line:
                self.assertRegex(line, r"^\s*lib(c|m|dl|rt|pthread)\.so")

    def assert_worker_is_added_by(self, root, install):
        self.gpuexp("run", self.write(CPU_FFT), "--allow-skips")
        self.assertIn("the package gpuexp-worker-fftw", self.rows()[0]["reason"])
        if not (BUILD / "gpuexp-worker-fftw").exists():
            self.skipTest("this build lacks FFTW")
        install()
        self.assertEqual(self.measure(CPU_FFT)[0]["status"], "ok")
        self.assertIn("General Public License", (root / "share/doc/gpuexp-worker-fftw/copyright").read_text())

    def test_the_debian_packages_install_side_by_side(self):
        if not shutil.which("dpkg-shlibdeps"):
            self.skipTest("there is no dpkg-shlibdeps")
        output("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        debs = {
            output("dpkg-deb", "--field", deb, "Package").strip(): deb for deb in self.folder.glob("*.deb")
        }
        root = self.folder / "usr"
        output("dpkg-deb", "--extract", debs["gpuexp"], self.folder)
        self.program = root / "bin/gpuexp"
        self.assert_runs_python()
        self.assertNotIn("fftw", output("dpkg-deb", "--field", debs["gpuexp"], "Depends"))
        self.assertEqual(
            {path.name for path in (root / "lib/gpuexp").glob("gpuexp-*.so")},
            {path.name for path in BUILD.glob("gpuexp-*.so")},
        )
        self.assert_worker_is_added_by(
            root, lambda: output("dpkg-deb", "--extract", debs["gpuexp-worker-fftw"], self.folder)
        )
        version = output("dpkg-deb", "--field", debs["gpuexp"], "Version").strip()
        needs = output("dpkg-deb", "--field", debs["gpuexp-worker-fftw"], "Depends")
        self.assertIn(f"gpuexp (= {version})", needs)
        self.assertIn("libfftw3", needs)
        # dpkg refuses a file that two packages hold.
        first, second = (
            {
                line.split()[-1]
                for line in output("dpkg-deb", "--contents", deb).splitlines()
                if line[0] != "d"
            }
            for deb in debs.values()
        )
        self.assertEqual(first & second, set())

    def test_the_tarballs_need_no_library_but_glibc(self):
        tarballs = output(SOURCE / "packaging/tarball.sh", BUILD).splitlines()
        root = self.unpack(tarballs[0])
        self.program = root / "bin/gpuexp"
        self.assertEqual(sorted(path.name for path in (root / "bin").iterdir()), ["gpuexp", "gpuexp-worker"])
        tracer = sorted((root / "lib/gpuexp").glob("gpuexp-*.so"))
        self.assertEqual(
            [path.name for path in tracer], sorted(path.name for path in BUILD.glob("gpuexp-*.so"))
        )
        self.assert_needs_only_glibc(root, self.program, root / "bin/gpuexp-worker", *tracer)
        self.assertEqual(list(root.rglob("*fftw3*")), [])
        self.assertIn("hwloc", (root / "share/doc/gpuexp/licenses/SOURCES").read_text())
        self.gpuexp("plan", "sgemm", "softmax")
        self.assert_runs_python()
        self.gpuexp(*HOST)
        self.assert_worker_is_added_by(root, lambda: self.unpack(tarballs[1]))
        self.assert_needs_only_glibc(root, root / "bin/gpuexp-worker-fftw")
        licenses = root / "share/doc/gpuexp-worker-fftw/licenses"
        self.assertIn("fftw3", (licenses / "SOURCES").read_text())
        self.assertIn("Version 2", (licenses / "GPL-2").read_text())
