"""tests/layers.py, on small trees of its own."""

import os
import sys

import pytest
from harness import SOURCE, need

SOUND = {
    "base/text.h": "#include <stdio.h>\n#include <json_object.h>\n#include <utf8proc.h>\n",
    "base/text.c": '#include "text.h"\nint text(void) { return 0; }\n',
    "os/file.h": '#include "base/text.h"\n#include <unistd.h>\n',
    "opencl/api.h": "#include <CL/cl.h>\n",
    "compile/log.h": '#include "opencl/api.h"\n#include "os/file.h"\n',
    "run/plan.h": '#include "compile/log.h"\n',
    "main.c": "int text(void);\nint main(void) { return text(); }\n",
}


def calling(name, *callees):
    declarations = "".join(f"int {callee}(void);\n" for callee in callees)
    calls = "".join(f"{callee}() + " for callee in callees)
    return f"{declarations}int {name}(void) {{ return {calls}0; }}\n"


def make_tree(machine, additions):
    files = {**SOUND, **additions}
    for name, text in files.items():
        machine.write(f"src/{name}", text)
    # Only the symbols matter, so the objects are made without the includes.
    for name in (name for name in files if name.endswith(".c")):
        code = [line for line in files[name].splitlines() if not line.startswith("#")]
        built = machine.write(f"build/src/{name[:-1]}o", "")
        machine.run(
            "-c", "-xc", "-", "-o", built, program=need("cc"), input="\n".join(code).encode()
        )


def check(machine, status):
    script = SOURCE / "tests/layers.py"
    result = machine.run(script, ".", "build", program=sys.executable, status=status)
    assert result.err == ""
    return result.out.splitlines()


def test_sound_tree_passes(machine):
    diamond = {
        "cli/top.c": '#include "run/plan.h"\n' + calling("top", "left", "right"),
        "cli/left.c": calling("left", "text"),
        "cli/right.c": calling("right", "text", "right"),
    }
    make_tree(machine, diamond)
    assert check(machine, 0) == []


@pytest.mark.parametrize(
    "name, operand, fault",
    [
        ("base/a.h", '"os/file.h"', "base may not include os"),
        ("compile/a.c", '"run/plan.h"', "compile may not include run"),
        ("compile/a.c", "<run/plan.h>", "compile may not include run"),
        ("compile/a.c", '"../run/plan.h"', "compile may not include run"),
        ("compile/deep/a.c", '"compile/../run/plan.h"', "compile may not include run"),
        ("doctor/a.c", '"compile/log.h"', "doctor may not include compile"),
        ("pool/a.c", '"opencl/api.h"', "pool may not include opencl"),
        ("base/a.c", "<strings.h>", "only os may include"),
        ("worker/a.h", "<sys/time.h>", "only os may include"),
        ("cli/a.c", '"unistd.h"', "only os may include"),
        ("main.c", "<unistd.h>", "only os may include"),
        ("pool/a.c", "<uv.h>", "only os may include"),
        ("source/a.c", "<utf8proc.h>", "only base may include"),
        ("base/a.c", "HEADER", "a computed include"),
    ],
)
def test_forbidden_include(machine, name, operand, fault):
    make_tree(machine, {name: f"int a;\n#  include {operand} /* why */\n"})
    (line,) = check(machine, 1)
    assert line.startswith(f"src/{name}:2: {operand}: {fault}")


@pytest.mark.parametrize("name, unknown", [("extra/a.h", "extra"), ("loose.c", "loose.c")])
def test_unknown_folder(machine, name, unknown):
    make_tree(machine, {name: "int a;\n"})
    (line,) = check(machine, 1)
    assert line.startswith(f"src/{unknown}: not in the table")


def test_circles_are_reported_with_their_names(machine):
    circles = {
        "cli/a.c": calling("a", "b", "text"),
        "cli/b.c": calling("b", "c"),
        "cli/c.c": calling("c", "a"),
        "cli/outside.c": calling("outside", "a"),
        "run/table.c": "int user(void);\nint (*const table)(void) = user;\n",
        "run/user.c": "extern int (*const table)(void);\nint user(void) { return !table; }\n",
    }
    make_tree(machine, circles)
    assert check(machine, 1) == [
        "circle: src/cli/a.c -> src/cli/b.c (b) -> src/cli/c.c (c) -> src/cli/a.c (a)",
        "circle: src/run/table.c -> src/run/user.c (user) -> src/run/table.c (table)",
    ]


def test_nothing_passes_unchecked(machine):
    assert check(machine, 1)[0].endswith("no sources")
    make_tree(machine, {})
    os.utime(machine.work / "build/src/main.o", (0, 0))
    (machine.work / "build/src/base/text.o").unlink()
    assert check(machine, 1) == [
        f"src/{name}.c: build/src/{name}.o is missing or out of date; run make"
        for name in ("base/text", "main")
    ]
