"""run --check tells an unset value from padding and from a pixel, and no report hides another."""

import pytest
from harness import CASES, find_library, places

CHECKS = CASES / "checks"
TYPES = """typedef struct { float x, y; } Point; typedef struct { char c; float3 v; int i; } Padded;
typedef union { char small; int large; } Either;
#define I get_global_id(0)
#define L get_local_id(0)
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
"""


def check(machine, *args, status):
    find_library("oclgrind")
    (run,) = machine.report("run", "--check", *args, status=status)["runs"]
    return run


def check_body(machine, parameters, body, status):
    machine.write("k.cl", f"{TYPES}kernel void k({parameters}) {{\n{body}\n}}\n")
    return check(machine, "k.cl", "--global=4", status=status)


def messages(run):
    return [diagnostic["message"] for diagnostic in run["diagnostics"]]


@pytest.mark.parametrize(
    "kernel, line, words", [("vector", 4, "'sum' is read"), ("member", 5, "out[0].y depends")]
)
def test_cases_that_are_unset(machine, kernel, line, words):
    run = check(machine, CHECKS / "uninitialised.cl", "-k", kernel, status=1)
    (error,) = run["diagnostics"]
    assert (run["status"], error["line"]) == ("invalid_access", line) and words in error["message"]
    assert run["warnings"] == []


@pytest.mark.parametrize(
    "args",
    [
        ["uninitialised.cl", "-k", "padded"],
        ["images.cl", "-k", "copy", "--global=16x16", "--local=16x16"],
        ["guesses.cl", "-k", "constants"],
    ],
)
def test_cases_that_are_correct(machine, args):
    run = check(machine, CHECKS / args[0], *args[1:], status=0)
    assert run["diagnostics"] == run["warnings"] == []


@pytest.mark.parametrize(
    "parameters, body, name",
    [
        ("global float *o", "float m; o[I] = fmax(m, 0.5f);", "m"),
        ("global float *o", "float4 m; o[I] = fmin(m, (float4)(-2)).z;", "m"),
        ("global int *o", "int a = 1, flag; o[I] = flag > 0 ? a : 2;", "flag"),
        ("global int *o", "int a, b = a + 1; o[I] = b;", "a"),
        ("global int *o", "bool done; o[I] = done;", "done"),
        ("global int *o", "int t[3]; t[0] = t[2] = 1; o[I] = t[I % 3];", "t"),
        ("global int *o", "o[I] = 0; for (int j; j < 2; j++) { o[I]++; if (j < 0) break; }", "j"),
        ("global int *o", "union { int i; short s[2]; } u; u.s[0] = 1; o[I] = u.i;", "u"),
        ("global int *o", "int at; o[I] = 0; if (at) o[at] = 0;", "at"),
        ("", 'int n; printf("%d\\n", n);', "n"),
        ("write_only image1d_t o", "float4 p; p.xyz = 1; write_imagef(o, (int)I, p);", "p"),
        ("global Padded *o", "Padded p; p.c = 1; p.v = 2; o[I] = p;", "p"),
        ("global int *o", "Padded p; p.c = 1; p.v = 2; ((global Padded *)o)[I] = p;", "p"),
        ("global float4 *o", "local float4 t[5]; t[L] = 1; SYNC; o[I] = sqrt(t[L + 1]);", "t"),
        ("global Padded *o", "local Padded t[4]; t[L].c = 1; t[L].v = 2; o[I] = t[L];", "t"),
        ("global int *o, local int *t", "atomic_inc(t); SYNC; o[I] = *t;", "t"),
    ],
)
def test_unset_variable_is_named(machine, parameters, body, name):
    (error,) = check_body(machine, parameters, body, status=1)["diagnostics"]
    assert f"'{name}' is read before it is set" in error["message"]
    assert error["line"] == (6 if "local int" in parameters else 7)


@pytest.mark.parametrize(
    "parameters, body",
    [
        ("global float3 *o", "float3 v; v.x = v.y = v.z = 1; o[I] = v;"),
        ("global float *o", "float4 v; v.xy = 1; o[I] = sqrt(v).x;"),
        ("global Padded *o", "local Padded t[4]; t[L].c = t[L].i = 1; t[L].v = 2; o[I] = t[L];"),
        ("global int *o", "Padded p; p.c = p.i = 1; p.v = 2; ((global Padded *)o)[I] = p;"),
        ("global int *o", "Padded p = {I, (float3)(I), 3}; ((global Padded *)o)[I] = p;"),
        ("global Either *o", "Either e; e.small = 1; o[I] = e;"),
        ("global float *o", "float c, s = sincos(1.f, &c), whole; o[I] = fract(s + c, &whole);"),
        (
            "global float8 *o",
            "float16 v = (float16)((float8)1, (float4)2, (float4)I); o[I] = v.hi;",
        ),
        ("global int *o", "if (I & 1) goto end; int u; u = 3; o[I] = u; end: o[I]++;"),
        ("global int *o", "switch (I) { case 0: { int u; u = 1; o[I] = u; } default: o[I]++; }"),
        ("global int *o", "global int *p, *q[2]; p = o; q[0] = p; q[0][I] = 1;"),
        (
            "global int *o",
            "local int t[4]; event_t e; e = async_work_group_copy(t, o, 4, 0);"
            "wait_group_events(1, &e); o[I] = t[L];",
        ),
        ("global int *o, global int *n", "o[atomic_inc(n) & 3] = I;"),
        (
            "read_only image1d_t in, global float4 *o, local float4 *t",
            "t[L] = read_imagef(in, (int)I); SYNC; o[I] = t[3 - L].x > 0.5f ? t[0] : t[1];",
        ),
    ],
)
def test_padding_pixels_and_unused_parts_are_not_unset(machine, parameters, body):
    run = check_body(machine, parameters, body, status=0)
    assert run["diagnostics"] == [] and not any("unknown" in said for said in run["warnings"])


@pytest.mark.parametrize("start", ["", "\ufeff"])
def test_each_variable_at_its_own_place(machine, start):
    header = "float get(int i)\r\n{\r\n  float r;\r\n  if (i) r = 1;\r\n  return r;\r\n}\r\n"
    machine.write("in c/h.h", start + header)
    machine.write("a.cl", '#include "h.h"\n\n')
    machine.write(
        "b.cl", "kernel void k(global float2 *o) {\n  float x;\n  *o = (float2)(x, get(0)); }"
    )
    run = check(machine, "a.cl", "b.cl", "-I", "in c", "-DNAME=a b", "--global=1", status=1)
    assert sorted(places(run["diagnostics"])) == [("b.cl", 2, 9), ("in c/h.h", 3, 9)]


def test_linked_files(machine):
    machine.write("a.cl", "int get(void);\nkernel void k(global int *o) { *o = get(); }")
    machine.write("b.cl", "\n\nint get(void) { int r; return r; }")
    run = check(machine, "a.cl", "b.cl", "--link", "--global=1", status=1)
    assert places(run["diagnostics"]) == [("b.cl", 3, 21)]


def test_loop_on_an_unset_bound(machine):
    body = "uint n; o[I] = 0; for (uint i = 0; i < n; i++) ;"
    (message,) = messages(check_body(machine, "global int *o", body, status=1))
    assert "'n' is read" in message and "whether the kernel ends" in message


def test_variables_that_macros_declare(machine):
    body = "#define NEW(type, name) type name\nNEW(%s int, t)[4]; o[I] = t[1];"
    assert "a macro declares" in messages(check_body(machine, "global int *o", body % "", 1))[0]
    (warning,) = check_body(machine, "global int *o", body % "local", 0)["warnings"]
    assert "unset local memory is unknown" in warning


@pytest.mark.parametrize(
    "body",
    [
        "switch (I & 1) { int u; case 0: o[I] = u; break; default: o[I] = 1; }",
        "if (I & 1) goto end; int u; u = 3; end: o[I] = u;",
    ],
)
def test_declaration_that_a_jump_passes_is_unknown(machine, body):
    (warning,) = check_body(machine, "global int *o", body, status=0)["warnings"]
    assert "'u' is read before it is set is unknown" in warning and "line 7" in warning
    machine.write("other.cl", "kernel void other(global int *o) { o[I] = 1; }")
    assert check(machine, "k.cl", "other.cl", "-k", "other", status=0)["warnings"] == []


@pytest.mark.parametrize("standard", ["CL1.1", "CL2.0"])
def test_other_standards(machine, standard):
    options = f"--options=-Werror -cl-std={standard}"
    run = check(machine, CHECKS / "uninitialised.cl", "-k", "vector", options, status=1)
    assert "'sum' is read" in messages(run)[0] and run["warnings"] == []


@pytest.mark.parametrize("local", [["--local=16x16"], []])
def test_race_among_pixels(machine, local):
    run = check(
        machine, CHECKS / "images.cl", "-k", "no_barrier", "--global=16x16", *local, status=1
    )
    assert all("data race at local memory" in message for message in messages(run))
    for error in run["diagnostics"]:
        assert {place["line"] for place in [error, *error["notes"]]} == {13, 14}


@pytest.mark.parametrize("local", [[], ["--local=1"]])
def test_flood_of_races_ends_early(machine, local):
    args = ["-k", "sum", "--global=65536", "-a", "total=zeros:1", *local]
    run = check(machine, CHECKS / "overruns.cl", *args, status=1)
    assert run["status"] == "invalid_access" and "data race" in messages(run)[0]
    assert any("ended early" in said for said in run["warnings"])


def test_endless_flood_ends(machine):
    machine.write("k.cl", "kernel void k(global int *a) { for (;;) a[1] = 0; }")
    run = check(machine, "k.cl", "--global=1", "-aa=0", "--timeout=3", status=1)
    assert "Invalid write" in messages(run)[0] and "at least" in messages(run)[0]


def test_no_kind_hides_another(machine):
    source = """kernel void k(global const int *x, global int *o, global int *last) {
        int sum = 0, unset;
        for (int i = 0; i < 16; i++) sum += x[i + 1];
        *last = get_global_id(0);
        o[get_global_id(0)] = sum + unset; }"""
    run = check(machine, machine.write("k.cl", source), "--global=256", "-ax=0", status=1)
    said = {error["line"]: error["message"] for error in run["diagnostics"]}
    assert "'unset'" in said[2] and "4096 times" in said[3] and "data race" in said[4]
    assert len(run["diagnostics"]) == 3


@pytest.mark.parametrize("size", [16, 256])
def test_local_size_is_found_for_a_fixed_tile(machine, size):
    source = """kernel void k(global int *o) { local int t[N]; t[get_local_id(0)] = 1;
        barrier(CLK_LOCAL_MEM_FENCE); o[get_global_id(0)] = t[N - 1 - get_local_id(0)]; }"""
    run = check(machine, machine.write("k.cl", source), f"-DN={size}", status=0)
    assert run["local"] == [size] and "--local" in run["warnings"][0]
    check(machine, "k.cl", f"-DN={size}", "--local=64", status=1)


@pytest.mark.parametrize("sync, status", [("SYNC;", 0), ("", 1)])
def test_local_size_is_found_for_a_tile_of_one_row(machine, sync, status):
    source = f"""{TYPES}kernel void k(global int *o, int width, int height, local int *t) {{
        int at = get_global_id(1) * width + I; t[L] = at; {sync} o[at] = t[0]; }}"""
    run = check(machine, machine.write("k.cl", source), status=status)
    assert run["local"] == [8, 1] and all("Read-write" in said for said in messages(run))


def test_wrong_local_size_hides_no_unset_memory(machine):
    source = f"""{TYPES}kernel void k(global int *o, int width, int height, local int *t) {{
        int at = get_global_id(1) * width + I; t[L] = at; SYNC; o[at] = t[L + 1]; }}"""
    (message,) = messages(check(machine, machine.write("k.cl", source), status=1))
    assert "'t' is read before it is set" in message


def test_guessed_image_may_have_one_channel(machine):
    body = "float4 p; p.x = 1; write_imagef(o, (int)I, p);"
    (warning,) = check_body(machine, "write_only image1d_t o", body, status=0)["warnings"]
    assert "only the first channel of o" in warning
    check(machine, "k.cl", "-a", "o=float4:image:4", status=1)


def test_arrays_of_pointers(machine):
    body = "global int *rows[2]; rows[0] = rows[1] = o; rows[I & 1][I] = 1;"
    assert check_body(machine, "global int *o", body, status=0)["warnings"] == []
