"""What trace sees inside an application, and that the saved directory builds it again."""

import os
import shutil
import stat
import sys

import pytest
from harness import BUILD, BUILDER, CASES, KERNEL, arities, llvm_tool, places

BAD = "\nint f(void) { return no_such_name; }\n"


def replay(machine, *args, **options):
    """From another place, so that no path can lead back."""
    moved = machine.directory / "moved here"
    (machine.work / "clprobe-trace").rename(moved)
    shutil.rmtree(machine.work)
    machine.work.mkdir()
    return machine.report("build", "--manifest", moved / "clprobe.manifest", *args, **options)[
        "builds"
    ]


def manifest(machine):
    return (machine.work / "clprobe-trace/clprobe.manifest").read_text()


def test_source_is_saved_as_the_driver_got_it(compiler):
    steps = ["text", "#define T int\n", "text", "__kernel void k(T a, T b) {}", "build", "-DX=1 -w"]
    result = compiler.trace_run(BUILDER, *steps)
    (build,) = result.report["builds"]
    assert result.out == "0\n" and build["options"] == "-DX=1 -w" and build["seconds"] > 0
    assert arities(build) == {"k": 2}
    assert (compiler.work / build["files"][0]).read_text() == steps[1] + steps[3]
    assert "1 program with 1 kernel" in result.err
    line = manifest(compiler).splitlines()[int(build["origin"].split(":")[1]) - 1]
    assert line == "program-1.cl --exact-options '-DX=1 -w'"
    assert [arities(build) for build in replay(compiler)] == [{"k": 2}]


@pytest.mark.parametrize("callback", [[], ["callback"]], ids=["plain", "callback"])
def test_failed_build_is_shown_once(compiler, callback):
    steps = [*callback, *["text", BAD, "build", ""] * 3, "text", KERNEL, "build", ""]
    result = compiler.trace_run(BUILDER, *steps)
    assert result.out == compiler.run(*steps, program=BUILDER).out
    assert result.err.count("program-1.cl:2:22: error: use of undeclared") == 1
    assert [(b["status"], b["count"]) for b in result.report["builds"]] == [
        ("failed", 3),
        ("ok", 1),
    ]
    (call,) = result.report["calls"]
    assert (call["call"], call["error"], call["count"]) == (
        "clBuildProgram",
        "CL_BUILD_PROGRAM_FAILURE",
        3,
    )
    assert [build["status"] for build in replay(compiler, status=1)] == ["failed", "ok"]


def outcomes(report):
    builds = [(b["status"], b.get("error"), b["count"]) for b in report["builds"]]
    return builds, [(call["call"], call["code"], call["count"]) for call in report["calls"]]


REFUSALS = {
    "build-options": (["text", KERNEL, "build", "-nonsense"], -43),
    "compile-options": (["text", KERNEL, "compile", "-nonsense"], -66),
    "link-options": (["text", KERNEL, "compile", "", "link_options", "-nonsense", "link"], -67),
    "rebuild-options": (["text", KERNEL, "build", "", "again", "build", "-nonsense"], -43),
    "rebuild-with-kernel": (
        ["text", KERNEL, "build", "", "launch", "1", "again", "build", "-w"],
        -59,
    ),
}


@pytest.mark.parametrize("steps, code", REFUSALS.values(), ids=REFUSALS)
def test_refused_call_is_the_same_with_a_callback(pocl, steps, code):
    plain = pocl.trace_run(BUILDER, *steps)
    result = pocl.trace_run(BUILDER, "callback", *steps)
    assert result.out == plain.out and result.report["calls"][-1]["code"] == code
    assert outcomes(result.report) == outcomes(plain.report)


@pytest.mark.parametrize("action", ["exit", "release"])
def test_callback_may_end_the_program_or_the_process(machine, action):
    machine.add_real("rusticl" if action == "release" else "pocl")
    steps = ["callback", "in_callback", action, "text"]
    (good,) = machine.trace_run(BUILDER, *steps, KERNEL, "build", "").report["builds"]
    assert (good["status"], arities(good)) == ("ok", {"k": 1})
    result = machine.trace_run(BUILDER, *steps, BAD, "build", "")
    assert outcomes(result.report)[0] == [("failed", "CL_BUILD_PROGRAM_FAILURE", 1)]
    assert "program-1.cl:2:22: error: use of undeclared" in result.err


def test_failed_build_gets_hints_as_it_happens(pocl):
    steps = ["text", "void f(void) { half h = 1; }", "build", "", "await", "go"]
    with pocl.start("trace", BUILDER, *steps) as process:
        assert any(b"lacks cl_khr_fp16" in line for line in iter(process.stderr.readline, b""))
        pocl.write("go", "")
        assert process.wait() == 0


def test_headers_travel(compiler):
    compiler.write("app/inc/sub/a.h", '#include "../../shared.h"\n#include "b.h"\n')
    compiler.write("app/inc/sub/b.h", "#define B int\n")
    compiler.write("app/shared.h", "#define A int\n")
    compiler.write("app/here.h", "#define C int\n")
    compiler.write("far/d.h", "#define D int\n")
    source = """#include <sub/a.h>\n#include "here.h"\n#define S(x) #x\n#define T(x) S(x)
#include T(ROOT/d.h)\n__kernel void k(A a, B b, C c, D d) {}\n"""
    options = f"-I inc -DROOT={compiler.work}/far"
    steps = ["chdir", "app", "text", source, "build", options, "remove", "here.h"]
    assert compiler.trace_run(BUILDER, *steps).out == "0\n"
    assert "does not travel" not in manifest(compiler)
    assert [arities(build) for build in replay(compiler)] == [{"k": 4}]


def test_header_that_changes_between_builds(pocl):
    for name in ("one", "two"):
        pocl.write(f"{name}.h", f"#define NAME {name}\n")
    pocl.write("k.cl", '#include "h.h"\n__kernel void NAME(int a) {}\n')
    script = f'for n in one two; do cp $n.h h.h; "{BUILDER}" source k.cl build ""; done'
    pocl.trace_run("sh", "-c", script)
    assert [arities(build) for build in replay(pocl)] == [{"one": 1}, {"two": 1}]


def test_header_that_cannot_travel_is_named(pocl):
    path = pocl.work / pocl.write("fixed.h", "")
    pocl.trace_run(BUILDER, "text", f'#include "{path}"\n', "build", "")
    assert f"# This header does not travel, and must be in its place: {path}" in manifest(pocl)


def test_vendors_options_are_left_out_on_another_driver(machine):
    machine.add_real("intel_gpu")
    machine.write("a/h.h", "")
    source = '#include "h.h"\n__kernel void k(T a) {}\n'
    options = "-Ia -cl-intel-greater-than-4GB-buffer-required -D T=int"
    assert machine.trace_run(BUILDER, "text", source, "build", options).out == "0\n"
    machine.add_real("pocl")
    builds = replay(machine)
    assert [arities(build) for build in builds] == [{"k": 1}] * 2
    assert sorted("-cl-intel" in build["options"] for build in builds) == [False, True]


def test_vendors_options_replay_on_each_platform_that_got_them(machine):
    first, second, _ = (machine.add_fake(f"platform {n}", name=n) for n in ("one", "two", "other"))
    script = 'for d in "$1" "$2" "$1"; do OCL_ICD_VENDORS=$d "$0" text "" build -own; done'
    machine.trace_run("sh", "-c", script, BUILDER, first, second)
    assert manifest(machine).endswith(" -own --exact-on one --exact-on two\n")
    assert sorted(build["options"].count("-own") for build in replay(machine)) == [0, 1, 1]


def test_standard_options_replay_everywhere(machine):
    machine.add_fake()
    options = "-cl-fp32-correctly-rounded-divide-sqrt -cl-uniform-work-group-size"
    options += " -cl-no-subgroup-ifp -cl-strict-aliasing"
    machine.trace_run(BUILDER, "text", KERNEL, "build", options)
    assert manifest(machine).endswith(f"\nprogram-1.cl --exact-options '{options}'\n")
    assert replay(machine)[0]["options"].endswith(options)


def test_odd_options_stay_text_in_the_manifest(machine):
    machine.add_fake()
    options = "-DA={1,2} -DB=* -DC=$(touch)`x` -DD=#\n-o gone @file \x1b[2J"
    machine.trace_run(BUILDER, "text", KERNEL, "build", options)
    (build,) = replay(machine)
    assert build["options"] == options


def test_trailing_nul_replays(pocl):
    pocl.trace_run(BUILDER, "source", pocl.write("k.cl", KERNEL + "\0"), "build", "")
    assert (pocl.work / "clprobe-trace/program-1.cl").read_text() == KERNEL + "\0"
    assert [arities(build) for build in replay(pocl)] == [{"k": 1}]


@pytest.mark.parametrize("callback", [[], ["callback"]], ids=["plain", "callback"])
def test_compile_with_embedded_headers_and_link(pocl, callback):
    pocl.write("api.h", "int twice(int);\n")
    user = '#include "lib/api.h"\n__kernel void NAME(__global int *a) { *a = twice(*a); }\n'
    steps = [*callback, "header", "lib/api.h", "api.h", "text", user, "compile", "-DNAME=k"]
    steps += ["text", "int NAME(int x) { return 2 * x; }", "compile", "-DNAME=twice", "link"]
    result = pocl.trace_run(BUILDER, *steps)
    assert result.out == "0\n0\n0\n" and "not exact" not in result.err + manifest(pocl)
    assert [arities(build) for build in result.report["builds"]] == [{"k": 1}]
    assert [arities(build) for build in replay(pocl)] == [{"k": 1}]


def test_link_options_are_recorded(pocl):
    steps = ["text", KERNEL, "compile", "", "link", "text", KERNEL, "compile", ""]
    result = pocl.trace_run(BUILDER, *steps, "link_options", "-nonsense", "link")
    builds = [(build["status"], build["link_options"]) for build in result.report["builds"]]
    assert builds == [("ok", ""), ("failed", "-nonsense")]
    assert "link options  -nonsense" in result.err and "--link-options -nonsense" in manifest(pocl)


def test_error_in_an_embedded_header(pocl):
    steps = ["header", "h.h", pocl.write("text", BAD), "text", '#include "h.h"\n', "compile", ""]
    (build,) = pocl.trace_run(BUILDER, *steps).report["builds"]
    ((file, line, _),) = places(build["diagnostics"])
    assert (build["call"], file, line) == ("clCompileProgram", "text", 2)


def test_failed_link(pocl):
    result = pocl.trace_run(
        BUILDER, "source", CASES / "errors/undefined_function.cl", "compile", "", "link"
    )
    (build,) = result.report["builds"]
    assert (build["status"], build["call"]) == ("failed", "clLinkProgram")
    assert replay(pocl, status=1)[0]["call"] == "clLinkProgram"


def test_binary_replays_only_where_it_can(pocl):
    pocl.run("text", KERNEL, "build", "", "save", "k.bin", program=BUILDER)
    result = pocl.trace_run(BUILDER, "binary", "k.bin", "build", "")
    assert "cached binary" in result.err and arities(result.report["builds"][0]) == {"k": 1}
    pocl.add_real("rusticl")
    assert sorted(build["status"] for build in replay(pocl)) == ["ok", "skipped"]


def test_spirv_on_pocl7(machine):
    machine.add_real("pocl7")
    flags = ["-c", "-emit-llvm", "-target", "spir64", "-Xclang", "-finclude-default-header"]
    machine.run(*flags, CASES / "basics/vecadd.cl", "-o", "k.bc", program=llvm_tool("clang"))
    machine.run("--spirv-max-version=1.0", "k.bc", "-o", "k.spv", program=llvm_tool("llvm-spirv"))
    (build,) = machine.trace_run(BUILDER, "il", "k.spv", "build", "-cl-mad-enable").report["builds"]
    assert (machine.work / build["files"][0]).read_bytes() == (machine.work / "k.spv").read_bytes()
    (again,) = replay(machine)
    assert (
        arities(build) == arities(again) == {"Vecadd": 3} and "-cl-mad-enable" in again["options"]
    )


def test_threads_and_processes_at_once(machine):
    machine.add_fake()
    script = f'for p in 1 2 3 4; do "{BUILDER}" threads 8 text "// $p" build -w & done; wait'
    builds = machine.trace_run("sh", "-c", script).report["builds"]
    seen = [((machine.work / b["files"][0]).read_text(), b["options"]) for b in builds]
    assert sorted(seen) == [(f"// {p}", f"-w -DTHREAD={t}") for p in range(1, 5) for t in range(8)]


def test_compiler_crash_leaves_its_reproducer(machine):
    machine.add_fake("fault clBuildProgram deadly crash")
    result = machine.trace_run(BUILDER, "text", "// deadly", "build", "-DX", status=139)
    (build,) = result.report["builds"]
    assert (build["status"], build["call"]) == (
        "crashed",
        "clBuildProgram",
    ) and "SIGSEGV" in result.err
    assert replay(machine, status=4)[0]["status"] == "crashed"


def test_pyopencl(pocl):
    pytest.importorskip("pyopencl")
    script = """
import numpy, pyopencl, pyopencl.array, pyopencl.elementwise
context = pyopencl.create_some_context(False)
x = pyopencl.array.to_device(pyopencl.CommandQueue(context), numpy.arange(3, dtype="complex64"))
pyopencl.elementwise.ElementwiseKernel(
    context, "cfloat_t *x", "x[i] = cfloat_mul(x[i], x[i])", "square", preamble="#include <pyopencl-complex.h>"
)(x)
print(x.get().real)
"""
    result = pocl.trace_run(sys.executable, "-c", script)
    assert result.out == "[0. 1. 4.]\n" and result.report["calls"] == []
    assert list(pocl.work.glob("clprobe-trace/headers/**/pyopencl-complex.h"))
    assert {"square": 3} in [arities(build) for build in replay(pocl)]


def test_users_own_layer_stays(pocl):
    pocl.env["OPENCL_LAYERS"] = str(BUILD / "tests/fake/libuserlayer.so")
    result = pocl.trace_run(BUILDER, "text", KERNEL, "build", "")
    assert result.out == "the user's layer\n0\n" and result.report["builds"][0]["count"] == 1


def test_files_are_private_and_an_earlier_trace_is_replaced(machine):
    machine.add_fake()
    machine.write("inc/h.h", "")
    machine.trace_run(BUILDER, "text", '#include "h.h"', "build", "-Iinc", umask=0)
    directory = machine.work / "clprobe-trace"
    assert {stat.S_IMODE(p.stat().st_mode) for p in [directory, *directory.rglob("*")]} == {
        0o600,
        0o700,
    }
    machine.run("trace", "./no-such-command", status=127)
    assert (directory / "program-1.cl").exists()
    machine.trace_run("true")
    assert sorted(os.listdir(directory)) == [".clprobe-trace", "clprobe.manifest", "report.json"]


@pytest.mark.parametrize("name", ["notes.txt", "program-7.cl", "headers/mine.h"])
def test_directory_with_anything_else_is_refused(machine, name):
    machine.add_fake()
    machine.write("inc/h.h", "")
    machine.trace_run(BUILDER, "text", '#include "h.h"', "build", "-Iinc")
    machine.write(f"clprobe-trace/{name}", "mine")
    before = sorted(machine.work.rglob("*"))
    assert (
        f"holds {name}, which is not from a trace"
        in machine.run("trace", "touch", "ran", status=125).err
    )
    assert sorted(machine.work.rglob("*")) == before


@pytest.mark.parametrize("name", ["program-1.cl", "clprobe.manifest", "headers/**/h.h"])
def test_edited_copy_is_not_replaced(machine, name):
    machine.add_fake()
    machine.write("inc/h.h", "// a header")
    machine.trace_run(BUILDER, "text", '#include "h.h"', "build", "-Iinc")
    (path,) = machine.work.glob(f"clprobe-trace/{name}")
    edited = path.read_text().swapcase()
    path.write_text(edited)
    before = sorted(machine.work.rglob("*"))
    err = machine.run("trace", "touch", "ran", status=125).err
    assert f"{path.name}, which has been changed" in err
    assert sorted(machine.work.rglob("*")) == before and path.read_text() == edited
    path.rename(machine.work / "mine")
    assert machine.trace_run("true").report["builds"] == []


def test_manifest_that_is_edited_during_the_trace_stays(machine):
    machine.add_fake()
    script = f'"{BUILDER}" text "" build -w; echo "# mine" >> clprobe-trace/clprobe.manifest'
    assert "has been changed meanwhile" in machine.trace_run("sh", "-c", script).err
    assert manifest(machine).endswith("# mine\n")
    assert "has been changed" in machine.run("trace", "true", status=125).err


@pytest.mark.parametrize("platform, creates", [("rusticl", False), ("other", True)])
def test_no_kernel_is_created_where_that_compiles_it(machine, platform, creates):
    machine.add_fake(f"platform {platform}", machine.trace())
    machine.trace_run(BUILDER, "text", KERNEL, "build", "")
    assert bool(machine.calls("clCreateKernelsInProgram")) == creates
    assert not machine.calls("clCreateKernel")


def test_arity_from_the_text_is_certain_or_absent(machine):
    machine.add_real("rusticl")
    source = """#define TWO int a, int b
kernel void plain(global int *a, int b, int c) {}
kernel void none(void) {}
kernel void by_macro(TWO) {}
#if __OPENCL_VERSION__ > 100
kernel void either(int a) {}
#else
kernel void either(int a, int b) {}
#endif
"""
    (build,) = machine.trace_run(BUILDER, "text", source, "build", "").report["builds"]
    assert arities(build) == {"plain": 3, "none": 0, "by_macro": None, "either": None}
