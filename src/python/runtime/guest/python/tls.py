"""Pyodide's `ssl` has no TLS. No byte leaves the sandbox, so a handshake only tells service.py that the scheme is https."""

import socket
import ssl

from . import service

_FOLDER = "/etc/ssl/certs"
_CERTIFICATES = f"{_FOLDER}/ca-certificates.crt"


class _Bytes(ssl.SSLObject):
    """What asyncio and anyio put between themselves and a socket."""

    def __init__(self, incoming, outgoing):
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


class SSLContext(ssl.SSLContext):
    """truststore sets a context's options through the base class that it has in CPython."""

    __module__ = "ssl"

    def wrap_bio(self, incoming, outgoing, server_side=False, server_hostname=None, session=None):
        return _Bytes(incoming, outgoing)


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


def _default_verify_paths():
    return ssl.DefaultVerifyPaths(
        _CERTIFICATES, _FOLDER, "SSL_CERT_FILE", _CERTIFICATES, "SSL_CERT_DIR", _FOLDER
    )


def install():
    ssl.get_default_verify_paths = _default_verify_paths
    # urllib3 expects it of any recent OpenSSL.
    ssl.HAS_NEVER_CHECK_COMMON_NAME = True
    ssl.SSLContext = SSLContext
    ssl.SSLSocket.do_handshake, ssl.SSLSocket.connect = _shake_hands, _connect
