"""clprobe smoke --all."""

import json
import re
import struct

import pytest
from harness import REPORTS, SOURCE, llvm_tool

MANUAL = (SOURCE / "doc/smoke.md").read_text()
ABILITIES = re.findall(r"^\| `(\w+)` \|", MANUAL.split("| Ability |")[1], re.M)
EXTENSIONS = "cl_khr_fp64 cl_khr_fp16 cl_khr_int64_base_atomics cl_khr_3d_image_writes"


def number(code, value, form="Q"):
    return f"bytes {code:#06x} {struct.pack(form, value).hex()}"


def stamps(*times):
    return [number(0x1280 + index, time) for index, time in enumerate(times)]


# The first line for a setting counts, so a test's own lines go before these.
BOASTFUL = [
    "version OpenCL 2.1 fake",
    f"extensions {EXTENSIONS} cl_khr_subgroups",
    "text 0x102e FULL_PROFILE",
    "text 0x105b SPIR-V_1.0",
    number(0x1004, 512, "N"),  # work-items in a group
    number(0x11B0, 128, "N"),  # ... of a kernel
    number(0x100D, 64, "I"),  # address bits
    number(0x1016, 1, "I"),  # images
    number(0x1023, 32768),  # local memory
    number(0x102A, 2),  # queues with profiling
    number(0x1053, 1),  # SVM
    *stamps(0, 1, 2, 3),
]


def tried(machine, *args, status=1):
    report = machine.report("smoke", "--all", *args, status=status)
    machine.write("saved.json", json.dumps(report))
    return {run["feature"]: run for run in report["runs"] if "feature" in run}


def boast(machine, *script):
    machine.add_fake(*script, *BOASTFUL)
    return tried(machine)


def shown(machine, *args, status=1):
    return machine.run("smoke", "--from", "saved.json", *args, status=status).out


def cells(text):
    rows = [re.split(r"  +", line) for line in text.split("\n\n")[0].splitlines()]
    return {name: rest for name, *rest in rows}


def with_status(runs, status):
    return {name for name, run in runs.items() if run["status"] == status}


# What each driver does not offer, and what it fails with a plain host program too.
KNOWN = {
    "pocl": ("fp16 subgroups spirv", ""),
    "oclgrind": ("fp16 subgroups svm spirv", ""),
    "rusticl": ("fp64 fp16 atomics64 subgroups svm spirv", "profiling"),
    "intel_cpu": ("", ""),
    "nvidia": ("fp16 subgroups spirv", "printf"),
}


def check_real(machine, name):
    absent, broken = (set(words.split()) for words in KNOWN.get(name, ("", "")))
    process = machine.start("smoke", "--all", "--json")
    machine.write("saved.json", process.communicate()[0])
    report = machine.report("smoke", "--all", "--from", "saved.json", status=process.returncode)
    runs = {run["feature"]: run for run in report["runs"] if "feature" in run}
    failed = set(runs) - with_status(runs, "ok") - with_status(runs, "skipped")
    assert list(runs) == ABILITIES
    # A later version of a driver may offer more, and mend what is broken.
    assert failed <= broken and process.returncode == bool(failed)
    assert name not in KNOWN or with_status(runs, "skipped") <= absent
    return runs


def test_real_drivers(real):
    # Its checks would print a race or a wrong call in clprobe's own kernels.
    real.env.update(OCLGRIND_DATA_RACES="1", OCLGRIND_CHECK_API="1")
    runs = check_real(real, real.driver)
    assert runs["work_group"]["local"][0] >= 256
    assert real.driver != "oclgrind" or not any(run.get("output") for run in runs.values())


def test_a_driver_that_has_every_ability(machine):
    machine.add_real("intel_cpu")
    check_real(machine, "intel_cpu")


def test_every_check_fails_on_a_driver_that_does_nothing(machine):
    runs = boast(machine, "compute")
    assert list(runs) == ABILITIES and len(runs) == 16
    assert with_status(runs, "wrong_result") == set(ABILITIES)
    assert runs.pop("printf")["detail"] == "it printed nothing"
    assert "in a pause of" in runs.pop("profiling")["detail"]
    for name, run in runs.items():
        (mismatch,) = run["mismatches"]
        assert mismatch["count"] >= mismatch["total"] * 0.99, name
    table = cells(shown(machine))
    assert table.pop("ability") == ["0:0"] and table.pop("basic") == ["works"]
    assert table == {name: ["BROKEN"] for name in ABILITIES}


def test_not_offered_differs_from_not_known(machine):
    machine.add_fake("compute", "text 0x102e EMBEDDED_PROFILE", number(0x103E, 0, "I"))
    runs = tried(machine)
    for name in ("fp64", "int64", "atomics32", "svm", "spirv", "linking"):
        assert (runs[name]["status"], runs[name]["offered"]) == ("skipped", False)
    assert (runs["images"]["status"], runs["images"]["offered"]) == ("skipped", None)
    text = shown(machine)
    assert (cells(text)["fp64"], cells(text)["images"]) == (["not offered"], ["not tried"])
    assert "does not answer CL_DEVICE_IMAGE_SUPPORT" in " ".join(text.split())


def test_a_fault_costs_only_its_own_cell(machine):
    hung = ["fp64", "fp16", "int64"]
    faults = [f"fault clEnqueueNDRangeKernel check_{name} hang" for name in hung]
    faults += ["fault clEnqueueNDRangeKernel check_svm crash", "fault clGetProgramInfo * exit 0"]
    machine.add_fake(*faults, "compute", *BOASTFUL)
    runs = tried(machine, "--timeout=2")
    assert with_status(runs, "timed_out") == set(hung)
    assert with_status(runs, "crashed") == {"svm", "binary"}
    assert len(with_status(runs, "wrong_result")) == len(ABILITIES) - 5
    reasons = shown(machine, "-q")
    assert "fp64, fp16, int64: hung in clEnqueueNDRangeKernel" in reasons
    assert "svm: crashed in clEnqueueNDRangeKernel: SIGSEGV" in reasons
    assert "ability" not in reasons


def test_a_device_that_always_hangs_costs_one_timeout(machine):
    machine.add_fake("fault clFinish * hang", machine.trace(), *BOASTFUL)
    assert with_status(tried(machine, "--timeout=2"), "skipped") == set(ABILITIES)
    assert len(machine.calls("clFinish")) == 1
    assert cells(shown(machine))["basic"] == ["BROKEN"]


def test_no_check_follows_a_failure_in_the_same_process(machine):
    boast(machine, machine.trace())
    assert len(set(machine.calls("clEnqueueNDRangeKernel"))) == 1 + len(ABILITIES)


def test_a_binary_is_loaded_by_another_process(machine):
    runs = boast(machine, machine.trace(), "fault clCreateProgramWithBinary * error -42")
    assert runs["binary"]["error"] == "CL_INVALID_BINARY"
    (loader,) = machine.calls("clCreateProgramWithBinary")
    assert loader not in machine.calls("clGetProgramInfo")


def test_a_failed_build_quotes_the_log_as_text(machine):
    log = machine.work / machine.write("log", "compiling\n1:2: error: no \033[2J here\n")
    boast(machine, f"log {log}", "fault options -cl-std=CL2.0 error -11")
    text = " ".join(shown(machine).split())
    assert "subgroups, svm: CL_BUILD_PROGRAM_FAILURE from clBuildProgram" in text
    assert "1:2: error: no" in text and "\033" not in text and "compiling" not in text
    assert "compiling" in machine.run("smoke", "--from=saved.json", "-v", status=1).err


UNDERSTATING = "platform NVIDIA CUDA"


@pytest.mark.parametrize(
    "script, local",
    [
        ([], [128]),
        ([f"bytes 0x1005 {struct.pack('3N', 32, 32, 32).hex()}"], [32, 4]),
        ([UNDERSTATING], [128]),
        ([UNDERSTATING, "fault clEnqueueNDRangeKernel /512 error -54"], [128]),
    ],
)
def test_only_the_kernels_own_limit_is_a_promise(machine, script, local):
    run = boast(machine, machine.trace(), *script)["work_group"]
    # The fake fails the larger group too, so the verdict always comes from the promised one.
    assert (run["status"], run["local"]) == ("wrong_result", local)
    launches = len(machine.calls("clEnqueueNDRangeKernel"))
    assert launches == 3 + len(ABILITIES) + 1 + (UNDERSTATING in script)


@pytest.mark.parametrize(
    "times, reason",
    [
        ((0, 1, 3, 2), "end time is before its start time"),
        ((0, 0, 0, 10**15), "counted 1e+06 s for launches"),
    ],
)
def test_wrong_clocks(machine, times, reason):
    assert reason in boast(machine, *stamps(*times))["profiling"]["detail"]


def test_other_output_is_not_taken_for_the_kernels(machine):
    runs = boast(machine, "fault clEnqueueNDRangeKernel check_printf print")
    assert "noise from the driver', not 'clprobe -1 0x9e3779b1" in runs["printf"]["detail"]


def test_an_old_device_gets_only_its_own_calls(machine):
    runs = boast(machine, "version OpenCL 1.1 fake", "fault clCreateImage * crash")
    assert {"images", "image3d_writes"} <= with_status(runs, "wrong_result")
    assert with_status(runs, "skipped") == {"subgroups", "svm", "spirv", "printf", "linking"}


@pytest.mark.parametrize("bits, triple", [(32, b"spir-unknown"), (64, b"spir64-unknown")])
def test_the_spirv_module_suits_the_device(machine, bits, triple):
    boast(machine, f"save_il {machine.work}/k.spv", number(0x100D, bits, "I"))
    machine.run("-r", "k.spv", "-o", "k.bc", program=llvm_tool("llvm-spirv"))
    assert triple in (machine.work / "k.bc").read_bytes()


def test_devices_are_columns_that_fit_the_terminal(machine):
    machine.add_fake("devices 9", *BOASTFUL)
    machine.env["COLUMNS"] = "60"
    live = machine.run("smoke", "--all", status=1).out
    tried(machine)
    headings = [line.split()[1:] for line in live.splitlines() if line.startswith("ability")]
    assert len(headings) > 1 and sum(headings, []) == [f"0:{n}" for n in range(9)]
    assert live.split("\ndevice")[0] == shown(machine).split("\ndevice")[0]
    assert cells(shown(machine, "-d", "0:7"))["ability"] == ["0:7"]


def test_saved_report_does_not_pass_a_device_that_it_left_untried(machine):
    machine.add_fake("compute", "devices 2")
    machine.write("saved.json", machine.run("doctor", "-d", "0:0", "--json").out)
    untried = "the report has no smoke test of device 0:1"
    assert untried in machine.run("smoke", "--from=saved.json").err
    assert untried in machine.run("smoke", "--from=saved.json", "-d0:0", "-d0:1", status=2).err
    assert machine.run("smoke", "--from=saved.json", "-d0:0").err == ""


def test_plain_smoke_tries_no_ability_and_can_be_saved(machine):
    machine.add_fake("compute", machine.trace(), *BOASTFUL)
    machine.write("saved.json", machine.run("smoke", "--json").out)
    assert "vecadd of 10007" in shown(machine, status=0)
    assert len(machine.calls("clEnqueueNDRangeKernel")) == 3
    for args in (["--all", "--from=saved.json"], ["--from", REPORTS / "format1-nvidia.json"]):
        assert "has no such results" in machine.run("smoke", *args, status=2).err
    assert "--from loads none" in machine.run("smoke", "--from=x", "--size=9", status=2).err


def test_refused_size_is_not_tried(pocl):
    pocl.add_fake("compute", number(0x1010, 4096), name="small")
    text = pocl.run("smoke", "--all", "--size=1025", status=2).out
    assert sorted(cell.split(" (")[0] for cell in cells(text)["basic"]) == ["not tried", "works"]
    assert "basic: not tried: --size is more than" in text and "BROKEN" not in text


@pytest.mark.parametrize("junk", [None, "x", -1, 1e300, [], [[None]], {"x": {}}])
def test_damaged_runs_are_shown_as_failures(machine, junk):
    machine.add_fake("compute 1")
    report = machine.report("smoke", status=1)
    wrong = report["runs"][0]
    mismatch = wrong["mismatches"][0]
    ruined = {key: junk for key in [*wrong, "offered", "sweep", "unguarded", "diagnostics"]}
    ruined |= {"device": wrong["device"], "size": 1}
    parts = [junk, {key: junk for key in mismatch}, mismatch | {"first": [junk], "worst": [junk]}]
    report["runs"] = [junk, ruined, wrong | {"mismatches": parts, "overruns": [junk]}]
    machine.write("saved.json", json.dumps(report))
    assert re.match(r"0:0 +failed", shown(machine))
    report["runs"] += [run | {"feature": "fp64"} for run in reversed(report["runs"][1:])]
    machine.write("saved.json", json.dumps(report))
    assert cells(shown(machine))["fp64"] == ["BROKEN"]
