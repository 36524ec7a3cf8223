import pytest
from hypothesis import given
from hypothesis import strategies as st

from sandbox.analysis.genomes.genome_diff import changed_spans, changes, paired, summary
from sandbox.catalog import load_world

PARTS = st.lists(st.sampled_from("abc"), max_size=12)


@given(PARTS, PARTS)
def test_a_diff_holds_both_genomes_in_order(old, new):
    pairs = paired(old, new)
    assert [pair.old for pair in pairs if pair.old] == old
    assert [pair.new for pair in pairs if pair.new] == new


@pytest.mark.parametrize(
    ("world", "old", "new", "expected"),
    [
        ("biots", "hot -> run\ncold -> lay", "pain -> jump\nhot -> run\ncold -> lay", [("+", 2)]),
        ("houses", "RH\nHH\nRH\nHH", "RH\nRH\nRH\nHH", [("−", 2), ("+", 2)]),
        ("ice", "451\n000\nLRA", "41\n00\nLA", [("−", 2)]),
        ("orbiters", "1 2 3", "1 2 3", []),
    ],
)
def test_a_change_is_told_at_its_place(world, old, new, expected):
    form = load_world(world).genome
    lines = changes(form, form.parse(old), form.parse(new))
    assert [(line.sign, line.place) for line in lines] == expected


def test_the_changed_words_or_letters_are_picked_out():
    assert changed_spans("see fox ahead -> run", "see emu ahead -> run") == [(4, 7)]
    assert changed_spans("NESW", "NNSE") == [(1, 2), (3, 4)]


def test_the_summary_counts_each_kind_of_change():
    assert summary(paired("abcd", "xbcde")) == "Parts: 1 changed, 1 added, 3 the same."
    assert summary(paired("ab", "ab")) == "The two are the same."
