"""Where in each creature's ancestry its fins, neck, wings, gut for meat and bite first appeared.

Each of these is a **feature**. A young that has one takes its origin from its mother if she has it,
or else from its father. If neither has it, the young is the origin. No rule reads any of this.
"""

from collections import Counter
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from sandbox.kit.ecosystem.rules import TARGET_BITS, TERM_SHIFT
from sandbox.kit.edits import Count, Id, Place
from sandbox.kit.report import NOBODY

from ..model.causes import BY_SPLIT
from ..model.genes import CARNIVORY, FINS, NECK, WINGS
from ..model.records import PX, Rows
from ..model.words import BITE, IS_CREATURE, MAX_RULES

GUT, BITING = "gut for meat", "rule to bite"
_ORGANS = {"fins": FINS, "neck": NECK, "wings": WINGS}
FEATURES = (GUT, BITING, *_ORGANS)
_IS_BITE = np.zeros(1 << 16, np.bool_)  # by action
_IS_BITE[BITE << TERM_SHIFT | np.flatnonzero(IS_CREATURE) & TARGET_BITS] = True


class Origin(Struct, frozen=True, array_like=True, gc=False):
    """The first of a line to have a feature. One that was added by hand was not `born`."""

    id: Id
    step: Count
    at: Place
    born: bool


class Inheritance(Struct, frozen=True, array_like=True, gc=False):
    """The origin to which the most members of a species owe a feature."""

    feature: Annotated[str, Meta(pattern=f"^({'|'.join(FEATURES)})$")]
    origin: Origin
    heirs: Count
    members: Count


@dataclass
class Origins:
    threshold: int = -1  # the carnivory from which a gut is for meat
    # By feature, and by the id of each that has it: the id of its origin, or NOBODY if unknown.
    lines: dict[str, dict[int, int]] = field(default_factory=lambda: {it: {} for it in FEATURES})
    known: dict[int, Origin] = field(default_factory=dict)
    # By id: the survey since which its mother's line has been unable to breed with most of its
    # species.
    apart: dict[int, int] = field(default_factory=dict)

    def begin(self, living: Rows, threshold: int) -> None:
        """Take note of all who have each feature now, keeping the origins that are known."""
        self.threshold = threshold
        for feature, rows in self._carriers(living).items():
            line = self.lines[feature]
            self.lines[feature] = {id: line.get(id, NOBODY) for id in living["id"][rows].tolist()}

    def inherit(self, born: Rows) -> None:
        """Add some births or newcomers, which are in order of id."""
        if not len(born):
            return
        ids, parents, mates = (born[name].tolist() for name in ("id", "parent", "mate"))
        for feature, rows in self._carriers(born).items():
            line = self.lines[feature]
            for row in rows.tolist():
                if (origin := line.get(parents[row])) is None:
                    origin = line.get(mates[row])
                if origin is None:
                    origin, first = ids[row], born[row]
                    at = (int(first["x"]) / PX, int(first["y"]) / PX)
                    is_born = bool(first["operator"] >= BY_SPLIT)
                    self.known[origin] = Origin(origin, int(first["born"]), at, is_born)
                line[ids[row]] = origin
        if apart := self.apart:
            for id, parent in zip(ids, parents, strict=True):
                if parent in apart:
                    apart[id] = apart[parent]

    def set_apart(self, ids: NDArray[np.int64], step: int) -> None:
        """Record that a survey found these, and no others, apart from most of their species."""
        self.apart = {id: self.apart.get(id, step) for id in ids.tolist()}

    def take_parting(self, ids: NDArray[np.int64], step: int) -> int:
        """Return the survey by which half of a new species had come to live apart."""
        return sorted(self.apart.pop(id, step) for id in ids.tolist())[(len(ids) - 1) // 2]

    def inheritance(self, feature: str, ids: NDArray[np.int64]) -> Inheritance | None:
        """Trace a feature that most of a group have, unless its commonest origin is unknown."""
        line = self.lines[feature]
        heirs = Counter(line[id] for id in ids.tolist() if id in line)
        if 2 * heirs.total() <= len(ids):
            return None
        id = min(heirs, key=lambda each: (-heirs[each], each))
        origin = self.known.get(id)
        return None if origin is None else Inheritance(feature, origin, heirs[id], len(ids))

    def of_living(self, living: Rows) -> "Origins":
        """Copy this without the dead, who can have no more young."""
        ids = set(living["id"].tolist())

        def kept(line: dict[int, int]) -> dict[int, int]:
            return {id: line[id] for id in sorted(line.keys() & ids)}

        lines = {feature: kept(line) for feature, line in self.lines.items()}
        used = self.known.keys() & {id for line in lines.values() for id in line.values()}
        known = {id: self.known[id] for id in sorted(used)}
        return Origins(self.threshold, lines, known, kept(self.apart))

    def _carriers(self, creatures: Rows) -> dict[str, NDArray[np.intp]]:
        """Find the rows that have each feature. A bite counts only with a gut for meat."""
        genes = creatures["genes"]
        eaters = (genes[:, CARNIVORY] >= self.threshold).nonzero()[0]
        bites = _IS_BITE[creatures["rules"][eaters, 1::2]]
        bites &= np.arange(MAX_RULES) < creatures["rule_count"][eaters, None]
        organs = {name: genes[:, gene].nonzero()[0] for name, gene in _ORGANS.items()}
        return {GUT: eaters, BITING: eaters[bites.any(axis=1)], **organs}
