"""Copies of the state for the window, the Inspector and scripts, with each board's knockouts."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from sandbox.kit.genome import Genomes
from sandbox.kit.report import NOBODY, Gauge, Inspection, Knockout, Population

from .game import FEWEST_PARTS, fitness_of, is_irreducible, new_table, play
from .genome import FORM, Genes, pack, text_of, unpack, without
from .params import IceParams
from .state import INDIVIDUAL, IceState, Record, genome_of, write_genome


@dataclass(frozen=True)
class Evaluation:
    """The scores of one genome, whole and without each of its genes."""

    points: int
    fitness: int
    irreducible: bool
    knockouts: tuple[int, ...]  # the fitness without each gene

    @property
    def essential(self) -> frozenset[int]:
        """The indices of the genes without which the fitness falls to 0. A dead board has none."""
        fatal = (index for index, fitness in enumerate(self.knockouts) if fitness == 0)
        return frozenset(fatal if self.fitness else ())


@lru_cache(maxsize=256)
def evaluate_genome(genes: Genes, ball: int) -> Evaluation:
    table, individual = new_table(), np.zeros(1, INDIVIDUAL)[0]

    def score(genes: Genes) -> int:
        write_genome(individual, pack(genes))
        return int(fitness_of(table, individual, ball))

    knockouts = tuple(score(without(genes, index)) for index in range(len(genes)))
    individual["fitness"] = fitness = score(genes)
    irreducible = bool(is_irreducible(table, individual, ball))
    return Evaluation(int(play(table, ball)), fitness, irreducible, knockouts)


@dataclass(frozen=True)
class Board:
    """One board, with its fitness for this value of the ball."""

    id: int
    genome: bytes
    ball: int
    fitness: int

    @classmethod
    def evaluated(cls, id: int, genome: bytes, ball: int) -> "Board":
        return cls(id, genome, ball, evaluate_genome(unpack(genome), ball).fitness)

    @cached_property
    def genes(self) -> Genes:
        return unpack(self.genome)

    @cached_property
    def evaluation(self) -> Evaluation:
        return evaluate_genome(self.genes, self.ball)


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
    evaluation, genes = board.evaluation, len(board.genes)
    essential = len(evaluation.essential)
    return Inspection(
        board.id,
        f"Board {board.id}",
        subtitle,
        (Gauge("Essential genes", essential, max(genes, 1), f"{essential} of {genes}"),),
        {
            "Fitness": f"{evaluation.fitness:,}" if evaluation.fitness else "0 (dead)",
            "Points": f"{evaluation.points:,}, with a ball worth {board.ball:,}",
            "Irreducible": "yes" if evaluation.irreducible else f"no: {why_reducible(evaluation)}",
        },
        FORM.text(board.genome),
        detail=board,
    )


def why_reducible(evaluation: Evaluation) -> str:
    """Say why a board is not irreducibly complex."""
    genes = len(evaluation.knockouts)
    if not evaluation.fitness:
        return "it is dead"
    if spare := genes - len(evaluation.essential):
        return f"{spare} of its {genes} genes can be spared"
    return f"it has fewer than {FEWEST_PARTS} genes"


def knockouts(genes: Genes, ball: int) -> list[Knockout]:
    """Score the whole genome, and then each version that lacks one gene."""
    evaluation = evaluate_genome(genes, ball)
    return [
        Knockout("whole genome", text_of(genes), evaluation.fitness),
        *(
            Knockout(str(gene), text_of(without(genes, index)), evaluation.knockouts[index])
            for index, gene in enumerate(genes)
        ),
    ]
