"""Files as people save them, and options as cc takes them."""

import os

import pytest
from harness import CASES, KERNEL, arities, places

BROKEN = "// größe\n__kernel void k(__global int *a)\n{\n    a[0] = oops;\n}\n"
SAVED_AS = {
    "crlf": BROKEN.replace("\n", "\r\n").encode(),
    "cr": BROKEN.replace("\n", "\r").encode(),
    "bom": BROKEN.encode("utf-8-sig"),
    "utf16": BROKEN.encode("utf-16"),
    "utf16be": ("\ufeff" + BROKEN).encode("utf-16-be"),
    "latin1": BROKEN.encode("latin-1"),
    "shift-jis": BROKEN.replace("größe", "表示").encode("shift-jis"),
}


def errors(build):
    return places(d for d in build["diagnostics"] if d["severity"] == "error")


def test_every_form_gives_the_clean_result(real):
    for name, content in SAVED_AS.items():
        real.write(f"{name}.cl", content)
        real.write(f"{name}.h", content)
        real.write(f"through-{name}.cl", f'#include "{name}.h"\n')
    builds = real.report("build", ".", status=1)["builds"]
    assert len(builds) == 2 * len(SAVED_AS)
    for build in builds:
        path = build["files"][0]
        at_fault = path.replace("through-", "")[:-2] + "h" if "through" in path else path
        assert errors(build) == [(at_fault, 4, 12)]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "utf-32"])
@pytest.mark.parametrize("args", ["wide", "k.cl", "@wide", "--manifest wide", "--scan wide"])
def test_other_wide_text_is_refused_with_the_cause(machine, encoding, args):
    machine.write("wide", KERNEL.encode(encoding))
    machine.write("k.cl", '#include "wide"\n')
    said = machine.run("kernels", *args.split(), status=2).err
    assert "wide: line 1 has a NUL byte" in said and "UTF-16 without a BOM, or UTF-32" in said


@pytest.mark.parametrize("text", [f"\n\ufeff{KERNEL}", f"{KERNEL}\x1a"])
def test_later_bom_and_ctrl_z_reach_the_driver(machine, text):
    machine.add_fake()
    build = machine.build(machine.write("k.cl", text), "-v")
    assert build["source"] == text and not build["diagnostics"]
    assert [k["name"] for k in machine.report("kernels", "--scan", "k.cl")["scanned"]] == ["k"]


@pytest.mark.parametrize(
    "text, shown", [(f"\n\ufeff{KERNEL}", "\\ufeff"), ("int f();\x1a", "\\x1a")]
)
def test_error_at_an_invisible_character_shows_it(pocl, text, shown):
    assert shown in pocl.run(pocl.write("k.cl", text), status=1).err


@pytest.mark.parametrize("args", ["@words", "--manifest words"])
def test_later_bom_among_words_is_shown(machine, args):
    machine.write("words", "-w\n\ufeff" + machine.write("k.cl", KERNEL))
    assert "\\ufeffk.cl" in machine.run("build", *args.split(), status=2).err


@pytest.mark.parametrize("name", ["k.cl", "through.cl"])
def test_line_that_a_comment_swallows_is_named(pocl, name):
    text = "// 表\nkernel void lost(int a) {}\nkernel void kept(int a) {}\n"
    pocl.write("k.cl", text.encode("shift-jis"))
    pocl.write("through.cl", '#include "k.cl"\n')
    build = pocl.build(name)
    (warning,) = [d for d in build["diagnostics"] if "drops line 2" in d["message"]]
    assert arities(build) == {"kept": 1} and (warning["file"], warning["line"]) == ("k.cl", 2)
    assert "drops line 2" in pocl.run("kernels", "--scan", name).err


def test_bom_does_not_shift_columns(real):
    real.write("k.cl", "\ufeffint f(void) { return oops; }\n")
    assert errors(real.build("k.cl", status=1)) == [("k.cl", 1, 22)]


def test_any_characters_in_a_path(real):
    names = ["a b/c d.cl", 'q"uote/x".cl', "co:1:2: error: lon.cl", "back\\slash.cl"]
    names += ["new\nline.cl", "日本/語.cl", "tri??/graph.cl", "input.cl", "\udcff.cl"]
    for name in names:
        real.write(name, '#include "local.h"\n' + BROKEN)
        real.write(os.path.join(os.path.dirname(name), "local.h"), "")
    builds = real.report("build", "--each", *names, status=1)["builds"]
    assert [errors(b) for b in builds] == [[(n.replace("\udcff", "\ufffd"), 5, 12)] for n in names]


def test_standard_input(real):
    real.write("local.h", "#define NAME piped\n")
    source = b'#include "local.h"\n__kernel void NAME(__global int *a) {}\n'
    assert arities(real.build("-", input=source)) == {"piped": 1}
    assert errors(real.build("-", input=BROKEN.encode(), status=1)) == [("<stdin>", 4, 12)]


def test_search_order_is_that_of_cc(real):
    real.write("config.h", "#error the working directory must not be searched\n")
    real.write("first/config.h", "#define A first\n")
    real.write("second/config.h", "#error too late\n")
    real.write("second/other.h", "#error the header beside the file comes first\n")
    real.write("src/other.h", '#include "../common.h"\n')
    real.write("common.h", "#define B beside\n")
    real.write(
        "src/k.cl",
        '#include "config.h"\n#define OTHER "other.h"\n#include OTHER\n'
        "__kernel void A(int a) {}\n__kernel void B(int a) {}\n",
    )
    build = real.build("src/k.cl", "-Ifirst", "-I", "second", "--depfile", "k.d")
    assert list(arities(build)) == ["beside", "first"]
    assert "src/other.h" in (real.work / "k.d").read_text()


def test_macros_apply_in_order_also_from_a_response_file(real):
    real.write("flags", "# a comment\r\n-DGONE -U GONE '-DF(x)=x ## _made'\r\n-D ONE k.cl")
    real.write(
        "k.cl", "#if defined GONE || ONE != 1\n#error\n#endif\n__kernel void F(k)(int a) {}\n"
    )
    assert arities(real.build("@flags")) == {"k_made": 1}


def test_option_string_is_untouched(real):
    real.write("inc/h.h", "#define NAME found\n")
    real.write("src/k.cl", '#include "h.h"\n__kernel void NAME(T a) {}\n')
    build = real.build("src/k.cl", "--options", "-I inc -DT=int")
    assert arities(build) == {"found": 1} and build["options"].endswith("-I inc -DT=int")


def test_verbatim_maps_lines_back(real):
    real.write("a.cl", KERNEL.replace(" k(", " a(") + "\n\n")
    real.write("b.cl", BROKEN)
    build = real.build("--verbatim", "a.cl", "b.cl", "-DX=1", "-v", status=1)
    assert errors(build) == [("b.cl", 4, 12)] and build["options"] == "-DX=1"
    assert build["source"] == (real.work / "a.cl").read_text() + BROKEN


def test_link(real):
    real.write("a.cl", "int twice(int);\n__kernel void k(__global int *a) { *a = twice(*a); }\n")
    # Signed arithmetic would make this a newer SPIR-V version, which rusticl 22 cannot link.
    real.write("b.cl", "int twice(int x) { return 2u * x; }\n")
    assert arities(real.build("--link", "a.cl", "b.cl")) == {"k": 1}
    real.write("b.cl", "\nint twice(int x) { return oops; }\n")
    assert errors(real.build("--link", "a.cl", "b.cl", status=1)) == [("b.cl", 2, 27)]


def test_link_with_an_empty_file(real):
    names = real.write("empty.cl", ""), real.write("k.cl", KERNEL)
    assert arities(real.build("--link", *names)) == {"k": 1}


def test_saved_binary_is_input(real):
    real.run(real.write("k.cl", KERNEL), "-o", "k.bin")
    build = real.build("k.bin")
    assert build["form"] == "binary" and arities(build) == {"k": 1}


@pytest.mark.parametrize(
    "first, second, message",
    [
        ("// open", KERNEL, "would lose the first line of b.cl"),
        ("#define X", KERNEL, "would lose the first line of b.cl"),
        ("", "\ufeff" + KERNEL, "byte order mark"),
    ],
)
def test_what_would_fail_in_an_application_is_a_warning(machine, first, second, message):
    machine.add_fake()
    assert message in machine.run(machine.write("a.cl", first), machine.write("b.cl", second)).err


def test_harmless_forms_get_no_warning(machine):
    machine.add_fake()
    machine.write("a.cl", b"\xef\xbb\xbf/* \xe9 */\r\nint f();")
    assert machine.run("a.cl", machine.write("b.cl", "// last")).err == ""


def test_header_that_is_no_text_is_refused(machine):
    machine.write("k.cl", '#include "h.h"\n')
    machine.write("h.h", b"\n\0")
    assert "h.h: line 2 has a NUL" in machine.run("k.cl", status=2).err
    machine.write("k.cl", '#include "/dev/zero"\n')
    assert "must be a regular file" in machine.run("k.cl", status=2).err


def test_driver_gets_the_text_and_real_options(machine):
    log = machine.work / machine.write("log", "<source>:5:12: warning: odd\n")
    machine.add_fake(f"log {log}")
    machine.write("inc/h.h", "")
    names = machine.write("a.cl", "\n"), machine.write("b.cl", BROKEN)
    build = machine.build(*names, "-DX=1", "-Iinc", "-v")
    assert build["source"] == "\n" + BROKEN and places(build["diagnostics"]) == [("b.cl", 4, 12)]
    assert build["options"] == f"-cl-kernel-arg-info -DX=1 -I {machine.work}/inc"


def test_macro_of_one_letter(compiler):
    compiler.write("k.cl", "#if A == 1\n" + KERNEL + "#endif\n")
    assert arities(compiler.build("k.cl", "-D", "A")) == {"k": 1}


@pytest.mark.parametrize(
    "opening, closing", [('R"(', ')"'), ('R"CLC(', ')CLC";'), ('R"(\n)" // part two\n, R"(', ')"')]
)
def test_raw_string_keeps_its_own_lines(compiler, opening, closing):
    before = f"/* For a host's #include. */\n{opening}\n"
    compiler.write("k.opencl", f"{before}{BROKEN}{closing}\n// the end")
    compiler.write("through.cl", '#include "k.opencl"\n')
    for build in compiler.report("--each", "k.opencl", "through.cl", status=1)["builds"]:
        assert errors(build) == [("k.opencl", before.count("\n") + 4, 12)]


BODY = "kernel void k(global float *a) { *a = 4; }"


@pytest.mark.parametrize(
    "first, between, second, kernels, warning",
    [
        ("#define N 4", "\n", BODY, {}, "C++ puts nothing"),
        ("// note", "\n", BODY, {}, "C++ puts nothing"),
        (BODY[:23], " ", BODY[23:], {"k": 1}, "C++ puts nothing"),
        (BODY[:23], "\n\n", BODY[23:], {"k": 1}, "C++ puts nothing"),
        ("#define Q \\", "\n", "\nkernel\nQ" + BODY[6:], {"k": 1}, "C++ puts nothing"),
        ("#define F", " ", "(x) x\nF(kernel)" + BODY[6:], {"k": 1}, "C++ puts nothing"),
        ("#define N 4", ",\n", BODY, {"k": 1}, "kept apart"),
        ("#define N 4\n", "\n// Too long for one string.\n", "\n" + BODY, {"k": 1}, None),
        ("#define N 4", "\n", "\n" + BODY, {"k": 1}, None),
        ("typedef int T;", "\n", BODY, {"k": 1}, None),
    ],
)
def test_raw_strings_are_joined_as_in_cpp(pocl, first, between, second, kernels, warning):
    text = f'R"({first})"{between}R"({second}\n#warning last\n)"\n'
    build = pocl.build(pocl.write("k.cl", text))
    *seams, last = build["diagnostics"]
    assert arities(build) == kernels and last["line"] == text.count("\n") - 1
    assert [warning in seam["message"] for seam in seams] == ([True] if warning else [])


@pytest.mark.parametrize(
    "text, cause",
    [('\nR"(\nint x;\n', "starts on line 2 is not closed"), ('R"(\n)"\nx', "line 3 is outside")],
)
def test_broken_raw_string(machine, text, cause):
    assert cause in machine.run(machine.write("k.cl", text), status=2).err


@pytest.mark.parametrize(
    "name, text, kind",
    [
        ("host.py", "import pyopencl\n", "a Python program"),
        ("host.cpp", "#include <CL/opencl.hpp>\n", "a C++ host program"),
        ("host.c", "int main(void) { return 0; }\n", "a C host program"),
        ("host", "#!/bin/sh\n", "a script"),
    ],
)
def test_host_program_points_to_trace(machine, name, text, kind):
    said = machine.run(machine.write(name, text), status=2).err
    assert f"{name} is {kind}" in said and "clprobe trace" in said


def test_kernels_in_a_c_file_still_build(pocl):
    host = "#ifndef __OPENCL_VERSION__\n#include <CL/cl.h>\nint main(void) {}\n#endif\n"
    assert arities(pocl.build(pocl.write("both.c", host + KERNEL))) == {"k": 1}


def test_directory_without_cl_files_names_what_it_has(machine):
    for name in ("a.opencl", "sub/b.opencl", "c.h"):
        machine.write(f"tree/{name}", KERNEL)
    machine.write("tree/host.cpp", "int main() {}")
    said = machine.run("tree", status=2).err
    assert "*.opencl (2)" in said and "*.h (1)" in said and ".cpp" not in said


@pytest.mark.parametrize("platform, status", [("portable", 0), ("PoCL", 0), ("vendors", 1)])
def test_options_on_a_platform_or_its_driver(pocl, platform, status):
    pocl.write("k.cl", "kernel void k(global T *a) {}\n")
    pocl.run("k.cl", "--options-on", f"{platform}=-DT=int", status=status)


LINES_OF_OURS = ["-D", "T=unsigned int", "-U", "X"]


@pytest.mark.parametrize("options", [LINES_OF_OURS, ["-include", "first.h"]])
def test_line_numbers_are_the_files_own(real, options):
    real.write("first.h", "\n\n")
    args = CASES / "defaults/line.cl", *options, "--global", "1", "-a", "a=zeros:1"
    real.run("run", *args, "--expect", "a=1")


@pytest.mark.parametrize("between", ["\n", "#line 70\n"])
def test_places_where_line_numbers_are_kept(builder, between):
    source = "typedef char first[__LINE__ == 1 ? 1 : -1];\n" + between + "\n" * 3
    names = builder.write("a.cl", source), builder.write("b.cl", "\nkernel void k(global U *a) {}")
    (error,) = builder.build(*names, *LINES_OF_OURS, status=1)["diagnostics"]
    assert (error["file"], error["line"], error["column"]) == ("b.cl", 2, 22)


@pytest.mark.parametrize("flag", ["-w", "-Werror"])
def test_option_that_outlasts_its_build_on_nvidia(machine, flag):
    machine.add_fake(machine.trace(), "platform NVIDIA CUDA")
    machine.write("long.cl", KERNEL + "\n")
    machine.write("short.cl", KERNEL)
    lines = f"long.cl -DN={{1,2}} --options-on nvidia={flag}\nshort.cl -DN={{1,2}}\n"
    machine.write("clprobe.manifest", lines)
    machine.run("build", "-j1")
    first, second, third, fourth = machine.calls("clBuildProgram")
    assert first == second != third == fourth
