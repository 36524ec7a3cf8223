"""A step's question, with choices to pick from or a box to write in, and then its feedback."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QButtonGroup, QFrame, QLineEdit, QPlainTextEdit, QRadioButton, QWidget

from sandbox import SandboxError
from sandbox.engine.lesson import LessonStep
from sandbox.lessons.answers import typed_numbers, with_unit
from sandbox.lessons.feedback import Feedback
from sandbox.lessons.work import MAX_ANSWER

from ..common import theme
from ..common.widgets import STRETCH, button, column, flowed, label, row, set_role, show_text
from .tree_builder import TreeBuilder

ANSWER_HEIGHT = 96
MAX_NUMBER = 80  # characters
ONE_TRY = "You cannot change it after checking."
OPEN = "This is a prediction, so it is never marked wrong. It is locked once the experiment begins."
LOCKED = "Your prediction is locked, because the experiment has begun."
LATE = "The experiment has begun, so your teacher will see that this was not predicted beforehand."


class Question(QWidget):
    answered = Signal(str)
    checking = Signal()
    returning = Signal()  # to the moment that it asks about

    def __init__(self, step: LessonStep, answer: str) -> None:
        super().__init__()
        self._step = step
        layout = column(label(step.question, "heading", wrap=True), spacing=8)
        self.setLayout(layout)
        self._choices = QButtonGroup(self)
        self.box: QLineEdit | QPlainTextEdit | None = None
        self.hint, self.note = label(role="muted", wrap=True), label(role="muted", wrap=True)
        self.check, self.feedback = button("Check", self.checking.emit), FeedbackCard()
        self.check.setAccessibleName("Check your answer")
        self.check.setAccessibleDescription(ONE_TRY)
        self.astray = label(role="bad", wrap=True)
        self.go_there = button("Go There", self.returning.emit)
        set_role(self.go_there, "main")
        for part in (self.astray, self.go_there):
            layout.addWidget(part)
            part.hide()
        for text in step.choices:
            choice = _Choice(text)
            choice.button.setChecked(text == answer)
            choice.button.setAccessibleDescription(step.question)
            # An arrow key chooses without a click.
            choice.button.toggled.connect(lambda is_on, text=text: self._choose(text, is_on))
            self._choices.addButton(choice.button)
            layout.addWidget(choice)
        self.builder = TreeBuilder(answer) if step.tree else None
        if self.builder:
            self.builder.built.connect(self._give)
            layout.addWidget(self.builder)
        elif step.wants_number:
            self.box = line = QLineEdit(answer, placeholderText="A number", maxLength=MAX_NUMBER)
            line.textEdited.connect(self._give)
            line.editingFinished.connect(lambda: self._show_reading(line.text(), is_done=True))
            line.returnPressed.connect(self.focusNextChild)
            layout.addLayout(row(line, label(step.unit), STRETCH))
        elif not step.choices:
            self.box = box = QPlainTextEdit(placeholderText="Your answer", tabChangesFocus=True)
            box.setPlainText(answer)
            box.setFixedHeight(theme.scaled(ANSWER_HEIGHT))
            box.textChanged.connect(lambda: self._give(box.toPlainText()))
            layout.addWidget(box)
        if self.box:
            self.box.setAccessibleName(f"{step.question} {step.unit}".strip())
        layout.addWidget(self.hint)
        layout.addLayout(row(self.check, self.note, spacing=10, stretch=1))
        layout.addWidget(self.feedback)
        self._show_reading(answer, is_done=True)

    @property
    def controls(self) -> list[QWidget]:
        """What the Tab key goes through, in order."""
        given = self.builder.controls if self.builder else filter(None, [self.box])
        return [*self._choices.buttons(), *given, self.go_there, self.check, self.feedback]

    def show_state(
        self, is_final: bool, is_late: bool, feedback: Feedback | None, astray: str = ""
    ) -> None:
        """`astray` says that the window shows another moment, from which no answer may be read."""
        step, had_focus = self._step, self.check.hasFocus()
        is_back = self.go_there.hasFocus() and not astray
        show_text(self.astray, astray)
        self.go_there.setVisible(bool(astray))
        self.feedback.show_feedback(feedback)
        if had_focus and feedback:
            self.feedback.setFocus()  # so that a screen reader says it, and Tab goes on from here
        can_check = bool(step.has_key or step.feedback or step.tree) and not (
            step.prediction or is_final or astray
        )
        self.check.setVisible(can_check)
        if step.prediction:
            locked = "" if feedback else LOCKED
            show_text(self.note, LATE if is_late else locked if is_final else OPEN)
        else:
            show_text(self.note, ONE_TRY * can_check)
        for choice in self._choices.buttons():
            choice.setEnabled(not (is_final or astray))
        if self.box:
            self.box.setReadOnly(is_final)
            self.box.setEnabled(not astray)
        if is_back:
            self.controls[0].setFocus()
        if self.builder:
            self.builder.set_final(is_final)

    def offer_specimens(self, letters: list[str]) -> None:
        """Offer only the species that this pupil's run has, once they are known."""
        if self.builder:
            self.builder.offer(letters)
        elif self._step.asks_of_specimens:
            for text, choice in zip(self._step.choices, self.findChildren(_Choice), strict=True):
                choice.setHidden(bool(letters) and text not in letters)

    def refuse(self, why: str) -> None:
        """Say why the answer cannot be checked yet."""
        self._show_hint(why, "bad")

    def _choose(self, text: str, is_on: bool) -> None:
        if is_on:
            self._give(text)

    def _give(self, text: str) -> None:
        self._show_reading(text, is_done=False)
        self.answered.emit(text)

    def _show_reading(self, text: str, is_done: bool) -> None:
        """Say how a number was understood. Why it was not waits until the typing is done."""
        self._show_hint("")
        if len(text) > MAX_ANSWER:
            self.refuse(f"Only the first {MAX_ANSWER:,} characters are kept.")
        elif self._step.wants_number and text.strip():
            try:
                first, *others = (each.value for each in typed_numbers(self._step, text))
            except SandboxError as error:
                self._show_hint(str(error), "bad" if is_done else "muted")
                return
            if set(others) <= {first} and text.strip() != with_unit(first, ""):
                self._show_hint(f"Read as {with_unit(first, self._step.unit)}")

    def _show_hint(self, text: str, role: str = "muted") -> None:
        show_text(self.hint, text)
        set_role(self.hint, role)


class FeedbackCard(QFrame):
    """Says whether an answer was right, or puts a prediction beside what happened."""

    def __init__(self, about: str = "") -> None:
        """`about` is the question, if that is not on show."""
        super().__init__()
        self._shown: Feedback | None = None
        self.heading, self.text = label(role="heading", wrap=True), label(wrap=True)
        question = [label(about, "muted", wrap=True)] if about else []
        self.setLayout(column(*question, self.heading, self.text, margin=10))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName("Feedback")
        self.hide()

    def show_feedback(self, feedback: Feedback | None) -> None:
        self.setVisible(feedback is not None)
        if feedback and feedback != self._shown:
            self._shown = feedback
            sign = {True: "✓ ", False: "✗ ", None: ""}[feedback.is_right]
            self.heading.setText(sign + feedback.heading)
            show_text(self.text, flowed(feedback.text).replace("\n", "\n\n"))
            self.setAccessibleName(f"{feedback.heading} {feedback.text}")
            set_role(self, "trouble" if feedback.is_right is False else "hint")


class _RadioButton(QRadioButton):
    """An arrow key chooses the button that it goes to. In Qt, it does so only from a chosen one."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        for other in self.group().buttons():
            if other is not self and other.hasFocus():
                other.setChecked(True)


class _Choice(QWidget):
    """A radio button whose text wraps, which Qt's own does not."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.button = _RadioButton()
        self.button.setAccessibleName(text)
        layout = row(self.button, label(text, wrap=True), spacing=2, stretch=1)
        layout.setAlignment(self.button, Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.button.click()
