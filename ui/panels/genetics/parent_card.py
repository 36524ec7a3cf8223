"""One parent of a cross: its portrait, its genotype, and the ways to choose another."""

from collections.abc import Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QPixmap
from PySide6.QtWidgets import QFrame, QMenu, QPushButton

from sandbox.analysis.genomes.named_genome import NamedGenome
from sandbox.analysis.genomes.notation import Notation, phenotypes
from sandbox.analysis.genomes.punnett import genotype_of
from sandbox.kit.ecosystem.genetics import FATHER, Karyotype, Locus

from ...common.widgets import action, column, label, row, show_text, tip
from ..context import PanelContext, holds_genome
from ..species.common import name_font
from ..widgets import GenomeChooser

PORTRAIT = 64
ROLES = ("Mother", "Father")


class Stock(NamedTuple):
    """The species of a parent that came from the world, which its young share."""

    species: str = ""
    detail: object = None  # gives a portrait the colour of that species


class ParentCard(QFrame):
    wanted = Signal(tuple)  # the user asks for a living creature with these genotypes, by locus
    pair_wanted = Signal()  # or for two that are heterozygous at every locus

    def __init__(self, context: PanelContext, role: str) -> None:
        super().__init__()
        self._context, self._role = context, role
        self.chooser = GenomeChooser(context, role)
        self.chooser.setPlaceholderText("Drag a creature here")
        self.portrait, self.species, self.genotype = label(), label(role="muted"), label()
        self.species.setFont(name_font(12))
        self.species.setMinimumWidth(1)
        self.portrait.setFixedSize(PORTRAIT, PORTRAIT)
        self.genotype.setMinimumWidth(1)
        self.wishes = QMenu(self)
        self.finder = QPushButton("Find", autoDefault=False)
        self.finder.setMenu(self.wishes)
        self.finder.setAccessibleName(f"Find a {role.lower()}")
        self.finder.setToolTip(
            tip("Find a living creature of some genotype that can breed with the other parent")
        )
        heading = label(role, "heading")
        heading.setAlignment(Qt.AlignmentFlag.AlignCenter)
        choosing = row(self.chooser, self.finder)
        choosing.setStretch(0, 1)
        facts = column(choosing, self.species, self.genotype, spacing=1)
        self.setLayout(row(column(heading, self.portrait, spacing=0), facts, margin=6))
        self.setProperty("role", "card")
        self.setAcceptDrops(True)

    def put(self, parent: NamedGenome | None) -> None:
        """Choose a parent, or none, and send no signal."""
        with QSignalBlocker(self.chooser):
            self.chooser.setCurrentIndex(-1)
            if parent:
                self.chooser.choose(parent)

    def show_parent(
        self, karyotype: Karyotype | None, stock: Stock, loci: Sequence[Locus], notation: Notation
    ) -> None:
        """Show the chosen genome at these loci, and offer to find each genotype of them."""
        parent = self.chooser.named_genome
        picture = self._context.portrait(parent.genome, PORTRAIT, stock.detail) if parent else None
        self.portrait.setPixmap(picture or QPixmap())
        show_text(self.species, stock.species)
        genotypes = [(locus, genotype_of(karyotype, locus)) for locus in loci] if karyotype else []
        self.genotype.setText("\n".join(notation.described(*each) for each in genotypes))
        self.wishes.clear()
        is_male = notation.has_sexes and self._role == ROLES[FATHER]
        for wish in product(*(_genotypes(locus, is_male) for locus in loci)):
            text = f"{notation.genotypes(loci, wish)}: {phenotypes(loci, wish)}"
            if len(loci) == 1:
                text = notation.described(loci[0], wish[0])
            elif wish == tuple(locus.letters for locus in loci):
                text += " (double heterozygote)"
            self.wishes.addAction(action(self.wishes, text, partial(self.wanted.emit, wish)))
        if len(loci) == 2 and not (notation.has_sexes and any(each.is_sex_linked for each in loci)):
            self.wishes.addSeparator()
            self.wishes.addAction(
                "Both Parents: Double Heterozygotes of Any Species", self.pair_wanted.emit
            )

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(holds_genome(event.mimeData()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.chooser.dropEvent(event)


def _genotypes(locus: Locus, is_male: bool) -> tuple[str, ...]:
    """List the genotypes that a parent can have, with the heterozygote first."""
    first, second = tuple(locus.letters)
    if is_male and locus.is_sex_linked:
        return first, second
    return first + second, first * 2, second * 2
