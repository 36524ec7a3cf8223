"""Beside the marks sheet: the chosen pupil's answer in full, with its key, mark and status."""

from typing import get_args

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QFrame, QLineEdit

from sandbox.catalog import load_world
from sandbox.engine.lesson import LessonStep
from sandbox.lessons.feedback import right_answer
from sandbox.lessons.hand_ins import HandIn
from sandbox.lessons.marks import Mark
from sandbox.lessons.marks_sheet import ClassWork
from sandbox.lessons.teachers_marks import MAX_COMMENT, Status

from ..common.focus import RETURN_KEYS
from ..common.widgets import (
    STRETCH,
    button,
    clear,
    column,
    flowed,
    holding,
    label,
    make_clear,
    row,
    scrolling,
    set_role,
    show_text,
)
from .marks_table import LONGEST_MARK

WIDTH = 380


class MarkingPane(QFrame):
    mark_typed = Signal(str)
    mark_cleared = Signal()
    status_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._pupil, self.notes = label(role="title", wrap=True), label(role="muted", wrap=True)
        self.status = QComboBox()
        self.status.addItems(get_args(Status))
        self.status.setAccessibleName("Status")
        self.status.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._question, self.answer = label(role="heading", wrap=True), label(wrap=True)
        self.answer.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.key = label(role="muted", wrap=True)
        self.mark = QLineEdit(maxLength=LONGEST_MARK)
        self.mark.setAccessibleName("Marks")
        self.mark.setFixedWidth(56)
        self._out_of, self.problem = label(), label(role="bad", wrap=True)
        self.full = button("Full Marks", lambda: self.mark_typed.emit(str(self._worth)))
        self.zero = button("None", lambda: self.mark_typed.emit("0"))
        self.zero.setAccessibleName("No marks")
        self.undo = button("Clear", self.mark_cleared.emit, help="Take back your mark (Delete)")
        self.undo.setAccessibleName("Clear your mark")
        hint = "A comment, for the pupil's report"
        self.comment = QLineEdit(placeholderText=hint, maxLength=MAX_COMMENT)
        self.comment.setAccessibleName(hint)
        self._worth = 0

        self._all = column(spacing=2)  # every question, with its answer
        one = self._question, self.answer, self.key
        page = holding(column(*one, self._all, STRETCH, spacing=12))
        self.reading = scrolling(page, "The answer in full")
        make_clear(self.reading)
        marks = row(self.mark, self._out_of, STRETCH, self.full, self.zero, self.undo)
        self._marking = holding(column(marks, self.comment))
        head = row(self._pupil, self.status, stretch=0)
        parts = head, self.notes, self.reading, self.problem, self._marking
        self.setLayout(column(*parts, margin=12, spacing=10))
        self.setMinimumWidth(WIDTH)
        set_role(self, "card")

        self.mark.returnPressed.connect(lambda: self.mark_typed.emit(self.mark.text()))
        self.status.textActivated.connect(self.status_chosen)

    def show_hand_in(self, work: ClassWork, hand_in: HandIn, number: int | None) -> None:
        """Show one answer, or all of them if that question has no mark or none is chosen."""
        mark = work.marks_of(hand_in).get(number or 0)
        self._pupil.setText(hand_in.pupil or "No name")
        self.status.setCurrentText(hand_in.status)
        self.notes.setText("\n".join(filter(None, [hand_in.file, work.notes_on(hand_in)])))
        self.problem.hide()
        self._marking.setVisible(bool(mark and mark.worth))
        clear(self._all)
        if not (number and mark):
            for at, question, answer in hand_in.answers:
                self._all.addWidget(label(f"{at}. {question}", "heading", wrap=True))
                self._all.addWidget(shown := label(answer or "(no answer)", wrap=True))
                shown.setTextInteractionFlags(self.answer.textInteractionFlags())
                shown.setContentsMargins(0, 0, 0, 10)
            self._show("", "", "")
            return
        step = work.lesson.steps[number - 1]
        key = _key_in_words(step, mark, load_world(hand_in.world).step_name)
        self._show(f"{number}. {step.question}", mark.answered.answer or "(no answer)", key)
        self._worth = mark.worth
        self.mark.setText("" if mark.points is None else f"{mark.points:g}")
        self.mark.setAccessibleName(f"Mark, out of {mark.worth}")
        self.comment.setText(mark.comment)
        self._out_of.setText(f"of {mark.worth}")
        self.undo.setEnabled(mark.teachers is not None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in RETURN_KEYS:  # the dialog would take it to mean Run
            super().keyPressEvent(event)

    def _show(self, question: str, answer: str, key: str) -> None:
        show_text(self._question, question)
        show_text(self.answer, answer)
        show_text(self.key, key)
        self.reading.verticalScrollBar().setValue(0)


def _key_in_words(step: LessonStep, mark: Mark, clock: str) -> str:
    parts = [mark.note]
    if mark.expected and mark.expected.is_known:
        parts.append(right_answer(step, mark.expected, clock, "this pupil's"))
    elif isinstance(step.answer, str) and step.answer and not step.choices:
        parts.append(f"Model answer: {flowed(step.answer.strip())}")
    if mark.teachers is not None and mark.automatic is not None:
        parts.append(f"You have overruled the automatic mark, which is {mark.automatic}.")
    return "\n\n".join(filter(None, parts))
