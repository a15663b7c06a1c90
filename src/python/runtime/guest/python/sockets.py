"""Sockets that lead to service.py and nowhere else. Every HTTP library ends in these, so none needs a patch of its own."""

import errno
import ipaddress
import os
import selectors
import socket

from . import gaps, host, service

# By file descriptor, since a socket that is wrapped for TLS becomes another object.
_connections = {}
# By name, an address in 198.18.0.0/15, which is set aside for tests.
_addresses = {}


def _name_of(given):
    return (given.decode() if isinstance(given, bytes) else given or "localhost").lower()


def _address_of(name):
    try:
        return str(ipaddress.ip_address(name))
    except ValueError:
        if service.is_loopback(name) or name == socket.gethostname():
            return "127.0.0.1"
        service.approach(name)
        return _addresses.setdefault(name, str(ipaddress.ip_address("198.18.0.1") + len(_addresses)))


def getaddrinfo(host, port, family=0, type=0, proto=0, flags=0):
    """Any name is found, so that a request to it can be listed. It is a gap if no request follows."""
    address, number = _address_of(_name_of(host)), int({"http": 80, "https": 443}.get(port, port) or 0)
    found = (
        (socket.AF_INET6, (address, number, 0, 0)) if ":" in address else (socket.AF_INET, (address, number))
    )
    return [(found[0], type or socket.SOCK_STREAM, proto or socket.IPPROTO_TCP, "", found[1])]


def gethostbyname(name):
    return _address_of(_name_of(name))


def events_of(descriptor):
    connection = _connections.get(descriptor)
    return selectors.EVENT_WRITE | (selectors.EVENT_READ if connection and connection.is_readable else 0)


def _refuse(*_given, **_options):
    raise gaps.refuse("sockets", OSError(errno.ENOTSUP, "Touchstone's sandbox does not support sockets"))


def _connection_of(sock):
    if sock.fileno() not in _connections:
        number = errno.EBADF if sock.fileno() < 0 else errno.ENOTCONN
        raise OSError(number, os.strerror(number))
    return _connections[sock.fileno()]


_real_close = socket.socket._real_close


class _Methods:
    """These replace the methods of `socket.socket`."""

    def connect(self, address):
        if self.type != socket.SOCK_STREAM or not isinstance(address, tuple):
            _refuse()
        given, port = _name_of(address[0]), address[1]
        name = next((name for name, own in _addresses.items() if own == given), given)
        # A program may try a port on purpose.
        if service.is_loopback(name) and not host.call("hasRoutesAtPort", port):
            raise service.unreachable(name, f"{name}:{port}", is_optional=True)
        _connections[self.fileno()] = service.Connection(name, port)

    def connect_ex(self, address):
        try:
            self.connect(address)
        except ConnectionRefusedError as error:
            return error.errno
        return 0

    def send(self, data, _flags=0):
        data = bytes(memoryview(data))
        _connection_of(self).write(data)
        return len(data)

    def sendall(self, data, _flags=0):
        self.send(data)

    def recv(self, size, _flags=0):
        connection = _connection_of(self)
        if not connection.is_readable and self.gettimeout() == 0:
            raise BlockingIOError(errno.EAGAIN, os.strerror(errno.EAGAIN))
        return connection.read(size)

    def recv_into(self, buffer, nbytes=0, flags=0):
        view = memoryview(buffer).cast("B")
        data = self.recv(nbytes or len(view))
        view[: len(data)] = data
        return len(data)

    def getpeername(self):
        connection = _connection_of(self)
        return _address_of(connection.name), connection.port

    def getsockname(self):
        return "127.0.0.1", 0

    def bind(self, _address):
        """urllib3 binds a socket as it loads, to see whether there is IPv6."""
        gaps.refuse("sockets", OSError())

    def getsockopt(self, *_given):
        return 0

    def setsockopt(self, *_given):
        """No option changes what a route replies."""

    def shutdown(self, _how):
        _connection_of(self)

    def _real_close(self):
        _connections.pop(self.fileno(), None)
        _real_close(self)

    listen = accept = sendto = sendmsg = recvfrom = recvfrom_into = recvmsg = _refuse


def install():
    socket.SO_REUSEADDR = 2
    for name, method in vars(_Methods).items():
        if not name.startswith("__"):
            setattr(socket.socket, name, method)
    socket.getaddrinfo, socket.gethostbyname = getaddrinfo, gethostbyname
    socket.socketpair = socket.gethostbyname_ex = socket.gethostbyaddr = socket.getnameinfo = _refuse
