"""Manifests: programs with their own files and options, in variants."""

import json
import os
import shlex
import shutil
import tempfile
from pathlib import Path

import pytest
from harness import CASES, KERNEL, arities, findings, places, save, watching

PROJECT = CASES / "project"
SCALES = [f"scale.cl -DT={t} -DN={n}" for t in ("float", "int", "uchar") for n in (1, 4)]


@pytest.fixture
def fake(machine):
    machine.add_fake(machine.trace(), "name Fake")
    for name in ("a.cl", "b.cl", "sub/c.cl", "sub/d.cl", "sub/.hidden.cl", "with space.cl"):
        machine.write(name, KERNEL)
    return machine


def builds_of(machine, manifest, *args, **options):
    machine.write("clprobe.manifest", manifest)
    return machine.report("build", *args, **options)["builds"]


def users_options(build):
    return build["options"].replace("-cl-kernel-arg-info", "").split()


@pytest.mark.parametrize("from_elsewhere", [False, True])
def test_project(pocl, from_elsewhere):
    manifest = str(PROJECT / "clprobe.manifest") if from_elsewhere else "clprobe.manifest"
    args, cwd = (["--manifest", manifest], pocl.work) if from_elsewhere else ([], PROJECT)
    builds = pocl.report("build", *args, cwd=cwd)["builds"]
    assert [(b["name"], b["origin"], b["status"], arities(b)) for b in builds] == [
        *((name, f"{manifest}:2", "ok", {"scale": 1}) for name in SCALES),
        ("blend", f"{manifest}:3", "ok", {"blend": 3}),
        ("halves.cl", f"{manifest}:4", "skipped", {}),
        ("optional.cl", f"{manifest}:5", "ok", {"blur": 2}),
        ("wrapped/copy.opencl", f"{manifest}:6", "ok", {"copy": 2}),
    ]


def test_examples(real):
    assert "clamp_all" in real.run("build", cwd=CASES.parents[1] / "data/examples").out


@pytest.mark.parametrize(
    "manifest, names",
    [
        ("{a,b}.cl", ["a.cl", "b.cl"]),
        ("a.cl {,-DX} -w", ["a.cl", "a.cl -DX"]),
        ("a.cl -D{A,B{1,2}}", ["a.cl -DA", "a.cl -DB1", "a.cl -DB2"]),
        ("-DP={1,2}\na.cl\nb.cl", ["a.cl -DP=1", "a.cl -DP=2", "b.cl -DP=1", "b.cl -DP=2"]),
        ("a.cl -DN={1,2} --name n", ["n -DN=1", "n -DN=2"]),
        ("sub/*.cl", ["sub/c.cl sub/d.cl"]),
        ("s*/?.cl --each", ["sub/c.cl", "sub/d.cl"]),
        ("sub --name s", ["s sub/c.cl", "s sub/d.cl"]),
        ("'with space.cl' \\\n  b.cl # a.cl", ["with space.cl b.cl"]),
    ],
)
def test_expansion_and_names(fake, manifest, names):
    assert [build["name"] for build in builds_of(fake, manifest)] == names


def test_nothing_else_is_expanded(fake):
    line = "a.cl '-DA={1,2}' -DB=\\{1,2\\} -DC={1} -DD=*.cl -DE=$(touch)`x`~[ab]"
    (build,) = builds_of(fake, line)
    assert users_options(build) == [
        "-DA={1,2}",
        "-DB={1,2}",
        "-DC={1}",
        "-DD=*.cl",
        line.split()[-1],
    ]


def test_options_hold_below_and_the_command_line_comes_last(fake):
    fake.write("flags", "-DFROM_FILE")
    builds = builds_of(fake, "a.cl\n-DX=1\nb.cl -DY @flags\n", "-DLAST")
    assert list(map(users_options, builds)) == [
        ["-DLAST"],
        ["-DX=1", "-DY", "-DFROM_FILE", "-DLAST"],
    ]


def test_paths_start_at_the_manifest(builder):
    builder.write("p/clprobe.manifest", "k.cl -Iinc -include first.h --options -Imore -DH=at/h.h")
    lines = [
        '#include "a.h"',
        '#include "b.h"',
        "#define S(x) #x",
        "#define T(x) S(x)",
        "#include T(H)",
    ]
    builder.write("p/k.cl", "\n".join(lines) + "\n__kernel void k(A a, B b, C c, D d) {}\n")
    for name, macro in [("first.h", "A"), ("inc/a.h", "B"), ("more/b.h", "C"), ("at/h.h", "D")]:
        builder.write(f"p/{name}", f"#define {macro} int\n")
        builder.write(name, "#error the working directory does not count\n")
    args = ["--manifest", "p/clprobe.manifest"]
    assert arities(builder.build(*args, "--depfile", "k.d")) == {"k": 4}
    listed = (builder.work / "k.d").read_text().split("\n\n")[0].replace("\\", "").split()[1:]
    assert sorted(listed) == [
        f"p/{name}" for name in "at/h.h clprobe.manifest first.h inc/a.h k.cl more/b.h".split()
    ]
    builder.write("p/more/b.h", "\n#error here\n")
    assert places(builder.build(*args, status=1)["diagnostics"])[0] == ("p/more/b.h", 2, 2)


@pytest.mark.parametrize(
    "line, cause",
    [
        ("gone.cl", "there is no file gone.cl"),
        ("gone/*.cl", "no file matches gone/*.cl"),
        ("'*.cl'", "there is no file *.cl"),
        ("a.cl -DT={a, b}", "do not pair up"),
        ("a.cl -DT=a}", "do not pair up"),
        ("a.cl 'open", "a quote is not closed"),
        ("a.cl \\ ", "a blank follows the backslash"),
        ("a.cl -I\xa0inc", "a no-break space"),
        ("a.cl -d gpu", "-d concerns the whole run"),
        ("--sarif x", "--sarif concerns the whole run"),
        ("a.cl --manifest other", "--manifest concerns the whole run"),
        ("a.cl --wen fp16", "did you mean '--when'"),
        ("a.cl --when fp46", "--when: "),
        ("a.cl --expect-kernel k/x", "NAME or NAME/ARITY"),
        ("a.cl -D{A,1}", "must be an identifier"),
        ("a.cl -I", "-I needs a value"),
        ("a.cl @gone", "cannot read @gone"),
        ("{a.cl,}", "has no file"),
        ("-", "names no file"),
        ("a.cl " + "-D{A,B,C,D,E,F,G,H,I,J} " * 5, "more than 100,000 programs"),
        ("a.cl -DX=" + "{0,1}" * 200, "more than 100,000 programs"),
    ],
    ids=lambda text: text[:20],
)
def test_mistake_has_its_line_and_nothing_is_built(fake, line, cause):
    fake.write("clprobe.manifest", f"# first\nb.cl \\\n  -w\n\n{line}\nb.cl -DLATER\n")
    said = fake.run("build", status=2).err
    assert "clprobe.manifest:5: " in said and cause in said
    assert not fake.calls("clBuildProgram")


@pytest.mark.parametrize(
    "args, cause",
    [
        (["--manifest", "gone"], "cannot read the manifest gone"),
        (["--manifest", "empty"], "no line names a file"),
        (["--manifest", "clprobe.manifest", "a.cl"], "a manifest takes the place of files"),
        (["--only", "zzz"], "matches no program"),
        (["-o", "k.bin"], "-o needs one program"),
        (["--sarif", "clprobe.manifest"], "is an input"),
    ],
)
def test_wrong_usage(fake, args, cause):
    fake.write("empty", "-w\n")
    fake.write("clprobe.manifest", "{a,b}.cl\n")
    assert cause in fake.run("build", *args, status=2).err


@pytest.mark.skipif(not os.access("/dev/shm", os.W_OK), reason="there is no /dev/shm")
def test_paths_start_at_a_manifest_below_dev(fake):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as directory:
        Path(directory, "only-here.cl").write_text("")
        Path(directory, "list").write_text("only-here.cl\n")
        (build,) = fake.report("build", "--manifest", f"{directory}/list")["builds"]
    assert build["files"] == [f"{directory}/only-here.cl"]


PLAIN = "# größe\n-DX=1\na.cl \\\n -DY={1,2}\n'with space.cl' # last\n"
SAVED_AS = {
    "bom": PLAIN.encode("utf-8-sig"),
    "crlf": PLAIN.replace("\n", "\r\n").encode(),
    "cr": PLAIN.replace("\n", "\r").encode(),
    "utf16": PLAIN.replace("\n", "\r\n").encode("utf-16"),
    "utf16be": ("\ufeff" + PLAIN).encode("utf-16-be"),
    "latin1": PLAIN.encode("latin-1"),
    "tabs": PLAIN.replace(" -", "\t-").replace("cl ", "cl\t").encode(),
    "no-final-newline": PLAIN.strip().encode(),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_as_people_save_it(fake, form):
    def essence(*args):
        builds = fake.report("build", *args)["builds"]
        return [(b["name"], b["origin"], b["options"]) for b in builds]

    results = []
    for content in (PLAIN, SAVED_AS[form]):
        fake.write("clprobe.manifest", content)
        results.append(essence() + essence("@clprobe.manifest"))
    assert results[0] == results[1] and len(results[0]) == 4


def test_identical_programs_are_built_once(fake):
    manifest = "a.cl --name one\na.cl --name two --expect-kernel other\na.cl -DX\n"
    builds = builds_of(fake, manifest, status=1)
    assert [build["status"] for build in builds] == ["ok", "failed", "ok"]
    assert len(fake.calls("clBuildProgram")) == 2


def test_skipping_depends_on_the_device(fake):
    fake.add_fake("name Wide", "extensions cl_khr_fp16", name="wide")
    report = fake.report("build", "a.cl", "--when", "opencl>=1.0", "--when", "cl_khr_fp16")
    assert sorted((b["status"], b["detail"]) for b in report["builds"]) == [
        ("ok", None),
        ("skipped", "needs cl_khr_fp16"),
    ]


@pytest.mark.parametrize(
    "expected, message",
    [("kk", "'kk' is not in the program"), ("k/2", "takes 1 argument, not the expected 2")],
)
def test_expected_kernel(pocl, expected, message):
    pocl.write("k.cl", KERNEL)
    manifest = f"\nk.cl --expect-kernel k/1 --expect-kernel {expected}\n"
    (build,) = builds_of(pocl, manifest, "-o", "k.bin", "--sarif", "out.sarif", status=1)
    (error,) = build["diagnostics"]
    assert message in error["message"] and places([error]) == [("clprobe.manifest", 2, None)]
    assert (
        message
        in json.loads((pocl.work / "out.sarif").read_text())["runs"][0]["results"][0]["message"][
            "text"
        ]
    )
    assert not (pocl.work / "k.bin").exists()


@pytest.mark.parametrize(
    "patterns, names",
    [
        (["n"], ["n -DN=1", "n -DN=2"]),
        (["*N=2"], ["n -DN=2"]),
        (["c.cl", "nn"], ["nn", "b.cl sub/c.cl"]),
        (["./sub/c.cl"], ["b.cl sub/c.cl"]),
        (["N=1"], ["n -DN=1"]),
    ],
)
def test_only(fake, patterns, names):
    manifest = "a.cl -DN={1,2} --name n\nb.cl --name nn\nb.cl sub/c.cl\n"
    builds = builds_of(fake, manifest, *(f"--only={pattern}" for pattern in patterns))
    assert [build["name"] for build in builds] == names


def test_watch_follows_the_manifest_and_its_wildcards(fake):
    fake.write("clprobe.manifest", "a.cl --oops\n")
    fake.write("more/x.opencl", KERNEL)
    with watching(fake, "build") as result:
        assert "clprobe.manifest:1" in findings(result(), "input-refused")[0]["message"]
        save(fake, "clprobe.manifest", "a.cl\nmore/*.opencl --each\n")
        assert len(result()["builds"]) == 2
        save(fake, "more/y.opencl", KERNEL)
        assert len(result()["builds"]) == 3
        save(fake, "clprobe.manifest", "a.cl --name renamed\nb.cl --when fp16\n")
        builds = result()["builds"]
        assert [(b["name"], b["status"]) for b in builds] == [
            ("renamed", "ok"),
            ("b.cl", "skipped"),
        ]
    assert len(fake.calls("clBuildProgram")) == 3


def test_forced_headers(builder):
    builder.write("first.h", "#define A int\n")
    builder.write("inc/second.h", "typedef A B;\n".encode("utf-16"))
    builder.write("src/k.cl", "__kernel void k(B b) {}\n")
    args = ["src/k.cl", "-include", "first.h", "-include", "second.h", "-Iinc"]
    assert arities(builder.build(*args)) == {"k": 1}
    builder.write("first.h", "#define A int\n unknown f(void);\n")
    builder.write("src/k.cl", "__kernel void k(B b) { oops; }\n")
    found = [d for d in builder.build(*args, status=1)["diagnostics"] if d["severity"] == "error"]
    assert places(found) == [("first.h", 2, 2), ("src/k.cl", 1, 24)] and not found[0]["notes"]
    assert (
        "-include gone.h: there is no"
        in builder.run("src/k.cl", "-include", "gone.h", status=2).err
    )


def test_project_may_be_moved(pocl):
    shutil.copytree(PROJECT, pocl.work / "a b")
    assert len(pocl.report("kernels", "--manifest", "a b/clprobe.manifest", "-j2")["builds"]) == 10


def test_manifest_as_an_operand(quick):
    quick.write("sub/k.cl", "kernel void k(global T *a) {}\n")
    quick.write("sub/all.manifest", "k.cl -DT={int,float}\n")
    for words in (["build"], ["kernels"], []):
        builds = quick.report(*words, "sub/all.manifest")["builds"]
        assert [build["origin"] for build in builds] == ["sub/all.manifest:1"] * 2
    assert "takes the place" in quick.run("sub/all.manifest", "sub/k.cl", status=2).err
    assert "cannot read the manifest" in quick.run("gone.manifest", status=2).err


def manifest_hints(machine, *words):
    hints = machine.build(*words, status=1)["hints"]
    return [hint["message"] for hint in hints if hint["code"] == "manifest-options"]


@pytest.mark.parametrize(
    "line, what", [("'a b.cl' -DT={int,float}", "options"), ("types.cl 'a b.cl'", "files")]
)
def test_file_that_fails_alone_points_to_the_manifest(quick, line, what):
    quick.write("types.cl", "typedef int T;\n")
    quick.write("a b.cl", "kernel void k(global T *a) {}\n")
    quick.write("bad.cl", "oops\n")
    quick.write("clprobe.manifest", f"bad.cl\n{line}\n")
    (hint,) = manifest_hints(quick, "./a b.cl", "-d", "0")
    assert hint.startswith(f"line 2 of clprobe.manifest builds this file with other {what};")
    assert "1 kernel" in quick.run(*shlex.split(hint.partition("run: clprobe ")[2])).out


def test_no_hint_where_the_manifest_adds_nothing(quick):
    for name in ("plain.cl", "given.cl", "unlisted.cl"):
        quick.write(name, "oops\n")
    quick.write("clprobe.manifest", "plain.cl\ngiven.cl -DN={1,2}\n")
    for words in (["plain.cl"], ["given.cl", "-DN=2", "-w"], ["unlisted.cl"], ["--only=plain.cl"]):
        assert manifest_hints(quick, *words) == []
    assert manifest_hints(quick, "given.cl")
    quick.write("clprobe.manifest", "given.cl -DN=1\ngone.cl\n")
    assert manifest_hints(quick, "given.cl") == []


def test_manifest_is_named_among_a_flood_of_hints(clang):
    kinds = ["reduce", "scan_inclusive", "scan_exclusive", "non_uniform_reduce", "clustered_reduce"]
    calls = [f"sub_group_{kind}_{step}(1);" for kind in kinds for step in ("add", "min", "max")]
    clang.write("k.cl", f"kernel void k(void) {{ {' '.join(calls)} }}\n")
    clang.write("clprobe.manifest", "k.cl -DN=1\n")
    codes = [hint["code"] for hint in clang.build("k.cl", "--target=cl3.0", status=1)["hints"]]
    assert len(codes) == 13 and codes[-1] == "manifest-options"
