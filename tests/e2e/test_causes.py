"""How a run of many programs ends, and what -q leaves of it."""

import re

from harness import KERNEL

HALF = "kernel void k(global half *a) { a[0] = a[1] * a[2]; }\n"
TYPO = "kernel void k(global int *a) { a[0] = oops; }\n"


def project(machine, **counts):
    texts = {"half": HALF, "typo": TYPO, "good": KERNEL, "header": '#include "gone.h"\n'}
    for kind, count in counts.items():
        for number in range(count):
            machine.write(f"k/{kind}{number:02}.cl", texts[kind])


def causes(shown):
    return " ".join(shown.out[shown.out.index("Why ") :].split())


def test_run_ends_with_its_causes(clang):
    project(clang, half=3, typo=2, header=1, good=1)
    for words in (["build"], ["build", "-q"], ["kernels"]):
        assert causes(clang.run(*words, "k", "--target=cl1.2", status=1)) == (
            "Why 6 programs fail: 3 programs need fp16 (such as k/half00.cl) "
            "2 programs fail with: use of undeclared identifier 'oops' (such as k/typo00.cl) "
            "1 program lacks a header (k/header00.cl)"
        )


def test_program_counts_once_for_each_of_its_causes(clang):
    project(clang, half=1)
    clang.write("k/both.cl", HALF + "kernel void s(global int *a) { a[0] = ctz(a[1]); }\n")
    said = causes(clang.run("k", "--target=cl1.2", "--target=cl2.0", status=1))
    assert "Why 2 programs fail (some have several causes)" in said
    assert "2 programs need fp16 [cl1.2, cl2.0] (such as k/half00.cl)" in said
    assert "1 program needs OpenCL C 2.0 [cl1.2] (k/both.cl)" in said
    assert "1 program needs -cl-std=CL2.0 [cl2.0]" in said


def test_one_failure_needs_no_tally(quick):
    project(quick, typo=1, good=2)
    assert "Why" not in quick.run("k", status=1).out


def test_crash_is_a_cause(machine):
    machine.add_fake("fault clBuildProgram oops crash")
    project(machine, typo=2, good=1)
    assert "2 programs crash the compiler" in causes(machine.run("k", status=4))


def test_quiet_run_of_many_stays_short(clang):
    project(clang, half=45, typo=1)
    for number in range(20):
        clang.write(f"k/other{number}.cl", TYPO.replace("oops", f"name{number}"))
    clang.write("k/zz.cl", '#include "gone.h"\n')
    clang.write("k/zzz.cl", '#include "gone.h"\n')
    words = ["k", "-q", "--target=cl1.2", "--target=cl3.0"]
    shown = clang.run(*words, status=1)
    assert (shown.out + shown.err).count("\n") <= 200
    # The last files in order still give the example of their cause.
    assert "k/zz.cl:1:10: error: 'gone.h' file not found" in shown.err
    assert "hint: the device lacks cl_khr_fp16" in shown.err
    assert re.search(r"-q leaves out \d+ more messages; --max-errors 0", shown.err)
    assert re.search(r"target cl3.0 +68 of 68 failed", shown.out)
    assert shown.out.endswith("and 11 more causes, of at most 1 program each\n")

    whole = clang.run(*words, "--max-errors=0", status=1)
    assert len(set(re.findall(r"(?m)^(k/\w+\.cl):\d+:\d+: error", whole.err))) == 68
    assert "k/zzz.cl" in whole.out and "leaves out" not in whole.err


def test_quiet_run_with_few_errors_has_them_all(quick):
    project(quick, typo=4)
    assert quick.run("k", "-q", status=1).err.count("error: use of undeclared") == 4
