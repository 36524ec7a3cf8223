"""What a script can learn of individuals and their descent, and the edits that it can make."""

import json
from collections import Counter
from importlib import import_module

import dendropy
import msgspec
import numpy as np
import pandas as pd
import pytest

import sandbox
from sandbox import SandboxError
from sandbox.analysis.descent.newick import ROOT, newick
from sandbox.catalog import LISTINGS, load_world
from sandbox.kit.capabilities import HasFitness, HasSpecies
from sandbox.storage import savefile
from sandbox.storage.document import Document
from sandbox.storage.sources import open_source
from tests.support.plugins import installed

WITH_FITNESS = ["houses", "maze", "ice", "orbiters"]


def samples(world):
    return import_module(f"tests.worlds.{world}.samples")


def make(run, edit):
    fields = msgspec.to_builtins(edit)
    run.edit(fields.pop("edit"), **fields)


def watched(world):
    """An edited run whose own record has forgotten much, and all its reports as they came."""
    own = samples(world)
    timeline = open_source(world, 1, own.PARAMS)
    lineage = timeline.run_log.lineage
    founders = lineage.births(timeline.simulation.living())
    lineage.budget = lineage._limit = 5_000
    reports = []
    for edit in own.EDITS:
        for step_result in timeline.play(own.STEPS // len(own.EDITS) + 1):
            reports += step_result.reports
        reports += timeline.edit(edit).reports
    births = pd.DataFrame(np.concatenate([founders, *(each.births for each in reports)]))
    deaths = pd.DataFrame(np.concatenate([each.deaths for each in reports]))
    return timeline, births.set_index("id"), deaths.set_index("id").sort_index()


def reopened(run, tmp_path):
    run.save(tmp_path / "run.json")
    return sandbox.start(tmp_path / "run.json")


def read_tree(text):
    tree = dendropy.Tree.get(data=text, schema="newick", preserve_underscores=True)
    tree.is_rooted = True
    tree.calc_node_root_distances()
    return tree, {tip.taxon.label: tip for tip in tree.leaf_node_iter()}


@pytest.mark.parametrize("world", LISTINGS)
def test_the_tables_hold_every_birth_and_death_and_leave_the_run_alone(world, tmp_path):
    timeline, births, deaths = watched(world)
    saved, run = savefile.encode(Document(timeline)), sandbox.Run(Document(timeline))
    young = Counter(id for pair in births[["parent", "mate"]].to_numpy() for id in set(pair))
    lives = pd.DataFrame(run.lives()).set_index("id")
    assert lives.index.tolist() == deaths.index.tolist() != []
    assert lives.died.tolist() == deaths.step.tolist()
    assert lives.died_by.tolist() == [timeline.world.causes[each] for each in deaths.cause]
    assert lives.offspring.tolist() == [young[id] for id in lives.index]
    np.testing.assert_array_equal(
        lives[["parent", "mate", "born"]], births.loc[lives.index, ["parent", "mate", "step"]]
    )
    tree = pd.DataFrame(run.phylogeny).set_index("id")
    assert tree.ancestor_list.to_dict() == {id: f"[{of or ''}]" for id, of in births.parent.items()}
    assert tree.genome[lives.index].tolist() == lives.genome.tolist()
    assert savefile.encode(Document(timeline)) == saved

    first, last = run.step // 3, run.step // 2
    for each in (run, reopened(run, tmp_path)):
        living = pd.DataFrame(each.population).set_index("id")[["parent", "mate"]]
        np.testing.assert_array_equal(living, births.loc[living.index, ["parent", "mate"]])
        stretch = pd.DataFrame(each.lives(first, last)).set_index("id")
        np.testing.assert_array_equal(stretch, lives[lives.born.between(first, last)])
        pd.testing.assert_frame_equal(pd.DataFrame(each.phylogeny).set_index("id"), tree)
    run.seek(last)
    assert run.population["parent"].tolist() == births.parent[run.population["id"]].tolist()
    assert run.lives()["id"].tolist() == lives.index[lives.died <= last].tolist()


def test_a_stretch_is_followed_until_its_last_egg_has_hatched(monkeypatch):
    monkeypatch.setattr("sandbox.engine.pacing.MAX_STRIDE_GROWTH", 1)  # a step at a time
    run = sandbox.start("biots", 1, founders=0, drift=False, frog_eggs=False, width=800, height=600)
    run.release("species: emu\nalways -> lay\nfeel fruit -> eat fruit\nalways -> move", 20)
    run.edit("put", kind="emu", places=[(400, 300)], energies=[5_000], genomes=["always -> lay"])
    run.advance(3)
    run.remove(run.population["id"])
    run.advance(load_world("biots").gestation + 5)
    tree = pd.DataFrame(run.phylogeny)
    young = tree[tree.origin_time > 3]
    assert run.lives(0, 0)["offspring"].sum() == len(young) + (young.mate > 0).sum() > 0


@pytest.mark.parametrize("world", ["islands", "biots", "orbiters"])
def test_a_life_has_the_genes_that_it_had_in_the_population(world):
    body = {"body_genes": True} if world == "biots" else {}
    run = sandbox.start(world, 1, **samples(world).PARAMS | body)
    living = pd.DataFrame(run.population)
    run.remove(living.id)
    lives = pd.DataFrame(run.lives())
    genes = lives.columns[lives.columns.get_loc("label") + 1 :].intersection(living.columns)
    assert len(genes) > 3
    np.testing.assert_array_equal(lives[genes], living[genes])


def test_a_past_that_does_not_replay_is_never_passed_off_as_the_run_s(tmp_path, monkeypatch):
    run = sandbox.start("houses", 1, **samples("houses").PARAMS)
    run.advance(10)
    run.save(path := tmp_path / "run.json")
    file = json.loads(path.read_text("utf-8"))
    file["origin"]["seed"] = 2
    path.write_text(json.dumps(file), "utf-8")
    opened = sandbox.start(path)
    for each in (run, opened):
        each.advance(5)
    with pytest.raises(SandboxError, match="a replay differs"):
        opened.lives(0, 1)
    with pytest.warns(UserWarning, match="up to step 10"):
        tree = opened.phylogeny
    assert tree["id"][tree["extant"]].tolist() == run.population["id"].tolist()
    monkeypatch.setattr(type(load_world("houses")), "champion", HasFitness.champion)
    assert opened.best.fitness == run.metrics["best"]
    with pytest.raises(SandboxError, match="cannot go back"):
        opened.seek(0)
    with pytest.raises(SandboxError, match="only from step 11"):
        opened.lives()
    assert pd.DataFrame(opened.lives(11)).equals(pd.DataFrame(run.lives(11)))


@pytest.mark.parametrize(
    ("stretch", "message"),
    [((0, 6), "not reached 6"), ((3, 2), "after the last"), ((-1,), "whole")],
)
def test_a_stretch_outside_the_run_is_refused(stretch, message):
    run = sandbox.start("houses", 1)
    run.advance(5)
    with pytest.raises(SandboxError, match=message):
        run.lives(*stretch)


def test_a_world_where_nobody_has_lived_has_empty_tables():
    run = sandbox.start("islands", 1, **samples("islands").PARAMS | {"founders": 0})
    assert not any(len(pd.DataFrame(each)) for each in (run.lives(), run.phylogeny, run.population))
    assert run.newick() == ";"


def test_each_tracked_group_has_a_column_that_hides_no_other():
    run = sandbox.start("houses", 1)
    for name, id in (("line", 1), ("fitness", 2), ("tracked_fitness", 3), ("genome", 4)):
        run.track(name, individual=id)
    living = pd.DataFrame(run.population)
    groups = living.select_dtypes(bool)
    assert {name: living.id[groups[name]].tolist() for name in groups} == {
        "line": [1],
        "tracked_tracked_fitness": [2],
        "tracked_fitness": [3],
        "tracked_genome": [4],
    }


@pytest.mark.parametrize("world", LISTINGS)
def test_a_removal_is_undone_replayed_and_saved(world, tmp_path):
    run = sandbox.start(world, 1, **samples(world).PARAMS)
    run.advance(2)
    before, ids = run.digest, pd.DataFrame(run.population).id[1:4]
    digests = set()
    for given in (ids, ids.to_numpy(), ids.astype(float), [*ids, *ids], pd.Index(ids), iter(ids)):
        run.remove(given)
        assert not set(ids) & set(run.population["id"])
        digests.add(run.digest)
        run.undo()
        assert run.digest == before
    assert len(digests) == 1
    run.redo()
    run.advance(2)
    opened = reopened(run, tmp_path)
    opened.seek(0)
    opened.advance(4)
    assert opened.digest == run.digest


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda run: run.remove(run.population["id"] > 0), "not true and false"),
        (lambda run: run.remove([1.5]), "whole number, not '1.5'"),
        (lambda run: run.remove("12"), "whole number, not '12'"),
        (lambda run: run.remove(pd.DataFrame(run.population)), "not a whole table"),
        (lambda run: run.remove(run.population), "not a whole table"),
        (lambda run: run.track("a", individual=run.population["id"]), "as individuals="),
        (lambda run: run.track("a", individuals=run.population["id"] > 0), "not true and false"),
        (lambda run: sandbox.score(run, ""), "save it first"),
        (lambda run: run.remove([run.population["id"][0], 10**9]), "1000000000"),
        (lambda run: run.remove([1, 2]), "no living individual has the id 1"),  # they are trees
        (lambda run: run.edit("putt"), "did you mean 'put'"),
        (lambda run: run.edit("put", kind="rock", place=[]), "put: unknown key 'place'; did you"),
        (lambda run: run.edit("put", kind="rock"), "put: .*missing.*places"),
        (lambda run: run.edit("put", kind="rock", places=[(-5, 1)]), "field"),
        (lambda run: run.edit("put", kind=object(), places=[(1, 1)]), "cannot hold"),
        (lambda run: run.best, "no fitness"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(edit, message):
    run = sandbox.start("biots", 1, **samples("biots").PARAMS)
    before = run.digest
    with pytest.raises(SandboxError, match=message):
        edit(run)
    assert run.digest == before


def test_track_and_release_take_columns_and_rows_of_a_data_frame():
    run = sandbox.start("islands", 1, **samples("islands").PARAMS)
    furriest = pd.DataFrame(run.population).nlargest(5, "fur")
    first = furriest.iloc[0]
    run.track("five", individuals=furriest.id)
    run.track("one", individual=float(first.id))
    run.release(first.genome, 2, at=first[["x", "y"]], track="copies")
    living = pd.DataFrame(run.population)
    assert set(living.id[living.five]) == set(furriest.id)
    assert living.id[living.one].tolist() == [first.id]
    assert run.metrics["copies"] == 2


def test_an_edit_takes_its_places_from_a_data_frame():
    run = sandbox.start("islands", 1, **samples("islands").PARAMS)
    living = pd.DataFrame(run.population)
    run.edit("clear")
    run.edit("put", places=living[["x", "y"]], genomes=living.genome)
    assert pd.DataFrame(run.population)[["x", "y", "genome"]].equals(living[["x", "y", "genome"]])


RESCORING = {
    "houses": {"diagonals": True},
    "maze": {"columns": 20},
    "ice": {"ball": 2},
    "orbiters": {"max_steps": 500},
}


@pytest.mark.parametrize("world", WITH_FITNESS)
def test_the_best_scores_its_fitness_after_any_edit_rewind_or_save(world, tmp_path):
    own = samples(world)
    plain = {"dead_ends": False} if world == "maze" else {}
    run = sandbox.start(world, 1, selection=False, **own.PARAMS | plain)
    found = {}

    def check():
        digest, best = run.digest, run.best
        assert reopened(run, tmp_path).best == best
        assert sandbox.score(tmp_path / "run.json", best.genome)["fitness"] == best.fitness
        assert best.fitness >= run.population["fitness"].max()
        assert (best.step <= run.step, run.digest) == (True, digest)
        found[run.step] = best

    run.advance(own.STEPS)
    check()
    history = run.history
    assert (run.best.fitness, run.best.step) == (history["best"].max(), history["best"].argmax())
    run.set(**RESCORING[world])
    check()
    for edit in own.EDITS:
        run.advance(2)
        make(run, edit)
        check()
    for step, best in found.items():
        run.seek(step)
        assert run.best == best


@pytest.mark.parametrize("world", ["houses", "ice"])
def test_a_world_that_keeps_no_champion_has_its_past_searched(world, monkeypatch):
    run = sandbox.start(world, 1, selection=False, **samples(world).PARAMS)
    run.advance(30)
    kept = run.best
    monkeypatch.setattr(type(load_world(world)), "champion", HasFitness.champion)
    assert run.best[1:] == kept[1:]


def test_a_tree_has_each_line_as_a_tip_at_its_end():
    names = ["a", "b", "c", "d", "Zoë"]
    text = newick(names, [ROOT, 0, 0, ROOT, 1], [2, 5, 5, 6, 9], [20, 8, 20, 7, 20])
    assert text == "((a:15,(b:0,Zoë:12):3,c:15):3,d:5);"
    assert list(read_tree(text)[1]) == [names[at] for at in (0, 1, 4, 2, 3)]


def test_a_tree_may_be_deeper_than_python_can_recurse():
    lines = range(20_000)
    text = newick([*map(str, lines)], range(ROOT, 19_999), lines, range(1, 20_001))
    assert text.count("(") == text.count(")") == 20_000


@pytest.mark.parametrize(
    ("world", "individuals"), [*((world, False) for world in LISTINGS), ("islands", True)]
)
def test_dendropy_reads_a_run_s_tree(world, individuals):
    run = sandbox.start(world, 1, **samples(world).PARAMS)
    run.advance(samples(world).STEPS)
    if isinstance(load_world(world), HasSpecies) and not individuals:
        run.release(samples(world).GENOME, 20)
        run.edit("rename", species=0, name="Darwin's (first), a_b")
        run.advance(50)
        lines = pd.DataFrame(run.species)
        lines["parent"] = lines.parent.map(lines.set_index("name").label).fillna("")
        lines = lines.set_index("label")
    else:
        lines = pd.DataFrame(run.phylogeny)
        lines = pd.DataFrame(
            {"parent": lines.ancestor_list.str.strip("[]"), "born": lines.origin_time}
            | {"died": lines.destruction_time}
        ).set_index(lines.id.astype(str))
    ends = lines.died.fillna(run.step)
    _, tips = read_tree(run.newick(individuals=individuals))
    assert len(tips) > 1
    assert {name: tip.root_distance for name, tip in tips.items()} == ends.to_dict()
    for name, (parent, born) in lines.loc[lines.parent != "", ["parent", "born"]][:50].iterrows():
        above = set(tips[parent].ancestor_iter())
        split = next(node for node in tips[name].ancestor_iter() if node in above)
        assert split.root_distance == min(born, ends[parent])


def test_a_plug_in_has_the_same_tables(tmp_path):
    with installed(tmp_path):
        run = sandbox.start("bugs", 1)
        run.advance(60)
        lives, living = pd.DataFrame(run.lives()), pd.DataFrame(run.population)
        everyone = sorted([*lives.id, *living.id])
        assert everyone == run.phylogeny["id"].tolist() == list(range(1, len(everyone) + 1))
        assert lives.speed.tolist() == [int(text.split()[-1]) for text in lives.genome] != []
        assert living.parent.any()
        assert len(read_tree(run.newick())[1]) == len(everyone)


def test_a_life_has_the_species_and_island_that_it_ended_in():
    run = sandbox.start("islands", 3, width=1280, height=960, rafting=0)
    run.release("size: 200\nmarker: ffffffffffff\nalways -> move", 20)
    before = pd.DataFrame(run.population).set_index("id")
    run.remove(before.index[:1])
    run.advance(400)
    lives = pd.DataFrame(run.lives(0, 0)).set_index("id")[["species", "island"]]
    assert lives.index[0] == before.index[0]
    assert lives.values.tolist() == before.loc[lives.index, lives.columns].values.tolist()
    assert lives["species"].nunique() == 2


def test_a_biots_species_is_the_one_that_its_genome_names():
    run = sandbox.start("biots/predator-prey", 1)
    run.advance(300)
    lives = pd.DataFrame(run.lives())
    assert lives["species"].nunique() > 1 and (lives["species"] == lives["label"]).all()
