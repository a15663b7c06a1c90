"""Runs a file of tests with the workspace's own pytest."""

from . import gaps, loading, test_results

# Emscripten cannot redirect a file descriptor as pytest's usual capture does.
_OPTIONS = "-q --capture=sys --color=no -p no:cacheprovider -p no:faulthandler".split()
# Before this version, pytest drops the places of the calls inside an `assert` when it rewrites one.
_KEEPS_PLACES = (8, 3, 5)
_NO_TESTS = 5


class _Plugin:
    def __init__(self):
        self.error = self.collection_error = None

    def pytest_runtest_makereport(self, call):
        self.error = call.excinfo and call.excinfo.value

    def pytest_runtest_logreport(self, report):
        if report.when != "call" and report.passed:
            return
        error = self.error if report.failed else None
        if report.failed and error is None:
            error = AssertionError(report.longreprtext)
        if type(error).__name__ == "FixtureLookupError":
            gaps.note(f"the pytest fixture {error.argname}", "tool")
        if "async def functions are not natively supported" in report.longreprtext:
            gaps.note("a pytest plugin for async tests", "tool")
        status = "passed" if hasattr(report, "wasxfail") and not report.failed else report.outcome
        if status in ("passed", "failed", "skipped"):
            test_results.tell(report.nodeid.split("::")[1:], status, report.duration, error)

    def pytest_exception_interact(self, call):
        if call.when == "collect":
            error = call.excinfo.value
            self.collection_error = (
                error.__cause__ if type(error).__name__ == "CollectError" and error.__cause__ else error
            )


def run(filename):
    with loading.phase():
        import pytest

    plugin = _Plugin()
    asserts = "rewrite" if getattr(pytest, "version_tuple", ()) >= _KEEPS_PLACES else "plain"
    code = int(pytest.main([*_OPTIONS, f"--assert={asserts}", filename], plugins=[plugin]))
    if plugin.collection_error:
        raise plugin.collection_error
    if code not in (0, 1, _NO_TESTS):
        gaps.note("the project's pytest configuration", "tool")
    return 0 if code == _NO_TESTS else code
