"""asyncio's own event loop in place of Pyodide's, which needs the worker's and cannot block."""

import asyncio
import selectors
import socket
import threading

from . import sockets, system


class Selector(selectors._BaseSelectorImpl):
    """Nothing happens outside the program, so what is not ready now will not become so while it waits."""

    def select(self, timeout=None):
        events = [(key, key.events & sockets.events_of(key.fd)) for key in self.get_map().values()]
        ready = [(key, mask) for key, mask in events if mask]
        if not ready and (timeout is None or timeout > 0):
            system.sleep(threading.TIMEOUT_MAX if timeout is None else timeout)
        return ready


def _do_nothing(*_given):
    """No other thread or signal can wake the loop, so it needs no pipe for them."""


async def _look_up(_loop, host, port, **options):
    return socket.getaddrinfo(host, port, **options)


def _run_in_turn(run_in_executor):
    def run(loop, executor, function, *given):
        """A thread may well finish its work before the loop goes on, so the default executor's is done at once."""
        if executor is not None:
            return run_in_executor(loop, executor, function, *given)
        future = loop.create_future()
        running = asyncio._get_running_loop()
        asyncio._set_running_loop(None)
        try:
            loop.call_soon(asyncio.futures._set_result_unless_cancelled, future, function(*given))
        except Exception as error:
            future.set_exception(error)
        finally:
            asyncio._set_running_loop(running)
        return future

    return run


def install():
    selectors.DefaultSelector = Selector
    loop = asyncio.SelectorEventLoop
    loop._make_self_pipe = loop._close_self_pipe = loop._write_to_self = loop.add_signal_handler = _do_nothing
    loop.getaddrinfo = _look_up
    loop.run_in_executor = _run_in_turn(loop.run_in_executor)
    # Its transports would otherwise send through a call that the sockets here do not have.
    asyncio.selector_events._HAS_SENDMSG = False


def take_over():
    """Pyodide puts its loop in place each time that it starts."""
    asyncio._set_running_loop(None)
    asyncio.events._set_event_loop_policy(None)
    asyncio.run = asyncio.runners.run
