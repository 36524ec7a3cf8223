"""`sandbox.cross` breeds two genomes outside any world."""

import numpy as np
import pytest

import sandbox
from sandbox import SandboxError
from sandbox.engine.simulation import Simulation

RULES = "\nalways -> rest"
CARRIER = "tail: T/t" + RULES
SMALL = {"map": "plain", "width": 960, "height": 960, "founders": 0}


def test_two_carriers_give_three_to_one_and_no_world_is_built(monkeypatch):
    monkeypatch.delattr(Simulation, "create")
    young = sandbox.cross("islands", CARRIER, CARRIER, count=2000)
    assert {len(column) for column in young.values()} == {2000}
    assert abs(np.mean(young["tail"] == "tt") - 0.25) < 3 * (0.25 * 0.75 / 2000) ** 0.5
    for genotype, genome in zip(young["tail"], young["genome"], strict=True):
        assert ("tail: t/t" in genome) == (genotype == "tt")


def test_a_seed_repeats_and_nothing_mutates_unless_asked():
    def genomes(**given):
        return sandbox.cross("islands", CARRIER, CARRIER, 100, **given)["genome"].tolist()

    assert genomes(seed=4) == genomes(seed=4) != genomes(seed=5)
    assert len(set(genomes())) == 4
    assert len(set(genomes(mutation=True))) > 20


def test_a_run_a_save_and_a_scenario_give_their_parameters(tmp_path):
    sickler = "blood: A/S" + RULES
    run = sandbox.start("islands", seed=1, genetics="two sexes", **SMALL)
    run.set(anaemia=1)
    run.save(tmp_path / "run.json")
    (tmp_path / "lethal.toml").write_text(
        'world = "islands"\n[params]\ngenetics = "two sexes"\n'
        '[[edits]]\nstep = 0\nedit = "set"\nvalues = { anaemia = 1 }\n'
    )
    digest = run.digest
    for source in (run, tmp_path / "run.json", tmp_path / "lethal.toml"):
        young = sandbox.cross(source, sickler, sickler, 200)
        assert set(young["blood"]) == {"AA", "AS"}
        assert set(young["sex"]) == {"female", "male"}
        assert set(young) <= set(run.population)
        assert "SS" in sandbox.cross(source, sickler, sickler, 200, anaemia=0)["blood"]
    assert run.digest == digest


def test_haploids_take_each_gene_from_either_parent():
    young = sandbox.cross("islands", "size: 100" + RULES, "size: 102" + RULES, genetics="haploid")
    assert set(young["size"]) == {100, 102}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"count": 0}, "the count must be a whole number from 1 to 100,000"),
        ({"count": 100_001}, "the count must be"),
        ({"count": 2.5}, "the count must be"),
        ({"seed": -1}, "the seed must be"),
        ({"source": "biots"}, "biots has no crosses"),
        ({"mother": 7}, "the mother: a genome is given as text"),
        ({"father": "world: biots" + RULES}, "the father: this genome is from 'biots'"),
        ({"father": "name: Odd\ntail: T/t/t" + RULES}, "the father: line 2: tail has 3 alleles"),
        ({"father": "size: 300" + RULES}, "cannot breed: their genetic distance"),
        ({"mother": "sex: male" + RULES, "genetics": "two sexes"}, "both are male"),
        ({"genetics": "haploid"}, "the mother: line 1: tail has two different alleles"),
        ({"mutatoin": True}, "did you mean 'mutation'"),
    ],
)
def test_bad_input_is_explained(given, message):
    with pytest.raises(SandboxError, match=message):
        sandbox.cross(**{"source": "islands", "mother": CARRIER, "father": CARRIER} | given)
