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
# The installed library, made to behave as a current release: it answers queries, takes a chip by
# its IP version, and has none before Xe. It also has faults, for some texts and for the chip 12.1.
NEWER_OCLOC = r"""
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
typedef void *P;
int oclocFreeOutput(P a, P b, P c, P d) { return 0; }
int oclocInvoke(unsigned argc, char **given, unsigned count, char **texts, P a, P b, unsigned c,
                P d, P e, P f, unsigned *made, char ***data, uint64_t **lengths, char ***names)
{
    static char ids[99], *files[] = {"ANSWER", "stdout.log"}, *answer[2] = {"\1\2\3\4"};
    static uint64_t sizes[2] = {4};
    char *argv[argc];
    int is_ids = !strcmp(given[1], "ids"), spoils_header = 0;
    if (count && strstr(*texts, "deadly"))
        abort();
    if (is_ids && strstr("bdw skl kbl cfl apl bxt glk whl aml cml icllp lkf ehl jsl", given[2]))
        return -1;
    for (unsigned i = 0; i < argc; i++) {
        argv[i] = given[i];
        spoils_header |= !strcmp(argv[i], "12.1.0");
        if (i && !strcmp(argv[i - 1], "-device") && strchr(argv[i], '.'))
            argv[i] = "tgllp";
        if (i && !strcmp(argv[i - 1], "-options") && spoils_header)
            argv[i] = "-Dx=1";
        if (!strcmp(argv[i], "zebin") && strstr(*texts, "tokens"))
            argv[i] = "patchtokens";
    }
    if (is_ids && strchr(argv[2], '.')) {
        snprintf(answer[1] = ids, sizeof ids, "Matched ids:\n%s\n", argv[2]);
    } else if (argc == 5 && !strcmp(argv[1], "query")) {
        answer[1] = strstr(argv[4], "FEATURES") ? "__opencl_c_int64:3.0.0 __opencl_c_new:3.0.0\n"
                    : strstr(argv[4], "VERSIONS") ? "\"OpenCL C\":1.2.0 \"OpenCL C\":3.1.0\n"
                                                  : "cl_khr_fp16 cl_intel_new\n";
    } else {
        __typeof__(oclocInvoke) *real = dlsym(dlopen("libocloc.so", RTLD_NOW), "oclocInvoke");
        return real(argc, argv, count, texts, a, b, c, d, e, f, made, data, lengths, names);
    }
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


def only_release_22_43(machine):
    if "22.43" not in machine.run("targets").out:
        pytest.skip("the test needs release 22.43")


def test_chip_whose_compiler_fails_on_its_own_header_is_skipped(intel):
    only_release_22_43(intel)
    intel.write("line.cl", "kernel void k(global int *a) { a[0] = __LINE__; }\n")
    builds = intel.report("line.cl", "--target=intel", "-cl-std=CL3.0")["builds"]
    (pvc,) = (build for build in builds if build["status"] != "ok")
    assert (pvc["device"], pvc["status"], pvc["diagnostics"]) == ("intel:pvc", "skipped", [])
    assert "its own header for the chip with -cl-std=CL3.0" in pvc["detail"]
    assert "requires __opencl_c_images" in pvc["detail"]
    simulate(intel, "pvc")
    (hint,) = intel.build("line.cl", "-cl-std=CL3.0", status=1)["hints"]
    assert hint["code"] == "compiler-header" and "without -cl-std=CL3.0" in hint["message"]


def test_header_that_fails_in_every_language_hides_no_other_chips_verdict(newer):
    newer.write("k.cl", KERNEL)
    newer.write("wrong.cl", "int f(void) { return absent; }\n")
    args = ["--link", "k.cl", "wrong.cl", "--target=intel:12.1.0", "--target=intel:dg2"]
    spoilt, sound = newer.report(*args, status=1)["builds"]
    assert (spoilt["status"], spoilt["diagnostics"]) == ("skipped", [])
    assert "its own header for the chip: " in spoilt["detail"]
    assert places(sound["diagnostics"]) == [("wrong.cl", 1, 22)]


def test_macro_that_breaks_the_header_is_blamed_once(intel):
    args = [intel.write("k.cl", KERNEL), "--target=intel:dg2"]
    build = intel.build(*args, "-Dx=1", status=1)
    (hint,) = build["hints"]
    assert hint["code"] == "compiler-header" and "a -D replaces" in hint["message"]
    assert len(build["diagnostics"]) == 1
    intel.write("k.cl", "#define x 1\n" + KERNEL)
    assert arities(intel.build(*args)) == {"k": 1}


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
    ) == [None, "needs images", None]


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


@pytest.mark.parametrize("chip, register_size", [("tgllp", 32), ("pvc", 64)])
def test_spill(intel, chip, register_size):
    args = ["kernels", "--resources", CASES / "verdicts/spills.cl", f"--target=intel:{chip}"]
    (build,) = intel.report(*args)["builds"]
    (warning,) = messages(build)
    resources = build["kernels"][0]["resources"]
    assert resources["spill_size"] == int(warning.split("spilled around")[1]) * register_size
    assert not resources.get("private_mem_size")


def test_walk_order_that_the_compiler_chose_is_no_attribute(intel):
    source = """__attribute__((reqd_work_group_size(4, 2, 1)))
kernel void k(global int *a) { a[get_global_id(0)] = get_sub_group_id(); }"""
    report = intel.report("kernels", intel.write("k.cl", source), "--target=intel:tgllp")
    assert report["builds"][0]["kernels"][0]["attributes"] == "reqd_work_group_size(4,2,1)"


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


def test_text_that_ocloc_would_cut_gives_no_verdict(intel):
    names = intel.write("a.cl", '/* R"===( */\n' + KERNEL + '/* )===" */ broken\n'), "b.cl"
    intel.write("b.cl", KERNEL)
    cut, _ = intel.report("--each", *names, "--target=intel:dg2", "--verbatim")["builds"]
    assert cut["status"] == "skipped" and "ocloc cannot take" in cut["detail"]


@pytest.mark.parametrize("chip", ["adlp", "adls"])
def test_chip_that_the_help_does_not_list(intel, chip):
    report = intel.report(intel.write("k.cl", KERNEL), f"--target=intel:{chip}")
    assert report["targets"][0]["description"] == "Xe-LP"
    assert arities(report["builds"][0]) == {"k": 1}


@pytest.mark.parametrize(
    "chip, advice",
    [("tgllpp", "did you mean 'tgllp'"), *((c, " dg2,") for c in ["xe", "XE-HPC", "", "--help"])],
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


def test_current_release_is_asked_for_its_languages(newer):
    newer.write("k.cl", "error")
    newer.write("clprobe.manifest", "k.cl --when opencl-c={1.2,2.0,3.1}\n")
    builds = newer.report("build", "--target=intel:dg2", status=1)["builds"]
    assert [build["status"] for build in builds] == ["failed", "skipped", "failed"]


def test_local_memory_of_later_chips(newer):
    chips = ["12.70.4", "20.1.0", "35.10.4", "40.0.0"]
    args = [TARGETS / "much_local.cl", *(f"--target=intel:{chip}" for chip in chips)]
    mtl, bmg, nvl, later = newer.report(*args, status=1)["builds"]
    assert "limit (65536)" in messages(mtl)[0] and "limit (131072)" in messages(bmg)[0]
    assert (nvl["status"], messages(nvl)) == ("ok", [])
    assert "whether this chip has that much is unknown" in messages(later)[0]


def test_binary_of_another_format_gives_no_verdict(newer):
    only_release_22_43(newer)
    names = newer.write("a.cl", "// tokens\n" + KERNEL), newer.write("b.cl", "// tokens\nwrong")
    builds = newer.report("--each", *names, "--target=intel:dg2", status=1)["builds"]
    assert [build["status"] for build in builds] == ["skipped", "failed"]
    assert "makes no zebin" in builds[0]["detail"]


def test_chips_before_xe_come_from_the_legacy_library(newer):
    only_release_22_43(newer)
    args = [newer.write("k.cl", KERNEL), "--target=intel:kbl"]
    assert "intel-ocloc-legacy" in newer.run(*args, status=2).err
    legacy = newer.directory / "lib/libnewer_legacy1.so"
    legacy.write_text("cut")
    assert "file too short" in newer.run(*args, status=3).err
    assert newer.run("k.cl", "--target=intel").err.count("file too short") == 1
    legacy.unlink()
    words = ["-shared", "-o", legacy, "-Wl,--no-as-needed", "-locloc"]
    newer.run(*words, program=need("cc"))
    assert arities(newer.build(*args)) == {"k": 1}
    ids = [target["id"] for target in newer.report("targets")["targets"]]
    assert ids.count("intel:skl") == ids.count("intel:dg2") == 1
    current = newer.directory / "lib/libnewer.so"
    current.write_text("cut")
    assert "file too short" in newer.run("k.cl", "--target=intel", status=3).err
    current.unlink()
    assert arities(newer.build(*args)) == {"k": 1}
