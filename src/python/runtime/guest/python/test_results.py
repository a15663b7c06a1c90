"""Tells the page how a test went."""

from . import host, raised


def tell(parts, status, seconds=None, error=None):
    name = host.clip(" > ".join(parts), 500)
    told = None if error is None else raised.note_failure(error, failedTest=name)
    ms = None if seconds is None else round(seconds * 1000)
    host.send("test", test=host.present(name=name, status=status, ms=ms, error=told))
