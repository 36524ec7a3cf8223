"""Where a pupil crosses the lines of a mystery trait, and tests patterns against the young.

It is given only what can be seen of each creature, so it has no genotype to give away.
"""

from collections.abc import Sequence
from itertools import product, starmap

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QComboBox, QFrame, QSizePolicy, QWidget

from sandbox.analysis.genomes.mystery import SEXES, Litter, Puzzle, Seen, stocks_at_hand
from sandbox.analysis.genomes.named_genome import NamedGenome
from sandbox.engine.lesson_crosses import MAX_CROSSES, MAX_YOUNG, MysteryCross

from ..common.genotype_colours import AMBER, BLUE, PINK
from ..common.widgets import STRETCH, button, column, label, row, set_role, spin
from ..panels.context import PanelContext
from ..panels.counts_table import CountsTable
from ..panels.genetics.brood_list import MOST_SHOWN, BroodList, Young
from ..panels.genetics.parent_card import ROLES
from ..panels.genetics.punnett_square import PunnettSquare
from ..panels.widgets import line, table

PORTRAIT = 56
NO_CROSS = "Choose a mother and a father, and press Breed."
NO_PATTERN = "Choose a pattern to see its Punnett square, and test it against the selected cross."
FULL = f"The list is full, at {MAX_CROSSES} crosses."


class _Parent(QFrame):
    def __init__(self, role: str) -> None:
        super().__init__()
        self.portrait, self.stocks = label(), QComboBox()
        self.portrait.setFixedSize(PORTRAIT, PORTRAIT)
        self.stocks.setAccessibleName(role)
        choice = column(STRETCH, label(role, "heading"), self.stocks, STRETCH, spacing=2)
        self.setLayout(row(self.portrait, choice, margin=4, stretch=1))
        self.setProperty("role", "card")


class MysteryBench(QWidget):
    asked = Signal(MysteryCross)  # the pupil has pressed Breed

    def __init__(self, context: PanelContext) -> None:
        super().__init__()
        self._context = context
        self._puzzle: Puzzle | None = None
        self._crosses: Sequence[MysteryCross] = ()
        self._litters: list[Litter] = []
        self.parents = [_Parent(role) for role in ROLES]
        self.count = spin("Young to breed", 1, MAX_YOUNG, 1)
        self.breed = button("&Breed", self._ask)
        self.crosses = table("Your crosses", "Cross", *ROLES, "Daughters", "Sons", stretch=4)
        self.young, self.patterns = BroodList(context), QComboBox()
        self.punnett, self.counts = PunnettSquare(), CountsTable("Young")
        self.note = label(role="muted", wrap=True)
        self.young.setDragEnabled(False)
        self.young.setSelectionMode(BroodList.SelectionMode.SingleSelection)
        self.crosses.setMinimumHeight(100)
        self.crosses.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.patterns.setAccessibleName("Pattern to test")
        self.patterns.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        set_role(self.breed, "main")

        mother, father = self.parents
        top = row(mother, label("×", "title"), father, self.count, label("young"), self.breed)
        testing = row(label("Test the pattern", "heading"), self.patterns, self.note, stretch=2)
        results = row(self.punnett, self.counts, spacing=12)
        layout = column(top, self.crosses, self.young, testing, results, margin=10)
        for box, part, share in (
            (top, mother, 1),
            (top, father, 1),
            (results, self.punnett, 4),
            (results, self.counts, 5),
            (layout, self.crosses, 2),
        ):
            box.setStretchFactor(part, share)
        layout.setStretchFactor(results, 3)
        self.setLayout(layout)
        for parent in self.parents:
            parent.stocks.currentIndexChanged.connect(self._show_parents)
        self.crosses.currentItemChanged.connect(self._show_litter)
        self.patterns.currentIndexChanged.connect(self._show_trial)

    def show_crosses(self, puzzle: Puzzle, crosses: Sequence[MysteryCross]) -> None:
        """Show a pupil's crosses so far, with the last one selected. Each is bred only once."""
        is_new = puzzle != self._puzzle
        if not is_new and crosses == self._crosses:
            return
        if is_new or crosses[: len(self._crosses)] != self._crosses:
            self._litters = []
        self._puzzle, self._crosses = puzzle, crosses
        new = list(enumerate(crosses, 1))[len(self._litters) :]
        self._litters += [puzzle.breed(cross, number) for number, cross in new]
        if is_new:
            with QSignalBlocker(self.patterns):
                self.patterns.clear()
                self.patterns.addItem("none yet")
                for pattern in puzzle.mystery.patterns:
                    self.patterns.addItem(pattern.name)
        self._offer_stocks(puzzle)
        self._list_crosses(puzzle)
        self.breed.setEnabled(len(crosses) < MAX_CROSSES)
        self._show_litter()

    def _ask(self) -> None:
        if self.count.commit():
            mother, father = (parent.stocks.currentData() for parent in self.parents)
            self.asked.emit(MysteryCross(mother, father, self.count.value()))

    def _offer_stocks(self, puzzle: Puzzle) -> None:
        for parent in self.parents:
            chosen = parent.stocks.currentData()
            with QSignalBlocker(parent.stocks):
                parent.stocks.clear()
                for stock in stocks_at_hand(self._crosses):
                    parent.stocks.addItem(puzzle.stock_names[stock], stock)
                parent.stocks.setCurrentIndex(max(parent.stocks.findData(chosen), 0))
        self._show_parents()

    def _show_parents(self) -> None:
        puzzle = self._puzzle
        assert puzzle
        for parent, sex in zip(self.parents, SEXES, strict=True):
            seen = Seen(puzzle.form_of(parent.stocks.currentData(), sex), sex)
            picture = self._context.portrait(puzzle.picture_genome(seen), PORTRAIT)
            parent.portrait.setPixmap(picture or QPixmap())
            parent.portrait.setAccessibleName(f"A {seen.form} {sex}")

    def _list_crosses(self, puzzle: Puzzle) -> None:
        names = puzzle.stock_names
        with QSignalBlocker(self.crosses):
            self.crosses.clear()
            for number, cross in enumerate(self._crosses):
                counts = puzzle.counts_of(self._litters[number])
                item = line(str(number + 1), names[cross.mother], names[cross.father], *counts)
                self.crosses.addTopLevelItem(item)
                self.crosses.setCurrentItem(item)
        self.crosses.scrollToBottom()

    def _show_litter(self) -> None:
        puzzle = self._puzzle
        assert puzzle
        at = self.crosses.currentIndex().row()
        litter = self._litters[at][:MOST_SHOWN] if at >= 0 else ()
        looks = {
            seen: Young(
                NamedGenome(f"A young of cross {at + 1}", puzzle.picture_genome(seen)),
                *(seen.form, str(seen), seen.sex, None),
            )
            for seen in set(litter)
        }
        self.young.show_young([looks[seen] for seen in litter])
        self._show_trial()

    def _show_trial(self) -> None:
        puzzle = self._puzzle
        assert puzzle
        at, chosen = self.crosses.currentIndex().row(), self.patterns.currentIndex() - 1
        self.counts.setVisible(at >= 0 and chosen >= 0)
        if self.counts.isHidden():
            self.note.setText(NO_CROSS if at < 0 else NO_PATTERN)
            self.punnett.show_square(None, {})
            return
        trial = puzzle.trial(puzzle.mystery.patterns[chosen], self._crosses[at], self._litters[at])
        forms, square = [form.name for form in puzzle.mystery.forms], trial.square
        colours = {forms[1]: AMBER, forms[0]: BLUE, forms[-1]: PINK}
        outcomes = starmap(square.outcome, product(square.eggs, square.sperm))
        locus = square.loci[0]
        self.punnett.show_square(
            square, {each: colours[locus.phenotype(each.genotypes[0])] for each in outcomes}
        )
        rows = {str(Seen(form, sex)): colours[form] for form in forms for sex in SEXES}
        self.counts.show_tally(trial.tally, rows, trial.figures, trial.verdict)
        self.note.setText(f"against cross {at + 1}. {FULL * (not self.breed.isEnabled())}")
