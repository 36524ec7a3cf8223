"""Two parents, their Punnett square, and young to count against it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QComboBox, QMenu, QPushButton, QWidget

from sandbox import SandboxError
from sandbox.analysis.genomes.crossing import MOST_YOUNG
from sandbox.analysis.genomes.mates import loci_by_preference
from sandbox.analysis.genomes.named_genome import NamedGenome
from sandbox.analysis.genomes.notation import Notation
from sandbox.analysis.genomes.punnett import (
    Outcome,
    Square,
    genotype_of,
    most_telling,
    punnett_square,
)
from sandbox.analysis.genomes.tally import on_stillbirths, outcomes_of
from sandbox.engine.timeline import Timeline
from sandbox.kit.ecosystem.genetics import (
    FATHER,
    FEMALE,
    MALE,
    MOTHER,
    Brood,
    HasGenetics,
    Karyotype,
    Locus,
)
from sandbox.storage.sources import fresh_seed

from ...common.widgets import STRETCH, button, column, label, row, set_role, show_text, spin, tip
from ...session.frame import Frame
from ..context import PanelContext
from ..widgets import Problem
from .brood_list import MOST_SHOWN, Young
from .brood_part import BroodPart
from .parent_card import ROLES, ParentCard, Stock
from .punnett_square import PunnettSquare
from .tally_table import TallyTable

USUAL_COUNT = 200
NO_YOUNG = "The young appear here. Breeding them does not change the world."
EMPTY = "Drag a creature onto each parent, from the world or the Library, or use Find."
COVERED = "Press Breed. The Punnett square appears with the young."
PREPARING = "Getting ready to breed. This takes a while only the first time."
PATIENCE = 500  # ms

Pair = tuple[NamedGenome, NamedGenome]


@dataclass(frozen=True)
class Bred:
    """A brood, with what it was bred from."""

    brood: Brood
    parents: Pair
    params: Any
    generation: int  # 1 for an F1
    stock: Stock


class CrossBench(QWidget):
    """A bench that is `for_lesson` has no dealings with the world, and breeds before it tells."""

    has_bred = Signal()

    def __init__(self, context: PanelContext, *, for_lesson: bool = False) -> None:
        super().__init__()
        self.session, self._for_lesson = context.session, for_lesson
        self.seed = fresh_seed()  # of the next brood
        self.bred: Bred | None = None
        self._params: Any = None
        self.karyotypes: list[Karyotype | None] = [None, None]
        self._generations: dict[NamedGenome, int] = {}  # of the young that have become parents
        self._stocks: dict[NamedGenome | None, Stock] = {}  # of the parents, where it is known
        self.loci_are_chosen = False  # so they stay when the parents change
        self._outcomes: list[Outcome] = []  # of each young of `bred`
        self._can_breed = self._is_breeding = False
        self.cards = [ParentCard(context, role) for role in ROLES]
        self.first, self.second = QComboBox(), QComboBox()
        self.in_world, self.to_show = QPushButton("Show in &World", autoDefault=False), QMenu(self)
        self.count = spin("Young to breed", 1, MOST_YOUNG, USUAL_COUNT)
        self.breed = button(
            "&Breed", self._breed, help="Breed that many living young, with no mutation"
        )
        self.punnett, self.tally, self.brood = PunnettSquare(), TallyTable(), BroodPart(context)
        self.note, self.problem = label(role="muted", wrap=True), Problem(self.session)
        self.breed.setEnabled(False)
        # The first cross on a computer waits for its kernel to be compiled.
        self._waiting = QTimer(self, singleShot=True, interval=PATIENCE)
        self._waiting.timeout.connect(lambda: show_text(self.note, PREPARING))
        self._lay_out()

        for card in self.cards:
            card.chooser.chosen.connect(self.show_parents)
        for menu in (self.first, self.second):
            menu.activated.connect(self._take_loci)
        self.tally.coloured.connect(self.punnett.show_square)
        self.tally.chosen.connect(self._show_young)
        self.brood.parent_chosen.connect(self._use_as)
        self.brood.pair_chosen.connect(self._intercross)
        self.session.opened.connect(self._forget)
        self.session.frame_changed.connect(self._follow_params)

    @property
    def parents(self) -> list[NamedGenome | None]:
        return [card.chooser.named_genome for card in self.cards]

    @property
    def loci(self) -> list[Locus]:
        return self._named(dict.fromkeys(menu.currentData() for menu in (self.first, self.second)))

    @property
    def _genetics(self) -> HasGenetics[Any]:
        assert isinstance(self.session.world, HasGenetics)
        return self.session.world

    @property
    def preferred_loci(self) -> list[Locus]:
        return loci_by_preference(
            self._genetics, self.session.frame.params, self.session.selection.locus
        )

    @property
    def notation(self) -> Notation:
        return Notation(self._genetics.gene_symbols, self._genetics.has_sexes(self._params))

    def _named(self, names: Iterable[str]) -> list[Locus]:
        return [each for name in names for each in self._genetics.loci if each.name == name]

    def _lay_out(self) -> None:
        self.in_world.setMenu(self.to_show)
        self.in_world.setToolTip(tip("Colour the map by a locus, and plot it on the Genetics page"))
        self.first.setAccessibleName("Locus")
        self.second.setAccessibleName("Second locus")
        for menu in (self.first, self.second):
            menu.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        set_role(self.breed, "main")
        parents = row(self.cards[MOTHER], label("×", "title"), self.cards[FATHER])
        results = row(self.punnett, self.tally, spacing=12)
        for card in self.cards:
            parents.setStretchFactor(card, 1)
        choices = row(
            *(label("Follow"), self.first, label("and"), self.second, self.in_world, STRETCH),
            *(self.count, label("young"), self.breed),
        )
        layout = column(parents, choices, self.problem, self.note, results, self.brood, margin=10)
        layout.setStretchFactor(results, 1)
        results.setStretch(0, 4)
        results.setStretch(1, 5)
        self.setLayout(layout)
        if self._for_lesson:
            finders = (card.finder for card in self.cards)
            for part in (*finders, self.in_world, self.brood.release, self.brood.keep):
                part.hide()

    # The parents

    def follow(self, loci: Sequence[str]) -> None:
        """Keep to these loci, whoever the next parents are."""
        self._params, self.loci_are_chosen = self.session.frame.params, bool(loci)
        self._offer_loci(self._named(loci))

    def _forget(self) -> None:
        self.bred, self._generations, self._stocks = None, {}, {}
        for card in self.cards:
            card.chooser.clear()
        self._can_breed = self._is_breeding = False
        self._waiting.stop()
        self.breed.setEnabled(False)

    def _follow_params(self, frame: Frame) -> None:
        if self.isVisible() and replace(frame.params, mutation=False) != self._params:
            self.show_parents()

    def set_parents(self, mother: NamedGenome | None, father: NamedGenome | None) -> None:
        """Show these parents. Where there are sexes, each goes to the place that suits it."""
        first, second = self.sex_of(mother), self.sex_of(father)
        if (first == MALE or second == FEMALE) and first != second:
            mother, father = father, mother
        for card, parent in zip(self.cards, (mother, father), strict=True):
            card.put(parent)
        self.show_parents()

    def sex_of(self, parent: NamedGenome | None) -> str:
        if parent is None or not self._genetics.has_sexes(self.session.frame.params):
            return ""
        return self._genetics.karyotype(self.session.world.genome.parse(parent.genome)).sex

    def show_parents(self) -> None:
        """Read the parents, offer the loci, and find out whether the two can breed."""
        genetics, parents = self._genetics, self.parents
        self._params = params = replace(self.session.frame.params, mutation=False)
        self.karyotypes, self._can_breed = [None, None], False
        self._waiting.stop()
        self.problem.tell("")
        for side, parent in enumerate(parents):
            try:
                genome = parent and genetics.fitted(params, parent.genome, side == FATHER)
                self.karyotypes[side] = genetics.karyotype(genome) if genome else None
            except SandboxError as error:
                self.problem.tell(f"the {ROLES[side].lower()} does not fit this world: {error}")
        self._offer_loci(self.loci if self.loci_are_chosen else [])
        self._show_cross()
        self.session.ask(partial(_stocks_of, parents), self._take_stocks)

        def answer(problem: Exception | str) -> None:
            if (parents, params) == (self.parents, self._params):
                self._waiting.stop()
                self._can_breed = not problem
                self.problem.tell(problem)
                self._show_cross()

        if all(self.karyotypes):
            texts = [parent.genome for parent in parents if parent]
            self._waiting.start()
            self.session.background(
                lambda: genetics.cross(params, texts[0], texts[1], 1, 0),
                lambda _: answer(""),
                answer,
            )

    def _take_stocks(self, stocks: dict[NamedGenome | None, Stock]) -> None:
        if stocks:
            self._stocks |= stocks
            self._show_cards()

    def _show_cards(self) -> None:
        for card, parent, karyotype in zip(self.cards, self.parents, self.karyotypes, strict=True):
            card.show_parent(karyotype, self._stocks.get(parent, Stock()), self.loci, self.notation)

    # The loci and the square

    def _offer_loci(self, chosen: list[Locus]) -> None:
        known = [each for each in self.karyotypes if each]
        chosen = chosen or [most_telling(self.preferred_loci, known)]
        self.first.clear()
        self.second.clear()
        self.second.addItem("no other locus")
        for menu, at in ((self.first, 0), (self.second, 1)):
            for locus in self._genetics.named_loci(self._params):
                genotypes = " × ".join(
                    self.notation.genotype(locus, genotype_of(each, locus)) for each in known
                )
                menu.addItem(f"{locus.name}: {genotypes}" if known else locus.name, locus.name)
                if chosen[at : at + 1] == [locus]:
                    menu.setCurrentIndex(menu.count() - 1)

    def _take_loci(self) -> None:
        self.loci_are_chosen = True
        self._show_cross()

    def _show_cross(self) -> None:
        genetics, loci, bred = self._genetics, self.loci, self.bred
        self._show_cards()
        self.to_show.clear()
        for locus in loci:
            self.to_show.addAction(
                locus.name, partial(self.session.selection.choose_locus, locus.name)
            )
        known = [each for each in self.karyotypes if each]
        square = punnett_square(genetics, known, loci) if self._can_breed else None
        self.breed.setEnabled(self._can_breed and not self._is_breeding)
        is_covered = self._for_lesson and not bred
        square = None if is_covered else square
        note = COVERED if is_covered else _on_linkage(square)
        show_text(self.note, note if any(self.parents) else EMPTY)
        self._outcomes = outcomes_of(self._square_of(bred), bred.brood) if bred else []
        if square and bred and (list(bred.parents), bred.params) == (self.parents, self._params):
            remark = on_stillbirths(genetics, bred.params, known, loci, bred.brood.stillborn)
            self.tally.show_counts(square, self._outcomes, remark)
        else:
            self.tally.show_counts(square, (), "Press Breed to count young against the square.")
        self._show_young()

    def _square_of(self, bred: Bred) -> Square:
        genetics = self._genetics
        parents = [
            genetics.karyotype(genetics.fitted(bred.params, parent.genome, side == FATHER))
            for side, parent in enumerate(bred.parents)
        ]
        return punnett_square(genetics, parents, self.loci)

    # The young

    def _breed(self) -> None:
        mother, father = self.parents
        if not (mother and father and self.count.commit()):
            return
        genetics, params, count, seed = self._genetics, self._params, self.count.value(), self.seed
        generation = 1 + max(self._generations.get(each, 0) for each in (mother, father))
        stock = self._stocks.get(mother) or self._stocks.get(father, Stock())

        def done(result: Brood | Exception) -> None:
            self._is_breeding = False
            self.problem.tell(result if isinstance(result, Exception) else "")
            if isinstance(result, Brood):
                self.bred = Bred(result, (mother, father), params, generation, stock)
                self.has_bred.emit()
            self._show_cross()
            self.breed.setFocus()

        self.seed, self._is_breeding = seed + 1, True
        self.breed.setEnabled(False)
        self.session.background(
            lambda: genetics.cross(params, mother.genome, father.genome, count, seed), done, done
        )

    def _show_young(self) -> None:
        if not (bred := self.bred):
            self.brood.show_young((), NO_YOUNG)
            return
        square, young, shown = self._square_of(bred), bred.brood.young, []
        # A lesson's parents may be of any generation, which only its text can say.
        whose = "" if self._for_lesson else f" of generation {bred.generation}"
        for at in self.tally.picks(self._outcomes)[:MOST_SHOWN]:
            outcome, text = self._outcomes[at], self.session.world.genome.text(young.genomes[at])
            genome = NamedGenome(f"Young {at + 1:,}{whose}", text)
            genotype = square.notation.genotypes(square.loci, outcome.genotypes)
            sex = str(young.columns["sex"][at])
            shown.append(Young(genome, genotype, square.phenotype(outcome), sex, bred.stock.detail))
        names = " × ".join(parent.name for parent in bred.parents)
        caption = f"{len(young.ids):,} young of {names}."
        caption = caption if self._for_lesson else f"Generation {bred.generation}: {caption}"
        if len(shown) < len(young.ids):
            caption += f" Showing {len(shown):,}."
        self.brood.show_young(shown, caption)

    def _use_as(self, side: int, young: NamedGenome) -> None:
        self._note_generation(young)
        self.cards[side].chooser.choose(young)

    def _intercross(self, one: NamedGenome, other: NamedGenome) -> None:
        self._note_generation(one, other)
        self.set_parents(one, other)

    def _note_generation(self, *young: NamedGenome) -> None:
        """Note the generation and species of these new parents, and keep to the same loci."""
        assert self.bred
        self._generations |= dict.fromkeys(young, self.bred.generation)
        self._stocks |= dict.fromkeys(young, self.bred.stock)
        self.loci_are_chosen = True


def _stocks_of(parents: list[NamedGenome | None], run: Timeline) -> dict[NamedGenome | None, Stock]:
    """Find the species of those parents that are in the world."""
    stocks: dict[NamedGenome | None, Stock] = {}
    for parent in parents:
        if parent and parent.id:
            found = run.world.inspect(run.simulation.state, run.simulation.params, parent.id)
            if found:  # a creature's subtitle begins with its species
                stocks[parent] = Stock(found.subtitle.partition(" · ")[0], found.detail)
    return stocks


def _on_linkage(square: Square | None) -> str:
    if square and square.shows_sex:
        name = next(locus.name for locus in square.loci if locus.is_sex_linked)
        return f"The locus {name} is on the X chromosome, so a son has only his mother's allele."
    if square and square.recombination < 0.5:
        names = " and ".join(locus.name for locus in square.loci)
        return (
            f"The loci {names} are linked: they lie on one chromosome, "
            f"and crossing-over parts them in {square.recombination:.1%} of gametes."
        )
    return ""
