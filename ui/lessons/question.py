"""A step's question, with choices to pick from or a box to write in."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QButtonGroup, QPlainTextEdit, QRadioButton, QWidget

from sandbox.engine.lesson import LessonStep
from sandbox.lessons.work import MAX_ANSWER

from ..common.widgets import column, label, row

ANSWER_HEIGHT = 96


class Question(QWidget):
    answered = Signal(str)

    def __init__(self, step: LessonStep, answer: str) -> None:
        super().__init__()
        layout = column(label(step.question, "heading", wrap=True), spacing=8)
        self.setLayout(layout)
        self._choices = QButtonGroup(self)
        for text in step.choices:
            choice = _Choice(text)
            choice.button.setChecked(text == answer)
            choice.button.clicked.connect(lambda *_, text=text: self.answered.emit(text))
            self._choices.addButton(choice.button)
            layout.addWidget(choice)
        if not step.choices:
            self._box = QPlainTextEdit(placeholderText="Your answer", tabChangesFocus=True)
            self._box.setPlainText(answer)
            self._box.setAccessibleName(step.question)
            self._box.setFixedHeight(ANSWER_HEIGHT)
            self._box.textChanged.connect(self._type)
            limit = f"Only the first {MAX_ANSWER:,} characters are kept."
            self._too_long = label(limit, "bad", wrap=True)
            self._too_long.hide()
            layout.addLayout(column(self._box, self._too_long))

    def _type(self) -> None:
        self._too_long.setVisible(len(text := self._box.toPlainText()) > MAX_ANSWER)
        self.answered.emit(text)


class _Choice(QWidget):
    """A radio button whose text wraps, which Qt's own does not."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.button = QRadioButton()
        self.button.setAccessibleName(text)
        layout = row(self.button, label(text, wrap=True), spacing=2, stretch=1)
        layout.setAlignment(self.button, Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.button.click()
