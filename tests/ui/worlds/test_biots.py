import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtTest import QTest

from sandbox.kit.edits import Release, SetParams
from sandbox.records.groups import Box
from sandbox.storage.document import Document
from sandbox.storage.sources import open_source
from sandbox.ui.common import sprites
from sandbox.ui.common.drag_data import DragData
from sandbox.ui.session.session import Session
from sandbox.ui.view.canvas import Canvas
from sandbox.ui.view.scene import Draggable, scene_for
from sandbox.ui.worlds.biots.seasons import SeasonBlend
from sandbox.ui.worlds.biots.sprite_surface import CROWD, SpriteSurface, stamps
from sandbox.ui.worlds.biots.sprite_table import SPRITE_IDS, SPRITES, sprite_of
from sandbox.worlds.biots.editing.edits import Put, Scatter
from sandbox.worlds.biots.model import kinds
from sandbox.worlds.biots.model.body import TRAIT_NAMES
from sandbox.worlds.biots.model.kinds import FOX, KINDS, ROCK, SPECIES_COLOURS
from sandbox.worlds.biots.observe.view import ASLEEP, BARE, PLAIN, ROTTEN, SHOWN_FROM, UNRIPE
from tests.support.window import asked, drop, until

pytestmark = pytest.mark.usefixtures("qapp")

EMPTY = {"founders": 0, "starting_trees": 0, "drift": False}
WALKER = "species: fox\nalways -> move"
PLAINLY = Qt.KeyboardModifier.NoModifier
AROUND = QRectF(350, 350, 100, 100)  # the place (400, 400)


def opened(*edits, source="biots", **params):
    session = Session()
    session.open(lambda: Document(open_source(source, 1, params)))
    scene = scene_for(session)
    session.frame_changed.connect(scene.show_frame)
    session.error_reported.connect(pytest.fail)
    session.fault_raised.connect(lambda error: pytest.fail(repr(error)))
    if edits:
        session.edit(*edits)
    return session, scene


def creature(genome=WALKER, at=(400, 400)):
    return Put("fox", (at,), genomes=(genome,))


def canvas(width, height, ratio=1):
    picture = QImage(width * ratio, height * ratio, QImage.Format.Format_RGB32)
    picture.setDevicePixelRatio(ratio)
    picture.fill(QColor("#88cc88"))
    return picture


def colours(picture):
    return sprites.pixels_of(picture)[..., 2::-1].astype(int)


def seen(scene, part=AROUND, zoom=1, ratio=1):
    size = (part.size() * zoom).toSize()
    picture = canvas(size.width(), size.height(), ratio)
    with QPainter(picture) as painter:
        scene.render(painter, QRectF(0, 0, size.width(), size.height()), part)
    return colours(picture)


def where(picture, colour):
    """The (x, y) of each pixel of nearly that colour."""
    return np.argwhere(np.abs(picture - QColor(colour).getRgb()[:3]).sum(axis=2) < 40)[:, ::-1]


def places(scene, kind):
    things = scene.view.things
    return np.column_stack([things.x, things.y])[things.kind == kind]


def stroke(scene, title, *points, modifiers=PLAINLY, release=True):
    [tool] = [tool for tool in scene.tools() if tool.title == title]
    drag = tool.press(QPointF(*points[0]), modifiers)
    for point in points[1:]:
        drag.move(QPointF(*point))
    if release:
        drag.release(QPointF(*points[-1]))
    return drag


def inspected(session, id):
    return asked(
        session, lambda run: run.world.inspect(run.simulation.state, run.simulation.params, id)
    )


def undo(session):
    session.travel(lambda timeline, progress: timeline.undo(progress))


# Drawing


@pytest.mark.parametrize("angle", [0, 45, 200])
@pytest.mark.parametrize("scale", [0.5, 1.3])
def test_a_stamp_looks_like_the_sprite_that_qt_draws(angle, scale):
    sprite = sprites.image(replace(sprite_of(FOX), angle=angle), scale)
    side = sprite.width()
    ours, qts = canvas(side, side), canvas(side, side)
    with QPainter(qts) as painter:
        painter.drawImage(0, 0, sprite)
    middle = np.array([side / 2 / scale])
    sprite_id = SPRITE_IDS[FOX, PLAIN, 0, 0]
    SpriteSurface(ours, 0, 0, scale).stamp(
        stamps(sprite_id, middle, middle, angle=math.radians(angle))
    )
    error = np.abs(colours(ours) - colours(qts)).sum()
    assert error < 0.3 * np.abs(colours(canvas(side, side)) - colours(qts)).sum()


def test_a_crowd_looks_as_it_would_drawn_singly_even_over_the_edges():
    rng = np.random.default_rng(1)
    x, y = rng.integers(-20, 420, (2, CROWD)) * 2
    worn = SPRITE_IDS[rng.integers(len(KINDS), size=CROWD), PLAIN, 0, 0]
    crowd = stamps(worn, x, y, angle=rng.integers(-8, 8, CROWD) * math.tau / 8)
    crowd["tint"][::3], crowd["opacity"][::5] = 0xFF2040FF, 0.5
    together, singly = canvas(400, 400), canvas(400, 400)
    SpriteSurface(together, 0, 0, 0.5).stamp(crowd)
    for half in np.array_split(crowd, 2):
        SpriteSurface(singly, 0, 0, 0.5).stamp(half)
    assert np.abs(colours(together) - colours(singly)).mean() < 2
    assert np.abs(colours(together) - colours(canvas(400, 400))).mean() > 20
    assert (sprites.pixels_of(together)[..., sprites.ALPHA] == 255).all()


@pytest.mark.parametrize(
    ("kind", "look", "season", "third", "pose"),
    [
        (FOX, ASLEEP, kinds.SPRING, 0, "sleep"),
        (kinds.APPLE_TREE, PLAIN, kinds.AUTUMN, 2, "autumn3"),
        (kinds.APPLE_TREE, BARE, kinds.SUMMER, 0, "bare"),
        (kinds.CHERRY_TREE, PLAIN, kinds.WINTER, 0, "bare"),
        (kinds.PINE, PLAIN, kinds.WINTER, 0, "snow"),
        (kinds.CHERRY, ROTTEN, kinds.SUMMER, 0, "cherry-rotten"),
        (kinds.FUNGUS, UNRIPE, kinds.SUMMER, 0, "fungus-young"),
        (kinds.LOG, PLAIN, kinds.WINTER, 0, "log-snow"),
    ],
)
def test_things_dress_for_their_state(kind, look, season, third, pose):
    assert SPRITES[SPRITE_IDS[kind, look, season, third]].pose == pose


@pytest.mark.parametrize(("zoom", "ratio"), [(0.05, 1), (0.5, 1), (1, 2), (6, 1)])
def test_a_fox_is_drawn_at_its_place_from_any_distance(zoom, ratio):
    _, scene = opened(creature(), **EMPTY)
    part = QRectF(300, 340, 400, 200) if zoom < 6 else AROUND
    fur = where(seen(scene, part, zoom, ratio), SPECIES_COLOURS["fox"])
    middle = (fur.mean(axis=0) + 0.5) / zoom / ratio + (part.x(), part.y())
    assert math.dist(middle, (400, 400)) < 4 + 1 / zoom


def test_every_costume_can_be_drawn_and_so_can_a_dead_world():
    _, scene = opened(**EMPTY)
    picture, row = canvas(60 * len(SPRITES), 60), np.arange(len(SPRITES))
    SpriteSurface(picture, -30, -30, 1).stamp(stamps(row, 60 * row, 0))
    assert all(np.ptp(cell[..., 0]) for cell in np.hsplit(colours(picture), len(SPRITES)))
    red, green, blue = seen(scene).mean(axis=(0, 1))
    assert green > red > blue
    assert scene.sceneRect().contains(scene.home())
    assert scene.minimap(QSize(144, 108)).size() == QSize(144, 108)
    assert scene.status(scene.session.frame) == "0 biots · 0 trees"


def test_a_biot_glides_while_playing_and_stands_at_its_place_when_paused():
    session, scene = opened(creature(), **EMPTY)
    [id] = scene.view.things.id
    session.set_speed(scene.opening_speed)
    session.play()
    session.step()
    start, end = QPointF(400, 400), QPointF(*places(scene, FOX)[0])
    assert scene.position_of(id) == start != end
    scene.animate(0.05)
    half_way = scene.position_of(id)
    assert math.dist(half_way.toTuple(), ((start + end) / 2).toTuple()) < 2
    assert scene.press(half_way, PLAINLY).id == id
    session.pause()
    assert scene.position_of(id) == end
    assert scene.position_of(id + 1) is None


def test_a_biot_does_not_glide_across_the_field_when_it_wraps():
    session, scene = opened(creature(), width=800, height=800, **EMPTY)
    [id] = scene.view.things.id
    session.play()
    gaps, strides = [], []
    for _ in range(60):
        before = places(scene, FOX)[0]
        session.step()
        scene.animate(0.015)
        strides.append(math.dist(before, places(scene, FOX)[0]))
        gaps.append(math.dist(scene.position_of(id).toTuple(), places(scene, FOX)[0]))
    assert max(strides) > 700 and 0 < max(gaps) < 40


def test_the_ground_fades_from_autumn_to_snow():
    session, scene = opened(season_length=100, **EMPTY)
    blues = []
    for turn in (280, 290, 295, 300):
        while session.frame.step < turn:
            session.step()
        blues.append(seen(scene)[..., 2].mean())
    assert all(later > earlier + 15 for earlier, later in pairwise(blues))
    assert scene.headline(session.frame) == "Winter, year 1"
    assert [(each.first, each.last) for each in scene.shades(50, 150)] == [(0, 100), (100, 200)]
    assert scene.shades(0, 1e9) == []


def test_racing_seasons_do_not_flash():
    view = opened(**EMPTY)[1].view
    season_blend = SeasonBlend(view)
    for frame in range(120):
        season_blend.follow(replace(view, turn=frame * 250, season=frame % 4), 1 / 60)
    assert season_blend.mix[kinds.SUMMER] == pytest.approx(1)


def test_home_is_close_and_where_the_life_is():
    _, scene = opened(Scatter("emu", 30, (1400, 200), 80), Scatter("fox", 5, (200, 900)), **EMPTY)
    assert scene.home().contains(QPointF(1400, 200))
    assert scene.sceneRect().contains(scene.home())
    assert 32 * 800 / scene.home().width() >= 24


def test_each_overlay_and_highlight_changes_the_picture():
    session, scene = opened(creature("always -> split"), **EMPTY)
    session.edit(Put("fox", ((420, 400),), energies=(9000,), genomes=("always -> split",)))
    session.step()
    plain, id = seen(scene), int(scene.view.things.id[0])
    for switch in scene.overlays():
        switch.toggle()
        assert (seen(scene) != plain).any(), switch.text()
        switch.toggle()
        assert (seen(scene) == plain).all(), switch.text()
    session.selection.select_group(Box())
    assert (seen(scene) != plain).any()
    session.selection.select_group(None)
    session.selection.select(id)
    assert len(where(seen(scene), "white")) > len(where(plain, "white")) + 100


@pytest.mark.parametrize(("trait", "least"), SHOWN_FROM.values(), ids=SHOWN_FROM)
def test_a_trait_shows_on_the_field_and_in_the_portrait_from_its_figure_up(trait, least):
    def pictures(value):
        genome = f"{TRAIT_NAMES[trait]}: {value}\n{WALKER}"
        _, scene = opened(creature(genome), **EMPTY)
        portrait = scene.portrait(genome, None, 48, 1).toImage()
        return seen(scene), colours(portrait)

    for less, little, enough in zip(*map(pictures, (least - 2, least - 1, least)), strict=True):
        assert (less == little).all() and (little != enough).any()


def test_a_load_is_drawn_in_its_carriers_mouth_and_nowhere_else():
    apple = Put("apple", ((400, 400),), ages=(40,))
    session, scene = opened(apple, creature("always -> carry apple\nalways -> turn left"), **EMPTY)
    red = "#D8372D"
    for _ in range(3):
        session.step()
        angle = scene.view.things.heading[1] * math.tau / 8
        east, south = where(seen(scene, zoom=2), red).mean(axis=0) / 2 - 50
        assert math.dist((east, south), (17 * math.sin(angle), -17 * math.cos(angle))) < 4


def test_a_climber_is_drawn_smaller_and_higher():
    session, scene = opened(Put("pine", ((400, 400),)), creature("always -> climb"), **EMPTY)
    below = where(seen(scene, zoom=2), SPECIES_COLOURS["fox"])
    session.step()
    above = where(seen(scene, zoom=2), SPECIES_COLOURS["fox"])
    assert len(above) < 0.7 * len(below) and above[:, 1].mean() < below[:, 1].mean() - 12


# The mouse


def test_the_pointer_takes_a_biot_before_a_tree_and_nothing_from_afar():
    session, scene = opened(creature(), Put("pine", ((405, 400),)), **EMPTY)
    draggable = scene.press(QPointF(405, 400), PLAINLY)
    assert isinstance(draggable, Draggable) and not draggable.picture().isNull()
    assert scene.hover(QPointF(405, 400)).startswith(f"Fox {draggable.id}\nenergy 5,000")
    assert scene.press(QPointF(500, 400), PLAINLY) is None
    scene.drop(DragData("biots", draggable.id), QPointF(700.2, 99.8))
    assert places(scene, FOX).tolist() == [[700, 100]]
    scene.drop(DragData("biots", genome=WALKER), QPointF(50, 50))
    assert scene.position_of(session.selection.id) == QPointF(50, 50)
    scene.look(scene.sceneRect(), 0.05, 1)
    assert scene.press(QPointF(700, 100), PLAINLY) is None


@pytest.mark.parametrize("kind", range(len(KINDS)), ids=KINDS)
def test_any_kind_can_be_dropped_painted_and_inspected(kind):
    session, scene = opened(**EMPTY)
    scene.drop(DragData("biots", kind=KINDS[kind]), QPointF(900, 900))
    assert places(scene, kind).tolist() == [[900, 900]]
    id = int(scene.view.things.id[0])
    found = inspected(session, id)
    assert scene.portrait(found.genome, found.detail, 48, 1).width() == 48
    scene.tool_state.kind = kind
    stroke(scene, "Brush", (10, 10), (400, 10), (10, 10))
    painted = places(scene, kind)[1:]
    assert len(painted) >= 8 and painted[:, 1].max() <= 10 + scene.tool_state.radius
    assert min(math.dist(a, b) for n, a in enumerate(painted) for b in painted[:n]) > 10
    undo(session)
    assert len(places(scene, kind)) == 1


def test_the_same_stroke_paints_the_same_places():
    scenes = [opened(**EMPTY)[1] for _ in range(2)]
    for scene in scenes:
        stroke(scene, "Brush", (100, 100), (400, 200))
    first, second = (places(scene, scene.tool_state.kind) for scene in scenes)
    assert len(first) > 1 and np.array_equal(first, second)


def test_a_rectangle_of_rocks_holds_runners_in():
    runner = "species: fox\nalways -> run\nalways -> turn left"
    session, scene = opened(Release(runner, 20, (400, 400)), **EMPTY)
    stroke(scene, "Rectangle", (600, 620), (200, 190))
    for _ in range(80):
        session.step()
        assert (np.abs(places(scene, FOX) - 400) < 220).all()
    assert len(places(scene, FOX)) == 20


def test_a_line_snaps_level_stops_at_the_edge_and_can_be_given_up():
    session, scene = opened(**EMPTY)
    stroke(scene, "Line", (100, 100), (300, 300), release=False).cancel()
    assert not session.frame.undo and not scene.tool_state.pending_edit.places
    stroke(scene, "Line", (1400, 100), (1900, 105))
    x, y = places(scene, ROCK).T
    assert set(y) == {100} and 1590 < x.max() < 1600 and np.diff(x).max() <= 20


def test_the_eraser_removes_what_it_showed_and_can_spare_other_kinds():
    session, scene = opened()
    before = scene.view.things
    drag = stroke(scene, "Eraser", (100, 100), (900, 700), release=False)
    to_erase = scene.tool_state.pending_edit.to_erase
    drag.release(QPointF(900, 700))
    assert len(to_erase) > 5
    assert np.setdiff1d(before.id, scene.view.things.id).tolist() == to_erase.tolist()
    undo(session)
    scene.tool_state.kind, scene.tool_state.only_kind = kinds.PINE, True
    stroke(scene, "Eraser", (100, 100), (900, 700))
    assert set(before.kind[~np.isin(before.id, scene.view.things.id)]) == {kinds.PINE}


def test_many_things_move_and_go_as_one_gesture():
    rocks = Put("rock", ((100, 100), (150, 120), (600, 600), (900, 900)))
    session, scene = opened(rocks, **EMPTY)
    stroke(scene, "Select many", (200, 200), (50, 50))
    stroke(scene, "Select many", (600, 600), modifiers=Qt.KeyboardModifier.ShiftModifier)
    stroke(scene, "Select many", (100, 100), (130, 90))
    assert places(scene, ROCK).tolist() == [[130, 90], [180, 110], [630, 590], [900, 900]]
    undo(session)
    assert places(scene, ROCK).tolist() == [list(place) for place in rocks.places]
    remove = scene.commands()[-1]
    remove.trigger()
    assert places(scene, ROCK).tolist() == [[900, 900]] and not remove.isEnabled()


def test_a_group_dragged_past_the_edge_stops_there_and_keeps_its_shape():
    _, scene = opened(Put("rock", ((100, 100), (150, 120))), **EMPTY)
    stroke(scene, "Select many", (200, 200), (50, 50))
    stroke(scene, "Select many", (100, 100), (-500, 5000))
    assert places(scene, ROCK).tolist() == [[0, 1179], [50, 1199]]


def test_what_is_dropped_past_the_edge_lands_on_the_edge():
    _, scene = opened(Put("rock", ((100, 100),)), **EMPTY)
    scene.drop(DragData("biots", id=1), QPointF(-30, 50))
    scene.drop(DragData("biots", kind="rock"), QPointF(1700, 60))
    scene.drop(DragData("biots", genome=WALKER), QPointF(70, 1199.8))
    assert places(scene, ROCK).tolist() == [[0, 50], [1599, 60]]
    assert places(scene, FOX).tolist() == [[70, 1199]]


# The docks


def test_the_palette_adds_in_view_counts_and_removes(qtbot):
    _, scene = opened(**EMPTY)
    qtbot.addWidget(palette := scene.panel())
    palette.show()
    scene.look(AROUND, 1, 1)
    for button in (palette.buttons[FOX], palette.one, palette.five):
        qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
    assert palette.buttons[FOX].count == 6
    assert all(AROUND.contains(QPointF(*place)) for place in places(scene, FOX))
    qtbot.mouseClick(palette.clear, Qt.MouseButton.LeftButton)
    assert not scene.view.biots and not palette.clear.isEnabled()


def test_the_memome_shows_what_fired_and_why_and_tracks_a_rule(qtbot):
    genome = "always -> split\nhot -> if\npain -> run\nalways -> move\nalways -> end"
    session, scene = opened(creature(genome), creature("always -> relax"), **EMPTY)
    session.step()
    id = int(scene.view.things.id[0])
    qtbot.addWidget(memome := scene.genome_view())
    memome.show_inspection(inspected(session, id))
    memome.show()
    split, _, run, move, _ = memome.rules.rows
    assert [row for row in memome.rules.rows if row.firing] == [move]
    assert (move.share.text(), run.share.text()) == ("100%", "")
    assert move.contentsMargins().left() > split.contentsMargins().left()
    assert "too little energy" in split.why.text() and "false" in run.why.text()
    track, _, _, show_bearers, _ = run.menu().actions()
    track.trigger()
    track.trigger()
    assert session.frame.metrics["pain_run"] == session.frame.metrics["pain_run_2"] == 1
    show_bearers.trigger()
    assert session.selection.highlighted == {id}
    session.play()
    assert not split.why.isVisible()


@pytest.mark.parametrize(
    ("body", "params", "shown"),
    [("", {}, False), ("", {"body_genes": True}, True), ("armour: 40", {}, True)],
)
def test_the_inspector_shows_a_body_that_is_unusual_or_may_become_so(qtbot, body, params, shown):
    session, scene = opened(creature(f"{body}\n{WALKER}"), **EMPTY, **params)
    qtbot.addWidget(memome := scene.genome_view())
    memome.show_inspection(inspected(session, 1))
    memome.show()
    assert memome.body.isVisible() == shown and not memome.immunity.isVisible()
    assert {bar.name: bar.value for bar in memome.body.bars}["armour"] == (40 if body else 0)
    assert not memome.grab().isNull()


def test_one_click_scatters_the_trap(qtbot):
    session, scene = opened(source="biots/trap")
    qtbot.addWidget(palette := scene.panel())
    palette.show()
    spiral = places(scene, ROCK)
    assert scene.home() == scene.sceneRect()
    qtbot.mouseClick(palette.strew, Qt.MouseButton.LeftButton)
    strewn = places(scene, ROCK)
    assert len(strewn) == len(spiral) and (strewn.std(axis=0) > 2 * spiral.std(axis=0)).all()
    undo(session)
    assert np.array_equal(places(scene, ROCK), spiral)


def test_in_the_window_a_click_inspects_a_drop_moves_and_escape_clears(window, show):
    session = show("biots", **EMPTY)
    view = window.findChild(Canvas)
    middle = view.viewport().rect().center()
    drop(view.viewport(), DragData("biots", kind="rock").mime(), QPointF(middle))
    asked(session)
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=middle)
    [id] = session.frame.view.things.id.tolist()
    assert session.selection.id == id
    drop(view.viewport(), DragData("biots", id).mime(), QPointF(40, 40))
    asked(session)
    assert math.dist(view.mapFromScene(view.shown.position_of(id)).toTuple(), (40, 40)) < 2
    session.selection.select_group(Box())
    QTest.keyClick(view, Qt.Key.Key_Escape)
    assert not session.selection.highlighted


def test_the_traits_page_offers_body_genes_once_they_are_on(window, show):
    page, session = window.plots.traits, show("biots", **EMPTY)
    window.plots.tabs.setCurrentWidget(page)
    until(lambda: list(page.gene_buttons) == ["memes"])
    walkers = (creature(f"speed: {speed}\n{WALKER}") for speed in (80, 140))
    session.edit(SetParams({"body_genes": True}), *walkers)
    until(lambda: "speed" in page.gene_buttons)
    page.gene_buttons["speed"].click()
    table = page.history.table()
    assert [table[name][0] for name in ("percentile_10", "mean_speed", "percentile_90")] == [
        80,
        110,
        140,
    ]
