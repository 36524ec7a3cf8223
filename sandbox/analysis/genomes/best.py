"""The best genome that a run has found so far."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

import numpy as np

from ...engine.replay import Replay, from_earliest
from ...engine.timeline import Timeline
from ...errors import SandboxError
from ...kit.capabilities import Best, HasFitness
from ...kit.report import Report


def best_so_far(timeline: Timeline) -> Best | None:
    """Find the fittest genome so far, or None if there is no fitness or nobody has lived."""
    world, simulation = timeline.world, timeline.simulation
    if not isinstance(world, HasFitness):
        return None
    champion = world.champion(simulation.state, simulation.params)
    # After a change of the fitness function, one of the living may beat the champion.
    rivals = (champion, *_best_living(timeline)) if champion else _everyone(timeline)
    return max(rivals, key=lambda each: each.fitness, default=None)


def _best_living(timeline: Timeline) -> Iterator[Best]:
    living = timeline.simulation.population()
    if len(fitness := living.columns.get("fitness", np.empty(0))):
        row = int(fitness.argmax())
        [born] = timeline.run_log.lineage.births(living.ids[[row]])["step"].tolist()
        yield Best(timeline.world.genome.text(living.genomes[row]), fitness[row].item(), born)


def _everyone(timeline: Timeline) -> Iterator[Best]:
    """Each genome that has lived, at its first birth, scored in the world as it is now."""
    world, simulation = timeline.world, timeline.simulation
    assert isinstance(world, HasFitness)
    births, _, _ = from_earliest(timeline, _first_births)
    for genome, step in births.items():
        with suppress(SandboxError):  # it may not fit the world any more
            text = world.genome.text(genome)
            fitness = world.score(simulation.state, simulation.params, text)["fitness"]
            yield Best(text, np.asarray(fitness).item(), step)


def _first_births(replay: Replay) -> dict[bytes, int]:
    living, steps = replay.run.simulation.population(), dict[bytes, int]()
    start = Report(births=replay.lineage.births(living.ids), genomes=living.genomes)
    for report in chain([start], replay.reports()):
        for genome, step in zip(report.genomes, report.births["step"].tolist(), strict=True):
            steps.setdefault(genome, step)
    return steps
