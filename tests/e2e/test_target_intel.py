"""Intel's targets, against the simulated driver wherever that has an answer."""

import os
import re

import pytest
from harness import CASES, KERNEL, arities, devices, llvm_tool, need, places

TARGETS = CASES / "targets"
# The driver offers these only where it finds libva, OpenGL or a kernel driver, whatever the chip.
BY_MACHINE = re.compile("_va_api_|_gl_|_pci_bus_|_external_")
SIGNATURES = """typedef struct { int a; float b; } S;
__kernel __attribute__((reqd_work_group_size(4, 2, 1)))
void k(__global const int *restrict a, volatile __global float4 *o, S s, __local uint *l,
       write_only image2d_t picture, sampler_t unused, __constant int *c, unsigned n)
{ __local int t[100]; t[*a] = n; barrier(CLK_LOCAL_MEM_FENCE); o->x = t[n]; }
__kernel __attribute__((vec_type_hint(float4))) void null(void) {}
__kernel __attribute__((intel_reqd_sub_group_size(16))) void größe(int on) {}
"""
# The installed library, with the queries of a current release and a text that it crashes on.
NEWER_OCLOC = r"""
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
typedef void *P;
int oclocFreeOutput(P a, P b, P c, P d) { return 0; }
int oclocInvoke(unsigned argc, char **argv, unsigned count, char **texts, P a, P b, unsigned c,
                P d, P e, P f, unsigned *made, char ***data, uint64_t **lengths, char ***names)
{
    static char *files[] = {"ANSWER", "stdout.log"}, *answer[2] = {"\1\2\3\4"};
    static uint64_t sizes[2] = {4};
    if (count && strstr(*texts, "deadly"))
        abort();
    if (argc != 5 || strcmp(argv[1], "query")) {
        __typeof__(oclocInvoke) *real = dlsym(dlopen("libocloc.so", RTLD_NOW), "oclocInvoke");
        return real(argc, argv, count, texts, a, b, c, d, e, f, made, data, lengths, names);
    }
    answer[1] = strstr(argv[4], "FEATURES") ? "__opencl_c_int64:3.0.0 __opencl_c_new:3.0.0\n"
                                            : "cl_khr_fp16 cl_intel_new\n";
    sizes[1] = strlen(answer[1]);
    *made = 2, *data = answer, *lengths = sizes, *names = files;
    return 0;
}
"""


@pytest.fixture
def intel(machine):
    machine.use_target("intel:tgllp")
    machine.target = None
    return machine


@pytest.fixture
def newer(intel):
    library = intel.directory / "lib/libnewer.so"
    words = ["-shared", "-fPIC", "-xc", "-", "-o", library, "-ldl"]
    intel.run(*words, program=need("cc"), input=NEWER_OCLOC.encode())
    intel.env["CLPROBE_OCLOC"] = str(library)
    return intel


def simulate(machine, chip):
    machine.add_real("intel_gpu")
    machine.env["ProductFamilyOverride"] = chip


def messages(build):
    return [diagnostic["message"] for diagnostic in build["diagnostics"]]


def skipped(machine, target, *conditions):
    machine.write("k.cl", KERNEL)
    machine.write("clprobe.manifest", "".join(f"k.cl --when {c}\n" for c in conditions))
    return [build["detail"] for build in machine.report("build", f"--target={target}")["builds"]]


def test_doubles_on_each_generation(intel):
    report = intel.report("doubles.cl", "--target=intel", cwd=TARGETS, status=1)
    builds = {build["device"]: build for build in report["builds"]}
    assert arities(builds["intel:skl"]) == {"damp": 1}
    for target in ("intel:tgllp", "intel:dg2"):
        assert places(builds[target]["diagnostics"])[0][:2] == ("doubles.cl", 1)
        assert [hint["code"] for hint in builds[target]["hints"]] == ["fp64"]
    generations = [target["description"] for target in report["targets"]]
    assert len(set(generations)) == len(generations)
    assert all(target["exact"] and target["compiler"] == "ocloc" for target in report["targets"])


def test_errors_in_the_compilers_own_header_are_explained(intel):
    simulate(intel, "pvc")
    args = [intel.write("k.cl", KERNEL), "--target=intel:pvc"]
    if "22.43" not in intel.report(*args)["targets"][0]["version"]:
        pytest.skip("only release 22.43 is known to have this fault")
    for build in intel.report(*args, "-d", "all", "-cl-std=CL3.0", status=1)["builds"]:
        (hint,) = build["hints"]
        assert hint["code"] == "compiler-header" and "without -cl-std=CL3.0" in hint["message"]
    intel.write("k.cl", "kernel void k(image2d_t picture) { error; }")
    assert not intel.build("k.cl", "--target=intel:dg2", "-cl-std=CL3.0", "-Dcoord=1", status=1)[
        "hints"
    ]


def test_amd_only(intel):
    assert arities(intel.build(TARGETS / "amd_only.cl", "--target=intel:dg2")) == {"branchy": 1}


def test_too_much_local_memory_fails_as_on_the_driver(intel):
    simulate(intel, "tgllp")
    args = [TARGETS / "much_local.cl", "-d", "all", "--target=intel:tgllp"]
    real, offline = intel.report(*args, status=1)["builds"]
    assert real["error"] == offline["error"] == "CL_OUT_OF_RESOURCES"
    (hint,) = offline["hints"]
    assert hint["code"] == "local-memory" and "the device has 64 KiB" in hint["message"]


def test_signatures_are_the_drivers(intel):
    simulate(intel, "tgllp")
    args = ["kernels", "--resources", intel.write("k.cl", SIGNATURES), "-d", "all"]
    real, offline = intel.report(*args, "--target=intel:tgllp")["builds"]
    assert arities(offline) == {"k": 8, "null": 0, "größe": 1}
    for theirs, ours in zip(real["kernels"], offline["kernels"]):
        expected, resources = theirs.pop("resources"), ours.pop("resources")
        assert ours == theirs
        for key in ("local_mem_size", "required_work_group_size"):
            assert resources[key] == expected[key]


@pytest.mark.parametrize("chip", ["skl", "glk", "icllp", "tgllp", "dg2", "pvc"])
def test_extensions_and_macros_are_the_drivers(intel, chip):
    simulate(intel, chip)
    offered = devices(intel.report("info"))[0]["properties"]
    names = [
        name for name in offered["CL_DEVICE_EXTENSIONS"].split() if not BY_MACHINE.search(name)
    ]
    names += [feature["name"] for feature in offered["CL_DEVICE_OPENCL_C_FEATURES"]]
    varying = "cl_khr_fp64 cl_khr_subgroups cl_khr_mipmap_image cl_khr_depth_images"
    varying += " cl_intel_motion_estimation cl_intel_dot_accumulate __opencl_c_pipes"
    macros = sorted({*names, *varying.split(), "__IMAGE_SUPPORT__", "__ENDIAN_LITTLE__"})
    intel.write("m.cl", "".join(f"#ifdef {m}\n#warning {m}\n#endif\n" for m in macros) + KERNEL)
    conditions = "".join(f" --when {name}" for name in names)
    # Release 22.43 cannot compile its own header for pvc in OpenCL C 3.0.
    lines = [f"m.cl{conditions}", f"m.cl -cl-std={'CL2.0' if chip == 'pvc' else 'CL3.0'}"]
    lacking = sorted(set(varying.split()) - set(names))
    lines += [f"m.cl --when {name}" for name in lacking]
    intel.write("clprobe.manifest", "".join(f"{line}\n" for line in lines))
    builds = intel.report("build", "-d", "all", f"--target=intel:{chip}")["builds"]
    real, offline = ([(b["status"], messages(b)) for b in builds[i::2]] for i in (0, 1))
    assert offline == real and "cl_khr_fp16" in real[0][1]


def test_condition_that_the_chip_cannot_know(intel):
    assert skipped(
        intel, "intel:pvc", "max_compute_units>=8", "images", "local_mem_size>=128KiB"
    ) == [
        "needs max_compute_units>=8, which the target cannot know",
        "needs images",
        None,
    ]


@pytest.mark.parametrize("chip", ["tgllp", "dg2"])
def test_private_memory_is_no_spill(intel, chip):
    source = """__kernel __attribute__((intel_reqd_sub_group_size(16))) void k(__global int *a)
{ int p[256], g = get_global_id(0); for (int i = 0; i < *a; i++) p[i] = a[i + g]; a[g] = p[a[g]]; }"""
    args = ["kernels", "--resources", intel.write("k.cl", source), f"--target=intel:{chip}"]
    assert intel.report(*args)["builds"][0]["kernels"][0]["resources"] == {
        "local_mem_size": 0,
        "private_mem_size": 1024,
        "registers": 128,
        "spill_size": 0,
        "sub_group_size": 16,
        "required_work_group_size": None,
    }


def test_spill(intel):
    args = ["kernels", "--resources", CASES / "verdicts/spills.cl", "--target=intel:tgllp"]
    (build,) = intel.report(*args)["builds"]
    assert "spilled" in messages(build)[0] and build["kernels"][0]["resources"]["spill_size"] > 0


def test_link_names_what_is_missing_or_doubled(intel):
    intel.write("a.cl", "int f(int);\n__kernel void k(__global int *a) { *a = f(*a); }\n")
    intel.write("b.cl", "#warning second\nint f(int x) { return x; }\n")
    args = ["--link", "--target=intel:tgllp", "a.cl"]
    build = intel.build(*args, "b.cl", "-o", "k.bin")
    assert arities(build) == {"k": 1} and places(build["diagnostics"]) == [("b.cl", 1, 2)]
    assert "hint: the function 'f'" in intel.run(*args, status=1).err
    assert "duplicate symbol: f" in intel.run(*args, "b.cl", "b.cl", status=1).err


def test_binary_loads_in_the_driver_and_nothing_else_is_written(intel):
    intel.add_fake(intel.trace())
    intel.run(
        intel.write("k.cl", SIGNATURES), "--target=intel:tgllp", "-o", "k.bin", "--asm", "k.s"
    )
    assert sorted(os.listdir(intel.work)) == ["k.bin", "k.cl", "k.s"] and not os.listdir(intel.tmp)
    assert not (intel.directory / "trace").exists()
    assembly = (intel.work / "k.s").read_text()
    assert sorted(re.findall(r"^// (.*)", assembly, re.M)) == ["größe", "k", "null"]
    assert assembly.count("EOT") == 3
    (intel.vendors / "fake.icd").unlink()
    simulate(intel, "tgllp")
    assert arities(intel.report("kernels", "k.bin")["builds"][0]) == {"k": 8, "null": 0, "größe": 1}


def test_spirv(intel):
    words = "-c -emit-llvm --target=spir64 -cl-std=CL1.2 -o k.bc".split()
    intel.run(*words, intel.write("k.cl", KERNEL), program=llvm_tool("clang"))
    intel.run("--spirv-max-version=1.0", "k.bc", "-o", "k.spv", program=llvm_tool("llvm-spirv"))
    assert arities(intel.build("k.spv", "--target=intel:dg2")) == {"k": 1}


def test_text_that_ocloc_would_cut_is_refused(intel):
    intel.write("k.cl", '/* R"===( */\n' + KERNEL + '/* )===" */ broken\n')
    assert (
        "ocloc cannot take" in intel.run("k.cl", "--target=intel:dg2", "--verbatim", status=1).err
    )


@pytest.mark.parametrize(
    "chip, advice", [("tglp", "did you mean 'tgllp'"), ("xe", " dg2,"), ("", " dg2,")]
)
def test_unknown_chip(intel, chip, advice):
    assert advice in intel.run(intel.write("k.cl", KERNEL), f"--target=intel:{chip}", status=2).err


@pytest.mark.parametrize(
    "library, cause",
    [("/absent/libocloc.so", "cannot open"), ("libc.so.6", "is not Intel's libocloc")],
)
def test_missing_library_names_the_package(machine, library, cause):
    machine.env["CLPROBE_OCLOC"] = library
    said = machine.run(machine.write("k.cl", KERNEL), "--target=intel", status=3).err
    assert cause in said and "intel-opencl-icd" in said
    assert "intel-opencl-icd" in machine.run("targets").out


@pytest.mark.parametrize(
    "names, args, status, cause",
    [
        (["libigc.so.1", "libigc.so.2"], [], 3, "cannot load libigc"),
        (
            ["libiga64.so", "libiga64.so.1", "libiga64.so.2"],
            ["--asm", "-"],
            2,
            "libiga64, is missing",
        ),
    ],
)
def test_broken_part_of_the_compiler_is_named(intel, names, args, status, cause):
    for name in names:
        intel.write(f"broken/{name}", "")
    intel.env["LD_LIBRARY_PATH"] = str(intel.work / "broken")
    result = intel.run(intel.write("k.cl", KERNEL), "--target=intel:dg2", *args, status=status)
    assert cause in result.err


def test_current_release_is_asked_for_its_extensions_and_saves_zebin(newer):
    details = skipped(newer, "intel:dg2", "cl_intel_new", "__opencl_c_new", "cl_khr_icd")
    assert details == [None, None, "needs cl_khr_icd"]
    newer.run("k.cl", "--target=intel:dg2", "-o", "k.bin")
    assert b".ze_info" in (newer.work / "k.bin").read_bytes()


def test_crash_costs_one_build(newer):
    names = newer.write("a.cl", "// deadly\n"), newer.write("b.cl", KERNEL)
    report = newer.report("--each", *names, "--target=intel:dg2", status=4)
    assert [build["status"] for build in report["builds"]] == ["crashed", "ok"]
