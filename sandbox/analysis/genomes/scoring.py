"""Scoring one genome in the world that a source begins with."""

from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from ...catalog import load_world
from ...engine.origin import AnyOrigin
from ...errors import SandboxError, explaining_memory_errors
from ...kit.capabilities import HasArena, HasFitness
from ...kit.world import Score
from ...storage.genomefile import GenomeFile
from ...storage.sources import Overrides, launch, resolve
from ...util.files import StrPath

USUAL_SEED = 1  # when nobody gives one, so that all genomes are scored on the same board
OTHER_SEEDS = range(2, 7)  # these show whether the seed makes a difference


class Scored(NamedTuple):
    score: Score
    note: str = ""  # if no seed was given, and other seeds give other scores


@explaining_memory_errors()
def scored(source: StrPath, genome_file: GenomeFile, seed: int | None, params: Overrides) -> Scored:
    """Score a genome. The same question always gets the same answer, even with no seed."""
    origin = resolve(source)
    world = load_world(origin.world)
    genome_file.check_world(world)
    if not isinstance(world, HasFitness):
        instead = "; try a genome in the arena" if isinstance(world, HasArena) else ""
        raise SandboxError(f"{world.name} has no fitness function{instead}")
    implied = {} if origin.snapshot else world.implied(genome_file.genome)

    def score_in(origin: AnyOrigin) -> Score:
        simulation = launch(origin, seed, {**implied, **params}).simulation
        return world.score(simulation.state, simulation.params, genome_file.genome)

    if seed is not None or origin.seed is not None or origin.snapshot:
        return Scored(score_in(origin))
    score = score_in(replace(origin, seed=USUAL_SEED))
    # Scores are compared as text, in which NaN equals itself.
    with suppress(SandboxError):  # the genome may not even fit another seed's board
        if all(repr(score_in(replace(origin, seed=each))) == repr(score) for each in OTHER_SEEDS):
            return Scored(score)
    return Scored(
        score, f"this score is on the random board of seed {USUAL_SEED}; give a seed for another"
    )
