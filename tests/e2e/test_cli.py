"""Options, help, bad input and failing output."""

import os
import re
import subprocess

import pytest
from harness import BUILD, CASES, CLPROBE, KERNEL, SOURCE, chips_like, devices, need

COMMANDS = """info list build kernels targets trace replay smoke run doctor report explain require
    diff clinfo""".split()


@pytest.mark.parametrize(
    "args, message",
    [
        (["biuld"], "did you mean 'build'"),
        (["list", "--jsno"], "did you mean '--json'"),
        (["list", "-json"], "did you mean '--json'"),
        (["list", "--each"], "not an option of list, but of build"),
        (["list", "extra"], "takes no operand"),
        (["list", "--json=1"], "takes no value"),
        (["list", "-d"], "needs a value"),
        (["list", "--timeout", "soon"], "--timeout takes a number above 0"),
        (["list", "--color", "purple"], "auto, always or never"),
        (["build"], "needs FILE"),
        (["build", "-O3", "k.cl"], "use --options"),
        (["build", "-D", "1X", "k.cl"], "must be an identifier"),
        (["build", "-D", "X=/*", "k.cl"], "comment is not closed"),
        (["build", "-j0", "k.cl"], "a number from 1"),
        (["build", "absent.cl"], "cannot read absent.cl: No such file"),
        (["build", "@absent"], "cannot read @absent"),
        (["build", "@loop"], "without end"),
        (["build", "@open"], "quote is not closed"),
        (["build", "/dev/zero"], "larger than the limit of 64 MiB"),
        (["build", CLPROBE], "a program for this machine"),
        (["build", "nothing"], "no *.cl files"),
        (["build", "k.cl", "-o", "k.cl"], "would be overwritten"),
        (["build", "--watch", "-"], "cannot follow standard input"),
        (["info", "--prop", "global_mem_sise"], "did you mean 'GLOBAL_MEM_SIZE'"),
        (["diff", "k.cl"], "two reports"),
    ],
    ids=lambda value: " ".join(map(os.path.basename, value)) if type(value) is list else "",
)
def test_bad_usage_gets_one_message(machine, args, message):
    machine.write("k.cl", KERNEL)
    machine.write("loop", "@loop")
    machine.write("open", "-D 'X")
    machine.write("nothing/readme.txt", "")
    result = machine.run(*args, status=2)
    assert message in result.err and result.err.count("\n") == 1 and not result.out
    assert (machine.work / "k.cl").read_text() == KERNEL


def test_unreadable_file(machine):
    os.symlink("circle.cl", machine.work / "circle.cl")
    assert "Too many levels" in machine.run("build", "circle.cl", status=2).err


def test_oversized_file_is_refused_by_its_size(machine):
    with open(machine.work / "huge.cl", "wb") as file:
        file.truncate((64 << 20) + 1)
    assert "64 MiB" in machine.run("huge.cl", status=2).err


def test_no_loader(machine):
    result = machine.run("list", "--loader", "/absent/libOpenCL.so", status=3)
    assert "loader cannot be loaded" in result.err and "clprobe doctor" in result.err


@pytest.mark.parametrize("command", ["list", "info", "smoke"])
def test_no_driver(machine, command):
    assert "clprobe doctor" in machine.run(command, status=3).err
    assert devices(machine.report(command, status=3)) == []


def test_likeliest_cause_of_no_device(machine):
    said = machine.run("list", "--root", machine.work, status=3).err
    assert "no OpenCL driver is registered" in said


def test_unmatched_device_lists_what_exists(machine):
    machine.add_fake()
    result = machine.run("list", "-d", "7:7", status=3)
    assert "no device matches -d 7:7" in result.err and "Fake Device" in result.err


@pytest.mark.parametrize(
    "selectors, ids",
    [
        ("gpu", ["0:0", "0:1"]),
        ("0:1", ["0:1"]),
        ("1", ["1:0"]),
        ("ACCELERATOR", ["1:0"]),
        ("4090", ["0:0", "0:1"]),
        ("slow.icd", ["1:0"]),
        ("ACME", ["0:0", "0:1"]),
        ("0:0 1:0", ["0:0", "1:0"]),
        ("all", ["0:0", "0:1", "1:0"]),
    ],
)
def test_selectors(machine, selectors, ids):
    machine.add_fake("name Part 0", name="slow")
    machine.add_fake("type 4", "devices 2", "name X 4090", "platform Acme", name="quick")
    report = machine.report("list", *(f"-d{word}" for word in selectors.split()))
    assert [device["id"] for device in devices(report)] == ids


def test_kernels_takes_the_first_gpu_and_build_merges_twins(machine):
    machine.add_fake(name="slow")
    machine.add_fake("type 4", "devices 3", name="quick")
    machine.write("k.cl", KERNEL)
    assert [b["device"] for b in machine.report("kernels", "k.cl")["builds"]] == ["0:0"]
    builds = machine.report("k.cl")["builds"]
    assert [(b["device"], b["identical_devices"]) for b in builds] == [
        ("0:0", ["0:1", "0:2"]),
        ("1:0", []),
    ]


def test_options_go_anywhere(machine):
    machine.add_fake()
    machine.write("-odd.cl", KERNEL)
    assert "fake_kernel" in machine.run("-d0", "--color=never", "build", "--", "-odd.cl").out
    assert machine.run("-qv", "list").out == ""


def test_flags_of_clinfo_point_to_the_commands(machine):
    assert "use 'clprobe list', or 'clprobe clinfo -l'" in machine.run("-l", status=2).err
    assert "use 'clprobe clinfo --raw'" in machine.run("--raw", status=2).err
    assert "clinfo" not in machine.run("build", "-l", status=2).err


def test_full_disk(machine):
    machine.add_fake()
    with open("/dev/full", "w") as full:
        result = machine.run("info", stdout=full, status=2)
    assert result.err.count("\n") == 1 and "No space left" in result.err


@pytest.mark.parametrize(
    "command",
    [
        "list",
        "info --json",
        "--help",
        "explain",
        "doctor",
        "kernels k.cl",
        "build -q k.cl --sarif -",
    ],
)
def test_closed_pipe_is_silent(machine, command):
    machine.add_fake("compute")
    machine.write("k.cl", KERNEL)
    reader, writer = os.pipe()
    os.close(reader)
    result = machine.run(*command.split(), stdout=writer, status=2)
    os.close(writer)
    assert result.err == ""


def test_colour(machine):
    machine.add_fake()
    assert "\033[" not in machine.run("list").out
    assert "\033[1m" in machine.run("list", "--color", "always").out
    assert "\033[1m" in machine.on_terminal("list")
    machine.env["NO_COLOR"] = "1"
    assert "\033[1m" not in machine.on_terminal("list")


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_has_examples_and_fits(machine, command):
    text = machine.run(*command.split(), "--help").out
    assert f"Examples:\n  clprobe {command}" in text
    assert max(map(len, text.splitlines())) <= 80


def test_version(machine):
    assert re.fullmatch(r"clprobe \d+\.\d+\.\d+\n", machine.run("--version").out)


def man_section(title):
    page = (SOURCE / "doc/clprobe.1").read_text().replace("\\-", "-")
    return re.search(rf"^\.SH {title}\n(.*?)^\.SH", page, re.M | re.S).group(1)


def man_tags(text):
    return " ".join(re.findall(r"^\.T[PQ]\n(.*)", text, re.M))


def options_in(text):
    return set(re.findall(r"(?<![\w-])(--[a-z][a-z-]+|-cl-\*|-Werror|-include|-[A-Za-z]\b)", text))


def test_man_page_has_every_command(machine):
    overview = machine.run("--help").out.partition("Examples:")[0]
    assert set(re.findall(r"^  (\w+)  ", overview, re.M)) == set(COMMANDS)
    assert set(re.findall(r'\.BI? "?(\w+)', man_tags(man_section("COMMANDS")))) == set(COMMANDS)


@pytest.mark.parametrize("command", COMMANDS)
def test_man_page_gives_a_command_the_options_of_its_help(machine, command):
    listed = set()
    for part in man_section("OPTIONS").split(".SS ")[1:]:
        heading = re.findall(r"\w+", part.splitlines()[0])
        if (command in heading) != ("but" in heading):
            listed |= options_in(man_tags(part))
    text = machine.run(command, "--help").out.split("Examples:")[0]
    if command != "clinfo":
        text = " ".join(re.findall(r"^  (-\S+(?: --\S+)?|    --\S+)", text, re.M))
    assert listed == options_in(text)


def test_man_page_has_every_variable_that_is_read():
    code = "".join(path.read_text() for path in SOURCE.glob("src/**/*.[ch]"))
    read = set(
        re.findall(r'(?:\b(?:getenv|variable_value|locate)\(|#define \w+_VARIABLE )"(\w+)"', code)
    )
    for file, table in [("probe.c", "describe_environment"), ("caches.c", "choices[]")]:
        rows = (SOURCE / "src/device" / file).read_text().split(table)[1].split("};")[0]
        read |= set(re.findall(r'"([A-Z_]+)"', rows))
    assert read == set(re.findall(r"[A-Z_]{4,}", man_tags(man_section("ENVIRONMENT"))))


@pytest.mark.parametrize(
    "line, offered",
    [
        ("t", "targets trace"),
        ("ex", "explain"),
        ("trace --so", "--sources"),
        ("trace -o out --q", "--quiet"),
        ("trace ./app --so", ""),
        ("trace -- ./app --color a", ""),
        ("run --sw", "--sweep"),
        ("run --tar", ""),
        ("build --when fp", "fp64 fp16"),
        ("build --target ", "amd amd: intel intel: cl1.2 cl2.0 cl3.0 nvidia"),
        ("kernels --target=n", "--target=nvidia"),
        ("build --target reports/", ""),
    ],
)
def test_candidates(machine, line, offered):
    assert sorted(machine.run("--complete", *line.split(" ")).out.split()) == sorted(
        offered.split()
    )


@pytest.mark.parametrize("prefix", ["amd:", "intel:"])
def test_chips_are_offered_if_their_compiler_is_there(machine, prefix):
    offered = machine.run("--complete", "build", "--target", prefix)
    assert set(offered.out.split()) == set(chips_like(prefix))
    assert not offered.err


def complete(machine, shell, script):
    machine.env["PATH"] = f"{BUILD}:{machine.env['PATH']}"
    return machine.run("-c", script, program=need(shell), cwd=CASES / "basics").out.split()


def test_bash_completion(machine):
    script = f""". {SOURCE}/data/completions/clprobe
        try() {{
            COMP_LINE="clprobe $1" COMP_WORDS=(clprobe ${{2:-$1}})
            COMP_POINT=${{#COMP_LINE}} COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _clprobe; echo "${{COMPREPLY[@]}}"
        }}
        try 'run --tol'; try trac; try 'build --target nv'
        try 'build --target=cl3' 'build --target = cl3'
        try 'build --target amd:gfx1030' 'build --target amd : gfx1030'"""
    chips = [id.removeprefix("amd:") for id in chips_like("amd:gfx1030")]
    assert complete(machine, "bash", script) == ["--tolerance", "trace", "nvidia", "cl3.0", *chips]


def test_zsh_completion(machine):
    script = f"""compadd() {{ shift; print -- $@ }}; _files() {{ print files }}
        try() {{ words=(clprobe $@); CURRENT=$#words; . {SOURCE}/data/completions/_clprobe }}
        try list -d g; try build ve; try tar; try build --target nv"""
    assert complete(machine, "zsh", script) == ["gpu", "files", "targets", "nvidia"]


def test_fish_completion(machine):
    script = f"""source {SOURCE}/data/completions/clprobe.fish
        for line in 'kernels --res' 'build veca' expla 'build --target amd:gfx1030'
            complete -C "clprobe $line"
        end"""
    expected = ["--resources", "vecadd.cl", "explain", *chips_like("amd:gfx1030")]
    assert complete(machine, "fish", script) == expected


def test_closed_standard_input_and_output(machine):
    machine.add_fake()
    result = subprocess.run(
        ["sh", "-c", '"$0" list <&- >&-', CLPROBE], env=machine.env, capture_output=True
    )
    assert result.returncode == 2 and b"standard output" in result.stderr


def test_alone_on_a_terminal_gives_the_summaries(three):
    shown = three.on_terminal()
    assert shown.count("\n") <= 35 and shown.count("Versions") == len(
        three.run("list").out.splitlines()
    )
    assert "clprobe info" in shown and "in detail" not in shown
    assert "in detail" in three.run().out and "in detail" in three.on_terminal("info")


def test_list_points_to_doctor(machine):
    machine.add_fake()
    assert machine.run("list").err == ""
    machine.add_fake("devices 0", name="empty")
    listed = machine.run("list")
    assert "clprobe doctor" in listed.err and "doctor" not in listed.out


def test_help_has_its_options_in_groups(machine):
    groups = dict(re.findall(r"(?m)^(\w.*):\n((?: .*\n)+)", machine.run("run", "--help").out))
    assert "--global" in groups["The launch"] and "-Werror" in groups["Compiler options"]
    assert "--sarif" in groups["Files to write"]
    assert max(len(re.findall(r"(?m)^ {2,6}-", text)) for text in groups.values()) <= 13
