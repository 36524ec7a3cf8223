"""The Designer's page for a diploid: its sex, and the two alleles at each locus."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QLabel, QWidget

from sandbox.analysis.genomes.notation import described
from sandbox.kit.ecosystem.genetics import ABSENT, FEMALE, MALE, SIDES, Karyotype, Locus
from sandbox.kit.ecosystem.rules import Gene

from ...common.number_box import NumberBox
from ...common.widgets import STRETCH, clear, column, label, spin, tip

SEXES = {"": "Female and male in turn", FEMALE: "Female (XX)", MALE: "Male (XY)"}
PARENTS = ("Mother's", "Father's")


class AllelesPage(QWidget):
    changed = Signal(Locus, int, int)  # with the mother's allele and the father's
    sex_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.sex: QComboBox | None = None
        self.letters: dict[str, list[QComboBox]] = {}  # by locus, and then by side
        self.numbers: dict[str, list[NumberBox]] = {}
        self._looks: dict[Locus, QLabel] = {}
        self._grid = QGridLayout()
        self._grid.setVerticalSpacing(2)
        self._grid.setColumnStretch(3, 1)
        self.setLayout(column(self._grid, STRETCH, margin=2))

    def offer(self, loci: Sequence[Locus], genes: Sequence[Gene], has_sexes: bool) -> None:
        """Make a row for each named locus, and for each locus of these genes."""
        clear(self._grid)
        self.sex, self.letters, self.numbers, self._looks = None, {}, {}, {}
        if has_sexes:
            self.sex = QComboBox()
            self.sex.setAccessibleName("Sex")
            self.sex.addItems([*SEXES.values()])
            self.sex.activated.connect(lambda at: self.sex_chosen.emit([*SEXES][at]))
            self._grid.addWidget(label("Sex"), 0, 0)
            self._grid.addWidget(self.sex, 0, 1, 1, 3)
        for side in SIDES:
            self._grid.addWidget(label(PARENTS[side], "muted"), 1, 1 + side)
        by_name = {gene.name: gene for gene in genes}
        shown = [locus for locus in loci if locus.letters or locus.gene in by_name]
        for at, locus in enumerate(shown, start=2):
            boxes = self._menus(locus) if locus.letters else self._boxes(locus, by_name[locus.gene])
            title = label(locus.name.capitalize().replace("_", " "))
            for place, widget in enumerate([title, *boxes]):
                widget.setToolTip(tip(locus.meaning))
                self._grid.addWidget(widget, at, place)
            for parent, box in zip(PARENTS, boxes, strict=True):
                box.setAccessibleName(f"{parent} allele of {title.text()}")
            if locus.letters:
                self._looks[locus] = label(role="muted")
                self._looks[locus].setMinimumWidth(1)
                self._grid.addWidget(self._looks[locus], at, 3)

    def show_karyotype(self, karyotype: Karyotype) -> None:
        if self.sex:
            self.sex.setCurrentText(SEXES[karyotype.sex])
        for locus, look in self._looks.items():
            alleles = karyotype.alleles[locus.name]
            look.setText(locus.phenotype(locus.genotype(alleles)))
            look.setToolTip(tip(described(locus, locus.genotype(alleles))))
            for menu, allele in zip(self.letters[locus.name], alleles, strict=True):
                menu.setCurrentIndex(allele)
                menu.setEnabled(allele != ABSENT)
        for name, boxes in self.numbers.items():
            for box, allele in zip(boxes, karyotype.alleles[name], strict=True):
                with QSignalBlocker(box):
                    box.setValue(allele)

    def _menus(self, locus: Locus) -> Sequence[QWidget]:
        # A menu's index is its allele, and so it shows its placeholder for one that is ABSENT.
        menus = self.letters[locus.name] = [QComboBox(placeholderText="Y") for _ in SIDES]
        for menu in menus:
            menu.addItems([*locus.letters])
            menu.activated.connect(partial(self._report, locus))
        return menus

    def _boxes(self, locus: Locus, gene: Gene) -> Sequence[QWidget]:
        boxes = [spin(locus.name, gene.low, gene.high, gene.usual) for _ in SIDES]
        for box in boxes:
            box.setButtonSymbols(NumberBox.ButtonSymbols.NoButtons)
            box.setAlignment(Qt.AlignmentFlag.AlignRight)
            box.setKeyboardTracking(False)
            box.valueChanged.connect(partial(self._report, locus))
        self.numbers[locus.name] = boxes
        return boxes

    def _report(self, locus: Locus, _: object) -> None:
        if locus.letters:
            self.changed.emit(locus, *(menu.currentIndex() for menu in self.letters[locus.name]))
        else:
            self.changed.emit(locus, *(box.value() for box in self.numbers[locus.name]))
