"""Loading packages is slower here than in CPython, so the page stops the run's clock for it."""

import warnings
from contextlib import contextmanager
from importlib.machinery import ExtensionFileLoader, SourceFileLoader

from . import host, workspace

is_loading = False


def _enter(state):
    global is_loading
    if state != is_loading:
        is_loading = state
        host.send("loading", isLoading=state)


@contextmanager
def phase(state=True):
    before = is_loading
    _enter(state)
    try:
        yield
    finally:
        _enter(before)


def _timed(load):
    def timed(loader, subject):
        with phase(loader.path not in workspace.sources):
            return load(loader, subject)

    # Tracebacks and a warning's `stacklevel` skip the import system's frames, which they know by this name.
    timed.__code__ = timed.__code__.replace(co_filename=load.__code__.co_filename)
    return timed


def _compile_quietly(to_code):
    """An installer compiles a package's files, so their `SyntaxWarning`s never reach a program."""

    def source_to_code(loader, data, path, *rest, **options):
        if path in workspace.sources:
            return to_code(loader, data, path, *rest, **options)
        with warnings.catch_warnings(action="ignore"):
            return to_code(loader, data, path, *rest, **options)

    return source_to_code


def install():
    SourceFileLoader.exec_module = _timed(SourceFileLoader.exec_module)
    SourceFileLoader.source_to_code = _compile_quietly(SourceFileLoader.source_to_code)
    ExtensionFileLoader.create_module = _timed(ExtensionFileLoader.create_module)
