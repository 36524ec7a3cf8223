"""Each verb: what it does, what it costs, and when it fails."""

import pytest
from pytest import approx

from tests.support.runs import play

from .support import (
    EAST,
    FREE,
    NORTH,
    STILL,
    energies,
    fires,
    forage,
    haploid_world,
    living,
    moves,
    put,
    put_carcass,
    put_many,
    share_of,
    world,
)

X, Y = 176, 176  # the middle of the cell in row 5 and column 5
SEA_TO_THE_EAST = ("......~~~~",) * 10  # from x = 192
ROUNDING = 0.13  # px; places are kept in sixteenths


@pytest.mark.parametrize(
    ("action", "moved", "cost"),
    [
        ("rest", (0, 0), 0),
        ("turn left", (0, 0), 0),
        ("crawl", (0, -2), 0.25),
        ("move", (0, -4), 1),
        ("run", (0, -8), 4),
        ("chase creature", (8, 0), 4),
        ("flee creature", (-8, 0), 4),
        ("chase meat", (0, 4), 1),
        ("flee meat", (0, -8), 4),
    ],
)
def test_each_gait_has_its_length_and_its_cost_by_size(action, moved, cost):
    timeline = world(**FREE | {"stride_cost": 3}, stride=4, camouflage=0)
    put_carcass(timeline, X, Y + 40)
    put(timeline, STILL, X + 40, Y)
    mover = put(timeline, f"size: 200; armour: 0; always -> {action}", X, Y, **NORTH)
    assert moves(timeline.copy(), mover) == moved
    assert -energies(timeline, [mover]) == approx([3 * 2 * cost])


@pytest.mark.parametrize(("side", "east"), [("left", -1), ("right", 1)])
def test_a_turn_is_45_degrees(side, east):
    timeline = world(stride=10, sight_range=20, smell=1, carcass_life=1)
    put_carcass(timeline, X, Y)  # it has rotted after two more turns
    timeline_of_two = timeline.copy()
    rules = f"armour: 0; feel meat -> turn {side}; always -> move"
    assert moves(timeline_of_two, put(timeline_of_two, rules, X, Y, **NORTH), 3) == approx(
        (10 * east, 0), abs=ROUNDING
    )
    play(timeline, 1)
    assert moves(timeline, put(timeline, rules, X, Y, **NORTH), 2) == approx(
        (7.07 * east, -7.07), abs=ROUNDING
    )


@pytest.mark.parametrize("verb", ["crawl", "move", "run"])
@pytest.mark.parametrize(("rows", "x"), [(SEA_TO_THE_EAST, 191), (("." * 10,) * 10, 319)])
def test_a_move_fails_at_the_shore_and_the_edge_and_the_next_rule_is_tried(verb, rows, x):
    timeline = world(rows, **FREE)
    mover = put(timeline, f"always -> {verb}; always -> eat plants", x, Y, **EAST)
    assert moves(timeline, mover) == (0, 0)
    assert living(timeline).ate_plants[mover] > 0


def test_only_the_first_rule_that_works_is_carried_out():
    timeline = world(stride=4)
    rules = "armour: 0; hungry -> run; always -> eat meat; always -> crawl; always -> move"
    assert moves(timeline, put(timeline, rules, X, Y, **NORTH)) == (0, -2)


def test_fleeing_turns_aside_at_the_shore_to_either_side():
    timeline = world(SEA_TO_THE_EAST, stride=4)
    put_carcass(timeline, 170, Y)
    put_many(timeline, "armour: 0; always -> flee meat", [(191, Y)] * 40)
    after = living(play(timeline, 1))
    assert after.x.tolist() == approx([191] * 40, abs=ROUNDING)
    assert set((after.y - Y).round()) == {-8, 8}


@pytest.mark.parametrize(
    ("action", "distance", "works"),
    [
        ("chase creature", 20, False),
        ("chase creature", 21, True),
        ("chase creature", 81, False),
        ("flee creature", 80, True),
        ("flee creature", 81, False),
        ("bite creature", 20, True),
        ("bite creature", 21, False),
        ("bite friend", 10, True),
        ("bite stranger", 10, False),
        ("eat meat", 20, True),
        ("eat meat", 21, False),
        ("eat creature", 10, False),
        ("bite meat", 10, False),
        ("mate", 50, True),
        ("mate", 51, False),
    ],
)
def test_an_action_needs_the_right_target_at_the_right_distance(action, distance, works):
    timeline = haploid_world(
        sight_range=80, camouflage=0, reach=20, mate_range=50, last_resort=False
    )
    put_carcass(timeline, X - distance, Y)
    put(timeline, STILL, X + distance, Y, energy=4000)
    assert fires(timeline, put(timeline, f"always -> {action}", X, Y, energy=4000)) == works


def test_plants_are_walked_to_and_eaten_only_underfoot():
    timeline = world(**FREE, growth=0, stride=10, grazing=0.25)
    forage(timeline)[:] = 0
    forage(timeline)[5, 6] = 400
    rules = "armour: 0; carnivory: 0; always -> eat plants; always -> chase plants"
    grazer = put(timeline, rules, X, Y, **NORTH)
    assert moves(timeline, grazer, 2) == (20, 0)
    assert energies(timeline, [grazer]) == approx([100])
    assert forage(timeline)[5, 6] == 300


def test_a_carcass_holds_its_body_and_is_eaten_a_mouthful_at_a_time():
    timeline = world(**FREE, body_energy=1000, mouthful=300, meat_yield=0.8)
    put_carcass(timeline, X, Y, size=150)
    eater = put(timeline, "size: 200; carnivory: 50; always -> eat meat", X, Y)
    gains = [energies(timeline, [eater])[0] for _ in range(4)]
    assert gains == approx([0.8 * 0.5 * meat for meat in (600, 600, 300, 0)])


def test_a_carcass_feeds_one_eater_at_a_time():
    timeline = world(**FREE, mouthful=100, meat_yield=1)
    put_carcass(timeline, X, Y)
    eaters = put_many(timeline, "carnivory: 100; always -> eat meat", [(X, Y)] * 3)
    assert sorted(energies(timeline, eaters)) == approx([0, 0, 100])


def test_a_carcass_rots_after_its_life():
    timeline = world(carcass_life=5)
    put_carcass(timeline, X, Y)
    watcher = put(timeline, "see meat -> rest", X, Y)
    assert [fires(timeline, watcher) for _ in range(7)] == [True] * 6 + [False]


def test_a_bite_takes_by_carnivory_and_costs_by_size():
    timeline = world(**FREE | {"bite_cost": 15}, bite=400, meat_yield=1)
    biter = put(timeline, "size: 200; carnivory: 50; always -> bite smaller", X, Y)
    prey = put(timeline, STILL, X + 10, Y)
    assert energies(timeline, [biter, prey]) == approx([0.5 * 400 - 2 * 15, -400])


@pytest.mark.parametrize(
    ("verb", "own", "mates", "births"),
    [
        ("split", 3000, 4000, 1),
        ("split", 2999, 4000, 0),
        ("mate", 1500, 4000, 1),
        ("mate", 1499, 4000, 0),
        ("mate", 1500, 550, 1),  # it pays 250, and keeps the energy of a newborn
        ("mate", 1500, 549, 0),
    ],
)
def test_breeding_needs_energy_in_store(verb, own, mates, births):
    costs = {"body_energy": 700, "birth_energy": 300, "mate_share": 0.25}
    timeline = world(**FREE, **costs, mate_energy=1.5, split_energy=3)
    put(timeline, f"always -> {verb}", X, Y, energy=own)
    put(timeline, STILL, X, Y, energy=mates)
    assert len(living(play(timeline, 1))) == 2 + births


def test_a_mate_pays_its_share_of_a_young_by_size():
    timeline = world(**FREE, body_energy=700, birth_energy=300, mate_share=0.25)
    verbs = ("mate", "rest")
    ids = [put(timeline, f"size: 200; always -> {verb}", X, Y, energy=5000) for verb in verbs]
    assert -energies(timeline, ids) == approx([1500, 500])
    assert living(timeline).energy[3] == approx(600)


def test_a_haploids_mate_must_be_in_sight():
    timeline = haploid_world(sight_range=30, mate_range=60, camouflage=0, last_resort=False)
    put(timeline, STILL, X + 31, Y, energy=4000)
    assert not fires(timeline, put(timeline, "always -> mate", X, Y, energy=4000))


def test_of_several_suitors_one_has_a_young():
    timeline = haploid_world()
    put(timeline, STILL, X, Y, energy=4000)
    put_many(timeline, "always -> mate", [(X - 9, Y), (X + 9, Y), (X, Y + 9)], energy=4000)
    assert living(play(timeline, 1)).mate.tolist() == [0, 0, 0, 0, 1]


@pytest.mark.parametrize(("raft_range", "landed"), [(96, False), (112, True)])
def test_a_raft_drifts_no_farther_than_its_range(raft_range, landed):
    timeline = world(("...~~~....",) * 10, rafting=1, raft_range=raft_range)
    east, _ = moves(timeline, put(timeline, STILL, 95, Y, **EAST))
    assert (east > 96) if landed else (east == 0)


def test_rafting_is_the_chance_for_each_creature_that_faces_the_sea():
    timeline = world(("...~~~....",) * 10, rafting=0.25)
    facing = put_many(timeline, STILL, [(95, Y)] * 1000, **EAST)
    others = put_many(timeline, STILL, [(95, Y)] * 100, **NORTH)
    has_moved = living(play(timeline, 1)).x != 95
    assert has_moved[facing].mean() == share_of(1000, 0.25)
    assert not has_moved[others].any()
