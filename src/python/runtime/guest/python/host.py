"""The link to the worker. bridge.ts is the other end."""

from json import dumps, loads

_bridge = None


def connect(bridge):
    global _bridge
    _bridge = bridge


def call(name, *given):
    return loads(_bridge(name, dumps(given)))


def present(**fields):
    """The page's schemas take a field that is left out, and no null."""
    return {key: value for key, value in fields.items() if value is not None}


def send(type, **fields):
    call("send", present(type=type, **fields))


def clip(text, units):
    """The page counts a text's length in UTF-16 units."""
    return text[:units].encode("utf-16-le", "replace")[: 2 * units].decode("utf-16-le", "ignore")
