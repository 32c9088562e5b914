"""What several programs have in common is said once."""

import json

from harness import KERNEL, failing_fake
from test_sarif import sarif_place, sarif_results

SHIFT = "__kernel void k(__global T *a) { a[0] = a[1] << N; }\n"


def manifest(machine, *lines):
    machine.write("clprobe.manifest", "".join(f"{line}\n" for line in lines))


def test_error_shows_once_with_the_variants_that_gave_it(real):
    real.write("k.cl", SHIFT + "#if N == 4\nint f(void) { return quadruple; }\n#endif\n")
    manifest(real, "k.cl -DT={float,int} -DN={1,4}")
    said = real.run("build", "--sarif", "out.sarif", status=1).err
    assert said.count("error:") == 2
    assert "^\n  in 2 programs: k.cl -DT=float -DN=1, k.cl -DT=float -DN=4\n" in said
    assert "^\n  in 2 programs: k.cl -DT=float -DN=4, k.cl -DT=int -DN=4\n" in said
    shift, four = sarif_results(real)
    assert shift["properties"]["programs"] == ["k.cl -DT=float -DN=1", "k.cl -DT=float -DN=4"]
    assert four["message"]["text"].endswith(" (in k.cl -DT=float -DN=4, k.cl -DT=int -DN=4)")


def test_header_reached_by_many_paths_gives_its_errors_once(pocl):
    pocl.write("common.h", "#error one\n#error two\n")
    names = [pocl.write(f"d{n:02}/k.cl", '#include "../common.h"\n') for n in range(12)]
    said = pocl.run("--each", *names, "--sarif", "out.sarif", status=1).err
    assert said.count("error:") == 2
    assert "  in 12 programs: d00/k.cl, d01/k.cl, d02/k.cl, d03/k.cl, and 8 more\n" in said
    assert said.endswith("  in the same 12 programs\n")
    assert [result["properties"]["programs"] for result in sarif_results(pocl)] == [names] * 2


def test_variant_that_fails_on_fewer_devices_says_so(machine):
    for name in ("pocl", "rusticl"):
        machine.add_real(name)
    machine.write("k.cl", "#if ALWAYS || !defined cl_khr_fp64\n#error no\n#endif\n")
    manifest(machine, "k.cl -DALWAYS={0,1}")
    result = machine.run("build", "--json", status=1)
    builds = json.loads(result.out)["builds"]
    (narrow,) = [build["device"] for build in builds[:2] if build["status"] == "failed"]
    assert "error: no [0:0, 1:0]\n" in result.err
    assert f"in 2 programs: k.cl -DALWAYS=0 [{narrow}], k.cl -DALWAYS=1\n" in result.err


def test_hint_shows_once(machine):
    machine.add_real("rusticl")
    machine.write("k.cl", "__kernel void k(__global double *a) { a[0] = N; }\n")
    manifest(machine, "k.cl -DN={1,2,3}")
    said = machine.run("build", status=1).err
    assert said.count("RUSTICL_FEATURES") == 1 and said.endswith("  in the same 3 programs\n")


def test_failure_without_a_place_is_shared_only_by_variants_of_one_file(machine):
    failing_fake(machine, "gibberish\n")
    machine.write("other.cl", KERNEL)
    manifest(machine, "k.cl -DN={1,2}", "other.cl")
    said = machine.run("build", "--sarif", "out.sarif", status=1).err
    assert said.count("error:") == said.count("gibberish") == 2
    assert [
        (sarif_place(result["locations"][0])[0], result["properties"]["programs"])
        for result in sarif_results(machine)
    ] == [("k.cl", ["k.cl -DN=1", "k.cl -DN=2"]), ("other.cl", ["other.cl"])]


def test_skipped_build_is_no_error_and_no_result(machine):
    machine.add_fake()
    machine.write("k.cl", KERNEL)
    manifest(machine, "k.cl --when fp16", "k.cl")
    result = machine.run("build", "--sarif", "out.sarif")
    assert not result.err and sarif_results(machine) == []


def test_raw_logs_name_their_programs(machine):
    failing_fake(machine, "gibberish\n")
    manifest(machine, "k.cl -DN={1,2}")
    said = machine.run("build", "--raw-log", status=1).err
    assert "Build log (device 0:0) for k.cl -DN=2\ngibberish\n" in said
