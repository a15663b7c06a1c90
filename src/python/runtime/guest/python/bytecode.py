"""Makes the `.pyc` files that the page keeps."""

import warnings
from importlib._bootstrap_external import _code_to_hash_pyc


def bytecode_of(source, path):
    """It is kept by the hash of its wheel, so an import need not compare it with its source."""
    try:
        with warnings.catch_warnings(action="ignore"):
            code = compile(source.to_bytes(), path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError):
        return b""
    return bytes(_code_to_hash_pyc(code, bytes(8), checked=False))
