"""Structures are known by their members, as the device's compiler lays them out."""

import re
import struct

import pytest
from harness import CASES
from test_run import launch
from test_run_types import refusal

TAGGED = (CASES / "checks/structures.cl").read_text()
NESTED = """
    typedef float2 Size; typedef struct pair { char tag; float n; } Pair; typedef short Row[2];
    typedef struct {
        char c; float3 v; struct pair pairs[2]; Row grid[2]; union { char a; int b; } u;
        struct { uchar p, q; }; Size size; enum { NO, YES } flag;
    } __attribute__((aligned(64))) Big;
    kernel void k(global Big *out) { out->pairs[1].n += 0.5f; }"""
BIG = "{1,{2,3,4},{{5,6},{7,%s}},{{9,10},{11,12}},{.b=13},{14,15},(Size)(16,17),YES}"


def test_padding_is_not_compared(real):
    options = "--global 1 -a out=zeros:1 -a x=3 -cl-opt-disable --expect out="
    assert launch(real, TAGGED, options + "{1,3.3}")["warnings"] == []
    shown = real.run("run", "k.cl", *(options + "{1,3.4}").split(), status=1).out
    assert "out[0].value is 3.3" in shown and "1 of 2 numbers of out differ" in shown


def test_nested_members(real):
    options = f"--global 1 -a 'out={BIG % 8}' --print out --expect 'out={BIG % 8.25}'"
    run = launch(real, NESTED, options, status=1)
    assert run["mismatches"][0]["first"] == [
        {"index": 0, "member": "pairs[1].n", "actual": 8.5, "expected": 8.25}
    ]
    pairs = [{"tag": 5, "n": 6}, {"tag": 7, "n": 8.5}]
    rest = {"u": {"b": 13}, "p": 14, "q": 15, "size": [16, 17], "flag": 1}
    whole = {"c": 1, "v": [2, 3, 4], "pairs": pairs, "grid": [[9, 10], [11, 12]], **rest}
    assert run["structures"] == {"out": [whole]} and run["warnings"] == []
    assert run["outputs"]["out"][:2] == [1, 0]


def test_what_is_printed_can_be_given_again(quick):
    quick.write("k.cl", NESTED)
    shown = quick.run("run", "k.cl", "--global=1", f"-aout={BIG % 8}", "--print=out").out
    (printed,) = re.findall(r"^out = (.*)", shown, re.M)
    assert printed.startswith("{.c=1,.v={2,3,4},.pairs={{.tag=5,.n=6},")
    quick.run("run", "k.cl", "--global=1", f"-aout={BIG % 8}", f"--expect=out={printed}")


def test_each_member_has_its_own_tolerance(quick):
    source = "typedef struct { int i; float f; } S; kernel void k(global S *a) {}"
    options = "-a a={16777216,1},{1,1} --expect a={16777217,1.0000001},{1,1.001}"
    (mismatch,) = launch(quick, source, options, status=1)["mismatches"]
    assert [(d["index"], d["member"]) for d in mismatch["first"]] == [(0, "i"), (1, "f")]


def test_devices_and_files_differ_in_padding(three):
    three.write("k.cl", TAGGED.replace("out[0] = t;", "*out = t; ((global char *)out)[2] = N;"))
    three.write("out.raw", struct.pack("=b3sf", 1, b"abc", 2.2))
    options = "-d all --global 1 -a x=2 --options-on rusticl=-DN=1 --expect out=@out.raw"
    options += " --options-on pocl=-DN=2 --options-on oclgrind=-DN=3"
    runs = three.report("run", "k.cl", *options.split())["runs"]
    assert all(run["compared_with"] for run in runs[1:])


@pytest.mark.parametrize(
    "text",
    [
        "typedef struct __attribute__((packed)) { char tag; float value; } S;",
        "struct s; typedef struct s S; struct s { char tag; float value; };",
        "#define ALL char tag; float value;\ntypedef struct { ALL } S;",
        "#define M(t, a, b) t a##b\ntypedef struct { M(char, t, ag); M(float, val, ue); } S;",
        "typedef struct { char tag;\n#if 0\nchar old; double value;\n#else\nfloat value;\n#endif\n} S;",
        "#if 0\ntypedef struct { int value, gone; } S;\n#else\n"
        "typedef struct { char tag; /* int no; */ volatile float value; } S;\n#endif",
        '#include "s.h"',
    ],
)
def test_ways_to_declare_members(quick, text):
    quick.write("s.h", "\ufefftypedef struct {\r\n  char tag;\r\n  float value;\r\n} S;\r\n")
    run = launch(quick, text + "\nkernel void k(global S *a) {}", "-a a={1,2.5} --print a")
    assert run["structures"]["a"] == [{"tag": 1, "value": 2.5}]


@pytest.mark.parametrize(
    "text",
    [
        "#define RECORD(n) typedef struct { int a, b; } n;\nRECORD(S)",
        "#if 0\n#define MORE\n#else\n#define MORE int b;\n#endif\ntypedef struct { int a; MORE } S;",
    ],
)
def test_members_that_are_unknown_are_not_guessed(quick, text):
    source = text + "\nkernel void k(global S *a) {}"
    run = launch(quick, source, "-a a={1,2} --expect a={1,3}", status=1)
    assert run["mismatches"][0]["first"] == [{"index": 4, "actual": 2, "expected": 3}]
    assert ["unknown" in said for said in run["warnings"]] == [True, True]


FITTING = """typedef int2 Pair; typedef struct { int2 v; float f; int i; } S;
    typedef struct { Pair v; uchar a[2]; union { int i; float f; } u; } T;
    #define BOTH 1, 5 / 2.0
    kernel void k(S s, T t) {}"""


@pytest.mark.parametrize(
    "value, reason",
    [
        ("s={(int2)(1),1e40,5/2.0}", "out of range for f"),
        ("s={(int2)(1),1,5/2.0}", "i, of type int, is given a fraction"),
        ("s={(int2)(1,5/2.0)}", "v, of type int, is given a fraction"),
        ("s={{1,2},BOTH}", "i, of type int, is given a fraction"),
        ("t={(Pair)(1),{1,7/2.0}}", "a, of type uchar, is given a fraction"),
        ("t={.u={.i=5/2.0}}", "u.i, of type int, is given a fraction"),
    ],
)
def test_every_number_must_fit_its_member(real, value, reason):
    assert reason in refusal(real, real.write("k.cl", FITTING), f"-a '{value}'")


def test_numbers_that_fit(real):
    options = "-a 's={(int2)(2147483647),1e38,4/2.0}' -a 't={(Pair)(1,2),{255,0},{.f=0.1}}'"
    assert launch(real, FITTING, options)["warnings"] == []
