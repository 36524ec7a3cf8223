"""A scenario of the world as it stands begins with all that the world showed."""

from collections import Counter
from pathlib import Path

import msgspec
import numpy as np
import pytest

import sandbox
from sandbox import SandboxError
from sandbox.storage.drafts.from_run import as_it_stands
from sandbox.storage.drafts.saving import write_scenario
from sandbox.storage.sources import open_source
from tests.support.runs import digest, play, reopened

FROZEN = Path(__file__).parents[1] / "frozen"
# A scenario has no past, so everyone in it is a founder with a new id, who has yet to act.
HISTORY = {"id", "key", "born", "generation", "parent", "mate", "offspring", "origin", "firing"}


def standing(timeline, folder):
    write_scenario(as_it_stands(timeline).start, path := folder / "made.toml")
    return open_source(path, 9)


def things(timeline, part, without=()):
    saved = msgspec.to_builtins(getattr(timeline.simulation.snapshot().state, part))
    left_out = HISTORY.union(without)
    return Counter(repr(sorted(e for e in row.items() if e[0] not in left_out)) for row in saved)


def living_species(timeline):
    state = timeline.simulation.state
    return {
        each.name: (each.hue, each.diet, sorted(members[["x", "y"]].tolist()))
        for number, each in enumerate(state.species)
        if len(members := state.creatures[state.creatures["species"] == number])
    }


@pytest.fixture(scope="module")
def islands():
    timeline = open_source(FROZEN / "format-2" / "islands-species.json")
    assert len(living_species(timeline)) > 2
    return timeline


def test_islands_keeps_its_species_with_their_names_colours_and_members(islands, tmp_path):
    assert living_species(standing(islands, tmp_path)) == living_species(islands)


def test_islands_keeps_each_creature_the_carcasses_and_the_forage(islands, tmp_path):
    again = standing(islands, tmp_path)
    unseen = ("species", "apart")
    for part in ("creatures", "carcasses"):
        assert things(again, part, unseen) == things(islands, part, unseen) != Counter()
    old, new = (each.simulation for each in (islands, again))
    assert (new.state.land["forage"] == old.state.land["forage"]).all()
    for name in ("creatures", "species", "grazers", "scavengers", "hunters", "mean_size"):
        assert new.values()[name] == old.values()[name]


def test_a_species_descends_from_its_nearest_living_ancestor(islands, tmp_path):
    def ancestors(timeline):
        tree, living, found = timeline.simulation.state.species, living_species(timeline), {}
        for each in tree:
            elder = None if each.parent is None else tree[each.parent].name
            found[each.name] = found.get(elder, []) + [elder] * (elder in living)
        return {name: found[name] for name in living}

    assert ancestors(standing(islands, tmp_path)) == ancestors(islands)
    assert any(ancestors(islands).values())


def test_an_island_with_nobody_on_it_is_kept_too(tmp_path):
    timeline = open_source(
        "islands", 1, {"map": "plain", "width": 640, "height": 480, "founders": 0}
    )
    assert standing(timeline, tmp_path).simulation.values()["creatures"] == 0


@pytest.mark.parametrize("name", ["biots-wild.json", "biots-predator-prey.json"])
def test_biots_keeps_each_thing_as_it_is(tmp_path, name):
    timeline = open_source(FROZEN / "edited" / name)
    again = standing(timeline, tmp_path)
    for part in ("biots", "eggs", "things"):
        assert things(again, part, ["load"]) == things(timeline, part, ["load"])


def test_a_biot_still_carries_its_load(tmp_path):
    def loads(timeline):
        saved = timeline.simulation.snapshot().state
        by_id = {each.id: (each.kind, each.x, each.y) for each in saved.things}
        return sorted((each.x, each.y, by_id[each.load]) for each in saved.biots if each.load)

    path = tmp_path / "carriers.toml"
    path.write_text(CARRIERS, encoding="utf-8")
    timeline = play(open_source(path, 1), 3)
    assert loads(standing(timeline, tmp_path)) == loads(timeline) != []


CARRIERS = """
world = "biots"
params = { founders = 0, starting_trees = 0, width = 400, height = 400 }
edits = [
    { edit = "scatter", kind = "fruit", count = 2000 },
    { edit = "release", count = 20, genome = "feel fruit -> carry fruit" },
]
"""


@pytest.mark.parametrize("name", ["format-2/islands-species.json", "edited/biots-wild.json"])
def test_the_scenario_runs_saves_and_rewinds(tmp_path, name):
    timeline = standing(open_source(FROZEN / name), tmp_path)
    start = digest(timeline)
    again = reopened(play(timeline, 3))
    again.seek(0)
    assert (digest(again), again.cut) == (start, None)


@pytest.mark.parametrize(
    ("species", "cause"),
    [
        ({"creatures": ["x=9 y=9 energy=nan"]}, "line 1: .*`energy`"),
        ({"creatures": ["x=9 y=9 energy=5 wings=2"]}, "unknown field `wings`"),
        ({"creatures": ["x=9 y=9 energy"]}, "name=value"),
        ({"creatures": ["x=9000 y=9 energy=5"]}, "outside the map"),
        ({"genomes": ["always -> move"] * 2}, "one genome"),
        ({"parent": "Nobody"}, "unknown parent species"),
        ({"diet": "vegan"}, "unknown diet"),
        ({"name": "First"}, "no other species has"),
    ],
)
def test_a_mistake_in_a_species_is_named_and_changes_nothing(species, cause):
    run = sandbox.start("islands", 1, map="plain", width=640, height=480, founders=0)
    sound = {"hue": 9, "genomes": ["always -> move"], "creatures": ["x=9 y=9 energy=5"]}
    before = run.digest
    with pytest.raises(SandboxError, match=cause):
        run.edit("populate", species=[sound | {"name": "First"}, sound | {"name": "B"} | species])
    assert run.digest == before


@pytest.mark.parametrize("name", ["plain", "archipelago", "two islands", "ring"])
def test_the_seed_draws_every_map_but_the_plain_as_the_manual_says(name):
    small = {"map": name, "width": 640, "height": 480, "founders": 0}
    one, other = (open_source("islands", seed, small).simulation.state.map for seed in (1, 2))
    assert np.array_equal(one, other) == (name == "plain")


@pytest.mark.parametrize(
    ("world", "params", "shown"),
    [
        ("biots", {"season_length": 10, "width": 400, "height": 400}, "season_progress"),
        (
            "islands",
            {"year_length": 40, "map": "plain", "width": 640, "height": 480},
            "season_warmth",
        ),
    ],
)
def test_the_seasons_go_on_from_where_they_stood(tmp_path, world, params, shown):
    def seasons(timeline):
        for _ in range(12):
            simulation = play(timeline, 3).simulation
            view = simulation.world.view(simulation.state, simulation.params)
            yield view.season, round(getattr(view, shown), 6)

    timeline = play(open_source(world, 1, params), 67)
    again = standing(timeline, tmp_path)
    assert list(seasons(again)) == list(seasons(timeline))
