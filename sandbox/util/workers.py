"""Worker processes, which exchange pickled questions and answers with this one through pipes.

A pool from `multiprocessing` would run the caller's script again in each worker, lose all work in
hand when one worker dies, and outlive a caller that is killed.
"""

import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, NoReturn

from .processes import Stream, start_helper, take_pipes

Process = subprocess.Popen[bytes]


class NoAnswer(Exception):
    """The worker ended without answering. `status` is its exit code, or None if none started."""

    def __init__(self, status: int | None) -> None:
        super().__init__(status)
        self.status = status


class Workers:
    """A pool with a process for each thread that asks. `serve` must call `answer_questions`."""

    def __init__(
        self, serve: Callable[[], object], *, stderr: Stream = None, low_priority: bool = False
    ) -> None:
        self._code = f"from {serve.__module__} import {serve.__name__}; {serve.__name__}()"
        self._stderr, self._low_priority = stderr, low_priority
        self._idle: list[Process] = []
        self._busy: list[Process] = []
        self._lock = threading.Lock()
        self._closed = False

    def start(self, count: int) -> None:
        """Start processes until there are `count`, so that the first questions need not wait."""
        with self._lock:
            while len(self._idle) + len(self._busy) < count and not self._closed:
                self._idle.append(self._spawn())

    def ask(self, question: object) -> Any:
        """Wait for a worker's answer. Raises NoAnswer, or OSError if no process can be started."""
        with self._lock:
            if self._closed:
                raise NoAnswer(None)
            process = self._idle.pop(0) if self._idle else self._spawn()
            self._busy.append(process)
        assert process.stdin and process.stdout
        try:
            pickle.dump(question, process.stdin, pickle.HIGHEST_PROTOCOL)
            process.stdin.flush()
            answer = pickle.load(process.stdout)
        except BaseException as error:
            self._release(process, reuse=False)
            if self._closed or isinstance(error, EOFError | OSError | pickle.UnpicklingError):
                raise NoAnswer(process.returncode) from None
            raise
        self._release(process, reuse=True)
        return answer

    def close(self) -> None:
        """Kill all the workers. A thread that is waiting for an answer gets NoAnswer."""
        with self._lock:
            self._closed = True
            idle, self._idle = self._idle, []
            busy = list(self._busy)
        for process in idle + busy:
            process.kill()
            _close_input(process)  # on Windows a venv's python.exe only starts the real one
        for process in idle:
            _reap(process)

    def _spawn(self) -> Process:
        return start_helper(
            [sys.executable, "-P", "-c", self._code],
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            low_priority=self._low_priority,
        )

    def _release(self, process: Process, *, reuse: bool) -> None:
        with self._lock:
            self._busy.remove(process)
            if reuse and not self._closed:
                self._idle.append(process)
                return
        _reap(process)


def answer_questions(
    answer: Callable[[Any], object], prepare: Callable[[], object] = lambda: None
) -> NoReturn:
    """A worker's main loop. It exits at once, even while it works, when its caller is gone."""
    questions, answers = take_pipes()
    waiting: SimpleQueue[object] = SimpleQueue()

    def listen() -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                waiting.put(pickle.load(questions))

    def work() -> None:
        prepare()
        while True:
            pickle.dump(answer(waiting.get()), answers)
            answers.flush()

    threading.Thread(target=_exit_after, args=[listen], daemon=True).start()
    _exit_after(work)


def _exit_after(job: Callable[[], None]) -> NoReturn:
    """Do a job and then end the whole process, without waiting for its other thread."""
    try:
        job()
        os._exit(0)
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(1)


def _close_input(process: Process) -> None:
    assert process.stdin
    with suppress(OSError):
        process.stdin.close()


def _reap(process: Process) -> None:
    _close_input(process)
    assert process.stdout
    process.stdout.close()
    process.wait()
