"""Playing, reopening and comparing runs."""

from sandbox.storage import savefile
from sandbox.storage.document import Document


def play(timeline, steps):
    for _ in timeline.play(steps):
        pass
    return timeline


def digest(timeline):
    return timeline.simulation.digest()


def reopened(timeline):
    document = savefile.decode(savefile.encode(Document(timeline)))
    assert not document.notice
    return document.timeline
