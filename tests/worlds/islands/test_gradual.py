import re

import pytest

import sandbox
from sandbox import SandboxError
from sandbox.storage.sources import open_source
from sandbox.worlds.islands.editing import gradual
from sandbox.worlds.islands.editing.edits import SetMap
from tests.support.runs import play

from .support import world


def now(timeline):
    params = timeline.simulation.params
    return params, timeline.simulation.state.geography_at(params)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_land_bridge_joins_the_islands_that_it_names(seed):
    timeline = open_source("islands", seed, {"founders": 0})
    summits = {each.name: each.summit for each in now(timeline)[1].islands}
    ramp, news = gradual.land_bridge(*now(timeline))
    fall, *names = re.fullmatch(r".* by ([\d,]+) m, to join (\w+) and (\w+)\.", news).groups()
    timeline.edit(ramp)
    params, land = now(play(timeline, ramp.over))
    assert params.sea_level == -int(fall.replace(",", ""))
    assert len({land.island_at(summits[name]) for name in names}) == 1


def test_a_power_goes_as_far_as_its_parameter_can_and_says_so():
    ramp, news = gradual.ice_age(*now(world(warmth=-35.5)))
    assert ramp.values == {"warmth": -40}
    assert "by 4.5 °C" in news
    with pytest.raises(SandboxError, match="no colder"):
        gradual.ice_age(*now(world(warmth=-40)))


def test_a_land_bridge_needs_islands_that_it_can_join():
    with pytest.raises(SandboxError, match="two islands"):
        gradual.land_bridge(*now(world()))
    apart = world()
    apart.edit(SetMap(("100 -2500 100",)))
    with pytest.raises(SandboxError, match="too deep"):
        gradual.land_bridge(*now(apart))


def test_a_sweep_makes_a_scenario_s_powers_in_every_run(tmp_path):
    (path := tmp_path / "powers.toml").write_text(
        """
        world = "islands"
        params = { map = "plain", width = 1600, height = 1200, founders = 100 }
        edits = [
            { step = 1, edit = "castaways", at = [800, 600], to = [400, 400], width = 1000 },
            { step = 2, edit = "volcano", at = [1400, 1000], size = 0.5 },
            { step = 3, edit = "ramp", values = { warmth = -12 }, over = 20 },
            { step = 4, edit = "meteor", at = [400, 400] },
        ]
        """
    )
    sandbox.sweep(path, seeds=2, steps=50, out=tmp_path / "sweep", saves=True, jobs=1)
    runs = [open_source(save) for save in (tmp_path / "sweep" / "saves").iterdir()]
    assert len(runs) == 2
    for run in runs:
        assert run.simulation.params.warmth == -12
        assert [each.kind for each in run.simulation.state.upheavals] == ["volcano", "meteor"]
