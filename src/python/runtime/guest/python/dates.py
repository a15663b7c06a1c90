"""musl's `strftime` gives an empty text for a format that has one of glibc's additions, such as `%l`."""

import re
import time
from functools import wraps

_FIELD = re.compile(r"%([-_0^]?)(.)")
_SPACED = {"k": "H", "l": "I"}

_strftime = time.strftime


def _expanded(field, when):
    flag, letter = field.groups()
    if letter in _SPACED:
        return _strftime(f"%{flag.strip('^') or '_'}{_SPACED[letter]}", *when)
    if letter == "P":
        return _strftime("%p", *when).lower()
    return _strftime(f"%{letter}", *when).upper() if flag == "^" else field[0]


@wraps(_strftime)
def strftime(format, /, *when):
    if isinstance(format, str):
        format = _FIELD.sub(lambda field: _expanded(field, when), format)
    return _strftime(format, *when)


def install():
    # Like a built-in, it must not become a method when a class keeps it.
    time.strftime = staticmethod(strftime)
