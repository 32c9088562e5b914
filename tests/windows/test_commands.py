"""Each command on PoCL, through the forwarding driver."""

import json
import os
import shutil
import zipfile

import pytest
from harness import BUILD, KERNEL, REPORTS, SOURCE, arities, devices, places, save, watching
from links import broken_links

SAXPY = SOURCE / "data/examples/saxpy.cl"


def test_list_info_require_and_diff(pocl):
    listing = pocl.run("list").out
    assert listing.startswith("0:0  CPU") and listing.endswith("Portable Computing Language\n")
    report = pocl.report("info")
    (device,) = devices(report)
    assert device["properties"]["CL_DEVICE_ADDRESS_BITS"] == 64
    assert pocl.run("require", "type=cpu", "fp64").out == "0:0\n"
    pocl.run("require", "type=gpu", status=1)
    pocl.write("a.json", json.dumps(report))
    device["properties"]["CL_DEVICE_ADDRESS_BITS"] = 32
    pocl.write("b.json", json.dumps(report).encode("utf-16"))
    assert "CL_DEVICE_ADDRESS_BITS" in pocl.run("diff", "*.json", status=1).out


def test_root_is_refused(machine):
    assert "does not work on Windows" in machine.run("doctor", "--root", ".", status=2).err


def test_report_from_linux(machine):
    assert "H200" in machine.run("list", "--from", REPORTS / "format1-nvidia.json").out


def test_clinfo_also_under_its_own_name(pocl):
    shutil.copy(BUILD / "clprobe.exe", pocl.work / "CLINFO.EXE")
    listing = pocl.run("-l", program="CLINFO.EXE").out
    assert listing.startswith("Platform #0: Portable Computing Language\n")
    # Wine hides cl_khr_icd, and clinfo then calls a platform by its number.
    assert "Success [P0]" in pocl.run("clinfo").out
    assert "[P0/0]    CL_DEVICE_NAME" in pocl.run("clinfo", "--raw").out


def test_build_from_standard_input_and_kernels(pocl):
    build = pocl.build("-", input=b"// \x1a\r\n" + KERNEL.encode() + b"int x = y;", status=1)
    assert places(build["diagnostics"])[0][1] == 3
    assert "saxpy(float a, __global const float *x" in pocl.run("kernels", SAXPY).out


def test_watch(pocl):
    pocl.write(r"inc\a.h", "")
    pocl.write("k.cl", '#include "a.h"\n' + KERNEL)
    with watching(pocl, "build", "k.cl", "-I", "inc") as next_report:
        assert next_report()["builds"][0]["status"] == "ok"
        save(pocl, "inc/a.h", "#error now\n")
        assert next_report()["builds"][0]["diagnostics"][0]["message"] == "now"


def test_run_with_files(pocl):
    """The numbers' bytes are a line feed, Ctrl-Z and a carriage return."""
    pocl.write(
        "k.cl", '__kernel void k(__global uchar *a) { a[get_global_id(0)] += 0; printf("hi"); }'
    )
    pocl.write(r"data\in.raw", b"\n\x1a\r\n")
    result = pocl.run("run", "k.cl", "-a", r"a=@data\in.raw", "--save", r"a=data\out.raw")
    assert (pocl.work / "data/out.raw").read_bytes() == b"\n\x1a\r\n" and "hihihihi" in result.out
    values = ["-a", "a=0.5", "-a", "x=iota:3", "-a", "y=1e-3,-0,inf", "--print", "y"]
    assert "0.001 0.5 Infinity" in pocl.run("run", SAXPY, *values).out


def test_smoke_and_doctor(pocl):
    report = pocl.report("doctor")
    assert report["findings"] == []
    runs = pocl.report("smoke")["runs"]
    assert [(run["kernel"], run["status"]) for run in runs] == [
        ("vecadd", "ok"),
        ("bytes", "ok"),
        ("grid", "ok"),
    ]


def test_recording_from_linux_replays(pocl):
    launches = pocl.report("replay", SOURCE / "tests/traces/1.2")["launches"]
    assert launches and {launch["status"] for launch in launches} <= {"same", "rounding"}


@pytest.mark.parametrize("target", ["cl1.2", "nvidia"])
def test_target_with_clang(machine, target):
    machine.use_target(target)
    machine.write(r"inc\a.h", "#warning here\n")
    machine.write("k.cl", '#define NAME "a.h"\n#include NAME\n' + KERNEL)
    build = machine.build("k.cl", "-I", "inc", "--depfile", "k.d", "--sarif", "k.sarif")
    assert arities(build) == {"k": 1} and places(build["diagnostics"]) == [("inc/a.h", 1, 2)]
    assert "inc/a.h" in (machine.work / "k.d").read_text() and not build["hints"]


@pytest.mark.parametrize("target, library", [("amd", "amd_comgr"), ("intel", "ocloc64.dll")])
def test_target_without_its_compiler(machine, target, library):
    result = machine.run("build", machine.write("k.cl", KERNEL), "--target", target, status=3)
    assert library in result.err and "Debian" not in result.err


def test_console_gets_colours_and_any_script(machine):
    """Wine's console shows an escape as a character, and so cannot show the colour itself."""
    machine.write("ядро.cl", KERNEL)
    assert "ядро.cl" in machine.on_terminal("kernels", "--scan", "ядро.cl")
    assert "[1;31m" in machine.on_terminal("no-such-command")
    assert "[1;31m" not in machine.run("no-such-command", status=2).err


def test_zip_is_whole_and_the_program_needs_nothing_else(machine):
    (archive,) = BUILD.glob("clprobe-*-windows.zip")
    zipfile.ZipFile(archive).extractall(machine.work)
    top = machine.work / archive.stem
    assert not broken_links(top.rglob("*.md")) and "libuv.txt" in os.listdir(top / "licences")
    (top / "clprobe.exe").rename(machine.work / "clprobe.exe")
    machine.add_fake("compute")
    assert "ok" in machine.run("smoke", program="clprobe.exe").out
