"""clang in place of a vendor's compiler: NVIDIA's, and that of a device in a saved report."""

import json
import shlex

import pytest
from harness import CASES, KERNEL, REPORTS, arities, extra_drivers

# The verdicts of NVIDIA's driver 580 on an H100 or H200.
RECORDED = json.loads((CASES / "nvidia.json").read_text())

# Where no clang can be made to follow the driver, or some versions cannot.
DIFFERENT = {
    "asm-wrong-type": "the operands of inline assembly are not checked",
    "asm-wrong-width": "the same",
    "nested-spaces": "clang has no switch to allow it",
    "nested-spaces-12": "the same",
    "undefined-variable": "the driver builds a kernel that cannot run",
    "pragma-cl_khr_depth_images": "clang needs the extension for the types, which the driver has",
    "macro-as-float": "as_float is a macro to clang",
}
SOMETIMES_DIFFERENT = {"attribute-brackets", "elifdef", "empty-scalar", "inline-noinline"}
SOMETIMES_DIFFERENT |= {"unroll-zero"}


def differing_cases(machine, *selection):
    lines = []
    for number, case in enumerate(RECORDED):
        options = ["--options", case["options"]] * bool(case["options"])
        lines.append(shlex.join([machine.write(f"{number}.cl", case["source"]), *options]))
    machine.write("clprobe.manifest", "\n".join(lines))
    builds = machine.report("build", *selection, status=1)["builds"]
    assert len(builds) == len(RECORDED)
    expected = ["ok" if case["builds"] else "failed" for case in RECORDED]
    return {c["name"] for c, b, e in zip(RECORDED, builds, expected) if b["status"] != e}


def test_nvidia_target_gives_the_recorded_verdicts(any_clang):
    assert differing_cases(any_clang, "--target=nvidia") - SOMETIMES_DIFFERENT == set(DIFFERENT)


if "nvidia" in extra_drivers():

    def test_nvidia_driver_still_gives_them(machine):
        machine.add_real("nvidia")
        assert differing_cases(machine, "--verbatim") == set()


def kernel(body, before=""):
    return f"{before}\nkernel void k(global uint *o) {{ {body} }}\n"


def errors(build):
    return [d["message"] for d in build["diagnostics"] if d["severity"] == "error"]


def saved(machine, platform=None, name=None, add="", **properties):
    """A report of one device: NVIDIA's H200, or PoCL's device under another platform's name."""
    report = json.loads((REPORTS / "format1-nvidia.json").read_text())
    (owner,) = (p for p in report["platforms"] if ("NVIDIA" in p["name"]) != bool(platform))
    report["platforms"] = [owner]
    device = owner["devices"][0]
    owner["name"] = owner["properties"]["CL_PLATFORM_NAME"] = platform or owner["name"]
    device["name"] = name or device["name"]
    device["properties"]["CL_DEVICE_EXTENSIONS"] += f" {add}"
    device["properties"].update({f"CL_DEVICE_{k.upper()}": v for k, v in properties.items()})
    return "--target=" + machine.write("user.json", json.dumps(report))


SHUFFLE = kernel('asm volatile("shfl.idx.b32 %0, %1, 0, 31;" : "=r"(o[0]) : "r"(o[1]));')


def test_saved_nvidia_device_has_the_dialect_of_its_chip(clang):
    clang.write("k.cl", SHUFFLE)
    assert "needs '.sync'" in errors(clang.build("k.cl", saved(clang), status=1))[0]
    assert arities(clang.build("k.cl", saved(clang, compute_capability_major_nv=6))) == {"k": 1}


def test_too_much_constant_data_is_named_with_its_size(clang):
    clang.write("k.cl", kernel("*o = t[*o];", "constant ushort t[40000] = {1};"))
    assert errors(clang.build("k.cl", "--target=nvidia", status=1)) == [
        "the program has 80000 bytes of constant data, and the driver takes 65532"
    ]


def test_undeclared_function_that_no_kernel_reaches_is_a_warning(clang):
    clang.write("k.cl", kernel("*o = 1;", "uint sum(uint x) { return sub_group_reduce_add(x); }"))
    (warning,) = clang.build("k.cl", "--target=nvidia")["diagnostics"]
    assert (warning["severity"], warning["line"]) == ("warning", 1)
    clang.run("k.cl", "--target=nvidia", "-Werror", status=1)


def test_echo_of_the_source_is_not_taken_for_another_error(clang):
    clang.write("k.cl", kernel("*o = 1;", 'void f(uint x) { printf("error: %u", absent(x)); }'))
    assert clang.build("k.cl", "--target=nvidia")["status"] == "ok"


def test_w_inside_single_quotes_is_no_option(clang):
    clang.write("k.cl", kernel("*o = 1;", "#warning old"))
    build = clang.build("k.cl", "--target=nvidia", "--options", "-DX='1 -w -1'")
    assert [d["severity"] for d in build["diagnostics"]] == ["warning"]


def test_embedded_headers_may_lie_below_an_apostrophe(clang):
    clang.write("ann's/h.h", "#define ONE 1\n")
    clang.write("k.cl", kernel("*o = ONE;", '#include "h.h"'))
    clang.write("clprobe.manifest", 'k.cl --embed "ann\'s"\n')
    assert clang.build("--target=nvidia")["status"] == "ok"


def test_w_hides_warnings_and_no_error(clang):
    clang.write("k.cl", kernel("*o = 1;", "#warning old"))
    assert clang.build("k.cl", "--target=nvidia", "-w", "-Werror")["log"] == ""
    clang.write("k.cl", kernel("*o = f(1);", "#warning old\nuint f(uint) { return 1; }"))
    (error,) = clang.build("k.cl", "--target=nvidia", "-w", status=1)["diagnostics"]
    assert (error["severity"], error["line"]) == ("error", 2)


@pytest.mark.parametrize("macro", ["x=1", "offset=4", "image=0"])
def test_macro_does_not_break_clangs_header(any_clang, macro):
    assert any_clang.build(any_clang.write("k.cl", KERNEL), "--target=nvidia", "-D", macro)[
        "kernels"
    ]


AMD = "AMD Accelerated Parallel Processing"
GPU = ["CL_DEVICE_TYPE_GPU"]


@pytest.mark.parametrize(
    "body",
    [
        "*o = __builtin_amdgcn_alignbit(o[1], o[2], 3);",
        "*o = amd_bitalign(o[1], o[2], 3u);",
        '__asm("v_mov_b32 %0, %1" : "=v"(o[0]) : "v"(o[1]));',
        "*o = __AMDGCN__ + __gfx1030__;",
    ],
)
def test_saved_amd_device(any_clang, body):
    target = saved(any_clang, AMD, "gfx1030:xnack-", "cl_amd_media_ops", type=GPU)
    any_clang.write("k.cl", kernel(body))
    assert arities(any_clang.build("k.cl", target, "--options=-O3")) == {"k": 1}
    any_clang.run("k.cl", saved(any_clang, "Other"), status=1)


def test_saved_amd_chip_that_clang_does_not_know(any_clang):
    target = saved(any_clang, AMD, "gfx9999", type=GPU)
    assert arities(any_clang.build(any_clang.write("k.cl", KERNEL), target)) == {"k": 1}


@pytest.mark.parametrize("images", [True, False])
def test_saved_intel_device(any_clang, images):
    features = [{"name": "__opencl_c_int64", "version": "3.0.0"}]
    lacks = {} if images else {"opencl_c_features": features, "extensions": "cl_intel_subgroups"}
    target = saved(
        any_clang, "Intel(R) OpenCL", add="cl_intel_subgroups", image_support=images, **lacks
    )
    any_clang.write("k.cl", kernel("*o = intel_sub_group_shuffle(*o, get_sub_group_id());"))
    assert arities(any_clang.build("k.cl", target, "-cl-std=CL3.0")) == {"k": 1}
    any_clang.run("k.cl", saved(any_clang, "Intel(R) OpenCL", extensions=""), status=1)


def test_saved_device_with_sub_groups(any_clang):
    any_clang.write("k.cl", kernel("*o = sub_group_reduce_add(*o);"))
    target = saved(any_clang, "Other", add="cl_khr_subgroups")
    assert arities(any_clang.build("k.cl", target, "-cl-std=CL3.0")) == {"k": 1}


@pytest.mark.parametrize("body", ["long v = *o;", "*o = convert_ulong2((uint2)(1)).x;"])
def test_device_without_64_bit_integers(any_clang, body):
    embedded = {"profile": "EMBEDDED_PROFILE", "opencl_c_features": [], "address_bits": 32}
    any_clang.write("k.cl", kernel(body))
    build = any_clang.build("k.cl", saved(any_clang, "Other", **embedded), status=1)
    assert errors(build) == ["the device has no 64-bit integers"]
    assert [d["line"] for d in build["diagnostics"]] == [2]
    any_clang.write("narrow.cl", kernel("o[get_global_id(0)] = mul_hi(*o, 3u);"))
    any_clang.run("narrow.cl", saved(any_clang, "Other", **embedded))
    any_clang.run("k.cl", saved(any_clang, "Other", add="cles_khr_int64", **embedded))


def test_opencl_c_3_1(any_clang):
    any_clang.write("k.cl", "#if __OPENCL_C_VERSION__ == CL_VERSION_3_1\n" + KERNEL + "#endif\n")
    versions = [{"name": "OpenCL C", "version": v} for v in ("1.2.0", "3.0.0", "3.1.0")]
    target = saved(any_clang, "Other", version="OpenCL 3.1", opencl_c_all_versions=versions)
    assert arities(any_clang.build("k.cl", target, "-cl-std=CL3.1")) == {"k": 1}
    build = any_clang.build("k.cl", "--target=cl3.0", "-cl-std=CL3.1", status=1)
    assert errors(build) == ["the target does not take -cl-std=CL3.1"]


@pytest.mark.parametrize(
    "body",
    [
        "*o = work_group_reduce_add(o[1]); atomic_fetch_add((global atomic_uint *)o, 1);",
        "uint *p = o; *to_global(p) = atomic_load((global atomic_uint *)o + 1);",
    ],
)
def test_core_of_opencl_c_2_0(any_clang, body):
    any_clang.write("k.cl", kernel(body))
    assert arities(any_clang.build("k.cl", "--target=cl2.0", "-cl-std=CL2.0")) == {"k": 1}


def test_kernel_that_another_file_calls(any_clang):
    any_clang.write("a.cl", "kernel void inner(global uint *o);\n" + kernel("inner(o);"))
    any_clang.write("b.cl", "kernel void inner(global uint *o) { *o = 1; }\n")
    link = ["--link", "--target=cl1.2", "a.cl"]
    assert arities(any_clang.build(*link, "b.cl")) == {"k": 1, "inner": 1}
    assert errors(any_clang.build(*link, status=1)) == ["undefined symbol: inner"]
    assert errors(any_clang.build(*link, "b.cl", "b.cl", status=1)) == ["duplicate symbol: inner"]


def test_option_string_is_no_shell_command(builder):
    who, line = CASES / "defaults/who.cl", CASES / "defaults/line.cl"
    builder.run(who, "--options", "-DWHO='a'")
    if builder.target:
        builder.run(line, "--options", "#x -no-such-option", status=1)


def test_core_functions_of_2_0(any_clang):
    any_clang.run(CASES / "defaults/core_20.cl", "--target=cl2.0", "-cl-std=CL2.0")
