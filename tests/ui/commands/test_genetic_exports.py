import sys
from pathlib import Path

import pytest
import tskit

import sandbox

SMALL = {"map": "plain", "width": 800, "height": 800}
RUN = "run islands --seed 1 " + " ".join(f"--set {name}={value}" for name, value in SMALL.items())


def test_the_suffix_picks_the_format_and_a_save_brings_its_past(cli):
    assert cli(f"{RUN} --steps 300 --save a.json").status == 0
    assert cli("run a.json --steps 300 --population a.VCF --phylogeny a.Trees").status == 0
    run = sandbox.start("islands", 1, **SMALL)
    run.advance(600)
    assert Path("a.VCF").read_bytes() == run.vcf().encode()
    assert tskit.load("a.Trees").equals(run.tree_sequence(), ignore_timestamps=True)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (f"{RUN} --set genetics=haploid --population a.vcf", "these are haploid"),
        (f"{RUN} --set genetics=haploid --phylogeny a.trees", "these are haploid"),
        ("run biots --population a.vcf", "biots has none"),
        ("run houses --phylogeny a.trees", "houses has none"),
        (f"{RUN} --phylogeny a.trees", "demiurge-sandbox[trees]"),
        (f"{RUN} --population a.vcf.gz", "or in .vcf for genotypes"),
        (f"{RUN} --phylogeny a.vcf", "or in .trees for a tree sequence"),
    ],
)
def test_an_export_that_cannot_work_is_refused_before_the_run(cli, monkeypatch, command, message):
    monkeypatch.setitem(sys.modules, "tskit", None)
    result = cli(f"{command} --steps 5 --save a.json")
    assert result.status != 0
    assert message in " ".join(result.err.split())
    assert not list(Path().glob("a.*"))
