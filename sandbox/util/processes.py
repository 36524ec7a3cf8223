"""Starting the processes that work for this one."""

import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, Any

Stream = int | IO[Any] | None

_LOWEST_PRIORITY = 19


def start_helper(
    command: Sequence[str], *, stdout: Stream, stderr: Stream = None, low_priority: bool = False
) -> subprocess.Popen[bytes]:
    """Start a process that is fed through a pipe. The terminal's Ctrl+C does not reach it."""
    if stderr is None and sys.__stderr__ is None:  # as under pythonw, where none can be inherited
        stderr = subprocess.DEVNULL
    flags = 0
    if sys.platform == "win32":  # it has no sessions, so the helper gets a hidden console
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        flags |= subprocess.IDLE_PRIORITY_CLASS if low_priority else 0
    process = subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=stdout,
        stderr=stderr,
        # Or, as numpy is imported, a thread on every core would spin for a tenth of a second.
        env={"OPENBLAS_THREAD_TIMEOUT": "16", **os.environ},
        # Linux may share the processor equally among sessions, whatever their priorities.
        start_new_session=not low_priority,
        process_group=0 if low_priority else None,
        creationflags=flags,
    )
    if low_priority and sys.platform != "win32":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, process.pid, _LOWEST_PRIORITY)
    return process


def take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """In a helper, move its input and output to descriptors that no library knows of.

    What a library prints then cannot spoil an answer. And on Windows, a DLL that is being loaded
    may ask about standard input, which would wait for ever behind another thread's read.
    """
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:  # noqa: PTH123 (a device is no path)
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr  # which can print any character
    return pipes
