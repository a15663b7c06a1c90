"""
The warnings that the workspace's code led to, whether or not they were shown.

They are seen through a filter that stays first and matches nothing. So the program's own filters still decide what is
printed, and no frame of ours shifts a `stacklevel`. Python asks a filter for the text, the module and then the category.
"""

import sys
import warnings

from . import workspace
from .holders import type_names
from .host import clip, present

_MAX_LISTED = 50

_records = {}


class _Listener:
    """Stands where a filter has a pattern."""

    pattern = "(?!)"
    heard = ""

    def match(self, text):
        self.heard = text


_text, _module = _Listener(), _Listener()


class _Listening(type):
    def __subclasscheck__(cls, category):
        # An abstract class may ask too, of every subclass of `Warning`.
        if _text.heard:
            _note(category, str(_text.heard), _module.heard, workspace.frames_from(sys._getframe()))
        _text.heard = ""
        return False


class _NoWarning(Warning, metaclass=_Listening):
    pass


_FILTER = ("default", _text, _NoWarning, _module, 0)


def _note(category, message, blamed, frames):
    depth = next((at for at, frame in enumerate(frames) if workspace.owns(frame)), None)
    if depth is None:
        return
    place = workspace.place_at(frames[depth].f_code, frames[depth].f_lasti)
    is_about_caller = any(workspace.owns(frame) and workspace.module_of(frame) == blamed for frame in frames)
    # A package that warns of its own inside at length must not crowd out the rest.
    if len(_records) < (_MAX_LISTED if is_about_caller else _MAX_LISTED // 2):
        _records[(*place.values(), category, message)] = present(
            types=type_names(category),
            message=clip(message, 2000),
            place=place,
            isAboutCaller=is_about_caller,
            depth=depth,
        )


def _put_first():
    filters = warnings._get_filters()
    filters[:] = [_FILTER, *(each for each in filters if each is not _FILTER)]


def install():
    # `warnings` calls this after each change to its filters.
    on_change = warnings._filters_mutated_lock_held
    warnings._filters_mutated_lock_held = lambda: (_put_first(), on_change())
    _put_first()


def listed():
    return list(_records.values())
