"""clinfo's output as a report, for --from, --target and diff."""

import json
import re
import textwrap

import pytest
from harness import CASES, REPORTS, arities, devices, need

FORMS = ["--human", "--raw", "--json"]
# They change by themselves between two runs.
DRIFTING = {"CL_DEVICE_MAX_CLOCK_FREQUENCY", "CL_DEVICE_LUID_KHR"}


def clinfo(machine, *flags):
    return machine.run(*flags, program=need("clinfo")).out


def read(machine, text, **options):
    return machine.report("info", "--from", machine.write("paste.txt", text), **options)


def properties(report):
    owners = report["platforms"] + devices(report)
    return [{k: v for k, v in o["properties"].items() if k not in DRIFTING} for o in owners]


def squeezed(value):
    return json.loads(re.sub(r"( |\\t)+", " ", json.dumps(value)).replace(' "', '"'))


def hard_wrapped(text):
    return re.sub(r"(?m)^.*_EXTENSIONS  .*|^.* Extensions  .*", wrap, text)


def wrap(line):
    return "\n".join(line[0][at : at + 97] for at in range(0, len(line[0]), 97))


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_drivers_own_answers(compiler, form):
    compiler.write("saved.json", compiler.run("info", "--json").out)
    report = read(compiler, clinfo(compiler, form))
    assert report["from_clinfo"] == {"all_devices": True}
    assert len(devices(report)[0]["properties"]) > 60
    assert "No differences" in compiler.run("diff", "saved.json", "paste.txt").out
    assert "No differences" in compiler.run("diff", "paste.txt", "saved.json").out
    assert compiler.run("list", "--from", "paste.txt").out == compiler.run("list").out


@pytest.mark.parametrize("form", FORMS)
def test_clprobes_own_rendering_is_read_too(three, form):
    ours = read(three, three.run("clinfo", form).out)
    theirs = read(three, clinfo(three, form))
    for mine, other in zip(properties(ours), properties(theirs), strict=True):
        assert other.items() <= mine.items()


@pytest.mark.parametrize("form", FORMS)
def test_target_gives_the_verdicts_of_the_saved_report(compiler, clang, form):
    compiler.write("saved.json", compiler.run("info", "--json").out)
    compiler.write("paste.txt", clinfo(compiler, form))
    words = ["--each", *sorted((CASES / "hints").glob("*.cl")), CASES / "basics/vecadd.cl"]
    seen = set()
    for standard in ("-cl-std=CL1.2", "-cl-std=CL3.0"):
        targets = ["--target=saved.json", "--target=paste.txt"]
        builds = compiler.report("build", standard, *words, *targets, status=1)["builds"]
        verdicts = [(b["status"], arities(b), b["diagnostics"]) for b in builds]
        assert verdicts[::2] == verdicts[1::2]
        seen |= {status for status, _, _ in verdicts}
    assert seen == {"ok", "failed"}


PASTES = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "unindented": lambda text: re.sub(r"(?m)^ +| +$", "", text),
    "squeezed": lambda text: re.sub(r" +", " ", text),
    "tabs": lambda text: re.sub(r"  +", "\t", text),
    "prompt": lambda text: f"[me@box ~]$ clinfo\n{text}[me@box ~]$ ",
    "fence": lambda text: f'It "fails" {{here}}:\n\n```console\n{text}\n```\nThanks',
    "quoted": lambda text: textwrap.indent(text, "> "),
    "no-break spaces": lambda text: text.replace("  ", "\xa0\xa0"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "coloured": lambda text: re.sub("(?i)name", "\033[01;31m\033[K\\g<0>\033[m\033[K", text),
    "wrapped": hard_wrapped,
}


@pytest.mark.parametrize("form", FORMS)
def test_pasting_changes_nothing(three, form):
    text = clinfo(three, form)
    clean = squeezed(properties(read(three, text)))
    for name, paste in PASTES.items():
        if (name, form) != ("tabs", "--json"):
            assert squeezed(properties(read(three, paste(text)))) == clean, name


def test_lines_that_a_terminal_has_joined(pocl):
    text = clinfo(pocl)
    (clean,) = properties(read(pocl, text))[1:]
    (joined,) = properties(read(pocl, text.replace("\n", "    ") + "\n"))[1:]
    assert joined.items() <= clean.items() and len(clean) - len(joined) <= 3


@pytest.mark.parametrize("form", FORMS)
def test_a_cut_text_never_gives_a_wrong_value(pocl, form):
    text = clinfo(pocl, form)
    whole = properties(read(pocl, text))
    start = text.index("Driver Version" if form == "--human" else "CL_DRIVER_VERSION")
    for length in range(start, len(text), 211):
        for part, owner in zip(properties(read(pocl, text[:length])), whole, strict=True):
            assert part.items() <= owner.items(), length


def test_what_the_text_lacks_is_unknown(pocl, clang):
    text = clinfo(pocl)
    pocl.write("saved.json", pocl.run("info", "--json").out)
    pocl.write("cut.txt", text[: text.index("  Image support")])
    summary = pocl.run("info", "--from", "cut.txt").out
    assert "Lacks" not in summary and re.search("Not reported +fp16, images", summary)
    for condition in ("cl_khr_spir", "fp16", "images", "local_mem_size>1", "il_version"):
        said = pocl.run("require", "--from", "cut.txt", condition, status=2).err
        assert f"may or may not meet {condition}" in said
    pocl.run("require", "--from", "cut.txt", "type=cpu", "opencl-c>=1.2")
    pocl.run("require", "--from", "cut.txt", "type=gpu", "fp16", status=1)
    value = ["--prop", "image_support", "--value"]
    assert "unknown" in pocl.run("info", "--from", "cut.txt", *value, status=2).err
    assert "No differences" in pocl.run("diff", "saved.json", "cut.txt").out
    said = pocl.run("build", CASES / "basics/vecadd.cl", "--target=cut.txt", status=2).err
    assert "does not give CL_DEVICE_EXTENSIONS of device 0:0" in said


def test_a_shortened_list_is_unknown(pocl):
    text = re.sub(r"(Device Extensions  +\S+ \S+).*", r"\1 ...", clinfo(pocl))
    assert "CL_DEVICE_EXTENSIONS" not in devices(read(pocl, text))[0]["properties"]
    through_grep = "".join(line for line in clinfo(pocl).splitlines(True) if "Device" in line)
    (device,) = devices(read(pocl, through_grep))
    assert "CL_DEVICE_VERSION" in device["properties"]
    assert "CL_DEVICE_OPENCL_C_FEATURES" not in device["properties"]
    through_jq = json.dumps(json.loads(clinfo(pocl, "--json")), indent=2, sort_keys=True)
    (device,) = devices(read(pocl, through_jq))
    assert "CL_DEVICE_OPENCL_C_FEATURES" in device["properties"]
    assert "CL_DEVICE_OPENCL_C_ALL_VERSIONS" not in device["properties"]


def test_devices_that_are_cut_off_are_not_lost(three):
    three.write("saved.json", three.run("info", "--json").out)
    text = clinfo(three)
    three.write("cut.txt", text[: text.rindex("Number of devices")])
    listed = three.run("list", "--from", "cut.txt")
    assert "may have more devices" in listed.err and "no devices" not in listed.out
    assert listed.out.count("\n") == three.run("list").out.count("\n") - 1
    three.run("diff", "saved.json", "cut.txt")
    three.write("one.txt", clinfo(three, "-d", "1:0"))
    three.run("diff", "one.txt", "saved.json")
    (three.vendors / "rusticl.icd").unlink()
    three.write("fewer.txt", clinfo(three))
    assert "lost platform: rusticl" in three.run("diff", "saved.json", "fewer.txt", status=1).out


def test_diff_shows_a_change(pocl):
    text = clinfo(pocl)
    pocl.write("a.txt", text)
    pocl.write("b.txt", text.replace(" cl_khr_fp64", "", 1).replace("Little-Endian", "Big-Endian"))
    shown = pocl.run("diff", "a.txt", "b.txt", status=1).out
    assert "CL_DEVICE_ENDIAN_LITTLE" in shown and "CL_DEVICE_NAME" not in shown
    failed = re.sub("(Max compute units +).*", r"\1<f:1: get X : error -30>", text)
    pocl.run("diff", "a.txt", pocl.write("failed.txt", failed))


def test_vendors_rows_and_failed_queries(machine):
    rows = {
        "Device Name": "Mali-G610",
        "Available core IDs (ARM)": "0, 2, 16-18",
        "Compute Capability (NV)": "8.6",
        "Device Topology (AMD)": "PCI-E, 03:00.0",
        "Global free memory (AMD)": "2048 (2MiB) 1024 (1024KiB)",
        "Max 2D image size": "<printDeviceInfo:9: get CL_DEVICE_IMAGE2D_MAX_WIDTH : error -30>",
        "Local memory type": "Global",
        "Atomic memory capabilities": "relaxed, a word of tomorrow",
    }
    text = "".join(f"  {label:46}  {value}\n" for label, value in rows.items())
    (device,) = devices(read(machine, text))
    assert device["properties"] == {
        "CL_DEVICE_NAME": "Mali-G610",
        "CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM": 0x70005,
        "CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV": 8,
        "CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV": 6,
        "CL_DEVICE_TOPOLOGY_AMD": "0000:03:00.0",
        "CL_DEVICE_GLOBAL_FREE_MEMORY_AMD": [2048, 1024],
        "CL_DEVICE_LOCAL_MEM_TYPE": "CL_GLOBAL",
    }
    assert list(device["errors"]) == ["CL_DEVICE_IMAGE2D_MAX_WIDTH"]


def test_texts_that_are_refused(pocl):
    for text, reason in [
        (clinfo(pocl) * 2, "holds 2 outputs"),
        (clinfo(pocl, "--json") * 2, "holds 2 outputs"),
        (clinfo(pocl)[:400], "describes no device"),
        (clinfo(pocl, "-l"), "nor is it clinfo's output"),
        ("Number of platforms:\t\t\t\t 1\n  Platform Name:\t\t\t\t AMD\n", "AMD's program"),
        ("Device Name  x\n" + "\n" * 9_000_000, "over 8 MiB"),
    ]:
        assert reason in pocl.run("list", "--from", pocl.write("a.txt", text), status=2).err
    pocl.write("none.txt", "Number of platforms                               0\n")
    assert "has no device" in pocl.run("list", "--from", "none.txt", status=3).err


def test_a_report_that_quotes_clinfo_stays_a_report(machine):
    saved = json.loads(next(REPORTS.glob("*.json")).read_text())
    saved["drivers"][0]["output"] = "Number of platforms  1\n"
    machine.write("saved.json", json.dumps(saved))
    assert "from_clinfo" not in json.loads(machine.run("list", "--from=saved.json", "--json").out)
