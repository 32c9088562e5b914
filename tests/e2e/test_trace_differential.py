"""Generated programs and options get the same verdict in an application and in its replay.

CLPROBE_SEED chooses other programs, and CLPROBE_PROGRAMS how many.
"""

import os
import random
import re
import shlex
import shutil

import pytest
from harness import BUILDER, arities, extra_drivers, parse_report
from test_differential import HEADERS, OPTIONS, SEED, generate

PROGRAMS = int(os.environ.get("CLPROBE_PROGRAMS", 30))

# {work} becomes the application's directory.
ODD_OPTIONS = [
    *["-UA", "-DA=1\t-DB", '-I "inc"', "-I'inc'", '-I"a b"', "-I {work}/inc", "-I{work}/more/"],
    *["-I inc/../more", "-I ../work", '-DH="{work}/inc/far.h"', "-DH=<{work}/more/layer.h>"],
    *["-nonsense", "-cl-mad-enable", "-g", " ", "-DS='a'"],
]
LINK_OPTIONS = ["", "", "", "", " ", "-cl-finite-math-only", "-cl-denorms-are-zero", "-nonsense"]
SPOILERS = [
    'R"({})"',
    "\ufeff{}",
    "{}\x1a",
    "#include <spaced.h>\n{}",
    '#include "../work/near.h"\n{}',
]


def options(chance, machine):
    words = chance.sample(OPTIONS, chance.randint(0, 3))
    words += chance.sample(ODD_OPTIONS, chance.choice([0, 0, 1, 1, 2]))
    chance.shuffle(words)
    return " ".join(words).replace("{work}", str(machine.work))


def source(chance, machine, name):
    """The name makes the text, its kernels and its functions differ from all others."""
    text = re.sub(r"(void|int|char) (\w+\d|always)\b", rf"\1 \2_{name}", generate(chance))
    text = re.sub(r"= (in\d|gone\d)\(", rf"= \1_{name}(", text)
    if chance.random() < 0.1:
        text = chance.choice(SPOILERS).format(text)
    return ["source", machine.write(f"{name}.cl", text)]


def compiled(chance, machine, name):
    embedded = ["header", "far.h", "embedded.h"] * (chance.random() < 0.3)
    return [*embedded, *source(chance, machine, name), "compile", options(chance, machine)]


def steps_of(chance, machine, name):
    if chance.random() < 0.6:
        return [*source(chance, machine, name), "build", options(chance, machine)]
    steps = compiled(chance, machine, f"{name}a")
    if chance.random() < 0.25:
        steps += ["link_options", "-create-library", "link", "input"]
    if chance.random() < 0.5:
        steps += compiled(chance, machine, f"{name}b")
    return [*steps, "link_options", chance.choice(LINK_OPTIONS), "link"]


def verdict(build):
    errors = [d["message"] for d in build["diagnostics"] if d["severity"] == "error"]
    return build["status"], build["error"], sorted(arities(build)), len(errors)


@pytest.mark.parametrize("driver", list(extra_drivers()) or ["pocl", "rusticl", "intel_gpu"])
def test_replay_is_the_same_as_the_application(machine, driver):
    machine.add_real(driver)
    for name, text in {**HEADERS, "a b/spaced.h": "", "embedded.h": "#define FAR 9\n"}.items():
        machine.write(name, text)
    chance = random.Random(SEED)
    commands = [steps_of(chance, machine, f"p{n}") for n in range(PROGRAMS)]
    # Each prints the driver's own answers, so the trace's account is checked too.
    lines = [
        f"{shlex.join([str(BUILDER), *steps])} > {n}.out\n" for n, steps in enumerate(commands)
    ]
    with machine.start("trace", "-q", "sh", machine.write("all.sh", "".join(lines))) as process:
        process.communicate()
    traced = parse_report((machine.work / "clprobe-trace/report.json").read_text())["builds"]
    for n, steps in enumerate(commands):
        answers = (machine.work / f"{n}.out").read_text().split()
        calls = sum(step in ("build", "compile", "link") for step in steps)
        own = [
            b
            for b in traced
            if re.search(rf"_p{n}[ab]?\(", (machine.work / b["files"][0]).read_text())
        ]
        assert own and all(b["status"] == "ok" for b in own) == (answers == ["0"] * calls), steps

    moved = (machine.work / "clprobe-trace").rename(machine.directory / "moved")
    shutil.rmtree(machine.work)
    machine.work.mkdir()
    with machine.start("build", "--json", "--manifest", moved / "clprobe.manifest") as process:
        replayed = parse_report(process.communicate()[0])["builds"]
    assert len(replayed) == len(traced) >= PROGRAMS
    differences = [
        f"{a['origin']} {a['options']}: {verdict(a)} and {verdict(b)}"
        for a, b in zip(traced, replayed)
        if verdict(a) != verdict(b)
    ]
    assert not differences, "\n".join(differences)
    good = [build for build in traced if build["status"] == "ok"]
    print(
        f"{len(traced)} builds, {len(good)} good, {sum('link_options' in b for b in traced)} linked"
    )
    # Programs that all failed, or all built, would show little.
    assert 0.1 < len(good) / len(traced) < 0.9
