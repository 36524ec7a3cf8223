"""The test of genotype counts against p², 2pq and q²."""

import pytest

from sandbox.analysis.groups.hardy_weinberg import GenotypeTest
from sandbox.worlds.islands.model.loci import LOCI, MORPH


def of(*counts):
    return GenotypeTest.of(LOCI[MORPH], counts)


def test_the_statistic_is_n_times_f_squared_with_one_degree_of_freedom():
    test = of(30, 40, 30)  # a fifth of the expected heterozygotes are missing
    assert test.tally.chi_squared == pytest.approx(100 * 0.2**2)
    assert test.figures == "χ² = 4.00, 1 degree of freedom, P = 0.045"
    assert test.verdict == "The counts do not fit: too few heterozygotes."


def test_p_is_the_frequency_of_the_first_allele():
    test = of(40, 320, 640)
    assert test.shares == ["p² = 0.040", "2pq = 0.320", "q² = 0.640"]
    assert test.verdict == "The counts fit Hardy–Weinberg proportions."


@pytest.mark.parametrize(
    ("counts", "words"),
    [((0, 0, 20), "There is only one allele"), ((1, 6, 13), "Too few"), ((0, 0, 0), "")],
)
def test_no_figure_is_given_where_the_test_would_mislead(counts, words):
    test = of(*counts)
    assert not test.figures
    assert test.verdict.startswith(words)
