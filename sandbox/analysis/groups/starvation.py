"""Why a creature, or a released group, is likely to have starved."""

from ...engine.timeline import Timeline
from ...kit.ecosystem.capability import Ecosystem
from ...kit.ecosystem.causes import STARVATION
from ...kit.edits import Place, Release

MOST_GROWTH = 5  # a group with more births than this for each founder may have moved or evolved


def likely_reason(timeline: Timeline, genome: str | None, at: Place | None, where: str = "") -> str:
    """Say why a genome would starve at a place, or return "" if the world cannot tell."""
    world, simulation = timeline.world, timeline.simulation
    if genome is None or at is None or not isinstance(world, Ecosystem):
        return ""
    why = world.why_starved(simulation.state, simulation.params, genome, at)
    return why and f"Likely reason{where}: {why[0].lower()}{why[1:]}"


def reason_of_group(timeline: Timeline, name: str) -> str:
    """Say why a released group starves, from its design and place, if most of its dead did."""
    group = timeline.simulation.tracks[name]
    dead = sum(group.deaths.values())
    if 2 * group.deaths.get(STARVATION.name, 0) <= dead:
        return ""
    edits = (
        edit for each in timeline.journal[: timeline.moment.edit_groups] for edit in each.edits
    )
    releases = [edit for edit in edits if isinstance(edit, Release) and edit.track == name]
    if not releases or dead + len(group.members) > (1 + MOST_GROWTH) * releases[-1].count:
        return ""
    return likely_reason(timeline, group.design, releases[-1].at, ", where it was released")
