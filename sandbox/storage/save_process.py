"""Saving a large world in a process of its own.

Encoding it holds the GIL for up to a second at a time, and takes several times the file's size in
memory. In another process it neither stalls the window nor leaves the window larger.
"""

import pickle
from contextlib import closing
from copy import copy
from dataclasses import replace

from ..catalog import LISTINGS
from ..errors import SandboxError, explaining_memory_errors
from ..util.files import MEGABYTE, StrPath
from ..util.processes import take_pipes
from ..util.threads import reserving_core
from ..util.workers import NoAnswer, Workers
from . import savefile
from .document import Document
from .writing_futures import Detail, drop_unwanted_checkpoints

LARGE = 4 * MEGABYTE  # of a pickled state; a smaller one is saved before a process could start


def save(document: Document, path: StrPath, detail: Detail = Detail.FULL) -> None:
    """As `savefile.save`. It returns once the file is written."""
    timeline = document.timeline
    # A new process would import a plug-in's code as it is now, which may have been edited.
    stays_here = LISTINGS[timeline.world.name].plugin or not is_large(timeline.simulation.state)
    if stays_here or not _saved_apart(document, path, detail):
        savefile.save(document, path, detail)


def serve() -> None:
    """Make one save, even if the caller is killed meanwhile. Answer with the refusal, if any."""
    questions, answers = take_pipes()
    document, path, detail = pickle.load(questions)
    refusal = None
    try:
        with explaining_memory_errors():
            savefile.save(document, path, detail)
    except SandboxError as error:
        refusal = error
    pickle.dump(refusal, answers)
    answers.flush()


@reserving_core()
def _saved_apart(document: Document, path: StrPath, detail: Detail) -> bool:
    """False if the process could not do it, as when the app has been updated since it started."""
    timeline = document.timeline
    sent = copy(timeline)
    sent.futures, sent.future = timeline.futures.copy(timeline.future)
    drop_unwanted_checkpoints(sent, detail)
    try:
        with closing(Workers(serve)) as worker:
            refusal = worker.ask((replace(document, timeline=sent), path, detail))
    except OSError:
        return False
    except NoAnswer as error:
        if error.status and error.status < 0:  # trying again here might end the window too
            raise SandboxError("the system stopped the save, perhaps for lack of memory") from None
        return False
    if refusal:
        raise refusal
    return True


def is_large(state: object) -> bool:
    try:
        pickle.dump(state, _Counter(), pickle.HIGHEST_PROTOCOL)
    except OverflowError:
        return True
    return False


class _Counter:
    """A file that keeps nothing, and takes no more than `LARGE`."""

    size = 0

    def write(self, data: bytes) -> None:
        self.size += memoryview(data).nbytes
        if self.size > LARGE:
            raise OverflowError
