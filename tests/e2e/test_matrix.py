"""The kernel lists, the matrix, the verdicts and the totals."""

import re

import pytest
from harness import CASES, KERNEL, QUICK, unwrapped
from screen import shown, width
from test_sharing import manifest


def add_devices(machine, count, *script):
    for n in range(count):
        machine.add_fake(f"name Device {n} " + "with a long name " * 4, *script, name=f"f{n}")


def test_project_is_shown_by_name_without_repeats(machine):
    machine.add_real(QUICK)
    result = machine.run("build", cwd=CASES / "project")
    assert result.out.startswith("scale.cl (6 variants)\n  scale  1 argument\nblend\n")
    assert re.search(r"^program +0:0\nscale.cl -DT=float -DN=1 +ok\n", result.out, re.M)
    signatures = machine.run("kernels", cwd=CASES / "project").out
    assert (
        "scale.cl -DT=int -DN=1, scale.cl -DT=int -DN=4\n"
        "  __kernel void scale(__global int *values)"
    ) in signatures
    assert signatures.count("void scale") == 3


def test_skipped_is_no_failure_and_has_its_reason(machine):
    machine.add_fake()
    machine.write("k.cl", KERNEL)
    manifest(machine, "k.cl -DN={1,2} --when fp16", "k.cl -DN={3,4}")
    out = machine.run("build").out
    assert re.search(r"^k.cl -DN=1 +skipped$", out, re.M)
    assert out.endswith(
        "skipped on 0:0 (needs fp16): k.cl -DN=1, k.cl -DN=2\n"
        "1 kernel in 4 programs; 2 of 4 builds skipped\n"
    )
    assert not machine.run("build", "-q").out
    assert re.match(
        r"device 0:0  skipped .*  needs fp16",
        unwrapped(machine.run("k.cl", "--when", "fp16", status=3).out),
    )


def test_quiet_shows_only_failures_and_totals_count_refusals(machine):
    machine.add_fake("fault clBuildProgram broken error -11")
    machine.write("k.cl", KERNEL)
    machine.write("bad.cl", "broken")
    machine.write("nul.cl", "\0")
    manifest(machine, "k.cl --when fp16 --name a", "k.cl --name b", "bad.cl", "nul.cl")
    out = machine.run("build", "-q", status=2).out
    assert out.startswith("program  0:0\nbad.cl   failed\n\n")
    assert " ".join(out.split()).endswith(
        "in 3 programs; 1 of 3 builds failed; 1 of 3 builds skipped; 1 input refused"
    )


@pytest.mark.parametrize("columns, devices", [(80, 4), (40, 4), (24, 4), (80, 14), (200, 2)])
def test_hundred_programs_fit_and_can_be_told_apart(machine, columns, devices):
    add_devices(machine, devices)
    deep = "a/rather/long/way/down/to/the/kernels/of/this/project"
    for name in (f"one/{deep}/k.cl", f"two/{deep}/k.cl", f"{deep}/own.cl", "日本語" * 20 + ".cl"):
        machine.write(name, KERNEL)
    manifest(
        machine,
        f"{{one,two}}/{deep}/k.cl",
        "日本語*",
        f"{deep}/own.cl --when fp16",
        f"{deep}/own.cl -DPRECISION={{16,32,64}} -DWIDTH={{1,2,4,8}} -DTILE={{1,2,3,4,5,6,7,8}}"
        " --name matrix_multiplication",
    )
    text = shown(machine, columns, "build")
    listing, table = text.split("\n\n")[:2]
    assert max(map(width, text[len(listing) :].splitlines())) <= columns
    *rows, rest = re.split(r"(?: +(?:ok|skipped|-))+\n", table.split("\n", 1)[1] + "\n")
    assert len(set(rows)) == 100 and not rest


def test_shared_directory_goes_from_all_rows_if_one_is_too_long(machine):
    machine.add_fake()
    names = [machine.write("deep/" * 13 + name, KERNEL) for name in ("a.cl", "sub/longer.cl")]
    assert "\n.../a.cl           ok\n.../sub/longer.cl  ok\n" in machine.run("--each", *names).out


def test_namesakes_get_their_lines(machine):
    machine.add_fake()
    machine.write("k.cl", KERNEL)
    manifest(machine, "k.cl", "k.cl --when fp16")
    assert re.search(r"^k.cl \(clprobe.manifest:2\) +skipped$", machine.run("build").out, re.M)


@pytest.mark.parametrize("each", [[], ["--each"]], ids=["verdicts", "legend"])
@pytest.mark.parametrize(
    "drivers, labels",
    [
        (("rusticl", "clover"), (r"rusticl \d+\.", r"Clover \d+\.")),
        (("pocl", "pocl7"), (r"PoCL [1-6]\.", r"PoCL 7\.")),
    ],
    ids=["mesa", "pocl"],
)
def test_two_drivers_of_one_device_are_told_apart(machine, drivers, labels, each):
    for name in drivers:
        machine.add_real(name)
    out = machine.run(machine.write("k.cl", "#error no\n"), *each, status=1).out
    assert max(map(width, out.splitlines())) <= 80
    for label in labels:
        assert len(re.findall(rf"^device \d:0 .*, {label}", unwrapped(out), re.M)) == 1


def test_two_copies_of_one_driver_are_told_apart_by_their_files(machine):
    for name in ("first", "second"):
        machine.add_fake(name=name)
    out = machine.run(machine.write("k.cl", KERNEL)).out
    assert "(first.icd)" in out and "(second.icd)" in out


@pytest.mark.parametrize("columns", [80, 50, 20])
def test_verdicts_fit(machine, columns):
    add_devices(machine, 2, "devices 3", "fault clBuildProgram * error -11")
    text = shown(machine, columns, machine.write("k.cl", KERNEL))
    verdicts = text[text.index("device 0:0") :]
    assert max(map(width, verdicts.splitlines())) <= columns
    assert "".join(verdicts.split()).count("CL_BUILD_PROGRAM_FAILURE") == 2


def test_disagreement_is_noted_once_for_variants_and_devices(machine):
    kernels = {"a": "one", "b": "other", "c": "other"}
    machine.load_in_order(*(machine.make_fake(f"kernel {k}", name=n) for n, k in kernels.items()))
    machine.write("k.cl", KERNEL)
    manifest(machine, "k.cl -DN={1,2,3}")
    out = " ".join(machine.run("build").out.split())
    assert out.count("note:") == 1
    assert "of k.cl (3 variants). Unlike 0:0, each of 1:0, 2:0 also has other, lacks one" in out
