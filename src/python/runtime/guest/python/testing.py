"""Runs a file of tests, with pytest if that is installed and otherwise with unittest, and lists each test."""

import ast
import re
from importlib.util import find_spec
from os.path import basename

from . import with_pytest, with_unittest
from .sites import tree_of


def has_tests(filename):
    """A script may be named `speed_test.py` and have none."""
    if not re.fullmatch(r"test_.*\.py|.*_test\.py", basename(filename)):
        return False
    functions = (ast.FunctionDef, ast.AsyncFunctionDef)
    return any(
        isinstance(node, functions) and node.name.startswith("test") for node in ast.walk(tree_of(filename))
    )


def run(filename):
    """Gives the exit code."""
    return (with_pytest if find_spec("pytest") else with_unittest).run(filename)
