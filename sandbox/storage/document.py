"""An open document: a run, together with what is kept or told beside it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..engine.timeline import Timeline
from ..lessons.work import Work


@dataclass
class Document:
    """Opening a file gives one of these, and saving writes one."""

    timeline: Timeline
    window: dict[str, Any] = field(default_factory=dict)  # the window's state, as JSON values
    notice: str = ""  # what its user should be told as it opens, such as why its past was cut
    path: Path | None = None  # the file that Save writes to, once the window has given it one
    lesson_work: Work = field(default_factory=Work)  # what a pupil has done in its lesson
    # A hash of each file that it was read from or written to. It holds all that such a file does.
    fingerprints: set[bytes] = field(default_factory=set)
