"""The births with which a species' way of life began, in words."""

from collections.abc import Sequence

from msgspec.structs import replace

from sandbox.kit.report import Beginning, Event
from sandbox.util.text import percent

from ..model.habitats import AT_SEA, IN_AIR, ON_SHORE
from ..species.origins import BITING, GUT, Inheritance
from ..species.ways_of_life import WayOfLife

_BY_FOOD = {"prey": (BITING, GUT), "carrion": (GUT,), "canopy": ("neck",)}
_BY_HABITAT = {ON_SHORE: ("fins",), AT_SEA: ("fins",), IN_AIR: ("wings",)}
_SUBJECTS = {
    GUT: "Its gut for meat goes",
    BITING: "Its bite goes",
    "fins": "Its fins go",
    "neck": "Its long neck goes",
    "wings": "Its wings go",
}


def features_of(way: WayOfLife) -> tuple[str, ...]:
    """List the features that a way of life rests on."""
    return (*_BY_FOOD.get(way.food, ()), *_BY_HABITAT.get(way.habitat, ()))


def origin_in_words(inheritance: Inheritance) -> str:
    """Word an origin, as in "Its fins go back to a birth on turn 9,120"."""
    origin, share = inheritance.origin, inheritance.heirs / max(inheritance.members, 1)
    source = "a birth" if origin.born else "a creature that was added"
    among = f", in {percent(share)} of its members" * (share <= 0.5)
    return f"{_SUBJECTS[inheritance.feature]} back to {source} on turn {origin.step:,}{among}"


def beginning_of(inheritance: Inheritance) -> Beginning:
    return Beginning(inheritance.origin.step, inheritance.origin.id, inheritance.origin.at)


def traced(event: Event, inherited: Sequence[Inheritance]) -> Event:
    """Add to an event the latest of these origins, which completed a way of life."""
    if not inherited:
        return event
    decisive = max(inherited, key=lambda each: each.origin.id)
    rows = []
    for each in inherited:
        rows.append((f"First with its {each.feature}", "", f"turn {each.origin.step:,}"))
        rows.append(("Members that have it from that one", "", f"{each.heirs} of {each.members}"))
    return replace(
        event,
        text=f"{event.text}. {origin_in_words(decisive)}",
        evidence=(*event.evidence, *rows),
        began=beginning_of(decisive),
    )
