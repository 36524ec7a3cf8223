"""Create the first population, and apply edits. Every edit scores all the boards again."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from sandbox.errors import SandboxError, blaming
from sandbox.kit.edits import Edit, Release, Remove, Rewrite
from sandbox.kit.ga.population import absent, births_of, check_release, deaths_of
from sandbox.kit.genome import Genomes
from sandbox.kit.report import EDITED, FOUNDER, NOBODY, RELEASED, REMOVED, REWRITTEN, Event, Report

from .breeding import randomise
from .evolution import evaluate, rank
from .game import fitness_of, new_table
from .genome import FORM
from .metrics import RESET_EVENT
from .params import IceParams, config_of
from .reporting import announcement, final_inspection
from .state import DISPLACED, INDIVIDUAL, RESET, IceState, genome_of, write_genome


class Reset(Edit, frozen=True, tag="reset"):
    """Start again with new founders and the ball's first value, and clear the records."""


class Arrivals(NamedTuple):
    genomes: list[bytes]
    operator: int
    parent: int = NOBODY


class Departures(NamedTuple):
    places: Iterable[int]
    cause: int


_NO_ARRIVALS = Arrivals([], FOUNDER)
_NO_DEPARTURES = Departures((), REMOVED)


def apply(state: IceState, params: IceParams, edit: Edit, rng: Generator) -> Report:
    match edit:
        case Release(genome=text, count=count):
            check_release(count, params.population)
            worst = Departures(range(params.population - count, len(state.slots)), DISPLACED)
            return exchange(state, params, Arrivals([FORM.parse(text)] * count, RELEASED), worst)
        case Rewrite(id=id, genome=text):
            child = Arrivals([FORM.parse(text)], EDITED, id)
            return exchange(state, params, child, Departures([_place_of(state, id)], REWRITTEN))
        case Remove(ids=ids):
            places = sorted({_place_of(state, id) for id in ids})
            if len(places) == len(state.slots):
                raise SandboxError("at least one board must stay, to be a parent")
            return exchange(state, params, departures=Departures(places, REMOVED))
        case Reset():
            return _reset(state, params, rng)
    raise SandboxError(f"ICE has no edit {type(edit).__name__}")


def founders(state: IceState, params: IceParams, rng: Generator, layout: str = "") -> Arrivals:
    """Make the first boards: the layout's, then random ones, each the best of `founder_tries`."""
    given = _read_layout(layout, params.population)
    missing = params.population - len(given)
    table, candidate = new_table(), np.zeros(1, INDIVIDUAL)[0]
    fewest = max(params.founder_genes - params.founder_spread, 0)
    most = params.founder_genes + params.founder_spread

    def random_board() -> tuple[int, bytes]:
        randomise(candidate, fewest, most, float(params.split_share), rng)
        return fitness_of(table, candidate, params.ball), genome_of(candidate)

    def founder() -> bytes:
        tries = [random_board() for _ in range(params.founder_tries)]
        return max(tries, key=lambda tried: tried[0])[1]

    state.tally["evaluations"] += missing * params.founder_tries
    return Arrivals(given + [founder() for _ in range(missing)], FOUNDER)


def layout_of(state: IceState) -> str:
    """The population as text: its genomes, separated by lines of dashes."""
    return "\n---\n".join(FORM.text(genome_of(individual)) for individual in state.ranked())


def exchange(
    state: IceState,
    params: IceParams,
    arrivals: Arrivals = _NO_ARRIVALS,
    departures: Departures = _NO_DEPARTURES,
) -> Report:
    """Remove and add boards, then score and rank the population."""
    found_before = int(state.tally["irreducible"])
    last_record = final_inspection(state.copy())
    gone = _remove(state, departures.places)
    born = [_add(state, genome) for genome in arrivals.genomes]
    evaluate(state.individuals, state.ranking, state.tally, config_of(params), new_table(), 0)
    rank(state.individuals, state.ranking, state.tally)
    return Report(
        births=births_of(born, state.step, arrivals.operator, arrivals.parent, note=state.ball),
        genomes=Genomes.of(arrivals.genomes),
        deaths=deaths_of(gone, state.step, departures.cause),
        events=tuple(announcement(state, found_before)),
        last_record=last_record,
    )


def _read_layout(layout: str, room: int) -> list[bytes]:
    texts = re.split(r"(?m)^[ \t]*-{3,}[ \t\r]*$", layout) if layout.strip() else []
    if len(texts) > room:
        raise SandboxError(f"the layout has {len(texts):,} boards, and the population is {room}")
    genomes = []
    for number, text in enumerate(texts, start=1):
        with blaming(f"board {number} of the layout"):
            genomes.append(FORM.parse(text))
    return genomes


def _reset(state: IceState, params: IceParams, rng: Generator) -> Report:
    last_record = final_inspection(state.copy())
    state.tally["ball"], state.tally["irreducible"] = params.ball, 0
    for find in ("best_ever", "first_irreducible"):
        state.tally[find]["individual"]["id"] = NOBODY
    everyone = Departures(range(len(state.slots)), RESET)
    report = exchange(state, params, founders(state, params, rng), everyone)
    event = Event(state.step, RESET_EVENT, "The run begins again with new founders.")
    return replace(report, events=(event, *report.events), last_record=last_record)


def _place_of(state: IceState, id: int) -> int:
    place = state.rank_of(id)
    if place is None:
        raise absent("board", id)
    return place


def _remove(state: IceState, places: Iterable[int]) -> list[int]:
    """Free the slots at these places in the ranking, and return the ids that were in them."""
    places = list(places)
    freed = state.ranking[places]
    state.ranking[:] = np.append(np.delete(state.ranking, places), freed)
    state.tally["size"] -= len(places)
    ids: list[int] = state.individuals["id"][freed].tolist()
    return ids


def _add(state: IceState, genome: bytes) -> int:
    tally = state.tally
    individual = state.individuals[state.ranking[tally["size"]]]
    write_genome(individual, genome)
    individual["id"], individual["counted"] = tally["next_id"], False
    tally["next_id"] += 1
    tally["size"] += 1
    return int(individual["id"])
