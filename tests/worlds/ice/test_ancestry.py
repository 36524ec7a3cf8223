from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sandbox.kit.edits import Rewrite, SetParams
from sandbox.storage.document import Document
from sandbox.storage.savefile import save
from sandbox.storage.sources import open_source
from sandbox.worlds.ice.ancestry import Change, ancestors_of
from sandbox.worlds.ice.genome import Gene, genes_of
from sandbox.worlds.ice.trace import scoring_hops

from .support import IRREDUCIBLE, PLAIN, played, view_of

# Few different genes, so that many repeat.
genomes = st.lists(st.builds(Gene, *[st.integers(0, 1)] * 3), max_size=12).map(tuple)


def line_of(timeline, board, step, most=500):
    return ancestors_of(board, step, timeline.run_log.lineage.ancestry(board.id, most))


@pytest.mark.parametrize(
    ("after", "words"),
    [
        (PLAIN, "no gene changes"),
        ("5\n0\nR", "loses L at column 4, row 0"),
        ("425\n030\nLAR", "gains A at column 2, row 3"),
        ("45\n01\nLR", "R at column 5, row 0 becomes R at column 5, row 1"),
        ("5123\n0111\nRSSS", "loses L at column 4, row 0; gains 3 genes"),
    ],
)
def test_a_change_in_words(after, words):
    assert str(Change.between(genes_of(PLAIN), genes_of(after))) == words


@given(genomes, genomes)
def test_a_change_accounts_for_every_gene(before, after):
    change = Change.between(before, after)
    kept = [source for source in change.sources if source is not None]
    assert len(change.sources) == len(after)
    assert kept == sorted(kept)
    assert sorted(kept + change.lost) == list(range(len(before)))


@given(genomes.filter(len), st.data())
def test_a_deletion_reads_as_one_gene(before, data):
    site = data.draw(st.integers(0, len(before) - 1))
    change = Change.between(before, before[:site] + before[site + 1 :])
    assert [before[index] for index in change.lost] == [before[site]]
    assert not change.fresh


def test_only_the_way_to_the_exit_is_a_scoring_route():
    ends = {hop.end for hop in scoring_hops(genes_of("45\n00\nSR"))}
    assert ends == {(4, 0), *((5, row) for row in range(11))}


def test_the_first_irreducible_board_descends_from_a_founder_even_after_a_save(tmp_path):
    timeline = played("ice", 1, 2_000)
    find = view_of(timeline).first_irreducible
    line = line_of(timeline, find.board, find.step)
    assert (line[0].step, line[0].board.ball, line[0].description) == (
        0,
        15,
        "A founder of the run.",
    )
    assert line[-1].board == find.board
    assert len(line[-1].essential) == len(find.board.genes)
    assert all(a.board.genes == b.change.before for a, b in pairwise(line))
    save(Document(timeline), tmp_path / "ice.json")
    assert line_of(open_source(tmp_path / "ice.json"), find.board, find.step) == line


def test_each_ancestor_is_judged_with_the_ball_that_it_was_born_to():
    timeline = played("ice", 1, 100)
    line = line_of(timeline, view_of(timeline).boards[-1], 100)
    assert len({each.board.ball for each in line}) > 2
    for ancestor in line[1:-1]:
        timeline.seek(ancestor.step - 1)
        assert ancestor.board.ball == view_of(timeline).ball


def test_a_line_tells_of_an_edit_and_of_a_later_ball():
    timeline = open_source("ice", 1)
    timeline.edit(Rewrite(1, IRREDUCIBLE), SetParams({"ball": 12}))
    (board,) = (each for each in view_of(timeline).boards if each.id == 21)
    _, edited, now = line_of(timeline, board, 0)
    assert edited.description.startswith("Edited by hand: ")
    assert (edited.board.fitness, now.board.fitness) == (9, 6)
    assert now.description == "The same board. The ball has gone from 15 to 12."


def test_a_gap_in_the_line_is_named():
    timeline = played("ice", 1, 100)
    line = line_of(timeline, view_of(timeline).boards[-1], 100, most=5)
    assert line[1].description.startswith("Over several births")
