"""clprobe run, and what it shares with smoke."""

import re
import shlex

import numpy
import pytest
from harness import CASES, KERNEL, SOURCE, USUAL

BASICS = CASES / "basics"
VECADD = [BASICS / "vecadd.cl", "-a", "a=iota:10", "-a", "b=iota:10:0:2", "-a", "c=zeros:10"]
COPY = "__kernel void k(__global const T *in, __global T *out)"
COPY += "{ out[get_global_id(0)] = in[get_global_id(0)]; }"


def launch(machine, source, options, status=0):
    machine.write("k.cl", source)
    (run,) = machine.report("run", "k.cl", *shlex.split(options), status=status)["runs"]
    return run


def test_examples_of_the_manual(real):
    manual = (SOURCE / "doc/run.md").read_text().replace("\\\n", "")
    commands = re.findall(r"^\$ clprobe (run (?:vecadd|lowercase|hello)\.cl -k .*)", manual, re.M)
    shown = [real.run(*shlex.split(command), cwd=BASICS).out for command in commands]
    assert len(shown) == 3 and "c as expected" in shown[0]
    assert "out = hello opencl, i like u\n" in shown[1] and "hello over 4x4" in shown[2]


def test_wrong_expectation(real):
    shown = real.run("run", *VECADD, "--expect", "c=iota:10:0:4", status=1).out
    assert "9 of 10 elements of c differ" in shown and "c[1] is 3, not 4" in shown


@pytest.mark.parametrize("index, byte", [(4, 16), (-1, -1)])
def test_write_just_outside_a_buffer(real, index, byte):
    source = "__kernel void k(__global int *fine, __global int *a, int i) { a[i] = *fine; }"
    run = launch(real, source, f"--global 1 -a fine=0 -a a=zeros:4 -a i={index}", status=1)
    if real.driver == "oclgrind":
        assert run["status"] == "invalid_access"
        return
    assert run["status"] == "out_of_bounds"
    assert run["overruns"] == [{"argument": "a", "size": 16, "byte": byte}]


@pytest.mark.parametrize(
    "type_name, update",
    [
        ("float", "a[i] += 0.001f"),
        ("float", "a[i] = fmin(a[i], 255)"),
        ("double", "a[i] += 0.001"),
        ("double", "a[i] = fmin(a[i], 1)"),
        ("half", "vstore_half(vload_half(0, a + i) + 0.01f, 0, a + i)"),
        ("Pair", "a[i].x += 0.001f"),
        ("Pair", "a[i].y += 0.001f"),
        ("int", "a[i] = min(a[i], 1000000000)"),
        ("uchar", "a[i] = b[i]"),
    ],
)
@pytest.mark.parametrize("index", [3, -1])
def test_update_just_outside_a_buffer(pocl, type_name, update, index):
    source = "typedef struct { float x, y; } Pair;"
    source += f"__kernel void k(__global T *a, __global T *b, int i) {{ {update}; }}"
    options = f"-DT={type_name} --global 1 -a a=zeros:3 -a b=zeros:3 -a i={index}"
    (overrun,) = launch(pocl, source, options, status=1)["overruns"]
    assert (overrun["argument"], overrun["byte"] // (overrun["size"] // 3)) == ("a", index)


@pytest.mark.parametrize("option", ["--repeat 3", "--sweep"])
@pytest.mark.parametrize("when", ["calls == 0", "calls == 1", "1"])
def test_write_just_outside_in_any_repeat(pocl, option, when):
    source = "__global int calls = 0;"
    source += f"__kernel void k(__global int *a) {{ if ({when}) a[1] = 7; calls++; }}"
    # PoCL has such variables either as a feature of 3.0, or in 2.0.
    is_feature = "__opencl_c_program_scope_global_variables" in pocl.run("info", "--json").out
    run = launch(
        pocl, source, f"-cl-std=CL{3 if is_feature else 2}.0 -a a=zeros:1 {option}", status=1
    )
    assert run["overruns"] == [{"argument": "a", "size": 4, "byte": 4}]


def test_endless_kernel(pocl):
    source = "__kernel void k(volatile __global int *a) { while (!*a); }"
    run = launch(pocl, source, "--global 1 -a a=0 --timeout 10", status=4)
    assert (run["status"], run["stage"], run["call"]) == ("timed_out", "launch", "clFinish")


def test_crashing_kernel(pocl):
    run = launch(pocl, KERNEL, "--global 1 -a a=null", status=4)
    assert run["status"] == "crashed" and "SIGSEGV" in run["detail"]


def test_scalars_and_vectors_arrive_exactly(real):
    source = """__kernel void k(ulong big, long low, char c, short3 v, float2 f,
        __global ulong *u, __global long *s, __global float3 *t, __global half *h) {
        *u = big; s[0] = low; s[1] = c; s[2] = v.z;
        t[1] = t[0] + (float3)(f, vload_half(0, h)); vstore_half(0.25f, 1, h); }"""
    options = f"--global 1 -a big={2**64 - 1} -a low={-2**63} -a c=-128 -a v=1,2,-3 -a f=0.5,1e3"
    options += " -a u=0 -a s=zeros:3 -a t=iota:2 -a h=1.5,0 --print u --print s --print t --print 8"
    assert launch(real, source, options)["outputs"] == {
        "u": [2**64 - 1],
        "s": [-(2**63), -128, -3],
        "t": [0, 1, 2, 0.5, 1001, 3.5],
        "8": [1.5, 0.25],
    }


def test_local_constant_offset_and_three_dimensions(real):
    source = """__kernel void k(__global int *out, __constant int *base, __local int *shared) {
        shared[get_local_id(0)] = get_global_id(0);
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(2) * 2 + get_local_id(0)] = *base + shared[1 - get_local_id(0)]; }"""
    options = "--global 2x1x2 --local 2x1x1 --offset 5x0x0 -a out=zeros:4 -a base=100"
    run = launch(real, source, options + " -a shared=local:8 --print out")
    assert run["outputs"]["out"] == [106, 105, 106, 105]


def test_images_and_samplers(real):
    source = """__kernel void k(__read_only image2d_t in, __write_only image2d_t out, sampler_t s) {
        int2 at = (int2)(get_global_id(0), get_global_id(1));
        write_imagef(out, at, read_imagef(in, s, at + (int2)(1, 0))); }"""
    options = "-a in=image:2x3:iota:6 -a s=sampler:clamp_to_edge --save out=out.npy"
    assert launch(real, source, options)["global"] == [2, 3]
    pixels = numpy.arange(24, dtype="f4").reshape(3, 2, 4)
    assert numpy.array_equal(numpy.load(real.work / "out.npy"), pixels[:, [1, 1]])


@pytest.mark.parametrize("kind, size", [("1d", "4"), ("3d", "4x2x2"), ("2d_array", "4x2x2")])
def test_other_image_kinds(pocl, kind, size):
    place = "3" if kind == "1d" else "(int4)(3, 0, 0, 0)"
    source = f"__kernel void k(__read_only image{kind}_t in, __global uint *out)"
    source += f"{{ *out = read_imageui(in, {place}).x; }}"
    contents = f"iota:{4 if kind == '1d' else 16}"
    run = launch(pocl, source, f"-a in=uint4:image:{size}:{contents} -a out=0 --print out")
    assert run["outputs"]["out"] == [12]


def test_printf_shows_once_and_keeps_the_json_whole(real):
    source = '__kernel void k(int a) { printf("{%d\\n", a); }'
    assert launch(real, source, "--global 1 -a a=7 --repeat 2")["printed"] == "{7\n"
    assert real.run("run", "k.cl", "--global", "1", "-a", "a=7").out.startswith("{7\n")


def test_defaults_can_be_pasted(quick):
    quick.write(
        "k.cl",
        "__kernel void k(__global const float *in, __global float *out, int width, int height,"
        "float2 gain) { int i = get_global_id(1) * width + get_global_id(0); out[i] = in[i]; }",
    )
    first = quick.run("run", "k.cl", "--print", "out").out.splitlines()
    assert first[0] == (
        "Defaults: --global 16x16 -a in=random:65536 -a out=zeros:65536"
        " -a width=16 -a height=16 -a gain=1,1"
    )
    pasted = ["run", "k.cl", "--print", "out", *shlex.split(first[0])[1:]]
    assert quick.run(*pasted).out.splitlines()[0] == first[1]
    assert quick.run(*pasted, "--seed", "1").out.splitlines()[0] != first[1]
    assert "(65536 elements in all)" in " ".join(quick.on_terminal(*pasted).split())


def test_integer_defaults_follow_the_last_word_of_the_name(quick):
    run = launch(quick, "__kernel void k(int roi_wd, int roi_x, int n, int tile_size) {}", "")
    assert run["defaults"][3::2] == ["roi_wd=1024", "roi_x=0", "n=1024", "tile_size=1"]


def test_required_group_size_is_the_default(quick):
    source = KERNEL.replace("void", "__attribute__((reqd_work_group_size(3, 1, 1))) void")
    run = launch(quick, source, "")
    assert (run["global"], run["local"]) == ([1023], [3])


def test_group_size_must_be_the_required_one(real):
    source = KERNEL.replace("void", "__attribute__((reqd_work_group_size(4, 2, 1))) void")
    for size, local in [("8x8", "2x4"), ("8", "4"), ("8x8x2", "4x2x2")]:
        run = launch(real, source, f"-a a=0 --global {size} --local {local}", status=2)
        assert (run["status"], run["stage"], run["call"]) == ("failed", "check", None)
        assert run["detail"].endswith(f"work-groups of 4x2x1 (reqd_work_group_size), not {local}")
    assert launch(real, source, "-a a=0 --global 4x2 --local 4x2 --print a")["outputs"] == {
        "a": [1]
    }


@pytest.mark.parametrize(
    "name, dtype",
    [("float", "<f4"), ("float", ">f8"), ("ulong", "<u8"), ("char", "i1"), ("int", "<i8")],
)
def test_npy_round_trip(quick, name, dtype):
    array = numpy.arange(6).reshape(2, 3).astype(dtype)
    numpy.save(quick.work / "in.npy", array)
    launch(quick, COPY, f"-D T={name} -a in=@in.npy --expect out=@in.npy --save out=out.npy")
    assert numpy.load(quick.work / "out.npy").tolist() == list(range(6))


@pytest.mark.parametrize(
    "name, write, reason",
    [
        ("a.npz", numpy.savez, "an .npz archive"),
        ("a.dat", numpy.savez_compressed, "an .npz archive"),
        ("a.CSV", numpy.savetxt, "is text, not raw numbers"),
    ],
)
def test_formatted_file_is_not_read_as_raw_numbers(quick, name, write, reason):
    with open(quick.work / name, "wb") as file:
        write(file, numpy.arange(4, dtype="f4"))
    quick.write("k.cl", COPY)
    assert reason in quick.run("run", "k.cl", "-DT=float", f"-ain=@{name}", status=2).err


@pytest.mark.parametrize(
    "type_name, text",
    [
        ("float", "1.0 2.0 3.0\n"),
        ("float", "x,y\r\n-1e3,nan\r\n\n"),
        ("int", "[1, 2,\n 3\n]\n"),
        ("float", "1.25"),
        ("Pair", "1 2\n3 4\n"),
    ],
)
def test_text_of_numbers_is_raw_only_by_name(quick, type_name, text):
    source = "typedef struct { int a, b; } Pair; __kernel void k(__global T *x) {}"
    for name in ["d.raw", "d.BIN"]:
        launch(quick, source, f"-DT={type_name} -a x=@{quick.write(name, text.encode())}")
    quick.write("d.dat", text.encode())
    said = quick.run("run", "k.cl", f"-DT={type_name}", "-ax=@d.dat", status=2).err
    assert "d.dat is text, not raw numbers" in said


@pytest.mark.parametrize("content", [b"33333333", b"    ", b"ff&?33 A"])
def test_raw_numbers_may_be_printable(quick, content):
    launch(quick, COPY, f"-DT=float -a in=@{quick.write('d.dat', content)}")


def test_buffer_of_bytes_takes_a_text_file(quick):
    quick.write("a.csv", "1,2\n")
    launch(quick, COPY, "-D T=uchar -a in=@a.csv --expect out=49,44,50,10")


def test_structures_and_typedefs(quick):
    source = """typedef struct { int a; float b; } pair; typedef float real;
        __kernel void k(pair p, __global real *out) { *out = p.a + p.b; }"""
    quick.write("p.raw", numpy.array([(2, 0.5)], "i4,f4").tobytes())
    launch(quick, source, "--global 1 -a p=@p.raw -a out=float:0 --save out=out.raw")
    assert numpy.fromfile(quick.work / "out.raw", "f4").tolist() == [2.5]


def test_driver_without_signatures(machine):
    machine.add_real("clover")
    said = machine.run("run", BASICS / "vecadd.cl", status=2).err
    assert "the driver gives no signature" in said and "-a 2=TYPE:VALUE" in said
    values = ["-a0=float:1,2", "-a1=float:iota:2", "-a2=float:zeros:2", "--expect=2=1,3"]
    machine.run("run", BASICS / "vecadd.cl", *values)


def test_nan_never_passes_as_a_number(quick):
    options = "-D T=float -a in=nan,inf,-inf,1 --print out --expect out="
    run = launch(quick, COPY, options + "0,1e38,-inf,nan --tolerance 1e9", status=1)
    assert run["outputs"]["out"] == ["NaN", "Infinity", "-Infinity", 1]
    assert [d["index"] for d in run["mismatches"][0]["first"]] == [0, 1, 3]
    launch(quick, COPY, options + "nan,inf,-inf,1.01 --tolerance 0.02")


def test_devices_are_compared(three):
    three.write("k.cl", "#ifdef cl_khr_fp64\n#define X 1\n#else\n#define X 2\n#endif\n")
    three.write("l.cl", KERNEL.replace("1", "X"))
    shown = three.run("run", "k.cl", "l.cl", "-d", "all", "-a", "a=0", status=1).out
    assert shown.count("agrees with 0:0") == len(USUAL) - 2
    assert "1 of 1 elements of a differ from device 0:0" in shown and "a[0] is 2, not 1" in shown


def test_repeat_restores_the_inputs(pocl):
    run = launch(pocl, KERNEL.replace("=", "+="), "-a a=5 --repeat 4 --print a")
    assert run["outputs"]["a"] == [6] and run["repeats"] == 4
    assert run["min_kernel_seconds"] <= run["kernel_seconds"]


@pytest.mark.parametrize(
    "options, message",
    [
        ("-k vecad", "did you mean 'vecadd'"),
        ("-a ouput=1", "did you mean 'output'"),
        ("-a 9=1", "no parameter '9'"),
        ("-a small=256", "256 is out of range for uchar"),
        ("-a small=-1", "out of range"),
        ("-a small=1.5", "not a whole number"),
        ("-a small=1,2", "wrong count"),
        ("-a small=int:1", "wrong type"),
        ("-a small=1 -a small=2", "given twice"),
        ("-a output=1,2,3", "wrong count"),
        ("-a output=zeros:1024G", "more than the device can allocate"),
        ("-a output=zeros:0", "at least one element"),
        ("-a output=local:4", "takes a buffer"),
        ("-a output=zero:4", "is no value"),
        ("-a output=@cut.npy", "header promises"),
        ("-a output=@absent", "cannot read absent"),
        ("-a output=zeros:2 --expect output=zeros:3", "wrong count"),
        ("--print small", "only a buffer or an image"),
        ("--global 1 --save output=absent/x.npy", "cannot write absent/x.npy"),
        ("--global 10 --local 4", "not a multiple of the local size"),
        ("--global 65536 --local 65536", "the device allows"),
        ("--global 256x256 --local 256x256", "65536 work-items in a work-group"),
        ("--global 4x4 --local 2", "--local has 1 dimension"),
        ("--global 0", "one to three sizes"),
        ("-a shared=local:1G", "(CL_DEVICE_LOCAL_MEM_SIZE)"),
    ],
    ids=lambda value: value if value.startswith("-") else "",
)
def test_bad_values(quick, options, message):
    quick.write(
        "k.cl", "__kernel void vecadd(uchar small, global int2 *output, local int *shared){}"
    )
    numpy.save(quick.work / "whole.npy", numpy.arange(8))
    quick.write("cut.npy", (quick.work / "whole.npy").read_bytes()[:-1])
    assert message in quick.run("run", "k.cl", *options.split(), status=2).err


def test_several_kernels_need_a_choice(quick):
    said = quick.run("run", BASICS / "generated_names.cl", status=2).err
    assert "choose a kernel with -k; the program has fill_float, fill_int, fill_uchar" in said


@pytest.mark.parametrize("size", [1, 4096, 3000001])
def test_smoke_size(pocl, size):
    run = pocl.report("smoke", "--size", size)["runs"][0]
    assert run["size"] == size
    assert run["gigabytes_per_second"] == pytest.approx(12e-9 * size / run["kernel_seconds"], 1e-2)


def test_smoke_size_beyond_the_device(machine):
    machine.add_fake("compute", f"bytes 0x1010 {(4096).to_bytes(8, 'little').hex()}")
    assert "can allocate; the most is 1024" in machine.run("smoke", "--size=1025", status=2).err


def test_smoke_follows_only_a_good_build(quick):
    assert len(quick.report(quick.write("k.cl", KERNEL), "--smoke")["runs"]) == 3
    assert quick.report(quick.write("k.cl", "broken"), "--smoke", status=1)["runs"] == []


def test_smoke_is_not_answered_from_a_cache(pocl):
    cache = pocl.directory / "home/.cache/pocl"
    pocl.run("smoke")
    programs = len(list(cache.rglob("program.bc")))
    pocl.run("smoke")
    assert len(list(cache.rglob("program.bc"))) == 2 * programs > 0
