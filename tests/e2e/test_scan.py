"""Kernels found in the text: by --scan, and for the results of a build."""

import pytest
from harness import CASES, KERNEL, findings, llvm_tool, save, watching


def scan(machine, text, *args):
    return machine.report("kernels", "--scan", machine.write("k.cl", text), *args)


def summary(report):
    return [(k["name"], k["arity"], k["line"], k["conditions"]) for k in report["scanned"]]


def roles(report):
    return [(m["macro"], m["role"], m["line"]) for m in report["scanned_macros"]]


def test_project_is_scanned_without_a_driver(machine):
    machine.add_fake(machine.trace())
    report = machine.report("kernels", "--scan", ".", cwd=CASES / "project")
    assert summary(report) == [
        ("blend", 3, 1, []),
        ("halve", 1, 2, []),
        ("blur", 2, 4, ["defined(WITH_BLUR)"]),
        ("scale", 1, 3, []),
    ]
    assert report["scanned"][2]["file"].endswith("optional.cl")
    assert report["scanned"][2]["signature"] == (
        "__kernel __attribute__((reqd_work_group_size(8, 1, 1))) "
        "void blur(__global float *a, int width)"
    )
    assert report["drivers"] == report["scanned_macros"] == []
    assert not (machine.directory / "trace").exists()


def test_no_break_spaces_hide_no_kernel(machine):
    text = "kernel void k(global int *a, int b) {}\n".replace(" ", "\xa0")
    assert summary(scan(machine, text)) == [("k", 2, 1, [])]


def test_manifest_gives_each_file_once(machine):
    report = machine.report("kernels", "--scan", cwd=CASES / "project")
    assert [k["name"] for k in report["scanned"]] == ["scale", "blend", "halve", "blur", "copy"]
    assert report["scanned"][4]["line"] == 3


def test_variants_that_disagree_leave_the_arity_open(machine):
    machine.write("k.cl", "Q void k(int a MORE) {}\n")
    machine.write("m", "k.cl\nk.cl -DQ=kernel -DMORE=\n")
    assert summary(machine.report("kernels", "--scan", "--manifest=m")) == [("k", 1, 1, [])]
    machine.write("m", "k.cl -DQ=kernel -DMORE=\nk.cl --options '-D Q=kernel -DMORE=,int*b'\n")
    assert summary(machine.report("kernels", "--scan", "--manifest=m")) == [("k", None, 1, [])]


def test_text_of_standard_input(machine):
    text = "#if A\n#ifndef B\n" + KERNEL + "#endif\n#endif\nkernel void CAT(a,\033)(int a) {}\n"
    assert machine.run("kernels", "--scan", "-", input=text.encode()).out.splitlines() == [
        "<stdin>:3: k, 1 argument",
        "    __kernel void k(__global int *a)",
        "    if A",
        "    and !defined(B)",
        "<stdin>:6: CAT, a macro, makes a name that only a build can tell",
        "    kernel void CAT(a, \\x1b)(int a)",
        "",
        "1 kernel in the text of 1 file; macros hide more in 1 place",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "/* kernel void a() {} */ // kernel void b() {}",
        "// continued \\\nkernel void b() {}",
        'constant char s[] = "kernel void a() {}";',
        "kernel void a(int x); void b(int x) {}",
        "kernel void a(int x) __attribute__((b)); void b(int x) {}",
        "void a(float *kernel, int my_kernel) { if (kernel) { kernel[0] = f(kernel); } }",
        "void kernel(int a) {} struct kernel { int kernel; } kernel;",
        "#define UNUSED kernel void a() {}",
        "#define DECLARE(n) kernel void n(int a);\nDECLARE(a)",
        "#define AREA(kernel) kernel\nAREA(static) void a(int x) {}",
        "#error kernel void a() {} /*",
        "#include <a/*b>\n#warning it's",
        "#if A\n__attribute__((x(\n#else",
        "}}} ))) kernel\n#endif\n#else",
    ],
)
def test_what_is_no_kernel(machine, text):
    report = scan(machine, text + "\n;\n" + KERNEL)
    assert [k["name"] for k in report["scanned"]] == ["k"] and not report["scanned_macros"]


@pytest.mark.parametrize(
    "head",
    [
        "void kernel k(int a)",
        "__attribute__((vec_type_hint(int))) kernel void k(int a)",
        "kernel void __attribute__((reqd_work_group_size(1, 1, 1))) k(int a)",
        "kernel void k(int a) __attribute__((reqd_work_group_size(1, 1, 1)))",
        "kernel_exec(64, float4) void k(int a)",
        "#define Q __kernel_exec(64, float4)\nQ void k(int a)",
        "#define A(n) __attribute__((x(n)))\n#define Q kernel void A(64)\nQ k(int a)",
        "#define EMPTY\n#define Q kernel void EMPTY\nQ k(int a)",
        "kernel SIZE(N) void k(int a)",
        "kernel void SIZE(N) k(int a)",
        "kernel void k(int a) SIZE(N)",
        "kernel void (k)(int a)",
        "ker\\\nnel void k(int a)",
        "#define Q kernel\n#define R Q\nR void k(int a)",
        "#define Q kernel void\nQ k(int a)",
        "#define Q(n) kernel __attribute__((reqd_work_group_size(n, 1, 1)))\nQ(8) void k(int a)",
        "#define Q R\n#define R kernel\n#define kernel kernel\nQ void k(int a)",
        "#if A\nkernel\n#else\n__kernel\n#endif\nvoid k(int a)",
        "kernel\n#if A\n__attribute__((x))\n#endif\nvoid k(int a)",
        "kernel void k(global float *kernel)",
        "kernel void k(int a);\nkernel void k(int a)",
        "#define OTHER(x) x\nOTHER(int b;) kernel void k(int a)",
    ],
)
def test_ways_to_write_a_head(machine, head):
    report = scan(machine, head + " {}\n")
    assert summary(report) == [("k", 1, head.count("\n") + 1, [])] and not roles(report)


@pytest.mark.parametrize(
    "parameters, arity",
    [
        ("", 0),
        ("void", 0),
        ("global void *a, unsigned long int b, struct s c, const T d", 4),
        ("global int (*a)[4], int b __attribute__((x(1, 2))) /* , */", 2),
        ("SPACE T *a, PAIR(x) b", None),
        ("SPACE T *a, VECTOR(float, 4) b", 2),
        ("int a, ARGS", None),
        ("int a, UNKNOWN(b)", None),
        ("int a MORE", None),
        ("global int *a MORE", None),
        ("MORE int a", None),
        ("int INDIRECT", None),
        ("int a\n#if A\n, int b\n#endif\n", None),
        ("\n#if A\nint b\n#endif\n", None),
        ("int a,\n#if A\nint b\n#else\nlong b\n#endif\n", 2),
        ("int a\n" + "#if A\n, int b\n#endif\n" * 200, None),
    ],
)
def test_arity(machine, parameters, arity):
    macros = "#define SPACE global\n#define PAIR(x) int x, int\n#define INDIRECT a PAIR(b)\n"
    text = f"{macros}#define VECTOR(t, n) JOIN(t, n)\nkernel void k({parameters}) {{}}"
    assert summary(scan(machine, text)) == [("k", arity, 5, [])]


@pytest.mark.parametrize(
    "declarator, name, arity",
    [
        ("launch_bounds(N) fft(global int *p)", "fft", 1),
        ("REQD_WG(N) FFT(global int *p)", "FFT", 1),
        ("bounds(N * M, 2) __attribute__((x)) hint(T) fft(void)", "fft", 0),
        ("FFT(global int *p, int n) launch_bounds(N)", "FFT", 2),
        ("fft(ARGS) SIZE(N)", "fft", None),
    ],
)
def test_name_among_undefined_attributes(machine, declarator, name, arity):
    assert summary(scan(machine, f"kernel void {declarator} {{}}")) == [(name, arity, 1, [])]


@pytest.mark.parametrize(
    "parameters, arity",
    [
        ("global T *p, T n MORE", None),
        ("REAL x MORE", None),
        ("MORE REAL x", None),
        ("SPACE T *p, U T n, U long m, FIXED REAL x", 4),
    ],
)
def test_arity_where_a_macro_is_the_type(machine, parameters, arity):
    macros = "#define T int\n#define U unsigned\n#define REAL F\n#define F float\n"
    macros += "#define FIXED const\n#if METAL\n#define SPACE device\n#else\n#define SPACE\n#endif\n"
    assert (
        scan(machine, f"{macros}kernel void k({parameters}) {{}}")["scanned"][0]["arity"] == arity
    )


@pytest.mark.parametrize("declarator", ["HINT(unsigned int) k(ARGS)", "k(ARGS) HINT(unsigned int)"])
def test_defined_attribute_declares_no_parameters(machine, declarator):
    text = f"#define HINT(t) __attribute__((vec_type_hint(t)))\nkernel void {declarator} {{}}"
    assert summary(scan(machine, text)) == [("k", None, 2, [])]


def test_conditions_of_later_branches(machine):
    lines = ["#ifdef A", "#elif B > 1 // why", "#elif C || \\\n D", "#else", "#  ifndef E", "#else"]
    report = scan(machine, "".join(f"{line}\n{KERNEL}" for line in lines) + "#endif\n#endif\n")
    rest = "!defined(A) && !(B > 1) && !(C || D)"
    assert [k["conditions"] for k in report["scanned"]] == [
        ["defined(A)"],
        ["!defined(A) && B > 1"],
        ["!defined(A) && !(B > 1) && (C || D)"],
        [rest],
        [rest, "!defined(E)"],
        [rest, "defined(E)"],
    ]


def test_two_heads_with_one_body(machine):
    text = "#if A\nkernel void a(int x,\n#else\nkernel void b(int x, int y,\n#endif\nint z) {}\n"
    report = scan(machine, text)
    assert summary(report) == [("a", 2, 2, ["A"]), ("b", 3, 4, ["!A"])]
    assert report["scanned"][0]["signature"] == "kernel void a(int x, int z)"
    report = scan(machine, "kernel void\n#if A\na\n#else\nb\n#endif\n(int z) {}\n")
    assert summary(report) == [("a", 1, 3, ["A"]), ("b", 1, 5, ["!A"])]


def test_head_ends_where_the_next_one_starts(machine):
    """Otherwise each of many heads is read on through all the rest."""
    report = scan(machine, "KERNEL void f(int a)\n" * 3 + "{}")
    assert roles(report) == [("KERNEL", "undefined", 3)]
    report = scan(machine, "#define Q kernel\n" + "Q(1) void f(int a)\n" * 3 + "{}")
    assert summary(report) == [("f", 1, 4, [])]
    report = scan(machine, "kernel void k(KERNEL_SPACE void *a, KERNEL_SPACE void const *b) {}")
    assert [k["name"] for k in report["scanned"]] == ["k"]


def test_braces_that_branches_leave_unbalanced(machine):
    text = "kernel void a() {\n#if A\nif (x) {\n#else\nif (y) {{\n#endif\n}}\n" + KERNEL
    assert summary(scan(machine, text)) == [("a", 0, 1, []), ("k", 1, 8, [])]


@pytest.mark.parametrize(
    "before, after, conditions",
    [
        ("#ifndef G\n#define G\n", "#endif\n", []),
        ("// note\n#if !defined G\n#define G 1\n", "#endif // G\n", []),
        ("#ifndef G\n#define G 4\n", "#endif\n", ["!defined(G)"]),
        ("#ifndef G\n", "#endif\n", ["!defined(G)"]),
        ("#ifndef G\n#define G\n", "#else\n#endif\n", ["!defined(G)"]),
    ],
)
def test_include_guard_is_no_condition(machine, before, after, conditions):
    assert scan(machine, before + KERNEL + after)["scanned"][0]["conditions"] == conditions


def test_macros_that_hide_names(machine):
    report = scan(
        machine,
        "#define SUM(T) kernel void sum_##T(global T *a) { a[0] += a[1]; }\n"
        "#define ALL SUM(int) SUM(long)\n#define HEAD(n) kernel void n\n#define NAME other\n"
        "SUM(float);\n#if A\nALL\n#endif\nHEAD(h)(int a) {}\nkernel void NAME(int a) {}\n"
        "KERNEL void u(int a) {}\n" + KERNEL + "#define k later\n",
    )
    assert summary(report) == [("k", 1, 12, [])]
    assert roles(report) == [
        ("SUM", "generates", 5),
        ("ALL", "generates", 7),
        ("HEAD", "generates", 9),
        ("NAME", "names", 10),
        ("KERNEL", "undefined", 11),
    ]
    assert report["scanned_macros"][0]["signature"] == "SUM(float)"
    assert report["scanned_macros"][1]["conditions"] == ["A"]


@pytest.mark.parametrize("head", ["kernel VOID", "Q VOID", "VOID Q", "kernel_exec(1, int) void"])
def test_generating_macro_whose_words_are_macros(machine, head):
    text = f"#define Q kernel\n#define VOID void\n#define MAKE(n) {head} n(int a) {{}}\nMAKE(k)\n"
    assert roles(scan(machine, text)) == [("MAKE", "generates", 4)]


@pytest.mark.parametrize("include", ['"vendor.h"', "M2S(INCLUDE_PATH/vendor.h)"])
def test_qualifier_from_a_header(machine, include):
    machine.write("d/vendor.h", "#if CUDA\n#define FQ __global__\n#else\n#define FQ kernel\n#endif")
    machine.write("d/k.cl", f"#include {include}\nFQ void k(int a) {{}}\n")
    machine.write("d/other.cl", "FQ void unrelated(int a) {}\n")
    assert summary(machine.report("kernels", "--scan", "d")) == [("k", 1, 2, [])]


def test_shared_header_is_listed_once(machine):
    machine.write("d/shared.h", KERNEL)
    for name in "ab":
        machine.write(f"d/{name}.cl", '#include "shared.h"\n')
    assert [k["file"] for k in machine.report("kernels", "--scan", "d")["scanned"]] == [
        "d/shared.h"
    ]


@pytest.mark.parametrize("values", ["static,kernel", "kernel,static"])
def test_shared_header_is_read_with_each_programs_macros(machine, values):
    machine.write("a.h", "API void a(int x) {}\n")
    machine.write("b.h", "MAKE(b);\n")
    text = '#define MAKE(n) API void n(int x) {}\n#include "a.h"\n#include "b.h"\n'
    machine.write("m", f"{machine.write('k.cl', text)} -DAPI={{{values}}}\n")
    report = machine.report("kernels", "--scan", "--manifest=m")
    assert summary(report) == [("a", 1, 1, [])] and roles(report) == [("MAKE", "generates", 1)]


def test_bad_file_costs_only_itself(machine):
    machine.write("d/a.cl", KERNEL + "\0")
    machine.write("d/b.cl", KERNEL)
    machine.write("d/c.cl", b"\x03\x02\x23\x07" + bytes(16))
    report = machine.report("kernels", "--scan", "d", status=2)
    assert [k["file"] for k in report["scanned"]] == ["d/b.cl"]
    nul, spirv = (finding["message"] for finding in findings(report, "input-refused"))
    assert "NUL" in nul and "SPIR-V has no text to scan" in spirv
    assert "cannot read no.cl" in machine.run("kernels", "--scan", "no.cl", status=2).err


@pytest.mark.parametrize(
    "option",
    "--watch -ok.bin --sarif=s --expect-kernel=x --asm=s --target=amd --compile-commands=c".split(),
)
def test_options_that_need_a_build(machine, option):
    said = machine.run("kernels", "--scan", machine.write("k.cl", KERNEL), option, status=2).err
    assert "needs a build" in said


def kernels_of(machine, text, *args):
    (build,) = machine.report("kernels", machine.write("k.cl", text), *args)["builds"]
    return {kernel["name"]: kernel for kernel in build["kernels"]}


def hiding(build):
    return [hint["message"] for hint in build["hints"] if hint["code"] == "kernels-hidden"]


def test_failed_build_shows_the_kernels_of_its_text(real):
    real.write("d/bad.cl", "kernel void bad(global T *a) {}\n")
    real.write("d/good.cl", KERNEL)
    assert summary(real.report("kernels", "d", status=1)) == [("bad", 1, 1, [])]
    shown = real.run("kernels", "d", status=1).out
    assert "d/bad.cl:1: bad, 1 argument (not built)\n" in shown and shown.count("(not built)") == 1
    assert "not built" not in real.run("kernels", "d", "-q", status=1).out
    assert real.report("kernels", "d", "-DT=int")["scanned"] == []


def test_what_is_skipped_or_mended_is_not_called_unbuilt(pocl):
    pocl.write("k.cl", KERNEL + "?")
    assert pocl.report("kernels", "k.cl", "--when", "type=gpu", status=3)["scanned"] == []
    with watching(pocl, "kernels", "k.cl") as result:
        assert summary(result()) == [("k", 1, 1, [])]
        save(pocl, "k.cl", KERNEL)
        assert result()["scanned"] == []


def test_hint_names_the_condition_that_hides_the_kernels(compiler):
    path = CASES / "project/optional.cl"
    advice = f"kernel blur ({path}:4) is compiled only if defined(WITH_BLUR); try -D WITH_BLUR"
    assert advice in " ".join(compiler.run("build", path).err.split())
    followed = compiler.build(path, "-D", "WITH_BLUR")
    assert len(followed["kernels"]) == 1 and not hiding(followed)


@pytest.mark.parametrize(
    "text, ending",
    [
        (f"#ifdef cl_no_such\n{KERNEL}#endif", "only if defined(cl_no_such)"),
        (f"#ifdef GIVEN\n#if N > 1\n{KERNEL}{KERNEL}#endif\n#endif", "only if N > 1"),
        (f"#if 0\n{KERNEL}#endif\n#if A\n{KERNEL}#endif", "(k.cl:5) is compiled only if A"),
        (f"#undef GIVEN\n#ifdef GIVEN\n{KERNEL}#endif", "only if defined(GIVEN)"),
        (f"#ifndef GIVEN\n{KERNEL}#endif", "only if !defined(GIVEN)"),
        ('#if A\n#include "k.h"\n#endif', "(k.h:1) is compiled only if A"),
        (f"#define MAKE {KERNEL}#if A\nMAKE\n#endif", "use of MAKE (k.cl:3) is compiled only if A"),
    ],
)
def test_which_condition_the_hint_names(pocl, text, ending):
    pocl.write("k.h", KERNEL)
    (message,) = hiding(pocl.build(pocl.write("k.cl", text + "\n"), "-DGIVEN"))
    assert message.endswith(ending)


def test_built_kernels_have_their_places(compiler):
    compiler.write("h.h", "\nkernel void\nh(global int *a) {}\n")
    text = (
        '#include "h.h"\n#define MAKE(n) kernel void n(int a) {}\nMAKE(made)\n#line 70\n' + KERNEL
    )
    found = {name: (k["file"], k["line"]) for name, k in kernels_of(compiler, text).items()}
    assert found == {"h": ("h.h", 3), "made": (None, None), "k": ("k.cl", 5)}
    assert "__kernel void k(__global int *a)  // k.cl:5\n" in compiler.run("kernels", "k.cl").out


@pytest.mark.parametrize(
    "test, first, second, options, line",
    [
        ("#if N", "k(int a)", "k(int a)", "-DN=0", None),
        ("#ifdef cl_khr_fp64", "k(int a)", "k(int a)", "", None),
        ("#if N", "k(int a)", "k(int a, int b)", "-DN=0", 4),
        ("#if N", "k(int a)", "k(int b)", "-DN=1", 2),
        ("#if 0", "k(int a)", "k(int a)", "", 4),
        ("#ifndef A", "k(int a)", "k(int a)", "-DA", 4),
        ("#ifdef A", "k(int a)", "k(int a)", "-DA -UA", None),
        ("#if N", "k(int a)", "NAME(int a)", "-DN=0 -DNAME=k", None),
    ],
)
def test_name_in_two_branches_never_gets_the_wrong_line(pocl, test, first, second, options, line):
    text = f"{test}\nkernel void {first} {{}}\n#else\nkernel void {second} {{}}\n#endif\n"
    assert kernels_of(pocl, text, *options.split())["k"]["line"] == line


SIGNATURES = """
kernel void none(void) {}
kernel void k(global const float4 *restrict a, const unsigned int n, __local volatile int *const l,
              constant uchar c[4], unsigned u, global uint *__attribute__((aligned(4))) p) {}
"""


def test_signature_from_the_text_is_what_a_driver_gives(pocl):
    given = kernels_of(pocl, SIGNATURES)["k"]
    (pocl.vendors / "pocl.icd").unlink()
    pocl.add_real("clover")
    found = kernels_of(pocl, SIGNATURES)
    assert found["k"]["args"] == given["args"] and len(given["args"]) == 6
    assert [k["args_from_text"] for k in (found["k"], found["none"], given)] == [True, False, False]
    assert "// k.cl:3, signature from the text" in pocl.run("kernels", "k.cl").out


@pytest.mark.parametrize(
    "parameters, types",
    [
        ("write_only image2d_t a, T b", [("image2d_t", "global"), ("T", None)]),
        ("int a", None),
        ("int a, int b, int c", None),
        ("int a, global int (*b)[2]", None),
        ("int a, int b EMPTY", None),
        ("int a,\n#if A\nint b\n#else\nlong b\n#endif\n", None),
    ],
)
def test_driver_that_refuses_the_flag_as_nvidia_does(machine, parameters, types):
    """The fake gives every kernel two arguments."""
    machine.add_fake("fault options -cl-kernel-arg-info error -11", "kernel k")
    kernel = kernels_of(machine, f"kernel void k({parameters}) {{}}\n", "-DEMPTY=")["k"]
    assert kernel["args_from_text"] == bool(types)
    assert (kernel["args"] and [(a["type"], a["address_space"]) for a in kernel["args"]]) == types


def test_run_does_not_believe_the_text(machine):
    machine.add_real("clover")
    machine.write("k.cl", "#define char int\nkernel void k(global char *a) { a[1] = 300; }\n")
    options = ["run", "k.cl"]
    assert "the driver gives no signature" in machine.run(*options, status=2).err
    machine.run(*options, "-a0=int:zeros:2", "--expect=0=0,300")


@pytest.mark.parametrize(
    "driver, parameters",
    [
        ("pocl7", "__global int *, float"),
        ("clover", "__global uint *a, float b"),
        ("intel_cpu", "/* 2 arguments */"),
    ],
)
def test_signature_of_spirv(machine, driver, parameters):
    machine.add_real(driver)
    machine.write("k.cl", "kernel void k(global uint *a, float b) { *a = 4000000000; }\n")
    flags = "-c -emit-llvm -target spir64 -cl-kernel-arg-info -Xclang -finclude-default-header"
    machine.run(*flags.split(), "k.cl", "-o", "k.bc", program=llvm_tool("clang"))
    flags = "--spirv-max-version=1.0 --preserve-ocl-kernel-arg-type-metadata-through-string"
    machine.run(*flags.split(), "k.bc", "-o", "k.spv", program=llvm_tool("llvm-spirv"))
    result = machine.run("kernels", "k.spv")
    assert f"__kernel void k({parameters})\n" in result.out
    assert ("whether an int here is a uint is unknown" in result.err) == (driver == "pocl7")
    report = machine.report("run", "k.spv", "-a0=uint:zeros:1", "-a1=float:1", "--print=0")
    assert report["runs"][0]["outputs"] == {"0": [4000000000]}


def test_function_that_returns_a_pointer_is_no_kernel(machine):
    machine.write("k.cl", "KERNEL_SPACE void const *first(int a) { return 0; }\n" + KERNEL)
    assert summary(machine.report("kernels", "--scan", "k.cl")) == [("k", 1, 2, [])]


def test_qualifier_only_on_the_prototype(machine):
    report = machine.report("kernels", "--scan", CASES / "defaults/prototype.cl")
    assert summary(report) == [("declared", 1, 2, [])]
    assert report["scanned"][0]["signature"] == "void declared(global int *p)"


@pytest.mark.parametrize(
    "text, found",
    [
        ('#include "api.h"\nvoid a(int x) {}\nvoid b(int x) {}', [("a", 1, 2, [])]),
        ("#define Q kernel void\nQ a(int);\nvoid a(int x);\nvoid a(int x) {}", [("a", 1, 4, [])]),
        ("#if A\nkernel void a(int x);\n#endif\nvoid a(int x) {}", [("a", 1, 4, ["A"])]),
        ("#if A\nkernel void a(int x);\n#else\nvoid a(int x) {}\n#endif", []),
        ("void a(int x) {}\nkernel void a(int x);", []),
        ("kernel void a(int x);\nvoid b(int x) { if (x) a(x); else a(0); }", []),
    ],
    ids="header macro conditional exclusive late called".split(),
)
def test_prototype_makes_the_kernels_that_a_compiler_finds(quick, text, found):
    quick.write("api.h", "__kernel __attribute__((vec_type_hint(int))) void a(int x);\n")
    assert summary(scan(quick, text + "\n")) == found
    if found:
        assert kernels_of(quick, text + "\n", "-DA")["a"]["line"] == found[0][2]


@pytest.mark.parametrize(
    "declarator, is_guess",
    [("bounds(N) FFT(ARGS)", True), ("bounds(N) FFT(int a)", False), ("fft(ARGS) INLINE", False)],
)
def test_name_that_is_a_guess_says_so(machine, declarator, is_guess):
    (kernel,) = scan(machine, f"kernel void {declarator} {{}}")["scanned"]
    assert kernel.get("name_is_guess", False) == is_guess
    assert ("a guess" in machine.run("kernels", "--scan", "k.cl").out) == is_guess


def test_brief_gives_a_line_for_each_kernel(pocl):
    pocl.write("a.cl", "\nkernel void one(global T *a) {}\nkernel void two(int a, int b) {}\n")
    pocl.write("bad.cl", "kernel void three(void) { oops; }\n")
    pocl.write("clprobe.manifest", "a.cl -DT={int,float}\nbad.cl\n")
    lines = ["a.cl:2: one, 1 argument", "a.cl:3: two, 2 arguments", "bad.cl:1: three, 0 arguments"]
    assert pocl.run("kernels", "--brief", "--scan").out.splitlines() == lines
    built = pocl.run("kernels", "--brief", status=1)
    assert built.out.splitlines() == [*lines[:2], f"{lines[2]} (not built)"] and "oops" in built.err
    assert "choose one" in pocl.run("kernels", "--brief", "--resources", status=2).err


@pytest.mark.parametrize("flags", [[], ["--scan"]])
def test_signature_breaks_only_between_parameters(pocl, flags):
    parameters = [f"__global const float *restrict parameter_{'x' * n}" for n in range(1, 30, 4)]
    attribute = "__attribute__((reqd_work_group_size(8, 8, 1)))"
    pocl.write("k.cl", f"kernel {attribute} void k({', '.join(parameters)}) {{}}\n")
    shown = pocl.run("kernels", *flags, "k.cl").out
    assert all(parameter in shown for parameter in parameters) and shown.count("\n") > 7
