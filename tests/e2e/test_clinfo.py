"""`clprobe clinfo` against the real clinfo."""

import functools
import json
import os
import re
import signal
import struct
import subprocess

import pytest
from harness import CLPROBE, devices, find_library, need

# PoCL reads the clock anew on every run, and drivers without a LUID answer with
# uninitialised memory.
DRIFTING = r"""(?mx)( CLOCK_FREQUENCY"?[\ :]+ | ^\ \ Max\ clock\ frequency\ +
    | CL_DEVICE_LUID_KHR"?[\ :"]+ | ^\ \ Device\ LUID\ + ) [\da-f-]+"""
# What clinfo 3.0.25 prints and 3.0.23 does not.
NEWER_LINES = r"""(?mx) ^\ \ External\ memory\ assume\ linear.*\n
    | ^\ \ \w+-precision\ Floating-point\ atomic\ capabilities.*\n (\ {4}Global\ .*\n)*
    | ^.*(ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR|_FP_ATOMIC_CAPABILITIES_EXT)\ \ .*\n"""
NEWER_KEYS = "ASSUME_LINEAR_IMAGES|_FP_ATOMIC_CAPABILITIES_EXT"


@functools.cache
def clinfo_is_older():
    version = subprocess.check_output([need("clinfo"), "--version"], text=True)
    return [int(part) for part in re.findall(r"\d+", version)] < [3, 0, 25]


def comparable(text):
    """Less what drifts, and the differences that doc/clinfo.md lists."""
    text = re.sub(DRIFTING, r"\g<1>0", text)
    text = re.sub(r"\n{3,}", "\n\n", text)
    text = re.sub(r"(?m)(?<=  )<(\w+:\d+: |get ).*error.*>$", "<error>", text)
    return re.sub(r"(_FP_ATOMIC_CAPABILITIES_EXT  ).*", r"\1", text)


def both(machine, *flags, status=0):
    theirs = machine.run(*flags, program=need("clinfo"), status=status).out
    ours = machine.run("clinfo", *flags, status=status).out
    if clinfo_is_older():
        ours = re.sub(NEWER_LINES, "", ours)
    return comparable(theirs), comparable(ours)


def assert_same(machine, *flags):
    theirs, ours = both(machine, *flags)
    assert ours.splitlines() == theirs.splitlines()
    return ours


@pytest.mark.parametrize(
    "flags",
    [
        "",
        "-d 1:0",
        "-l",
        "--raw -l",
        "-l -d 1:0",
        "-l -d 9:0",
        "--prop CL_DEVICE_NAME",
        "--prop name -d 2:0",
        "--prop platform-version",
        "--prop CL_",
        "--prop device_name -l",
        "--prop nothing_has_this",
        "--raw",
        "--raw -d 1:0",
    ],
)
def test_same_output(three, flags):
    assert_same(three, *flags.split())


def test_human_form_of_each_driver(compiler):
    ours = assert_same(compiler)
    assert "\n  Max clock frequency  " in ours and "\nNULL platform behavior\n" in ours


def test_raw_form_of_each_driver(compiler):
    assert "CL_DEVICE_MAX_CLOCK_FREQUENCY" in assert_same(compiler, "--raw")


def test_same_json(three):
    theirs, ours = (json.loads(text.replace('" raw "', '"raw"')) for text in both(three, "--json"))
    for platform in theirs["devices"] + ours["devices"]:
        for device in platform["online"]:
            for key in [key for key in device if re.search(NEWER_KEYS, key)]:
                del device[key]
    assert ours["platforms"] == theirs["platforms"] and ours["devices"] == theirs["devices"]


def numbers(codes, width="I"):
    """Each query answers with its own code, so that no two can be confused."""
    return [f"bytes {code:#06x} {struct.pack(width, code).hex()}" for code in codes]


VENDORS = {
    "Compute Capability (NV)": [
        "extensions cl_nv_device_attribute_query",
        *numbers([*range(0x4000, 0x4004), *range(0x4007, 0x400B)]),
        "bytes 0x4004 01000000",
        "bytes 0x4005 00000000",
        "bytes 0x4006 01000000",
    ],
    "Wavefront width (AMD)": [
        "extensions cl_amd_device_attribute_query",
        "text 0x4038 A board",
        f"bytes 0x4037 01{'00' * 20}010203",
        "bytes 0x4036 00002a36fe9c9717",
        f"bytes 0x4039 {struct.pack('2N', 4096, 3000).hex()}",
        "bytes 0x4049 01000000",
        *numbers([0x4034, *range(0x4040, 0x4049), *range(0x404A, 0x404D)]),
        *numbers([0x4030, 0x4031, 0x4033], "N"),
    ],
}


@pytest.mark.parametrize("version", ["1.2", "2.1"])
@pytest.mark.parametrize("label", VENDORS)
def test_vendors_labels(machine, label, version):
    machine.add_fake("type 4", f"version OpenCL {version} fake", *VENDORS[label])
    # The fake fails most other queries.
    theirs, ours = (
        re.findall(r"(?m)^.*(?:\((?:NV|AMD)\)|copy engines) +[^< ].*", text)
        for text in both(machine, "-d", "0:0")
    )
    assert ours == theirs and any(label in line for line in ours)


RARE = (
    "text 0x0904 cl_khr_icd cl_amd_object_metadata",
    "extensions cl_amd_device_attribute_query cl_amd_copy_buffer_p2p cl_amd_svm "
    "cl_altera_device_temperature cl_ext_atomic_counters_32 cl_ext_atomic_counters_64 "
    "cl_khr_terminate_context",
    "devices 2",
    "handles 0x4089 1",
    *numbers([0x403C, 0x4032], "N"),
    *numbers([0x40F3, 0x404D, 0x404E]),
    *(f"bytes {code} 0100000000000000" for code in ("0x200f", "0x2031", "0x1053")),
)


@pytest.mark.parametrize("peers", [0, 1])
@pytest.mark.parametrize("version", ["1.2", "2.1"])
@pytest.mark.parametrize("form", ["--human", "--raw"])
def test_labels_beyond_the_registry(machine, form, version, peers):
    machine.add_fake(
        "type 4", f"version OpenCL {version} fake", f"bytes 0x4088 0{peers}000000", *RARE
    )
    wanted = r"(?mi)^.*(?:altera|counters|p2p.devices|real.time|terminate|svm.+cap).*  [^< ].*"
    theirs, ours = (
        [line for line in re.findall(wanted, text) if "extensions" not in line.lower()]
        for text in both(machine, form, "-d", "0:0")
    )
    assert ours == [re.sub(r"\[ 0x\w+ \]", "[ 0:1 ]", line) for line in theirs]
    assert len(ours) == 6 + peers + 2 * (version == "2.1")
    assert "16444" in assert_same(machine, "--prop", "MAX_KEYS")


def test_default_platform_is_the_loaders(three):
    three.env["OCL_ICD_DEFAULT_PLATFORM"] = "1"
    theirs, ours = (text.split("NULL platform behavior")[1] for text in both(three))
    assert ours == theirs


def test_loader_without_a_default_platform(pocl):
    pocl.env["LD_LIBRARY_PATH"] = os.path.dirname(find_library("cuda_loader"))
    assert "[other]              Success [POCL]" in assert_same(pocl)


def test_null_platform_without_devices(machine):
    machine.add_fake("devices 0")
    assert "No devices found in platform [Fake Platform?]" in machine.run("clinfo").out


def test_null_platform_outlives_a_driver_that_crashes_on_loading(pocl):
    pocl.add_fake("fault load * crash")
    result = pocl.run("clinfo")
    assert re.search(r"\[default\] +Success \[POCL\]", result.out) and "fake.icd" in result.err


def test_note_on_a_loader_older_than_a_platform(machine):
    machine.add_fake("devices 0", "version OpenCL 9.1 fake")
    out = machine.run("clinfo").out
    assert "\n\t\tbut some installed platforms support OpenCL 9.1.\n" in out


def test_crash_in_the_null_platform_section_is_told(machine):
    machine.add_fake("fault clCreateContext * crash")
    out = machine.run("clinfo").out
    assert re.search(r"CL_DEVICE_TYPE_ALL, \.\.\.\) +Success \[FAKE\]", out)
    assert re.search(r"\[default\] +<error: no answer: crashed in clCreateContext", out)
    assert "ICD loader properties" in out


@pytest.mark.parametrize("count", [9, 10, 11, 101])
def test_several_devices_and_ids(pocl, count):
    pocl.add_fake(f"devices {count}", "type 4")
    for flags in (["-l"], ["--raw", "-l"], ["--prop", "CL_DEVICE_NAME"]):
        theirs, ours = both(pocl, *flags)
        assert ours == theirs
    ids = re.findall(r"^(\d+)\.(\d+): ", both(pocl, "--raw", "-l")[0], re.M)
    assert [d["id"] for d in devices(pocl.report("list"))] == [":".join(pair) for pair in ids]


@pytest.mark.parametrize("flags", ["", "-l", "--raw"])
def test_no_platform_is_status_0(machine, flags):
    theirs, ours = both(machine, *flags.split())
    assert ours == theirs


def test_malformed_device_is_status_1(machine):
    assert both(machine, "-d", "x", status=1) == ("", "")


@pytest.mark.parametrize("packed, raw", [("08c00d03", 0x030DC008), ("00000c00", 0xC0000)])
def test_ip_version_keeps_the_drivers_number(machine, packed, raw):
    machine.add_fake(
        "type 4", "extensions cl_intel_device_attribute_query", f"bytes 0x4250 {packed}"
    )
    assert machine.run("clinfo", "--prop", "IP_VERSION").out.split()[-1] == hex(raw)
    (device,) = json.loads(machine.run("clinfo", "--json").out)["devices"][0]["online"]
    assert device["CL_DEVICE_IP_VERSION_INTEL"]["raw"] == raw


def test_all_properties(machine):
    machine.add_fake("bytes 0x4003 20000000")
    flags = ("--prop", "WARP")
    assert machine.run("clinfo", *flags).out == ""
    assert machine.run("clinfo", "-a", *flags).out.split()[1:] == ["CL_DEVICE_WARP_SIZE_NV", "32"]
    assert "CL_DEVICE_MAX_WARP_COUNT_ARM" in machine.run("clinfo", "-A", *flags).out


def test_link_named_clinfo(machine):
    machine.add_fake()
    (machine.work / "clinfo").symlink_to(CLPROBE)
    assert machine.run("-l", program="./clinfo").out.startswith("Platform #0: Fake Platform\n")


@pytest.mark.parametrize("flags", ["", "-l", "--json"])
def test_closed_pipe_ends_it_as_it_ends_clinfo(machine, flags):
    machine.add_fake()
    reader, writer = os.pipe()
    os.close(reader)
    closed = {"stdout": writer, "status": -signal.SIGPIPE}
    machine.run(*flags.split(), program=need("clinfo"), **closed)
    result = machine.run("clinfo", *flags.split(), **closed)
    os.close(writer)
    assert result.err == "" and not list(machine.tmp.iterdir())
