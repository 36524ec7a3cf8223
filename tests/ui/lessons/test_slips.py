"""Slips that must not cost a pupil marks or work, or show a pupil the class's results."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit

from sandbox import SandboxError
from sandbox.lab.folder import check_not_a_record
from sandbox.lessons.runs import control_curves
from sandbox.storage import savefile
from sandbox.ui.common.focus import LinkLabel
from sandbox.ui.common.widgets import column, holding
from sandbox.ui.shell import documents
from sandbox.ui.worlds.islands.palette import Palette
from tests.support.lessons import MARKED
from tests.support.window import asked, run_to, until
from tests.ui.lessons.test_pupils import QUICK, pupil  # noqa: F401


@pytest.fixture
def begin(pupil):  # noqa: F811
    return pupil


@pytest.mark.parametrize("saving", ["hand_in", "save_as"])
@pytest.mark.parametrize("afresh", [True, False])
def test_a_pupil_can_replace_only_their_own_work(begin, window, monkeypatch, saving, afresh):
    def save_over(path):
        monkeypatch.setattr(documents, "choose_save", lambda *_: path)
        getattr(window.documents, saving)()
        ada.settle()

    ada, told = begin(), []
    save_over(lesson := ada.folder / "lesson.json")
    ada.sign("Ada")
    save_over(adas := ada.folder / "ada.json")
    ada.sign("Ada King", "A better answer")
    save_over(adas)
    assert savefile.load(adas).lesson_work.answers[4] == "A better answer"
    before = adas.read_bytes(), lesson.read_bytes()
    if afresh:
        with ada.reopening():
            window.lessons.start_afresh()
    ada.sign("Dan")
    monkeypatch.setattr(documents, "ask", lambda _, question, *__: told.append(question))
    save_over(adas)
    save_over(lesson)
    assert (adas.read_bytes(), lesson.read_bytes()) == before
    assert told == [
        "ada.json holds Ada King's work, so it cannot be replaced.",
        "lesson.json does not hold your answers, so it cannot be replaced.",
    ]


def test_nothing_is_saved_in_place_of_the_marks(tmp_path):
    with pytest.raises(SandboxError, match="a teacher's marks"):
        check_not_a_record(tmp_path / "Demiurge-marks.json")


def test_handing_in_asks_for_the_name_and_counts_every_gap(begin):
    ada = begin(MARKED)
    ada.look_at(5)
    assert ada.panel.missing.text().endswith("step 2 is not done, and 3 more.")
    ada.hand_in()
    assert (ada.panel.missing.text()[:14], [*ada.folder.iterdir()]) == ("Type your name", [])
    assert ada.panel.focusWidget() is ada.panel.pupil


def test_a_locked_run_goes_no_further_than_its_end(begin):
    ada = begin()
    ada.session.play(until=90)
    until(lambda: not ada.session.playing)
    for go_on in (ada.session.play, ada.session.step):
        go_on()
        ada.settle()
        assert (ada.session.frame.step, ada.session.playing) == (60, False)


@pytest.mark.parametrize("slip", ["rewind", "play on", "restart"])
def test_a_question_waits_until_the_window_shows_what_it_is_marked_against(begin, slip):
    ada = begin(MARKED)
    ada.do(2)
    ada.look_at(3)
    question, session = ada.panel.question, ada.session
    assert (question.box.isEnabled(), question.go_there.isHidden()) == (True, True)
    if slip == "restart":
        ada.restart(new_seed=True)
    else:
        session.seek(3) if slip == "rewind" else run_to(session, 40)
    until(lambda: not question.go_there.isHidden())
    assert (question.box.isEnabled(), question.check.isHidden()) == (False, True)
    question.go_there.click()
    until(lambda: session.frame.step == 20)
    ada.settle()
    assert question.box.isEnabled()
    ada.player.answer(f"{session.frame.metrics['mean']:.3f}")
    question.check.click()
    until(lambda: ada.is_ticked(3))


def test_the_control_is_named_and_has_the_seed_of_the_run_behind_it(begin):
    ada = begin()
    ada.do(2)
    seed = ada.session.frame.seed
    ada.restart(new_seed=True)
    ada.do(3)
    assert ada.panel.text.text() == "This step starts again, with the control, “No selection”."
    assert (ada.session.frame.seed, asked(ada.session, control_curves)[0]) == (
        seed,
        "With selection",
    )
    ada.restart(new_seed=True)
    assert asked(ada.session, control_curves)[0] == "With selection (another seed)"


def test_results_are_not_on_offer_while_a_pupil_takes_a_locked_lesson(begin, window, show):
    def offered():
        return [each.isEnabled() for each in window.lab.commands]

    ada = begin()
    assert offered() == [True, True]
    ada.sign("Ada")
    assert offered() == [False, False]
    show(ada.folder.parent / "lesson.toml")
    with ada.reopening():
        window.writing.begin()
    until(lambda: window.writing.is_open)
    window.writing.try_it()
    until(lambda: window.writing.is_tried)
    ada.sign("The teacher")
    assert offered() == [True, True]


def test_a_key_returns_to_the_lesson(begin, window, keys):
    ada = begin()
    window.world_pane.canvas.setFocus()
    assert keys(Qt.Key.Key_F6).accessibleName() == ada.panel.heading.text()


@pytest.mark.parametrize("text", ["<a href='1'>1</a>", "<a href='1'>1</a>, <a href='2'>2</a>"])
@pytest.mark.parametrize("key", [Qt.Key.Key_Tab, Qt.Key.Key_Backtab])
def test_the_focus_passes_through_links_either_way(qtbot, text, key):
    first, links = QLineEdit(), LinkLabel()
    links.setText(text)
    qtbot.addWidget(page := holding(column(first, links)))
    with qtbot.waitActive(page):
        page.show()
        page.activateWindow()
    first.setFocus()
    visited = []
    for _ in range(8):
        qtbot.keyClick(QApplication.focusWidget(), key)
        visited.append("left" if first.hasFocus() else links.selectedText())
    assert {"left", "1"} <= {*visited[4:]}


def test_a_locked_lesson_offers_nothing_that_it_would_refuse(window, show):
    show("islands/selection")
    palette, parameters = window.findChild(Palette), window.parameters
    window.folding.reveal(parameters)
    tools = palette.brush_button, palette.ready_mades, window.scene._begin_again
    assert not any(each.isEnabled() for each in tools)
    buttons = parameters.findChildren(QAbstractButton)
    resets = [each for each in buttons if each.text().startswith("Reset")]
    assert len(resets) > 1
    assert all(each.isHidden() for each in resets)


def test_save_keeps_a_lesson_that_was_handed_out_as_a_save(begin, window):
    ada = begin()
    window.documents.save()
    ada.settle()
    [handout] = ada.folder.iterdir()
    with ada.reopening():
        window.documents.open(handout)
    ada.sign("Ada", "")
    window.documents.save()
    ada.settle()
    assert ada.session.path != handout
    assert not savefile.load(handout).lesson_work.is_begun


def test_shift_tab_comes_out_of_the_inspector(window, show, keys):
    session = show("islands/selection")
    run_to(session, 400)
    session.selection.select(asked(session, lambda run: int(run.simulation.living()[-1])))
    until(lambda: sum(each.isVisible() for each in window.inspector.findChildren(LinkLabel)) > 1)
    stops = [keys(Qt.Key.Key_Backtab) for _ in range(150)]
    last_link = next(at for at, each in enumerate(stops) if each.accessibleName() == "Parents")
    assert window.lessons.panel.next in stops[last_link:]
