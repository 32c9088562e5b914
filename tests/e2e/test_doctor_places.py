"""The doctor in containers, sandboxes and unusual systems, and on machines with several GPUs."""

import os
import shutil
import struct
import tempfile
from pathlib import Path

import pytest
from harness import CLPROBE, devices, find_library, findings
from replay import GPU, Replay, produces, remedy


WSL = {"proc/version": "Linux version 5.15.167.4-microsoft-standard-WSL2"}
DOCKER = {".dockerenv": ""}
PODMAN = {"run/.containerenv": ""}
APPTAINER = {".singularity.d/runscript": ""}
FLATPAK = {".flatpak-info": "[Application]\nname=org.example.Editor\n"}
SNAP = {"meta/snap.yaml": "name: core22\n"}
NIXOS = {"etc/os-release": "ID=nixos\n"}
TERMUX = {"data/data/com.termux/files/usr/bin/sh": "", "etc/os-release": ""}
FEDORA = {"etc/os-release": "ID=fedora"}
RENDER_NODE = {"dev/dri/renderD128": ""}
NVIDIA_NODES = {"dev/nvidia0": "", "dev/nvidiactl": ""}

# The vendor's id, its kernel driver and its OpenCL library.
AMD = ("0x1002", "amdgpu", "amdocl64")
INTEL = ("0x8086", "i915", "igdrcl")
NVIDIA = ("0x10de", "nvidia", "nvidia-opencl")
FIRST, SECOND = "0000:03:00.0", "0000:83:00.0"
NO_PLATFORM = "fault clIcdGetPlatformIDsKHR * error -1001"


def furnish(replay, files):
    for path, content in files.items():
        replay.put(path, content)


def add_gpus(replay, maker, *addresses):
    for address in addresses or [FIRST]:
        replay.add_pci_gpu(*maker[:2], address)


def add_driver(replay, maker, *script):
    replay.add_fake(*GPU, f"vendor_id {maker[0]}", *script, name=maker[2])


def standard_address(bus, domain=0):
    answer = struct.pack("4I", domain, bus, 0, 0).hex()
    return "extensions cl_khr_pci_bus_info", f"bytes 0x410f {answer}"


def amd_address(bus):
    answer = struct.pack("I17x3B", 1, bus, 0, 0).hex()
    return "extensions cl_amd_device_attribute_query", f"bytes 0x4037 {answer}"


def nvidia_address(bus):
    answer = struct.pack("I", bus).hex()
    extension = "extensions cl_nv_device_attribute_query"
    return extension, f"bytes 0x4008 {answer}", "bytes 0x4009 00000000"


def problems(report):
    return [f["code"] for f in report["findings"] if f["severity"] != "note"]


def devices_after(replay, finding):
    """Those that are listed in the shell where the fix was pasted."""
    script = f'sudo() {{ "$@"; }}; {finding["fix"]} && "$0" list --root "$1"'
    return replay.run("-c", script, CLPROBE, replay.root, program="sh").out


@pytest.mark.parametrize(
    "files, names, container",
    [
        ({}, [], False),
        (DOCKER | WSL, ["docker", "wsl"], True),
        (DOCKER | PODMAN, ["podman"], True),
        (DOCKER | APPTAINER, ["apptainer"], True),
        (PODMAN | {"run/secrets/kubernetes.io/token": ""}, ["kubernetes"], True),
        (FLATPAK, ["flatpak"], False),
        (SNAP, ["snap"], False),
        (NIXOS, ["nixos"], False),
        (TERMUX, ["termux"], False),
        (TERMUX | {"etc/os-release": "ID=debian"}, [], False),
    ],
)
def test_surroundings_are_facts_and_no_findings(replay, files, names, container):
    replay.add_fake("compute")
    replay.env["SNAP_INSTANCE_NAME"] = "editor"
    furnish(replay, files)
    report = replay.doctor()
    host = report["host"]
    assert (host["surroundings"], host["container"]) == (names, container)
    assert host["wsl"] == ("wsl" in names) and report["findings"] == []
    applications = {"flatpak": "org.example.Editor", "snap": "editor"}
    assert host["application"] == applications.get("".join(names))


def test_kernel_modules_and_the_root_mount(replay):
    replay.add_fake("compute")
    host = replay.doctor()["host"]
    assert (host["kernel_modules"], host["read_only"]) == (None, False)
    replay.put("proc/modules", "ext4 9 1 - Live 0x0\nnvidia_drm 1 0 - Live 0x0\nxen 1 0 -\n")
    replay.put("proc/mounts", "rootfs / rootfs rw 0 0\noverlay / overlay ro,nodev 0 0\n")
    host = replay.doctor()["host"]
    assert (host["kernel_modules"], host["read_only"]) == (["nvidia_drm"], True)


@pytest.mark.parametrize(
    "maker, says, missing",
    [
        (AMD, amd_address(0x03), SECOND),
        (AMD, amd_address(0x83), FIRST),
        (INTEL, standard_address(0x83), FIRST),
        (NVIDIA, nvidia_address(0x83), FIRST),
    ],
)
def test_two_gpus_and_one_device(replay, maker, says, missing):
    add_gpus(replay, maker, FIRST, SECOND)
    add_driver(replay, maker, *says)
    furnish(replay, FEDORA)
    never = ["rocm", "compute runtime", "nvidia's driver", "pocl"]
    finding = replay.first("gpu-without-driver", never=never, status=0)
    assert finding["subject"] == missing and "perhaps" not in finding["message"]
    assert "may" in finding["message"]
    # A second driver for the same GPU does not make up for the other.
    replay.add_fake(*GPU, f"vendor_id {maker[0]}", "platform B", name="second")
    report = replay.doctor()
    assert [f["subject"] for f in findings(report, "gpu-without-driver")] == [missing]
    assert {gpu["matched_by"] for gpu in report["host"]["gpus"]} == {"address", None}


@pytest.mark.parametrize(
    "addresses, script, missing",
    [
        ((FIRST, SECOND), ["devices 1"], 1),
        ((FIRST, SECOND, "0000:c3:00.0"), ["devices 2"], 1),
        ((FIRST, SECOND), ["devices 2"], 0),
        # AMD's query has no domain, and a virtual machine may report the host's address.
        (("0001:00:00.0", "0002:00:00.0"), ["devices 2", *amd_address(0)], 0),
        ((FIRST,), standard_address(0x44), 0),
    ],
)
def test_gpus_are_counted_where_no_address_tells(replay, addresses, script, missing):
    add_gpus(replay, AMD, *addresses)
    add_driver(replay, AMD, *script)
    found = replay.doctor()["findings"]
    assert ["one AMD GPU, perhaps" in f["message"] for f in found] == [True] * missing


def test_drivers_without_addresses_leave_open_whether_a_gpu_is_missing(replay):
    add_gpus(replay, AMD, FIRST, SECOND)
    add_driver(replay, AMD)
    assert "which one is unknown" in replay.finding("gpu-without-driver")["message"]
    replay.add_fake(*GPU, f"vendor_id {AMD[0]}", "platform B", name="second")
    finding = replay.first("gpu-without-driver", status=0, never=["install"])
    assert finding["message"].startswith("whether each AMD GPU is an OpenCL device is unknown")


def test_card_does_not_stand_for_the_gpu_of_a_system_on_a_chip(replay):
    add_gpus(replay, AMD)
    add_driver(replay, AMD)
    device = replay.put("sys/devices/platform/fb000000.gpu/uevent").parent
    (device / "driver").symlink_to(replay.put("sys/bus/platform/drivers/panthor/bind").parent)
    (replay.put("sys/class/drm/renderD128/dev").parent / "device").symlink_to(device)
    assert "Mali GPU at fb000000.gpu" in replay.finding("gpu-without-driver")["message"]
    replay.add_fake(*GPU, "vendor_id 0x13b5", "platform B", name="mali")
    assert replay.doctor()["findings"] == []


def test_one_device_does_not_stand_for_all_adapters_under_wsl(replay):
    furnish(replay, WSL)
    add_gpus(replay, ("0x1414", "dxgkrnl"), "3b2f:00:00.0", "cdd4:00:00.0")
    add_driver(replay, INTEL)
    finding = replay.first("gpu-without-driver", status=0, never=["install"])
    assert finding["severity"] == "note" and "unknown; NVIDIA offers no" in finding["message"]
    add_driver(replay, AMD, "platform B")
    assert replay.doctor()["findings"] == []


@pytest.mark.parametrize(
    "maker, variable, value, gpus, offered, hides",
    [
        (NVIDIA, "CUDA_VISIBLE_DEVICES", "0,1", 2, 1, False),
        (AMD, "ROCR_VISIBLE_DEVICES", "2,0", 3, 1, False),
        (NVIDIA, "CUDA_VISIBLE_DEVICES", "0", 1, 0, False),
        (NVIDIA, "CUDA_VISIBLE_DEVICES", "1", 1, 0, True),
        (AMD, "GPU_DEVICE_ORDINAL", "1", 2, 0, True),
    ],
)
def test_variable_explains_only_the_gpus_that_it_can_hide(
    replay, maker, variable, value, gpus, offered, hides
):
    add_gpus(replay, maker, *[FIRST, SECOND, "0000:c3:00.0"][:gpus])
    add_driver(replay, maker, f"devices {offered}")
    replay.env[variable] = value
    finding = replay.first("gpu-without-driver", status=0 if offered else 1)
    assert (finding["fix"] == f"unset {variable}") == hides
    assert ("why is unknown" in finding["message"]) != hides


def test_tiles_of_one_card_are_one_gpu(replay):
    add_gpus(replay, INTEL, FIRST, SECOND)
    add_driver(replay, INTEL, "devices 2", *standard_address(0x03))
    assert replay.first("gpu-without-driver", status=0)["subject"] == SECOND


@pytest.mark.parametrize(
    "maker, files, variables, second",
    [
        (NVIDIA, DOCKER | NVIDIA_NODES, {}, ("nvidia", SECOND)),
        (NVIDIA, {}, {"CUDA_VISIBLE_DEVICES": "0"}, ("nvidia", SECOND)),
        (AMD, PODMAN | RENDER_NODE | {"dev/kfd": ""}, {}, ("amdgpu", SECOND)),
        (AMD, {}, {}, ("vfio-pci", SECOND)),
        (INTEL, {}, {}, (None, "0000:03:00.1")),
    ],
)
def test_gpu_that_is_left_out_on_purpose_is_no_finding(replay, maker, files, variables, second):
    add_gpus(replay, maker)
    replay.add_pci_gpu(maker[0], *second)
    replay.put(f"sys/bus/pci/devices/{second[1]}/drm/renderD129/dev")
    add_driver(replay, maker, *standard_address(0x03))
    furnish(replay, files)
    replay.env.update(variables)
    assert replay.doctor()["findings"] == []


@pytest.mark.parametrize(
    "maker, enabled, status, value",
    [
        (AMD, "llvmpipe", 0, "llvmpipe,radeonsi"),
        (AMD, "iris", 1, "iris,radeonsi"),
        (INTEL, "1", 1, "iris"),
    ],
)
def test_mesa_is_installed_and_not_enabled_for_the_gpu(replay, maker, enabled, status, value):
    replay.add_real("rusticl")
    add_gpus(replay, maker)
    replay.env["RUSTICL_ENABLE"] = enabled
    finding = replay.first("rusticl-disabled", never=["install"], status=status)
    assert finding["fix"] == f"export RUSTICL_ENABLE={value}"
    replay.env["RUSTICL_ENABLE"] = value
    finding = replay.first("gpu-without-driver", never=["mesa", "pocl"], status=status)
    assert "may" in finding["message"]


@pytest.mark.parametrize("registered", ["crashes", "no"])
def test_gpu_whose_driver_is_there_and_unusable(replay, registered):
    add_gpus(replay, INTEL)
    if registered == "no":
        shutil.copy(replay.make_fake(), replay.put("usr/lib64/libigdrcl.so"))
    else:
        add_driver(replay, INTEL, "fault load * abort")
    code = "driver-unregistered" if registered == "no" else "driver-crashed"
    replay.first(code, never=["apt install"])
    assert replay.finding("gpu-without-driver", status=1)["explained_by"] == code


def install_rocm(replay, directory, *script):
    library = replay.put(f"{directory}/libamdocl64.so")
    shutil.copy(replay.make_fake(), library)
    Path(f"{library}.conf").write_text("\n".join([*GPU, f"vendor_id {AMD[0]}", *script]))
    return library


@pytest.mark.parametrize(
    "directory, icd, code",
    [
        ("rocm/core-7.14/lib/opencl", "opt/rocm/core-7.14/etc", "driver-unregistered"),
        ("rocm/core-7.14/lib/opencl", "etc", "driver-unregistered"),
        ("rocm/core-10.1/lib/opencl", "usr/share", "icd-ignored"),
        ("rocm-6.4.1/lib", "opt/rocm-6.4.1/etc", "driver-unregistered"),
    ],
)
def test_rocm_whose_icd_file_has_only_the_bare_name(replay, directory, icd, code):
    add_gpus(replay, AMD)
    library = install_rocm(replay, f"opt/{directory}")
    # No linker finds this name, even where ROCm is installed.
    replay.put(f"{icd}/OpenCL/vendors/amdocl64.icd", "libamdocl64.so.0.0\n")
    finding = replay.first(code, never=["install", "mesa"])
    assert str(library) in finding["fix"] and problems(replay.doctor(status=1)) == [code]
    assert code == "icd-ignored" or str(library) in finding["message"]
    replay.apply(finding)
    assert replay.doctor()["findings"] == []


def test_of_several_releases_of_rocm_the_newest_is_registered(replay):
    install_rocm(replay, "opt/rocm-6.4.1/lib")
    install_rocm(replay, "opt/rocm/core-7.9/lib/opencl")
    newest = install_rocm(replay, "opt/rocm/core-7.14/lib/opencl")
    assert replay.first("driver-unregistered")["subject"] == str(newest)


def add_old_radeon(replay, device_id):
    add_gpus(replay, AMD)
    replay.put(f"sys/bus/pci/devices/{FIRST}/device", f"{device_id}\n")


@pytest.mark.parametrize(
    "device_id, directory, names, worth_trying",
    [
        ("0x67df", "opt/rocm-5.7.1/lib", "", True),
        ("0x699f", "usr/lib64", "GPU_DEVICE_ORDINAL ROC_ENABLE_PRE_VEGA", True),
        ("0x7300", "opt/rocm-6.4.1/lib", "GPU_DEVICE_ORDINAL ROC_ENABLE_PRE_VEGA", True),
        ("0x67df", "opt/rocm/core-7.14/lib/opencl", "", False),
        ("0x6fdf", "usr/lib64", "GPU_DEVICE_ORDINAL", False),
        ("0x687f", "opt/rocm-5.7.1/lib", "GPU_DEVICE_ORDINAL ROC_ENABLE_PRE_VEGA", False),
    ],
)
def test_radeon_that_rocm_does_not_offer(replay, device_id, directory, names, worth_trying):
    add_old_radeon(replay, device_id)
    library = install_rocm(replay, directory, "devices 0")
    library.write_bytes(library.read_bytes() + names.encode())
    replay.register("amdocl64", library)
    if worth_trying:
        finding = replay.first("gpu-without-driver", never=["install", "mesa"])
        assert finding["fix"] == "export ROC_ENABLE_PRE_VEGA=1"
        assert ("unknown" in finding["message"]) == (not names)
        replay.env["ROC_ENABLE_PRE_VEGA"] = "1"
    finding = replay.first("gpu-without-driver", never=["PRE_VEGA"])
    assert finding["fix"].endswith("apt install mesa-opencl-icd")
    assert ("older than Vega" in finding["message"]) == (device_id != "0x687f")


def test_rocm_is_not_advised_for_a_chip_that_it_has_dropped(replay):
    furnish(replay, FEDORA)
    add_old_radeon(replay, "0x67df")
    assert "mesa-libOpenCL" in replay.first("gpu-without-driver", never=["rocm"])["fix"]
    replay.add_fake("platform rusticl", "devices 0", name="RusticlOpenCL")
    replay.env["RUSTICL_ENABLE"] = "radeonsi"
    replay.first("gpu-without-driver", never=["rocm"])


def test_nvidias_library_without_its_module_is_not_installed_again(replay):
    replay.add_pci_gpu(NVIDIA[0], "nouveau")
    add_driver(replay, NVIDIA, NO_PLATFORM)
    assert "dmesg" in replay.first("gpu-without-driver", never=["install"])["fix"]


@pytest.mark.parametrize(
    "files, on_bus, lacking",
    [
        (DOCKER, True, "/dev/dxg"),
        (DOCKER, False, "/dev/dxg"),
        (PODMAN | {"dev/dxg": ""}, True, "/usr/lib/wsl"),
    ],
)
def test_container_under_wsl(replay, files, on_bus, lacking):
    furnish(replay, WSL | RENDER_NODE | files)
    if on_bus:
        replay.add_pci_gpu("0x1414", "dxgkrnl")
    add_driver(replay, INTEL, NO_PLATFORM)
    finding = replay.first("gpu-without-driver", never=["install"])
    assert finding["message"].endswith(f"lacks {lacking}")
    assert "--device /dev/dxg -v /usr/lib/wsl:/usr/lib/wsl" in finding["advice"]


@pytest.mark.parametrize(
    "files, maker, said, never",
    [
        (PODMAN, NVIDIA, "--device nvidia.com/gpu=all", "--gpus"),
        (APPTAINER, NVIDIA, "--nv", "--gpus"),
        (APPTAINER, AMD, "--rocm", "--device"),
        (DOCKER | RENDER_NODE, AMD, "--device /dev/kfd", "--gpus"),
        (FLATPAK, INTEL, "--device=dri org.example.Editor", "container"),
        (SNAP, INTEL, ":opengl", "container"),
    ],
)
def test_each_runtime_is_given_the_gpu_in_its_own_way(replay, files, maker, said, never):
    furnish(replay, files)
    add_gpus(replay, maker)
    add_driver(replay, maker, NO_PLATFORM)
    assert said in replay.first("gpu-without-driver", never=["install", never])["advice"]


@pytest.mark.parametrize(
    "files, modules, fix",
    [
        ({}, "nvidia", "modprobe nvidia_uvm"),
        (FEDORA, "nvidia nvidia_uvm", "nvidia-modprobe -u -c=0"),
        (DOCKER, "nvidia", None),
    ],
)
@produces("module-missing")
def test_nvidia_without_uvm(replay, files, modules, fix):
    furnish(replay, NVIDIA_NODES | files)
    replay.put("proc/modules", "".join(f"{name} 1 0 - Live 0x0\n" for name in modules.split()))
    add_gpus(replay, NVIDIA, FIRST, SECOND)
    add_driver(replay, NVIDIA, NO_PLATFORM)
    finding = replay.first("module-missing", never=["install", "nvidia-smi"])
    assert finding["fix"].endswith(fix) if fix else "On the host" in finding["advice"]
    assert problems(replay.doctor(status=1)) == ["module-missing"]
    replay.put("dev/nvidia-uvm")
    assert not findings(replay.doctor(status=1), "module-missing")


@pytest.mark.parametrize(
    "files, outside, maker",
    [
        (FLATPAK, "run/host", AMD),
        (SNAP, "var/lib/snapd/hostfs", INTEL),
        (FLATPAK, "run/host", None),
    ],
)
@produces("sandboxed")
def test_sandbox_does_not_load_the_hosts_drivers(replay, files, outside, maker):
    furnish(replay, files | RENDER_NODE)
    replay.put(f"{outside}/etc/OpenCL/vendors/gpu.icd", "libamdocl64.so\n")
    if maker:
        add_gpus(replay, maker)
    finding = replay.first("sandboxed", never=["install", "apt", "pocl"])
    assert "gpu.icd" in finding["evidence"] and finding["fix"] is None
    assert problems(replay.doctor(status=1)) == ["sandboxed"]


@pytest.mark.parametrize(
    "path, args",
    [
        ("vendor/lib64/libOpenCL.so", []),
        ("system/vendor/lib64/libOpenCL.so", ["--loader", "/absent/libOpenCL.so.1"]),
        ("vendor/lib64/egl/libGLES_mali.so", []),
        ("vendor/lib64/egl/mt6991/libGLES_mali.so", []),
        ("system/vendor/lib64/libPVROCL.so", []),
    ],
)
@produces("vendor-library-unused")
def test_termux_with_only_the_vendors_library(replay, path, args):
    furnish(replay, TERMUX)
    library = replay.put(path)
    shutil.copy(replay.make_fake(), library)
    finding = replay.first("vendor-library-unused", *args, never=["install", "sudo", "pocl"])
    assert str(library) in finding["message"]
    assert finding["fix"].endswith(f"lib64/ clprobe doctor --loader {library}")
    assert ("a link to it" in finding["advice"]) == (library.name != "libOpenCL.so")
    assert len(devices(replay.report("list", "--loader", library))) == 1


def test_cpu_driver_in_termux_does_not_make_up_for_the_vendors(replay):
    furnish(replay, TERMUX)
    replay.add_fake("compute", "type 2", name="pocl")
    library = replay.put("vendor/lib64/egl/libGLES_mali.so")
    shutil.copy(replay.make_fake(), library)
    Path(f"{library}.conf").write_text("\n".join(GPU))
    assert replay.first("vendor-library-unused", status=0)["severity"] == "warning"
    replay.register("mali", library)
    assert replay.doctor()["findings"] == []


@pytest.mark.parametrize("files, maker", [(NIXOS, AMD), (NIXOS, None), (DOCKER, INTEL)])
def test_nixos_keeps_its_icd_files_elsewhere(replay, files, maker):
    furnish(replay, files | RENDER_NODE)
    library = replay.make_fake(*GPU, "name Store GPU", name=maker[2] if maker else "fake")
    icd = replay.put("run/opengl-driver/etc/OpenCL/vendors/gpu.icd", f"{library}\n")
    if maker:
        add_gpus(replay, maker)
    finding = replay.first("icd-ignored", never=["install", "mkdir", "extraPackages"])
    assert finding["fix"] == f"export OCL_ICD_VENDORS={icd.parent}/"
    assert "Store GPU" in devices_after(replay, finding)


@pytest.mark.parametrize(
    "files, said",
    [
        (FLATPAK, "where the application is packaged"),
        (APPTAINER, "where the image is built"),
        (DOCKER | {"proc/mounts": "overlay / overlay ro 0 0\n"}, "where the image is built"),
        (NIXOS, "configuration.nix"),
    ],
)
def test_no_command_changes_a_system_that_cannot_be_changed(replay, files, said):
    furnish(replay, files)
    replay.add_fake("compute")
    replay.register("maths", "libm.so.6")
    replay.register("intel", "/absent/libigdrcl.so")
    report = replay.doctor(status=1)
    assert [f["fix"] for f in report["findings"]] == [None, None]
    assert said in findings(report, "not-a-driver")[0]["advice"]


def test_driver_in_a_read_only_image_is_named_by_a_variable(replay):
    furnish(replay, APPTAINER)
    shutil.copy(replay.make_fake(), replay.put("usr/lib64/libnvidia-opencl.so.1"))
    assert "Fake Device" in devices_after(replay, replay.first("driver-unregistered"))
    assert not any(replay.vendors.iterdir())


@pytest.fixture
def stranger():
    """Root may open anything, so this runs as another user, who must reach the files."""
    with tempfile.TemporaryDirectory() as directory:
        os.chmod(directory, 0o755)
        replay = Replay(Path(directory))
        replay.tmp.chmod(0o777)
        user = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
        yield replay, {"program": shutil.copy(CLPROBE, directory), **user}


@pytest.mark.parametrize(
    "maker, files, said",
    [
        (AMD, {}, "sudo usermod -aG render "),
        (INTEL, DOCKER, "--group-add {}"),
        (INTEL, PODMAN, "--group-add keep-groups"),
        (AMD, NIXOS, "Add render to this user's extraGroups"),
    ],
)
@produces("device-permission")
def test_no_permission_on_the_render_node(stranger, maker, files, said):
    replay, options = stranger
    furnish(replay, files)
    add_gpus(replay, maker)
    add_driver(replay, maker, "devices 0")
    replay.add_fake("platform rusticl", "devices 0", name="RusticlOpenCL")
    del replay.env["RUSTICL_ENABLE"]
    node = replay.put("dev/dri/renderD128")
    if os.geteuid() == 0:
        os.chown(node, 0, 4242)
    node.chmod(0o060)
    replay.put("etc/group", f"render:x:{node.stat().st_gid}:\n")
    finding = replay.first("device-permission", never=["install"], **options)
    assert said.format(node.stat().st_gid) in remedy(finding)
    report = replay.doctor(status=1, **options)
    assert problems(report) == ["device-permission"]
    assert not any(word in str(report["findings"]) for word in ("this model", "legacy"))


def test_termux_has_no_sudo(stranger):
    replay, options = stranger
    furnish(replay, TERMUX)
    finding = replay.first("no-loader", "--loader", "/absent.so", **options)
    assert finding["fix"] == "pkg install ocl-icd"


@pytest.mark.parametrize(
    "files, said, never",
    [
        ({}, "apt install pocl-opencl-icd", "dnf"),
        (FEDORA, "dnf install pocl", "apt"),
        (NIXOS, "Add pocl to hardware.graphics.extraPackages", "install"),
        (APPTAINER, "where the image is built", "apt"),
    ],
)
def test_no_driver_at_all_names_the_code_that_programs_print(replay, files, said, never):
    furnish(replay, files)
    finding = replay.first("no-drivers", never=[never])
    assert "-1001 (CL_PLATFORM_NOT_FOUND_KHR)" in finding["message"] and said in remedy(finding)
    assert "-1001" in replay.run("list", "--root", replay.root, status=3).err


def test_pocl_that_finds_nothing_is_not_installed_again(replay):
    replay.add_fake(NO_PLATFORM, name="pocl")
    assert "-1001" in replay.first("no-devices", never=["install"])["message"]


@pytest.mark.parametrize(
    "library, icd", [("libnvidia-opencl.so.1", "nvidia"), ("libpocl.so.2", "pocl")]
)
def test_variable_names_one_file_and_the_fix_keeps_the_others(replay, library, icd):
    shutil.copy(replay.make_fake(), replay.put(f"usr/lib64/{library}"))
    replay.add_fake("devices 0", name="chosen")
    replay.env["OCL_ICD_VENDORS"] = str(replay.vendors / "chosen.icd")
    unread = replay.put(f"etc/OpenCL/vendors/{icd}.icd", "/opt/mine/driver\n")
    finding = replay.first("driver-unregistered", never=["install"])
    # Only then is it safe to run.
    assert str(replay.vendors) in finding["fix"]
    assert "Fake Device" in devices_after(replay, finding)
    assert unread.read_text() == "/opt/mine/driver\n"


def test_library_joins_those_that_the_variable_names_already(replay):
    furnish(replay, FLATPAK)
    named = replay.make_fake("compute", "name Named")
    replay.env["OCL_ICD_FILENAMES"] = str(named)
    library = replay.put("usr/lib/libpocl.so.2")
    library.write_bytes(named.read_bytes())
    loader = ("--loader", find_library("cuda_loader"))
    finding = replay.finding("driver-unregistered", *loader)
    assert finding["fix"] == f"export OCL_ICD_FILENAMES={named}:{library}"
    replay.env["OCL_ICD_FILENAMES"] += f":{library}"
    assert len(devices(replay.report("list", "--root", replay.root, *loader))) == 2
