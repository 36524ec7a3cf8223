"""The calendar, a new species' diet, and which origins matter."""

from itertools import groupby

from sandbox.engine.run_log import weights_of
from sandbox.kit.ecosystem.capability import MATTERS
from sandbox.storage.sources import open_source
from sandbox.worlds.islands.editing.edits import Put
from sandbox.worlds.islands.observe import field_guide
from sandbox.worlds.islands.observe.view import SEASONS, view
from tests.storage.test_frozen_format_2 import FOLDER
from tests.support.runs import play
from tests.worlds.islands.support import world


def test_each_year_runs_from_spring_to_winter():
    simulation, dates = world(seasons=True, year_length=100).simulation, []
    for step in range(280):
        simulation.state.tally["step"] = step
        shown = view(simulation.state, simulation.params)
        dates.append((shown.year, shown.season))
    assert [date for date, _ in groupby(dates)] == [(y, s) for y in (1, 2, 3) for s in SEASONS]


def test_a_species_that_is_gone_before_a_survey_has_its_diet():
    timeline = world()
    timeline.edit(Put(((250, 250),), ("fur: 100\nalways -> eat plants",)))
    simulation = play(timeline, 400).simulation
    assert simulation.state.species[0].died is not None
    card = field_guide.card(simulation.state, simulation.params, 0)
    assert [part.name for part in card.meals] == ["plants"]


def test_a_second_origin_of_hunting_matters_and_a_split_among_hunters_does_not():
    timeline = open_source(FOLDER / "islands-evolved.json")
    events = timeline.events
    weights = dict(zip(events, weights_of(timeline.simulation, events), strict=True))
    splits = {e.text: weight >= MATTERS for e, weight in weights.items() if "a hunter," in e.text}
    assert splits["Ferax vorax, a hunter, has split from Muscona prima"]
    assert not splits["Raspinus delicata, a hunter, has split from Raspinus edax"]
