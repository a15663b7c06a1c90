"""Answers whether a module, a class or an instance has a member, by looking at the real thing."""

import gc
import importlib
import inspect
import sys
from functools import cache, reduce

from . import lacks, workspace
from .holders import listed, names_of, submodules_of
from .host import present

_MAX_INSTANCES = 20


@cache
def _module_named(name):
    filename = f"{workspace.FOLDER}/{name}"
    if filename in workspace.sources:
        loaded = list(sys.modules.values())
        return next(
            (each for each in loaded if inspect.getattr_static(each, "__file__", None) == filename), None
        )
    try:
        return importlib.import_module(name)
    except BaseException:
        return None


@cache
def _instances_of(kind):
    found = [each for each in gc.get_objects() if type.__subclasscheck__(kind, type(each))]
    return found[-_MAX_INSTANCES:]


def _has(value, member):
    """`None` if asking for it fails in another way than by its absence."""
    if inspect.getattr_static(value, member, _has) is not _has:
        return True
    try:
        return hasattr(value, member)
    except Exception:
        return None


def _of_module(module, member):
    submodules = submodules_of(module)
    exists = member in submodules or _has(module, member)
    if not exists and lacks.gap_for_member(module, member):
        exists = None
    return present(exists=exists, names=listed([*names_of(module), *submodules]))


def _of_class(kind, member, is_instance):
    in_class = _has(kind, member)
    if not in_class and lacks.gap_for_member(kind, member):
        return {}
    instances = _instances_of(kind) if is_instance and not in_class else []
    told = {_has(each, member) for each in instances} if is_instance and not in_class else {in_class}
    return present(
        exists=True if True in told else False if told == {False} else None,
        names=listed(name for each in instances or [kind] for name in names_of(each)),
    )


def answer(question):
    try:
        module = _module_named(question["module"])
        if module is None:
            return {}
        if not question.get("qualname"):
            return _of_module(module, question["member"])
        found = reduce(getattr, question["qualname"].split("."), module)
        return (
            _of_class(found, question["member"], question.get("isInstance"))
            if isinstance(found, type)
            else {}
        )
    except BaseException:
        return {}
