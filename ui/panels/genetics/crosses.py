"""The Cross window: two parents, their Punnett square, and young to count against it."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtWidgets import QComboBox, QMenu, QPushButton

from sandbox import SandboxError
from sandbox.analysis.genomes.crossing import MOST_YOUNG
from sandbox.analysis.genomes.mates import Mates, loci_by_preference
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

from ...common.widgets import STRETCH, button, column, label, row, set_role, spin, tip
from ...session.frame import Frame
from ..context import PanelContext
from ..widgets import ToolWindow
from .brood_list import Young
from .brood_part import BroodPart
from .parent_card import ROLES, ParentCard, Stock
from .punnett_square import PunnettSquare
from .tally_table import TallyTable

USUAL_COUNT, MOST_SHOWN = 200, 200
HAPLOID = (
    "Crosses need pairs of chromosomes, and the creatures of this world are haploid. "
    "Begin a new world whose Genetics is diploid or two sexes."
)
NO_YOUNG = "The young appear here. Breeding them does not change the world."
EMPTY = "Drag a creature onto each parent, from the world or the Library, or use Find."
BREED_ONE = "If others have those alleles between them, cross them and choose among the young."

Pair = tuple[NamedGenome, NamedGenome]


@dataclass(frozen=True)
class Bred:
    """A brood, with what it was bred from."""

    brood: Brood
    parents: Pair
    params: Any
    generation: int  # 1 for an F1
    stock: Stock


class CrossWindow(ToolWindow):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, "Cross")
        self.seed = fresh_seed()  # of the next brood
        self.bred: Bred | None = None
        self._params: Any = None
        self._karyotypes: list[Karyotype | None] = [None, None]
        self._generations: dict[NamedGenome, int] = {}  # of the young that have become parents
        self._stocks: dict[NamedGenome | None, Stock] = {}  # of the parents, where it is known
        self._last_side: int | None = None  # that the user filled
        self._loci_are_users = False  # so they stay when the parents change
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
        self.note = label(role="muted", wrap=True)
        self.breed.setEnabled(False)
        self._lay_out()

        for side, card in enumerate(self.cards):
            card.chooser.chosen.connect(partial(self._take_choice, side))
            card.wanted.connect(partial(self._find, side))
            card.pair_wanted.connect(self._find_pair)
        for menu in (self.first, self.second):
            menu.activated.connect(self._take_loci)
        self.tally.coloured.connect(self.punnett.show_square)
        self.tally.chosen.connect(self._show_young)
        self.brood.parent_chosen.connect(self._use_as)
        self.brood.pair_chosen.connect(self._intercross)
        self.session.leaving.connect(self.close)
        self.session.opened.connect(self._forget)
        self.session.frame_changed.connect(self._follow_params)
        context.crossing.connect(self.begin)

    @property
    def parents(self) -> list[NamedGenome | None]:
        return [card.chooser.named_genome for card in self.cards]

    @property
    def loci(self) -> list[Locus]:
        names = dict.fromkeys(menu.currentData() for menu in (self.first, self.second))
        return [each for name in names for each in self._genetics.loci if each.name == name]

    def begin(self, given: list[NamedGenome]) -> None:
        """Open the window on two parents, or on one or none, for which it finds the rest.

        If it is open already, one that is given joins the parent that the user chose last.
        """
        if not self._genetics.is_diploid(self.session.frame.params):
            self.context.show_error(HAPLOID)
            return

        def offer(others: list[NamedGenome]) -> None:
            was_open, old = self.isVisible(), self.parents
            for card, parent in zip(self.cards, old, strict=True):
                card.chooser.offer(others, first=-1)
                card.put(parent if was_open or not given else None)
            self._loci_are_users &= was_open
            self.show_window()
            if len(given) == 2:
                self._set_parents(given[0], given[1])
            elif given:
                self._add(given[0], was_open)
            elif any(old):
                self._show_parents()
            else:
                self._find_carriers()

        self.context.gather(offer)

    @property
    def _genetics(self) -> HasGenetics[Any]:
        assert isinstance(self.session.world, HasGenetics)
        return self.session.world

    @property
    def _preferred_loci(self) -> list[Locus]:
        return loci_by_preference(self._genetics, self._params, self.session.selection.locus)

    @property
    def _notation(self) -> Notation:
        return Notation(self._genetics.gene_symbols, self._genetics.has_sexes(self._params))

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
        self.resize(840, 620)

    # The parents

    def _forget(self) -> None:
        self.bred, self._last_side, self._generations, self._stocks = None, None, {}, {}
        for card in self.cards:
            card.chooser.clear()
        self._can_breed = self._is_breeding = False
        self.breed.setEnabled(False)

    def _follow_params(self, frame: Frame) -> None:
        if self.isVisible() and replace(frame.params, mutation=False) != self._params:
            self._show_parents()

    def _take_choice(self, side: int) -> None:
        self._last_side = side
        self._show_parents()

    def _set_parents(self, mother: NamedGenome | None, father: NamedGenome | None) -> None:
        """Show these parents. Where there are sexes, each goes to the place that suits it."""
        first, second = self._sex_of(mother), self._sex_of(father)
        if (first == MALE or second == FEMALE) and first != second:
            mother, father = father, mother
        for card, parent in zip(self.cards, (mother, father), strict=True):
            card.put(parent)
        self._show_parents()

    def _sex_of(self, parent: NamedGenome | None) -> str:
        if parent is None or not self._genetics.has_sexes(self.session.frame.params):
            return ""
        return self._genetics.karyotype(self.session.world.genome.parse(parent.genome)).sex

    def _add(self, parent: NamedGenome, was_open: bool) -> None:
        usual = FATHER if was_open and self._last_side == MOTHER else MOTHER
        side = {FEMALE: MOTHER, MALE: FATHER}.get(self._sex_of(parent), usual)
        self.cards[side].chooser.choose(parent)
        if self.parents[1 - side] is None and self._karyotypes[side]:
            loci, parents = self._preferred_loci, self.parents

            def found(partner: NamedGenome | None) -> None:
                if self.parents == parents:
                    self.cards[1 - side].put(partner)
                    self._show_parents()
                    if not partner:
                        self.show_problem(f"no other living creature can breed with {parent.name}")

            self.session.ask(
                lambda run: Mates(run.simulation).partner(1 - side, parent, loci), found
            )

    def _find_carriers(self) -> None:
        choices = [[locus] for locus in self._preferred_loci]

        def found(pair: Pair | None) -> None:
            if pair and not any(self.parents):
                self._set_parents(*pair)

        self._show_parents()
        self.session.ask(lambda run: Mates(run.simulation).carriers(choices), found)

    def _find_pair(self) -> None:
        loci = self.loci
        written = self._notation.genotypes(loci, [locus.letters for locus in loci])

        def found(pair: Pair | None) -> None:
            if pair:
                self._set_parents(*pair)
            else:
                self.show_problem(f"found no two that are {written} and can breed. {BREED_ONE}")

        self.session.ask(lambda run: Mates(run.simulation).carriers([loci]), found)

    def _find(self, side: int, genotypes: tuple[str, ...]) -> None:
        wish = dict(zip(self.loci, genotypes, strict=True))
        written = self._notation.genotypes(self.loci, genotypes)
        mate = self.parents[1 - side] if self._karyotypes[1 - side] else None
        after = (old.id or 0) if (old := self.parents[side]) else 0

        def found(parent: NamedGenome | None) -> None:
            if parent:
                self._loci_are_users = True
                self.cards[side].chooser.choose(parent)
            else:
                able = f" and can breed with {mate.name}" if mate else ""
                role = ROLES[side].lower()
                self.show_problem(
                    f"there is no other living {role} that is {written}{able}. {BREED_ONE}"
                )

        self.session.ask(lambda run: Mates(run.simulation).find(side, wish, mate, after), found)

    def _show_parents(self) -> None:
        """Read the parents, offer the loci, and find out whether the two can breed."""
        genetics, parents = self._genetics, self.parents
        self._params = params = replace(self.session.frame.params, mutation=False)
        self._karyotypes, self._can_breed = [None, None], False
        self.show_problem("")
        for side, parent in enumerate(parents):
            try:
                genome = parent and genetics.fitted(params, parent.genome, side == FATHER)
                self._karyotypes[side] = genetics.karyotype(genome) if genome else None
            except SandboxError as error:
                self.show_problem(f"the {ROLES[side].lower()} does not fit this world: {error}")
        self._offer_loci()
        self._show_cross()
        self.session.ask(partial(_stocks_of, parents), self._take_stocks)

        def answer(problem: Exception | str) -> None:
            if (parents, params) == (self.parents, self._params):
                self._can_breed = not problem
                self.show_problem(problem)
                self._show_cross()

        if all(self._karyotypes):
            texts = [parent.genome for parent in parents if parent]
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
        for card, parent, karyotype in zip(self.cards, self.parents, self._karyotypes, strict=True):
            card.show_parent(
                karyotype, self._stocks.get(parent, Stock()), self.loci, self._notation
            )

    # The loci and the square

    def _offer_loci(self) -> None:
        known = [each for each in self._karyotypes if each]
        chosen = self.loci if self._loci_are_users else [most_telling(self._preferred_loci, known)]
        self.first.clear()
        self.second.clear()
        self.second.addItem("no other locus")
        for menu, at in ((self.first, 0), (self.second, 1)):
            for locus in self._genetics.named_loci(self._params):
                genotypes = " × ".join(
                    self._notation.genotype(locus, genotype_of(each, locus)) for each in known
                )
                menu.addItem(f"{locus.name}: {genotypes}" if known else locus.name, locus.name)
                if chosen[at : at + 1] == [locus]:
                    menu.setCurrentIndex(menu.count() - 1)

    def _take_loci(self) -> None:
        self._loci_are_users = True
        self._show_cross()

    def _show_cross(self) -> None:
        genetics, loci, bred = self._genetics, self.loci, self.bred
        self._show_cards()
        self.to_show.clear()
        for locus in loci:
            self.to_show.addAction(
                locus.name, partial(self.session.selection.choose_locus, locus.name)
            )
        known = [each for each in self._karyotypes if each]
        square = punnett_square(genetics, known, loci) if self._can_breed else None
        self.breed.setEnabled(self._can_breed and not self._is_breeding)
        self.note.setText(_on_linkage(square) if any(self.parents) else EMPTY)
        self.note.setVisible(bool(self.note.text()))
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
            self.show_problem(result if isinstance(result, Exception) else "")
            if isinstance(result, Brood):
                self.bred = Bred(result, (mother, father), params, generation, stock)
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
        for at in self.tally.picks(self._outcomes)[:MOST_SHOWN]:
            outcome, text = self._outcomes[at], self.session.world.genome.text(young.genomes[at])
            genome = NamedGenome(f"Young {at + 1:,} of generation {bred.generation}", text)
            genotype = square.notation.genotypes(square.loci, outcome.genotypes)
            sex = str(young.columns["sex"][at])
            shown.append(Young(genome, genotype, square.phenotype(outcome), sex, bred.stock.detail))
        names = " × ".join(parent.name for parent in bred.parents)
        caption = f"Generation {bred.generation}: {len(young.ids):,} young of {names}."
        if len(shown) < len(young.ids):
            caption += f" Showing {len(shown):,}."
        self.brood.show_young(shown, caption)

    def _use_as(self, side: int, young: NamedGenome) -> None:
        self._note_generation(young)
        self.cards[side].chooser.choose(young)

    def _intercross(self, one: NamedGenome, other: NamedGenome) -> None:
        self._note_generation(one, other)
        self._set_parents(one, other)

    def _note_generation(self, *young: NamedGenome) -> None:
        """Note the generation and species of these new parents, and keep to the same loci."""
        assert self.bred
        self._generations |= dict.fromkeys(young, self.bred.generation)
        self._stocks |= dict.fromkeys(young, self.bred.stock)
        self._loci_are_users = True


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
