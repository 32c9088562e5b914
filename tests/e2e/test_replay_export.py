"""An exported launch builds with a C compiler alone, and judges as replay does."""

import os
import shutil
import subprocess

import numpy
import pytest
from harness import PATIENCE, SOURCE, need
from recordings import edit_source, record, switch_driver


def compile_export(machine, directory):
    flags = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
    command = [need("cc"), *flags, "repro.c", "-lOpenCL", "-o", "repro"]
    subprocess.run(command, cwd=machine.work / directory, check=True, timeout=PATIENCE)


def run_export(machine, directory, *words, status=0):
    place = machine.work / directory
    return machine.run(*words, program=place / "repro", cwd=place, status=status)


@pytest.mark.parametrize("number", range(1, 7))
def test_every_kind_of_argument(pocl, number):
    shutil.copytree(SOURCE / "tests/traces/1.2", pocl.work / "clprobe-trace")
    pocl.run("replay", "--launch", number, "--export", "out")
    shutil.rmtree(pocl.work / "clprobe-trace")
    compile_export(pocl, "out")
    assert "The result agrees" in run_export(pocl, "out").out
    for expected in (pocl.work / "out").glob("*.expected"):
        expected.write_bytes(bytes(byte ^ 0x10 for byte in expected.read_bytes()))
    assert "The result differs" in run_export(pocl, "out", "0:0", status=1).out


def test_export_shows_the_difference_on_one_driver_and_not_on_the_other(pocl):
    script = '''
program = build("""
kernel void paint(write_only image2d_t out, float gain)
{
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 colour = (float4)(at.x * gain, 0, 1, 1);
#ifndef cl_khr_fp64
    colour.y = at.x == 5 && at.y == 2;
#endif
    write_imagef(out, at, colour);
}""")
program.paint(queue, (6, 4), None, image(numpy.zeros((4, 6, 4), "u1"), "BGRA"), float32(0.2)).wait()
'''
    pillow = pytest.importorskip("PIL.Image")
    record(pocl, script)
    pocl.add_real("rusticl")
    result = pocl.run("replay", "--launch", 1, "--export", "bug/report", status=1)
    assert "is 255, not 0, in pixel 5,2" in result.out
    assert "cd bug/report && cc repro.c -lOpenCL -o repro && ./repro 1:0\n" in result.out
    recorded, replayed, difference = (
        numpy.array(pillow.open(pocl.work / f"bug/report/arg0_out.{view}.png"))
        for view in ("recorded", "replayed", "difference")
    )
    assert recorded.shape == (4, 6, 3) and recorded[2, 5].tolist() == [255, 0, 255]
    assert recorded[0, 0].tolist() == [0, 0, 255] and replayed[2, 5].tolist() == [255, 255, 255]
    assert numpy.argwhere(difference[:, :, 0]).tolist() == [[2, 5]]

    assert "const cl_float arg1_gain = 0.2f;" in (pocl.work / "bug/report/repro.c").read_text()
    compile_export(pocl, "bug/report")
    for driver, status in ("pocl", 0), ("rusticl", 1):
        switch_driver(pocl, driver)
        run_export(pocl, "bug/report", status=status)
    assert "there is no device 7:0" in run_export(pocl, "bug/report", "7:0", status=2).err


def test_headers_links_and_awkward_options(pocl):
    pocl.write("inc/a/gain.h", '#include "../b/base.h"\n#define GAIN (BASE + 1)\n')
    pocl.write("inc/b/base.h", "#define BASE 6\n")
    pocl.write("inc/other.h", "#define SECRET 1\n")
    script = r"""
x = buffer([0], "i4")
build('#include "other.h"\nkernel void other() {}', "-I inc")
text = '#define NAME "a/gain.h"\n#include NAME\nkernel void k(global int *x) { *x = GAIN; }'
build(text, r"-I inc -DODD=??)*/\\%s").k(queue, (1,), None, x)
header = cl.Program(context, "int f(void);")
main = cl.Program(context, '#include "f.h"\nkernel void linked(global int *x) { *x += f(); }')
parts = [main.compile(headers=[("f.h", header)]), cl.Program(context, "int f(void) { return N; }").compile("-DN=5")]
library = cl.link_program(context, parts[1:], "-create-library")
cl.link_program(context, [parts[0], library]).linked(queue, (1,), None, x)
show(x, "i4")
"""
    assert record(pocl, script).out == "[12]\n"
    for number in 1, 2:
        pocl.run("replay", "--launch", number, "--export", number)
    for name in "inc", "clprobe-trace":
        shutil.rmtree(pocl.work / name)
    assert not list(pocl.work.rglob("other.h"))
    for name in "12":
        compile_export(pocl, name)
        assert "The result agrees" in run_export(pocl, name).out


def test_launch_that_crashes_or_does_not_build_is_exported_too(pocl):
    script = 'build("kernel void k(global int *x) { *x = x[1L << 40]; }").k(queue, (1,), None, buffer([0])).wait()'
    record(pocl, script, status=139)
    pocl.run("replay", "--launch", 1, "--export", "crash", status=4)
    compile_export(pocl, "crash")
    run_export(pocl, "crash", status=-11)
    edit_source(pocl, "1L << 40", "nothing")
    pocl.run("replay", "--launch", 1, "--export", "broken", status=1)
    compile_export(pocl, "broken")
    assert "undeclared identifier 'nothing'" in run_export(pocl, "broken", status=2).err


def test_export_replaces_nothing_and_is_private(quick):
    shutil.copytree(SOURCE / "tests/traces/1.2", quick.work / "clprobe-trace")
    quick.write("mine/repro.c", "mine")
    for place in "mine", "mine/repro.c", "mine/repro.c/below":
        assert "--export" in quick.run("replay", "--launch", 1, "--export", place, status=2).err
    assert (quick.work / "mine/repro.c").read_text() == "mine"
    quick.run("replay", "--launch", 1, "--export", "new")
    assert not any(os.stat(path).st_mode & 0o077 for path in (quick.work / "new").rglob("*"))
