"""clprobe run where devices differ on the kernel, and with a project's options."""

import pytest
from harness import CASES, QUICK
from test_run import launch

CHECKS = CASES / "checks"


@pytest.fixture
def pair(machine):
    machine.add_real(QUICK)
    machine.add_real("rusticl")
    return machine


def on_both(machine, source, *args, status=0):
    machine.write("k.cl", source)
    options = ["-d", "all", "--options-on", "rusticl=-DOTHER"]
    return machine.report("run", "k.cl", *options, *args, status=status)["runs"]


def test_type_that_depends_on_doubles(pocl):
    pocl.add_real("rusticl")
    command = ["run", CHECKS / "real.cl", "--global=4", "-aout=zeros:4"]
    said = pocl.run(*command, "-d", "all", status=2).err
    assert "not the same on all devices" in said and "double*" in said and "float*" in said
    for device in ("0", "1"):
        pocl.run(*command, "-d", device, "--expect=out=fill:4:1.5")


@pytest.mark.parametrize(
    "one, other",
    [
        ("int a", "float a"),
        ("int a", "int a, int b"),
        ("int a, int b", "int b, int a"),
        ("global int *a", "local int *a"),
        ("read_only image2d_t a", "write_only image2d_t a"),
    ],
)
def test_signatures_that_differ(pair, one, other):
    pair.write("k.cl", f"kernel void k(\n#ifdef OTHER\n{other}\n#else\n{one}\n#endif\n) {{}}")
    said = pair.run("run", "k.cl", "-d", "all", "--options-on", "rusticl=-DOTHER", status=2).err
    assert "not the same on all devices" in said


def test_one_signature_in_each_driver_s_spelling(three):
    source = """struct s { int a; }; enum e { A };
        kernel void k(global unsigned int *a, const global struct s *restrict b, signed char c,
            unsigned long d, enum e f, local volatile unsigned short *g, constant float4 *h) { *a = 1; }"""
    runs = on_both(three, source, "--global=1")
    assert all(run["compared_with"] for run in runs[1:])


def test_each_device_gets_the_group_that_it_requires(pair):
    source = """
        #ifdef OTHER
        #define N 6
        #else
        #define N 4
        #endif
        kernel __attribute__((reqd_work_group_size(N, 1, 1))) void k(global int *a)
        { a[get_global_id(0)] = 1; }"""
    runs = on_both(pair, source)
    assert [(run["global"], run["local"]) for run in runs] == [([1020], [4]), ([1020], [6])]


def test_kernel_that_only_a_later_device_has(pair):
    source = "kernel void both() {}\n#ifdef OTHER\nkernel void late(int a) {}\n#endif\n"
    first, second = on_both(pair, source, "-k", "late", status=2)
    assert "has no kernel late" in first["detail"] and second["status"] == "ok"


def test_manifest_gives_the_options(real):
    real.write("project/inc/gain.h", "#define GAIN (2 * N)\n")
    real.write("project/k.cl", '#include "gain.h"\nkernel void k(global int *a) { *a = GAIN; }')
    real.write(
        "project/clprobe.manifest", "-I inc\nk.cl -DN=1 --name one\nk.cl -DN=4 --name four\n"
    )
    command = ["run", "--manifest", "project/clprobe.manifest", "--global=1"]
    real.run(*command, "--only", "four", "--expect=a=8")
    real.run("run", "--only=one", "--global=1", "--expect=a=2", cwd=real.work / "project")
    assert "without a closer --only, gives 2" in real.run(*command, status=2).err


def test_manifest_s_condition_can_skip_the_run(quick):
    quick.write("clprobe.manifest", "k.cl --when 'CL_DEVICE_MAX_COMPUTE_UNITS>100000'\n")
    assert launch(quick, "kernel void k() {}", "")["status"] == "ok"
    assert quick.report("run", status=3)["runs"] == []
