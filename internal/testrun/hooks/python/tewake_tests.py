"""A pytest plugin that records each test for tewake. records.go describes the format.

pytest finds it through the dist-info folder beside it. Unlike the option -p, that
does no harm where a script has replaced PYTHONPATH.

PYTEST_DONT_REWRITE
"""

import json
import os
import sys
import time

HERE = os.path.dirname(os.path.abspath(__file__))
SCRATCH = os.path.dirname(HERE)


def _remove(name, separator, item):
    old = separator + os.environ.get(name, "") + separator
    new = old.replace(separator + item + separator, separator)
    if new == old:
        return
    if new[1:-1]:
        os.environ[name] = new[1:-1]
    else:
        del os.environ[name]


def _unhook():
    """Leave the tests the user's own environment, and the runners that they start alone."""
    _remove("PYTHONPATH", ":", HERE)
    _remove("PATH", ":", os.path.join(SCRATCH, "bin"))
    _remove("NODE_OPTIONS", " ", '--require "%s"' % os.path.join(SCRATCH, "node", "preload.cjs"))


def _owns_output():
    """Say whether standard output is the check's own, and not read by a test or a script."""
    try:
        with open(os.path.join(SCRATCH, "output")) as file:
            return file.read().split()[0] == str(os.fstat(1).st_ino)
    except (OSError, IndexError):
        return False


# pytest imports plugins before it captures the output and before any conftest.py.
_unhook()
_wanted = _owns_output()


def pytest_load_initial_conftests(early_config):
    global _wanted
    # Until now pytest has been going through this list in search of plugins.
    sys.path[:] = [folder for folder in sys.path if folder != HERE]
    # The output stays as it is, with no mention of this plugin in its heading.
    listed = getattr(early_config.pluginmanager, "_plugin_distinfo", [])
    listed[:] = [entry for entry in listed if entry[0] is not sys.modules[__name__]]
    if _wanted:
        _wanted = False  # a later run in this process belongs to a test
        early_config.pluginmanager.register(Recorder(early_config), "tewake_recorder")


class Recorder:
    def __init__(self, config):
        self.config = config
        self.dir = os.getcwd()
        self.file = None
        self.session = None
        self.failures = 0
        self.finished = 0
        self.outcomes = {}

    def write(self, event, **fields):
        if self.file is None:
            return
        try:
            self.file.write(json.dumps(dict(fields, event=event)) + "\n")
            self.file.flush()
        except OSError:
            self.file = None  # without its end, the run counts as incomplete

    def write_test(self, event, nodeid, message=""):
        path, _, name = nodeid.partition("::")
        root = getattr(self.config, "rootpath", None) or self.config.rootdir
        self.write(event, file=os.path.join(str(root), path) if path else "", name=name, message=message[:4000])

    def pytest_sessionstart(self):
        if self.config.option.collectonly:
            return
        name = "%020d-%d" % (time.time() * 1000, os.getpid())
        try:
            self.file = open(os.path.join(SCRATCH, "runs", name), "w")
        except OSError:
            return
        invocation = getattr(self.config, "invocation_params", None)
        args = [str(arg) for arg in invocation.args] if invocation else sys.argv[1:]
        self.write("begin", runner="pytest", dir=self.dir, args=args)

    def pytest_collectreport(self, report):
        if report.failed:
            self.failures += 1
            self.write_test("abort", report.nodeid, _reason(report))
        elif report.skipped:
            self.write_test("skip", report.nodeid)

    def pytest_runtest_logreport(self, report):
        # A test has a report for its set-up, its call, each subtest and its teardown.
        event, message = self.outcomes.get(report.nodeid, ("skip", ""))
        if report.failed:
            self.failures += 1
            event, message = "fail", message or _reason(report)
            if hasattr(report, "context"):
                self.write("partial")  # its subtests are not told apart
        elif report.passed and report.when == "call" and event != "fail":
            event = "pass"
        self.outcomes[report.nodeid] = (event, message)
        if report.when == "teardown":
            del self.outcomes[report.nodeid]
            self.finished += 1
            self.write_test(event, report.nodeid, message)

    def pytest_sessionfinish(self, session):
        self.session = session

    def pytest_unconfigure(self):
        session = self.session
        if session is None or self.file is None:
            return
        for nodeid, (event, message) in self.outcomes.items():
            if event == "fail":  # as when its worker crashed
                self.write_test("abort", nodeid, message)
        # Plugins add to testsfailed, as pytest-cov does when coverage is too low.
        other_failures = session.testsfailed > self.failures
        stopped = int(session.exitstatus) not in (0, 1, 5) or self.finished < session.testscollected
        if other_failures or stopped:
            self.write("partial")
        self.write("end")
        if self.file is not None:
            self.file.close()


def _reason(report):
    """Return the exception and its place, which come last in a long traceback."""
    crash = getattr(report.longrepr, "reprcrash", None)
    if crash is None:
        return str(report.longrepr)[-1400:]
    return "%s:%s: %s" % (crash.path, crash.lineno, crash.message)
