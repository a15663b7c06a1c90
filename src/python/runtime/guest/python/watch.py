"""Follows the workspace's code as it runs, without changing it. Each event is switched off once it has told all."""

import ast
from sys import monitoring

from . import called, error_numbers, raised, workspace
from .sites import sites_in

# The lower numbers are those of debuggers, coverage tools and profilers.
_TOOL = 4
_EVENTS = monitoring.events

# By the identity of a code object: itself, its sites by their offsets, and the same by the offsets that follow them.
_watched = {}


def _on_start(code, _offset):
    if code.co_filename in workspace.sources and id(code) not in _watched:
        sites = sites_in(code)
        _watched[id(code)] = (
            code,
            {site.offset: site for site in sites},
            {site.next_offset: site for site in sites},
        )
        monitoring.set_local_events(_TOOL, code, _EVENTS.INSTRUCTION | _EVENTS.CALL)
    return monitoring.DISABLE


def _on_instruction(code, offset):
    _code, starting, ending = _watched[id(code)]
    before, site = ending.get(offset), starting.get(offset)
    # A jump can lead here too, past the site.
    if before and before.has_begun:
        before.is_reached = True
    if site:
        site.has_begun = True
    if (not before or before.is_reached) and (not site or site.is_reached):
        return monitoring.DISABLE


def _on_call(code, offset, callee, _first):
    site = _watched[id(code)][1].get(offset)
    if site and isinstance(site.node, ast.Call) and site.node.keywords:
        called.note(workspace.place_at(code, offset), callee)
    return monitoring.DISABLE


def _on_raise(code, offset, error):
    if isinstance(error, OSError):
        error_numbers.show_as_on_linux(error)
    if id(code) not in _watched:
        return
    if site := _watched[id(code)][1].get(offset):
        site.has_begun = False
        # It is how a command-line library returns.
        site.is_reached |= isinstance(error, SystemExit) and not error.code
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
    for code, sites, _ending in _watched.values():
        ends = reached.setdefault(workspace.path_of(code.co_filename), set())
        for node in (site.node for site in sites.values() if site.is_reached):
            column = workspace.column_of(code.co_filename, node.end_lineno, node.end_col_offset)
            ends.add((node.end_lineno, column))
    return {
        path: [f"{line}:{column}" for line, column in sorted(ends)[:100_000]]
        for path, ends in reached.items()
    }
