"""The Houses scene, driven through a session."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QLabel

from sandbox.storage.document import Document
from sandbox.storage.sources import open_source
from sandbox.ui.common.drag_data import DragData
from sandbox.ui.session.session import Session
from sandbox.ui.view.scene import scene_for
from sandbox.ui.worlds.houses import optimum, tiles
from sandbox.ui.worlds.houses.board import scaled_into
from sandbox.ui.worlds.houses.town import tiles_of
from sandbox.worlds.houses.genome import read_roads, write_roads
from sandbox.worlds.houses.params import Puzzle
from sandbox.worlds.houses.streets import survey, to_layout
from tests.support.window import until
from tests.worlds.houses.support import BEST_8_BY_8, preview_step

PLAIN = Qt.KeyboardModifier.NoModifier
COMB = [((1, 4), (6, 4)), ((6, 3), (6, 1)), ((5, 1), (0, 1)), ((6, 5), (6, 7)), ((5, 7), (0, 7))]


@pytest.fixture
def stage(qapp):
    """Opens a run, and gives a scene that follows it."""
    desks = []

    def opened(**params):
        desks.append(session := Session())
        session.open(lambda: Document(open_source("houses", 1, params)))
        scene = scene_for(session)
        session.frame_changed.connect(scene.show_frame)
        return scene

    yield opened
    for session in desks:
        session.close()


def middle(board, x, y):
    return scaled_into(QRectF(x, y, 1, 1), board.town, board.land).center()


def stroke(scene, start, end):
    scene.press(middle(scene.own_board, *start), PLAIN).release(middle(scene.own_board, *end))


def advance(scene, steps):
    scene.session.ask(lambda timeline: list(timeline.play(steps)))
    scene.session.refresh()


def rendered(scene):
    image = QImage(scene.sceneRect().size().toSize(), QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        scene.render(painter)
    return image


def errors(scene):
    heard = []
    scene.session.error_reported.connect(heard.append)
    return heard


def test_roads_join_up_and_houses_face_their_street():
    town = survey(to_layout(read_roads("HHHR\nRRHR\nHRHH")), Puzzle(4, 3, 0, 1, False))
    chosen, (north, east, south, west) = tiles_of(town), (1, 2, 4, 8)
    assert chosen[1, 0] == tiles.STREET + west + east
    assert chosen[1, 1] == tiles.STREET + west + south
    assert chosen[1, 3] == tiles.CUT_OFF_ROAD + north
    assert tiles.WAYS[(chosen[1, 2] - tiles.HOME) % len(tiles.WAYS)] == (-1, 0)
    assert chosen[0, 2] >= tiles.CUT_OFF_HOUSE


def test_only_houses_that_count_are_in_colour(stage):
    scene = stage()
    image, town = rendered(scene), scene.board.town
    assert (~town.roads & ~town.reached).any()
    for y, x in np.argwhere(~town.roads).tolist():
        roof = QColor(image.pixel((middle(scene.board, x, y) + QPointF(0, 5)).toPoint()))
        assert (roof.hsvSaturationF() > 0.25) == town.reached[y, x]


def test_a_card_puts_its_layout_on_the_board_until_it_is_gone(stage):
    scene = stage()
    pool = scene.session.frame.view.pool
    worst = pool.ranking[-1]
    draggable = scene.press(scene.position_of(pool.ids[worst]), PLAIN)
    scene.session.selection.select(draggable.id)
    assert (scene.board.town.fitness, scene.board.note) == (pool.fitness[worst], "Rank 100 of 100")
    advance(scene, 1)
    assert scene.board.title == "Best so far"
    assert scene.board.town.fitness == scene.session.frame.metrics["best"]


def test_a_town_by_hand_is_scored_live_and_leaves_the_run_alone(stage):
    scene = stage()
    scene.building.trigger()
    assert scene.own_board.town.fitness == 3
    for start, end in COMB:
        stroke(scene, start, end)
    assert write_roads(scene.own_board.town.roads) == BEST_8_BY_8
    assert scene.guides == {"Proven optimum": 38, "Your town": 38}
    assert not scene.session.frame.undo
    stroke(scene, (1, 4), (1, 4))
    assert scene.own_board.town.fitness == 3
    scene.by_hand["Take back"].trigger()
    assert scene.own_board.town.fitness == 38


def test_a_fast_stroke_joins_up_and_escape_takes_it_back(stage):
    scene = stage()
    scene.building.trigger()
    drag = scene.press(middle(scene.own_board, 0, 4), PLAIN)
    drag.move(QPointF(5_000, -5_000))
    assert scene.draft.town.streets[0, 7]
    drag.cancel()
    assert scene.draft.town.roads.sum() == 1


def test_a_town_by_hand_joins_the_population(stage):
    scene = stage()
    scene.building.trigger()
    scene.drop(DragData("houses", genome=BEST_8_BY_8), scene.own_board.land.center())
    assert scene.session.frame.metrics["best"] < 38
    scene.by_hand["Add to the population"].trigger()
    assert scene.session.frame.metrics["best"] == 38
    assert (scene.session.selection.id, scene.board.note) == (101, "Rank 1 of 100")


def test_a_card_or_the_best_so_far_can_be_dragged_onto_the_users_board(stage):
    scene = stage(patience=1)
    scene.building.trigger()
    while (pool := scene.session.frame.view.pool).find(pool.total("record_id")) is not None:
        advance(scene, 1)
    for at, layout in (
        (scene.position_of(pool.ids[7]), pool.layouts[7]),
        (scene.board.land.center(), pool.champion),
    ):
        scene.drop(DragData("houses", id=scene.press(at, PLAIN).id), scene.own_board.land.center())
        assert (to_layout(scene.draft.town.roads) == layout).all()


def test_a_layout_of_another_size_is_refused_on_either_board(stage):
    scene = stage()
    scene.building.trigger()
    heard = errors(scene)
    for board in (scene.board, scene.own_board):
        scene.drop(DragData("houses", genome="RH\nHH"), board.land.center())
    assert heard == ["the layout is 2 × 2, but this town is 8 × 8"] * 2


def test_the_user_can_win_a_race(stage):
    scene = stage()
    advance(scene, 500)
    scene.race()
    assert scene.session.frame.step == 0 and scene.session.playing
    advance(scene, 3)
    for start, end in COMB:
        stroke(scene, start, end)
    advance(scene, 997)
    assert scene.own_board.note.startswith("You won in generation 3, 38 to ")


def test_the_ga_can_win_a_race(stage):
    scene = stage(width=4, height=4)
    scene.race()
    advance(scene, 50)
    assert scene.own_board.note.startswith("The GA won")
    assert scene.own_board.note.endswith("9 to 3")


def test_copying_a_perfect_town_wins_no_race(stage):
    scene = stage()
    scene.race()
    scene.revealing.trigger()
    scene.by_hand["Copy the board"].trigger()
    assert scene.draft.town.fitness == 38
    assert scene.own_board.note.endswith("ahead of the GA")


def test_the_users_town_outlasts_a_run(stage):
    scene = stage()
    scene.building.trigger()
    stroke(scene, (1, 4), (6, 4))
    scene.session.open(lambda: Document(open_source("houses", 2, {})))
    assert scene_for(scene.session).own_board.town.fitness == 15


def test_the_users_town_outlasts_the_app(stage):
    scene = stage()
    scene.building.trigger()
    stroke(scene, (1, 4), (6, 4))
    another = stage()
    assert another.draft is not scene.draft
    assert another.own_board.town.fitness == 15


def test_the_entry_moves_along_the_border_only(stage):
    scene = stage(width=5, height=5)
    heard, (tool,) = errors(scene), scene.tools()
    tool.press(middle(scene.board, 2, 2), PLAIN)
    assert "not on the border" in heard[0] and scene.guides == {"Proven optimum": 14}
    tool.press(middle(scene.board, 1, 0), PLAIN)
    puzzle = scene.session.frame.params.puzzle
    assert (puzzle.entry_x, puzzle.entry_y) == (1, 0)
    assert scene.optimum_solver.town.puzzle == scene.draft.town.puzzle == puzzle


def test_the_optimum_is_proven_off_the_windows_thread(stage, qtbot, monkeypatch):
    threads, solve = [], optimum.solve
    scene = stage()
    monkeypatch.setattr(
        optimum, "solve", lambda *given: threads.append(threading.current_thread()) or solve(*given)
    )
    scene.session.start()
    scene.optimum_solver.set_puzzle(Puzzle(6, 6, 0, 3, True))
    assert scene.optimum_solver.town is None
    until(lambda: scene.guides == {"Proven optimum": 25})
    assert threads and threading.main_thread() not in threads


@pytest.mark.parametrize(("width", "height"), [(1, 1), (64, 1), (1, 64), (64, 64)])
def test_the_extreme_sizes_are_drawn(stage, width, height):
    scene = stage(width=width, height=height, population=4)
    scene.building.trigger()
    assert (
        rendered(scene).pixel(middle(scene.board, 0, height // 2).toPoint())
        != QColor("white").rgb()
    )
    panel = scene.panel()
    texts = " ".join(each.text() for each in panel.findChildren(QLabel))
    assert ("can be proven only" in texts) == (width == height == 64)


@pytest.mark.parametrize("patience", [1, 100])
def test_a_generation_is_acted_out_and_ends_as_the_real_one_does(stage, patience):
    scene, previews = stage(patience=patience), []
    scene.drop(DragData("houses", genome=BEST_8_BY_8), QPointF())
    advance(scene, 1)
    scene.session.ask(lambda timeline: preview_step(timeline.simulation), previews.append)
    clips = []
    for clip in scene.animate_step(previews[0]):
        clip.draw(0.5)
        rendered(scene)
        clip.draw(1)
        clips.append(clip)
    assert tuple(dict.fromkeys(clip.stage for clip in clips)) == scene.stages
    assert ("restarts" in clips[0].caption) == (patience == 1)
    ids = previews[0].after.ids.tolist()
    acted = [scene.position_of(id) for id in ids]
    advance(scene, 1)
    assert None not in acted and acted == [scene.position_of(id) for id in ids]


def test_acting_that_is_cut_short_leaves_nothing_behind(stage):
    scene, previews = stage(), []
    before = rendered(scene)
    scene.session.ask(lambda timeline: preview_step(timeline.simulation), previews.append)
    clips = scene.animate_step(previews[0])
    next(clip for clip in clips if "pasted" in clip.caption).draw(0.5)
    assert rendered(scene) != before
    clips.close()
    scene.session.refresh()
    assert rendered(scene) == before


def test_a_demonstration_counts_up_from_the_entry(stage):
    scene, counts = stage(), []
    clip = next(scene.demonstrate(BEST_8_BY_8))
    for share in (0, 0.5, 1):
        clip.draw(share)
        counts.append(scene.board.town.fitness)
    assert 2 == counts[0] < counts[1] < counts[2] == 38


def test_the_genome_view_shows_letters_and_the_cost_of_each_flip(stage):
    scene = stage()
    view = scene.genome_view()
    scene.drop(DragData("houses", genome=BEST_8_BY_8), QPointF())
    scene.session.ask(
        lambda timeline: timeline.world.inspect(
            timeline.simulation.state, timeline.simulation.params, 101
        ),
        view.show_inspection,
    )
    assert "\n".join("".join(text for text, _ in row) for row in view.letters.rows) == BEST_8_BY_8
    assert [text for text, _ in view.flips.rows[4][:2]] == ["", "−35"]
