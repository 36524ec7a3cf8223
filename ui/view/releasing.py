"""Releasing a genome as a named group, whose descendants are counted."""

from collections.abc import Callable

from sandbox.engine.timeline import Timeline
from sandbox.kit.ecosystem.field_guide import HasFieldGuide
from sandbox.kit.edits import Place, Release
from sandbox.kit.world import AnyWorld
from sandbox.records.groups import MAX_TRACKS
from sandbox.records.tracking import group_name

from ..session.session import Failed, Session


def species_name(world: AnyWorld, name: str) -> str | None:
    """The name that a release gives to its species, or None in a world that does not name them."""
    return group_name(name, frozenset()) if isinstance(world, HasFieldGuide) else None


def release_group(
    session: Session,
    name: str,
    genome: str,
    count: int = 1,
    at: Place | None = None,
    then: Callable[[list[int]], object] | None = None,
    failed: Failed = None,
    hue: int | None = None,
) -> None:
    """Release copies of a genome, and track their descendants under `name`.

    Where species have names, it is theirs too. A name that is taken gets a number. `then` is given
    the new ids.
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

        edit = Release(genome, count, at, track, species_name(session.world, name), hue)
        session.edit(edit, then=released, failed=failed)

    session.ask(free, release, failed)
