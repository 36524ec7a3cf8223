"""The births with which a species' way of life began, in words."""

from collections.abc import Sequence

from msgspec.structs import replace

from sandbox.kit.report import Beginning, Event
from sandbox.util.text import percent
from sandbox.util.wording import listed

from ..model.genes import GENE_NAMES
from ..model.habitats import AT_SEA, IN_AIR, ON_SHORE
from ..model.records import Record
from ..species.origins import BITING, GUT, Inheritance, Origins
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
_NEW = {  # each feature as it first shows, and its gene
    GUT: ("a gut for meat", "carnivory"),
    BITING: ("a rule to bite, and the gut for it", ""),
    "neck": ("a longer neck", "neck"),
    "fins": ("fins", "fins"),
    "wings": ("wings", "wings"),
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


def novelty_of(origins: Origins, creature: Record) -> str:
    """Say which features a creature was the first of its line to be born with, or return ""."""
    id, news = int(creature["id"]), []
    for feature, line in origins.lines.items():
        if line.get(id) == id and id in origins.known and origins.known[id].born:
            words, gene = _NEW[feature]
            value = f" ({gene} {creature['genes'][GENE_NAMES.index(gene)]})" if gene else ""
            news.append(words + value)
    return f"The first of its line with {listed(news)}" if news else ""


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
