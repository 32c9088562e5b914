"""replay names the launch that really differs, and no other."""

import shutil
import sys

import pytest
from harness import CASES, SOURCE, find_library, locate_library
from recordings import by_kernel, edit_source, record, replay, statuses, switch_driver, words

PIPELINE = [sys.executable, CASES / "launches/pipeline.py"]


def test_pipeline(pocl):
    pytest.importorskip("pyopencl")
    assert pocl.trace_run("--launches", *PIPELINE, "nan").out == "nan\n"
    assert [(each["status"], each["makes_nan"]) for each in replay(pocl)] == [
        *[("same", False)] * 4,
        ("same", True),
    ]
    out = pocl.run("replay").out
    assert out.startswith(
        "No launch differs: 5 same.\nLaunch 5, logarithm, is the first to make a NaN"
    )

    switch_driver(pocl, "rusticl")
    launches = replay(pocl, status=1)
    assert [each["kernel"] for each in launches if each["status"] not in ("same", "rounding")] == [
        "cube"
    ]
    assert by_kernel(launches)["cube"] == "differs" and by_kernel(launches)["shift"] == "same"
    (mismatch,) = launches[2]["mismatches"]
    assert (mismatch["argument"], mismatch["total"], len(mismatch["worst"])) == ("y", 1024, 5)
    out = pocl.run("replay", status=1).out
    assert out.startswith("Launch 3, cube, differs from the recording on 0:0")
    assert "clprobe-trace/program-1.cl:4: cube over 1024" in out and "y[747] is 0.444" in out
    assert "clprobe replay --launch 3 -d 0:0 --export launch-3\n" in out
    assert "cube 1 differs (launch 3)" in words(out)
    assert "replayed 2 of 5" in pocl.on_terminal("replay")
    assert statuses(replay(pocl, "-k", "s*", "-k", "ramp")) == ["same"] * 2

    edit_source(pocl, "= v * v;", "= v * v * v;")
    assert by_kernel(replay(pocl))["cube"] == "rounding"
    assert statuses(replay(pocl, "--launch", 3, "--tolerance", 0, status=1)) == ["differs"]


def test_crash_leaves_its_reproducer(pocl):
    pytest.importorskip("pyopencl")
    assert pocl.trace_run(*PIPELINE, "crash", status=139).report["trace"]["in_flight"] == ["wild"]
    result = pocl.trace_run("--launches", "--no-binaries", *PIPELINE, "crash", status=139)
    assert result.report["trace"]["in_flight"] == ["wild"]
    assert statuses(replay(pocl, status=4)) == ["same"] * 4 + ["crashed"]
    assert pocl.run("replay", status=4).out.startswith("Launch 5, wild, crashes")
    edit_source(pocl, " << 40", "")
    assert "the application ended before its result" in replay(pocl)[4]["detail"]


def test_recording_of_version_1_2_opens(quick):
    shutil.copytree(SOURCE / "tests/traces/1.2", quick.work / "clprobe-trace")
    launches = replay(quick)
    assert len(launches) == 6 and set(statuses(launches)) <= {"same", "rounding"}


@pytest.fixture
def rusticl(machine):
    """It builds soonest of the drivers that run on several threads."""
    machine.add_real("rusticl")
    return machine


def judge(machine, cases, status):
    """Each case is (parameter, first contents, statement). In the replay, OTHER is 1 and not 0."""
    source = "#define OTHER 0\ntypedef float real;\n"
    source += "typedef struct { char tag; float x; int n; } item;\n"
    launches = ""
    for name, (parameter, contents, statement) in cases.items():
        source += f"kernel void {name}(global {parameter} *out)"
        source += f" {{ const int i = get_global_id(0); {statement}; }}\n"
        launches += f"program.{name}(queue, (64,), None, buffer({contents}))\n"
    record(machine, f"program = build({source!r})\n{launches}queue.finish()")
    edit_source(machine, "OTHER 0", "OTHER 1")
    return {each["kernel"]: each for each in replay(machine, status=status)}


ZEROS = "[0] * 256"
AS_FLOAT = "((global float *)out)[i] = (i + 1.3f) * 0.77f"


def test_what_is_rounding(rusticl):
    cases = {
        "near_zero": ("float", ZEROS, "out[i] = i ? i : OTHER * 0.05f"),
        "alias": ("real", ZEROS, "out[i] = i + OTHER * 0.05f"),
        "halves": ("half", ZEROS, "vstore_half(i + OTHER * 0.5f, i, out)"),
        "bytes": ("uchar", ZEROS, "out[i] = i * 3 + OTHER"),
        "shorts": ("short", ZEROS, "out[i] = i * 300 - OTHER"),
        "member": ("item", ZEROS, "out[i].x = i + OTHER * 0.05f; out[i].n = i"),
        "floats_as_bytes": ("uchar", ZEROS, AS_FLOAT + " * (1 + OTHER * 1e-5f)"),
        "shorts_as_bytes": ("uchar", ZEROS, "((global short *)out)[i] = i * 256 - OTHER"),
        "beside_old_values": ("float", "[500] * 256", "out[i] = OTHER * 0.01f"),
    }
    launches = judge(rusticl, cases, 0)
    assert {name: each["status"] for name, each in launches.items()} == dict.fromkeys(
        cases, "rounding"
    )
    assert launches["floats_as_bytes"]["read_as"] == "float"
    assert not any(each["mismatches"] or each["makes_nan"] for each in launches.values())


def test_what_is_the_same(pocl):
    cases = {
        "padding": ("item", ZEROS, "out[i].x = i; ((global char *)out)[12 * i + 2] = OTHER * 99"),
        "fourth": ("float3", ZEROS, "((global float4 *)out)[i] = (float4)(1, 2, 3, OTHER)"),
        "other_nan": ("float", ZEROS, "out[i] = as_float(0x7fc00000 + OTHER)"),
        "never_set": ("float", "numpy.frombuffer(os.urandom(1024), 'f4')", "out[i] = i"),
    }
    assert {each["status"] for each in judge(pocl, cases, 0).values()} == {"same"}


def test_what_is_not_rounding(rusticl):
    cases = {
        "reals": ("float", ZEROS, "out[i] = i + OTHER * (i == 9) * 0.1f"),
        "integers": ("int", ZEROS, "out[i] = i * 99999 + OTHER"),
        "bytes": ("uchar", ZEROS, "out[i] = i * 3 + OTHER * 2"),
        "flags": ("char", ZEROS, "out[i] = (i + OTHER) % 2"),
        "member": ("item", ZEROS, "out[i].x = 1e6f; out[i].n = i + (OTHER && i == 5)"),
        "lost_nan": ("float", ZEROS, "out[i] = OTHER && i == 3 ? NAN : i"),
        "beside_litter": ("float", "[0] * 64 + [1e25, 1e-42, 1e9]", "out[i] = i + OTHER"),
        "beside_sentinel": ("float", ZEROS, "out[i] = i ? i + OTHER : FLT_MAX"),
        "floats_as_bytes": ("uchar", ZEROS, AS_FLOAT + " + OTHER"),
        "flat_picture": ("uchar4", ZEROS, "out[i] = (uchar4)(64 + i % 3 + OTHER * 9, 64, 65, 64)"),
        "unwritten": ("float", ZEROS, "if (!OTHER || i) out[i] = 1"),
        "const_cast": ("const int", ZEROS, "((global int *)out)[i] = 1 + OTHER"),
    }
    launches = judge(rusticl, cases, 1)
    assert {name: each["status"] for name, each in launches.items()} == dict.fromkeys(
        cases, "differs"
    )
    first = {name: each["mismatches"][0]["first"][0] for name, each in launches.items()}
    assert first["member"] == {"index": 5, "member": "n", "actual": 6, "expected": 5}
    assert first["reals"]["index"] == 9 and launches["reals"]["mismatches"][0]["count"] == 1
    assert launches["floats_as_bytes"]["mismatches"][0]["read_as"] == "float"


def test_nan_is_blamed_on_the_launch_that_makes_it(rusticl):
    script = '''
program = build("""
typedef float real;
kernel void passes_on(global const float *in, global float *out) { out[0] = in[1] + 1; }
kernel void in_place(global float *x) { x[0] = x[1] * 2; }
kernel void fills(global float *x, float value) { x[0] = value; }
kernel void overwrites(global float *x) { x[0] = 1; }
kernel void integers(global int *x) { x[0] = -1; }
kernel void pixels(write_only image2d_t out) { write_imagef(out, (int2)(0), (float4)(1)); }
kernel void white(global uchar *out) { out[get_global_id(0)] = 255; }
kernel void makes_beside_old(global const float *in, global float *out) { out[0] = sqrt(-in[0]); }
kernel void makes_infinity(global real *x) { x[1] = 1 / x[0]; }
kernel void makes_in_bytes(global uchar *x) { int i = get_global_id(0); ((global float *)x)[i] = sqrt(i - 0.7f); }
kernel void makes_pixel(write_only image2d_t out, float zero) { write_imagef(out, (int2)(0), (float4)(1 / zero)); }
""")
nan = float("nan")
def run(name, *arguments, size=1):
    getattr(program, name)(queue, (size,), None, *arguments).wait()
run("passes_on", buffer([1, nan]), buffer([0]))
run("in_place", buffer([1, nan]))
run("fills", buffer([0]), float32("inf"))
run("overwrites", buffer([nan, nan]))
run("integers", buffer([0]))
run("pixels", image(numpy.zeros((2, 2, 4), "u1")))
run("white", buffer([0] * 64), size=256)
run("makes_beside_old", buffer([4]), buffer([0, nan]))
run("makes_infinity", buffer([0, 0]))
run("makes_in_bytes", buffer([0] * 64), size=64)
run("makes_pixel", image(numpy.zeros((2, 2, 4), "f4"), kind="FLOAT"), float32(0))
'''
    record(rusticl, script)
    launches = replay(rusticl)
    assert len(launches) == 11
    assert [
        each["kernel"] for each in launches if each["makes_nan"] != ("makes" in each["kernel"])
    ] == []
    assert launches[8]["first_nan"].startswith("x[1] is ")


VARYING = '''
program = build("""
kernel void ticket(global uint *order, global uint *next)
{
    uint spin = get_global_id(0);
    for (int i = 0; i < 200; i++)
        spin = spin * 1664525 + 1;
    order[atomic_inc(next)] = get_global_id(0) + (spin == 7);
}
kernel void constant_(global int *x) { *x = 1; }
""")
program.ticket(queue, (1 << 20,), (64,), buffer([0] * (1 << 20)), buffer([0]))
program.constant_(queue, (1,), None, buffer([0]))
queue.finish()
'''


def test_kernel_that_varies_by_itself_is_told_from_one_that_differs(pocl):
    pocl.env["POCL_MAX_PTHREAD_COUNT"] = "4"
    record(pocl, VARYING)
    assert "Launch 1, ticket, varies by itself" in pocl.run("replay", status=1).out
    edit_source(pocl, "*x = 1", "*x = 2")
    out = pocl.run("replay", status=1).out
    assert out.startswith("Launch 2, constant_, differs") and "ticket 1 varies" in words(out)


@pytest.mark.parametrize("driver", ["pocl", "intel_cpu"])
def test_kernel_that_reads_unset_local_memory_varies(pocl, driver):
    source = (
        "kernel void k(global int *x, local int *room) { *x = 7; if (get_local_id(0)) *room = 1; }"
    )
    record(
        pocl, f"build({source!r}).k(queue, (1,), None, buffer([0]), cl.LocalMemory(4096)).wait()"
    )
    edit_source(pocl, "*x = 7", "*x = room[500]")
    switch_driver(pocl, driver)
    assert statuses(replay(pocl, status=1)) == ["varies"]


def test_difference_after_a_linear_filter_gets_a_warning(pocl):
    script = """
program = build("kernel void k(read_only image2d_t in, sampler_t s, global float4 *out)"
                "{ *out = read_imagef(in, s, (float2)(0.7f)); }")
for mode in cl.filter_mode.LINEAR, cl.filter_mode.NEAREST:
    sampler = cl.Sampler(context, False, cl.addressing_mode.CLAMP, mode)
    program.k(queue, (1,), None, image(numpy.ones((2, 2, 4), "u1")), sampler, buffer([0] * 4)).wait()
"""
    record(pocl, script)
    edit_source(pocl, "*out =", "*out = 2 *")
    linear, nearest = replay(pocl, status=1)
    assert "own precision" in linear["warnings"][0] and "warnings" not in nearest


def test_overruns(pocl):
    script = '''
program = build("""
kernel void reads(global const int *in, global int *out) { out[get_global_id(0)] = in[get_global_id(0) + 1]; }
kernel void writes(global int *out) { out[get_global_id(0) + 1] = 1; }
""")
whole = buffer(range(1024), "i4")
program.reads(queue, (32,), None, whole.get_sub_region(0, 128), buffer([0] * 32))
program.writes(queue, (32,), None, whole.get_sub_region(1024, 128)).wait()
'''
    record(pocl, script)
    launches = replay(pocl, status=1)
    assert statuses(launches) == ["out_of_bounds"] * 2
    assert [each["overruns"] for each in launches] == [
        [{"argument": "in", "size": 128, "byte": 128, "read": True}],
        [{"argument": "out", "size": 128, "byte": 128}],
    ]


def test_overrun_that_depends_on_the_data_of_a_later_launch(pocl):
    script = """
program = build("kernel void pick(global const int *in, global int *at) { *at = in[*at]; }")
part = buffer(range(1024), "i4").get_sub_region(0, 128)
for at in 1, 2, 40, 3:
    program.pick(queue, (1,), None, part, buffer([at], "i4")).wait()
"""
    record(pocl, script)
    assert statuses(replay(pocl, status=1)) == ["same", "same", "out_of_bounds", "same"]


def test_check_gives_each_report_once(pocl):
    script = '''
program = build("""kernel void sound(global int *x) { x[get_global_id(0)] += 1; }
kernel void flip(global int *x, local int *room)
{
    room[get_local_id(0)] = x[get_global_id(0)];
    x[get_global_id(0)] = room[7 - get_local_id(0)];
}
kernel void unset(global int *x) { int y; if (x[0] == 12345) y = 1; x[1] = y; }
""")
x = buffer(range(16), "i4")
for _ in range(2):
    program.sound(queue, (16,), None, x)
    program.flip(queue, (16,), (8,), x, cl.LocalMemory(32))
program.unset(queue, (1,), None, x).wait()
'''
    find_library("oclgrind")
    record(pocl, script)
    launches = replay(pocl, "--check", status=1)
    assert statuses(launches) == ["same", "invalid_access"] * 2 + ["invalid_access"]
    assert "diagnostics" not in launches[3] and "as for launch 2" in launches[3]["detail"]
    result = pocl.run("replay", "--check", status=1)
    assert result.out.startswith("Launch 2, flip, has an error")
    assert result.err.count("In launch") == 2 and "'y' is read before it is set" in result.err
    races = [line for line in result.err.splitlines() if "data race" in line]
    assert (
        races
        and len(races) == len(set(races))
        and races[0].startswith("clprobe-trace/program-1.cl:")
    )


def test_launch_that_another_device_cannot_take(pocl):
    script = """
x = buffer([0] * 4096, "i4")
program = build("kernel void wide(global int *x) { x[get_global_id(0)] = get_local_size(0); }")
program.wide(queue, (4096,), (4096,), x)
program.wide(queue, (4096,), (64,), x)
build("kernel void precise(global int *x) { double d = *x; *x = d / 3; }").precise(queue, (1,), None, x).wait()
"""
    record(pocl, script)
    if locate_library("oclgrind"):
        assert statuses(replay(pocl, "--launch", 1, "--check")) == ["same"]
    switch_driver(pocl, "rusticl")
    wide, narrow = replay(pocl, "-k", "wide")
    assert (wide["status"], narrow["status"]) == ("skipped", "same")
    assert "allows 1024; a smaller group would be another computation" in wide["detail"]
    assert "nothing was compared" in pocl.run("replay", "--launch", 1, status=3).err
    result = pocl.run("replay", status=1)
    assert (
        result.out.startswith("Launch 3, precise, cannot be built")
        and "program-2.cl:1:" in result.err
    )


SEVERAL = """
programs = [build(f"kernel void k{n}(global int *x) {{ *x += {n}; }}") for n in range(3)]
x = buffer([0], "i4")
for n in 0, 1, 0, 1, 0:
    getattr(programs[n], f"k{n}")(queue, (1,), None, x).wait()
"""


def test_each_program_is_built_once_on_one_worker(rusticl):
    record(rusticl, SEVERAL)
    rusticl.add_fake(rusticl.trace(), "kernel k0", "kernel k1")
    rusticl.run("replay", "-d", "fake", status=3)
    assert (
        len(rusticl.calls("clBuildProgram")) == 2 and len(set(rusticl.calls("clBuildProgram"))) == 1
    )


def test_kernel_that_hangs_is_not_waited_for_again(pocl):
    record(pocl, SEVERAL)
    edit_source(pocl, "*x += 0;", "while (*(volatile global int *)x >= 0) ;")
    launches = replay(pocl, "--timeout", 5, status=4)
    assert statuses(launches) == ["timed_out", "same", "skipped", "same", "skipped"]


def test_what_a_kernel_prints_is_shown_on_request(pocl):
    script = "build(r'kernel void k() { printf(\"hello\\n\"); }').k(queue, (1,), None).wait()"
    assert record(pocl, script).out == "hello\n"
    assert "output" not in replay(pocl)[0] and replay(pocl, "-v")[0]["output"] == "hello\n"


def test_edited_signature_is_not_launched(rusticl):
    record(rusticl, SEVERAL)
    edit_source(rusticl, "global int *x) { *x += 0;", "int x) {")
    assert "does not suit its type here" in replay(rusticl)[0]["detail"]
    edit_source(rusticl, "int x", "global int *x, int more")
    assert "has 2 parameters here, and 1" in replay(rusticl)[0]["detail"]


@pytest.fixture
def saved(quick):
    shutil.copytree(SOURCE / "tests/traces/1.2", quick.work / "clprobe-trace")
    return quick


def change_file(machine, name, change):
    path = machine.work / "clprobe-trace" / name
    path.write_bytes(change(path.read_bytes()))


def without_line(text, index):
    lines = text.splitlines(True)
    return b"".join(lines[:index] + lines[index + 1 :])


@pytest.mark.parametrize(
    "name, change, message",
    [
        ("launches.jsonl", lambda b: b"", "lacks its first line"),
        ("launches.jsonl", lambda b: b.replace(b"[8]", b"[4]", 1), ":2: the recording is damaged"),
        ("launches.jsonl", lambda b: without_line(b, 3), ":4: the recording is damaged"),
        ("launches.jsonl", lambda b: b.replace(b'version":1', b'version":2'), "has format 2"),
        ("launches.jsonl", lambda b: b[:300] + bytes(9) + b[309:], "NUL"),
        ("launches.data", lambda b: b[:-1], "the recording is cut"),
        ("launches.data", lambda b: b[:40] + b"?" + b[41:], "memory of launch 1"),
        ("clprobe.manifest", lambda b: b.replace(b"#1", b"#9"), "has no line with --name"),
    ],
)
def test_damaged_recording(saved, name, change, message):
    change_file(saved, name, change)
    result = saved.run("replay", status=2)
    assert message in words(result.err) and result.out == ""


def test_cut_recording_is_an_error_and_keeps_what_it_has(saved):
    change_file(saved, "launches.jsonl", lambda b: b"".join(b.splitlines(True)[:7])[:-9])
    assert statuses(replay(saved, status=2)) == ["same", "skipped"]
    assert "is cut" in saved.run("replay", status=2).err


def test_recording_that_has_been_through_windows(saved):
    for name in "launches.jsonl", "clprobe.manifest":
        change_file(saved, name, lambda b: b"\xef\xbb\xbf" + b.replace(b"\n", b"\r\n"))
    assert len(replay(saved)) == 6


@pytest.mark.parametrize(
    "options, message",
    [
        (["absent"], "absent is not a directory"),
        (["a", "b"], "one too many"),
        (["--launch", "7"], "there is no launch 7; the recording has 6"),
        (["--launch", "0"], "a number from 1"),
        (["-k", "chian"], "did you mean 'chain'"),
        (["-k", "chain", "--launch", "1"], "which -k does not match"),
        (["--export", "out"], "--export needs one launch"),
    ],
)
def test_wrong_usage(saved, options, message):
    assert message in saved.run("replay", *options, status=2).err
