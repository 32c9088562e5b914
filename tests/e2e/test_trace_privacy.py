"""A trace's directory has what the driver got and what its compiler read, and nothing else."""

import getpass
import shutil
import socket
import sys

import pytest
from harness import BUILDER, CASES, KERNEL, arities
from test_trace import manifest, replay

USER = "account7"


def saved(machine):
    directory = machine.work / "clprobe-trace"
    files = [path for path in directory.rglob("*") if path.is_file()]
    return {str(path.relative_to(directory)): path.read_bytes() for path in files}


def headers(machine):
    return sorted(name for name in saved(machine) if name.startswith("headers"))


def assert_absent(machine, *words):
    names = [str(path) for path in (machine.work / "clprobe-trace").rglob("*")]
    everything = b"\n".join(saved(machine).values()).decode(errors="replace")
    everything += "\n".join(name.split("clprobe-trace")[1] for name in names)
    assert [word for word in map(str, words) if word in everything] == []


@pytest.fixture
def home(machine):
    """The project lies in the home directory of a user, away from the working directory."""
    path = machine.directory / f"users/{USER}"
    shutil.copytree(CASES / "private", path / "classified")
    machine.env.update(HOME=str(path), USER=USER, LOGNAME=USER)
    return path


@pytest.mark.parametrize("step", ["build", "compile"])
def test_only_what_the_compiler_read(compiler, home, step):
    project = home / "classified"
    steps = ["source", project / "k.cl", step, f"-I {project}", "remove", "--password=hunter2"]
    # The second time, a driver may answer from its cache.
    for _ in range(2):
        result = compiler.trace_run(BUILDER, *steps)
        assert headers(compiler) == ["headers/1/shared.h", "headers/1/types.h"]
    assert_absent(compiler, "not for the trace", "hunter2", USER, "classified", compiler.directory)
    assert result.report["trace"]["command"] == ["builder"]
    assert result.report["trace"]["saved_files"] == 5 and "Saved 5 files in " in result.err
    shutil.rmtree(project)
    assert replay(compiler)[0]["status"] == "ok"


def test_cached_build_without_a_search_path(machine, home):
    """rusticl then opens no header."""
    machine.add_real("rusticl")
    steps = ["chdir", home / "classified", "source", "k.cl", "build", ""]
    for _ in range(2):
        machine.trace_run(BUILDER, *steps)
        assert headers(machine) == ["headers/1/shared.h", "headers/1/types.h"]


def test_compiler_that_shows_nothing(machine, home):
    machine.add_fake()
    result = machine.trace_run(BUILDER, "chdir", home / "classified", "source", "k.cl", "build", "")
    assert headers(machine) == ["headers/1/shared.h"] and "may not be exact" in result.err
    assert "did not show which files" in result.report["builds"][0]["replay_caveats"][0]


def test_file_that_the_application_reads_during_the_build(pocl, home):
    pytest.importorskip("pyopencl")
    script = """
import os, threading, pyopencl as cl
def read():
    while True:
        open("./settings.ini").close()
os.chdir(os.environ["HOME"] + "/classified")
threading.Thread(target=read, daemon=True).start()
cl.Program(cl.create_some_context(False), open("k.cl").read()).build("-I.")
"""
    pocl.trace_run(sys.executable, "-c", script)
    assert [name.split("/")[-1] for name in headers(pocl)] == ["shared.h", "types.h"]


@pytest.mark.parametrize("place", ["home", "elsewhere", "here"])
def test_failure_names_nobody(compiler, home, place):
    top = {"home": home, "elsewhere": compiler.directory / USER, "here": compiler.work}[place]
    for name, text in {"inc/bad.h": "#warning w\nint f(void) { return oops; }\n"}.items():
        (top / name).parent.mkdir(parents=True)
        (top / name).write_text(text)
    (top / "k.cl").write_text('#include "bad.h"\nint g(void) { return WHO; }\n#include "no.h"\n')
    host = socket.gethostname()
    options = f"-I {top}/inc -I{home}/absent -DLOG={home}/log -DWHO={USER} -DWHERE={host}"
    steps = ["source", top / "k.cl", "build", options]
    result = compiler.trace_run("-o", compiler.work / "clprobe-trace", BUILDER, *steps)
    assert "no.h" in result.err and options in result.err
    names = {USER, host, getpass.getuser()} - {"root", "user", "localhost"}
    # A short or common name may stand in a driver's own words.
    assert_absent(compiler, compiler.directory, *(name for name in names if len(name) > 7))
    assert f"-DWHERE={host}" not in manifest(compiler) or host == "localhost"
    assert replay(compiler, status=1)[0]["status"] == "failed"


def test_relative_paths_that_leave_the_working_directory(compiler):
    source = "kernel void blur(global float *out, int width) { out[width] = oops; }\n"
    compiler.write("../classified/inc/bad.h", "int f(void) { return oops; }\n")
    compiler.write("../hidden/k.cl", f'#include "bad.h"\n{source}')
    steps = ["source", "../hidden/k.cl", "build", "-I../classified/inc -I../absent"]
    result = compiler.trace_run("--sources", "../hidden", BUILDER, *steps)
    assert "classified/inc/bad.h:1:" in result.err and "hidden/k.cl:2:" in result.err
    assert_absent(compiler, "classified", "hidden", "absent", compiler.directory)


def test_name_that_the_source_has_stays(pocl, home):
    source = f"typedef int {USER};\nkernel void k(T a) {{}}\n"
    pocl.trace_run(BUILDER, "text", source, "build", f"-DT={USER}")
    assert arities(replay(pocl)[0]) == {"k": 1}


def test_name_within_a_longer_word_is_not_the_sources(quick, home):
    quick.write("inc/h.h", f"// {USER}s\n")
    quick.trace_run(BUILDER, "text", "#include <h.h>\n", "build", f"-Iinc -DA={USER}")
    assert manifest(quick).endswith(" '-Iheaders/1 -DA=xxxxxxxx'\n")


def test_name_that_starts_with_another_is_masked_whole(quick, home):
    quick.env["LOGNAME"] = f"{USER}-admin"
    quick.trace_run(BUILDER, "text", KERNEL, "build", f"-DA={USER}-admin -DB={USER}")
    assert manifest(quick).endswith(" '-DA=xxxxxxxx-xxxxx -DB=xxxxxxxx'\n")


@pytest.mark.parametrize(
    "options, exact", [("-Imy-include -DA=b-imacros", True), ("-Xclang -include -Xclang a", False)]
)
def test_only_an_option_that_includes_makes_a_replay_doubtful(machine, options, exact):
    machine.add_fake()
    (build,) = machine.trace_run(BUILDER, "text", KERNEL, "build", options).report["builds"]
    assert ("replay_caveats" not in build) == exact


def test_rest_of_an_origins_line_is_not_saved(pocl):
    source = "kernel void blur(global float *out, int width) { out[width] = oops; }"
    pocl.write("app.py", f'password = "hunter2"; source = "{source}"\n')
    result = pocl.trace_run(BUILDER, "text", source, "build", "")
    assert "app.py:1:" in result.err
    assert_absent(pocl, "hunter2")


def test_only_directories_that_an_include_names_keep_their_names(compiler):
    compiler.write("alpha/beta/gamma/a.h", '#include "../../named/b.h"\n')
    compiler.write("alpha/named/b.h", "")
    compiler.trace_run(BUILDER, "text", f"#include <a.h>\n{KERNEL}", "build", "-Ialpha/beta/gamma")
    assert headers(compiler) == ["headers/1/2/3/a.h", "headers/1/named/b.h"]
    assert_absent(compiler, "alpha", "beta", "gamma")
    assert replay(compiler)[0]["status"] == "ok"


@pytest.mark.parametrize(
    "options, masked",
    [
        ("-I {home}/Two Parts/cl -w", " xxxxx/xx -w"),
        ("-I'{home}/a b'", "/x x'"),
        ('"-I{home}/a b"', '/x x"'),
        ('-DA=\\"{home}/a\\" -DB=4/2 -DC=/', '/x\\" -DB=4/2 -DC=/'),
        ("-save-temps={home} -DURL=file://{home}", "/xxxxxxxx"),
        ("-I../{user}", "-I../xxxxxxxx"),
        ('-I "" -DA="b"', '-I "" -DA="b"'),
        ('-I "{user} -DA=1 -I -DB', '-I "xxxxxxxx -DA=1 -I -DB'),
    ],
)
def test_paths_in_options_keep_only_their_shape(machine, home, options, masked):
    machine.add_fake()
    options = options.format(home=home, user=USER)
    machine.trace_run(BUILDER, "text", KERNEL, "compile", options, "text", KERNEL, "build", options)
    assert_absent(machine, USER, "Parts", machine.directory)
    build = replay(machine)[-1]
    assert build["options"].endswith(masked) and len(build["options"]) == len(options)
