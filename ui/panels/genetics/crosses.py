"""The Cross window: a bench to breed at, and the ways to find its parents in the world."""

from functools import partial

from sandbox.analysis.genomes.mates import Mates
from sandbox.analysis.genomes.named_genome import NamedGenome
from sandbox.kit.ecosystem.genetics import FATHER, FEMALE, MALE, MOTHER, HasGenetics

from ...common.widgets import column
from ..context import PanelContext
from ..widgets import ToolWindow
from .cross_bench import CrossBench, Pair
from .parent_card import ROLES

HAPLOID = (
    "Crosses need pairs of chromosomes, and the creatures of this world are haploid. "
    "Begin a new world whose Genetics is diploid or two sexes."
)
BREED_ONE = "If others have those alleles between them, cross them and choose among the young."


class CrossWindow(ToolWindow):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, "Cross")
        self.bench = CrossBench(context)
        self.problem = self.bench.problem
        self._last_side: int | None = None  # that the user filled
        self.setLayout(column(self.bench))
        self.resize(840, 620)
        for side, card in enumerate(self.bench.cards):
            card.chooser.chosen.connect(partial(self._note_side, side))
            card.wanted.connect(partial(self._find, side))
            card.pair_wanted.connect(self._find_pair)
        self.session.leaving.connect(self.close)
        self.session.opened.connect(partial(self._note_side, None))

    def begin(self, given: list[NamedGenome]) -> None:
        """Open the window on two parents, or on one or none, for which it finds the rest.

        If it is open already, one that is given joins the parent that the user chose last.
        """
        world = self.session.world
        if not (isinstance(world, HasGenetics) and world.is_diploid(self.session.frame.params)):
            self.context.show_error(HAPLOID)
            return

        def offer(others: list[NamedGenome]) -> None:
            was_open, old = self.isVisible(), self.bench.parents
            for card, parent in zip(self.bench.cards, old, strict=True):
                card.chooser.offer(others, first=-1)
                card.put(parent if was_open or not given else None)
            self.bench.loci_are_chosen &= was_open
            self.show_window()
            if len(given) == 2:
                self.bench.set_parents(given[0], given[1])
            elif given:
                self._add(given[0], was_open)
            elif any(old):
                self.bench.show_parents()
            else:
                self._find_carriers()

        self.context.gather(offer)

    def _note_side(self, side: int | None) -> None:
        self._last_side = side

    def _add(self, parent: NamedGenome, was_open: bool) -> None:
        usual = FATHER if was_open and self._last_side == MOTHER else MOTHER
        side = {FEMALE: MOTHER, MALE: FATHER}.get(self.bench.sex_of(parent), usual)
        self.bench.cards[side].chooser.choose(parent)
        if self.bench.parents[1 - side] is None and self.bench.karyotypes[side]:
            loci, parents = self.bench.preferred_loci, self.bench.parents

            def found(partner: NamedGenome | None) -> None:
                if self.bench.parents == parents:
                    self.bench.cards[1 - side].put(partner)
                    self.bench.show_parents()
                    if not partner:
                        self.show_problem(f"no other living creature can breed with {parent.name}")

            self.session.ask(
                lambda run: Mates(run.simulation).partner(1 - side, parent, loci), found
            )

    def _find_carriers(self) -> None:
        choices = [[locus] for locus in self.bench.preferred_loci]

        def found(pair: Pair | None) -> None:
            if pair and not any(self.bench.parents):
                self.bench.set_parents(*pair)

        self.bench.show_parents()
        self.session.ask(lambda run: Mates(run.simulation).carriers(choices), found)

    def _find_pair(self) -> None:
        loci = self.bench.loci
        written = self.bench.notation.genotypes(loci, [locus.letters for locus in loci])

        def found(pair: Pair | None) -> None:
            if pair:
                self.bench.set_parents(*pair)
            else:
                self.show_problem(f"found no two that are {written} and can breed. {BREED_ONE}")

        self.session.ask(lambda run: Mates(run.simulation).carriers([loci]), found)

    def _find(self, side: int, genotypes: tuple[str, ...]) -> None:
        wish = dict(zip(self.bench.loci, genotypes, strict=True))
        written = self.bench.notation.genotypes(self.bench.loci, genotypes)
        mate = self.bench.parents[1 - side] if self.bench.karyotypes[1 - side] else None
        after = (old.id or 0) if (old := self.bench.parents[side]) else 0

        def found(parent: NamedGenome | None) -> None:
            if parent:
                self.bench.loci_are_chosen = True
                self.bench.cards[side].chooser.choose(parent)
            else:
                able = f" and can breed with {mate.name}" if mate else ""
                role = ROLES[side].lower()
                self.show_problem(
                    f"there is no other living {role} that is {written}{able}. {BREED_ONE}"
                )

        self.session.ask(lambda run: Mates(run.simulation).find(side, wish, mate, after), found)
