"""One run, from the job to the exit."""

import atexit
import json
import os
import random
import site
import sys
import time
from contextlib import suppress

from . import (
    answers,
    event_loop,
    gaps,
    host,
    native,
    program,
    raised,
    service,
    system,
    testing,
    warned,
    watch,
    workspace,
)


def _hide_pyodide():
    """Packages that find Pyodide take paths of their own, through JavaScript. The code is meant for CPython on Linux."""
    sys.platform = "linux"
    sys.meta_path[:] = [each for each in sys.meta_path if not each.__module__.startswith("_pyodide")]
    for name in list(sys.modules):
        if name.partition(".")[0] in ("js", "pyodide", "pyodide_js"):
            del sys.modules[name]
    sys.path[:] = filter(None, sys.path)
    sys.path_importer_cache.clear()
    sys.excepthook = sys.__excepthook__
    event_loop.take_over()
    # Like a built-in, it must not become a method when a class keeps it.
    time.sleep = staticmethod(system.sleep)


def _set_up(job):
    _hide_pyodide()
    # The snapshot holds one state of the generator.
    random.seed()
    workspace.open_files(job["files"])
    os.chdir(workspace.FOLDER)
    os.environ["PWD"] = workspace.FOLDER
    for name, value in job["env"].items():
        # No system takes a name with `=` in it.
        with suppress(ValueError, OSError):
            os.environ[name] = value
    native.absent.update(job["nativeModules"])
    sys.meta_path.append(native.Finder)
    # Packages such as setuptools are hooked in by a `.pth` file.
    site.addsitedir(workspace.SITE_PACKAGES)


def _code_of(exit):
    if exit.code is None or isinstance(exit.code, int):
        return (exit.code or 0) & 0xFF
    print(exit.code, file=sys.stderr)
    return 1


def _run(filename):
    """Gives the exit code, and the exception that ended the run."""
    try:
        program.enter(filename)
        if testing.has_tests(filename):
            return testing.run(filename), None
        program.run(filename)
        return 0, None
    except SystemExit as exit:
        code = _code_of(exit)
        if code:
            gaps.note_suspects()
        return code, None
    except BaseException as error:
        told = raised.note_failure(error, isUncaught=True)
        _flush()
        with suppress(OSError):
            os.write(2, raised.formatted(error).encode(errors="backslashreplace"))
        return 1, told


def _flush():
    for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
        # The program may have closed it, or put anything in its place.
        with suppress(Exception):
            stream.flush()


def _finish(questions, code, error=None):
    """Never returns."""
    reached = watch.stop()
    service.note_unserved()
    if code:
        host.call("reportSuspects")
    observed = {
        "reached": reached,
        "raised": raised.listed(),
        "warned": warned.listed(),
    }
    host.send("observed", observed=observed)
    host.send("ended", code=code, error=error)
    host.call("mute")
    for at, question in enumerate(questions):
        host.send("answer", question=at, answer=answers.answer(question))
    host.call("exit", code)


def main(bridge, given):
    host.connect(bridge)
    job = json.loads(given)
    _set_up(job)
    os._exit = lambda status: _finish(job["questions"], status & 0xFF)
    watch.start()
    host.send("loading", isLoading=False)
    code, error = _run(f"{workspace.FOLDER}/{job['entry']}") if "entry" in job else (0, None)
    atexit._run_exitfuncs()
    program.finalize()
    _flush()
    _finish(job["questions"], code, error)
