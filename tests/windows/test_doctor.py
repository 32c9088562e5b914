"""Broken Windows machines, and what doctor says of them."""

import re
import shutil

import pytest
from harness import findings
from replay import GPU, produces, remedy
from wine import PARTS, USERS_VENDORS, VENDORS, windows_path

NVIDIA = (*GPU, "vendor_id 0x10de")


def first(machine, code, *args, status=1):
    """The finding that doctor puts first. Nothing in the report's findings may be Linux's."""
    report = machine.report("doctor", *args, status=status)
    assert not re.search(r"/sys|/etc|\.icd|\.so\b|sudo|export |unset ", str(report["findings"]))
    assert report["findings"][0]["code"] == code
    return report["findings"][0]


def assert_fix_mends(machine, finding):
    """The fix is for PowerShell, whose single quotes are a shell's for these words."""
    words = [word.strip("'") for word in re.findall(r"'[^']*'|\S+", finding["fix"])]
    machine.prefix.wine(*words)
    machine.prefix.keys.add(VENDORS)
    left = machine.report("doctor")["findings"]
    assert {finding["severity"] for finding in left} <= {"note"}


def add_gpu(machine):
    library = machine.make_fake(*NVIDIA, name="nvopencl64")
    machine.add_adapter(0x10DE, "GeForce", OpenCLDriverName=windows_path(library))
    return library


def test_sound_machine(machine):
    add_gpu(machine)
    report = machine.report("doctor")
    assert report["findings"] == [] and report["host"]["surroundings"] == ["windows"]
    (gpu,) = [gpu for gpu in report["host"]["gpus"] if gpu["vendor_id"]]
    assert (gpu["name"], gpu["vendor_id"], gpu["matched_by"]) == ("GeForce", 0x10DE, "count")


def test_no_loader_after_windows_update(machine):
    machine.use_loader(None)
    machine.add_adapter(0x1002, "Radeon")
    advice = first(machine, "no-loader")["advice"]
    assert "0xc0000135" in advice and "driver from AMD" in advice


def test_adapter_without_opencl(machine):
    machine.add_adapter(0x8086, "Iris")
    assert "driver from Intel" in first(machine, "gpu-without-driver")["advice"]


def test_old_loader_beside_an_application(machine):
    library = add_gpu(machine)
    shutil.copy(PARTS / "old-loader.dll", machine.work / "OpenCL.dll")
    finding = first(machine, "loaders-disagree", status=0)
    assert "reads only the Vendors key" in finding["message"]
    assert finding["fix"].startswith(f"Rename-Item -LiteralPath Z:{machine.work}/OpenCL.dll ")
    assert first(machine, "loaders-disagree", "--loader", r".\OpenCL.dll")["severity"] == "error"
    machine.register("too", library)
    assert machine.report("doctor")["findings"] == []


def test_installed_driver_is_not_registered(machine):
    library = machine.make_fake(*NVIDIA, name="Driver Store/nvopencl64")
    graphics = windows_path(library.with_name("nvldumdx.dll"))
    machine.add_adapter(0x10DE, "GeForce", UserModeDriverName=[graphics, graphics])
    finding = first(machine, "driver-unregistered")
    assert finding["subject"] == windows_path(library)
    assert re.match("Update or reinstall .* redone after each update", finding["advice"])
    assert_fix_mends(machine, finding)


def for_32_bit_programs(library):
    content = bytearray(library.read_bytes())
    machine_at = int.from_bytes(content[0x3C:0x40], "little") + 4
    content[machine_at : machine_at + 2] = b"\x4c\x01"
    library.write_bytes(content)


@pytest.mark.parametrize(
    "damage, code, words",
    [
        (lambda path: path.unlink(), "library-missing", "which is not installed"),
        (for_32_bit_programs, "wrong-architecture", "word size"),
        (
            lambda path: shutil.copy(PARTS / "needy.dll", path),
            "dependency-missing",
            "needs fake.dll",
        ),
        (lambda path: path.write_text("text"), "not-a-driver", "the file is no DLL"),
    ],
    ids=["gone", "32-bit", "needy", "text"],
)
def test_vendors_entry_with_a_bad_file(machine, damage, code, words):
    add_gpu(machine)
    damage(machine.add_fake(name="bad"))
    finding = first(machine, code)
    assert finding["message"].startswith("the Vendors key") and words in finding["message"]
    if code == "library-missing":
        assert_fix_mends(machine, finding)


@pytest.mark.parametrize(
    "key, value, code",
    [
        (VENDORS, "0", "icd-malformed"),
        (VENDORS, 1, "icd-ignored"),
        (USERS_VENDORS, 0, "icd-ignored"),
    ],
    ids=["string", "one", "user"],
)
def test_vendors_entry_that_the_loader_passes_over(machine, key, value, code):
    machine.set_values(key, {windows_path(machine.make_fake("compute")): value})
    assert_fix_mends(machine, first(machine, code))


def test_one_driver_under_two_paths(machine):
    add_gpu(machine)
    copy = machine.add_fake(*NVIDIA, name="System32/nvopencl64")
    finding = first(machine, "duplicate-driver", status=0)
    assert windows_path(copy) in finding["fix"]
    assert_fix_mends(machine, finding)


@produces("adapter-disabled")
def test_disabled_adapter(machine):
    library = windows_path(machine.make_fake("devices 0"))
    instance = machine.add_adapter(0x1002, "Radeon", disabled=True, OpenCLDriverName=library)
    finding = first(machine, "adapter-disabled")
    assert finding["fix"] == f"Enable-PnpDevice -InstanceId '{instance}'"


@pytest.mark.parametrize("action, code", [("crash", "driver-crashed"), ("hang", "driver-hung")])
def test_compatibility_pack_fails(machine, action, code):
    """Wine has no app packages, so the pack's driver is in the Vendors key."""
    machine.add_fake(f"fault clIcdGetPlatformIDsKHR * {action}", name="OpenCLOn12")
    finding = first(machine, code, "--timeout", 4)
    assert "Compatibility Pack" in finding["message"]
    assert finding["fix"] == "Get-AppxPackage Microsoft.D3DMappingLayers | Remove-AppxPackage"


def test_variable_in_an_elevated_shell(machine):
    library = windows_path(machine.make_fake("compute"))
    machine.env.update(OCL_ICD_FILENAMES=library, STAND_IN_IS_ELEVATED="1")
    finding = first(machine, "variable-ignored")
    assert "administrator" in finding["message"] and library in finding["message"]
    assert_fix_mends(machine, finding)


def test_layer_that_breaks_builds(machine):
    add_gpu(machine)
    machine.add_layer(PARTS / "layer.dll")
    assert machine.report("doctor")["findings"] == []
    machine.env["USER_LAYER_BREAKS"] = "build"
    (finding,) = findings(machine.report("doctor", status=1), "layer-broken")
    assert "layer.dll" in finding["message"] and "Layers" in remedy(finding)


def test_explain_names_tdr(machine):
    for code in ["-5", "-36"]:
        assert re.search(r"TDR.{1,30} 2 s", " ".join(machine.run("explain", code).out.split()))
