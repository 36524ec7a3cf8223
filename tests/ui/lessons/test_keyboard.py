"""Every lesson can be taken from the keyboard alone, and at any size of text."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QPlainTextEdit, QRadioButton

from sandbox.storage import savefile
from sandbox.storage.scenario import scenarios
from sandbox.ui.common import theme
from sandbox.ui.common.dialogs import settings
from sandbox.ui.plots.chart import Chart
from sandbox.ui.shell import documents
from sandbox.ui.shell.text_size import stored_text_size
from tests.support.access import round_of_tabs, tab_to
from tests.support.lessons import LESSON, lesson_file
from tests.support.window import asked, run_to, until

Key = Qt.Key
LESSONS = [each.name for each in scenarios() if each.steps]


def test_a_lesson_is_taken_and_handed_in(window, show, keys, monkeypatch, tmp_path):
    def go_on():
        tab_to(keys, lambda each: each is panel.next)
        step = keys(Key.Key_Space)
        asked(session)
        assert step.accessibleName() == panel.heading.text()
        return keys(Key.Key_Space)  # a second press only moves on

    monkeypatch.setattr(documents, "choose_save", lambda *_: tmp_path / "mine.json")
    session = show(lesson_file(tmp_path, LESSON.replace("speed = 10", "speed = 3000")))
    panel, player = window.lessons.panel, window.lessons.player
    asked(session)
    assert QApplication.focusWidget().accessibleName() == panel.heading.text()
    assert isinstance(keys(Key.Key_Tab), QRadioButton)
    assert not player.work.answers
    keys(Key.Key_Down)
    assert player.work.answers == {1: "as good"}
    keys(Key.Key_Down)
    tab_to(keys, lambda each: isinstance(each, QLineEdit))
    keys(*"ann b")
    for number in (2, 3):
        assert (go_on(), session.playing) == (panel.go, False)
        keys(Key.Key_Space)
        until(lambda number=number: player.is_done(number) and not session.playing)
    go_on()
    tab_to(keys, lambda each: isinstance(each, QPlainTextEdit))
    keys(*"fitter, n [b]")
    tab_to(keys, lambda each: each is panel.hand_in)
    keys(Key.Key_Return)
    until(lambda: session.path)
    work = savefile.load(session.path).lesson_work
    assert (work.pupil, work.answers) == ("ann b", {1: "worse", 4: "fitter, n [b]"})
    assert session.frame.step == 60


@pytest.mark.parametrize("name", LESSONS)
def test_at_each_step_tab_reaches_every_control_and_comes_round(window, show, keys, name):
    session, panel = show(name), window.lessons.panel
    for number in range(len(window.lessons.player.steps), 0, -1):
        window.lessons.player.go_to(number)
        asked(session)
        assert QApplication.focusWidget().accessibleName() == panel.heading.text()
        stops = round_of_tabs(keys)
        wanted = [panel.go, panel.repeat, panel.next, panel.hand_in, window.plots.timeline]
        wanted += panel.question.controls[:1] if panel.question else []
        assert {each for each in wanted if each.isVisible() and each.isEnabled()} <= {*stops}


def test_whatever_has_the_focus_shows_it(window, show, keys):
    def picture():
        place = control.rect().translated(control.mapTo(window, control.rect().topLeft()))
        return window.grab(place).toImage()

    session = show("islands/selection")
    run_to(session, 20)
    hidden = []
    for _ in round_of_tabs(keys):
        control = keys(Key.Key_Tab)
        focused = picture()
        control.clearFocus()
        if picture() == focused:
            hidden.append(f"{type(control).__name__} {control.accessibleName()}")
        control.setFocus()
    assert hidden == []


def test_the_arrow_keys_read_a_chart(window, show, keys, tmp_path):
    session = show(lesson_file(tmp_path))
    run_to(session, 40)
    chart = window.plots.tabs.currentWidget().findChild(Chart)
    until(lambda: chart.view.drawn)
    asked(session)
    tab_to(keys, lambda each: each is chart.view)
    now = chart.legend.accessibleName()
    keys(Key.Key_Left)
    middle = chart.legend.accessibleName()
    keys(*[Key.Key_Left] * 10)
    earlier = chart.legend.accessibleName()
    keys(Key.Key_Tab)
    assert len({now, middle, earlier}) == 3
    assert chart.legend.accessibleName() == now


def test_the_size_of_text_is_remembered_and_the_projector_gives_it_back(window, show):
    show("islands/selection")
    usual = window.lessons.panel.text.fontMetrics().height()
    normal, large, _ = window.text_size.menu.actions()
    large.trigger()
    assert window.lessons.panel.text.fontMetrics().height() > usual
    window.projector.action.trigger()
    assert (theme.text_scale(), stored_text_size()) == (1.5, 125)
    window.projector.action.trigger()
    assert theme.text_scale() == 1.25
    normal.trigger()
    assert window.lessons.panel.text.fontMetrics().height() == usual


def test_a_window_that_starts_with_the_largest_text_fits_a_small_screen(request, qapp):
    settings().setValue("text_size", 150)
    least = request.getfixturevalue("window").minimumSizeHint()
    scale = theme.text_scale()
    theme.scale_text(1)
    settings().remove("text_size")
    assert (scale, least.width() <= 1366, least.height() <= 700) == (1.5, True, True)


def test_every_lesson_fits_a_small_screen_at_the_largest_size(window, show):
    normal, *_, largest = window.text_size.menu.actions()
    largest.trigger()
    panel, too_big = window.lessons.panel, []
    try:
        for name in LESSONS:
            session = show(name)
            for dock in window.docking.docks:
                dock.setVisible(dock.widget() is window.plots)
            for number in range(1, len(window.lessons.player.steps) + 1):
                window.lessons.player.go_to(number)
                asked(session)
                least, page = window.minimumSizeHint(), panel.heading.parentWidget()
                is_cut = page.minimumSizeHint().width() > page.parentWidget().width()
                texts = (each for each in page.findChildren(QLabel) if each.isVisible())
                QApplication.sendPostedEvents()
                is_cut |= any(each.heightForWidth(each.width()) > each.height() for each in texts)
                if least.width() > 1366 or least.height() > 700 or is_cut:
                    too_big.append((name, number, least, is_cut))
    finally:
        normal.trigger()
    assert too_big == []
