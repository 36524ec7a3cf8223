"""Standard output and error that take any text, on any system."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

PIPE_CLOSED = 1  # the exit status


def accept_any_text() -> None:
    """Make printing safe for any text: UTF-8 to a pipe or a file, and escapes on a terminal."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # under pythonw there is none
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


@contextmanager
def quiet_on_closed_pipe() -> Iterator[None]:
    """End quietly if the output's reader has gone, as `head` and `more` do."""
    try:
        try:
            yield
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except OSError as error:
        closed = errno.EINVAL if sys.platform == "win32" else errno.EPIPE
        if error.errno not in (errno.EPIPE, closed) or error.filename:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Python flushes again as it exits
        sys.exit(PIPE_CLOSED)
