"""Runs the Windows program under Wine, on a machine whose registry each test fills."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from harness import BUILD, CLPROBE, Machine, find_library, need, wait_until

PROGRAM = BUILD / "clprobe.exe"
PARTS = BUILD / "tests/windows"
LOADER = Path(os.environ.get("CLPROBE_KHRONOS_DLL", PARTS / "OpenCL.dll"))
KHRONOS = r"HKEY_LOCAL_MACHINE\SOFTWARE\Khronos"
CONTROL = r"HKEY_LOCAL_MACHINE\SYSTEM\CurrentControlSet"
DISPLAY = "{4d36e968-e325-11ce-bfc1-08002be10318}"
COMPONENT = "{5c4c3332-344d-483c-8739-259e934c9cc8}"
VENDORS = rf"{KHRONOS}\OpenCL\Vendors"
LAYERS = rf"{KHRONOS}\OpenCL\Layers"
USERS_VENDORS = r"HKEY_CURRENT_USER\SOFTWARE\Khronos\OpenCL\Vendors"
QUIET = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def settings_for(prefix):
    """Without the override, Wine takes its own opencl.dll for any DLL of that name."""
    return {
        "WINEPREFIX": str(prefix),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree=;mshtml=;opencl=n,b",
        "LC_ALL": "C.UTF-8",
        "TMPDIR": os.environ.get("TMPDIR", "/tmp"),
    }


def make_template(path):
    """Makes the prefix of which each run of the tests takes a copy."""
    shutil.rmtree(path, ignore_errors=True)
    env = {**os.environ, **settings_for(path)}
    subprocess.run(["wineboot", "--init"], env=env, check=True, **QUIET)
    subprocess.run(["wineserver", "--wait"], env=env, check=True)
    (path / "drive_c/wine").mkdir()
    (path / "drive_c/windows/system32/opencl.dll").rename(path / "drive_c/wine/opencl.dll")


class Prefix:
    """One Windows installation. Its copy shares the template's files, which are only replaced."""

    def __init__(self, path):
        self.path = path
        self.env = {**os.environ, **settings_for(path)}
        self.keys = set()
        subprocess.run(["cp", "-al", PARTS / "prefix", path], check=True)
        for hive in path.glob("*.reg"):
            hive.unlink()
            shutil.copy(PARTS / "prefix" / hive.name, hive)
        subprocess.run(["wineserver", "--persistent"], env=self.env, check=True, **QUIET)
        # The first program starts the services, which would otherwise hold a test's pipes open.
        self.wine("cmd", "/c", "exit")

    def wine(self, *words):
        subprocess.run(["wine", *map(str, words)], env=self.env, check=True, **QUIET)

    def close(self):
        subprocess.run(["wineserver", "--kill"], env=self.env)
        subprocess.run(["wineserver", "--wait"], env=self.env)
        shutil.rmtree(self.path)

    def set_registry(self, keys):
        """Deletes the keys that the last call has made."""
        lines = ["Windows Registry Editor Version 5.00"]
        lines += [f"[-{key}]" for key in self.keys]
        for key, values in keys.items():
            lines += [f"[{key}]", *(f"{quoted(name)}={data(values[name])}" for name in values)]
        script = self.path / "drive_c/keys.reg"
        script.write_text("\r\n".join(lines) + "\r\n", encoding="utf-16")
        self.wine("reg", "import", r"C:\keys.reg")
        self.keys = set(keys)


def quoted(text):
    return '"' + text.replace("\\", "\\\\") + '"' if text else "@"


def data(value):
    """A number is a DWORD, a list a multi-string, and a pair has its type and its text."""
    if isinstance(value, int):
        return f"dword:{value:08x}"
    if isinstance(value, str):
        return quoted(value)
    kind, text = value if isinstance(value, tuple) else (7, "\0".join(value) + "\0")
    return f"hex({kind:x}):" + (text + "\0").encode("utf-16-le").hex(",")


class Windows(Machine):
    def __init__(self, directory, prefix):
        super().__init__(directory)
        self.prefix = prefix
        self.env.update(settings_for(prefix.path))
        # Linux's loader, behind Wine's, reads this instead, which the Windows program ignores.
        self.env["OPENCL_VENDOR_PATH"] = self.env.pop("OCL_ICD_VENDORS")
        # Debian's Wine finds its server through this variable.
        self.env["TMPDIR"] = prefix.env["TMPDIR"]
        self.env["POCL_CACHE_DIR"] = f"{directory}/home{'/.' * 100}"
        self.keys = {}
        self.written = None
        self.adapter_count = 0
        self.use_temporary_directory(self.tmp)
        self.use_loader(LOADER)

    def set_values(self, key, values):
        self.keys.setdefault(key, {}).update(values)

    def use_temporary_directory(self, path):
        self.tmp = path
        self.set_values(
            r"HKEY_CURRENT_USER\Environment", dict.fromkeys(["TMP", "TEMP"], windows_path(path))
        )

    def use_loader(self, library):
        """Puts it in the system's directory; None leaves the machine without one."""
        place = self.prefix.path / "drive_c/windows/system32/opencl.dll"
        place.unlink(missing_ok=True)
        if library:
            shutil.copy(library, place)

    def register(self, name, library, value=0):
        self.set_values(VENDORS, {windows_path(library): value})

    def add_layer(self, library):
        self.set_values(LAYERS, {windows_path(library): 0})

    def offer_to_wine(self, name):
        """Gives Wine's opencl.dll a driver of Linux's."""
        super().register(name, find_library(name))

    def add_real(self, name):
        self.offer_to_wine(name)
        self.register(name, PARTS / "forwarder.dll")

    def make_fake(self, *script, name="fake"):
        library = self.directory / "lib" / f"{name}.dll"
        library.parent.mkdir(exist_ok=True)
        shutil.copy(PARTS / "fake.dll", library)
        Path(f"{library}.conf").write_text("".join(f"{line}\n" for line in script))
        return library

    def trace(self):
        return f"trace {windows_path(self.directory / 'trace')}"

    def add_device(self, instance, kind, properties, software):
        place = rf"{kind}\{100 + self.adapter_count:04}"
        self.adapter_count += 1
        self.set_values(rf"{CONTROL}\Enum\{instance}", {"ClassGUID": kind, "Driver": place})
        self.set_values(rf"{CONTROL}\Enum\{instance}", properties)
        self.set_values(rf"{CONTROL}\Control\Class\{place}", software)

    def add_adapter(self, vendor, name, disabled=False, **software):
        """Returns its instance."""
        instance = rf"PCI\VEN_{vendor:04X}&DEV_2684\4&{self.adapter_count}"
        properties = {"DeviceDesc": name, "Service": "display", "ConfigFlags": int(disabled)}
        self.add_device(instance, DISPLAY, properties, software)
        return instance

    def add_component(self, parent, **software):
        instance = rf"SWD\DRIVERENUM\OPENCL&{self.adapter_count}"
        self.add_device(instance, COMPONENT, {}, software)
        # This is the key of DEVPKEY_Device_Parent, whose type is a string's.
        key = rf"{CONTROL}\Enum\{instance}\Properties\{{4340a6c5-93fa-4706-972c-7b648008a5a7}}\0008"
        self.set_values(key, {"": (0xFFFF0012, parent)})

    def start(self, *args, program=CLPROBE, **options):
        if self.written != repr(self.keys):
            self.prefix.set_registry(self.keys)
            self.written = repr(self.keys)
        if self.target and program == CLPROBE:
            args = [*args, f"--target={self.target}"]
        return super().start(
            PROGRAM if program == CLPROBE else program, *args, program="wine", **options
        )

    def write(self, name, content):
        """Tests may give a name as Windows's users type it."""
        super().write(name.replace("\\", "/"), content)
        return name

    def use_target(self, name):
        """Linux's clang, behind a Windows program."""
        need("clang")
        self.env["WINEPATH"] = windows_path(PARTS)
        self.target = self.driver = name

    def processes(self):
        """The command lines of what was started from this machine, and still runs."""
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            try:
                if f"={self.vendors}/\0".encode() in (process / "environ").read_bytes():
                    found.append((process / "cmdline").read_bytes().decode().replace("\0", " "))
            except OSError:
                pass  # It has ended, or is another user's.
        return found


def assert_nothing_is_left(machine):
    wait_until(lambda: not machine.processes())
    assert os.listdir(machine.tmp) == []


if __name__ == "__main__":
    make_template(Path(sys.argv[1]).resolve())
