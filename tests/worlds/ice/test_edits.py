import msgspec
import pytest

from sandbox.errors import SandboxError
from sandbox.kit.edits import Release, Remove, Rewrite
from sandbox.storage.document import Document
from sandbox.storage.savefile import save
from sandbox.storage.sources import open_source
from sandbox.worlds.ice.edits import Reset
from sandbox.worlds.ice.genome import FORM
from sandbox.worlds.ice.saved import SavedBoard, SavedFind
from sandbox.worlds.ice.world import WORLD

from .support import DEAD, IRREDUCIBLE, PLAIN, Game, played, view_of


def ids_of(game):
    return [board.id for board in game.view.boards]


def test_a_release_takes_the_place_of_the_worst():
    game = Game(DEAD, DEAD, *[PLAIN] * 18)
    report = game.apply(Release(IRREDUCIBLE, count=2))
    assert report.deaths["id"].tolist() == [1, 2]
    assert ids_of(game)[-2:] == report.births["id"].tolist() == [21, 22]
    assert game.metrics["irreducible"] == 2


def test_a_rewritten_board_goes_on_as_its_own_child():
    game = Game(*[PLAIN] * 20)
    report = game.apply(Rewrite(3, DEAD))
    assert report.births[["id", "parent"]].tolist() == [(21, 3)]
    assert ids_of(game) == [1, 2, *range(4, 22)]
    assert report.last_record(3).genome == PLAIN


def test_removed_boards_are_replaced_by_the_next_births():
    game = Game(*[PLAIN] * 20)
    game.apply(Remove(tuple(range(2, 21))))
    assert (ids_of(game), game.metrics["mean"]) == ([1], 13)
    with pytest.raises(SandboxError, match="at least one board must stay"):
        game.apply(Remove((1,)))
    assert not len(game.apply(Release(DEAD)).deaths)
    assert game.advance().births["parent"].tolist() == [1] * 19


def test_a_new_ball_scores_everyone_again_and_other_changes_leave_it_alone():
    game = Game(*[PLAIN] * 20)
    game.set(ball=100)
    assert game.metrics["mean"] == 98
    game.advance(5)
    game.set(crossover_rate=0)
    assert game.view.ball == 95


def test_a_reset_begins_again():
    game = Game()
    game.advance(1_000)
    old = ids_of(game)
    report = game.apply(Reset())
    assert report.deaths["id"].tolist() == old
    assert min(ids_of(game)) > max(old)
    assert (game.view.ball, game.metrics["irreducible"]) == (15, 0)
    assert game.view.first_irreducible is None
    assert game.view.best_ever.board == game.view.boards[0]


def test_the_last_record_has_the_ball_that_it_last_played_with():
    stepwise, at_once = Game(), Game()
    last_seen = {}
    for _ in range(30):
        last_seen |= {board.id: board for board in stepwise.view.boards}
        stepwise.advance()
    report = at_once.advance(30)
    assert at_once.view.ball < 15
    for id in report.deaths["id"].tolist():
        assert report.last_record(id).detail == last_seen[id]


def test_a_setup_brings_back_the_boards_and_the_ball():
    game = Game()
    game.advance(50)
    setup = WORLD.setup(game.state, game.params)
    again = Game(setup.layout, seed=2, **setup.params)
    assert [(board.genome, board.fitness) for board in again.view.boards] == [
        (board.genome, board.fitness) for board in game.view.boards
    ]


def test_a_bad_layout_names_its_board():
    with pytest.raises(SandboxError, match=r"board 2 of the layout: .*unknown box"):
        Game(PLAIN, "4\n0\nX")
    with pytest.raises(SandboxError, match="21 boards"):
        Game(*[PLAIN] * 21)


def test_the_finds_survive_a_save(tmp_path):
    timeline = played("ice", 1, 2_000)
    save(Document(timeline), tmp_path / "ice.json")
    before, after = view_of(timeline), view_of(open_source(tmp_path / "ice.json"))
    assert before.first_irreducible.board.id not in [board.id for board in before.boards]
    assert after == before


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"next_id": 5}, "next_id"),
        ({"best_ever": SavedFind(10**6, PLAIN, 0, 5)}, "next_id must be above"),
        ({"best_ever": SavedFind(1, PLAIN, 10**6, 5)}, "best_ever is later than"),
        ({"irreducible": 1}, "first_irreducible"),
        ({"boards": [SavedBoard(1, PLAIN)] * 2}, "same id"),
        ({"boards": [SavedBoard(1, PLAIN)] * 21}, "21 in a population of 20"),
        ({"boards": [SavedBoard(7, "4\n0\nX")]}, "board 7: line 3"),
    ],
)
def test_a_save_that_cannot_run_is_refused(changes, message):
    game = Game()
    with pytest.raises(SandboxError, match=message):
        WORLD.load(msgspec.structs.replace(WORLD.dump(game.state), **changes), game.params, 0)


def test_the_inspector_says_why_a_board_is_not_irreducible():
    game = Game(IRREDUCIBLE, PLAIN, DEAD, "445\n011\nALR")
    inspections = [WORLD.inspect(game.state, game.params, id) for id in (1, 2, 3, 4)]
    assert [each.facts["Irreducible"] for each in inspections] == [
        "yes",
        "no: it has fewer than 5 genes",
        "no: it is dead",
        "no: 1 of its 3 genes can be spared",
    ]
    assert FORM.parse(inspections[0].genome) == inspections[0].detail.genome
