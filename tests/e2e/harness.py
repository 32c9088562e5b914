"""Runs the real binary on a machine whose drivers each test chooses."""

import ctypes
import functools
import glob
import json
import os
import pty
import re
import select
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import jsonschema
import pytest

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLPROBE_BUILD", SOURCE / "build")).resolve()
CLPROBE = str(BUILD / "clprobe")
FAKE = BUILD / "tests/fake/libfake.so"
BUILDER = BUILD / "tests/hosts/builder"
CASES = SOURCE / "tests/cases"
LOGS = SOURCE / "tests/logs"
REPORTS = SOURCE / "tests/reports"
SCHEMA = json.loads((SOURCE / "data/clprobe.schema.json").read_text())
KERNEL = "__kernel void k(__global int *a) { a[0] = 1; }\n"

NOT_WITH_SANITIZERS = "Intel's compilers do not load beside the sanitizers"
if "ASAN_OPTIONS" in os.environ:
    # `clprobe targets` would load them too.
    os.environ["CLPROBE_OCLOC"] = "/absent/libocloc.so"

# Only keeps a hang from stalling the suite; no test measures time.
PATIENCE = 300

LIBRARIES = {
    "pocl": "libpocl.so.2",
    "rusticl": "libRusticlOpenCL.so.1",
    "clover": "libMesaOpenCL.so.1",
    "oclgrind": "liboclgrind-rt-icd.so",
    "ocl_icd": "libOpenCL.so.1",
    "intel_gpu": "intel-opencl/libigdrcl.so",
}
# Intel's GPU driver then offers a device that builds as the real one does, and computes nothing.
SIMULATED_INTEL_GPU = {
    "NEOReadDebugKeys": "1",
    "SetCommandStreamReceiver": "1",
    "ProductFamilyOverride": "tgllp",
    "AUBDumpCaptureFileName": "/dev/null",
}
PLACES = ["/usr/lib*", "/usr/lib/*-linux-*", "/usr/lib*/oclgrind", "/usr/local/lib"]

# The finding codes in the reports of the test under way.
REPORTED_CODES = set()


def closed(schema):
    """The published schema lets later releases add keys. This form takes only the declared ones."""
    result = dict(schema)
    for keyword in schema.keys() & {"properties", "definitions"}:
        result[keyword] = {name: closed(inner) for name, inner in schema[keyword].items()}
    for keyword in schema.keys() & {"items", "additionalProperties"}:
        if isinstance(schema[keyword], dict):
            result[keyword] = closed(schema[keyword])
    for keyword in schema.keys() & {"anyOf", "oneOf"}:
        result[keyword] = [closed(inner) for inner in schema[keyword]]
    if "properties" in schema:
        result.setdefault("additionalProperties", False)
    elif "object" in schema.get("type", "") and "additionalProperties" not in schema:
        # Only the answers to queries may leave their keys undeclared.
        result["propertyNames"] = {"pattern": "^CL_"}
    return result


VALIDATOR = jsonschema.Draft7Validator(closed(SCHEMA))


def extra_drivers():
    """CLPROBE_TEST_DRIVERS="name=library ..." replaces the three usual real drivers."""
    pairs = os.environ.get("CLPROBE_TEST_DRIVERS", "").split()
    return dict(pair.split("=", 1) for pair in pairs)


def locate_library(name):
    chosen = extra_drivers().get(name) or os.environ.get(f"CLPROBE_{name.upper()}")
    if chosen:
        return chosen
    for place in PLACES if name in LIBRARIES else []:
        for path in glob.glob(f"{place}/{LIBRARIES[name]}"):
            return path
    return None


def find_library(name):
    return locate_library(name) or pytest.skip(f"the {name} driver is not installed")


# The driver that starts soonest, for tests in which any will do.
QUICK = "oclgrind" if locate_library("oclgrind") else "pocl"
# The same, where PoCL will not do: it drops clang's notes, and writes files to build.
NOT_POCL = "oclgrind" if QUICK == "oclgrind" else "rusticl"
# In the order of their device ids.
USUAL = ["oclgrind"] * (QUICK == "oclgrind") + ["pocl", "rusticl"]


def skip_if_sanitized():
    """Intel's compilers are opened with RTLD_DEEPBIND, or need a newer libstdc++ than UBSan loads."""
    if "ASAN_OPTIONS" in os.environ:
        pytest.skip(NOT_WITH_SANITIZERS)


def need(program):
    return shutil.which(program) or pytest.skip(f"{program} is not installed")


def llvm_tool(name):
    """clang or llvm-spirv, of the oldest version that has both: they must agree on bitcode."""
    for version in range(14, 40):
        if shutil.which(f"clang-{version}") and shutil.which(f"llvm-spirv-{version}"):
            return shutil.which(f"{name}-{version}")
    pytest.skip("clang and llvm-spirv of one version are not installed")


@functools.cache
def available_targets():
    report = json.loads(subprocess.check_output([CLPROBE, "targets", "--json"]))
    return {target["id"] for target in report["targets"]}


def chips_like(typed):
    return [id for id in available_targets() if id.startswith(typed)]


@functools.cache
def clover_has_a_device():
    """Debian 13's has none."""
    with tempfile.TemporaryDirectory() as directory:
        machine = Machine(Path(directory))
        machine.register("clover", find_library("clover"))
        with machine.start("list", "--json") as process:
            return bool(devices(json.loads(process.communicate()[0])))


def check_script(script):
    """The fake aborts on a wrong line, which could pass for the crash that a test expects."""
    directive_error = ctypes.CDLL(str(FAKE)).fake_directive_error
    directive_error.restype = ctypes.c_char_p
    for line in script:
        if error := directive_error(os.fsencode(line)):
            raise ValueError(f"the fake driver refuses '{line}': {error.decode()}")


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def reject_constant(name):
    raise ValueError(f"{name} is not JSON")


def parse_report(text):
    report = json.loads(text, parse_constant=reject_constant)
    VALIDATOR.validate(report)
    REPORTED_CODES.update(finding["code"] for finding in report["findings"])
    return report


def devices(report):
    return [d for platform in report["platforms"] for d in platform["devices"]]


def driver_release(machine):
    """The major version of the first device's driver, for what differs between Debian's releases."""
    version = machine.run("info", "-d0:0", "--prop=driver_version", "--value").out
    return int(re.search(r"\d+", version)[0])


def arities(build):
    return {kernel["name"]: kernel["arity"] for kernel in build["kernels"]}


def places(entries):
    return [(entry["file"], entry["line"], entry["column"]) for entry in entries]


def findings(report, code):
    return [finding for finding in report["findings"] if finding["code"] == code]


def unwrapped(out):
    """Whether a device's line is broken depends on the name of the machine's CPU."""
    return out.replace("\n    ", "  ")


def failing_fake(machine, log, *script):
    path = machine.work / machine.write("log", log)
    machine.add_fake(f"log {path}", "fault clBuildProgram * error -11", *script)
    return machine.write("k.cl", KERNEL)


def driver_named(report, name):
    return next(d for d in report["drivers"] if d["icd"].endswith(f"/{name}.icd"))


class Machine:
    def __init__(self, directory):
        self.directory = directory
        self.driver = None
        # What every command is to build for, in place of a driver.
        self.target = None
        for name in ("vendors", "work", "tmp", "home", "lib"):
            (directory / name).mkdir()
        self.vendors = directory / "vendors"
        self.work = directory / "work"
        self.tmp = directory / "tmp"
        foreign = ("OCL_ICD_", "OPENCL_", "POCL_", "XDG_CACHE", "NO_COLOR", "CONDA_")
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(foreign)}
        self.env.update(
            OCL_ICD_VENDORS=f"{self.vendors}/",
            RUSTICL_ENABLE="llvmpipe",
            LP_CL="1",
            TMPDIR=str(self.tmp),
            HOME=str(directory / "home"),
            TERM="xterm",
        )

    def register(self, name, library):
        (self.vendors / f"{name}.icd").write_text(f"{library}\n")

    def add_real(self, name):
        if name.startswith("intel"):
            skip_if_sanitized()
        if name == "clover" and not clover_has_a_device():
            pytest.skip("Clover offers no CPU device")
        self.register(name, find_library(name))
        if name == "intel_gpu":
            self.env.update(SIMULATED_INTEL_GPU)

    def use_target(self, name):
        """Skips the test if the target's compiler is not installed."""
        if name.startswith("intel"):
            skip_if_sanitized()
        if name not in available_targets():
            pytest.skip(f"the compiler for {name} is not installed")
        self.target = self.driver = name

    def make_fake(self, *script, name="fake"):
        check_script(script)
        library = self.directory / "lib" / f"lib{name}.so"
        shutil.copy(FAKE, library)
        Path(f"{library}.conf").write_text("".join(f"{line}\n" for line in script))
        return library

    def add_fake(self, *script, name="fake"):
        library = self.make_fake(*script, name=name)
        self.register(name, library)
        return library

    def load_in_order(self, *libraries):
        """Loaders follow readdir, so the files are filled in the order that it gives."""
        for index in range(len(libraries)):
            self.register(f"driver{index}", "")
        names = os.listdir(self.vendors)
        for name, library in zip(names, libraries):
            (self.vendors / name).write_text(f"{library}\n")
        return names

    def trace(self):
        """A script line that makes a fake record its calls for calls()."""
        return f"trace {self.directory}/trace"

    def calls(self, name):
        """The process id of each recorded call of that name."""
        path = self.directory / "trace"
        lines = path.read_text().splitlines() if path.exists() else []
        return [int(line.split()[0]) for line in lines if line.endswith(f" {name}")]

    def write(self, name, content):
        path = self.work / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else os.fsencode(content))
        return name

    def start(self, *args, program=CLPROBE, **options):
        options = {
            "cwd": self.work,
            "env": self.env,
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            **options,
        }
        if self.target and program == CLPROBE:
            args = [*args, f"--target={self.target}"]
        return subprocess.Popen([program, *map(str, args)], **options)

    def run(self, *args, status=0, input=None, **options):
        """Checks the exit status, and that the output is UTF-8."""
        if input is not None:
            options["stdin"] = subprocess.PIPE
        with self.start(*args, **options) as process:
            try:
                out, err = process.communicate(input, timeout=PATIENCE)
            finally:
                process.kill()
        process.out, process.err = (out or b"").decode(), (err or b"").decode()
        assert process.returncode == status, f"{process.returncode}: {process.err[-2000:]}"
        return process

    def report(self, *args, **options):
        """Every document is validated against the closed schema."""
        return parse_report(self.run(*args, "--json", **options).out)

    def build(self, *args, **options):
        (build,) = self.report("build", *args, **options)["builds"]
        return build

    def trace_run(self, *command, directory="clprobe-trace", **options):
        """Runs `clprobe trace`. The result has the saved report too."""
        result = self.run("trace", *command, **options)
        result.report = parse_report((self.work / directory / "report.json").read_text())
        return result

    def on_terminal(self, *args):
        primary, secondary = pty.openpty()
        shown = b""
        with self.start(*args, stdout=secondary, stderr=secondary):
            os.close(secondary)
            try:
                while chunk := os.read(primary, 65536):
                    shown += chunk
            except OSError:
                pass  # Linux ends a terminal's output with EIO.
        os.close(primary)
        return shown.decode()


@contextmanager
def watching(machine, *args):
    with machine.start(*args, "--watch", "--json", bufsize=0) as process:

        def next_report():
            assert select.select([process.stdout], [], [], PATIENCE)[0], "no result came"
            return parse_report(process.stdout.readline())

        next_report.pid = process.pid
        try:
            yield next_report
        finally:
            process.terminate()


def save(machine, name, text):
    """As editors do: write elsewhere, then rename."""
    (machine.work / name).parent.mkdir(parents=True, exist_ok=True)
    os.rename(machine.work / machine.write(".draft", text), machine.work / name)
