"""What the field guide says of a species' ornament and preference."""

import pytest

from sandbox.kit.edits import Release
from sandbox.worlds.islands.observe.sentences import courtship_of, sentence_of, words_for
from sandbox.worlds.islands.species.sketch import Sketch

from .support import world


def words(*lines):
    genome = "\n".join((*lines, "always -> rest"))
    return words_for(Sketch(0, 20, genome, (), (1, 0, 0), (), (), 0, 0), (9, 9))


@pytest.mark.parametrize(
    ("lines", "has_sexes", "has_choice", "expected"),
    [
        ((), False, True, ""),
        (("ornament: 30",), False, True, "It has a small fan."),
        (("ornament: 70", "marker: 4"), False, True, "It has a large train."),
        (("ornament: 70", "marker: 1"), True, True, "Males have a large crest."),
        (("preference: 40",), False, True, "It prefers mates with larger ornaments."),
        (("preference: 40",), False, False, ""),
        (
            ("ornament: 70", "preference: 40"),
            True,
            True,
            "Males have a large fan, and females prefer males with larger ornaments.",
        ),
    ],
)
def test_courtship_is_described(lines, has_sexes, has_choice, expected):
    assert courtship_of(words(*lines), has_sexes, has_choice) == expected


def test_an_ornament_takes_no_other_adjective_s_place():
    assert sentence_of(words("ornament: 100", "fur: 80")) == "A shaggy grazer."


@pytest.mark.parametrize(("genetics", "sex"), [("diploid", ""), ("two sexes", "male")])
def test_a_card_says_whose_ornament_it_compares(genetics, sex):
    timeline = world(genetics=genetics)
    for genome in ("ornament: 10", "ornament: 70\nmarker: ffffffffffff"):
        timeline.edit(Release(f"{genome}\nalways -> rest", 10, (150, 150)))
    run = timeline.simulation
    run.state.species[1].parent = 0
    [change] = run.world.species_card(run.state, run.params, 1).genes
    assert (change.gene, change.sex) == ("ornament", sex)
