import re

import pytest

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
