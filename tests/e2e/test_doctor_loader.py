"""The loader, its .icd files and layers, and what clprobe itself needs of the machine."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import (
    BUILD,
    CLPROBE,
    KERNEL,
    QUICK,
    devices,
    find_library,
    need,
    parse_report,
    save,
    watching,
)
from replay import pretend_full, produces, really_full

BROKEN_LOADER = BUILD / "tests/fake/libbrokenloader.so"
USER_LAYER = BUILD / "tests/fake/libuserlayer.so"
# Advice that would blame a driver, or ask for what is there already.
BLAME = ("install", "update", ".icd.disabled")


def loader_path(name):
    if name == "new_ocl_icd":
        # conda-forge's PoCL brings it.
        return str(Path(find_library("pocl7")).parent / "libOpenCL.so.1")
    return find_library(name)


@pytest.fixture(params=["ocl_icd", "new_ocl_icd", "cuda_loader"])
def each_loader(machine, request):
    """A machine on which clprobe and other programs get the same real loader."""
    path = loader_path(request.param)
    (machine.directory / "lib/libOpenCL.so.1").symlink_to(path)
    machine.env["LD_LIBRARY_PATH"] = str(machine.directory / "lib")
    machine.add_fake("name Plain", name="plain")
    assert os.path.samefile(machine.report("list")["host"]["loader"]["path"], path)
    return machine


def assert_same_list(machine):
    plain = re.findall(r"Device #\d+: (.*)", machine.run("-l", program=need("clinfo")).out)
    report = machine.report("list")
    seen = [p for p in report["platforms"] if report["drivers"][p["driver"]]["visible"]]
    assert [device["name"] for device in devices({"platforms": seen})] == plain
    return plain


FORMS = {
    "bare": "{}",
    "newline": "{}\n",
    "blank line": "{}\n\n",
    "comment line": "{}\n# installed by hand\n",
    "unfinished line": "{}\n ",
    "two names": "{0}\n{0}\n",
    "long tail": "{}\n" + "#" * 100_000,
    "later CRLF": "{}\n\r\n",
    "NUL": "{}\0rest",
    "NUL after the line": "{}\n\0",
    "CRLF": "{}\r\n",
    "CR": "{}\r",
    "space before": " {}\n",
    "space after": "{} \n",
    "tab": "{}\t\n",
    "comment after": "{} # mine\n",
    "comment first": "# mine\n{}\n",
    "BOM": "\ufeff{}\n",
    "blank line first": "\n{}\n",
    "quoted": '"{}"\n',
}


def test_forms_of_content_are_read_as_the_loader_reads_them(each_loader):
    machine = each_loader
    for index, (name, form) in enumerate(FORMS.items()):
        library = machine.make_fake(f"name {name}", name=f"form{index}")
        (machine.vendors / f"{index}.icd").write_bytes(form.format(library).encode())
    wide = machine.make_fake("name UTF-16", name="wide")
    (machine.vendors / "wide.icd").write_bytes(f"{wide}\n".encode("utf-16"))
    listed = assert_same_list(machine)
    assert {"bare", "newline", "NUL"} <= set(listed) and "CRLF" not in listed


def test_odd_names_are_taken_as_the_loader_takes_them(each_loader):
    machine = each_loader
    for index, name in enumerate(["a #1", "a\tb", "a:b", "a\nb", "café"]):
        machine.register(index, machine.make_fake(f"name library {index}", name=name))
    machine.register("searched", machine.make_fake("name searched", name="searched").name)
    machine.register("relative", f"../lib/{machine.make_fake('name relative', name='r').name}")
    machine.register("twice", machine.add_fake("name twice", "type 4", name="once"))
    for index, name in enumerate([".icd", ".hidden.icd", "a.ICD", "a.icd.bak", "icd", "a b.icd"]):
        library = machine.make_fake(f"name file {name}", name=f"file{index}")
        (machine.vendors / name).write_text(f"{library}\n")
    target = machine.work / machine.write("target", f"{machine.make_fake('name link', name='l')}")
    (machine.vendors / "link.icd").symlink_to(target)
    (machine.vendors / "dangling.icd").symlink_to("absent")
    assert {"library 0", "searched", "relative", "link"} <= set(assert_same_list(machine))


def test_variables_are_taken_as_the_loader_takes_them(each_loader):
    machine = each_loader
    extra = machine.make_fake("name Extra", name="extra")
    machine.write("other/extra.icd", f"{extra}\n\n")
    machine.write("other/second.icd", f"{machine.make_fake('name Second', name='second')}\n")
    other = machine.work / "other"
    machine.env["OCL_ICD_FILENAMES"] = f"{machine.make_fake('name Named', name='named')}:"
    machine.env["OPENCL_VENDOR_PATH"] = str(other)
    for value in (other, f"{other}/", "other/", other / "extra.icd", "second.icd", extra, ""):
        machine.env["OCL_ICD_VENDORS"] = str(value)
        assert assert_same_list(machine)


@pytest.mark.parametrize("driver, tail", [("pocl", "\n"), ("rusticl", "# mine\n")])
@produces("icd-malformed")
def test_second_line_costs_the_device_only_under_other_loaders(replay, driver, tail):
    (replay.vendors / "a.icd").write_text(f"{find_library(driver)}\n{tail}")
    assert replay.run("list", "--root", replay.root).err == ""
    chosen = {**replay.env, "OCL_ICD_VENDORS": str(replay.vendors)}
    assert "Device #0" in replay.run("clinfo", "-l", env=chosen).out
    cuda = ("--loader", find_library("cuda_loader"))
    assert replay.first("icd-malformed", *cuda, never=["install"])["severity"] == "error"
    finding = replay.first("icd-malformed", status=0, never=["install"])
    assert finding["severity"] == "warning" and "CUDA's" in finding["message"]
    replay.apply(finding)
    assert len(devices(replay.report("list", "--root", replay.root, *cuda))) == 1


@pytest.mark.parametrize("form", [":{0}", "{0}::{0}"])
def test_empty_name_that_hangs_cudas_loader_is_no_conflict(machine, form):
    machine.add_fake("compute")
    library = machine.make_fake("compute", name="named")
    machine.env["OCL_ICD_FILENAMES"] = form.format(library)
    report = machine.report("doctor", "--loader", find_library("cuda_loader"), status=1)
    (finding,) = [finding for finding in report["findings"] if finding["severity"] != "note"]
    assert "OCL_ICD_FILENAMES is malformed, so programs can hang" in finding["message"]
    assert finding["fix"].endswith(f"{library}") and not re.search("[=:]:", finding["fix"])


@pytest.mark.parametrize(
    "fault, code",
    [
        (None, "library-missing"),
        ("fault load * abort", "driver-crashed"),
        ("fault clBuildProgram * error -11", "smoke-failed"),
    ],
)
def test_broken_driver_is_an_error_only_under_a_loader_that_loads_it(replay, fault, code):
    replay.add_real("rusticl")
    replay.env["OCL_ICD_FILENAMES"] = str(replay.make_fake(fault) if fault else "/absent/libx.so")
    finding = replay.first(code, status=0)
    assert finding["severity"] == "warning" and "this loader never loads" in finding["message"]
    finding = replay.first(code, "--loader", find_library("cuda_loader"))
    assert finding["severity"] == "error" and "never loads" not in finding["message"]


def test_fix_for_one_driver_of_a_variable_keeps_the_others(replay):
    good = replay.make_fake("compute")
    replay.env["OCL_ICD_FILENAMES"] = f"/absent/libx.so:{good}"
    finding = replay.first("library-missing", "--loader", find_library("cuda_loader"))
    assert finding["fix"] == f"export OCL_ICD_FILENAMES={good}"


@pytest.mark.parametrize(
    "call, action",
    [
        ("clGetPlatformIDs", "hang"),
        ("clGetExtensionFunctionAddress", "hang"),
        ("clGetPlatformIDs", "crash"),
        ("dlopen", "crash"),
    ],
)
@produces("loader-broken")
def test_faulty_loader_is_named_with_its_call(replay, call, action):
    replay.add_fake("compute", name="a")
    replay.add_fake("compute", name="b")
    replay.env["BROKEN_LOADER"] = f"{action} {call}"
    options = ("--loader", BROKEN_LOADER, "--timeout", 2 if action == "hang" else 100)
    said = f"{BROKEN_LOADER} {'hung' if action == 'hang' else 'crashed'} in {call}"
    assert said in replay.first("loader-broken", *options, never=BLAME)["message"]
    if action == "crash":
        shown = replay.run("doctor", "--root", replay.root, *options, status=1).out
        assert "Loader FAILED" in shown and "1 error, 0 warnings" in shown
        assert said in replay.run("list", "--root", replay.root, *options, status=4).err


def test_loader_that_does_not_open_is_traced_to_its_file(machine):
    path = shutil.copy(BROKEN_LOADER, machine.directory / "lib/libOpenCL.so.1")
    machine.env.update(LD_LIBRARY_PATH=str(path.parent), BROKEN_LOADER="crash dlopen")
    (finding,) = machine.report("doctor", status=1)["findings"]
    assert f"libOpenCL.so.1 (probably {path}) crashed in dlopen" in finding["message"]


def test_vendors_library_that_faults_as_the_loader_is_no_conflict(replay):
    library = replay.make_fake("fault clIcdGetPlatformIDsKHR * abort")
    finding = replay.first("loader-broken", "--loader", library, never=BLAME)
    assert f"{library} crashed in clGetPlatformIDs" in finding["message"]
    (same,) = replay.report("doctor", "--loader", library, status=1)["findings"]
    assert same == finding


def test_faulty_second_loader_is_a_warning(replay):
    replay.add_fake("compute")
    path = shutil.copy(BROKEN_LOADER, replay.put("usr/local/cuda/lib64/libOpenCL.so.1"))
    replay.env["BROKEN_LOADER"] = "crash clGetPlatformIDs"
    (finding,) = replay.doctor()["findings"]
    assert finding["code"] == "loader-broken" and f"other loader {path}" in finding["message"]


def through_the_dynamic_linker(replay):
    """People do so where files may not be executed. The process's own file is then the linker."""
    linker = re.search(rb"/lib[\w/-]*/ld-[\w.-]+", Path(CLPROBE).read_bytes())[0]
    return replay.write("start", b'exec %s "$@"' % linker), "--worker"


def short_of_descriptors(replay):
    return replay.write("start", 'ulimit -n 8; exec "$@"'), "Too many open files"


@pytest.mark.parametrize("hinder", [through_the_dynamic_linker, short_of_descriptors])
@produces("worker-failed")
def test_worker_that_does_not_start(replay, hinder):
    replay.add_fake("compute")
    script, reason = hinder(replay)
    program = replay.work / replay.write("run", f'#!/bin/sh\nexec sh {script} "{CLPROBE}" "$@"')
    program.chmod(0o755)
    assert reason in replay.first("worker-failed", program=program, never=BLAME)["message"]
    assert "Loader not tried" in replay.run("doctor", program=program, status=1).out
    said = replay.run("list", program=program, status=2).err
    assert "cannot start a worker process" in said and reason in said


def test_file_that_may_no_longer_be_executed(machine):
    machine.add_fake()
    program = shutil.copy(CLPROBE, machine.work)
    with machine.start("build", "-", program=program, stdin=subprocess.PIPE) as process:
        os.chmod(program, 0o644)
        said = process.communicate(KERNEL.encode())[1]
    assert process.returncode == 2 and b"worker process: Permission denied" in said


def test_layers_are_those_that_the_loader_takes(each_loader):
    machine = each_loader
    layers = {
        name: machine.make_fake(f"trace {machine.work}/{name}.loaded", name=f"layer-{name}")
        for name in ("a.lay", "b.lay", "c.LAY", "d.lay.disabled", "variable")
    }
    machine.env["OPENCL_LAYERS"] = f"{layers['variable']}:"
    machine.env["OPENCL_LAYER_PATH"] = str(machine.work / "layers")
    for name in layers.keys() - {"variable"}:
        machine.write(f"layers/{name}", f"{layers[name]}\n")
    machine.run("-l", program=need("clinfo"))
    loaded = [
        str(path) for name, path in layers.items() if (machine.work / f"{name}.loaded").exists()
    ]
    assert [layer["library"] for layer in machine.report("list")["host"]["layers"]] == loaded


@pytest.mark.parametrize("directory", ["etc/OpenCL/layers", "opt/it's mine"])
@produces("layer-broken")
def test_crashing_layer_of_a_file_is_named_among_sound_ones(replay, directory):
    if directory.startswith("etc"):
        replay.add_fake("compute")
    else:
        replay.add_real("rusticl")
        replay.env["OPENCL_LAYER_PATH"] = str(replay.root / directory)
    replay.put(f"{directory}/a.lay", f"{USER_LAYER}\n")
    bad = replay.put(
        f"{directory}/b.lay", f"{replay.make_fake('fault load * crash', name='bad')}\n"
    )
    loader = ("--loader", loader_path("new_ocl_icd"))
    vendors = {"env": {**replay.env, "OCL_ICD_VENDORS": str(replay.vendors)}}
    assert (
        f"a layer in {bad.parent}"
        in replay.run("list", "--root", replay.root, *loader, **vendors).err
    )
    finding = replay.first("layer-broken", *loader, never=[*BLAME, "a.lay"], **vendors)
    assert finding["subject"] == str(bad) and "SIGSEGV" in finding["evidence"]
    replay.apply(finding)
    assert replay.doctor(*loader, **vendors)["findings"] == []


def test_layer_that_crashes_only_in_a_build(replay):
    replay.add_fake("compute")
    harmless = replay.make_fake(name="harmless")
    replay.env.update(OPENCL_LAYERS=f"{harmless}:{USER_LAYER}", USER_LAYER_BREAKS="build")
    finding = replay.first("layer-broken", never=BLAME)
    assert str(USER_LAYER) in finding["message"] and "clBuildProgram" in finding["evidence"]
    assert finding["fix"] == f"export OPENCL_LAYERS={harmless}"


DOUBT = "a layer runs in the driver's process and may be the cause"


def add_layers(machine, fault):
    harmless = machine.make_fake(name="harmless")
    machine.env.update(OPENCL_LAYERS=f"{harmless}:{USER_LAYER}", USER_LAYER_BREAKS=fault)
    machine.write("k.cl", KERNEL)
    return harmless


def assert_layer_is_named(machine, command, status=4):
    result = machine.run(*command.split(), "--json", status=status)
    report = parse_report(result.out)
    (finding,) = report["findings"]
    assert f"the layer {USER_LAYER} in OPENCL_LAYERS breaks" in finding["message"]
    assert result.err.count(finding["message"]) == 1 and DOUBT not in result.err
    assert result.err.count("clprobe: ") == 1 and "harmless" not in result.err
    assert [driver["status"] for driver in report["drivers"]] == ["ok"]
    return report


@pytest.mark.parametrize(
    "fault, command",
    [
        ("build", "build k.cl"),
        ("build", "kernels k.cl"),
        ("build", "smoke"),
        ("refusal", "build k.cl"),
        ("refusal", "smoke"),
        ("launch", "run k.cl --global=1"),
        ("launch", "build --smoke k.cl"),
        ("query", "build k.cl"),
    ],
)
def test_layer_that_fails_after_the_listing_is_named(quick, fault, command):
    harmless = add_layers(quick, fault)
    report = assert_layer_is_named(quick, command)
    assert {entry["status"] for entry in report["builds"] + report["runs"]} == {"ok"}
    assert report["findings"][0]["fix"] == f"export OPENCL_LAYERS={harmless}"
    assert "CL_DEVICE_LOCAL_MEM_SIZE" in devices(report)[0]["properties"]


def test_layer_that_breaks_one_ability_is_named(machine):
    machine.add_real(QUICK)
    add_layers(machine, "binary")
    result = machine.run("smoke", "--all", status=4)
    assert re.search(r"^binary +works", result.out, re.M) and str(USER_LAYER) in result.err


def test_broken_layer_hides_no_error_of_the_program(pocl):
    add_layers(pocl, "build")
    pocl.write("bad.cl", "nonsense\n")
    builds = assert_layer_is_named(pocl, "build --each k.cl bad.cl", status=1)["builds"]
    assert [build["status"] for build in builds] == ["ok", "failed"]


def test_layer_is_named_although_the_driver_fails_in_its_own_way(machine):
    machine.add_fake()
    add_layers(machine, "build")
    assert assert_layer_is_named(machine, "smoke", status=1)["runs"][0]["status"] == "wrong_result"


def test_each_watched_round_names_the_layer(machine):
    machine.add_fake()
    add_layers(machine, "build")
    with watching(machine, "build", "k.cl") as next_report:
        for text in ("\n", "\n\n"):
            report = next_report()
            assert [finding["code"] for finding in report["findings"]] == ["layer-broken"]
            assert report["builds"][0]["status"] == "ok"
            save(machine, "k.cl", KERNEL + text)


def test_smoke_does_not_pass_with_a_layer_that_stops_the_listing(machine):
    machine.add_fake("compute")
    machine.env["OPENCL_LAYERS"] = str(machine.make_fake("fault load * crash", name="layer"))
    assert "liblayer.so in OPENCL_LAYERS breaks" in machine.run("smoke", status=4).err


@pytest.mark.parametrize("command", ["build k.cl", "kernels k.cl", "run k.cl", "smoke"])
def test_driver_that_also_faults_without_layers_is_blamed(machine, command):
    machine.add_fake("compute", "fault clBuildProgram * abort")
    add_layers(machine, "")
    said = machine.run(*command.split(), status=4).err
    assert "fake.icd" in said and DOUBT not in said and "breaks" not in said


def test_crash_of_the_users_kernel_is_not_laid_on_a_layer(machine):
    machine.add_fake("compute", "fault clEnqueueNDRangeKernel mine/ crash", "kernel mine")
    add_layers(machine, "")
    machine.write("k.cl", "__kernel void mine(void) {}")
    said = machine.run("run", "k.cl", "-a", "0=int:1", "-a", "1=int:1", status=4).err
    assert DOUBT in said and "breaks" not in said


@pytest.mark.parametrize("call", ["load", "clBuildProgram"])
def test_sound_layer_is_not_blamed_for_the_drivers_fault(replay, call):
    replay.add_fake("compute", f"fault {call} * abort")
    replay.env["OPENCL_LAYERS"] = str(USER_LAYER)
    codes = [finding["code"] for finding in replay.doctor(status=1)["findings"]]
    assert "driver-crashed" in codes and "layer-broken" not in codes


def test_file_that_names_a_missing_layer(replay):
    replay.add_fake("compute")
    replay.env["OCL_ICD_VENDORS"] = str(replay.vendors)
    replay.put("etc/OpenCL/layers/gone.lay", "/absent/liblayer.so\n")
    loader = ("--loader", loader_path("new_ocl_icd"))
    assert replay.first("layer-broken", *loader, status=0, never=BLAME)["severity"] == "warning"
    assert replay.doctor()["findings"] == []


def test_fix_for_a_missing_layer_keeps_the_others(replay):
    replay.add_fake("compute")
    replay.env["OPENCL_LAYERS"] = f"/absent/liblayer.so:{USER_LAYER}"
    assert replay.finding("layer-broken")["fix"] == f"export OPENCL_LAYERS={USER_LAYER}"


# Without any room PoCL fails the build, and with a little LLVM ends the process.
@pytest.mark.parametrize("fill, room", [(pretend_full, 0), (really_full, 65536)])
@produces("tmpdir-full")
def test_full_temporary_directory(replay, fill, room):
    replay.add_real("pocl")
    program = fill(replay, room)
    said = f"the temporary directory {replay.tmp} is full"
    # In an application PoCL works in its cache. It is the commands below that move that.
    finding = replay.first("tmpdir-full", program=program, status=0, never=BLAME)
    assert said in finding["message"] and finding["severity"] == "warning"
    replay.env["OCL_ICD_VENDORS"] = str(replay.vendors)
    name = replay.write("k.cl", KERNEL)
    for command in (["build", name, "--sarif", "k.sarif"], ["kernels", name], ["run", name]):
        result = replay.run(*command, program=program, status=2)
        assert said in result.err and "fail" not in result.out + result.err
    assert said in (replay.work / "k.sarif").read_text()
    assert replay.report("build", name, program=program, status=2)["builds"] == []


def test_smoke_names_a_full_directory(replay):
    replay.add_fake("fault clEnqueueNDRangeKernel * exit 1")
    replay.env["OCL_ICD_VENDORS"] = str(replay.vendors)
    assert "is full" not in replay.run("smoke", status=4).err
    program = pretend_full(replay, 0)
    assert replay.run("smoke", program=program, status=2).err.count("is full") == 1
    assert "BROKEN" not in replay.run("smoke", "--all", program=program, status=2).out
    assert replay.first("tmpdir-full", never=BLAME)["severity"] == "error"


def test_full_directory_does_not_hide_other_faults(replay):
    replay.add_real("rusticl")
    pretend_full(replay, 0)
    assert replay.first("tmpdir-full", status=0, never=BLAME)["severity"] == "warning"
    replay.add_fake("fault load * abort")
    replay.first("driver-crashed")
    replay.env["OCL_ICD_VENDORS"] = find_library("rusticl")
    assert replay.build(replay.write("k.cl", "nonsense\n"), status=1)["status"] == "failed"
