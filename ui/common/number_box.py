"""The box in which every number is typed.

Qt's own spin boxes drop each character that they do not expect, so that 4.5 can become 45. This
one takes any text, and then either reads it or says why it cannot.
"""

import html
import math
from contextlib import suppress
from typing import Any

from PySide6.QtCore import QEvent, QLocale, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QWheelEvent
from PySide6.QtWidgets import QAbstractSpinBox, QToolTip, QWidget

from sandbox import SandboxError
from sandbox.kit.params import AUTO, MAIN_GROUP, Parameter, Value, format_value, typed
from sandbox.util.numerals import listed_numbers, without_doubt

from . import theme

USUAL_DIGITS = 9  # a box is no wider than this many, unless its layout stretches it


def number_field(name: str, low: float, high: float, *, optional: bool = False) -> Parameter:
    """Describe a number that is not one of a world's parameters. It is whole if `low` is an int."""
    return Parameter(name, type(low), None, name, "", MAIN_GROUP, False, optional, low, high)


def read_typed(parameter: Parameter, text: str) -> Value:
    """The value that a user means by `text`. Raises SandboxError if it could mean two."""
    if parameter.kind not in (int, float):
        return parameter.read(text)
    return parameter.read(without_doubt(text, parameter.kind is int, _writes_decimal_commas()))


def as_typed(text: str) -> str:
    """Write a value so that `read_typed` is in no doubt of it: 1.125 may become 1.1250."""
    try:
        return without_doubt(text, False, _writes_decimal_commas())
    except SandboxError:
        return f"{text}0"


def typed_list(parameter: Parameter, text: str) -> list[str]:
    """Split a typed list of values. Raises SandboxError if it could be split in two ways."""
    whole = parameter.kind is not float
    return listed_numbers(text, parameter.high, whole, _writes_decimal_commas())


def numbers_are_valid(parent: QWidget) -> bool:
    """Whether every enabled box in `parent` can be read. The first that cannot says why."""
    return all(box.commit() for box in parent.findChildren(NumberBox) if box.isEnabled())


def _writes_decimal_commas() -> bool:
    return QLocale().decimalPoint() == ","


class NumberBox(QAbstractSpinBox):
    """A box for one number. Its methods are named as those of QSpinBox.

    With keyboard tracking, the value follows the typing, and text that cannot be read stays in the
    box to be corrected: call `numbers_are_valid` before acting on the value. Without it, the value
    changes when editing ends, and such text gives way to the last value.
    """

    valueChanged = Signal(object)
    refused = Signal(str)  # why the text cannot be read

    def __init__(self, parameter: Parameter, value: Value = None, blank: str = AUTO) -> None:
        """Make the box. `blank` is the word that an optional number shows while it is empty."""
        super().__init__()
        self._parameter, self._value, self._prefix = parameter, value, ""
        self.setAccessibleName(parameter.title)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.lineEdit().setPlaceholderText(blank if parameter.optional else "")
        self.lineEdit().textEdited.connect(self._follow_typing)
        self.editingFinished.connect(self.commit)
        self._show_value()

    def value(self) -> Any:
        """The last value that could be read."""
        return self._value

    def setValue(self, value: Value) -> None:
        if isinstance(value, int | float):
            value = self._parameter.kind(min(max(value, self._parameter.low), self._parameter.high))
        old, self._value = self._value, value
        self._show_value()
        if value != old:
            self.valueChanged.emit(value)

    def setPrefix(self, prefix: str) -> None:
        self._prefix = prefix
        self._show_value()
        self.updateGeometry()

    def commit(self) -> bool:
        """Take the value from the text, and return whether it could be read."""
        try:
            self.setValue(self._read())
        except SandboxError as error:
            if self.keyboardTracking():
                self._mark(bad=True)
            else:
                self._show_value()
            self.refused.emit(str(error))
            return False
        return True

    def explain(self, problem: str) -> None:
        """Show a problem under the box. Connect `refused` to this, or show it somewhere else."""
        place = self.mapToGlobal(self.rect().bottomLeft())
        QToolTip.showText(place, f"<p>{html.escape(problem)}</p>", self.window())

    def sizeHint(self) -> QSize:
        digits = min(len(format_value(self._parameter.high)), USUAL_DIGITS)
        room = self.fontMetrics().horizontalAdvance(self._prefix + "0" * digits)
        return super().sizeHint() + QSize(room, 0)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        flags = QAbstractSpinBox.StepEnabledFlag
        return flags.StepUpEnabled | flags.StepDownEnabled

    def stepBy(self, steps: int) -> None:
        """Step the value's second digit up or down. A whole number under 1,000 moves by 1."""
        value = self._value
        with suppress(SandboxError):
            value = self._read()
        if not isinstance(value, int | float):
            value = max(self._parameter.low, 0)
        step = 10.0 ** (math.floor(math.log10(abs(value) or 0.1)) - 1)
        if self._parameter.kind is int:
            step = step if abs(value) >= 1000 else 1
        self.setValue(round(value + steps * step, 12))

    def event(self, event: QEvent) -> bool:
        """Leave Undo and Redo to the window, unless a number is being typed."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            is_typing = self.lineEdit().isUndoAvailable() or self.lineEdit().isRedoAvailable()
            if (event.matches(keys.Undo) or event.matches(keys.Redo)) and not is_typing:
                event.ignore()
                return False
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the wheel scrolls the form

    def _text(self) -> str:
        number = "" if self._value is None else typed(self._value)
        return self._prefix + as_typed(number)

    def _read(self) -> Value:
        text = self.text().removeprefix(self._prefix.strip()).strip()
        return read_typed(self._parameter, text or AUTO * self._parameter.optional)

    def _follow_typing(self) -> None:
        self._mark(bad=False)
        if self.keyboardTracking():
            with suppress(SandboxError):
                if (value := self._read()) != self._value:
                    self._value = value
                    self.valueChanged.emit(value)

    def _show_value(self) -> None:
        self._mark(bad=False)
        self.lineEdit().setText(self._text())

    def _mark(self, bad: bool) -> None:
        self.lineEdit().setStyleSheet(f"color: {theme.current().bad}" if bad else "")
