"""Compares a target with a real driver, program by program, and prints where they differ.

Usage: agreement.py DRIVER.json TARGET.json

Each file is the output of `clprobe build --json` for the same programs, on one device or target.
A program that the driver builds agrees if the target builds it with the same kernels and arities.
Programs on which the driver crashed or hung are left out.
"""

import json
import sys


def kernels(build):
    return {kernel["name"]: kernel["arity"] for kernel in build["kernels"]}


def first_error(build):
    errors = (d["message"] for d in build["diagnostics"] if d["severity"] == "error")
    return next(errors, build["detail"] or build["status"])


def agrees(real, offline):
    same_kernels = real["status"] != "ok" or kernels(real) == kernels(offline)
    return real["status"] == offline["status"] and same_kernels


def load(path):
    with open(path, encoding="utf-8") as file:
        return json.load(file)["builds"]


def main():
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    driver, target = map(load, sys.argv[1:])
    if [build["name"] for build in driver] != [build["name"] for build in target]:
        sys.exit("the two reports are not of the same programs")
    for status, verb in (("ok", "builds"), ("failed", "refuses")):
        pairs = [pair for pair in zip(driver, target) if pair[0]["status"] == status]
        differing = [pair for pair in pairs if not agrees(*pair)]
        for real, offline in differing:
            print(real["name"])
            print(f"  driver: {first_error(real)}\n  target: {first_error(offline)}")
        print(
            f"The driver {verb} {len(pairs)}, and the target {len(pairs) - len(differing)} of them"
        )


if __name__ == "__main__":
    main()
