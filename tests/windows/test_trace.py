"""trace and replay on Windows. CLPROBE_KHRONOS_DLL runs them under Khronos's own loader."""

import json
import os
import shutil
import signal

import pytest
from harness import BUILD, PATIENCE, SOURCE, arities, places, wait_until
from wine import LAYERS, LOADER, PARTS, PROGRAM, assert_nothing_is_left, windows_path

TRACER = BUILD / "libclprobe-trace.dll"
BUILDER = windows_path(BUILD / "tests/hosts/builder.exe")
LAUNCHER = windows_path(BUILD / "tests/hosts/launcher.exe")
COUNTER = "kernel void k(global int *a) { *a += 1; }"
BUILD_COUNTER = ["text", COUNTER, "build", ""]
IS_KHRONOS = LOADER != PARTS / "OpenCL.dll"
UNTRACED = "nothing was traced"
by_environment = pytest.mark.skipif(IS_KHRONOS, reason="under Wine it ignores OPENCL_LAYERS")


def register_tracer(machine):
    """Layers with lower numbers are nearer to the driver."""
    machine.set_values(LAYERS, {windows_path(TRACER): 1})


@pytest.fixture
def machine(machine):
    if IS_KHRONOS:
        register_tracer(machine)
    # Wine would start its debugger on a crash.
    machine.env["WINEDLLOVERRIDES"] += ";winedbg.exe="
    return machine


def saved(machine):
    directory = machine.work / "clprobe-trace"
    files = [path for path in directory.rglob("*") if path.is_file()]
    return {str(path.relative_to(directory)): path.read_bytes() for path in files}


def statuses(entries):
    return [entry["status"] for entry in entries]


def rebuild(machine, status=0):
    manifest = r"clprobe-trace\clprobe.manifest"
    return machine.report("build", "--manifest", manifest, status=status)["builds"]


def start_waiting(machine, *steps):
    """Returns once the application has taken the steps, after which it waits for ever."""
    steps = [*steps, "save", "ready", "await", "never"]
    process = machine.start("trace", BUILDER, *steps, start_new_session=True)
    wait_until((machine.work / "ready").exists)
    return process


def test_failed_build_is_located_saved_and_built_again(pocl):
    source = '#include "a.h"\r\nkernel void blur(global int *out)\r\n{ *out = RADUIS + A; }\r\n'
    pocl.write("kernels/blur.cl", source)
    pocl.write("inc/a.h", "#define A 1\n")
    steps = ["source", r"kernels\blur.cl", "build", f"-I {windows_path(pocl.work / 'inc')}"]
    # The second trace replaces the first one's directories.
    for _ in range(2):
        result = pocl.trace_run(BUILDER, *steps)
    (build,) = result.report["builds"]
    assert places(build["diagnostics"]) == [("kernels/blur.cl", 3, 10)]
    assert result.out.split() == ["-11"] and "incomplete" not in result.err
    assert saved(pocl)["program-1.cl"] == source.encode()
    shutil.rmtree(pocl.work / "inc")
    (again,) = rebuild(pocl, status=1)
    assert ["RADUIS" in entry["message"] for entry in again["diagnostics"]] == [True]
    assert_nothing_is_left(pocl)


def test_added_options_and_refused_binaries(pocl):
    pocl.run(*BUILD_COUNTER, "save", "cached", program=BUILDER)
    steps = ["binary", "cached", "text", "kernel void k(T a) {}", "build", ""]
    result = pocl.trace_run("--no-binaries", "--options", "-DT=int", BUILDER, *steps)
    assert result.report["trace"]["refused_binaries"] == 1
    assert [arities(build) for build in result.report["builds"]] == [{"k": 1}]


def test_failed_call_is_explained(pocl):
    steps = ["text", "kernel void k(global int *a, int b) {}", "build", "", "enqueue", 2]
    (call,) = pocl.trace_run(BUILDER, *steps).report["calls"]
    assert (call["error"], call["kernel"], call["count"]) == ("CL_INVALID_KERNEL_ARGS", "k", 2)
    assert "argument 1" in call["hint"]


def test_threads_are_recorded_profiled_and_replayed(pocl):
    result = pocl.trace_run("--launches=g*[v-x]", "--profile", LAUNCHER, "threads")
    assert result.out.split() == ["1023", "2047", "3071", "4095"]
    (row,) = [row for row in result.report["profile"] if row["kind"] == "kernel"]
    assert (row["name"], row["count"]) == ("grow", 40) and row["seconds"] > 0
    assert json.loads(saved(pocl)["timeline.json"])
    assert statuses(pocl.report("replay")["launches"]) == ["same"] * 40


@pytest.mark.parametrize("patterns, count", [("[!a-f]r?w", 3), ("gro,*x,[a-f]*,[!g]*,grow?", 0)])
def test_patterns_choose_launches_behind_a_user_event(pocl, patterns, count):
    result = pocl.trace_run(f"--launches={patterns}", LAUNCHER, "gated", 3)
    assert result.out.split() == ["15", "7", "kernel"]
    assert result.report["trace"]["recording"]["recorded"] == count


def test_profile_counts_what_was_not_waited_for(pocl):
    report = pocl.trace_run("--profile", BUILDER, *BUILD_COUNTER, "enqueue", 3).report
    assert [row["count"] for row in report["profile"] if row["kind"] == "kernel"] == [3]


def test_recording_from_linux_replays_and_exports(pocl):
    shutil.copytree(SOURCE / "tests/traces/1.2", pocl.work / "from linux")
    launches = pocl.report("replay", windows_path(pocl.work / "from linux"))["launches"]
    assert launches and set(statuses(launches)) <= {"same", "rounding"}
    pocl.run("replay", "from linux", "--launch", 1, "--export", r".\out")
    assert "clEnqueueNDRangeKernel" in (pocl.work / "out/repro.c").read_text()


def test_children_of_a_batch_file_and_its_status(machine):
    machine.add_fake()
    lines = [f'@{BUILDER} text "kernel void {name}() {{}}" build ""' for name in "ab"]
    machine.write("sub/go.bat", "\r\n".join([*lines, "@exit /b 130", ""]))
    result = machine.trace_run("sub/go.bat", status=130)
    assert (result.report["trace"]["loaders"], len(result.report["builds"])) == (2, 2)
    assert result.report["trace"]["signal"] is None


def test_arguments_reach_the_command_unchanged(machine):
    machine.add_fake()
    machine.write("a.cl", "")
    words = ["*.cl", ' "a b" \\" ', "%PATH%\\"]
    machine.trace_run(BUILDER, *(part for word in words for part in ("text", word)), "build", "")
    assert saved(machine)["program-1.cl"].decode() == "".join(words)


def test_process_that_is_left_behind_goes_on_and_holds_no_file(machine):
    machine.add_fake()
    steps = 'text x build "" save ready await go text y build "" save done'
    machine.write("go.bat", f"@start /b {BUILDER} {steps}\r\n@{BUILDER} await ready\r\n")
    with machine.start("trace", "go.bat") as process:
        assert process.wait(PATIENCE) == 0 and os.listdir(machine.tmp) == []
        machine.write("go", "")
        wait_until((machine.work / "done").exists)
    assert len(json.loads(saved(machine)["report.json"])["builds"]) == 1


@pytest.mark.parametrize("command, status", [("absent", 127), ("text.exe", 126)])
def test_command_that_cannot_run(machine, command, status):
    machine.write("text.exe", "no program")
    assert f"cannot run {command}" in machine.run("trace", command, status=status).err
    assert not (machine.work / "clprobe-trace").exists()


def test_crash_in_a_build_passes_its_whole_code_on(machine):
    machine.add_fake("fault clBuildProgram * crash")
    line = f'@{windows_path(PROGRAM)} trace {BUILDER} text x build ""'
    machine.write("go.bat", f"{line}\r\n@echo %ERRORLEVEL%\r\n@exit /b 0\r\n")
    result = machine.run("/c", "go.bat", program="cmd")
    assert int(result.out.split()[-1]) % 2**32 == 0xC0000005
    assert "ended by 0xC0000005 (access violation).\n  It was in clBuildProgram." in result.err
    assert statuses(json.loads(saved(machine)["report.json"])["builds"]) == ["crashed"]
    assert_nothing_is_left(machine)


def test_ctrl_c_saves_the_trace(pocl):
    with start_waiting(pocl, *BUILD_COUNTER, "enqueue", 2) as process:
        os.killpg(process.pid, signal.SIGINT)
        process.communicate(timeout=PATIENCE)
    assert json.loads(saved(pocl)["report.json"])["trace"]["in_flight"] == ["k"]
    assert_nothing_is_left(pocl)


def test_command_ends_with_a_killed_clprobe(machine):
    machine.add_fake()
    with start_waiting(machine, *BUILD_COUNTER) as process:
        process.kill()
    assert_nothing_is_left(machine)


@pytest.mark.parametrize("loader", [LOADER, PARTS / "old-loader.dll"], ids=["elevated", "old"])
def test_loader_that_takes_no_layer_is_an_error(machine, loader):
    machine.add_fake()
    machine.keys.pop(LAYERS, None)
    machine.use_loader(loader)
    machine.env["STAND_IN_IS_ELEVATED"] = "1"
    result = machine.trace_run("-q", BUILDER, *BUILD_COUNTER, status=2)
    assert result.out.split() == ["0"] and UNTRACED in result.err and "elevated" in result.err
    assert UNTRACED in machine.trace_run(BUILDER, "nonsense", status=99).err


def test_layer_that_is_registered_as_advised(machine):
    machine.add_fake()
    machine.keys.pop(LAYERS, None)
    machine.env["STAND_IN_IS_ELEVATED"] = "1"
    advice = machine.trace_run(BUILDER, status=2).err.splitlines()[-1].split()
    # The harness then removes the key afterwards.
    machine.set_values(LAYERS, {})
    machine.run(*(word.strip("'") for word in advice[1:]), program=advice[0])
    assert statuses(machine.trace_run(BUILDER, *BUILD_COUNTER).report["builds"]) == ["ok"]
    assert_nothing_is_left(machine)


def test_registered_layer_leaves_other_processes_alone(pocl):
    register_tracer(pocl)
    pocl.env["CLPROBE_TRACE_OPTIONS"] = "-Dkernel=oops"
    result = pocl.run(*BUILD_COUNTER, "launch", 2, program=BUILDER)
    assert (result.out.split(), result.err, os.listdir(pocl.work)) == (["0", "2"], "", [])


@by_environment
def test_second_copy_in_a_folder_of_any_script(machine):
    machine.add_fake()
    folder = machine.directory / "Ωμέγα; 工具"
    folder.mkdir()
    program = shutil.copy(PROGRAM, folder)
    assert (
        "not beside clprobe.exe" in machine.run("trace", BUILDER, program=program, status=125).err
    )
    shutil.copy(TRACER, folder)
    for _ in range(2):
        report = machine.trace_run("--launches", BUILDER, *BUILD_COUNTER, program=program).report
        assert (report["trace"]["loaders"], len(report["builds"])) == (1, 1)
        register_tracer(machine)
    assert_nothing_is_left(machine)


def test_only_the_headers_that_the_compiler_opened(pocl):
    source = '#define NAME "a.h"\n#include NAME\n#ifdef NO\n#include "b.h"\n#endif\n'
    pocl.write("inc/a.h", COUNTER)
    pocl.write("inc/b.h", "private")
    pocl.add_layer(PARTS / "compiler.dll")
    pocl.env["OPENED_HEADER"] = "\\\\?\\" + windows_path(pocl.work / "inc/a.h")
    result = pocl.trace_run(BUILDER, "text", source, "build", r"-I .\inc\ -DX")
    assert [name for name in saved(pocl) if name.endswith(".h")] == ["headers/1/a.h"]
    assert "may not be exact" not in result.err
    shutil.rmtree(pocl.work / "inc")
    assert arities(rebuild(pocl)[0]) == {"k": 1}


def test_saved_trace_names_nobody(machine):
    home = machine.directory / "People/Folder7"
    (home / "inc").mkdir(parents=True)
    (machine.directory / "Secret7").mkdir()
    path = windows_path(home)
    spellings = [path, path.replace("\\", "/"), path.lower(), path.replace("\\", "\\\\")]
    lines = [f"error: cannot open {spelling}\\x.h" for spelling in spellings]
    lines += [r"error: Account7 on MACHINE7 lacks D:\account7\y.h", r"error: see ..\Secret7\z.h"]
    machine.write("log", "\n".join(lines))
    machine.add_fake(
        f"log {windows_path(machine.work / 'log')}", "fault clBuildProgram * error -11"
    )
    macros = " ".join(f'-DP{i}=\\"{spelling}/log\\"' for i, spelling in enumerate(spellings))
    options = rf"-I{path}\inc {macros} -DLOG=Q:\Secret7.log -DWHO=Account7 -DWHERE=MACHINE7"
    # Wine sets these variables itself as a process of Linux's starts a Windows program.
    names = {"USERPROFILE": path, "USERNAME": "Account7", "COMPUTERNAME": "MACHINE7"}
    script = [f"@set {name}={value}" for name, value in names.items()]
    quoted = options.replace('\\"', '\\\\\\"')
    script.append(
        rf'@{windows_path(PROGRAM)} trace {BUILDER} text x build "{quoted}" remove ..\Secret7'
    )
    machine.write("go.bat", "\r\n".join([*script, ""]))
    assert options in machine.run("/c", "go.bat", program="cmd").err
    (build,) = json.loads(saved(machine)["report.json"])["builds"]
    assert build["log"].count("cannot open ~") == 4 and "USER on HOST" in build["log"]
    everything = b"".join(saved(machine).values()).decode().lower()
    private = ["people", "folder7", "account7", "machine7", "secret7", machine.directory.name]
    assert [word for word in private if word in everything] == []


def test_report_holds_no_name_and_no_instance(machine):
    machine.add_fake("compute", "name of wombat on QUOKKA7 in C:\\Users\\Bilby\\x")
    instance = machine.add_adapter(0x1002, "Radeon", disabled=True)
    # Wine sets these two itself, over those of its own environment.
    steps = ["set USERNAME=wombat", "set COMPUTERNAME=QUOKKA7"]
    steps.append(f"{windows_path(PROGRAM)} report {BUILDER} source k.cl build -w")
    machine.write("k.cl", COUNTER)
    shown = machine.run(
        "/c", machine.write("go.bat", "\r\n@".join(["", *steps])), program="cmd"
    ).out
    saved = (machine.work / "clprobe-report.json").read_text()
    assert "adapter-disabled" in shown and "1 program with" in shown and "INSTANCE" in saved
    assert "Windows" in shown.partition("System ")[2].splitlines()[0]
    for private in ("wombat", "QUOKKA7", "Bilby", instance.split("\\")[1]):
        assert private not in shown + saved
