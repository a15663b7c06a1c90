"""Emscripten numbers its errors in its own way, so a missing file would print as `[Errno 44]`."""

import errno
from os import strerror

from .recorded import LINUX_ERRORS

_ON_LINUX = {getattr(errno, name): number for name, number in LINUX_ERRORS.items() if hasattr(errno, name)}


class _Number(int):
    """It equals both numbers, since code compares it with `errno.ENOENT` as well as with 2."""

    def __repr__(self):
        return repr(_ON_LINUX[int(self)])

    def __eq__(self, other):
        return other in (int(self), _ON_LINUX[int(self)])

    def __ne__(self, other):
        return not self == other

    __hash__ = int.__hash__


def show_as_on_linux(error):
    number = error.errno
    # A number that the program chose itself comes with a text of its own.
    if type(number) is int and number in _ON_LINUX and error.strerror == strerror(number):
        error.errno = _Number(number)
        error.args = (error.errno, *error.args[1:])
