"""Every header that a compiler reads is in the depfile, wakes --watch, and is no output."""

import shutil

import pytest
from harness import CASES, KERNEL, arities, save, watching

# No scan of the text can tell that this names sub/table_7.h.
PASTED = """#define TEXT(x) #x
#define PATH(x) TEXT(x)
#define JOIN(a, b) a##b
#include PATH(sub/JOIN(table_, 7).h)
"""


def copy_cases(machine):
    shutil.copytree(CASES / "headers", machine.work / "headers", copy_function=shutil.copyfile)
    for directory in ("headers", "headers/inc"):
        (machine.work / directory).chmod(0o755)


def listed(machine):
    return (machine.work / "k.d").read_text().split("\n\n")[0].replace("\\\n", "").split()[1:]


def hints(build):
    return [hint["code"] for hint in build["hints"]]


ROWS = [
    ("stringized.cl", "inc/gain.h"),
    ("digit.cl", "3d_ops.h"),
    ("after_warning.cl", "3d_ops.h"),
]


@pytest.mark.parametrize("name, header", ROWS)
def test_header_is_listed_watched_and_protected(builder, name, header):
    copy_cases(builder)
    args = [f"headers/{name}", f"-DROOT={builder.work}/headers/inc"]
    path = builder.work / "headers" / header
    builder.run(*args, "--depfile", "k.d")
    assert [builder.work / entry for entry in listed(builder)] == [builder.work / args[0], path]

    before = path.read_text()
    assert "input" in builder.run(*args, "--sarif", path, status=2).err
    assert path.read_text() == before

    with watching(builder, *args) as result:
        assert result()["builds"][0]["status"] == "ok"
        save(builder, f"headers/{header}", "#error changed\n")
        assert result()["builds"][0]["status"] == "failed"


def test_optional_header_wakes_watch_when_it_appears(builder):
    copy_cases(builder)
    with watching(builder, "headers/optional.cl") as result:
        assert result()["builds"][0]["status"] == "ok"
        save(builder, "headers/tuning.h", "#error here now\n")
        assert result()["builds"][0]["status"] == "failed"


@pytest.mark.parametrize(
    "line", ['%:include "a.h"', '??=include "a.h"', '#inc\\\nlude "a.\\\nh"', "#include <next.h>"]
)
def test_odd_spellings(builder, line):
    builder.write("first/next.h", "#include_next <next.h>\n")
    builder.write("second/next.h", '#include "a.h"\n')
    builder.write("second/a.h", "#define NAME found\n")
    builder.write("k.cl", f"{line}\n__kernel void NAME(int a) {{}}\n")
    build = builder.build("k.cl", "-Ifirst", "-Isecond", "--depfile", "k.d")
    assert arities(build) == {"found": 1} and "second/a.h" in listed(builder)
    assert ("second/next.h" in listed(builder)) == ("next" in line)


@pytest.mark.parametrize("folder", ["src", "odd dir"])
def test_name_that_only_the_compiler_knows(builder, folder):
    builder.write(f"{folder}/sub/table_7.h", '#include "deeper.h"\n')
    builder.write(f"{folder}/sub/deeper.h", "")
    name = builder.write(f"{folder}/k.cl", PASTED + KERNEL)
    build = builder.build(name, "--depfile", "k.d")
    if builder.driver.startswith("intel"):
        assert "headers-unseen" in hints(build)
        return
    assert "headers-unseen" not in hints(build)
    found = " ".join(listed(builder)).replace("\\ ", " ")
    assert found == f"{name} {folder}/sub/table_7.h {folder}/sub/deeper.h"
    builder.run(name, "--sarif", f"{folder}/sub/deeper.h", status=2)
    assert (builder.work / folder / "sub/deeper.h").read_text() == ""


def test_watch_follows_what_only_the_compiler_knows(real):
    real.write("sub/other.h", "")
    real.write("k.cl", PASTED + "__kernel void k(__global int *a) { *a = VALUE; }\n")
    with watching(real, "run", "k.cl", "-a", "a=0", "--print", "a") as result:
        assert result()["builds"][0]["status"] == "failed"
        for value in (1, 2):
            save(real, "sub/table_7.h", f"#define VALUE {value}\n")
            assert result()["runs"][0]["outputs"] == {"a": [value]}


@pytest.mark.parametrize("flags", [[], ["--verbatim"]])
def test_drivers_own_files_are_no_dependencies(builder, flags):
    builder.env.update(HOME=str(builder.work), TMPDIR=str(builder.work))
    builder.run(builder.write("k.cl", KERNEL), "--depfile", "k.d", *flags)
    assert listed(builder) == ["k.cl"]


def test_each_input_computes_includes_from_its_own_directory(builder):
    for side in ("left", "right"):
        builder.write(f"{side}/name.h", f"__kernel void {side}(int a) {{}}\n")
        builder.write(f"{side}/k.cl", '#define H "name.h"\n#include H\n')
    assert list(arities(builder.build("left/k.cl", "right/k.cl"))) == ["left", "right"]


def test_project_in_a_directory_with_a_blank_needs_no_link(builder):
    builder.write("my project/src/beside.h", "#define A 1\n")
    builder.write("my project/src/sub/table_7.h", "#define B 2\n")
    builder.write("my project/inc/searched.h", "#define C 3\n")
    includes = '#include "beside.h"\n#include "searched.h"\n' + PASTED
    builder.write("my project/src/k.cl", includes + KERNEL.replace("1", "A + B + C"))
    project = builder.work / "my project"
    build = builder.build("src/k.cl", "-I", "inc", "-v", cwd=project)
    assert f'#include "{project.resolve()}/src/beside.h"' in build["source"]
    assert ".dir" not in build["options"] + build["source"]
    assert build["implied_options"] == ["-I src"]

    builder.write("my project/src/beside.h", "#error here\n")
    error = builder.build("src/k.cl", "-I", "inc", cwd=project, status=1)["diagnostics"][0]
    assert (error["file"], error["line"]) == ("src/beside.h", 1)


def test_header_in_the_working_directory_is_the_last_resort(builder):
    builder.write("here.h", "#define NAME here\n")
    builder.write("src/k.cl", '#include "here.h"\n__kernel void NAME(int a) {}\n')
    if builder.driver.startswith("amd:"):
        assert "'here.h' file not found" in builder.run("src/k.cl", status=1).err
    else:
        assert arities(builder.build("src/k.cl", "--depfile", "k.d")) == {"here": 1}
        assert listed(builder) == ["src/k.cl", "here.h"]
    builder.write("inc/here.h", "#define NAME there\n")
    build = builder.build("src/k.cl", "-Iinc")
    assert arities(build) == {"there": 1} and "header-shadowed" in hints(build)
    assert arities(builder.build("src/k.cl", "-Iinc", "--options=-DX=no-include")) == {"there": 1}


def test_driver_that_ignores_the_working_directory_gets_the_path(machine):
    machine.add_fake("no_cwd")
    machine.write("h.h", "")
    build = machine.build(machine.write("k.cl", '#include "h.h"\n'), "-v")
    assert build["source"] == f'#include "{machine.work}/h.h"\n'


@pytest.mark.parametrize(
    "computed", ['#define H "own.h"\n#include H', "#ifdef H\n#include H\n#endif"]
)
def test_computed_name_does_not_change_where_other_headers_are_found(builder, computed):
    builder.write("src/k.cl", f"{computed}\n#include <x.h>\n")
    builder.write("src/own.h", "")
    builder.write("src/x.h", KERNEL.replace(" k(", " beside("))
    builder.write("inc/x.h", KERNEL.replace(" k(", " searched("))
    assert arities(builder.build("src/k.cl", "-I", "inc")) == {"searched": 1}
    assert "'x.h' file not found" in builder.run("src/k.cl", status=1).err


def test_header_that_only_lies_beside_its_file(builder):
    shutil.copytree(CASES / "includes/left", builder.work / "left", copy_function=shutil.copyfile)
    assert builder.build("left/kernel.cl")["implied_options"] == ["-I left"]
    assert " ok with -I left " in builder.run("left/kernel.cl").out.replace("\n", " ")
    assert builder.build("left/kernel.cl", "-I", "left")["implied_options"] == []


def test_implied_option_is_all_that_an_application_needs(quick):
    for name in ("a", "b c"):
        quick.write(f"{name}/{name[0]}.h", f"#define {name[0].upper()} 1\n")
    quick.write("a/one.cl", '#include "a.h"\n')
    quick.write("b c/two.cl", '#include "b.h"\n' + KERNEL.replace("1", "A + B"))
    assert quick.build("a/one.cl", "b c/two.cl")["implied_options"] == ["-I a", '-I "b c"']
    quick.run("a/one.cl", "--verbatim", status=1)
    quick.run("a/one.cl", "--verbatim", "--options", "-I a")


def test_header_in_the_working_directory(builder):
    builder.write("k.h", "")
    build = builder.build(builder.write("k.cl", '#include "k.h"\n' + KERNEL))
    assert build["implied_options"] == ["-I ."] * builder.driver.startswith("amd")


def test_header_that_is_not_read_implies_nothing(real):
    real.write("src/cuda.h", "")
    source = '#ifdef CUDA\n#include "cuda.h"\n#endif\n' + KERNEL
    assert real.build(real.write("src/k.cl", source))["implied_options"] == []
    assert real.build("src/k.cl", "-DCUDA")["implied_options"] == ["-I src"]


@pytest.mark.parametrize("name, implied", [("t.h", ["-I src"]), ("src/t.h", [])])
def test_computed_header_beside_its_file(builder, name, implied):
    builder.write("src/t.h", "")
    builder.write("src/k.cl", f'#define HEADER "{name}"\n#include HEADER\n' + KERNEL)
    assert builder.build("src/k.cl", "-I.")["implied_options"] == implied


def test_pasted_header_beside_its_file(real):
    real.write("src/sub/table_7.h", "")
    assert real.build(real.write("src/k.cl", PASTED + KERNEL))["implied_options"] == ["-I src"]


def test_implied_options_stand_below_the_matrix(quick):
    quick.write("src/k.h", "")
    quick.write("src/needy.cl", '#include "k.h"\n' + KERNEL)
    quick.write("src/plain.cl", KERNEL)
    assert "\nok with -I src on 0:0: src/needy.cl\n" in quick.run("src").out
