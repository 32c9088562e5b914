"""Fixtures."""

import os

import pytest

pytest.register_assert_rewrite("harness", "plain_host", "replay", "screen")
pytest_plugins = ["tap"]

from harness import QUICK, USUAL, Machine, extra_drivers
from replay import Replay

REAL_DRIVERS = list(extra_drivers()) or ["pocl", "rusticl", "oclgrind"]
COMPILING_DRIVERS = list(extra_drivers()) or [*REAL_DRIVERS, "intel_gpu"]
# One of each kind.
TARGETS = [] if extra_drivers() else ["cl2.0", "amd:gfx1030", "intel:tgllp"]


@pytest.fixture
def machine(tmp_path):
    """A machine without any driver; tests add their own."""
    return Machine(tmp_path)


@pytest.fixture
def replay(tmp_path):
    return Replay(tmp_path)


@pytest.fixture
def pocl(machine):
    machine.add_real("pocl")
    return machine


@pytest.fixture(params=REAL_DRIVERS)
def real(machine, request):
    """Runs the test once on each real driver."""
    machine.add_real(request.param)
    machine.driver = request.param
    return machine


@pytest.fixture(params=COMPILING_DRIVERS)
def compiler(machine, request):
    """As `real`, for tests that launch nothing: Intel's simulated GPU takes part too."""
    machine.add_real(request.param)
    machine.driver = request.param
    return machine


@pytest.fixture(params=COMPILING_DRIVERS + TARGETS)
def builder(machine, request):
    """As `compiler`, for tests that only build or list: offline targets take part too."""
    (machine.use_target if request.param in TARGETS else machine.add_real)(request.param)
    machine.driver = request.param
    return machine


@pytest.fixture
def clang(machine):
    """For the targets that are clang; each command names its own."""
    machine.use_target("cl1.2")
    machine.target = None
    return machine


@pytest.fixture(params=["usual", "newest"])
def any_clang(clang, request):
    """Runs the test with the system's clang and with the one that CLPROBE_NEW_CLANG names."""
    if request.param == "newest":
        newest = os.environ.get("CLPROBE_NEW_CLANG")
        clang.env["CLPROBE_CLANG"] = newest or pytest.skip("CLPROBE_NEW_CLANG names no clang")
    return clang


@pytest.fixture
def quick(machine):
    """For what does not depend on the driver, the one that starts soonest."""
    machine.add_real(QUICK)
    return machine


@pytest.fixture
def three(machine):
    """The usual drivers together, which are only two without Oclgrind."""
    for name in USUAL:
        machine.add_real(name)
    return machine
