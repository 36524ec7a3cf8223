"""Default Islands worlds that have grown for a long time, kept on disk for studies to share."""

import os
from pathlib import Path

from sandbox.engine.origin import AnyOrigin
from sandbox.engine.repeats import origin_at
from sandbox.engine.timeline import Timeline
from sandbox.storage import savefile
from sandbox.storage.document import Document
from sandbox.storage.sources import open_source
from sandbox.storage.writing_futures import Detail
from sandbox.util.threads import using_threads

from .ways_of_life import advance

MATURE = 60_000  # turns


def mature_world(seed: int) -> AnyOrigin:
    """Return that seed's world at turn 60,000, without its past. `Timeline.begin` starts it.

    It is grown once and kept in the folder that DEMIURGE_MATURE names, or else in `build/mature`.
    Empty that folder after changing the rules.
    """
    path = Path(os.environ.get("DEMIURGE_MATURE", "build/mature"), f"{seed}.json")
    if not path.exists():
        young = open_source("islands", seed)
        with using_threads(1):
            advance(young.simulation, MATURE)
        grown = Timeline.begin(origin_at(young.origin, young.simulation))
        path.parent.mkdir(parents=True, exist_ok=True)
        savefile.save(Document(grown), path, Detail.NONE)
    return savefile.load(path).timeline.origin
