"""Which functions the workspace's calls with keywords led to, and which keywords those take."""

import gc
import inspect
from contextlib import suppress
from functools import partial
from types import FunctionType, MethodType

_MAX_WRAPPERS = 20

# By the end of a call, its function or its built-in. An object is not kept, so that it is freed when it would be.
_callees = {}


def _function_of(callee):
    """What takes the arguments. It looks only at what is stored, since a proxy may act on any attribute."""
    for _ in range(_MAX_WRAPPERS):
        kind = type(callee)
        if kind is MethodType:
            callee = callee.__func__
        elif kind is partial:
            callee = callee.func
        elif issubclass(kind, type):
            makers = [inspect.getattr_static(callee, name) for name in ("__init__", "__new__")]
            written = [each for each in makers if type(each) in (FunctionType, staticmethod)]
            if not written:
                break
            callee = written[0]
        elif kind is staticmethod:
            callee = callee.__func__
        elif (wrapped := inspect.getattr_static(callee, "__wrapped__", None)) is not None:
            callee = wrapped
        elif type(method := inspect.getattr_static(kind, "__call__", None)) is FunctionType:
            callee = method
        else:
            break
    return callee


def _key_of(place):
    return place["path"], place["endLine"], place["endColumn"]


def note(place, callee):
    _callees[_key_of(place)] = _function_of(callee)


def _refuses(function, qualname, keyword):
    if type(function) is not FunctionType or function.__qualname__ != qualname:
        return False
    code = function.__code__
    taken = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    return not code.co_flags & inspect.CO_VARKEYWORDS and keyword not in taken


def keywords_taken(place, qualname, keyword, package):
    """A function that refuses a keyword never gets a frame, so it is found by the name that the error gives."""
    function = _callees.get(_key_of(place))
    if qualname.rpartition(".")[2] != getattr(function, "__name__", None) or (
        type(function) is FunctionType and not _refuses(function, qualname, keyword)
    ):
        found = [each for each in gc.get_objects() if _refuses(each, qualname, keyword)]
        function = max(
            found, key=lambda each: str(each.__module__).partition(".")[0] == package, default=None
        )
    with suppress(TypeError, ValueError):
        parameters = inspect.signature(function, annotation_format=inspect.Format.STRING).parameters.values()
        named = [
            each.name for each in parameters if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
        ]
        return [name for name in named if name not in ("self", "cls")]
