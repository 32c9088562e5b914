"""What --sarif writes."""

import json
import re

import pytest
from harness import KERNEL, NOT_POCL, QUICK, SOURCE, failing_fake, places


def check_location(location, run):
    artifact, region = (location["physicalLocation"][key] for key in ("artifactLocation", "region"))
    assert re.fullmatch(r"(file:///)?([\w.~/-]|%[0-9A-F]{2})+", artifact["uri"], re.ASCII)
    assert not {"", ".", ".."} & set(artifact["uri"].removeprefix("file:///").split("/"))
    assert artifact["uri"].startswith("file:") != (
        artifact.get("uriBaseId") in run["originalUriBaseIds"]
    )
    assert 1 <= region["startLine"] <= region["endLine"]
    assert 1 <= region.get("startColumn", 1) <= region.get("endColumn", 1)


def sarif_results(machine):
    """Checks what the specification and GitHub's code scanning ask of every document."""
    (run,) = json.loads((machine.work / "out.sarif").read_text())["runs"]
    assert run["originalUriBaseIds"]["PWD"]["uri"] == f"{machine.work.resolve().as_uri()}/"
    rules = run["tool"]["driver"]["rules"]
    assert len({rule["id"] for rule in rules}) == len(rules)
    for rule in rules:
        for key in ("shortDescription", "fullDescription", "help"):
            assert 0 < len(rule[key]["text"]) <= 1000
    for result in run["results"]:
        assert rules[result["ruleIndex"]]["id"] == result["ruleId"]
        assert not re.search("[{}]", re.sub("{{|}}", "", result["message"]["text"]))
        for location in result["locations"] + result.get("relatedLocations", []):
            check_location(location, run)
    return run["results"]


def sarif_place(location):
    physical = location["physicalLocation"]
    region = physical["region"]
    return physical["artifactLocation"]["uri"], region["startLine"], region.get("startColumn")


def test_sarif(pocl):
    pocl.write("a b.cl", "/* é */ int f(void) { return oops; }\n")
    build = pocl.build("a b.cl", "--sarif", "out.sarif", status=1)
    sarif = json.loads((pocl.work / "out.sarif").read_text())
    (result,) = sarif_results(pocl)
    assert sarif["version"] == "2.1.0" and result["level"] == "error"
    assert places(build["diagnostics"]) == [("a b.cl", 1, 31)]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%20b.cl", "uriBaseId": "PWD"},
        "region": {"startLine": 1, "startColumn": 30, "endLine": 1, "endColumn": 34},
    }


@pytest.mark.parametrize(
    "before", ["x" * 500, "x" * 500 + "é語", "é語" * 250], ids=["ascii", "near", "far"]
)
def test_sarif_column_on_a_long_line_counts_characters(machine, before):
    machine.add_real(QUICK)
    line = f"int f(void) {{ /* {before} */ return unknown; /* {'é' * 500} */ }}"
    machine.run(machine.write("k.cl", line + "\n"), "--sarif", "out.sarif", status=1)
    (result,) = sarif_results(machine)
    assert sarif_place(result["locations"][0]) == ("k.cl", 1, line.index("unknown") + 1)


def test_sarif_notes_are_related_locations(real):
    real.write("k.cl", '\n#include "inc/a b.h"\n')
    real.write("inc/a b.h", "/* é */ #define BAD unknown\nint f(void) { return BAD; }\n")
    real.run("k.cl", "--sarif", "out.sarif", status=1)
    (result,) = sarif_results(real)
    assert sarif_place(result["locations"][0]) == ("inc/a%20b.h", 2, 22)
    related = result["relatedLocations"]
    assert [location["id"] for location in related] == [0, 1]
    messages = {sarif_place(location): location["message"]["text"] for location in related}
    assert messages.keys() == {("inc/a%20b.h", 1, 21), ("k.cl", 2, None)}
    assert "expanded from" in messages["inc/a%20b.h", 1, 21]
    assert "included" in messages["k.cl", 2, None]


def test_braces_are_doubled(machine):
    machine.add_real(NOT_POCL)
    machine.write("k.cl", "__constant int a[1] = {1;\n")
    machine.run("k.cl", "--sarif", "out.sarif", status=1)
    result = sarif_results(machine)[0]
    assert result["message"]["text"] == "expected '}}'"
    assert [note["message"]["text"] for note in result["relatedLocations"]] == [
        "to match this '{{'"
    ]


def test_message_holds_no_placeholder_or_link(pocl):
    pocl.run(pocl.write("k.cl", "#warning {0} a[1] [b](0)\n"), "--sarif", "out.sarif")
    (result,) = sarif_results(pocl)
    assert result["ruleId"] == "opencl-warning"
    assert result["message"]["text"] == "{{0}} a[1] [b] (0)"


@pytest.mark.parametrize(
    "typed, uri",
    [
        ("./a//b/./k.cl", "a/b/k.cl"),
        ("a/b/../../a/b/k.cl", "a/b/k.cl"),
        ("link/k.cl", "link/k.cl"),
        ("link/../k.cl", "a/k.cl"),
        ("../work/k.cl", "k.cl"),
        ("../work2/k.cl", "{top}/work2/k.cl"),
        ("/{top}/./work/link/../k.cl", "{top}/work/a/k.cl"),
        ("c:é#?%.cl", "c%3A%C3%A9%23%3F%25.cl"),
    ],
)
def test_uri_is_normalised(machine, typed, uri):
    machine.add_real(QUICK)
    top = machine.directory.resolve()
    (machine.work / "a/b").mkdir(parents=True)
    (machine.work / "link").symlink_to("a/b")
    name = machine.write(typed.format(top=top), "#error no\n")
    machine.run(name, "--sarif", "out.sarif", status=1)
    (result,) = sarif_results(machine)
    assert sarif_place(result["locations"][0]) == (uri.format(top=top.as_uri()), 1, 2)


@pytest.mark.parametrize("log", ["", "error: nowhere\n", "<command line>:7:9: error: bad macro\n"])
def test_result_without_a_place_is_at_the_start_of_the_program(machine, log):
    machine.run(failing_fake(machine, log), "--sarif", "out.sarif", status=1)
    (result,) = sarif_results(machine)
    assert result["ruleId"] == "opencl-error"
    assert sarif_place(result["locations"][0]) == ("k.cl", 1, None)


def test_refused_file_is_a_result(machine):
    machine.add_fake()
    machine.write("k.cl", KERNEL)
    machine.run("--each", "k.cl", "./gone.cl", "--sarif", "out.sarif", status=2)
    (result,) = sarif_results(machine)
    assert sarif_place(result["locations"][0]) == ("gone.cl", 1, None)


def test_kernel_with_too_much_local_memory_is_a_result(machine):
    machine.add_real(NOT_POCL)
    # With another limit, so that the devices' messages differ.
    machine.add_fake("kernel big", "bytes 0x1023 " + "01" * 8, "bytes 0x11b2 " + "02" * 8)
    machine.write(
        "k.cl",
        "__kernel void big(__global int *a) { __local int t[99999];"
        "t[*a] = 1; barrier(CLK_LOCAL_MEM_FENCE); *a = t[a[1]]; }\n" + KERNEL,
    )
    machine.run("k.cl", "--sarif", "out.sarif")
    results = sarif_results(machine)
    assert sorted(d for result in results for d in result["properties"]["devices"]) == [
        "0:0",
        "1:0",
    ]
    assert len({result["message"]["text"] for result in results}) == len(results)
    for result in results:
        assert (result["ruleId"], result["level"]) == ("opencl-local-memory", "warning")
        assert result["message"]["text"].startswith("kernel big needs")
        assert sarif_place(result["locations"][0])[:2] == ("k.cl", 1)
    machine.run("k.cl", "--sarif", "out.sarif", "-Werror", status=1)
    levels = [(result["ruleId"], result["level"]) for result in sarif_results(machine)]
    assert levels == [("opencl-local-memory", "error")] * 2


def codes(machine, kind):
    entries = machine.report("explain")["explanations"]
    return sorted(entry["name"] for entry in entries if entry["kind"] == kind)


def test_table_of_codes_agrees_with_the_manual(machine):
    """test_explain.py holds the table against doc/hints.md and the schema."""
    findings = re.findall(r"^## `([\w-]+)`", (SOURCE / "doc/doctor.md").read_text(), re.M)
    assert codes(machine, "finding") == sorted(findings)
    machine.add_fake()
    sarif = json.loads(machine.run(machine.write("k.cl", KERNEL), "--sarif", "-").out)
    rules = [rule["id"] for rule in sarif["runs"][0]["tool"]["driver"]["rules"]]
    assert rules == re.findall(r"`(opencl-[\w-]+)`", (SOURCE / "doc/outputs.md").read_text())


def test_no_code_is_spelled_outside_its_table(machine):
    """fp16 and fp64 are also the names of conditions."""
    names = {*codes(machine, "finding"), *codes(machine, "hint")} - {"fp16", "fp64"}
    spelling = re.compile('"(?:' + "|".join(names) + ')"')
    paths = [path for path in (SOURCE / "src").rglob("*.[ch]") if spelling.search(path.read_text())]
    assert paths == [SOURCE / "src/model/codes.c"]
