import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sandbox
from sandbox.errors import GenomeError
from sandbox.worlds.ice.genome import FORM, MAX_GENES, SIZE, Gene, genes_of, pack, text_of, without
from sandbox.worlds.ice.params import MAX_BALL
from sandbox.worlds.ice.trace import Balls, Hop, trace
from sandbox.worlds.ice.view import evaluate_genome
from sandbox.worlds.ice.world import WORLD

from .cases import CASES, MOST_BALLS
from .support import IRREDUCIBLE, Game

anywhere, central, kinds = st.integers(0, 9), st.integers(3, 6), st.integers(0, 3)
boards = st.one_of(
    st.lists(st.builds(Gene, anywhere, anywhere, kinds), min_size=30, max_size=150),
    st.lists(st.builds(Gene, central, central, kinds), max_size=25),
).map(tuple)


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_known_boards(case):
    assert sandbox.score("ice", case.genome, ball=case.ball) == {
        "points": case.points,
        "fitness": case.fitness,
        "irreducible": case.irreducible,
    }
    assert trace(genes_of(case.genome), case.ball).points == case.points


@settings(max_examples=200, deadline=None, derandomize=True)
@given(boards, st.integers(-20, 20) | st.integers(-MAX_BALL, MAX_BALL))
def test_the_trace_and_the_fast_scorer_agree(genes, ball):
    evaluation = evaluate_genome(genes, ball)
    assert trace(genes, ball).points == evaluation.points
    assert evaluation.fitness == max(evaluation.points - len(genes), 0)
    assert FORM.parse(text_of(genes)) == pack(genes)


def test_irreducible_means_what_the_traces_of_the_knockouts_say():
    def alive(genes, ball):
        return trace(genes, ball).points > len(genes)

    verdicts = set()
    for seed in range(1, 9):
        game = Game(seed=seed)
        game.advance(1_000)
        for board in game.view.boards:
            genes = board.genes
            spare = any(alive(without(genes, index), board.ball) for index in range(len(genes)))
            expected = alive(genes, board.ball) and len(genes) >= 5 and not spare
            assert board.evaluation.irreducible == expected
            verdicts.add(expected)
    assert verdicts == {True, False}


def test_four_essential_genes_are_too_few():
    evaluation = evaluate_genome(genes_of("4665\n0022\nLRRL"), 15)
    assert evaluation.essential == {0, 1, 2, 3}
    assert not evaluation.irreducible


def test_an_overwritten_gene_makes_a_board_reducible():
    evaluation = evaluate_genome(genes_of("3353444\n4463364\nSSLLSLL"), 15)
    assert evaluation.knockouts[:2] == (9, 9)
    assert not evaluation.irreducible


def test_the_most_balls_move_merged():
    moves = trace(genes_of(MOST_BALLS), 15).moves
    fallen = [balls for move in moves for hop, balls in move.items() if hop.end[1] == SIZE]
    assert sum(balls.number for balls in fallen) == 9**10
    assert max(map(len, moves)) <= 3 * SIZE * SIZE
    assert evaluate_genome(genes_of(MOST_BALLS), MAX_BALL).points == 348_678_440 * MAX_BALL


def test_a_trace_shows_each_hop():
    played = trace(genes_of("44\n01\nAS"), 7)
    eight = Balls(1, 8, 8, 8)
    assert played.moves[:3] == (
        {Hop((4, -1), (4, 0)): Balls(1, 7, 7, 7)},
        {Hop((4, 0), (4, 1)): eight},
        {Hop((4, 1), (3, 1)): eight, Hop((4, 1), (5, 1)): eight},
    )


def test_knockouts_list_the_whole_genome_and_then_each_gene():
    game = Game()
    knockouts = WORLD.knockouts(game.state, game.params, "445\n011\nALR")
    assert [(each.part, each.genome, each.fitness) for each in knockouts] == [
        ("whole genome", "445\n011\nALR", 13),
        ("A at column 4, row 0", "45\n11\nLR", 13),
        ("L at column 4, row 1", "45\n01\nAR", 0),
        ("R at column 5, row 1", "44\n01\nAL", 0),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff353444\r\n463364\r\nsllsll\r\n",
        "# a board\n\n 3 5 3 4 4 4  # columns\n\n4\t6\t3\t3\t6\t4\nS L L S L L\n\n",
        "3,5,3,4,4,4\n,,,,,\n4;6;3;3;6;4\nS, L, L, S, L, L",
    ],
)
def test_a_genome_as_people_type_it(text):
    assert FORM.text(FORM.parse(text)) == IRREDUCIBLE


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("45\n0\nLR", r"line 2: .*unequal length \(columns 2, rows 1, kinds 2\)"),
        ("45\n00\n\nLX", "line 4: unknown box 'X' in gene 2; use S, A, L or R"),
        ("4x\n00\nLR", "line 1: unknown column 'X'"),
        ("45\n0²\nLR", "line 2: unknown row '²'"),
        ("45\n00", "line 2: a genome has three lines"),
        ("45\n00\nLR\nLR\nLR", "line 4: a genome has three lines"),
        ("\n".join(letter * (MAX_GENES + 1) for letter in "45S"), "limited to 400 genes"),
    ],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(GenomeError, match=message):
        FORM.parse(text)
