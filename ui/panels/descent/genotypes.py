"""The Genotypes page: the Muller plot, and a table of the commonest genotypes."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QTreeWidgetItem, QWidget

from sandbox.engine.timeline import Timeline
from sandbox.records.groups import SameGenotype
from sandbox.util.text import counted, percent

from ...common.widgets import row, tip
from ...plots.figure import Figure
from ...session.live_query import LiveQuery
from ...view.scene import WorldScene
from ..context import PanelContext
from ..widgets import line, on_return, table
from .muller import (
    GenotypeHistory,
    MullerChart,
    genotype_colour,
    genotype_history,
    genotype_name,
    muller_figure,
)

MAX_ROWS = 30
NAME, BEARERS, SHARE = range(3)


@dataclass(frozen=True)
class Genotype:
    genome: bytes  # its oldest bearer's
    bearers: list[int]


@dataclass(frozen=True)
class _Survey:
    commonest: list[Genotype]
    living: int
    wanted: bytes | None  # the genotype that is chosen
    bearers: list[int]  # of that one
    history: GenotypeHistory


class Genotypes(QWidget):
    def __init__(self, context: PanelContext) -> None:
        super().__init__()
        self._context, self._session = context, context.session
        self.commonest: list[Genotype] = []
        self._chosen: bytes | None = None  # a genome
        self._newly_chosen = False  # since the last survey
        self.muller = MullerChart()
        self.rows = table("Commonest genotypes", "Commonest rules", "Bearers", "Share")
        self.rows.setToolTip(tip("A genotype here is a list of rules, whatever the body's genes"))
        self.rows.setFixedWidth(280)
        self.rows.setIconSize(QSize(12, 12))
        self.setLayout(row(self.muller, self.rows, spacing=2))
        self._live_query = LiveQuery(self._session, self, self._survey, self._show, every=1)
        self.rows.itemClicked.connect(self._choose_row)
        on_return(self.rows, lambda: self._choose_row(self.rows.currentItem()))
        self.muller.chosen.connect(self._choose_band)
        self._session.selection.group_changed.connect(self._drop_choice_if_replaced)

    def show_scene(self, scene: WorldScene) -> None:
        self._chosen, self.commonest = None, []
        self.rows.clear()
        self.muller.history = None
        self.muller.show_series([], [], "")
        self._live_query.again()

    def ask_figure(self, then: Callable[[Figure], object]) -> None:
        self._session.ask(genotype_history, lambda history: then(muller_figure(history)))

    def choose(self, genome: bytes) -> None:
        """Highlight the bearers of a genotype and select the oldest. A second call undoes it."""
        if self._genotype(genome) == self._genotype(self._chosen):
            self._clear_highlight()
        else:
            self._chosen, self._newly_chosen = genome, True
            self._session.selection.select_group(self._group())
        self._live_query.again()

    def hideEvent(self, event: QHideEvent) -> None:
        self._clear_highlight()

    def _group(self) -> SameGenotype:
        return SameGenotype(self._genotype(self._chosen) or b"")

    def _genotype(self, genome: bytes | None) -> bytes | None:
        return genome and self._session.world.genome.genotype(genome)

    def _choose_band(self, genotype: bytes) -> None:
        if self.muller.history and (band := self.muller.history.bands.get(genotype)):
            self.choose(band.genome)

    def _choose_row(self, item: QTreeWidgetItem | None) -> None:
        if item:
            self.choose(self.commonest[self.rows.indexOfTopLevelItem(item)].genome)

    def _clear_highlight(self) -> None:
        if self._chosen is not None:
            self._chosen = None
            self._session.selection.select_group(None)

    def _drop_choice_if_replaced(self) -> None:
        if self._chosen is not None and self._session.selection.group != self._group():
            self._chosen = None
            self._live_query.again()

    def _survey(self, timeline: Timeline) -> _Survey:
        living, genotype_of = timeline.simulation.population(), timeline.world.genome.genotype
        bearers, oldest = defaultdict(list), dict[bytes, bytes]()
        for id, genome in zip(living.ids.tolist(), living.genomes, strict=True):
            bearers[genotype_of(genome)].append(id)
            oldest.setdefault(genotype_of(genome), genome)
        ranked = sorted(bearers, key=lambda genotype: -len(bearers[genotype]))[:MAX_ROWS]
        wanted = self._genotype(self._chosen)
        return _Survey(
            [Genotype(oldest[genotype], bearers[genotype]) for genotype in ranked],
            len(living.ids),
            wanted,
            bearers.get(wanted or b"", []),
            genotype_history(timeline),
        )

    def _show(self, survey: _Survey) -> None:
        self._fill_table(survey)
        self.muller.show_history(survey.history)
        self.muller.select(self._genotype(self._chosen))
        if self._newly_chosen and self._chosen and survey.wanted == self._genotype(self._chosen):
            self._newly_chosen = False
            self._announce(self._chosen, survey.bearers)

    def _announce(self, genome: bytes, bearers: list[int]) -> None:
        if bearers:
            self._context.show_individual(bearers[0])
            has = f"{counted(len(bearers), 'bearer')}, lit on the field"
        else:
            has = "no bearer now. Rewind to when it had, and they light up"
        self._session.show_status(f"{genotype_name(self._session.world, genome)} has {has}.")

    def _fill_table(self, survey: _Survey) -> None:
        """List the commonest genotypes. Rows are rewritten in place, to keep the list's scroll."""
        world, rows = self._session.world, self.rows
        self.commonest = survey.commonest
        while rows.topLevelItemCount() > len(self.commonest):
            rows.takeTopLevelItem(len(self.commonest))
        while rows.topLevelItemCount() < len(self.commonest):
            rows.addTopLevelItem(line("", "", "", right=(BEARERS, SHARE)))
        for place, genotype in enumerate(self.commonest):
            item, genome, count = rows.topLevelItem(place), genotype.genome, len(genotype.bearers)
            assert item is not None
            item.setText(NAME, genotype_name(world, genome))
            item.setData(NAME, Qt.ItemDataRole.DecorationRole, genotype_colour(world, genome))
            item.setToolTip(NAME, tip(world.genome.text(genome)))
            item.setText(BEARERS, f"{count:,}")
            item.setText(SHARE, percent(count / survey.living))
            item.setSelected(self._genotype(genome) == self._genotype(self._chosen))
