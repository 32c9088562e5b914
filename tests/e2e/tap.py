"""A plugin for pytest: the mark `produces`, and TAP output for Automake's test driver."""

import io
import os
import sys

import pytest

from harness import NOT_WITH_SANITIZERS, REPORTED_CODES


def pytest_runtest_setup():
    REPORTED_CODES.clear()


@pytest.hookimpl(trylast=True)
def pytest_runtest_call(item):
    """Runs after a test has passed."""
    for mark in item.iter_markers("produces"):
        assert mark.args[0] in REPORTED_CODES, f"no report had the finding {mark.args[0]}"


class Tap:
    def __init__(self):
        self.count = 0

    def emit(self, report):
        self.count += 1
        name = report.nodeid.split("::")[-1].replace("#", "")
        line = f"{self.count} {name}"
        if report.skipped and (
            NOT_WITH_SANITIZERS in report.longrepr[2] or not os.environ.get("CLPROBE_NO_SKIP")
        ):
            print(f"ok {line} # SKIP {report.longrepr[2]}")
        elif report.passed:
            print(f"ok {line}")
        else:
            print(f"not ok {line}")
            for detail in str(report.longrepr).splitlines():
                print("#", detail)
        sys.stdout.flush()

    def pytest_runtest_logreport(self, report):
        if report.when == "call" or not report.passed:
            self.emit(report)

    def pytest_collectreport(self, report):
        if report.failed:
            self.emit(report)

    def pytest_internalerror(self, excrepr):
        print(excrepr, file=sys.stderr)

    def pytest_unconfigure(self):
        print(f"1..{self.count}")


@pytest.hookimpl(trylast=True)
def pytest_configure(config):
    config.addinivalue_line("markers", "produces(code): fails unless a report has this finding")
    if os.environ.get("CLPROBE_TAP"):
        # Without a terminal reporter pytest 8 cannot explain a comparison, so it gets a mute one.
        reporter = config.pluginmanager.unregister(name="terminalreporter")
        config.pluginmanager.register(type(reporter)(config, io.StringIO()), "terminalreporter")
        config.pluginmanager.register(Tap())
