"""trace --profile says where the time went, and the application cannot tell."""

import json
from collections import Counter

import pytest
from harness import BUILDER, driver_release
from recordings import LAUNCHER, application, replay, statuses, words

COUNTER = ["text", "kernel void k(global int *a) { ++*a; }", "build", ""]
WORK = """
program = build("kernel void small(global int *x) {} kernel void large(global int *x) { x[get_global_id(0)]++; }")
x, host = buffer([0] * 4096, "i4"), numpy.zeros(4096, "i4")
other = cl.CommandQueue(context)
for _ in range(3):
    program.small(queue, (1,), None, x)
cl.enqueue_copy(queue, x, host)
program.large(other, (4096,), None, x).wait()
cl.enqueue_copy(queue, host[:100], x)
cl.enqueue_copy(queue, x, buffer([0] * 4096), byte_count=24)
cl.enqueue_copy(queue, host, image(numpy.zeros((4, 6, 4), "u1")), origin=(0, 0), region=(3, 2))
cl.enqueue_map_buffer(queue, x, cl.map_flags.READ, 0, 10, "i4")[0].base.release(queue)
queue.finish()
"""


def rows(result):
    return {(row["kind"], row["name"]): row for row in result.report["profile"]}


def timeline(machine):
    return json.loads((machine.work / "clprobe-trace/timeline.json").read_text())["traceEvents"]


def test_table_and_timeline(pocl):
    result = pocl.trace_run("--profile", *application(pocl, WORK))
    profile = rows(result)
    assert {
        key: (row["count"], row["bytes"]) for key, row in profile.items() if key[0] != "wait"
    } == {
        ("build", "program-1.cl"): (1, 0),
        ("kernel", "small"): (3, 0),
        ("kernel", "large"): (1, 0),
        ("transfer", "clEnqueueWriteBuffer"): (1, 16384),
        ("transfer", "clEnqueueReadBuffer"): (1, 400),
        ("transfer", "clEnqueueCopyBuffer"): (1, 24),
        ("transfer", "clEnqueueReadImage"): (1, 24),
        ("transfer", "clEnqueueMapBuffer"): (1, 40),
        ("transfer", "clEnqueueUnmapMemObject"): (1, 0),
    }
    assert {("wait", "clFinish"), ("wait", "clEnqueueReadBuffer")} <= profile.keys()
    seconds = [row["seconds"] for row in result.report["profile"]]
    assert seconds == sorted(seconds, reverse=True) and "Where the time went" in result.err

    events = timeline(pocl)
    bars = [event for event in events if event["ph"] == "X"]
    assert Counter((bar["cat"], bar["name"]) for bar in bars) == {
        k: r["count"] for k, r in profile.items()
    }
    tracks = {event["tid"]: event["args"]["name"] for event in events if event["ph"] == "M"}
    named = {bar["name"]: bar for bar in bars if bar["cat"] != "wait"}
    assert tracks[named["small"]["tid"]] != tracks[named["large"]["tid"]]
    assert named["program-1.cl"]["ts"] < named["small"]["ts"] < named["large"]["ts"]
    assert named["large"]["dur"] == pytest.approx(profile["kernel", "large"]["seconds"] * 1e6, 1e-4)


@pytest.mark.parametrize("driver", ["pocl", "pocl7", "intel_cpu"])
def test_application_sees_its_queues_and_events_as_they_were(machine, driver):
    machine.add_real(driver)
    plain = machine.run("inspect", program=LAUNCHER).out
    result = machine.trace_run("--profile", LAUNCHER, "inspect")
    assert result.out == plain and plain.count("profiling -7") == 4
    assert rows(result)["kernel", "grow"]["count"] == 6
    assert "untimed" not in rows(result)["kernel", "grow"]


def test_every_launch_of_every_process_counts_even_after_a_crash(pocl):
    steps = " ".join(f"'{step}'" for step in [BUILDER, *COUNTER, "launch", 40000])
    result = pocl.trace_run("--profile", "sh", "-c", f"{steps} & {steps} abort; wait")
    assert rows(result)["kernel", "k"]["count"] == 80000
    assert Counter(event["pid"] for event in timeline(pocl) if event["name"] == "k") == {
        1: 40000,
        2: 40000,
    }


def test_driver_without_a_clock_has_no_times(machine):
    machine.add_real("rusticl")
    if driver_release(machine) > 22:
        pytest.skip("this rusticl has a clock")
    result = machine.trace_run("--profile", BUILDER, *COUNTER, "launch", 4)
    row = rows(result)["kernel", "k"]
    assert (row["count"], row["seconds"]) == (4, None) and "unknown 4" in words(result.err)


def test_profile_beside_a_recording_has_only_the_applications_commands(pocl):
    result = pocl.trace_run("--profile", "--launches", LAUNCHER, "gated", 3)
    counts = {name: row["count"] for (kind, name), row in rows(result).items() if kind != "wait"}
    assert counts == {
        "program-1.cl": 1,
        "grow": 3,
        "clEnqueueReadBuffer": 2,
        "clEnqueueWriteBuffer": 1,
    }
    assert statuses(replay(pocl)) == ["same"] * 3
    assert "profile" not in pocl.trace_run(BUILDER).report
    assert not (pocl.work / "clprobe-trace/timeline.json").exists()
