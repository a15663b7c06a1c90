"""Tells the page what a run wanted and did not get."""

import sys

from . import host, loading, workspace

# They try a program or a library of the system's, and manage without.
_PROBERS = {"platform", "uuid", "ctypes.util"}

_suspects = {}


def note(what, kind="feature"):
    host.call("noteGap", what, kind)


def suspect(what, kind="feature"):
    """For what is usually done without. It is told only if the run then fails in a way that it could explain."""
    _suspects[what] = kind


def note_suspects():
    for what, kind in _suspects.items():
        note(what, kind)


def refuse(what, error, kind="feature", is_optional=False):
    """Gives the error to raise. The gap is told now, because a library may wrap the error or swallow it."""
    frames = workspace.frames_from(sys._getframe())
    is_probe = loading.is_loading or any(workspace.module_of(frame) in _PROBERS for frame in frames)
    (suspect if is_optional or is_probe else note)(what, kind)
    return marked(error, what, kind)


def marked(error, what, kind="feature"):
    """The gap is told if this error comes to the workspace's code, as it is or as the cause of another."""
    error._touchstone_gap = what, kind
    return error


def mark_of(error):
    return vars(error).get("_touchstone_gap")
