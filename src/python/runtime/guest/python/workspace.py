"""The workspace's own files, and places in them."""

import re
from itertools import islice
from os.path import dirname
from traceback import walk_stack

FOLDER = "/workspace"
SITE_PACKAGES = f"{dirname(dirname(__file__))}/site-packages"

# By whole path, the text of each file.
sources = {}
_lines = {}


def open_files(files):
    sources.update({f"{FOLDER}/{path}": text.removeprefix("\ufeff") for path, text in files.items()})


def owns(frame):
    return frame.f_code.co_filename in sources


def path_of(filename):
    return filename.removeprefix(f"{FOLDER}/")


def module_of(frame):
    return str(frame.f_globals.get("__name__", ""))[:150]


def frames_from(frame):
    """A frame and its callers, without ours and those of the import system."""
    return [
        each
        for each, _line in walk_stack(frame)
        if not is_ours(each.f_code.co_filename) and "importlib._bootstrap" not in each.f_code.co_filename
    ]


def is_ours(filename):
    return "/_touchstone/" in filename


def line_of(filename, line):
    if filename not in _lines:
        _lines[filename] = re.split(r"\r\n?|\n", sources[filename])
    return "".join(_lines[filename][line - 1 : line])


def column_of(filename, line, offset):
    """Python counts a line's UTF-8 bytes from 0, and the page its UTF-16 units from 1."""
    before = line_of(filename, line).encode(errors="replace")[:offset].decode(errors="ignore")
    return len(before.encode("utf-16-le")) // 2 + 1


def place_of(filename, line, end_line, start, end):
    line = line or 1
    end_line = end_line or line
    return {
        "path": path_of(filename),
        "line": line,
        "column": column_of(filename, line, start or 0),
        "endLine": end_line,
        "endColumn": column_of(filename, end_line, end),
    }


def place_of_syntax_error(error):
    """Its offsets count characters from 1."""

    def bytes_before(line, offset):
        return (
            len(line_of(error.filename, line)[: offset - 1].encode(errors="replace"))
            if (offset or 0) > 0
            else None
        )

    line = error.lineno or 1
    end_line = error.end_lineno or line
    start, end = bytes_before(line, error.offset), bytes_before(end_line, error.end_offset)
    return place_of(error.filename, line, end_line, start, end)


def place_at(code, offset):
    return place_of(code.co_filename, *next(islice(code.co_positions(), max(offset, 0) // 2, None)))
