"""Fields that each edit one key of a draft's tables."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Protocol, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit, QPlainTextEdit, QSizePolicy, QWidget

from sandbox.engine.timed_edits import Table
from sandbox.storage.drafts.draft import Draft
from sandbox.util.text import printable

from ...common.form import Choice
from ...common.number_box import NumberBox, number_field
from ...common.widgets import (
    STRETCH,
    Part,
    action,
    button,
    column,
    label,
    literal,
    row,
    tool_button,
)
from ...panels.widgets import narrow
from . import picker
from .picker import Option

T = TypeVar("T")

LAST_STEP = 10**9
CAPTION_LETTERS, NUMBER_LETTERS = 15, 12  # the widths of a caption and of a box for a number
REMOVER_WIDTH = 30  # with the gap before it
MOST_LINES = 12  # after which a box of text scrolls


class Owner(Protocol):
    """What a form tells of its edits."""

    draft: Draft

    def typed(self, *, in_world: bool = False) -> None:
        """Note that a field has changed the draft."""

    def change(self, do: Callable[[], object], *, in_world: bool = False) -> None:
        """Make a change that can be undone, and after which other fields are needed."""

    def show_problem(self, problem: Exception | str) -> None: ...


def put(table: Table, key: str, value: object) -> None:
    """Set a key, or leave it out if its value says nothing."""
    if value is None or value is False or value in ("", []):
        table.pop(key, None)
    else:
        table[key] = value


class Form(QWidget):
    """A column of fields. The methods that make a field return it, for `add` to place."""

    def __init__(self, owner: Owner) -> None:
        super().__init__()
        self.owner, self.draft, self.world = owner, owner.draft, owner.draft.world
        self._column = column(spacing=6)
        self._column.setContentsMargins(0, 2, 4, 2)
        self.setLayout(column(self._column, STRETCH))
        self._letter = self.fontMetrics().horizontalAdvance("0")

    # Placing

    def add(self, caption: str, *parts: Part) -> None:
        """Add a line of fields, after any caption. The first field takes the spare width."""
        made = row(*parts, spacing=4, stretch=0 if STRETCH not in parts else None)
        if caption:
            words = label(caption, wrap=True)
            words.setFixedWidth(CAPTION_LETTERS * self._letter)
            made.insertWidget(0, words)
        self._column.addLayout(made)

    def add_indented(self, words: str, field: QWidget) -> None:
        """Add a field that belongs to the line above it."""
        made = row(label(words, wrap=True), field, stretch=0)
        made.setContentsMargins(2 * self._letter, 0, REMOVER_WIDTH, 0)
        self._column.addLayout(made)

    def heading(self, text: str = "") -> None:
        """Begin a section, under a line."""
        rule = QFrame(self)
        rule.setProperty("role", "rule")
        rule.setFixedHeight(1)
        self._column.addSpacing(3)
        self._column.addWidget(rule)
        if text:
            self.add("", label(text, "heading", wrap=True))

    def note(self, text: str, role: str = "muted") -> None:
        self.add("", label(text, role, wrap=True))

    # Fields that change one value

    def line(self, name: str, text: str, put: Callable[[str], object], most: int) -> QLineEdit:
        made = QLineEdit(text, maxLength=max(most, len(text)))
        made.setAccessibleName(name)
        made.setCursorPosition(0)
        made.textEdited.connect(lambda text: self._put(put, printable(text).strip()))
        return made

    def key_line(self, name: str, table: Table, key: str, most: int, hint: str = "") -> QLineEdit:
        made = self.line(name, table.get(key, ""), partial(put, table, key), most)
        made.setPlaceholderText(hint)
        return made

    def text(self, name: str, table: Table, key: str, most: int, hint: str = "") -> QPlainTextEdit:
        """A box that grows with its text."""

        def take() -> None:
            text = printable(made.toPlainText()).strip()
            self._put(partial(put, table, key), text[:most])
            if len(text) > most:
                self.owner.show_problem(f"Only the first {most:,} characters are kept.")

        made = _GrowingText(placeholderText=hint or name, tabChangesFocus=True)
        made.setAccessibleName(name)
        made.setPlainText(table.get(key, ""))
        made.textChanged.connect(take)
        return made

    def box(self, made: NumberBox, put: Callable[[Any], object], in_world: bool) -> NumberBox:
        made.setFixedWidth(NUMBER_LETTERS * self._letter)
        made.setButtonSymbols(NumberBox.ButtonSymbols.NoButtons)
        made.valueChanged.connect(lambda value: self._put(put, value, in_world))
        made.refused.connect(self.owner.show_problem)
        return made

    def number(
        self,
        name: str,
        table: Table,
        key: str,
        span: tuple[float, float],
        blank: str | None = None,
    ) -> NumberBox:
        """A box for a number. It can be left empty, and then shows `blank`, if that is given."""
        field = number_field(name, *span, optional=True)
        made = NumberBox(field, table.get(key), blank or "")
        store = table.__setitem__ if blank is None else partial(put, table)
        return self.box(made, partial(store, key), in_world=False)

    # Fields after which the form is made again

    def tick(
        self, text: str, is_on: bool, switch: Callable[[bool], object], name: str = ""
    ) -> QCheckBox:
        made = QCheckBox(literal(text))
        made.setAccessibleName(name or text)
        made.setChecked(is_on)
        made.clicked.connect(lambda: self.owner.change(partial(switch, made.isChecked())))
        return made

    def key_tick(self, text: str, table: Table, key: str) -> QCheckBox:
        return self.tick(text, bool(table.get(key)), partial(put, table, key))

    def choice(
        self,
        name: str,
        titles: Mapping[T, str],
        chosen: T,
        choose: Callable[[T], object],
        in_world: bool = False,
    ) -> QWidget:
        def take(at: int) -> None:
            if values[at] != chosen:
                self.owner.change(partial(choose, values[at]), in_world=in_world)

        made, values = narrow(Choice()), list(titles)
        made.setAccessibleName(name)
        made.addItems(list(titles.values()))
        made.setPlaceholderText("Choose…")
        made.setCurrentIndex(values.index(chosen) if chosen in values else -1)
        made.activated.connect(take)
        return made

    def variant(self, name: str, table: Table, key: str, otherwise: str) -> QWidget:
        """Choose one of the lesson's variants, or else none, which `otherwise` describes."""
        titles = {None: otherwise} | {each: each for each in self.draft.variant_names}
        return self.choice(name, titles, table.get(key), partial(put, table, key))

    def button(self, text: str, do: Callable[[], object], name: str = "") -> QWidget:
        made = button(text, partial(self.owner.change, do))
        made.setAccessibleName(name or text)
        return made

    def picking(
        self,
        text: str,
        name: str,
        options: Callable[[], Sequence[Option]],
        take: Callable[[Any], object],
        in_world: bool = False,
    ) -> QWidget:
        """A button that offers a list to choose from."""

        def offer() -> None:
            if chosen := picker.pick(self, name, options()):
                self.owner.change(partial(take, chosen.value), in_world=in_world)

        made = button(literal(text), offer)
        made.setAccessibleName(name)
        return made

    def remover(self, what: str, do: Callable[[], object], in_world: bool = False) -> QWidget:
        remove = partial(self.owner.change, do, in_world=in_world)
        return tool_button(action(self, literal(f"Remove {what}"), remove, icon="close"))

    def _put(self, put: Callable[[T], object], value: T, in_world: bool = False) -> None:
        put(value)
        self.owner.typed(in_world=in_world)


class _GrowingText(QPlainTextEdit):
    def __init__(self, **properties: Any) -> None:
        super().__init__(**properties)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.textChanged.connect(self._fit)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        metrics, margin = self.fontMetrics(), round(self.document().documentMargin())
        room = self.viewport().rect().adjusted(margin, 0, -margin, 0)
        text = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, self.toPlainText() + " ")
        lines = min(max(round(text.height() / metrics.lineSpacing()), 2), MOST_LINES)
        self.setFixedHeight(lines * (metrics.lineSpacing() + 1) + 2 * margin + 6)
