"""After a crash or an interruption, trace says where the process was."""

import os
import resource
import signal
import sys

import pytest
from harness import BUILDER, KERNEL, PATIENCE, parse_report, wait_until
from test_trace_calls import BLUNDERER
from test_trace_loaders import summary, use_loader
from test_trace_manners import start_group

BUILT = ["text", KERNEL, "build", ""]
PRELUDE = """
import os, numpy, pyopencl as cl
context = cl.create_some_context(False)
queue, other = cl.CommandQueue(context), cl.CommandQueue(context)
source = "".join(f"kernel void {name}(global int *a) {{}}" for name in "abc")
source += "kernel void wild(global int *a) { a[0] = a[(get_global_id(0) + 1) << 40]; }"
program = cl.Program(context, source).build()
data = cl.Buffer(context, cl.mem_flags.READ_WRITE, 4)
out = numpy.zeros(1, "i4")
def run(name, queue=queue, size=(1,), local=None):
    return getattr(program, name)(queue, size, local, data)
"""


def trace_script(machine, script, status=134):
    pytest.importorskip("pyopencl")
    return machine.trace_run(sys.executable, "-c", PRELUDE + script, status=status)


def test_kernel_that_crashes_is_named_with_its_sizes(pocl):
    script = 'run("a"); queue.finish(); run("wild", size=(8, 4), local=(2, 1)); queue.finish()'
    result = trace_script(pocl, script, status=139)
    assert result.report["trace"]["in_flight"] == ["wild"]
    assert "wild  global 8x4, local 2x1\n" in result.err and "ended by SIGSEGV" in result.err


@pytest.mark.parametrize(
    "script, in_flight",
    [
        ('run("b"); run("a"); run("b", other)', "bab"),
        ('run("a"); run("b", other); queue.finish()', "b"),
        ('run("a"); run("b").wait(); run("c")', "c"),
        ('run("a"); e = run("b"); run("c"); e.wait()', "c"),
        ('run("a"); cl.enqueue_copy(queue, out, data); run("b")', "b"),
        ('run("a"); e = cl.enqueue_copy(queue, out, data, is_blocking=False)', "a"),
        ('run("a"); e = cl.enqueue_marker(queue); run("b"); e.wait()', "b"),
        ('run("a"); m = cl.enqueue_map_buffer(queue, data, 1, 0, 1, "i4")', ""),
        ('e = run("a"); queue.flush()\nwhile e.command_execution_status: pass', ""),
        ('q = cl.CommandQueue(context, properties=1); run("a", q); run("b", q).wait()', "a"),
        ('try: run("a", size=(3,), local=(1 << 30,))\nexcept cl.Error: pass', ""),
        ('run("a")\nif not os.fork(): os._exit(0)\nos.wait()', "a"),
    ],
)
def test_what_the_application_has_waited_for_is_not_in_flight(pocl, script, in_flight):
    facts = trace_script(pocl, f"{script}\nos.abort()").report["trace"]
    assert (facts["in_flight"], facts["fatal_call"]) == (list(in_flight), None)


def test_no_kernel_is_lost_among_many_launches(machine):
    machine.add_fake("fault clFinish * abort")
    sizes = [f"launch:1,{size}" for size in range(1, 400)]
    steps = ["kernel:old", "5000", "launch:1,4", "kernel:many", *sizes, "kernel:new", "launch:1,2"]
    result = machine.trace_run(BLUNDERER, *steps, "finish", status=134)
    launches = result.report["trace"]["launches"]
    assert (launches[0]["kernel"], launches[0]["count"]) == ("old", 5000)
    assert launches[-1] == {"kernel": "new", "global": [2], "local": None, "count": 1}
    assert sum(launch["count"] for launch in launches) == 5400


@pytest.mark.parametrize("shell", [[], ["sh", "-c", '"$@"; exit', "sh"]], ids=["direct", "child"])
@pytest.mark.parametrize("loader", ["ocl_icd", "khronos-no-layers"])
@pytest.mark.parametrize(
    "call, in_flight",
    [
        ("clGetDeviceIDs", []),
        ("clCreateContext", []),
        ("clCreateKernel", []),
        ("clEnqueueNDRangeKernel", ["k"]),
        ("clEnqueueReadBuffer", ["k"]),
    ],
)
def test_fatal_call(machine, call, in_flight, loader, shell):
    use_loader(machine, loader)
    # ocl-icd itself asks for the devices, to sort the platforms.
    machine.env["OCL_ICD_PLATFORM_SORT"] = "none"
    machine.add_fake(f"fault {call} * abort")
    result = machine.trace_run(*shell, BUILDER, *BUILT, "launch", "1", status=134)
    facts = result.report["trace"]
    assert (facts["fatal_call"], facts["in_flight"]) == (call, in_flight)
    assert f"It was in {call}.\n" in result.err and "note:" not in result.err
    assert ("ended abruptly" if shell else "The command was ended by SIGABRT") in result.err


def test_launch_in_flight_on_a_real_driver(real):
    result = real.trace_run(BUILDER, *BUILT, "launch", "3", "enqueue", "2", "abort", status=134)
    launch = {"kernel": "k", "global": [1], "local": None, "count": 2}
    assert result.report["trace"]["launches"] == [launch]


def test_ordinary_end_blames_nothing(machine):
    machine.add_fake()
    script = '"$@"; exit 1'
    result = machine.trace_run("sh", "-c", script, "sh", BUILDER, *BUILT, "enqueue", "1", status=1)
    facts = result.report["trace"]
    assert (facts["signal"], facts["fatal_call"], facts["in_flight"]) == (None, None, [])


@pytest.mark.parametrize("call", ["load", "clIcdGetPlatformIDsKHR"])
def test_driver_that_crashes_as_it_loads(machine, call):
    library = machine.add_fake(f"fault {call} * crash")
    result = machine.trace_run(BUILDER, status=139)
    assert f"It was loading the driver {library}." in result.err and "note:" not in result.err


def test_ctrl_c_names_the_call_that_hangs(machine):
    machine.add_fake(f"fault clEnqueueReadBuffer * sleep {PATIENCE}", machine.trace())
    with start_group(machine, "trace", BUILDER, *BUILT, "launch", "1") as process:
        wait_until(lambda: machine.calls("clEnqueueReadBuffer"))
        os.killpg(process.pid, signal.SIGINT)
        err = process.communicate(timeout=PATIENCE)[1].decode()
    assert "It was in clEnqueueReadBuffer." in err and "k  global 1, local left to the" in err


def test_fatal_call_that_is_newer_than_the_platform(machine):
    machine.add_fake("platform Old", "version OpenCL 1.2 old")
    result = machine.trace_run(BUILDER, "queue_with_properties", status=139)
    hint = (
        "clCreateCommandQueueWithProperties came with OpenCL 2.0, and the platform Old has only 1.2"
    )
    assert result.report["trace"]["fatal_hint"].startswith(hint) and hint in summary(result)


def test_failed_call_that_is_newer_than_the_platform(machine):
    machine.add_fake("version OpenCL 1.1 old", "fault clCreateImage * error -59")
    (call,) = machine.trace_run(BLUNDERER, "image:4,4").report["calls"]
    assert call["hint"].startswith("clCreateImage came with OpenCL 1.2")


def few_descriptors():
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))


def test_300_builds_with_callbacks_are_all_judged(machine):
    machine.add_fake("defers", "fault clBuildProgram 9; error -11")
    result = machine.trace_run(BUILDER, "many", "300", preexec_fn=few_descriptors)
    verdicts = {
        (machine.work / b["files"][0]).read_text(): b["status"] for b in result.report["builds"]
    }
    assert verdicts == {f"// {n};\n": "failed" if n % 10 == 9 else "ok" for n in range(300)}


def test_300_processes_are_all_judged(machine):
    """They are all within their builds at once, until the test ends them there."""
    machine.add_fake(f"fault clBuildProgram * sleep {PATIENCE}", machine.trace())
    script = 'for n in $(seq 300); do "$0" text "// $n" build "" & done; wait'
    with machine.start("trace", "sh", "-c", script, BUILDER, preexec_fn=few_descriptors) as process:
        wait_until(lambda: len(machine.calls("clBuildProgram")) == 300)
        for pid in machine.calls("clBuildProgram"):
            os.kill(pid, signal.SIGKILL)
        process.communicate(timeout=PATIENCE)
    report = parse_report((machine.work / "clprobe-trace/report.json").read_text())
    texts = {(machine.work / b["files"][0]).read_text(): b["status"] for b in report["builds"]}
    assert texts == {f"// {n}": "crashed" for n in range(1, 301)}
