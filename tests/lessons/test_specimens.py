"""The specimens of a lesson on family trees, and mistakes in asking for them."""

import pytest

from sandbox.errors import SandboxError
from sandbox.lessons.specimens import collect
from sandbox.storage.sources import open_source
from tests.support.lessons import lesson_file, played
from tests.support.specimens import SPECIMENS


def collection(folder, seed, steps=30):
    timeline = played(open_source(lesson_file(folder, SPECIMENS), seed), steps)
    return collect(timeline.simulation, timeline.origin.briefing.handout.lesson.specimens)


def test_a_is_one_of_two_sisters_and_the_other_letters_are_shuffled(tmp_path):
    sisters = set()
    for seed in range(1, 9):
        found = collection(tmp_path, seed)
        letter = {each.species: each.letter for each in found.specimens}
        assert {letter["Younger"], letter["Youngest"]} == {"A", *found.sisters}
        assert found.dna[letter["Younger"], letter["Youngest"]] == 4
        assert found.dna[letter["Elder"], letter["Youngest"]] == 12
        assert found.traits[letter["Elder"], letter["Youngest"]] == 0
        assert found.traits[letter["Younger"], letter["Youngest"]] == 1
        sisters |= {*found.sisters}
    assert sisters == {"B", "C"}


def test_two_species_make_no_tree(tmp_path):
    assert collection(tmp_path, 1, steps=15) is None


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('gene = "fur"', 'gene = "furr"', "did you mean .*fur"),
        ("above = 45, ", "", "fur is a number, so it needs above"),
        ('gene = "fur"', 'gene = "tail"', "tail has words of its own"),
        ('genetics = "diploid"', 'genetics = "haploid"', "pairs of chromosomes"),
        ("specimens = { count = 3,", "# {", r"needs a \[lesson.specimens\] table"),
        ('choices = ["B", "C"]', 'choices = ["B", "D"]', "must be B, C"),
        ('"dna tree"', '"sister"', 'is "dna tree"'),
        ('"sister" }', '"sister", at = 3 }', "takes no other key"),
        ('specimens = "traits"', 'specimens = "true tree"', 'needs specimens = "traits" or "dna"'),
        ("run = true", "run = true\nrewind_to = 3", "a step that rewinds"),
        ('title = "World"', 'title = "World"\nrewind_to = 31', "no earlier step runs past 31"),
    ],
)
def test_a_mistake_is_explained(tmp_path, old, new, said):
    assert old in SPECIMENS
    with pytest.raises(SandboxError, match=said):
        open_source(lesson_file(tmp_path, SPECIMENS.replace(old, new)), 1)
