import json

import msgspec
import numpy as np
import pytest

import sandbox
from sandbox import SandboxError
from sandbox.storage.drafts.from_run import as_it_stands
from sandbox.storage.drafts.saving import write_scenario
from sandbox.storage.scenario import read_scenario
from sandbox.storage.sources import launch, open_source
from sandbox.worlds.islands.editing.edits import Castaways, Meteor, Volcano
from sandbox.worlds.islands.model.upheavals import (
    BLAST,
    BLAST_RADIUS,
    DIMMING,
    ERUPTION,
    GREEN,
    MAX_UPHEAVALS,
    WINTER,
    chill_of,
)
from tests.support.runs import digest, play, reopened

from .support import STILL, forage, living, put_many, world

LAND = ("." * 50,) * 30
ISLE_IN_THE_WEST = ("." * 10 + "~" * 40,) * 30
LIVELY = {"map": "plain", "width": 1280, "height": 960, "founders": 60}


def causes(timeline, ids):
    deaths = timeline.run_log.lineage.deaths(ids, timeline.moment.tick)
    return [timeline.world.causes[deaths[id].cause] if id in deaths else "" for id in ids]


def geography(timeline):
    return timeline.simulation.state.geography_at(timeline.simulation.params)


def test_a_meteor_digs_a_crater_and_its_blast_spreads_to_its_radius():
    timeline = world(LAND, base_upkeep=0)
    gaps = (0, 300, BLAST_RADIUS - 5, BLAST_RADIUS + 5)
    ids = put_many(timeline, STILL, [(500 + gap, 500) for gap in gaps])
    before = geography(timeline).height
    timeline.edit(Meteor((500, 500)))
    assert causes(timeline, ids) == ["meteor", "", "", ""]
    height = geography(timeline).height
    assert height[15, 15] < 0 < before[15, 20] < height[15, 20]
    assert (height[:, 30:] == before[:, 30:]).all()
    play(timeline, BLAST)
    assert causes(timeline, ids) == ["meteor", "meteor", "meteor", ""]
    assert forage(timeline)[15, 27] == 0 < forage(timeline)[15, 31]
    assert timeline.simulation.values()["deaths"] == 3


def test_a_meteor_s_winter_is_less_growth_and_more_cold_and_it_passes():
    def far_away(timeline):
        """Return the forage that a bare cell grows, and the energy that a creature spends."""
        forage(timeline)[2, 48] = 0
        [id] = put_many(timeline, STILL, [(1550, 900)], energy=1000)
        play(timeline, 32)
        return forage(timeline)[2, 48], round(1000 - living(timeline)["energy"][id], 2)

    struck, plain = world(LAND, growth=9), world(LAND, growth=9)
    struck.edit(Meteor((100, 100)))
    wintry = world(LAND, growth=9 / (1 + DIMMING), warmth=-chill_of(1))
    assert far_away(struck) == far_away(wintry) != far_away(plain)
    assert far_away(play(struck, WINTER)) == far_away(play(plain, WINTER))
    assert not struck.simulation.state.upheavals
    assert struck.simulation.params == plain.simulation.params


def test_a_volcano_raises_a_dark_island_that_greens_from_its_shore():
    timeline = world(ISLE_IN_THE_WEST, innovations=True)
    timeline.edit(Volcano((1100, 480)))
    stages = [geography(play(timeline, ERUPTION // 4)).islands[1] for _ in range(4)]
    sizes = [island.cells for island in stages]
    assert len({island.name for island in stages}) == 1
    assert sizes == sorted(set(sizes))
    land = geography(timeline)
    lava, heights = land.island == 1, land.height[land.island == 1]
    assert (land.shade[lava].min(), land.moisture[lava].max()) == (100, 0)
    assert not (forage(timeline)[lava].any() or land.trees[lava].any() or land.cliff.any())
    moisture = geography(play(timeline, 1_600)).moisture[lava]
    assert moisture[heights < 100].min() > moisture[heights > 600].max() > 0
    land = geography(play(timeline, GREEN - timeline.step))
    assert land.shade[lava].max() < 60 < land.moisture[lava].min()
    assert land.trees[lava].any()
    assert not timeline.simulation.state.upheavals


def test_lava_kills_those_whom_it_reaches():
    timeline = world(LAND, base_upkeep=0, bulk_upkeep=0)
    ids = put_many(timeline, STILL, [(500, 500), (650, 500), (1200, 500)])
    timeline.edit(Volcano((500, 500)))
    assert causes(timeline, ids) == ["lava", "", ""]
    assert causes(play(timeline, ERUPTION), ids) == ["lava", "lava", ""]


def upheaved():
    timeline = play(open_source("islands", 1, LIVELY), 7)
    timeline.edit(Volcano((640, 200), 0.6))
    play(timeline, 5).edit(Meteor((1270, 950), 0.3))
    return timeline


def test_upheavals_are_exact_however_the_run_is_divided_rewound_or_reopened():
    whole, cut = play(upheaved(), 2_200), upheaved()
    assert len(whole.simulation.living())
    while cut.step < whole.step:
        cut.stride(min(1 + cut.step % 37, whole.step - cut.step))
    assert (digest(cut), cut.events) == (digest(whole), whole.events)
    end = digest(whole)
    for step in (25, 2_105):
        whole.seek(step)
        assert digest(play(reopened(whole), cut.step - step)) == end


def test_upheavals_give_the_same_digest_on_every_machine():
    assert digest(play(upheaved(), 700))[:16] == "68471ba366dd86b4"


def test_a_scenario_of_the_world_as_it_stands_goes_on_unfolding(tmp_path):
    timeline, path = play(upheaved(), 100), tmp_path / "mine.toml"
    start = as_it_stands(timeline).start
    write_scenario(msgspec.structs.replace(start, seed=1), path)
    one, other = (
        play(each, 2_300).simulation.state for each in (timeline, launch(read_scenario(path)))
    )
    assert 0 < one.dust == other.dust < 0.3
    np.testing.assert_array_equal(one.map, other.map)


def test_castaways_are_those_in_the_box_and_all_land_where_they_were_carried():
    timeline = world(("." * 12 + "~~~~.~.~",) * 10)
    ids = put_many(timeline, STILL, [(20, 100), (130, 130), (245, 200), (300, 130)])
    timeline.edit(Castaways((130, 130), (528, 150)))
    places = living(timeline).loc[ids, ["x", "y"]].to_numpy().tolist()
    assert places == [[528, 150], [528, 150], [528, 150], [300, 130]]
    timeline.edit(Castaways((290, 110), (100, 100), 60))
    assert living(timeline).loc[ids[3], ["x", "y"]].tolist() == [105, 110]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (Meteor((-1, 5)), "outside the map"),
        (Volcano((5, 960)), "outside the map"),
        (Meteor((5, 5), 300), "size"),
        (Castaways((1000, 500), (5, 5)), "no creature in the box"),
        (Castaways((100, 100), (1000, 500)), "at sea"),
    ],
)
def test_a_bad_power_is_refused(edit, message):
    timeline = world(ISLE_IN_THE_WEST)
    put_many(timeline, STILL, [(100, 100)])
    with pytest.raises(SandboxError, match=message):
        timeline.edit(edit)


def test_only_so_many_unfold_at_once():
    timeline = world()
    timeline.edit(*[Meteor((5, 5))] * MAX_UPHEAVALS)
    with pytest.raises(SandboxError, match="at most 50"):
        timeline.edit(Volcano((5, 5)))


@pytest.mark.parametrize("change", [{"began": 9}, {"began": -4000}, {"at": [1e6, 0]}])
def test_a_save_with_an_impossible_meteor_is_refused(tmp_path, change):
    run, path = sandbox.start("islands", seed=1, **LIVELY), tmp_path / "run.json"
    run.edit("meteor", at=(5, 5))
    run.save(path)
    saved = json.loads(path.read_text())
    saved["state"]["upheavals"][0] |= change
    path.write_text(json.dumps(saved))
    with pytest.raises(SandboxError, match="upheavals"):
        sandbox.start(path)
