"""The genetic algorithm: its stages, and the loop that runs them."""

from typing import cast

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sandbox.compiler.decorators import kernel
from sandbox.kit.draws import below, chance
from sandbox.kit.report import NOBODY
from sandbox.kit.report_buffer import ReportBuffer, log_birth, log_death, next_row

from .breeding import append_genes, cross, mutate
from .game import fitness_of, is_irreducible
from .genome import MAX_GENES, PACKED_GENE
from .metrics import write_row
from .params import Config
from .state import OUTRANKED, SCORED_NOTHING, UNLUCKY, Individuals, Ranking, Record

MAX_GENOME_BYTES = MAX_GENES * PACKED_GENE.itemsize
# numba would compile `evaluate` a second time for a literal 0.
_FIRST_PLACE = cast(int, np.int64(0))


@kernel
def evolve(
    individuals: Individuals,
    ranking: Ranking,
    tally: Record,
    config: Config,
    table: Record,
    conceptions: NDArray[np.void],
    buffer: ReportBuffer,
    rng: Generator,
) -> None:
    """Run generations until the buffer is full, or the first irreducible individual is found."""
    none_yet = tally["irreducible"] == 0
    fitnesses = np.empty(len(ranking), np.int64)
    gene_room = len(buffer.genes) - len(ranking) * MAX_GENOME_BYTES
    for _ in range(len(buffer.metrics)):
        tally["step"] += 1
        survivors = select(individuals, ranking, tally, config, rng)
        _log_leavers(buffer, individuals, ranking, tally, config, survivors)
        breed(individuals, ranking, tally, config, survivors, conceptions, rng)
        _log_children(buffer, individuals, ranking, tally, survivors, conceptions)
        evaluate(individuals, ranking, tally, config, table, survivors)
        if lower_ball(individuals, tally, config):
            evaluate(individuals, ranking, tally, config, table, _FIRST_PLACE)
        rank(individuals, ranking, tally)
        write_row(next_row(buffer), individuals, ranking, tally, fitnesses)
        if (none_yet and tally["irreducible"]) or buffer.used[0]["genes"] > gene_room:
            break


@kernel
def select(
    individuals: Individuals, ranking: Ranking, tally: Record, config: Config, rng: Generator
) -> int:
    """Return how many of the best survive. Boards with fitness 0 survive only if all have it."""
    survivors = min(config.survivors, tally["size"])
    if not config.selection:
        for place in range(survivors):
            lucky = place + below(rng, tally["size"] - place)
            ranking[place], ranking[lucky] = ranking[lucky], ranking[place]
    elif individuals[ranking[0]]["fitness"] > 0:
        while individuals[ranking[survivors - 1]]["fitness"] == 0:
            survivors -= 1
    return survivors


@kernel
def breed(
    individuals: Individuals,
    ranking: Ranking,
    tally: Record,
    config: Config,
    survivors: int,
    conceptions: NDArray[np.void],
    rng: Generator,
) -> None:
    """Fill each place after the survivors with a child, and record in `conceptions` its origin."""
    for place in range(survivors, len(ranking)):
        child, made = individuals[ranking[place]], conceptions[place]
        chosen = below(rng, survivors)
        parent = individuals[ranking[chosen]]
        made["parent"], made["mate"] = parent["id"], NOBODY
        if survivors > 1 and chance(rng, config.crossover_rate):
            other = below(rng, survivors - 1)
            mate = individuals[ranking[other + (other >= chosen)]]
            made["mate"] = mate["id"]
            cross(child, parent, mate, made, rng)
        else:
            mutate(child, parent, made, config, rng)
        child["id"], child["counted"] = tally["next_id"], False
        tally["next_id"] += 1
    tally["size"] = len(ranking)


@kernel
def evaluate(
    individuals: Individuals,
    ranking: Ranking,
    tally: Record,
    config: Config,
    table: Record,
    first: int,
) -> None:
    """Score everyone from place `first` on, and count those newly found irreducible."""
    ball = tally["ball"]
    for place in range(first, tally["size"]):
        individual = individuals[ranking[place]]
        individual["fitness"] = fitness_of(table, individual, ball)
        if (
            config.check_ic
            and not individual["counted"]
            and is_irreducible(table, individual, ball)
        ):
            individual["counted"] = True
            tally["irreducible"] += 1
            if tally["irreducible"] == 1:
                _remember(tally["first_irreducible"], individual, tally)
    tally["evaluations"] += tally["size"] - first


@kernel
def lower_ball(individuals: Individuals, tally: Record, config: Config) -> bool:
    """Lower the ball's value by 1 if any fitness is above the threshold."""
    if config.threshold:
        for slot in range(len(individuals)):
            if individuals[slot]["fitness"] > config.threshold_fitness:
                tally["ball"] -= 1
                return True
    return False


@kernel
def rank(individuals: Individuals, ranking: Ranking, tally: Record) -> None:
    """Sort by fitness, the older first in a tie, and record a new best board."""
    for start in range(1, tally["size"]):
        slot, place = ranking[start], start
        while place > 0 and _outranks(individuals[slot], individuals[ranking[place - 1]]):
            ranking[place] = ranking[place - 1]
            place -= 1
        ranking[place] = slot
    best, best_ever = individuals[ranking[0]], tally["best_ever"]["individual"]
    if best_ever["id"] == NOBODY or best["fitness"] > best_ever["fitness"]:
        _remember(tally["best_ever"], best, tally)


@kernel
def _outranks(one: Record, other: Record) -> bool:
    if one["fitness"] == other["fitness"]:
        return one["id"] < other["id"]
    return one["fitness"] > other["fitness"]


@kernel
def _remember(find: Record, individual: Record, tally: Record) -> None:
    find["step"], find["ball"] = tally["step"], tally["ball"]
    kept = find["individual"]
    kept["id"], kept["fitness"], kept["length"] = individual["id"], individual["fitness"], 0
    append_genes(kept, individual, 0, individual["length"])


@kernel(inline="always")
def _log_leavers(
    buffer: ReportBuffer,
    individuals: Individuals,
    ranking: Ranking,
    tally: Record,
    config: Config,
    survivors: int,
) -> None:
    for place in range(survivors, tally["size"]):
        leaver = individuals[ranking[place]]
        cause = OUTRANKED if leaver["fitness"] else SCORED_NOTHING
        log_death(buffer, leaver["id"], tally["step"], cause if config.selection else UNLUCKY)


@kernel(inline="always")
def _log_children(
    buffer: ReportBuffer,
    individuals: Individuals,
    ranking: Ranking,
    tally: Record,
    survivors: int,
    conceptions: NDArray[np.void],
) -> None:
    """Log each child's birth with the ball's value, which is needed to score ancestors later."""
    step, ball = tally["step"], tally["ball"]
    for place in range(survivors, len(ranking)):
        child, made = individuals[ranking[place]], conceptions[place]
        genome = child["genes"][: child["length"]].view(np.uint8)
        parent, mate, operator = made["parent"], made["mate"], made["operator"]
        log_birth(buffer, child["id"], parent, mate, step, operator, ball, genome)
