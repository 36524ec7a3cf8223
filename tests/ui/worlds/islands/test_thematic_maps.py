from dataclasses import replace

import numpy as np
import pytest

from sandbox.storage.sources import open_source
from sandbox.ui.common.sprites import pixels_of
from sandbox.ui.worlds.islands.thematic_maps import maps_for, thematic_map
from sandbox.worlds.islands.observe.view import view

NO_KILLS = np.empty((0, 3))


def started(**params):
    simulation = open_source("islands", 1, {"founders": 0, **params}).simulation
    return simulation.params, view(simulation.state, simulation.params)


def coloured(shown, seen):
    picture = shown.picture(seen.geography.height > 0)
    return pixels_of(picture)[..., 3] > 0


def test_leaves_and_seaweed_are_offered_only_where_they_grow():
    offered = [set(maps_for(started(innovations=each)[0])) for each in (True, False)]
    assert offered[0] - offered[1] == {"leaves", "seaweed"}


def test_the_maps_of_leaves_and_seaweed_show_what_is_left():
    _, seen = started()
    land = seen.geography
    seen = replace(seen, grazed=0.25 * land.seaweed, browsed=0.4 * (land.trees > 0))
    leaves, seaweed = (thematic_map(name, seen, NO_KILLS) for name in ("leaves", "seaweed"))
    assert leaves.values == pytest.approx(60 * (land.trees > 0)) and land.trees.any()
    assert seaweed.values == pytest.approx(75 * land.seaweed) and land.seaweed.any()
    assert np.array_equal(coloured(leaves, seen), land.height > 0)
    assert np.array_equal(coloured(seaweed, seen), land.height <= 0)


def test_kills_at_sea_are_shown_and_the_rest_of_the_sea_stays_blue():
    _, seen = started()
    is_coloured = coloured(thematic_map("kills", seen, np.array([[2390.0, 10, 3]])), seen)
    assert is_coloured[-1, 0] and not is_coloured[-1, -1]
