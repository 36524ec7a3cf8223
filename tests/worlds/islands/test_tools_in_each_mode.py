"""Genomes, edits, the arena, sweeps and the lineage work with each kind of genetics."""

import json
import warnings

import pandas as pd
import pytest

import sandbox
from sandbox import SandboxError
from sandbox.analysis.contests.arena import Arena
from sandbox.analysis.contests.pen import Pen
from sandbox.catalog import load_world
from sandbox.kit.edits import Release
from sandbox.run import Run
from sandbox.storage.document import Document
from sandbox.storage.drafts.from_run import as_it_stands
from sandbox.storage.drafts.saving import write_scenario
from sandbox.storage.genomefile import GenomeFile
from sandbox.storage.library import Library
from sandbox.storage.sources import resolve
from sandbox.ui.cli import main
from sandbox.worlds.islands.editing.edits import Clear
from sandbox.worlds.islands.model.words import ANCESTOR
from tests.support.runs import play

MODES = ["haploid", "diploid", "two sexes"]
SMALL = {"map": "plain", "width": 640, "height": 480}
GENES = ["size", "speed", "sight", "carnivory", "fur", "jaw", "coat", "armour"]
IDLER = "always -> rest"
MALE = f"sex: X/Y\neyes: e\nsize: 120/80\n{ANCESTOR}"
ISLANDS = load_world("islands")

in_each_mode = pytest.mark.parametrize("genetics", MODES)
with_chromosomes = pytest.mark.parametrize("genetics", MODES[1:])


def evolved(genetics, steps=400):
    run = sandbox.start("islands", 1, genetics=genetics, mutation_rate=5, lifespan=300, **SMALL)
    run.advance(steps)
    return run


def living(run):
    return pd.DataFrame(run.population).set_index("id")


def bout_of(genetics, *sides):
    arena = Arena.at(
        resolve("islands"), [*map(GenomeFile, sides)], 1, SMALL | {"genetics": genetics}
    )
    return Run(Document(arena.begin(1)))


def command(capsys, *arguments):
    """Run the command line, and return its status, its output and its notes."""
    with pytest.raises(SystemExit) as ended:
        main([*map(str, arguments)])
    return ended.value.code or 0, *capsys.readouterr()


def settings(genetics):
    return [f"--set={name}={value}" for name, value in (SMALL | {"genetics": genetics}).items()]


@in_each_mode
def test_a_genome_of_single_values_makes_the_body_that_it_states(genetics):
    for ready_made in Library(ISLANDS).ready_made():
        run = sandbox.start("islands", 1, genetics=genetics, founders=0, **SMALL)
        run.edit("set_map", height=["100 -100"])
        run.release(ready_made.genome, 4)
        stated = ISLANDS.genome.read(ready_made.genome).values[: len(GENES)]
        assert living(run)[GENES].values.tolist() == [list(stated)] * 4


@in_each_mode
def test_the_living_come_back_from_the_library_as_they_were(genetics):
    run, library = evolved(genetics), Library(ISLANDS)
    genomes = living(run).genome.tail(6).tolist()
    again = sandbox.start("islands", 1, genetics=genetics, founders=0, **SMALL)
    for number, genome in enumerate(genomes):
        again.release(library.keep(GenomeFile(genome, name=f"Kept {number}")).genome_file.genome, 1)
    assert living(again).genome.tolist() == genomes


@in_each_mode
def test_every_edit_that_brings_a_genome_is_undone_and_replayed(genetics, tmp_path):
    run = evolved(genetics, 100)
    first, *_, last = living(run).itertuples()
    edits = {
        "put": {"places": [(300, 200), (310, 200)], "genomes": [first.genome, last.genome]},
        "founders": {"count": 5, "genome": last.genome},
        "rewrite": {"id": first.Index, "genome": last.genome},
        "release": {"genome": ANCESTOR, "count": 5},
    }
    for kind, keys in edits.items():
        before = run.digest
        run.edit(kind, **keys)
        after = run.digest
        run.undo()
        assert run.digest == before != after
        run.redo()
        assert run.digest == after
    assert (living(run).genome == last.genome).sum() >= 3
    run.advance(50)
    run.save(tmp_path / "edited.json")
    reopened = sandbox.start(tmp_path / "edited.json")
    reopened.seek(10)
    reopened.seek(150)
    assert (reopened.digest, reopened._timeline.cut) == (run.digest, None)


@in_each_mode
def test_a_world_saved_as_a_scenario_begins_as_it_stood(genetics, tmp_path):
    run = evolved(genetics)
    run.track("kin", individuals=run.population["id"][:5])
    write_scenario(as_it_stands(run._timeline).start, tmp_path / "stood.toml")
    again = sandbox.start(tmp_path / "stood.toml")
    assert again.params["genetics"] == genetics
    was, now = (
        living(each).drop(columns=["parent", "mate"]).sort_values(["x", "y", "genome"])
        for each in (run, again)
    )
    pd.testing.assert_frame_equal(was.reset_index(drop=True), now.reset_index(drop=True))


@in_each_mode
def test_lives_and_the_phylogeny_agree_with_what_lived(genetics):
    run = evolved(genetics, 200)
    earlier = living(run)
    run.advance(400)
    lives, tree = pd.DataFrame(run.lives()).set_index("id"), pd.DataFrame(run.phylogeny)
    dead = earlier.index.difference(living(run).index)
    changing = "species|island|x|y|age|energy|ate_.*"
    inherited = earlier.columns[~earlier.columns.str.fullmatch(changing)]
    assert {*lives} - {*earlier} == {"born", "died", "born_by", "died_by", "offspring", "label"}
    assert [*evolved(genetics, 0).lives()] == ["id", *lives]
    assert len(dead) > 10
    assert (
        lives.loc[dead, inherited].values.tolist() == earlier.loc[dead, inherited].values.tolist()
    )
    assert len(lives) == run.metrics["deaths"]
    assert sorted(tree.id) == sorted([*lives.index, *living(run).index])
    assert tree.id[tree.extant].tolist() == living(run).index.tolist()
    assert run.newick(individuals=True).count(",") == len(tree) - 1


@in_each_mode
def test_the_sides_of_an_arena_breed_true_and_apart(genetics):
    run = bout_of(genetics, f"size: 80\n{ANCESTOR}", f"size: 90\n{ANCESTOR}")
    kinds = set(living(run).genome)
    run.advance(400)
    young = living(run).query("mate > 0")
    assert len(young) > 10
    assert set(young.genome) <= kinds
    assert (young.side_1 == (young["size"] == 80)).all() and (young.side_1 != young.side_2).all()


@with_chromosomes
def test_a_side_keeps_both_alleles_but_not_its_sex_or_its_hidden_defects(genetics):
    run = bout_of(genetics, f"defects: 1 2 3/none\n{MALE}")
    copies = living(run)
    assert all("size: 120/80" in each and "defects" not in each for each in copies.genome)
    if genetics == "two sexes":
        assert copies.sex.value_counts().to_dict() == {"female": 50, "male": 50}
    run.advance(300)
    assert living(run)["size"].nunique() > 2


def test_a_haploid_arena_names_the_side_and_the_line_that_it_cannot_take():
    mixed = f"name: Mixed\n\nsex: X/Y\nsize: 120/80\n{ANCESTOR}"
    with pytest.raises(SandboxError, match="Mixed: line 4: size has two different alleles"):
        sandbox.arena("islands", [ANCESTOR, mixed], genetics="haploid", **SMALL)


@in_each_mode
def test_an_arena_warns_of_a_side_that_two_sexes_leave_unable_to_breed(genetics):
    sides = [ANCESTOR, ANCESTOR.replace("full -> mate", "")]
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        sandbox.arena("islands", sides, seeds=2, steps=5, genetics=genetics, **SMALL)
    warning = "side 2: it has no rule to mate, and with two sexes none can breed alone."
    assert [str(each.message) for each in caught] == [warning] * (genetics == "two sexes")


@in_each_mode
def test_a_tournament_leaves_out_only_what_its_world_cannot_take(genetics, tmp_path, capsys):
    for name, genome in {"ancestor": ANCESTOR, "idler": IDLER, "male": MALE}.items():
        (tmp_path / f"{name}.genome").write_text(genome, encoding="utf-8")
    options = ["--seeds=1", "--steps=300", "--json", *settings(genetics)]
    status, out, _ = command(capsys, "arena", "islands", tmp_path, *options)
    results = json.loads(out)
    shares = {side["name"]: side["mean"] for side in results["sides"]}
    assert not status and shares["ancestor"] > shares["idler"]
    assert ("male" in shares) == (genetics != "haploid")
    assert [each[:18] for each in results.get("left_out", [])] == ["male.genome: line "] * (
        genetics == "haploid"
    )


@in_each_mode
def test_a_knockout_lacks_one_rule_and_nothing_else(genetics):
    run = evolved(genetics)
    simulation, genome = run._timeline.simulation, living(run).genome.iloc[-1]
    whole, *knockouts = ISLANDS.knockouts(simulation.state, simulation.params, genome)
    assert whole.genome == genome and len(knockouts) == genome.count("->")
    for knockout in knockouts:
        lines = [*knockout.genome.splitlines(), knockout.part]
        assert sorted(lines) == sorted(genome.splitlines())
    assert len(living(bout_of(genetics, knockouts[0].genome, genome))) == 200


@with_chromosomes
def test_the_pen_shows_that_copies_of_a_male_cannot_breed_by_themselves(genetics):
    timeline = evolved(genetics, 0)._timeline
    timeline.edit(Clear())
    text = MALE if genetics == "two sexes" else MALE.replace("sex: X/Y", "")
    pen = play(Pen.of(timeline, Release(text, 10)).begin(), 400)
    assert (pen.simulation.values()["births"] == 0) == (genetics == "two sexes")


def test_a_sweep_can_vary_the_genetics(tmp_path, capsys):
    folder, small = tmp_path / "sweep", settings("diploid")[:-1]
    options = [f"--vary=genetics={','.join(MODES)}", "--seeds=2", "--steps=60", *small]
    assert command(capsys, "sweep", "islands", *options, f"--out={folder}")[0] == 0
    results = sandbox.read_results(folder)
    runs, population = pd.DataFrame(results.runs()), pd.DataFrame(results.population())
    for row in runs.itertuples():
        run = sandbox.start("islands", row.seed, genetics=row.genetics, **SMALL)
        run.advance(60)
        kept = population[(population.setting == row.setting) & (population.seed == row.seed)]
        assert row.digest == run.digest
        for name, column in run.population.items():
            assert kept[name].tolist() == pytest.approx(column.tolist()), name
    assert population.heterozygosity.isna().equals(population.genetics == "haploid")
    assert results.summary("creatures")["genetics"].tolist() == MODES
