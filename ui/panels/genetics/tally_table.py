"""The young of a cross, counted against its Punnett square."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QTabBar, QWidget

from sandbox.analysis.genomes.punnett import Naming, Outcome, Square
from sandbox.analysis.genomes.tally import Tally, whole_ratio

from ...common.widgets import column, label, tip
from ..widgets import RIGHT, line, table

PHENOTYPE, GENOTYPE = range(2)
NUMBERS = (1, 2, 3)  # the columns that hold them


class TallyTable(QWidget):
    chosen = Signal()  # `picks` has changed

    def __init__(self) -> None:
        super().__init__()
        self._square: Square | None = None
        self._outcomes: Sequence[Outcome] = ()
        self.tabs = QTabBar(expanding=False)
        self.tabs.setAccessibleName("Count by")
        for title in ("By phenotype", "By genotype"):
            self.tabs.addTab(title)
        self.rows = table("Counts", "Young", "Ratio", "Expected", "Observed")
        self.rows.setSelectionMode(self.rows.SelectionMode.MultiSelection)
        self.rows.setToolTip(tip("Select a row to see only those young below"))
        for at in NUMBERS:
            self.rows.headerItem().setTextAlignment(at, RIGHT)
        self.figures, self.verdict = label(role="heading"), label(wrap=True)
        layout = column(self.tabs, self.rows, self.figures, self.verdict, spacing=3)
        layout.setStretchFactor(self.rows, 1)
        self.setLayout(layout)
        self._remark = ""
        self.tabs.currentChanged.connect(self._count)
        self.tabs.currentChanged.connect(self.chosen)
        self.rows.itemSelectionChanged.connect(self.chosen)

    def show_counts(self, square: Square | None, outcomes: Sequence[Outcome], remark: str) -> None:
        """Show what a square expects, and the young if there are any. `remark` follows the test."""
        self._square, self._outcomes, self._remark = square, outcomes, remark
        self._count()

    def picks(self, outcomes: Sequence[Outcome]) -> list[int]:
        """Return the indexes of the outcomes in the selected rows, or of all if there are none."""
        names = {item.text(0) for item in self.rows.selectedItems()}
        if not (self._square and self._outcomes and names):
            return list(range(len(outcomes)))
        naming = self._naming(self._square)
        picked = {each for each in set(outcomes) if naming(each) in names}
        return [at for at, each in enumerate(outcomes) if each in picked]

    def _naming(self, square: Square) -> Naming:
        return square.phenotype if self.tabs.currentIndex() == PHENOTYPE else square.genotype

    def _count(self) -> None:
        with QSignalBlocker(self.rows):
            self.rows.clear()
        self.figures.clear()
        self.verdict.clear()
        if not self._square:
            return
        naming = self._naming(self._square)
        chances = self._square.chances(naming)
        names = {each: naming(each) for each in set(self._outcomes)}
        tally = Tally.of(chances, [names[each] for each in self._outcomes])
        whole = whole_ratio(list(chances.values()))
        ratio = map(str, whole) if whole else (f"{each:.1%}" for each in chances.values())
        total = tally.total
        for (name, chance), part in zip(chances.items(), ratio, strict=True):
            counts = (f"{chance * total:,.1f}", f"{tally.observed[name]:,}") if total else ()
            item = line(name, part, *counts, right=NUMBERS)
            item.setToolTip(0, tip(name))
            self.rows.addTopLevelItem(item)
        self.figures.setText(tally.figures if total else "")
        findings = (tally.observed_ratio, tally.verdict) if total else ()
        self.verdict.setText(" ".join(filter(None, (*findings, self._remark))))
