"""Tracked groups, checked against the run's own tables."""

import json

import numpy as np
import pytest

import sandbox
from sandbox import SandboxError
from sandbox.analysis.contests.arena import Arena, shares
from sandbox.analysis.groups.summary import summaries
from sandbox.storage.document import Document
from sandbox.storage.drafts.from_run import as_it_stands
from sandbox.storage.drafts.saving import write_scenario
from sandbox.storage.genomefile import parse_genome_file
from sandbox.storage.sources import launch, open_source, origin_again, resolve
from tests.storage.test_frozen_format_2 import FOLDER

SMALL = {"map": "plain", "width": 640, "height": 480, "founders": 20}
EGG_LAYER = """
species: emu
feel fruit -> eat fruit
always -> lay
always -> mate
see fruit left -> curve left
see fruit right -> curve right
always -> move
always -> turn left
"""


def ancestry_from_the_phylogeny(run, founders):
    """Each living individual's share of ancestry from the founders, worked out birth by birth."""
    tree, shares = run.phylogeny, dict.fromkeys(founders, 1.0)
    columns = (tree[name].tolist() for name in ("id", "ancestor_list", "mate"))
    for id, parent, mate in zip(*columns, strict=True):
        parents = [*json.loads(parent), *([int(mate)] if mate > 0 else [])]
        if id not in founders and parents:
            shares[id] = np.mean([shares.get(each, 0.0) for each in parents])
    return np.array([shares.get(id, 0.0) for id in run.population["id"].tolist()])


def begun(world):
    if world == "biots":
        run = sandbox.start("biots", seed=1, width=480, height=400, founders=0, drift=False)
        run.release(EGG_LAYER, 40)
        return run, 900
    run = sandbox.start(world, seed=1, **(SMALL if world == "islands" else {}))
    run.advance({"islands": 600, "ice": 20}.get(world, 1))
    return run, {"islands": 1200, "orbiters": 3}.get(world, 6)


@pytest.mark.parametrize("world", ["islands", "biots", "maze", "houses", "ice", "orbiters"])
def test_a_family_is_counted_through_both_parents(world, tmp_path):
    run, steps = begun(world)
    ids = run.population["id"].tolist()
    founders = ids[len(ids) // 2 :]
    run.track("kin", individuals=founders)
    run.advance(steps // 2)
    run.save(tmp_path / "half.json")
    run.advance(steps - steps // 2)
    shares = ancestry_from_the_phylogeny(run, founders)
    assert ((shares > 0) & (shares < 1)).any() == (world != "orbiters")  # which has no mating
    assert run.population["kin"].tolist() == (shares > 0).tolist()
    assert run.metrics["kin"] == np.count_nonzero(shares)
    assert run.metrics["kin_ancestry"] == pytest.approx(shares.mean())
    assert summaries(run._timeline)[0].share == pytest.approx(shares.mean())

    # The history is the same if the run is reopened, and then taken one step at a time.
    again, history = sandbox.start(tmp_path / "half.json"), run.history
    for _ in range(min(steps - steps // 2, 40)):
        again.advance(1)
        for name in ("kin", "kin_ancestry"):
            assert [again.metrics[name]] == history[name][history["step"] == again.step].tolist()


def test_a_family_has_not_died_out_while_a_mate_s_young_lives():
    run = sandbox.start("islands", seed=1, **SMALL)
    run.advance(600)
    tree = run.phylogeny
    # The last father whose young is his first, so that he has no other descendants yet.
    firsts = np.unique(tree["mate"], return_index=True)[1]
    row = max(
        row
        for row in firsts[1:].tolist()
        if f"[{int(tree['mate'][row])}]" not in tree["ancestor_list"][:row]
    )
    father, child, born = (int(tree[name][row]) for name in ("mate", "id", "origin_time"))
    run.seek(born - 1)
    run.track("kin", individual=father)
    run.advance(1)
    run.remove(father)
    assert run.population["id"][run.population["kin"]].tolist() == [child]
    assert run.metrics["kin_ancestry"] == 0.5 / run.metrics["creatures"]
    assert "Died out" not in summaries(run._timeline)[0].fate


def test_a_scenario_of_the_world_as_it_stands_keeps_a_family_s_ancestry(tmp_path):
    run, _ = begun("islands")
    run.track("kin", individuals=run.population["id"][::2])
    run.advance(400)
    write_scenario(as_it_stands(run._timeline).start, path := tmp_path / "mine.toml")
    assert run.metrics["kin_ancestry"] < run.metrics["kin"] / run.metrics["creatures"]
    assert sandbox.start(path).metrics["kin_ancestry"] == run.metrics["kin_ancestry"]


def test_a_released_family_counts_generations_from_its_own_release():
    run = sandbox.start("islands", seed=1, **SMALL)
    run.advance(3000)
    run.release(run.population["genome"][-1], 30, track="mine")
    depths = dict.fromkeys(run.population["id"][-30:].tolist(), 0)
    run.advance(500)
    tree = run.phylogeny
    for id, parent, mate in zip(tree["id"], tree["ancestor_list"], tree["mate"], strict=True):
        if known := [depths[each] for each in (*json.loads(parent), mate) if each in depths]:
            depths[id] = max(known) + 1
    latest = max(depths.get(id, 0) for id in run.population["id"])
    assert summaries(run._timeline)[0].fate.startswith(f"Generation {latest}.")


def test_the_bottleneck_lesson_counts_whoever_is_on_each_island():
    run = sandbox.start("islands/bottleneck", seed=1, rafting=0.05)
    for _ in range(3):
        run.advance(150)
        south = run.population["y"] > 480
        assert (run.metrics["castaways"], run.metrics["source"]) == (south.sum(), (~south).sum())
    assert run.metrics["rafts"] > 20
    run.seek(77)
    assert run.history["castaways"][77] == np.count_nonzero(run.population["y"] > 480)


def test_an_island_is_still_counted_when_it_joins_another_and_takes_its_name(tmp_path):
    run = sandbox.start("islands/bottleneck", seed=1)
    names = np.unique(run.population["island"]).tolist()
    for name in names:
        run.track(f"on {name}", place=name.upper())
        assert run.metrics[f"on {name}"] == np.count_nonzero(run.population["island"] == name)
    run.set(sea_level=-1000)
    run.save(tmp_path / "joined.json")
    metrics = sandbox.start(tmp_path / "joined.json").metrics
    assert [metrics[f"on {name}"] for name in names] == [200, 200]


@pytest.mark.parametrize(("world", "rule"), [("islands", "fur > 40"), ("biots", "species: emu")])
def test_a_box_and_a_rule_count_the_bearers_in_that_box(world, rule):
    run, _ = begun(world)
    run.track("all", rule=rule)
    run.track("west", rule=rule, box=(0, 0, 240, 1000))
    run.advance(50)
    living = run.population
    assert 0 < run.metrics["west"] < run.metrics["all"]
    assert living["west"].tolist() == (living["all"] & (living["x"] < 240)).tolist()


@pytest.mark.parametrize(
    ("world", "group", "reason"),
    [
        ("islands", {"place": "Atlantis"}, "unknown island"),
        ("islands", {"box": (10, 10, 5, 20)}, "left, top, right, bottom"),
        ("islands", {"box": (0, 0, 9, 9), "individual": 1}, "either individuals"),
        ("biots", {"place": (5, 5)}, "no islands"),
        ("ice", {"box": (0, 0, 9, 9)}, "no places"),
    ],
)
def test_a_group_that_cannot_be_counted_is_refused(world, group, reason):
    with pytest.raises(SandboxError, match=reason):
        sandbox.start(world, seed=1, **(SMALL if world == "islands" else {})).track("a", **group)


def test_the_name_of_a_family_s_share_must_be_free():
    run = sandbox.start("ice", seed=1)
    run.track("kin_ancestry", rule="a")
    with pytest.raises(SandboxError, match="'kin_ancestry' is taken"):
        run.track("kin", individual=run.population["id"][0])


def test_the_arena_shares_out_ancestry_where_the_sides_interbreed():
    sides = [parse_genome_file(EGG_LAYER + rule) for rule in ("", "never -> move")]
    bout = Arena.at(resolve("biots"), sides, 600, {"width": 480, "height": 400}).bout(1)
    run = sandbox.Run(
        Document(Arena.at(resolve("biots"), sides, 600, {"width": 480, "height": 400}).begin(1))
    )
    first = run.population["id"][run.population["side_1"]].tolist()
    run.advance(600)
    assert sum(bout.counts) > run.metrics["biots"]  # some descend from both
    assert shares([bout])[0].mean == pytest.approx(ancestry_from_the_phylogeny(run, first).mean())


@pytest.mark.parametrize(
    ("name", "line"), [("islands-species", "first ten"), ("houses-tracked", "line")]
)
def test_a_count_that_a_release_recorded_stays_as_it_is_and_says_what_it_is(name, line, tmp_path):
    recorded = json.loads((FOLDER / f"{name}.json").read_bytes())["past"]["history"]
    sandbox.start(FOLDER / f"{name}.json").save(tmp_path / "again.json")
    timeline = open_source(tmp_path / "again.json")
    run, end = sandbox.Run(Document(timeline)), timeline.step
    for step, count in list(zip(recorded["step"], recorded[line], strict=True))[::-397]:
        run.seek(step)
        assert count is None or run.metrics[line] == count
    run.seek(end)
    assert f"{line}_ancestry" not in run.metrics
    assert f"{line} (first-parent line)" in [each.title for each in timeline.simulation.metrics]
    assert summaries(timeline)[0].fate.startswith("A first-parent line")

    anew = sandbox.Run(Document(launch(origin_again(timeline))))
    anew.track(line, individual=anew.population["id"][0])
    assert f"{line}_ancestry" in anew.metrics


def test_a_sweep_records_each_family_s_ancestry(tmp_path):
    (path := tmp_path / "mine.toml").write_text(
        'world = "houses"\n[[edits]]\nedit = "track"\nname = "mine"\nindividuals = [1, 2, 3, 4]'
    )
    run = sandbox.start(path, seed=1)
    run.advance(3)
    runs = sandbox.sweep(path, seeds=1, steps=3, out=tmp_path / "sweep").runs()
    assert runs["mine_ancestry"].tolist() == [pytest.approx(run.metrics["mine_ancestry"])]


@pytest.mark.parametrize("name", ["males", "sd_size", "malaria", "genetics"])
def test_a_group_may_have_a_name_that_was_free_in_version_0_2(name, tmp_path):
    run, plain = (sandbox.start("islands", 1, map="plain", width=640, height=480) for _ in "ab")
    run.track(name, rule="size > 100")
    plain.track("large", rule="size > 100")
    for each in (run, plain):
        each.advance(30)
    run.save(tmp_path / "named.json")
    again = sandbox.start(tmp_path / "named.json")
    again.seek(10)
    again.seek(30)
    expected = {key: column for key, column in plain.history.items() if key != name}
    expected[name] = expected.pop("large")
    np.testing.assert_equal(
        *({key: each[key][1:] for key in each} for each in (again.history, expected))
    )
    for taken in (name, "creatures", "rain"):
        with pytest.raises(SandboxError, match="is taken"):
            again.track(taken, rule="size > 100")
