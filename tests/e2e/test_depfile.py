"""What make and ninja make of --depfile."""

import os

import pytest
from harness import CLPROBE, KERNEL, need

READ_BY_BOTH = [
    *"a#b #a a$b a$$b a$ a:b :a a%b %a a(b)c a{b} a,b a+b a@b a!b a~b a]b é語".split(),
    *["a b", " a", "a: b", "a #b", "a (b", "define", "export", "private", "include", ".hidden"],
]
READ_BY_MAKE = ["a*", "a?", "a[b]", "a&b", "a'b", 'a"b', "a<b", "a>b", "a^b", "`touch pwned`"]
REFUSED = [
    *"x!=>y;.h a;b a=b a|b a\\b $(a).h ${a}.h ~a ./~a -lm a(b) a& a: a%* .IGNORE ./.POSIX".split(),
    *["a ", "a\tb", "a\nb", "a\rb", "a\x1bb"],
]
PAST, FUTURE = (1000, 1000), (2**31 - 1, 2**31 - 1)


@pytest.fixture
def fake(machine):
    machine.add_fake(machine.trace())
    machine.env["MAKEFLAGS"] = ""
    for name in ("k.cl", "ab"):
        os.utime(machine.work / machine.write(name, KERNEL), PAST)
    return machine


def test_make_follows_the_depfile(machine):
    machine.add_fake()
    machine.write("k.cl", '#include "odd dir/$h#.h"\n')
    machine.write("odd dir/$h#.h", "")
    machine.write("Makefile", "k.ok:\n\ttouch $@\ninclude k.ok.d\n")
    machine.run("k.cl", "--depfile", "k.ok.d")
    machine.env["MAKEFLAGS"] = ""
    machine.run(program=need("make"))
    machine.run("-q", program="make")
    machine.run("-q", "-W", "odd dir/$h#.h", program="make", status=1)


@pytest.mark.parametrize("name", READ_BY_BOTH + READ_BY_MAKE)
def test_make_takes_a_name_for_that_file_alone(fake, name):
    path = fake.work / fake.write(name, "")
    os.utime(path, PAST)
    fake.run("build", "--depfile", "t.d", name, "k.cl")
    fake.write("Makefile", "t:\n\ttouch $@\ninclude t.d\n")
    fake.run(program=need("make"))
    assert set(os.listdir(fake.work)) == {name, "k.cl", "ab", "Makefile", "t", "t.d"}
    # The names with wildcards would match this one.
    os.utime(fake.work / "ab", FUTURE)
    fake.run("-q", program="make")
    os.utime(path, FUTURE)
    fake.run("-q", program="make", status=1)
    path.unlink()
    fake.run("-q", program="make", status=2 if "%" in name else 1)


@pytest.mark.parametrize("name", READ_BY_BOTH + READ_BY_MAKE)
def test_make_finds_the_target(fake, name):
    fake.run("k.cl", "--depfile", f"{name}.d")
    os.rename(fake.work / f"{name}.d", fake.work / "rules")
    fake.write("Makefile", "include rules\nrules Makefile k.cl ab:;\n%::\n\ttrue\n")
    fake.write(name, "")
    fake.run("-q", name, program=need("make"))
    os.utime(fake.work / "k.cl", FUTURE)
    fake.run("-q", name, program="make", status=1)


@pytest.mark.parametrize("deps", ["", " deps = gcc\n"], ids=["depfile", "deps"])
@pytest.mark.parametrize("name", READ_BY_BOTH + READ_BY_MAKE)
def test_ninja_never_misses_a_change(fake, name, deps):
    os.utime(fake.work / fake.write(name, ""), PAST)
    fake.env.update(CLPROBE=CLPROBE, NAME=name)
    command = '"$$CLPROBE" build "$$NAME" k.cl --depfile t.d && touch t'
    fake.write("build.ninja", f"rule r\n command = {command}\n depfile = t.d\n{deps}build t: r\n")
    fake.run(program=need("ninja"))
    assert "no work" in fake.run(program="ninja").out or name in READ_BY_MAKE
    os.utime(fake.work / name, FUTURE)
    assert "no work" not in fake.run(program="ninja").out


@pytest.mark.parametrize("name", REFUSED)
def test_name_that_make_would_misread_is_refused(fake, name):
    as_target = fake.run("k.cl", "-o", name, "--depfile", "t.d", status=2)
    as_source = fake.run("build", "--depfile", "t.d", "--", fake.write(name, KERNEL), status=2)
    assert "--depfile cannot list" in as_target.err and as_source.err == as_target.err
    assert not (fake.work / "t.d").exists() and not fake.calls("clBuildProgram")


def test_header_cannot_make_make_run_a_command(fake):
    fake.write("x!=>y;.h", "")
    fake.write("k.cl", '#include "x!=>y;.h"\n')
    assert "cannot list 'x!=>y;.h'" in fake.run("k.cl", "--depfile", "t.d", status=2).err
    assert not (fake.work / "t.d").exists()
    fake.run("k.cl")


@pytest.mark.parametrize(
    "words, target",
    [
        ("k.cl --depfile - -o k.bin", "k.bin"),
        ("k.cl --depfile -", "k.ok"),
        ("tree/ --depfile /dev/stdout", "tree.ok"),
        ("k.cl --depfile - -o /dev/stderr", "k.ok"),
    ],
)
def test_target_is_never_a_stream(machine, words, target):
    machine.add_fake("fault clBuildProgram * error -11")
    for name in ("k.cl", "tree/a.cl"):
        machine.write(name, KERNEL)
    assert machine.run(*words.split(), status=1).out.startswith(f"{target}: ")


def test_source_that_becomes_its_own_target(fake):
    assert "target is k.cl, which it also" in fake.run("k.cl", "--depfile", "k.cl.d").err
    assert "target" not in fake.run("k.cl", "--depfile", "k.cl.ok.d").err
