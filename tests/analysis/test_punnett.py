"""Punnett squares, the test of a brood against one, and changes to a genome's alleles."""

from collections import Counter

import pytest

from sandbox.analysis.genomes import alleles
from sandbox.analysis.genomes.draft import Draft
from sandbox.analysis.genomes.mates import loci_by_preference
from sandbox.analysis.genomes.punnett import most_telling, punnett_square
from sandbox.analysis.genomes.tally import (
    Tally,
    chi_squared_tail,
    on_stillbirths,
    outcomes_of,
    whole_ratio,
)
from sandbox.worlds.islands.world import WORLD

LOCI = {locus.name: locus for locus in WORLD.loci}
GENES = {gene.name: gene for gene in WORLD.controls}
RULES = "\nalways -> rest"


class Cross:
    def __init__(self, mother, father, *names, **params):
        self.params = WORLD.params(mutation=False, **params)
        self.texts, self.loci = (mother + RULES, father + RULES), [LOCI[name] for name in names]
        genomes = [
            WORLD.fitted(self.params, *each) for each in zip(self.texts, (0, 1), strict=True)
        ]
        self.parents = [WORLD.karyotype(genome) for genome in genomes]
        self.square = punnett_square(WORLD, self.parents, self.loci)

    def breed(self, count):
        brood, square = WORLD.cross(self.params, *self.texts, count, 1), self.square
        born = [square.genotype(each) for each in outcomes_of(square, brood)]
        remark = on_stillbirths(WORLD, self.params, self.parents, self.loci, brood.stillborn)
        return Tally.of(square.chances(square.genotype), born), remark


DIHYBRID = "morph: D/d\ntail: T/t"
SEX_LINKED = ("eyes: E/e", "eyes: E", "eyes")


@pytest.mark.parametrize(
    ("cross", "ratio"),
    [
        (Cross("tail: T/t", "tail: t/T", "tail"), {"tailed": 3, "tailless": 1}),
        (
            Cross(DIHYBRID, DIHYBRID, "morph", "tail"),
            {
                "darker, tailed": 9,
                "darker, tailless": 3,
                "paler, tailed": 3,
                "paler, tailless": 1,
            },
        ),
        (Cross(*SEX_LINKED), {"dark-eyed": 1}),
        (
            Cross(*SEX_LINKED, genetics="two sexes"),
            {"dark-eyed daughter": 2, "dark-eyed son": 1, "red-eyed son": 1},
        ),
    ],
)
def test_a_square_gives_the_textbook_ratio_and_the_young_follow_it(cross, ratio):
    chances = cross.square.chances(cross.square.phenotype)
    assert [*zip(chances, whole_ratio([*chances.values()]), strict=True)] == [*ratio.items()]
    tally, remark = cross.breed(4000)
    assert (set(tally.observed), remark) == (set(tally.chances), "")
    assert tally.p_value > 0.001


@pytest.mark.parametrize(("spots", "common"), [("S/s", "Dd Ss"), ("s/S", "Dd ss")])
def test_linked_alleles_stay_with_those_from_the_same_parent(spots, common):
    tally, _ = Cross(f"morph: D/d\nspots: {spots}", "", "morph", "spots").breed(4000)
    assert tally.chances[common] == pytest.approx(0.4, abs=0.001)
    assert whole_ratio([*tally.chances.values()]) is None
    assert tally.p_value > 0.001


def test_x_linked_and_blood_alleles_are_written_as_in_a_textbook():
    square = Cross(*SEX_LINKED, genetics="two sexes").square
    assert [*map(square.written, square.eggs + square.sperm)] == ["Xᴱ", "Xᵉ", "Xᴱ", "Y"]
    kinds = ["XᴱXᴱ daughter", "XᴱXᵉ daughter", "XᴱY son", "XᵉY son"]
    assert [*square.chances(square.genotype)] == kinds
    square = Cross(*SEX_LINKED).square
    assert [*square.chances(square.genotype)] == ["EE", "Ee"]
    square = Cross("blood: S\nspots: S", "", "blood", "spots").square
    assert [*square.chances(square.genotype)] == ["HbᴬHbˢ Ss"]


def test_stillbirths_are_blamed_only_where_they_can_bend_the_ratio():
    parent = "blood: A/S\ntail: T/t\nmorph: D/d\ndefects: none/139"
    for locus, words in [
        ("blood", "Survival here depends on blood"),
        ("tail", "the same defect on the chromosome of tail"),
        ("morph", "does not bend"),
    ]:
        tally, remark = Cross(parent, parent, locus, anaemia=1.0).breed(2000)
        assert words in remark
        assert (tally.p_value > 0.001) == (locus == "morph")


@pytest.mark.parametrize(
    ("value", "freedom"),
    [(3.841, 1), (5.991, 2), (7.815, 3), (11.070, 5), (15.507, 8), (19.675, 11)],
)
def test_the_tail_matches_the_printed_table(value, freedom):
    assert chi_squared_tail(value, freedom) == pytest.approx(0.05, abs=2e-5)


def test_the_verdict_follows_the_counts():
    def tally(round, wrinkled):
        return Tally({"round": 0.75, "wrinkled": 0.25}, Counter(round=round, wrinkled=wrinkled))

    mendels = tally(5474, 1850)
    assert mendels.figures == "χ² = 0.26, 1 degree of freedom, P = 0.608"
    assert mendels.verdict.startswith("The counts fit")
    assert mendels.observed_ratio == "The young are 2.96 : 1."
    assert "61%" in mendels.verdict
    assert tally(50, 50).verdict.startswith("The counts do not fit")
    assert "breed again" in tally(65, 35).verdict
    assert "do not fit" in tally(50, 50).verdict and "again" not in tally(50, 50).verdict
    assert "breed again" not in mendels.verdict
    assert tally(19, 0).verdict.endswith("Breed at least 20.")
    assert "nothing to test" in Tally({"round": 1.0}, Counter(round=9)).verdict


@pytest.mark.parametrize(
    ("mother", "father", "chosen", "best"),
    [
        ("morph: D/d\nblood: A/S\ntail: T/t", "blood: A/S\ntail: T/t", None, "tail"),
        ("blood: A/S\ntail: T/t", "blood: A/S\ntail: T/t", "blood", "blood"),
        ("morph: D/d\ntail: T/t", "", None, "morph"),
        ("spots: S", "", None, "spots"),
    ],
)
def test_a_cross_starts_on_the_locus_that_shows_most(mother, father, chosen, best):
    parents = Cross(mother, father, "tail").parents
    assert most_telling(loci_by_preference(WORLD, WORLD.params(), chosen), parents).name == best


MIXED = """size: 120/100  # big
size_3: 60/70
coat: 30
morph: D/d  # dark
eyes: E/e
marker: 1/3
defects: 12/none
dna: ff/0
always -> rest"""


def test_a_gene_moves_with_all_its_alleles_and_nothing_else_changes():
    draft = Draft(WORLD.genome, MIXED)
    larger = alleles.with_gene(draft, WORLD, GENES["size"], 149).text
    assert larger == MIXED.replace("120/100", "170/150").replace("60/70", "110/120")
    for value in (30, 31, 45, 290, 299, 300):
        text = alleles.with_gene(draft, WORLD, GENES["size"], value).text
        assert WORLD.genome.read(text).values[0] == value
    plain = Draft(WORLD.genome, "size: 80" + RULES)
    assert alleles.with_gene(plain, WORLD, GENES["size"], 200).text == "size: 200" + RULES


def test_one_locus_changes_alone():
    draft = Draft(WORLD.genome, MIXED)
    before = alleles.karyotype_of(draft, WORLD).alleles
    for name, pair in (("size", (50, 51)), ("size_2", (90, 90)), ("tail", (0, 1))):
        changed = alleles.with_alleles(draft, WORLD, LOCI[name], pair)
        assert alleles.karyotype_of(changed, WORLD).alleles == before | {name: pair}


def test_a_genome_that_does_not_fit_is_told_its_line_and_can_be_fixed():
    male = alleles.with_sex(Draft(WORLD.genome, MIXED), WORLD, "male")
    assert alleles.advice_on_fit(male, WORLD, WORLD.params(genetics="two sexes")) is None
    advice = alleles.advice_on_fit(male, WORLD, WORLD.params())
    assert "line 9: only a male has a Y" in advice.text
    assert male.with_remedy(advice.remedy).text == MIXED.replace("E/e", "E")
    crested = male.with_line("ornament", "40")
    advice = alleles.advice_on_fit(crested, WORLD, WORLD.params(genetics="haploid"))
    fixed = "size: 99  # big\ncoat: 30\n# dark\nmarker: 1\nalways -> rest"
    assert crested.with_remedy(advice.remedy).text == fixed
