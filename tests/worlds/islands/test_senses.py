"""Each sense and each target, with the answers that the reference gives for it."""

import pytest

from tests.support.runs import play

from .support import (
    FREE,
    HUNTER,
    NORTH,
    STILL,
    fires,
    forage,
    living,
    put,
    put_carcass,
    put_many,
    share_of,
    world,
)

X, Y = 176, 176  # the middle of the cell in row 5 and column 5
CLEAR_SIGHT = {"sight_range": 80, "camouflage": 0, "reach": 20}
PLACINGS = ("feel X", "see X", "see X ahead", "see X left", "see X right", "see X near")


def holding(timeline, conditions, genes="size: 100", at=(X, Y), **fields):
    """Which conditions hold for a creature that faces north. Its opposite must say the opposite."""

    def holds(condition):
        trial = timeline.copy()
        return fires(trial, put(trial, f"{genes}; {condition} -> rest", *at, **NORTH, **fields))

    found = {condition for condition in conditions if holds(condition)}
    assert {each for each in conditions if not holds(f"not {each}")} == found
    return found


def placings(timeline, target, genes="size: 100"):
    """Which of the senses that take a target hold for this one."""
    conditions = [each.replace("X", target) for each in PLACINGS]
    return {each.replace(target, "X") for each in holding(timeline, conditions, genes)}


@pytest.mark.parametrize(
    ("east", "south", "expected"),
    [
        (0, -20, {"feel X", "see X", "see X ahead", "see X near"}),
        (0, -21, {"see X", "see X ahead", "see X near"}),
        (0, 40, {"see X", "see X near"}),
        (0, 41, {"see X"}),
        (-49, -50, {"see X", "see X ahead", "see X left"}),
        (-51, -50, {"see X", "see X left"}),
        (49, -50, {"see X", "see X ahead", "see X right"}),
        (51, -50, {"see X", "see X right"}),
        (80, 0, {"see X", "see X right"}),
        (81, 0, set()),
        (60, 60, set()),
    ],
)
@pytest.mark.parametrize("target", ["creature", "meat"])
def test_each_sense_tells_where_its_target_lies(target, east, south, expected):
    timeline = world(**CLEAR_SIGHT, smell=1)
    if target == "meat":
        put_carcass(timeline, X + east, Y + south)
    else:
        put(timeline, STILL, X + east, Y + south)
    assert placings(timeline, target) == expected


def test_only_the_nearest_counts():
    timeline = world(**CLEAR_SIGHT)
    put_many(timeline, STILL, [(X + 60, Y), (X - 50, Y), (X, Y - 70)])
    assert placings(timeline, "creature") == {"see X", "see X left"}


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ("size: 100", {"friend"}),
        ("marker: ffff", {"stranger"}),
        ("size: 151", {"friend", "bigger"}),
        ("size: 149", {"friend"}),
        ("size: 67", {"friend"}),
        ("size: 66; marker: ffff", {"stranger", "smaller"}),
    ],
)
def test_each_kind_of_creature_is_told_from_the_others(other, expected):
    timeline = world(**CLEAR_SIGHT, size_margin=1.5, size_weight=0)
    put(timeline, f"{other}; {STILL}", X + 30, Y)
    kinds = ("friend", "stranger", "creature", "smaller", "bigger", "meat")
    seen = holding(timeline, [f"see {kind}" for kind in kinds])
    assert seen == {f"see {kind}" for kind in {"creature", *expected}}


@pytest.mark.parametrize(("distance", "seen"), [(120, True), (121, False)])
def test_the_range_of_sight_is_in_proportion_to_the_gene(distance, seen):
    timeline = world(**CLEAR_SIGHT)
    put(timeline, STILL, X - distance, Y)
    assert bool(holding(timeline, ["see creature"], "sight: 150")) == seen


@pytest.mark.parametrize(("distance", "seen"), [(59, True), (61, False)])
def test_camouflage_is_the_share_of_sight_lost_on_a_matching_coat(distance, seen):
    timeline = world(sight_range=80, camouflage=0.25)
    put(timeline, f"coat: 45; {STILL}", X + distance, Y)
    assert bool(holding(timeline, ["see creature"])) == seen


@pytest.mark.parametrize(
    ("smell", "distance", "noticed"), [(2, 80, True), (2, 81, False), (3, 120, True), (0, 5, False)]
)
def test_a_carcass_is_smelled_from_a_multiple_of_the_range_of_sight(smell, distance, noticed):
    timeline = world(sight_range=40, smell=smell)
    put_carcass(timeline, X - distance, Y)
    put(timeline, STILL, X + 41, Y)
    assert holding(timeline, ["see meat", "see creature"]) == ({"see meat"} if noticed else set())


@pytest.mark.parametrize("barrier", "~^")
def test_a_carcass_is_not_smelled_across_sea_or_cliff(barrier):
    timeline = world([f"....{barrier}....."] * 10, sight_range=80)
    put_carcass(timeline, X - 64, Y)
    assert not holding(timeline, ["see meat"])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({(5, 5): 100, (5, 6): 600}, {"feel X", "see X", "see X ahead", "see X near"}),
        ({(5, 5): 99}, set()),
        ({(4, 5): 100}, {"see X", "see X ahead", "see X near"}),
        ({(5, 4): 300, (5, 6): 200}, {"see X", "see X left", "see X near"}),
        ({(5, 4): 200, (5, 6): 300}, {"see X", "see X right", "see X near"}),
        ({(5, 7): 600}, set()),
    ],
)
def test_plants_are_those_underfoot_or_else_the_richest_at_half_its_sight(cells, expected):
    timeline = world(sight_range=64, least_forage=100, growth=0)
    forage(timeline)[:] = 0
    for cell, amount in cells.items():
        forage(timeline)[cell] = amount
    assert placings(timeline, "plants") == expected


@pytest.mark.parametrize(("carnivory", "side"), [(34, "left"), (35, "right")])
def test_food_is_meat_to_a_meat_eater_that_sees_some_and_otherwise_plants(carnivory, side):
    timeline = world(growth=0, meat_threshold=35)
    forage(timeline)[:] = 0
    forage(timeline)[5, 4] = 600
    sides, genes = ["see food left", "see food right"], f"carnivory: {carnivory}"
    assert holding(timeline, sides, genes) == {"see food left"}
    put_carcass(timeline, X + 50, Y)
    assert holding(timeline, sides, genes) == {f"see food {side}"}


@pytest.mark.parametrize("top", "~^.")
def test_shore_is_sea_cliff_or_the_edge_straight_ahead(top):
    timeline = world([top * 10] + [".~........"] * 9, sight_range=64)
    shore = 0 if top == "." else 32
    assert holding(timeline, ["see shore"], at=(70, shore + 60))
    assert not holding(timeline, ["see shore"], at=(70, shore + 70))  # with the sea at its side


@pytest.mark.parametrize(
    ("energy", "expected"), [(599, {"hungry"}), (600, set()), (2999, set()), (3000, {"full"})]
)
def test_hungry_is_below_a_newborn_and_full_is_enough_to_mate(energy, expected):
    timeline = world(birth_energy=300, body_energy=700, mate_energy=1.5)
    assert holding(timeline, ["hungry", "full"], "size: 200", energy=energy) == expected


def test_pain_lasts_for_the_one_turn_after_a_bite():
    timeline = world(**FREE, bite=100, digestion=100)
    put(timeline, HUNTER, X, Y)
    prey = put(timeline, "pain -> rest", X + 10, Y)
    assert [fires(timeline, prey) for _ in range(3)] == [False, True, False]


# At 17 °C the best fur is 50, since fur 0 is best at 37 °C and fur 100 at −3 °C.
CLIMATE = {"bare_warmth": 37, "furry_warmth": -3, "lapse_rate": 0}
WINTER = {"seasons": True, "season_swing": 8, "year_length": 400, "year_start": 300}


@pytest.mark.parametrize(
    ("fur", "climate", "expected"),
    [
        (61, {}, {"hot"}),
        (59, {}, set()),
        (41, {}, set()),
        (39, {}, {"cold"}),
        (50, {"warmth": 8}, {"hot"}),
        (50, {"warmth": -8}, {"cold"}),
        (45, {"lapse_rate": 30}, {"cold"}),  # the land is 100 m high
        (59, WINTER, {"cold"}),
        (61, WINTER, set()),
        (41, WINTER | {"year_start": 100}, {"hot"}),
        (50, WINTER | {"year_start": 0}, set()),
        (50, WINTER | {"seasons": False}, set()),
    ],
)
def test_hot_and_cold_are_fur_over_ten_from_the_best_for_the_place_and_season(
    fur, climate, expected
):
    assert holding(world(**CLIMATE | climate), ["hot", "cold"], f"fur: {fur}") == expected


def test_always_holds_and_never_does_not():
    timeline = world()
    assert fires(timeline, put(timeline, "always -> rest", X, Y))
    assert not fires(timeline, put(timeline, "never -> rest", X, Y))


def test_sometimes_holds_on_one_turn_in_eight_and_for_each_rule_by_itself():
    timeline = world(**FREE, stride=4)
    rules = "armour: 0; sometimes -> crawl; sometimes -> move"
    put_many(timeline, rules, [(X, Y)] * 4000, **NORTH)
    first = Y - living(play(timeline, 1)).y
    second = Y - living(play(timeline, 1)).y - first
    assert (first == 2).mean() == share_of(4000, 1 / 8)
    assert (first == 4).mean() == share_of(4000, 7 / 8 * 1 / 8)
    assert ((first == 2) & (second == 2)).mean() == share_of(4000, 1 / 64)
