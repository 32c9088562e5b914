"""Overruns whatever the arithmetic, unwritten outputs, and guesses that are not the kernel's fault."""

import pytest
from harness import CASES
from test_run import launch

CHECKS = CASES / "checks"
OVERRUNS = (CHECKS / "overruns.cl").read_text()
GUESSES = (CHECKS / "guesses.cl").read_text()
ID = "#define I get_global_id(0)\n"


def overrun(machine, source, options):
    run = launch(machine, ID + source, options, status=1)
    assert run["status"] == ("invalid_access" if machine.driver == "oclgrind" else "out_of_bounds")
    (found,) = run["overruns"]
    return found


def test_overrun_by_an_update_that_changes_no_positive_number(real):
    found = overrun(real, OVERRUNS, "-k relu --global 64 -a x=zeros:10")
    assert (found["argument"], found["byte"] // 4) == ("x", 10)


@pytest.mark.parametrize(
    "type_name, update",
    [
        ("float", "a[I] += 1e-20f"),
        ("float", "if (isnan(a[I])) a[I] = 0"),
        ("int", "a[I] = abs(a[I])"),
        ("uint", "a[I] = max(a[I], 5u)"),
        ("uchar", "a[I] |= 0x40"),
    ],
)
def test_overrun_by_other_updates(pocl, type_name, update):
    source = f"kernel void k(global {type_name} *a) {{ {update}; }}"
    assert overrun(pocl, source, "--global 4 -a a=zeros:3")["argument"] == "a"


def test_overrun_by_a_read(real):
    found = overrun(real, OVERRUNS, "-k next --global 8 -a x=iota:8 -a out=zeros:8")
    assert found == {"argument": "x", "size": 32, "byte": 32, "read": True}


def test_overrun_by_a_read_before_the_second_buffer(real):
    source = """kernel void k(global const float *a, constant float *b, write_only image1d_t out)
        { write_imagef(out, (int)I, (float4)(a[I] + (b[(int)I - 2] > 0))); }"""
    found = overrun(real, source, "--global 4 -a a=iota:4 -a b=iota:4")
    assert (found["argument"], found["read"]) == ("b", True) and -8 <= found["byte"] < 0


def test_overrun_by_reads_that_matter_only_together(pocl):
    source = "kernel void k(constant int *a, constant int *b, global int *o) { *o = a[1] > 0 || b[1] > 0; }"
    assert overrun(pocl, source, "--global 1 -a a=0 -a b=0")["read"]


def test_overrun_with_a_wide_stride(pocl):
    source = "kernel void k(global int *a) { a[I * 20000] = 1; }"
    assert overrun(pocl, source, "--global 2 -a a=zeros:4")["byte"] == 80000


ATOMIC = """kernel void k(global const int *x, global int *next, global int *order, global int *out) {
    order[atomic_inc(next)] = I; out[I] = x[I + STEP]; }"""
SPREAD = "--global 64k --local 8 -a x=iota:64k -a next=0 -a order=zeros:64k -a out=zeros:64k"


def test_order_that_is_left_to_atomics_passes(real):
    size = "256" if real.driver == "oclgrind" else "65536"
    options = SPREAD.replace("64k", size)
    assert launch(real, ID + ATOMIC, f"-DSTEP=0 {options}")["warnings"] == []


def test_overrun_beside_atomics(pocl):
    assert overrun(pocl, ATOMIC, f"-DSTEP=1 {SPREAD.replace('64k', '65536')}")["argument"] == "x"


def test_results_and_printf_come_from_one_launch(real):
    source = 'kernel void k(global int *a) { *a += 1; printf("once\\n"); }'
    run = launch(real, source, "--global 1 -a a=5 --print a")
    assert (run["printed"], run["outputs"]["a"]) == ("once\n", [6])


def test_unwritten_elements(real):
    source = (CHECKS / "unwritten.cl").read_text()
    options = "--global 8 -a label=0,0,3,3,0,5,0,0"
    run = launch(real, source, options + " --expect grown=0,0,3,3,0,5,0,0")
    assert run["unwritten"] == [{"argument": "grown", "count": 5, "total": 8, "first": 0}]
    assert (
        "5 of 8 elements of grown were never written"
        in real.run("run", "k.cl", *options.split()).err
    )
    assert launch(real, source, options + " -a grown=zeros:8")["unwritten"] == []


@pytest.mark.parametrize(
    "parameters, body, unwritten",
    [
        ("global float4 *o", "o[I].xyz = 0; if (I < 3) o[I].w = 0;", (5, 3)),
        ("write_only image1d_t o", "if (I != 6) write_imagef(o, (int)I, (float4)0);", (1, 6)),
        ("global S *o", "o[I].tag = 0; if (I) o[I].value = 0;", (1, 0)),
        ("global S *o", "o[I].tag = 0; o[I].value = 0;", None),
        ("global float3 *o, constant int *in", "o[I] = 0;", None),
        ("global float *in, global float *o", "o[I] = in[I];", None),
        ("global float *o", "o[I] = fmax(o[I], 0.f);", None),
        ("global int *o", "o[I] = min(o[I], 255);", None),
    ],
)
def test_what_counts_as_unwritten(real, parameters, body, unwritten):
    source = f"{ID}typedef struct {{ char tag; float value; }} S; kernel void k({parameters}) {{ {body} }}"
    run = launch(real, source, "--global 8")
    assert [(u["count"], u["first"]) for u in run["unwritten"]] == [unwritten] * bool(unwritten)


def test_sizes_by_their_names(real):
    run = launch(real, GUESSES, "-k sizes --global 8x4 -a out=0 --expect out=32")
    assert run["defaults"] == ["-a", "size_x=8", "-a", "size_y=4"]


def test_more_names_of_sizes(quick):
    names = {"int2 size": "16,16", "int xSize": 16, "int dimy": 16, "ushort imageW": 16}
    names |= {"int nrows": 16, "int numPoints": 256, "uint array_size": 256, "int start_x": 0}
    names |= {"int num_iterations": 1, "int block_size_x": 1, "int dim": 1}
    run = launch(quick, f"kernel void k({', '.join(names)}) {{}}", "")
    assert run["defaults"][3::2] == [f"{name.split()[1]}={n}" for name, n in names.items()]


def test_overrun_of_a_guess_enlarges_it(real):
    run = launch(real, GUESSES, "-k fours --global 4096")
    assert "out=random:16384" in run["defaults"] and "enlarged" in run["warnings"][0]
    launch(real, GUESSES, "-k fours --global 4096 -a out=zeros:4096", status=1)


def test_overrun_of_a_guess_enlarges_only_that(real):
    source = "kernel void k(global const int *at, global const int *table, global int *out)"
    run = launch(real, ID + source + "{ out[I] = table[at[I] * 9]; }", "--global 64")
    assert run["defaults"][1::2] == ["at=random:64", "table=random:1024", "out=zeros:64"]


def test_overrun_that_crashes_enlarges_the_guesses(pocl):
    source = "kernel void k(constant int *a, global float *out) { for (int i = 0; i < 60; i++) out[I * 60 + i] = 1; }"
    report = pocl.report("run", pocl.write("k.cl", ID + source), "--global=262144")
    assert [driver["status"] for driver in report["drivers"]] == ["ok"]
    assert "the launch crashed, so clprobe has enlarged" in report["runs"][0]["warnings"][0]


def test_overrun_of_the_largest_guess_is_not_the_kernel_s_fault(machine):
    machine.add_real("oclgrind")
    source = "kernel void k(constant int *a, global int *out) { *out = a[20000]; }"
    assert "the most that clprobe will guess" in launch(machine, source, "", status=2)["detail"]


def test_overrun_of_constant_memory_gets_fewer_work_items(machine):
    machine.add_real("oclgrind")
    source = (
        "kernel void k(constant float16 *a, constant int *b, global float *o) { o[I] = a[I].x; }"
    )
    assert launch(machine, ID + source, "")["global"] == [512]


@pytest.mark.parametrize(
    "parameters, body",
    [
        (
            "constant float4 *a, constant int *b, constant char *c, global float *o",
            "o[I] = a->x + *b + *c;",
        ),
        ("global Huge *h", "if (!I) h->a[0] = 1;"),
        ("local int *a, global int *o", "local int t[6000]; t[*o & 1] = *a = 1; o[I] = t[*o & 1];"),
    ],
)
def test_defaults_fit_the_device(real, parameters, body):
    source = (
        f"{ID}typedef struct {{ float a[4096]; }} Huge; kernel void k({parameters}) {{ {body} }}"
    )
    assert launch(real, source, "")["status"] == "ok"


def test_overrun_names_the_numbers_that_were_guessed(quick):
    run = launch(quick, GUESSES, "-k fours -a out=zeros:16", status=1)
    assert "guessed for --global, n;" in run["warnings"][0]


def test_sweep_warns_of_results_that_depend_on_the_size(quick):
    source = ID + "kernel void k(global int *out) { out[I] = VALUE; }"
    assert launch(quick, source, "-DVALUE=1 --global 8 --sweep")["warnings"] == []
    (warning,) = launch(quick, source, "-DVALUE=get_local_id(0) --global 8 --sweep")["warnings"]
    assert "out is not the same for all local sizes" in warning


def test_overrun_by_random_indices_is_not_the_kernel_s_fault(real):
    source = "kernel void k(global const int *at, global int *bins) { atomic_inc(bins + at[I]); }"
    run = launch(real, ID + source, "--global 64 -a bins=zeros:4")
    assert "at=fill:64:1" in run["defaults"] and "random integers in at" in run["warnings"][0]


def test_kernel_that_takes_whole_columns_gets_one_row_of_work_items(quick):
    source = """kernel void other(global int *a) { a[get_global_id(1)] = 0; }
        kernel void k(global int *a, int width, int height) {
            for (int y = 1; y < height; y++) a[y * width + get_global_id(0)] += y; }"""
    run = launch(quick, source, "-k k")
    assert run["global"] == [16] and "height=16" in run["defaults"]


def test_kernel_that_uses_its_second_axis_gets_one(quick):
    source = "kernel void k(global int *a) { a[get_global_id(1) * 16 + get_global_id(0)] = 1; }"
    assert launch(quick, source, "")["global"] == [16, 16]
    assert launch(quick, source, "-a a=zeros:8")["global"] == [8]
