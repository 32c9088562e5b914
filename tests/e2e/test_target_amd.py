"""The targets that are AMD's compiler, comgr."""

import ctypes.util
import json
import os
import re
from pathlib import Path

import pytest
from harness import CASES, KERNEL, arities, need, places, skip_if_sanitized

TARGETS = CASES / "targets"


@pytest.fixture
def amd(machine):
    machine.use_target("amd:gfx1030")
    return machine


@pytest.fixture(params=["installed", "new"])
def comgr(amd, request):
    """Runs the test on the system's version and on conda-forge's."""
    if request.param == "new":
        skip_if_sanitized()
        library = os.environ.get("CLPROBE_NEW_COMGR") or pytest.skip("comgr 2.8 is not installed")
        amd.env["CLPROBE_COMGR"] = library
    return amd


@pytest.fixture
def debians(amd):
    """The bytes of Debian's comgr 2."""
    installed = next(Path("/usr/lib").glob("*/libamd_comgr.so.2"), None)
    return (installed or pytest.skip("Debian's comgr 2 is not installed")).read_bytes()


@pytest.fixture
def patch(amd, debians):
    """Makes the target use a copy of that library with some bytes replaced."""
    copy = amd.work / "patched.so"
    amd.env["CLPROBE_COMGR"] = str(copy)
    yield lambda pattern, replacement: copy.write_bytes(re.sub(pattern, replacement, debians))
    copy.unlink()


def listed(machine, source, *args):
    (build,) = machine.report("kernels", machine.write("k.cl", source), *args)["builds"]
    return build["kernels"]


def test_cases(comgr):
    assert arities(comgr.build(TARGETS / "doubles.cl")) == {"damp": 1}
    errors = comgr.build("amd_only.cl", cwd=TARGETS, status=1)["diagnostics"]
    assert [place[:2] for place in places(errors)] == [("amd_only.cl", 4)]
    build = comgr.build(TARGETS / "much_local.cl", status=1)
    assert "local memory (160000) exceeds" in build["diagnostics"][0]["message"]
    (hint,) = build["hints"]
    assert hint["code"] == "local-memory" and "the device has 64 KiB" in json.dumps(hint)


def test_clash_with_the_precompiled_header(comgr):
    source = "typedef float uint;\n#define M_PI_F 3\n"
    found = comgr.build(comgr.write("k.cl", source), status=1)["diagnostics"]
    assert [(d["line"], d["severity"]) for d in found if d["severity"] != "note"] == [
        (1, "error"),
        (2, "warning"),
    ]


def test_signature(comgr):
    source = """__attribute__((reqd_work_group_size(8, 2, 1), vec_type_hint(float4)))
kernel void k(global const float *restrict a, local volatile int *l, constant int *c,
              write_only image2d_t i, sampler_t s, uint u, read_only pipe int p)
{ l[get_global_id(0)] = *a; printf("%d", *c); }"""
    (kernel,) = listed(comgr, source, "-cl-std=CL2.0")
    keys = ["name", "type", "address_space", "access", "qualifiers"]
    assert [[argument[key] for key in keys] for argument in kernel["args"]] == [
        ["a", "float*", "global", "none", ["const", "restrict"]],
        ["l", "int*", "local", "none", ["volatile"]],
        ["c", "int*", "constant", "none", ["const"]],
        ["i", "image2d_t", "global", "write_only", []],
        ["s", "sampler_t", "private", "none", []],
        ["u", "uint", "private", "none", []],
        ["p", "int", "global", "read_only", ["pipe"]],
    ]
    assert kernel["attributes"] == "reqd_work_group_size(8,2,1) vec_type_hint(float4)"


def test_resources(comgr):
    source = """kernel void light(global int *a)
{ local int t[100]; t[a[0]] = 1; barrier(CLK_LOCAL_MEM_FENCE); a[1] = t[a[2]]; }
kernel void heavy(global volatile int16 *a)
{ int16 v[20]; a += get_global_id(0);
#pragma unroll
for (int i = 0; i < 20; i++) v[i] = *a;
#pragma unroll
for (int i = 0; i < 20; i++) *a = v[i]; }"""
    heavy, light = (kernel["resources"] for kernel in listed(comgr, source, "--resources"))
    assert (light["local_mem_size"], light["private_mem_size"]) == (400, 0)
    assert (light["spilled_registers"], light["sub_group_size"]) == (0, 32)
    assert 0 < light["registers"] < heavy["registers"] <= 256 and light["scalar_registers"] > 0
    assert heavy["private_mem_size"] >= 4 * heavy["spilled_registers"] > 0


def test_binary_and_assembly(comgr):
    result = comgr.run(comgr.write("k.cl", KERNEL), "-o", "k.co", "--asm", "-")
    binary = (comgr.work / "k.co").read_bytes()
    shared_object, amdgpu = 3, 224
    assert (binary[:4], binary[16], binary[18]) == (b"\x7fELF", shared_object, amdgpu)
    assert "amdgcn-amd-amdhsa--gfx1030" in result.out and "s_endpgm" in result.out


def test_link_in_a_worker_that_has_built_before(comgr):
    comgr.write("a.cl", "int f(int);\nkernel void k(global int *a) { *a = f(*a); }\n")
    comgr.write("b.cl", "int f(int x) { return sin((float)x); }\n")
    comgr.write("c.cl", "int f(int x) { return x; }\n")
    lines = ["a.cl", "--link a.cl b.cl", "--link a.cl b.cl c.cl", "--link a.cl c.cl"]
    comgr.write("clprobe.manifest", "".join(f"{line}\n" for line in lines))
    builds = comgr.report("build", "-j1", status=1)["builds"]
    assert [build["status"] for build in builds] == ["failed", "ok", "failed", "ok"]
    assert "'f'" in json.dumps(builds[0]["hints"])
    assert "multiply defined" in builds[2]["diagnostics"][0]["message"]
    assert ">>>" not in comgr.run("a.cl", status=1).err


def test_headers_and_nothing_left_behind(comgr):
    temporary = comgr.directory / "comgr-tmp"
    temporary.mkdir()
    comgr.env.update(TMPDIR=str(temporary), AMD_COMGR_SAVE_TEMPS="1")
    comgr.add_fake(comgr.trace())
    comgr.write("inc/a.h", "#define A 1\n")
    comgr.write("k.cl", "#define S(x) #x\n#include S(a.h)\nconstant float pi = M_PI_F;\n" + KERNEL)
    report = comgr.report("k.cl", "-Iinc", "-Werror", "--depfile=k.d")
    assert (comgr.work / "k.d").read_text().replace("\\\n", "").split("\n")[0].split()[1:] == [
        "k.cl",
        "inc/a.h",
    ]
    assert report["drivers"] == [] and not (comgr.directory / "trace").exists()
    assert list(temporary.iterdir()) == []


@pytest.mark.parametrize(
    "options, condition",
    [
        ("", "__OPENCL_VERSION__ == 200 && __OPENCL_C_VERSION__ == 120 && __IMAGE_SUPPORT__"),
        ("-O2 -fno-bin-source", "cl_khr_fp16 && cl_amd_media_ops2 && !__FAST_RELAXED_MATH__"),
        ("-cl-fast-relaxed-math -cl-std=CL1.1", "__FAST_RELAXED_MATH__"),
        ("-cl-std=CL2.0", "__OPENCL_C_VERSION__ == 200 && CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE"),
    ],
)
def test_macros_of_the_runtime(comgr, options, condition):
    comgr.write("k.cl", f"#if {condition}\n{KERNEL}#endif\n")
    assert arities(comgr.build("k.cl", f"--options={options}")) == {"k": 1}


@pytest.mark.parametrize(
    "option", ["-cl-std=CL3.0", "-cl-uniform-work-group-size", "-cl-nv-verbose", "-Xclang -load"]
)
def test_options_that_the_runtime_refuses(amd, option):
    build = amd.build(amd.write("k.cl", KERNEL), f"--options={option}", status=1)
    assert build["error"] == "CL_INVALID_BUILD_OPTIONS"
    assert option.split()[0] in build["diagnostics"][0]["message"]


@pytest.mark.parametrize(
    "options", ["-save-temps -fno-alias", "-Os -m64 -o name", "-fbin-exe -dump-prefix=x"]
)
def test_own_options_of_the_runtime(comgr, options):
    assert arities(comgr.build(comgr.write("k.cl", KERNEL), f"--options={options}")) == {"k": 1}
    assert os.listdir(comgr.work) == ["k.cl"]


@pytest.mark.parametrize("option", ["-Wf,-fplugin=./x.so", "-fno-sc-keep-calls", "-x clc++"])
def test_option_with_an_unknown_effect_gives_no_verdict(amd, option):
    amd.write("clprobe.manifest", f"k.cl\nk.cl --options='{option}'\n")
    amd.write("k.cl", KERNEL)
    plain, build = amd.report("build")["builds"]
    assert (plain["status"], build["status"]) == ("ok", "skipped")
    assert f"{option} is unknown" in build["detail"]


def test_version_of_the_code_object(comgr):
    def version(*options):
        report = comgr.report(comgr.write("k.cl", KERNEL), "-o", "k.co", *options)
        abi_version = (comgr.work / "k.co").read_bytes()[8]
        return report["targets"][0]["version"], abi_version + 2

    release, default = version()
    assert default == (4 if release == "2.4" else 5)
    assert version(f"--options=-code-object-version={9 - default}")[1] == 9 - default


def test_one_chip_of_each_generation(comgr):
    comgr.target = None
    known = comgr.report("targets")["targets"]
    report = comgr.report("kernels", "--resources", comgr.write("k.cl", KERNEL), "--target=amd")
    assert sorted(target["description"] for target in report["targets"]) == sorted(
        {target["description"] for target in known if target["compiler"] == "comgr"}
    )
    assert all(target["exact"] for target in report["targets"])
    widths = {b["device"]: b["kernels"][0]["resources"]["sub_group_size"] for b in report["builds"]}
    assert (widths["amd:gfx900"], widths["amd:gfx1030"]) == (64, 32)


def test_conditions(amd):
    conditions = ["global_mem_size>=1GiB", "spirv", "fp16", "local_mem_size>=64KiB", "svm"]
    amd.write("clprobe.manifest", "".join(f"k.cl --when {text}\n" for text in conditions))
    amd.write("k.cl", KERNEL)
    assert [build["detail"] for build in amd.report("build")["builds"]] == [
        None,
        "needs spirv",
        *[None] * 3,
    ]


@pytest.mark.parametrize(
    "chip, cause",
    [
        ("gfx1O30", "did you mean 'gfx1030'?"),
        ("1030", "did you mean 'gfx1030'?"),
        ("", "lists the chips"),
        ("gfx9-generic", "not know"),
    ],
)
def test_unknown_chip(amd, chip, cause):
    amd.target = None
    assert cause in amd.run(amd.write("k.cl", KERNEL), f"--target=amd:{chip}", status=2).err


def test_chip_that_needs_a_later_version(amd):
    amd.target = None
    if any(target["id"] == "amd:gfx950" for target in amd.report("targets")["targets"]):
        pytest.skip("the installed comgr knows every generation")
    said = amd.run(amd.write("k.cl", KERNEL), "--target=amd:gfx950", status=2).err
    assert "CDNA 4 needs a later version" in said


@pytest.mark.parametrize("cause", ["libLLVM.so.99", "file too short"])
def test_version_3_that_does_not_load_is_named(amd, debians, cause):
    library = amd.write("rocm/libamd_comgr.so.3", "cut")
    if cause.startswith("lib"):
        words = ["-shared", "-xc", "/dev/null", "-xnone", "-Wl,--no-as-needed", "-o"]
        amd.run(*words, "llvm.so", f"-Wl,-soname,{cause}", program=need("cc"))
        amd.run(*words, library, "./llvm.so", program=need("cc"))
    amd.env["LD_LIBRARY_PATH"] = str(amd.work / "rocm")
    amd.target = None
    said = amd.run(amd.write("k.cl", KERNEL), "--target=amd:gfx950", status=3).err
    assert "comgr 3 is installed, but does not load" in said and cause in said
    assert "later version" not in said
    args = ["k.cl", "--target=amd:gfx900", "--target=amd:gfx1030"]
    assert amd.run(*args).err.count(cause) == 1
    assert all(cause in target["warning"] for target in amd.report(*args)["targets"])
    assert cause in amd.report("targets")["target_families"][0]["problem"]


@pytest.mark.parametrize(
    "library, cause",
    [("./gone.so", "No such file"), (ctypes.util.find_library("m"), "is not AMD's compiler")],
)
def test_missing_compiler_names_the_package(machine, library, cause):
    machine.env["CLPROBE_COMGR"] = library
    said = machine.run(machine.write("k.cl", KERNEL), "--target=amd", status=3).err
    assert cause in said and "libamd-comgr2" in said


def test_missing_header_of_clang_names_the_package(amd, patch):
    patch(rb"/lib/clang/\d\d", b"/lib/clang/99")
    assert "libclang-common-99-dev" in amd.run(amd.write("k.cl", KERNEL), status=3).err


IMAGES = """kernel void k(read_only image2d_t in, write_only image2d_t out)
{ write_imagef(out, get_image_dim(in) / 2, read_imagef(in, (int2)(0))); }
"""


def test_image_functions(comgr):
    assert arities(comgr.build(comgr.write("k.cl", IMAGES))) == {"k": 2}
    build = comgr.build(comgr.write("k.cl", IMAGES.replace("imagef(in", "imageg(in")), status=1)
    assert "read_imageg" in build["diagnostics"][0]["message"]


def test_header_without_image_functions_is_cured_and_named(amd, patch):
    """As in a comgr that was built with LLVM 21. The header for OpenCL C 2.0 comes first."""
    names = [b"read_imageX\0", b"read_imagef\0"]
    patch(b"read_imagef\0", lambda match: names.pop() if names else match[0])
    amd.write("k.cl", IMAGES)
    amd.write("wrong.cl", IMAGES + "int f(void) { return absent; }")
    amd.write("plain.cl", KERNEL)
    amd.write("clprobe.manifest", "k.cl -Werror\nwrong.cl\nplain.cl\nk.cl -cl-std=CL2.0\n")
    cured, wrong, *untouched = amd.report("build", status=1)["builds"]
    (hint,) = cured["hints"]
    assert arities(cured) == {"k": 2} and hint["code"] == "compiler-header"
    assert "unless it passes -cl-std=CL2.0" in hint["message"]
    assert [place[:2] for place in places(wrong["diagnostics"])] == [("wrong.cl", 3)]
    assert [(build["status"], build["hints"]) for build in untouched] == [("ok", [])] * 2


def test_no_way_round_is_offered_if_both_headers_lack_them(amd, patch):
    names = [b"read_imageX\0"] * 2
    patch(b"read_imagef\0", lambda match: names.pop() if names else match[0])
    (hint,) = amd.build(amd.write("k.cl", IMAGES), "-cl-std=CL2.0")["hints"]
    assert hint["message"].endswith("an application fails")
