"""Tells the exceptions that CPython on a real machine would not have raised."""

import errno
import re
import sys
from traceback import walk_tb
from types import ModuleType

from . import gaps, native, workspace
from .recorded import ABSENT_MEMBERS, ABSENT_MODULES

_NO_SUCH_CALL = {errno.ENOSYS, errno.ENOTSUP, errno.ENOPROTOOPT, errno.EPROTONOSUPPORT, errno.EAFNOSUPPORT}
_BY_MESSAGE = [
    (ValueError, r"unsupported hash type (ripemd|sha512.2|sm3|md5-sha1)", "a hash that only OpenSSL has"),
    (OverflowError, r"C (ssize_t|long)\b|index-sized|out of range for platform", "a 64-bit machine"),
    (NotImplementedError, r"Pyodide", "TLS"),
    (NotImplementedError, r"lacks multiprocessing", "subprocesses"),
    (ImportError, r"'_multiprocessing'|'_posixshmem'", "subprocesses"),
    (OSError, r"dynamic lib|dlopen", "native code (a library of the system's)"),
    (MemoryError, r"", "more memory"),
]


def gap_for_member(holder, member):
    if isinstance(holder, ModuleType):
        owners = [holder.__name__]
    else:
        kind = holder if isinstance(holder, type) else type(holder)
        owners = [f"{each.__module__}.{each.__qualname__}" for each in kind.__mro__]
    for owner in owners:
        if member in ABSENT_MEMBERS.get(owner, ()) or f"{owner}.{member}" in ABSENT_MODULES:
            return f"{owner}.{member}"
    return native.gap_for_member(holder.__name__, member) if isinstance(holder, ModuleType) else None


def _text_of(error):
    return " ".join(each for each in error.args if isinstance(each, str))


def _module_that_raised(error):
    frames = [frame for frame, _line in walk_tb(error.__traceback__)]
    return workspace.module_of(frames[-1]) if frames else ""


def _gap_of(error):
    for kind, pattern, what in _BY_MESSAGE:
        if isinstance(error, kind) and re.search(pattern, _text_of(error)):
            return what
    if isinstance(error, AttributeError) and error.name:
        return gap_for_member(error.obj, error.name)
    if isinstance(error, NameError) and error.name:
        return native.gap_for_member(_module_that_raised(error), error.name)
    if isinstance(error, ImportError) and error.name_from and error.name in sys.modules:
        return gap_for_member(sys.modules[error.name], error.name_from)
    if isinstance(error, ImportError) and error.name in ABSENT_MODULES:
        return f"the module {error.name}"
    if isinstance(error, ImportError) and str(error.path).endswith(".so"):
        return native.gap_of(error.name)
    if type(error).__name__ == "ZoneInfoNotFoundError" and "tzdata" not in sys.modules:
        return "the system's time zones (install tzdata)"
    if isinstance(error, OSError) and error.errno in _NO_SUCH_CALL:
        return f"a call to the system ({error.strerror})"
    if isinstance(error, OSError) and re.match(r"/(proc|sys|etc|usr|dev|bin)/", str(error.filename)):
        return f"the machine's own files ({error.filename})"


def _chain_of(error):
    chain = [error]
    for each in chain:
        linked = [
            each.__cause__,
            each.__context__,
            *(each.exceptions if isinstance(each, BaseExceptionGroup) else ()),
        ]
        chain += [other for other in linked if other is not None and not any(other is seen for seen in chain)]
    return chain


def note_gaps_behind(error):
    """For an exception that has come to the workspace's code."""
    for each in _chain_of(error):
        if mark := gaps.mark_of(each):
            gaps.note(*mark)
        elif what := _gap_of(each):
            gaps.note(what)


def note_suspects_behind(error):
    """For an exception that has ended the run or failed a test. No fallback explains a wrong name or argument."""
    is_about_names = isinstance(error, (AttributeError, NameError, ImportError, TypeError, SyntaxError))
    is_own_import_error = type(error) is ImportError and not error.name
    if is_about_names and not is_own_import_error and "NoneType" not in _text_of(error):
        return
    gaps.note_suspects()
    for name in native.wanted_by(_module_that_raised(error)):
        gaps.note(native.gap_of(name))
