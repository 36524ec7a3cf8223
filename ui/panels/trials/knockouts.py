"""The Knockouts dialog: a genome's fitness, or share in an arena, with each part removed."""

from PySide6.QtWidgets import QCheckBox, QTreeWidgetItem

from sandbox.analysis.contests.arena import remarks, shares
from sandbox.analysis.genomes.named_genome import NamedGenome
from sandbox.analysis.statistics import CONFIDENCE
from sandbox.engine.simulation import Simulation
from sandbox.kit.capabilities import HasKnockouts
from sandbox.kit.report import Knockout
from sandbox.storage.genomefile import GenomeFile
from sandbox.util.text import counted

from ...common import theme
from ...common.widgets import column, label, row, tip
from ..context import PanelContext
from ..widgets import DATA, Bar, GenomeChooser, ToolWindow, bar_column, line, table
from .arena_runner import EVEN, ArenaRunner, share_bar

PART, BAR, VALUE, EFFECT = range(4)
BY_ARENA = (
    "Each row sets the creature without one part against the whole creature, in a copy of this "
    "world as it is now. The further its share falls below half, the more that part helps."
)


class KnockoutsPanel(ToolWindow):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, "Knockouts")
        self._knockouts: list[Knockout] = []
        self._items: list[QTreeWidgetItem] = []
        self.choice, self.about = GenomeChooser(context, "Genome"), label(role="muted", wrap=True)
        self.brief = QCheckBox("Only the parts that &matter")
        self.rows = table("Knockouts", "", "", "", "")
        self.rows.setToolTip(tip("Double-click a row to open that genome in the Designer"))
        bar_column(self.rows, BAR, 150)
        self.arena_runner = ArenaRunner(self)
        top = row(self.choice, self.brief, stretch=0)
        self.setLayout(
            column(top, self.about, self.problem, self.rows, self.arena_runner, margin=10)
        )
        self.resize(720, 460)
        self.choice.chosen.connect(self._knock_out)
        self.brief.toggled.connect(self._filter)
        self.arena_runner.changed.connect(self._show_shares)
        self.rows.itemDoubleClicked.connect(self._edit)

    def begin(self) -> None:
        def offer(named_genomes: list[NamedGenome]) -> None:
            self.choice.offer(named_genomes)
            self.show_window()
            self._knock_out()

        if self.arena_runner.running:
            self.show_window()
        else:
            self.context.gather(offer)

    def _knock_out(self) -> None:
        self.show_problem("")
        self._list([], "Select an individual, or drag one onto the box above.")
        if (named_genome := self.choice.named_genome) is None:
            return

        if not isinstance(world := self.session.world, HasKnockouts):
            self._list([], "This world's genomes have no parts that can be left out.")
            return

        def found(knockouts: list[Knockout]) -> None:
            if named_genome == self.choice.named_genome:
                self._list(knockouts, "This genome has no part that can be left out.")

        def knock_out(simulation: Simulation) -> list[Knockout]:
            return world.knockouts(simulation.state, simulation.params, named_genome.genome)

        self.about.setText("")
        self.session.ask_copy(knock_out, found, self.show_problem)

    def _list(self, knockouts: list[Knockout], empty_text: str) -> None:
        whole, variants = next(iter(knockouts), None), knockouts[1:]
        self._knockouts = variants
        self.rows.clear()
        self._items = [line(each.part, "", "", "", right=(VALUE,)) for each in variants]
        self.rows.setHeaderHidden(not variants)
        by_arena = bool(whole and variants and whole.fitness is None)
        self.arena_runner.setVisible(by_arena)
        self.brief.setVisible(bool(variants) and not by_arena)
        rivals = variants if by_arena else []
        contests = [(GenomeFile(each.genome), GenomeFile(knockouts[0].genome)) for each in rivals]
        self.arena_runner.set(contests)
        if whole is None or not variants:
            self.about.setText(empty_text)
        elif whole.fitness is None:
            self.about.setText(BY_ARENA)
            self.rows.setHeaderLabels(
                ["Without", "Mean share", f"{CONFIDENCE:.0%} interval", "The part"]
            )
        else:
            self._show_fitness(whole.fitness)
        # Last, since each change to a row that is already in the table measures its column again.
        self.rows.addTopLevelItems(self._items)
        if not by_arena:
            self._filter()

    def _show_fitness(self, whole: float) -> None:
        colours, fitnesses = theme.current(), [each.fitness or 0 for each in self._knockouts]
        changes = [fitness - whole for fitness in fitnesses]
        low, high = min(0, *changes), max(0, *changes)
        span = (high - low) or 1
        for item, fitness, change in zip(self._items, fitnesses, changes, strict=True):
            colour = colours.bad if change < 0 else colours.good
            bar = Bar(-low / span, (change - low) / span, colour, mark=-low / span)
            item.setData(BAR, DATA, bar)
            item.setText(VALUE, _signed(f"{fitness:,.6g}"))
            item.setText(EFFECT, _signed(f"{change:+,.4g}") if change else "")
        self.rows.setHeaderLabels(["Knocked out", "", "Fitness", "Change"])
        harm, gain = sum(each < 0 for each in changes), sum(each > 0 for each in changes)
        self.about.setText(
            f"The whole genome's fitness is {_signed(f'{whole:,.6g}')}. "
            f"Of {counted(len(changes), 'knockout')}, "
            f"{harm:,} lowered it and {gain:,} raised it."
        )

    def _filter(self) -> None:
        for item in self._items:
            item.setHidden(self.brief.isChecked() and not item.text(EFFECT))

    def _show_shares(self) -> None:
        colours = theme.current()
        for item, bouts in zip(self._items, self.arena_runner.bouts, strict=False):
            share = shares(bouts)[0] if bouts else None
            verdict, colour = "unclear", theme.SERIES[-1]
            if share and share.high < EVEN:
                verdict, colour = "helps", colours.bad
            elif share and share.low > EVEN:
                verdict, colour = "harms", colours.good
            item.setData(BAR, DATA, share and share_bar(share, colour))
            item.setText(VALUE, str(share or ""))
            item.setText(EFFECT, verdict if share else "")
            if share:
                record = f"Won {share.wins:,} and tied {share.ties:,} of {len(bouts):,}."
                item.setToolTip(VALUE, tip(" ".join([record, *remarks(bouts)])))

    def _edit(self, item: QTreeWidgetItem) -> None:
        knockout = self._knockouts[self.rows.indexOfTopLevelItem(item)]
        self.context.editing.emit(NamedGenome(f"Without {knockout.part}", knockout.genome))


def _signed(number: str) -> str:
    return number.replace("-", "−")
