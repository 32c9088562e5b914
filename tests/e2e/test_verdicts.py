"""The verdict is the one that an application gets, and each error is where the user wrote it."""

import json

import pytest
from harness import CASES, KERNEL, arities, places

VERDICTS = CASES / "verdicts"


def of_severity(build, severity):
    return [d for d in build["diagnostics"] if d["severity"] == severity]


def errors(build):
    return of_severity(build, "error")


@pytest.mark.parametrize("before", [[], ["plain.cl"]])
def test_missing_brace(builder, before):
    sarif = builder.work / "out.sarif"
    build = builder.build(*before, "missing_brace.cl", "--sarif", sarif, cwd=VERDICTS, status=1)
    assert [(d["file"], d["line"]) for d in errors(build)] == [("missing_brace.cl", 3)]
    (result,) = json.loads(sarif.read_text())["runs"][0]["results"]
    location = result["locations"][0]["physicalLocation"]
    assert location["artifactLocation"]["uri"] == "missing_brace.cl"
    assert location["region"]["startLine"] == 3


def test_pragma_message_passes_werror(builder):
    assert arities(builder.build(VERDICTS / "pragma_message.cl", "-Werror")) == {"chatty": 1}


def test_spill_is_a_warning_on_every_run(machine):
    machine.add_real("intel_gpu")
    (machine.work / "cl_cache").mkdir()
    for _ in range(2):
        build = machine.build(VERDICTS / "spills.cl", "-Werror")
        assert "spilled" in of_severity(build, "warning")[0]["message"]


def test_pragma_once_in_the_main_file_fails_werror(builder):
    build = builder.build("pragma_once.cl", "-Werror", cwd=VERDICTS, status=1)
    assert places(errors(build)) == [("pragma_once.cl", 1, 9)]


def test_condition_may_span_files(builder):
    assert arities(builder.build("open.cl", "plain.cl", "close.cl", cwd=VERDICTS)) == {"plain": 1}


@pytest.mark.parametrize("driver", ["pocl7", "intel_cpu"])
def test_macro_takes_effect_before_the_built_in_header(machine, driver):
    machine.add_real(driver)
    assert errors(machine.build(VERDICTS / "plain.cl", "-Dx=1", status=1))


def test_macro_that_the_built_in_header_defines_too_on_intel_cpu(machine):
    machine.add_real("intel_cpu")
    assert arities(machine.build(VERDICTS / "plain.cl", "-DM_PI=3.14f", "-Werror")) == {"plain": 1}


def test_header_with_pragma_once_from_standard_input(builder):
    source = (VERDICTS / "twice.cl").read_bytes()
    assert arities(builder.build("-", input=source, cwd=VERDICTS)) == {"twice": 1}


def test_users_file_is_not_the_drivers_temporary_file(builder):
    build = builder.build("OCL/conv3T2.cl", cwd=VERDICTS, status=1)
    assert places(errors(build)) == [("OCL/conv3T2.cl", 1, 50)]


@pytest.mark.parametrize(
    "header", ["OCL/conv3T2.cl", "tempfile_abcdef.cl", "a:1:2: error: b.h", "sub/input.cl", "7"]
)
def test_error_in_a_header_of_any_name(builder, header):
    builder.write(f"src/{header}", "\nint f(void) { return wxyz; }\n")
    builder.write("src/k.cl", f'#include "{header}"\n')
    (error,) = errors(builder.build("src/k.cl", status=1))
    assert places([error]) == [(f"src/{header}", 2, 22)] and error["message"].startswith("use of")


def test_renumbered_line(builder):
    (error,) = errors(builder.build("renumbered.cl", cwd=VERDICTS, status=1))
    assert error["line"] == 3 and "no_such_name" in error["source"]


# A name like that of a built-in would get a correction from some compilers, and a second error.
BAD = "int f(void) { return wxyz; }\n"


@pytest.mark.parametrize(
    "before",
    [
        "#line 500\n\n",
        '#line 1 "gone.cl"\n',
        '# 7 "gone.cl"\n#line 1\n',
        "#line 1\nint g(void) { return 1234; }\n#line 1\n",
        "#if 0\n#line 1\n#endif\n\n\n",
    ],
)
def test_line_directives_in_a_file_an_earlier_file_and_a_header(builder, before):
    line = before.count("\n") + 1
    builder.write("k.cl", before + BAD)
    builder.write("through.cl", '#include "k.cl"\n')
    for build in builder.report("--each", "k.cl", "through.cl", status=1)["builds"]:
        (error,) = errors(build)
        assert (error["file"], error["line"], error["source"]) == ("k.cl", line, BAD.strip())
    build = builder.build(builder.write("a.cl", before), builder.write("b.cl", BAD), status=1)
    assert places(errors(build)) == [("b.cl", 1, 22)]


def test_line_directive_may_point_to_a_template(pocl):
    pocl.write("k.in", "\n" * 20)
    (error,) = errors(pocl.build(pocl.write("k.cl", '#line 12 "k.in"\n' + BAD), status=1))
    assert (error["file"], error["line"], error["source"]) == ("k.in", 12, BAD.strip())


def test_line_that_a_macro_renumbers_is_not_shown_wrongly(pocl):
    pocl.write("k.cl", "#define N 1\n#line N\n" + BAD)
    assert "source" not in errors(pocl.build("k.cl", status=1))[0]


def test_forged_error(builder):
    build = builder.build(VERDICTS / "forged.cl")
    assert not errors(build) and all("other" not in d["file"] for d in build["diagnostics"])


@pytest.mark.parametrize(
    "text",
    [
        r'#pragma message "a\nk.cl:9:9: error: forged\nerror: k.cl:8:8: forged"',
        '#define NL "\\x0a"\n#pragma message "a" NL "k.cl:9:9: error: forged"',
        r'__attribute__((deprecated("a\nk.cl:9:9: error: forged"))) int g(void);'
        " int h(void) { return g(); }",
    ],
)
def test_message_cannot_pose_as_an_error_in_a_failing_build(builder, text):
    build = builder.build(builder.write("k.cl", f"{text}\n{BAD}"), status=1)
    assert [error["line"] for error in errors(build)] == [text.count("\n") + 2]


def test_good_build_shows_no_error(machine):
    log = machine.work / machine.write("log", "<source>:1:1: error: not really\n")
    machine.add_fake(f"log {log}")
    said = machine.run(machine.write("k.cl", KERNEL)).err
    assert "warning: not really" in said and "error" not in said


@pytest.mark.parametrize("driver", ["pocl", "rusticl", "intel_gpu"])
def test_undefined_function_has_a_place(machine, driver):
    machine.add_real(driver)
    machine.write("k.cl", "// helper()\nint helper(int);\n" + KERNEL.replace("1", "helper(1)"))
    assert set(places(errors(machine.build("k.cl", status=1)))) == {("k.cl", 2, 5)}


def test_directive_after_an_unfinished_line_fails_and_says_why(builder):
    names = builder.write("a.cl", "int f(void);"), builder.write("b.cl", "#define X\n")
    assert "no newline ends this line" in builder.run(*names, status=1).err


@pytest.mark.parametrize("driver", ["pocl", "rusticl", "oclgrind", "intel_gpu"])
def test_workaround_goes_only_to_the_driver_that_needs_it(machine, driver):
    machine.add_real(driver)
    machine.write("h.h", "")
    text = '#include "h.h"\n' + KERNEL
    build = machine.build(machine.write("k.cl", text), "-v")
    assert ("-I" in build["options"]) == (driver == "rusticl") and build["source"] == text


def test_amd_gets_its_search_path_without_the_option(machine):
    machine.add_fake("platform AMD Accelerated Parallel Processing", "echo_variable CPATH")
    machine.write("inc/h.h", "")
    machine.env["CPATH"] = "/elsewhere"
    names = [machine.write(name, '#include "h.h"\n' + KERNEL) for name in ("a.cl", "b.cl")]
    for build in machine.report("--each", "-j1", *names, "-Iinc", "-Werror")["builds"]:
        assert "-I" not in build["options"]
        assert build["output"] == f"{machine.work}/inc:/elsewhere\n"


def test_line_may_be_continued_in_the_next_file(builder):
    names = builder.write("a.cl", KERNEL + "// goes on \\\n"), builder.write("b.cl", "#error\n")
    assert arities(builder.build(*names)) == {"k": 1}


def test_angled_include_gets_no_help_that_an_application_lacks(machine):
    machine.add_real("rusticl")
    machine.write("h.h", "")
    machine.write("k.cl", "#include <h.h>\n#line 1\n#if __has_include(<h.h>)\n#endif\n" + KERNEL)
    assert "'h.h' file not found" in errors(machine.build("k.cl", status=1))[0]["message"]


def test_only_a_pragma_message_passes_werror(builder):
    builder.write("k.cl", "#warning this pragma needs a message\n" + KERNEL)
    assert places(errors(builder.build("k.cl", "-Werror", status=1))) == [("k.cl", 1, 2)]


def test_w_outweighs_werror(builder):
    builder.write("k.cl", "kernel void k(global int *a) { *a == 1; }\n")
    builder.run("k.cl", "-Werror", status=1)
    assert arities(builder.build("k.cl", "-Werror", "-w")) == {"k": 1}


def test_werror_fails_on_a_converted_file(builder):
    path = CASES / "inputs/utf16.cl"
    assert "warning: this file is UTF-16" in builder.run("build", path).err
    assert "error: this file is UTF-16" in builder.run("build", path, "-Werror", status=1).err


def test_werror_fails_on_a_mended_join(quick):
    files = quick.write("a.cl", "// no newline"), quick.write("b.cl", KERNEL)
    quick.run(*files, "-Werror", "-w")
    build = quick.build(*files, "--options", "-DA -Werror", "-o", "k.bin", status=1)
    assert [(d["file"], d["severity"]) for d in build["diagnostics"]] == [("a.cl", "error")]
    assert "-Werror" in build["detail"] and not (quick.work / "k.bin").exists()


def test_crash_names_its_kernel(machine):
    machine.add_real("rusticl")
    if not machine.run("info", "--prop=driver_version", "--value").out.startswith("22."):
        pytest.skip("only rusticl 22 is known to crash on recursion")
    said = machine.run(CASES / "defaults/crashes_rusticl.cl", status=4).err
    assert "crashed in clCreateKernel(recursive)" in said
    machine.write("d/a.cl", KERNEL)
    text = "int f(int n) { return n < 2 ? n : f(n - 1) * f(n - 3); }\n"
    machine.write("d/b.cl", text + "kernel void first(global int *a) { *a = f(*a); }\n" + KERNEL)
    builds = machine.report("build", "d", "-j1", status=4)["builds"]
    assert [build["call"] for build in builds] == [None, "clCreateKernel(first)"]
