"""`run.land` describes the cells that the creatures stand on."""

import numpy as np
import pandas as pd
import pytest

import sandbox
from sandbox import SandboxError
from sandbox.kit.params import override
from sandbox.storage.sources import open_source
from sandbox.worlds.islands.land.terrain import land_of


def test_each_creature_is_on_the_island_of_its_cell():
    run = sandbox.start("islands", 1, map="two islands", width=1280, height=640, sea_level=20)
    run.advance(50)
    land, living = pd.DataFrame(run.land), pd.DataFrame(run.population)
    side = 2 * land.x[0]
    assert (len(land), land.x.max(), land.y.max()) == (
        1280 * 640 / side**2,
        1280 - side / 2,
        640 - side / 2,
    )
    cells = land.set_index(["x", "y"]).loc[
        list(zip((living.x // side + 0.5) * side, (living.y // side + 0.5) * side, strict=True))
    ]
    assert cells.island.tolist() == living.island.tolist()
    assert ((land.height <= 0) == (land.island == "the sea")).all()
    assert cells.forage.mean() < land.forage[(land.height > 0) & ~land.cliff].mean()


def test_it_has_the_layers_that_were_set_and_is_a_copy():
    run = sandbox.start("islands", 1, map="plain", width=640, height=320, lapse_rate=0, warmth=2)
    run.edit("set_map", height=["300"], warmth=["123"], moisture=["40"], shade=["10 10 90 90"])
    digest, land = run.digest, run.land
    layers = [set(land[name].tolist()) for name in ("height", "warmth", "moisture")]
    assert layers == [{300}, {14.3}, {40}]
    assert set(land["shade"][land["x"] < 160]) == {10} and land["shade"][-1] == 90
    for column in land.values():
        column[:] = 0
    assert (run.digest, run.land["height"][0]) == (digest, 300)
    with pytest.raises(SandboxError, match="no map of cells"):
        sandbox.start("houses", 1).land  # noqa: B018


@pytest.mark.parametrize("change", [{"warmth": -25.0}, {"sea_level": 200}, {"cliff_height": 400}])
def test_land_made_from_the_old_cells_is_as_if_made_anew(change):
    now = open_source("islands", 1, {"width": 960, "height": 640}).simulation
    old, params = now.state.land, override(now.params, change)
    given = now.state.map, params, old["forage"], old["leaves"]
    assert np.array_equal(land_of(*given, old=old), land_of(*given))


def test_a_script_may_give_a_layer_as_numbers():
    def land(**layers):
        run = sandbox.start("islands", 1, map="plain", width=320, height=320, founders=0)
        run.edit("set_map", **layers)
        return run.land

    grid = np.arange(100).reshape(10, 10)
    for given in (grid, grid.astype(float), grid.tolist()):
        assert land(shade=given)["shade"].tolist() == list(range(100))
    assert land(shade=[10, 90])["shade"].tolist() == ([10] * 5 + [90] * 5) * 10
    with pytest.raises(sandbox.SandboxError, match="shade: row 1 must hold only whole numbers"):
        land(shade=grid / 100)
    warmth = land(height=[0, 1000], warmth=[200])["warmth"]
    assert warmth[0] == pytest.approx(20) and warmth[9] < 19
