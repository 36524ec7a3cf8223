"""A creature's rules in the Inspector, with shares of its turns. Unused rules can be hidden."""

import html
from collections.abc import Collection, Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QLabel, QMenu, QToolButton, QWidget

from sandbox.kit.ecosystem.rules import RuleDetail
from sandbox.kit.edits import Track
from sandbox.records.groups import Bearers
from sandbox.records.tracking import free_name
from sandbox.util.text import counted, percent

from ...common import theme
from ...common.widgets import STRETCH, action, column, label, row, set_role, tip
from ...session.session import Session
from ..painting import draw_box

GUTTER, INDENT, DEEPEST = 16, 12, 8
SHARE_WIDTH = 44
BRIEFLY = {"fires": "fires next", "not reached": ""}
_BLANK = RuleDetail("", "", 0, 0, None, "")


def rule_of(detail: RuleDetail) -> str:
    return f"{detail.condition} -> {detail.action}"


def is_used(detail: RuleDetail) -> bool:
    return bool(detail.share) or detail.outcome == "fires"


class RuleRow(QWidget):
    """One rule, with a bar for its share."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.detail, self.firing, self.is_rule = _BLANK, False, False
        self.rule, self.why = QLabel(wordWrap=True), label(role="muted", wrap=True)
        self.rule.setTextFormat(Qt.TextFormat.RichText)
        self.share = label()
        self.share.setFixedWidth(SHARE_WIDTH)
        self.share.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        small = self.why.font()
        small.setPointSizeF(small.pointSizeF() * 0.88)
        self.why.setFont(small)
        self.setLayout(column(row(self.rule, self.share, spacing=4), self.why, spacing=0))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_rule(
        self, detail: RuleDetail, *, firing: bool, is_rule: bool, explained: bool
    ) -> None:
        self.detail, self.firing, self.is_rule = detail, firing, is_rule
        colours = theme.current()
        ink = colours.text if detail.share or firing else colours.muted
        condition, deed = html.escape(detail.condition), html.escape(detail.action)
        self.rule.setText(f"<span style='color: {ink}'>{condition} → <b>{deed}</b></span>")
        self.share.setText(percent(detail.share) if detail.share else "")
        why = BRIEFLY.get(detail.outcome or "", detail.why)
        is_over = firing and why and detail.outcome not in (None, "fires")
        self.why.setText(f"acted last. Next turn: {why}" if is_over else why)
        self.why.setVisible(explained and bool(self.why.text()))
        set_role(self.why, {"failed": "bad", "fires": "changed"}.get(detail.outcome or "", "muted"))
        self.setContentsMargins(GUTTER + INDENT * min(detail.depth, DEEPEST), 2, 4, 2)
        self.setAccessibleName(rule_of(detail))
        self.setToolTip(tip("Right-click to track this rule") if is_rule else "")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, whole = theme.current(), QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw_box(painter, whole, 4, colours.wash if self.firing else colours.surface)
            if self.detail.share:
                bar = QRectF(self.share.geometry()).adjusted(0, 1, 0, 0)
                bar.setHeight(self.fontMetrics().height() - 2)
                for share, opacity in ((1, 0.1), (self.detail.share, 0.4)):
                    painter.setBrush(theme.faded(colours.accent, opacity))
                    painter.drawRoundedRect(bar.adjusted(0, 0, (share - 1) * bar.width(), 0), 2, 2)
            for depth in range(min(self.detail.depth, DEEPEST)):
                line = QRectF(GUTTER + INDENT * depth + 3, 0, 1, self.height())
                painter.fillRect(line, theme.faded(colours.muted, 0.5))
            if self.firing:
                middle = 2 + self.fontMetrics().height() / 2
                corners = ((5, middle - 4), (12, middle), (5, middle + 4))
                painter.setBrush(QColor(colours.accent))
                painter.drawPolygon([QPointF(*corner) for corner in corners])
            if self.hasFocus():
                draw_box(painter, whole, 4, None, colours.accent)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.is_rule:
            self.menu().popup(event.globalPos())

    def menu(self) -> QMenu:
        """Make the menu for the rule shown now. The row may show another while it is open."""
        menu, detail, rule = QMenu(self), self.detail, rule_of(self.detail)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for text, do in (
            ("&Track This Rule", partial(self._track, rule)),
            (f"Track Any “{detail.condition}”", partial(self._track, detail.condition)),
            (f"Track Any “{detail.action}”", partial(self._track, detail.action)),
            ("&Show Its Bearers", lambda: self._session.selection.select_group(Bearers(rule))),
            ("&Copy", partial(QApplication.clipboard().setText, rule)),
        ):
            menu.addAction(action(menu, text, do))
        return menu

    def _track(self, rule: str) -> None:
        session = self._session

        def track(name: str) -> None:
            told = f"The bearers of “{rule}” are now counted as {name}."
            session.edit(Track(name, rule=rule), then=lambda _: session.show_status(told))

        session.ask(lambda timeline: free_name(rule, timeline.simulation.names_taken), track)


class RulesView(QWidget):
    def __init__(self, session: Session, title: str) -> None:
        super().__init__()
        self._session = session
        self._rules: Sequence[RuleDetail] = ()
        self._idle, self._firing = _BLANK, 0
        self.rows: list[RuleRow] = []
        self._leading: Collection[int] = ()
        self._list = column(spacing=1)
        self.unfold = QToolButton(autoRaise=True)
        self.unfold.setCheckable(True)
        self.unfold.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.unfold.setAccessibleName("Show the rules that have never fired")
        self.unfold.toggled.connect(self._show)
        self._note = label(role="muted", wrap=True)
        heading = row(label(title, "heading"), STRETCH, label("share of turns", "muted"))
        self.setLayout(column(heading, self._list, self.unfold, self._note, spacing=4))
        session.pace_changed.connect(self._show)

    def show_rules(
        self,
        rules: Sequence[RuleDetail],
        firing: int | None,
        idle: RuleDetail,
        leading: Collection[int] = (),
    ) -> None:
        """List a creature's rules, and mark the one that is firing.

        `idle` stands for the turns on which no rule acted. It is listed if it has a share.
        The rules in `leading` never act, but lead to one that does, so they are not hidden.
        """
        self._rules, self._idle, self._leading = rules, idle, leading
        self._firing = len(rules) if firing is None else firing
        self._show()

    def _show(self) -> None:
        playing, listed = self._session.playing, list(self._rules)
        if self._idle.share:
            listed.append(self._idle)
        while len(self.rows) < len(listed):
            self.rows.append(RuleRow(self._session))
            self._list.addWidget(self.rows[-1])
        living = any(detail.outcome for detail in listed)
        unused = {at for at, each in enumerate(listed) if not is_used(each)} - {*self._leading}
        if not any(each.share for each in listed):  # it has yet to take a turn
            unused = set()
        unfolded = self.unfold.isChecked()
        self.unfold.setVisible(bool(unused))
        self.unfold.setIcon(theme.icon("chevron-up" if unfolded else "chevron-down"))
        self.unfold.setText(
            f"{'Hide' if unfolded else 'Show'} {counted(len(unused), 'rule')} that never fired"
        )
        for index, each in enumerate(self.rows):
            if index < len(listed):
                firing, is_rule = living and index == self._firing, index < len(self._rules)
                each.show_rule(listed[index], firing=firing, is_rule=is_rule, explained=not playing)
            each.setVisible(index < len(listed) and (unfolded or index not in unused))
        hint = " Pause to see why a rule does not fire." if playing else ""
        if any(each.why.isVisibleTo(self) for each in self.rows):
            hint = " The notes under the rules are about its next turn."
        self._note.setText(f"The highlighted rule acted last.{hint}" if living else "")
