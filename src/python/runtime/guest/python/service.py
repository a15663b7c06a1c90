"""The far end of a connection. It reads HTTP requests, and answers them from the run's routes."""

import errno
import os
import re
import socket
from base64 import b64decode, b64encode
from http import HTTPStatus

from . import gaps, host

# The first byte of a TLS handshake. tls.py sends it alone, and then plain text.
HANDSHAKE = b"\x16"

_REQUEST_START = re.compile(rb"[A-Z]{1,20}( [^\r\n]*( HTTP/1\.[01]\r?\n.*|\r)?)?", re.DOTALL)
_PHRASES = {status.value: status.phrase for status in HTTPStatus}

# The hosts that the program has looked up or connected to, and whether it went on to make a request.
_hosts = {}


def is_loopback(name):
    return bool(re.fullmatch(r"localhost|127(\.\d+){3}|0\.0\.0\.0|::1?|", name))


def approach(name):
    _hosts.setdefault(name, False)


def note_unserved():
    for name in (name for name, was_asked in _hosts.items() if not was_asked):
        gaps.note(f"the network ({name})", "network")


def unreachable(name, endpoint=None, is_optional=False):
    """Notes that the program wanted the network, and gives the error that Python has without one."""
    if is_loopback(name):
        error = ConnectionRefusedError(errno.ECONNREFUSED, os.strerror(errno.ECONNREFUSED))
        what = f"a server outside the program ({endpoint or name})"
    else:
        error = socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        what = f"the network ({endpoint or name})"
    (gaps.suspect if is_optional else gaps.note)(what, "network")
    return error if is_optional else gaps.marked(error, what, "network")


def _split_body(headers, rest):
    """The body and what follows it, or `None` while some of it is still to come."""
    if "chunked" not in headers.get("transfer-encoding", "").lower():
        size = int(headers.get("content-length", 0))
        return (rest[:size], rest[size:]) if len(rest) >= size else None
    pieces, at = [], 0
    while (end := rest.find(b"\r\n", at)) >= 0:
        size = int(rest[at:end].partition(b";")[0], 16)
        at = end + 2 + size + 2
        if at > len(rest):
            break
        if not size:
            return b"".join(pieces), rest[at:]
        pieces.append(rest[end + 2 : at - 2])


def _bytes_of(reply):
    pieces, headers = [b64decode(piece) for piece in reply["pieces"]], reply["headers"]
    if reply["isStream"]:
        headers.append(["transfer-encoding", "chunked"])
        pieces = [b"%x\r\n%b\r\n" % (len(piece), piece) for piece in [*pieces, b""]]
    elif not any(name == "content-length" for name, _value in headers):
        headers.append(["content-length", "0"])
    lines = [
        f"HTTP/1.1 {reply['status']} {_PHRASES.get(reply['status'], '')}",
        *map(": ".join, headers),
        "",
        "",
    ]
    return b"".join(["\r\n".join(lines).encode("latin-1", "replace"), *pieces])


class Connection:
    def __init__(self, name, port):
        self.name, self.port, self.scheme = name, port, "http"
        self.unread, self.replies = bytearray(), bytearray()
        self.error = None
        self.has_ended = False
        approach(name)

    def _fail(self, endpoint=None):
        _hosts[self.name] = True
        self.error = unreachable(self.name, endpoint)
        raise self.error

    def write(self, data):
        if self.error:
            raise self.error
        if data == HANDSHAKE and not self.unread:
            self.scheme = "https"
            return
        self.unread += data
        while self.unread and self._answer_next():
            pass

    def _answer_next(self):
        if not _REQUEST_START.fullmatch(self.unread[:20_000]):
            self._fail()
        head, is_whole, rest = self.unread.partition(b"\r\n\r\n")
        if not is_whole:
            return False
        first, *lines = head.decode("latin-1").split("\r\n")
        headers = {
            name.lower(): value.strip() for name, _colon, value in (line.partition(":") for line in lines)
        }
        if not (parts := _split_body(headers, rest)):
            return False
        body, self.unread = parts
        method, target, _version = first.split(" ", 2)
        name = f"[{self.name}]" if ":" in self.name else self.name
        # The loopback has several names, and the header has the one that the program wrote.
        if is_loopback(self.name) and headers.get("host", "").startswith("localhost"):
            name = "localhost"
        url = f"{self.scheme}://{name}:{self.port}{target}" if target.startswith("/") else target
        answer = host.call(
            "exchange", {"method": method, "url": url, "headers": headers, "body": b64encode(body).decode()}
        )
        if "endpoint" in answer or "upgrade" in headers:
            self._fail(answer.get("endpoint"))
        _hosts[self.name] = True
        self.replies += _bytes_of(answer)
        self.has_ended = first.endswith("1.0") or headers.get("connection", "").lower() == "close"
        return True

    @property
    def is_readable(self):
        return bool(self.replies or self.error or self.has_ended)

    def read(self, size):
        if self.error:
            raise self.error
        # The program waits for a server that speaks first, or for more than was recorded.
        if not self.is_readable:
            self._fail()
        data = bytes(self.replies[:size])
        del self.replies[:size]
        return data
