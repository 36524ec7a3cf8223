"""The arena: one creature against another, or against itself with a part removed."""

from sandbox.analysis.contests.arena import leader, remarks, shares
from sandbox.analysis.genomes.named_genome import NamedGenome
from sandbox.engine.simulation import Simulation
from sandbox.kit.capabilities import HasKnockouts
from sandbox.util.text import counted

from ...common import theme
from ...common.widgets import column, label, row
from ..context import PanelContext
from ..widgets import GenomeChooser, ToolWindow
from .arena_runner import ArenaRunner, share_row, share_table

ABOUT = (
    "Equal numbers of each replace the creatures in a copy of this world as it is now, with no "
    "mutation and no newcomers. The open world is left alone."
)


class ArenaPanel(ToolWindow):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, "Arena")
        self._available: list[NamedGenome] = []
        self._knockouts: list[NamedGenome] = []  # the first side, each without one part
        self.first = GenomeChooser(context, "First side")
        self.second = GenomeChooser(context, "Second side")
        self.rows = share_table("Side", "Mean share of the living")
        self.rows.setFixedHeight(6 * self.fontMetrics().height())
        self.verdict, self.arena_runner = label(wrap=True), ArenaRunner(self)
        self.verdict.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        sides = row(self.first, label("against"), self.second)
        sides.setStretch(0, 1)
        sides.setStretch(2, 1)
        about = label(ABOUT, "muted", wrap=True)
        parts = (about, sides, self.rows, self.verdict, self.problem, None, self.arena_runner)
        self.setLayout(column(*parts, margin=10))
        self.resize(680, 260)
        self.first.chosen.connect(self._offer_rivals)
        self.second.chosen.connect(self._set_contest)
        self.arena_runner.changed.connect(self._show_results)

    def begin(self) -> None:
        def offer(named_genomes: list[NamedGenome]) -> None:
            self._available = named_genomes
            self.first.offer(named_genomes)
            self.second.clear()
            self._offer_rivals()
            self.show_window()

        if self.arena_runner.running:
            self.show_window()
        else:
            self.context.gather(offer)

    def _offer_rivals(self) -> None:
        first, rival = self.first.named_genome, self.second.named_genome
        self.arena_runner.set([])
        if first is None:
            return

        def knock_out(simulation: Simulation) -> list[NamedGenome]:
            if not isinstance(simulation.world, HasKnockouts):
                return []
            knockouts = simulation.world.knockouts(
                simulation.state, simulation.params, first.genome
            )
            return [
                NamedGenome(f"Itself without “{each.part}”", each.genome) for each in knockouts[1:]
            ]

        def offer(variants: list[NamedGenome]) -> None:
            if first == self.first.named_genome:
                rivals = [*self._available, *variants]
                different = next((each for each in rivals if each.genome != first.genome), first)
                self.second.offer(rivals)
                self.second.choose(rival if rival and rival not in self._knockouts else different)
                self._knockouts = variants

        self.session.ask_copy(knock_out, offer, self.show_problem)

    def _sides(self) -> list[NamedGenome]:
        return [each.named_genome for each in (self.first, self.second) if each.named_genome]

    def _set_contest(self) -> None:
        sides = self._sides()
        self.arena_runner.set([[side.genome_file for side in sides]] if len(sides) == 2 else [])

    def _show_results(self) -> None:
        sides, bouts = self._sides(), self.arena_runner.bouts[0] if self.arena_runner.bouts else []
        self.rows.clear()
        results = shares(bouts) if bouts else []
        for side, share, colour in zip(sides, results or (None, None), theme.SERIES, strict=False):
            self.rows.addTopLevelItem(share_row(side.name, share, colour))
        if not bouts:
            self.verdict.setText(
                "" if self.arena_runner.running else "Choose two sides, and press Run."
            )
            return
        best, seeds = leader(results), counted(len(bouts), "seed")
        if self.arena_runner.running:
            verdict = f"{seeds} so far."
        elif best is None:
            verdict = f"After {seeds}, neither is clearly ahead. Try more or longer bouts."
        else:
            verdict = f"After {seeds}, the {('first', 'second')[best]} side is clearly ahead."
        self.verdict.setText(" ".join([verdict, *remarks(bouts)]))
