"""Mistakes in a lesson's crosses and in its mystery."""

import pytest

from sandbox import SandboxError
from sandbox.storage.scenario import read_scenario, scenario_path
from tests.support.lessons import lesson_file

MENDEL = scenario_path("islands/mendel").read_text("utf-8")


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ('genetics = "two sexes"', 'genetics = "diploid"', 'needs genetics = "two sexes"'),
        ('genetics = "two sexes"', 'genetics = "haploid"', "pairs of chromosomes"),
        ('loci = ["tail"]', 'loci = ["tale"]', "unknown locus 'tale'"),
        ('locus = "blood"', 'locus = "size"', "unknown locus 'size'"),
        ('locus = "blood"', 'locus = "spots"', "no cross can tell"),
        ('name = "medium"', 'name = "dark"', "used twice"),
        ('    { name = "medium"', '#   { name = "medium"', "give three forms"),
        ('    { name = "F1 male"', '#   { name = "F1 male"', "needs two parents"),
        ("X/Y\\ntail: T/t", "X/Y\\ntail: T/x", "F1 male.*T or t"),
        ('    "incomplete dominance",\n', "", "must name every pattern"),
        ("answer = { mystery = true }", "answer = { mystery = true, at = 1 }", "no other key"),
        ("cross = { mystery = true }", "cross = { mystery = true }\nrun = true", "cannot run"),
        ("young = 200", "young = 0", "young"),
    ],
)
def test_a_mistake_is_reported_with_its_line(tmp_path, right, wrong, cause):
    assert right in MENDEL
    with pytest.raises(SandboxError, match=cause) as caught:
        read_scenario(lesson_file(tmp_path, MENDEL.replace(right, wrong, 1)))
    assert "line" in str(caught.value)
