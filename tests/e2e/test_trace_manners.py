"""A traced application behaves as it does without clprobe."""

import os
import pty
import resource
import shutil
import signal
import subprocess
import sys

import pytest
from harness import BUILD, BUILDER, CLPROBE, KERNEL, PATIENCE, need, wait_until

TRACER = BUILD / "libclprobe-trace.so"
PRELOAD = BUILD / "libclprobe-preload.so"


def start_group(machine, *args, **options):
    """As a terminal's job, whichever signals the suite itself was told to ignore."""

    def prepare():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        for number in (signal.SIGINT, signal.SIGHUP, signal.SIGQUIT):
            signal.signal(number, signal.SIG_DFL)

    return machine.start(*args, start_new_session=True, preexec_fn=prepare, **options)


@pytest.mark.parametrize(
    "command, status",
    [
        (["sh", "-c", "exit 42"], 42),
        (["sh", "-c", "kill -TERM $$"], 143),
        (["./absent"], 127),
        (["/dev/null"], 126),
        ([], 125),
        (["--no-such-option", "true"], 125),
        (["--sources", "absent", "true"], 125),
        (["-o", "/dev/null/x", "true"], 125),
    ],
)
def test_status(machine, command, status):
    result = machine.run("trace", *command, status=status)
    assert result.out == "" and ("error" in result.err) == (125 <= status <= 127)
    assert not os.listdir(machine.tmp)


def test_arguments_and_streams_are_the_commands(machine):
    script = 'cat; echo "$@"; echo aside >&2'
    result = machine.run(
        "trace", "-q", "sh", "-c", script, "sh", "-o", "@x", "--help", input=b"in\n"
    )
    assert (result.out, result.err) == ("in\n-o @x --help\n", "aside\n")


@pytest.mark.parametrize("unusual", [False, True])
def test_inheritance_is_unchanged(machine, unusual):
    def prepare():
        if unusual:
            for number in (signal.SIGPIPE, signal.SIGHUP, signal.SIGINT):
                signal.signal(number, signal.SIG_IGN)
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR2])
            os.close(0)

    for command in (
        ["grep", "-E", "^(Sig(Blk|Ign)|Umask)", "/proc/self/status"],
        ["ls", "/proc/self/fd"],
    ):
        alone = machine.run(*command[1:], program=command[0], preexec_fn=prepare).out
        assert machine.run("trace", *command, preexec_fn=prepare).out == alone


WAITER = """
import signal, sys
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGTERM])
print("ready", sys.stdin.isatty(), flush=True)
first = signal.sigwait([signal.SIGINT, signal.SIGTERM])
sys.exit(int(first) + 100 * bool(signal.sigtimedwait([signal.SIGINT], 0.5)))
"""


def test_signal_to_clprobe_reaches_the_command(machine):
    with machine.start("trace", sys.executable, "-c", WAITER) as process:
        process.stdout.readline()
        process.terminate()
        assert process.wait() == signal.SIGTERM and b"0 programs" in process.stderr.read()


# Python writes a byte for each delivery. SIGUSR2 ends the count, and queues behind the others.
COUNTER = """
import os, signal, sys
if sys.argv[1:]:
    os.setpgid(0, 0)
reader, writer = os.pipe2(os.O_NONBLOCK)
os.set_blocking(reader, True)
for number in (signal.SIGHUP, signal.SIGINT, signal.SIGUSR1, signal.SIGUSR2, signal.SIGTERM):
    signal.signal(number, lambda *_: None)
signal.set_wakeup_fd(writer)
print(flush=True)
while (got := os.read(reader, 1)[0]) != signal.SIGUSR2:
    print(got, flush=True)
"""


@pytest.mark.parametrize("way", ["alone", "group", "by-name", "group-that-it-left"])
@pytest.mark.parametrize("name", ["SIGHUP", "SIGINT", "SIGUSR1"])
def test_one_signal_arrives_once(machine, name, way):
    number = signal.Signals[name]
    command = [sys.executable, "-c", COUNTER, *["leave"] * way.endswith("left")]
    with start_group(machine, "trace", "-q", *command) as process:
        process.stdout.readline()
        if way == "by-name":
            subprocess.run([need("pkill"), f"-{number.value}", "-s", str(process.pid), "clprobe"])
        else:
            (os.kill if way == "alone" else os.killpg)(process.pid, number)
        assert process.stdout.readline() == b"%d\n" % number
        process.send_signal(signal.SIGUSR2)
        assert (process.stdout.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize("own_options", [False, True])
def test_program_with_the_address_sanitizer_starts(machine, own_options):
    source = 'const char *__asan_default_options(void) { return ""; }\n' * own_options
    name = machine.write("main.c", source + "int main(void) { return 7; }\n")
    machine.run("-fsanitize=address", name, program=need("gcc"))
    wrapper = [] if own_options else ["env", "ASAN_OPTIONS="]
    machine.run("trace", *wrapper, "./a.out", status=7)


def test_ctrl_c_on_a_terminal_arrives_once(machine):
    pid, terminal = pty.fork()
    if not pid:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.chdir(machine.work)
        os.execve(CLPROBE, [CLPROBE, "trace", "-q", sys.executable, "-c", WAITER], machine.env)
    shown = b""
    while b"\n" not in shown:
        shown += os.read(terminal, 100)
    os.write(terminal, b"\x03")
    assert (
        b"ready True" in shown and os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == signal.SIGINT
    )
    os.close(terminal)


def test_application_goes_on_when_clprobe_is_killed(pocl):
    steps = [
        "text",
        KERNEL,
        "build",
        "",
        "await",
        "go",
        "text",
        KERNEL,
        "build",
        "-w",
        "launch",
        "2",
    ]
    with pocl.start("trace", BUILDER, *steps) as process:
        assert process.stdout.readline() == b"0\n"
        process.kill()
        process.wait()
        pocl.write("go", "")
        assert process.stdout.read() == b"0\n1\n"
    assert "k  1 argument" in pocl.run("build", "--manifest", "clprobe-trace/clprobe.manifest").out
    wait_until(lambda: not os.listdir(pocl.tmp))
    assert pocl.trace_run("true").report["builds"] == []


def test_full_disk_costs_only_the_saved_files(machine):
    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    log = machine.work / machine.write("log", "<source>:1:1: error: no\n")
    machine.add_fake(f"log {log}", "fault clBuildProgram * error -11")
    result = machine.run("trace", BUILDER, "text", KERNEL, "build", "", preexec_fn=no_room)
    assert result.out == "-11\n" and ":1:1: error: no" in result.err
    assert "the saved trace is incomplete" in result.err


def test_closed_error_stream_costs_the_application_nothing(pocl):
    reader, writer = os.pipe()
    os.close(reader)
    steps = ["text", KERNEL, "build", "", "launch", "1"]
    assert pocl.trace_run(BUILDER, *steps, stderr=writer).out == "0\n1\n"
    os.close(writer)


def test_two_traces_do_not_share_a_directory(machine):
    with machine.start("trace", "sh", "-c", "echo; read x", stdin=subprocess.PIPE) as first:
        first.stdout.readline()
        assert "another trace" in machine.run("trace", "true", status=125).err


def test_library_needs_only_libc_and_cannot_end_or_print(machine):
    needed = machine.run("-d", TRACER, program="readelf").out
    assert [line.split()[-1] for line in needed.splitlines() if "NEEDED" in line] == ["[libc.so.6]"]
    assert "NEEDED" not in machine.run("-d", PRELOAD, program="readelf").out
    used = {word.split("@")[0] for word in machine.run("-Du", TRACER, program="nm").out.split()}
    assert "connect" in used and not used & {
        "exit",
        "_exit",
        "abort",
        "printf",
        "puts",
        "write",
        "stdout",
    }


def test_installed_copy_that_has_been_moved(pocl):
    prefix = pocl.directory / "odd: prefix"
    for source, place in ((CLPROBE, "bin"), (TRACER, "lib/clprobe"), (PRELOAD, "lib/clprobe")):
        (prefix / place).mkdir(parents=True, exist_ok=True)
        shutil.copy(source, prefix / place)
    result = pocl.trace_run(BUILDER, "text", KERNEL, "build", "", program=prefix / "bin/clprobe")
    assert len(result.report["builds"]) == 1 and "ld.so" not in result.err


@pytest.mark.parametrize("shell", [False, True], ids=["direct", "in-a-shell"])
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"])
def test_interrupted_build_is_no_crash(machine, name, shell):
    number = signal.Signals[name]
    machine.add_fake(f"fault clBuildProgram * sleep {PATIENCE}", machine.trace())
    wrapper = ["sh", "-c", f'trap : {number.value}; "$@"; exit 1', "sh"] * shell
    with start_group(machine, "trace", *wrapper, BUILDER, "text", KERNEL, "build", "") as process:
        wait_until(lambda: machine.calls("clBuildProgram"))
        os.killpg(process.pid, number)
        err = process.communicate(timeout=PATIENCE)[1].decode()
    assert "clBuildProgram is unfinished" in err and "; 1 build unfinished" in err
    assert "crashed" not in err and "failed" not in err and "error" not in err


def test_ctrl_c_ends_the_calling_shells_loop(machine):
    script = 'for i in 1 2; do "$0" trace "$@"; echo goes on; done'
    command = [CLPROBE, "sh", "-c", f"test -e ran && exit; : > ran; exec sleep {PATIENCE}"]
    with start_group(machine, "-c", script, *command, program=need("bash")) as shell:
        wait_until((machine.work / "ran").exists)
        os.killpg(shell.pid, signal.SIGINT)
        out, err = shell.communicate(timeout=PATIENCE)
    assert (shell.returncode, out) == (-signal.SIGINT, b"") and b"command was ended by" in err
    assert (machine.work / "clprobe-trace/report.json").exists() and not os.listdir(machine.tmp)


def test_shell_sees_130_after_sigint(machine):
    script = '"$0" trace sh -c "$1"; echo $?'
    with start_group(machine, "-c", script, CLPROBE, "kill -INT $$", program=need("bash")) as shell:
        assert shell.communicate(timeout=PATIENCE)[0] == b"130\n"
