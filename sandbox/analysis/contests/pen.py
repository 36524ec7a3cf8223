"""Trying a design in a small world of its own."""

from dataclasses import dataclass

from msgspec.structs import replace

from ...engine.origin import AnyOrigin
from ...engine.simulation import Simulation
from ...engine.timeline import Timeline
from ...kit.ecosystem.capability import deaths_in_words
from ...kit.ecosystem.design import PEN_GROUP, HasDesigner
from ...kit.ecosystem.rules import RuleGenome
from ...kit.edits import Place
from ...storage.sources import origin_of

SEED = 1  # fixed, so that two designs are tried with the same random numbers


@dataclass(frozen=True)
class PenReport:
    step: int
    members: frozenset[int]  # the living copies and descendants
    generation: int  # the highest among them
    text: str


def pen_origin(simulation: Simulation, genome: RuleGenome, at: Place | None) -> AnyOrigin:
    world, name = simulation.world, simulation.world.name
    assert isinstance(world, HasDesigner)
    setup = world.pen(simulation.state, simulation.params, genome, at)
    return replace(origin_of(name, setup), seed=SEED)


def pen_report(timeline: Timeline) -> PenReport:
    simulation, unit = timeline.simulation, timeline.world.step_name
    group = simulation.tracks[PEN_GROUP]
    generation = group.latest_generation
    if alive := len(group.members):
        text = f"Pen, {unit} {timeline.step:,}: {alive:,} alive, up to generation {generation:,}"
    else:
        text = f"Pen: died out at {unit} {group.ended or timeline.step:,}"
    text = "; ".join(filter(None, (text, deaths_in_words(timeline.world, group.deaths)))) + "."
    return PenReport(timeline.step, frozenset(group.members), generation, text)
