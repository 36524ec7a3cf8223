"""The metrics count every way in which new rules enter a run."""

import re
from pathlib import Path

import sandbox
from sandbox.worlds.biots.editing.edits import Scatter
from sandbox.worlds.biots.world import WORLD

from .support import Meadow

STUDY_PAGE = Path(__file__).parents[3] / "docs" / "research" / "studies" / "biots.md"


def test_hatched_founders_are_the_births_without_a_parent():
    meadow = Meadow(starting_trees=1000, founders=20, speciation=True, mutation=True)
    meadow.apply(Scatter("egg", 5))
    births = [birth for report in meadow.play(1500) for birth in report.births]
    origins = [WORLD.operators[birth["operator"]] for birth in births if not birth["parent"]]
    assert set(origins) == {"founder", "laid by a tree"}
    assert meadow.metrics["hatched_founders"] == len(origins)
    assert meadow.metrics["splits"] and meadow.metrics["sexual_births"]


def test_in_the_study_of_mutation_rates_only_mutation_brings_new_rules():
    command = re.search("demiurge sweep biots .*", STUDY_PAGE.read_text(encoding="utf-8"))[0]
    settings = dict(re.findall(r"--set (\w+)=(\S+)", command))
    run = sandbox.start("biots", seed=1, **settings)
    founders = run.metrics["arrivals"]
    run.advance(2500)
    assert run.metrics["mutant_births"] > 0
    assert (run.metrics["hatched_founders"], run.metrics["arrivals"]) == (0, founders)
