"""Failed calls are named, counted and explained, and the application notices nothing."""

import re

import pytest
from conftest import REAL_DRIVERS
from harness import BUILD, BUILDER, KERNEL, PATIENCE, extra_drivers, need
from test_trace_loaders import use_loader

BLUNDERER = BUILD / "tests/hosts/blunderer"
READY = "kernel:scale arguments"
# Some drivers let a transfer run past the end, so the buffer lies inside a larger one.
PADDED = "buffer:65536 sub_buffer:0,4096"
BEYOND = "goes beyond the end of the"
NULL = "is NULL; the call that should have given it may have failed"
# Added where the device has another way to set an argument, as PoCL 6 has.
UNLESS_UNIFIED = "( with clSetKernelArg; .* cl_intel_unified_shared_memory cannot be seen)?"
FACTOR = r"argument 1( \(float factor\))?"

# The steps, a pattern for the last one's hint, and the drivers that accept that step or crash on it.
MISTAKES = [
    (
        "kernel:scale buffer_argument launch:1,4",
        rf"{FACTOR} and argument 2.* have not been set{UNLESS_UNIFIED}$",
        "",
    ),
    (
        "kernel:scale buffer_argument no_value:2,4 value:1,8 launch:1,4",
        rf"{FACTOR} has not been set{UNLESS_UNIFIED}$",
        "",
    ),
    (f"{READY} launch_with_wild_sizes", "work_dim is 0", ""),
    (
        f"{READY} launch:1,10,4",
        "the global size 10 is not a multiple of the local size 4 in dimension 0; round it up to 12",
        "",
    ),
    (
        f"{READY} launch:1,65536,65536",
        r"the local size is 65536 in dimension 0, and the device allows \d+ there",
        "",
    ),
    (
        f"{READY} launch:2,256,256,256",
        r"the local size 256x256 makes groups of 65536 work-items, and the device allows \d+",
        "rusticl",
    ),
    (
        "kernel:tiled value:0,4 launch:2,8,8,2",
        "the kernel requires the local size 4x2x1 .* given 8x2$",
        "",
    ),
    (
        "kernel:tiled value:0,4 launch:2,8,0,2",
        "the kernel requires .* given none$",
        "rusticl oclgrind",
    ),
    (
        "kernel:scale arguments:0x4000000 launch:1,4",
        r"the kernel needs 6710\d{4} bytes of local memory",
        "pocl rusticl",
    ),
    ("kernel:scael", "the program has no kernel 'scael'; did you mean 'scale'", ""),
    ("kernel:blur", "the program has no kernel 'blur'; it has scale, tiled$", ""),
    ("program kernel:scale", "the program has not been built", ""),
    ("program build:-Ddata=1 kernel:scale", "the program's build failed", ""),
    ("kernel:scale value:3,4", "the index is 3, and the kernel has 3 arguments", ""),
    (
        "kernel:scale value:1,8",
        f"{FACTOR} (takes 4 bytes, and was given 8|does not take the 8 bytes)",
        "",
    ),
    ("kernel:scale no_value:1,4", f"{FACTOR} was given NULL", "oclgrind"),
    ("kernel:scale kernel:tiled build:", "the program still has 2 kernels", "oclgrind"),
    (
        "kernel:scale retain_kernel release_kernel build_with_callback",
        "the program still has 1 kernel,",
        "oclgrind",
    ),
    ("program build_without_devices", "num_devices is 1, but device_list is NULL", ""),
    ("buffer:0", "the size is 0", ""),
    (
        "buffer:0x10000000000",
        r"the buffer takes 1099511627776 bytes \(1 TiB\), and the largest .* is \d+ bytes",
        "oclgrind",
    ),
    ("buffer:-4", r"the size is \d+, which is -4 as a signed number", ""),
    ("buffer:4,0,1", "host_ptr is given, but the flags have neither", ""),
    ("buffer:4,32", "host_ptr is NULL, but the flags have CL_MEM_COPY_HOST_PTR$", ""),
    ("buffer:4,6", "CL_MEM_WRITE_ONLY and CL_MEM_READ_ONLY exclude each other", "oclgrind"),
    ("sub_buffer:1,4", r"the origin 1 is not a multiple of \d+ bytes", "rusticl oclgrind"),
    ("sub_buffer:0,4097", f"a size of 4097 at offset 0 {BEYOND} buffer, which has 4096 bytes", ""),
    ("sub_buffer:0,0", "the region's size is 0", ""),
    ("sub_buffer:0,8 sub_buffer:0,4", "the buffer is itself a sub-buffer", ""),
    ("image:0,8", "the image's width is 0", ""),
    ("image:8,1000000", r"the image's height is 1000000, and the device allows \d+", "oclgrind"),
    ("image:8,8,0x10BF", "the device lacks the format CL_sRGB with CL_FLOAT .* has .*CL_RGBA", ""),
    (
        f"{PADDED} read:4000,100",
        f"a size of 100 at offset 4000 {BEYOND} buffer, which has 4096 bytes",
        "",
    ),
    (f"{PADDED} write:0,4097", f"a size of 4097 at offset 0 {BEYOND} buffer", ""),
    (f"{PADDED} copy:0,4090,8", f"a size of 8 at offset 4090 {BEYOND} destination", ""),
    (f"{PADDED} copy:4090,0,8", f"a size of 8 at offset 4090 {BEYOND} source", "pocl"),
    ("copy:0,4,8", "the 8 bytes at offset 0 overlap those at offset 4", ""),
    (f"{PADDED} map:4096,1", f"a size of 1 at offset 4096 {BEYOND} buffer", ""),
    ("fill:0,12,3", "the pattern's size is 3", "oclgrind"),
    ("fill:2,8,4", "the offset 2 and the size 8 must be multiples of the pattern's size, 4", ""),
    ("read:0,4,1", "the pointer to the host's memory is NULL", ""),
    (f"{PADDED} read_rectangle:64,65,1", f"a size of 4160 at offset 0 {BEYOND} buffer", ""),
    ("read_rectangle:64,2,1,32", "the buffer's row pitch is 32, less than .* 64", "oclgrind"),
    ("image:8,8 read_image:8,9,1", "a region of 9 at 0 .* measures 8 in dimension 1", ""),
    ("image:8,8 read_image:8,8,0", r"region\[2\] is 0", "rusticl oclgrind"),
    ("buffer:4,512 read:0,4", "the memory object was created with CL_MEM_HOST_NO_ACCESS", ""),
    ("read_after:1,0", "the number of events to wait for is 1, but their list is NULL", "oclgrind"),
    ("read_after:1,1", f"event 0 of the wait list {NULL}", "oclgrind"),
    (
        "user_event fail_event wait",
        "event 0 of the wait list, a user event, ended with the status -7",
        "",
    ),
    (
        "write:0,4 profile",
        "the event's queue was created without CL_QUEUE_PROFILING_ENABLE",
        "rusticl oclgrind",
    ),
    ("user_event profile", "a user event has no times", ""),
    (
        "context buffer:4 read:0,4",
        "the memory object and the queue belong to different contexts",
        "oclgrind",
    ),
    (
        f"context {READY} launch:1,4",
        "the kernel and the queue belong to different contexts",
        "oclgrind nvidia",
    ),
    ("no_buffer read:0,4", f"the memory object {NULL}", ""),
    ("no_kernel launch:1,4", f"the kernel {NULL}", "pocl oclgrind"),
]


@pytest.fixture(autouse=True)
def shared_cache(machine, tmp_path_factory):
    machine.env["POCL_CACHE_DIR"] = str(tmp_path_factory.getbasetemp() / "pocl")


def trace(machine, steps):
    return machine.trace_run(BLUNDERER, *steps.split())


def hints(result):
    return [call["hint"] for call in result.report["calls"]]


def live(result):
    """What was shown before the summary, unwrapped."""
    return " ".join(re.split(r"clprobe: \d+ program", result.err)[0].split())


@pytest.mark.parametrize(
    "real, steps, hint",
    [
        pytest.param(driver, steps, hint, id=f"{driver}-{steps}")
        for steps, hint, unchecked in MISTAKES
        for driver in REAL_DRIVERS
        if driver not in unchecked.split()
    ],
    indirect=["real"],
)
def test_mistake_is_explained(real, steps, hint):
    with real.start(*steps.split(), program=BLUNDERER) as alone:
        out = alone.communicate(timeout=PATIENCE)[0].decode()
    if extra_drivers() and (alone.returncode or out.split()[-1] == "0"):
        pytest.skip("the driver does not check that")
    result = trace(real, steps)
    assert result.out == out
    status = int(out.split()[-1])
    call = result.report["calls"][-1]
    assert (call["code"], call["count"]) == (status, 1) and re.match(hint, call["hint"] or "")
    assert f"{call['error']} ({status}) {call['hint']}" in live(result)


@pytest.mark.parametrize(
    "step, hint",
    [
        (
            "value:0,4",
            "argument 0 (float* data) takes 8 bytes, the size of a cl_mem, and was given 4",
        ),
        ("value:1,8", "argument 1 (float factor) takes 4 bytes, and was given 8"),
        (
            "value:2,4",
            "argument 2 (int* scratch) is __local memory, so it takes a size and NULL for the value",
        ),
        ("no_value:2,0", "argument 2 (int* scratch) is __local memory, whose size cannot be 0"),
    ],
)
def test_arguments_are_named_where_the_driver_tells(pocl, step, hint):
    (call,) = trace(pocl, f"program build:-cl-kernel-arg-info kernel:scale {step}").report["calls"]
    assert (call["call"], call["kernel"], call["hint"]) == ("clSetKernelArg", "scale", hint)


@pytest.mark.parametrize("driver", ["pocl", "rusticl"])
@pytest.mark.parametrize(
    "steps, hint",
    [
        ([], "the program is compiled but not linked"),
        (["link_options", "-create-library", "link"], "the program is a library"),
    ],
    ids=["object", "library"],
)
def test_kernel_of_a_program_that_is_not_linked(machine, driver, steps, hint):
    machine.add_real(driver)
    result = machine.trace_run(BUILDER, "text", KERNEL, "compile", "", *steps, "launch", "0")
    (given,) = hints(result)
    assert given.startswith(hint)


def test_explained_under_a_loader_without_layers(real):
    use_loader(real, "cuda")
    first, second = hints(trace(real, f"{READY} launch:1,10,4 value:7,4"))
    assert "not a multiple of the local size 4" in first and "the index is 7" in second


def test_argument_set_through_an_extension_is_not_blamed(machine):
    machine.add_real("intel_gpu")
    steps = "program build:-cl-kernel-arg-info kernel:scale unified_pointer no_value:2,4 launch:1,4"
    (hint,) = hints(trace(machine, steps))
    assert hint.endswith("set through cl_intel_unified_shared_memory cannot be seen")
    (hint,) = hints(trace(machine, steps.replace("unified_pointer", "buffer_argument")))
    assert hint == "argument 1 (float factor) has not been set"


def test_null_handles(real):
    steps = "build: profile wait no_kernel value:0,4 no_queue finish no_context buffer:4"
    result = trace(real, steps)
    assert result.out == real.run(*steps.split(), program=BLUNDERER).out
    if real.driver == "nvidia" and not hints(result):
        pytest.skip("CUDA's loader refuses these itself, where no tracer sees it")
    nouns = [
        "the program",
        "the event",
        "event 0 of the wait list",
        "the kernel",
        "the queue",
        "the context",
    ]
    assert hints(result) == [f"{noun} {NULL}" for noun in nouns]


@pytest.mark.parametrize(
    "steps, hint",
    [
        ("release_buffer read:0,4", "the memory object has already been released"),
        ("release_buffer release_buffer", "the memory object has already been released"),
        ("kernel:scale release_kernel launch:1,4", "the kernel has already been released"),
        ("kernel:scale release_kernel value:0,4", "the kernel has already been released"),
        ("kernel:scale release_buffer buffer_argument", "object that has already been released"),
        ("kernel:scale buffer_itself", "was given a cl_mem itself, and needs the address of one"),
    ],
)
def test_stale_handles(machine, steps, hint):
    """Intel's driver turns these down. The others crash on most."""
    machine.add_real("intel_gpu")
    result = trace(machine, steps)
    assert result.out == machine.run(*steps.split(), program=BLUNDERER).out
    (given,) = hints(result)
    assert given.endswith(hint)


def test_released_kernel_is_not_asked_its_name(machine):
    machine.add_fake("fault clEnqueueNDRangeKernel * error -54")
    result = trace(machine, "kernel:k launch:1,10,4 release_kernel launch:1,10,4")
    assert [call["kernel"] for call in result.report["calls"]] == ["k", None]


@pytest.mark.parametrize(
    "steps, call, code",
    [
        ("read:0,4", "clEnqueueReadBuffer", -30),
        ("read:0,4", "clEnqueueReadBuffer", -38),
        ("read:0,4", "clEnqueueReadBuffer", -57),
        ("finish", "clFinish", -5),
        ("kernel:k launch:1,4 finish read:0,4", "clEnqueueReadBuffer", -5),
        ("kernel:k launch:1,4 read:0,4 finish", "clFinish", -36),
        ("kernel:k launch:1,8,4", "clEnqueueNDRangeKernel", -53),
        ("kernel:k launch:1,8,4", "clEnqueueNDRangeKernel", -54),
        ("buffer:4", "clCreateBuffer", -61),
        ("buffer:4", "clCreateBuffer", -37),
    ],
)
def test_good_values_are_not_blamed(machine, steps, call, code):
    machine.add_fake(f"fault {call} * error {code}")
    assert hints(trace(machine, steps)) == [None]


@pytest.mark.parametrize("code", [-5, -36, -9999])
@pytest.mark.parametrize(
    "step, call", [("finish", "clFinish"), ("read:0,4", "clEnqueueReadBuffer")]
)
def test_error_of_an_earlier_kernel(machine, step, call, code):
    machine.add_fake(f"fault {call} * error {code}")
    launches = "kernel:first launch:1,4 kernel:second launch:1,4"
    (hint,) = hints(trace(machine, f"{launches} {step}"))
    assert hint.endswith("out of bounds; the last on this queue was 'second'")
    (hint,) = hints(trace(machine, f"{launches} release_kernel kernel:third {step}"))
    assert hint.endswith("out of bounds; the last on this queue was 'second'")


def test_late_allocation_failure_counts_the_buffers(machine):
    machine.add_fake("fault clEnqueueNDRangeKernel * error -4")
    (hint,) = hints(trace(machine, "buffer:8192 buffer:100 release_buffer kernel:k launch:1,4"))
    assert hint.startswith("the process holds at least 12 KiB in 2 buffers")


def test_repeats_are_counted_and_shown_once(pocl):
    result = trace(pocl, "100000 read:4096,1")
    assert [call["count"] for call in result.report["calls"]] == [100000]
    assert live(result).count("clEnqueueReadBuffer") == 1
    assert "100000 x clEnqueueReadBuffer" in result.err and "the first time: a size" in result.err


@pytest.mark.parametrize(
    "steps, error",
    [
        ("program build:-cl-nonsense", "CL_INVALID_BUILD_OPTIONS"),
        ("binary", "CL_INVALID_BINARY"),
        ("kernel:scale build:", "CL_INVALID_OPERATION"),
    ],
)
def test_failed_build_call_is_shown_once(pocl, steps, error):
    result = trace(pocl, steps)
    assert [call["error"] for call in result.report["calls"]] == [error]
    assert len(re.findall(f"clprobe: cl\\w+(:| failed with) {error}", live(result))) == 1


def test_probing_is_no_failure(real):
    result = trace(real, "query:0x7777,8 query:0x102B,1 context_of_type:8 context_of_type:16")
    assert "0" not in result.out.split()[:2] and result.report["calls"] == []


@pytest.mark.parametrize("flags", [[], ["--all-props"]])
def test_clinfo_has_no_failed_calls(compiler, flags):
    assert compiler.trace_run(need("clinfo"), *flags).report["calls"] == []


def test_every_callback_gets_its_own_data(pocl):
    result = trace(pocl, "build_with_each_callback")
    assert result.out == "0\n"
    assert [(b["status"], b["count"]) for b in result.report["builds"]] == [("ok", 24)]


@pytest.mark.parametrize("calls_back", [True, False])
def test_builds_with_a_callback_leave_no_memory_behind(machine, calls_back):
    """PoCL refuses at once to build a program that has a kernel, and calls back all the same."""
    machine.add_real("pocl") if calls_back else machine.add_fake()
    steps = "kernel:scale 300 build_with_callback heap 1000 build_with_callback heap"
    _, _, before, _, after = map(int, trace(machine, steps).out.split())
    assert after - before < 8000


def test_wrong_call_is_not_blamed_on_its_binary(pocl):
    result = trace(pocl, "binary_without_devices")
    assert result.report["builds"] == []
    assert "CL_INVALID_VALUE (-30) num_devices is 1, but device_list is NULL" in live(result)
