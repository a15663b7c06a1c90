"""Pyodide's `ssl` has no TLS. No byte leaves the sandbox, so a handshake only tells service.py that the scheme is https."""

import socket
import ssl

from . import service


class _Bytes(ssl.SSLObject):
    """What asyncio and anyio put between themselves and a socket."""

    def __init__(self, _context, incoming, outgoing, server_side=False, server_hostname=None, session=None):
        self._incoming, self._outgoing = incoming, outgoing

    def do_handshake(self):
        self._outgoing.write(service.HANDSHAKE)

    def read(self, len=1024, buffer=None):
        if not self._incoming.pending and not self._incoming.eof:
            raise ssl.SSLWantReadError(ssl.SSL_ERROR_WANT_READ, "The operation did not complete (read)")
        data = self._incoming.read(len)
        if buffer is None:
            return data
        size = memoryview(data).nbytes
        buffer[:size] = data
        return size

    def write(self, data):
        return self._outgoing.write(data)

    def pending(self):
        return self._incoming.pending


def _shake_hands(sock, _block=False):
    try:
        sock.getpeername()
    except OSError:
        # It was wrapped before it was connected.
        return
    sock.send(service.HANDSHAKE)


def _connect(sock, address):
    socket.socket.connect(sock, address)
    sock.do_handshake()


def install():
    # urllib3 expects it of any recent OpenSSL.
    ssl.HAS_NEVER_CHECK_COMMON_NAME = True
    ssl.SSLContext.wrap_bio = lambda context, *given, **options: _Bytes(context, *given, **options)
    ssl.SSLSocket.do_handshake, ssl.SSLSocket.connect = _shake_hands, _connect
