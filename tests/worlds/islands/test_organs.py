"""Fins, necks and wings do what the manual's formulas say, and arise as rarely as it says."""

import numpy as np
import pytest
from pytest import approx

from sandbox.worlds.islands.editing.edits import SetMap
from sandbox.worlds.islands.model.habitats import HABITATS
from tests.support.runs import play

from .support import (
    EAST,
    FREE,
    HUNTER,
    STILL,
    creature,
    energies,
    fires,
    living,
    moves,
    put,
    put_many,
    share_of,
    world,
)

X = Y = 176
LIGHT = "size: 60; armour: 0"


def even(height, moisture=50, cells=(10, 10), **params):
    """Make a world that is all of one height and moisture."""
    timeline = world(("." * cells[0],) * cells[1], **params)
    timeline.edit(SetMap(height=(str(height),), moisture=(str(moisture),)))
    return timeline


def share_eaten(timeline, genes, food):
    """Give the share of a cell's food that one mouthful takes, where a mouth can take it all."""
    put(timeline, f"size: 100; {genes}; always -> eat plants", X, Y)
    before = timeline.simulation.state.land[food].copy()
    return (before - play(timeline, 1).simulation.state.land[food]).sum() / before.max()


@pytest.mark.parametrize(
    ("genes", "habitat", "lift"),
    [
        ("fins: 19", "land", 0),
        ("fins: 20", "shore", 0),
        ("fins: 80", "shore", 0),
        ("fins: 81", "sea", 0),
        (f"{LIGHT}; wings: 24", "land", 0.24),
        (f"{LIGHT}; wings: 26", "air", 0.26),
        ("size: 180; armour: 0; wings: 80", "land", 0.2),
        ("size: 90; armour: 20; neck: 25; fins: 40; wings: 100", "air", 0.8 * 0.75 * 0.8),
        (f"{LIGHT}; fins: 100; wings: 100", "sea", 0.5),
    ],
)
def test_a_habitat_follows_from_fins_and_lift(genes, habitat, lift):
    timeline = even(-100 if "fins" in genes else 100)
    body = creature(timeline, put(timeline, f"{genes}; always -> rest", X, Y))
    assert (HABITATS[body["habitat"]], body["lift"]) == (habitat, approx(lift, abs=1e-6))


@pytest.mark.parametrize(
    ("genes", "height", "share"),
    [
        ("fins: 0", 100, 1),
        ("fins: 40", 100, 0.6),
        ("fins: 40", -51, 0.15 + 0.85 * 0.4),
        ("fins: 100", -51, 1),
        ("fins: 50", -50, 1),
        ("fins: 90", -50, 4 * 0.9 * 0.1),
        ("neck: 50", 100, 0.6),
        ("neck: 50; fins: 100", -300, 0.6),
        ("wings: 100", 100, 0.9),
    ],
)
def test_the_share_of_forage_or_seaweed_that_a_body_gets(genes, height, share):
    timeline = even(height, moisture=40, grazing=1, growth=0)
    assert share_eaten(timeline, genes, "forage") == approx(share, abs=0.005)


@pytest.mark.parametrize(
    ("genes", "share"),
    [
        ("neck: 0", 0),
        ("neck: 50", 0),  # half as tall as the trees
        ("neck: 80", 2 * 4.2 / 6 - 1),
        ("neck: 80; fins: 25", (2 * 4.2 / 6 - 1) * 0.75),
        ("wings: 100; armour: 0", 0.25 * 0.81),
    ],
)
def test_the_share_of_a_tall_tree_that_a_body_reaches(genes, share):
    timeline = even(100, moisture=90, grazing=1, growth=0)
    land = timeline.simulation.state.land
    assert (land["trees"] == 60).all()
    land["forage"] = 0
    assert share_eaten(timeline, genes, "leaves") == approx(share, abs=0.005)


@pytest.mark.parametrize(
    ("genes", "height", "factor"),
    [
        ("fins: 50", 100, 0.6),
        ("fins: 50", -100, 0.85),
        ("fins: 100", -100, 1.3),
        ("wings: 20", 100, 1.06),
    ],
)
def test_organs_change_a_stride(genes, height, factor):
    def stride(genes, height):
        timeline = even(height, frailty=0)
        return moves(
            timeline, put(timeline, f"{LIGHT}; {genes}; always -> move", 20, Y, **EAST), 20
        )

    assert stride(genes, height)[0] == approx(factor * stride("fins: 0", 100)[0], rel=0.02)


@pytest.mark.parametrize(("fins", "enters"), [(0, False), (9, False), (10, True)])
def test_a_creature_wades_as_deep_as_its_fins_allow(fins, enters):
    timeline = world(("." + "~" * 9,) * 10)  # the water is 100 m deep
    assert fires(timeline, put(timeline, f"fins: {fins}; always -> run", 31, 50, **EAST)) == enters


def test_a_swimmer_stays_in_the_water():
    timeline = world(("~" + "." * 9,) * 10)
    assert not fires(timeline, put(timeline, "fins: 81; always -> run", 31, 50, **EAST))


@pytest.mark.parametrize(("prey", "biter", "chance"), [(0, 0, 0), (20, 0, 0.18), (100, 50, 0.45)])
def test_more_lift_than_the_biters_may_escape_a_bite(prey, biter, chance):
    timeline = even(100, cells=(40, 40), **FREE, territory=0)
    places = [(x, y) for x in range(30, 1250, 60) for y in range(30, 1250, 60)]
    bitten = put_many(timeline, f"{LIGHT}; wings: {prey}; always -> rest", places)
    put_many(timeline, f"{LIGHT}; wings: {biter}; {HUNTER}", [(x + 9, y) for x, y in places])
    play(timeline, 1)
    unhurt = [(row := creature(timeline, id)) is not None and not row["pain"] for id in bitten]
    assert np.mean(unhurt) == share_of(len(places), chance)


@pytest.mark.parametrize(("wings", "px"), [(24, 0), (50, 70), (100, 100)])
def test_the_word_fly_makes_a_short_flight(wings, px):
    timeline = even(100, flight_speed=4)
    id = put(timeline, f"{LIGHT}; wings: {wings}; always -> fly", 20, Y, **EAST)
    play(timeline, 1)
    while creature(timeline, id)["aloft"]:
        play(timeline, 1)
    assert living(timeline).x[id] - 20 == approx(px, abs=4)


@pytest.mark.parametrize(("word", "start", "side"), [("water", 140, 1), ("land", 180, -1)])
def test_a_wader_can_make_for_water_or_land(word, start, side):
    timeline = world((".....~~~~~",) * 10)
    id = put(timeline, f"fins: 50; sight: 100; always -> chase {word}", start, Y)
    assert np.sign(living(play(timeline, 60)).x[id] - 160) == side


@pytest.mark.parametrize(("innovations", "food"), [(True, "prey"), (False, "carrion")])
def test_a_carcass_is_prey_only_to_its_killer(innovations, food):
    timeline = world(innovations=innovations, digestion=0, mouthful=50, bite=100)
    put(timeline, STILL, X, Y, energy=10)
    killer = put(timeline, f"always -> eat meat; {HUNTER}", X + 9, Y)
    foods = ["ate_prey", "ate_carrion"]
    after_the_kill = living(play(timeline, 1)).loc[killer, foods]
    gains = living(play(timeline, 1)).loc[killer, foods] - after_the_kill
    assert list(gains[gains > 0].index) == [f"ate_{food}"]
    other = put(timeline, "carnivory: 100; always -> eat meat", X - 9, Y)
    meals = living(play(timeline, 8)).loc[other]
    assert meals.ate_carrion > 0 == meals.ate_prey


def test_meat_eaters_of_another_habitat_are_no_rivals():
    timeline = world(territory=100, fur_upkeep=0)
    payer = put(timeline, f"carnivory: 90; {STILL}", X, Y)
    alone = energies(timeline, [payer])
    places = [(X + each, Y) for each in (20, 30, 40)]
    put_many(timeline, f"carnivory: 90; fins: 30; {STILL}", places)
    assert energies(timeline, [payer]) == approx(alone)
    put_many(timeline, f"carnivory: 90; {STILL}", places)
    assert energies(timeline, [payer]) < alone * 1.01


@pytest.mark.parametrize(
    ("params", "creatures"),
    [
        ({}, 2),
        ({"last_resort": False}, 1),
        ({"innovations": False}, 1),
        ({"genetics": "two sexes"}, 1),
    ],
)
def test_a_creature_that_finds_no_mate_splits_as_a_last_resort(params, creatures):
    timeline = world(**params)
    put(timeline, "always -> mate", X, Y, energy=6000)
    assert len(living(play(timeline, 1))) == creatures


def young_of(count, **params):
    """Let that many creatures with no organs have one young each."""
    timeline = even(100, mutation=True, defect_harm=0, **params)
    parents = put_many(timeline, "always -> split", [(X, Y)] * count, energy=6000)
    return living(play(timeline, 1)).drop(parents)


@pytest.mark.parametrize(("genetics", "chance"), [("diploid", 0.2), ("haploid", 0.1)])
def test_an_organ_arises_by_a_rare_jump_and_never_by_small_steps(genetics, chance):
    origins = {"fins_origin": 0.2, "neck_origin": 0, "wings_origin": 0}
    young = young_of(2000, genetics=genetics, gene_mutation=1, **origins)
    fins = young.fins[young.fins > 0]
    assert len(fins) / len(young) == share_of(len(young), chance)
    assert (fins.min(), fins.max()) == approx((20, 50), abs=1)
    assert young.neck.max() == young.wings.max() == 0


@pytest.mark.parametrize("innovations", [True, False])
def test_mutation_writes_the_new_words_and_not_plants_only_with_innovations(innovations):
    young = young_of(3000, innovations=innovations, rule_mutation=1)
    words = set(" ".join(young.genome).split())
    assert words & {"plants", "fly", "water", "land"} == (
        {"fly", "water", "land"} if innovations else {"plants"}
    )
