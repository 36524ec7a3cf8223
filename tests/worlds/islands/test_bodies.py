"""Strides, age, dodging, rivals and forage, with values worked out from the parameters' help."""

from itertools import product

import pytest
from pytest import approx

from sandbox.run import Run
from sandbox.storage.document import Document
from tests.support.runs import play

from .support import (
    FREE,
    HUNTER,
    NORTH,
    STILL,
    energies,
    forage,
    living,
    moves,
    put,
    put_many,
    share_of,
    world,
)

X, Y = 176, 176
ROUNDING = 0.1  # px; places are kept in sixteenths


@pytest.mark.parametrize(
    ("genes", "stride"),
    [("speed: 225; armour: 0", 15), ("speed: 100; armour: 50", 7), ("speed: 64; armour: 100", 3.2)],
)
def test_a_stride_rises_as_the_root_of_speed_and_is_shortened_by_armour(genes, stride):
    timeline = world(stride=10, armour_drag=0.6)
    mover = put(timeline, f"{genes}; always -> move", X, Y, **NORTH)
    assert moves(timeline, mover) == approx((0, -stride), abs=ROUNDING)


@pytest.mark.parametrize(
    ("frailty", "age", "stride"),
    [(0.6, 0, 10), (0.6, 500, 10), (0.6, 750, 7), (0.6, 999, 4), (0, 999, 10)],
)
def test_frailty_shortens_strides_through_the_second_half_of_life(frailty, age, stride):
    timeline = world(stride=10, lifespan=1000, frailty=frailty)
    mover = put(timeline, "armour: 0; always -> move", X, Y, age=age, **NORTH)
    assert moves(timeline, mover) == approx((0, -stride), abs=ROUNDING)


@pytest.mark.parametrize(("size", "turns"), [(100, 20), (225, 30)])
def test_the_lifespan_rises_as_the_root_of_size(size, turns):
    timeline = world(**FREE, lifespan=20)
    put(timeline, f"size: {size}; {STILL}", X, Y)
    assert Run(Document(play(timeline, turns))).metrics["creatures"] == 1
    metrics = Run(Document(play(timeline, 1))).metrics
    assert (metrics["creatures"], metrics["old_age_deaths"], metrics["starvations"]) == (0, 1, 0)


def test_a_creature_starves_when_its_energy_is_gone():
    timeline = world(**FREE | {"base_upkeep": 10}, fur_upkeep=0)
    put(timeline, STILL, X, Y, energy=35)  # it pays between 10 and 15 a turn
    assert Run(Document(play(timeline, 2))).metrics["creatures"] == 1
    metrics = Run(Document(play(timeline, 2))).metrics
    assert (metrics["creatures"], metrics["old_age_deaths"], metrics["starvations"]) == (0, 0, 1)


def test_energy_in_store_is_limited_to_a_multiple_of_the_cost_of_a_young():
    timeline = world(**FREE, body_energy=700, birth_energy=300, most_energy=3)
    grazer = put(timeline, "size: 200; always -> eat plants", X, Y, energy=5990)
    assert energies(timeline, [grazer]) == approx([10])


@pytest.mark.parametrize(
    ("dodging", "prey", "age", "odds"),
    [
        (0, "speed: 75; always -> flee creature", 0, 0),
        (1, "speed: 75; always -> flee creature", 0, 1),
        (3, "speed: 75; always -> flee creature", 0, 3),
        (1, "speed: 300; always -> flee creature", 0, 2),  # its stride is twice the biter's
        (1, "speed: 75; always -> flee creature", 999, 0.5),  # frailty has halved its stride
        (100, "speed: 75; always -> run", 0, 0),
        (100, "speed: 75; always -> rest", 0, 0),
    ],
)
def test_only_fleeing_prey_dodges_and_its_odds_follow_its_stride(dodging, prey, age, odds):
    params = {"sight_range": 15, "camouflage": 0, "bite": 100, "frailty": 0.5, "lifespan": 1000}
    timeline = world(("." * 42,) * 42, **FREE, **params, dodging=dodging)
    places = list(product(range(40, 1320, 40), repeat=2))
    hunters = put_many(timeline, f"speed: 75; armour: 0; {HUNTER}", places)
    hunted = put_many(timeline, f"armour: 0; {prey}", [(x + 10, y) for x, y in places], age=age)
    before = living(timeline).energy
    change = living(play(timeline, 1)).energy - before
    assert (change[hunted] == 0).mean() == share_of(len(places), odds / (1 + odds))
    assert (change[hunters] == 0).sum() == (change[hunted] == 0).sum()


def test_of_several_biters_one_feeds():
    timeline = world(**FREE, bite=100, meat_yield=1)
    prey = put(timeline, STILL, X, Y)
    biters = put_many(timeline, HUNTER, [(X - 9, Y), (X + 9, Y), (X, Y + 9)])
    wound, *gains = energies(timeline, [prey, *biters])
    assert [wound, *sorted(gains)] == approx([-100, 0, 0, 100])


@pytest.mark.parametrize(
    ("own", "others", "distances", "added"),
    [
        (35, 35, [50], 0),
        (35, 35, [50, 100], 0.5),
        (35, 100, [10, 20, 30, 40], 1.5),
        (35, 35, [50, 101], 0),
        (35, 35, [50, -80], 0),  # across the strait
        (35, 34, [10, 20, 30], 0),
        (34, 35, [10, 20, 30], 0),
    ],
)
def test_a_meat_eater_pays_for_each_rival_in_its_territory_but_the_first(
    own, others, distances, added
):
    params = {"meat_threshold": 35, "territory": 100, "rival_upkeep": 0.5, "fur_upkeep": 0}
    timeline = world(("....~.....",) * 10, **params)
    payer = put(timeline, f"carnivory: {own}; {STILL}", X, Y)
    alone = energies(timeline, [payer])
    put_many(timeline, f"carnivory: {others}; {STILL}", [(X + each, Y) for each in distances])
    assert energies(timeline, [payer]) == approx(alone * (1 + added))


@pytest.mark.parametrize(
    ("climate", "share"),
    [
        ({"warmth": 3}, 1),
        ({"warmth": 20}, 1),
        ({"warmth": -12}, 0.5),
        ({"warmth": -27}, 0),
        ({"warmth": 3, "rain": 0}, 0.25),
        ({"warmth": 3, "rain": 1}, 0.625),
    ],
)
def test_bare_ground_gains_forage_by_warmth_and_moisture(climate, share):
    """The land is at 17 °C before `warmth` is added, and wettest when `rain` is 2."""
    params = {"coldest_growth": -10, "best_growth": 20, "dry_growth": 0.25, "lapse_rate": 0}
    timeline = world(**params | {"rain": 2} | climate, growth=10, most_forage=100_000)
    forage(timeline)[:] = 0
    assert forage(play(timeline, 64)).mean() == approx(64 * 10 * share, rel=0.03)


def test_forage_grows_up_to_the_most_that_a_cell_can_hold():
    timeline = world(growth=1000, most_forage=500)
    forage(timeline)[:] = 0
    assert (forage(play(timeline, 64)) == 500).all()


def test_a_run_pauses_at_the_population_limit():
    timeline = world(**FREE, population_limit=4)
    put_many(timeline, "always -> split", [(X, Y)] * 2, energy=5000)
    run = Run(Document(timeline))
    run.advance(10)
    assert (run.step, run.metrics["creatures"]) == (1, 4)
