"""run --check, Oclgrind's reports, and devices that a launch refuses."""

import pytest
from harness import CASES, KERNEL, find_library

MISTAKES = CASES / "run/mistakes.cl"
FOUR = ["--global", "4", "--local", "4"]
CORRECT = """typedef struct { char c; float3 v; int i; } S;
kernel void k(global float *o, global int *sum, read_only image2d_t a, write_only image2d_t b) {
    local int n; int i = get_global_id(0); int2 p = (int2)(i, 0);
    S s; s.c = 1; s.v = cross((float3)(1, 2, i), (float3)(3)); s.i = 2; ((global S *)o)[i] = s;
    write_imagef(b, p, read_imagef(a, CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST, p));
    if (!i) n = 0;
    barrier(CLK_LOCAL_MEM_FENCE); atomic_inc(&n); barrier(CLK_LOCAL_MEM_FENCE); atomic_add(sum, n);
    printf("\\nInvalid read of size 4\\n\\tKernel: k\\n\\tAt line 1 (column 1) of input.cl:\\n"); }"""


def check(machine, *args, status=1):
    find_library("oclgrind")
    (run,) = machine.report("run", "--check", *FOUR, *args, status=status)["runs"]
    return run


@pytest.mark.parametrize(
    "kernel, line, words",
    [("read_past", 3, "Invalid read"), ("write_far", 5, "4 times"), ("race", 10, "data race")],
)
def test_mistakes_whatever_the_variables_say(machine, kernel, line, words):
    machine.env.update(OCLGRIND_LOG="log", OCLGRIND_MAX_ERRORS="0", OCLGRIND_DATA_RACES="0")
    more = ["-a", "x=zeros:4"] if kernel == "read_past" else []
    run = check(machine, MISTAKES, "-k", kernel, "-a", "out=zeros:4", *more)
    error = next(d for d in run["diagnostics"] if words in d["message"])
    assert run["status"] == "invalid_access" and error["file"] == str(MISTAKES)
    assert line in [place["line"] for place in [error, *error["notes"]]]


def test_headers_and_several_files_without_check(machine):
    machine.add_real("oclgrind")
    machine.write("inc/h.h", "\nint get(global int *p) { return p[4]; }\n")
    machine.write("src/a.cl", '#include "../inc/h.h"\n\n')
    machine.write("b.cl", "kernel void k(global int *a) {\n  a[5] = get(a); }\n")
    said = machine.run("run", "src/a.cl", "b.cl", "-a", "a=zeros:4", status=1).err
    assert "inc/h.h:2:33: error: Invalid read" in said and "b.cl:2:8: error: Invalid write" in said
    assert said.count("error:") == 2


def test_uninitialised_value(machine):
    machine.write("k.cl", "kernel void k(global int *a) { int n; a[get_global_id(0)] = n; }")
    assert "Uninitialized" in check(machine, "k.cl")["diagnostics"][0]["message"]


def test_correct_kernel_that_prints_a_report(machine):
    run = check(machine, machine.write("k.cl", CORRECT), "-a", "o=zeros:64", status=0)
    assert "Invalid read" in run["printed"]
    assert run["diagnostics"] == []


def test_other_devices_and_their_binaries(machine):
    find_library("oclgrind")
    machine.add_fake(machine.trace())
    result = machine.run("run", "--check", "-d", "fake", machine.write("k.cl", KERNEL))
    assert "ignores -d fake" in result.err and "Oclgrind" in result.out
    assert not machine.calls("clCreateContext")
    machine.write("k.bin", b"\x7fELF" + bytes(100))
    assert "needs the source" in machine.run("run", "--check", "k.bin", status=2).err


def test_without_oclgrind(machine):
    machine.env["CLPROBE_OCLGRIND"] = "/absent/liboclgrind-rt-icd.so"
    said = machine.run("run", "--check", machine.write("k.cl", KERNEL), status=3).err
    assert "install the package oclgrind" in said


def test_other_byte_order(machine):
    machine.add_fake("compute", "kernel k", "bytes 0x1026 00000000")
    run = ["run", machine.write("k.cl", KERNEL), "-a", "0=int:zeros:4", "-a", "1=int:1"]
    for command in (run, ["smoke"], ["smoke", "--all"]):
        assert "byte order" in machine.run(*command, status=2).err
    assert machine.report("doctor")["runs"] == []
    machine.add_fake("compute", name="usual")
    result = machine.run("smoke", "--all", status=2)
    assert "byte order" in result.out + result.err


@pytest.mark.parametrize("code", ["-5", "-36", "-9999"])
def test_explain_suggests_it(machine, code):
    assert "clprobe run --check" in machine.run("explain", code).out
