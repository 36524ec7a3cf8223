"""The layout of the family tree: time runs across, and each living individual has a row."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ...engine.timeline import Timeline


@dataclass(frozen=True)
class Branch:
    """A living individual, or an ancestor that founded a line or at which lines split."""

    id: int
    above: int | None  # the id of the branch that it grows from
    born: int
    row: float
    alive: bool
    has_row: bool  # it is one of the living that are drawn up to the present
    label: str


@dataclass(frozen=True)
class Tree:
    branches: dict[int, Branch]  # by id, each after the one above it
    step: int
    rows: int
    living: int  # of whom `rows` are drawn

    def line_of(self, id: int | None) -> list[Branch]:
        line = []
        while id in self.branches:
            assert id is not None
            line.append(self.branches[id])
            id = line[-1].above
        return line

    def first_fork(self) -> int:
        """The step before which there is nothing to see but one line."""
        roots = [each for each in self.branches.values() if each.above is None]
        if len(roots) == 1 and not roots[0].has_row:
            below = [each for each in self.branches.values() if each.above == roots[0].id]
            if len(below) == 1:
                return below[0].born
        return min((root.born for root in roots), default=0)


def tree_of(timeline: Timeline, selection: int | None, most: int) -> Tree:
    """The tree of at most that many living individuals, including the selected one."""
    living, lineage = timeline.simulation.living(), timeline.run_log.lineage
    # Chosen by a hash of the id, so that much the same ones are drawn from one moment to the next.
    lots = living.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    lots[living == selection] = 0
    leaves = living[np.argsort(lots)[:most]]
    family, drawn, alive = lineage.family(leaves), set(leaves.tolist()), set(living.tolist())
    ids, steps = family.births["id"].tolist(), family.births["step"].tolist()
    known = set(ids)
    above = {
        id: ancestor if ancestor in known else None
        for id, ancestor in zip(ids, family.ancestors.tolist(), strict=True)
    }
    rows = _rows(above, drawn)
    branches = {}
    for id, step in zip(ids, steps, strict=True):
        individual = lineage.find(id)
        label = timeline.world.genome.label(individual.genome) if individual else ""
        branches[id] = Branch(id, above[id], step, rows[id], id in alive, id in drawn, label)
    return Tree(branches, timeline.step, len(drawn & known), len(living))


def _rows(above: dict[int, int | None], drawn: set[int]) -> dict[int, float]:
    """Give relatives adjacent rows, and put an ancestor midway between its outermost children."""
    below = defaultdict(list)
    for id, forebear in above.items():
        below[forebear].append(id)
    rows: dict[int, float] = {}
    waiting = list(below[None])
    while waiting:
        id = waiting.pop()
        if id in drawn:
            rows[id] = len(rows)
        waiting += below[id]
    for id in reversed(above):
        if id not in drawn:
            theirs = [rows[child] for child in below[id]]
            rows[id] = (min(theirs) + max(theirs)) / 2
    return rows
