"""Workers that load their drivers without a loader, as they must on Windows."""

import pytest
from harness import BUILD, KERNEL, SOURCE, arities, devices, findings


@pytest.fixture(autouse=True)
def direct(machine):
    """A build through the loader would die in this layer."""
    machine.env.update(
        CLPROBE_LOAD_DIRECTLY="1",
        OPENCL_LAYERS=str(BUILD / "tests/fake/libuserlayer.so"),
        USER_LAYER_BREAKS="build",
    )


@pytest.mark.parametrize("driver", ["pocl", "pocl7", "rusticl", "oclgrind", "intel_cpu"])
def test_real_driver_builds_links_and_runs(machine, driver):
    machine.add_real(driver)
    assert arities(machine.build(machine.write("k.cl", KERNEL), "--link")) == {"k": 1}
    values = ["-a", "a=2", "-a", "x=iota:3", "-a", "y=fill:3:1", "--print", "y"]
    assert "y = 1 3 5" in machine.run("run", SOURCE / "data/examples/saxpy.cl", *values).out


def test_listing_is_the_loaders(three):
    directly = [(device["id"], device["name"]) for device in devices(three.report("list"))]
    del three.env["CLPROBE_LOAD_DIRECTLY"]
    assert directly == [(device["id"], device["name"]) for device in devices(three.report("list"))]


def test_doctor_finds_the_layer_that_its_workers_lack(machine):
    machine.add_fake("compute")
    (finding,) = findings(machine.report("doctor", status=1), "layer-broken")
    assert "libuserlayer.so" in finding["message"]
