"""The first times of an Islands run, and how much each of its events matters."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from sandbox.kit.ecosystem.capability import MATTERS
from sandbox.kit.report import Event

from ..model.diets import eaten_by_diet
from ..model.foods import HUNTER, SCAVENGER
from ..model.params import IslandsParams
from ..species.abundance import mean_counts
from ..species.survey import EXTINCTION, MERGER, NEW_SPECIES, diet_of, event_at, members_of
from ..state.state import IslandsState

FIRST_KILL, END_OF_LIFE, LIMIT = "first kill", "all dead", "limit"
FIRST_HUNTERS, FIRST_SCAVENGERS, SETTLED = "first hunters", "first scavengers", "island settled"
WEIGHTS = {
    END_OF_LIFE: 1.0,
    FIRST_HUNTERS: 0.95,
    FIRST_KILL: 0.9,
    LIMIT: 0.9,
    FIRST_SCAVENGERS: 0.75,
    SETTLED: 0.4,
    MERGER: 0.1,
}
EVENT_KINDS = (NEW_SPECIES, EXTINCTION, *WEIGHTS)
ESTABLISHED = 15  # creatures that make a diet or a settlement more than an accident
MAJOR_SETTLEMENTS = 2  # the first islands to be settled matter
MAJOR_SHARE = 0.3  # a species matters if it was ever this share of all the living
MAJOR_HUNTER_SHARE = 0.1  # hunters are always few

_DIETS = (
    (
        SCAVENGER,
        FIRST_SCAVENGERS,
        "The first species of scavenger: {} eats more carrion than plants",
    ),
    (HUNTER, FIRST_HUNTERS, "The first species of hunter: {} lives mostly on living prey"),
)


def firsts(state: IslandsState, params: IslandsParams) -> dict[str, Event]:
    """Looked for only at surveys."""
    if state.step % params.survey_every:
        return {}
    return dict(_diets(state)) | dict(_settlements(state, params))


def _diets(state: IslandsState) -> Iterator[tuple[str, Event]]:
    for number, rows in members_of(state.creatures).items():
        species, own_diet = state.species[number], diet_of(state.creatures, rows)
        for diet, kind, text in _DIETS:
            if own_diet == diet and len(rows) >= ESTABLISHED:
                example = state.creatures[
                    rows[eaten_by_diet(state.creatures["ate"][rows])[:, diet].argmax()]
                ]
                yield kind, event_at(example, state.step, kind, text.format(species.name))


def _settlements(state: IslandsState, params: IslandsParams) -> Iterator[tuple[str, Event]]:
    by_age = np.argsort(state.creatures["id"])
    homes = state.geography_at(params).island_names(state.creatures)[by_age]
    names, islands = np.unique(homes, return_inverse=True)
    species = state.creatures["species"][by_age]
    for island in np.flatnonzero(np.bincount(islands) >= ESTABLISHED):
        here, name = np.flatnonzero(islands == island), names[island]
        commonest = int(np.bincount(species[here]).argmax())
        members = here[species[here] == commonest]
        if len(members) >= ESTABLISHED:
            eldest = state.creatures[by_age[members[0]]]
            text = f"{state.species[commonest].name} is established on the island of {name}"
            yield f"settled {name}", event_at(eldest, state.step, SETTLED, text)


def weigh(state: IslandsState, events: Sequence[Event]) -> list[float]:
    """A split or an extinction matters by how common its species has been.

    So does each new origin of hunting.
    """
    tree, steps = state.species.outlines, {event.step for event in events}
    peaks, greatest = _peaks(state)
    by_step: dict[tuple[str, int | None], list[tuple[str, float]]] = {}
    first_split = min((each.born for each in tree if each.parent is not None), default=0)
    for number in [at for at, each in enumerate(tree) if each.born in steps or each.died in steps]:
        species, peak, most = tree[number], float(peaks[number]), greatest[number]
        size = peak / (MAJOR_HUNTER_SHARE if species.diet == HUNTER else MAJOR_SHARE)
        weight = MATTERS * size if size < 1 else MATTERS + 0.2 * peak
        by_step.setdefault((EXTINCTION, species.died), []).append((species.name, weight))
        if species.parent is not None:
            took_to_hunting = species.diet == HUNTER != tree[species.parent].diet
            if species.born == first_split or (took_to_hunting and most >= ESTABLISHED):
                weight = 0.8
            by_step.setdefault((NEW_SPECIES, species.born), []).append((species.name, weight))

    first_settled = [event for event in events if event.kind == SETTLED][:MAJOR_SETTLEMENTS]

    def weight_of(event: Event) -> float:
        if event in first_settled:
            return 0.6
        then = by_step.get((event.kind, event.step), [])
        named = [each for each in then if event.text.startswith(each[0])]  # unless renamed since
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
