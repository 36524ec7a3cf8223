import dataclasses
import json
import shutil
import subprocess
import sys
from importlib import metadata

import numpy as np
import pytest
import tskit

import sandbox
from sandbox.analysis.exports import tree_sequence, vcf
from sandbox.analysis.exports.tree_sequence import Recorder
from sandbox.worlds.islands.model.words import ANCESTOR
from tests.support.alleles import (
    diversity_from_texts,
    diversity_from_tskit,
    from_bcftools,
    from_genome_texts,
    from_tskit,
    mutations_below_roots,
)

MODES = ("diploid", "two sexes")
SMALL = {"map": "plain", "width": 800, "height": 800, "founders": 30}
RULES = "\n".join(line for line in ANCESTOR.splitlines() if "->" in line)

needs_bcftools = pytest.mark.skipif(not shutil.which("bcftools"), reason="it needs bcftools")


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    """Make a small run take several batches, and be simplified several times."""
    monkeypatch.setattr(vcf, "AT_ONCE", 8)
    monkeypatch.setattr(tree_sequence, "AT_ONCE", 16)
    monkeypatch.setattr(tree_sequence, "SIMPLIFY_AT", 300)


def played(genetics="diploid", steps=1_500, **params):
    run = sandbox.start("islands", 1, genetics=genetics, **SMALL | params)
    run.advance(steps)
    assert not steps or run.metrics["births"] > run.metrics["creatures"] > 10
    return run


def true_trees(run):
    trees = run.tree_sequence()
    assert from_tskit(trees) == from_genome_texts(run.population)
    return trees


def ids_in(trees, nodes):
    return {trees.individual(trees.node(node).individual).metadata["id"] for node in nodes}


def sites_in(text):
    return [line.split("\t") for line in text.splitlines() if not line.startswith("#")]


def test_a_locus_that_is_switched_on_is_exported_with_its_alleles():
    run = played(steps=600, resistance_locus=True, founder_alleles=0.5)
    assert {("R", "R"), ("r", "r")} < {*from_tskit(true_trees(run))["resistance"].values()}


@needs_bcftools
@pytest.mark.parametrize("genetics", MODES)
def test_bcftools_reads_every_living_allele(genetics, tmp_path):
    run = played(genetics, mutation_rate=3)
    (path := tmp_path / "living.vcf").write_text(run.vcf())
    expected = from_genome_texts(run.population)
    assert from_bcftools(path) == expected
    assert len(set(expected["size"].values())) > 10
    ploidies = {len(each) for each in expected["eyes"].values()}
    assert ploidies == ({1, 2} if genetics == "two sexes" else {2})


@needs_bcftools
def test_an_empty_world_has_sites_and_no_samples(tmp_path):
    run = played(steps=0, founders=0)
    (path := tmp_path / "nobody.vcf").write_text(run.vcf())
    read = subprocess.run(["bcftools", "view", "-H", path], capture_output=True, text=True)
    assert (read.returncode, read.stderr) == (0, "")
    assert len(read.stdout.splitlines()) == run.tree_sequence().num_sites > 1_000
    run = played()
    run.remove(run.population["id"])
    assert run.tree_sequence().num_nodes == 0


def test_a_number_is_spelled_in_bases_and_listed():
    run = played(steps=0, founders=0)
    run.release("size: 120/99\nmorph: D/d\nalways -> rest")
    lines = {line[2]: line[3:] for line in sites_in(run.vcf())}
    size, morph = "KIND=locus;GENE=size;VALUE=100,99,120", "KIND=locus;LETTER=d,D"
    assert lines["size"] == ["A", "ACGAT,ACTGA", ".", "PASS", size, "GT", "2|1"]
    assert lines["morph"] == ["A", "T", ".", "PASS", morph, "GT", "1|0"]
    assert lines["speed"][1] == "."


@pytest.mark.parametrize("genetics", MODES)
def test_tskit_returns_every_living_allele_and_our_diversity(genetics):
    run = played(genetics, mutation_rate=3)
    digest, living, trees = run.digest, run.population, true_trees(run)
    assert run.digest == digest
    first = [trees.individual(at) for at in range(len(living["id"]))]
    for column in ("id", "parent", "mate", "sex"):
        assert [each.metadata[column] for each in first] == living[column].tolist()
    assert trees.time_units == "turns"
    born = dict(zip(*(run.phylogeny[name].tolist() for name in ("id", "origin_time")), strict=True))
    for each in trees.individuals():
        assert set(trees.nodes_time[each.nodes]) == {run.step - born[each.metadata["id"]]}

    everyone, *own = diversity_from_tskit(trees, [trees.samples(), *(each.nodes for each in first)])
    assert everyone == pytest.approx(diversity_from_texts(living), rel=1e-9)
    assert own == pytest.approx(living["heterozygosity"], abs=1e-12)
    assert np.mean(own) == pytest.approx(run.metrics["heterozygosity"])
    assert everyone > 0

    stretches = trees.metadata["chromosomes"]
    for site, (chromosome, position, name, *_) in zip(
        trees.sites(), sites_in(run.vcf()), strict=True
    ):
        assert (site.position, site.metadata["name"]) == (int(position), name)
        assert stretches[chromosome][0] <= site.position < stretches[chromosome][1]


@pytest.mark.parametrize("genetics", MODES)
def test_without_mutation_the_edges_alone_explain_every_allele(genetics):
    """A wrong edge would be made up for by false mutations, so the alleles alone prove little."""
    run, rng = played(genetics, steps=0, founders=0, mutation=False), np.random.default_rng(1)
    for at in range(30):
        dna = "/".join(rng.bytes(128).hex() for _ in range(2))
        sex = ("sex: X/X\neyes: E/e", "sex: X/Y\neyes: e")[at % 2] * (genetics == "two sexes")
        run.edit("founders", count=1, genome=f"dna: {dna}\ndefects: 7/none\n{sex}\n{RULES}")
    run.advance(1_500)
    assert run.metrics["stillbirths"] > 0
    assert run.metrics["births"] > 100
    assert mutations_below_roots(true_trees(run)) == 0


def test_a_y_descends_through_males_and_only_males_have_one():
    trees = played("two sexes").tree_sequence()
    x, y = (trees.at(trees.metadata["chromosomes"][name][0]) for name in ("chrX", "chrY"))
    for each in trees.individuals():
        if each.metadata["alive"]:
            is_male = each.metadata["sex"] == "male"
            assert [y.is_isolated(node) for node in each.nodes] == [True, not is_male]
            assert [x.is_isolated(node) for node in each.nodes] == [False, is_male]
    fathers = {trees.node(node).individual for node in y.nodes() if y.num_children(node)} - {-1}
    assert {trees.individual(each).metadata["sex"] for each in fathers} == {"male"}


@pytest.mark.parametrize("genetics", MODES)
def test_founders_and_newcomers_are_roots_and_not_missing_data(genetics):
    run = played(genetics, steps=0)
    assert true_trees(run).first().num_roots == 60
    run.advance(1_500)
    founders = run.tree_sequence().first()
    assert ids_in(founders.tree_sequence, founders.roots) <= set(range(1, 31))
    run.release("size: 77/88\nalways -> rest", 2)
    assert true_trees(run).first().num_roots == founders.num_roots + 4


def test_a_rewritten_creature_keeps_its_ancestry_even_within_one_turn():
    run = played("two sexes", mutation=False)
    run.edit("rewrite", id=int(run.population["id"][0]), genome=run.population["genome"][0])
    roots = run.tree_sequence().first().num_roots
    for marker in ("1", "3"):
        lines = run.population["genome"][-1].splitlines()
        text = "\n".join(f"marker: {marker}/0" if "marker" in each else each for each in lines)
        run.edit("rewrite", id=int(run.population["id"][-1]), genome=text)
    trees = true_trees(run)
    assert (trees.first().num_roots, mutations_below_roots(trees)) == (roots, 2)
    assert trees.nodes_time.min() == 0

    other_sex = "male" if run.population["sex"][-1] == "female" else "female"
    run.edit(
        "rewrite", id=int(run.population["id"][-1]), genome=f"sex: {other_sex}\nalways -> rest"
    )
    true_trees(run)
    run.advance(300)
    true_trees(run)


def test_a_reopened_save_and_a_rewound_run_give_the_same_files(tmp_path):
    run = played()
    text, tables = run.vcf(), run.tree_sequence().tables
    run.save(tmp_path / "a.json")
    run.advance(300)
    run.seek(1_500)
    for each in (run, sandbox.start(tmp_path / "a.json")):
        assert each.vcf() == text
        trees = true_trees(each)
        assert (trees.num_edges, trees.num_nodes) == (len(tables.edges), len(tables.nodes))
        assert sorted(trees.mutations_time) == sorted(tables.mutations.time)


def test_a_cut_past_begins_with_those_alive_then():
    run = played()
    alive = set(run.population["id"].tolist())
    timeline = run._timeline
    timeline.future.cut_past("the rules have changed", timeline.simulation, timeline.moment)
    run.advance(1_200)
    with pytest.warns(UserWarning, match="alive at step 1,500: the rules have changed") as caught:
        trees = true_trees(run)
    assert caught[0].filename == __file__
    assert ids_in(trees, trees.first().roots) <= alive


def test_a_past_that_replays_differently_is_left_out(tmp_path):
    played().save(tmp_path / "a.json")
    run = sandbox.start(tmp_path / "a.json")
    future = run._timeline.future
    future.landmarks = tuple(dataclasses.replace(each, digest="0") for each in future.landmarks)
    run.advance(200)
    with pytest.warns(UserWarning, match="alive at step 1,500: .* a replay differs"):
        assert true_trees(run).nodes_time.max() <= 201


def test_the_tables_do_not_grow_with_the_births():
    timeline = played(steps=0)._timeline
    recorder, most, births = Recorder(timeline.simulation), 0, 0
    for _ in range(120):
        for result in timeline.play(100):
            recorder.add(result.reports)
            births += sum(len(report.births) for report in result.reports)
        most = max(most, recorder._tables.nodes.num_rows)
    assert most < births  # without simplifying, there would be two nodes for each


@pytest.mark.parametrize("export", ["vcf", "tree_sequence"])
def test_a_world_without_chromosomes_says_so(export):
    with pytest.raises(sandbox.SandboxError, match="these are haploid; begin a world whose"):
        getattr(played("haploid", steps=0), export)()
    with pytest.raises(sandbox.SandboxError, match="pairs of chromosomes, and houses has none"):
        getattr(sandbox.start("houses", 1), export)()


def test_without_tskit_the_message_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "tskit", None)
    run = played(steps=0)
    with pytest.raises(sandbox.SandboxError, match=r"demiurge-sandbox\[trees\]"):
        run.tree_sequence()
    assert run.vcf().startswith("##fileformat=VCFv4.2\n")


def test_each_export_names_the_version_and_the_future_that_made_it():
    run, version = played(steps=0), metadata.version("demiurge-sandbox")
    run.rename_future(run.future, "Warmth \N{MINUS SIGN}15")
    assert sandbox.__version__ == version
    assert run.vcf().splitlines()[1] == (
        f"##source=Demiurge {version}: islands, seed {run.seed}, turn 0, future {run.future}"
    )
    trees = run.tree_sequence()
    assert (trees.metadata["version"], trees.metadata["future"]) == (version, run.future)
    [record] = (json.loads(each.record) for each in trees.provenances())
    tskit.validate_provenance(record)
    assert record["software"] == {"name": "Demiurge", "version": version}
    assert record["parameters"]["params"] == run.params
