"""clprobe run with images, and with NumPy's arrays."""

import re
import shlex
import shutil

import numpy
import pytest
from harness import CASES, SOURCE

PIXEL = (CASES / "run/pixel.cl").read_text()
COPY_IMAGE = """__kernel void k(__read_only image2d_t in, __write_only image2d_t out) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, read_imagef(in, at)); }"""
CONJUGATE = """__kernel void k(__global const T *in, __global T *out) {
    out[get_global_id(0)] = in[get_global_id(0)] * (T)(1, -1); }"""
PHOTO = numpy.arange(0, 240, 10, dtype=numpy.uint8).reshape(2, 3, 4)


def launch(machine, source, options, status=0):
    machine.write("k.cl", source)
    (run,) = machine.report("run", "k.cl", *shlex.split(options), status=status)["runs"]
    return run


def save(machine, **arrays):
    for name, array in arrays.items():
        numpy.save(machine.work / f"{name}.npy", array)


def test_blur_of_the_manual(real, monkeypatch):
    manual = (SOURCE / "doc/run.md").read_text().partition("\n## Images")[2]
    shutil.copyfile(SOURCE / "data/examples/blur.cl", real.work / "blur.cl")
    monkeypatch.chdir(real.work)
    exec(re.search(r"```python\n(.*?)```", manual, re.S)[1], {})
    command = shlex.split(re.search(r"^\$ clprobe (.*)", manual, re.M)[1])
    shown = real.run(*command, "--save", "out=out.npy")
    assert "blur over 64x48" in shown.out and "out as expected" in shown.out
    assert "warning" not in shown.err
    saved, wanted = numpy.load("out.npy"), numpy.load("blurred.npy")
    assert (saved.shape, saved.dtype) == (wanted.shape, wanted.dtype)
    assert abs(saved.astype(int) - wanted).max() <= 1
    wanted[5, 7, 2] += 3
    numpy.save("blurred.npy", wanted)
    assert "1 of 12288" in real.run(*command, status=1).out


@pytest.mark.parametrize(
    "image, channels",
    [
        ("unorm8x4:image:1x1:255,0,0,255", [1, 0, 0, 1]),
        ("unorm16x4:image:1x1:65535,13107,0,0", [1, 0.2, 0, 0]),
    ],
)
def test_normalised_pixel(real, image, channels):
    run = launch(real, PIXEL, f"-a image={image} -a out=zeros:1 --print out")
    assert run["outputs"]["out"] == pytest.approx(channels) and run["warnings"] == []


@pytest.mark.parametrize(
    "image, channels",
    [
        ("snorm8x4:image:1x1:-127,0,127,0", [-1, 0, 1, 0]),
        ("snorm16x2:image:1x1:32767,-32767", [1, -1, 0, 1]),
        ("unorm8:image:1x1:51", [0.2, 0, 0, 1]),
    ],
)
def test_other_normalised_pixels(quick, image, channels):
    run = launch(quick, PIXEL, f"-a image={image} -a out=zeros:1 --print out")
    assert run["outputs"]["out"] == pytest.approx(channels)


@pytest.mark.parametrize(
    "spec, array, scale",
    [
        ("@a.npy", PHOTO, 255),
        ("image:@a.npy", PHOTO[..., :2].astype(numpy.uint16), 65535),
        ("unorm8x4:@a.npy", PHOTO.astype(int), 255),
        ("unorm8x4:image:@a.npy", PHOTO, 255),
        ("unorm8:@a.npy", PHOTO, 255),
        ("unorm8x4:image:3x2:@a.npy", PHOTO.reshape(6, 4), 255),
        ("image:3x2:@a.npy", PHOTO, 1),
        ("@a.npy", PHOTO[..., 0] / 7, 1),
        ("@a.npy", PHOTO[..., :1].astype(int), 1),
    ],
)
def test_array_gives_size_and_channels(quick, spec, array, scale):
    save(quick, a=array)
    run = launch(quick, COPY_IMAGE, f"-a in={spec} --save out=out.npy --save in=in.npy")
    assert run["global"] == [3, 2] and run["warnings"] == []
    pixels = array.reshape(2, 3, -1) / scale
    assert numpy.allclose(numpy.load(quick.work / "out.npy")[..., : pixels.shape[2]], pixels)
    assert numpy.load(quick.work / "in.npy").shape == array.shape


def test_integer_kernel_gets_integer_pixels(real):
    save(real, a=PHOTO)
    source = COPY_IMAGE.replace("imagef", "imageui")
    assert launch(real, source, "-a in=@a.npy --save out=out.npy")["warnings"] == []
    assert numpy.array_equal(numpy.load(real.work / "out.npy"), PHOTO)


@pytest.mark.parametrize(
    "options, reason",
    [
        ("-a in=image:2x3:@a.npy", "an image of 2x3 with 4 channels needs (3, 2, 4)"),
        ("-a out=image:2x3 --expect out=@a.npy", "needs (3, 2, 4)"),
        ("-a in=unorm8x2:@a.npy", "a pixel has 4 channels, and the type has 2"),
        ("-a in=@rgb.npy", "add a fourth"),
        ("-a in=image:@flat.npy", "(24,), and this image needs (height, width)"),
        ("-a in=@flat.npy", "takes image:WxH"),
        ("-a in=unorm8x4:@photo.png", "is a PNG image"),
        ("-a in=unorm8x3:image:1x1", "alone or with x2 or x4"),
        ("-a in=unorm8:image:1x1:0.5", "the integers that are stored"),
        ("--save out=out.npz", "writes no .npz"),
        ("--save out=out.png", "writes no .png"),
    ],
)
def test_refusals(quick, options, reason):
    save(quick, a=PHOTO, rgb=PHOTO[..., :3], flat=PHOTO.ravel())
    quick.write("photo.png", b"\x89PNG\r\n\x1a\n" + bytes(8))
    quick.write("k.cl", COPY_IMAGE)
    assert reason in " ".join(quick.run("run", "k.cl", *options.split(), status=2).err.split())
    assert not list(quick.work.glob("out.*"))


def test_refusal_and_its_advice(real):
    real.write("k.cl", PIXEL)
    options = ["run", "k.cl", "-a", "out=zeros:1", "--print", "out", "-a"]
    shown = real.run(*options, "image=uchar4:image:1x1:255,0,0,255", status=2)
    advice = re.search(r"error: .* only calls read_imagef .* such as (\w+)", shown.err)[1]
    shown = real.run(*options, f"image={advice}:image:1x1:255,0,0,255")
    assert "(1,0,0,1)" in shown.out and "warning" not in shown.err


def reader(body, before=""):
    return f"{before}\n__kernel void k(__read_only image2d_t in, __global float *o) {{\n{body}\n}}"


REAL, WHOLE = (f"*o += read_image{kind}(in, (int2)(0)).x;" for kind in ("f", "ui"))
HELPER = f"void helper(__read_only image2d_t in, __global float *o) {{ {WHOLE} }}"
USES = {
    "unrelated": (reader(REAL + "*o += get_image_width(in);", HELPER), "unorm8x4"),
    "signed": (reader(REAL.replace("imagef", "imagei")), "char4"),
    "written": (COPY_IMAGE.replace("in,", "a,").replace("out", "in"), "unorm8x4"),
    "comment": (reader(f"/* {REAL} */ {WHOLE}"), None),
    "both": (reader(f"if (*o > 5) {REAL} else {WHOLE}"), None),
    "helper": (reader(f"if (*o > 5) {REAL} else helper(in, o);", HELPER), None),
    "branch": (reader(f"#if 0\n{REAL}\n#endif"), None),
    "dropped": (reader(f"DEBUG({REAL})", "#define DEBUG(x)"), None),
    "renamed": (reader(REAL, "#undef read_imagef\n#define read_imagef read_imageui"), None),
    "macro": (reader(f"if (*o > 5) {REAL} else GET", f"#define GET {WHOLE}"), None),
    "generated": (
        f"#if 0{reader(REAL)}\n#endif\n#define NAME k" + reader(WHOLE).replace(" k(", " NAME("),
        None,
    ),
}


@pytest.mark.parametrize("name", USES)
def test_refusal_is_true_or_absent(pocl, name):
    source, advice = USES[name]
    options = "--global 1x1 -a in=uchar4:image:1x1"
    if advice:
        said = pocl.run("run", pocl.write("k.cl", source), *options.split(), status=2).err
        assert said.split()[-1] == advice
    else:
        assert launch(pocl, source, options)["warnings"] == []


def test_image_that_goes_to_a_function_is_warned_of(pocl):
    source = reader("helper(in, o);", HELPER)
    (warning,) = launch(pocl, source, "--global 1x1 -a in=float4:image:1x1")["warnings"]
    assert "the program only calls read_imageui" in warning and warning.endswith("uint4")


def test_unclear_use_needs_a_type(quick):
    save(quick, a=PHOTO)
    quick.write("k.cl", USES["both"][0])
    shown = " ".join(quick.run("run", "k.cl", "-a", "in=@a.npy", status=2).err.split())
    assert "unorm8x4:@FILE for reals" in shown and "uchar:@FILE for integers" in shown


def test_complex_round_trip(real):
    numbers = (numpy.arange(6) + 0.5j).reshape(2, 3)
    save(real, z=numbers, conjugates=numbers.conj())
    options = "-D T=float2 -a in=@z.npy --expect out=@conjugates.npy --save out=out.npy"
    launch(real, CONJUGATE, options)
    saved = numpy.load(real.work / "out.npy")
    assert saved.dtype == numpy.complex64 and numpy.array_equal(saved, numbers.conj())


def test_complex_doubles(quick):
    numbers = (numpy.arange(6) / 7 + 0.1j).reshape(2, 3)
    save(quick, z=numbers.astype(">c16"))
    launch(quick, CONJUGATE, "-D T=double2 -a in=@z.npy --save out=out.npy --save in=in.npy")
    assert numpy.array_equal(numpy.load(quick.work / "in.npy"), numbers)
    assert numpy.array_equal(numpy.load(quick.work / "out.npy"), numbers.conj().ravel())
    refused = quick.run("run", "k.cl", "-D", "T=int2", "-a", "in=@z.npy", status=2)
    assert "fits float2 or double2, not int2" in refused.err
