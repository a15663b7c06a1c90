"""Stands in for the parts of an operating system that a tab lacks."""

import _thread
import errno
import locale
import os
import subprocess
import sys
import threading
import time
import webbrowser
from functools import wraps
from inspect import unwrap

from . import gaps, host, workspace

_STARTERS_OF_PROCESSES = "system fork forkpty execv execve posix_spawn posix_spawnp".split()


@wraps(unwrap(time.sleep))
def sleep(seconds, /):
    """Emscripten's own keeps the processor busy."""
    if not isinstance(seconds, (int, float)) or not seconds > 0:
        return sleep.__wrapped__(seconds)
    host.call("wait", min(seconds, threading.TIMEOUT_MAX) * 1000)


def _start_thread(*_given, daemon=False, **_options):
    # A package's thread in the background, such as the one that watches tqdm's bars, is rarely needed.
    starter = next(
        frame for frame in workspace.frames_from(sys._getframe()) if frame.f_globals is not vars(threading)
    )
    error = RuntimeError("Touchstone's sandbox does not support threads")
    raise gaps.refuse("threads", error, is_optional=daemon and not workspace.owns(starter))


def _start_process(*_given, **_options):
    raise gaps.refuse(
        "subprocesses", OSError(errno.ENOTSUP, "Touchstone's sandbox does not support subprocesses")
    )


def _open_browser(*_given, **_options):
    gaps.note("a web browser to open")
    return False


def _as_linux(uname):
    return lambda: os.uname_result(("Linux", *uname()[1:]))


def _noting_locales(set_locale):
    def setlocale(category, name=None):
        """Emscripten takes any name, and goes on as in the locale C."""
        if name and name.partition(".")[0] not in ("C", "POSIX") and "=" not in name and ";" not in name:
            gaps.note(f"the locale {name}")
        return set_locale(category, name)

    return setlocale


def _noting_misses(read):
    @wraps(read)
    def __getitem__(environment, name):
        try:
            return read(environment, name)
        except KeyError:
            frame = sys._getframe(1)
            while workspace.module_of(frame) in ("os", "collections.abc"):
                frame = frame.f_back
            if isinstance(name, str):
                host.call("missSetting", name, workspace.owns(frame))
            raise

    return __getitem__


def install():
    threading._start_joinable_thread = _thread.start_joinable_thread = _thread.start_new_thread = (
        _start_thread
    )
    # `Popen` then checks its arguments as it does anywhere, before it gets as far as the gap.
    subprocess._can_fork_exec = True
    subprocess.Popen._execute_child = _start_process
    for name in _STARTERS_OF_PROCESSES:
        if hasattr(os, name):
            setattr(os, name, _start_process)
    webbrowser.open = webbrowser.open_new = webbrowser.open_new_tab = _open_browser
    os.uname = _as_linux(os.uname)
    locale._setlocale = _noting_locales(locale._setlocale)
    os._Environ.__getitem__ = _noting_misses(os._Environ.__getitem__)
