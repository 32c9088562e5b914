"""Where macOS and Android keep OpenCL. Their files are laid out below --root."""

import os
import shutil
import subprocess

import pytest
from harness import BUILD, CLPROBE, find_library, findings
from replay import GPU

FRAMEWORK = "System/Library/Frameworks/OpenCL.framework/OpenCL"


@pytest.fixture
def bare(replay):
    """The usual names of a loader lead to files that do not load."""
    for name in ["libOpenCL.so.1", "libOpenCL.so"]:
        (replay.directory / "lib" / name).write_text("")
    replay.env["LD_LIBRARY_PATH"] = str(replay.directory / "lib")
    return replay


def put_fake(machine, path, *script):
    fake = machine.make_fake(*script, name="copied")
    shutil.copy(fake, machine.put(path))
    shutil.copy(f"{fake}.conf", machine.put(f"{path}.conf"))


def platforms(machine):
    report = machine.report("list", "--root", machine.root)
    return sorted(platform["name"] for platform in report["platforms"])


def test_apples_framework_alone(bare):
    put_fake(bare, FRAMEWORK, "platform Apple")
    assert platforms(bare) == ["Apple"]


def test_apples_framework_beside_homebrews_loader(bare):
    put_fake(bare, FRAMEWORK, "platform Apple")
    shutil.copy(find_library("ocl_icd"), bare.put("opt/homebrew/opt/ocl-icd/lib/libOpenCL.1.dylib"))
    bare.add_fake("platform Homebrew", "compute")
    assert platforms(bare) == ["Apple", "Homebrew"]
    (note,) = bare.doctor("-d", "Homebrew")["findings"]
    assert (note["code"], note["severity"]) == ("loaders-disagree", "note")


@pytest.mark.parametrize(
    "path",
    [
        "vendor/lib64/libOpenCL.so",
        "system/vendor/lib64/egl/libGLES_mali.so",
        "vendor/lib64/libPVROCL.so",
    ],
)
def test_androids_vendor_library_needs_no_loader(bare, path):
    put_fake(bare, path, "platform Vendor", *GPU)
    assert platforms(bare) == ["Vendor"]
    assert not findings(bare.doctor("-d", "none", status=3), "vendor-library-unused")


def test_pixels_library_gives_its_functions_once_it_is_enabled(bare):
    bare.put("vendor/lib64/libOpenCL.so", "Applications may not open this one.")
    shutil.copy(BUILD / "tests/fake/libpixel.so", bare.put("vendor/lib64/libOpenCL-pixel.so"))
    bare.env["PIXEL_DRIVER"] = str(bare.make_fake("platform Pixel"))
    assert platforms(bare) == ["Pixel"]


def test_without_tmp(machine):
    """In a root that has only Android's temporary directory."""
    root = machine.directory / "root"
    (root / "data/local/tmp").mkdir(parents=True)
    os.symlink("usr/lib", root / "lib")
    os.symlink("usr/lib64", root / "lib64")
    steps = " && ".join(
        f'mkdir "$0/{name}" && mount --rbind "{source}" "$0/{name}"'
        for name, source in [("usr", "/usr"), ("proc", "/proc"), ("build", BUILD), ("work", ".")]
    )
    steps += ' && mkdir "$0/dev" && touch "$0/dev/null" && mount --bind /dev/null "$0/dev/null"'
    if subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("this user may not mount")
    shutil.copy(machine.make_fake(), machine.work / "fake.so")
    machine.write("fake.so.conf", "echo_variable TMPDIR\n")
    machine.write("k.cl", "")
    machine.env["OCL_ICD_VENDORS"] = "/work/fake.so"
    del machine.env["TMPDIR"]
    # The sanitizers would make the directory of their logs, and with it /tmp.
    for name in {"ASAN_OPTIONS", "UBSAN_OPTIONS"} & machine.env.keys():
        machine.env[name] += ":log_path=stderr"
    command = f'{steps} && exec unshare --root "$0" /build/{os.path.basename(CLPROBE)} "$@"'
    words = ["-rm", "sh", "-c", command, root, "build", "-v", "/work/k.cl"]
    result = machine.run(*words, program="unshare")
    assert "/data/local/tmp/clprobe-" in result.out + result.err
    assert os.listdir(root / "data/local/tmp") == []
