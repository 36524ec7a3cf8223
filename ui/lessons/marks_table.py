"""The grid of the marks sheet: a row for each pupil, and a column for each question."""

import math

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QBrush, QColor, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from sandbox.lessons.hand_ins import FINISHED, HandIn
from sandbox.lessons.marks import LATE, Mark
from sandbox.lessons.marks_sheet import ClassWork

from ..common import theme
from ..common.focus import RETURN_KEYS
from ..common.widgets import tip

FIRST_QUESTION = 2  # the column after the pupil and the status
NAME_WIDTH = 220  # at the most
PADDING = 14
TO_MARK = "?"
LONGEST_MARK = 8  # characters


class MarksTable(QTableWidget):
    """Its last column has everyone's answer to the current question, or else notes."""

    typed = Signal(str)  # all that has been typed in the current cell
    finished = Signal(str)  # the same, when Return is pressed after it
    cleared = Signal()  # Delete was pressed
    entered = Signal()  # Return was pressed, with nothing typed

    def __init__(self) -> None:
        super().__init__()
        self._work: ClassWork | None = None
        self._numbers: list[int] = []  # of the steps with a question
        self._text: str | None = None  # as typed so far, or None if the cell takes no mark
        self.is_refused = False  # whether that text is no mark, so that the arrow keys must wait
        self.setAccessibleName("Marks")
        self.setAccessibleDescription("Type a mark and press Enter. Delete takes yours back.")
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.setWordWrap(False)
        self.setShowGrid(False)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self.currentCellChanged.connect(self._move)

    @property
    def rows(self) -> list[list[str]]:
        """The text of every cell."""
        columns = range(self.columnCount())
        return [[self._cell(row, at).text() for at in columns] for row in range(self.rowCount())]

    @property
    def hand_in(self) -> HandIn | None:
        row = self.currentRow()
        return self._work.hand_ins[row] if self._work and row >= 0 else None

    @property
    def number(self) -> int | None:
        """The step whose question is in the current column, if there is one."""
        return dict(enumerate(self._numbers, FIRST_QUESTION)).get(self.currentColumn())

    def go_to(self, row: int, number: int | None) -> None:
        columns = (at for at, own in enumerate(self._numbers, FIRST_QUESTION) if own == number)
        self.setCurrentCell(row, next(columns, 0))

    def show_work(self, work: ClassWork) -> None:
        self.setRowCount(0)
        self._work, self._numbers = work, list(work.lesson.questions)
        steps = [work.lesson.steps[number - 1] for number in self._numbers]
        titles = [
            f"Q{number}\n{f'/{step.worth}' if step.worth else ''}"
            for number, step in zip(self._numbers, steps, strict=True)
        ]
        self.setColumnCount(len(titles) + 4)
        self.setHorizontalHeaderLabels(["Pupil", "Status", *titles, f"Total\n/{work.out_of}", ""])
        for at, step in enumerate(steps, FIRST_QUESTION):
            self._header(at).setToolTip(tip(step.question))
        for at in (0, 1, self.columnCount() - 1):
            left = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
            self._header(at).setTextAlignment(left)
        self.setRowCount(len(work.hand_ins))
        self.show_marks(work)
        self._fill_last_column()
        header, last = self.horizontalHeader(), self.columnCount() - 1
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        for at in range(last):
            self.resizeColumnToContents(at)
            padding = 0 if FIRST_QUESTION <= at < last - 1 else PADDING
            self.setColumnWidth(at, min(NAME_WIDTH, self.columnWidth(at) + padding))
        header.setSectionResizeMode(last, QHeaderView.ResizeMode.Stretch)

    def show_marks(self, work: ClassWork) -> None:
        """Fill in the rows whose marks have changed. The hand-ins must be the same ones."""
        shown, self._work, colours = self._work, work, theme.current()
        for row, hand_in in enumerate(work.hand_ins):
            marks, total = work.marks_of(hand_in), work.total_of(hand_in)
            if shown and self.item(row, 0) and marks == shown.marks_of(hand_in):
                continue
            ink = colours.text if marks else colours.muted
            self._fill(row, 0, hand_in.pupil or f"No name ({hand_in.file})", ink)
            is_amiss = hand_in.status != FINISHED or hand_in.changed_parameters
            status_ink = colours.warn if marks and is_amiss else ink
            self._fill(row, 1, hand_in.status, status_ink, bold=bool(hand_in.overruled))
            for at, number in enumerate(self._numbers, FIRST_QUESTION):
                self._fill_mark(row, at, marks.get(number))
            so_far = f" + {TO_MARK}" * bool(work.left_to_mark(hand_in))
            text = "" if math.isnan(total) else f"{total:g}{so_far}"
            self._fill(row, self.columnCount() - 2, text, ink, centred=True)

    def begin_typing(self, takes_mark: bool) -> None:
        """Forget what was typed, so that the next key begins a mark."""
        self._text, self.is_refused = "" if takes_mark else None, False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, text = event.key(), self._text
        if self.number and event.text().isprintable() and event.text().strip():
            if text is not None and not event.isAutoRepeat():
                self._type((text + event.text())[:LONGEST_MARK])
        elif text and key in (Qt.Key.Key_Backspace, Qt.Key.Key_Escape):
            self._type(text[:-1] if key == Qt.Key.Key_Backspace else "")
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.cleared.emit()
        elif key in RETURN_KEYS and text:
            self.finished.emit(text)
        elif key in RETURN_KEYS:
            self.entered.emit()
        elif not self.is_refused:
            super().keyPressEvent(event)

    def _type(self, text: str) -> None:
        self._text = text
        self.typed.emit(text)

    def _move(self, _row: int, column: int, _old_row: int, old_column: int) -> None:
        if column != old_column and column >= 0:
            self._fill_last_column()

    def _fill_last_column(self) -> None:
        work, number, last = self._work, self.number, self.columnCount() - 1
        assert work
        self._header(last).setText(f"Answers to Q{number}" if number else "Notes")
        for row, hand_in in enumerate(work.hand_ins):
            mark = work.marks_of(hand_in).get(number or 0)
            text = mark.answered.answer if mark else work.notes_on(hand_in)
            ink = theme.current().text if mark else theme.current().muted
            self._fill(row, last, " ".join(text.split()), ink)

    def _fill_mark(self, row: int, column: int, mark: Mark | None) -> None:
        colours = theme.current()
        text, spoken, ink = "", "not marked", colours.text
        if mark and not mark.worth and mark.note == LATE:
            text, spoken, ink = "late", LATE, colours.warn
        elif mark and not mark.worth:
            text = "given" if mark.answered.answer else "blank"
            spoken, ink = "no marks", colours.muted
        elif mark and mark.points is None:
            text, spoken, ink = TO_MARK, "to be marked", colours.accent
        elif mark:
            text, spoken = f"{mark.points:g}", f"{mark.points:g} of {mark.worth}"
        is_teachers = bool(mark and mark.teachers is not None)
        cell = self._fill(row, column, text, ink, bold=is_teachers, centred=True)
        cell.setBackground(QBrush(QColor(colours.wash)) if text == TO_MARK else QBrush())
        answer = f". {mark.answered.answer or 'No answer'}" if mark else ""
        spoken = f"{self._cell(row, 0).text()}, {spoken}{answer}"
        cell.setData(Qt.ItemDataRole.AccessibleTextRole, spoken)

    def _fill(
        self, row: int, column: int, text: str, ink: str, bold: bool = False, centred: bool = False
    ) -> QTableWidgetItem:
        cell, font = self._cell(row, column), self.font()
        font.setBold(bold)
        cell.setText(text)
        cell.setFont(font)
        cell.setForeground(QColor(ink))
        if centred:
            cell.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
        return cell

    def _cell(self, row: int, column: int) -> QTableWidgetItem:
        if (cell := self.item(row, column)) is None:
            self.setItem(row, column, cell := QTableWidgetItem())
        return cell

    def _header(self, column: int) -> QTableWidgetItem:
        header = self.horizontalHeaderItem(column)
        assert header
        return header
