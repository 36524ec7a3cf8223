"""Widgets that several panels use."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import (
    QEvent,
    QLineF,
    QLocale,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QRect,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QAction, QColor, QDragEnterEvent, QDropEvent, QKeySequence, QPainter, QPen
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QHeaderView,
    QLabel,
    QPushButton,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from sandbox import SandboxError
from sandbox.analysis.genomes.named_genome import NamedGenome

from ..common import theme
from ..common.widgets import action, button, label, show_text
from ..session.session import Session
from .context import PanelContext, holds_genome

DATA = Qt.ItemDataRole.UserRole
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
MEASURED_ROWS = 40  # rows that are measured for a column's width, whenever a cell changes
CELL_PADDING = QSize(6, 4)
Index = QModelIndex | QPersistentModelIndex


class Problem(QLabel):
    """A line that tells of a mistake in the user's input. It is hidden while there is none."""

    def __init__(self, session: Session) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self._session = session
        self.setProperty("role", "bad")
        self.hide()

    def tell(self, problem: Exception | str) -> None:
        if isinstance(problem, SandboxError | str):
            show_text(self, sentence(str(problem)))
        else:
            self._session.fault_raised.emit(problem)


class ToolWindow(QDialog):
    """A small window beside the world. It closes with the main window, or when a world opens."""

    def __init__(self, context: PanelContext, title: str) -> None:
        super().__init__(context.window)
        self.context, self.session = context, context.session
        self.problem = Problem(context.session)
        self.setWindowTitle(title)
        context.session.opened.connect(self.close)
        context.window.installEventFilter(self)

    def show_window(self) -> None:
        self.show_problem("")
        self.show()
        self.raise_()
        self.activateWindow()

    def show_problem(self, problem: Exception | str) -> None:
        """Show an input error in this window. "" hides it."""
        self.problem.tell(problem)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide and not event.spontaneous():
            self.close()
        return False


class GenomeChooser(QComboBox):
    """A drop-down list of genomes. An individual or a genome can be dropped on it."""

    chosen = Signal()

    def __init__(self, context: PanelContext, name: str) -> None:
        super().__init__()
        self._context = context
        self.setAccessibleName(name)
        self.setPlaceholderText("Drag an individual here")
        self.setToolTip("Choose a genome, or drag an individual here from the world")
        self.setAcceptDrops(True)
        narrow(self)
        self.activated.connect(self.chosen)

    @property
    def named_genome(self) -> NamedGenome | None:
        named_genome: NamedGenome | None = self.currentData()
        return named_genome

    def offer(self, named_genomes: list[NamedGenome], first: int = 0) -> None:
        self.clear()
        for named_genome in named_genomes:
            self.addItem(named_genome.name, named_genome)
        self.setCurrentIndex(min(first, len(named_genomes) - 1))

    def choose(self, named_genome: NamedGenome) -> None:
        offered = [self.itemData(index) for index in range(self.count())]
        if named_genome not in offered:
            self.addItem(named_genome.name, named_genome)
        self.setCurrentIndex([*offered, named_genome].index(named_genome))
        self.chosen.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(holds_genome(event.mimeData()))

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self._context.with_dropped(event.mimeData(), self.choose)


@dataclass(frozen=True)
class Bar:
    """A bar from `base` to `value` and an error bar over `interval`, in shares of the width."""

    base: float
    value: float
    colour: str
    interval: tuple[float, float] | None = None
    mark: float | None = None


class _CellDelegate(QStyledItemDelegate):
    """Adds padding to each cell, and paints the cell's `Bar` if it has one."""

    def displayText(self, value: object, locale: QLocale | QLocale.Language) -> str:
        return f" {value} "

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return super().sizeHint(option, index) + CELL_PADDING

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if not isinstance(bar := index.data(DATA), Bar):
            return
        colours, cell = theme.current(), QRectF(option.rect)
        area = QRectF(cell.left() + 8, cell.center().y() - 6, cell.width() - 16, 12)

        def across(share: float) -> float:
            return area.left() + share * area.width()

        painter.save()
        painter.fillRect(area, QColor(colours.window))
        left, right = sorted((across(bar.base), across(bar.value)))
        painter.fillRect(QRectF(left, area.top(), right - left, area.height()), QColor(bar.colour))
        if bar.mark is not None:
            painter.setPen(QPen(QColor(colours.muted), 1))
            painter.drawLine(QLineF(across(bar.mark), cell.top(), across(bar.mark), cell.bottom()))
        if bar.interval:
            (low, high), middle = map(across, bar.interval), area.center().y()
            painter.setPen(QPen(QColor(colours.text), 2))
            painter.drawLine(QLineF(low, middle, high, middle))
            painter.drawLines([QLineF(end, middle - 3, end, middle + 3) for end in (low, high)])
        painter.restore()


class _WrappingDelegate(_CellDelegate):
    """Gives a cell the height that its text needs at its column's width."""

    def __init__(self, rows: QTreeWidget) -> None:
        super().__init__(rows)
        self._header = rows.header()

    def displayText(self, value: object, locale: QLocale | QLocale.Language) -> str:
        return str(value)  # a leading space would indent only the first line

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        option = QStyleOptionViewItem(option)
        option.rect = QRect(0, 0, self._header.sectionSize(index.column()), 1)
        return super().sizeHint(option, index)


def paint_backing(painter: QPainter, option: QStyleOptionViewItem) -> None:
    """Paint a pale background for a selected row, so that its own colours stay readable."""
    if option.state & QStyle.StateFlag.State_Selected:
        painter.fillRect(option.rect, QColor(theme.current().wash))


def table(name: str, *headers: str, stretch: int = 0) -> QTreeWidget:
    """Make a table for rows of plain text. The column `stretch` takes the spare width."""
    made = QTreeWidget()
    made.setRootIsDecorated(False)
    made.setUniformRowHeights(True)
    made.setAllColumnsShowFocus(True)
    made.setAccessibleName(name)
    made.setHeaderLabels(headers)
    made.setItemDelegate(_CellDelegate(made))
    made.setMinimumSize(60, 40)
    header = made.header()
    header.setStretchLastSection(False)
    header.setSectionsMovable(False)
    header.setResizeContentsPrecision(MEASURED_ROWS)
    header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    header.setSectionResizeMode(stretch, QHeaderView.ResizeMode.Stretch)
    return made


def wrap_column(rows: QTreeWidget, column: int) -> None:
    """Let the long texts of a column take several lines."""
    rows.setUniformRowHeights(False)
    rows.setWordWrap(True)
    rows.setItemDelegateForColumn(column, _WrappingDelegate(rows))
    rows.header().sectionResized.connect(rows.scheduleDelayedItemsLayout)


def bar_column(rows: QTreeWidget, column: int, width: int) -> None:
    rows.header().setSectionResizeMode(column, QHeaderView.ResizeMode.Fixed)
    rows.setColumnWidth(column, width)


def line(*cells: str, right: tuple[int, ...] = ()) -> QTreeWidgetItem:
    """A row for a `table`, with the columns in `right` aligned to the right."""
    item = QTreeWidgetItem(cells)
    for column in right:
        item.setTextAlignment(column, RIGHT)
    return item


def hint(text: str = "") -> QLabel:
    """The centred text of an empty dock."""
    made = label(text, "muted", wrap=True)
    made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    made.setMargin(16)
    return made


def command_button(command: QAction) -> QPushButton:
    made = button(command.iconText(), command.trigger, help=command.statusTip())
    command.enabledChanged.connect(made.setEnabled)
    return made


def on_return(widget: QWidget, do: Callable[[], object]) -> None:
    """Call `do` when Return or Enter is pressed in `widget`."""
    made = action(widget, "", do)
    made.setShortcuts([QKeySequence("Return"), QKeySequence("Enter")])
    made.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
    widget.addAction(made)


def narrow(combo: QComboBox) -> QComboBox:
    """Keep a long entry from widening the combo box."""
    combo.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    combo.setMinimumContentsLength(10)
    return combo


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
