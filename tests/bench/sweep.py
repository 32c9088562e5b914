"""Runs every kernel of a directory with default arguments, and counts what becomes of them.

Usage: python3 sweep.py CLPROBE DIRECTORY [OPTION OF RUN...]
"""

import json
import os
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor


def main(clprobe, directory, *options):
    def call(*args):
        command = [clprobe, *args, "--json", "-I", directory]
        result = subprocess.run(command, capture_output=True, text=True)
        return json.loads(result.stdout), result.stderr

    def outcome(job):
        report, said = call("run", job[0], "-k", job[1], *options)
        if not report["runs"]:
            return "refused: " + said.splitlines()[-1].split(": ", 2)[2].split(",")[0]
        run = report["runs"][0]
        return f"{run['status']} {run['error'] or run['detail'] or ''}".strip()

    builds = call("kernels", directory)[0]["builds"]
    jobs = [(build["files"][0], kernel["name"]) for build in builds for kernel in build["kernels"]]
    kernels = defaultdict(list)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for job, result in zip(jobs, pool.map(outcome, jobs)):
            kernels[result].append(job[1])
    for result, names in sorted(kernels.items(), key=lambda item: -len(item[1])):
        print(len(names), result, "" if result.startswith("ok") else " ".join(names))


if __name__ == "__main__":
    main(*sys.argv[1:])
