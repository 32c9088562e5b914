"""Where outputs go, and that they harm nothing."""

import json
import os
import resource
import signal
import socket
import struct

import pytest
from harness import CLPROBE, KERNEL, NOT_POCL, QUICK, findings, save, wait_until, watching

RUN = ["run", "k.cl", "--global", "1"]
ADD_ONE = "__kernel void k(__global int *a) { a[0] += 1; }\n"


@pytest.fixture
def fake(machine):
    machine.add_fake(machine.trace())
    machine.write("k.cl", KERNEL)
    return machine


@pytest.fixture
def adder(machine):
    machine.add_real(QUICK)
    machine.write("k.cl", ADD_ONE)
    return machine


def shell(machine, line, status=0):
    return machine.run("-c", f'"$0" {line}', CLPROBE, program="sh", status=status)


def contents(machine):
    return {path: path.read_bytes() for path in machine.work.rglob("*") if path.is_file()}


def refused(machine, *args):
    """The message, once it is seen that no driver was asked and no file has changed."""
    before = contents(machine)
    result = machine.run(*args, status=2)
    assert contents(machine) == before and not result.out
    assert not (machine.directory / "trace").exists()
    return result.err


def is_sarif(text):
    return json.loads(text)["version"] == "2.1.0"


def test_output_is_all_or_nothing(machine):
    machine.add_real(NOT_POCL)
    machine.env["MESA_SHADER_CACHE_DISABLE"] = "true"
    machine.write("k.bin", "old")
    machine.run(machine.write("k.cl", "broken"), "-o", "k.bin", status=1)

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    result = machine.run(machine.write("k.cl", KERNEL), "-ok.bin", status=2, preexec_fn=small_disk)
    assert "cannot write k.bin" in result.err
    assert sorted(p.name for p in machine.work.iterdir()) == ["k.bin", "k.cl"]
    assert (machine.work / "k.bin").read_text() == "old"


def test_skipped_build_says_that_the_output_is_old(pocl):
    pocl.write("k.cl", "__kernel void k(void) {}")
    pocl.write("k.bin", "old")
    said = pocl.run("build", "k.cl", "--when", "type=gpu", "-o", "k.bin", status=3).err
    assert "nothing was saved, so k.bin is as it was before" in said


def test_output_needs_one_device(three):
    assert "one device" in three.run(three.write("k.cl", KERNEL), "-o", "k.bin", status=2).err


@pytest.mark.parametrize(
    "words",
    [
        "- >>log",
        "/dev/stdout >>log",
        "/dev/stderr 2>>log",
        "/dev/fd/1 >>log",
        "/dev/fd/7 7>>log",
        "/proc/self/fd/7 7>>log",
        "/proc/thread-self/fd/7 7>>log",
        "/dev/../dev//fd/7 7>>log",
        "chain 7>>log",
        "table/7 7>>log",
        "log >>log",
        "log 2>>log",
        "hard >>log",
    ],
)
def test_stream_keeps_what_it_holds(fake, words):
    log = fake.work / fake.write("log", "earlier\n")
    os.link(log, fake.work / "hard")
    (fake.work / "chain").symlink_to("link")
    (fake.work / "link").symlink_to("/dev/fd/7")
    (fake.work / "table").symlink_to("/dev/fd")
    shell(fake, f"k.cl -q --sarif {words}")
    earlier, document = log.read_text().split("\n", 1)
    assert earlier == "earlier" and is_sarif(document)
    assert log.samefile(fake.work / "hard")


def test_stream_is_written_at_its_position(fake):
    line = '{ echo before; "$0" k.cl --depfile /dev/stdout; echo after; } >log'
    fake.run("-c", line, CLPROBE, program="sh")
    assert (fake.work / "log").read_text() == "before\nk.ok: \\\n k.cl\n\nk.cl:\nafter\n"


def test_stream_of_another_process_is_appended_to(fake):
    with open(fake.work / fake.write("log", "earlier\n"), "a") as log:
        fake.run("k.cl", "--sarif", f"/proc/{os.getpid()}/fd/{log.fileno()}")
    earlier, document = (fake.work / "log").read_text().split("\n", 1)
    assert earlier == "earlier" and is_sarif(document)


def test_one_socket_serves_as_input_and_output(fake):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        ours.sendall(KERNEL.encode())
        ours.shutdown(socket.SHUT_WR)
        fake.run("-", "--sarif", "/dev/stdout", stdin=theirs, stdout=theirs)
        theirs.close()
        assert is_sarif(ours.makefile().read())


@pytest.mark.parametrize("descriptor", [0, 3, 4, 99])
def test_descriptor_that_was_not_given_for_writing_is_refused(fake, descriptor):
    """3 and 4 are clprobe's own."""
    said = shell(fake, f"k.cl --sarif /dev/fd/{descriptor} </dev/null", status=2).err
    assert "not open for writing" in said and not fake.calls("clBuildProgram")


def test_failed_write_to_a_stream_is_an_error(fake):
    said = shell(fake, "k.cl --sarif - >/dev/full", status=2).err
    assert "cannot write to standard output: No space left" in said


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_document_has_standard_output_to_itself(fake, name):
    result = fake.run("kernels", "k.cl", "--sarif", name)
    assert is_sarif(result.out) and "fake_kernel" in result.err
    assert sorted(os.listdir(fake.work)) == ["k.cl"]


def test_copy_of_standard_output_counts_as_it(fake):
    assert is_sarif(shell(fake, "k.cl --sarif /dev/fd/7 7>&1").out)


def test_text_stays_on_standard_output_beside_other_outputs(fake):
    result = fake.run("kernels", "k.cl", "--sarif", "/dev/stderr", "--depfile", "./-")
    assert "fake_kernel" in result.out and is_sarif(result.err)
    assert "k.cl" in (fake.work / "-").read_text()


def test_binary_goes_through_a_pipe(adder):
    assert "k(" in shell(adder, 'k.cl -o - | "$0" kernels -').out


def test_saved_buffer_is_alone_on_standard_output(adder):
    adder.write("k.cl", ADD_ONE.replace("}", 'printf("hello\\n"); }'))
    result = adder.run(*RUN, "-a", "a=64", "--save", "a=-", "--print", "a")
    assert result.out.encode() == struct.pack("i", 65)
    assert "a = 65" in result.err and "hello" in result.err


@pytest.mark.parametrize("args", [["k.cl", "-o", "-"], [*RUN, "--save", "a=/dev/stderr"]])
def test_binary_data_is_kept_from_a_terminal(fake, args):
    assert "is a terminal" in fake.on_terminal(*args) and not fake.calls("clBuildProgram")


@pytest.mark.parametrize(
    "words",
    [
        "--json --sarif -",
        "--json -o /dev/stdout",
        "--json --save a=/proc/self/fd/1",
        "--sarif - --depfile /dev/fd/1",
        "--save a=- --save b=-",
        "--sarif /dev/stderr --depfile /dev/fd/2",
        "--sarif out --depfile out",
        "--sarif out -o ./dir/../out",
        "--sarif dir/out --save a=linked_dir/out",
        "--depfile dangling -o dir/out",
        "--save a=old --save b=hard",
    ],
)
def test_two_outputs_in_one_place_are_refused(fake, words):
    (fake.work / "dir").mkdir()
    (fake.work / "linked_dir").symlink_to("dir")
    (fake.work / "dangling").symlink_to("linked_dir/out")
    os.link(fake.work / fake.write("old", "old"), fake.work / "hard")
    assert "would both write to" in refused(fake, *RUN, *words.split())


def test_report_and_output_in_one_redirected_file_are_refused(fake):
    said = shell(fake, "k.cl --json --sarif log >>log", status=2).err
    assert "--json and --sarif would both write to standard output: log is the same" in said


def test_any_number_of_outputs_can_be_thrown_away(fake):
    shell(fake, "k.cl --json --sarif /dev/null --depfile /dev/null >/dev/null")
    assert fake.calls("clBuildProgram")


@pytest.mark.parametrize("option", ["-o", "--sarif=", "--depfile=", "--save=a="])
@pytest.mark.parametrize("victim", ["k.cl", "inc/h.h", "outer", "inner", "want", "pixels"])
def test_input_is_never_an_output(fake, option, victim):
    fake.write("k.cl", "#include <h.h>\n")
    fake.write("outer", "@inner")
    fake.write("inner", "-Iinc --expect a=int:@want --expect b=image:1x1:@pixels")
    for name in ("inc/h.h", "want", "pixels"):
        fake.write(name, "/**/")
    (fake.work / "soft").symlink_to(victim)
    os.link(fake.work / victim, fake.work / "hard")
    for name in (victim, f"inc/../{victim}", "soft", "hard"):
        assert f"{victim} is an input" in refused(fake, *RUN, "@outer", option + name)


@pytest.mark.parametrize(
    "words",
    [
        "- --sarif k.cl <k.cl",
        "/dev/stdin -o k.cl <k.cl",
        "k.cl --sarif - >>k.cl",
        "k.cl --json >>k.cl",
        "run other.cl -a a=@k.cl --save a=- >>k.cl",
    ],
)
def test_redirected_input_is_never_an_output(fake, words):
    fake.write("other.cl", KERNEL)
    assert "is an input" in shell(fake, words, status=2).err
    assert (fake.work / "k.cl").read_text() == KERNEL


@pytest.mark.parametrize("victim", ["tree/bad.cl", "tree/bad.h", "tree/absent.h"])
def test_refused_or_awaited_input_is_never_an_output(fake, victim):
    fake.write("tree/a.cl", '#include "absent.h"\n#include "bad.h"\n')
    fake.write("tree/bad.cl", "a\0b")
    fake.write("tree/bad.h", "a\0b")
    assert f"{victim} is an input" in refused(fake, "tree", "--sarif", victim)


@pytest.mark.parametrize("option", ["-o", "--sarif", "--depfile"])
def test_only_save_may_replace_an_argument_file(fake, option):
    fake.write("data", "1234")
    assert "data is an input" in refused(fake, *RUN, "-a", "a=@data", option, "data")


def test_save_updates_an_argument_file(adder):
    adder.write("data", struct.pack("i", 1))
    adder.run(*RUN, "-a", "a=@data", "--save", "a=./data")
    assert (adder.work / "data").read_bytes() == struct.pack("i", 2)


def test_text_that_looks_like_a_file_is_no_input(adder):
    adder.write("k.cl", "__kernel void k(__global char *a) {}")
    adder.run(*RUN, "-a", "a=text:@out", "--expect", "a=text:@out", "--save", "a=out")
    assert (adder.work / "out").read_text() == "@out"


def test_link_to_a_new_file_stays_a_link(fake):
    (fake.work / "link").symlink_to("out")
    (fake.work / "loop").symlink_to("loop")
    fake.run("k.cl", "--sarif", "link")
    assert "cannot write loop" in fake.run("k.cl", "--sarif", "loop", status=2).err
    assert is_sarif((fake.work / "out").read_text())
    assert (fake.work / "link").is_symlink() and (fake.work / "loop").is_symlink()


def test_no_binary_is_saved_without_its_depfile(adder):
    said = adder.run("k.cl", "-o", "k.bin", "--depfile", "absent/k.d", status=2).err
    assert "cannot write absent/k.d" in said and not (adder.work / "k.bin").exists()


@pytest.mark.parametrize("option", ["--sarif", "--depfile"])
def test_output_that_becomes_an_input_during_the_build_is_spared(machine, option):
    machine.add_fake(machine.trace(), "fault clBuildProgram * hang")
    with machine.start(machine.write("k.cl", KERNEL), option, "out") as process:
        wait_until(lambda: machine.calls("clBuildProgram"))
        (machine.work / "out").symlink_to("k.cl")
        os.kill(machine.calls("clBuildProgram")[0], signal.SIGKILL)
        said = process.communicate()[1].decode()
    assert said.count("k.cl is an input") == 1 and (machine.work / "k.cl").read_text() == KERNEL


def test_saved_file_that_becomes_an_input_during_the_run_is_spared(adder):
    os.mkfifo(adder.work / "data")
    with adder.start(*RUN, "-a", "a=@data", "--save", "a=out") as process:
        with open(adder.work / "data", "w") as data:
            (adder.work / "out").symlink_to("k.cl")
            data.write("1234")
        said = process.communicate()[1].decode()
    assert process.returncode == 2 and "k.cl is an input" in said
    assert (adder.work / "k.cl").read_text() == ADD_ONE


def test_sarif_tells_of_a_refusal_under_watch(fake):
    fake.write("tree/a.cl", KERNEL)
    with watching(fake, "tree", "--sarif", "out") as result:
        result()
        (fake.work / "tree/a.cl").unlink()
        assert findings(result(), "input-refused")
        (entry,) = json.loads((fake.work / "out").read_text())["runs"][0]["results"]
        assert "no *.cl files" in entry["message"]["text"]


def test_sarif_that_becomes_a_header_under_watch_is_spared(fake):
    with watching(fake, "k.cl", "--sarif", "out") as result:
        result()
        save(fake, "out", "/* mine */")
        save(fake, "k.cl", '#include "out"\n')
        assert "out is an input" in findings(result(), "input-refused")[0]["message"]
        assert (fake.work / "out").read_text() == "/* mine */"


def test_header_of_a_program_that_only_leaves_out_is_no_output(fake):
    fake.write("other.cl", '#include "other.h"\n')
    header = fake.work / fake.write("other.h", "/* mine */\n")
    fake.write("m", "k.cl\nother.cl\n")
    said = fake.run("build", "--manifest=m", "--only=k.cl", "-o", "other.h", status=2).err
    assert "other.h is an input" in said and header.read_text() == "/* mine */\n"


@pytest.mark.parametrize("option", ["-o", "--sarif", "--depfile", "--compile-commands"])
def test_source_that_is_taken_for_an_outputs_name_is_kept(fake, option):
    source = fake.work / fake.write("a.cl", "/* mine */\n")
    assert "a.cl looks like a source" in fake.run("build", option, "a.cl", "k.cl", status=2).err
    assert source.read_text() == "/* mine */\n"


def test_binary_may_replace_a_binary_under_a_sources_name(pocl):
    pocl.write("k.cl", "__kernel void k(void) {}")
    for _ in range(2):
        pocl.run("build", "k.cl", "-o", "built.cl")
    assert b"\0" in (pocl.work / "built.cl").read_bytes()
