"""Finding who already descends from some individuals, so that a family is tracked whole."""

from contextlib import suppress

import numpy as np
from msgspec.structs import replace

from ...engine.replay import Replay, ReplayError
from ...engine.timeline import Timeline
from ...errors import SandboxError
from ...kit.edits import Track
from ...kit.report import NOBODY

Parents = dict[int, tuple[int, int]]  # by the id of their young
INCOMPLETE = (
    "Some earlier births are no longer on record, so this family may lack some of the descendants "
    "who are already alive."
)


def with_descendants(
    timeline: Timeline, track: Track, *, may_replay: bool = True
) -> tuple[Track, bool]:
    """Add the living descendants to an edit that tracks individuals, and say if all are known.

    The founders may be dead. Where the lineage has forgotten births, the run is replayed on a copy.
    """
    founders = track.individuals if track.individual is None else (track.individual,)
    if not founders or (track.individual and track.individuals is not None):
        return track, True
    living, oldest = timeline.simulation.living().tolist(), min(founders)
    parents, is_complete = _ancestors_on_record(timeline, living, oldest)
    if may_replay and not is_complete:
        born = int(timeline.run_log.lineage.births(np.array([oldest]))["step"][0])
        with suppress(ReplayError):  # then the record is all that can be known
            parents |= _replayed_births(timeline, oldest, born)
            is_complete = not timeline.cut or timeline.first.step < born
    shares = dict.fromkeys(founders, 1.0)
    for id in sorted(parents.keys() - shares.keys()):
        known = [each for each in parents[id] if each != NOBODY]
        if any(each in shares for each in known):
            shares[id] = sum(shares.get(each, 0.0) for each in known) / len(known)
    members = tuple(id for id in living if id in shares)
    newest = max(founders)  # ids are given out in order
    if not members or (newest > max(living) and not timeline.run_log.lineage.find(newest)):
        raise SandboxError(f"no living individual has the id {newest}, or descends from it")
    ancestry = tuple(shares[id] for id in members)
    mixed = ancestry if min(ancestry) < 1 else ()
    return replace(track, individual=None, individuals=members, ancestry=mixed), is_complete


def _ancestors_on_record(timeline: Timeline, ids: list[int], oldest: int) -> tuple[Parents, bool]:
    """Follow both parents back as far as the id `oldest`, and say if no birth was missing."""
    lineage, parents, is_complete = timeline.run_log.lineage, Parents(), True
    while wanted := [id for id in set(ids) if id > oldest and id not in parents]:
        ids = []
        births = lineage.births(np.array(wanted))[["id", "parent", "mate", "step"]]
        for id, parent, mate, step in births.tolist():
            parents[id] = parent, mate
            ids += parent, mate
            if parent == NOBODY and not step and not lineage.find(id):
                is_complete = False
    return parents, is_complete


def _replayed_births(timeline: Timeline, oldest: int, born: int) -> Parents:
    return {
        id: (parent, mate)
        for report in Replay(timeline, born).reports()
        for id, parent, mate in report.births[["id", "parent", "mate"]].tolist()
        if id > oldest
    }
