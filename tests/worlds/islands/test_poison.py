"""The poison, and the locus for resistance to it."""

import numpy as np
import pandas as pd
import pytest

import sandbox
from sandbox.errors import SandboxError
from sandbox.kit.edits import SetParams
from sandbox.run import Run
from sandbox.storage.document import Document
from sandbox.worlds.islands.model.words import ANCESTOR
from tests.support.runs import play

from .support import FREE, STILL, living, put_many, share_of, world

PLACES = [(20 + 7 * x, 20 + 7 * y) for x in range(40) for y in range(20)]
SMALL = {"width": 640, "height": 640, "map": "plain", "founders": 200, "allele_mutation": 0.05}


def test_the_poison_kills_its_share_of_those_with_no_r_and_no_others():
    timeline = world(resistance_locus=True, poison=0.1, **FREE)
    for genotype in ("RR", "Rr", "rr"):
        put_many(timeline, f"resistance: {genotype}; {STILL}", PLACES)
    left = living(play(timeline, 5))["resistance"].value_counts()
    assert left["RR"] == left["Rr"] == len(PLACES)
    assert left["rr"] / len(PLACES) == share_of(len(PLACES), 0.9**5)
    metrics = Run(Document(timeline)).metrics
    assert metrics["poisonings"] == metrics["deaths"] == len(PLACES) - left["rr"]
    assert metrics["resistance_frequency"] == 3 * len(PLACES) / (2 * left.sum())


@pytest.mark.parametrize("poison", [0, 0.004])
def test_r_arises_at_the_rate_of_any_named_allele_with_or_without_poison(poison):
    params = {"mutation": True, "allele_mutation": 0.1, "defect_mutation": 0, "mate_energy": 1}
    timeline = world(resistance_locus=True, poison=poison, **FREE | params)
    parents = put_many(timeline, "always -> mate; always -> rest", PLACES, energy=5000)
    table = living(play(timeline, 20))
    young = table[table["parent"].isin(parents) & table["mate"].isin(parents)]
    # The poison takes some young that have no R, so the share is of all that were born.
    births = Run(Document(timeline)).metrics["births"]
    assert births > 1000
    assert young["resistance"].str.count("R").sum() / (2 * births) == share_of(2 * births, 0.1)


def test_a_world_without_the_locus_never_has_it():
    run = sandbox.start("islands", seed=1, **SMALL)
    run.advance(300)
    assert "resistance" not in run.population
    assert not any("resistance" in genome for genome in run.population["genome"])
    assert np.isnan([run.metrics["resistance_frequency"], run.metrics["poisonings"]]).all()
    with pytest.raises(SandboxError, match="whose resistance_locus is off"):
        run.release(f"resistance: R/r{ANCESTOR}")
    with pytest.raises(SandboxError, match="no locus resistance"):
        run.track("immune", rule="resistance = Rr")


@pytest.mark.parametrize("genetics", ["haploid", "diploid"])
def test_the_story_blames_the_poison_for_an_extinction(genetics):
    timeline = world(genetics=genetics, **FREE)
    put_many(timeline, STILL, PLACES[:40])
    play(timeline, 10).edit(SetParams({"poison": 0.2}))
    story = pd.DataFrame(Run(Document(play(timeline, 100))).story)
    [ending] = story[story["kind"] == "extinction"].itertuples()
    assert ending.cause == "poison"
    assert ending.text.endswith("it was poisoned")
