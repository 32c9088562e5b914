"""A fix can be pasted as it is shown, and loses no file."""

import os
import re

import pytest
from harness import findings, need

SHELLS = [("sh",), ("bash", "--norc", "-i"), ("zsh", "-f", "-i", "-s")]


@pytest.mark.parametrize("shell", SHELLS, ids=lambda shell: shell[0])
@pytest.mark.parametrize("name", [b"it's #1!x", b"caf\xe9 100%s!x", b"a\tb\nc\x1b[2J"])
def test_fix_that_is_copied_from_the_screen(replay, shell, name):
    need(shell[0])
    replay.add_fake("compute", name="good")
    replay.register(os.fsdecode(name), replay.make_fake("fault load * abort"))
    shown = replay.run("doctor", "--root", replay.root, status=1).out
    (fix,) = re.findall(r"^  Fix: (.*)$", shown, re.M)
    assert fix == replay.first("driver-crashed")["fix"]
    replay.apply({"fix": fix}, shell)
    assert set(os.listdir(bytes(replay.vendors))) == {b"good.icd", name + b".icd.disabled"}


def test_malformed_file_and_an_earlier_copy_are_both_kept(replay):
    library = replay.make_fake("compute")
    replay.register("a", f" {library}")
    (replay.vendors / "a.icd.disabled").write_text("earlier")
    replay.apply(replay.first("icd-malformed"))
    assert {path.name: path.read_text() for path in replay.vendors.iterdir()} == {
        "a.icd": f"{library}\n",
        "a.icd.disabled": "earlier",
        "a.icd.disabled2": f" {library}\n",
    }


def test_file_that_appears_before_the_fix_is_pasted_is_kept(replay):
    replay.put("usr/share/OpenCL/vendors/x.icd", f"{replay.make_fake('compute')}\n")
    finding = replay.finding("icd-ignored", status=1)
    (replay.vendors / "driver.icd").write_text("later")
    replay.apply(finding, status=2)
    assert (replay.vendors / "driver.icd").read_text() == "later"


def test_stale_name_of_a_working_driver_is_removed_and_not_reinstalled(replay):
    replay.add_real("pocl")
    replay.register("old", "/opt/gone/libpocl.so.2")
    replay.apply(replay.first("library-missing", never=["install"]))
    assert findings(replay.doctor(), "library-missing") == []
    replay.env["OCL_ICD_VENDORS"] = "/opt/gone/libpocl.so.2"
    assert replay.first("library-missing", never=["install"])["fix"] == "unset OCL_ICD_VENDORS"


@pytest.mark.parametrize("call", ["clGetDeviceIDs", "clBuildProgram"])
def test_a_timeout_may_only_be_too_short(replay, call):
    replay.add_fake("compute", f"fault {call} * hang")
    first, *_ = replay.doctor("--timeout", "1", status=1)["findings"]
    assert first["advice"].startswith("If it is only slow, raise --timeout.")


def test_icd_file_that_does_not_exist(replay):
    replay.add_fake("compute")
    (replay.vendors / "gone.icd").symlink_to("nowhere")
    finding = replay.first("icd-malformed")
    assert finding["message"].endswith("gone.icd is a link to a file that does not exist")
    replay.apply(finding)
    assert replay.doctor()["findings"] == []
    replay.env["OCL_ICD_VENDORS"] = "/absent/a.icd"
    finding = replay.first("icd-malformed", never=["mv"])
    assert finding["message"] == "OCL_ICD_VENDORS names /absent/a.icd, which does not exist"
    assert finding["fix"] == "unset OCL_ICD_VENDORS"


def test_ignored_file_of_an_absent_driver_is_not_to_be_registered(replay):
    replay.add_fake("compute")
    replay.put("etc/OpenCL/vendors/gone.txt", "/absent/libgone.so\n")
    assert replay.doctor()["findings"] == []


def test_driver_that_doctor_had_set_aside_is_not_simply_brought_back(replay):
    replay.add_fake("fault load * crash")
    replay.apply(replay.first("driver-crashed"))
    assert "because its driver fails, leave it" in replay.first("icd-ignored")["advice"]


def test_ignored_variable_is_harmless_only_if_its_drivers_are_registered(replay):
    replay.add_fake("compute")
    replay.env["OCL_ICD_FILENAMES"] = (replay.vendors / "fake.icd").read_text().strip()
    assert "nothing to do" in replay.finding("variable-ignored")["advice"]
    replay.env["OCL_ICD_FILENAMES"] = "/absent/libtypo.so"
    finding = replay.finding("variable-ignored")
    assert (finding["advice"], finding["fix"]) == (None, "unset OCL_ICD_FILENAMES")


def test_odd_name_of_an_application_stays_out_of_commands(replay):
    replay.add_real("rusticl")
    del replay.env["RUSTICL_ENABLE"]
    replay.env.pop("LP_CL", None)
    replay.put(".flatpak-info", "[Application]\nname=x; touch y\n")
    assert "llvmpipe APPLICATION'" in replay.finding("rusticl-disabled", status=1)["advice"]
