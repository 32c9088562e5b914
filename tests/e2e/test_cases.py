"""The inputs in tests/cases, each with its right result on every real driver."""

import pytest
from harness import CASES, KERNEL, arities, places

GOOD = [
    (
        "basics/simple.cl basics/simple_2.cl -cl-finite-math-only -cl-no-signed-zeros",
        {"simpleAdd": 3, "simpleAdd_2": 3},
    ),
    ("basics/vecadd.cl", {"Vecadd": 3}),
    ("basics/lowercase.cl", {"tolower": 2}),
    ("basics/hello.cl", {"hello": 0}),
    ("basics/generated_names.cl", {"fill_float": 2, "fill_int": 2, "fill_uchar": 2}),
    (
        "inputs/no_final_newline.cl inputs/bom_crlf.cl inputs/gbk_comment.cl",
        {"before_comment": 1, "legacy_comment": 1, "with_bom": 1},
    ),
    ("includes/left/kernel.cl includes/right/kernel.cl", {"from_left": 1, "from_right": 1}),
]


@pytest.mark.parametrize("args, kernels", GOOD, ids=[args.split()[0] for args, _ in GOOD])
def test_kernels_and_arity(builder, args, kernels):
    build = builder.build(*args.split(), cwd=CASES)
    assert list(arities(build).items()) == list(kernels.items())


def test_kernels_of_a_program_without_arguments(real):
    assert "__kernel void hello(void)" in real.run("kernels", CASES / "basics/hello.cl").out


def test_errors_name_the_file_as_typed(builder):
    build = builder.build("errors/first.cl", "errors/second.cl", cwd=CASES, status=1)
    assert build["error"] == "CL_BUILD_PROGRAM_FAILURE"
    assert places(build["diagnostics"]) == [
        ("errors/second.cl", 4, 12),
        ("errors/second.cl", 5, 12),
    ]
    assert places(build["diagnostics"][1]["notes"]) == [("errors/macros.h", 1, 24)]
    assert build["other_lines"] == []


def test_undefined_function(real):
    crashes = real.driver == "oclgrind"
    result = real.run(CASES / "errors/undefined_function.cl", status=4 if crashes else 1)
    assert "hint: the function 'helper'" in result.err
    assert ("oclgrind.icd" in result.err and "SIGSEGV" in result.err) == crashes


def test_warning_shows_on_every_run(builder):
    for _ in range(2):
        result = builder.run("warning.cl", cwd=CASES / "errors")
        if builder.driver == "rusticl":
            assert "rusticl hides the warnings" in result.err
        else:
            assert result.err.count("warning.cl:3:14: warning: implicit conversion") == 1


def test_werror_holds(builder):
    build = builder.build("warning.cl", "-Werror", cwd=CASES / "errors", status=1)
    assert [(d["line"], d["severity"]) for d in build["diagnostics"]] == [(3, "error")]


def test_utf16(builder):
    result = builder.run(CASES / "inputs/utf16.cl")
    assert "wide" in result.out and "an application would have to convert it" in result.err


def test_nul_byte(real):
    assert "line 5 has a NUL" in real.run(CASES / "inputs/embedded_nul.cl", status=2).err


@pytest.mark.parametrize("name", ["empty.cl", "no_kernels.cl"])
def test_no_kernels(builder, name):
    assert "no kernels" in builder.run(CASES / "inputs" / name).out


def test_no_kernels_is_no_error_where_the_driver_calls_it_one(machine):
    machine.add_real("clover")
    machine.write("k.cl", "#warning careful\nint twice(int x) { return 2u * x; }\n")
    build = machine.build("k.cl")
    assert "[Error]" in build["log"] and "No OpEntryPoint" in build["log"]
    assert (build["status"], build["error"], build["kernels"]) == ("ok", None, [])
    assert [(d["severity"], d["message"]) for d in build["diagnostics"]] == [("warning", "careful")]


@pytest.mark.parametrize("text", ["", "\ufeff", f"#if 0\n{KERNEL}#endif\n"])
@pytest.mark.parametrize("way", [[], ["--verbatim"]])
def test_program_without_kernels_is_no_error_on_rusticl(machine, text, way):
    """Version 22 refuses to list the kernels when it gets no text, and 25 when there are none."""
    machine.add_real("rusticl")
    build = machine.build(machine.write("k.cl", text), *way)
    assert (build["status"], build["error"], build["kernels"]) == ("ok", None, [])


@pytest.mark.parametrize("driver", ["clover", "rusticl"])
def test_error_in_a_program_without_kernels_stays(machine, driver):
    machine.add_real(driver)
    build = machine.build(machine.write("k.cl", "int f(void) { return unknown; }\n"), status=1)
    assert build["status"] == "failed" and places(build["diagnostics"]) == [("k.cl", 1, 22)]


@pytest.mark.parametrize(
    "source, build_status, count, status",
    [(KERNEL, 0, 0, 0), (KERNEL, 0, 1, 1), (KERNEL, -2, 0, 1), (KERNEL, -1, 0, 1), ("", -1, 0, 0)],
)
def test_missing_executable_is_excused_only_without_kernels(
    machine, source, build_status, count, status
):
    machine.add_fake(
        "platform rusticl",
        f"build_status {build_status}",
        f"kernels {count}",
        "fault clCreateKernelsInProgram * error -45",
    )
    build = machine.build(machine.write("k.cl", source), "--verbatim", status=status)
    failure = ("CL_INVALID_PROGRAM_EXECUTABLE", "clCreateKernelsInProgram")
    assert (build["error"], build["call"]) == (failure if status else (None, None))


def test_header_in_the_working_directory_does_not_win(builder):
    build = builder.build("left/kernel.cl", "right/kernel.cl", cwd=CASES / "includes")
    assert list(arities(build)) == ["from_left", "from_right"]


def test_search_path_with_a_space(builder):
    build = builder.build("includes/needs_search_path.cl", "-I", "includes/with space", cwd=CASES)
    assert list(arities(build)) == ["from_spaced_dir"]


def test_macros_with_spaces_and_quotes(builder):
    macros = ["-D", "T=unsigned int", "-D", 'LABEL="a b"']
    (build,) = builder.report("kernels", CASES / "options/defines.cl", *macros)["builds"]
    assert build["kernels"][0]["args"][0]["type"] == "uint*"


def test_header_edits_are_never_stale(builder):
    builder.write("k.cl", '#include "h.h"\n__kernel void k(__global int *a) { a[0] = 1; }\n')
    warned = [] if builder.driver == "rusticl" else ["warning"]
    for text, status, severities in [
        ("", 0, []),
        ("#warning careful\n", 0, warned),
        ("#error stop\n", 1, ["error"]),
        ("", 0, []),
    ]:
        builder.write("h.h", text)
        build = builder.build("k.cl", status=status)
        assert [d["severity"] for d in build["diagnostics"]] == severities


def test_signatures_read_like_opencl_c(builder):
    builder.write(
        "k.cl",
        "__kernel __attribute__((reqd_work_group_size(2, 1, 1))) void k("
        "__global const float4 *restrict in, __constant int *table, __local uint *shared,"
        "__read_only image2d_t picture, sampler_t how, float scale) {}",
    )
    shown = " ".join(builder.run("kernels", "k.cl").out.split())
    assert "reqd_work_group_size(2,1,1" in shown.replace(" ", "")
    assert (
        "__kernel void k(__global const float4 *restrict in, __constant int *table, "
        "__local uint *shared, __read_only image2d_t picture, sampler_t how, float scale)"
    ) in shown


def test_parameter_keeps_its_name_where_a_built_in_has_it_too(pocl):
    pocl.write("k.cl", "__kernel void k(int step, int _cl_own, __global int *all) {}")
    assert "k(int step, int _cl_own, __global int *all)" in pocl.run("kernels", "k.cl").out


def test_signature_with_a_pointer_to_an_array(pocl):
    pocl.write("k.cl", "__kernel void k(__global const int (*rows)[6]) {}")
    assert "k(const __global int (*rows)[6])" in pocl.run("kernels", "k.cl").out


def test_smoke(real):
    runs = real.report("smoke")["runs"]
    assert [(run["kernel"], run["status"]) for run in runs] == [
        ("vecadd", "ok"),
        ("bytes", "ok"),
        ("grid", "ok"),
    ]
    assert runs[0]["build_seconds"] > 0


def test_signature_with_two_attributes_builds_again(machine):
    machine.use_target("amd:gfx1030")
    head = "__attribute__((reqd_work_group_size(2, 1, 1), work_group_size_hint(2, 1, 1))) kernel"
    shown = machine.run("kernels", machine.write("k.cl", head + " void k(int a) {}")).out
    signature = shown[: shown.index("//")]
    assert "reqd_work_group_size" in signature and "work_group_size_hint" in signature
    machine.run(machine.write("again.cl", signature + "{}"))
