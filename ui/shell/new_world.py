"""The New World dialog: a gallery of the worlds and their scenarios, by purpose, and a seed."""

from typing import get_args

from PySide6.QtCore import QRect, QRectF, QSize, Qt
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
from sandbox.storage.scenario import Purpose, Scenario, scenario_path, scenarios

from ..common import theme
from ..common.number_box import NumberBox, number_field
from ..common.widgets import STRETCH, column, draw_text, flowed, holding, label, row, scrolling
from ..panels.widgets import Index
from ..view.painting import draw_box, grown

PICTURE = QSize(160, 100)
PICTURE_SUFFIX = ".jpg"  # of a picture beside a scenario's file
PADDING = 8
COLUMNS, ROWS = 4, 3
TEXT_WIDTH = 270
SUBTITLE = Qt.ItemDataRole.UserRole
PURPOSES: dict[Purpose, str] = {
    "watch": "Worlds that evolve by themselves.",
    "learn": "Lessons in a few steps, and experiments that answer one question.",
    "play": "Worlds to change with your own hands.",
}
TEACHING_ORDER = [
    f"islands/{name}"
    for name in ("selection", "camouflage", "drift", "bottleneck", "barrier", "predator-prey")
]


def _gallery_order(scenario: Scenario) -> int:
    """A scenario's place in the gallery: the course in teaching order, other lessons, the rest."""
    if scenario.name in TEACHING_ORDER:
        return TEACHING_ORDER.index(scenario.name)
    return len(TEACHING_ORDER) + (not scenario.steps)


class NewWorldDialog(QDialog):
    def __init__(self, parent: QWidget, world: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("New World")
        plain = [Scenario(name, each.title, each.blurb) for name, each in LISTINGS.items()]
        self._all = plain + sorted(scenarios(), key=_gallery_order)
        self.listed: list[Scenario] = []
        self.tabs, self._about = QTabBar(expanding=False), label(role="muted")
        self.tabs.setAccessibleName("Purpose")
        self.tabs.setStyleSheet("font-size: 12pt")
        for purpose in get_args(Purpose):
            self.tabs.addTab(purpose.capitalize())
        self.cards = QListWidget()
        self.cards.setAccessibleName("Worlds and scenarios")
        self.cards.setViewMode(QListWidget.ViewMode.IconMode)
        self.cards.setMovement(QListWidget.Movement.Static)
        self.cards.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.cards.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.cards.setItemDelegate(_Card(self.cards))
        self._title, self._text = label(role="title", wrap=True), label(wrap=True)
        details = scrolling(holding(column(self._title, self._text, STRETCH, spacing=8)))
        details.setFixedWidth(TEXT_WIDTH)
        self._seed = NumberBox(number_field("the seed", 0, MAX_SEED, optional=True), blank="any")
        self._seed.refused.connect(self._seed.explain)
        self._seed.setButtonSymbols(NumberBox.ButtonSymbols.NoButtons)
        self._seed.setFixedWidth(140)
        self._seed.setAccessibleName("Seed")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("Create", QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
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
        self.resize(COLUMNS * card.width() + TEXT_WIDTH + 62, ROWS * card.height() + 116)

    @property
    def source(self) -> str:
        return self.listed[self.cards.currentRow()].name

    @property
    def seed(self) -> int | None:
        seed: int | None = self._seed.value()
        return seed

    def accept(self) -> None:
        if self._seed.commit():
            super().accept()

    def _fill(self, tab: int) -> None:
        purpose = get_args(Purpose)[tab]
        self._about.setText(PURPOSES[purpose])
        self.cards.clear()
        self.listed = [each for each in self._all if each.purpose == purpose]
        for each in self.listed:
            world, _, scenario = each.name.partition("/")
            kind = f"lesson in {each.steps} steps" if each.steps else ""
            subtitle = " · ".join(filter(None, [LISTINGS[world].title, kind]))
            card = QListWidgetItem(_picture(each), each.title or each.name, self.cards)
            card.setData(SUBTITLE, subtitle if scenario else "The plain world")
        self.cards.setCurrentRow(0)

    def _describe(self, index: int) -> None:
        if index >= 0:
            self._title.setText(self.listed[index].title)
            self._text.setText(flowed(self.listed[index].text).replace("\n", "\n\n"))


def _picture(scenario: Scenario) -> QIcon:
    """A scenario's own picture, or else its world's."""
    file, world = scenario_path(scenario.name), LISTINGS[scenario.name.partition("/")[0]]
    paths = [file.with_suffix(PICTURE_SUFFIX), world.picture] if file else [world.picture]
    found = next((path for path in paths if path.exists()), None)
    return QIcon(str(found)) if found else theme.icon("puzzle-outline")


def _card_size(line: int) -> QSize:
    return PICTURE + QSize(2 * PADDING, 2 * PADDING + 2 * line + 6)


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
        place = QRect(option.rect.left() + PADDING, option.rect.top() + PADDING, *PICTURE.toTuple())
        index.data(Qt.ItemDataRole.DecorationRole).paint(painter, place)
        place.setRect(place.left(), place.bottom() + 5, place.width(), line)
        for text, pixels, colour in (
            (index.data(), 13, colours.text),
            (index.data(SUBTITLE), 11, colours.muted),
        ):
            painter.setFont(theme.font(pixels))
            draw_text(painter, place, text, colour)
            place.translate(0, line)
        painter.restore()
