"""An editor's unsaved text, and the database for clangd."""

import json
import re
import shutil
import subprocess

import pytest
from harness import CASES, CLPROBE, KERNEL, SOURCE, arities, need, places, wait_until

BAD = b"\nint f(void) { return no_such_name; }\n"


@pytest.mark.parametrize("operands", [[], ["-"], ["src/k.cl"]])
def test_standard_input_stands_for_a_file(pocl, operands):
    pocl.write("src/h.h", "")
    source = b'#include "h.h"' + BAD
    build = pocl.build(*operands, "--stdin-filename", "src/k.cl", input=source, status=1)
    assert build["files"] == ["src/k.cl"] and places(build["diagnostics"]) == [("src/k.cl", 2, 22)]


def test_unsaved_header_builds_the_programs_that_use_it(compiler):
    compiler.write("clprobe.manifest", "a.cl -DN={1,2}\nb.cl\n")
    compiler.write("a.cl", '#include "outer.h"\n' + KERNEL)
    compiler.write("outer.h", '#include "h.h"\n')
    compiler.write("b.cl", "broken")
    compiler.write("h.h", "")
    args = ["build", "--stdin-filename", compiler.work / "h.h"]
    builds = compiler.report(*args, input=BAD, status=1)["builds"]
    assert [places(build["diagnostics"]) for build in builds] == [[("h.h", 2, 22)]] * 2
    compiler.write("h.h", BAD)
    assert [arities(b) for b in compiler.report(*args, input=b"")["builds"]] == [{"k": 1}] * 2


def test_unsaved_text_that_cannot_be_used_is_said_to_be(pocl):
    pocl.write("clprobe.manifest", "a.cl\n")
    pocl.write("a.cl", '#define H "h.h"\n#include H\n')
    pocl.write("h.h", "")
    assert "read the saved file" in pocl.run("build", "--stdin-filename=h.h", input=BAD).err
    assert "no program uses" in pocl.run("build", "--stdin-filename=x.h", input=BAD, status=2).err


def test_vim_recipe_of_the_manual(pocl):
    recipe = re.search(r"```vim\n(.*?)```", (SOURCE / "doc/outputs.md").read_text(), re.S)[1]
    pocl.write("recipe.vim", recipe)
    pocl.env["PATH"] = CLPROBE.rpartition("/")[0] + ":" + pocl.env["PATH"]
    found = "map(filter(getqflist(), 'v:val.valid'), 'bufname(v:val.bufnr).\" \".v:val.lnum')"
    steps = [
        "source recipe.vim",
        "call append(1, 'no_such_name')",
        "Clprobe",
        f"call writefile({found}, 'found')",
        "qa!",
    ]
    script = [word for step in steps for word in ("-c", step)]
    pocl.run(
        "-es",
        "-N",
        "-u",
        "NONE",
        "-i",
        "NONE",
        pocl.write("a b.cl", KERNEL),
        *script,
        program=need("vim"),
    )
    assert set((pocl.work / "found").read_text().splitlines()) == {"a b.cl 2"}


def clangd_errors(machine, path):
    with machine.start(f"--check={path}", "--check-lines=1", program=need("clangd")) as process:
        log = process.communicate()[1].decode()
    assert "Compile command from CDB" in log
    return re.findall(r"^E\[.*", log, re.M)


@pytest.mark.parametrize(
    "project", [SOURCE / "data/examples", CASES / "project"], ids=["examples", "project"]
)
def test_clangd_finds_no_false_error(machine, project):
    machine.add_fake()
    shutil.copytree(project, machine.work / "p", copy_function=shutil.copyfile)
    args = ["--manifest", "p/clprobe.manifest", "--options", "-cl-nv-verbose"]
    machine.run("build", *args, "--compile-commands", "compile_commands.json", status=1)
    files = [e["file"] for e in json.loads((machine.work / "compile_commands.json").read_text())]
    assert set(files) >= {str(path) for path in machine.work.glob("p/*.cl")}
    assert [error for path in files for error in clangd_errors(machine, path)] == []
    with open(files[0], "ab") as file:
        file.write(BAD)
    assert "no_such_name" in clangd_errors(machine, files[0])[0]


def test_clangd_gets_a_header_that_the_options_force(machine):
    machine.add_fake()
    machine.write("types.h", "typedef float real;\n")
    machine.write("k.cl", "kernel void k(global real *a) {}\n")
    machine.run("k.cl", "--options=-include types.h", "--compile-commands=compile_commands.json")
    assert clangd_errors(machine, "k.cl") == []


def test_clangd_knows_what_comes_before_a_fragment(machine):
    machine.add_fake()
    machine.write("types.h", "typedef REAL real;\n")
    machine.write("cuda.h", "#error only for CUDA\n#define real\n")
    machine.write("outer.h", '#define TWICE(x, y) (2 * (x))\n#include "inner.cl"\n')
    machine.write("inner.cl", "real f(real a) { return TWICE(a, 0) + WIDTH; }\n")
    machine.write("later.h", "#define f 1\n")
    machine.write(
        "k.cl",
        '#define REAL float\n#ifndef WIDTH\n#define WIDTH 4\n#endif\n#include "types.h"\n'
        '#ifdef CUDA\n#include "cuda.h"\n#endif\n#include "outer.h"\n#include "later.h"\n',
    )
    machine.run("k.cl", "--compile-commands=compile_commands.json")
    assert [clangd_errors(machine, name) for name in ("types.h", "outer.h", "inner.cl")] == [[]] * 3


def clangd_answer(clangd, number, method, **parameters):
    """A number of None sends a notification."""
    message = {"jsonrpc": "2.0", "method": method, "params": parameters}
    body = json.dumps(message if number is None else {**message, "id": number}).encode()
    clangd.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    clangd.stdin.flush()
    while number is not None:
        length = int(clangd.stdout.readline().split()[1])
        answer = json.loads(clangd.stdout.read(length + 2))
        if answer.get("id") == number:
            return answer["result"]


def test_clangd_completes_built_ins(machine):
    machine.add_fake()
    text = "kernel void k(global int *a) {\nget_glob\n}\n"
    document = {"uri": (machine.work / machine.write("k.cl", text)).as_uri()}
    machine.run("k.cl", "--compile-commands=compile_commands.json")
    streams = {"stdin": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with machine.start("--completion-parse=always", program=need("clangd"), **streams) as clangd:
        clangd_answer(clangd, 1, "initialize", capabilities={})
        opened = {**document, "languageId": "opencl", "version": 1, "text": text}
        clangd_answer(clangd, None, "textDocument/didOpen", textDocument=opened)
        place = {"textDocument": document, "position": {"line": 1, "character": 8}}
        # Later versions index the header in the background, and offer nothing until then.
        wait_until(lambda: clangd_answer(clangd, 2, "textDocument/completion", **place)["items"])
        items = clangd_answer(clangd, 3, "textDocument/completion", **place)["items"]
        clangd.kill()
    assert "get_global_id" in {item["filterText"] for item in items}


def test_makeprg_of_the_manual_uses_the_manifest(pocl):
    setting = re.search(r"`:(set makeprg=.*?)`", (SOURCE / "doc/outputs.md").read_text())[1]
    pocl.env["PATH"] = CLPROBE.rpartition("/")[0] + ":" + pocl.env["PATH"]
    pocl.write("clprobe.manifest", "'a b.cl' -DT=int\n")
    pocl.write("a b.cl", "kernel void k(global T *a) {}\nno_such_name\n")
    found = "map(filter(getqflist(), 'v:val.valid'), 'bufname(v:val.bufnr).\" \".v:val.lnum')"
    steps = [setting, "silent make", f"call writefile({found}, 'found')", "qa!"]
    script = [word for step in steps for word in ("-c", step)]
    pocl.run("-es", "-N", "-u", "NONE", "-i", "NONE", "a b.cl", *script, program=need("vim"))
    assert set((pocl.work / "found").read_text().splitlines()) == {"a b.cl 2"}
