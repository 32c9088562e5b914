"""How drivers are found and loaded, and what their faults leave behind."""

import os
import signal

import pytest
from harness import KERNEL, devices, findings, wait_until
from wine import PARTS, assert_nothing_is_left, windows_path


def platforms(report):
    """Each one's name, and the source and visibility of its driver."""
    drivers = [report["drivers"][platform["driver"]] for platform in report["platforms"]]
    return [(p["name"], d["source"], d["visible"]) for p, d in zip(report["platforms"], drivers)]


def named(machine, name, *script):
    return machine.make_fake(f"platform {name}", *script, name=name)


def test_every_place_is_read_and_in_the_loaders_order(machine):
    machine.register("key", named(machine, "key"))
    machine.register("off", named(machine, "off"), value=1)
    own = named(machine, "own")
    machine.add_adapter(0x10DE, "A", OpenCLDriverName=[windows_path(own), "ignored.dll"])
    machine.register("again", str(own).upper())
    parent = machine.add_adapter(0x1002, "B")
    machine.add_component(parent, OpenCLDriverName=windows_path(named(machine, "component")))
    machine.env["OCL_ICD_FILENAMES"] = f"{windows_path(named(machine, 'variable'))};"
    assert platforms(machine.report("list")) == [
        ("variable", "OCL_ICD_FILENAMES", True),
        ("own", "adapter", True),
        ("component", "adapter", True),
        ("key", "registry", True),
    ]


def test_driver_that_only_the_real_loader_shows_is_listed_and_builds(machine):
    machine.use_loader(machine.prefix.path / "drive_c/wine/opencl.dll")
    machine.offer_to_wine("pocl")
    machine.add_fake()
    assert platforms(machine.report("list")) == [
        ("Portable Computing Language", "loader", True),
        ("Fake Platform", "registry", False),
    ]
    assert machine.build(machine.write("k.cl", KERNEL), "-d", "0:0")["status"] == "ok"


def test_each_driver_is_alone_in_its_worker(machine):
    machine.add_fake("marks HERE", "platform first", name="first")
    machine.add_fake("fears HERE", "fault clBuildProgram afraid crash", name="second")
    builds = machine.report("build", machine.write("k.cl", KERNEL))["builds"]
    assert [build["status"] for build in builds] == ["ok", "ok"]


def test_driver_of_icd_2_with_an_empty_table(machine):
    machine.add_fake("icd2", "kernels 0")
    machine.use_loader(machine.make_fake("platform other", name="other"))
    build = machine.build(machine.write("k.cl", KERNEL), "-d", "Fake Platform")
    assert build["status"] == "ok"


@pytest.mark.parametrize(
    "fault, status, detail",
    [
        ("clIcdGetPlatformIDsKHR * crash", "crashed", "0xC0000005 (access violation)"),
        ("load * crash", "crashed", "0xC0000005 (access violation)"),
        ("clGetDeviceIDs * abort", "crashed", "0x40000015 (abort)"),
        ("clGetDeviceIDs * exit 3", "exited", "exit status 3"),
        ("clGetDeviceIDs * fork", "timed_out", "no answer in 4 s"),
    ],
)
def test_fault_costs_only_its_driver_and_leaves_nothing(machine, fault, status, detail):
    machine.add_fake(f"fault {fault}", "platform bad", name="bad")
    machine.add_fake("platform good", name="good")
    report = machine.report("build", machine.write("k.cl", KERNEL), "--timeout", 4, status=4)
    bad, good = report["drivers"]
    assert (bad["status"], bad["detail"], good["status"]) == (status, detail, "ok")
    assert [build["status"] for build in report["builds"]] == ["ok"]
    assert_nothing_is_left(machine)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_ctrl_c_or_a_kill_leaves_nothing(machine, number):
    """Wine turns SIGINT into Ctrl-C."""
    machine.add_fake("fault clBuildProgram * fork")
    with machine.start("build", machine.write("k.cl", KERNEL)) as process:
        wait_until(lambda: any("for /l" in line for line in machine.processes()))
        assert os.listdir(machine.tmp)
        process.send_signal(number)
        assert process.communicate() == (b"", b"")
    assert process.returncode == (0xC000013A & 0xFF if number == signal.SIGINT else -number)
    assert_nothing_is_left(machine)


def test_drivers_that_only_fail_together_fail_the_listing(machine):
    machine.add_fake("compute", "marks HERE", "platform first", name="first")
    machine.add_fake("compute", "fears HERE", "fault clGetDeviceIDs afraid crash", name="second")
    result = machine.run("list", status=4)
    assert len(result.out.splitlines()) == 2 and "through the loader" in result.err
    first, second = machine.report("doctor", status=1)["findings"]
    assert (first["code"], second["explained_by"]) == ("driver-conflict", "driver-conflict")


def test_it_starts_without_a_loader(machine):
    machine.use_loader(None)
    assert "OpenCL.dll: no such DLL" in machine.run("list", status=3).err
    assert "k(" in machine.run("kernels", "--scan", machine.write("k.cl", KERNEL)).out


def test_loader_in_the_working_directory_runs_only_if_it_is_named(machine):
    machine.use_loader(None)
    machine.add_fake()
    machine.write("OpenCL.dll", (PARTS / "OpenCL.dll").read_bytes())
    (finding,) = findings(machine.report("doctor", status=1), "no-loader")
    assert f"Z:{machine.work}/OpenCL.dll" in finding["advice"]
    assert len(devices(machine.report("list", "--loader", r".\OpenCL.dll"))) == 1
