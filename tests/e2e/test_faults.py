"""No driver can take clprobe down."""

import ctypes
import os
import resource
import signal
from pathlib import Path

import pytest
from harness import KERNEL, devices, driver_named, findings, skip_if_sanitized, wait_until

# Long enough for PoCL to start on a busy machine.
TIMEOUT = ("--timeout", "4")
UNITS = "CL_DEVICE_MAX_COMPUTE_UNITS"
ACTIONS = {
    "crash": ("crashed", "SIGSEGV"),
    "abort": ("crashed", "SIGABRT"),
    "exit 0": ("exited", "exit status 0"),
    "exit 3": ("exited", "exit status 3"),
    "hang": ("timed_out", "no answer in 4 s"),
}
STAGES = {
    "load *": "clGetPlatformIDs",
    "clIcdGetPlatformIDsKHR *": "clGetPlatformIDs",
    "clGetDeviceIDs *": "clGet",
    "clGetPlatformInfo 0x0903": "clGetPlatformInfo(CL_PLATFORM_VENDOR)",
    "clGetDeviceInfo 0x1002": f"clGetDeviceInfo({UNITS})",
}


def assert_pocl_is_whole(report):
    assert driver_named(report, "pocl")["status"] == "ok"
    (platform,) = [p for p in report["platforms"] if p["name"] == "Portable Computing Language"]
    assert len(platform["devices"][0]["properties"]) > 100


def fake_device(report):
    return next(p for p in report["platforms"] if p["name"] == "Fake Platform")["devices"][0]


@pytest.mark.parametrize("stage", STAGES)
@pytest.mark.parametrize("action", ACTIONS)
def test_fault_while_enumerating(pocl, stage, action):
    library = pocl.add_fake(f"fault {stage} {action}")
    report = pocl.report("info", *TIMEOUT, status=4)
    assert_pocl_is_whole(report)
    driver = driver_named(report, "fake")
    assert driver["status"] == ACTIONS[action][0] and ACTIONS[action][1] in driver["detail"]
    assert driver["library"] == str(library) and driver["call"].startswith(STAGES[stage])
    (finding,) = findings(report, "driver-hung" if action == "hang" else "driver-crashed")
    assert "fake.icd" in finding["message"] and driver["call"] in finding["message"]


@pytest.mark.parametrize(
    "args", [["list"], ["build", "k.cl"], ["smoke"], ["require", "fp64"]], ids=lambda a: a[0]
)
def test_every_command_survives(pocl, args):
    pocl.add_fake("fault load * crash")
    pocl.write("k.cl", KERNEL)
    result = pocl.run(*args, status=4)
    assert "0:0" in result.out and "fake.icd" in result.err
    assert "warning: fake.icd" in pocl.run(*args, "-d", "cpu").err


def test_unmatched_selector_beside_a_fault_is_a_fault(pocl):
    pocl.add_fake("fault load * crash")
    pocl.run("list", "-d", "gpu", status=4)
    pocl.run("list", "-d", "cpu", "-d", "fake", status=4)


@pytest.mark.parametrize("action", ["crash", "hang"])
def test_fault_in_one_property_costs_that_property(machine, action):
    machine.add_fake()
    healthy = fake_device(machine.report("info"))["properties"]
    machine.add_fake(f"fault clGetDeviceInfo 0x1002 {action}")
    device = fake_device(machine.report("info", "--timeout", "2", status=4))
    del healthy[UNITS]
    assert device["properties"] == healthy and "the driver" in device["errors"][UNITS]


def test_restarts_are_bounded(machine):
    machine.add_fake("devices 50", "fault clGetDeviceInfo * hang", machine.trace())
    report = machine.report("info", "--timeout", "1", status=4)
    assert len(devices(report)) == 50 and len(machine.calls("load")) <= 4


def test_build_restarts_are_bounded(machine):
    machine.add_fake("fault clBuildProgram * hang", machine.trace())
    for number in range(30):
        machine.write(f"{number}.cl", KERNEL)
    builds = machine.report("build", ".", "-j1", "--timeout", "1", status=4)["builds"]
    assert [build["status"] for build in builds] == ["timed_out"] * 30
    assert len(machine.calls("clBuildProgram")) == 3


def test_hundreds_of_devices(pocl):
    pocl.add_fake("devices 300", "fault clGetDeviceInfo 0x1002 crash", pocl.trace())
    report = pocl.report("info", status=4)
    assert_pocl_is_whole(report)
    assert [d["name"] for d in devices(report)].count("Fake Device") == 300
    assert len(pocl.calls("load")) == 3


def test_absurd_device_count(pocl):
    pocl.add_fake("devices 4000000000")
    report = pocl.report("list")
    assert "absurd count" in str([platform["errors"] for platform in report["platforms"]])


@pytest.mark.parametrize("entry", ["clGetDeviceIDs", "clGetDeviceInfo"])
def test_empty_dispatch_entry(pocl, entry):
    pocl.add_fake(f"empty {entry}")
    assert_pocl_is_whole(pocl.report("info", status=4))


def test_empty_build_entry(pocl):
    pocl.add_fake("empty clBuildProgram")
    builds = pocl.report(pocl.write("k.cl", KERNEL), status=4)["builds"]
    assert [(b["status"], b["call"]) for b in builds] == [
        ("ok", None),
        ("crashed", "clBuildProgram"),
    ]


def test_driver_output_stays_out_of_the_results(pocl):
    pocl.add_fake("fault load * print")
    report = pocl.report("info")
    assert_pocl_is_whole(report)
    assert "noise from the driver" in driver_named(report, "fake")["output"]
    assert "noise" not in pocl.run("list").out
    assert "\\x1b[2J{ noise" in pocl.run("list", "-v").err


@pytest.mark.parametrize("action, status", [("flood", "timed_out"), ("scribble", "crashed")])
def test_endless_output_and_garbled_messages(pocl, action, status):
    pocl.add_fake(f"fault load * {action}")
    report = pocl.report("info", *TIMEOUT, status=4)
    assert_pocl_is_whole(report)
    assert driver_named(report, "fake")["status"] == status


@pytest.mark.parametrize(
    "name, in_json, shown",
    [
        (b"no terminator", "no terminator", "no terminator"),
        (b"bad \xff\xc0\x80\0", "bad \ufffd\ufffd\ufffd", "bad \\xff\\xc0\\x80"),
        (b'\x1b[2J"\\\n\0', '\x1b[2J"\\\n', '\\x1b[2J"\\\\x0a'),
    ],
    ids=["unterminated", "invalid", "escapes"],
)
def test_hostile_strings(pocl, name, in_json, shown):
    pocl.add_fake(f"bytes 0x102b {name.hex()}")
    assert fake_device(pocl.report("list"))["name"] == in_json
    assert shown in pocl.run("list").out and "\x1b" not in pocl.run("info").out


@pytest.mark.parametrize(
    "line, name, reason",
    [
        ("size 0x102b 0xffffffffffff", "CL_DEVICE_NAME", "absurd size"),
        ("size 0x1002 0xffffffffffff", UNITS, "absurd size"),
        ("bytes 0x101f 01020304", "CL_DEVICE_GLOBAL_MEM_SIZE", "4 bytes, not 8"),
        ("bytes 0x1002 01", UNITS, "1 byte, not 4"),
        ("bytes 0x1005 010203", "CL_DEVICE_MAX_WORK_ITEM_SIZES", "not a multiple of 8"),
        ("bytes 0x1042 0102", "CL_DEVICE_PARENT_DEVICE", "no pointers"),
    ],
)
def test_wrong_sizes(pocl, line, name, reason):
    pocl.add_fake(line)
    device = fake_device(pocl.report("info"))
    assert reason in device["errors"][name] and name not in device["properties"]


@pytest.mark.parametrize("action", ["crash", "hang"])
def test_fault_while_unloading(pocl, action):
    pocl.add_fake("compute", f"fault unload * {action}")
    assert len(devices(pocl.report("list"))) == 2
    report = pocl.report("doctor", "-d", "fake", *TIMEOUT, status=1)
    assert driver_named(report, "fake")["call"] == "exit"


@pytest.mark.parametrize("action", ["crash", "exit 0", "hang"])
def test_fault_in_one_build_costs_that_file(machine, action):
    machine.add_fake(f"fault clBuildProgram bad.cl {action}")
    names = [machine.write(name, f"// {name}\n{KERNEL}") for name in ("a.cl", "bad.cl", "c.cl")]
    builds = machine.report("--each", *names, "-j1", "--timeout", "2", status=4)["builds"]
    fault = "timed_out" if action == "hang" else "crashed"
    assert [build["status"] for build in builds] == ["ok", fault, "ok"]


@pytest.mark.parametrize(
    "line, stage, status",
    [
        ("fault clCreateContext * error -6", "context", 1),
        ("fault clCreateCommandQueue * error -5", "queue", 1),
        ("fault clBuildProgram * error -11", "build", 1),
        ("fault clEnqueueNDRangeKernel * error -54", "launch", 1),
        ("fault clFinish * abort", "launch", 4),
        ("fault clEnqueueReadBuffer * error -5", "read", 1),
        ("compute 1", "compare", 1),
    ],
)
def test_smoke_names_the_stage(machine, line, stage, status):
    machine.add_fake(line)
    assert machine.report("smoke", status=status)["runs"][0]["stage"] == stage
    assert f"vecadd failed at the {stage} stage" in machine.run("smoke", status=status).out


def test_smoke_catches_a_driver_that_reports_success_and_computes_nothing(machine):
    machine.add_fake(machine.trace())
    runs = machine.report("smoke", status=1)["runs"]
    assert len(machine.calls("clEnqueueNDRangeKernel")) == 3
    assert [(run["status"], run["stage"]) for run in runs] == [("wrong_result", "compare")] * 3
    for run in runs:
        (mismatch,) = run["mismatches"]
        assert mismatch["count"] == mismatch["total"]


def test_smoke_checks_every_element_of_every_kernel(machine):
    machine.add_fake("compute 1")
    runs = machine.report("smoke", status=1)["runs"]
    assert [run["mismatches"][0]["count"] for run in runs] == [1, 1, 1]


def test_waiting_is_explained_on_a_terminal(machine):
    machine.add_fake("fault clGetDeviceInfo 0x102b hang")
    shown = machine.on_terminal("list", "--timeout", "4")
    assert "waiting for fake.icd in clGetDeviceInfo(CL_DEVICE_NAME)" in shown


def live_members(group):
    members = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, their_group = stat.read_text().rsplit(") ", 1)[1].split()[:3]
        except (OSError, IndexError):
            continue
        if int(their_group) == group and state != "Z":
            members.append(stat)
    return members


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_signals_leave_nothing_behind(machine, number):
    machine.add_fake("fault clBuildProgram * fork", machine.trace())
    machine.write("k.cl", KERNEL.encode("utf-16"))
    # A shell starts background jobs with SIGINT ignored.
    with machine.start(
        "k.cl", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        wait_until(lambda: machine.calls("clBuildProgram"))
        (worker,) = machine.calls("clBuildProgram")
        wait_until(lambda: len(live_members(worker)) == 2)
        assert list(machine.tmp.iterdir())
        process.send_signal(number)
        assert process.wait() == -number
    if number != signal.SIGKILL:
        assert not list(machine.tmp.iterdir())
    wait_until(lambda: not live_members(worker) and not list(machine.tmp.iterdir()))


def test_worker_has_its_own_group_in_our_session(machine):
    machine.add_fake("fault clBuildProgram * fork", machine.trace())
    with machine.start(machine.write("k.cl", KERNEL)) as process:
        wait_until(lambda: machine.calls("clBuildProgram"))
        (worker,) = machine.calls("clBuildProgram")
        wait_until(lambda: len(live_members(worker)) == 2)
        assert os.getsid(worker) == os.getsid(0)
        # Only a pipe can be opened again, as /dev/stderr.
        assert os.readlink(f"/proc/{worker}/fd/2").startswith("pipe:")
        os.kill(worker, signal.SIGSEGV)
        assert process.wait() == 4
    wait_until(lambda: not live_members(worker))


def block_child_signal():
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD])


def ignore_child_signal():
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)


@pytest.mark.parametrize("prepare", [block_child_signal, ignore_child_signal])
def test_children_are_seen_to_end_whatever_the_caller_did_to_their_signal(machine, prepare):
    machine.add_fake("fault load * crash")
    report = machine.report("list", status=4, preexec_fn=prepare)
    assert driver_named(report, "fake")["status"] == "crashed"
    words = ["-E", "^Sig(Blk|Ign)", "/proc/self/status"]
    alone = machine.run(*words, program="grep", preexec_fn=prepare).out
    assert machine.run("trace", "grep", *words, preexec_fn=prepare).out == alone


@pytest.mark.parametrize("closed", [[0], [0, 2], [0, 1, 2]], ids=str)
def test_closed_standard_streams(machine, closed):
    machine.add_fake()
    name = machine.write("k.cl", KERNEL)
    machine.run("build", "-q", name, preexec_fn=lambda: list(map(os.close, closed)))


@pytest.mark.parametrize("args", [["list"], ["trace", "true"]], ids=lambda a: a[0])
def test_every_limit_on_descriptors_is_met_or_explained(machine, args):
    skip_if_sanitized()
    machine.add_fake()
    for limit in range(4, 33):
        with machine.start(
            *args, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (limit, limit))
        ) as process:
            said = process.communicate()[1].decode()
        assert process.returncode == 0 or (
            process.returncode > 0 and "Too many open files" in said
        ), f"{limit}: {said}"
    assert process.returncode == 0
    wait_until(lambda: not list(machine.tmp.iterdir()))


def test_worker_that_cannot_be_reaped_does_not_block_the_exit(machine):
    """A traced process stays unreapable until its tracer looks, as one stuck in the kernel does."""
    seize, trace_exit = 0x4206, 0x40
    machine.add_fake("fault clBuildProgram * hang", machine.trace())
    with machine.start(machine.write("k.cl", KERNEL), "--timeout", "4") as process:
        wait_until(lambda: machine.calls("clBuildProgram"))
        (worker,) = machine.calls("clBuildProgram")
        if ctypes.CDLL(None).ptrace(seize, worker, None, ctypes.c_void_p(trace_exit)) != 0:
            pytest.skip("this system forbids ptrace")
        wait_until(lambda: process.poll() is not None)
        assert process.returncode == 4 and Path(f"/proc/{worker}").exists()
    os.waitpid(worker, 0)


@pytest.mark.parametrize(
    "line, reason",
    [
        ("computes", "no such directive"),
        ("fault clBuildPrograms * crash", "no such call"),
        ("fault load * crush", "no such action"),
        ("fault load crash", "no such action"),
        ("empty clFinish", "cannot be emptied"),
        ("text 0x102B Name", "write the code as 0x102b"),
    ],
)
def test_fake_refuses_a_line_that_it_would_not_act_on(machine, line, reason):
    with pytest.raises(ValueError, match=reason):
        machine.add_fake(line)
    Path(f"{machine.add_fake()}.conf").write_text(f"{line}\n")
    assert reason in driver_named(machine.report("list", status=4), "fake")["output"]
