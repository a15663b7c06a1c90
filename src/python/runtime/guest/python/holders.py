"""Describes an object that was asked for a member."""

import pkgutil
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType

from .host import clip, present

_MAX_NAMES = 5000


def listed(names):
    return [clip(name, 300) for name in dict.fromkeys(names) if isinstance(name, str)][:_MAX_NAMES]


def names_of(value):
    try:
        return listed(dir(value))
    except Exception:
        return []


def submodules_of(module):
    return [each.name for each in pkgutil.iter_modules(getattr(module, "__dict__", {}).get("__path__", []))]


def type_names(kind):
    return listed(each.__name__ for each in kind.__mro__[:-1])


def holder_of(value, more_names=()):
    kind = type(value)
    if issubclass(kind, ModuleType):
        what, module, qualname = "module", vars(value).get("__name__"), None
    elif kind in (FunctionType, MethodType, BuiltinFunctionType):
        what, module, qualname = "function", value.__module__, getattr(value, "__qualname__", None)
    else:
        what, kind = ("class", value) if issubclass(kind, type) else ("instance", kind)
        module, qualname = kind.__module__, kind.__qualname__
    return present(
        kind=what,
        module=clip(str(module or ""), 300),
        qualname=qualname and clip(qualname, 300),
        bases=listed(each.__module__ for each in kind.__mro__),
        names=listed([*names_of(value), *more_names]),
    )
