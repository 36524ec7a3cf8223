"""Save and load the state. Fitness is recomputed on loading."""

from typing import Annotated

import msgspec

from sandbox.errors import SandboxError, blaming
from sandbox.kit.edits import Count, OwnId
from sandbox.kit.ga.population import check_ids, check_past
from sandbox.kit.world import Saved

from .evolution import rank
from .game import fitness_of, new_table
from .genome import FORM
from .params import MAX_BALL, MAX_POPULATION, IceParams
from .state import IceState, Record, genome_of, write_genome
from .view import find_of

Ball = Annotated[int, msgspec.Meta(ge=-MAX_BALL, le=MAX_BALL)]


class SavedBoard(Saved):
    id: OwnId
    genome: str
    counted: bool = False  # among the irreducible ones found so far


class SavedFind(Saved):
    id: OwnId
    genome: str
    step: Count
    ball: Ball


class SavedIce(Saved):
    ball_value: Ball
    next_id: OwnId
    evaluations: Count
    irreducible: Count
    best_ever: SavedFind
    boards: Annotated[list[SavedBoard], msgspec.Meta(min_length=1, max_length=MAX_POPULATION)]
    first_irreducible: SavedFind | None = None


def dump(state: IceState) -> SavedIce:
    tally = state.tally
    boards = [
        SavedBoard(int(each["id"]), FORM.text(genome_of(each)), bool(each["counted"]))
        for each in state.ranked()
    ]
    best_ever = _dump_find(tally["best_ever"])
    assert best_ever is not None  # a population is never empty
    return SavedIce(
        state.ball,
        int(tally["next_id"]),
        int(tally["evaluations"]),
        int(tally["irreducible"]),
        best_ever,
        sorted(boards, key=lambda board: board.id),
        _dump_find(tally["first_irreducible"]),
    )


def load(saved: SavedIce, params: IceParams, step: int) -> IceState:
    _check(saved, params, step)
    state = IceState.empty(params.population, saved.ball_value)
    tally = state.tally
    tally["step"], tally["size"], tally["next_id"] = step, len(saved.boards), saved.next_id
    tally["evaluations"], tally["irreducible"] = saved.evaluations, saved.irreducible
    for individual, board in zip(state.individuals, saved.boards, strict=False):
        with blaming(f"board {board.id}"):
            _load_board(individual, board, saved.ball_value)
        individual["counted"] = board.counted
    _load_find(tally, "best_ever", saved.best_ever)
    if saved.first_irreducible:
        _load_find(tally, "first_irreducible", saved.first_irreducible)
    rank(state.individuals, state.ranking, tally)
    return state


def _check(saved: SavedIce, params: IceParams, step: int) -> None:
    if len(saved.boards) > params.population:
        raise SandboxError(f"boards: {len(saved.boards)} in a population of {params.population}")
    named = {"best_ever": saved.best_ever, "first_irreducible": saved.first_irreducible}
    finds = {name: find for name, find in named.items() if find}
    living = [board.id for board in saved.boards]
    check_ids("boards", living, [find.id for find in finds.values()], saved.next_id)
    check_past(step, **{name: find.step for name, find in finds.items()})
    if bool(saved.irreducible) != bool(saved.first_irreducible):
        raise SandboxError(
            "first_irreducible must be there if, and only if, irreducible is above 0"
        )


def _dump_find(record: Record) -> SavedFind | None:
    find = find_of(record)
    if find is None:
        return None
    return SavedFind(find.board.id, FORM.text(find.board.genome), find.step, find.board.ball)


def _load_find(tally: Record, name: str, find: SavedFind) -> None:
    tally[name]["step"], tally[name]["ball"] = find.step, find.ball
    with blaming(name):
        _load_board(tally[name]["individual"], find, find.ball)


def _load_board(individual: Record, board: SavedBoard | SavedFind, ball: int) -> None:
    write_genome(individual, FORM.parse(board.genome))
    individual["id"] = board.id
    individual["fitness"] = fitness_of(new_table(), individual, ball)
