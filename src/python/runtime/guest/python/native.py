"""Compiled modules that cannot load here. A package often has a fallback, so importing one is not yet a gap."""

import re
import sys
from contextlib import suppress
from importlib.machinery import ModuleSpec
from pathlib import Path

from . import gaps, workspace

absent = set()
# By each module that was asked for, the files whose code was cut short by its absence.
_wanted = {}


def gap_of(name):
    return f"native code ({name})"


class Finder:
    """It comes last, so a module that also has a Python source is loaded from that."""

    @classmethod
    def find_spec(cls, name, _path=None, _target=None):
        return ModuleSpec(name, cls) if name in absent else None

    @staticmethod
    def create_module(spec):
        files = _wanted.setdefault(spec.name, set())
        for frame in workspace.frames_from(sys._getframe()):
            if workspace.owns(frame):
                break
            files.add(frame.f_code.co_filename)
        error = ModuleNotFoundError(
            f"Touchstone's sandbox cannot load the compiled module {spec.name!r}", name=spec.name
        )
        raise gaps.marked(error, gap_of(spec.name))

    @staticmethod
    def exec_module(_module):
        """The import system asks that a loader have this."""


def wanted_by(module):
    """The absent modules that the package of `module` has asked for."""
    folder = f"/site-packages/{module.partition('.')[0]}"
    return [
        name
        for name, files in _wanted.items()
        if any(f"{folder}/" in file or file.endswith(f"{folder}.py") for file in files)
    ]


def _supplies(file, member):
    with suppress(OSError):
        text = Path(file).read_text(errors="replace")
        return bool(
            re.search(rf"""(class|def|import|as|,|\(|^)\s*["']?\b{re.escape(member)}\b""", text, re.MULTILINE)
        )


def gap_for_member(module, member):
    """The gap that could be why a module lacks a name, as `yaml` lacks `CLoader`."""
    if f"{module}.{member}" in absent:
        return gap_of(f"{module}.{member}")
    for name in wanted_by(module):
        stubs = [f"{folder}/{name.replace('.', '/')}.pyi" for folder in sys.path]
        if any(_supplies(file, member) for file in [*_wanted[name], *stubs]):
            return gap_of(name)
