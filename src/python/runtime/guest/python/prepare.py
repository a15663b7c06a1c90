"""What is done once, before the snapshot is made."""

import importlib
import sysconfig

from . import dates, event_loop, loading, sockets, system, tls, warned, with_unittest

# Most packages import these.
_COMMON = """
    argparse calendar csv ctypes datetime decimal email.message email.parser email.utils encodings.idna fractions gettext
    hmac http.client importlib.metadata importlib.resources mimetypes numbers pickle platform pprint queue secrets
    unicodedata urllib.parse uuid zoneinfo
""".split()


def prepare():
    # It finds its data by `sys.platform`, which a run changes.
    sysconfig.get_config_vars()
    # Our own files are on no disk but this one.
    for name in [*_COMMON, ".bytecode", ".main"]:
        importlib.import_module(name, __package__)
    for part in (dates, event_loop, loading, sockets, system, tls, warned, with_unittest):
        part.install()
