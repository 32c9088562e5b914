"""Each finding, on replayed machines and on real drivers."""

import json
import os
import re
import shutil
import struct
from pathlib import Path

import pytest
from harness import BUILD, SCHEMA, SOURCE, USUAL, devices, find_library, findings, skip_if_sanitized
from replay import GPU, produces, remedy

CODES = SCHEMA["definitions"]["finding"]["properties"]["code"]["enum"]


def test_healthy_machine_exits_0_and_changes_only_in_its_caches(three):
    def files():
        return sorted(path for path in three.directory.rglob("*") if ".cache" not in path.parts)

    before = files()
    result = three.run("doctor")
    assert len(re.findall(r"^\w+\.icd( +ok){6}$", result.out, re.M)) == len(USUAL)
    assert re.search(r"^No problems found\. 'clprobe smoke --all' .*\n\Z", result.out, re.M)
    assert "Together ok" in result.out and files() == before


def test_no_all_clear_when_no_device_matches(replay):
    replay.add_fake("compute")
    said = replay.run("doctor", "--root", replay.root, "-d", "nosuch", status=3).out
    assert said.endswith("No device matches -d, and nothing here says why.\n")


def test_every_code_is_documented():
    manual = (SOURCE / "doc/doctor.md").read_text()
    assert sorted(re.findall(r"^## `([a-z-]+)`", manual, re.M)) == sorted(CODES)


def test_every_code_has_a_test_that_must_produce_it():
    tests = "".join(path.read_text() for path in Path(__file__).parents[1].glob("*/test_*.py"))
    assert set(re.findall(r'produces\("([a-z-]+)"\)', tests)) == set(CODES)


@pytest.mark.parametrize(
    "release, command",
    [
        ("ID=debian", "apt install ocl-icd-libopencl1"),
        ('ID="rocky"\nID_LIKE="rhel centos fedora"', "dnf install ocl-icd"),
        ("ID=manjaro\nID_LIKE=arch", "pacman -S ocl-icd"),
        ("ID=other", "Install an OpenCL ICD loader, such as ocl-icd."),
    ],
)
@produces("no-loader")
def test_no_loader(replay, release, command):
    replay.put("etc/os-release", release)
    assert command in remedy(replay.finding("no-loader", "--loader", "/absent.so", status=1))


def test_loader_that_is_installed_is_not_advised(replay):
    shutil.copy(find_library("ocl_icd"), replay.put("usr/lib64/libOpenCL.so.1"))
    finding = replay.first("no-loader", "--loader", "/absent.so", never=["apt ", "ocl-icd"])
    assert "usr/lib64/libOpenCL.so.1" in finding["advice"]


@produces("no-drivers")
def test_no_drivers(replay):
    assert replay.finding("no-drivers", status=1)["fix"].endswith("apt install pocl-opencl-icd")


@pytest.mark.parametrize(
    "form, where",
    [
        ("{}\r\n", "(0x0d) is a carriage return"),
        ("{} \n", "(0x20) is a stray space"),
        (" {}\n", "byte 0 (0x20)"),
        ("\ufeff{}\n", "byte 0 (0xef) starts a byte order mark"),
        ("# driver\n{}\n", "byte 0 (0x23) is the start of a comment"),
        ("\n{}\n", "its first line is empty"),
    ],
)
@produces("icd-malformed")
def test_malformed_icd_and_its_fix(replay, form, where):
    library = replay.make_fake("compute", name="it's odd")
    (replay.vendors / "a b.icd").write_bytes(form.format(library).encode())
    finding = replay.finding("icd-malformed", status=1)
    assert where in finding["message"]
    assert where in replay.run("list", "--root", replay.root, status=3).err
    replay.apply(finding)
    assert replay.doctor()["findings"] == []


def test_icd_that_would_hang_a_loader(replay):
    replay.add_fake("compute")
    os.mkfifo(replay.vendors / "pipe.icd")
    (replay.vendors / "empty.icd").touch()
    replay.register("loader", "libOpenCL.so.1")
    report = replay.doctor(status=1)
    assert len(findings(report, "icd-malformed")) == 2 and len(devices(report)) == 1
    assert "the ICD loader itself" in findings(report, "not-a-driver")[0]["message"]


@pytest.mark.parametrize("path", ["etc/OpenCL/vendors/x.ICD", "usr/share/OpenCL/vendors/x.icd"])
@produces("icd-ignored")
def test_ignored_icd_and_its_fix(replay, path):
    replay.put(path, f"{replay.make_fake('compute')}\n")
    cause, symptom = replay.doctor(status=1)["findings"]
    assert (cause["code"], cause["severity"]) == ("icd-ignored", "error")
    assert (symptom["code"], symptom["severity"]) == ("no-drivers", "note")
    assert symptom["explained_by"] == "icd-ignored" and remedy(symptom) == " "
    replay.apply(cause)
    assert replay.doctor()["findings"] == []


@produces("library-missing")
def test_missing_library(replay):
    replay.register("intel", "/absent/libigdrcl.so")
    assert "intel-opencl-icd" in replay.finding("library-missing", status=1)["fix"]


def patch(library, old, new):
    library.write_bytes(library.read_bytes().replace(old, new, 1))


@produces("dependency-missing")
def test_missing_dependency(replay):
    patch(replay.add_fake(), b"libc.so.6", b"libq.so.6")
    assert "needs libq.so.6" in replay.finding("dependency-missing", status=1)["message"]


@produces("wrong-architecture")
def test_wrong_architecture_is_harmless_beside_its_twin(replay):
    library = replay.make_fake("compute")
    narrow = replay.put("usr/lib32/libfake.so")
    shutil.copy(library, narrow)
    patch(narrow, b"\x7fELF\x02", b"\x7fELF\x01")
    replay.register("narrow", narrow)
    assert replay.finding("wrong-architecture", status=1)["severity"] == "error"
    replay.register("wide", library)
    assert replay.finding("wrong-architecture")["severity"] == "note"


@produces("not-a-driver")
def test_not_a_driver_and_its_fix(replay):
    replay.add_fake("compute")
    replay.register("maths", "libm.so.6")
    replay.apply(replay.finding("not-a-driver", status=1))
    assert replay.finding("icd-ignored")["severity"] == "note"


@pytest.mark.parametrize(
    "action, code",
    [
        pytest.param("abort", "driver-crashed", marks=produces("driver-crashed")),
        pytest.param("hang", "driver-hung", marks=produces("driver-hung")),
    ],
)
def test_faulty_driver(replay, action, code):
    replay.add_fake("compute", name="good")
    replay.add_fake(f"fault load * {action}")
    assert "fake.icd" in replay.finding(code, "--timeout", "2", status=1)["message"]
    assert replay.finding(code, "--timeout", "2", "-d", "good")["severity"] == "warning"


@pytest.mark.parametrize(
    "line, code",
    [
        pytest.param(
            "fault clIcdGetPlatformIDsKHR * error -1001",
            "no-platforms",
            marks=produces("no-platforms"),
        ),
        pytest.param("devices 0", "no-devices", marks=produces("no-devices")),
    ],
)
def test_driver_without_hardware_is_a_note(replay, line, code):
    replay.add_fake(line)
    assert findings(replay.doctor(status=1), "no-devices")[0]["severity"] == "error"
    replay.add_fake("compute", name="good")
    assert replay.finding(code)["severity"] == "note"


@pytest.mark.parametrize("value", [None, "1"])
@produces("rusticl-disabled")
def test_rusticl_disabled(replay, value):
    replay.add_real("rusticl")
    replay.env.pop("RUSTICL_ENABLE")
    replay.env.update({"RUSTICL_ENABLE": value} if value else {})
    assert replay.finding("rusticl-disabled", status=1)["fix"] == "export RUSTICL_ENABLE=llvmpipe"
    assert "RUSTICL_ENABLE" in replay.run("list", "--root", replay.root, status=3).err


@produces("duplicate-driver")
def test_duplicate_driver(replay):
    replay.register("again", replay.add_fake("compute"))
    assert len(devices(replay.doctor())) == 2
    replay.apply(replay.finding("duplicate-driver"))
    assert replay.doctor()["findings"] == []


@pytest.mark.parametrize("file, link", [("a", "b"), ("b", "a")])
def test_of_a_file_and_a_link_to_it_the_link_is_set_aside(replay, file, link):
    replay.add_fake("compute", name=file)
    (replay.vendors / f"{link}.icd").symlink_to(f"{file}.icd")
    replay.apply(replay.finding("duplicate-driver"))
    assert len(devices(replay.doctor())) == 1


def add_installation(replay, name, version, *script):
    (replay.directory / "lib" / name).mkdir()
    library = replay.directory / "lib" / name / "libamdocl64.so"
    shutil.copy(replay.make_fake(), library)
    lines = [*GPU, "name gfx1030", f"text 0x102d {version}", *script]
    Path(f"{library}.conf").write_text("".join(f"{line}\n" for line in lines))
    replay.register(name, library)
    return str(library)


def at_bus(bus):
    return "extensions cl_khr_pci_bus_info", f"bytes 0x410f {struct.pack('4I', 0, bus, 0, 0).hex()}"


def in_nvidia_domain(domain):
    answers = {0x4008: 3, 0x4009: 0, 0x400A: domain}
    lines = (f"bytes {code:#x} {struct.pack('I', value).hex()}" for code, value in answers.items())
    return "extensions cl_nv_device_attribute_query", *lines


@pytest.mark.parametrize("script", [(), ("devices 2",), at_bus(3), in_nvidia_domain(1)])
@pytest.mark.parametrize("old, new", [("a", "b"), ("b", "a")])
def test_two_installations_that_offer_one_gpu(replay, script, old, new):
    releases = {old: "3581.0 (HSA1.1,LC)", new: "3625.0 (HSA1.1,LC)"}
    libraries = [add_installation(replay, *each, *script) for each in releases.items()]
    finding = replay.first("duplicate-driver", status=0, never=["apt", f"{new}.icd.disabled"])
    assert all(library in finding["message"] for library in libraries)
    replay.apply(finding)
    assert replay.doctor()["findings"] == []


def test_newer_rocm_is_kept_although_its_build_number_is_lower(replay):
    add_installation(replay, "rocm-6.2.2", "3625.0 (HSA1.1,LC)")
    add_installation(replay, "rocm-7.1.0", "3581.0 (HSA1.1,LC)")
    assert "rocm-6.2.2.icd.disabled" in replay.first("duplicate-driver", status=0)["fix"]


@pytest.mark.parametrize(
    "first, second",
    [
        (at_bus(3), at_bus(4)),
        (at_bus(3), (*at_bus(3), "platform Another")),
        (in_nvidia_domain(1), in_nvidia_domain(2)),
    ],
)
def test_another_gpu_or_another_maker_is_no_duplicate(replay, first, second):
    add_installation(replay, "a", 5.7, *first)
    add_installation(replay, "b", 6.2, *second)
    assert replay.doctor()["findings"] == []


@pytest.mark.parametrize("action, loss", [("error -1", "(Victim)"), ("abort", "every device")])
@produces("driver-conflict")
def test_conflict_names_the_pair(replay, action, loss):
    names = replay.load_in_order(
        replay.make_fake("compute", "platform A", name="a"),
        replay.make_fake("compute", "platform B", "marks BULLY", name="b"),
        replay.make_fake(
            "compute", "name Victim", "fears BULLY", f"fault clGetDeviceIDs afraid {action}"
        ),
    )
    message = replay.finding("driver-conflict", status=1)["message"]
    assert [name in message for name in names] == [False, True, True] and loss in message


@pytest.mark.parametrize("action, said", [("abort", "SIGABRT"), ("error -11", "CL_BUILD_PROGRAM")])
def test_conflict_that_shows_only_in_a_build(replay, action, said):
    names = replay.load_in_order(
        replay.make_fake(
            "compute", "name Victim", "fears BULLY", f"fault clBuildProgram afraid {action}"
        ),
        replay.make_fake("compute", "platform A", name="a"),
        replay.make_fake("devices 0", "platform B", "marks BULLY", name="b"),
    )
    message = replay.first("driver-conflict")["message"]
    assert message.startswith(f"{names[0]} works alone, but not in one process with {names[2]}:")
    assert "(Victim), which is listed but does not compute" in message and said in message
    assert "Together FAILED" in replay.run("doctor", "--root", replay.root, status=1).out


@pytest.mark.parametrize("second", ["pocl7", "intel_cpu"])
def test_real_conflict(replay, second):
    if second == "intel_cpu":
        skip_if_sanitized()
    names = replay.load_in_order(find_library("pocl"), find_library(second))
    message = replay.finding("driver-conflict", status=1)["message"]
    assert message.startswith(f"{names[1]} works alone, but not in one process with {names[0]}")


def test_six_drivers_that_hide_each_other_are_all_listed(machine):
    for name in ("pocl", "rusticl", "clover", "oclgrind", "pocl7", "intel_cpu"):
        machine.add_real(name)
    assert len(devices(machine.report("list"))) == 6


@produces("driver-unregistered")
def test_unregistered_driver_in_a_container(replay):
    library = replay.put("usr/lib/x86_64-linux-gnu/libnvidia-opencl.so.1")
    shutil.copy(replay.make_fake(), library)
    Path(f"{library}.conf").write_text("compute\n")
    replay.put(".dockerenv")
    finding = replay.finding("driver-unregistered", status=1)
    assert "container" in finding["message"] and "nvidia.icd" in finding["fix"]
    replay.apply(finding)
    assert replay.doctor()["findings"] == []


@produces("loaders-disagree")
def test_loaders_disagree_and_the_fix_works(replay):
    cuda = replay.put("usr/local/cuda/lib64/libOpenCL.so.1")
    shutil.copy(BUILD / "tests/fake/libcudaloader.so", cuda)
    replay.env["OCL_ICD_FILENAMES"] = str(replay.make_fake(*GPU, "name Big GPU"))
    assert "[not seen by this loader]" in replay.run("list", "--root", replay.root).out
    assert "OCL_ICD_FILENAMES is set" in replay.finding("variable-ignored", status=1)["message"]
    finding = replay.finding("loaders-disagree", status=1)
    assert re.match("programs that use ocl-icd .* not see Big GPU.*CUDA's", finding["message"])
    replay.apply(finding)
    assert [f["severity"] for f in replay.doctor()["findings"]] == ["note"]
    assert len(devices(replay.report("list", "--root", replay.root, "--loader", cuda))) == 1
    shown = replay.run("doctor", "--root", replay.root, "--loader", cuda).out
    assert re.search(r"^driver\.icd +the same as libfake\.so$", shown, re.M)


@produces("variable-ignored")
def test_directory_without_the_slash_that_cudas_loader_needs(replay):
    replay.add_fake("compute")
    replay.env["OCL_ICD_VENDORS"] = str(replay.vendors)
    cuda = BUILD / "tests/fake/libcudaloader.so"
    assert (
        "final slash" in replay.finding("variable-ignored", "--loader", cuda, status=1)["message"]
    )


def test_unseen_drivers_come_last(machine):
    machine.add_fake()
    machine.env["OCL_ICD_FILENAMES"] = str(machine.make_fake(*GPU, "name Unseen", name="gpu"))
    assert [d["name"] for d in devices(machine.report("list"))] == ["Fake Device", "Unseen"]


def test_library_that_is_no_loader_is_used_as_it_is(machine):
    report = machine.report("list", "--loader", machine.make_fake())
    assert len(devices(report)) == 1 and report["host"]["loader"]["family"] == "vendor"


def test_library_with_a_colon_in_its_path(machine):
    machine.add_fake(name="a:b")
    assert len(devices(machine.report("list"))) == 1


@produces("layer-broken")
def test_layer_is_blamed_before_the_driver(replay):
    replay.add_fake("compute")
    replay.env["OPENCL_LAYERS"] = str(replay.make_fake("fault load * crash", name="layer"))
    report = replay.doctor(status=1)
    assert [f["code"] for f in report["findings"]] == ["layer-broken"] and devices(report)


@pytest.mark.parametrize(
    "vendor, kernel_driver, files, said, fix",
    [
        ("0x1002", "amdgpu", {}, "the AMD GPU", "mesa-opencl-icd"),
        ("0x8086", "i915", {}, "the Intel GPU", "intel-opencl-icd"),
        ("0x10de", "nouveau", {}, "kernel driver is nouveau", "nvidia-opencl-icd"),
        ("0x10de", "nvidia", {".dockerenv": ""}, "container", "--gpus all"),
        ("0x1414", "dxgkrnl", {"proc/version": "5.15-microsoft-WSL2"}, "WSL", "install"),
    ],
)
@produces("gpu-without-driver")
def test_gpu_without_driver(replay, vendor, kernel_driver, files, said, fix):
    replay.add_fake("compute")
    replay.add_pci_gpu(vendor, kernel_driver)
    for path, content in files.items():
        replay.put(path, content)
    finding = replay.finding("gpu-without-driver")
    assert said in finding["message"] and fix in remedy(finding)
    replay.add_fake(*GPU, f"vendor_id {vendor}", "name GPU", name="gpu")
    assert replay.doctor()["findings"] == []


def test_gpu_known_only_from_drm(replay):
    replay.add_fake("compute")
    replay.add_pci_gpu("0x1a03", "ast")
    device = replay.put("sys/devices/platform/ff9a0000.gpu/uevent").parent
    (device / "driver").symlink_to(replay.put("sys/bus/platform/drivers/panfrost/bind").parent)
    (replay.put("sys/class/drm/renderD128/dev").parent / "device").symlink_to(device)
    assert "Mali GPU at ff9a0000.gpu" in replay.finding("gpu-without-driver")["message"]
    assert replay.finding("gpu-without-driver")["evidence"] == "kernel driver panfrost"


@pytest.mark.parametrize("kind, bit", [("cpu", 2), ("gpu", 4), ("accelerator", 8)])
def test_type_of_device_selects_no_driver_by_its_name(machine, kind, bit):
    machine.add_fake(f"type {bit}")
    machine.add_fake("fault load * crash", name=kind)
    drivers = machine.report("list", "-d", kind)["drivers"]
    assert [driver["status"] for driver in drivers if driver["selected"]] == ["ok"]


def test_saved_report_keeps_the_keys_of_a_later_release(replay):
    replay.add_fake("compute")
    saved = replay.doctor("-d", "nosuch", status=3)
    saved["findings"] = [{"code": "later", "severity": "grave", "later": 1}]
    for part in (saved, saved["host"], saved["host"]["loader"], saved["drivers"][0]):
        part["later"] = [None]
    saved["drivers"][0].update(selected=False, cause="later")
    replay.write("saved.json", json.dumps(saved))
    shown = json.loads(replay.run("info", "--from", "saved.json", "--json").out)
    saved["drivers"][0]["selected"] = True
    assert shown == {**saved, "command": "info"}


@produces("smoke-failed")
def test_smoke_failed_comes_before_the_checklist(replay):
    replay.add_fake()
    assert "compare stage" in replay.finding("smoke-failed", status=1)["message"]
    shown = replay.run("doctor", "--root", replay.root, status=1).out
    assert shown.startswith("error [smoke-failed]")
    assert re.search(r"^fake\.icd( +ok){5} +FAILED$", shown, re.M)


@produces("input-refused")
def test_input_refused(machine):
    machine.add_fake()
    names = machine.write("nul.cl", b"\n\0"), machine.write("empty.cl", "")
    (finding,) = machine.report("build", "--each", *names, status=2)["findings"]
    assert finding["subject"] == "nul.cl" and "line 2 has a NUL" in finding["message"]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32"])
def test_icd_in_wide_text_that_is_not_converted(replay, encoding):
    library = replay.add_fake("compute")
    (replay.vendors / "wide.icd").write_bytes(f"{library}\n".encode(encoding))
    finding = replay.first("icd-malformed")
    assert finding["evidence"].endswith("starts UTF-16 or UTF-32 text")
    replay.apply(finding)
    assert replay.doctor()["findings"] == []
