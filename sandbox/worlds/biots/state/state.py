"""The state of a Biots world, which owns the field's arrays and keeps room in them."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..model.kinds import EVERYTHING, GONE, SPECIES_COUNT
from ..model.params import BiotsParams
from ..model.words import MAX_RULES
from ..rules.order import repack
from ..rules.turn import moon_at, room_for_turn, run_turns, season_at
from ..space.field import (
    CELL,
    LIFE,
    MARK,
    QUEUE_ITEM,
    RULE,
    TALLY,
    THING,
    Field,
    Queues,
    Record,
    Rows,
)
from ..space.settings import settings_of
from .batch import Batch
from .ledger import Ledger
from .meals import Meals

# The field is repacked when its rows of things have grown by this share, and by this many.
GROWTH, LEAST_GROWTH = 0.4, 2048
PX_PER_MARK, LEAST_MARKS = 8192, 2048


@dataclass
class Announced:
    """What the event log has reported, so that nothing is reported twice."""

    established: set[int] = field(default_factory=set)  # species
    most_biots: int = 0
    latest_generation: int = 0


class BiotsState:
    def __init__(self, params: BiotsParams) -> None:
        self.announced = Announced()
        self.ledger: Ledger | None = None  # a released save has none until it next changes
        self.meals = Meals(0)
        self._params = params
        self._tally = np.zeros(1, TALLY)
        self.tally["next_id"] = 1
        marks = max(LEAST_MARKS, params.width * params.height // PX_PER_MARK)
        self.marks = np.zeros(1 << (marks - 1).bit_length(), MARK)
        self.rebuild(Batch.blank(0))

    def __getstate__(self) -> tuple[Any, ...]:
        notes = self.announced, self.ledger, self.meals
        return *notes, self._params, self._tally, self.marks, self.contents

    def __setstate__(self, kept: tuple[Any, ...]) -> None:
        self.announced, self.ledger, self.meals, self._params, tally, marks, contents = kept
        # Kernels are looked up fastest by the very dtypes that they first saw.
        self._tally, self.marks = tally.view(TALLY), marks.view(MARK)
        things, lives, rules = contents.things, contents.lives, contents.rules
        self.rebuild(Batch(things.view(THING), lives.view(LIFE), rules.view(RULE)))

    @property
    def tally(self) -> Record:
        return self._tally[0]

    def opened_ledger(self) -> Ledger:
        self.ledger = self.ledger or Ledger.begin(self.tally)
        return self.ledger

    def tallies(self) -> Rows:
        """Copy the tally into an array of one row, like those that `run` returns."""
        return self._tally.copy()

    @property
    def step(self) -> int:
        return int(self.tally["step"])

    @step.setter
    def step(self, step: int) -> None:
        self.tally["step"], self.meals = step, Meals(step)

    @property
    def biots(self) -> int:
        return int(self.tally["counts"][:SPECIES_COUNT].sum())

    @property
    def contents(self) -> Batch:
        """The rows in use, not copied. Those of kind GONE have left the field."""
        tally, arrays = self.tally, self._field
        return Batch(
            arrays.things[: tally["things"]],
            arrays.lives[: tally["lives"]],
            arrays.rules[: tally["rules"]],
        )

    def slots(self, kinds: int = EVERYTHING) -> NDArray[np.intp]:
        """The slots of the things of a set of kinds, in order of id."""
        things = self.contents.things
        slots = np.flatnonzero(kinds >> things["kind"].astype(np.int64) & 1)
        return slots[np.argsort(things["id"][slots])]

    def slot_of(self, id: int) -> int | None:
        things = self.contents.things
        found = np.flatnonzero(things["id"] == id).tolist()
        return next((slot for slot in found if things[slot]["kind"] != GONE), None)

    def field_to_read(self, params: BiotsParams) -> Field:
        """The field with the next turn's season and moon, for a kernel that only reads it."""
        settings, tally = settings_of(params), self.tallies()[0]
        tally["season"] = season_at(settings, self.step)
        tally["moon"] = moon_at(self.step)
        tally["young_allowed"] = params.population_limit
        return self._field._replace(settings=settings, tally=tally)

    def run(self, params: BiotsParams, rng: Generator, steps: int) -> Rows:
        """Take from 1 to `steps` turns, and give the tally after each. The dead keep their rows."""
        if params != self._params or self.tally["things"] >= self._repack_at:
            self._params = params
            self.rebuild(self.contents)
        tallies = np.empty(steps, TALLY)
        while not (taken := run_turns(self._field, self._queues, rng, tallies, self._repack_at)):
            self.rebuild(self.contents)
        return tallies[:taken]

    def add(self, *batches: Batch) -> None:
        """Put things on the field that already have their ids."""
        self.rebuild(Batch.joined([self.contents, *batches]))

    def rebuild(self, contents: Batch) -> None:
        """Make the field's arrays anew from these rows, with spare room. Call it after any edit."""
        settings, tally = settings_of(self._params), self.tally
        sizes = np.array([len(contents.things), len(contents.lives), len(contents.rules)])
        spare = LEAST_GROWTH * np.array([1, 1, MAX_RULES])
        things, lives, rules = 2 * sizes + np.array(room_for_turn(settings, tally)) * 5 // 4 + spare
        self._field = Field(
            settings,
            tally,
            np.empty(things, THING),
            np.empty(lives, LIFE),
            np.empty(rules, RULE),
            np.zeros(settings["columns"] * settings["rows"], CELL),
            self.marks,
        )
        self._queues = Queues(
            np.empty(things, QUEUE_ITEM),
            np.empty(things, QUEUE_ITEM),
            np.empty(things, QUEUE_ITEM),
            np.empty(settings["tile_columns"] * settings["tile_rows"], np.int32),
            np.empty(MAX_RULES, np.int8),
        )
        repack(contents.things, contents.lives, contents.rules, self._field, self._queues)
        self._repack_at = int(tally["things"] * (1 + GROWTH)) + LEAST_GROWTH
