"""Who has eaten what lately. It is no part of the digest, so a save keeps it among its notes."""

from dataclasses import dataclass, field
from typing import Annotated

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from sandbox.kit.edits import Count, Id
from sandbox.kit.world import Saved

from ..model.kinds import MEAT, SPECIES_COUNT
from ..model.meals import EGGS_OF, KILLS_OF, SOURCE_COUNT
from ..space.field import Record, Rows

SPAN = 250  # turns whose meals are added up together
SPANS = 5  # that are kept, counting the one under way

_Eater = Annotated[int, Meta(ge=0, lt=SPECIES_COUNT)]
_Source = Annotated[int, Meta(ge=0, lt=SOURCE_COUNT)]
_Flesh = Annotated[int, Meta(ge=KILLS_OF, lt=EGGS_OF)]


@dataclass
class Meals:
    since: int  # the step after which the meals that are kept were eaten
    # By the step at which a span begins: the energy gained, by eater and source.
    spans: dict[int, NDArray[np.int64]] = field(default_factory=dict)

    def record(self, before: Record, tallies: Rows) -> None:
        """Add the turns that followed the tally `before`, and forget the oldest spans."""
        start, end, eaten = int(before["step"]), int(tallies["step"][-1]), before["meals"]
        for span in range(start // SPAN * SPAN, end, SPAN):
            later = tallies["meals"][min(span + SPAN, end) - start - 1]
            self.spans[span], eaten = self.spans.get(span, 0) + later - eaten, later
        self.since = max(self.since, ((end - 1) // SPAN - SPANS + 1) * SPAN)
        self.spans = {at: each for at, each in self.spans.items() if at + SPAN > self.since}

    def total(self) -> NDArray[np.int64]:
        return sum(self.spans.values(), _no_meals())


class SavedMeals(Saved):
    since: Count
    # The step at which a span begins, an eater, a source and the energy.
    eaten: Annotated[
        list[tuple[Count, _Eater, _Source, Count]],
        Meta(max_length=SPANS * SPECIES_COUNT * SOURCE_COUNT),
    ] = []
    meat: list[tuple[Id, _Flesh]] = []  # the source of each piece on the ground


def dump_meals(meals: Meals, things: Rows) -> SavedMeals:
    eaten = [
        (span, eater, source, int(table[eater, source]))
        for span, table in sorted(meals.spans.items())
        for eater, source in np.argwhere(table).tolist()
    ]
    meat = things[(things["kind"] == MEAT) & (things["heading"] > 0)]
    return SavedMeals(meals.since, eaten, sorted(meat[["id", "heading"]].tolist()))


def load_meals(saved: SavedMeals, things: Rows) -> Meals:
    """Rebuild the record, and give the meat among `things` its sources again."""
    meals, sources = Meals(saved.since), dict(saved.meat)
    for span, eater, source, energy in saved.eaten:
        meals.spans.setdefault(span, _no_meals())[eater, source] = energy
    rows = np.flatnonzero(things["kind"] == MEAT)
    things["heading"][rows] = [sources.get(id, 0) for id in things["id"][rows].tolist()]
    return meals


def _no_meals() -> NDArray[np.int64]:
    return np.zeros((SPECIES_COUNT, SOURCE_COUNT), np.int64)
