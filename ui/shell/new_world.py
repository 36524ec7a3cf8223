"""The New World dialog: the gallery's cards by purpose, and a seed."""

from typing import get_args

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QPainter
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTabBar,
    QWidget,
)

from sandbox.catalog import LISTINGS, broken_worlds
from sandbox.kit.edits import MAX_SEED
from sandbox.storage.scenario import Purpose

from ..common import theme
from ..common.number_box import NumberBox, number_field
from ..common.widgets import STRETCH, column, draw_text, flowed, holding, label, row, scrolling
from ..panels.widgets import Index
from ..view.painting import draw_box, grown
from .gallery import Entry, entries

PICTURE = QSize(160, 100)
PADDING = 8
COLUMNS, ROWS = 4, 3
TEXT_WIDTH = 270
SUBTITLE = Qt.ItemDataRole.UserRole
PURPOSES: dict[Purpose, str] = {
    "watch": "Worlds that evolve by themselves, new or already run.",
    "learn": "Lessons in a few steps, and experiments that answer one question.",
    "play": "Worlds to change with your own hands.",
}


class NewWorldDialog(QDialog):
    def __init__(self, parent: QWidget, world: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("New World")
        self._all = entries()
        self.listed: list[Entry] = []
        self.tabs, self._about = QTabBar(expanding=False), label(role="muted")
        self.tabs.setAccessibleName("Purpose")
        self.tabs.setStyleSheet(f"font-size: {theme.scaled(theme.TITLE_POINTS)}pt")
        for purpose in get_args(Purpose):
            self.tabs.addTab(purpose.capitalize())
        self.cards = QListWidget()
        self.cards.setAccessibleName("Worlds, examples and scenarios")
        self.cards.setViewMode(QListWidget.ViewMode.IconMode)
        self.cards.setMovement(QListWidget.Movement.Static)
        self.cards.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.cards.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.cards.setItemDelegate(_Card(self.cards))
        self._title, self._text = label(role="title", wrap=True), label(wrap=True)
        details = scrolling(
            holding(column(self._title, self._text, STRETCH, spacing=8)), "Description"
        )
        details.setFixedWidth(TEXT_WIDTH)
        self._seed = NumberBox(number_field("the seed", 0, MAX_SEED, optional=True), blank="any")
        self._seed.refused.connect(self._seed.explain)
        self._seed.setButtonSymbols(NumberBox.ButtonSymbols.NoButtons)
        self._seed.setFixedWidth(140)
        self._seed.setAccessibleName("Seed")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self._accept = buttons.addButton("Create", QDialogButtonBox.ButtonRole.AcceptRole)
        self._accept.setDefault(True)
        hint = label("The same seed gives the same run.", "muted")
        broken = (label(f"Left out: {why}", "muted", wrap=True) for why in broken_worlds().values())
        self.setLayout(
            column(
                row(self.tabs, self._about, STRETCH, spacing=16),
                row(self.cards, details, spacing=14),
                *broken,
                row(label("Seed"), self._seed, hint, STRETCH, buttons),
                margin=14,
                spacing=10,
            )
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.cards.itemDoubleClicked.connect(self.accept)
        self.cards.currentRowChanged.connect(self._describe)
        self.tabs.currentChanged.connect(self._fill)
        self._fill(0)
        self.cards.setCurrentRow(list(LISTINGS).index(world))
        self.cards.setFocus()
        card = _card_size(self.fontMetrics().height())
        columns, rows = (round(count / theme.text_scale()) for count in (COLUMNS, ROWS))
        around = QSize(TEXT_WIDTH + 62, theme.scaled(116))
        self.resize(QSize(columns * card.width(), rows * card.height()) + around)

    @property
    def source(self) -> str:
        return self.listed[self.cards.currentRow()].source

    @property
    def seed(self) -> int | None:
        seed: int | None = self._seed.value()
        return seed if self._seed.isEnabled() else None

    def accept(self) -> None:
        if not self._seed.isEnabled() or self._seed.commit():
            super().accept()

    def _fill(self, tab: int) -> None:
        purpose = get_args(Purpose)[tab]
        self._about.setText(PURPOSES[purpose])
        self.cards.clear()
        self.listed = [each for each in self._all if each.purpose == purpose]
        for each in self.listed:
            QListWidgetItem(_picture(each), each.title, self.cards).setData(SUBTITLE, each.subtitle)
        self.cards.setCurrentRow(0)

    def _describe(self, index: int) -> None:
        if index >= 0:
            entry = self.listed[index]
            self._title.setText(entry.title)
            self._text.setText(flowed(entry.text).replace("\n", "\n\n"))
            self._seed.setEnabled(not entry.is_saved)
            self._accept.setText("Open" if entry.is_saved else "Create")


def _picture(entry: Entry) -> QIcon:
    """An entry's own picture, or else its world's."""
    paths = entry.picture, LISTINGS[entry.world].picture
    found = next((path for path in paths if path.exists()), None)
    return QIcon(str(found)) if found else theme.icon("puzzle-outline")


def _card_size(line: int) -> QSize:
    return PICTURE * theme.text_scale() + QSize(2 * PADDING, 2 * PADDING + 2 * line + 6)


class _Card(QStyledItemDelegate):
    """Paints one card of the gallery: a picture, a title and a subtitle."""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return _card_size(option.fontMetrics.height())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, line = theme.current(), option.fontMetrics.height()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected:
            draw_box(painter, grown(QRectF(option.rect), -2), 7, colours.wash, colours.accent, 1.5)
        corner = option.rect.topLeft() + QPoint(PADDING, PADDING)
        place = QRect(corner, PICTURE * theme.text_scale())
        index.data(Qt.ItemDataRole.DecorationRole).paint(painter, place)
        place.setRect(place.left(), place.bottom() + 5, place.width(), line)
        for text, pixels, colour in (
            (index.data(), 13, colours.text),
            (index.data(SUBTITLE), 11, colours.muted),
        ):
            painter.setFont(theme.font(theme.scaled(pixels)))
            draw_text(painter, place, text, colour)
            place.translate(0, line)
        painter.restore()
