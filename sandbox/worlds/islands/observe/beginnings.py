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
_NOUNS = {
    GUT: "gut for meat",
    BITING: "bite",
    "neck": "long neck",
    "fins": "fins",
    "wings": "wings",
}


def features_of(way: WayOfLife) -> tuple[str, ...]:
    """List the features that a way of life rests on."""
    return (*_BY_FOOD.get(way.food, ()), *_BY_HABITAT.get(way.habitat, ()))


def origin_in_words(inheritance: Inheritance) -> str:
    """Word an origin, as in "Its fins go back to a birth on turn 9,120"."""
    origin, share = inheritance.origin, inheritance.heirs / max(inheritance.members, 1)
    source = "a birth" if origin.born else "a creature that was added"
    noun = _NOUNS[inheritance.feature]
    subject = f"Its {noun}" if share > 0.5 else f"The {noun} of {percent(share)} of its members"
    verb = "go" if noun.endswith("s") else "goes"
    return f"{subject} {verb} back to {source} on turn {origin.step:,}"


def beginning_of(inheritance: Inheritance) -> Beginning:
    return Beginning(inheritance.origin.step, inheritance.origin.id, inheritance.origin.at)


def traced(event: Event, inherited: Sequence[Inheritance]) -> Event:
    """Add to an event the latest of these origins, which completed a way of life."""
    if not inherited:
        return event
    decisive = max(inherited, key=lambda each: each.origin.id)
    rows = []
    for each in inherited:
        first = f"First with its {_NOUNS[each.feature]}: creature {each.origin.id}"
        rows.append((first, "", f"turn {each.origin.step:,}"))
        heirs = f"{each.heirs:,} of {each.members:,}"
        rows.append(("Members that have it from that one", "", heirs))
    return replace(
        event,
        text=f"{event.text}. {origin_in_words(decisive)}",
        evidence=(*event.evidence, *rows),
        began=beginning_of(decisive),
    )
