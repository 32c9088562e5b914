"""Machines that doctor reads from a directory, with --root."""

import os
import subprocess

import pytest
from harness import BUILD, CLPROBE, Machine, findings

GPU = ("compute", "type 4")


def produces(code):
    """Marks a test, which then fails unless one of its reports has the finding."""
    return pytest.mark.produces(code)


def remedy(finding):
    return f"{finding['advice'] or ''} {finding['fix'] or ''}"


def pretend_full(machine, room, variable="TMPDIR"):
    """Lets no file in the variable's directory grow past `room`. Returns the program to run."""
    machine.env.update(
        LD_PRELOAD=str(BUILD / "tests/fake/libfulldisk.so"),
        FULL_DIRECTORY=os.path.realpath(machine.env[variable]),
        FULL_AT=str(room),
    )
    if "ASAN_OPTIONS" in machine.env:
        machine.env["ASAN_OPTIONS"] += ":verify_asan_link_order=0"
    return CLPROBE


def on_tmpfs(machine, variable, options, prepare="true"):
    """A clprobe that alone sees a tmpfs on the variable's directory; None if none may be mounted."""
    steps = f'mount -t tmpfs -o {options} x "{machine.env[variable]}" && {prepare} && exec "$@"'
    mount = f"unshare -rm sh -c '{steps}' sh"
    if subprocess.run(f"{mount} true", shell=True, env=machine.env, capture_output=True).returncode:
        return None
    program = machine.work / machine.write("run", f'#!/bin/sh\nexec {mount} "{CLPROBE}" "$@"')
    program.chmod(0o755)
    return program


def really_full(machine, room, variable="TMPDIR"):
    """Where mounting is not allowed, it is pretended too."""
    return on_tmpfs(machine, variable, f"size={room}") or pretend_full(machine, room, variable)


class Replay(Machine):
    """A machine whose /etc, /sys and /dev lie in a directory."""

    def __init__(self, directory):
        super().__init__(directory)
        self.root = directory / "root"
        self.vendors = self.root / "etc/OpenCL/vendors"
        self.vendors.mkdir(parents=True)
        del self.env["OCL_ICD_VENDORS"]
        self.put("etc/os-release", 'NAME="Debian GNU/Linux"\nID=debian\n')

    def put(self, path, content=""):
        path = self.root / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
        return path

    def add_pci_gpu(self, vendor, kernel_driver, address="0000:03:00.0"):
        directory = f"sys/bus/pci/devices/{address}"
        self.put(f"{directory}/class", "0x030000\n")
        self.put(f"{directory}/device", "0x1234\n")
        link = self.put(f"{directory}/vendor", f"{vendor}\n").parent / "driver"
        if kernel_driver:
            link.symlink_to(self.put(f"sys/bus/pci/drivers/{kernel_driver}/bind").parent)

    def doctor(self, *args, **options):
        return self.report("doctor", "--root", self.root, *args, **options)

    def finding(self, code, *args, **options):
        (finding,) = findings(self.doctor(*args, **options), code)
        assert finding["evidence"] and (
            finding["fix"] or finding["advice"] or finding.get("explained_by")
        )
        return finding

    def first(self, code, *args, never=(), status=1, **options):
        """The first finding, which must have this code. No finding may advise any of `never`."""
        found = self.doctor(*args, status=status, **options)["findings"]
        assert found[0]["code"] == code, found
        said = " ".join(map(remedy, found)).lower()
        assert [words for words in never if words.lower() in said] == [], said
        return found[0]

    def apply(self, finding, shell=("sh",), status=0):
        """Types the fix into a shell."""
        typed = f'sudo() {{ "$@"; }}\n{finding["fix"]}\nexit\n'
        self.run(*shell[1:], input=typed.encode(), program=shell[0], status=status)
