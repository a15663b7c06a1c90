"""Lists the tests that unittest runs, be it for a file of tests or for a program that calls `unittest.main()`."""

import asyncio
import inspect
import unittest
from os.path import basename
from time import perf_counter

from . import gaps, program, test_results


def _name_of(test):
    if isinstance(test, unittest.case._SubTest):
        return [*_name_of(test.test_case), test._subDescription()]
    if isinstance(test, unittest.FunctionTestCase):
        return [test.id()]
    return [type(test).__name__, test._testMethodName] if isinstance(test, unittest.TestCase) else [test.id()]


class _Result(unittest.TextTestResult):
    _started = None

    def _tell(self, test, status, error=None):
        test_results.tell(_name_of(test), status, self._started and perf_counter() - self._started, error)

    def startTest(self, test):
        super().startTest(test)
        self._started = perf_counter()

    def addSuccess(self, test):
        super().addSuccess(test)
        self._tell(test, "passed")

    def addError(self, test, err):
        self._tell(test, "failed", err[1])
        super().addError(test, err)

    def addFailure(self, test, err):
        self._tell(test, "failed", err[1])
        super().addFailure(test, err)

    def addSubTest(self, test, subtest, err):
        if err:
            self._tell(subtest, "failed", err[1])
        super().addSubTest(test, subtest, err)

    def addSkip(self, test, reason):
        super().addSkip(test, reason)
        self._tell(test, "skipped")

    def addExpectedFailure(self, test, err):
        super().addExpectedFailure(test, err)
        self._tell(test, "passed")

    def addUnexpectedSuccess(self, test):
        super().addUnexpectedSuccess(test)
        self._tell(test, "failed", AssertionError("The test was expected to fail, and passed."))


def _plain_tests(module):
    """Those that are written for pytest, and use nothing of it."""
    for name, value in list(vars(module).items()):
        is_class = (
            name.startswith("Test") and inspect.isclass(value) and not issubclass(value, unittest.TestCase)
        )
        is_function = name.startswith("test") and inspect.isfunction(value)
        if not (is_class or is_function) or value.__module__ != module.__name__:
            continue
        has_set_up = any(each.startswith(("setup_", "teardown_")) for each in vars(module))
        if is_class or has_set_up or inspect.signature(value).parameters:
            gaps.note("pytest", "tool")
        elif inspect.iscoroutinefunction(value):
            yield unittest.FunctionTestCase(_in_loop(value))
        else:
            yield unittest.FunctionTestCase(value)


def _in_loop(test):
    def run():
        asyncio.run(test())

    run.__name__ = test.__name__
    return run


def run(filename):
    module = program.run(filename, basename(filename).removesuffix(".py"))
    suite = unittest.defaultTestLoader.loadTestsFromModule(module)
    suite.addTests(_plain_tests(module))
    return 0 if unittest.TextTestRunner().run(suite).wasSuccessful() else 1


def install():
    unittest.TextTestRunner.resultclass = _Result
