"""The young of a cross, counted against its Punnett square."""

from collections.abc import Sequence
from itertools import cycle, product, starmap

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabBar, QWidget

from sandbox.analysis.genomes.punnett import Naming, Outcome, Square
from sandbox.analysis.genomes.tally import Tally

from ...common.genotype_colours import genotype_colours
from ...common.widgets import column, tip
from ..counts_table import CountsTable

PHENOTYPE, GENOTYPE = range(2)
# Two loci give up to twelve classes of young, which must stay apart as tints.
CLASS_COLOURS = (
    *("#3a6fe6", "#e69f00", "#009e73", "#20242c", "#9b4de0", "#22c8e8"),
    *("#d92d52", "#d4e000", "#ff70d0", "#8a4b12", "#30e040", "#1b2a70"),
)


class TallyTable(QWidget):
    chosen = Signal()  # `picks` has changed
    coloured = Signal(object, object)  # the square, and the colour of each outcome's row

    def __init__(self) -> None:
        super().__init__()
        self._square: Square | None = None
        self._outcomes: Sequence[Outcome] = ()
        self.tabs = QTabBar(expanding=False)
        self.tabs.setAccessibleName("Count by")
        for title in ("By phenotype", "By genotype"):
            self.tabs.addTab(title)
        self.counts = CountsTable("Young")
        self.rows = self.counts.rows
        self.rows.setSelectionMode(self.rows.SelectionMode.MultiSelection)
        self.rows.setToolTip(tip("Select a row to see only those young below"))
        self.setLayout(column(self.tabs, self.counts, spacing=3))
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

    def _colour(self, square: Square, names: list[str]) -> dict[str, str]:
        """Give each class a colour, and announce them. With one locus it is that of a genotype."""
        naming = self._naming(square)
        outcomes = list(starmap(square.outcome, product(square.eggs, square.sperm)))
        colours = dict(zip(names, cycle(CLASS_COLOURS)))
        if len(square.loci) == 1:
            usual = genotype_colours(square.loci[0])
            colours = {naming(each): usual[each.genotypes[0]] for each in reversed(outcomes)}
        self.coloured.emit(square, {each: colours[naming(each)] for each in outcomes})
        return colours

    def _count(self) -> None:
        if not self._square:
            self.counts.clear()
            self.coloured.emit(None, {})
            return
        naming = self._naming(self._square)
        chances = self._square.chances(naming)
        colours = self._colour(self._square, list(chances))
        names = {each: naming(each) for each in set(self._outcomes)}
        tally = Tally.of(chances, [names[each] for each in self._outcomes])
        findings = (tally.observed_ratio, tally.verdict) if tally.total else ()
        verdict = " ".join(filter(None, (*findings, self._remark)))
        self.counts.show_tally(tally, colours, tally.figures if tally.total else "", verdict)
