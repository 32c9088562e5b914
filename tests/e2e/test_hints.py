"""A hint is true or absent. Tests ask the device what it has, and follow the advice they get."""

import re
import struct

import pytest
from harness import (
    CASES,
    KERNEL,
    NOT_POCL,
    PATIENCE,
    SOURCE,
    devices,
    driver_release,
    failing_fake,
    need,
    parse_report,
)

HINTS = CASES / "hints"
DEFAULTS = CASES / "defaults"
GENERIC = "__opencl_c_generic_address_space"


def kernel(body, before=""):
    return f"{before}\n__kernel void k(__global int *a) {{ {body} }}\n"


def properties(machine):
    return devices(machine.report("info"))[0]["properties"]


def abilities(machine):
    """Extensions, features, and the versions of OpenCL C as -cl-std names them."""
    found = properties(machine)
    names = set(found["CL_DEVICE_EXTENSIONS"].split())
    names |= {feature["name"] for feature in found.get("CL_DEVICE_OPENCL_C_FEATURES", [])}
    return names | {
        f"CL{v['version'][:3]}" for v in found.get("CL_DEVICE_OPENCL_C_ALL_VERSIONS", [])
    }


def hints(build):
    """The messages by code, less the note that rusticl has for every build."""
    found = {}
    for hint in build["hints"]:
        assert f"| `{hint['code']}` |" in (SOURCE / "doc/hints.md").read_text()
        found[hint["code"]] = f"{found.get(hint['code'], '')} {hint['message']}".strip()
    found.pop("warnings-hidden", None)
    return found


def attempt(machine, *args):
    """Whether it builds, and the hints. Drivers differ in what they let pass."""
    with machine.start("build", *args, "--json") as process:
        (build,) = parse_report(process.communicate(timeout=PATIENCE)[0])["builds"]
    return build["status"] == "ok", hints(build)


def failure(machine, source, *options):
    built, found = attempt(machine, machine.write("k.cl", source), *options)
    assert not built
    return found


def advised_standard(message):
    return re.search(r"build with (-cl-std=\S+)", message)[1]


def test_shuffle_names_its_extension(compiler):
    built, found = attempt(compiler, HINTS / "shuffle.cl")
    if "cl_khr_subgroup_shuffle" in abilities(compiler):
        assert built and not found
    else:
        assert not built and found == {
            "missing-extension": "the built-in 'sub_group_shuffle_xor' comes with "
            "cl_khr_subgroup_shuffle, which the device lacks"
        }


@pytest.mark.parametrize(
    "body, needs",
    [
        ("*a = get_global_linear_id();", ""),
        ("work_group_barrier(CLK_LOCAL_MEM_FENCE);", ""),
        ("*a = work_group_reduce_add(*a);", "__opencl_c_work_group_collective_functions"),
        ("atomic_fetch_add((__global atomic_int *)a, 1);", "__opencl_c_atomic_order_seq_cst"),
    ],
    ids=["linear_id", "barrier", "collective", "atomic"],
)
def test_standard_is_advised_only_if_it_builds(compiler, body, needs):
    built, found = attempt(compiler, compiler.write("k.cl", kernel(body)), "-cl-std=CL1.2")
    has = abilities(compiler)
    if built:
        assert not found
    elif "CL3.0" not in has:
        assert "is from OpenCL C 2.0, and the device has only 1." in found["newer-builtin"]
    elif needs and needs not in has:
        assert needs in found["newer-builtin"] and "-cl-std" not in found["newer-builtin"]
    else:
        compiler.run("k.cl", advised_standard(found["newer-builtin"]))


@pytest.mark.parametrize(
    "source",
    [
        kernel("*a = sub_group_total(*a) + atomic_load_all(a) + memory_order_count;"),
        kernel("*a = ctz + half2 + halfway + double_buffer + to_global;"),
        kernel("*a = bit_reverse(*a);") + "int bit_reverse(int x) { return -x; }",
        kernel("*a = later(*a);") + "float later(float x) { return x; }",
        kernel("half_plane p;"),
        kernel("", "#error half requires cl_khr_fp16 and double requires cl_khr_fp64"),
        kernel("*a = typo;", "#pragma OPENCL EXTENSION cl_khr_fp16 : enable"),
        kernel("*a = *a * 0.1 + typo;"),
        kernel("*a = f(a);", "int f(\n__private int *p) { return *p; }"),
        kernel("*a = f(a);", "int f(__local int *p) { return *p; }") + "error",
        '#include "/absent/x.h"\n',
    ],
    ids="prefix variable own later half error pragma literal private local absolute".split(),
)
def test_lookalike_gets_no_hint(compiler, source):
    assert failure(compiler, source) == {}


@pytest.mark.parametrize("scope", ["", ", memory_scope_work_group"])
def test_explicit_atomic_without_the_device_scope(machine, scope):
    machine.add_real("rusticl")
    call = f"atomic_load_explicit((__global atomic_int *)a, memory_order_relaxed{scope})"
    advised = "newer-builtin" in failure(machine, kernel(f"*a = {call};"))
    assert advised == attempt(machine, "k.cl", "-cl-std=CL3.0")[0]


def test_unqualified_pointer(compiler):
    built, found = attempt(compiler, HINTS / "generic.cl")
    if built:
        assert not found
        return
    advice = found.pop("generic-address-space")
    assert "an unqualified pointer is __private; declare it __global" in advice and not found
    cured = (HINTS / "generic.cl").read_text().replace("(const float", "(__global const float")
    compiler.run(compiler.write("k.cl", cured))
    if GENERIC in abilities(compiler):
        compiler.run(HINTS / "generic.cl", advised_standard(advice))
    else:
        assert "-cl-std" not in advice


@pytest.mark.parametrize(
    "source, space",
    [
        (kernel("int *p = a;"), "__global"),
        (kernel("__local int t[4]; int *p; p = t;"), "__local"),
        (kernel("*a = *(char *)a;"), "__global"),
        (kernel("", "int *f(__global int *p) { return p; }"), "__global"),
        (kernel("const int *p = &c;", "__constant int c = 1;"), "__constant"),
    ],
    ids="initialised assigned cast returned constant".split(),
)
def test_each_conversion_of_a_pointer(machine, source, space):
    machine.add_real("intel_gpu")
    advice = failure(machine, source)["generic-address-space"]
    assert f"declare it {space}" in advice
    assert ("-cl-std=CL3.0" in advice) == attempt(machine, "k.cl", "-cl-std=CL3.0")[0]


@pytest.mark.parametrize("kind, code", [("double", "fp64"), ("half", "fp16")])
@pytest.mark.parametrize("body", ["{0} x = *a; *a = x / 3;", "{0}4 x = *a; *a = x.y;"])
def test_precision(compiler, kind, code, body):
    built, found = attempt(compiler, compiler.write("k.cl", kernel(body.format(kind))))
    if built:
        assert not found
    elif f"cl_khr_{code}" in abilities(compiler):
        pragma = re.search("'(#pragma.*)'", found[code])[1]
        compiler.run(compiler.write("k.cl", kernel(body.format(kind), pragma)))
    else:
        assert list(found) == [code] and f"the device lacks cl_khr_{code}" in found[code]


def test_pragma_cures_half(machine):
    machine.add_real("clover")
    body = "half x = *a; *a = x;"
    pragma = re.search("'(#pragma.*)'", failure(machine, kernel(body))["fp16"])[1]
    machine.run(machine.write("k.cl", kernel(body, pragma)))


@pytest.mark.parametrize("extensions", ["cl_khr_fp16", "cl_khr_fp64"])
def test_intel_wording_for_doubles(machine, extensions):
    log = "error: Double type is not supported on this platform.\nin kernel: 'k'\n"
    found = hints(machine.build(failing_fake(machine, log, f"extensions {extensions}"), status=1))
    assert list(found) == ([] if extensions == "cl_khr_fp64" else ["fp64"])


@pytest.mark.parametrize(
    "version, code, advice",
    [
        ("22.3.6", "fp64", "from Mesa 23.2, RUSTICL_FEATURES=fp64"),
        ("25.0.7", "fp64", "only with RUSTICL_FEATURES=fp64"),
        ("22.3.6", "fp16", None),
        ("25.0.7", "fp16", "only with RUSTICL_FEATURES=fp16"),
        ("25.2.0", "fp16", None),
    ],
)
def test_rusticl_features(machine, version, code, advice):
    log = f"input.cl:1:1: error: use of type 'T' requires cl_khr_{code} support\n"
    name = failing_fake(machine, log, "platform rusticl", f"text 0x102d {version}")
    said = hints(machine.build(name, status=1))[code]
    assert advice in said if advice else "RUSTICL" not in said


@pytest.mark.parametrize("name", ["helper", "sub_group_total"])
def test_undefined_function_is_cured_by_its_file(compiler, name):
    source = kernel(f"*a = {name}(a, 1);", f"int {name}(__global int *p, int x);")
    found = failure(compiler, source)
    assert list(found) == ["undefined-function"] and "name the file" in found["undefined-function"]
    definition = f"int {name}(__global int *p, int x) {{ return x; }}\n"
    compiler.run("k.cl", compiler.write("other.cl", definition))


@pytest.mark.parametrize("target", ["nvidia", "amd:gfx1030", "intel:tgllp"])
def test_undefined_variable_is_cured_by_its_file(machine, target):
    machine.use_target(target)
    found = failure(machine, kernel("*a = table[*a];", "extern constant int table[2];"))
    assert list(found) == ["undefined-variable"] and "'table'" in found["undefined-variable"]
    machine.write("table.cl", "constant int table[2] = {1, 2};\n")
    assert attempt(machine, "k.cl", "table.cl") == (True, {})
    source = kernel(
        "*a = *f\n(a);", "extern __attribute__((overloadable)) global int *f\n(global int *);"
    )
    assert "the function 'f' is called" in failure(machine, source)["undefined-function"]


def test_undefined_function_is_no_foreign_binary(compiler):
    built, found = attempt(compiler, CASES / "errors/undefined_function.cl")
    assert not built and list(found) == ["undefined-function"]
    assert "'helper' is called but not defined" in found["undefined-function"]


def test_own_function_with_the_name_of_a_builtin(pocl):
    found = failure(pocl, kernel("*a = bit_reverse(*a);", "int bit_reverse(int x);"))
    assert list(found) == ["undefined-function"]


def test_builtin_that_fails_only_in_the_linker(machine):
    log = "<kernel>:1:1: warning: implicit declaration of function 'sub_group_elect' is invalid\n"
    log += "ptxas fatal   : Unresolved extern function 'sub_group_elect'\n"
    found = hints(machine.build(failing_fake(machine, log), status=1))
    assert list(found) == ["missing-extension"]


def test_binary_that_crashes_the_driver(pocl):
    pocl.run(pocl.write("k.cl", KERNEL), "-o", "k.bin")
    pocl.add_fake("fault clBuildProgram * abort")
    assert "foreign-binary" in hints(pocl.build("k.bin", "-d", "fake", status=4))


def test_foreign_binary(machine):
    machine.add_real(NOT_POCL)
    machine.add_real("pocl")
    machine.run(machine.write("k.cl", KERNEL), "-d", "pocl", "-o", "k.bin")
    assert "foreign-binary" in hints(machine.build("k.bin", "-d", NOT_POCL, status=1))
    machine.run("k.bin", "-d", "pocl")


def test_link_without_a_log(pocl):
    first, second = pocl.write("a.cl", KERNEL), pocl.write("b.cl", KERNEL)
    assert list(hints(pocl.build(first, second, "--link", status=1))) == ["no-link-log"]
    assert "redefinition of 'k'" in pocl.run(first, second, status=1).err


def test_quoted_directory(compiler):
    directory = CASES / "headers/inc"
    command = (HINTS / "quoted.cl", "--verbatim", "--options")
    built, found = attempt(compiler, *command, f'-I"{directory}"')
    if built and compiler.driver == "pocl":
        version = compiler.run("info", "--prop=driver_version", "--value").out
        assert not version.startswith("3."), "PoCL 3 keeps the quotes"
    if built:
        assert not found
    else:
        assert "this driver takes the quotes as part of the path" in found["header-not-found"]
        compiler.run(*command, f"-I{directory}")


def test_absent_header(compiler):
    compiler.write("inc/other.h", "")
    found = failure(compiler, '#include "gone.h" // a < b\n', "-I", "inc", "-I", "typo")
    assert "gone.h is not in ./, inc, typo (no such directory);" in found["header-not-found"]


@pytest.mark.parametrize("line, options", [("<near.h>", []), ('"near.h"', ["--verbatim"])])
def test_header_beside_the_file_that_is_not_searched(compiler, line, options):
    compiler.write("src/near.h", KERNEL)
    name = compiler.write("src/k.cl", f"#include {line}\n")
    built, found = attempt(compiler, name, *options)
    if built:
        assert not found and not options
    else:
        assert "near.h is in src/, where this #include does not look" in found["header-not-found"]
        compiler.run(name, *options, "-I", compiler.work / "src")


@pytest.mark.parametrize("name", ["<stdio.h>", '"math.h"'])
def test_header_of_the_c_library(compiler, name):
    _, found = attempt(compiler, compiler.write("k.cl", f"#include {name}\n"))
    advice = found.pop("header-not-found")
    assert f"leave out {name[1:-1]}" in advice and ("-I" not in advice or "yours" in advice)
    assert not found


NEEDS_DOUBLE = "error: use of type 'double' requires cl_khr_fp64 support"
# As rusticl fails where the whole C library is in its reach, as with gcc-multilib.
INSIDE_C_LIBRARY = f"""In file included from input.cl:1:
In file included from /usr/include/inttypes.h:27:
/usr/include/stdint.h:87:9: {NEEDS_DOUBLE}
/usr/include/stdint.h:90:9: {NEEDS_DOUBLE}
"""
INSIDE_OTHER_LIBRARY = f"""In file included from input.cl:1:
/usr/include/other/math.h:3:9: {NEEDS_DOUBLE}
"""


@pytest.mark.parametrize(
    "log, codes",
    [
        (INSIDE_C_LIBRARY, {"header-not-found"}),
        (f"{INSIDE_C_LIBRARY}input.cl:1:9: {NEEDS_DOUBLE}\n", {"header-not-found", "fp64"}),
        (INSIDE_OTHER_LIBRARY, {"fp64"}),
    ],
    ids=["alone", "beside-the-users", "other-library"],
)
def test_errors_inside_the_c_library_get_no_advice_of_their_own(machine, log, codes):
    found = hints(machine.build(failing_fake(machine, log), status=1))
    assert set(found) == codes
    named = re.findall(r"leave out (\S+)", " ".join(found.values()))
    assert named == ["inttypes.h"] * ("header-not-found" in codes)


def test_quoted_header_with_a_name_of_the_c_library_may_be_the_users(pocl):
    assert "-I" in failure(pocl, '#include "math.h"\n')["header-not-found"]
    assert "-I" not in failure(pocl, "#include <math.h>\n")["header-not-found"]


def test_header_in_a_searched_directory_gets_no_advice(machine):
    name = failing_fake(machine, "<source>:1:10: fatal error: 'there.h' file not found\n")
    machine.write("inc/there.h", "")
    assert hints(machine.build(name, "-I", "inc", status=1)) == {}


def test_quotes_in_a_macro_are_not_blamed_for_a_lost_directory(machine):
    name = failing_fake(machine, "<source>:1:10: fatal error: 'there.h' file not found\n")
    machine.write("inc/there.h", "")
    assert hints(machine.build(name, "--options", '-I inc -DNAME="inc"', status=1)) == {}


def test_drivers_own_header_gets_no_advice(machine):
    name = failing_fake(machine, "<built-in>:1:10: error: 'opencl-c-base.h' file not found\n")
    assert hints(machine.build(name, status=1)) == {}


def test_every_standard_that_is_offered_builds(compiler):
    _, found = attempt(compiler, compiler.write("k.cl", KERNEL), "-cl-std=CL2.9")
    offered = found["cl-std-unsupported"].split("it has ")[1].split(", ")
    assert "CL1.2" in offered
    for standard in offered:
        assert attempt(compiler, "k.cl", f"-cl-std={standard}") == (True, {})


@pytest.mark.parametrize("code", ["0x103d", "0x1030", "0x102f"])
def test_unknown_property_gives_no_hint(machine, code):
    log = "<source>:1:1: error: implicit declaration of function 'sub_group_elect'\n"
    name = failing_fake(machine, log, f"fault clGetDeviceInfo {code} error -30")
    assert hints(machine.build(name, "-cl-std=CL2.0", status=1)) == {}


def test_crash_on_a_stray_option(machine):
    machine.add_real("rusticl")
    result = machine.run(machine.write("k.cl", KERNEL), "--options", "stray", status=4)
    assert "the option string has 'stray'" in result.err


@pytest.mark.parametrize(
    "call, options", [("clCreateKernelsInProgram", '-DX="a"'), ("clBuildProgram", "-x clc++")]
)
def test_other_crash_is_not_blamed_on_options(machine, call, options):
    machine.add_fake(f"fault {call} * crash")
    build = machine.build(machine.write("k.cl", KERNEL), "--options", options, status=4)
    assert hints(build) == {}


def test_local_memory(real):
    count = properties(real)["CL_DEVICE_LOCAL_MEM_SIZE"] // 4

    def needing(ints):
        body = f"__local int t[{ints}]; t[*a] = 1; barrier(CLK_LOCAL_MEM_FENCE); *a = t[a[1]];"
        return attempt(real, real.write("k.cl", kernel(body)))[1]

    assert needing(count * 3 // 4) == {}
    said = needing(2 * count).get("local-memory", "")
    (build,) = real.report("kernels", "--resources", "k.cl")["builds"]
    counted = build["kernels"][0]["resources"]["local_mem_size"] is not None
    assert bool(re.match("kernel k needs .* of local memory", said)) == (
        counted or real.driver == "rusticl"
    )


def own_diagnostics(build):
    """Those that repeat a hint."""
    found = [d for d in build["diagnostics"] if "code" in d]
    return [(d["severity"], d["code"], d["file"], d["line"], d["column"]) for d in found]


def need_local_memory_figure(machine):
    if driver_release(machine) == 6:
        pytest.skip("PoCL 6 reports no local memory for any kernel")


def test_kernel_that_never_launches_is_a_warning(real):
    need_local_memory_figure(real)
    arguments = ("build", "never_launches.cl")
    said = real.run(*arguments, cwd=DEFAULTS).err
    assert "never_launches.cl:1:13: warning: kernel big needs " in said and "hint" not in said
    assert "64 MiB of local memory" in said and "| kernel void big(" in said
    said = real.run(*arguments, "-Werror", cwd=DEFAULTS, status=1).err
    assert "never_launches.cl:1:13: error: kernel big needs " in said
    silenced = real.build(DEFAULTS / "never_launches.cl", "-Werror", "-w")
    assert not silenced["diagnostics"] and list(hints(silenced)) == ["local-memory"]


WIDE = "__attribute__((reqd_work_group_size(1024, 1024, 1))) kernel void"


@pytest.mark.parametrize("command", ["build", "kernels"])
def test_each_kernel_that_never_launches_has_its_own_place(pocl, command):
    pocl.write("wide.h", f"\n{WIDE}\n  wide(int a) {{}}\n")
    made = f"#define MAKE(n) {WIDE} n(int a) {{}}\nMAKE(made)\n"
    pocl.write("k.cl", f'{KERNEL}#include "wide.h"\n{made}')
    (build,) = pocl.report(command, "k.cl", "-Werror", status=1)["builds"]
    assert own_diagnostics(build) == [
        ("error", "work-group-size", "wide.h", 3, 3),
        ("error", "work-group-size", None, None, None),
    ]


def test_listing_holds_used_local_memory_against_a_kernel(pocl):
    need_local_memory_figure(pocl)
    (build,) = pocl.report("kernels", DEFAULTS / "never_launches.cl", "-Werror", status=1)["builds"]
    assert list(hints(build)) == ["local-memory"]


def test_local_memory_at_the_limit_passes_werror(real):
    count = properties(real)["CL_DEVICE_LOCAL_MEM_SIZE"] // 4
    body = f"__local int t[{count}]; t[*a] = 1; barrier(CLK_LOCAL_MEM_FENCE); *a = t[a[1]];"
    assert attempt(real, real.write("k.cl", kernel(body)), "-Werror") == (True, {})


def test_memory_that_a_driver_withholds_is_unknown(machine):
    machine.add_real("clover")
    shown = machine.run("kernels", "--resources", DEFAULTS / "never_launches.cl").out
    assert "local unknown, private unknown" in shown


@pytest.mark.parametrize("target", ["cl1.2", "cl2.0", "cl3.0"])
def test_minimal_profile_has_no_group_limit(machine, target):
    machine.use_target(target)
    assert attempt(machine, requiring(machine, 64, 1), "-Werror") == (True, {})


def test_only_an_exact_target_fails_a_kernel_that_never_launches(machine):
    machine.use_target("nvidia")
    built, found = attempt(machine, requiring(machine, 2048, 1), "-Werror")
    assert built and list(found) == ["work-group-size"]
    machine.use_target("intel:pvc")
    machine.write("k.cl", "typedef image2d_t picture;\nkernel void k(picture p) {}\n")
    assert (
        "k.cl:2:13: error: kernel k takes an image" in machine.run("k.cl", "-Werror", status=1).err
    )


@pytest.mark.parametrize("driver", ["pocl", "pocl7", "rusticl"])
def test_kernel_named_like_a_builtin(machine, driver):
    machine.add_real(driver)
    build = machine.build(DEFAULTS / "rotate.cl")
    assert [k["name"] for k in build["kernels"]] == ["rotate"]
    if driver == "rusticl":
        assert hints(build) == {}
    else:
        assert "applications cannot create it" in hints(build)["renamed-kernel"]
        assert build["kernels"][0]["driver_name"] == "_cl_rotate"
    machine.run("run", DEFAULTS / "rotate.cl", "-k", "rotate", "-aa=0", "--expect", "a=1")


def test_only_the_drivers_prefix_is_removed(pocl):
    text = "/* PoCL calls it _cl_step. */\n"
    for value, name in enumerate(["step", "_cl_own", "mid"]):
        text += f"kernel void {name}(global int *a) {{ *a = {value}; }}\n"
    build = pocl.build(pocl.write("k.cl", text))
    found = [(k["name"], k["line"]) for k in build["kernels"]]
    assert found == [("_cl_own", 3), ("mid", 4), ("step", 2)] and len(build["hints"]) == 1
    pocl.add_real("rusticl")
    pocl.run("run", "k.cl", "-d", "all", "-k", "step", "-aa=7", "--expect", "a=0")


IMAGES = """#ifndef GUARDED
kernel void a(read_only TYPE picture, global int *o) { *o = get_image_width(picture); }
kernel void b(write_only image2d_t unused) {}
#endif
typedef struct { int width; } image_t;
kernel void c(image_t own, global int *o) { *o = own.width; }
"""


@pytest.mark.parametrize("command", ["build", "kernels"])
def test_image_on_a_target_without_images(machine, command):
    machine.use_target("intel:pvc")
    (build,) = machine.report(command, machine.write("k.cl", IMAGES), "-DTYPE=image2d_t")["builds"]
    assert re.fullmatch("kernel a takes an image .* of 1 more", hints(build)["no-images"])
    assert attempt(machine, "k.cl", "-DGUARDED") == (True, {})
    machine.use_target("intel:dg2")
    assert attempt(machine, "k.cl", "-DTYPE=image2d_t") == (True, {})


def test_image_on_a_device_without_images(machine):
    machine.add_real("intel_gpu")
    machine.env["ProductFamilyOverride"] = "pvc"
    machine.write("k.cl", "kernel void k(image2d_t picture) {}\n")
    built, found = attempt(machine, "k.cl")
    assert built and found["no-images"].startswith("kernel k takes an image")
    machine.write("k.cl", "#define PICTURE image2d_t\nkernel void k(PICTURE picture) {}\n")
    assert "k.cl:2:13: warning: kernel k takes an image" in machine.run("k.cl").err
    machine.write("k.cl", "#define image2d_t int\nkernel void k(image2d_t picture) {}\n")
    assert attempt(machine, "k.cl") == (True, {})


def test_unused_local_memory_is_not_held_against_a_listing(pocl):
    pocl.write("k.cl", kernel("__local int t[9999999]; if (min(1, 0)) *a = t[*a];"))
    assert hints(pocl.report("kernels", "k.cl")["builds"][0]) == {}


def test_local_memory_from_an_nvidia_log(machine):
    """The line is written from public reports of ptxas's message."""
    log = "ptxas error   : Entry function 'k' uses too much shared data (0x10000 bytes, 0xc000 max)"
    name = failing_fake(machine, log, "bytes 0x1023 00c0000000000000")
    said = machine.run(name, status=1).err
    assert "kernel k needs 64 KiB of local memory and the device has 48 KiB" in said


def requiring(machine, x, y):
    attribute = f"__attribute__((reqd_work_group_size({x}, {y}, 1)))"
    return machine.write("k.cl", kernel("*a = 1;", attribute))


def test_required_group_over_the_limit(compiler):
    found = properties(compiler)
    width = found["CL_DEVICE_MAX_WORK_ITEM_SIZES"][0]
    for x, y, limit in [(2 * width, 1, "in dimension 0"), (width, 4, "in a group")]:
        built, found = attempt(compiler, requiring(compiler, x, y))
        # A compiler that refuses the kernel has said so itself.
        assert built or compiler.driver not in ("pocl", "intel_gpu")
        if built:
            assert f"kernel k requires work-groups of {x}x{y}x1" in found["work-group-size"]
            assert f"{limit}, so OpenCL does not allow its launch" in found["work-group-size"]


def test_required_group_at_the_limit_has_no_hint(compiler):
    name = requiring(compiler, properties(compiler)["CL_DEVICE_MAX_WORK_GROUP_SIZE"], 1)
    assert attempt(compiler, name) == (True, {})


def test_required_group_at_the_limit_launches(real):
    (build,) = real.report("kernels", "--resources", requiring(real, 1, 1))["builds"]
    most = build["kernels"][0]["resources"]["work_group_size"]
    real.run("run", requiring(real, most, 1), "--global", most, "-aa=0", "--expect", "a=1")


def sizes(code, *values):
    return f"bytes {code} " + struct.pack(f"{len(values)}N", *values).hex()


@pytest.mark.parametrize(
    "amd, required, own_limit, obstacle",
    [
        (True, 1024, 1024, None),
        (True, 2048, 2048, "device allows 1024"),
        (True, 1024, 512, "kernel.* 512"),
        (False, 1024, 1024, "device allows 256"),
    ],
)
def test_group_limit_on_amd(machine, amd, required, own_limit, obstacle):
    machine.add_fake(
        "extensions " + ("cl_amd_device_attribute_query" if amd else ""),
        sizes("0x1004", 256),
        sizes("0x4031", 1024),
        sizes("0x1005", 4096, 4096, 4096),
        sizes("0x11b0", own_limit),
        sizes("0x11b1", required, 1, 1),
    )
    found = hints(machine.build(machine.write("k.cl", KERNEL)))
    launch = ("run", "k.cl", "--global", required, "-a0=int:1,2", "-a1=int:1,2")
    said = machine.run(*launch, status=2 if obstacle else 0).err
    if obstacle:
        assert re.search(obstacle, found["work-group-size"])
        assert re.search(f"--local asks.*{obstacle}", said)
    else:
        assert not found


def test_no_advice_on_the_standard_where_the_compiler_takes_it(machine):
    machine.add_real("rusticl")
    assert "CL2.0" not in abilities(machine)
    assert attempt(machine, machine.write("k.cl", KERNEL), "-cl-std=CL2.0") == (True, {})
    assert failure(machine, kernel("*a = typo;"), "-cl-std=CL2.0") == {}
    assert list(failure(machine, KERNEL, "-cl-std=CL2.0", "-cl-no-such")) == ["refused-option"]


ATOMICS = {
    "memory_order_release": "*a = memory_order_release;",
    "memory_order_acq_rel": "*a = memory_order_acq_rel;",
    "memory_scope_all_devices": "*a = memory_scope_all_devices;",
    "CLK_IMAGE_MEM_FENCE": "*a = CLK_IMAGE_MEM_FENCE;",
    "atomic_int": "*a = sizeof((atomic_int *)0);",
    "atomic_uint": "atomic_uint *p = 0;",
    "atomic_flag": "*a = sizeof(atomic_flag);",
    "atomic_size_t": "local atomic_size_t n;",
    "atomic_double": "global atomic_double *p = 0;",
}


@pytest.mark.parametrize("driver", ["rusticl", "intel_gpu"])
def test_names_of_the_atomics(machine, driver):
    machine.add_real(driver)
    has = abilities(machine)
    for name, body in ATOMICS.items():
        machine.write(f"d/{name}.cl", kernel(body))
    old = machine.report("build", "d", status=1)["builds"]
    new = machine.report("build", "d", "-cl-std=CL3.0", status=1)["builds"]
    for name, before, after in zip(sorted(ATOMICS), old, new, strict=True):
        said = hints(before)["newer-builtin"]
        assert f"'{name}'" in said and ("-cl-std=CL3.0" in said) == (after["status"] == "ok")
        lacking = set(re.findall(r"\w*cl_\w+", said))
        assert bool(lacking) == (after["status"] != "ok") and not lacking & has


@pytest.mark.parametrize("chip", ["tgllp", "skl", "dg2", "pvc"])
def test_out_of_resources_names_the_target_that_explains_it(machine, chip):
    machine.add_real("intel_gpu")
    machine.env["ProductFamilyOverride"] = chip
    path = DEFAULTS / "never_launches.cl"
    command = re.search("'(.*)'", hints(machine.build(path, status=1))["out-of-resources"])[1]
    assert command.endswith(f"--target intel:{chip}")
    assert "kernel big needs 64 MiB" in machine.run(*command.split(), path, status=1).err


def test_out_of_resources_elsewhere_is_not_sent_to_intel(machine):
    machine.add_fake("fault clBuildProgram * error -5")
    assert hints(machine.build(machine.write("k.cl", KERNEL), status=1)) == {}


def test_name_under_an_extension_that_the_device_lacks(machine):
    machine.use_target("nvidia")
    said = machine.run("conditional.cl", cwd=DEFAULTS, status=1).err
    assert "'WIDTH' is defined at line 2, under cl_intel_subgroups, which the device lacks" in said
    assert "-D missing" not in said


VENDORS = """#ifdef cl_one_vendor
#define ONE 1
#elif defined(cl_two_a) || defined(cl_two_b)
#define TWO 1
#endif
"""


@pytest.mark.parametrize(
    "before, said",
    [
        (
            '#include "vendors.h"\n#undef N\n#if ONE\n#define N 1\n#elif TWO\n#define N 2\n#endif',
            "at line 4, under ONE, which is defined at vendors.h:2, under cl_one_vendor, which the "
            "device lacks; and at line 6, under TWO, which is defined at vendors.h:4, under "
            "cl_two_a, which the device lacks, or cl_two_b, which the device lacks",
        ),
        (
            '#ifdef GIVEN\n#ifdef FAST\n#include "n.h"\n#endif\n#endif',
            "at n.h:1, under FAST, which no -D defines",
        ),
        ("#if GIVEN > 1\n#define N 1\n#endif", "at line 2, only if GIVEN > 1"),
        (
            "#ifdef cl_one_vendor\nconstant int N = 1;\n#endif",
            "at line 2, under cl_one_vendor, which the device lacks",
        ),
        ("#ifdef FAST\n#define N 1\n#endif\n#undef N", None),
        ("#ifdef FAST\n#define N(x) 1\n#else\n#define N(x) 2\n#endif", None),
        ("#ifdef FAST\nvoid f(int N) { int M = N; }\n#endif", None),
    ],
    ids="chain header comparison variable removed uncalled parameter".split(),
)
def test_conditional_definition(quick, before, said):
    quick.write("vendors.h", VENDORS)
    quick.write("n.h", "#define N 1\n")
    found = failure(quick, kernel("*a = N;", before), "-DGIVEN")
    assert found == ({"conditional-definition": f"'N' is defined {said}"} if said else {})


def test_name_in_each_branch_of_a_long_chain(quick):
    branches = "".join(f"#elif defined(P{i})\nconstant int page[] = {{{i}}};\n" for i in range(20))
    said = failure(quick, kernel("*a = *page;", f"#ifdef NONE\n{branches}#endif"))
    assert said["conditional-definition"].endswith("P2, which no -D defines; and in 17 more places")


def test_names_under_one_condition_share_a_hint(quick):
    before = "#ifdef FAST\n#define A 1\n#define B(x) x\ntypedef int T;\n#endif"
    source = kernel("*a = A; *a = B(1); T t; *a = LATE;", before)
    said = failure(quick, source + "#ifdef FAST\n#define LATE 1\n#endif\n")
    assert said["conditional-definition"].endswith("no -D defines; likewise 'B', 'T'")
    quick.run(quick.write("k.cl", source), "-DFAST", "-DLATE")


def test_ambiguous_call_with_doubles(pocl):
    result = pocl.run("ambiguous.cl", cwd=DEFAULTS, status=1)
    assert "error: call to 'fma' is ambiguous" in result.err and "note:" not in result.err
    assert (
        "hint: no overload of 'fma' takes exactly the arguments (double, float, double)"
        in result.err
    )


AMBIGUOUS = """#define LIMIT(x) max(x, count)
typedef uint number;
int limited(int value, number count) { return LIMIT(value) + max(value, 2) + max(max(1, 2), 3L); }
"""


@pytest.mark.parametrize("options", [[], ["--link"]])
def test_ambiguous_call_has_its_types_from_the_compiler(builder, options):
    builder.write("limit.h", AMBIGUOUS)
    files = builder.write("a.cl", KERNEL), builder.write("b.cl", '#include "limit.h"\n')
    build = builder.build(*files, *options, status=1)
    calls = re.findall(
        r"'max' takes exactly the arguments \((.*?)\)", hints(build)["ambiguous-call"]
    )
    assert calls == ["int, unsigned int", "int, long"]
    assert [(d["file"], d["line"]) for d in build["diagnostics"]] == [("limit.h", 3)] * 2
    assert "candidate" not in str(build["diagnostics"]) and "clprobe_" not in build["log"]


def test_own_overloads_stay_listed(machine):
    machine.add_real(NOT_POCL)
    own = "".join(f"__attribute__((overloadable)) int f({t} x);\n" for t in ["char", "long"])
    build = machine.build(machine.write("k.cl", kernel("*a = f(*a);", own)), status=1)
    assert sorted(note["line"] for note in build["diagnostics"][0]["notes"]) == [1, 2]
    assert "whose types are unknown" in hints(build)["ambiguous-call"]


def test_call_that_a_missing_precision_makes_ambiguous(machine):
    machine.use_target("cl1.2")
    assert list(failure(machine, kernel("*a = vload4(0, (global half *)a).x;"))) == ["fp16"]


@pytest.fixture(params=["nvidia", "cl2.0", "amd:gfx1030", "pocl7", "intel_gpu"])
def generic(machine, request):
    """A compiler with the generic address space, and the options that turn that on."""
    is_driver = request.param in ("pocl7", "intel_gpu")
    (machine.add_real if is_driver else machine.use_target)(request.param)
    machine.options = {"nvidia": [], "pocl7": [], "intel_gpu": ["-cl-std=CL3.0"]}.get(
        request.param, ["-cl-std=CL2.0"]
    )
    return machine


def test_array_parameter(generic):
    source = (DEFAULTS / "array_parameter.cl").read_text()
    said = failure(generic, source, *generic.options)["array-parameter"]
    assert "'block' is declared as an array" in said and "private memory; write a pointer" in said
    generic.run(generic.write("k.cl", source.replace("block[16]", "*block")), *generic.options)


def test_array_parameter_behind_a_macro(generic):
    callee = "void f(int first[2], int n,\n      {} int rows[][2]) {{}}\n"
    caller = "#define CALL f(own, min(1, 2), (int (*)[2])p)\nvoid g(int *p) { int own[2]; CALL; }\n"
    found = failure(generic, callee.format("") + caller + KERNEL, *generic.options)
    assert list(found) == ["array-parameter"] and "'rows'" in found["array-parameter"]
    assert failure(generic, callee.format("private") + caller + KERNEL, *generic.options) == {}


def test_array_parameter_behind_a_typedef(generic):
    source = "typedef uint big[10];\nvoid f(const big n) {}\nvoid g(uint *p) { f(p); }\n" + KERNEL
    assert (
        "'n' is declared as an array"
        in failure(generic, source, *generic.options)["array-parameter"]
    )
    generic.run(generic.write("k.cl", source.replace("big n", "uint *n")), *generic.options)


def test_array_parameter_is_not_cured_by_a_standard(compiler):
    source = kernel("*a = f(a);", "int f(int v[2]) { return *v; }")
    found = failure(compiler, source)
    assert list(found) == ["array-parameter"] and found["array-parameter"].endswith("it __global")
    compiler.run(compiler.write("k.cl", source.replace("(int v", "(__global int v")))


def refused(machine, options, *more):
    build = machine.build(DEFAULTS / "line.cl", "--options", options, *more, status=1)
    assert {hint["code"] for hint in build["hints"]} <= {"refused-option"}
    return sorted(re.match("with (.*), not even", hint["message"])[1] for hint in build["hints"])


def test_refused_option_on_a_driver_without_a_log(machine):
    machine.add_real("clover")
    assert refused(machine, "-cl-mad-enable -cl-nv-verbose") == ["-cl-nv-verbose"]
    machine.run(DEFAULTS / "line.cl", "--options", "-cl-mad-enable")


@pytest.mark.parametrize("more", [[], ["--link"]])
def test_each_refused_option_is_named(machine, more):
    machine.add_real("pocl")
    options = "-D A=1 -cl-first-slip -cl-mad-enable -w -cl-second-slip"
    assert refused(machine, options, *more) == ["-cl-first-slip", "-cl-second-slip"]


@pytest.mark.parametrize("fault", ["clBuildProgram *", "clBuildProgram __LINE__"])
def test_innocent_options_are_not_blamed(machine, fault):
    machine.add_fake(f"fault {fault} error -43")
    assert refused(machine, "-cl-mad-enable") == []


def test_crash_in_the_search_leaves_the_verdict(machine):
    machine.add_fake("fault clBuildProgram __LINE__ error -43", "fault clBuildProgram empty crash")
    report = machine.report("build", DEFAULTS / "line.cl", "-w", status=1)
    assert report["builds"][0]["error"] == "CL_INVALID_BUILD_OPTIONS"
    assert report["drivers"][0]["status"] == "ok"


def test_built_in_candidates_are_left_out_with_clang_14(clang):
    clang.env["CLPROBE_CLANG"] = need("clang-14")
    clang.write("k.cl", "#define TOP(x) max(x, 2L)\n" + kernel("*a = TOP(*a);"))
    (error,) = clang.build("k.cl", "--target=cl1.2", status=1)["diagnostics"]
    assert [note["message"] for note in error["notes"]] == ["expanded from macro 'TOP'"]
