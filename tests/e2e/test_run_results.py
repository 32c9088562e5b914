"""What run makes of a kernel's results: tolerances, sweeps, printing and saving."""

import re

import numpy
import pytest
from harness import CASES, USUAL
from test_run import COPY, launch


def test_result_near_zero(real):
    command = ["run", CASES / "run/nearly_zero.cl", "--global=1", "-aout=zeros:1", "--expect=out=0"]
    assert "out as expected" in real.run(*command, "--abs-tolerance", "1e-6").out
    assert "absolute and 1 relative" in real.run(*command, "--abs-tolerance=1e-9", status=1).out


@pytest.mark.parametrize(
    "type_name, given, expected, options, differing",
    [
        ("float", "0.001,1000,5", "0,1001,6", "--abs-tolerance 0.01 --tolerance 0.01", [2]),
        ("float", "nan,inf,0", "0,1,-0.0", "--abs-tolerance 1e300", [0, 1]),
        ("char", "-1,0,-128", "0,2,127", "--abs-tolerance 1 --tolerance 9", [1, 2]),
        ("ulong", f"{2**64 - 1},0", f"{2**64 - 2},{2**64 - 1}", "--abs-tolerance 0.5", [0, 1]),
    ],
)
def test_either_tolerance_is_enough(quick, type_name, given, expected, options, differing):
    options += f" -DT={type_name} -a in={given} --expect out={expected}"
    (mismatch,) = launch(quick, COPY, options, status=1)["mismatches"]
    assert [element["index"] for element in mismatch["first"]] == differing


def test_worst_elements_tell_a_bug_from_rounding(quick):
    options = "-DT=int -a in=101,103,102,101,104,101,25,102 --expect out=fill:8:100"
    (mismatch,) = launch(quick, COPY, options, status=1)["mismatches"]
    assert [element["index"] for element in mismatch["worst"]] == [6, 4, 1, 2, 7]
    assert (mismatch["max_abs_error"], mismatch["max_rel_error"]) == (75, 0.75)
    lines = quick.run("run", "k.cl", *options.split(), status=1).out.splitlines()
    assert lines[-7].strip() == "by up to 75 absolute and 0.75 relative; the worst:"
    assert lines[-6].strip() == "out[6] is 25, not 100"
    assert lines[-1].strip() == "the first: out[0] is 101, not 100"


def test_long_buffers_are_printed_whole_and_in_their_places(quick):
    options = "-DT=int2 --global 1 -a in=iota:40000 -a out=iota:30000:0:-1".split()
    options += ["--print=in", "--print=out", "--print=0"]
    rising, falling = list(range(80000)), [0, 1, *range(-2, -60000, -1)]
    run = launch(quick, COPY, " ".join(options))
    assert run["outputs"] == {"in": rising, "out": falling, "0": rising}
    line = quick.run("run", "k.cl", *options).out.splitlines()[0]
    assert line == "in = " + " ".join(f"({i},{i + 1})" for i in rising[::2])


def test_group_that_the_driver_launches_is_not_refused(real):
    source = "__kernel void k(__global int *out) { *out = get_local_size(0); }"
    launch(real, source, "--global 512 --local 512 -a out=0 --expect out=512")


@pytest.mark.parametrize(
    "body, option, status",
    [
        ("broken", "-q", 1),
        ("a[4] = 1;", "--json", 1),
        ("", "--local=3", 2),
        ("", "-ab=1", 2),
    ],
)
def test_failed_run_says_that_the_saved_file_is_old(quick, body, option, status):
    quick.write("k.cl", f"__kernel void k(__global int *a) {{ {body} }}")
    command = ["run", "k.cl", "--global=4", "-aa=zeros:4", "--save=a=a.raw", option]
    assert "a.raw" not in quick.run(*command, status=status).err
    quick.write("a.raw", "old")
    assert "a.raw is as it was before" in quick.run(*command, status=status).err
    assert (quick.work / "a.raw").read_text() == "old"


def test_wrong_result_is_saved(quick):
    quick.write("a.raw", "old")
    launch(quick, COPY, "-DT=uchar -a in=65 --expect out=66 --save out=a.raw", status=1)
    assert (quick.work / "a.raw").read_text() == "A"


GROUP = "__kernel void k(__global int *out) { out[get_global_id(0)] = get_local_size(0) == 4; }"


def test_sweep_checks_each_size(real):
    options = "-a out=zeros:24 --sweep --expect out=zeros:24 --print out"
    run = launch(real, GROUP, options, status=1)
    statuses = {row["local"][0]: row["status"] for row in run["sweep"]}
    assert statuses == {1: "ok", 2: "ok", 4: "wrong_result", 8: "ok"}
    assert (run["status"], run["local"], run["outputs"]["out"]) == ("wrong_result", [4], [1] * 24)


def test_sweep_names_the_best_size_as_an_option(pocl):
    run = launch(pocl, GROUP, "-a out=zeros:96 --sweep=3,48 --repeat 3")
    assert run["local"] == min(run["sweep"], key=lambda row: row["kernel_seconds"])["local"]
    assert all(0 < row["min_kernel_seconds"] <= row["kernel_seconds"] for row in run["sweep"])
    shown = pocl.run("run", "--sweep=3,48", "k.cl", "-aout=zeros:96").out
    assert re.findall(r"^ +(\d+) .*s +#+$", shown, re.M) == ["3", "48"]
    (best,) = re.findall(r"Best: --local (\d+)\n", shown)
    assert f"k over 96, local {best}: minimum" in shown


def test_sweep_builds_once_and_leaves_out_what_the_driver_turns_down(machine):
    machine.add_fake(machine.trace(), "fault clEnqueueNDRangeKernel * error -54")
    options = "--global 4x2 --sweep -a0=int:0 -a1=int:0"
    run = launch(machine, "", options, status=1)
    assert [row["local"] for row in run["sweep"]] == [[x, y] for y in (1, 2) for x in (1, 2, 4)]
    assert {row["status"] for row in run["sweep"]} == {"skipped"} and run["status"] == "failed"
    assert len(machine.calls("clBuildProgram")) == 1


def test_sweep_without_a_clock_names_no_best(machine):
    machine.add_fake("compute")
    options = "--global 2 --sweep -a0=int:0 -a1=int:0".split()
    shown = machine.run("run", machine.write("k.cl", ""), *options).out
    assert "no size is the best" in shown and "--local" not in shown


def test_sweep_keeps_to_a_required_size(quick):
    source = GROUP.replace("void", "__attribute__((reqd_work_group_size(3, 1, 1))) void")
    assert [row["local"] for row in launch(quick, source, "--global 12 --sweep")["sweep"]] == [[3]]


@pytest.mark.parametrize(
    "option, message",
    [
        ("--sweep=4,5", "not a multiple of the local size 5"),
        ("--sweep=4,2x2", "a size of --sweep has 2 dimensions"),
        ("--sweep=4,0", "takes sizes such as"),
        ("--sweep --local=4", "does not go with --local"),
    ],
)
def test_bad_sweep(quick, option, message):
    result = quick.run("run", quick.write("k.cl", GROUP), "--global=8", *option.split(), status=2)
    assert message in result.err and "median" not in result.out


def test_long_text_is_not_cut_inside_a_character(quick):
    text = "\u20ac" * 50000
    quick.write("k.cl", "__kernel void k(__global char *a) {}")
    options = ["--global=1", f"-aa=@{quick.write('text', text)}", "--print=a"]
    assert quick.run("run", "k.cl", *options).out.splitlines()[0] == f"a = {text}"


@pytest.mark.parametrize("option", ["", "--sweep"])
def test_device_that_misses_the_expectation_is_no_reference(three, option):
    three.write("k.cl", "__kernel void k(__global int *a) { *a = X; }")
    options = f"-d all -a a=0 --expect a=1 {option}".split()
    for name in USUAL:
        options += ["--options-on", f"{name}=-DX={2 if name == USUAL[0] else 1}"]
    wrong, reference, *others = three.report("run", "k.cl", *options, status=1)["runs"]
    assert (wrong["status"], wrong["compared_with"]) == ("wrong_result", reference["device"])
    assert {run["status"] for run in [reference, *others]} == {"ok"}


@pytest.mark.parametrize("option", ["", "--print=a"])
def test_devices_do_not_agree_on_nothing(three, option):
    three.write("k.cl", "__kernel void k(__global const int *a) {}")
    runs = three.report("run", "k.cl", *f"-d all -a a=0 {option}".split())["runs"]
    assert ["compared_with" in run for run in runs] == [False] * len(USUAL)


@pytest.mark.parametrize("source, target", [("in.npy", "O.NPY"), ("in.dat", "./in.dat")])
def test_array_is_saved_as_an_array(quick, source, target):
    with open(quick.work / source, "wb") as file:
        numpy.save(file, numpy.array([[1, 2], [3, 4]], "f4"))
    doubling = "__kernel void k(__global float *x) { x[get_global_id(0)] *= 2; }"
    launch(quick, doubling, f"-a x=@{source} --save x={target}")
    assert numpy.load(quick.work / target).tolist() == [[2, 4], [6, 8]]


@pytest.mark.parametrize("type_name, content", [("uchar", b"A"), ("short", b"A\0")])
def test_raw_bytes_under_the_name_of_a_text(quick, type_name, content):
    run = launch(quick, COPY, f"-DT={type_name} -a in=65 --save out=o.csv")
    assert (quick.work / "o.csv").read_bytes() == content
    assert ["raw bytes, not text" in said for said in run["warnings"]] == [True] * (
        len(content) - 1
    )
