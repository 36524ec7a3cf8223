"""Marking a class in the window."""

import csv

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLabel

from sandbox.lab.loaded_runs import load_runs
from sandbox.lessons.teachers_marks import MARKS_FILE, read_marks
from sandbox.ui.lab import results_view
from sandbox.ui.lessons import class_view
from sandbox.ui.lessons.printing.report import marked_report
from tests.support.access import unnamed
from tests.support.lessons import MARKED, lesson_file, marked_hand_in
from tests.support.window import PATIENCE
from tests.ui.lessons.test_printing import words


@pytest.fixture
def folder(tmp_path):
    lesson, folder = lesson_file(tmp_path, MARKED), tmp_path / "class"
    marked_hand_in(lesson, folder / "a.json", "Ada", 1)
    marked_hand_in(lesson, folder / "b.json", "Ben", 2, error=1, answers={5: ""})
    marked_hand_in(lesson, folder / "c.json", "<i>Cy", 3)
    return folder


@pytest.fixture
def results(window, show, folder, qtbot, monkeypatch):
    show("houses")
    experiment = window.lab.experiment()
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    with qtbot.waitSignal(experiment.results.shown, timeout=PATIENCE):
        experiment.choose_results()
        assert experiment.note.text() == "Reading class…"
    assert (experiment.note.text(), unnamed(experiment.results.class_view)) == ("", "")
    assert not experiment.results._busy, "a class is compared once as it opens"
    return experiment.results


def marks(results):
    return [row[3:7] for row in results.class_view.table.rows]


def type_on(widget, keys):
    named = {"\r": "Return", "\b": "Backspace", "←": "Left", "↓": "Down", "⎋": "Escape"}
    for key in keys:
        QTest.keyClick(widget, Qt.Key[f"Key_{named[key]}"] if key in named else key)


def test_a_question_is_marked_across_the_class_from_the_keyboard(
    results, folder, qtbot, monkeypatch
):
    table, pane = results.class_view.table, results.class_view.pane
    assert [row[0] for row in table.rows] == ["<i>Cy", "Ada", "Ben"]
    assert marks(results) == [["2", "1", "?", "3 + ?"]] * 2 + [["0", "1", "0", "1"]]
    assert (pane.answer.text(), pane.key.text()) == (
        "<i>Cy says why.",
        "Model answer: Fitter plans breed more.",
    )
    QTest.keyClicks(table, "7")
    assert "from 0 to 3" in pane.problem.text()
    type_on(table, "\b3\r")
    assert pane.answer.text() == "Ada says why."
    type_on(table, "1,5\r←0←1")
    assert marks(results)[2] == ["1", "0", "0", "1"]
    QTest.keyClick(table, Qt.Key.Key_Delete)
    wanted = [["2", "1", "3", "6"], ["2", "1", "1.5", "4.5"], ["0", "0", "0", "0"]]
    assert marks(results) == wanted
    assert "Everything is marked" in results.class_view.counts.text()

    monkeypatch.setattr(results_view, "choose_save", lambda *_: folder / "marks.csv")
    results.export()
    with (folder / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["total"] for row in csv.DictReader(file)] == ["6", "4.5", "0"]
    with qtbot.waitSignal(results.shown, timeout=PATIENCE):
        results.show_folder(folder)
    assert marks(results) == wanted


def test_an_overruled_status_changes_the_other_tabs(results, qtbot):
    view = results.class_view
    view.table.go_to(2, None)
    for status, runs in (("finished", 6), ("unfinished", 4)):
        with qtbot.waitSignal(results.shown, timeout=PATIENCE):
            view.pane.status.textActivated.emit(status)
        assert (view.table.hand_in.pupil, view.table.rows[2][1]) == ("Ben", status)
        assert len(results.comparison.loaded_runs.outcomes) == runs
    assert view.work.teachers.statuses == ()


def test_the_teacher_can_choose_the_key(results, qtbot, tmp_path, monkeypatch):
    own = lesson_file(tmp_path, MARKED.replace('answer = "fitness"', 'answer = "chance"'))
    monkeypatch.setattr(class_view, "choose_open", lambda *_: own)
    with qtbot.waitSignal(results.shown, timeout=PATIENCE):
        results.class_view.key.click()
    assert [row[1] for row in marks(results)] == ["0"] * 3


def test_a_mark_that_cannot_be_saved_is_not_shown_as_given(results, folder):
    (folder / MARKS_FILE).mkdir()
    QTest.keyClicks(results.class_view.table, "3")
    assert marks(results)[0][2] == "?"
    assert results.class_view.pane.problem.text().startswith("That was not saved")


@pytest.mark.parametrize(
    ("keys", "first", "second"),
    [
        ("1.50", "1.5", "?"),
        ("1.50\r2", "1.5", "2"),
        ("1,25↓.5", "1.25", "0.5"),
        ("02", "2", "?"),
        ("2.\r1", "2", "1"),
        ("2↓1", "2", "1"),
        ("1.5\b\b\b2", "2", "?"),
        ("2⎋", "?", "?"),
        ("10\r", "?", "?"),
        ("1/2\r", "?", "?"),
        ("-1\r", "?", "?"),
        ("7↓1", "?", "?"),
    ],
)
def test_all_that_is_typed_goes_to_one_pupil_and_is_saved(results, folder, keys, first, second):
    type_on(results.class_view.table, keys)
    assert [row[2] for row in marks(results)] == [first, second, "0"]
    saved = [f"{each.mark:g}" for each in read_marks(folder).marks]
    assert saved == [each for each in (first, second) if each != "?"]


def test_a_mark_in_the_field_is_kept_without_return(results, folder):
    type_on(results.class_view.pane.mark, "1.50")
    assert [(each.to.pupil, each.mark) for each in read_marks(folder).marks] == [("<i>cy", 1.5)]


def test_the_start_of_a_refused_mark_is_not_kept(results, folder):
    QTest.keyClicks(results.class_view.pane.mark, "12")
    assert (marks(results)[0][2], read_marks(folder).marks) == ("?", ())
    assert "not '12'" in results.class_view.pane.problem.text().replace('"', "'")


def test_the_sheet_speaks_of_the_lesson(results, monkeypatch):
    view, stems = results.class_view, []
    monkeypatch.setattr(results_view, "choose_save", lambda _, __, stem, ___: stems.append(stem))
    results.export()
    assert (stems, results.metrics.currentText()) == (["Marked <i>towns marks"], "Mean")
    assert [row[2] for row in view.table.rows] == ["given"] * 3
    view.table.go_to(1, None)
    roles = {each.text(): each.property("role") for each in view.pane.findChildren(QLabel)}
    assert (roles["5. Why?"], roles["Ada says why."]) == ("heading", "")


def test_the_menu_and_the_choosers_speak_of_hand_ins_and_lessons(window, show, monkeypatch):
    show("houses")
    told, item = [], window.lab.commands[1]
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda _, title: told.append(title))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *e: (told.append(e[-1]), ""))
    item.trigger()
    window.documents.choose_and_open()
    assert item.iconText().startswith("Open Results or Mark Hand-ins")
    assert ("Hand-ins to Mark" in told[0], "lessons" in told[1]) == (True, True)


def test_a_comment_is_kept_and_printed_for_its_own_pupil_only(results, folder):
    view = results.class_view
    type_on(view.pane.comment, "Say <why>.\r")
    type_on(view.table, "2\r")
    assert (view.pane.answer.text(), view.pane.comment.text()) == ("Ada says why.", "")
    work = load_runs(folder).class_work
    reports = [words(marked_report(work, each)) for each in work.hand_ins]
    assert ["Your teacher says: Say <why>." in each for each in reports] == [True, False, False]
    assert work.marks_of(work.hand_ins[0])[5].points == 2
