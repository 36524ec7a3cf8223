"""What the field guide says of a species' ornament and preference."""

import pytest

from sandbox.worlds.islands.observe.sentences import courtship_of, sentence_of
from sandbox.worlds.islands.species.sketch import Sketch


def sketch(*lines):
    return Sketch(0, 20, "\n".join((*lines, "always -> rest")), (), (1, 0, 0), (), (), 0, 0)


@pytest.mark.parametrize(
    ("lines", "has_sexes", "has_choice", "expected"),
    [
        ((), False, True, ""),
        (("ornament: 30",), False, True, "It has a small fan."),
        (("ornament: 70", "marker: ccc"), False, True, "It has a large train."),
        (("ornament: 70", "marker: 333"), True, True, "Males have a large crest."),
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
    assert courtship_of(sketch(*lines), has_sexes, has_choice) == expected


def test_an_ornament_takes_no_other_adjective_s_place():
    assert sentence_of(sketch("ornament: 100", "fur: 80"), (9, 9)) == "A shaggy grazer."
