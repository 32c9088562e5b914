"""--when and --options-on: what they leave out is never left out in silence."""

import json
import os
import shutil
import tempfile
from pathlib import Path

import pytest
from harness import CASES, CLPROBE, KERNEL, REPORTS, Machine, findings

DEFAULTS = CASES / "defaults"
NOT_C = DEFAULTS / "not_c.cl"
WHO = DEFAULTS / "who.cl"


def statuses(report):
    return [build["status"] for build in report["builds"]]


@pytest.mark.produces("nothing-built")
def test_run_in_which_every_build_is_skipped(pocl):
    args = NOT_C, "--when", "cl_nv_pragma_unroll"
    report = pocl.report("build", *args, "--sarif", "s", status=3)
    assert statuses(report) == ["skipped"]
    (result,) = json.loads((pocl.work / "s").read_text())["runs"][0]["results"]
    assert result["level"] == "error" and "needs cl_nv_pragma_unroll" in result["message"]["text"]
    assert (
        "every build is skipped (needs cl_nv_pragma_unroll)" in pocl.run(*args, "-q", status=3).err
    )


def test_manifest_in_which_every_build_is_skipped(machine):
    machine.add_fake("extensions cl_khr_icd")
    machine.write("k.cl", KERNEL)
    machine.write("clprobe.manifest", "k.cl --when fp16\nk.cl -DX --when fp64\n")
    assert "(needs fp16; needs fp64)" in machine.run("kernels", "-q", status=3).err
    machine.write("clprobe.manifest", "k.cl --when fp16\nk.cl\n")
    assert not findings(machine.report("build"), "nothing-built")


@pytest.mark.parametrize(
    "target, condition",
    [
        ("nvidia", "global_mem_size>=1GiB"),
        ("nvidia", "max_compute_units<4"),
        ("amd:gfx1030", "max_clock_frequency>1000"),
        ("cl3.0", "driver_version>=2"),
    ],
)
def test_condition_that_a_target_cannot_decide(machine, target, condition):
    machine.use_target(target)
    assert machine.build(NOT_C, "--when", condition, status=1)["status"] == "failed"


@pytest.mark.parametrize(
    "target, condition",
    [
        ("nvidia", "fp16"),
        ("nvidia", "wavefront_width_amd=64"),
        ("cl1.2", "svm"),
        ("cl3.0", "images"),
    ],
)
def test_condition_that_a_target_is_known_to_fail(machine, target, condition):
    machine.use_target(target)
    assert machine.build(NOT_C, "--when", condition, status=3)["detail"] == f"needs {condition}"


def test_condition_whose_query_the_driver_refuses(machine):
    machine.add_fake("fault clGetDeviceInfo 0x101f error -30")
    build = machine.build(machine.write("k.cl", KERNEL), "--when", "global_mem_size>=1000GiB")
    assert build["status"] == "ok"


@pytest.mark.parametrize(
    "typed, meant",
    [
        ("cl_khr_fp46", "cl_khr_fp64"),
        ("cl_khr_fp61", "cl_khr_fp16"),
        ("CL_KHR_SUBGROUP", "cl_khr_subgroups"),
        ("__opencl_c_pipe", "__opencl_c_pipes"),
        ("cl_acme_lazer", "cl_acme_laser"),
    ],
)
def test_misspelt_extension(machine, typed, meant):
    machine.add_fake("extensions cl_acme_laser")
    suggestion = f"did you mean '{meant}'?"
    assert suggestion in machine.run(NOT_C, "--when", typed, status=2).err
    assert suggestion in machine.run("require", typed, status=2).err
    machine.write("clprobe.manifest", f"{WHO}\n{WHO} --when {typed}\n")
    assert "clprobe.manifest:2: --when" in machine.run("build", status=2).err


def test_names_that_are_no_slips(machine):
    machine.add_fake("extensions cl_khr_fp64 cl_khr_fp32")
    machine.write("k.cl", KERNEL)
    names = "cl_khr_fp32,CL_KHR_FP64,cl_khr_fp16,cl_intel_subgroups_char,cl_acme_laser"
    machine.write("clprobe.manifest", f"k.cl --when {{{names}}}\n")
    assert statuses(machine.report("build")) == ["ok"] * 2 + ["skipped"] * 3
    machine.run("require", "Cl_Khr_Fp64")
    machine.run("require", "cl_khr_fp16", status=1)


@pytest.mark.parametrize(
    "target, name",
    [
        ("nvidia", "nvidia"),
        ("nvidia", "CUDA"),
        ("cl1.2", "cl1.2"),
        ("amd:gfx1030", "amd:gfx1030"),
        ("amd:gfx1030", "AMD"),
        ("intel:tgllp", "intel:tgllp"),
    ],
)
def test_options_on_a_target(machine, target, name):
    machine.use_target(target)
    assert not machine.run(WHO, "--options-on", f"{name}=-DWHO=1").err


def test_options_on_one_chip_only(machine):
    machine.use_target("amd:gfx1030")
    args = WHO, "--target=amd:gfx900", "--options-on", "amd:gfx1030=-DWHO=1"
    builds = machine.report("build", *args, status=1)["builds"]
    assert {b["device"]: b["status"] for b in builds} == {
        "amd:gfx900": "failed",
        "amd:gfx1030": "ok",
    }


@pytest.mark.parametrize("name", ["pocl", "Portable"])
def test_options_on_a_saved_device(clang, name):
    saved, device = next(
        (path, platform["devices"][0]["id"])
        for path in sorted(REPORTS.glob("*.json"))
        for platform in json.loads(path.read_text())["platforms"]
        if platform["name"].startswith("Portable")
    )
    clang.run(WHO, f"--target={saved}:{device}", "--options-on", f"{name}=-DWHO=1")


def test_options_on_nothing(machine):
    machine.add_fake("platform One", name="one")
    machine.add_fake("platform Two", name="two")
    machine.write("k.cl", KERNEL)
    machine.write("clprobe.manifest", "k.cl -DN={1,2} --options-on nvidai=-w --options-on two=-w\n")
    (warning,) = machine.run("build", "-q").err.splitlines()
    assert "'nvidai' matches no" in warning


@pytest.mark.parametrize(
    "pattern, mode", [("tree/*/*.cl", 0), ("tree/*/k.cl", 0), ("tree/*/*/../*.cl", 0o444)]
)
def test_wildcard_in_a_directory_that_cannot_be_read(pattern, mode):
    # Root may open anything, so this runs as another user, who must reach the program.
    user = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as directory:
        os.chmod(directory, 0o755)
        machine = Machine(Path(directory))
        machine.tmp.chmod(0o777)
        for name in ("open", "shut"):
            machine.write(f"tree/{name}/k.cl", KERNEL)
            machine.write(f"tree/{name}/sub/notes", "")
        machine.write("clprobe.manifest", f"{pattern} --each\n")
        (machine.work / "tree/shut").chmod(mode)
        program = shutil.copy(CLPROBE, directory)
        said = machine.run("build", program=program, status=2, **user).err
    assert "cannot read the directory tree/shut: Permission denied" in said
