"""Small trees of lettered species."""

import pytest

from sandbox.errors import SandboxError
from sandbox.lessons.cladograms import (
    joined,
    nearest_first,
    nearest_to,
    read_forest,
    text_of,
    whole_tree,
)


def distances(**pairs):
    return {key: gap for (a, b), gap in pairs.items() for key in ((a, b), (b, a))}


def test_a_tree_has_one_text_however_it_was_built():
    forest = joined(joined(tuple("ABCD"), "D", "B"), "C", "A")
    assert text_of(*forest) == "(A, C), (B, D)"
    assert read_forest("(D,B), (C,A)", "ABCD") == forest
    assert text_of(whole_tree("((D, B), (C, A))")) == "((A, C), (B, D))"


@pytest.mark.parametrize(
    "text", ["", ")", "(A, A), B, C", "(A, X), B, C", "(A, B)", "(A, B), (A, C)", "<b>", "(" * 2000]
)
def test_text_that_is_no_tree_of_the_letters_joins_none(text):
    assert read_forest(text, "ABC") == ("A", "B", "C")


@pytest.mark.parametrize("text", ["", "(A, B), C", "a guess"])
def test_an_unfinished_tree_is_refused(text):
    with pytest.raises(SandboxError, match="Join all"):
        whole_tree(text)


def test_the_nearest_are_joined_first():
    gaps = distances(AB=9, AC=2, AD=9, BC=8, BD=4, CD=10)
    assert [*map(text_of, nearest_first("ABCD", gaps))] == ["((A, C), (B, D))"]
    assert nearest_to("B", gaps) == ["D"]


def test_a_tie_or_another_way_to_measure_a_group_gives_another_tree():
    tied = distances(AB=3, AC=3, BC=5)
    assert {*map(text_of, nearest_first("ABC", tied))} == {"((A, B), C)", "((A, C), B)"}
    assert nearest_to("A", tied) == ["B", "C"]
    uneven = distances(AB=1, AC=2, BC=8, CD=4, AD=9, BD=9)
    trees = {*map(text_of, nearest_first("ABCD", uneven))}
    assert trees == {"((A, B), (C, D))", "(((A, B), C), D)"}
