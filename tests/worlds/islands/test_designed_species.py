"""A designed creature keeps its name and colour, and the story tells what becomes of it."""

import pandas as pd
import pytest

import sandbox
from sandbox import SandboxError
from sandbox.kit.edits import Release, Remove
from sandbox.run import Run
from sandbox.storage import savefile
from sandbox.storage.document import Document
from sandbox.storage.sources import launch, origin_of
from sandbox.worlds.islands.model.words import ANCESTOR
from sandbox.worlds.islands.species.hues import species_colour, suits
from sandbox.worlds.islands.world import WORLD
from tests.support.runs import play

from .support import FREE, STILL, living, world

IDLE = STILL.replace("; ", "\n")
OTHER = f"marker: ffffffff00000000\n{IDLE}"
PINK = 315  # is no diet's hue


def lasting_world():
    return world(**FREE, lifespan=100_000, survey_every=50)


def colours(timeline):
    return WORLD.species_colours(timeline.simulation.state, timeline.simulation.params)


def important(timeline):
    story = pd.DataFrame(Run(Document(timeline)).story)
    return story.query("important and kind not in ('edit', 'aftermath')")


def test_it_keeps_its_name_and_colour_through_surveys_a_save_and_a_scenario(tmp_path):
    timeline = world(survey_every=50)
    timeline.edit(Release(ANCESTOR, 20, species="My grazer", hue=PINK))
    simulation = play(timeline, 300).simulation
    savefile.save(Document(timeline), path := tmp_path / "mine.json")
    again = launch(origin_of("islands", WORLD.setup(simulation.state, simulation.params)))
    for each in (timeline, savefile.load(path).timeline, again):
        assert colours(play(each, 100)) == {"My grazer": species_colour(PINK)}
        assert set(living(each).species) == {"My grazer"}
        assert list(Run(Document(each)).species["name"]) == ["My grazer"]


def test_a_second_release_joins_the_first_only_if_they_can_breed():
    timeline = lasting_world()
    for genome in (IDLE, IDLE, OTHER, OTHER):
        timeline.edit(Release(genome, 5, species="Mine"))
    assert living(timeline).species.value_counts().to_dict() == {"Mine": 10, "Mine 2": 10}
    assert len(set(colours(timeline).values())) == 2


def test_the_designer_is_offered_a_free_hue_and_then_that_of_its_species():
    timeline, genome = lasting_world(), WORLD.genome.read(OTHER)
    timeline.edit(Release(IDLE, 5))

    def offered(name, held):
        simulation = timeline.simulation
        return WORLD.hue_of_design(simulation.state, simulation.params, genome, name, held)

    wild = timeline.simulation.state.species[0].hue
    hue = offered("Mine", wild)
    assert abs(hue - wild) > 90 and suits(hue, "grazer") and offered("Mine", hue - 1) == hue - 1
    timeline.edit(Release(OTHER, 5, species="Mine", hue=hue))
    assert offered("Mine", None) == hue != offered("Another", hue)


@pytest.mark.parametrize("name", ["Mine", None])
def test_the_end_of_a_rare_species_matters_only_if_it_was_designed(name):
    timeline = lasting_world()
    timeline.edit(Release(IDLE, 200))
    [report] = timeline.edit(Release(OTHER, 2, track=name, species=name)).reports
    play(timeline, 60).edit(Remove(tuple(report.births["id"].tolist())))
    ends = important(timeline).query("text.str.contains('died out')", engine="python")
    assert list(ends.species) == [name] * bool(name)


def test_a_variety_of_a_wild_species_is_named_until_it_merges():
    timeline = lasting_world()
    timeline.edit(Release(IDLE, 200))
    timeline.edit(Release(IDLE, 5, species="Mine"))
    wild, mine = colours(timeline)
    assert mine == "Mine"
    assert f"Mine has merged into {wild}" in list(important(play(timeline, 400)).text)


@pytest.mark.parametrize("name", ["My grazer", None])
def test_a_late_split_matters_only_if_it_is_from_a_designed_species(name):
    timeline = lasting_world()
    timeline.edit(Release(IDLE, 600))
    for marker, species in (("00000000ffffffff", None), ("ffffffff00000000", name)):
        timeline.edit(Release(f"marker: {marker}\n{IDLE}", 60, species=species))
        creatures = timeline.simulation.state.creatures
        for field in ("marker", "marker_in_both"):
            creatures[field][-20:] ^= 0x0F0F0F0F0F0F0F0F
        play(timeline, 400)
    splits = pd.DataFrame(Run(Document(timeline)).story).query("kind == 'new species'")
    assert list(splits.important) == [True, bool(name)]  # the first split always matters
    assert not splits.species.str.startswith("My ").any()


def test_python_takes_the_name_from_the_genome_or_from_the_call():
    run = sandbox.start("islands", seed=1, map="plain", width=640, height=640, founders=0)
    run.release(f"name: Tireless\n{IDLE}")
    run.release(f"name: Tireless\n{OTHER}", species="Other")
    assert list(run.species["name"]) == ["Tireless", "Other"]
    for bad in ("", "a\nb", "x" * 61):
        with pytest.raises(SandboxError, match="needs a name"):
            run.release(IDLE, species=bad)
    with pytest.raises(SandboxError, match="needs the name"):
        run.edit("release", genome=IDLE, hue=3)
    with pytest.raises(SandboxError, match="no species that can be named"):
        sandbox.start("biots", seed=1).release("always -> move", species="Mine")
