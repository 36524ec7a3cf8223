"""The next start goes on with the world that was open last."""

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QMenu

import sandbox
from sandbox.kit.edits import SetParams
from sandbox.ui.shell import autosave, documents
from sandbox.ui.shell.left_worlds import left_worlds
from sandbox.ui.shell.window import Window
from sandbox.util.files import user_folder
from tests.support.lessons import hand_in, lesson_file
from tests.support.window import asked, digest, run_to, until

EXAMPLE = "orbiters"


@pytest.fixture
def questions(monkeypatch):
    """The questions that were asked. Each is answered with Discard."""
    questions = []
    for module in (autosave, documents):
        monkeypatch.setattr(module, "ask", lambda _, text, *__: questions.append(text) or "Discard")
    return questions


@pytest.fixture
def start(qapp, questions):
    """Starts the app as the command does, on a source or else on none."""
    windows, faults = [], []

    def start(source=""):
        windows.append(window := Window())
        window.errors = []
        window.session.error_reported.connect(window.errors.append)
        window.session.fault_raised.connect(faults.append)

        def begin():
            window.documents.open(source or EXAMPLE)

        window.autosave.offer_recovery(begin if source else lambda: window.autosave.go_on(begin))
        until(lambda: window.session.is_open)
        window.was_playing = window.session.playing
        window.session.pause()
        asked(window.session)
        return window

    yield start
    for window in windows:
        window.close_for_good()
        window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not faults


def edited(window):
    """Give the open run of Houses a second future, and return what it must then reopen as."""
    session = window.session
    run_to(session, session.frame.step + 6)
    session.seek(3)
    session.edit(SetParams({"diagonals": not session.frame.params.diagonals}))
    return state(window)


def state(window):
    return digest(window.session), window.session.frame.futures


def saved_file(folder):
    run = sandbox.start("houses", seed=2)
    run.advance(5)
    run.save(path := folder / "mine.json")
    return path, run.digest


def test_a_world_that_was_never_saved_is_kept_without_a_question(start, questions):
    first = start()
    assert first.session.world.name == EXAMPLE
    first.close()
    kept = edited(window := start("houses"))
    for _ in range(2):
        assert window.close()
        window = start()
        assert (state(window), window.was_playing, questions) == (kept, False, [])
    assert (window.session.path, len(left_worlds())) == (None, 1)
    window.documents.open("ice")
    assert len(questions) == 1  # it is unsaved still


def test_a_world_that_was_playing_plays_on(start):
    window = start("houses")
    window.session.play()
    assert window.close()
    assert start().was_playing


def test_a_file_is_opened_as_it_was_saved_and_is_not_written(start, questions, tmp_path):
    path, saved = saved_file(tmp_path)
    text = path.read_bytes()
    edited(window := start(str(path)))
    assert window.close()
    again = start()
    assert (again.session.path, digest(again.session)) == (path, saved)
    assert (questions, path.read_bytes()) == (["Save mine.json first?"], text)


@pytest.mark.parametrize("harm", [lambda path: path.unlink(), lambda path: path.write_text("{")])
def test_a_file_that_is_missing_or_damaged_gives_way_to_the_example(start, tmp_path, harm):
    path, _ = saved_file(tmp_path)
    assert start(str(path)).close()
    harm(path)
    window = start()
    until(lambda: window.errors)
    assert window.session.world.name == EXAMPLE
    assert "The last world could not be opened" in window.world_pane.notice.text.text()
    assert "mine.json" in window.errors[0]


def test_two_windows_keep_both_worlds_and_never_open_one_twice(start, questions):
    one, other = start("houses"), start("houses")
    older, newer = edited(one), edited(other)
    assert one.close()
    assert other.close()
    first, second, third = start(), start(), start()
    assert (state(first), state(second), questions) == (newer, older, [])
    assert third.session.world.name == EXAMPLE


def test_a_world_that_was_passed_over_is_in_open_recent(start):
    kept = edited(window := start("houses"))
    assert window.close()
    assert start("ice").close()
    window = start("maze")
    window.documents.fill_recent(menu := QMenu())
    [entry] = [each for each in menu.actions() if each.text().startswith("Unsaved: Houses")]
    entry.trigger()
    until(lambda: window.session.world.name == "houses")
    assert state(window) == kept


def test_once_too_many_are_kept_quitting_asks(start, questions, monkeypatch):
    monkeypatch.setattr(autosave, "MAX_UNSAVED", 1)
    for count in (0, 1):
        edited(window := start("houses"))
        assert window.close()
        assert (len(questions), len(left_worlds())) == (count, 1)


def test_a_world_that_cannot_be_kept_is_asked_about(start, questions):
    edited(window := start("houses"))
    (user_folder() / "autosaves").touch()
    assert window.close()
    assert len(questions) == 1


def test_a_world_that_ended_the_app_as_it_opened_is_asked_about(start, questions):
    edited(window := start("houses"))
    assert window.close()
    start().autosave._taken_up.lock.unlock()  # as when its process is gone
    assert (start().session.world.name, questions) == (EXAMPLE, ["Recover the last world?"])


def test_the_next_pupil_is_not_shown_a_hand_in(start, tmp_path):
    hand_in(lesson_file(tmp_path), path := tmp_path / "ada.json", "Ada", 1)
    assert start(str(path)).close()
    assert start().session.world.name == EXAMPLE
