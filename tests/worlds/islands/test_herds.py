"""Deep pasture, showers, following, and the measure of crowding."""

import numpy as np
import pytest
from pytest import approx

import sandbox
from sandbox.kit.edits import Release, Reseed
from sandbox.storage.sources import open_source
from sandbox.worlds.islands.model.genes import HERDING
from sandbox.worlds.islands.model.records import CELL, CELL_PX, PX
from sandbox.worlds.islands.model.words import ANCESTOR
from sandbox.worlds.islands.observe.view import view
from sandbox.worlds.islands.rules.forage import REGROW_EVERY
from sandbox.worlds.islands.rules.herding import LOOK_EVERY
from sandbox.worlds.islands.species.herds import company_of
from tests.support.runs import play

from .support import (
    FREE,
    NORTH,
    STILL,
    creature,
    energies,
    forage,
    put,
    put_many,
    share_every_turn,
    world,
)

DEEP = {"deep_pasture": True, "deepening": 1}
LAYERS = 20
EATER = "always -> eat plants"
WIDE = ("." * 60,) * 60


def pasture(*rows, **params):
    """A bare world of deep pasture, where nothing grows and living is free."""
    timeline = world(*rows, **DEEP | FREE | {"growth": 0, "rule_upkeep": 0} | params)
    forage(timeline)[:] = 0
    return timeline


def graze(eaters, there):
    """Let some share a cell for a turn. Give the forage that went, and what each gained."""
    timeline = pasture(deep_grazing=1, pasture_depth=4)
    forage(timeline)[5, 5] = there
    gains = energies(timeline, put_many(timeline, EATER, [(176, 176)] * eaters, energy=100))
    return there - forage(timeline).sum(), gains


# Sharing a cell


def test_all_who_share_a_cell_get_a_whole_mouthful_while_there_is_enough():
    mouthful, [gain] = graze(1, 1600)
    gone, gains = graze(3, 1600)
    assert mouthful == 400 and gain > 0
    assert gone == 3 * mouthful and gains == approx([gain] * 3)


def test_too_many_share_what_there_is_and_gain_no_more_than_it_holds():
    mouthful, [gain] = graze(1, 1600)
    gone, gains = graze(10, 1600)
    assert gone == 1600 and gains == approx([gain * 1600 / mouthful / 10] * 10)


def test_a_cell_is_shared_afresh_on_each_turn():
    timeline = pasture(deep_grazing=0.5, pasture_depth=4, stride=0.1)
    forage(timeline)[5, 5] = 1600
    put_many(timeline, EATER, [(176, 176)] * 2)
    assert [forage(play(timeline, 1))[5, 5] for _ in range(2)] == [1200, 900]


@pytest.mark.parametrize("ahead", [0, 4000])
def test_a_grazer_walks_on_as_it_eats_and_turns_from_bare_ground(ahead):
    timeline = pasture()
    forage(timeline)[4:6, 5] = ahead, 4000
    id = put(timeline, EATER, 176, 161, **NORTH)
    after = creature(play(timeline, 1), id)
    assert forage(timeline)[5, 5] < 4000
    assert (after["y"] < 161 * PX, after["heading_x"] == 0) == (bool(ahead), bool(ahead))


# Showers


def showers_of(timeline):
    return view(timeline.simulation.state, timeline.simulation.params).showers


@pytest.mark.parametrize("ground", [".", "~"])
def test_pasture_grows_under_the_showers_that_are_shown_and_nowhere_else(ground):
    timeline = play(world((ground * 60,) * 60, **DEEP), 128)
    forage(timeline)[:] = 0
    y, x = CELL_PX * (np.indices((60, 60)) + 0.5)
    out = np.min([np.hypot(x - at.x, y - at.y) / at.radius for at in showers_of(timeline)], axis=0)
    grown = forage(play(timeline, REGROW_EVERY))
    assert grown[out < 0.95].all() and (out < 0.95).sum() > 100
    assert not grown[out >= 1].any()


def test_showers_stay_for_their_length_and_fall_elsewhere_with_another_seed():
    timeline, reseeded = (world(WIDE, **DEEP, shower_length=40) for _ in range(2))
    reseeded.edit(Reseed(2))
    first, last, later = (showers_of(play(timeline, turns)) for turns in (1, 38, 1))
    assert first == last != later
    assert showers_of(play(reseeded, 1)) != first
    assert showers_of(play(world(WIDE), 1)) == ()


def test_showers_bring_as_much_growth_as_even_rain_even_at_the_edge():
    def growth(**params):
        timeline, grown = world(WIDE, **params), 0
        for _ in range(300):
            forage(timeline)[:] = 0
            grown += forage(play(timeline, REGROW_EVERY))
        return grown

    even, patchy = growth(), growth(**DEEP, shower_length=REGROW_EVERY, shower_spacing=256)
    assert patchy.mean() == approx(even.mean(), rel=0.03)
    assert patchy[0].mean() == approx(even.mean(), rel=0.1)
    assert patchy[:, -1].mean() == approx(even.mean(), rel=0.1)


def test_pasture_fills_to_its_depth_and_no_further():
    timeline = world(**DEEP, growth=100, shower_spacing=256, shower_length=16)
    assert forage(play(timeline, 1500)).max() == approx(LAYERS * 600, abs=LAYERS)
    assert forage(timeline).max() <= LAYERS * 600


# Following


def turn_of(herding=100, other=STILL, away=48, fed=4000, rows=WIDE[:10], **params):
    """How far east a walker turns from north, with another to its east that has `fed` forage."""
    timeline = pasture(rows, **params)
    forage(timeline)[:] = 1000
    forage(timeline)[5, (176 + away) // CELL_PX] = fed
    id = put(timeline, f"herding: {herding}; always -> move", 176, 176, age=LOOK_EVERY, **NORTH)
    put(timeline, other, 176 + away, 176, **NORTH)
    return creature(play(timeline, 1), id)["heading_x"] / 1024


def test_it_turns_towards_a_friend_that_eats_better_and_more_so_with_more_of_the_gene():
    assert 0 == turn_of(0) < turn_of(2) < turn_of(10) < turn_of(100)
    assert turn_of(10, fed=1500) < turn_of(10)


@pytest.mark.parametrize(
    "case",
    [
        {"fed": 1000},
        {"fed": 0},
        {"away": 80},
        {"other": f"marker: ffffffffffffffff; {STILL}"},
        {"away": 64, "rows": ("......~...",) * 10},
    ],
    ids=["eats as well", "eats worse", "too far", "a stranger", "across water"],
)
def test_it_does_not_turn_towards_any_other(case):
    assert turn_of(**case) == 0


def test_it_turns_away_from_one_that_touches_it():
    assert turn_of(away=6) < 0


def test_with_no_cues_where_a_friend_feeds_tells_it_nothing():
    def turns(**params):
        return np.array([turn_of(seed=seed, **params) for seed in range(12)])

    assert (turns() > 0.9).all()
    assert (turns(herd_cues=False) == 0).mean() > 0.7  # one place in 20 nearby is the rich one


# The scenario


def test_the_founders_of_the_herd_world_vary_only_a_little_from_no_herding():
    living = open_source("islands/herds", 1).simulation.state.creatures
    assert living["genes"][:, HERDING].mean() < 3


def test_threads_change_nothing_among_herds(monkeypatch):
    share_every_turn(monkeypatch)

    def after(threads):
        run = sandbox.start("islands/herds", 3, threads=threads, deepening=50)
        run.release(f"herding: 80{ANCESTOR}", 2048)
        run.advance(150)
        assert run.metrics["creatures"] > 256
        return run.digest

    assert after(1) == after(2) == after(7)


def test_a_save_among_herds_reopens_rewinds_and_goes_on_as_the_run_did(tmp_path):
    run = sandbox.start("islands/herds", 3, deepening=50, shower_length=32)
    run.release(f"herding: 80{ANCESTOR}", 100)
    digests = {}
    for _ in range(2):
        run.advance(70)
        digests[run.step] = run.digest
    run.save(tmp_path / "herds.json")
    run.advance(70)
    reopened = sandbox.start(tmp_path / "herds.json")
    assert reopened.digest == digests[140]
    reopened.advance(70)
    assert reopened.digest == run.digest
    reopened.seek(70)
    assert reopened.digest == digests[70]


# Crowding


def crowding(timeline, x, y):
    """Measure the crowding of one species whose members stand at these places, in cells."""
    timeline.edit(Release("always -> rest"))
    state, rows = timeline.simulation.state, np.arange(len(x))
    living = np.repeat(state.creatures[:1], len(x))
    living["x"], living["y"] = x * CELL, y * CELL
    land = state.geography_at(timeline.simulation.params)
    found, shuffled = company_of(living, rows, living[:300], land)
    return found / shuffled


@pytest.mark.parametrize("where", ["land", "sea", "shallows", "woods", "one region"])
def test_creatures_scattered_over_any_kind_of_ground_are_not_crowded(where):
    timeline, dice = open_source("islands/herds", 1), np.random.default_rng(1)
    land = timeline.simulation.state.land
    cells = {
        "land": land["depth"] == 0,
        "sea": land["depth"] > 0,
        "shallows": (land["depth"] > 0) & (land["depth"] < 50),
        "woods": land["trees"] > 0,
        "one region": (land["depth"] == 0) & (np.arange(land.shape[1]) < 30),
    }[where]
    y, x = (dice.choice(np.argwhere(cells), 1500) + dice.random((1500, 2))).T
    assert crowding(timeline, x, y) == approx(1, abs=0.12)


def test_tight_herds_far_apart_have_the_crowding_that_geometry_gives():
    middles = np.repeat([[15, 15], [15, 45], [45, 15], [45, 45]], 20, axis=0)
    x, y = (middles + np.random.default_rng(1).random(middles.shape)).T
    assert 0.95 * (192 / 48) ** 2 < crowding(world(WIDE), x, y) <= (192 / 48) ** 2
