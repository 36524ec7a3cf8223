"""One parent of a cross: its portrait, its genotype, and the ways to choose another."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QPixmap
from PySide6.QtWidgets import QFrame, QMenu, QPushButton

from sandbox.analysis.genomes.mates import described
from sandbox.analysis.genomes.named_genome import NamedGenome
from sandbox.analysis.genomes.punnett import genotype_of
from sandbox.kit.ecosystem.genetics import Karyotype, Locus

from ...common.widgets import action, column, label, row, tip
from ..context import PanelContext, holds_genome
from ..widgets import GenomeChooser

PORTRAIT = 64
ROLES = ("Mother", "Father")


class ParentCard(QFrame):
    wanted = Signal(Locus, str)  # the user asks for a living creature of this genotype

    def __init__(self, context: PanelContext, role: str) -> None:
        super().__init__()
        self._context = context
        self.chooser = GenomeChooser(context, role)
        self.chooser.setPlaceholderText("Drag a creature here")
        self.portrait, self.genotype = label(), label()
        self.portrait.setFixedSize(PORTRAIT, PORTRAIT)
        self.genotype.setMinimumWidth(1)
        self.wishes = QMenu(self)
        self.finder = QPushButton("Find", autoDefault=False)
        self.finder.setMenu(self.wishes)
        self.finder.setAccessibleName(f"Find a {role.lower()}")
        self.finder.setToolTip(
            tip("Find a living creature of some genotype that can breed with the other parent")
        )
        choosing = row(label(role, "heading"), self.chooser, self.finder)
        choosing.setStretch(1, 1)
        self.setLayout(row(self.portrait, column(choosing, self.genotype, spacing=2), margin=6))
        self.setProperty("role", "card")
        self.setAcceptDrops(True)

    def put(self, parent: NamedGenome | None) -> None:
        """Choose a parent, or none, and send no signal."""
        with QSignalBlocker(self.chooser):
            self.chooser.setCurrentIndex(-1)
            if parent:
                self.chooser.choose(parent)

    def show_parent(
        self, karyotype: Karyotype | None, loci: Sequence[Locus], is_male: bool
    ) -> None:
        """Show the chosen genome at these loci. `is_male` says that this role needs a male."""
        parent = self.chooser.named_genome
        picture = self._context.portrait(parent.genome, PORTRAIT) if parent else None
        self.portrait.setPixmap(picture or QPixmap())
        genotypes = [(locus, genotype_of(karyotype, locus)) for locus in loci] if karyotype else []
        self.genotype.setText("\n".join(_line(*each) for each in genotypes))
        self.wishes.clear()
        for locus in loci:
            first, second = locus.letters[0], locus.letters[1]
            has_one_copy = is_male and locus.is_sex_linked
            for each in (
                (first, second) if has_one_copy else (first * 2, first + second, second * 2)
            ):
                wish = partial(self.wanted.emit, locus, each)
                self.wishes.addAction(action(self.wishes, _line(locus, each), wish))
            self.wishes.addSeparator()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(holds_genome(event.mimeData()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.chooser.dropEvent(event)


def _line(locus: Locus, genotype: str) -> str:
    return f"{genotype}: {described(locus, genotype)}"
