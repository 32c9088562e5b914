"""Real applications to record. Each function prepares one in a directory, and returns its command.

They need Debian's ffmpeg, python3-opencv and darktable.
"""

import re
import struct
import subprocess
import sys

import numpy

WIDTH, HEIGHT = 640, 480
FILTERS = "unsharp_opencl,avgblur_opencl=3,sobel_opencl,transpose_opencl"


def ffmpeg(directory, env):
    return [
        *("ffmpeg", "-init_hw_device", "opencl=o:0.0", "-filter_hw_device", "o", "-f", "lavfi"),
        *("-i", f"testsrc2=s={WIDTH}x{HEIGHT}:r=10:d=3", "-vf"),
        f"format=yuv420p,hwupload,{FILTERS},hwdownload,format=yuv420p",
        *("-f", "md5", "-"),
    ]


def waves(period):
    """A picture between -1 and 1, with a little noise."""
    y, x = numpy.mgrid[:HEIGHT, :WIDTH]
    noise = numpy.random.default_rng(period).normal(0, 0.03, x.shape)
    return (0.8 * numpy.sin(x / period) * numpy.cos(y / (40 - period)) + noise).clip(-1, 1)


def opencv(directory, env):
    env["OPENCV_OPENCL_DEVICE"] = ":CPU:"
    return [sys.executable, "-B", __file__]


def use_opencv():
    import cv2

    planes = [127 + 127 * waves(period) for period in (17, 26, 35)]
    colour = cv2.UMat(numpy.dstack(planes).astype(numpy.uint8))
    grey = cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY)
    real = cv2.multiply(grey, 1 / 255, dtype=cv2.CV_32F)
    size = (WIDTH, HEIGHT)
    moved = cv2.warpAffine(grey, numpy.float32([[1, 0, 2], [0, 1, 1]]), size)
    results = [
        cv2.cvtColor(colour, cv2.COLOR_BGR2HSV),
        cv2.cvtColor(colour, cv2.COLOR_BGR2Lab),
        cv2.GaussianBlur(grey, (7, 7), 1.5),
        cv2.GaussianBlur(real, (5, 5), 1.1),
        cv2.medianBlur(grey, 3),
        cv2.blur(real, (5, 5)),
        cv2.bilateralFilter(grey, 5, 30, 3),
        cv2.Sobel(grey, cv2.CV_16S, 1, 0),
        cv2.Laplacian(real, cv2.CV_32F),
        cv2.Canny(grey, 50, 150),
        cv2.equalizeHist(grey),
        cv2.dilate(grey, numpy.ones((3, 3), numpy.uint8)),
        cv2.resize(colour, (333, 222)),
        cv2.pyrDown(grey),
        cv2.warpAffine(grey, cv2.getRotationMatrix2D((320, 240), 17, 1), size),
        cv2.threshold(grey, 100, 255, cv2.THRESH_BINARY)[1],
        cv2.exp(real),
        cv2.sqrt(real),
        cv2.pow(real, 2.2),
        cv2.add(real, real),
        cv2.dft(real, flags=cv2.DFT_COMPLEX_OUTPUT),
        cv2.cornerHarris(grey, 3, 3, 0.04),
        cv2.transpose(grey),
        cv2.integral(grey),
        cv2.calcOpticalFlowFarneback(grey, moved, None, 0.5, 2, 13, 2, 5, 1.1, 0),
    ]
    print(cv2.minMaxLoc(real), cv2.sumElems(grey), [result.get().sum() for result in results])


def raw_photo():
    """A DNG with one uncompressed strip behind a Bayer filter."""
    pixels = (9000 + 9000 * waves(31)).astype("<u2").tobytes()

    def numbers(kind, code, *values):
        return kind, len(values), struct.pack(f"<{len(values)}{code}", *values)

    def fractions(kind, *values):
        return kind, len(values), b"".join(struct.pack("<ii", int(v * 100), 100) for v in values)

    longs = {254: 0, 256: WIDTH, 257: HEIGHT, 273: 8, 278: HEIGHT, 279: len(pixels), 50717: 20000}
    shorts = {258: 16, 259: 1, 262: 32803, 274: 1, 277: 1, 284: 1, 50778: 21}
    tags = {
        **{tag: numbers(4, "I", value) for tag, value in longs.items()},
        **{tag: numbers(3, "H", value) for tag, value in shorts.items()},
        **{tag: (2, 5, b"Test\0\0") for tag in (271, 272, 50708)},
        33421: numbers(3, "H", 2, 2),
        33422: numbers(1, "B", 0, 1, 1, 2),
        50706: numbers(1, "B", 1, 4, 0, 0),
        50721: fractions(10, 0.9, -0.3, -0.1, -0.4, 1.2, 0.2, -0.1, 0.2, 0.6),
        50728: fractions(5, 0.5, 1, 0.7),
    }
    start = 8 + len(pixels)
    table, values = struct.pack("<H", len(tags)), b""
    for tag, (kind, count, value) in sorted(tags.items()):
        if len(value) > 4:
            place = start + 2 + 12 * len(tags) + 4 + len(values)
            values, value = values + value, struct.pack("<I", place)
        table += struct.pack("<HHI4s", tag, kind, count, value)
    return b"II*\0" + struct.pack("<I", start) + pixels + table + bytes(4) + values


def darktable(directory, env):
    """A first run notes the device, which darktable turns off for being a CPU."""
    photo, settings = directory / "photo.dng", directory / "darktable"
    photo.write_bytes(raw_photo())
    command = ["darktable-cli", photo, directory / "photo.ppm", "--core", "--configdir", settings]
    command += ["--conf", "opencl=true", "--conf", "plugins/imageio/storage/disk/overwrite=1"]
    subprocess.run(command, env=env, capture_output=True, check=True)
    text = (settings / "darktablerc").read_text()
    line = re.search(r"(?m)^(cldevice_v4_[a-z0-9]+)=((?:\S+ ){7})1", text)
    text = text.replace(line[0], f"{line[1]}={line[2]}0")
    text = re.sub(r"(?m)^opencl_checksum=.*", "opencl_checksum=OFF", text)
    text += f"{line[1]}_building=-I/usr/share/darktable/kernels\n"
    (settings / "darktablerc").write_text(text)
    return command


if __name__ == "__main__":
    use_opencv()
