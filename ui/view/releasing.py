"""Releasing a genome as a named group, whose descendants are counted."""

from collections.abc import Callable

from sandbox.engine.timeline import Timeline
from sandbox.kit.edits import Place, Release
from sandbox.records.groups import MAX_TRACKS
from sandbox.records.tracking import group_name

from ..session.session import Failed, Session


def release_group(
    session: Session,
    name: str,
    genome: str,
    count: int = 1,
    at: Place | None = None,
    then: Callable[[list[int]], object] | None = None,
    failed: Failed = None,
) -> None:
    """Release copies of a genome, and track their descendants under `name`.

    A name that is taken gets a number. `then` is given the new ids.
    """

    def free(timeline: Timeline) -> str | None:
        simulation = timeline.simulation
        has_room = len(simulation.tracks) < MAX_TRACKS
        return group_name(name, simulation.names_taken) if has_room else None

    def release(track: str | None) -> None:
        def released(ids: list[int]) -> None:
            session.show_status(
                f"Released {count:,} as “{track}”. The page My creatures follows them."
                if track
                else f"Released {count:,}, not counted: {MAX_TRACKS} groups are tracked already."
            )
            if then:
                then(ids)

        session.edit(Release(genome, count, at, track), then=released, failed=failed)

    session.ask(free, release, failed)
