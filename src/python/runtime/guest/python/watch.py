"""Follows the workspace's code as it runs, without changing it. Each event is switched off once it has told all."""

import ast
from sys import monitoring

from . import called, error_numbers, raised, workspace
from .sites import sites_in

# The lower numbers are those of debuggers, coverage tools and profilers.
_TOOL = 4
_EVENTS = monitoring.events

# By the identity of a code object: itself, and its sites by their offsets.
_watched = {}


def _on_start(code, _offset):
    if code.co_filename in workspace.sources and id(code) not in _watched:
        _watched[id(code)] = code, {site.offset: site for site in sites_in(code)}
        monitoring.set_local_events(_TOOL, code, _EVENTS.INSTRUCTION | _EVENTS.CALL)
    return monitoring.DISABLE


def _on_instruction(code, offset):
    site = _watched[id(code)][1].get(offset)
    if site:
        site.tries += 1
    # The try that is now beginning may still fail.
    if not site or site.tries - site.failures > 1:
        return monitoring.DISABLE


def _on_call(code, offset, callee, _first):
    site = _watched[id(code)][1].get(offset)
    if site and isinstance(site.node, ast.Call) and site.node.keywords:
        called.note(workspace.place_at(code, offset), callee)
    return monitoring.DISABLE


def _on_raise(code, _offset, error):
    if isinstance(error, OSError):
        error_numbers.show_as_on_linux(error)
    # A `for` loop that ends has a `StopIteration` without a traceback.
    if id(code) not in _watched or not error.__traceback__:
        return
    # The event's own offset lies just before the instruction or at its end, by what was called.
    offset = error.__traceback__.tb_lasti
    site = _watched[id(code)][1].get(offset)
    # Exiting is how a command-line library returns.
    is_return = isinstance(error, SystemExit) and not error.code
    if site and not is_return and site.tries - site.failures == 1:
        site.failures += 1
    raised.note_arrival(code, offset, error)


def start():
    monitoring.use_tool_id(_TOOL, "touchstone")
    monitoring.register_callback(_TOOL, _EVENTS.PY_START, _on_start)
    monitoring.register_callback(_TOOL, _EVENTS.INSTRUCTION, _on_instruction)
    monitoring.register_callback(_TOOL, _EVENTS.CALL, _on_call)
    monitoring.register_callback(_TOOL, _EVENTS.RAISE, _on_raise)
    monitoring.set_events(_TOOL, _EVENTS.PY_START | _EVENTS.RAISE)


def stop():
    """Gives what was reached, by path."""
    monitoring.clear_tool_id(_TOOL)
    reached = {}
    for code, sites in _watched.values():
        ends = reached.setdefault(workspace.path_of(code.co_filename), set())
        for node in (site.node for site in sites.values() if site.tries > site.failures):
            column = workspace.column_of(code.co_filename, node.end_lineno, node.end_col_offset)
            ends.add((node.end_lineno, column))
    return {
        path: [f"{line}:{column}" for line, column in sorted(ends)[:100_000]]
        for path, ends in reached.items()
    }
