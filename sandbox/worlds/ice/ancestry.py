"""A board's ancestors: what each changed, and its score with the ball's value at its birth."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import takewhile

from sandbox.kit.report import EDITED, FOUNDER, RELEASED
from sandbox.records.lineage import Individual

from .genome import Genes, unpack
from .state import CROSSOVER, OPERATORS
from .view import Board

_ORIGINS = {FOUNDER: "A founder of the run.", RELEASED: "Released by hand."}
MOST_NAMED = 2  # the most genes that a description lists one by one


@dataclass(frozen=True)
class Change:
    """The difference between two genomes, gene by gene."""

    before: Genes
    after: Genes
    sources: tuple[int | None, ...]  # for each gene after, its index before; None if it is new

    @classmethod
    def between(cls, before: Genes, after: Genes) -> "Change":
        """Compare two genomes. Their common ends are matched first, so one mutation is one gene."""
        head = _common(before, after)
        tail = _common(before[head:][::-1], after[head:][::-1])
        old, new = before[head : len(before) - tail], after[head : len(after) - tail]
        middle: list[int | None] = [None] * len(new)
        for first, start, size in SequenceMatcher(None, old, new, False).get_matching_blocks():
            middle[start : start + size] = range(head + first, head + first + size)
        if len(old) == len(new) == 1:
            middle = [head]
        return cls(before, after, (*range(head), *middle, *range(len(before) - tail, len(before))))

    @property
    def lost(self) -> list[int]:
        """The indices in `before` of the genes that were lost."""
        return sorted(set(range(len(self.before))).difference(self.sources))

    @property
    def fresh(self) -> list[int]:
        """The indices in `after` of the genes that are new or altered."""
        return [
            index
            for index, source in enumerate(self.sources)
            if source is None or self.before[source] != self.after[index]
        ]

    def __str__(self) -> str:
        clauses = [
            f"{self.before[source]} becomes {self.after[index]}"
            for index in self.fresh
            if (source := self.sources[index]) is not None
        ]
        gained = (
            gene for gene, source in zip(self.after, self.sources, strict=True) if source is None
        )
        for verb, genes in (
            ("loses", tuple(self.before[index] for index in self.lost)),
            ("gains", tuple(gained)),
        ):
            if len(genes) > MOST_NAMED:
                clauses.append(f"{verb} {len(genes)} genes")
            elif genes:
                clauses.append(f"{verb} {' and '.join(map(str, genes))}")
        return "; ".join(clauses) or "no gene changes"


def _common(one: Genes, other: Genes) -> int:
    return sum(takewhile(bool, (a == b for a, b in zip(one, other, strict=False))))


@dataclass(frozen=True)
class Ancestor:
    board: Board
    step: int
    change: Change  # from the one before it
    description: str
    essential: frozenset[int]


def ancestors_of(board: Board, step: int, line: Sequence[Individual]) -> list[Ancestor]:
    """Describe each ancestor in `line`, founder first, and end with `board` as it was at `step`."""
    ancestors: list[Ancestor] = []

    def add(board: Board, step: int, change: Change, description: str) -> None:
        ancestors.append(Ancestor(board, step, change, description, board.evaluation.essential))

    for each in line:
        genes = unpack(each.genome)
        change = Change.between(ancestors[-1].board.genes if ancestors else genes, genes)
        born = Board.evaluated(each.id, each.genome, int(each.note))
        add(born, each.step, change, _description(each, change))
    same = Change.between(board.genes, board.genes)
    if not ancestors:
        add(board, step, same, "Its ancestors are not on record.")
    elif (ball := ancestors[-1].board.ball) != board.ball:
        description = f"The same board. The ball has gone from {ball:,} to {board.ball:,}."
        add(board, step, same, description)
    return ancestors


def _description(individual: Individual, change: Change) -> str:
    if individual.operator in _ORIGINS:
        return _ORIGINS[individual.operator]
    if individual.after_gap:
        how = "Over several births, left out here"
    elif individual.operator == CROSSOVER:
        how = f"Crossover with board {individual.mate}"
    elif individual.operator == EDITED:
        how = "Edited by hand"
    else:
        how = OPERATORS[individual.operator].capitalize()
    return f"{how}: {change}."
