"""The Species dock: a list of the living or the extinct, and the card of the selected one."""

from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QModelIndex, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import (
    QInputDialog,
    QListView,
    QStackedLayout,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTabBar,
    QWidget,
)

from sandbox.engine.timeline import Timeline
from sandbox.kit.ecosystem.field_guide import HasFieldGuide, SpeciesSummary
from sandbox.records.groups import Species
from sandbox.util.text import counted, tidy

from ...common import theme
from ...common.widgets import (
    STRETCH,
    action,
    column,
    flat_button,
    holding,
    row,
    scrolling,
    tip,
    tool_button,
)
from ...plots.figure import Figure, on_white, run_title
from ...session.live_query import LiveQuery
from ..context import PanelContext
from ..widgets import Index, on_return
from .card import Card, CardData, card_data
from .common import Portraits, name_font, numbers_of, selected_species, summaries

LINE_HEIGHT, PORTRAIT, CARD_WIDTH = 14, 48, 380
LIVING, EXTINCT = range(2)


class _GuideData(NamedTuple):
    species: list[SpeciesSummary]
    card: CardData | None


class FieldGuide(QWidget):
    """The dock that shows the selected species' card, or the list if none is selected."""

    export_requested = Signal(Figure)

    def __init__(self, context: PanelContext, portraits: Portraits) -> None:
        super().__init__()
        self._session, self._portraits = context.session, portraits
        self.species: list[SpeciesSummary] = []
        self.shown: CardData | None = None
        self.tabs, self.rows, self.card = QTabBar(), QListView(), Card(portraits)
        self._model = _Rows(self)
        for title in ("Living", "Extinct"):
            self.tabs.addTab(title)
        self.tabs.setAccessibleName("Living or extinct species")
        self.rows.setAccessibleName("Species")
        self.rows.setModel(self._model)
        self.rows.setItemDelegate(_RowPainter(self, self._model, portraits))
        self.rows.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.rows.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.rows.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.rows.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.back = flat_button("All species", theme.icon("chevron-left"))
        self.rename = action(self, "Rename…", self._rename, icon="pencil-outline")
        export = action(
            self,
            "Export…",
            lambda: self.ask_figure(self.export_requested.emit),
            help="Save this card as PNG, SVG or CSV",
            icon="export-variant",
        )
        tools = row(self.back, STRETCH, tool_button(self.rename), tool_button(export), spacing=0)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(holding(column(self.tabs, self.rows, margin=4, spacing=4)))
        self._pages.addWidget(
            holding(
                column(tools, scrolling(self.card, "The selected species"), margin=2, spacing=0)
            )
        )

        self._live_query = LiveQuery(self._session, self, self._look_up, self._show, every=1)
        self.tabs.currentChanged.connect(self._fill_list)
        self.rows.clicked.connect(self._choose)
        on_return(self.rows, lambda: self._choose(self.rows.currentIndex()))
        self.back.clicked.connect(lambda: self._session.selection.select_group(None))
        self.card.parent_chosen.connect(self._choose_parent)
        self.card.beginning_chosen.connect(context.go_to_beginning)
        self._session.selection.group_changed.connect(self._live_query.again)
        self._session.opened.connect(lambda: self._show(_GuideData([], None)))

    def ask_figure(self, then: Callable[[Figure], object]) -> None:
        """Make a figure of the card that is showing."""
        session, card = self._session, Card(self._portraits, for_file=True)
        if data := self.shown:
            card.show_card(data)
            title = run_title(session.world, session.frame.seed, data.species[data.number].name)
            then(Figure(title, on_white([card], CARD_WIDTH), data.table))

    def _look_up(self, timeline: Timeline) -> _GuideData:
        species = summaries(timeline)
        number = selected_species(self._session, species)
        return _GuideData(species, None if number is None else card_data(timeline, species, number))

    def _show(self, data: _GuideData) -> None:
        self.species, self.shown = data
        living = sum(each.died is None for each in self.species)
        has_merged = any(each.merged_into is not None for each in self.species)
        gone = "Extinct or merged" if has_merged else "Extinct"
        self.tabs.setTabText(LIVING, f"Living ({living:,})")
        self.tabs.setTabText(EXTINCT, f"{gone} ({len(self.species) - living:,})")
        self._fill_list()
        if data.card:
            self.card.show_card(data.card)
        self._pages.setCurrentIndex(bool(data.card))

    def _fill_list(self) -> None:
        """List the living, meat eaters first, or the extinct, latest first.

        The order ignores their numbers, so that rows stay put during a run.
        """
        if self.tabs.currentIndex() == LIVING:
            listed = [each for each in self.species if each.died is None]
            listed.sort(key=lambda each: -each.level)
        else:
            listed = [each for each in self.species if each.died is not None]
            listed.sort(key=lambda each: -(each.died or 0))
        self.rows.setUniformItemSizes(self.tabs.currentIndex() == EXTINCT)
        self._model.show_species(listed, self._session.world.step_name if listed else "")
        self.rows.doItemsLayout()

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            self._session.selection.select_group(Species(self._model.species[index.row()].name))

    def _choose_parent(self) -> None:
        if self.shown and (parent := self.species[self.shown.number].parent) is not None:
            self._session.selection.select_group(Species(self.species[parent].name))

    def _rename(self) -> None:
        session, world = self._session, self._session.world
        if not (self.shown and isinstance(world, HasFieldGuide)):
            return
        number, old = self.shown.number, self.species[self.shown.number].name
        session.hold(True)
        name, given = QInputDialog.getText(self, "Rename Species", "Name:", text=old)
        session.hold(False)
        if given and (name := tidy(name)) != old:
            edit = world.species_renamed(number, name)
            session.edit(edit, then=lambda _: session.selection.select_group(Species(name)))


class _Rows(QAbstractListModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.species: list[SpeciesSummary] = []
        self._step_name = ""

    def show_species(self, species: list[SpeciesSummary], step_name: str) -> None:
        """Replace the rows in place, so that the list keeps its scroll and its current row."""
        old, new, self._step_name = len(self.species), len(species), step_name
        if new > old:
            self.beginInsertRows(QModelIndex(), old, new - 1)
        elif new < old:
            self.beginRemoveRows(QModelIndex(), new, old - 1)
        self.species = species
        if new != old:
            (self.endInsertRows if new > old else self.endRemoveRows)()
        if new:
            self.dataChanged.emit(self.index(0), self.index(new - 1))

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.species)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.ToolTipRole):
            return None
        each = self.species[index.row()]
        text = f"{each.name}\n{each.sentence}\n{numbers_of(each, self._step_name)}."
        return tip(text) if role == Qt.ItemDataRole.ToolTipRole else text


class _RowPainter(QStyledItemDelegate):
    def __init__(self, parent: QWidget, rows: _Rows, portraits: Portraits) -> None:
        super().__init__(parent)
        self._rows, self._portraits = rows, portraits

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 30 + LINE_HEIGHT * _line_count(self._rows.species[index.row()]))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        species, colours = self._rows.species[index.row()], theme.current()
        cell, flags = QRectF(option.rect), Qt.AlignmentFlag
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & (QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus):
            painter.fillRect(cell, QColor(colours.wash))
        square = QRectF(cell.left() + 5, cell.center().y() - PORTRAIT / 2, PORTRAIT, PORTRAIT)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.tinted(species.colour, colours.surface, 0.2))
        painter.drawRoundedRect(square, 9, 9)
        self._portraits.paint(painter, species, square.adjusted(2, 2, -2, -2))

        text = cell.adjusted(PORTRAIT + 13, 5, -7, -3)
        count = _count_text(species)
        painter.setFont(theme.font(12))
        painter.setPen(QColor(colours.text if species.died is None else colours.muted))
        painter.drawText(text.adjusted(0, 1, 0, 0), flags.AlignRight, count)
        room = int(text.width()) - painter.fontMetrics().horizontalAdvance(count) - 8
        painter.setFont(name_font(13, bold=True))
        painter.setPen(QColor(colours.text))
        name = painter.fontMetrics().elidedText(species.name, Qt.TextElideMode.ElideRight, room)
        painter.drawText(text, flags.AlignLeft, name)
        painter.setFont(theme.font(11))
        painter.setPen(QColor(colours.muted))
        lines = text.adjusted(0, 19, 0, 0)
        wrapped = _wrapped(
            species.sentence, painter.fontMetrics(), lines.width(), _line_count(species)
        )
        painter.drawText(lines, flags.AlignLeft, wrapped)
        painter.restore()


def _count_text(species: SpeciesSummary) -> str:
    """The count in a row's corner. The hunters in all rows add up to those in the status bar."""
    if species.died is not None:
        return f"{'extinct' if species.merged_into is None else 'merged'} at {species.died:,}"
    if species.hunters == species.members:
        return counted(species.hunters, "hunter")
    if species.hunters or species.diet == "hunter":
        return f"{counted(species.hunters, 'hunter')} of {species.members:,}"
    return f"{species.members:,}"


def _line_count(species: SpeciesSummary) -> int:
    """How many lines a row gives its description. Meat eaters and the extinct get one more."""
    return 3 if species.died is not None or species.level > 2 else 2


def _wrapped(text: str, metrics: QFontMetrics, width: float, lines: int) -> str:
    """Wrap text into this many lines, and cut the last one short if need be."""
    if lines == 1:
        return metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(width))
    words = text.split()
    starts = (" ".join(words[: at + 1]) for at in range(len(words)))
    fit = sum(metrics.horizontalAdvance(start) <= width for start in starts)
    return f"{' '.join(words[:fit])}\n{_wrapped(' '.join(words[fit:]), metrics, width, lines - 1)}"
