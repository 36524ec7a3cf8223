"""A table of the numbers that were expected and observed, with its test."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QSizePolicy, QWidget

from sandbox.analysis.genomes.tally import Tally, whole_ratio

from ..common import theme
from ..common.widgets import column, label, show_text, tip
from .widgets import RIGHT, line, table

NUMBERS = (1, 2, 3)  # the columns that hold them
TINT = 0.4  # the opacity of a class's colour, which a Punnett square puts behind text


class CountsTable(QWidget):
    def __init__(self, counted: str, share: str = "Ratio") -> None:
        """`counted` and `share` are the titles of the first two columns."""
        super().__init__()
        self.rows = table("Counts", counted, share, "Expected", "Observed")
        for at in NUMBERS:
            self.rows.headerItem().setTextAlignment(at, RIGHT)
        self.rows.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.figures, self.verdict = label(role="heading"), label(wrap=True)
        layout = column(self.rows, self.figures, self.verdict, spacing=3)
        layout.setStretchFactor(self.rows, 1)
        self.setLayout(layout)

    def clear(self) -> None:
        with QSignalBlocker(self.rows):
            self.rows.clear()
        self.figures.clear()
        self.verdict.clear()

    def show_tally(
        self,
        tally: Tally,
        colours: Mapping[str, str],
        figures: str,
        verdict: str,
        shares: Sequence[str] | None = None,
    ) -> None:
        """Show a row for each class that is expected or found. `shares` replace the ratio."""
        self.clear()
        chances = {name: tally.chances.get(name, 0) for name in (*tally.chances, *tally.observed)}
        total, shares = tally.total, shares or _ratio(list(chances.values()))
        for (name, chance), share in zip(chances.items(), shares, strict=True):
            counts = (f"{chance * total:,.1f}", f"{tally.observed[name]:,}") if total else ()
            item = line(name, share, *counts, right=NUMBERS)
            item.setIcon(0, _swatch(colours.get(name, theme.current().muted)))
            item.setToolTip(0, tip(name))
            self.rows.addTopLevelItem(item)
        show_text(self.figures, figures)
        self.verdict.setText(verdict)


def _ratio(chances: Sequence[float]) -> list[str]:
    whole = whole_ratio(chances)
    return list(map(str, whole)) if whole else [f"{each:.1%}" for each in chances]


def _swatch(colour: str) -> QIcon:
    picture = QPixmap(14, 14)
    picture.fill(theme.faded(colour, TINT))
    icon = QIcon(picture)
    icon.addPixmap(picture, QIcon.Mode.Selected)  # or Qt would tint it
    return icon
