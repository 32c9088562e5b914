"""What all offline targets share, and the ones that are clang."""

import json
import shutil

import pytest
from harness import CASES, KERNEL, REPORTS, arities, need, places

TARGETS = CASES / "targets"
PROFILES = ["cl1.2", "cl2.0", "cl3.0", "nvidia"]


def verdicts(machine, source, *args, targets=PROFILES):
    """The targets on which it builds."""
    name = machine.write("k.cl", source)
    with machine.start(name, *args, "--json", *(f"--target={t}" for t in targets)) as process:
        builds = json.loads(process.communicate()[0])["builds"]
    assert [build["device"] for build in builds] == list(targets)
    return [build["device"] for build in builds if build["status"] == "ok"]


def kernel(body, parameters="__global int *a"):
    return f"__kernel void k({parameters}) {{ {body} }}\n"


def test_doubles(clang):
    error = clang.build("doubles.cl", "--target=cl1.2", cwd=TARGETS, status=1)["diagnostics"][0]
    assert places([error])[0][:2] == ("doubles.cl", 1)
    assert arities(clang.build(TARGETS / "doubles.cl", "--target=nvidia")) == {"damp": 1}


def test_amd_only(clang):
    assert verdicts(clang, (TARGETS / "amd_only.cl").read_text()) == PROFILES


@pytest.mark.parametrize(
    "source, options, good",
    [
        (kernel("", "image2d_t picture"), [], ["cl2.0", "nvidia"]),
        (kernel("*a = work_group_reduce_add(*a);"), ["-cl-std=CL2.0"], ["cl2.0", "nvidia"]),
        (kernel("*a = work_group_reduce_add(*a);"), ["-cl-std=CL3.0"], ["nvidia"]),
        (kernel("*a = get_global_linear_id();"), ["-cl-std=CL3.0"], ["cl3.0", "nvidia"]),
        (kernel("*a = get_global_linear_id();"), [], ["nvidia"]),
        ((CASES / "hints/generic.cl").read_text(), [], ["nvidia"]),
        (kernel("*a = sub_group_shuffle_xor(*a, 1u);"), ["-cl-std=CL2.0"], []),
        (kernel("atom_add((__global long *)a, 1L);"), [], ["nvidia"]),
        (kernel("half h = 1;"), [], []),
        (KERNEL, ["-cl-nv-verbose"], ["nvidia"]),
        ("#include <stdio.h>\n", [], []),
        ("#if __OPENCL_VERSION__ != 120 || defined __SPIR__\n#error\n#endif\n", [], ["cl1.2"]),
        ("#ifndef cl_nv_pragma_unroll\n#error\n#endif\n", [], ["nvidia"]),
        ("inline int f(int x) { return x; }\n" + kernel("*a = f(*a);"), [], PROFILES),
        ("int f(int);\nint unused(void) { return f(1); }\n" + KERNEL, [], PROFILES),
    ],
)
def test_profiles_offer_no_more_than_they_say(any_clang, source, options, good):
    assert verdicts(any_clang, source, *options) == good


def test_typedef_hides_no_image(clang):
    source = "typedef read_only image2d_t picture;\n" + kernel("", "picture p")
    assert verdicts(clang, source) == ["cl2.0", "nvidia"]
    source = "typedef struct { int width; } image_t;\n" + kernel("", "image_t p")
    assert verdicts(clang, source) == PROFILES


def test_enqueued_block_is_no_kernel(any_clang):
    body = "enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ *a = 1; });"
    any_clang.write("k.cl", kernel(body) + "kernel void none(void) {}\n")
    assert arities(any_clang.build("k.cl", "--target=cl2.0", "-cl-std=CL2.0")) == {
        "k": 1,
        "none": 0,
    }


def test_undefined_function_and_link(any_clang):
    said = any_clang.run(CASES / "errors/undefined_function.cl", "--target=cl1.2", status=1).err
    assert "hint: the function 'helper'" in said
    any_clang.write("a.cl", "int f(int);\n" + kernel("*a = f(*a);"))
    any_clang.write("b.cl", "int f(int x) { return x; }\n")
    args = ["--link", "--target=cl1.2", "a.cl", "b.cl"]
    assert arities(any_clang.build(*args)) == {"k": 1}
    assert "duplicate symbol: f" in any_clang.run(*args, "b.cl", status=1).err


CALLER = "int f(int);\n" + kernel("*a = f(*a);")
READER = "extern constant int t[2];\n" + kernel("*a = t[*a];")
OTHER = "kernel void other(global int *a) { *a = f(*a); }\n"


def link_errors(machine, *texts):
    names = [machine.write(f"{i}.cl", text) for i, text in enumerate(texts)]
    with machine.start("--link", *names, "--target=nvidia", "--json") as process:
        (build,) = json.loads(process.communicate()[0])["builds"]
    errors = [d["message"] for d in build["diagnostics"] if d["severity"] == "error"]
    assert (build["status"] == "ok") == (not errors)
    return errors


@pytest.mark.parametrize(
    "first, second, error",
    [
        (CALLER, "static int f(int x) { return x; }\n" + OTHER, "undefined symbol: f"),
        (CALLER, "inline int f(int x) { return x; }\n" + OTHER, "undefined symbol: f"),
        ("constant int t = 1;\n" + KERNEL, "constant int t = 2;", "duplicate symbol: t"),
        (READER, "", "undefined symbol: t"),
        (
            READER,
            "static constant int t[2] = {1}; int f(int i) { return t[i]; }",
            "undefined symbol: t",
        ),
        (
            "extern constant int *constant p;\n" + kernel("*a = *p;"),
            "extern constant int t[2]; constant int *constant p = t;",
            "undefined symbol: t",
        ),
        (READER, "constant int t[2] = {1, 2};", None),
        ("static constant int t = 1;\n" + kernel("*a = t;"), "constant int t = 2;", None),
        ("__attribute__((weak)) constant int t = 1;\n" + KERNEL, "constant int t = 2;", None),
        (CALLER, "__attribute__((weak)) int f(int x) { return x; }", None),
        (
            "static int f(int x) { return x; }\n" + kernel("*a = f(*a);"),
            "int g(int); int f(int x) { return g(x); }",
            None,
        ),
        (kernel('printf("a@g");'), "int g(int); int unused(int x) { return g(x); }", None),
    ],
)
def test_link_heeds_linkage(clang, first, second, error):
    assert link_errors(clang, first, second) == ([error] if error else [])


OVERLOAD = "__attribute__((overloadable)) "


@pytest.mark.parametrize(
    "attribute, name, is_provided",
    [
        (OVERLOAD, "mine", False),
        ("", "__helper", False),
        (OVERLOAD, "popcount", True),
        (OVERLOAD, "intel_sub_group_new", True),
        (OVERLOAD, "__spirv_BitReverse", True),
        ("", "__nv_popc", True),
        ("", "__nvvm_popc_i", True),
        ("", "__builtin_IB_popcount_1u32", True),
    ],
)
def test_only_built_ins_are_left_to_the_driver(clang, attribute, name, is_provided):
    clang.write("k.h", f"{attribute}int {name}(int);\n")
    clang.write("k.cl", '#include "k.h"\n' + kernel(f"*a = {name}(min(*a, 1));"))
    build = clang.build("k.cl", "--target=cl1.2", status=int(not is_provided))
    told = [hint["message"].split(" is ")[0] for hint in build["hints"]]
    assert told == ([] if is_provided else [f"the function '{name}'"])
    doubts = [d["message"] for d in build["diagnostics"] if d["severity"] == "warning"]
    is_intrinsic = is_provided and name.startswith("__")
    assert doubts == [f"whether the driver defines '{name}' is unknown"] * is_intrinsic


def test_what_clang_lowers_is_not_undefined(any_clang):
    body = """sampler_t s = CLK_FILTER_NEAREST; clk_event_t e; int n = 1; printf("%d", mine(n));
    read_pipe(in, a); write_pipe(out, a); *a = get_pipe_num_packets(in) + get_pipe_max_packets(out);
    commit_read_pipe(in, reserve_read_pipe(in, 1));
    work_group_commit_write_pipe(out, work_group_reserve_write_pipe(out, 1));
    *a = *to_global(a) + *to_local(a) + *to_private(a) + read_imagei(picture, s, (int2)0).x;
    *a = get_kernel_work_group_size(^{}) + get_kernel_preferred_work_group_size_multiple(^{});
    enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), 0, 0, &e, ^(local void *l) {}, 4u);"""
    parameters = "global int *a, read_only pipe int in, write_only pipe int out, image2d_t picture"
    any_clang.write("k.cl", OVERLOAD + "int mine(int x) { return x; }\n" + kernel(body, parameters))
    assert arities(any_clang.build("k.cl", "--target=cl2.0", "-cl-std=CL2.0")) == {"k": 4}


def test_verdict_says_that_only_the_language_was_checked(clang):
    assert (
        "only the language was checked"
        in clang.run(clang.write("k.cl", KERNEL), "--target=nvidia").out
    )
    (target,) = clang.report("k.cl", "--target=nvidia", "--target=nvidia")["targets"]
    assert (target["id"], target["compiler"], target["exact"]) == ("nvidia", "clang", False)


def test_local_memory_and_group_size_are_checked(any_clang):
    source = """typedef struct { char c; float3 v[2]; __global int *p; } T;
__kernel __attribute__((reqd_work_group_size(1, 1, 128))) void k(__global int *a)
{ __local T t[10]; __local short s; __local int unused[99]; s = t[*a].c; *a = s; }"""
    (build,) = any_clang.report(
        "kernels", "--resources", any_clang.write("k.cl", source), "--target=nvidia"
    )["builds"]
    assert build["kernels"][0]["resources"]["local_mem_size"] == 10 * 64 + 2
    assert [hint["code"] for hint in build["hints"]] == ["work-group-size"]
    assert "the device has 32 KiB" in any_clang.run(TARGETS / "much_local.cl", "--target=cl1.2").err
    assert (
        "the device has 48 KiB" in any_clang.run(TARGETS / "much_local.cl", "--target=nvidia").err
    )


def test_no_driver_is_loaded_without_d(clang):
    clang.add_fake(clang.trace())
    report = clang.report(clang.write("k.cl", KERNEL), "--target=cl1.2")
    assert report["drivers"] == [] and not (clang.directory / "trace").exists()
    builds = clang.report("k.cl", "--target=cl1.2", "-d", "all")["builds"]
    assert [build["device"] for build in builds] == ["0:0", "cl1.2"]


def test_saved_report_reproduces_a_users_error(clang):
    for name in ("pocl", "rusticl"):
        clang.add_real(name)
    clang.write("user.json", clang.run("info", "--json").out)
    real = clang.report(TARGETS / "doubles.cl", status=1)["builds"]
    saved = clang.report(TARGETS / "doubles.cl", "--target=user.json", status=1)["builds"]
    assert [(f"user.json:{b['device']}", b["status"]) for b in real] == [
        (b["device"], b["status"]) for b in saved
    ]
    assert {build["status"] for build in saved} == {"ok", "failed"}
    assert (
        clang.build(clang.write("k.cl", KERNEL), "--target=user.json:1:0")["device"]
        == "user.json:1:0"
    )
    assert (
        "is an input"
        in clang.run("k.cl", "--target=user.json:0:0", "--sarif=user.json", status=2).err
    )


@pytest.mark.parametrize("path", sorted(REPORTS.glob("*.json")), ids=lambda path: path.name)
def test_released_reports_are_targets(any_clang, path):
    builds = any_clang.report(any_clang.write("k.cl", KERNEL), "--target", path)["builds"]
    assert builds and all(arities(build) == {"k": 1} for build in builds)


def test_address_width_and_odd_names_of_a_report(clang):
    clang.add_fake()
    report = json.loads(sorted(REPORTS.glob("*.json"))[0].read_text())
    properties = report["platforms"][0]["devices"][0]["properties"]
    properties["CL_DEVICE_ADDRESS_BITS"] = 32
    properties["CL_DEVICE_EXTENSIONS"] += ' cl_new\n#error "x ,-all'
    clang.write("r.json", json.dumps(report))
    source = (
        "#if cl_new\ntypedef char narrow[sizeof(size_t) == 4 ? 1 : -1];\n" + KERNEL + "#endif\n"
    )
    assert arities(clang.build(clang.write("k.cl", source), "--target=r.json:0:0")) == {"k": 1}


@pytest.mark.parametrize("option", ["-o stolen", "-Xclang -load", "@file", "-MD", "-I"])
def test_clangs_own_options_do_not_get_through(clang, option):
    build = clang.build(
        clang.write("k.cl", KERNEL), "--target=cl1.2", "--options", option, status=1
    )
    assert build["error"] == "CL_INVALID_BUILD_OPTIONS"


@pytest.mark.parametrize(
    "args, cause",
    [
        (["--target=cl9"], "there is no such target"),
        (["--target=gone.json"], "cannot read the report gone.json"),
        (["--target=r.json:7:7"], "the report has no device 7:7; it has 0:0"),
        (["--target=cl1.2", "-o", "k.bin"], "makes no binary"),
        (["--target=cl1.2", "--asm", "-"], "generates no code"),
        (["--target=cl1.2", "--target=cl2.0", "--asm", "-"], "needs one device or target"),
        (["--target=cl1.2", "--smoke"], "a target cannot run anything"),
    ],
)
def test_wrong_usage(clang, args, cause):
    shutil.copy(sorted(REPORTS.glob("*.json"))[0], clang.work / "r.json")
    assert cause in clang.run(clang.write("k.cl", KERNEL), *args, status=2).err


def test_missing_clang_names_the_package(machine):
    machine.env["PATH"] = str(machine.work)
    assert (
        "install clang"
        in machine.run(machine.write("k.cl", KERNEL), "--target=cl1.2", status=3).err
    )
    assert "install clang" in " ".join(machine.run("targets").out.split())


def test_empty_variable_names_no_clang(clang):
    clang.env["CLPROBE_CLANG"] = ""
    assert arities(clang.build(clang.write("k.cl", KERNEL), "--target=cl1.2")) == {"k": 1}


def test_list(clang):
    assert set(PROFILES) <= {target["id"] for target in clang.report("targets")["targets"]}
    assert "What NVIDIA's driver 580 reports" in clang.run("targets").out


@pytest.mark.parametrize(
    "fault, status", [("kill -SEGV $$", "crashed"), ("sleep 1000", "timed_out")]
)
def test_fault_of_the_compiler_costs_one_build(clang, fault, status):
    script = f'#!/bin/sh\ntext=$(cat)\ncase $text in *deadly*) {fault};; esac\necho "$text" | {need("clang")} "$@"\n'
    (clang.work / clang.write("wrapper", script)).chmod(0o755)
    clang.env["CLPROBE_CLANG"] = "./wrapper"
    names = clang.write("a.cl", "// deadly\n"), clang.write("b.cl", KERNEL)
    report = clang.report("--each", *names, "--target=cl1.2", "--timeout=5", status=4)
    assert [build["status"] for build in report["builds"]] == [status, "ok"]


def test_vendors_name_that_matches_no_gpu_points_to_targets(machine):
    machine.add_fake("name AMD EPYC", "type 2")
    assert "use --target amd" in machine.run(machine.write("k.cl", KERNEL), "-d", "amd").err
    machine.add_fake("name AMD Radeon", "type 4", name="gpu")
    assert machine.run("k.cl", "-d", "amd").err == ""


def test_assembly_of_a_device(real):
    is_nvidia = real.driver == "nvidia"
    result = real.run(real.write("k.cl", KERNEL), "--asm", "-", status=0 if is_nvidia else 2)
    assert ".entry k(" in result.out if is_nvidia else "use --target" in result.err
