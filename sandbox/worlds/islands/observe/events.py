"""The first times of an Islands run, and how much each of its events matters."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from sandbox.kit.ecosystem.capability import MATTERS
from sandbox.kit.report import Event
from sandbox.util.text import percent

from ..model.diets import eaten_by_diet
from ..model.foods import HUNTER, LEAVES, PREY, SCAVENGER, SEAWEED
from ..model.habitats import AT_SEA, IN_AIR, ON_SHORE
from ..model.params import IslandsParams
from ..model.records import Rows
from ..species.abundance import mean_counts
from ..species.origins import BITING, GUT
from ..species.survey import (
    EXTINCTION,
    MERGER,
    NEW_SPECIES,
    diet_of,
    diet_shares,
    event_at,
    members_of,
)
from ..species.ways_of_life import WayOfLife
from ..state.state import IslandsState
from .beginnings import traced

FIRST_KILL, END_OF_LIFE, LIMIT = "first kill", "all dead", "limit"
FIRST_HUNTERS, FIRST_SCAVENGERS, SETTLED = "first hunters", "first scavengers", "island settled"
FIRST_WADERS, FIRST_SWIMMERS = "first waders", "first swimmers"
FIRST_BROWSERS, FIRST_FLIERS = "first browsers", "first fliers"
FIRST_SEA_HUNTERS, FIRST_AIR_HUNTERS = "first sea hunters", "first air hunters"
RETURN = "way of life regained"
WEIGHTS = {
    END_OF_LIFE: 1.0,
    FIRST_SWIMMERS: 0.95,
    FIRST_FLIERS: 0.95,
    FIRST_BROWSERS: 0.9,
    FIRST_SEA_HUNTERS: 0.9,
    FIRST_AIR_HUNTERS: 0.9,
    FIRST_WADERS: 0.85,
    FIRST_HUNTERS: 0.95,
    FIRST_KILL: 0.9,
    LIMIT: 0.9,
    RETURN: 0.8,
    FIRST_SCAVENGERS: 0.75,
    SETTLED: 0.4,
    MERGER: 0.1,
}
EVENT_KINDS = (NEW_SPECIES, EXTINCTION, *WEIGHTS)
DESIGNED = 0.95  # the weight of a designed species' end, and of each split from it
ESTABLISHED = 15  # creatures that make a diet or a settlement more than an accident
WADING = 0.1  # of its energy from seaweed, which shows that a species with fins uses them
MAJOR_SETTLEMENTS = 2  # the first islands to be settled matter
MAJOR_SHARE = 0.3  # a species matters if it was ever this share of all the living
MAJOR_HUNTER_SHARE = 0.1  # hunters are always few

_DIETS = (
    (
        SCAVENGER,
        FIRST_SCAVENGERS,
        # It may still hunt, or have been told of as a hunter, so the text gives all that it eats.
        "The first species to rely on carrion: {name} now gets {carrion} of its energy from "
        "carrion, {prey} from living prey and {plants} from plants",
    ),
    (HUNTER, FIRST_HUNTERS, "The first species of hunter: {name} lives mostly on living prey"),
)
_HUNTERS_OF = {
    AT_SEA: (FIRST_SEA_HUNTERS, "The first hunter of the sea: {} swims, and lives mostly on prey"),
    IN_AIR: (
        FIRST_AIR_HUNTERS,
        "The first hunter of the air: {} can fly, and lives mostly on prey",
    ),
}
_NEEDS = {
    FIRST_SCAVENGERS: (GUT,),
    FIRST_HUNTERS: (GUT, BITING),
    FIRST_WADERS: ("fins",),
    FIRST_SWIMMERS: ("fins",),
    FIRST_BROWSERS: ("neck",),
    FIRST_FLIERS: ("wings",),
    FIRST_SEA_HUNTERS: (GUT, BITING, "fins"),
    FIRST_AIR_HUNTERS: (GUT, BITING, "wings"),
}
_BY_FOOD = {"carrion": FIRST_SCAVENGERS, "prey": FIRST_HUNTERS, "canopy": FIRST_BROWSERS}
_BY_HABITAT = {ON_SHORE: FIRST_WADERS, AT_SEA: FIRST_SWIMMERS, IN_AIR: FIRST_FLIERS}


def firsts(state: IslandsState, params: IslandsParams) -> dict[str, Event]:
    """Looked for only at surveys."""
    if state.step % params.survey_every:
        return {}
    ways = _ways_of_life(state) if params.innovations else ()
    return dict(_diets(state)) | dict(ways)


def kinds_of(way: WayOfLife) -> list[str]:
    """List the first times that a species with this way of life could be told of in."""
    kinds = [_BY_FOOD.get(way.food), _BY_HABITAT.get(way.habitat)]
    if way.food == "prey" and way.habitat in _HUNTERS_OF:
        kinds.append(_HUNTERS_OF[way.habitat][0])
    return list(filter(None, kinds))


def shown_now(state: IslandsState, kind: str) -> Event | None:
    """Return the event that would tell of a way of life as a first, if a species shows it now."""
    return (dict(_diets(state)) | dict(_ways_of_life(state))).get(kind)


def return_of(state: IslandsState, kind: str, lost: int, year: int) -> Event | None:
    """Tell of a way of life that was `lost` on that turn, if a species now shows it again."""
    if (first := shown_now(state, kind)) is None:
        return None
    who, proof = kind.removeprefix("first ").capitalize(), first.text.partition(": ")[2]
    proof = proof.replace("their leaves", "the leaves of trees")
    text = f"{who} are back, after they were lost by turn {lost:,}: {proof}"
    if first.began and first.began.step < lost - year:
        text += ", long before that loss"
    return replace(first, kind=RETURN, text=text)


def _diets(state: IslandsState) -> Iterator[tuple[str, Event]]:
    for number, rows in members_of(state.creatures).items():
        species, own_diet = state.species[number], diet_of(state.creatures, rows)
        for diet, kind, text in _DIETS:
            if own_diet == diet and len(rows) >= ESTABLISHED:
                example = state.creatures[
                    rows[eaten_by_diet(state.creatures["ate"][rows])[:, diet].argmax()]
                ]
                plants, carrion, prey = map(percent, diet_shares(state.creatures, rows))
                told = text.format(name=species.name, plants=plants, carrion=carrion, prey=prey)
                event = event_at(example, state.step, kind, told, species.name)
                yield kind, _traced(state, event, number)


def _ways_of_life(state: IslandsState) -> Iterator[tuple[str, Event]]:
    """The largest species comes last, so that it is the one to be told of."""
    members = sorted(members_of(state.creatures).items(), key=lambda each: len(each[1]))
    for number, rows in members:
        name = state.species[number].name
        for kind, text, example in _shown_by(name, state.creatures, rows):
            event = event_at(state.creatures[example], state.step, kind, text, name)
            yield kind, _traced(state, event, number)


def _traced(state: IslandsState, event: Event, number: int) -> Event:
    inherited = state.notes.biography(number).inherited
    return traced(event, [each for each in inherited if each.feature in _NEEDS[event.kind]])


def _shown_by(name: str, creatures: Rows, rows: NDArray[np.intp]) -> Iterator[tuple[str, str, int]]:
    """List what a species does in the sea, the trees or the air: a kind, a text and a row.

    The row is that of the member that shows it best. Most members must have the body for it.
    """
    if len(rows) < ESTABLISHED:
        return
    way, eaten = WayOfLife.of_members(creatures, rows), creatures["ate"][rows].sum(axis=0)
    shares = eaten / max(eaten.sum(), 1)

    def has_eaten_most(food: int, among: NDArray[np.intp]) -> int:
        return int(among[creatures["ate"][among, food].argmax()])

    if way.food == "canopy":
        text = f"{name} gets {percent(shares[LEAVES])} of its energy from their leaves"
        yield (
            FIRST_BROWSERS,
            f"The first to feed in the trees: {text}",
            has_eaten_most(LEAVES, rows),
        )
    typical = rows[creatures["habitat"][rows] == way.habitat]
    if len(typical) < ESTABLISHED or 2 * len(typical) <= len(rows):
        return
    if way.habitat == ON_SHORE and shares[SEAWEED] >= WADING:
        text = f"{name} has fins, and gets {percent(shares[SEAWEED])} of its energy from seaweed"
        yield FIRST_WADERS, f"The first to wade: {text}", has_eaten_most(SEAWEED, typical)
    elif way.habitat == AT_SEA:
        text = f"The first to take to the sea: most members of {name} can live only in the water"
        yield FIRST_SWIMMERS, text, int(typical[creatures["ate"][typical].sum(axis=1).argmax()])
    elif way.habitat == IN_AIR:
        text = f"The first to take to the air: most members of {name} can fly"
        best = np.lexsort((creatures["lift"][typical], creatures["aloft"][typical]))[-1]
        yield FIRST_FLIERS, text, int(typical[best])
    if way.food == "prey" and way.habitat in _HUNTERS_OF:
        kind, text = _HUNTERS_OF[way.habitat]
        yield kind, text.format(name), has_eaten_most(PREY, typical)


def weigh(state: IslandsState, events: Sequence[Event]) -> list[float]:
    """A split or an extinction matters by how common its species has been.

    So does each new origin of hunting, and all that befalls a species that the user designed.
    """
    tree, steps = state.species.outlines, {event.step for event in events}
    peaks, greatest = _peaks(state)
    by_step: dict[tuple[str, int | None], list[tuple[str, float]]] = {}
    splits = (each.born for each in tree if each.parent is not None and not each.designed)
    first_split = min(splits, default=0)
    for number in [at for at, each in enumerate(tree) if each.born in steps or each.died in steps]:
        species, peak, most = tree[number], float(peaks[number]), greatest[number]
        size = peak / (MAJOR_HUNTER_SHARE if species.diet == HUNTER else MAJOR_SHARE)
        weight = MATTERS * size if size < 1 else MATTERS + 0.2 * peak
        end = (EXTINCTION if species.merged_into is None else MERGER, species.died)
        if species.designed or end[0] == EXTINCTION:
            ending = species.name, DESIGNED if species.designed else weight
            by_step.setdefault(end, []).append(ending)
        if species.parent is not None and not species.designed:
            took_to_hunting = species.diet == HUNTER != tree[species.parent].diet
            if species.born == first_split or (took_to_hunting and most >= ESTABLISHED):
                weight = 0.8
            if tree[species.parent].designed:
                weight = DESIGNED
            by_step.setdefault((NEW_SPECIES, species.born), []).append((species.name, weight))

    first_settled = [event for event in events if event.kind == SETTLED][:MAJOR_SETTLEMENTS]

    def weight_of(event: Event) -> float:
        if event in first_settled:
            return 0.6
        then = by_step.get((event.kind, event.step), [])
        named = [each for each in then if each[0] == event.species]  # unless renamed since
        named = named or [each for each in then if event.text.startswith(each[0])]
        return max((weight for _, weight in named or then), default=WEIGHTS.get(event.kind, 0))

    return [weight_of(event) for event in events]


def _peaks(state: IslandsState) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each species' greatest share of the living, and its greatest count."""
    _, species, periods, means = mean_counts(state.species, state.step)
    counts = state.species_counts().astype(float)
    shares = counts / max(counts.sum(), 1)
    np.maximum.at(shares, species, means / np.maximum(np.bincount(periods, means), 1)[periods])
    np.maximum.at(counts, species, means)
    return shares, counts
