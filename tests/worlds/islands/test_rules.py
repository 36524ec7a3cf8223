"""Each rule of a turn, with values worked out from the manual's formulas."""

import numpy as np
import pytest
from pytest import approx

from sandbox.worlds.islands.model.records import PX
from tests.support.runs import play

from .support import FREE, HUNTER, STILL, creature, crossings, energies, fires, put, world

STRAIT = ("....~.....",) * 10


def test_upkeep_follows_the_genes_and_the_misfit_of_fur():
    timeline = world(
        base_upkeep=4, size_upkeep=2, bulk_upkeep=0.5, speed_upkeep=0.2, sight_upkeep=0.1,
        armour_upkeep=0.4, rule_upkeep=0.01, fur_upkeep=6, lapse_rate=0, warmth=-5,
    )  # fmt: skip
    body = "size: 200; speed: 150; sight: 200; armour: 50; always -> rest"
    ids = [put(timeline, f"fur: {fur}; {body}", 100, 100) for fur in (50, 0, 100)]
    upkeep = (4 + 2 * 2 + 0.5 * 4) * (1 + 0.2 * 2.25 + 0.1 * 4 + 0.4 * 0.25 + 0.01)
    assert -energies(timeline, ids) == approx([upkeep, 2.5 * upkeep, 2.5 * upkeep])


@pytest.mark.parametrize(
    ("genes", "gain"),
    [
        ("carnivory: 0; jaw: 50", 150),
        ("carnivory: 0; jaw: 100", 150 / (1 + 4 * 0.25)),
        ("carnivory: 50; jaw: 50", 150 * 0.5 * 0.75),
        ("carnivory: 0; jaw: 50; size: 200", 300),
    ],
)
def test_forage_feeds_by_gut_jaw_and_size(genes, gain):
    timeline = world(**FREE, jaw_loss=4, mixed_diet_loss=0.5, grazing=0.25, most_forage=600)
    assert energies(timeline, [put(timeline, f"{genes}; always -> eat plants", 50, 50)]) == approx(
        [gain], abs=1
    )


def test_a_contested_meal_goes_to_one_by_lot_and_not_by_id():
    winners = []
    for seed in range(40):
        timeline = world(seed=seed, **FREE)
        ids = [put(timeline, "always -> eat plants", 50, 50) for _ in range(2)]
        [winner] = np.flatnonzero(energies(timeline, ids))
        winners.append(winner)
    assert 10 <= sum(winners) <= 30


@pytest.mark.parametrize(
    ("prey", "taken"), [("armour: 0", 400), ("armour: 50", 220), ("armour: 0; size: 200", 200)]
)
def test_a_bite_takes_by_size_against_size_and_armour_and_is_then_digested(prey, taken):
    timeline = world(**FREE, bite=400, digestion=2, meat_yield=0.9, armour_strength=0.9)
    ids = put(timeline, HUNTER, 100, 100), put(timeline, f"{prey}; always -> rest", 110, 100)
    assert energies(timeline, ids) == approx([0.9 * taken, -taken])
    assert creature(timeline, ids[1])["pain"]
    assert not energies(timeline, ids, int(2 * 0.9 * taken / 100)).any()
    assert energies(timeline, ids)[1] == approx(-taken)


def test_a_kill_leaves_what_was_not_eaten_and_makes_a_hunter():
    timeline = world(**FREE, bite=700, body_energy=1000)
    put(timeline, HUNTER, 100, 100)
    prey = put(timeline, STILL, 110, 100, energy=300)
    simulation = play(timeline, 1).simulation
    assert creature(timeline, prey) is None
    assert simulation.state.carcasses["meat"].tolist() == [600]
    assert [simulation.values()[name] for name in ("kills", "hunters", "grazers")] == [1, 1, 0]
    assert "first kill" in [event.kind for event in timeline.events]


@pytest.mark.parametrize(("carnivory", "meal"), [(19, 0), (20, 1)])
def test_food_means_meat_only_to_a_gut_that_can_use_it(carnivory, meal):
    timeline = world(meat_threshold=20)
    put(timeline, STILL, 100, 100, energy=0.001)
    play(timeline, 1)
    eater = put(timeline, f"carnivory: {carnivory}; always -> eat food", 105, 100)
    assert np.flatnonzero(creature(play(timeline, 1), eater)["ate"]).tolist() == [meal]


@pytest.mark.parametrize(("coat", "seen"), [(45, False), (100, True)])
def test_a_coat_that_matches_the_ground_is_seen_only_from_near(coat, seen):
    timeline = world(sight_range=100, camouflage=0.4)
    watcher = put(timeline, "see creature -> rest", 100, 100)
    put(timeline, f"coat: {coat}; always -> rest", 170, 100)
    assert fires(timeline, watcher) == seen


@pytest.mark.parametrize("barrier", "~^.")
def test_nobody_is_seen_bitten_or_courted_across_sea_or_cliff(barrier):
    rows = [row.replace("~", barrier) for row in STRAIT]
    for rule in ("see creature -> rest", "always -> bite creature", "always -> mate"):
        timeline = world(rows, reach=60, mate_range=60, camouflage=0, last_resort=False)
        one = put(timeline, rule, 126, 100, energy=4000)
        put(timeline, "always -> rest", 162, 100, energy=4000)
        assert fires(timeline, one) == (barrier == "."), rule


def test_nobody_slips_between_two_cells_that_touch_at_a_corner():
    rows = ["".join("~" if x + y == 9 else "." for x in range(10)) for y in range(10)]
    timeline = world(rows, stride=30)
    runner = put(timeline, "always -> run", 159, 159, heading_x=724, heading_y=724)
    assert creature(play(timeline, 1), runner)["x"] == 159 * PX


@pytest.mark.parametrize("seed", [1, 2])
def test_with_no_rafts_no_line_crosses_the_sea(seed):
    strays, regions, births = crossings(seed, 300)
    assert strays == 0 and regions > 1 and births > 0


@pytest.mark.parametrize(("barrier", "rafts"), [("~", 1), ("^", 0)])
def test_a_raft_crosses_sea_but_no_cliff(barrier, rafts):
    timeline = world([row.replace("~", barrier) for row in STRAIT], rafting=1)
    sailor = put(timeline, "always -> move", 127, 100, heading_x=1024, heading_y=0)
    assert (creature(play(timeline, 1), sailor)["x"] >= 160 * PX) == bool(rafts)
    assert timeline.simulation.values()["rafts"] == rafts


@pytest.mark.parametrize(("verb", "paid"), [("mate", [500, 500]), ("split", [1500, 0])])
def test_parents_pay_for_their_young(verb, paid):
    timeline = world(**FREE, body_energy=700, birth_energy=300, split_cost=1.5, split_energy=2)
    ids = [put(timeline, f"always -> {each}", 100, 100, energy=3000) for each in (verb, "rest")]
    assert -energies(timeline, ids) == approx(paid)
    young = creature(timeline, 3)
    assert (young["energy"], young["parent"], young["mate"]) == (300, 1, 2 * (verb == "mate"))


@pytest.mark.parametrize(
    ("other", "births"),
    [
        ("marker: 1ff", 1),
        ("marker: 3ff", 0),
        ("marker: 1f; fur: 64", 1),
        ("marker: 1f; fur: 66", 0),
    ],
)
def test_two_breed_only_under_the_genetic_distance(other, births):
    timeline = world(breeding_distance=10, fur_weight=20, last_resort=False)
    put(timeline, "always -> mate", 100, 100, energy=4000)
    put(timeline, f"{other}; always -> rest", 110, 100, energy=4000)
    assert play(timeline, 1).simulation.values()["births"] == births
