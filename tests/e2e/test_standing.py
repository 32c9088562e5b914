"""What --watch leaves at the bottom of a terminal."""

import select

import pytest
from harness import KERNEL, PATIENCE, save
from screen import terminal

BROKEN = "\n#error no\n"


@pytest.mark.parametrize("quiet", [[], ["-q"]], ids=["plain", "quiet"])
def test_failures_stay_at_the_bottom_until_all_is_well_again(pocl, quiet):
    for name in ("a.cl", "b.cl"):
        pocl.write(name, KERNEL)
    pocl.write("clprobe.manifest", "a.cl -DN={1,2}\nb.cl\nb.cl --name huge --when type=custom\n")
    with terminal(pocl, 80, "build", "--watch", *quiet) as read:
        read(r"All is well: 3 builds ok, 1 skipped\n\Z")
        save(pocl, "a.cl", BROKEN)
        failing = r"Failing now:\n  a.cl -DN=1: at a.cl:2\n  a.cl -DN=2: at a.cl:2\n\Z"
        read(failing)
        save(pocl, "b.cl", "#warning careful\n" + KERNEL)
        read(failing)
        save(pocl, "a.cl", KERNEL)
        read(r"All is well again: 3 builds ok \(1 with warnings\), 1 skipped\n\Z")


def test_refusals_and_manifest_mistakes(machine):
    machine.add_fake()
    machine.write("k.cl", KERNEL)
    machine.write("clprobe.manifest", "k.cl --nonsense\n")
    with terminal(machine, 200, "build", "--watch", "-q") as read:
        read(r"Failing now:\n  clprobe.manifest:1: .*--nonsense.*\n\Z")
        save(machine, "clprobe.manifest", "k.cl\n")
        read(r"All is well again: 1 build ok\n\Z")
        save(machine, "k.cl", "int\0")
        read(r"Failing now:\n  .*k.cl.*\n\Z")
        save(machine, "k.cl", KERNEL)
        read(r"All is well again")
        save(machine, "clprobe.manifest", "k.cl --when fp16\n")
        read(r"Failing now:\n  nothing was built.*\(needs fp16\)\n\Z")


def test_long_list_is_cut(machine):
    machine.add_fake("fault clBuildProgram * error -11")
    machine.write("k.cl", KERNEL)
    machine.write("clprobe.manifest", "k.cl -DA={1,2,3} -DB={1,2,3,4}\n")
    with terminal(machine, 80, "build", "--watch") as read:
        read(r"Failing now:\n(  k.cl .*: CL_BUILD_PROGRAM_FAILURE\n){8}  and 4 more\n\Z")


def test_run(pocl):
    pocl.write("k.cl", KERNEL.replace("1", "2"))
    options = ["-k", "k", "-a", "a=0", "--expect", "a=1"]
    with terminal(pocl, 200, "run", "k.cl", "--watch", "-q", *options) as read:
        read(r"Failing now:\n  device 0:0: .*1 of 1 elements of a differ.*\n\Z")
        save(pocl, "k.cl", KERNEL.replace(" k(", " other("))
        read(r"Failing now:\n  .*no kernel.*\n\Z")
        save(pocl, "k.cl", BROKEN)
        read(r"Failing now:\n  k.cl: at k.cl:2\n\Z")
        save(pocl, "k.cl", KERNEL)
        read(r"All is well again: 1 build ok, 1 run ok\n\Z")


def test_output_that_cannot_be_written_is_not_well(machine):
    machine.add_fake()
    machine.write("k.cl", KERNEL)
    with terminal(machine, 80, "k.cl", "--watch", "--sarif", "/dev/full") as read:
        read(r"Failing now:\n  see the error above\n\Z")


def test_driver_that_crashed_before_any_build_is_not_well(machine):
    machine.add_fake()
    machine.add_fake("fault clGetDeviceIDs * crash", name="broken")
    with terminal(machine, 300, machine.write("k.cl", KERNEL), "--watch") as read:
        read(r"Failing now:\n  broken.icd .* crashed in clGetDeviceIDs.*\n\Z")


def test_pipe_gets_no_standing(machine):
    machine.add_fake()
    with machine.start(machine.write("k.cl", KERNEL), "--watch", "-q", bufsize=0) as process:
        try:
            for text in (KERNEL + "\n", KERNEL):
                assert select.select([process.stderr], [], [], PATIENCE)[0]
                assert process.stderr.readline().startswith(b"--- ")
                save(machine, "k.cl", text)
        finally:
            process.terminate()
