"""A plug-in with a fitness function, and a genome in which `Aa` is not `aa`."""

import warnings

import pytest

import sandbox
from sandbox.testing import Samples, WorldContract
from tests.support.plugins import installed, tutorial_files

PEAS = """
class Alleles(kit.GenomeForm):
    def parse(self, text):
        lines = [line for _, line in kit.lines_of(text, keep_case=True)]
        if lines not in (["aa"], ["Aa"], ["AA"]):
            raise kit.SandboxError("write AA, Aa or aa")
        return bytes([0, lines[0].count("A")])

    def text(self, genome):
        return ("aa", "Aa", "AA")[genome[1]]


def genome_of(bug):
    return bytes([0, bug.speed % 3])


class Peas(EditableBugs, kit.HasFitness):
    genome = Alleles()

    def score(self, state, params, genome):
        place = state.bugs[0].x if params.founders > 1 else 1
        return {"fitness": place * self.genome.parse(genome)[1]}


WORLD = Peas()
"""


@pytest.fixture(autouse=True)
def plugin(tmp_path):
    with installed(tmp_path, {"bugs/world.py": tutorial_files()["bugs/world.py"] + PEAS}):
        yield


def test_the_contract_allows_a_genome_whose_letter_case_counts():
    contract = WorldContract()
    contract.samples = Samples("bugs", {"founders": 10})
    contract.test_a_genome_survives_text_and_back()


def test_tracking_tells_one_allele_from_the_other():
    run = sandbox.start("bugs", 1, founders=1)
    run.release("AA", 2)
    run.release("aa", 4)
    for name, rule in (("dominant", "AA"), ("mixed", "Aa"), ("recessive", "aa")):
        run.track(name, rule=rule)
    assert [run.metrics[name] for name in ("dominant", "mixed", "recessive")] == [2, 1, 4]


def test_genomes_are_scored_on_one_board_whose_seed_is_named():
    with pytest.warns(match="random board of seed 1"):
        one, two = (sandbox.score("bugs", genome)["fitness"] for genome in ("Aa", "AA"))
    assert two == 2 * one == sandbox.score("bugs", "AA", seed=1)["fitness"]
    assert two != sandbox.score("bugs", "AA", seed=2)["fitness"]


def test_nothing_is_said_of_a_seed_that_makes_no_difference():
    with warnings.catch_warnings(action="error"):
        assert sandbox.score("bugs", "AA", founders=1) == {"fitness": 2}
