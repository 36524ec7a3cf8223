"""Worksheets and reports. Their words are read back from a drawing of the same pages."""

import re
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator

from sandbox.kit.edits import SetParams
from sandbox.lab.loaded_runs import load_runs
from sandbox.storage.scenario import read_scenario, scenarios
from sandbox.storage.sources import resolve
from sandbox.ui.lessons.printing import dialog
from sandbox.ui.lessons.printing.pages import Booklet, paginated
from sandbox.ui.lessons.printing.papers import Paper, papers_of_class, worksheets
from sandbox.ui.lessons.printing.report import marked_report
from tests.lessons.test_hand_ins import editing
from tests.support.lessons import LESSON, MARKED, hand_in, lesson_file, marked_hand_in
from tests.support.window import until
from tests.ui.lessons.test_pupils import pupil  # noqa: F401


def words(booklet):
    buffer, svg = QBuffer(), QSvgGenerator()
    svg.setOutputDevice(buffer)
    with QPainter(svg) as painter:
        for strip in booklet.strips:
            if strip.paint:
                strip.paint(painter)
    texts = ElementTree.fromstring(buffer.data().data()).iterfind(".//{*}text")
    return " ".join(" ".join(each.text or "" for each in texts).split())


def pages_in(path):
    return len(re.findall(rb"/Type /Page\b", path.read_bytes()))


def offered(window):
    window.printing.action.trigger()
    until(lambda: window.findChild(dialog.PrintDialog))
    printing = window.findChild(dialog.PrintDialog)
    until(printing.save.isEnabled)
    return printing, [printing.choice.itemText(at) for at in range(printing.choice.count())]


def test_only_the_teachers_copy_has_the_answers(qapp, tmp_path):
    origin = read_scenario(lesson_file(tmp_path, MARKED))
    papers = worksheets(origin, origin.briefing.handout.lesson)
    blank, teachers = (words(*paper.booklets()) for paper in papers)
    for text in ("Marked <i>towns", "Why? [3 marks]", "chance", "run “No selection”"):
        assert text in blank
        assert text in teachers
    for text in ("Fitter plans breed more.", "only breaks ties", "after step 2", "within 0.01"):
        assert text in teachers
        assert text not in blank


@pytest.mark.parametrize("name", [each.name for each in scenarios() if each.steps])
def test_a_built_in_lessons_worksheets_have_every_question(qapp, name):
    origin = resolve(name)
    lesson = origin.briefing.handout.lesson
    for paper in worksheets(origin, lesson):
        printed = words(*paper.booklets()).replace(" ", "")
        assert all("".join(each.split()) in printed for each in lesson.questions.values())


def test_a_class_gets_a_report_each_with_its_own_marks_and_charts(qapp, tmp_path):
    lesson, folder = lesson_file(tmp_path, MARKED), tmp_path / "class"
    means = [
        marked_hand_in(lesson, folder / "a.json", "Ada", 1, answers={5: "<b>x</b> &amp; <img>"}),
        marked_hand_in(lesson, folder / "b.json", "Ben", 2, error=1),
    ]
    booklets = [*papers_of_class(load_runs(folder).class_work, None)[0].booklets()]
    ada, ben = map(words, booklets)
    assert "<b>x</b> &amp; <img>" in ada
    assert "Marks: 3 of 6, with 1 answer still to mark" in ada
    assert f"0 of 2 marks. In your run, at generation 20: {means[1]:.4g}" in ben
    assert "With selection" in ben
    assert "No selection" in ben
    assert "Fitter plans" not in ben
    dialog.save_pdf(booklets, "Reports", folder / "reports.pdf")
    assert pages_in(folder / "reports.pdf") >= 2
    assert load_runs(folder).unread == ()


def test_a_long_answer_goes_on_over_the_page_and_loses_no_line(qapp):
    booklet = Booklet("")
    booklet.text("line\n" * 120)
    booklet.keep_together(0)
    assert [len(page) for page in paginated(booklet.strips, 990)] == [50, 50, 20]


def test_a_pupil_can_print_no_answer_that_was_not_checked(pupil, tmp_path, monkeypatch):  # noqa: F811
    ada = pupil(MARKED)
    ada.player.answer("fall")
    ada.do(2)
    ada.look_at(4)
    ada.player.answer("chance")
    printing, names = offered(ada.window)
    assert names == ["My report", "Worksheet"]
    report = words(*printing.booklets)
    assert "What happened in your run: rise" in report
    assert "breaks ties" not in report
    assert "The answer" not in report
    monkeypatch.setattr(dialog, "choose_save", lambda *_: tmp_path / "report.pdf")
    printing.save.click()
    assert pages_in(tmp_path / "report.pdf") == printing.preview.pageCount()


def test_print_is_offered_only_with_a_lesson_and_the_editor_has_the_answers(window, show, tmp_path):
    show("houses")
    assert not window.printing.action.isVisible()
    show(lesson_file(tmp_path, MARKED))
    window.writing.action.trigger()
    until(lambda: window.writing.is_open)
    assert offered(window)[1] == ["Worksheet", "Worksheet with answers"]


def test_the_printer_gets_the_pages_that_were_asked_for(window, tmp_path, monkeypatch):
    class Accepted:
        def __init__(self, printer, _):
            printer.setOutputFileName(str(tmp_path / "printed.pdf"))
            printer.setFromTo(2, 3)

        def exec(self):
            return True

    booklet = Booklet("")
    booklet.text("line\n" * 200)
    monkeypatch.setattr(dialog, "QPrintDialog", Accepted)
    printing = dialog.PrintDialog(window, [Paper("Lines", "lines", lambda: [booklet])])
    until(printing.send.isEnabled)
    printing.send.click()
    assert printing.preview.pageCount() > 3
    assert pages_in(tmp_path / "printed.pdf") == 2


def test_a_report_names_a_changed_parameter(qapp, tmp_path):
    lesson = lesson_file(tmp_path, LESSON.replace("locked = true", ""))
    first = editing(SetParams({"selection": False}))
    hand_in(lesson, tmp_path / "class" / "a.json", "Ada", 1, first=first)
    work = load_runs(tmp_path / "class").class_work
    assert "changed Selection from on to off" in words(marked_report(work, work.hand_ins[0]))
