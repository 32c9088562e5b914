"""Checks that the sources depend on each other in one direction.

Usage: layers.py SOURCE_DIRECTORY BUILD_DIRECTORY

Reads src/ in the first and the built objects in the second. Prints one line per fault, and exits 1
if there is any.
"""

import os
import re
import subprocess
import sys
from collections import deque
from pathlib import Path

# From the bottom up: each folder of src/, and the others that it may include.
ARROWS = {
    "base": "",
    "os": "base",
    "opencl": "base os",
    "model": "base os opencl",
    "clinfo": "base os opencl model",
    "pool": "base os model",
    "source": "base os opencl model",
    "worker": "base os opencl model pool",
    "device": "base os opencl model clinfo pool",
    "compile": "base os opencl model pool device source",
    "run": "base os opencl model pool device source compile",
    "replay": "base os opencl model pool device source compile run",
    "doctor": "base os opencl model pool device run",
    "trace/tracer": "",
    "trace": "base os opencl model pool device source compile trace/tracer",
    "share": "base os opencl model trace",
    "render": "base os opencl model clinfo source",
    "cli": "*",
    "main.c": "*",
}

# The tracer is a library of its own, which runs inside other programs and can use nothing of os.
SYSTEM_FOLDERS = ["os", "trace/tracer"]

ISO_C11 = """assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal
    stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib stdnoreturn string tgmath threads
    time uchar wchar wctype""".split()
WRAPPED_BY_BASE = {
    "<utf8proc.h>": "utf8proc",
    "<xxhash.h>": "xxHash",
    "<stb/stb_image_write.h>": "stb",
}
JSON_C = ["json", r"json_\w+", "arraylist", "linkhash", "printbuf", r"json-c/\w+"]
PORTABLE_HEADER = re.compile("(" + "|".join([*ISO_C11, *JSON_C, r"CL/\w+"]) + r")\.h")


def folder_of(path, src):
    parts = path.relative_to(src).parts
    return subfolder if (subfolder := "/".join(parts[:2])) in ARROWS else parts[0]


def find_own_header(operand, includer, src):
    """The file of src/ that the compiler would take for <name> or "name", or None."""
    for directory in [includer.parent, src] if operand.startswith('"') else [src]:
        path = (directory / operand[1:-1]).resolve()
        if path.is_file() and src in path.parents:
            return path
    return None


def include_fault(operand, includer, src):
    folder = folder_of(includer, src)
    if operand[0] not in '"<':
        return "a computed include cannot be checked"
    header = find_own_header(operand, includer, src)
    if header:
        target = folder_of(header, src)
        if ARROWS[folder] != "*" and target not in [folder, *ARROWS[folder].split()]:
            return f"{folder} may not include {target}"
    elif operand in WRAPPED_BY_BASE and folder != "trace/tracer":
        return None if folder == "base" else f"only base may include {WRAPPED_BY_BASE[operand]}"
    elif folder not in SYSTEM_FOLDERS and not PORTABLE_HEADER.fullmatch(operand[1:-1]):
        return "only os may include a header that is not ISO C's, json-c's or OpenCL's"
    return None


def include_faults(path, src):
    for number, line in enumerate(path.read_text(errors="replace").split("\n"), 1):
        match = re.match(r'\s*#\s*include\s*("[^"]*"|<[^>]*>|\S+)', line)
        if match and (fault := include_fault(match[1], path, src)):
            yield f"{path.relative_to(src.parent)}:{number}: {match[1]}: {fault}"


def read_symbols(object_file):
    """The external names that an object defines, and those that it needs."""
    command = [os.environ.get("NM", "nm"), "-P", "-g", object_file]
    listing = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    kinds = dict(line.split()[:2] for line in listing.splitlines())
    needed = {name for name, kind in kinds.items() if kind in "Uwv"}
    return kinds.keys() - needed, needed


def find_uses(objects):
    """Per source file, the files whose functions or data it uses, each with one such name."""
    symbols = {source: read_symbols(path) for source, path in objects.items()}
    home = {name: source for source, (defined, _) in symbols.items() for name in defined}
    return {
        source: {home[name]: name for name in sorted(needed) if name in home}
        for source, (_, needed) in symbols.items()
    }


def shortest_circle(start, uses):
    paths = deque([[start]])
    seen = set()
    while paths:
        path = paths.popleft()
        if start in uses[path[-1]]:
            return [*path, start]
        for following in sorted(uses[path[-1]].keys() - seen):
            seen.add(following)
            paths.append([*path, following])
    return []


def circle_faults(uses):
    """Each file that lies on a circle is named at least once."""
    named = set()
    for source in uses:
        if source not in named and (circle := shortest_circle(source, uses)):
            named.update(circle)
            steps = (f" -> {b} ({uses[a][b]})" for a, b in zip(circle, circle[1:]))
            yield f"circle: {source}{''.join(steps)}"


def is_for_other_systems(source):
    return "windows" in source.parts or source.name == "polling.c"


def find_faults(root, build):
    src = root / "src"
    files = sorted(src.rglob("*.[ch]"))
    if not files:
        yield f"{src}: no sources"
    for folder in sorted({folder_of(path, src) for path in files} - ARROWS.keys()):
        yield f"src/{folder}: not in the table of arrows in tests/layers.py"
    for path in files:
        if folder_of(path, src) in ARROWS:
            yield from include_faults(path, src)
    objects = {}
    for source in (path.relative_to(root) for path in files if path.suffix == ".c"):
        if folder_of(root / source, src) == "trace/tracer" or is_for_other_systems(source):
            continue
        built = build / source.with_suffix(".o")
        if built.exists() and built.stat().st_mtime >= (root / source).stat().st_mtime:
            objects[source] = built
        else:
            yield f"{source}: {built} is missing or out of date; run make"
    yield from circle_faults(find_uses(objects))


def main():
    if len(sys.argv) != 3:
        print(__doc__, file=sys.stderr)
        return 2
    faults = list(find_faults(Path(sys.argv[1]).resolve(), Path(sys.argv[2])))
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
