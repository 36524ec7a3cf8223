"""Measuring a species and its home, so that its last years can be compared with earlier ones."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from sandbox.kit.ecosystem.endings import Headcount

from ..model.genes import CARNIVORY, FUR
from ..model.habitats import DEEP_WATER
from ..model.params import IslandsParams
from ..model.records import CELL, SEA, Rows
from ..rules.space import could_enter
from ..species.sketch import habitat_of
from ..state.notes import HOME_CELLS, VISITS, Home, Visit
from ..state.state import IslandsState

BLOCK = 4  # cells each way; creatures are near a home if they share a block with one of its cells
MOST_NEIGHBOURS = 6


class Neighbourhoods:
    """How many of each species are in each block of the map, and which species eat meat."""

    def __init__(self, state: IslandsState, params: IslandsParams) -> None:
        self._state, self._params, living = state, params, state.creatures
        self._kinds = kinds = len(state.species)
        blocks = _blocks_of(state, _cells_of(state, living["x"], living["y"]))
        keys, self._counts = np.unique(blocks * kinds + living["species"], return_counts=True)
        self._places, self._species = np.divmod(keys, kinds)
        has_gut = living["genes"][:, CARNIVORY] >= params.meat_threshold
        self.eats_meat = 2 * np.bincount(living["species"], has_gut, kinds) > state.species_counts()

    def home(
        self, number: int, cells: Sequence[int], deepest: int, habitat: int, eats_meat: bool
    ) -> Home:
        """Measure some cells as they are now, for a species with such a body."""
        land, params = self._state.land.reshape(-1)[list(cells)], self._params
        near = np.isin(self._places, _blocks_of(self._state, np.array(cells)))
        counts = np.bincount(self._species[near], self._counts[near], self._kinds).astype(np.int64)
        own, counts[number] = int(counts[number]), 0
        rivals = np.flatnonzero(counts * (self.eats_meat == eats_meat))
        rivals = rivals[np.argsort(-counts[rivals], kind="stable")[:MOST_NEIGHBOURS]]
        return Home(
            _mean(100 * could_enter({"deepest": deepest, "habitat": habitat}, land)) / 100,
            params.sea_level,
            _mean(np.minimum(land["depth"], DEEP_WATER) * (land["ground"] == SEA)),
            _mean(land["warmth"]),
            _mean(land["moisture"]),
            params.growth,
            self._state.dust,
            tuple(zip(rivals.tolist(), counts[rivals].tolist(), strict=True)),
            own,
            int(counts[~self.eats_meat].sum()),
            params.rain,
        )


def headcount(state: IslandsState, number: int, members: int) -> Headcount:
    species = state.species[number]
    return Headcount(state.step, members, sum(species.lived), dict(species.deaths))


def visit(state: IslandsState, params: IslandsParams, members: dict[int, NDArray[np.intp]]) -> None:
    """Add a visit to each of these species. Their rows are in order of key, which is random."""
    if not members:
        return
    living, around = state.creatures, Neighbourhoods(state, params)
    for number, rows in members.items():
        sample, count = rows[:HOME_CELLS], headcount(state, number, len(rows))
        cells = tuple(_cells_of(state, living["x"][sample], living["y"][sample]).tolist())
        deepest = int(np.sort(living["deepest"][rows])[len(rows) // 2])
        body = deepest, habitat_of(living, rows), bool(around.eats_meat[number])
        home, fur = around.home(number, cells, *body), _mean(living["genes"][rows, FUR])
        new = Visit(count.step, count.members, count.lived, count.deaths, cells, fur, *body, home)
        earlier = [each for each in state.notes.visits.get(number, ()) if each.step < new.step]
        state.notes.visits[number] = [*earlier, new][-VISITS:]


def count_newcomers(state: IslandsState, params: IslandsParams, released: Rows) -> None:
    """Add to each resident species' last visit the rivals that were just released in its home.

    A swarm may have starved or been eaten by the next visit, which would then show no sign of it.
    """
    blocks = _blocks_of(state, _cells_of(state, released["x"], released["y"]))
    eats_meat = released["genes"][:, CARNIVORY] >= params.meat_threshold
    for number, (*earlier, last) in state.notes.visits.items():
        are_rivals = (released["species"] != number) & (eats_meat == last.eats_meat)
        if state.species[number].born < state.step and are_rivals.any():
            are_near = np.isin(blocks, _blocks_of(state, np.array(last.cells)))
            counts = Counter(released["species"][are_rivals & are_near].tolist())
            counts.update(dict(last.newcomers))
            newcomers = tuple(counts.most_common(MOST_NEIGHBOURS))
            state.notes.visits[number] = [*earlier, replace(last, newcomers=newcomers)]


def _blocks_of(state: IslandsState, cells: NDArray[np.int64]) -> NDArray[np.int64]:
    width = state.land.shape[1]
    rows, columns = np.divmod(cells, width)
    return np.asarray(rows // BLOCK * width + columns // BLOCK)


def _cells_of(state: IslandsState, x: Rows, y: Rows) -> NDArray[np.int64]:
    return np.asarray(y.astype(np.int64) // CELL * state.land.shape[1] + x.astype(np.int64) // CELL)


def _mean(values: NDArray[np.generic]) -> float:
    """Take a mean to one decimal place. Whole numbers add up alike on every machine."""
    tenths = np.rint(10 * values.astype(np.float64)).astype(np.int64)
    return round(int(tenths.sum()) / len(values)) / 10
