"""What wakes --watch, besides a save of the file itself."""

import mmap
import os
import shutil
import signal
import struct
import time
from pathlib import Path

import pytest
from harness import KERNEL, QUICK, arities, findings, save, wait_until, watching


RUN = ["run", "k.cl", "--global", "1", "--print", "a"]
ADD_ONE = "__kernel void k(__global int *a) { a[0] += 1; }\n"


@pytest.fixture
def adder(machine):
    machine.add_real(QUICK)
    machine.write("k.cl", ADD_ONE)
    return machine


def named(name):
    return KERNEL.replace(" k(", f" {name}(")


def link(machine, name, target):
    """In one step, as a deployment does."""
    (machine.work / name).parent.mkdir(parents=True, exist_ok=True)
    (machine.work / ".link").symlink_to(target)
    os.rename(machine.work / ".link", machine.work / name)


def await_kernels(result, *names):
    """A change in several steps may be reported on the way, as a failure."""
    while True:
        builds = result()["builds"]
        if builds and all(build["status"] == "ok" for build in builds):
            assert [name for build in builds for name in arities(build)] == list(names)
            return


WAYS = {
    "file": ["top/now/a/b/k.cl"],
    "absolute": ["{work}/top/now/a/b/k.cl"],
    "dots": ["top/now/a/../a/b/k.cl"],
    "header": ["main.cl", "-I", "top/now/a"],
    "directory": ["top/now/a"],
}
each_way = pytest.mark.parametrize("way", WAYS)


def watching_way(machine, way):
    machine.write("main.cl", "#include <b/k.cl>\n")
    return watching(machine, *(word.format(work=machine.work) for word in WAYS[way]))


@each_way
def test_each_link_of_a_chain_is_followed(adder, way):
    for name in ("one", "two", "three", "four"):
        adder.write(f"store/{name}/now/a/b/k.cl", named(name))
    link(adder, "top", "links/middle")
    link(adder, "links/middle", adder.work / "others/last")
    link(adder, "others/last", "../store/one")
    with watching_way(adder, way) as result:
        await_kernels(result, "one")
        link(adder, "others/last", "../store/two")
        await_kernels(result, "two")
        link(adder, "links/middle", "../store/three")
        await_kernels(result, "three")
        link(adder, "top", "store/four")
        await_kernels(result, "four")
        adder.write("store/four/now/a/b/k.cl", named("edited"))
        await_kernels(result, "edited")


@each_way
def test_replaced_directory_is_followed(adder, way):
    adder.write("top/now/a/b/k.cl", named("one"))
    adder.write("next/now/a/b/k.cl", named("two"))
    with watching_way(adder, way) as result:
        await_kernels(result, "one")
        os.rename(adder.work / "top", adder.work / "old")
        os.rename(adder.work / "next", adder.work / "top")
        await_kernels(result, "two")
        shutil.rmtree(adder.work / "top")
        save(adder, "top/now/a/b/k.cl", named("three"))
        await_kernels(result, "three")


def test_link_that_leads_nowhere_is_followed_until_it_does(adder):
    link(adder, "main.cl", "a/next")
    link(adder, "a/next", "../main.cl")
    with watching(adder, "main.cl") as result:
        assert "levels of symbolic links" in findings(result(), "input-refused")[0]["message"]
        link(adder, "a/next", "../b/c/real.cl")
        assert "No such file" in findings(result(), "input-refused")[0]["message"]
        save(adder, "b/c/real.cl", named("found"))
        await_kernels(result, "found")


def test_directory_linked_into_a_tree_is_built(adder):
    adder.write("tree/a.cl", named("a"))
    adder.write("more/b.cl", named("b"))
    with watching(adder, "tree") as result:
        await_kernels(result, "a")
        link(adder, "tree/more", "../more")
        await_kernels(result, "a", "b")
        (adder.work / "tree/more").unlink()
        await_kernels(result, "a")


def test_write_through_a_mapping_is_seen(adder):
    with watching(adder, adder.write("k.cl", named("a"))) as result:
        await_kernels(result, "a")
        with open(adder.work / "k.cl", "r+b") as file, mmap.mmap(file.fileno(), 0) as mapped:
            mapped[:] = named("b").encode()
        await_kernels(result, "b")


def test_save_is_seen_when_the_system_has_dropped_its_event(adder):
    room = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    noise = [adder.work / adder.write(name, "") for name in ("one", "two")]
    with watching(adder, adder.write("k.cl", named("a"))) as result:
        await_kernels(result, "a")
        wait_until(lambda: is_idle(result.pid))
        os.kill(result.pid, signal.SIGSTOP)
        for index in range(room + 1000):
            noise[index % 2].touch()
        adder.write("k.cl", named("b"))
        os.kill(result.pid, signal.SIGCONT)
        await_kernels(result, "b")


def test_worker_that_dies_between_saves_is_replaced(machine):
    machine.add_fake(machine.trace())
    with watching(machine, machine.write("k.cl", KERNEL)) as result:
        result()
        (worker,) = machine.calls("clBuildProgram")
        os.kill(worker, signal.SIGKILL)
        stat = Path(f"/proc/{worker}/stat")
        wait_until(lambda: not stat.exists() or ") Z " in stat.read_text())
        save(machine, "k.cl", named("b"))
        assert result()["builds"][0]["status"] == "ok"


def number(value):
    return struct.pack("i", value)


def is_idle(pid):
    status = Path(f"/proc/{pid}/status")
    before = status.read_text().split("voluntary_ctxt_switches", 1)[1]
    time.sleep(0.3)
    return status.read_text().endswith(before)


def outcome(report):
    (run,) = report["runs"]
    return run["status"], run["outputs"]["a"]


def test_data_files_run_the_kernel_again_without_a_build(adder):
    adder.write("want", number(2))
    with watching(adder, *RUN, "-a", "a=int:@data/in", "--expect", "a=@want") as result:
        first = result()
        assert not first["runs"]
        save(adder, "data/in", number(1))
        assert outcome(result()) == ("ok", [2])
        save(adder, "data/in", number(5))
        assert outcome(result()) == ("wrong_result", [6])
        save(adder, "want", number(6))
        last = result()
        assert outcome(last) == ("ok", [6]) and last["builds"] == first["builds"]


@pytest.mark.parametrize("saved", ["data", "./data", "link"])
def test_own_save_of_a_data_file_starts_no_round(adder, saved):
    adder.write("data", number(1))
    link(adder, "link", "data")
    with watching(adder, *RUN, "-a", "a=@data", "--save", f"a={saved}") as result:
        assert outcome(result()) == ("ok", [2])
        wait_until(lambda: is_idle(result.pid))
        save(adder, "data", number(100))
        assert outcome(result()) == ("ok", [101])
        save(adder, "k.cl", ADD_ONE.replace("1", "1000"))
        assert outcome(result()) == ("ok", [1101])


@pytest.mark.parametrize("name", ["-", "pipe"])
def test_data_from_a_stream_cannot_be_watched(adder, name):
    os.mkfifo(adder.work / "pipe")
    said = adder.run(*RUN, "--watch", "-a", f"a=@{name}", status=2).err
    assert f"--watch cannot follow @{name}" in said
