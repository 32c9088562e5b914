"""Drive letters, backslashes, wildcards and names in any script."""

import json
import os
import re
import shutil

import pytest
from harness import CASES, KERNEL, arities, places
from wine import windows_path

USES_HEADER = '#include "a.h"\n' + KERNEL
BAD_HEADER = "int f(void) { return x; }\n"


def programs(report):
    return [build["name"] for build in report["builds"]]


@pytest.mark.parametrize("is_whole", [False, True])
def test_error_in_a_header_has_its_place(pocl, is_whole):
    directory = r"lib\inc"
    pocl.write(rf"{directory}\a.h", BAD_HEADER)
    pocl.write(r"src\ядро 核.cl", USES_HEADER)
    top = windows_path(pocl.work) + "\\" if is_whole else ""
    build = pocl.build(rf"{top}src\ядро 核.cl", "-I", top + directory, status=1)
    (error,) = build["diagnostics"]
    assert places([error]) == [(f"{top}{directory}/a.h", 1, 22)]
    assert error["source"] == BAD_HEADER.strip()


def test_directory_with_a_blank_goes_by_its_short_name(pocl):
    pocl.write(r"My Files\a.h", "#define A 1\n")
    arguments = [pocl.write("k.cl", USES_HEADER), "-I", "My Files"]
    short = re.search(r"-I (\S+)", pocl.build(*arguments)["options"])[1]
    assert "~" in short
    log = pocl.work / pocl.write("log", short.replace("/", "\\") + "\\a.h:1:9: error: bad\r\n")
    pocl.add_fake(f"log {windows_path(log)}", "fault clBuildProgram * error -11")
    build = pocl.build(*arguments, "-d", "fake", status=1)
    assert places(build["diagnostics"]) == [("My Files/a.h", 1, 9)]


def test_temporary_directory_of_a_user_with_a_blank_in_the_name(machine):
    (machine.tmp / "José Pérez").mkdir()
    machine.use_temporary_directory(machine.tmp / "José Pérez")
    machine.add_fake("echo_variable TMP")
    machine.write("a.h", "#define A 1\r\n".encode("utf-16"))
    output = machine.build(machine.write("k.cl", USES_HEADER))["output"]
    assert re.search(r"Z:/[\w~/-]+/clprobe-[0-9a-f]{8}", output, re.ASCII)
    assert os.listdir(machine.tmp) == []


def test_wildcards_are_expanded_in_files_alone(machine):
    machine.add_fake()
    for name in [r"k\a.cl", r"k\B.CL", r"k\c.clh", r"k\.d.cl", r"k\[e].cl"]:
        machine.write(name, KERNEL)
    report = machine.report("build", "--each", r"?\*.cl", "--only", "*")
    assert programs(report) == [r"k\B.CL", r"k\[e].cl", r"k\a.cl"]
    assert r"no file matches k\*.spv" in machine.run("build", r"k\*.spv", status=2).err


def test_manifest_and_response_file_with_backslashes(pocl):
    pocl.write(r"p\lib\inc\a.h", "#define A 1\n")
    pocl.write(r"other\b.h", "#define B 1\n")
    pocl.write(r"p\src\k.cl", '#include "a.h"\n#include "b.h"\n' + KERNEL)
    pocl.write(r"p\clprobe.manifest", "-I lib\\inc\r\nsrc\\*.cl\r\n".encode("utf-16"))
    pocl.write("more.rsp", rf"-I {windows_path(pocl.work)}\other")
    build = pocl.build("--manifest", r"p\clprobe.manifest", "@more.rsp")
    assert (build["name"], arities(build)) == ("src/k.cl", {"k": 1})


def test_manifest_from_linux(pocl):
    shutil.copytree(CASES / "project", pocl.work / "project")
    report = pocl.report("build", "--manifest", r"project\clprobe.manifest")
    assert len(report["builds"]) > 6 and "failed" not in {b["status"] for b in report["builds"]}


def test_depfile_and_sarif(pocl):
    pocl.write(r"src\k 1.cl", '#include "a.h"\n#warning here\n' + KERNEL)
    outside = pocl.directory / "lib"
    (outside / "a.h").write_text("#warning there\n")
    outputs = ["-o", r"src\k.bin", "--depfile", "k.d", "--sarif", "k.sarif"]
    pocl.run("build", r"src\k 1.cl", "-I", windows_path(outside), *outputs)
    rule = (pocl.work / "k.d").read_text().split("\n\n")[0]
    assert rule == f"src/k.bin: \\\n src/k\\ 1.cl \\\n Z:{outside}/a.h"
    (run,) = json.loads((pocl.work / "k.sarif").read_text())["runs"]
    found = [result["locations"][0]["physicalLocation"] for result in run["results"]]
    assert {place["artifactLocation"]["uri"] for place in found} == {
        "src/k%201.cl",
        f"file:///Z:{outside}/a.h",
    }
    assert f"file:///Z:{pocl.work}/" in json.dumps(run["originalUriBaseIds"])
    assert arities(pocl.build(r"src\k.bin")) == {"k": 1}


def test_output_never_replaces_an_input_under_another_spelling(machine):
    machine.add_fake()
    machine.write("k.cl", KERNEL)
    machine.run("build", "k.cl", "-o", r".\K.CL", status=2)
    machine.run("build", "k.cl", "-o", "out.bin", "--sarif", "OUT.BIN", status=2)
    machine.run("build", "k.cl", "--sarif", "NUL")
    assert os.listdir(machine.work) == ["k.cl"] and (machine.work / "k.cl").read_text() == KERNEL
