"""Creatures on the wrong ground, a sea that changes, and genes and parameters at their bounds."""

import itertools

import numpy as np
import pytest

import sandbox
from sandbox import SandboxError
from sandbox.analysis.genomes.appraising import appraise
from sandbox.kit.edits import Release, Rewrite, SetParams
from sandbox.kit.params import parameters
from sandbox.run import Run
from sandbox.storage.document import Document
from sandbox.storage.drafts import from_run
from sandbox.storage.drafts.saving import write_scenario
from sandbox.worlds.islands.editing.edits import AddFounders, Brush, Move, Populate, Put, SetMap
from sandbox.worlds.islands.editing.restoring import as_it_stands
from sandbox.worlds.islands.genetics.genome import FORM
from sandbox.worlds.islands.land.terrain import label_regions
from sandbox.worlds.islands.model.genes import GENES
from sandbox.worlds.islands.model.habitats import FLIER_LIFT
from sandbox.worlds.islands.model.records import CELL, PX, constants_of
from sandbox.worlds.islands.model.words import ANCESTOR
from sandbox.worlds.islands.rules.flight import range_of_flight
from sandbox.worlds.islands.rules.space import could_enter
from sandbox.worlds.islands.world import WORLD
from tests.support.runs import digest, play, reopened

from .support import creature, living, put, world

STRAIT = ("." * 4 + "~" * 6 + "." * 9 + "^",) * 10  # the sea lies from x = 128 to 320
LAND, WATER, CLIFF = (50, 100), (200, 100), (630, 100)
WALKER, SWIMMER, WADER = "always -> rest", "fins: 90\nalways -> rest", "fins: 5\nalways -> rest"
FLIER = "size: 60\narmour: 0\nwings: 100\nalways -> move"


def deaths(timeline):
    lives = Run(Document(timeline)).lives()
    return dict(zip(lives["id"].tolist(), lives["died_by"].tolist(), strict=True))


def in_mid_flight(**params):
    timeline = world(STRAIT, **params)
    id = put(timeline, FLIER, 126, 100)
    while not (creature(timeline, id)["aloft"] and creature(timeline, id)["x"] > 150 * PX):
        # Each copy has another heading, and one of them faces the sea.
        timeline.edit(Put(((126, 100),), (FLIER,)))
        id = int(living(timeline).index.max())
        play(timeline, 3)
    return timeline, id


@pytest.mark.parametrize(
    ("genome", "at", "why"),
    [
        (SWIMMER, LAND, "is on land; with fins above 80, a creature can live only in the water"),
        (SWIMMER, CLIFF, "is on a cliff; creatures need open water"),
        (WALKER, WATER, "is at sea; a creature with no fins needs open land"),
        (FLIER, WATER, "is at sea; a creature with no fins needs open land"),
        (WADER, WATER, "is in water 100 m deep; with fins 5, a creature can enter"),
    ],
)
def test_every_way_of_placing_a_creature_refuses_the_wrong_ground(genome, at, why):
    timeline = world(STRAIT)
    id = put(timeline, genome, *(WATER if genome == SWIMMER else LAND))
    edits = [
        Release(genome, 3, at),
        Put((at,), (genome,)),
        AddFounders(3, at, genome),
        Move(id, at),
    ]
    if at != CLIFF:
        edits.append(Rewrite(put(timeline, WALKER if at == LAND else SWIMMER, *at), genome))
    before = digest(timeline)
    for edit in edits:
        with pytest.raises(SandboxError, match=why):
            timeline.edit(edit)
        assert digest(timeline) == before


def test_a_swimmer_can_be_moved_and_rewritten_in_the_water():
    timeline = world(STRAIT)
    id = put(timeline, SWIMMER, *WATER)
    timeline.edit(Move(id, (300, 20)), Rewrite(id, "fins: 50\nalways -> rest"))
    [row] = living(play(timeline, 5)).itertuples()
    assert (row.x, row.y, row.fins, row.island) == (300, 20, 50, "the sea")


@pytest.mark.parametrize("edit", [Release(SWIMMER, 5), AddFounders(5, genome=SWIMMER)])
def test_a_map_with_no_water_refuses_swimmers(edit):
    with pytest.raises(SandboxError, match="this map has no sea to put swimmers in"):
        world().edit(edit)


def test_a_map_with_no_land_is_only_for_a_world_with_innovations():
    with pytest.raises(SandboxError, match="no land"):
        world(innovations=False).edit(SetMap(height=("0 -1",)))
    with pytest.raises(SandboxError, match="no open land"):
        world(("~" * 10,) * 10).edit(Release(WALKER))


@pytest.mark.parametrize(
    "edit", [SetParams({"sea_level": -200}), Brush("raise", (WATER,), 100), SetMap(("50",))]
)
def test_a_sea_that_drains_strands_a_swimmer_and_spares_a_wader(edit):
    timeline = world(STRAIT)
    swimmer, _ = (put(timeline, f"fins: {fins}; always -> rest", *WATER) for fins in (90, 50))
    timeline.edit(edit)
    assert deaths(play(timeline, 3)) == {swimmer: "stranded"}


def test_a_sea_that_deepens_drowns_a_wader_and_spares_a_swimmer():
    timeline = world(STRAIT)
    _, wader = (put(timeline, f"fins: {fins}; always -> rest", *WATER) for fins in (90, 20))
    timeline.edit(SetParams({"sea_level": 4000}))
    assert deaths(play(timeline, 3)) == {wader: "drowned"}


def test_a_sea_that_freezes_starves_its_swimmers_and_grows_again_when_it_thaws():
    timeline = world(STRAIT, fur_upkeep=0, lifespan=10_000)
    timeline.edit(Release(f"fins: 90\n{ANCESTOR}", 5), SetParams({"warmth": -20}))
    assert {*deaths(play(timeline, 400)).values()} == {"starved"} and not len(living(timeline))
    timeline.edit(SetParams({"warmth": 0}))
    assert play(timeline, 100).simulation.state.land["forage"][3, 6] > 0


def test_saving_reopening_and_rewinding_in_mid_flight_change_nothing():
    timeline, id = in_mid_flight()
    step, aloft, opened = timeline.step, digest(timeline), reopened(timeline)
    assert digest(opened) == aloft
    landed = digest(play(timeline, 20))
    assert digest(play(opened, 20)) == landed and living(opened).x[id] > 320
    again = reopened(timeline)
    again.seek(step)
    assert (digest(again), again.cut) == (aloft, None)


@pytest.mark.parametrize(
    ("edit", "fate"),
    [
        (SetParams({"sea_level": 200}), "drowned"),
        (SetParams({"cliff_height": 50}), "fell from a cliff"),
        (SetParams({"flight_speed": 4}), None),
        (SetParams({"flight_speed": 30}), None),
        (SetParams({"flight_range": 0}), None),
    ],
)
def test_an_edit_in_mid_flight_ends_in_a_landing_or_a_plain_death(edit, fate):
    timeline, id = in_mid_flight()
    timeline.edit(edit)
    assert digest(reopened(timeline)) == digest(timeline)
    while (flier := creature(timeline, id)) is not None and flier["aloft"]:
        play(timeline, 1)
    assert deaths(timeline).get(id) == fate
    assert fate or 320 <= living(timeline).x[id] < 320 + 64


def test_a_flier_that_is_moved_comes_down_and_one_that_is_rewritten_must_still_fly():
    timeline, id = in_mid_flight()
    with pytest.raises(SandboxError, match="is at sea"):
        timeline.edit(Rewrite(id, WALKER))
    timeline.edit(Rewrite(id, FLIER.replace("move", "rest")))
    id = int(living(timeline).index.max())
    assert creature(timeline, id)["aloft"]
    timeline.edit(Move(id, LAND))
    assert tuple(living(play(timeline, 5)).loc[id, ["x", "y"]]) == LAND


def test_a_scenario_cannot_put_a_walker_in_the_air():
    timeline, _ = in_mid_flight()
    [fliers] = as_it_stands(timeline.simulation.state).species
    walkers = type(fliers)("Walkers", 0, (WALKER,), fliers.creatures)
    with pytest.raises(SandboxError, match="too little lift"):
        world(STRAIT).edit(Populate((walkers,)))


def as_scenario(timeline, path):
    write_scenario(from_run.as_it_stands(timeline).start, path / "stood.toml")
    return sandbox.start(path / "stood.toml")._timeline


@pytest.mark.parametrize("sea_level", [0, 4000])
def test_a_scenario_begins_with_its_swimmers_at_sea_and_its_fliers_in_the_air(sea_level, tmp_path):
    timeline, _ = in_mid_flight()
    timeline.edit(Release(f"fins: 90\n{ANCESTOR}", 5))
    play(timeline, 1).edit(SetParams({"sea_level": sea_level}))
    was, now = (each.simulation.state for each in (timeline, as_scenario(timeline, tmp_path)))
    fields = ["x", "y", "aloft", "habitat", "energy"]
    assert sorted(now.creatures[fields].tolist()) == sorted(was.creatures[fields].tolist())
    assert now.creatures["aloft"].any() and np.array_equal(now.land, was.land)


@pytest.mark.parametrize("deepening", [100, 600])
def test_a_scenario_of_deep_pasture_gives_the_mouthfuls_that_the_run_gave(deepening, tmp_path):
    timeline = play(world(deep_pasture=True, deepening=deepening), 300)
    meals = []
    for run in (as_scenario(timeline, tmp_path), timeline):
        id = put(run, "always -> eat plants", 100, 100)
        meals.append(living(play(run, 1)).ate_plants[id])
    assert meals[0] == pytest.approx(meals[1], rel=0.1)


# Islands, straits of one cell and more, a lake, cliffs, and coasts that meet only at a corner.
MAZE = (
    "....~....~~~......~~",
    "....~....~~~..~~..~~",
    "....~....~~~..~~..~~",
    "~~~~.~~~~~~~......~~",
    "~~~~~.....^.~~~~~~..",
    "...~~.....^..~~~~~..",
    "...~~.....^..~~~~~..",
    "^^^~~~~~~~^^^^^^^^^^",
    "...~~~~~~~..~~~...~~",
    "...~~~~~~~..~~~...~~",
)
RESTLESS = """sometimes -> fly
sometimes -> chase water
sometimes -> chase land
sometimes -> eat food
sometimes -> bite creature
see creature near -> flee creature
sometimes -> turn left
always -> run
always -> turn right"""
NEW_PARAMETERS = [
    (name, bound)
    for name, each in parameters(WORLD.params).items()
    if each.needs in ("innovations", "deep_pasture")
    for bound in ((False, True) if each.kind is bool else (each.low, each.high))
]


def extremes(rules):
    genes = [each for each in GENES if each.name in ("size", "speed", "sight") or each.origin]
    ends = [[f"{gene.name}: {end}" for end in (gene.low, gene.high)] for gene in genes]
    return [
        "\n".join([*lines, f"herding: {100 * (number % 3 > 0)}", rules])
        for number, lines in enumerate(itertools.product(*ends))
    ]


def among_extremes(rules, **params):
    timeline = world(MAZE, **{"deep_pasture": True, "deepening": 50} | params)
    timeline.edit(SetMap(moisture=("20 90",)), *(Release(each) for each in extremes(rules)))
    return timeline


@pytest.mark.parametrize(
    "params", [{}, {"stride": 100}, {"flight_range": 0}, {"flight_range": 2000, "flight_speed": 4}]
)
def test_no_extreme_body_passes_a_barrier_on_foot_or_flies_beyond_its_range(params):
    timeline = among_extremes(RESTLESS, bite=1, stride_cost=0, **params)
    state, constants = timeline.simulation.state, constants_of(timeline.simulation.params, 0)
    last = {int(each["id"]): each.copy() for each in state.creatures}  # as it last stood or swam
    regions = {id: label_regions(could_enter(each, state.land)) for id, each in last.items()}
    crossings = 0
    for _ in range(150):
        living_now = play(timeline, 1).simulation.state.creatures
        for now in living_now[living_now["aloft"] == 0]:
            then, own = last[int(now["id"])], regions[int(now["id"])]
            start, end = (own[each["y"] // CELL, each["x"] // CELL] for each in (then, now))
            assert end
            if start != end or now["age"] > then["age"] + 1:
                flown = np.hypot(now["x"] - then["x"], now["y"] - then["y"]) / PX
                assert now["lift"] >= FLIER_LIFT and flown <= range_of_flight(constants, now)
                crossings += start != end
            last[int(now["id"])] = now.copy()
    assert crossings or not range_of_flight(constants, max(last.values(), key=lambda e: e["lift"]))


@pytest.mark.parametrize(("name", "bound"), NEW_PARAMETERS)
def test_extreme_bodies_live_and_are_saved_with_each_new_parameter_at_its_bounds(name, bound):
    rules = f"always -> mate\nalways -> split\nsometimes -> fly\n{ANCESTOR}"
    timeline = among_extremes(rules, mutation=True, survey_every=20, **{name: bound})
    simulation = play(timeline, 60).simulation
    assert np.isfinite(simulation.state.creatures["energy"]).all()
    assert digest(play(reopened(timeline), 5)) == digest(play(timeline, 5))
    for row in living(timeline).iloc[::16].itertuples():
        assert WORLD.inspect(simulation.state, simulation.params, row.Index).doing
        assert appraise(simulation, FORM.text(FORM.parse(row.genome)), (row.x, row.y)).at
