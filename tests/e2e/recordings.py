"""Records small pyopencl applications, and replays them."""

import json
import sys

import pytest
from harness import BUILD

LAUNCHER = BUILD / "tests/hosts/launcher"
PRELUDE = """
import os, sys, warnings, numpy, pyopencl as cl
from numpy import float32, int32
warnings.simplefilter("ignore")
context = cl.create_some_context(False)
queue = cl.CommandQueue(context)
F = cl.mem_flags
def build(source, options=""):
    return cl.Program(context, source).build(options)
def buffer(values, dtype="f4", flags=0):
    return cl.Buffer(context, flags | F.COPY_HOST_PTR, hostbuf=numpy.array(values, dtype))
def image(pixels, order="RGBA", kind="UNORM_INT8", flags=0, shape=None, **more):
    format = cl.ImageFormat(getattr(cl.channel_order, order), getattr(cl.channel_type, kind))
    shape = shape or pixels.shape[1::-1]
    return cl.Image(context, flags | F.COPY_HOST_PTR, format, shape, hostbuf=pixels, **more)
def show(memory, dtype="f4"):
    values = numpy.empty(memory.size, "u1")
    cl.enqueue_copy(queue, values, memory)
    print(values.view(dtype).tolist())
"""


def application(machine, script, caches=False):
    pytest.importorskip("pyopencl")
    machine.env.pop("PYOPENCL_NO_CACHE", None)
    if not caches:
        machine.env["PYOPENCL_NO_CACHE"] = "1"
    return [sys.executable, machine.write("app.py", PRELUDE + script)]


def record(machine, script, *options, status=0, caches=False):
    command = application(machine, script, caches)
    return machine.trace_run("--launches", *options, *command, status=status)


def replay(machine, *options, status=0):
    return machine.report("replay", *options, status=status)["launches"]


def statuses(launches):
    return [launch["status"] for launch in launches]


def by_kernel(launches):
    return {launch["kernel"]: launch["status"] for launch in launches}


def switch_driver(machine, name):
    for icd in machine.vendors.iterdir():
        icd.unlink()
    machine.add_real(name)


def edit_source(machine, old, new):
    """Stands for a driver that computes something else."""
    path = machine.work / "clprobe-trace/program-1.cl"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def index_lines(machine):
    text = (machine.work / "clprobe-trace/launches.jsonl").read_text()
    return [json.loads(line) for line in text.splitlines()]


def words(text):
    return " ".join(text.split())
