"""trace sees an application through every loader, and changes none of its platforms."""

import os
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from harness import BUILD, BUILDER, KERNEL, arities, find_library, wait_until

# CLPROBE_KHRONOS_LOADER puts a build of the real one in place of the stand-in.
KHRONOS = os.environ.get("CLPROBE_KHRONOS_LOADER", BUILD / "tests/fake/libkhronos.so")
LOADERS = ["ocl_icd", "ocl_icd-no-layers", "cuda", "khronos", "khronos-no-layers"]
RUN = ["text", "kernel void k(global int *a) { *a = 7; }", "build", "", "launch", "1"]


def use_loader(machine, name, *changes):
    """Without its variable, ocl-icd is like its versions before 2.3."""
    kind = name.removesuffix("-no-layers")
    path = KHRONOS if kind == "khronos" else find_library(kind.replace("cuda", "cuda_loader"))
    data = Path(path).read_bytes()
    for old, new in [*changes, *[(b"OPENCL_LAYER", b"OPENCL_UNSET")] * (kind != name)]:
        assert old in data
        data = data.replace(old, new)
    (machine.directory / "lib/libOpenCL.so.1").write_bytes(data)
    machine.env["LD_LIBRARY_PATH"] = str(machine.directory / "lib")


def summary(result):
    return " ".join(result.err.split())


def check_run(machine):
    result = machine.trace_run(BUILDER, *RUN)
    assert result.out == "0\n7\n" and result.report["trace"]["loaders"] == 1
    assert [(b["count"], arities(b)) for b in result.report["builds"]] == [(1, {"k": 1})]


@pytest.mark.parametrize("loader", LOADERS)
def test_every_loader(real, loader):
    use_loader(real, loader)
    check_run(real)


@pytest.mark.parametrize("loader", LOADERS)
def test_loader_that_is_opened_at_run_time(quick, loader):
    use_loader(quick, loader)
    host = [sys.executable, Path(__file__).with_name("plain_host.py")]
    result = quick.trace_run(*host, input=b'["", "%s"]\n' % quick.write("k.cl", KERNEL).encode())
    assert result.out == '{"k": 1}\n' and result.report["builds"][0]["count"] == 1


@pytest.mark.parametrize("loader", LOADERS)
def test_driver_of_icd_2(machine, loader):
    machine.add_real("pocl7")
    use_loader(machine, loader)
    check_run(machine)


@pytest.mark.parametrize("loader", ["khronos", "khronos-no-layers"])
@pytest.mark.parametrize("first", [["icd2"], []], ids=["icd2", "beside-an-older-one"])
def test_driver_whose_own_table_is_empty(machine, loader, first):
    use_loader(machine, loader)
    one = machine.make_fake("platform one", *first, name="one")
    machine.env["OCL_ICD_FILENAMES"] = f"{one}:{machine.make_fake('platform two', 'icd2')}"
    result = machine.trace_run(BUILDER, "platforms", "text", KERNEL, "build", "")
    assert result.out == "one\ntwo\n0\n" and result.report["builds"][0]["status"] == "ok"


@pytest.mark.parametrize("loader", ["cuda", "khronos", "khronos-no-layers"])
@pytest.mark.parametrize("count", [1, 3])
def test_children_see_the_same_platforms(machine, loader, count):
    """CUDA's loader cuts the variable that is these drivers' only registration."""
    use_loader(machine, loader)
    fakes = [machine.make_fake(f"platform p{n}", name=f"p{n}") for n in range(count)]
    machine.env["OCL_ICD_FILENAMES"] = ":".join(map(str, fakes))
    steps = ["platforms", "text", KERNEL, "build", ""]
    for _ in range(2):
        steps = [*steps[:5], "system", shlex.join([str(BUILDER), *steps])]
    result = machine.trace_run(BUILDER, *steps)
    assert result.out == machine.run(*steps, program=BUILDER).out and result.out.count("p0") == 3
    assert [build["count"] for build in result.report["builds"]] == [3]


@pytest.mark.parametrize("loader", LOADERS)
def test_process_that_outlives_the_trace_keeps_its_platforms(machine, loader):
    use_loader(machine, loader)
    machine.add_fake("platform still here")
    script = '(until [ -e go ]; do sleep 0.05; done; "$0" platforms; touch done) >out 2>/dev/null &'
    machine.trace_run("sh", "-c", script, BUILDER)
    machine.write("go", "")
    wait_until((machine.work / "done").exists)
    assert (machine.work / "out").read_text() == "still here\n"


@pytest.mark.skipif("CLPROBE_KHRONOS_LOADER" in os.environ, reason="it needs the stand-in's path")
def test_loader_still_searches_its_own_path(machine):
    use_loader(machine, "khronos")
    (machine.directory / "lib/own").mkdir()
    shutil.move(machine.make_fake(), machine.directory / "lib/own")
    machine.register("fake", "libfake.so")
    assert machine.trace_run(BUILDER, "text", "", "build", "").out == "0\n"


def test_command_that_sets_its_own_layers(quick):
    result = quick.trace_run("env", "OPENCL_LAYERS=", BUILDER, *RUN)
    assert result.report["builds"][0]["status"] == "ok"


def test_loader_that_cannot_be_hooked_is_named(quick):
    use_loader(quick, "khronos", (b"clInitLayerWithProperties", b"clInitLayerOfALaterDecade"))
    result = quick.trace_run(BUILDER, *RUN)
    loader = quick.directory / "lib/libOpenCL.so.1"
    assert result.out == "0\n7\n" and f"could not hook the loader {loader}," in summary(result)
    assert "no OpenCL call" not in result.err and "built nothing" not in result.err
    assert len(result.report["trace"]["unhooked_loaders"]) == 1


@pytest.mark.parametrize("loader", LOADERS)
def test_each_failed_driver_is_explained(machine, loader):
    use_loader(machine, loader)
    machine.register("absent", "libabsent.so")
    machine.register("other", "libm.so.6")
    machine.add_fake("fault clIcdGetPlatformIDsKHR * error -1001")
    result = machine.trace_run(BUILDER, status=3)
    drivers = result.report["trace"]["failed_drivers"]
    assert {Path(d["library"]).name: d["detail"].split(": ")[-1] for d in drivers} == {
        "libabsent.so": "No such file or directory",
        "libm.so.6": "it lacks clIcdGetPlatformIDsKHR, so it is no driver that a loader can use",
        "libfake.so": "it loads, but offers no platform (status -1001)",
    }
    assert "the command found no OpenCL platform" in summary(result)
    assert all(driver["detail"] in result.err for driver in drivers)
    assert "no OpenCL call" not in result.err and "no device" not in result.err


@pytest.mark.parametrize("loader", LOADERS)
def test_driver_that_fails_only_in_that_process(pocl, loader):
    use_loader(pocl, loader)
    bundled = pocl.work / pocl.write("bundle/libstdc++.so.6", "broken")
    path = f"LD_LIBRARY_PATH={bundled.parent}:{pocl.env['LD_LIBRARY_PATH']}"
    result = pocl.trace_run("env", path, BUILDER, status=3)
    assert f"{find_library('pocl')}: {bundled}: file too short" in result.err


def test_silence_is_explained(machine):
    assert "no OpenCL call was seen" in machine.trace_run("true").err
    assert "found no OpenCL platform" in machine.trace_run(BUILDER, status=3).err
    machine.add_fake()
    assert "built nothing. Saved" in summary(machine.trace_run(BUILDER))
    assert machine.trace_run("-q", BUILDER).err == ""
    machine.add_fake("devices 0")
    assert "may have found no device" in summary(machine.trace_run(BUILDER, status=3))
