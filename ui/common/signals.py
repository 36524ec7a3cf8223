"""Handle Ctrl+C, and the signals sent by a closed terminal, a shutdown or a cluster."""

import os
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import NoReturn

from sandbox.util.files import remove_open_drafts

STOPPING = "Stopping, and writing the results so far."
STILL_STOPPING = "Still stopping. The results are not all written yet."
_SIGNAL_STATUS = 128  # a shell reports this plus the signal's number


class StopRequest(threading.Event):
    """An event that the first signal sets, with the exit status for that signal."""

    status = 0  # to exit with


def termination_signals() -> list[int]:
    """The signals that end a process: SIGTERM, SIGHUP and Ctrl+Break, unless they are ignored."""
    names = ("SIGTERM", "SIGHUP", "SIGBREAK")
    known = [getattr(signal, name) for name in names if hasattr(signal, name)]
    return [number for number in known if signal.getsignal(number) != signal.SIG_IGN]


def terminate(number: int) -> NoReturn:
    """End the process as this signal would have, but leave no half-written file."""
    remove_open_drafts()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    os._exit(_SIGNAL_STATUS + number)  # process 1 in a container ignores the signal


@contextmanager
def handling(numbers: Iterable[int], handler: Callable[[int], object]) -> Iterator[None]:
    with ExitStack() as stack:
        for number in numbers:
            before = signal.signal(number, lambda number, _: handler(number))
            stack.callback(signal.signal, number, before)
        yield


@contextmanager
def stopping_on_signals() -> Iterator[StopRequest]:
    """In this context, a signal prints a message at once and sets the stop request.

    Python runs a handler only after the current kernel returns, so a thread does the listening.
    """
    request, numbers = StopRequest(), [signal.SIGINT, *termination_signals()]
    reader, writer = socket.socketpair()

    def listen() -> None:
        while received := reader.recv(1):
            if received[0] in numbers:
                message = STILL_STOPPING if request.is_set() else STOPPING
                request.status = request.status or _SIGNAL_STATUS + received[0]
                request.set()
                with suppress(OSError):  # the terminal may be gone
                    print(message, file=sys.stderr)

    listener = threading.Thread(target=listen, name="signals")
    with reader, writer, handling(numbers, lambda _: None):
        writer.setblocking(False)
        before = signal.set_wakeup_fd(writer.fileno(), warn_on_full_buffer=False)
        listener.start()
        try:
            yield request
        finally:
            signal.set_wakeup_fd(before)
            writer.shutdown(socket.SHUT_WR)
            listener.join()
