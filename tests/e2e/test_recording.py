"""trace --launches saves all that a launch gets, and leaves the application alone."""

import os
import resource
import stat
import sys
from pathlib import Path

import pytest
from harness import BUILD, BUILDER, QUICK, find_library
from recordings import LAUNCHER, application, by_kernel, index_lines, record, replay, statuses
from recordings import switch_driver, words
from test_trace_loaders import use_loader

COUNTER = ["text", "kernel void k(global int *a) { ++*a; }", "build", ""]
VALUES = '''
program = build("""
typedef struct { char tag; float4 gain; int count; } settings;
kernel void mix_in(global float *out, settings s, uchar2 pair, long big, local float *room,
                   global float *absent)
{
    const size_t i = get_global_id(0) - get_global_offset(0);
    room[get_local_id(0)] = get_global_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = room[get_local_size(0) - 1] + s.gain.z * s.count + s.tag + pair.y + (big >> 40) + !absent;
}
kernel void chain(global const float *in, global float *out, global float *last)
{
    out[0] = 5;
    last[0] = in[get_global_id(0) + 256] + in[0];
}
""")
settings = numpy.zeros(12, "i4")
settings[0], settings.view("f4")[6], settings[8] = 3, 1.5, 4
out = buffer([0] * 8)
program.mix_in(queue, (8,), (4,), out, settings, numpy.array([1, 2], "u1"), numpy.int64(1 << 42),
               cl.LocalMemory(16), None, global_offset=(100,))
show(out)
whole, last = buffer(range(1024)), buffer([0])
program.chain(queue, (1,), None, whole, whole, last)
show(last)
program.chain(queue, (1,), None, whole, whole.get_sub_region(1024, 64), last)
show(last)
program.chain(queue, (1,), None, whole.get_sub_region(1024, 2048), whole.get_sub_region(2048, 2048), last)
show(last)
'''


def test_values_aliases_and_sub_buffers(real):
    result = record(real, VALUES)
    assert result.out.split("\n")[:4] == [
        str([119.0] * 4 + [123.0] * 4),
        "[261.0]",
        "[10.0]",
        "[10.0]",
    ]
    assert statuses(replay(real)) == ["same"] * 4


IMAGES = '''
program = build("""
kernel void sample(read_only image2d_t in, sampler_t sampler, write_only image2d_t out)
{
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, read_imagef(in, sampler, convert_float2(at) * 0.21f - 0.4f));
}
kernel void slice(read_only image3d_t in, read_only image2d_array_t layers, global float4 *out)
{
    const sampler_t plain = CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
    *out = read_imagef(in, plain, (int4)(1, 2, 3, 0)) + read_imagef(layers, plain, (int4)(2, 1, 3, 0));
}
""")
pixels = numpy.random.default_rng(1).integers(0, 256, (4, 6, 8, 4), "u1")
closed = F.HOST_NO_ACCESS
sampler = cl.Sampler(context, True, cl.addressing_mode.REPEAT, cl.filter_mode.NEAREST)
program.sample(queue, (8, 6), None, image(pixels[0], "BGRA", flags=closed | F.READ_ONLY), sampler,
               image(pixels[1], flags=closed))
program.slice(queue, (1,), None, image(pixels, shape=(8, 6, 4)),
              image(pixels, shape=(8, 6, 4), is_array=True), buffer([0] * 4, flags=F.HOST_WRITE_ONLY))
queue.finish()
'''


def test_images_samplers_and_memory_that_the_host_may_not_read(pocl):
    result = record(pocl, IMAGES)
    assert result.report["calls"] == []
    outputs = [line["outputs"]["memories"] for line in index_lines(pocl) if "outputs" in line]
    assert outputs[0][0] == {} and outputs[0][1]["pieces"]
    assert statuses(replay(pocl)) == ["same"] * 2
    switch_driver(pocl, "intel_cpu")
    assert set(statuses(replay(pocl))) <= {"same", "rounding"}


@pytest.mark.parametrize("driver", ["pocl", "pocl7", "intel_cpu"])
@pytest.mark.parametrize(
    "scene, printed, count",
    [("gated 3", "15 7 kernel", 3), ("locked", "7", 2), ("in_callback", "15", 3)],
)
def test_application_that_a_wait_would_deadlock(machine, driver, scene, printed, count):
    machine.add_real(driver)
    result = machine.trace_run("--launches", LAUNCHER, *scene.split())
    assert result.out == f"{printed}\n"
    assert statuses(replay(machine)) == ["same"] * count


def test_launches_behind_a_user_event_do_not_pile_up_without_bound(pocl):
    result = pocl.trace_run("--launches", LAUNCHER, "gated", 1100)
    recording = result.report["trace"]["recording"]
    assert result.out == "-1 7 kernel\n" and 1000 < recording["recorded"] < 1100
    (reason,) = recording["not_recorded"]
    assert "waiting for the application" in reason
    assert statuses(replay(pocl, "--launch", 1000)) == ["same"]


@pytest.mark.parametrize("loader", ["ocl_icd", "cuda"])
def test_threads_and_processes(pocl, loader):
    use_loader(pocl, loader)
    result = pocl.trace_run(
        "--launches", "sh", "-c", f"{LAUNCHER} threads & {LAUNCHER} threads; wait"
    )
    assert sorted(map(int, result.out.split())) == [1023, 1023, 2047, 2047, 3071, 3071, 4095, 4095]
    launches = replay(pocl)
    assert [(each["number"], each["status"]) for each in launches] == [
        (n, "same") for n in range(1, 81)
    ]


def test_queue_without_order(pocl):
    script = """
queue = cl.CommandQueue(context, properties=cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE)
program, x = build("kernel void k(global int *x) { x[get_global_id(0)] *= 3; }"), buffer([0] * 99999, "i4")
event = cl.enqueue_copy(queue, x, numpy.ones(99999, "i4"), is_blocking=False)
for _ in range(3):
    event = program.k(queue, (99999,), None, x, wait_for=[event])
event.wait()
"""
    record(pocl, script)
    pocl.run("replay", "--launch", 3, "--export", "out")
    assert (pocl.work / "out/arg0_x.input").read_bytes() == b"\x09\0\0\0" * 99999


def test_what_cannot_be_recorded_is_marked(machine):
    machine.add_real("intel_cpu")
    # pyopencl would load the system's library first, which is too old for this driver.
    for runtime in Path(find_library("intel_cpu")).parent.parent.glob("libstdc++.so.6"):
        machine.env["LD_PRELOAD"] = str(runtime)
    script = '''
program = build("""
global int total;
kernel void shared(global int *x) { *x = 1; }
kernel void piped(write_only pipe int p) { int one = 1; write_pipe(p, &one); }
kernel void adds(global int *x) { *x = ++total; }
""", "-cl-std=CL2.0")
memory = cl.csvm_empty(context, 1, "i4")
program.shared(queue, (1,), None, cl.SVM(memory))
program.piped(queue, (1,), None, cl.Pipe(context, F.READ_WRITE, 4, 4, ()))
for _ in range(3):
    program.adds(queue, (1,), None, buffer([0], "i4"))
queue.finish()
'''
    result = record(machine, script)
    assert "1 x not recorded: it uses a pipe" in result.err
    assert [
        (each["status"], each["detail"]) for each in replay(machine, "-k", "*ed", status=3)
    ] == [
        ("skipped", "not recorded: it uses shared virtual memory"),
        ("skipped", "not recorded: it uses a pipe"),
    ]
    (third,) = replay(machine, "--launch", 5, status=3)
    assert "variables of its program" in third["detail"]


def test_cached_binary_replays_on_its_own_device_and_says_how_to_get_the_source(pocl):
    # Later versions of pyopencl leave caching to PoCL.
    script = """
import pyopencl.characterize
pyopencl.characterize.has_src_build_cache = lambda device: False
build("kernel void k(global int *x) { *x = 3; }").k(queue, (1,), None, buffer([0])).wait()
"""
    pocl.run(*application(pocl, script, caches=True)[1:], program=sys.executable)
    assert "record with --no-binaries" in words(record(pocl, script, caches=True).err)
    assert statuses(replay(pocl)) == ["same"]
    record(pocl, script, "--no-binaries", "-o", "source", caches=True)
    switch_driver(pocl, "rusticl")
    assert "--no-binaries" in replay(pocl, status=3)[0]["detail"]
    assert statuses(replay(pocl, "source")) == ["same"]


def test_programs_with_headers_links_and_several_option_strings(pocl):
    pocl.write("inc/gain.h", "#define GAIN 7\n")
    script = """
text = '#include "gain.h"\\nkernel void rotate(global int *x) { *x = GAIN * N; }'
x = buffer([0], "i4")
for n in 2, 3:
    build(text, f"-I inc -DN={n}").all_kernels()[0](queue, (1,), None, x)
parts = [cl.Program(context, text).compile() for text in
         ("int f(void); kernel void linked(global int *x) { *x += f(); }", "int f(void) { return 5; }")]
cl.link_program(context, parts).linked(queue, (1,), None, x)
show(x, "i4")
"""
    assert record(pocl, script).out == "[26]\n"
    (pocl.work / "inc/gain.h").unlink()
    os.rename(pocl.work / "clprobe-trace", pocl.work / "moved away")
    for driver in "pocl", QUICK:
        switch_driver(pocl, driver)
        launches = replay(pocl, "moved away")
        assert statuses(launches) == ["same"] * 3 and list(by_kernel(launches)) == [
            "rotate",
            "linked",
        ]


def test_nothing_is_recorded_unless_asked_and_a_recording_is_private(quick):
    directory = quick.work / "clprobe-trace"
    result = quick.trace_run("--launches", BUILDER, *COUNTER, "launch", 2)
    assert "holds the application's data" in words(result.err)
    assert "Replay them with: clprobe replay\n" in result.err
    for path in directory, directory / "launches.jsonl", directory / "launches.data":
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0
    quick.env["CLPROBE_TRACE_LAUNCHES"] = "*"
    assert "recording" not in quick.trace_run(BUILDER, *COUNTER, "launch", 2).report["trace"]
    assert not list(directory.glob("launches.*"))
    assert "has no recording of launches" in quick.run("replay", status=2).err


GROWING = """
program = build("kernel void fresh(global uint *x, uint n) { x[get_global_id(0)] = get_global_id(0) * 7 + n; }"
                "kernel void idle(global uint *x) {}")
x = buffer([0] * (1 << 18), "u4")
for n in range(8):
    program.fresh(queue, (1 << 18,), None, x, numpy.uint32(n % ROUND))
    program.idle(queue, (1,), None, x)
print(cl.enqueue_map_buffer(queue, x, 1, 0, 1 << 18, "u4")[0].sum())
"""
SUM = f"{7 * (1 << 17) * ((1 << 18) - 1) + 7 * (1 << 18)}\n"


def test_each_distinct_chunk_is_stored_once_and_a_pattern_chooses_kernels(pocl):
    record(pocl, "ROUND = 2" + GROWING)
    assert (pocl.work / "clprobe-trace/launches.data").stat().st_size == (2 << 20) + (1 << 16)
    command = application(pocl, "ROUND = 2" + GROWING)
    pocl.trace_run("--launches=id*", *command)
    launches = replay(pocl)
    assert len(launches) == 8 and by_kernel(launches) == {"idle": "same"}


def check_stopped(machine, result, reason):
    assert result.out == SUM and reason in result.report["trace"]["recording"]["stopped"]
    assert "the recording stopped after 7 launches" in result.err
    assert statuses(replay(machine)) == ["same"] * 6 + ["skipped"]
    assert "has only the application's first 7 launches" in machine.run("replay", "--launch", 1).err


def test_max_size_ends_the_recording_and_nothing_else(pocl):
    result = record(pocl, "ROUND = 8" + GROWING, "-q", "--max-size", "4M")
    check_stopped(pocl, result, "--max-size")
    assert sum(path.stat().st_size for path in pocl.work.glob("*/launches.*")) <= 4 << 20


def test_full_disk_ends_the_recording_and_nothing_else(pocl):
    full = [f"LD_PRELOAD={BUILD}/tests/fake/libfulldisk.so", f"FULL_AT={4 << 20}"]
    command = application(pocl, "ROUND = 8" + GROWING)
    result = pocl.trace_run("--launches", "env", *full, f"FULL_DIRECTORY={pocl.work}", *command)
    check_stopped(pocl, result, "No space left")


def test_limit_on_the_size_of_files_does_not_end_the_application(pocl):
    script = "import resource, signal; signal.signal(signal.SIGXFSZ, signal.SIG_DFL)\n"
    script += f"resource.setrlimit({resource.RLIMIT_FSIZE}, (4 << 20, 4 << 20)); ROUND = 8"
    check_stopped(pocl, record(pocl, script + GROWING), "File too large")


def test_neither_process_holds_more_than_a_launch(pocl):
    script = """
program = build("kernel void k(global uint *x, uint n) { x[get_global_id(0) << 14] = n; }")
x = buffer(numpy.arange(1 << 21), "u4")
def peak(process):
    return int(open(f"/proc/{process}/status").read().split("VmHWM:")[1].split()[0]) >> 10
for n in range(30):
    program.k(queue, (128,), None, x, numpy.uint32(n))
    if n in (2, 29):
        print(peak("self"), peak(os.getppid()))
"""
    result = record(pocl, script)
    early, late = ([int(mib) for mib in line.split()] for line in result.out.splitlines())
    assert result.report["trace"]["recording"]["bytes"] > 200 << 20
    assert late[0] - early[0] < 16 and late[1] - early[1] < 16


@pytest.mark.parametrize(
    "options, message",
    [
        (["--max-size", "1G"], "--max-size goes with --launches"),
        (["--launches", "--max-size", "big"], "a size such as"),
    ],
)
def test_wrong_usage(machine, options, message):
    assert message in machine.run("trace", *options, "true", status=125).err
