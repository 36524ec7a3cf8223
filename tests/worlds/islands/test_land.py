"""Maps, climate, brushes and bad input."""

import numpy as np
import pytest

import sandbox
from sandbox import SandboxError
from sandbox.kit.edits import Release, SetParams
from sandbox.storage.sources import open_source
from sandbox.worlds.islands.editing.edits import AddFounders, Brush, Move, SetMap
from sandbox.worlds.islands.model.words import ANCESTOR
from tests.support.runs import digest, play

from .support import put, world


def geography(timeline):
    simulation = timeline.simulation
    return simulation.state.geography_at(simulation.params)


def large_islands(timeline):
    return [island for island in geography(timeline).islands if island.cells > 50]


@pytest.mark.parametrize("seed", range(5))
def test_each_map_has_its_shape_and_a_cold_north(seed):
    def made(name):
        return open_source("islands", seed, {"map": name, "founders": 0})

    assert len(large_islands(made("archipelago"))) >= 3
    assert geography(made("plain")).islands[0].cells == 100 * 75
    ring = made("ring")
    assert len(large_islands(ring)) == 1 and geography(ring).height[37, 50] < 0
    two = made("two islands")
    assert len(large_islands(two)) == 2
    assert geography(two).warmth[:20].mean() < geography(two).warmth[-20:].mean() - 15
    two.edit(SetParams({"sea_level": -150}))
    assert len(large_islands(two)) == 1


@pytest.mark.parametrize("size", [(320, 320), (320, 6400), (6400, 320)])
@pytest.mark.parametrize("name", ["archipelago", "two islands", "ring"])
def test_a_map_of_any_shape_has_land(name, size):
    assert sandbox.start("islands", 1, map=name, width=size[0], height=size[1]).metrics["creatures"]


def test_an_island_keeps_its_name_as_the_sea_rises():
    timeline = open_source("islands", 1, {"map": "two islands", "founders": 0})
    names = {island.name for island in large_islands(timeline)}
    timeline.edit(SetParams({"sea_level": 40}))
    assert {island.name for island in large_islands(timeline)} == names and len(names) == 2


def test_forage_grows_back_sooner_where_it_is_warm_and_wet():
    def regrown(**params):
        timeline = world(**params)
        timeline.simulation.state.land["forage"] = 0
        return play(timeline, 32).simulation.state.land["forage"].mean()

    assert regrown() > regrown(rain=0.2) > 0
    assert regrown() > regrown(warmth=-15) > regrown(warmth=-40) == 0


@pytest.mark.parametrize(
    ("kind", "layer", "change"),
    [
        *(("raise", "height", 500), ("sink", "height", -500)),
        *(("warm", "warmth", 6), ("cool", "warmth", -6)),
        *(("wet", "moisture", 25), ("dry", "moisture", -25)),
        *(("darken", "shade", 25), ("lighten", "shade", -25)),
    ],
)
def test_a_brush_changes_its_layer_within_its_radius(kind, layer, change):
    timeline = world()
    before = getattr(geography(timeline), layer).astype(float)
    timeline.edit(Brush(kind, ((80, 112), (80, 112), (-900, 5)), 64))
    after = getattr(geography(timeline), layer) - before
    assert after[3, 2] == pytest.approx(change) and np.count_nonzero(after) == 9


def test_a_flood_over_everyone_is_a_plain_extinction_that_undo_takes_back():
    timeline = play(open_source("islands", 1, {"width": 960, "height": 640}), 20)
    before = digest(timeline)
    timeline.edit(SetParams({"sea_level": 4000}))
    assert "Every creature has died" in [event.text for event in timeline.events]
    assert play(timeline, 600).step == 620 and not timeline.simulation.values()["creatures"]
    for edit in (Release(ANCESTOR), AddFounders(5)):
        with pytest.raises(SandboxError, match="no open land"):
            timeline.edit(edit)
    timeline.undo()
    assert digest(timeline) == before


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (Release(ANCESTOR, at=(10, 10)), r"That place is at sea; .* \(x 10, y 10\)"),
        (Release(ANCESTOR, at=(40, 10)), "is on a cliff"),
        (Move(1, (320, 10)), "is outside the map"),
        (SetMap(height=("1 x",)), "row 1 must hold only whole numbers"),
        (SetMap(moisture=("5", "101")), "moisture: row 2 must lie from 0 to 100"),
    ],
)
def test_a_bad_edit_names_its_cause(edit, message):
    timeline = world(("~^........",) * 10)
    put(timeline, "always -> rest", 200, 200)
    with pytest.raises(SandboxError, match=message):
        timeline.edit(edit)


def test_a_world_with_no_land_is_refused():
    with pytest.raises(SandboxError, match="no open land"):
        sandbox.start("islands", 1, sea_level=4000)
