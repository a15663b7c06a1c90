"""The exceptions that came to the workspace's code."""

import re
import sys
import traceback
from asyncio import CancelledError
from contextlib import suppress

from . import called, lacks, workspace
from .holders import holder_of, submodules_of, type_names
from .host import clip, present

_MAX_LISTED = 50
_CONTROL_FLOW = (StopIteration, StopAsyncIteration, GeneratorExit, SystemExit, CancelledError)
_REFUSED_KEYWORD = [
    re.compile(r"(?P<function>\S+)\(\) got an unexpected keyword argument '(?P<keyword>\w+)'"),
    re.compile(r"'(?P<keyword>\w+)' is an invalid keyword argument for (?P<function>[\w.]+)"),
]

_arrivals = set()
_records = {}


def message_of(error):
    try:
        return str(error.msg if isinstance(error, SyntaxError) else error)
    except Exception:
        return "<exception str() failed>"


def _steps_of(error):
    step = error.__traceback__
    while step:
        if not workspace.is_ours(step.tb_frame.f_code.co_filename):
            yield step
        step = step.tb_next


def _place_of(error, steps):
    if isinstance(error, SyntaxError) and error.filename in workspace.sources:
        return workspace.place_of_syntax_error(error)
    own = [step for step in steps if workspace.owns(step.tb_frame)]
    return workspace.place_at(own[-1].tb_frame.f_code, own[-1].tb_lasti) if own else None


def _what_was_missing(error, place, raised_in):
    if isinstance(error, AttributeError) and error.name:
        return {"name": error.name, "holder": holder_of(error.obj)}
    if isinstance(error, NameError):
        return {"name": error.name}
    if isinstance(error, ImportError) and error.name:
        module = sys.modules.get(error.name if error.name_from else error.name.rpartition(".")[0])
        holder = module and holder_of(module, submodules_of(module))
        return {
            "name": error.name_from or (error.name if isinstance(error, ModuleNotFoundError) else None),
            "holder": holder,
        }
    for pattern in _REFUSED_KEYWORD if isinstance(error, TypeError) else ():
        if match := pattern.search(message_of(error)[:1000]):
            package = (raised_in or "").partition(".")[0]
            keywords = called.keywords_taken(place, match["function"], match["keyword"], package)
            return {"name": match["keyword"], "keywords": keywords}
    return {}


def _note(error, **outcome):
    lacks.note_gaps_behind(error)
    steps = list(_steps_of(error))
    place = _place_of(error, steps)
    if not place:
        return
    key = (*place.values(), type(error))
    if not outcome and (key in _records or len(_records) >= _MAX_LISTED):
        return
    last = steps[-1].tb_frame if steps else None
    is_ours = not last or workspace.owns(last) or "importlib._bootstrap" in last.f_code.co_filename
    raised_in = None if is_ours else workspace.module_of(last)
    missing = {}
    # An object's own code runs when it is described, and may fail in any way.
    with suppress(Exception):
        missing = _what_was_missing(error, place, raised_in)
    name = missing.pop("name", None)
    _records[key] = present(
        types=type_names(type(error)),
        message=clip(message_of(error), 2000),
        place=place,
        raisedIn=raised_in,
        name=name and clip(str(name), 300),
        **missing,
        **{"isUncaught": False, **outcome},
    )


def note_arrival(code, offset, error):
    key = id(code), offset, type(error)
    if key not in _arrivals and not isinstance(error, _CONTROL_FLOW):
        _arrivals.add(key)
        _note(error)


def note_failure(error, **outcome):
    """For what ended the run or failed a test. Gives the error as a run's result has it."""
    for each in error.exceptions if isinstance(error, BaseExceptionGroup) else ():
        note_failure(each, **outcome)
    lacks.note_suspects_behind(error)
    _note(error, **outcome)
    name, message = clip(type(error).__name__, 500), clip(message_of(error), 2000)
    return {"name": name, "message": message, "stack": clip(formatted(error)[-3900:], 4000)}


def formatted(error):
    """The traceback that CPython would print, without our frames and a test runner's."""
    summary = traceback.TracebackException.from_exception(error)
    waiting = [summary]
    for each in waiting:
        first = next((at for at, frame in enumerate(each.stack) if frame.filename in workspace.sources), 0)
        each.stack[:] = [frame for frame in each.stack[first:] if not workspace.is_ours(frame.filename)]
        waiting += filter(None, [each.__cause__, each.__context__, *(each.exceptions or ())])
    return "".join(summary.format())


def listed():
    """In their order. Past the limit, those that the code caught are dropped first."""
    records = list(_records.values())
    kept = sorted(records, key=lambda each: (not each["isUncaught"], "failedTest" not in each))[:_MAX_LISTED]
    return [each for each in records if any(each is other for other in kept)]
