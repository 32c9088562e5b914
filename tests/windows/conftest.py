"""Fixtures for the tests under Wine. They share the harness of tests/e2e."""

import os
import sys
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
sys.path.append(str(SOURCE / "tests/e2e"))
os.environ.setdefault("CLPROBE_BUILD", str(SOURCE / "build-windows"))
pytest.register_assert_rewrite("harness", "wine")
pytest_plugins = ["tap"]

from wine import PARTS, Prefix, Windows


@pytest.fixture(scope="session")
def prefix():
    made = Prefix(PARTS / f"prefix-{os.getpid()}")
    yield made
    made.close()


@pytest.fixture
def machine(tmp_path, prefix):
    """A Windows machine with a loader, and without any driver."""
    return Windows(tmp_path, prefix)


@pytest.fixture
def pocl(machine):
    """PoCL, through the forwarding driver in the Vendors key."""
    machine.add_real("pocl")
    machine.driver = "pocl"
    return machine


@pytest.fixture
def real(pocl):
    """This and the next two are for the tests that are borrowed from tests/e2e."""
    return pocl


@pytest.fixture
def quick(pocl):
    return pocl


@pytest.fixture
def builder(pocl):
    return pocl
