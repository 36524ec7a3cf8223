"""Kill a process while it saves, again and again, and see that the file is always whole.

    python -m tests.studies.kills [KILLS]

Every other kill waits for a draft to appear, since most of a save's time passes before that.
"""

import multiprocessing
import random
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from sandbox.storage import savefile
from sandbox.storage.document import Document
from sandbox.storage.sources import open_source
from sandbox.util.files import ABANDONED_SECONDS, DRAFT
from tests.support.runs import digest, play

FORK = multiprocessing.get_context("fork")  # so that each child begins with the rules compiled
PATIENCE = 60  # seconds


def keep_saving(path, reported):
    timeline = savefile.load(path).timeline
    while True:
        savefile.save(Document(play(timeline, 1)), path)
        reported.value = timeline.step


def drafts(path):
    return set(path.parent.glob(f"{DRAFT}*"))


def kill_while_saving(path, dice, *, aimed):
    """Give the last step that the child had reported saved."""
    before, reported = drafts(path), FORK.RawValue("q", 0)
    child = FORK.Process(target=keep_saving, args=(path, reported))
    child.start()
    try:
        deadline = time.monotonic() + PATIENCE
        while not reported.value or (aimed and drafts(path) <= before):
            assert child.is_alive() and time.monotonic() < deadline, "the child does not save"
            time.sleep(0.0002)
        time.sleep(dice.uniform(0, 0.001 if aimed else 0.05))
    finally:
        child.kill()
        child.join()
    return reported.value


def main(kills=200):
    dice, unbroken, midway = random.Random(1), play(open_source("biots", 1), 500), 0
    with TemporaryDirectory() as folder:
        path = Path(folder, "world.json")
        path.write_bytes(savefile.encode(Document(unbroken)))
        for kill in range(kills):
            before = drafts(path)
            reported = kill_while_saving(path, dice, aimed=kill % 2)
            midway += len(drafts(path) - before)
            found = savefile.load(path).timeline
            assert found.step in (reported, reported + 1), "a save that was reported is lost"
            assert digest(found) == digest(play(unbroken, found.step - unbroken.step))
            assert not found.cut
        print(f"{kills} kills, {midway} of them with a draft open: each time the file was whole")
        time.sleep(ABANDONED_SECONDS + 1)
        savefile.save(Document(unbroken), path)
        print(f"Drafts left after one more save, a minute later: {len(drafts(path))}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
