"""Ways to begin a run: from the field as it stands, or as a contest between genomes."""

from collections.abc import Iterator, Sequence

import numpy as np

from sandbox.edits import Release
from sandbox.params import changed
from sandbox.report import Knockout
from sandbox.world import Setup

from .edits import MAX_AT_ONCE, Put
from .figures import LIFESPAN, MAX_AGE_AT_BIRTH
from .genome import FORM, read_genome, without
from .kinds import BEARERS, KINDS, SPECIES_COUNT, set_of
from .params import BiotsParams
from .state import BiotsState

CONTESTANTS = 30  # on each side of an arena
_CLOSED = {"drift": False, "mutation": False, "speciation": False, "frog_eggs": False}
_OF_THE_FIELD = ("width", "height", "starting_trees", "population_limit")


def setup(state: BiotsState, params: BiotsParams) -> Setup:
    edits = (edit for kind in range(len(KINDS)) for edit in _puts(state, kind))
    return Setup(changed(params) | {"starting_trees": 0, "founders": 0}, edits=tuple(edits))


def _puts(state: BiotsState, kind: int) -> Iterator[Put]:
    contents, every = state.contents, state.slots(set_of(kind))
    for permanent in (False, True):
        alike = every[contents.things["permanent"][every] == permanent]
        for start in range(0, len(alike), MAX_AT_ONCE):
            slots = alike[start : start + MAX_AT_ONCE]
            things, genomes, oldest = contents.things.take(slots), [], LIFESPAN[kind]
            if set_of(kind) & BEARERS:
                bearers = contents.pick(slots)
                genomes = [FORM.text(genome) for genome in bearers.genomes()]
                if kind < SPECIES_COUNT:
                    oldest = MAX_AGE_AT_BIRTH[bearers.lives["length"]]
            places = zip(things["x"].tolist(), things["y"].tolist(), strict=True)
            ages, energies = np.minimum(things["age"], oldest).tolist(), things["energy"].tolist()
            yield Put(
                KINDS[kind], tuple(places), permanent, tuple(ages), tuple(energies), tuple(genomes)
            )


def arena(params: BiotsParams, sides: Sequence[str]) -> Setup:
    """The usual field under the present rules, with nothing to change or join the contestants."""
    rules = {name: value for name, value in changed(params).items() if name not in _OF_THE_FIELD}
    trees = {"starting_trees": 0} if params.manna and not params.starting_trees else {}
    edits = (Release(side, CONTESTANTS, track=f"side_{at}") for at, side in enumerate(sides, 1))
    return Setup(rules | trees | _CLOSED | {"founders": 0}, edits=tuple(edits))


def knockouts(text: str) -> list[Knockout]:
    genome = read_genome(text)
    lines = genome.meme_lines() if len(genome.memes) > 1 else []
    return [
        Knockout("whole genome", FORM.text(genome.pack())),
        *(Knockout(line, FORM.text(without(genome, at).pack())) for at, line in enumerate(lines)),
    ]
