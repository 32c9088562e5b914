"""`clprobe report`, and `doctor --from`."""

import os
import re
import socket
import subprocess

import pytest
from harness import (
    BUILDER,
    CASES,
    CLPROBE,
    KERNEL,
    arities,
    devices,
    findings,
    parse_report,
    unwrapped,
)

HOST = "quokka-7"
USER = "wombat"
UUID = "5f1d3c2b-9a8e-4d7c-b6a5-0123456789ab"
LUID = "a1b2-c3d4e5f60718"
ARGUMENT = "hunter2"
FAILS = "fault clBuildProgram * error -11"


def report(machine, *args, name="clprobe-report.json", **options):
    result = machine.run("report", *args, **options)
    result.text = (machine.work / name).read_text()
    result.report = parse_report(result.text)
    return result


def on_named_host(machine):
    """A clprobe that sees another host name, and that name. Without namespaces, the real one."""
    rename = f"unshare -ru sh -c 'echo {HOST} >/proc/sys/kernel/hostname && exec \"$@\"' sh"
    if subprocess.run(f"{rename} true", shell=True, capture_output=True).returncode:
        return CLPROBE, socket.gethostname()
    program = machine.work / machine.write("run", f'#!/bin/sh\nexec {rename} "{CLPROBE}" "$@"')
    program.chmod(0o755)
    return program, HOST


def test_sound_machine(three):
    result = report(three)
    assert "No problems found" in result.out and "Application" not in result.out
    assert f"Linux {os.uname().release}" in result.out and "Loader ok" in result.out
    for device in devices(result.report):
        assert device["properties"]["CL_DRIVER_VERSION"].strip() in result.out
    assert "attach clprobe-report.json" in result.err and os.listdir(three.tmp) == []

    three.write("info.json", three.run("info", "--json").out)
    three.run("diff", "info.json", "clprobe-report.json")
    assert three.run("list", "--from", "clprobe-report.json").out == three.run("list").out
    assert three.run("doctor").out in three.run("doctor", "--from", "clprobe-report.json").out


def test_file_is_a_target(pocl, clang):
    report(pocl, "-o", "user.json", name="user.json")
    assert pocl.build(CASES / "basics/vecadd.cl", "--target=user.json")["status"] == "ok"


@pytest.mark.parametrize("script", [None, "fault clGetDeviceIDs * crash"])
def test_broken_machine_is_still_reported(machine, script):
    if script:
        machine.add_fake(script)
    result = report(machine)
    assert f"[{'driver-crashed' if script else 'no-drivers'}]" in result.out
    saved = machine.report("doctor", "--from", "clprobe-report.json", status=1)
    assert saved["findings"] == result.report["findings"]


def test_doctor_reads_only_a_diagnosis(pocl):
    pocl.write("doctor.json", pocl.run("doctor", "--json").out)
    assert "No problems found" in pocl.run("doctor", "--from", "doctor.json").out
    assert "takes no -d" in pocl.run("doctor", "--from=doctor.json", "-d0", status=2).err
    for command in (["info", "--json"], ["clinfo"]):
        pocl.write("other", pocl.run(*command).out)
        refused = pocl.run("doctor", "--from", "other", status=2)
        assert "holds no diagnosis" in refused.err and not refused.out


def test_errors_of_a_command_without_its_source(compiler):
    compiler.write("bad.cl", "/* a trade secret */\n" + KERNEL.replace("1;", "oops + 4242;"))
    compiler.write("good.cl", KERNEL)
    compiler.write("steps", f"{BUILDER} source bad.cl build -DN=2 source good.cl build ''; exit 7")
    result = report(compiler, "--", "sh", "steps")
    bad, good = result.report["builds"]
    assert (bad["status"], bad["options"], arities(good)) == ("failed", "-DN=2", {"k": 1})
    assert bad["device"] == devices(result.report)[0]["id"]
    assert re.search(r"bad.cl:2:\d+: error: .*'oops'", result.out)
    assert "exited with status 7" in result.out and "clBuildProgram: CL_BUILD_" in result.out
    assert not re.search(r"trade secret|\+ 4242|__global", result.text + result.out)
    assert not (compiler.work / "clprobe-trace").exists() and os.listdir(compiler.tmp) == []


def test_log_that_is_not_understood_is_left_out(machine):
    machine.write("log", "E123 near: a[0] = 4242;\n")
    driver = machine.make_fake(f"log {machine.work}/log", FAILS)
    steps = ["env", f"OCL_ICD_VENDORS={driver}", BUILDER, "text", KERNEL, "build", ""]
    result = report(machine, *steps)
    assert result.report["builds"][0]["device"] == "unknown"
    assert "4242;" not in result.text + result.out and "Its log may quote" in unwrapped(result.out)


def test_output_and_death_of_the_command(pocl):
    result = report(pocl, "sh", "-c", "echo spoken; kill -SEGV $$")
    assert "spoken" in result.err and "spoken" not in result.out
    assert "ended by SIGSEGV" in result.out and "exit_status" not in result.report["trace"]


def test_nothing_private_anywhere(replay):
    program, host = on_named_host(replay)
    home = replay.directory / "people" / "den"
    (home / "lib").mkdir(parents=True)
    of_machine = f"{host} {USER} {home}/x {UUID}"
    replay.env.update(HOME=str(home), USER=USER, LOGNAME=USER, SUDO_USER="numbat")
    replay.env.update(
        CUDA_VISIBLE_DEVICES=f"GPU-{UUID},GPU-{UUID[:8]}",
        POCL_DEVICES=f"remote {host}:1234 numbat",
        POCL_CACHE_DIR=f"{home}/cache",
        OPENCL_LAYERS=f"{home}/lib/{USER}-layer.so",
        OCL_ICD_FILENAMES=f"/mnt/c/Users/Bilby/{host}.so",
    )
    replay.put("etc/os-release", f'ID=debian\nPRETTY_NAME="Built on {host}"\n')
    replay.add_pci_gpu("0x10de", f"{USER}drv")
    ids = f"{LUID} {UUID.replace('-', '').upper()}"
    machines_log = replay.work / replay.write("log", f"warning: {of_machine} {ids}\n")
    commands_log = replay.work / replay.write("log2", f"error: {of_machine} {ARGUMENT} {ids}\n")
    commands_driver = replay.make_fake(f"log {commands_log}", FAILS, name=HOST)
    library = replay.make_fake(
        "compute",
        f"platform P {of_machine}",
        f"name D {of_machine}",
        f"version OpenCL 3.0 {of_machine}",
        f"extensions cl_khr_device_uuid {host} {USER}",
        f"text 0x102d {of_machine}",
        f"bytes 0x106a {UUID.replace('-', '')}",
        f"bytes 0x106b {UUID.replace('-', '')}",
        f"bytes 0x106d {LUID.replace('-', '')}",
        f"log {machines_log}",
        name=USER,
    )
    replay.register(f"{host}", library)
    replay.register(f"{USER}", f"{home}/lib/{UUID}.so")
    replay.put(f"etc/OpenCL/vendors/{USER}.icd.bak", f"{library}\n")
    crashing = replay.make_fake("fault clGetDeviceIDs * crash", name=f"{host}-crash")
    replay.register("crash", crashing)

    source = replay.write(f"{USER}/{ARGUMENT}.cl", f"/* {of_machine} */ {KERNEL}")
    options = f"-DKEY={ARGUMENT} -D{USER} -DH={host} -I{home}/lib -DU={UUID}"
    steps = f"{BUILDER} source {source} build '{options}'"
    replay.write("steps", f"OCL_ICD_VENDORS={commands_driver} {steps}")
    command = ["sh", "steps", f"--token={ARGUMENT}"]
    result = report(replay, "--root", replay.root, *command, program=program)

    everything = (result.text + result.out).lower()
    private = [USER, "numbat", "bilby", "people/den", UUID[:8], UUID[-12:], LUID[-12:], ARGUMENT]
    assert [word for word in private if word in everything] == []
    assert host in ("localhost", "debian") or not re.search(rf"\b{re.escape(host)}\b", everything)
    # Each place was reached, and has a stand-in.
    (device,) = devices(result.report)
    assert device["name"].endswith("USER ~/x UUID") and result.report["host"]["name"] is None
    assert not {"CL_DEVICE_UUID_KHR", "CL_DEVICE_LUID_KHR"} & device["properties"].keys()
    assert "CUDA_VISIBLE_DEVICES=GPU-UUID,GPU-UUID" in result.out
    assert "-DKEY=ARG2 -DUSER" in result.out and "UUID ARG2 LUID UUID" in result.out
    assert findings(result.report, "library-missing") and findings(result.report, "driver-crashed")
    fixes = [finding["fix"] or "" for finding in result.report["findings"]]
    assert not re.search(r"[^$]USER|HOST|~", " ".join(fixes)) and "real names" in result.text


def test_name_that_is_a_word_of_opencl(machine):
    machine.env.update(USER="max", LOGNAME="driver")
    machine.add_fake("compute", "extensions cl_ext_float_min_max", "name made by max")
    machine.add_fake("fault clGetDeviceIDs * crash", name="other")
    saved = report(machine).report
    (device,) = devices(saved)
    assert device["properties"]["CL_DEVICE_EXTENSIONS"] == "cl_ext_float_min_max"
    assert device["name"] == "made by USER" and findings(saved, "driver-crashed")


def test_text_of_a_driver_stays_in_its_block(machine):
    machine.add_fake("compute", "name ```` @someone <img>")
    lines = report(machine).out.splitlines()
    assert [line for line in lines if line.startswith("`")] == ["`````text", "`````"] * 2


def test_outputs(pocl):
    to_stream = pocl.run("report", "-o", "-")
    assert parse_report(to_stream.out)["command"] == "report" and "####" in to_stream.err
    assert "cannot write" in pocl.run("report", "-o", "no/such.json", status=2).err
    pocl.write("app.py", "mine")
    assert "would replace" in pocl.run("report", "-o", "app.py", "sh", "app.py", status=2).err
    assert "cannot run" in pocl.run("report", "./absent", status=2).err
    assert os.listdir(pocl.work) == ["app.py"] and (pocl.work / "app.py").read_text() == "mine"
