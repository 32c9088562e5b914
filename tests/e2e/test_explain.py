"""`clprobe explain`: what it knows, how a code may be typed, and that its advice can be followed."""

import os
import re
import shlex
import subprocess

import pytest
from harness import KERNEL, QUICK, SCHEMA, SOURCE, chips_like, need

GROUP_SIZE = "CL_INVALID_WORK_GROUP_SIZE"


def explained(machine, *codes, **options):
    return machine.report("explain", *codes, **options)["explanations"]


def names(entries, kind=None):
    return [entry["name"] for entry in entries if kind in (None, entry["kind"])]


def header_errors():
    """Read as text, since the headers for Direct3D do not compile here."""
    rule = subprocess.check_output(
        [need("cc"), "-M", "-DCL_TARGET_OPENCL_VERSION=300", "-xc", "-"],
        input="#include <CL/cl.h>\n",
        text=True,
    )
    directory = os.path.dirname(re.search(r"\S+/CL/cl\.h", rule).group())
    # Negative numbers that are no errors.
    others = r"CL_(FLT|DBL|HALF|CHAR|SCHAR)_|CL_BUILD_(NONE|ERROR|IN_PROGRESS)$|.*_LIST_END"
    errors = {}
    for header in os.listdir(directory):
        with open(f"{directory}/{header}", errors="replace") as file:
            found = re.findall(r"^#define\s+(CL_\w+)\s+(-\d+|0x40D[45])\s", file.read(), re.M)
        errors.update({name: int(value, 0) for name, value in found if not re.match(others, name)})
    return errors


def test_every_error_of_the_installed_headers_is_explained(machine):
    known = {entry["name"]: entry["number"] for entry in explained(machine)}
    errors = header_errors()
    assert len(errors) > 80 and errors[GROUP_SIZE] == -54
    assert {name: known.get(name) for name in errors} == errors


def test_every_finding_is_explained(machine):
    codes = SCHEMA["definitions"]["finding"]["properties"]["code"]["enum"]
    assert sorted(names(explained(machine), "finding")) == sorted(codes), "see model/codes.c"


def test_every_hint_is_explained(machine):
    codes = re.findall(r"^\| `([\w-]+)` \|", (SOURCE / "doc/hints.md").read_text(), re.M)
    assert sorted(names(explained(machine), "hint")) == sorted(codes), "see model/codes.c"
    source = "".join(path.read_text() for path in (SOURCE / "src/compile").rglob("*.c"))
    given = {name.lower().replace("_", "-") for name in re.findall(r"\bCODE_(\w+)", source)}
    assert given and given <= set(codes)


def test_entries_are_whole_and_each_is_found_by_its_name(machine):
    entries = explained(machine)
    typed = [entry["name"] or entry["number"] for entry in entries]
    assert explained(machine, *typed) == entries
    for entry in entries:
        assert all(text.endswith(".") for text in [entry["meaning"], *entry["causes"]]), entry
        # A missing newline in a table would join two lines.
        assert not any(re.search(r"[a-z]\.[A-Z]", cause) for cause in entry["causes"]), entry
        assert all(command.count("clprobe") == 1 for command in entry["next"]), entry
        if entry["kind"] != "error" or -1000 < entry["number"] < 0:
            assert entry["causes"] and entry["next"], entry
    assert max(map(len, machine.run("explain", *typed).out.splitlines())) <= 80


def test_every_next_command_runs(machine):
    """Running them also checks the properties and conditions that they name."""
    commands = {command for entry in explained(machine) for command in entry["next"]}
    machine.add_real(QUICK)
    machine.write("FILE.cl", KERNEL)
    machine.write("OTHER.cl", "void other(void) {}\n")
    machine.write("clprobe.manifest", "FILE.cl\n")
    lacking = {"nvidia"}
    if QUICK != "oclgrind":
        lacking.add("--check")
    if not chips_like("intel"):
        lacking.add("intel")
    for command in sorted(commands):
        program, *args = shlex.split(command.replace("APPLICATION", "true"))
        assert program == "clprobe"
        with machine.start(*args) as process:
            said = process.communicate()[1].decode()
        assert process.returncode in ([3] if lacking & set(args) else [0, 1]), f"{command}: {said}"


def test_ways_to_type_a_code(machine):
    forms = """-54 54 \N{MINUS SIGN}54 4294967242 0xffffffca 0XFFFFFFCA ffffffca 0xffffffffffffffca
        18446744073709551562 -0x36 cl_invalid_work_group_size Invalid_Work_Group_Size""".split()
    assert names(explained(machine, *forms)) == [GROUP_SIZE] * len(forms)
    assert machine.run("explain", "--", "-54").out == machine.run("explain", "-54").out
    assert names(explained(machine, "0", "0x40d5")) == [
        "CL_SUCCESS",
        "CL_INVALID_GRALLOC_OBJECT_IMG",
    ]


def test_shared_number_shows_each_extension(machine):
    assert [(entry["name"], entry["extension"]) for entry in explained(machine, "-1010")] == [
        ("CL_INVALID_DX9_MEDIA_ADAPTER_KHR", "cl_khr_dx9_media_sharing"),
        ("CL_INVALID_DX9_DEVICE_INTEL", "cl_intel_dx9_media_sharing"),
    ]


def test_nvidias_own_code(machine):
    assert machine.run("explain", "-9999").out.startswith("Error -9999\nNVIDIA's driver")


@pytest.mark.parametrize(
    "code, message",
    [
        ("CL_INVALID_WORKGROUP_SIZE", f"did you mean '{GROUP_SIZE}'"),
        ("out_of_resorces", "did you mean 'CL_OUT_OF_RESOURCES'"),
        ("platform_not_found", "did you mean 'CL_PLATFORM_NOT_FOUND_KHR'"),
        ("no-driver", "did you mean 'no-drivers'"),
        ("-20", "-20 is no error code"),
        ("-16597", "is no error code"),
        ("-4294967242", "unknown code"),
        ("8589934538", "unknown code"),
        ("9" * 30, "unknown code"),
        ("-54x", "unknown code '-54x'"),
        ("0x", "lists them all"),
        ("", "lists them all"),
        ("\033[2J", "lists them all"),
    ],
    ids=ascii,
)
def test_unknown_code(machine, code, message):
    result = machine.run("explain", code, "--json", status=2)
    assert message in result.err and result.err.count("\n") == 1
    assert not result.out and "\033" not in result.err


def test_unknown_code_costs_only_itself(machine):
    assert names(explained(machine, "-20", "-54", status=2)) == [GROUP_SIZE]


def test_number_is_an_operand_only_of_explain(machine):
    assert "use 'clprobe explain -5'" in machine.run("-5", status=2).err
    assert "unknown option '-54'" in machine.run("build", "-54", status=2).err


def test_no_code_lists_them_all(machine):
    rows = re.findall(r"^ .*", machine.run("explain").out, re.M)
    assert len(rows) == len(explained(machine)) and f"    -54  {GROUP_SIZE}" in rows


def test_no_driver_is_loaded(machine):
    machine.add_fake(machine.trace())
    machine.run("explain", "-1001")
    assert not (machine.directory / "trace").exists()
    machine.run("list")
    assert (machine.directory / "trace").exists()


def test_completion(machine):
    def offered(typed):
        return machine.run("--complete", "explain", typed).out.split()

    assert offered("CL_INVALID_WORK_G") == [GROUP_SIZE]
    assert offered("OUT_OF_R") == ["OUT_OF_RESOURCES"]
    assert offered("-101") == ["-1010", "-1011", "-1012", "-1013"]
    assert offered("icd-m") == ["icd-malformed"]
    assert offered("--j") == ["--json"]


def test_example_in_the_manual(machine):
    manual = (SOURCE / "doc/doctor.md").read_text()
    assert f"$ clprobe explain -61\n{machine.run('explain', '-61').out}```" in manual
