"""Properties, conditions, saved reports and their differences."""

import copy
import json
import re
import struct

import pytest
from harness import REPORTS, devices, parse_report

NVIDIA = REPORTS / "format1-nvidia.json"
CPUS = REPORTS / "format1-cpus.json"


def packed(layout, *values):
    return "bytes {} " + struct.pack(("@" if layout == "N" else "=") + layout, *values).hex()


DECODERS = [
    (0x102C, "VENDOR", "text {} Acme", "Acme"),
    (0x103F, "BUILT_IN_KERNELS", "text {} a;b", "a;b"),
    (0x1016, "IMAGE_SUPPORT", packed("I", 1), True),
    (0x100C, "MAX_CLOCK_FREQUENCY", packed("I", 4000000000), 4000000000),
    (0x101F, "GLOBAL_MEM_SIZE", packed("Q", 2**64 - 1), 2**64 - 1),
    (0x1004, "MAX_WORK_GROUP_SIZE", packed("Q", 1024), 1024),
    (0x12BB, "SPIRV_CAPABILITIES_KHR", packed("2I", 4, 6), [4, 6]),
    (0x1005, "MAX_WORK_ITEM_SIZES", packed("3Q", 8, 4, 2), [8, 4, 2]),
    (0x1022, "LOCAL_MEM_TYPE", packed("I", 2), "CL_GLOBAL"),
    (0x101C, "GLOBAL_MEM_CACHE_TYPE", packed("I", 9), "0x9"),
    (0x204C, "SEMAPHORE_TYPES_KHR", packed("2I", 1, 7), ["CL_SEMAPHORE_TYPE_BINARY_KHR", "0x7"]),
    (0x101B, "SINGLE_FP_CONFIG", packed("Q", 1 << 40 | 1), ["CL_FP_DENORM", "0x10000000000"]),
    (0x1070, "DEVICE_ENQUEUE_CAPABILITIES", packed("I", 1), ["CL_DEVICE_QUEUE_SUPPORTED"]),
    (
        0x1077,
        "SVM_TYPE_CAPABILITIES_KHR",
        packed("2Q", 0x40, 0),
        [["CL_SVM_CAPABILITY_HOST_READ_KHR"], []],
    ),
    (0x1044, "PARTITION_PROPERTIES", packed("2Q", 0x1086, 0), ["CL_DEVICE_PARTITION_EQUALLY"]),
    (0x4056, "AFFINITY_DOMAINS_EXT", packed("Q", 0x10), ["CL_AFFINITY_DOMAIN_NUMA_EXT"]),
    (0x105E, "NUMERIC_VERSION", packed("I", 3 << 22 | 1 << 12 | 7), "3.1.7"),
    (
        0x1061,
        "ILS_WITH_VERSION",
        packed("I64s", 1 << 22, b"x" * 64),
        [{"name": "x" * 64, "version": "1.0.0"}],
    ),
    (0x4250, "IP_VERSION_INTEL", packed("I", 0x030DC008), "12.55.8"),
    (0x106A, "UUID_KHR", packed("16B", *range(16)), "00010203-0405-0607-0809-0a0b0c0d0e0f"),
    (0x106D, "LUID_KHR", packed("8B", *range(8)), "0001-020304050607"),
    (0x410F, "PCI_BUS_INFO_KHR", packed("4I", 1, 0xC1, 2, 3), "0001:c1:02.3"),
    (0x4037, "TOPOLOGY_AMD", packed("I17x3B", 1, 0xC1, 2, 3), "0000:c1:02.3"),
    (
        0x1074,
        "INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR",
        packed("6I", 0, 1, 0, 0, 0, 1),
        {
            "signed_accelerated": False,
            "unsigned_accelerated": True,
            "mixed_signedness_accelerated": False,
            "accumulating_saturating_signed_accelerated": False,
            "accumulating_saturating_unsigned_accelerated": False,
            "accumulating_saturating_mixed_signedness_accelerated": True,
        },
    ),
    (
        0x418B,
        "QUEUE_FAMILY_PROPERTIES_INTEL",
        packed("QQI64s4x", 2, 0x4000000, 4, b"ccs"),
        [
            {
                "name": "ccs",
                "count": 4,
                "properties": ["CL_QUEUE_PROFILING_ENABLE"],
                "capabilities": ["CL_QUEUE_CAPABILITY_KERNEL_INTEL"],
            }
        ],
    ),
    (0x12BA, "SPIRV_EXTENSIONS_KHR", "strings {}", ["first", "second"]),
    (0x1031, "PLATFORM", "", "1"),
    (0x1042, "PARENT_DEVICE", "handles {} 1", "1:1"),
    (0x12AC, "COMMAND_BUFFER_SYNC_DEVICES_KHR", "handles {} 2", ["1:1", "1:0"]),
]


@pytest.mark.parametrize("code, name, line, value", DECODERS, ids=[row[1] for row in DECODERS])
def test_decoder(machine, code, name, line, value):
    machine.add_fake("type 4", name="first")
    machine.add_fake("devices 2", line.format(f"{code:#06x}"))
    (device,) = devices(machine.report("info", "--all", "-d", "1:0"))
    assert device["properties"][f"CL_DEVICE_{name}"] == value
    shown = machine.run("info", "--all", "-d", "1:0", "--prop", name).out
    assert re.search(rf"^1:0 +CL_DEVICE_{name} +[^<\s]", shown, re.M)


def test_gates(machine):
    def asked(*args):
        (device,) = devices(machine.report("info", *args))
        return set(device["properties"]) | set(device["errors"])

    machine.add_fake("version OpenCL 1.1", "extensions cl_nv_device_attribute_query")
    assert {"CL_DEVICE_PCI_BUS_ID_NV", "CL_DEVICE_OPENCL_C_VERSION"} <= asked()
    assert not {"CL_DEVICE_LINKER_AVAILABLE", "CL_DEVICE_BOARD_NAME_AMD"} & asked()
    assert len(asked("--all")) == 224


def test_info_builds_nothing(machine):
    machine.add_fake(machine.trace())
    machine.run("info", "--all")
    assert machine.calls("clGetDeviceInfo") and not machine.calls("clCreateContext")


def test_summary_comes_first_and_lines_fit(compiler):
    shown = compiler.run().out
    assert re.match(r"Device 0:0 .*\n  Type .*\n  Versions +OpenCL \d\.\d, OpenCL C", shown)
    assert max(map(len, shown.splitlines())) <= 80


def test_every_answer_of_a_real_driver_is_understood(compiler):
    (device,) = devices(compiler.report("info", "--all"))
    assert len(device["properties"]) > 70
    assert {name: why for name, why in device["errors"].items() if why[:3] != "CL_"} == {}


@pytest.mark.parametrize("product, version", [("skl", "9.0.0"), ("tgllp", "12.0.0")])
def test_ip_version_of_intel_gpus(machine, product, version):
    machine.add_real("intel_gpu")
    machine.env["ProductFamilyOverride"] = product
    assert machine.run("--prop", "ip_version_intel", "--value").out == f"{version}\n"
    machine.run("require", "ip_version_intel>=9")


def test_ip_version_saved_as_a_cl_version_is_no_difference(machine):
    machine.add_fake("extensions cl_intel_device_attribute_query", "bytes 0x4250 08c00d03")
    report = machine.report("info")
    machine.write("new.json", json.dumps(report))
    (device,) = devices(report)
    del device["packed_ip_version"]
    device["properties"]["CL_DEVICE_IP_VERSION_INTEL"] = "12.220.8"
    machine.run("diff", machine.write("old.json", json.dumps(report)), "new.json")
    old = machine.run("--from", "old.json", "--prop", "ip_version_intel", "--value")
    assert old.out == "12.55.8\n"


def test_free_memory_and_group_limit_on_amd(machine):
    limits = packed("N", 256).format("0x1004"), packed("N", 1024).format("0x4031")
    machine.add_fake("extensions cl_amd_device_attribute_query", *limits)
    assert machine.run("--prop", "global_free_memory_amd", "--value").out == "2048 1024\n"
    assert "256 work-items per group (1024 if the kernel asks)" in " ".join(
        machine.run().out.split()
    )


def test_value(three):
    assert "needs one device" in three.run("--prop", "address_bits", "--value", status=2).err
    assert three.run("-d", "pocl", "--prop", "Max_Work_Item_Dimensions", "--value").out == "3\n"
    three.run("-d", "pocl", "--prop", "warp_size_nv", "--value", status=1)


def test_image_formats(compiler):
    (device,) = devices(compiler.report("info", "--image-formats"))
    uses = {(f["channel_order"], f["channel_type"]): f["access"] for f in device["image_formats"]}
    assert {"read", "write"} <= set(uses["CL_RGBA", "CL_FLOAT"]["2d"])
    assert re.search(r"RGBA +FLOAT +rw", compiler.run("info", "--image-formats").out)


@pytest.mark.parametrize(
    "condition, ids",
    [
        ("cl_khr_fp64", "0:0 1:0"),
        ("fp16", ""),
        ("__opencl_c_images svm", "0:0 1:0"),
        ("type=gpu opencl>=3.0 opencl-c>=3", "1:0"),
        ("type!=GPU", "0:0"),
        ("opencl<2.0", ""),
        ("opencl-c=2.0", ""),
        ("opencl-c!=2.0", "0:0 1:0"),
        ("opencl-c!=1.2", ""),
        ("max_work_item_sizes!=1024x1024x1", "0:0 1:0"),
        ("max_work_item_sizes!=1024x1024x64", "0:0"),
        ("max_work_item_sizes!=64", "0:0"),
        ("CL_DEVICE_MAX_COMPUTE_UNITS>100 max_compute_units<=132", "1:0"),
        ("vendor_id=0x10de global_mem_size>=4GiB", "1:0"),
        ("driver_version>=535.54", "1:0"),
        ("warp_size_nv!=64", "1:0"),
        ("max_work_item_sizes>=2048x2048x64", "0:0"),
        ("local_mem_type=local single_fp_config=fma image_support=yes", "1:0"),
    ],
)
def test_require(machine, condition, ids):
    result = machine.run("require", "--from", NVIDIA, *condition.split(), status=0 if ids else 1)
    assert result.out.split() == ids.split()


def test_require_explains_with_the_actual_value(pocl):
    pocl.add_fake("platform A small one", "bytes 0x101f " + struct.pack("Q", 128 << 20).hex())
    condition = "global_mem_size>=256MiB"
    result = pocl.run("require", condition)
    assert result.out == "0:0\n" and f"fails {condition}: it is 128 MiB" in result.err
    verdict = pocl.report("require", "--all", condition, status=1)["requirements"][1]
    assert verdict["failed"] == [{"condition": condition, "actual": 128 << 20}]


@pytest.mark.parametrize(
    "condition, message",
    [
        ("fp46", "did you mean 'fp64'"),
        ("globl_mem_size>1", "did you mean 'GLOBAL_MEM_SIZE'"),
        ("global_mem_size>=lots", "is no number"),
        ("global_mem_size", "in quotes"),
        ("opencl", "in quotes"),
        ("opencl>=2..0", "write it as"),
        ("numeric_version=abc", "is no version number"),
        ("max_work_item_sizes>=256xx9", "is no number"),
        ("max_work_item_sizes>=256x", "is no number"),
        (f"opencl>={2**64}", "write it as"),
        (f"driver_version>=1.{2**64}", "only against a version number"),
        (f"vendor_id<{2**64:#x}", "is no number"),
        ("type=gpy", "has no value 'gpy'"),
        ("type>gpu", "only with = and !="),
    ],
)
def test_bad_condition(machine, condition, message):
    assert message in machine.run("require", condition, status=2).err


@pytest.mark.parametrize("path", [CPUS, NVIDIA], ids=lambda path: path.name)
def test_format_1_opens_whole_without_a_driver(machine, path):
    saved = parse_report(path.read_text())
    assert machine.report("info", "--from", path, "--loader", "/absent") == saved
    shown = machine.run("info", "--from", path).out
    assert all(device["name"] in shown for device in devices(saved))


def test_saved_report_renders_as_the_machine_did(compiler):
    compiler.write("saved.json", compiler.run("info", "--json").out)
    assert compiler.run("list", "--from", "saved.json").out == compiler.run("list").out
    compiler.run("diff", "saved.json", compiler.write("again.json", compiler.run("--json").out))
    compiler.run(
        "diff", "saved.json", compiler.write("short.json", compiler.run("list", "--json").out)
    )
    assert "lacks most" in compiler.run("require", "fp64", "--from", "short.json", status=2).err


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-32"])
def test_report_in_an_encoding_that_would_be_a_guess(machine, encoding):
    machine.write("r.json", CPUS.read_text().encode(encoding))
    error = machine.run("list", "--from", "r.json", status=2).err
    assert "NUL byte" in error and "UTF-16 without a BOM, or UTF-32" in error


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_report_saved_on_windows(machine, encoding):
    machine.write("r.json", ("\ufeff" + CPUS.read_text()).replace("\n", "\r\n").encode(encoding))
    assert machine.run("list", "--from", "r.json").out == machine.run("list", "--from", CPUS).out


@pytest.mark.parametrize(
    "damage, reason",
    [
        (lambda text: text[:5000], "cut short"),
        (lambda text: "", "empty"),
        (lambda text: text + text, "not one JSON document"),
        (lambda text: "Number of platforms 1", "describes no device"),
        (lambda text: '{"platforms": []}', "not a clprobe report"),
        (lambda text: "[" * 9999, "too deep"),
        (lambda text: text.replace('"format_version": 1', '"format_version": 2'), "newer"),
        (lambda text: text.replace('"properties"', '"gone"'), "damaged"),
        (lambda text: json.dumps({**json.loads(text), "platforms": [], "drivers": [5]}), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_report_is_refused_with_the_reason(machine, damage, reason):
    machine.write("r.json", damage(CPUS.read_text()))
    assert reason in machine.run("info", "--from", "r.json", status=2).err


def variant(machine, name, change=None, **properties):
    report = json.loads(NVIDIA.read_text())
    report["host"]["name"] = name
    report["platforms"][1]["devices"][0]["properties"].update(properties)
    if change:
        change(report)
    return machine.write(f"{name}.json", json.dumps(report))


def test_diff_of_two(machine):
    def upgrade(report):
        gpus = report["platforms"][1]["devices"]
        gpus.append({**copy.deepcopy(gpus[0]), "id": "1:1", "name": "Second"})
        values = gpus[0]["properties"]
        values["CL_DEVICE_EXTENSIONS"] = values["CL_DEVICE_EXTENSIONS"].replace("_fp64", "_fp16")
        report["platforms"][0]["devices"].clear()

    paths = variant(machine, "old"), variant(machine, "new", upgrade, CL_DRIVER_VERSION="999")
    shown = machine.run("diff", *paths, status=1).out
    for part in (" -> 999", "+ cl_khr_fp16", "- cl_khr_fp64", "gained device: Second", "lost dev"):
        assert part in shown
    assert len(machine.report("diff", *paths, status=1)["groups"][1]["differences"]) == 4


def changes(machine, before, after):
    differences = machine.report("diff", before, after, status=1)["groups"][1]["differences"]
    return [(d["change"], d["subject"], d["property"]) for d in differences]


def rename_gpu(report):
    gpu = report["platforms"][1]["devices"][0]
    gpu["name"] = gpu["properties"]["CL_DEVICE_NAME"] = "Renamed"


def test_diff_follows_a_renamed_device(machine):
    paths = variant(machine, "old"), variant(machine, "new", rename_gpu, CL_DRIVER_VERSION="999")
    assert changes(machine, *paths) == [
        ("changed", "Renamed", "CL_DEVICE_NAME"),
        ("changed", "Renamed", "CL_DRIVER_VERSION"),
    ]
    assert "CL_DEVICE_NAME: NVIDIA H200 -> Renamed" in machine.run("diff", *paths, status=1).out


@pytest.mark.parametrize(
    "name, value",
    [("TYPE", ["CL_DEVICE_TYPE_CPU"]), ("MAX_COMPUTE_UNITS", 7), ("VENDOR", "Acme")],
)
def test_diff_takes_a_new_name_on_other_hardware_for_a_new_device(machine, name, value):
    swapped = variant(machine, "new", rename_gpu, **{f"CL_DEVICE_{name}": value})
    assert changes(machine, variant(machine, "old"), swapped) == [
        ("lost", "NVIDIA H200", None),
        ("gained", "Renamed", None),
    ]


def test_diff_does_not_take_a_device_that_moved_up_for_a_renamed_one(machine):
    def add_twin_in_front(report):
        gpus = report["platforms"][1]["devices"]
        gpus.append({**copy.deepcopy(gpus[0]), "id": "1:1"})
        rename_gpu(report)

    paths = variant(machine, "old", add_twin_in_front), variant(machine, "new")
    assert changes(machine, *paths) == [("lost", "Renamed", None)]


def test_diff_ignores_what_drifts_unless_asked(machine):
    paths = variant(machine, "a"), variant(machine, "b", CL_DEVICE_MAX_CLOCK_FREQUENCY=5)
    machine.run("diff", *paths)
    assert "5 MHz" in machine.run("diff", "--all", *paths, status=1).out


def test_diff_of_many_finds_the_odd_ones(machine):
    paths = [variant(machine, "odd", CL_DRIVER_VERSION="1")]
    paths += [variant(machine, f"n{i}", CL_DEVICE_UUID_KHR=str(i)) for i in range(20)]
    paths += [variant(machine, "reordered", lambda report: report["platforms"].reverse())]
    usual, odd = machine.report("diff", *paths, status=1)["groups"]
    assert len(usual["reports"]) == 21 and odd["reports"] == ["odd.json"]
    result = machine.run("diff", *paths, machine.write("cut.json", "{"), status=2)
    assert "1 report differs: odd.json" in result.out and "cut.json" in result.err


def partial(report):
    report["partial"] = True
    del report["platforms"][1]["devices"][0]["properties"]["CL_DRIVER_VERSION"]


@pytest.mark.parametrize("order", ["pab", "apb", "abp", "ppab"])
def test_partial_report_hides_no_difference_between_others(machine, order):
    variant(machine, "p", partial)
    variant(machine, "a", CL_DRIVER_VERSION="1")
    variant(machine, "b", CL_DRIVER_VERSION="2")
    result = machine.run("diff", *(f"{name}.json" for name in order), status=1)
    assert "1 report differs: b.json" in result.out and "CL_DRIVER_VERSION: 1 -> 2" in result.out
    assert "partial" in result.err and "p.json" in result.err


def test_property_that_a_partial_report_lacks_is_not_called_absent(pocl):
    pocl.write("list.json", pocl.run("list", "--json").out)
    asked = ("info", "--from=list.json", "--prop=global_mem_size")
    assert "list.json lacks most properties" in pocl.run(*asked).err
    assert "list.json lacks most properties" in pocl.run(*asked, "--value", status=2).err


def test_diff_warns_of_a_report_that_describes_no_machine(machine):
    machine.write("code.json", machine.run("explain", "-54", "--json").out)
    assert "code.json describes no machine" in machine.run("diff", "code.json", "code.json").err
    usual = variant(machine, "usual")
    assert machine.run("diff", usual, usual).err == ""


def test_majority_joins_a_partial_reference(machine):
    paths = [variant(machine, "p", partial)] * 3 + [variant(machine, "odd", CL_DRIVER_VERSION="1")]
    paths += [variant(machine, "usual")] * 2
    assert machine.report("diff", *paths, status=1)["groups"][1]["reports"] == ["odd.json"]


def test_list_stays_aligned_with_long_names(machine):
    machine.add_fake("name " + "a long name " * 6 + "x", "platform Its Platform", name="long")
    machine.add_fake("name short", "platform Its Other Platform")
    lines = machine.run("list").out.splitlines()
    assert len(lines) == 2 and lines[0].index("Its") == lines[1].index("Its")


def test_info_names_the_loader_and_keeps_each_feature_with_its_version(pocl):
    report = pocl.report("info")
    shown = pocl.run("info").out
    assert re.search(
        rf"^Loader  .* at\s+{re.escape(report['host']['loader']['path'])}$", shown, re.M
    )
    features = devices(report)[0]["properties"]["CL_DEVICE_OPENCL_C_FEATURES"]
    assert len(features) > 4 and all(f"{f['name']} {f['version']}" in shown for f in features)
