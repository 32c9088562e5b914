"""Linked programs whose parts have options of their own, and an application's exact options."""

import pytest
from harness import KERNEL, arities, driver_release, places

USER = '#include "h.h"\nint helper(int);\nkernel void NAME(global int *a) { *a = helper(N); }\n'
HELPER = '#include "h.h"\nint NAME(int x) { return x ^ M; }\n'
PARTS = "--part user.cl -DNAME=k -I a --part helper.cl -DNAME=helper -I b"


def build(machine, line, *args, **options):
    machine.write("project/user.cl", USER)
    machine.write("project/helper.cl", HELPER)
    machine.write("project/a/h.h", "#define N 1\n")
    machine.write("project/b/h.h", "#define M 2\n")
    machine.write("project/k.cl", KERNEL)
    return machine.build("--manifest", machine.write("project/m", line), *args, **options)


def hints(build):
    return {hint["code"]: hint["message"] for hint in build["hints"]}


def test_each_part_has_its_own_options(builder):
    assert arities(build(builder, PARTS)) == {"k": 1}


def test_each_part_has_its_own_directory_and_embedded_headers(builder):
    line = "--part user.cl --directory a --options '-DNAME=k -I.'"
    assert arities(build(builder, f"{line} --part helper.cl --embed b -DNAME=helper")) == {"k": 1}


def test_failure_has_the_options_and_the_place_of_its_part(pocl):
    pocl.write("project/c/h.h", "#error here\n#define M 2\n")
    line = "-w --part user.cl -DNAME=k -I a --part helper.cl --directory c -DNAME=helper"
    failed = build(pocl, line, "-DLAST", status=1)
    assert failed["options"] == "-DNAME=helper -DLAST -w"
    assert places(failed["diagnostics"]) == [("project/c/h.h", 1, 2)]


def test_library_is_linked_first(pocl):
    assert arities(build(pocl, f"{PARTS} --library 1=-create-library")) == {"k": 1}
    failed = build(pocl, f"{PARTS} --library '1=-create-library -nonsense'", status=1)
    assert failed["link_options"] == "-create-library -nonsense"
    assert hints(failed)["refused-option"].startswith("with -nonsense, ")


@pytest.mark.parametrize("ending", ["--compile-only", "--link-options -create-library"])
def test_what_is_not_linked_may_lack_a_function(compiler, ending):
    assert build(compiler, f"user.cl -DNAME=k -I a {ending}")["kernels"] == []


@pytest.mark.parametrize("ending", ["--compile-only", "--link-options -own"])
def test_target_skips_what_it_cannot_judge(clang, ending):
    assert build(clang, f"k.cl {ending}", "--target=cl1.2", status=3)["status"] == "skipped"


def test_refused_link_option_is_named(pocl):
    options = "-cl-denorms-are-zero -cl-finite-math-only"
    name = pocl.write("k.cl", KERNEL)
    standard = "-cl-std=CL2.0" if driver_release(pocl) == 3 else "-cl-std=CL3.0"
    failed = pocl.build(name, standard, "--link-options", options, status=1)
    assert (failed["error"], failed["link_options"]) == ("CL_INVALID_LINKER_OPTIONS", options)
    assert hints(failed) == {
        "refused-option": "with -cl-finite-math-only, not even an empty kernel links here; "
        "leave it out of the link options"
    }


def test_exact_options_come_first_and_as_they_are(machine):
    machine.add_fake("platform one", name="one")
    machine.add_fake("platform two", name="two")
    machine.write("k.cl", KERNEL)
    machine.write("clprobe.manifest", "k.cl --exact-options '-UA  -own\t-w ' --exact-on one")
    builds = machine.report("build", "-DA=1")["builds"]
    assert sorted(b["options"] for b in builds) == ["-UA  -own\t-w  -DA=1", "-UA -w -DA=1"]


def test_exact_options_get_no_stricter_verdict(machine):
    machine.add_real("oclgrind")
    machine.write("project/w.cl", f"#warning careful\n{KERNEL}")
    assert build(machine, "w.cl --exact-options -Werror")["status"] == "ok"
    assert build(machine, "w.cl -Werror", status=1)["status"] == "failed"


def test_later_parts_option_does_not_last_into_another_programs_first(machine):
    machine.add_fake("platform NVIDIA CUDA", machine.trace())
    machine.write("k.cl", KERNEL)
    machine.write("clprobe.manifest", "--part k.cl --part k.cl -Werror -DN={1,2}")
    machine.run("build", "-j1")
    assert len(set(machine.calls("clCreateKernelsInProgram"))) == 2


def test_no_cache_hides_an_edited_header(machine):
    machine.add_real("rusticl")
    machine.write("project/i.cl", f'#include "c.h"\n{KERNEL}')
    for text, status in (("", 0), ("#error edited\n", 1)):
        machine.write("project/c.h", text)
        build(machine, "i.cl --exact-options ''", status=status)


def test_run_takes_exact_options(pocl):
    pocl.write("k.cl", "typedef T t;\nkernel void k(global t *a) { *a = 7; }\n")
    pocl.write("clprobe.manifest", "k.cl --exact-options -DT=int")
    pocl.run("run", "--global=1", "-a", "a=0", "--expect", "a=7")


@pytest.mark.parametrize(
    "line, message",
    [
        ("k.cl --part k.cl", "names each of its files in that way"),
        ("--part .", "each --part takes one file"),
        ("k.cl --library 1=", "--library follows the parts"),
        ("--part k.cl --library 2=", "has 1 input before it, not 2"),
        ("--part k.cl --library x", "--library takes COUNT=STRING"),
        ("k.cl --embed absent", "there is no directory absent"),
        ("k.cl --directory absent", "there is no directory absent"),
        ("k.cl --exact-options a --exact-options b", "only once"),
    ],
)
def test_mistakes(machine, line, message):
    machine.write("k.cl", KERNEL)
    machine.write("clprobe.manifest", line)
    assert message in machine.run("build", status=2).err


def test_part_is_only_for_manifests(machine):
    assert "goes on a line of a manifest" in machine.run("build", "--part", "k.cl", status=2).err
