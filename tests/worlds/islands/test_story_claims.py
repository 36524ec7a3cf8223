"""Each sentence of an eventful run's story, checked against the run's own tables."""

import re

import numpy as np
import pandas as pd
import pytest

import sandbox
from sandbox.kit.edits import Release, SetParams
from sandbox.run import Run
from sandbox.storage.document import Document
from sandbox.storage.sources import open_source
from sandbox.worlds.islands.editing.edits import SetMap
from sandbox.worlds.islands.genetics.genome import FORM
from sandbox.worlds.islands.model.genes import CARNIVORY
from sandbox.worlds.islands.observe.sentences import confirmed, sentence_of, words_for
from sandbox.worlds.islands.species.sketch import Sketch
from tests.analysis.test_crashes_and_acts import numbers_in
from tests.storage.test_frozen_format_2 import FOLDER
from tests.support.runs import play, reopened

from .support import FREE, STILL, put_many, world
from .test_field_guide import summaries

HASTY = {"width": 2560, "height": 1920, "year_length": 250, "survey_every": 100}
HASTY |= {"breeding_distance": 5, "species_members": 4, "species_surveys": 2}
DOOMED = "marker: ffffffff\nalways -> rest"
FLOOD, END = 4_000, 4_600


def eventful():
    run = sandbox.start("islands", 1, record_every=1, **HASTY)
    run.release(DOOMED, 20)
    run.advance(FLOOD)
    run.set(sea_level=250)
    run.advance(END - FLOOD)
    return run


@pytest.fixture(scope="module")
def played():
    run = eventful()
    return run, pd.DataFrame(run.story), pd.DataFrame(run.species).set_index("name")


def told(played, kind):
    """Go to each event of a kind, and give it with the table of the living then."""
    run, story, _ = played
    events = list(story[story.kind == kind].itertuples())
    assert events
    for event in events:
        run.seek(event.step)
        yield event, pd.DataFrame(run.population)


def evidence_of(event):
    rows = (each.rpartition(": ") for each in event.evidence.split("; "))
    return {measure: numbers_in(values) for measure, _, values in rows}


def test_each_end_has_its_step_and_its_earlier_numbers(played):
    run, story, species = played
    ends = story[story.kind == "extinction"]
    died = species[species.died.notna() & (species.merged_into == "")].died
    assert len(ends) and dict(zip(ends.species, ends.step, strict=True)) == died.to_dict()
    for end in ends.itertuples():
        evidence = evidence_of(end)
        run.seek(evidence["Turn"][0])
        assert evidence["Members"] == [np.sum(run.population["species"] == end.species), 0]
        assert end.step >= FLOOD or end.cause not in ("drowned", "cold", "heat", "meteor")


def test_each_split_names_its_parent_and_began_before_it_was_named(played):
    species = played[2]
    for split, living in told(played, "new species"):
        own = species.loc[split.species]
        assert re.match(f"{split.species}, an? .+, and {own.parent} have split", split.text)
        assert own.born == split.step and (living.species == split.species).sum() >= 4
        assert evidence_of(split)["The two have been apart since"] == [own.parted]
        assert own.parted <= own.born - HASTY["survey_every"]


def test_a_settled_island_has_its_settlers(played):
    for event, living in told(played, "island settled"):
        island = event.text.rpartition("island of ")[2]
        assert ((living.species == event.species) & (living.island == island)).sum() >= 15


def test_the_flood_is_told_with_the_numbers_of_the_history(played):
    run, story, species = played
    run.seek(END)
    history = pd.DataFrame(run.history).drop_duplicates("step").set_index("step")
    [act], [later] = (story[story.kind == it][1:].itertuples() for it in ("edit", "aftermath"))
    run.seek(FLOOD)
    _, drowned, before, *_ = numbers_in(act.text)
    assert before - drowned == run.metrics["creatures"] and before == history.creatures[FLOOD]
    run.seek(later.step)
    evidence, living = evidence_of(later), pd.DataFrame(run.population)
    assert numbers_in(later.text)[1:3] == [len(living), before] and act.important
    ended = species.died.between(FLOOD + 1, later.step) & (species.merged_into == "")
    ended = ended.sum() + (story.query("step == @FLOOD").kind == "extinction").sum()
    assert (f"; {ended} species died out" in later.text) == bool(ended)
    lines = {title.partition(",")[0]: counts for title, counts in evidence.items()}
    founders = living.species
    while (is_new := founders.map(species.born) > FLOOD).any():
        founders = founders.where(~is_new, founders.map(species.parent))
    for name, count in founders.value_counts().items():
        assert lines[name][1] == count


def test_a_future_has_the_story_of_a_fresh_run_and_keeps_it_in_a_save(played):
    timeline = open_source("islands", 1, HASTY)
    timeline.edit(Release(DOOMED, 20))
    play(timeline, FLOOD + 300)
    untouched, first = timeline.events, timeline.future.name
    timeline.seek(FLOOD)
    timeline.edit(SetParams({"sea_level": 250}))
    timeline = play(reopened(play(timeline, 111)), END - FLOOD - 111)
    timeline = reopened(timeline)
    pd.testing.assert_frame_equal(pd.DataFrame(Run(Document(timeline)).story), played[1])
    timeline.switch(first)
    assert timeline.events == untouched


def test_a_description_agrees_with_the_members(played):
    run, described = played[0], 0
    for step in range(500, FLOOD, 500):
        run.seek(step)
        living = pd.DataFrame(run.population).groupby("species")
        for each in summaries(run._timeline):
            if each.members >= 8:
                own, text = living.get_group(each.name), each.sentence
                described += 1
                assert "->" not in text and "→" not in text
                assert " small" not in text.partition(" of ")[0] or own["size"].mean() < 100
                assert " large" not in text.partition(" of ")[0] or own["size"].mean() > 100
                if island := re.search(r" on ([A-Z]\w+)", text):
                    assert own.island.mode()[0] == island[1]
                if "grazer" in text:
                    assert own.ate_plants.sum() > (own.ate_prey + own.ate_carrion).sum()
    assert described >= 7


def test_a_description_is_held_while_a_gene_wavers_and_changes_when_it_moves():
    def described(sizes):
        held = None
        for size in sizes:
            sketch = Sketch(0, 20, f"size: {size}\nalways -> rest", (), (1, 0, 0), (), (), 0, 0)
            yield sentence_of(held := words_for(sketch, (9, 9), held=held))

    sizes = range(100, 200)
    edge = next(size for size, it in zip(sizes, described(sizes), strict=True) if "large" in it)
    texts = described([edge - 2, edge, edge - 2, edge + 2, edge - 3, 100])
    assert ["large" in each for each in texts] == [False, True, True, True, True, False]


def test_a_claim_that_is_true_only_at_every_other_survey_is_not_made():
    held = seen = None
    for warmth, is_cold in ((9, False), (5, False), (9, False), (5, False), (5, True), (7, True)):
        sketch = Sketch(0, 20, "always -> rest", (), (1, 0, 0), (), (4, 15), warmth, 50)
        now = words_for(sketch, (10, 10), held=held)
        held, seen = confirmed(now, held, seen), now
        assert ("cold" in sentence_of(held)) == is_cold
        assert warmth > 5 or "mild" not in sentence_of(held)


def test_a_species_of_waders_and_swimmers_is_said_to_be_both():
    held, texts = None, []
    for waders in (60, 45, 55, 45, 20):
        counts = [0, waders, 100 - waders, 0]
        sketch = Sketch(0, 9, "always -> rest", (), (0, 0, 0), (), (), 0, 0, np.argmax(counts))
        texts.append(sentence_of(held := words_for(sketch, (9, 9), None, held, counts)))
    assert texts == ["A wader.", *["A wader. Many are swimmers."] * 3, "A swimmer."]


def test_a_way_of_life_goes_back_to_the_birth_of_the_first_with_its_gene():
    """Only those just under the threshold are put in, so a gut for meat must come by mutation."""
    params = {"mutation": True, "mutation_rate": 2, "genetics": "haploid", "survey_every": 50}
    timeline = world(**FREE, **params, breeding_distance=1000)
    limit = timeline.simulation.params.meat_threshold
    genome = f"carnivory: {limit - 1}\nalways -> split\nalways -> eat plants\nalways -> move"
    timeline.edit(Release(f"{genome}\nalways -> turn left", 20))
    run = Run(Document(play(timeline, 300)))
    origins, living = timeline.simulation.state.notes.origins, pd.DataFrame(run.population)
    line = origins.lines["gut for meat"]
    carriers = living[living.carnivory >= limit].id.tolist()
    assert carriers and set(carriers) == line.keys() & set(living.id)
    lineage, now = timeline.run_log.lineage, timeline.simulation
    assert any(line[id] == id for id in carriers)
    for id, gene in zip(living.id, living.carnivory, strict=True):
        told = now.world.inspect(now.state, now.params, id).subtitle
        assert (f"a gut for meat (carnivory {gene})" in told) == (line.get(id) == id)
    for id in carriers:
        ancestors = lineage.ancestry(id)[::-1]
        genes = [FORM.read(FORM.text(each.genome)).values[CARNIVORY] for each in ancestors]
        first = ancestors[[gene < limit for gene in genes].index(True) - 1]
        assert (line[id], origins.known[line[id]].step) == (first.id, first.step)


def test_a_flood_that_parts_an_island_settles_no_new_one():
    timeline = world(**FREE, survey_every=10, lifespan=10**4)
    timeline.edit(SetMap((" ".join(["500"] * 4 + ["100"] * 2 + ["600"] * 4),) * 10))
    put_many(timeline, STILL, [(40, 100)] * 15 + [(280, 100)] * 15)
    play(timeline, 20).edit(SetParams({"sea_level": 300}))
    assert len(set(Run(Document(play(timeline, 20))).population["island"])) == 2
    assert [each.step for each in timeline.events if each.kind == "island settled"] == [10]


def test_a_released_save_goes_on_without_telling_anything_again():
    timeline = open_source(FOLDER / "islands-evolved.json")
    old = timeline.events
    new = play(timeline, 1_000).events[len(old) :]
    assert timeline.events[: len(old)] == old
    assert not {each.kind for each in new} & {"first hunters", "first kill", "island settled"}


def test_a_side_of_the_map_that_a_species_is_only_just_in_is_not_held():
    def at(row, column):
        return Sketch(0, 20, "always -> rest", (), (1, 0, 0), (), (100 * row + column,), 0, 50)

    west = words_for(at(50, 10), (100, 100))
    assert (west.place, words_for(at(20, 38), (100, 100), held=west).place) == ("west", "north")
