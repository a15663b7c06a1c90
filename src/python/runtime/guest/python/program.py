"""Runs a file as `python file.py` would."""

import ast
import asyncio
import builtins
import inspect
import pkgutil
import sys
from importlib.machinery import SourceFileLoader
from os.path import dirname, isdir
from types import ModuleType

from . import workspace
from .sites import tree_of


def package_of(filename):
    """A file with relative imports can only be meant as a part of its package, as `python -m` runs it."""
    is_relative = any(isinstance(node, ast.ImportFrom) and node.level for node in ast.walk(tree_of(filename)))
    folder = workspace.path_of(dirname(filename) + "/").removeprefix("src/")
    return folder.strip("/").replace("/", ".") if is_relative else ""


def _make_way_for(folder):
    """CPython has loaded few modules when a program starts, so the program's own `secrets.py` comes before its."""
    own = {each.name for each in pkgutil.iter_modules([folder])}
    for name, module in list(sys.modules.items()):
        origin = getattr(getattr(module, "__spec__", None), "origin", None)
        top = name.partition(".")[0]
        if top in own and top not in ("__main__", "encodings") and origin not in ("built-in", "frozen"):
            del sys.modules[name]


def enter(filename):
    """Its own folder comes first. The others are where a project's tools or its installation would look."""
    own = [] if package_of(filename) else [dirname(filename)]
    sys.path[:0] = filter(isdir, dict.fromkeys([*own, workspace.FOLDER, f"{workspace.FOLDER}/src"]))
    _make_way_for(dirname(filename) if own else workspace.FOLDER)
    sys.argv[:] = [workspace.path_of(filename)]


def finalize():
    """CPython drops the program's objects as it ends. Only those that act on that are dropped here: the rest are asked about."""
    own = vars(sys.modules["__main__"])
    for name in list(own):
        code = getattr(inspect.getattr_static(type(own[name]), "__del__", None), "__code__", None)
        if code and code.co_filename in workspace.sources:
            del own[name]


def run(filename, name="__main__"):
    module = sys.modules[name] = ModuleType(name)
    module.__file__, module.__builtins__ = filename, builtins
    module.__loader__ = SourceFileLoader(name, filename)
    module.__package__ = package_of(filename) or None
    # A notebook allows `await` outside a function.
    code = compile(
        workspace.sources[filename], filename, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True
    )
    result = eval(code, vars(module))
    if code.co_flags & inspect.CO_COROUTINE:
        asyncio.run(result)
    return module
