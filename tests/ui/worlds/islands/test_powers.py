import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtTest import QTest

from sandbox.ui.session.speed import Speed
from sandbox.ui.worlds.islands.palette import Palette
from sandbox.ui.worlds.islands.powers import BRISK, POWERS
from sandbox.ui.worlds.islands.sights import VEIL_TURNS
from sandbox.worlds.islands.editing.edits import Meteor, Volcano
from sandbox.worlds.islands.model.upheavals import ERUPTION, WINTER
from tests.support.runs import play
from tests.support.window import asked, digest, until

from .test_scene import opened, pixels

ISLANDS = {"map": "two islands", "width": 1600, "height": 1200, "founders": 40}
LESSON = """
world = "islands"
params = {{ map = "plain", width = 640, height = 480 }}
[lesson]
{locks}
[[lesson.steps]]
title = "Look"
"""


def pixel_of(window, x, y):
    return window.world_pane.canvas.mapFromScene(QPointF(x, y))


def journal(session):
    return asked(session, lambda run: list(run.journal))


@pytest.mark.parametrize("power", POWERS, ids=lambda power: power.title)
def test_each_power_is_one_gesture_and_one_undo(window, show, power):
    session = show("islands", **ISLANDS)
    session.set_speed(Speed(10))
    before, canvas = digest(session), window.world_pane.canvas.viewport()
    creatures = window.scene.view.creatures
    x, y = float(creatures.x[0]), float(creatures.y[0])
    elsewhere = max(window.scene.view.geography.islands, key=lambda it: abs(it.x - x))
    window.findChild(Palette).powers[power.title].click()
    if not power.change:
        QTest.mousePress(canvas, Qt.MouseButton.LeftButton, pos=pixel_of(window, x, y))
        to = pixel_of(window, elsewhere.x, elsewhere.y)
        QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton, pos=to)
    until(lambda: session.frame.undo or window.errors)
    asked(session)  # the window reacts to an edit after its frame has come
    assert window.errors == []
    assert session.frame.undo.startswith(power.title)
    assert session.playing == (power.title != "Castaways")
    assert window.controls.tools.checkedAction().text() == "Pointer"
    assert digest(session) != before
    window.controls.undo.trigger()
    assert digest(session) == before
    until(lambda: (session.speed, session.awaited) == (Speed(10), ""))


def test_a_meteor_can_be_sent_from_the_keyboard(window, show):
    session = show("islands", **ISLANDS)
    window.activateWindow()
    until(window.isActiveWindow)
    QTest.keyClick(window, Qt.Key.Key_P)
    until(window.findChild(Palette).powers["Meteor"].hasFocus)
    for key in (Qt.Key.Key_Return, Qt.Key.Key_Return, Qt.Key.Key_Left, Qt.Key.Key_Return):
        QTest.keyClick(window.focusWidget(), key)
    assert [str(each) for each in journal(session)] == ["Meteor"]


def test_the_run_speeds_up_after_the_blast_unless_the_user_chose_a_speed(window, show):
    session = show("islands", **ISLANDS)
    [meteor] = (tool for tool in window.scene.tools() if tool.title == "Meteor")
    for chosen, expected in ((None, BRISK), (Speed(10), Speed(10))):
        session.pause()
        meteor.press(QPointF(9, 9), Qt.KeyboardModifier.NoModifier).release(QPointF(9, 9))
        until(lambda: session.playing)
        assert session.speed == Speed(30)
        if chosen:
            session.set_speed(chosen)
        asked(session, lambda run: play(run, VEIL_TURNS))
        window.scene.show_frame(session.frame)
        assert session.speed == expected


def test_a_power_plays_to_its_aftermath_and_gives_the_speed_back(window, show):
    session = show("islands", **ISLANDS, year_length=100)
    session.set_speed(Speed(10))
    [volcano] = (tool for tool in window.scene.tools() if tool.title == "Volcano")
    volcano.press(QPointF(9, 9), Qt.KeyboardModifier.NoModifier).release(QPointF(9, 9))
    until(lambda: session.playing)
    session.set_speed(BRISK)
    until(lambda: "A year after “Volcano”" in window.world_pane.notice.text.text())
    until(lambda: session.speed == Speed(10))
    assert (session.playing, session.frame.step) == (False, 100)


def test_the_palette_and_the_toolbar_fit_a_laptop_s_screen(window, show):
    show("islands", **ISLANDS)
    window.resize(1366, 768)
    window.scene.palette_requested.emit()
    palette = window.findChild(Palette)
    until(palette.isVisible)
    assert palette.minimumSizeHint().width() <= palette.parentWidget().width()
    assert window.controls.sizeHint().width() + 100 <= 1366  # with room for a later date


def test_the_drought_s_button_brings_the_rain_back(window, show):
    session = show("islands", **ISLANDS, rain=0.3)
    button = window.findChild(Palette).powers["Drought"]
    assert button.text() == "Rains"
    button.click()
    assert journal(session)[0].edits[0].values == {"rain": 1}
    until(lambda: button.text() == "Drought")


@pytest.mark.parametrize(
    ("locks", "allowed"),
    [
        ("locked = true", set()),
        ("locked = true\ntools = true", {"Meteor", "Volcano", "Castaways"}),
        ('locked = ["warmth", "sea_level"]', {"Meteor", "Volcano", "Castaways", "Drought"}),
    ],
)
def test_a_lesson_s_locks_hold(window, show, tmp_path, locks, allowed):
    (path := tmp_path / "lesson.toml").write_text(LESSON.format(locks=locks))
    session = show(path)
    buttons = window.findChild(Palette).powers
    assert {title for title, button in buttons.items() if button.isEnabled()} == allowed
    [meteor] = (tool for tool in window.scene.tools() if tool.title == "Meteor")
    meteor.press(QPointF(9, 9), Qt.KeyboardModifier.NoModifier).release(QPointF(9, 9))
    window.scene.powers.use(next(power for power in POWERS if power.title == "Flood"))
    assert len(journal(session)) == ("Meteor" in allowed) == 2 - len(window.errors)


def picture_after(session, scene, turns, area):
    session.ask(lambda run: play(run, turns))
    session.refresh()
    return pixels(scene, area)


def is_fire(picture):
    red, _, blue = np.moveaxis(picture, -1, 0)
    return (red > 220) & (red - blue > 130)


@pytest.mark.usefixtures("qapp")
def test_a_meteor_burns_and_then_darkens_the_land_until_its_winter_ends():
    session, scene = opened()
    near, far = QRectF(0, 0, 500, 500), QRectF(800, 500, 100, 100)
    clear = pixels(scene, far)
    session.edit(Meteor((100, 100)))
    assert is_fire(picture_after(session, scene, 20, near)).any()
    assert not is_fire(picture_after(session, scene, 300, near)).any()
    assert pixels(scene, far).mean() < 0.85 * clear.mean()
    assert "Dust" in scene.headline(session.frame)
    assert (picture_after(session, scene, WINTER, far) == clear).all()


@pytest.mark.usefixtures("qapp")
def test_a_volcano_glows_only_while_it_erupts():
    session, scene = opened(Volcano((400, 300)))
    assert is_fire(picture_after(session, scene, ERUPTION // 2, scene.sceneRect())).any()
    assert not is_fire(picture_after(session, scene, 2 * ERUPTION, scene.sceneRect())).any()
