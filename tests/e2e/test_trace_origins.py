"""A traced build's errors point at the file that its text came from, or else at the saved copy."""

import os
import sys

import pytest
from harness import BUILDER, failing_fake, places

SAVED = "clprobe-trace/program-1.cl"
PREFIX = "#define A 1\n#define B 2\n"
BLUR = """__kernel void blur(__global float *out, int width)
{
    const int x = get_global_id(0);
    if (x >= width)
        return;
    out[x] = oops;
}
"""
SOUND = BLUR.replace("oops", "1")


def errors(machine, *steps, options=(), flags=""):
    result = machine.trace_run(*options, BUILDER, *steps, "build", flags)
    return [d for d in result.report["builds"][0]["diagnostics"] if d["severity"] == "error"]


def oops_at(text):
    before = text[: text.index("oops")].split("\n")
    return len(before), len(before[-1]) + 1


def blame_oops(machine, text, *options):
    """The fake driver blames that word, as a compiler would."""
    failing_fake(machine, "<source>:%d:%d: error: no\n" % oops_at(text))
    (error,) = errors(machine, "text", text, options=options)
    return error


def test_text_before_and_after(compiler):
    compiler.write("kernels/blur.cl", BLUR)
    found = errors(compiler, "text", PREFIX, "source", "kernels/blur.cl", "text", "// end\n")
    # NVIDIA's compiler goes on with a guess, which gives a second error.
    (error,) = [error for error in found if "undeclared" in error["message"]]
    assert places([error]) == [("kernels/blur.cl", 6, 14)] and "oops" in error["source"]


def test_files_joined_within_a_line_and_notes(real):
    real.write("a.cl", "// first\nint twice(int x) { return 2 * x; }")
    real.write("b.cl", "int twice(int y) { return y + y; }\n")
    (error,) = errors(real, "text", PREFIX, "source", "a.cl", "source", "b.cl")
    assert places([error]) == [("b.cl", 1, 5)]
    assert places(error["notes"]) == ([] if real.driver == "pocl" else [("a.cl", 2, 5)])


def test_missing_semicolon_and_missing_header(pocl):
    pocl.write("a.cl", "int f(void)\n{\n    return 1\n}\n")
    assert places(errors(pocl, "text", PREFIX, "source", "a.cl")) == [("a.cl", 3, 13)]
    pocl.write("b.cl", '#include "absent.h"\n')
    assert places(errors(pocl, "text", PREFIX, "source", "b.cl")) == [("b.cl", 1, 10)]


def test_headers_are_named_from_the_working_directory(pocl):
    pocl.write("app/inc/a.h", '#include "../b.h"\n')
    pocl.write("app/b.h", "int f(void) { return oops; }\n")
    pocl.write("app/k.cl", '// k\n#include "a.h"\n')
    (error,) = errors(pocl, "chdir", "app", "text", PREFIX, "source", "k.cl", flags="-I inc")
    shown = [place[:2] for place in places([error, *error["notes"]])]
    assert shown == [("app/b.h", 1), ("app/inc/a.h", 1), ("app/k.cl", 2)]


def test_each_part_of_a_link(pocl):
    pocl.write("a.cl", "int one(void) { return 1; }\n")
    pocl.write(
        "b.cl", "#warning old\nint gone(void);\n__kernel void k(__global int *a) { *a = gone(); }\n"
    )
    steps = [
        "source",
        "a.cl",
        "compile",
        "",
        "text",
        PREFIX,
        "source",
        "b.cl",
        "compile",
        "",
        "link",
    ]
    (build,) = pocl.trace_run(BUILDER, *steps).report["builds"]
    assert build["status"] == "failed" and places(build["diagnostics"]) == [("b.cl", 1, 2)]


@pytest.mark.parametrize("way", ["sources", "include", "working", "none"])
def test_where_it_looks(pocl, way):
    far = pocl.directory / "far"
    (far / "deep").mkdir(parents=True)
    (far / "deep/blur.cl").write_text(BLUR)
    found = errors(
        pocl,
        *(["chdir", far] if way == "working" else []),
        "text",
        PREFIX + BLUR,
        options=["--sources", "../far"] if way == "sources" else [],
        flags=f"-I {far}" if way == "include" else "",
    )
    # The saved report does not repeat a path from the command's arguments.
    origin = f"{far}/deep/blur.cl" if way == "sources" else ".../deep/blur.cl"
    assert places(found) == [(SAVED, 8, 14) if way == "none" else (origin, 6, 14)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_converted_on_the_way(machine, encoding):
    (machine.work / "blur.cl").write_bytes(BLUR.replace("\n", "\r\n").encode(encoding))
    assert places([blame_oops(machine, PREFIX + BLUR)]) == [("blur.cl", 6, 14)]


QUOTED = "".join(f'    "{line}\\n"\n' for line in BLUR.splitlines())
PRINTS = BLUR.replace("return;", 'printf("%d\\n", x);')
# A file, and the text that is made from it.
EMBEDDED = {
    "python": (f'import cl\n\nSOURCE = """{BLUR}"""\nrun(SOURCE)\n', PREFIX + BLUR),
    "raw_string": (f'#include <cl>\nauto s = R"CLC(\n{BLUR})CLC";\n', PREFIX + BLUR),
    "c_strings": (f"const char *source =\n{QUOTED};\n", PREFIX + BLUR),
    "escapes": (f"source = {PRINTS!r}\n", PRINTS),
    "stringified": (f"s = STRING(\n{BLUR});\n", "int a; " + " ".join(BLUR.split())),
    "includes_stripped": (f'int g(void);\n#include "h.h"\n{BLUR}', "int g(void);\n" + BLUR),
    "template": (BLUR.replace("float", "${T}"), PREFIX + BLUR),
    "brace_missing": (f'SOURCE = """{BLUR[:-2]}"""\n', PREFIX + BLUR[:-2] + "int tail;\n"),
}


@pytest.mark.parametrize("kind", EMBEDDED)
def test_part_of_a_file(machine, kind):
    content, text = EMBEDDED[kind]
    machine.write("host", content)
    assert places([blame_oops(machine, text)]) == [("host", *oops_at(content))]


LICENSED = (
    "/*\n" + " * Anyone may use, copy and change this file.\n" * 30 + " */\n#include <oops>\n"
)
STRANGERS = {
    "same_line": ("out[x] = oops;\n// and more\nint other;\n", BLUR),
    "same_body": (BLUR.replace("blur", "sharpen"), BLUR),
    "longer_name": (BLUR.replace("blur", "blur_rows"), BLUR),
    "name_with_a_prefix": (BLUR.replace("blur", "box_blur"), BLUR),
    "same_licence": (LICENSED + "int other;\n", LICENSED + "int a;\n"),
    "same_word": ("x] = oops;", BLUR),
    "only_the_rest": (SOUND, BLUR),
    "error_in_the_prefix": (SOUND, "oops x;\n" + SOUND),
}


@pytest.mark.parametrize("kind", STRANGERS)
def test_likeness_is_not_enough(machine, kind):
    content, text = STRANGERS[kind]
    machine.write("other", content)
    error = blame_oops(machine, text)
    assert places([error]) == [(SAVED, *oops_at(text))] and error["notes"] == []


@pytest.mark.parametrize("name", ["other.cl", "other.h"])
def test_function_that_another_kernel_file_shares(machine, name):
    rest = "".join(f"float weight{i}(float v) {{ return v * {i}; }}\n" for i in range(9))
    machine.write(name, BLUR + rest)
    assert blame_oops(machine, PREFIX + BLUR)["file"] == SAVED
    assert blame_oops(machine, BLUR + rest.replace("* 8", "* 9"))["file"] == name


def test_twins_are_only_suggested_until_sources_chooses(machine):
    twins = [machine.write(path, BLUR) for path in ("build/blur.cl", "src/blur.cl")]
    error = blame_oops(machine, PREFIX + BLUR)
    assert places([error, *error["notes"]]) == [(SAVED, 8, 14), *((path, 6, 14) for path in twins)]
    assert blame_oops(machine, PREFIX + BLUR, "--sources", "src")["file"] == "src/blur.cl"


def test_whole_file_beats_its_likenesses(machine):
    machine.write("blur.cl", BLUR)
    machine.write("blur_cl.h", EMBEDDED["c_strings"][0])
    machine.write("older.cl", BLUR + "int removed;\n")
    assert blame_oops(machine, PREFIX + BLUR)["file"] == "blur.cl"


def test_what_the_search_passes_over(machine):
    blame_oops(machine, BLUR)
    (machine.work / "clprobe-trace").rename(machine.work / "older trace")
    for path in ("blur.cl", "blur.cl~", "blur.cl.orig", ".cache/blur.cl"):
        machine.write(path, BLUR)
    os.mkfifo(machine.work / "a.cl")
    for name, target in {
        "loop": ".",
        "same.cl": "blur.cl",
        "pipe.cl": "a.cl",
        "gone.cl": "x",
    }.items():
        os.symlink(target, machine.work / name)
    (machine.work / "app").write_bytes(b"\x7fELF\0" + BLUR.encode())
    with open(machine.work / "huge.cl", "w") as file:
        file.truncate(1 << 30)
    assert blame_oops(machine, BLUR)["file"] == "blur.cl"


def test_search_ends_after_so_many_bytes(machine):
    """The files are read in the order of their names, and only 64 MiB of them."""
    machine.write("z/blur.cl", BLUR)
    for number in range(7):
        machine.write(f"{number}.cl", " " * (8 << 20))
    assert blame_oops(machine, BLUR)["file"] == "z/blur.cl"
    machine.write("7.cl", " " * (8 << 20))
    assert blame_oops(machine, BLUR)["file"] == SAVED
    assert blame_oops(machine, BLUR, "--sources", "z")["file"] == "z/blur.cl"


def test_flood_of_errors(machine):
    count = 5000
    machine.write("big.cl", "".join(f"int f{i}(void) {{ return oops; }}\n" for i in range(count)))
    failing_fake(machine, "".join(f"<source>:{i + 3}:1: error: no {i}\n" for i in range(count)))
    found = errors(machine, "text", PREFIX, "source", "big.cl")
    assert places(found) == [("big.cl", i + 1, 1) for i in range(count)]


def test_kernel_in_a_pyopencl_script(pocl):
    pytest.importorskip("pyopencl")
    pocl.write(
        "app.py",
        f'import pyopencl as cl\ncl.Program(cl.create_some_context(False), """{BLUR}""").build()\n',
    )
    build = pocl.trace_run(sys.executable, "app.py", status=1).report["builds"][0]
    assert places(build["diagnostics"]) == [("app.py", 7, 14)]
