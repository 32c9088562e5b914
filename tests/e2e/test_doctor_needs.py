"""Sound drivers on a system that withholds something from them. None is blamed for it."""

import os
import re

import pytest
from harness import KERNEL, devices, need, skip_if_sanitized
from replay import GPU, on_tmpfs, pretend_full, produces, really_full, remedy

NOT_THE_DRIVER = ("disabled", "reinstall", "pocl-opencl-icd", "install pocl", "ubuntu-drivers")


@pytest.mark.parametrize(
    "driver, variable, value",
    [
        ("pocl", "HOME", "/proc/nobody"),
        ("pocl7", "HOME", "/dev/null"),
        ("pocl", "XDG_CACHE_HOME", "/dev/null/cache"),
        ("pocl", "POCL_CACHE_DIR", "/proc/cache"),
    ],
)
@produces("cache-unwritable")
def test_pocl_without_a_place_for_its_cache(replay, driver, variable, value):
    replay.add_real(driver)
    replay.env[variable] = value
    finding = replay.first("cache-unwritable", never=NOT_THE_DRIVER)
    assert value in finding["message"] and variable in finding["message"]
    assert "POCL_CACHE_DIR" in finding["fix"]
    assert finding["message"] in replay.run("list", "--root", replay.root, status=3).err
    replay.env["POCL_CACHE_DIR"] = str(replay.tmp)
    assert devices(replay.report("list", "--root", replay.root))


def give_cache(replay, driver, variable):
    if driver:
        replay.add_real(driver)
    cache = replay.directory / "cache"
    cache.mkdir()
    replay.env.update({variable: str(cache), "OCL_ICD_VENDORS": str(replay.vendors)})
    return str(cache)


def follow_export(replay, finding):
    name = finding["fix"].split()[1].split("=")[0]
    replay.env[name] = replay.run("-c", f'{finding["fix"]}; printf %s "${name}"', program="sh").out


@pytest.mark.parametrize(
    "driver, variable, fill, room",
    [
        ("pocl", "XDG_CACHE_HOME", pretend_full, 0),
        ("pocl", "POCL_CACHE_DIR", really_full, 65536),
        ("pocl7", "HOME", really_full, 4096),
    ],
)
@produces("cache-full")
def test_pocl_with_its_cache_on_a_full_disk(replay, driver, variable, fill, room):
    cache = give_cache(replay, driver, variable)
    full = {"program": fill(replay, room, variable)}
    finding = replay.first("cache-full", never=(*NOT_THE_DRIVER, "TMPDIR"), **full)
    assert cache in finding["message"] and finding["severity"] == "error"
    name = replay.write("k.cl", KERNEL)
    for command in (["smoke"], ["smoke", "--all"], ["build", "--verbatim", name]):
        result = replay.run(*command, status=2, **full)
        said = " ".join((result.out + result.err).split())
        assert said.count("is full") == 1 and "BROKEN" not in said
    assert replay.build(name, **full)["status"] == "ok"
    follow_export(replay, finding)
    assert replay.doctor(**full)["findings"] == []


def test_mesa_dies_with_its_cache_on_a_full_disk(replay):
    """Only a real disk gives SIGBUS, so without a mount the fake plays Mesa."""
    cache = give_cache(replay, None, "XDG_CACHE_HOME")
    program = on_tmpfs(replay, "XDG_CACHE_HOME", "size=4096", 'echo >"$XDG_CACHE_HOME/filler"')
    if program:
        replay.add_real("rusticl")
    else:
        replay.add_fake("compute", "fault clBuildProgram * bus", name="RusticlOpenCL")
    full = {"program": program or pretend_full(replay, 0, "XDG_CACHE_HOME")}
    finding = replay.first("cache-full", never=("icd.disabled", "POCL"), **full)
    assert f"Mesa's cache, {cache}" in finding["message"]
    assert finding["fix"] == "export MESA_SHADER_CACHE_DISABLE=true"
    if program:
        follow_export(replay, finding)
        assert replay.doctor(**full)["findings"] == []


def test_build_that_dies_names_mesas_full_cache(replay):
    """The fake plays Mesa, whose real build sometimes ends before the write that kills it."""
    give_cache(replay, None, "XDG_CACHE_HOME")
    pretend_full(replay, 0, "XDG_CACHE_HOME")
    replay.add_fake("compute", "fault clBuildProgram * bus", name="RusticlOpenCL")
    assert "is full" in replay.run("build", replay.write("k.cl", KERNEL), status=2).err


def test_full_cache_excuses_only_what_it_can_cause(replay):
    give_cache(replay, None, "XDG_CACHE_HOME")
    pretend_full(replay, 0, "XDG_CACHE_HOME")
    replay.add_fake("compute", name="pocl")
    assert replay.doctor()["findings"] == []
    replay.add_fake("compute", "fault clBuildProgram * abort", name="RusticlOpenCL")
    replay.first("smoke-failed", never=["cache"])


def test_cache_that_fills_among_the_abilities_breaks_none(replay):
    give_cache(replay, None, "XDG_CACHE_HOME")
    pretend_full(replay, 0, "XDG_CACHE_HOME")
    replay.add_fake("compute", "fault clEnqueueNDRangeKernel check_ exit 1", name="pocl")
    report = replay.report("smoke", "--all", status=2)
    offered = [run for run in report["runs"] if run.get("offered")]
    assert {run["status"] for run in offered} == {"skipped"} and "is full" in offered[0]["detail"]
    assert [finding["code"] for finding in report["findings"]] == ["cache-full"]


def test_cache_is_not_sent_to_a_temporary_directory_that_is_as_full(replay):
    replay.add_real("pocl")
    replay.env["XDG_CACHE_HOME"] = str(replay.tmp)
    pretend_full(replay, 0)
    assert replay.first("cache-full")["fix"] is None


def test_pocl_with_its_cache_where_nothing_may_be_executed(replay):
    give_cache(replay, "pocl", "HOME")
    program = on_tmpfs(replay, "HOME", "noexec")
    if not program:
        replay.add_fake("compute", "fault clFinish * abort", name="pocl")
        replay.env["NOEXEC"] = "1"
        program = pretend_full(replay, 2**30, "HOME")
    finding = replay.first("cache-unwritable", never=NOT_THE_DRIVER, program=program)
    assert "noexec" in finding["message"] and "POCL_CACHE_DIR" in finding["advice"]


def test_warm_cache_does_not_hide_a_missing_linker(replay):
    replay.add_real("pocl")
    assert replay.doctor()["findings"] == []
    replay.env["PATH"] = os.devnull
    assert "linker" in replay.first("smoke-failed")["message"]


def test_unwritable_cache_is_nothing_to_other_drivers(replay):
    replay.add_fake("compute")
    replay.env["HOME"] = "/proc/nobody"
    assert replay.doctor()["findings"] == []


@pytest.mark.parametrize("beside_a_gpu", [False, True])
@produces("sysfs-missing")
def test_pocl_without_sys(replay, beside_a_gpu):
    """hwloc, which PoCL asks for the processors, looks below this root."""
    replay.add_real("pocl")
    if beside_a_gpu:
        replay.add_fake(*GPU)
    replay.env["HWLOC_FSROOT"] = str(replay.root)
    finding = replay.first("sysfs-missing", never=NOT_THE_DRIVER)
    assert finding["fix"].endswith("mount -t sysfs sysfs /sys")


@pytest.mark.parametrize(
    "release, installed, fix",
    [
        ("debian", False, "apt install binutils"),
        ("fedora", False, "dnf install binutils"),
        ("debian", True, 'export PATH="$PATH:/usr/bin"'),
    ],
)
def test_pocl_without_a_linker(replay, release, installed, fix):
    replay.add_real("pocl")
    replay.put("etc/os-release", f"ID={release}")
    if installed:
        replay.put("usr/bin/ld")
    replay.env["PATH"] = os.devnull
    finding = replay.first("smoke-failed", never=NOT_THE_DRIVER)
    assert "linker" in finding["message"] and finding["fix"].endswith(fix)


@pytest.mark.parametrize(
    "log, said",
    [
        ("error: unknown target CPU 'generic'\n", "newer PoCL"),
        ("error: unknown target CPU 'znver5'\nnote: valid values are: nocona\n", "newer LLVM"),
        (
            "fatal error: cannot open file '/usr/lib/clc/gfx1030-amdgcn-mesa-mesa3d.bc'\n",
            "apt-file search gfx1030-amdgcn-mesa-mesa3d.bc",
        ),
        (
            "cannot open file '/usr/lib64/clc/gfx90c-amdgcn-mesa-mesa3d.bc': No such file\n",
            "apt-file search gfx90c-amdgcn-mesa-mesa3d.bc",
        ),
        ("/usr/bin/ld: cannot find -lm: No such file\n", "apt-file search libm.so"),
        ("/usr/bin/ld: cannot find crti.o: No such file\n", "apt-file search crti.o"),
        ("error: out of luck\n", "clprobe smoke -v -d 0:0"),
    ],
)
def test_log_names_the_cause(replay, log, said):
    path = replay.work / replay.write("log", log)
    replay.add_fake(f"log {path}", "fault clBuildProgram * error -11", name="pocl")
    finding = replay.first("smoke-failed", never=(*NOT_THE_DRIVER, ".spv", "binutils"))
    assert said in remedy(finding)


@pytest.mark.parametrize(
    "marker, said", [(".singularity.d/Singularity", "nvliblist.conf"), (".dockerenv", "toolkit")]
)
def test_container_without_nvidias_compiler(replay, marker, said):
    replay.put("etc/os-release", "ID=ubuntu")
    replay.put(marker)
    library = replay.add_fake(*GPU, "fault clBuildProgram * error -11", name="nvidia-opencl")
    finding = replay.first("smoke-failed", never=(*NOT_THE_DRIVER, "apt"))
    assert "container lacks NVIDIA's compiler, libnvidia-nvvm" in finding["message"]
    assert said in finding["advice"] and finding["fix"] is None
    (library.parent / "libnvidia-nvvm.so.4").touch()
    assert "nvvm" not in str(replay.first("smoke-failed", never=NOT_THE_DRIVER))


@pytest.mark.parametrize("action, code", [("abort", "driver-crashed"), ("hang", "driver-hung")])
def test_driver_that_dies_in_a_kernel_is_not_disabled(replay, action, code):
    replay.add_fake(f"fault clFinish * {action}")
    first, second = replay.doctor("--timeout", "2", status=1)["findings"]
    assert first["code"] == second["explained_by"] == "smoke-failed" and second["code"] == code
    assert "disabled" not in remedy(first) + remedy(second)


def make_library(replay, path, source, *flags):
    path = replay.directory / path
    path.parent.mkdir(exist_ok=True)
    arguments = ["-shared", "-fPIC", "-o", path, replay.write("library.c", source), *flags]
    replay.run(*arguments, program=need("cc"))
    return path


def make_runtime(replay, directory, version):
    """A libstdc++ with one symbol version, which marks the process with that name."""
    source = f"""int setenv(const char *, const char *, int);
        void __cxa_throw(void) {{}}
        __attribute__((constructor)) static void mark(void) {{ setenv("{version}", "1", 1); }}"""
    script = replay.write("versions", f"{version} {{ global: *; }};")
    flags = f"-Wl,-soname,libstdc++.so.6,--version-script,{script}"
    return make_library(replay, f"{directory}/libstdc++.so.6", source, flags)


@pytest.fixture
def old_system(replay):
    skip_if_sanitized()
    replay.env["LD_LIBRARY_PATH"] = str(make_runtime(replay, "system", "OLD").parent)
    return replay


@produces("runtime-conflict")
def test_driver_that_brings_a_newer_libstdcxx(old_system):
    replay = old_system
    own = make_runtime(replay, "it's", "CXXABI_99")
    source = "void __cxa_throw(void); void use(void) { __cxa_throw(); }"
    flags = f"-Wl,--no-as-needed,--disable-new-dtags,-rpath,{own.parent}"
    driver = make_library(replay, "lib/libnew.so", source, flags, own, replay.make_fake("compute"))
    replay.register("new", driver)
    finding = replay.first("runtime-conflict", never=NOT_THE_DRIVER)
    assert "fails to load" in finding["message"] and "CXXABI_99" in finding["message"]
    shown = replay.run("doctor", "--root", replay.root, status=1).out
    assert re.search(r"^new\.icd( +ok){6}, not in C\+\+$", shown, re.M)
    follow_export(replay, finding)
    assert replay.doctor()["findings"] == []


@pytest.mark.parametrize(
    "fault, said",
    [
        ("clGetDeviceIDs afraid error -1", "offers 0 of its 1 device"),
        ("clGetDeviceIDs afraid abort", "crashed in clGetDeviceIDs"),
        ("clBuildProgram afraid crash", "does not compute: vecadd failed at the build stage"),
    ],
)
def test_driver_that_fails_later_beside_the_systems_libstdcxx(old_system, fault, said):
    old_system.add_fake("compute", "fears OLD", f"fault {fault}")
    report = old_system.doctor(status=1)
    (finding,) = report["findings"]
    assert finding["code"] == "runtime-conflict" and said in finding["message"]
    assert finding["fix"] is None and report["drivers"][0]["status"] == "ok"


def test_intels_cpu_driver_is_judged_as_a_cxx_program_finds_it(replay):
    """Whether it fails depends on the age of this system, so a plain application decides."""
    replay.add_real("intel_cpu")
    replay.env["OCL_ICD_VENDORS"] = str(replay.vendors)

    def application_sees_it():
        preloaded = f"{replay.env.get('LD_PRELOAD', '')} libstdc++.so.6"
        env = {**replay.env, "LD_PRELOAD": preloaded}
        return "Device #0" in replay.run("-l", program=need("clinfo"), env=env).out

    if not application_sees_it():
        finding = replay.first("runtime-conflict", never=NOT_THE_DRIVER)
        assert re.search(r"version `(CXXABI|GLIBCXX)_[\d.]+' not found", finding["message"])
        follow_export(replay, finding)
    assert application_sees_it() and replay.doctor()["findings"] == []
