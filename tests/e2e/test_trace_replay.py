"""A replay gives the application's verdict, and a fix can be tried within the application."""

import shutil
import sys

import pytest
from harness import BUILDER, KERNEL, SOURCE, arities, driver_release
from test_trace import replay
from test_trace_loaders import summary

CALLER = "int f(int);\nkernel void k(global int *a) { *a = f(*a); }\n"
CALLEE = "int f(int x) { return x ^ 1; }\n"


def verdict(build):
    return build["status"], build["error"], sorted(arities(build))


def same_in_replay(machine, *steps):
    builds = machine.trace_run(BUILDER, *steps).report["builds"]
    statuses = [build["status"] for build in builds]
    assert not any("replay_caveats" in build for build in builds)
    again = replay(machine, status=int("failed" in statuses))
    assert list(map(verdict, again)) == list(map(verdict, builds))
    return statuses


@pytest.mark.parametrize(
    "text, options",
    [
        (KERNEL, "-UA"),
        (f"#include <h.h>\n{KERNEL}", '-I "inc"'),
        (f"#include <h.h>\n{KERNEL}", '-I "a b"'),
        (f'R"({KERNEL})"', ""),
        (f"\ufeff\ufeff{KERNEL}", ""),
        (f"{KERNEL}\x1a", ""),
    ],
)
def test_nothing_is_mended(pocl, text, options):
    pocl.write("inc/h.h", "")
    pocl.write("a b/h.h", "")
    takes_quotes = '"' in options and driver_release(pocl) > 3
    expected = "ok" if takes_quotes else "failed"
    assert same_in_replay(pocl, "text", text, "build", options) == [expected]


def test_quoted_directory_gets_its_hint(pocl):
    if driver_release(pocl) > 3:
        pytest.skip("this PoCL removes the quotes")
    pocl.write("inc/h.h", "")
    result = pocl.trace_run(BUILDER, "text", "#include <h.h>", "build", '-I "inc"')
    assert "takes the quotes as part of the path" in summary(result)


def test_quotes_that_worked_work_again(machine):
    machine.add_real("intel_gpu")
    machine.write("a b/h.h", "")
    steps = ["text", "#include <h.h>\nkernel void k(T a) {}\n", "build"]
    assert same_in_replay(machine, *steps, '-I"a b" -D T="unsigned int"') == ["ok"]


def test_header_that_a_driver_finds_by_the_whole_path_of_the_working_directory(machine):
    machine.add_real("intel_cpu")
    machine.write("sub/here.h", KERNEL)
    text = "#if __has_include(<sub/here.h>)\n#include <sub/here.h>\n#endif\n"
    assert same_in_replay(machine, "text", text, "build", "") == ["ok"]


def test_link_on_a_device_of_opencl_1_1(machine):
    machine.add_real("clover")
    assert same_in_replay(machine, "text", KERNEL, "compile", "", "link") == ["ok"]


def test_header_by_two_ways_stays_one_file(compiler):
    compiler.write("inc/sub/once.h", "#pragma once\nint once(void) { return 1; }\n")
    text = f"#include <sub/once.h>\n#include <once.h>\n{KERNEL}"
    assert same_in_replay(compiler, "text", text, "build", "-Iinc -Iinc/sub") == ["ok"]


@pytest.mark.parametrize("name", ["late.h", "sub/late.h"])
def test_header_that_appears_between_builds(pocl, name):
    pocl.write("early.h", "")
    steps = ["text", f'#include "early.h"\n#include "{name}"\n{KERNEL}', "build", ""]
    steps += ["system", f"mkdir sub; touch {name}", *steps]
    assert same_in_replay(pocl, *steps) == ["failed", "ok"]


def test_header_whose_name_is_pasted_together(compiler):
    compiler.write("inc/part_2.h", "#define NAME one\n")
    text = "#define S(x) #x\n#define P(a, b) S(a##b.h)\n#include P(part_, 2)\n"
    steps = ["text", text + "kernel void NAME(int a) {}", "build", "-Iinc"]
    steps += ["system", "echo '#define NAME two' > inc/part_2.h", *steps]
    assert same_in_replay(compiler, *steps) == ["ok", "ok"]


def test_macro_with_a_path_works_in_any_header(compiler):
    compiler.write("inc/a.h", "#define S(x) #x\n#define T(x) S(x)\n#include T(ROOT/b.h)\n")
    compiler.write("far/b.h", KERNEL)
    steps = ["text", "#include <a.h>\n", "build", f"-Iinc -DROOT={compiler.work}/far"]
    assert same_in_replay(compiler, *steps) == ["ok"]


@pytest.mark.parametrize("options", ["-Iinc -include first.h", "-include {}/inc/first.h"])
def test_header_that_an_option_includes(machine, options):
    machine.add_real("oclgrind")
    machine.write("inc/first.h", '#include "second.h"\n')
    machine.write("inc/second.h", KERNEL)
    assert same_in_replay(machine, "text", "// none", "build", options.format(machine.work)) == [
        "ok"
    ]


def test_warning_options_of_an_earlier_build(real):
    """On NVIDIA they last, and fail the second build."""
    steps = ["text", KERNEL, "build", "-Werror", "text", f"#warning w\n{KERNEL}", "build", ""]
    assert same_in_replay(real, *steps)[0] == "ok"


def test_options_that_last_go_to_that_platform_alone(machine):
    machine.add_fake("platform NVIDIA CUDA")
    steps = ["text", KERNEL, "build", ""]
    machine.trace_run(BUILDER, *steps, "text", KERNEL, "build", "-Werror", *steps)
    assert [build["options"] for build in replay(machine)] == ["", "-Werror", "-Werror"]


def test_embedded_name_that_cannot_be_kept_is_told(machine):
    machine.add_real("rusticl")
    steps = ["header", "../h.h", machine.write("h", ""), "text", KERNEL, "compile", ""]
    (build,) = machine.trace_run(BUILDER, *steps).report["builds"]
    assert "leads out of its directory" in build["replay_caveats"][0]


def test_headers_of_all_devices_are_saved(machine):
    machine.write("inc/yes.h", KERNEL)
    machine.write("inc/no.h", KERNEL)
    text = "#ifdef cl_khr_fp64\n#include <yes.h>\n#else\n#include <no.h>\n#endif\n"
    machine.add_real("pocl")
    machine.add_real("rusticl")
    script = 'for d in "$OCL_ICD_VENDORS"*; do OCL_ICD_VENDORS=$d "$@"; done'
    machine.trace_run("sh", "-c", script, "sh", BUILDER, "text", text, "build", "-Iinc")
    assert [(b["program"], b["status"]) for b in replay(machine)] == [(0, "ok")] * 2


@pytest.mark.parametrize(
    "first, second, link, status",
    [
        ("-Ia -w", "-Ib -Werror", [], "ok"),
        ("-Iboth", "-Ib", [], "ok"),
        ("-Ia", "-Ib", ["link_options", " "], "ok"),
        ("-Ia", "-Ib", ["link_options", "-cl-denorms-are-zero"], "failed"),
        ("-Ia", "-Ib", ["link_options", "-create-library"], "ok"),
        (
            "-Ia",
            "-Ib",
            ["link_options", "-create-library", "link", "link_options", "", "input"],
            "ok",
        ),
    ],
)
def test_parts_keep_their_options_and_are_listed_once(pocl, first, second, link, status):
    pocl.write("a/a.h", "#warning a\n")
    pocl.write("b/b.h", "#define B 1\n")
    pocl.write("both/a.h", "#include <b.h>\n")
    pocl.write("both/b.h", "// another b\n")
    steps = ["text", f"#include <a.h>\n{KERNEL}", "compile", first]
    steps += ["text", "#include <b.h>\nint f(void) { return B; }", "compile", second]
    assert same_in_replay(pocl, *steps, *link, "link") == [status]


def test_compilation_that_is_never_linked(compiler):
    assert same_in_replay(compiler, "text", CALLER, "compile", "") == ["ok"]


@pytest.mark.parametrize("driver", ["rusticl", "intel_gpu"])
def test_link_of_a_failed_part_is_no_second_program(machine, driver):
    """The other drivers crash in such a link."""
    machine.add_real(driver)
    steps = ["text", "wrong", "compile", "", "link_options", "-create-library", "link", "input"]
    steps += ["text", KERNEL, "compile", "", "link_options", "", "link"]
    assert same_in_replay(machine, *steps) == ["failed", "ok"]


def test_link_of_a_library_that_failed_is_no_program(pocl):
    """The library is NULL then, and PoCL crashes on it."""
    steps = ["text", CALLEE, "compile", "", "link_options", "-nonsense", "link", "input"]
    steps += ["text", KERNEL, "compile", "", "link_options", "", "link"]
    report = pocl.trace_run(BUILDER, *steps, status=139).report
    assert report["trace"]["fatal_call"] == "clLinkProgram"
    assert [build["status"] for build in report["builds"]] == ["failed", "ok"]


def test_object_from_an_earlier_run_is_linked_again(pocl):
    pocl.run("text", CALLEE, "compile", "", "save", "f.bin", program=BUILDER)
    steps = ["text", CALLER, "compile", "", "binary", "f.bin", "input", "link"]
    assert same_in_replay(pocl, *steps) == ["ok"]


def test_failed_link_names_the_refused_option(pocl):
    """gpuowl links so."""
    standard = "-cl-std=CL2.0" if driver_release(pocl) == 3 else "-cl-std=CL3.0"
    steps = ["text", KERNEL, "compile", standard, "link_options", "-cl-finite-math-only "]
    result = pocl.trace_run(BUILDER, *steps, "link")
    (build,) = result.report["builds"]
    (hint,) = build["hints"]
    assert (
        hint["message"].startswith("with -cl-finite-math-only, ") and hint["message"] in result.err
    )
    (again,) = replay(pocl, status=1)
    assert (verdict(again), again["hints"]) == (verdict(build), [hint])


@pytest.mark.parametrize(
    "steps",
    [
        ["text", KERNEL, "build", "", "save", "b", "binary", "b", "build", ""],
        ["text", KERNEL, "compile", "", "link", "save", "b", "binary", "b", "build", ""],
        ["text", KERNEL, "compile", "", "link_options", "-create-library", "link", "save", "b"]
        + ["link_options", "", "binary", "b", "input", "link"],
    ],
    ids=["built", "linked", "library"],
)
@pytest.mark.parametrize("flags", [[], ["--no-binaries"]])
def test_fetched_binary_is_its_program(pocl, steps, flags):
    result = pocl.trace_run(*flags, BUILDER, *steps)
    assert set(result.out.split()) == {"0"} and "note:" not in result.err
    assert [(b["form"], arities(b)) for b in result.report["builds"]] == [("source", {"k": 1})]
    assert not list(pocl.work.glob("clprobe-trace/*.bin"))


def test_fetched_binary_that_fails_is_kept(pocl):
    steps = ["text", KERNEL, "build", "", "save", "b", "binary", "b", "build", "-nonsense"]
    assert same_in_replay(pocl, *steps) == ["ok", "failed"]


@pytest.mark.parametrize("steps", [["build", "-DA=1"], ["compile", "-DA=1", "link"]])
def test_options_are_added_within_the_application(pocl, steps):
    steps = ["text", "kernel void k(global int *a) { *a = A + B + C; }", *steps, "launch", "1"]
    result = pocl.trace_run("--options", "-DB=2", "--options=-DC=4", BUILDER, *steps)
    assert result.out.endswith("0\n7\n")
    assert replay(pocl)[0]["options"] == "-DA=1 -DB=2 -DC=4"


def test_no_binaries_makes_an_application_build_its_source(pocl):
    pytest.importorskip("pyopencl")
    script = f"""
import pyopencl as cl, sys
context = cl.create_some_context(False)
try:
    cl.Program(context, context.devices, [open("k.bin", "rb").read()]).build()
except cl.Error as error:
    print(error.code)
    cl.Program(context, {KERNEL!r}).build()
"""
    pocl.run("text", KERNEL, "build", "", "save", "k.bin", program=BUILDER)
    assert "With --no-binaries" in summary(pocl.trace_run(sys.executable, "-c", script))
    result = pocl.trace_run("--no-binaries", sys.executable, "-c", script)
    assert result.out == "-42\n" and "refused 1 cached binary" in result.err
    assert [(b["form"], b["status"]) for b in result.report["builds"]] == [("source", "ok")]
    assert result.report["calls"] == []


def test_trace_of_version_1_1(pocl):
    """It has headers, embedded ones, parts with macros of their own, and a failure."""
    shutil.copytree(SOURCE / "tests/traces/1.1", pocl.work / "clprobe-trace")
    pocl.run("info", "--from", "clprobe-trace/report.json")
    builds = pocl.report("build", "--manifest", "clprobe-trace/clprobe.manifest", status=1)[
        "builds"
    ]
    assert [(b["status"], arities(b)) for b in builds] == [
        ("ok", {"plain": 2}),
        ("ok", {"k": 1}),
        ("failed", {}),
    ]
    assert pocl.trace_run("true").report["builds"] == []
