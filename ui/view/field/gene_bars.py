"""Body genes in the Inspector: a bar for each, with a notch at a value to compare it with."""

from collections.abc import Callable, Sequence
from itertools import zip_longest

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from sandbox.kit.traits import Trait

from ...common import theme
from ...common.widgets import STRETCH, column, label, row, tip

COLUMNS = 4
BAR, GAP = 4, 2


class GeneBar(QWidget):
    def __init__(self, trait: Trait, help: str, share_of: Callable[[float], float]) -> None:
        """Make a bar for a trait. `share_of` gives the share of the bar that a value fills."""
        super().__init__()
        self.name, self.title, self.value = trait.name, trait.title, 0
        self.notch: float | None = None
        self._share_of = share_of
        self.setAccessibleName(trait.name)
        self.setToolTip(tip(help))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(13 + self.fontMetrics().height() + BAR + 2 * GAP)

    def show_value(self, value: int, notch: float | None) -> None:
        self.value, self.notch = value, notch
        self.setAccessibleDescription(
            f"{value:,}" + ("" if notch is None else f", against {notch:,.0f}")
        )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.current()
        bar = QRectF(0, self.height() - BAR - GAP, self.width(), BAR)
        words = QRectF(0, 0, self.width(), bar.top() - 1)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colours.muted if self.value == self.notch else colours.text))
            painter.drawText(words, Qt.AlignmentFlag.AlignBottom, f"{self.value:,}")
            painter.setFont(theme.font(11))
            painter.setPen(QColor(colours.muted))
            painter.drawText(words, Qt.AlignmentFlag.AlignTop, self.title)
            painter.setPen(Qt.PenStyle.NoPen)
            for share, opacity in ((1, 0.15), (self._share_of(self.value), 0.85)):
                painter.setBrush(theme.faded(colours.accent, opacity))
                painter.drawRoundedRect(bar.adjusted(0, 0, (share - 1) * bar.width(), 0), 2, 2)
            if self.notch is not None:
                notch = round(self._share_of(self.notch) * bar.width())
                painter.fillRect(QRectF(notch, bar.top() - 1, 1, BAR + 2), QColor(colours.text))


class GeneBars(QWidget):
    def __init__(self, bars: list[GeneBar], beside_heading: QWidget) -> None:
        super().__init__()
        self.bars = bars
        self._grid = grid = QGridLayout()
        self._shown = bars
        grid.setHorizontalSpacing(10)
        grid.setVerticalSpacing(3)
        for place, bar in enumerate(bars):
            grid.addWidget(bar, *divmod(place, COLUMNS))
        heading = row(label("Body", "heading"), STRETCH, beside_heading)
        self.setLayout(column(heading, grid, spacing=2))
        self.setContentsMargins(0, 0, 0, 4)

    def show_only(self, names: Sequence[str]) -> None:
        """Hide the bars of all other genes, and close the gaps."""
        shown = [bar for bar in self.bars if bar.name in names]
        if shown != self._shown:
            self._shown = shown
            for bar in self.bars:
                self._grid.removeWidget(bar)
                bar.setVisible(bar in shown)
            for place, bar in enumerate(shown):
                self._grid.addWidget(bar, *divmod(place, COLUMNS))

    def show_values(self, values: Sequence[int], notches: Sequence[float]) -> None:
        """Show a creature's genes. `notches` may be empty, as it is for the dead."""
        for bar, value, notch in zip_longest(self.bars, values, notches):
            bar.show_value(value, notch)
