"""How build results are shown."""

import re

import pytest
from harness import (
    CASES,
    KERNEL,
    LOGS,
    NOT_POCL,
    QUICK,
    USUAL,
    arities,
    failing_fake,
    llvm_tool,
    need,
    parse_report,
    unwrapped,
)

ERRORS = ("errors/first.cl", "errors/second.cl")


def test_shared_diagnostic_shows_once_with_a_verdict_per_device(three):
    result = three.run(*ERRORS, cwd=CASES, status=1)
    ids = [f"{index}:0" for index in range(len(USUAL))]
    assert result.err.startswith(
        "errors/second.cl:4:12: error: use of undeclared identifier 'no_such_name'"
        f" [{', '.join(ids)}]\n"
        "    4 |     a[0] = no_such_name;\n"
        "      |            ^\n"
    )
    assert result.err.count("error:") == 2 and result.err.count("note:") == 1
    verdict = r"^device (\d:0) +failed .* CL_BUILD_PROGRAM_FAILURE$"
    assert re.findall(verdict, unwrapped(result.out), re.M) == ids


def test_caret_with_tabs_and_wide_characters(real):
    real.write("k.cl", "int f(void) {\n\t/* 日本 */\treturn oops;\n}\n")
    lines = real.run("k.cl", status=1).err.splitlines()
    assert lines[1] == "    2 |         /* 日本 */      return oops;"
    assert lines[2] == "      | " + " " * 31 + "^"


def long_line(before, after):
    return f"int f(void) {{ /* {before} */ return unknown; /* {after} */ }}"


@pytest.mark.parametrize(
    "filler, cells", [("x", 1), ("é", 1), ("語", 2)], ids=["ascii", "narrow", "wide"]
)
@pytest.mark.parametrize("shift", ["", "x", "xx"])
def test_long_line_is_cut_around_the_error_between_characters(machine, filler, cells, shift):
    """The shifts make the cuts fall on each byte of a character."""
    machine.add_real(QUICK)
    line = long_line(filler * 500 + shift, filler * 500)
    machine.write("k.cl", line + "\n")
    result = machine.run("k.cl", "--json", status=1)
    (error,) = parse_report(result.out)["builds"][0]["diagnostics"]
    excerpt, start = error["source"], error["source_column"] - 1
    assert error["column"] == line.encode().index(b"unknown") + 1
    assert line.encode()[start:].startswith(excerpt.encode())
    assert 236 < len(excerpt.encode()) <= 240 and "return unknown;" in excerpt
    before = excerpt[: excerpt.index("unknown")]
    indent = sum(cells if character == filler else 1 for character in "..." + before)
    assert result.err.splitlines()[1:3] == [f"    1 | ...{excerpt}", f"      | {' ' * indent}^"]


def test_error_near_an_end_of_a_long_line(machine):
    machine.add_real(QUICK)
    early, late = long_line("", "x" * 500), long_line("x" * 500, "").replace("f(", "g(")
    machine.write("k.cl", f"{early}\n{late}\n")
    first, second = machine.build("k.cl", status=1)["diagnostics"]
    assert first["source"] == early[:240] and "source_column" not in first
    assert second["source"] == late[second["source_column"] - 1 :] and "unknown" in second["source"]


def test_source_order_and_include_notes(real):
    real.write("k.cl", '#warning one\n#include "inc/a.h"\n#warning four\n#error five\n')
    real.write("inc/a.h", '\n\n\n\n\n#include "b.h"\n#warning three\n')
    real.write("inc/b.h", "#error two\n")
    found = real.build("k.cl", status=1)["diagnostics"]
    assert [d["message"] for d in found] == ["one", "two", "three", "four", "five"]
    assert [(n["file"], n["line"]) for n in found[1]["notes"]] == [("inc/a.h", 6), ("k.cl", 2)]


def test_repeated_notes_show_once(machine):
    machine.add_real(NOT_POCL)
    machine.write("loop.h", '#include "loop.h"\n')
    (error,) = machine.build(machine.write("k.cl", '#include "loop.h"\n'), status=1)["diagnostics"]
    assert [note["file"] for note in error["notes"]] == ["loop.h", "k.cl"]


def test_vim_reads_the_output(three):
    result = three.run(*ERRORS, cwd=CASES, status=1)
    three.write("log", result.err + result.out)
    entries = "map(filter(getqflist(), 'v:val.valid'), 'bufname(v:val.bufnr).\" \".v:val.lnum')"
    script = ["-c", "cgetfile log", "-c", f"call writefile({entries}, 'found')", "-c", "qa!"]
    three.run("-es", "-u", "NONE", "-i", "NONE", *script, program=need("vim"))
    assert (three.work / "found").read_text().splitlines() == [
        "errors/second.cl 4",
        "errors/second.cl 5",
        "errors/macros.h 1",
    ]


def test_unknown_lines_are_never_dropped(machine):
    said = machine.run(failing_fake(machine, "gibberish 1\n\ngibberish 2"), status=1).err
    assert "CL_BUILD_PROGRAM_FAILURE" in said and "  gibberish 1\n  gibberish 2\n" in said


def test_empty_log_is_said_to_be_empty(machine):
    said = machine.run(failing_fake(machine, "", "fault options * print"), status=1).err
    assert "CL_BUILD_PROGRAM_FAILURE from clBuildProgram, and the build log is empty" in said
    assert "complaint from the driver" in said


def test_no_control_sequence_reaches_the_terminal(machine):
    name = failing_fake(machine, b"<source>:1:1: error: \x1b[2J\xc2\x9b\xff\n\x1b]0;x\x07\n")
    machine.write(name, "\x1b[31m\u202e\n")
    for extra in ([], ["--json"]):
        result = machine.run(name, "--verbatim", "--raw-log", "-v", *extra, status=1)
        assert "\\x1b[2J" in result.err and "\\x1b[31m" in result.err
        assert not re.search("[\x1b\x07\x9b\u202e]", result.out + result.err)


def test_long_log_is_whole_and_one_over_the_limit_is_cut(machine):
    log = "".join(f"<source>:1:1: error: number {n}\n" for n in range(5000))
    name = failing_fake(machine, log)
    assert machine.run(name, status=1).err.count("error: number") == 5000
    machine.write("log", b"ptxas info " + b"x" * (65 << 20))
    assert "cut this log of 68157451 bytes at 64 MiB" in machine.run(name, status=1).err


def test_added_flag_never_fails_a_good_program(machine):
    machine.add_fake("fault options -cl-kernel-arg-info error -11")
    result = machine.run("kernels", machine.write("k.cl", KERNEL))
    assert "__kernel void fake_kernel(/* 2 arguments */)" in result.out and not result.err


def test_kernels_falls_back_from_skipping_optimisation(pocl):
    pocl.write("k.cl", "inline int f(int x) { return x; }\n" + KERNEL.replace("1", "f(*a)"))
    assert arities(pocl.report("kernels", "k.cl")["builds"][0]) == {"k": 1}
    pocl.write("k.cl", "#ifdef __OPTIMIZE__\n" + KERNEL + "#endif\n")
    assert arities(pocl.report("kernels", "k.cl")["builds"][0]) == arities(pocl.build("k.cl"))


def test_resources(real):
    real.write(
        "k.cl",
        "__kernel void k(__global int *a) { __local int t[64];"
        "t[*a] = 1; barrier(CLK_LOCAL_MEM_FENCE); *a = t[a[1]]; }",
    )
    (build,) = real.report("kernels", "--resources", "k.cl")["builds"]
    resources = build["kernels"][0]["resources"]
    local = resources["local_mem_size"]
    assert real.driver in ("pocl", "rusticl") if local is None else 256 <= local < 512
    assert resources["work_group_size"] >= 1
    assert ("registers" in resources) == (real.driver == "nvidia")
    assert "-cl-opt-disable" not in build["options"]


def test_private_memory_is_stated_only_where_it_is_counted(machine):
    machine.add_real("pocl")
    machine.add_real("rusticl")
    body = "int t[1000]; for (int i = 0; i < 1000; i++) t[i] = a[i]; *a = t[a[1]];"
    machine.write("k.cl", f"__kernel void k(__global int *a) {{ {body} }}")

    def private_memory(device):
        (build,) = machine.report("kernels", "--resources", "k.cl", "-d", device)["builds"]
        return build["kernels"][0]["resources"]["private_mem_size"]

    assert private_memory("pocl") is None and private_memory("rusticl") >= 4000


@pytest.mark.parametrize("version, known", [("3.1", True), ("6.0+debian", False), ("7.0", True)])
def test_local_memory_that_the_driver_does_not_count_is_not_stated(machine, version, known):
    pocl = "platform Portable Computing Language", "type 2", f"text 0x102d {version}"
    machine.add_fake(*pocl, "kernel k", f"bytes 0x11b2 {bytes(8).hex()}")
    args = "kernels", "--resources", machine.write("k.cl", "kernel void k(void) {}")
    (kernel,) = machine.report(*args)["builds"][0]["kernels"]
    assert kernel["resources"]["local_mem_size"] == (0 if known else None)
    assert ("local 0 bytes" in machine.run(*args).out) == known


def test_registers_and_spills_from_an_nvidia_log(machine):
    log = LOGS / "nvidia-verbose.log"
    machine.add_fake(f"log {log}", "kernel narrow", "extensions cl_nv_compiler_options")
    result = machine.run("kernels", "--resources", "-v", machine.write("k.cl", KERNEL))
    assert "registers 6, spill stores 0 bytes" in result.out and "-cl-nv-verbose" in result.err


def test_spirv(machine):
    machine.add_real("clover")
    machine.add_real("oclgrind")
    flags = ["-c", "-emit-llvm", "-target", "spir64", "-Xclang", "-finclude-default-header"]
    machine.run(*flags, CASES / "basics/vecadd.cl", "-o", "k.bc", program=llvm_tool("clang"))
    machine.run("--spirv-max-version=1.0", "k.bc", "-o", "k.spv", program=llvm_tool("llvm-spirv"))
    refused, built = machine.report("build", "k.spv", status=1)["builds"]
    assert refused["detail"] == "the device does not take SPIR-V" and refused["call"] is None
    assert arities(built) == {"Vecadd": 3}
    assert "must be built alone" in machine.run("k.spv", "k.spv", status=2).err
