"""Judging a design for a place in a run whose world has a designer."""

from ...engine.simulation import Simulation
from ...kit.ecosystem.design import Appraisal, HasDesigner, Remedy
from ...kit.edits import Place
from .draft import Draft


def appraise(simulation: Simulation, text: str, at: Place | None) -> Appraisal:
    world = simulation.world
    assert isinstance(world, HasDesigner)
    return world.appraise(simulation.state, simulation.params, world.genome.read(text), at)


def suit(simulation: Simulation, text: str, at: Place | None) -> tuple[str, Place | None]:
    """The genome with the genes that suit the nearest place where it can live, and that place."""
    world, appraisal = simulation.world, appraise(simulation, text, at)
    assert isinstance(world, HasDesigner)
    return Draft(world.genome, text).with_remedy(Remedy("", appraisal.suited)).text, appraisal.at
