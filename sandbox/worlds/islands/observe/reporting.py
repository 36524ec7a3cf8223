"""Births, deaths and events, as a Report."""

from collections.abc import Iterable, Iterator

import numpy as np
from msgspec.structs import replace

from sandbox.kit.report import BIRTH, DEATH, Event, Inspection, Report

from ..model.causes import KILLED
from ..model.loci import MALE
from ..model.params import IslandsParams
from ..model.records import Rows
from ..species.survey import event_at
from ..state.state import IslandsState
from .events import END_OF_LIFE, FIRST_KILL
from .inspection import describe


def report_of(
    state: IslandsState, params: IslandsParams, born: Rows, dead: Rows, events: Iterable[Event]
) -> Report:
    """`born` is in order of id, and `dead` in order of time."""
    births, deaths = np.zeros(len(born), BIRTH), np.empty(len(dead), DEATH)
    for name in ("id", "parent", "mate", "operator"):
        births[name] = born[name]
    births["step"] = born["born"]
    deaths["id"], deaths["step"], deaths["cause"] = dead["id"], dead["died"], dead["cause"]
    if params.is_diploid:
        births["note"] = born["key"]
    species, chromosomes = state.species, state.chromosomes

    def last_record(id: int) -> Inspection | None:
        if not len(rows := dead[dead["id"] == id]):
            return None
        own = species[rows["species"][0]]
        return describe(rows, chromosomes, own, params, int(rows["died"][0]))

    in_order = sorted([*_firsts_and_lasts(state, dead), *events], key=lambda event: event.step)
    return Report(
        np.empty((0, 0)), births, state.genomes(born), deaths, tuple(in_order), last_record
    )


def _firsts_and_lasts(state: IslandsState, dead: Rows) -> Iterator[Event]:
    [killed] = (dead["cause"] == KILLED).nonzero()
    if len(killed) and len(killed) == state.tally["died_of"][KILLED]:
        prey = dead[killed[0]]
        name, killer = state.species[prey["species"]].name, int(prey["killer"])
        text = f"The first kill: creature {killer} has bitten one of {name} to death"
        yield replace(event_at(prey, int(prey["died"]), FIRST_KILL, text), individual=killer)
    if len(dead) and not len(state.creatures):
        text = "Every creature has died"
        if (dead["sex"][dead["died"] == dead["died"][-1]] == MALE).all():
            text += ". Only males were left, and they cannot bear young"
        yield Event(int(dead["died"][-1]), END_OF_LIFE, text, pause=True)
