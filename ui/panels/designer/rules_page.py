"""The Designer's rules: a row of menus for each, in the order in which they are read."""

from collections.abc import Collection, Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame, QToolButton, QWidget

from sandbox.analysis.genomes.phrases import Phrases
from sandbox.kit.ecosystem.rules import Rule, RuleForm

from ...common import theme
from ...common.widgets import STRETCH, button, clear, column, holding, label, row, scrolling, tip
from .phrase_button import PhraseButton

ORDER = "Each turn it does the first rule that works. Drag a number to move its rule."
INDENT = 10  # px for each block that a rule is in
STEPS = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}


class Handle(QToolButton):
    """A button that shows a rule's number. Dragging it, or pressing Up or Down, moves the rule."""

    dragged = Signal(QPoint)  # to this place on the screen
    dropped = Signal(QPoint)
    stepped = Signal(int)

    def __init__(self, number: int) -> None:
        super().__init__()
        self.setText(str(number))
        self.setAccessibleName(f"Move rule {number}")
        self.setToolTip(tip("Drag to move this rule, or press Up or Down"))
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setStyleSheet("QToolButton { padding: 0; }")
        self.setFixedWidth(24 + self.fontMetrics().horizontalAdvance("00"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.SizeVerCursor)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.dragged.emit(event.globalPosition().toPoint())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self.dropped.emit(event.globalPosition().toPoint())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := STEPS.get(Qt.Key(event.key())):
            self.stepped.emit(step)
        else:
            super().keyPressEvent(event)


class RuleRow(QWidget):
    def __init__(self, number: int, conditions: Phrases, actions: Phrases) -> None:
        super().__init__()
        self.handle, self.remove = Handle(number), QToolButton()
        self.condition, self.action = PhraseButton(conditions), PhraseButton(actions)
        self.remove.setIcon(theme.icon("close"))
        self.remove.setStyleSheet("QToolButton { padding: 0; }")
        self.remove.setToolTip("Remove this rule")
        self.remove.setAccessibleName(f"Remove rule {number}")
        self._indent = QWidget()
        parts = (self.handle, self._indent, self.condition, label("→"), self.action, self.remove)
        layout = row(*parts, spacing=2)
        for side in (self.condition, self.action):
            layout.setStretchFactor(side, 1)
        self.setLayout(layout)

    def show_rule(self, condition: str, action: str, depth: int) -> None:
        self._indent.setFixedWidth(INDENT * min(depth, 4))
        for word, side, text in (("When", self.condition, condition), ("Do", self.action, action)):
            side.setText(text)
            side.setAccessibleName(f"Rule {self.handle.text()}: {word.lower()} {text}")

    def mark(self, doubtful: bool) -> None:
        warning = theme.icon("alert", theme.current().warn)
        self.handle.setIcon(warning if doubtful else theme.icon("drag-vertical"))


class RulesPage(QWidget):
    rewritten = Signal(int, str)
    moved = Signal(int, int)
    removed = Signal(int)
    added = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[RuleRow] = []
        self._list = column(spacing=1)
        self._content = holding(column(self._list, STRETCH, spacing=0))
        self._scroll = scrolling(self._content)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._marker = QFrame(self._content, frameShape=QFrame.Shape.HLine, lineWidth=2)
        self._marker.hide()
        self.add = button("Add", self.added.emit, help="Add a rule at the top", icon="plus")
        self.add.setStyleSheet("QPushButton { padding: 1px 4px; }")
        self.meaning = label(ORDER, "muted", wrap=True)
        self.meaning.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.meaning.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        heads = row(self.add, label("When", "heading"), label("Do", "heading"))
        heads.setStretch(1, 4)
        heads.setStretch(2, 5)
        layout = column(heads, self._scroll, self.meaning, margin=2, spacing=2)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def offer(self, form: RuleForm, conditions: Phrases, actions: Phrases) -> None:
        self._form, self._phrases = form, (conditions, actions)
        clear(self._list)
        self.rows = []
        self.meaning.setText(ORDER)

    def show_rules(self, rules: Sequence[Rule]) -> None:
        """Show a row for each rule. Existing rows are reused, so that the focus stays put."""
        while len(self.rows) > len(rules):
            gone = self.rows.pop()
            gone.hide()
            gone.deleteLater()
        while len(self.rows) < len(rules):
            self._add_row(len(self.rows))
        vocabulary, depths = self._form.vocabulary, self._form.depths(rules)
        for each, (condition, action), depth in zip(self.rows, rules, depths, strict=True):
            each.show_rule(vocabulary.conditions[condition], vocabulary.actions[action], depth)
            each.remove.setEnabled(len(rules) > 1)
        self.add.setEnabled(0 < len(rules) < self._form.max_rules)

    def mark(self, doubtful: Collection[int]) -> None:
        for index, each in enumerate(self.rows):
            each.mark(index in doubtful)

    def focus_on(self, index: int) -> None:
        self.rows[index].handle.setFocus()
        self._scroll.ensureWidgetVisible(self.rows[index], 0, 0)

    def _add_row(self, index: int) -> None:
        made = RuleRow(index + 1, *self._phrases)
        made.mark(False)
        made.condition.chosen.connect(
            lambda text: self.rewritten.emit(index, f"{text} -> {made.action.text()}")
        )
        made.action.chosen.connect(
            lambda text: self.rewritten.emit(index, f"{made.condition.text()} -> {text}")
        )
        for side in (made.condition, made.action):
            side.described.connect(self.meaning.setText)
        made.remove.clicked.connect(lambda: self.removed.emit(index))
        made.handle.stepped.connect(lambda step: self._move(index, index + step))
        made.handle.dragged.connect(partial(self._drag, index))
        made.handle.dropped.connect(lambda at: self._move(index, self._row_at(at)))
        self._list.addWidget(made)
        self.rows.append(made)

    def _row_at(self, at: QPoint) -> int:
        y = self._content.mapFromGlobal(at).y()
        return sum(y > each.geometry().bottom() for each in self.rows[:-1])

    def _drag(self, index: int, at: QPoint) -> None:
        to = self._row_at(at)
        area = self.rows[to].geometry()
        self._marker.setGeometry(
            0, area.top() - 1 if to < index else area.bottom(), area.width(), 2
        )
        self._marker.setVisible(to != index)
        self._marker.raise_()
        self._scroll.ensureWidgetVisible(self.rows[to], 0, 0)

    def _move(self, index: int, to: int) -> None:
        self._marker.hide()
        if to != index and 0 <= to < len(self.rows):
            self.moved.emit(index, to)
            self.focus_on(to)
