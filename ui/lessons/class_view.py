"""The Class tab of the results: the marks sheet, where the teacher marks and overrules."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from msgspec import structs
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sandbox import SandboxError
from sandbox.lessons.hand_ins import OTHER_LESSON, matching_steps
from sandbox.lessons.marks import Mark, typed_mark
from sandbox.lessons.marks_sheet import ClassWork
from sandbox.lessons.teachers_marks import (
    MARKS_FILE,
    ChosenKey,
    Status,
    TeachersMarks,
    change_marks,
    read_marks,
)
from sandbox.storage.scenario import SUFFIX, read_scenario
from sandbox.util.text import counted
from sandbox.util.wording import listed

from ..common.dialogs import CANCEL, ask, choose_open
from ..common.widgets import button, column, label, row, set_role, show_text
from .marking_pane import MarkingPane
from .marks_table import MarksTable
from .printing.dialog import PrintDialog
from .printing.papers import papers_of_class

HOW = (
    "Type a mark, such as 2 or 1.5, and press Enter to go on. Your marks are in bold, and are "
    f"saved at once in {MARKS_FILE}, beside the hand-ins."
)


class ClassView(QWidget):
    regrouped = Signal()  # a status or the key has changed, so the class must be judged again
    error_reported = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.work: ClassWork | None = None
        self._before: Mark | None = None  # the current cell's, before anything was typed
        self.counts, self.table, self.pane = label(wrap=True), MarksTable(), MarkingPane()
        self.lost = label(role="bad", wrap=True)
        self.next = button("Next to Mark", self.go_to_unmarked)
        help = "Mark against your own copy of the lesson"
        self.key = button("Choose Key…", self.choose_key, help=help, icon="key-outline")
        help = "The class's reports, or the worksheet with its answers"
        self.printing = button("Print…", self.print, help=help, icon="printer-outline")
        table, pane = self.table, self.pane
        head = row(self.counts, self.next, self.key, self.printing, stretch=0)
        sheet = row(column(table, label(HOW, "muted", wrap=True)), pane, spacing=10)
        sheet.setStretch(0, 2)
        sheet.setStretch(1, 1)
        self.setLayout(column(head, self.lost, sheet, margin=4))
        marking = pane.mark, pane.full, pane.zero, pane.undo, pane.comment
        for pair in pairwise(
            [self.next, self.key, self.printing, table, *marking, pane.reading, pane.status]
        ):
            self.setTabOrder(*pair)
        self.setFocusProxy(table)

        table.currentCellChanged.connect(self._show_current)
        table.typed.connect(self._type_on_sheet)
        table.finished.connect(self._take_mark)
        table.entered.connect(self._go_to_field)
        table.cleared.connect(lambda: self._give(None))
        pane.mark_cleared.connect(lambda: self._give(None))
        pane.mark_typed.connect(self._take_mark)
        pane.mark.textEdited.connect(self._follow_typing)
        pane.comment.textEdited.connect(self._comment)
        pane.comment.returnPressed.connect(table.setFocus)
        pane.status_chosen.connect(self._overrule)

    def show_work(self, work: ClassWork) -> None:
        """Show a class. If it is the one that is showing, the current cell stays."""
        is_same = self.work is not None and self.work.folder == work.folder
        chosen, number = self.table.hand_in, self.table.number
        with suppress(SandboxError):  # marks may have been given while the class was being read
            work = replace(work, teachers=read_marks(work.folder))
        self.work = work
        self.table.show_work(work)
        self._show_counts()
        files = [each.file for each in work.hand_ins]
        if is_same and chosen and chosen.file in files:
            self.table.go_to(files.index(chosen.file), number)
        else:
            self.table.go_to(0, None)
            self.go_to_unmarked()

    def go_to_unmarked(self) -> None:
        """Go to the next answer that is still to be marked, one question after another."""
        here = self.table.number or 0, self.table.currentRow()
        if places := self._unmarked():
            number, at = next((place for place in places if place > here), places[0])
            self.table.go_to(at, number)
        self.table.setFocus()

    def choose_key(self) -> None:
        """Ask for the teacher's own copy of the lesson, or offer to do without the chosen one."""
        assert self.work
        if chosen := self.work.teachers.key:
            question, other = f"The key is that of {chosen.file}.", "Choose Another…"
            answer = ask(self, question, "", other, "Use the Hand-ins' Key")
            if answer != other:
                if answer != CANCEL:
                    self._set_key(None)
                return
        if not (path := choose_open(self, "Choose the Lesson with the Key", "Lesson", [SUFFIX])):
            return
        try:
            handout = read_scenario(path).briefing.handout
            if not (handout and matching_steps(handout.lesson, self.work.lesson)):
                raise SandboxError(f"{path.name} has none of this class's questions")
        except SandboxError as error:
            self.error_reported.emit(str(error))
        else:
            self._set_key(ChosenKey(path.name, handout.lesson))

    def print(self) -> None:
        assert self.work
        PrintDialog(self, papers_of_class(self.work, self.table.hand_in)).open()

    @property
    def _mark(self) -> Mark | None:
        """That of the current cell, if it is worth any."""
        hand_in, number = self.table.hand_in, self.table.number
        mark = self.work.marks_of(hand_in).get(number or 0) if self.work and hand_in else None
        return mark if mark and mark.worth else None

    def _unmarked(self) -> list[tuple[int, int]]:
        """The step and the row of each answer that is still to be marked."""
        assert self.work
        rows = enumerate(map(self.work.marks_of, self.work.hand_ins))
        return sorted((n, at) for at, marks in rows for n in marks if marks[n].points is None)

    def _show_counts(self) -> None:
        work, left = self.work, len(self._unmarked())
        assert work
        counts = Counter(each.status for each in work.hand_ins).most_common()
        statuses = ", ".join(f"{count:,} {status}" for status, count in counts)
        statuses = statuses.replace(OTHER_LESSON, f"of {OTHER_LESSON}")
        progress = f"{counted(left, 'answer')} still to mark." if left else "Everything is marked."
        key = "The key is the lesson's own."
        if work.teachers.key:
            key = f"The key is that of {work.teachers.key.file}."
        if disputed := [str(number) for number in sorted(work.key.disputed)]:
            key = f"The hand-ins disagree on the key to {listed(disputed)}, so choose your own."
        self.counts.setText(
            f"Hand-ins: {statuses}. Only finished ones are in the other tabs.\n{progress} {key}"
        )
        show_text(self.lost, work.lost_notice)
        self.next.setEnabled(bool(left))
        set_role(self.next, "main" if left else "")

    def _show_current(self) -> None:
        self._before = self._mark
        self.table.begin_typing(bool(self._before))
        if self.work and (hand_in := self.table.hand_in):
            self.pane.show_hand_in(self.work, hand_in, self.table.number)

    def _type_on_sheet(self, text: str) -> None:
        self.pane.mark.setText(text)
        self._follow_typing(text)

    def _follow_typing(self, text: str) -> None:
        """Save the mark at each key, so that no way of leaving it loses the mark.

        While the text is no mark, the mark is as it was before. No key but Return goes on to the
        next pupil, because nothing else can tell that a number is finished.
        """
        if not (before := self._before):
            return
        number, problem = re.sub(r"^[.,]$|(?<=\d)[.,]$", "", text.strip()), ""
        try:
            points = typed_mark(number, before.worth) if number else before.teachers
        except SandboxError as error:
            points, problem = before.teachers, f"{error} Press Backspace to correct it."
        if self._change(lambda marks: marks.with_mark(before.answered, points), is_typing=True):
            show_text(self.pane.problem, problem)
            self.table.is_refused = bool(problem)

    def _go_to_field(self) -> None:
        if self._mark:
            self.pane.mark.setFocus()
            self.pane.mark.selectAll()
        else:
            self.pane.status.setFocus()

    def _take_mark(self, text: str) -> None:
        """Give a mark, and go to the next answer to the same question."""
        if not (mark := self._before):
            return
        try:
            points = typed_mark(text, mark.worth) if text.strip() else None
        except SandboxError as error:
            show_text(self.pane.problem, str(error))
            return
        if self._give(points):
            table, number, at = self.table, self.table.number, self.table.currentRow()
            rows = [row for step, row in self._unmarked() if step == number]
            following = [*(row for row in rows if row > at), *rows] if mark.points is None else []
            table.go_to([*following, min(at + 1, table.rowCount() - 1)][0], number)
            table.setFocus()

    def _give(self, points: float | None) -> bool:
        mark = self._mark
        return bool(mark and self._change(lambda marks: marks.with_mark(mark.answered, points)))

    def _comment(self, text: str) -> None:
        if mark := self._mark:
            self._change(lambda marks: marks.with_comment(mark.answered, text), is_typing=True)

    def _overrule(self, status: Status) -> None:
        hand_in = self.table.hand_in
        assert hand_in and self.work
        work, file, was = hand_in.fingerprint, hand_in.file, hand_in.overruled or hand_in.status
        # Even the status that it had is kept, if an earlier save's would otherwise pass to it.
        is_inherited = hand_in.overruled and all(
            e.work != work for e in self.work.teachers.statuses
        )
        own = None if status == was and not is_inherited else status
        if self._change(lambda marks: marks.with_status(work, file, own, was)):
            self.pane.status.setCurrentText(status)
            self.regrouped.emit()

    def _set_key(self, key: ChosenKey | None) -> None:
        if self._change(lambda marks: structs.replace(marks, key=key)):
            self.regrouped.emit()

    def _change(
        self, change: Callable[[TeachersMarks], TeachersMarks], is_typing: bool = False
    ) -> bool:
        """Save a change, and show it only if that succeeds."""
        assert self.work
        try:
            teachers = change_marks(self.work.folder, change)
        except SandboxError as error:
            if not is_typing:  # or the rest of the number would be taken for a whole mark
                self._show_current()
            self.table.is_refused = is_typing
            show_text(self.pane.problem, f"That was not saved: {error}")
            return False
        if teachers != self.work.teachers:
            self.work = replace(self.work, teachers=teachers)
            self.table.show_marks(self.work)
            self._show_counts()
        if is_typing:
            self.pane.undo.setEnabled(bool(self._mark and self._mark.teachers is not None))
        else:
            self._show_current()
        return True
