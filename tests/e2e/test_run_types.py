"""clprobe run with typedefs, enums and structures, which the device's compiler explains."""

import re
import shlex
import struct

import numpy
import pytest
from harness import CASES, NOT_POCL, QUICK
from test_run import COPY

TYPES = CASES / "run/types.cl"
PRODUCT = "-k product --global 1 -a out=zeros:1 --print out"
PADDED = """
    typedef struct { char tag; int n; } Pair;
    typedef struct { char c; float3 v; Pair pairs[3]; union { char a; int b; } u; short s; } Big;
    __kernel void k(__global Big *all) {}"""
MIXED = """
    typedef enum { OFF, LOW, HIGH } Mode; typedef float3 Point; typedef int Count;
    typedef struct { float gain; int count; } Settings;
    __kernel void k(Mode mode, Point p, Count width, Settings s, __global Point *out)
    { out[get_global_id(0)] = p + (float3)((float)mode, (float)width, s.gain); }"""


def launch(machine, file, options, status=0):
    (run,) = machine.report("run", file, *shlex.split(options), status=status)["runs"]
    return run


def refusal(machine, file, options):
    return machine.run("run", file, *shlex.split(options), status=2).err


def test_typedef_is_its_type(real):
    run = launch(real, TYPES, "-k axpy -a a=2 -a x=iota:4 -a y=zeros:4 --print y")
    assert run["outputs"]["y"] == [0, 2, 4, 6]
    assert "has 8 bytes, and real has 4" in refusal(real, TYPES, "-k axpy -a a=double:2")


def test_structure_by_value(real):
    assert launch(real, TYPES, PRODUCT + " -a s={1.5,2}")["outputs"]["out"] == [3]
    assert "has 4 bytes, and Settings has 8" in refusal(real, TYPES, PRODUCT + " -a s=float:1.5")
    said = refusal(real, TYPES, PRODUCT + " -w -a s={1,2,3}")
    assert "-a s (Settings): the compiler says: excess elements" in said


def test_buffer_counts_in_structures(real):
    real.write("all.raw", struct.pack("fi", 0.5, 1) * 4)
    assert launch(real, TYPES, "-k recount -a all=@all.raw --expect all=fill:4:{.5,7}")[
        "global"
    ] == [4]


def test_padding_is_zeros(real):
    real.env["MALLOC_PERTURB_"] = "85"
    real.write("k.cl", PADDED)
    value = "{1, (float3)(2, 3, 4), {{5, 6}, {7, 8}, {.n = 3 * 3}}, {10}, -11}"
    launch(real, "k.cl", f"-Werror -a 'all=fill:2:{value}' --save all=all.raw")
    one = struct.pack("=b15x3f4x" + "b3xi" * 3 + "b3xh2x", 1, 2, 3, 4, 5, 6, 7, 8, 0, 9, 10, -11)
    assert (real.work / "all.raw").read_bytes() == one * 2


def test_defaults(real):
    run = launch(real, real.write("k.cl", MIXED), "--global 2 --print out")
    assert run["defaults"][1::2] == ["mode=0", "p=1,1,1", "width=2", "s=zeros:1", "out=random:2"]
    assert run["outputs"]["out"] == [1, 3, 1] * 2 and run["vector_widths"] == {"out": 3}


@pytest.mark.parametrize(
    "options",
    [
        "-a mode={HIGH} -a p={1,2,3} -a width=4 -a s={.gain=1.f/2}",
        "-a mode=int:2 -a p=float4:1,2,3,0 -a width=uchar:4,0,0,0 -a s=float:0.5,0",
    ],
)
def test_ways_to_write_a_value(quick, options):
    launch(quick, quick.write("k.cl", MIXED), options + " --expect out=3,6,3.5")


def test_buffers_of_structures(quick):
    assert "all=zeros:3" in launch(quick, TYPES, "-k recount --global 3")["defaults"]
    assert launch(quick, TYPES, "-k recount -a all={1,2},{3} --expect all={1,7},{3,7}")[
        "global"
    ] == [2]
    run = launch(quick, TYPES, "-k recount -a all=zeros:2 --expect all=zeros:2", status=1)
    assert run["mismatches"][0]["count"] == 2
    assert launch(quick, TYPES, "-k recount -a all=int:zeros:4 --expect all=0,7,0,7")["global"] == [
        2
    ]


@pytest.mark.parametrize(
    "options, reason",
    [
        ("-k axpy -a a=int:2", "wrong type: the parameter is one float"),
        ("-k recount -a all=float:1,2,3", "has 12 bytes, and each Settings has 8"),
        ("-k recount -a all=random:4", "a structure takes an initialiser"),
        ("-k recount -a all=fill:2:{1},{2}", "fill takes one initialiser"),
        ("-k recount -a all=zeros:4000000000G", "more than the device can allocate"),
        ("-k product -a s={1},{2}", "has 16 bytes, and Settings has 8"),
        ("-k product -a s={.gian=1}", "the compiler says: field designator 'gian'"),
        ("-k product -a s={1,2.5}", "changes value from 2.5 to 2"),
        ("-k product -a s={1,get_global_id(0)}", "not a compile-time constant"),
        ("-k product -a s={1,2", "lacks a '}'"),
        ("-k product -a s={1)}", "stray ')'"),
        ("-k product -a s={1}},x={{2}", "can follow the closing brace"),
        ("-k product -a 's={1};int x={2}'", "cannot hold ';'"),
        ("-k product -a 's={1\n#include <x>\n}'", "cannot hold '#'"),
        ("-k product -a s={1%>}", "cannot hold '%'"),
        ("-k product -a s={1/*}", "cannot hold a comment"),
    ],
)
def test_refusals(quick, options, reason):
    assert reason in refusal(quick, TYPES, options)


def test_type_without_a_size_leaves_the_others_known(machine):
    """PoCL crashes on a typedef of sampler_t."""
    machine.add_real(NOT_POCL)
    source = """struct hidden; typedef sampler_t Sampler; typedef short Small;
        __kernel void k(__global struct hidden *h, Sampler s, __global Small *out) { *out = -2; }"""
    run = launch(machine, machine.write("k.cl", source), "--global 1 --print out")
    assert run["outputs"]["out"] == [-2]
    assert run["defaults"][1::2] == ["h=uchar:zeros:64", "s=sampler", "out=random:1"]


def test_nothing_is_guessed_without_an_answer(quick):
    quick.write("k.cl", TYPES.read_text() + "__constant int clprobe_question = 0;")
    assert "-a s=TYPE:VALUE (Settings)" in refusal(quick, "k.cl", PRODUCT)
    assert "takes no initialiser" in refusal(quick, "k.cl", PRODUCT + " -a s={1,2}")
    assert launch(quick, "k.cl", PRODUCT + " -a s=int:0,0")["outputs"]["out"] == [0]


def test_linked_files_keep_their_own_types(machine):
    """Of the drivers here, only Oclgrind tells the types in a linked program."""
    machine.add_real("oclgrind")
    machine.write("other.cl", "typedef long real; real twice(real x) { return 2 * x; }")
    options = "other.cl --link -k axpy -a a=0.5 -a x=1,2 -a y=0,0 --print y"
    assert launch(machine, TYPES, options)["outputs"]["y"] == [0.5, 1]


def test_devices_that_differ(machine):
    machine.add_real(QUICK)
    machine.add_real("rusticl")
    source = """
        #ifdef OTHER
        typedef int real; typedef struct { int a; float b; } S;
        #else
        typedef float real; typedef struct { float a; int b; } S;
        #endif
        __kernel void scalar(real r) {}
        __kernel void record(S s) {}"""
    machine.write("k.cl", source)
    options = "-d all --options-on rusticl=-DOTHER "
    assert "real is not the same on all devices" in refusal(machine, "k.cl", options + "-k scalar")
    assert "lay it out differently" in refusal(machine, "k.cl", options + "-k record -a s={1,2}")


def test_parameter_named_like_a_built_in_function(pocl):
    pocl.write("k.cl", "__kernel void k(int step, __global int *all) { *all = step; }")
    launch(pocl, "k.cl", "-a step=3 -a all=0 --expect all=3")
    assert "_cl_all" in refusal(pocl, "k.cl", "-a _cl_all=0")


def test_zero_bytes_may_leave_room_to_spare(quick):
    assert launch(quick, TYPES, "-k recount -a all=uchar:zeros:20")["global"] == [2]


@pytest.mark.parametrize(
    "type_name, given, items",
    [("float", "float2:iota:4", 8), ("float4", "float:iota:16", 4), ("float3", "float:iota:8", 2)],
)
def test_defaults_count_in_the_type_of_the_parameter(quick, type_name, given, items):
    quick.write("k.cl", COPY)
    run = launch(quick, "k.cl", f"-DT={type_name} -a in={given}")
    assert run["defaults"] == ["--global", str(items), "-a", f"out=zeros:{items}"]
    expected = "float:0,1,2,0,4,5,6,0 --abs-tolerance 7" if type_name == "float3" else given
    run = launch(quick, "k.cl", f"-DT={type_name} -a in={given} --expect out={expected}")
    assert (run["global"], run["expected"]) == ([items], ["out"])


@pytest.mark.parametrize(
    "type_name, option, warning",
    [
        ("float", "-a x=int:1,2,3", "-a x is int, and the kernel takes the same bytes for float;"),
        ("float", "-a x=double:1,2", "-a x is double, and"),
        ("float", "-a x=uchar:1,2,3,4", "-a x is uchar, and"),
        ("float", "-a x=float3:1,2,3", "-a x is float3, and"),
        ("Real", "-a x=int:1", "-a x is int, and"),
        ("float", "-a x=0 --expect x=int:0", "--expect x is int, and"),
        ("float4", "-a x=float:iota:6", "24 bytes, which is no whole number of the kernel's 16-"),
        ("float", "-a x=uchar:@six.raw", "6 bytes, which is no whole number"),
        ("short", "-a x=uchar:@six.raw", None),
        ("float", "-a x=uchar:zeros:6", None),
        ("float", "-a x=float2:1,2", None),
        ("int", "-a x=uint:1", None),
        ("float", "-a x=null", None),
    ],
)
def test_buffer_of_another_type_is_warned_of(quick, type_name, option, warning):
    quick.write("k.cl", "typedef float Real; __kernel void k(__global T *x) {}")
    quick.write("six.raw", bytes(range(6)))
    warnings = launch(quick, "k.cl", f"-DT={type_name} {option}")["warnings"]
    assert [warning in said for said in warnings] == [True] * bool(warning)


@pytest.mark.parametrize(
    "type_name, shape",
    [("float4", (4, 3)), ("float3", (3, 4)), ("float2", (2, 2, 3)), ("float3", (3, 2, 1))],
)
def test_array_of_other_vectors_is_refused(quick, type_name, shape):
    numpy.save(quick.work / "a.npy", numpy.zeros(shape, "f4"))
    quick.write("k.cl", COPY)
    for option in ["-a in=@a.npy", "--expect out=@a.npy"]:
        assert "the array's rows have" in refusal(quick, "k.cl", f"-DT={type_name} {option}")


@pytest.mark.parametrize(
    "type_name, value, shape, warning",
    [
        ("float4", "@a.npy", (3, 4), None),
        ("float4", "@a.npy", (3, 2, 2), None),
        ("float4", "@a.npy", (2, 8), None),
        ("float4", "@a.npy", (12, 1), None),
        ("float4", "float:@a.npy", (4, 3), None),
        ("float4", "@a.npy", (6, 2), "rows of 2 numbers, which are regrouped as vectors of 4"),
        ("float4", "@a.npy", (2, 6), "rows of 6 numbers"),
        ("float3", "float:@a.npy", (4, 3), "3-vectors lie 4 apart"),
    ],
)
def test_array_that_may_be_meant_as_vectors(quick, type_name, value, shape, warning):
    numpy.save(quick.work / "a.npy", numpy.zeros(shape, "f4"))
    run = launch(quick, quick.write("k.cl", COPY), f"-DT={type_name} -a in={value}")
    assert [warning in said for said in run["warnings"]] == [True] * bool(warning)


MEMBERS = """typedef struct { uint u; float f; int i; uchar c; float2 v; } S;
    #define FIVE 5
    __kernel void k(S s, __global float *o) { o[0] = s.u; o[1] = s.f; o[2] = s.i; o[3] = s.c; }"""


@pytest.mark.parametrize(
    "members, reason",
    [
        ("-1", "changes signedness"),
        (".c=-1", "changes signedness"),
        ("0,1e40", "out of range"),
        ("0, -1e40 ", "out of range"),
        ("0,0.1,5/2.0", "is given a fraction"),
        ("0,1.f/0,-FIVE/2.f,0,(float2)(0.1,1)", "is given a fraction"),
        (".i=1e10f*2", "out of range|changes value"),
    ],
)
def test_member_must_hold_its_number(real, members, reason):
    real.write("k.cl", MEMBERS)
    assert re.search(reason, refusal(real, "k.cl", f"-a 's={{{members}}}'"))


@pytest.mark.parametrize(
    "members, numbers",
    [
        ("~0u,-(-0.1),-4/2.0,FIVE*51,(float2)(0.1,0.2)", "4294967295,0.1,-2,255"),
        ("1e9,3.4028235e38,(int)(5/2.0),(uchar)-1", "1e9,3.4028235e38,2,255"),
        ("70000,-1.f/0,-70000,0,(float2)(0.1)", "70000,-inf,-70000,0"),
    ],
)
@pytest.mark.parametrize("option", ["", "--options=-cl-single-precision-constant"])
def test_numbers_that_fit_their_members(real, members, numbers, option):
    real.write("k.cl", MEMBERS)
    launch(real, "k.cl", f"{option} --global 1 -a 's={{{members}}}' --expect o={numbers}")
