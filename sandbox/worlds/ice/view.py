"""Copies of the state for the window, the Inspector and tables."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sandbox.genome import Genomes
from sandbox.report import NOBODY, Gauge, Inspection, Population, Report

from .evolution import BALL_COLUMN
from .game import FEWEST_PARTS
from .genome import FORM, Genes, unpack
from .params import IceParams
from .state import IceState, Record, genome_of
from .verdict import Verdict, judge


@dataclass(frozen=True)
class Board:
    """One individual, and its fitness with a ball of that value."""

    id: int
    genome: bytes
    ball: int
    fitness: int

    @classmethod
    def judged(cls, id: int, genome: bytes, ball: int) -> "Board":
        return cls(id, genome, ball, judge(unpack(genome), ball).fitness)

    @cached_property
    def genes(self) -> Genes:
        return unpack(self.genome)

    @cached_property
    def verdict(self) -> Verdict:
        return judge(self.genes, self.ball)


@dataclass(frozen=True)
class Find:
    step: int
    board: Board


@dataclass(frozen=True)
class IceView:
    step: int
    params: IceParams
    ball: int
    boards: tuple[Board, ...]  # best first
    best_ever: Find | None
    first_irreducible: Find | None


def board_of(individual: Record, ball: int) -> Board:
    return Board(int(individual["id"]), genome_of(individual), ball, int(individual["fitness"]))


def boards_of(state: IceState) -> tuple[Board, ...]:
    ball = state.ball
    return tuple(board_of(individual, ball) for individual in state.ranked())


def find_of(find: Record) -> Find | None:
    if find["individual"]["id"] == NOBODY:
        return None
    return Find(int(find["step"]), board_of(find["individual"], int(find["ball"])))


def view(state: IceState, params: IceParams) -> IceView:
    finds = (find_of(state.tally[name]) for name in ("best_ever", "first_irreducible"))
    return IceView(state.step, params, state.ball, boards_of(state), *finds)


def population(state: IceState) -> Population:
    boards = sorted(boards_of(state), key=lambda board: board.id)
    return Population(
        np.array([board.id for board in boards], np.int64),
        Genomes.of(board.genome for board in boards),
        {
            "fitness": np.array([board.fitness for board in boards], np.int64),
            "genes": np.array([len(board.genes) for board in boards], np.int64),
        },
    )


def inspect(state: IceState, id: int) -> Inspection | None:
    place = state.rank_of(id)
    if place is None:
        return None
    board = board_of(state.individuals[state.ranking[place]], state.ball)
    return describe(board, f"Rank {place + 1} of {len(state.slots)}")


def describe(board: Board, subtitle: str) -> Inspection:
    verdict, genes = board.verdict, len(board.genes)
    essential = len(verdict.essential)
    return Inspection(
        board.id,
        f"Board {board.id}",
        subtitle,
        (Gauge("Essential genes", essential, max(genes, 1), f"{essential} of {genes}"),),
        {
            "Fitness": f"{verdict.fitness:,}" if verdict.fitness else "0 (dead)",
            "Points": f"{verdict.points:,}, with a ball worth {board.ball:,}",
            "Irreducible": "yes" if verdict.irreducible else f"no: {why_reducible(verdict)}",
        },
        FORM.text(board.genome),
        detail=board,
    )


def why_reducible(verdict: Verdict) -> str:
    """Which of the three conditions a board that is not irreducibly complex fails."""
    genes = len(verdict.knockouts)
    if not verdict.fitness:
        return "it is dead"
    if spare := genes - len(verdict.essential):
        return f"{spare} of its {genes} genes can be spared"
    return f"it has fewer than {FEWEST_PARTS} genes"


def obituary(before: IceState, since: Report | None = None) -> Callable[[int], Inspection | None]:
    """A report's `last_record`: for those alive `before`, or born in the generations `since`."""
    report = since or Report()

    def last_record(id: int) -> Inspection | None:
        place = before.rank_of(id)
        born = np.flatnonzero(report.births["id"] == id)
        if place is not None:
            genome = genome_of(before.ranked()[place])
        elif len(born):
            genome = report.genomes[int(born[0])]
        else:
            return None
        # One that leaves in a generation was last scored in the generation before.
        died = report.deaths["step"][report.deaths["id"] == id]
        row = int(died[0]) - before.step - 2 if len(died) else -1
        ball = int(report.metrics[row, BALL_COLUMN]) if row >= 0 else before.ball
        return describe(Board.judged(id, genome, ball), "No longer in the population")

    return last_record
