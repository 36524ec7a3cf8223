"""What Islands says of its creatures and species, checked against what they do."""

from collections import Counter

import numpy as np
import pytest

from sandbox.analysis.descent.inspector_query import InspectorQuery
from sandbox.kit.edits import Remove
from sandbox.storage.sources import open_source
from sandbox.ui.cli import FIRST_SOURCE
from sandbox.worlds.islands.editing.edits import Put
from sandbox.worlds.islands.genetics.genome import FORM
from sandbox.worlds.islands.model.foods import DIETS
from sandbox.worlds.islands.observe.events import ESTABLISHED, FIRST_SCAVENGERS, shown_now
from sandbox.worlds.islands.observe.sentences import range_of
from sandbox.worlds.islands.species.sketch import Sketch
from tests.support.runs import play
from tests.worlds.islands.support import creature, energies, put, world

MEALS = ("ate_plants", "ate_carrion", "ate_prey")
REST = "always -> rest"


def ask(timeline, question, *given):
    simulation = timeline.simulation
    return getattr(timeline.world, question)(simulation.state, simulation.params, *given)


def diet_by_the_manual(plants, carrion, prey):
    if prey > (plants + carrion + prey) / 2:
        return "hunter"
    return "scavenger" if carrion > plants else "grazer"


def test_metrics_cards_and_the_inspector_agree_on_diets():
    timeline, mixed = open_source(FIRST_SOURCE), 0
    for _ in range(6):
        play(timeline, 310)
        living, metrics = timeline.simulation.population(), timeline.simulation.values()
        meals = np.column_stack([living.columns[name] for name in MEALS])
        meals[:, 0] += living.columns["ate_seaweed"] + living.columns["ate_leaves"]
        fed = meals.any(axis=1)
        told = np.array(DIETS)[ask(timeline, "view").creatures.diet]
        assert told[fed].tolist() == [diet_by_the_manual(*each) for each in meals[fed]]
        assert Counter(told) == +Counter({diet: metrics[f"{diet}s"] for diet in DIETS})
        for each in ask(timeline, "species_summaries"):
            members = living.columns["species"] == each.name
            assert dict(each.diets) == Counter(told[members])
            if each.members >= 8:
                assert each.diet == diet_by_the_manual(*meals[members].sum(axis=0))
            mixed += 0 < each.hunters < each.members
        for row in np.flatnonzero(fed & (told != "grazer"))[:5]:
            assert told[row] in ask(timeline, "inspect", int(living.ids[row])).subtitle
    assert mixed


def test_a_creature_that_lives_on_meat_is_no_grazer():
    timeline = world()
    id = put(timeline, "always -> eat plants", 100, 100, ate=(0, 5_000, 5_000, 0, 0))
    timeline.simulation.state.recount()
    play(timeline, 1)
    values = timeline.simulation.values()
    assert creature(timeline, id)["ate"][0] > 0
    assert (values["grazers"], values["scavengers"], values["hunters"]) == (0, 1, 0)
    assert "scavenger" in ask(timeline, "inspect", id).subtitle
    creature(timeline, id)["age"] = 10_000
    assert play(timeline, 1).simulation.values()["scavengers"] == 0


def test_a_released_hunter_is_not_called_a_grazer():
    timeline = world()
    id = put(timeline, "carnivory: 100; always -> bite stranger", 100, 100)
    assert "grazer" not in ask(timeline, "inspect", id).subtitle
    assert timeline.simulation.values()["grazers"] == 0
    put(timeline, f"marker: ffff; {REST}", 105, 100, energy=5_000)
    values = play(timeline, 1).simulation.values()
    assert (values["grazers"], values["scavengers"], values["hunters"]) == (1, 0, 1)


@pytest.mark.parametrize(("genes", "count"), [("fur: 100", 1), ("carnivory: 90", 4)])
def test_the_inspector_gives_the_upkeep_that_is_paid(genes, count):
    timeline = world()
    id, *_ = [put(timeline, f"{genes}; {REST}", 100, 100) for _ in range(count)]
    before = timeline.simulation.digest()
    said = ask(timeline, "inspect", id).facts["Upkeep"]
    assert timeline.simulation.digest() == before
    assert said.startswith(f"{-energies(timeline, [id])[0]:.1f} energy a turn, of which")


def test_the_notch_is_the_mean_of_the_living_and_the_dead_have_none():
    timeline, query = world(), InspectorQuery()
    first, _ = (put(timeline, f"speed: {speed}; {REST}", 100, 100) for speed in (100, 110))
    assert ask(timeline, "inspect", first).detail.species_genes[1] == 105
    query.id = first
    query.listen(timeline, timeline.edit(Remove((first,))))
    assert query.inspector_data(timeline).inspection.detail.species_genes == ()


def test_a_creature_that_takes_a_raft_is_not_said_to_rest():
    timeline = world(("...~~~....",) * 10, rafting=1)
    id = put(timeline, REST, 90, 100, heading_x=1024, heading_y=0)
    assert "raft" in ask(timeline, "inspect", id).doing
    assert play(timeline, 1).simulation.values()["rafts"] == 1


def test_the_designer_gives_the_costs_that_are_paid():
    timeline = world(seasons=True, season_swing=15, year_length=100, lifespan=10_000)
    design = FORM.read(f"fur: 45\n{REST}")
    appraisal = ask(timeline, "appraise", design, (160, 160))
    land = timeline.simulation.state.land
    land["warmth"] = land["warmth"].mean()
    timeline.simulation.state.forget_index()
    id = put(timeline, f"fur: 45; {REST}", 160, 160, energy=5_000)
    cost = ask(timeline, "appraise", design, (160, 160)).cost
    assert -energies(timeline, [id], 100)[0] / 100 == pytest.approx(cost, rel=0.001)

    id = put(timeline, "always -> split", 160, 160, energy=5_000)
    upkeep = float(ask(timeline, "inspect", id).facts["Upkeep"].split()[0])
    paid = -energies(timeline, [id])[0] - upkeep
    assert f"or {round(paid):,} alone." in appraisal.summary


def test_a_grazer_that_also_bites_did_not_starve_of_its_bite():
    timeline = world(jaw_loss=0, fur_upkeep=0)
    genome = "always -> bite stranger\nalways -> eat plants\nalways -> split\nalways -> move"
    assert ask(timeline, "why_starved", genome, (100, 100)) == "It found too little food."


def test_an_island_is_settled_by_its_commonest_species():
    timeline = world(survey_every=10)
    put(timeline, f"marker: ffff; {REST}", 100, 100)
    timeline.edit(Put(((200, 200),) * 15, (REST,)))
    events = play(timeline, 10).events
    [event] = [each for each in events if each.kind == "island settled"]
    assert event.text.startswith(ask(timeline, "species_summaries")[1].name)


def test_an_extinction_is_not_blamed_on_the_removal_of_one_in_hundreds():
    timeline = world(lifespan=5)
    put(timeline, REST, 100, 100)
    timeline.edit(Put(((200, 200),) * 300, (REST,)), Remove((1,)))
    [end] = [event for event in play(timeline, 9).events if event.kind == "extinction"]
    assert end.cause == "unclear" and ("Members", "301", "0") in end.evidence


def test_a_shared_list_of_rules_is_not_called_one_genotype():
    timeline = play(open_source("islands", 1, {"width": 960, "height": 960, "mutation": 0}), 500)
    assert len(set(timeline.simulation.population().genomes)) > 1
    [text] = [event.text for event in timeline.events if event.kind == "takeover"]
    assert text == "One list of rules is now shared by 100% of the living"


def test_a_range_adds_up():
    islands = (("Kalo", 5_000), ("Mu", 3_000), ("Ren", 1_000))
    sketch = Sketch(0, 10, REST, (), (0, 0, 0), islands, (4,), 12, 50)
    assert range_of(sketch).startswith("Kalo 50%, Mu 30%, Ren 10%, other islands 10%.")


def test_the_first_scavengers_are_told_of_with_all_that_they_eat():
    timeline = world()
    for at in range(ESTABLISHED):
        put(timeline, REST, 100 + at, 100, ate=(1_000, 5_000, 4_000, 0, 0))
    first = shown_now(timeline.simulation.state, FIRST_SCAVENGERS)
    assert first.text.startswith(
        f"The first species to rely on carrion: {first.species} now gets 50% of its energy from "
        "carrion, 40% from living prey and 10% from plants"
    )
