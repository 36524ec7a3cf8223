"""The Genetics page: choose a locus and a group, and follow its alleles and genotypes."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QSizePolicy, QToolButton, QWidget

from sandbox.analysis.groups.frequencies import EVERYONE_ELSE, GeneticSurvey, genetic_survey
from sandbox.analysis.groups.hardy_weinberg import GenotypeTest
from sandbox.engine.timeline import Timeline
from sandbox.kit.ecosystem.genetics import Locus
from sandbox.kit.world import AnyWorld
from sandbox.records.groups import Group

from ...common.genotype_colours import genotype_colours
from ...common.widgets import STRETCH, clear, column, holding, label, row, tip
from ...plots.figure import Figure, figure_of, run_title
from ...plots.genetics import CHARTS, FstChart, LocusChart, is_of_females
from ...session.live_query import LiveQuery
from ...session.session import Session
from ...session.window_state import Saved
from ..counts_table import CountsTable
from .group_chooser import NARROW, GroupChooser, chip, empty, short

PAGE = "Genetics"
ROWS = (  # of two charts each
    ("Frequencies", "Alleles and genotypes, with what Hardy–Weinberg expects"),
    ("Diversity", "Heterozygosity, and FST between two groups"),
)
COUNTS_DIGITS = 46  # the width of the table of counts
BOTH_ROWS_HEIGHT = 400  # px; a shorter page shows one row at a time
COUNTS_ROOM = QSize(900, 200)  # a smaller page has no table of counts, unless a lesson asks for it


def genetics_figure(
    world: AnyWorld,
    seed: int,
    found: GeneticSurvey,
    name: str = "",
    kinds: Sequence[type[LocusChart]] = CHARTS,
) -> Figure:
    """Make a figure of the page's charts, or of some of them, for the locus with that name."""
    locus, charts = _locus(found, name), [kind(for_file=True) for kind in kinds]
    for chart in charts:
        chart.show_survey(found, locus, world.step_name)
        if isinstance(chart, FstChart):
            one, other = (each.title for each in found.pair)
            chart.set_caption(f"FST is (HT − HS) / HT, between {one} and {other}.")
    charts[0].set_caption(f"{_note(found, locus)} {charts[0].caption.text()}".strip())
    group = f", {found.group.title}" if found.group else ""
    return figure_of(run_title(world, seed, f"{PAGE} of {locus.name}{group}"), charts)


def _locus(found: GeneticSurvey, name: str) -> Locus:
    return next((each for each in found.loci if each.name == name), found.loci[0])


def _note(found: GeneticSurvey, locus: Locus) -> str:
    """Say what a reader could not tell from the charts."""
    notes = [
        f"“{each.title}” is known only for the present. A tracked group has a past too."
        for each in found.uncounted
    ]
    if not found.counts.size[-1]:
        notes.append("Nobody in this group is alive." if found.group else "Nobody is alive.")
    if found.species_count > 1:
        notes.append(
            f"These are {found.species_count:,} species, which rarely interbreed, so heterozygotes "
            "may be fewer than expected. Choose one species as the group."
        )
    if is_of_females(found, locus):
        notes.append(
            f"A male has one copy of the {locus.name} gene. It counts as an allele, but genotypes "
            "and heterozygosity are the females'."
        )
    return " ".join(notes)


class GeneticsPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.survey: GeneticSurvey | None = None
        self.locus = ""
        self._tested: GenotypeTest | None = None
        self.other: Group | None = None  # what F_ST compares the selected group with
        self.locus_buttons: dict[str, QToolButton] = {}
        self.charts = [kind() for kind in CHARTS]
        self.counts, self._needs_counts = CountsTable("Genotype", "In theory"), False
        self.counts.rows.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.counts.setContentsMargins(6, 0, 2, 0)
        self.counts.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        self.chooser = GroupChooser(session, self._example)
        self.against = chip("FST ▾", "The two groups that the fixation index compares")
        self.against.setCheckable(False)
        self.against.menu().aboutToShow.connect(self._fill_against)
        self.note = label("", "muted", wrap=True)
        self.note.hide()
        self.row_buttons = [
            chip(title, help, partial(self.show_row, at)) for at, (title, help) in enumerate(ROWS)
        ]
        self._loci = row(spacing=0)
        self._title = label(" Locus ", "muted")
        choices = holding(
            row(self._title, self._loci, label(" in ", "muted"), self.chooser, STRETCH, spacing=2)
        )
        choices.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        top = row(choices, self.against, *self.row_buttons, spacing=2)
        top.setStretch(0, 1)
        parts = (*self.charts[:2], self.counts), self.charts[2:]
        self._rows = [holding(row(*each, spacing=2)) for each in parts]
        for charts in self._rows:  # or two rows would set the least height of the whole dock
            charts.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        page = column(top, *self._rows, self.note, margin=1, spacing=2)
        self.setLayout(page)
        self.show_row(0)

        self._live_query = LiveQuery(session, self, self._survey, self._show, every=0.5)
        session.selection.group_changed.connect(self._live_query.again)
        session.opened.connect(self._forget)

    def show_locus(self, name: str) -> None:
        self.locus = name
        self._show(self.survey)

    def show_counts_of(self, locus: str) -> None:
        """Follow a locus, and show its table of counts however small the page is."""
        self._needs_counts = True
        self.show_locus(locus)
        self.show_row(0)

    def show_row(self, chosen: int) -> None:
        """Show one row of charts, or both if there is room. A narrow page offers only the other."""
        self._row, has_room = chosen, self.height() >= BOTH_ROWS_HEIGHT and not self._needs_counts
        for at, (charts, button) in enumerate(zip(self._rows, self.row_buttons, strict=True)):
            charts.setVisible(has_room or at == chosen)
            button.setVisible(not has_room and (at != chosen or self.width() >= NARROW))
            button.setChecked(at == chosen)
        self.against.setHidden(self._rows[1].isHidden())
        is_roomy = self.size().boundedTo(COUNTS_ROOM) == COUNTS_ROOM
        self.counts.setFixedWidth(self.counts.fontMetrics().horizontalAdvance("0") * COUNTS_DIGITS)
        self.counts.setVisible(is_roomy or self._needs_counts)
        # Each of a lesson's runs adds a lane to the timeline, which would squeeze the charts.
        self._rows[0].setMinimumHeight(COUNTS_ROOM.height() * self._needs_counts)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_row(self._row)
        self._title.setVisible(self.width() >= NARROW)
        self._live_query.again()  # the note and the buttons depend on the room

    def compare_with(self, group: Group | None) -> None:
        self.other = group
        self._live_query.again()

    def ask_figure(self, then: Callable[[Figure], object]) -> None:
        """Make a figure of the whole page, or of the one chart that fills the window."""
        world, seed = self._session.world, self._session.frame.seed
        kinds = [type(chart) for chart in self.charts if not chart.isHidden()]

        def draw(found: GeneticSurvey | None) -> None:
            if found:
                then(genetics_figure(world, seed, found, self.locus, kinds))

        self._session.ask(self._survey, draw)

    def saved(self) -> list[Saved]:
        return [
            Saved("plotted_locus", str, lambda: self.locus or None, self.show_locus),
            Saved("genetics_row", Literal[0, 1], lambda: self._row, self.show_row),
        ]

    def _survey(self, timeline: Timeline) -> GeneticSurvey | None:
        return genetic_survey(timeline, self._session.selection.group, self.other)

    def _forget(self) -> None:
        self.survey = self.other = None
        self._needs_counts = False
        self.show_row(self._row)

    def _example(self) -> str:
        if not self.survey:
            return ""
        locus = _locus(self.survey, self.locus)
        return f"{locus.name} = {locus.letters}"

    def _show(self, found: GeneticSurvey | None) -> None:
        self.survey = found
        if not found:
            return
        locus = _locus(found, self.locus)
        if list(self.locus_buttons) != [each.name for each in found.loci]:
            clear(self._loci)
            choose = self._session.selection.choose_locus
            self.locus_buttons = {
                each.name: chip(each.name, each.meaning, partial(choose, each.name))
                for each in found.loci
            }
            for button in self.locus_buttons.values():
                self._loci.addWidget(button)
        for name, button in self.locus_buttons.items():
            button.setChecked(name == locus.name)
        self.chooser.show_group(found.group, found.halves, found.living.columns)
        one, other = (short(each.title) for each in found.pair)
        first = "" if found.group else f": {one}"  # a selected group's button already names it
        groups = f"{first} against {other}" if self.width() >= NARROW else ""
        self.against.setText(f"FST{groups} ▾")
        self._show_note(_note(found, locus))
        self._show_counts(found, locus)
        for chart in self.charts:
            chart.show_survey(found, locus, self._session.world.step_name)

    def _show_counts(self, found: GeneticSurvey, locus: Locus) -> None:
        """Test the living against Hardy–Weinberg. Unchanged counts keep the table's focus."""
        counts = found.counts.genotypes[-1, found.loci.index(locus), :3].tolist()
        test = GenotypeTest.of(locus, counts)
        if test != self._tested:
            self._tested = test
            self.counts.show_tally(
                test.tally, genotype_colours(locus), test.figures, test.verdict, test.shares
            )

    def _show_note(self, note: str) -> None:
        """Show it whole, or else as one line if the charts need the room."""
        self.note.setToolTip(tip(note))
        if self.width() < NARROW and self.height() < BOTH_ROWS_HEIGHT:
            room = self.width() - 12
            note = self.fontMetrics().elidedText(note, Qt.TextElideMode.ElideRight, room)
        self.note.setText(note)
        self.note.setVisible(bool(note))

    def _fill_against(self) -> None:
        menu, chooser = self.against.menu(), self.chooser
        empty(menu)
        usual = EVERYONE_ELSE.title() if self._session.selection.group else "North Against South"
        menu.addAction(usual, partial(self.compare_with, None))
        for half in chooser.halves:
            menu.addAction(half.title, partial(self.compare_with, half))
        for add in (chooser.add_regions, chooser.add_others):
            menu.addSeparator()
            add(menu, self.compare_with)
