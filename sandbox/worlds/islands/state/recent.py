"""What has happened lately: who has eaten what, and where creatures were killed.

No rule reads this. It is kept in whole numbers, so it is the same however a run is cut into calls.
"""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ..model.causes import KILLED
from ..model.foods import FOOD_COUNT, PREY
from ..model.records import CELL, Arrays, Rows

SPAN = 500  # turns whose meals are added up together
SPANS = 5  # that are kept, counting the one under way
KILL_TURNS, MAX_KILLS = 2_000, 20_000
# The source of a meal of prey is the number of a species. That of any other food is below zero.
SOURCES = {-1 - code: code for code in range(FOOD_COUNT) if code != PREY}


def first_turn(step: int) -> int:
    """The meals that are kept are those after this step."""
    return max(((step - 1) // SPAN - SPANS + 1) * SPAN, 0)


@dataclass
class Recent:
    # By the step at which a span begins: the energy gained, in ENERGY_PARTS, by eater and source.
    meals: dict[int, Counter[tuple[int, int]]] = field(default_factory=dict)
    # A row for each kill, in order: its turn and its cell.
    kills: NDArray[np.int64] = field(default_factory=lambda: np.empty((0, 2), np.int64))

    def record(self, arrays: Arrays, eaters: list[int], dead: Rows, step: int) -> None:
        """Add the turns that the kernel has just taken, which lie in one span and end at `step`."""
        eaten = zip(eaters, arrays.eaten.take(eaters, axis=0).tolist(), strict=True)
        gains = [
            (row[meal], eater, source) for eater, row in eaten for source, meal in SOURCES.items()
        ]
        gains += arrays.bites[: arrays.tally["bite_rows"]].tolist()
        span = (step - 1) // SPAN * SPAN
        meals = self.meals.get(span, Counter())
        for energy, eater, source in gains:
            if energy > 0:
                meals[eater, source] += energy
        if meals:
            self.meals[span] = meals
        first = first_turn(step)
        self.meals = {at: each for at, each in self.meals.items() if at >= first}

        [killed] = (dead["cause"] == KILLED).nonzero()
        if len(killed):
            cells = (
                dead["y"][killed] // CELL * arrays.constants["columns"] + dead["x"][killed] // CELL
            )
            new = np.column_stack([dead["died"][killed], cells])
            self.kills = np.concatenate([self.kills, new[np.lexsort(new.T[::-1])]])[-MAX_KILLS:]
        self.kills = self.kills[self.kills[:, 0].searchsorted(step - KILL_TURNS, "right") :]
