"""Times clprobe beside clinfo and the baseline, and prints ratios. Run it with `make bench`."""

import argparse
import itertools
import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

import applications

CLPROBE = str(Path("clprobe").resolve())
BASELINE = str(Path("tests/bench/baseline").resolve())
BUILDER = str(Path("tests/hosts/builder").resolve())
COUNTER = "__kernel void k(__global int *a) { ++*a; }"
# No text repeats, so that the baseline's cache does not know it from an earlier part.
EDITS = itertools.count(1)
SMALL = "__kernel void k{0}(__global float *a) {{ a[get_global_id(0)] *= {0}; }}\n"


def darktable_kernels():
    """Fetches the corpus into the user's cache, outside the repository."""
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "clprobe-bench"
    kernels = cache / "usr/share/darktable/kernels"
    if not kernels.is_dir():
        cache.mkdir(parents=True, exist_ok=True)
        subprocess.run(["apt-get", "download", "darktable"], cwd=cache, check=True)
        subprocess.run(["dpkg", "-x", next(cache.glob("darktable*.deb")), cache], check=True)
    return kernels


def children_of(pid):
    return [int(word) for word in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def cpu_seconds(pid):
    """Of the threads that are alive. The process's own count is in steps of 10 ms."""
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(path.read_text().split()[0]) for path in threads) / 1e9


def peak_mib(pid):
    """0 once the process has ended."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return sum(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) / 1024


class Bench:
    def __init__(self, directory, options):
        self.directory = directory
        self.cache = directory / "cache"
        self.corpus = Path(options.corpus or darktable_kernels())
        self.rounds = options.rounds
        self.env = {
            **os.environ,
            "OCL_ICD_VENDORS": options.driver,
            "OCL_ICD_FILENAMES": options.driver,
            "XDG_CACHE_HOME": str(self.cache),
            "CUDA_CACHE_PATH": str(self.cache),
        }

    def seconds(self, *commands, cold=False):
        if cold:
            shutil.rmtree(self.cache, ignore_errors=True)
        # clprobe leaves its killed workers to the kernel; they must not slow what follows.
        time.sleep(0.05)
        started = time.perf_counter()
        for command in commands:
            quiet = subprocess.DEVNULL
            subprocess.run(command, env=self.env, stdout=quiet, stderr=quiet, check=True)
        return time.perf_counter() - started

    def compare(self, title, ours, theirs, target, rounds):
        pairs = [(ours(), theirs()) for _ in range(rounds)]
        mine, other = (median(times) for times in zip(*pairs))
        verdict = "ok" if mine / other <= target else "MISSED"
        print(f"{title:34}{mine:9.3f} s{other:9.3f} s{mine / other:7.3f}{target:7.2f}  {verdict}")

    def against(self, title, ours, theirs, target, rounds, cold):
        self.compare(
            title,
            lambda: self.seconds([CLPROBE, *ours], cold=cold),
            lambda: self.seconds(*theirs, cold=cold),
            target,
            rounds,
        )

    def queries(self):
        self.seconds(["clinfo"])
        self.against("list / clinfo -l", ["list"], [["clinfo", "-l"]], 1.15, 51, False)
        self.against("info / clinfo, warm cache", ["info"], [["clinfo"]], 0.6, 51, False)
        self.against("info / clinfo, cold cache", ["info"], [["clinfo"]], 0.1, 11, True)

    def one(self):
        path = self.directory / "one.cl"
        path.write_text(SMALL.format(1))
        self.against("build of one file", ["build", path], [[BASELINE, path, ""]], 1.05, 21, True)

    def tree(self):
        files = sorted(self.corpus.glob("*.cl"))
        ours = ["build", "--each", "-I", self.corpus, *files]
        theirs = [[BASELINE, path, f"-I {self.corpus}"] for path in files]
        self.against(f"build --each, {len(files)} files", ours, theirs, 0.2, self.rounds, True)

    def jobs(self):
        """The default against the best -j. It means most on a machine with many cores."""
        command = [CLPROBE, "build", "-I", self.corpus, self.corpus]
        counts = [n for n in (2, 4, 6, 8, 12, 16, 32) if n <= len(os.sched_getaffinity(0))] or [1]
        choices = {"default": [], **{f"-j {n}": [f"-j{n}"] for n in counts}}
        times = {name: [] for name in choices}
        for _ in range(self.rounds):
            for name, flags in choices.items():
                time.sleep(1.5)  # NVIDIA's driver is still ending the last run's workers.
                times[name].append(self.seconds(command + flags, cold=True))
        medians = {name: median(seconds) for name, seconds in times.items()}
        default = medians.pop("default")
        for name, seconds in medians.items():
            print(f"{'build ' + name:34}{seconds:9.3f} s")
        self.compare("default / best -j", lambda: default, lambda: min(medians.values()), 1.15, 1)

    def variants(self):
        path = self.directory / "variants.cl"
        path.write_text(SMALL.replace("*= {0}", "*= N").format(0))
        manifest = self.directory / "clprobe.manifest"
        manifest.write_text(f"variants.cl -DN={{{','.join(map(str, range(40)))}}}\n")
        ours = ["build", "--manifest", manifest]
        theirs = [[BASELINE, path, f"-DN={n}"] for n in range(40)]
        self.against("40 variants / a process each", ours, theirs, 0.2, self.rounds, True)

    def targets(self):
        files = sorted(self.corpus.glob("*.cl"))
        ours = ["build", "--target", "nvidia", "-I", self.corpus, self.corpus]
        theirs = [[BASELINE, path, f"-I {self.corpus}"] for path in files]
        self.against("the corpus on nvidia / on PoCL", ours, theirs, 0.05, self.rounds, True)
        ours = ["build", "--target", "intel:dg2", "-I", self.corpus, self.corpus]
        ocloc = ["ocloc", "-device", "acm-g10", "-out_dir", self.directory / "ocloc"]
        theirs = [[*ocloc, "-options", f"-I {self.corpus}", "-file", path] for path in files]
        self.against("the corpus on intel:dg2 / ocloc", ours, theirs, 0.55, self.rounds, True)
        self.watch("--watch on cl1.2, save to result", 0.08, "--target", "cl1.2")

    def watch(self, label="--watch, save to result", target=0.3, *flags):
        path = self.directory / "edited.cl"
        path.write_text(SMALL.format(0))
        command = [CLPROBE, "build", "--watch", "--json", path, *flags]
        with subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE) as process:
            process.stdout.readline()

            def save():
                number = next(EDITS)
                started = time.perf_counter()
                path.write_text(SMALL.format(number))
                (build,) = json.loads(process.stdout.readline())["builds"]
                assert build["kernels"][0]["name"] == f"k{number}"
                return time.perf_counter() - started

            def baseline():
                return self.seconds([BASELINE, path, ""])

            self.compare(label, save, baseline, target, 11)
            process.terminate()

    def peak(self, *args):
        """Seconds, and the main process's own peak in MiB; rusage would add its workers'."""
        started = time.perf_counter()
        peak = 0
        with open(self.directory / "output", "w") as sink:
            process = subprocess.Popen([CLPROBE, *args], env=self.env, stdout=sink, stderr=sink)
            while process.poll() is None:
                peak = peak_mib(process.pid) or peak
                time.sleep(0.005)
        assert process.returncode == 0, (self.directory / "output").read_text()[-500:]
        return time.perf_counter() - started, peak

    def memory(self):
        many = self.directory / "many"
        many.mkdir()
        for number in range(1000):
            (many / f"{number}.cl").write_text(SMALL.format(number))
        for title, tree, target in (("the corpus", self.corpus, 16), ("1,000 files", many, 64)):
            seconds, peak = self.peak("build", "--json", "-I", self.corpus, tree)
            verdict = "ok" if peak <= target else "MISSED"
            print(f"{'peak MiB, ' + title:34}{seconds:9.3f} s{peak:18.1f}{target:7}  {verdict}")

    def scale(self):
        path = self.directory / "large.cl"
        for kind, line, counts in (
            ("kernels", SMALL, (1000, 10000)),
            ("diagnostics", "#warning number {0}\n", (10000, 100000, 400000)),
        ):
            for count in counts:
                path.write_text("".join(line.format(number) for number in range(count)))
                seconds, peak = self.peak("build", path, "--sarif", self.directory / "out.sarif")
                print(f"{f'peak MiB, {count} {kind}':34}{seconds:9.3f} s{peak:18.1f}")

    def printing(self):
        path = self.directory / "one.cl"
        path.write_text(SMALL.format(1))
        for flags in ([], ["--json"]):
            seconds, peak = self.peak("run", path, "-a", "a=random:4M", "--print", "a", *flags)
            title = " ".join(["peak MiB, --print 16 MiB", *flags])
            print(
                f"{title:34}{seconds:9.3f} s{peak:18.1f}{80:7}  {'ok' if peak <= 80 else 'MISSED'}"
            )

    def headers(self):
        """Reading alone: without a loader, clprobe ends where the build would start."""
        for count in (100, 1000, 10000):
            tree = self.directory / f"headers{count}"
            tree.mkdir()
            for n in range(count):
                test = f"#if __has_include(NAME{n})\n#endif\n"
                (tree / f"{n}.h").write_text(f'#define NAME{n} "maybe{n}.h"\n{test}')
            (tree / "k.cl").write_text("".join(f'#include "{n}.h"\n' for n in range(count)))
            started = time.perf_counter()
            command = [CLPROBE, "build", tree / "k.cl", "--loader", tree / "absent"]
            assert subprocess.run(command, stderr=subprocess.DEVNULL).returncode == 3
            print(f"{f'reading {count} headers':34}{time.perf_counter() - started:9.3f} s")

    def scan(self):
        """The scan of the corpus against its build, whose kernels it must find; then its growth."""

        def kernels(*args):
            command = [CLPROBE, "kernels", "--json", "-I", self.corpus, self.corpus, *args]
            report = json.loads(subprocess.check_output(command, env=self.env, stderr=quiet))
            found = report["scanned"] + [k for build in report["builds"] for k in build["kernels"]]
            return {(k["name"], k["arity"], k["file"], k["line"]) for k in found}

        quiet = subprocess.DEVNULL
        scanned, built = kernels("--scan"), kernels()
        print(
            f"the scan has {len(scanned & built)} of {len(built)} kernels, and {len(scanned - built)} more"
        )
        ours = [CLPROBE, "kernels", "--scan", self.corpus]
        theirs = [CLPROBE, "build", "-I", self.corpus, self.corpus]
        self.compare(
            "kernels --scan / build",
            lambda: self.seconds(ours),
            lambda: self.seconds(theirs, cold=True),
            0.01,
            self.rounds,
        )
        for count in (1000, 10000):
            tree = self.directory / f"scan{count}"
            tree.mkdir()
            (tree / "common.h").write_text("#define KERNEL __kernel\n")
            for n in range(count):
                body = "".join(SMALL.format(10 * n + i) for i in range(10))
                body = body.replace("__kernel", "KERNEL")
                (tree / f"{n}.cl").write_text(f'#include "common.h"\n#if N > {n}\n{body}#endif\n')
            runs = [self.peak("kernels", "--scan", "--json", tree) for _ in range(self.rounds)]
            seconds, peak = (median(figures) for figures in zip(*runs))
            print(f"{f'peak MiB, scan of {count} files':34}{seconds:9.3f} s{peak:18.1f}")

    def abilities(self):
        seconds = median(
            self.seconds([CLPROBE, "smoke", "--all"], cold=True) for _ in range(self.rounds)
        )
        verdict = "ok" if seconds <= 15 else "MISSED"
        print(f"{'smoke --all, cold cache':34}{seconds:9.3f} s{'15 s':>25}  {verdict}")

    def fleet(self):
        report = subprocess.check_output([CLPROBE, "info", "--json"], env=self.env)
        paths = [self.directory / f"node{number}.json" for number in range(1000)]
        for path in paths:
            path.write_bytes(report)
        seconds, peak = self.peak("diff", *paths)
        print(f"{'peak MiB, diff of 1,000 reports':34}{seconds:9.3f} s{peak:18.1f}")

    def launches(self, count, traced, *options):
        """The launches' seconds and CPU seconds, and the peaks in MiB of builder and clprobe."""
        go, stop = self.directory / "go", self.directory / "stop"
        steps = ["text", COUNTER, "build", "", "launch", "1"]
        steps += ["await", go, "launch", str(count), "await", stop]
        tracer = [CLPROBE, "trace", "-q", "-o", self.directory / "trace", *options]
        command = [*(tracer if traced else []), BUILDER, *steps]
        with subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE) as process:
            assert [process.stdout.readline() for _ in range(2)] == [b"0\n", b"1\n"]
            pids = [*children_of(process.pid), process.pid]
            used = sum(map(cpu_seconds, pids))
            started = time.perf_counter()
            go.touch()
            assert int(process.stdout.readline()) == count
            seconds = time.perf_counter() - started
            used = sum(map(cpu_seconds, pids)) - used
            peaks = [peak_mib(pid) for pid in pids]
            stop.touch()
        go.unlink()
        stop.unlink()
        return seconds, used, max(peaks[:-1] or peaks), peaks[-1]

    def trace(self):
        """Only the launches are timed, so that the build cannot hide what they cost."""
        runs = {True: [], False: []}
        for turn in range(7 * self.rounds):
            for traced in (turn % 2 == 0, turn % 2 == 1):
                runs[traced].append(self.launches(100_000, traced))
        for index, title in enumerate(["100,000 launches, traced / not", "... their CPU time"]):
            ours, theirs = (iter([run[index] for run in runs[t]]) for t in (True, False))
            self.compare(title, ours.__next__, theirs.__next__, 1.05, len(runs[True]))
        few, many = (self.launches(count, True) for count in (10_000, 1_000_000))
        for index, name in ((2, "application"), (3, "clprobe")):
            verdict = "ok" if many[index] - few[index] <= 1 else "MISSED"
            title = f"{name}, 1M / 10k launches"
            print(f"{title:34}{many[index]:7.1f} MiB{few[index]:7.1f} MiB{'+1':>14}  {verdict}")

    def profile(self):
        self.compare(
            "100,000 launches, profiled, CPU",
            lambda: self.launches(100_000, True, "--profile")[1],
            lambda: self.launches(100_000, False)[1],
            1.3,
            7 * self.rounds,
        )

    def record(self, application):
        """Returns the application's command, and the directory of its recording."""
        command = application(self.directory, self.env)
        trace = self.directory / application.__name__ / "trace"
        trace.parent.mkdir(exist_ok=True)

        def recorded():
            shutil.rmtree(trace, ignore_errors=True)
            return self.seconds([CLPROBE, "trace", "--launches", "-o", trace, *command])

        self.seconds(command)
        title = f"{application.__name__}, recorded / not"
        self.compare(title, recorded, lambda: self.seconds(command), 1.5, 3 * self.rounds)
        assert json.loads((trace / "report.json").read_text())["trace"]["recording"]["recorded"]
        return command, trace

    def replay(self):
        self.record(applications.opencv)
        self.record(applications.darktable)
        command, trace = self.record(applications.ffmpeg)
        self.against(
            "ffmpeg, replayed / cold", ["replay", trace], [command], 1.5, self.rounds, True
        )


def main():
    parts = [
        "queries",
        "one",
        "tree",
        "jobs",
        "variants",
        "targets",
        "watch",
        "memory",
        "scale",
        "printing",
        "headers",
        "scan",
        "abilities",
        "fleet",
        "trace",
        "profile",
        "replay",
    ]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=parts, help=" ".join(parts))
    parser.add_argument("--driver", default="libpocl.so.2", help="the driver's library")
    parser.add_argument("--corpus", help="a directory of kernels, instead of darktable's")
    parser.add_argument("--rounds", type=int, default=3, help="how often to build the corpus")
    options = parser.parse_args()
    print(f"{'':34}{'clprobe':>11}{'other':>11}{'ratio':>7}{'target':>7}")
    with tempfile.TemporaryDirectory() as directory:
        bench = Bench(Path(directory), options)
        for part in options.parts:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
