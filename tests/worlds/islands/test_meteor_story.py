"""The story of a mass extinction and of what followed, checked against the run's own tables."""

import re
from pathlib import Path

import pandas as pd
import pytest

import sandbox
from sandbox.kit.edits import Release, Remove
from sandbox.worlds.islands.editing.edits import Volcano
from sandbox.worlds.islands.model.upheavals import BLAST, ERUPTION
from tests.analysis.test_crashes_and_acts import numbers_in
from tests.support.runs import play, reopened

from .support import FREE, STILL, put_many, world
from .test_story_claims import evidence_of


@pytest.fixture(scope="module")
def struck():
    """Give the living before a meteor, and the run's story and species four years after it."""
    run = sandbox.start(Path(__file__).parents[3] / "saves/islands-evolved.json")
    run.advance(-run.step % 500)  # to a survey
    before, species, start = pd.DataFrame(run.population), pd.DataFrame(run.species), run.step
    run.edit("meteor", at=before[["x", "y"]].iloc[0].tolist())
    at_once = len(before) - run.metrics["creatures"]
    run.advance(4_000)
    story = pd.DataFrame(run.story).query(f"step >= {start}")
    return run, before, species.set_index("name"), story, at_once


def test_a_meteor_is_told_at_once_and_again_with_its_whole_toll(struck):
    run, before, _, story, at_once = struck
    [act], [toll] = (story[story.kind == kind].itertuples() for kind in ("edit", "toll"))
    assert act.text.startswith(f"Meteor: {at_once:,} of {len(before):,} died at once")
    dead = sum(each.deaths.get("meteor", 0) for each in run._timeline.simulation.state.species)
    assert numbers_in(toll.text) == [BLAST, dead, len(before)] and dead > at_once
    assert toll.important and toll.step == act.step + BLAST
    assert (story.kind == "crash").sum() == 1


def test_the_aftermath_tells_of_the_species_that_the_meteor_found(struck):
    run, before, species, story, _ = struck
    [aftermath] = story[story.kind == "aftermath"].itertuples()
    parents, lasted = pd.DataFrame(run.species).set_index("name").parent, set()
    for name in set(run.population["species"]):
        while name not in set(before.species):
            name = parents[name]
        lasted.add(name)
    found = before.groupby("species").agg(members=("id", "size"), y=("y", "mean"))
    assert f"Of the {len(found)} species before it, " in aftermath.text
    named = re.search(rf"{len(lasted)} survived(:|, among them) ([^.]+)", aftermath.text)[2]
    assert len(lasted & set(re.split(", | and ", named))) == min(len(lasted), 6)
    evidence = evidence_of(aftermath)
    fliers = found.index[species.habitat[found.index] == "air"]
    assert evidence["Species of fliers that survived"] == [len(lasted & {*fliers}), len(fliers)]
    for title, counts in evidence.items():
        if title.endswith("furthest north"):
            assert counts[0] == len(lasted & {*found.y.nsmallest(counts[1]).index})
        elif title.endswith("members or fewer"):
            few = found.index[found.members <= numbers_in(title)[0]]
            assert counts == [len(lasted & {*few}), len(few)]


def test_the_aftermath_stands_for_the_lesser_extinctions(struck):
    _, before, _, story, _ = struck
    ends = story[story.kind == "extinction"].set_index("species").important
    largest = before.species[before.species.isin(ends.index)].value_counts().index[0]
    assert ends[largest] and 2 * ends.sum() < len(ends)


def test_a_lost_species_is_shown_as_it_was_before_its_decline(struck):
    run, before, _, story, _ = struck
    simulation, names = run._timeline.simulation, run.species["name"].tolist()
    lost = before[before.species.isin(story[story.kind == "extinction"].species)]
    for name, members in lost.species.value_counts()[:5].items():
        card = simulation.world.species_card(simulation.state, simulation.params, names.index(name))
        assert card.members >= members / 3 and card.as_of <= story.step.min() + 500


def test_the_toll_of_lava_is_counted_across_a_save():
    timeline = world(**FREE, lifespan=10**4)
    put_many(timeline, STILL, [(160, 160)] * 2 + [(230, 160)] * 3)
    timeline.edit(Volcano((160, 160), 0.5))
    timeline = play(reopened(play(timeline, 20)), ERUPTION)
    [toll] = [each.text for each in timeline.events if each.kind == "toll"]
    assert timeline.simulation.state.species[0].deaths == {"lava": 5}
    assert toll == "In 400 turns, 5 died in lava, out of a population of 5"


@pytest.mark.parametrize(("gap", "is_told"), [(150, True), (20, False)])
def test_a_way_of_life_that_was_lost_for_a_year_is_told_again_with_its_origin(gap, is_told):
    timeline = world(**FREE, innovations=True, survey_every=10, year_length=100, lifespan=10**4)
    put_many(timeline, STILL, [(40, 100)])
    flier = "wings: 100\nsize: 50\nalways -> rest"
    timeline.edit(Release(flier, 20, species="Early"))
    play(timeline, 30).edit(Remove(tuple(timeline.simulation.living()[1:].tolist())))
    timeline = reopened(play(timeline, gap))
    timeline.edit(Release(flier, 20, species="Late"))
    back = [each for each in play(timeline, 50).events if each.kind == "way of life regained"]
    assert len(back) == is_told
    for event in back:
        assert event.text == (
            "Fliers are back, after they were lost by turn 40: most members of Late can fly. "
            + event.text.rpartition(". ")[2]
        )
        assert event.began.step == 30 + gap
        assert event.began.individual in timeline.simulation.living()


def test_a_recovery_is_told_when_there_are_as_many_species_as_before():
    timeline = world(**FREE, survey_every=10, year_length=100, lifespan=10**4, species_members=4)
    kinds = [f"size: {at}\nfur: {fur}\nalways -> rest" for at in (50, 120, 280) for fur in (0, 100)]
    for at, genome in enumerate(kinds):
        timeline.edit(Release(genome, 5, species=f"Kind {at}"))
    play(timeline, 200).edit(Remove(tuple(timeline.simulation.living()[5:].tolist())), name="Cull")
    play(timeline, 150)
    for genome in kinds[1:]:
        assert not [each for each in timeline.events if each.kind == "recovery"]
        timeline.edit(Release(genome, 5))
        play(timeline, 100)
    [recovery] = [each for each in timeline.events if each.kind == "recovery"]
    assert recovery.text.endswith("6 species, against 6 then, of which 1 survived")
    assert timeline.simulation.values()["species"] == 6


def test_a_way_of_life_that_was_never_told_of_is_not_lost():
    """These have fins but eat no seaweed, so they are not the first to wade."""
    timeline = world(**FREE, innovations=True, survey_every=10, lifespan=10**4)
    timeline.edit(Release("fins: 50\nalways -> rest", 20))
    timeline.edit(Release("wings: 100\nsize: 50\nalways -> rest", 20))
    assert [*play(timeline, 30).simulation.state.notes.tenures] == ["first fliers"]
