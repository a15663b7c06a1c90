"""What CPython on Linux has and Pyodide does not. scripts/record-python.js writes the file."""

import json
from pathlib import Path

_recorded = json.loads(Path(__file__).with_name("recorded.json").read_text())

ABSENT_MODULES = set(_recorded["modules"].split())
# By the dotted name of a module or a class.
ABSENT_MEMBERS = {owner: set(names.split()) for owner, names in _recorded["members"].items()}
LINUX_ERRORS = _recorded["errors"]
