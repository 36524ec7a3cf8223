"""The Traits page: choose a gene and a group, and see its spread, its past and its partners."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QInputDialog, QMenu, QSizePolicy, QToolButton, QWidget

from sandbox.analysis.groups.traits import TraitSurvey, survey
from sandbox.engine.timeline import Timeline
from sandbox.kit.traits import Trait
from sandbox.kit.world import AnyWorld
from sandbox.records.groups import Group, Region, Species, Tracked, read_range, region_of

from ...common.widgets import STRETCH, clear, column, holding, label, literal, row, tip
from ...plots.figure import Figure, figure_of, run_title
from ...plots.items import pen_of
from ...plots.legend import Legend, LegendEntry
from ...plots.traits import Histogram, TraitChart, TraitHistory, TraitScatter
from ...session.live_query import LiveQuery
from ...session.session import Session
from ...session.window_state import Saved

PAGE = "Traits"
MAX_CHOICES = 12  # of each kind, in the menu of groups
KEYED_HEIGHT = 260  # px; a shorter page names species only in tooltips
MAX_TITLE = 24


def traits_figure(
    world: AnyWorld, seed: int, found: TraitSurvey, gene: str = "", other: str = ""
) -> Figure:
    """Make a figure of the page's three charts. Its table is the trait through time."""
    charts = Histogram(for_file=True), TraitHistory(for_file=True), TraitScatter(for_file=True)
    trait, charts[2].other = _pair(found, gene, other)
    for chart in charts:
        chart.show_survey(found, trait, world.step_name)
    figure = figure_of(_title(world, seed, found), charts)
    return Figure(figure.title, figure.widget, charts[1].table)


def _title(world: AnyWorld, seed: int, found: TraitSurvey) -> str:
    return run_title(world, seed, f"{PAGE}, {found.group.title}" if found.group else PAGE)


def _pair(found: TraitSurvey, gene: str, other: str) -> tuple[Trait, Trait]:
    """The traits with those names, or else the first that are in use."""
    trait = next((each for each in found.traits if each.name == gene), found.traits[0])
    rest = [each for each in found.traits if each != trait] or [trait]
    return trait, next((each for each in rest if each.name == other), rest[0])


def _chip(text: str, help: str, do: Callable[[], object] | None = None) -> QToolButton:
    chip = QToolButton(autoRaise=True)
    chip.setCheckable(True)
    chip.setText(literal(text))
    chip.setToolTip(tip(help))
    chip.setStyleSheet("QToolButton { padding: 1px 2px } ::menu-indicator { image: none }")
    if do:
        chip.clicked.connect(lambda: do())
    else:
        chip.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        chip.setMenu(QMenu(chip))
    return chip


class TraitsPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.survey: TraitSurvey | None = None
        self.gene = self.other = ""
        self.gene_buttons: dict[str, QToolButton] = {}
        self.group_buttons: dict[str, QToolButton] = {}
        self.histogram, self.history, self.scatter = Histogram(), TraitHistory(), TraitScatter()
        self.charts: tuple[TraitChart, ...] = (self.histogram, self.history, self.scatter)
        self._genes, self._places = row(spacing=0), row(spacing=0)
        self._more = _chip("Group ▾", "An island, a species, a tracked count or a range of a gene")
        self._more.menu().aboutToShow.connect(self._fill_groups)
        self._against = _chip("", "The second gene of the scatter plot")
        self._against.setCheckable(False)
        self._key = Legend()
        self._key.clicked.connect(self.histogram.legend_clicked)
        choices = holding(
            row(self._genes, label(" in ", "muted"), self._places, self._more, STRETCH, spacing=2)
        )
        choices.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        charts = row(*self.charts, spacing=2)
        for index, stretch in enumerate((3, 4, 2)):
            charts.setStretch(index, stretch)
        top = row(choices, self._against)
        top.setStretch(0, 1)
        self.setLayout(column(top, charts, self._key, margin=1, spacing=1))

        self._live_query = LiveQuery(session, self, self._survey, self._show, every=0.5)
        session.selection.group_changed.connect(self._live_query.again)
        session.opened.connect(self._forget)
        for chart in self.charts:
            chart.chosen.connect(session.selection.toggle_group)

    def show_gene(self, name: str) -> None:
        self.gene = name
        self._show(self.survey)

    def show_against(self, name: str) -> None:
        self.other = name
        self._show(self.survey)

    def drop_place(self) -> None:
        """Unselect a half of the map when this page is left, since only it has buttons for that."""
        if self.survey and self._session.selection.group in self.survey.places:
            self._session.selection.select_group(None)

    def ask_figure(self, then: Callable[[Figure], object]) -> None:
        """Make a figure of the whole page, or of the one chart that fills the window."""
        world, seed = self._session.world, self._session.frame.seed
        shown = [chart for chart in self.charts if not chart.isHidden()]

        def draw(found: TraitSurvey | None) -> None:
            if found and len(shown) == 1:
                chart = type(shown[0])(for_file=True)
                trait, other = _pair(found, self.gene, self.other)
                if isinstance(chart, TraitScatter):
                    chart.other = other
                chart.show_survey(found, trait, world.step_name)
                then(figure_of(_title(world, seed, found), [chart]))
            elif found:
                then(traits_figure(world, seed, found, self.gene, self.other))

        self._session.ask(self._survey, draw)

    def saved(self) -> list[Saved]:
        return [
            Saved("trait", str, lambda: self.gene or None, self.show_gene),
            Saved("second_trait", str, lambda: self.other or None, self.show_against),
        ]

    def _survey(self, timeline: Timeline) -> TraitSurvey | None:
        return survey(timeline, self._session.selection.group)

    def _forget(self) -> None:
        self.survey = None

    def _show(self, found: TraitSurvey | None) -> None:
        self.survey = found
        if not found:
            return
        trait, self.scatter.other = _pair(found, self.gene, self.other)
        self._show_choices(found, trait)
        for chart in self.charts:
            chart.show_survey(found, trait, self._session.world.step_name)
        entries = [
            LegendEntry(name, pen_of(QColor(found.colours[name]), 10), help="Click to select it")
            for name in dict.fromkeys([*self.histogram.bars, *self.history.species])
            if name in found.colours
        ]
        self._key.show_entries(entries[:MAX_CHOICES])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._key.setVisible(self.height() > KEYED_HEIGHT)

    def _show_choices(self, found: TraitSurvey, trait: Trait) -> None:
        if list(self.gene_buttons) != [each.name for each in found.traits]:
            clear(self._genes)
            self._against.menu().clear()
            self.gene_buttons = {}
            for each in found.traits:
                button = _chip(each.title, each.meaning, partial(self.show_gene, each.name))
                self._genes.addWidget(self.gene_buttons.setdefault(each.name, button))
                self._against.menu().addAction(each.title, partial(self.show_against, each.name))
        for name, button in self.gene_buttons.items():
            button.setChecked(name == trait.name)
        self._against.setText(f"Against {self.scatter.other.title.lower()} ▾")

        places = {"All": None} | {place.title: place for place in found.places}
        for title, place in places.items():
            if title not in self.group_buttons:
                help = f"Those in the {title.lower()} half of the map" if place else "Everyone"
                self.group_buttons[title] = _chip(title, help, partial(self._choose_place, title))
                self._places.addWidget(self.group_buttons[title])
            self.group_buttons[title].setChecked(place == found.group)
        other = None if found.group in places.values() else found.group
        self._more.setChecked(other is not None)
        self._more.setText(f"{literal(other.title[:MAX_TITLE]) if other else 'Group'} ▾")

    def _choose_place(self, title: str) -> None:
        places = self.survey.places if self.survey else ()
        self._session.selection.select_group(
            next((each for each in places if each.title == title), None)
        )

    def _fill_groups(self) -> None:
        session, menu = self._session, self._more.menu()
        menu.clear()
        now = self.survey.now if self.survey else {}
        groups: list[list[Group]] = []
        for column_name, kind in ((region_of(session.world), Region), ("species", Species)):
            names, counts = np.unique(now.get(column_name, []), return_counts=True)
            groups.append([kind(str(name)) for name in names[np.argsort(-counts)[:MAX_CHOICES]]])
        groups.append([Tracked(name) for name in session.frame.tracked])
        for some in groups:
            for group in some:
                menu.addAction(literal(group.title), partial(session.selection.select_group, group))
            menu.addSeparator()
        menu.addAction("Range of a Gene…", self._ask_range)

    def _ask_range(self) -> None:
        session = self._session
        trait = self.histogram.trait
        example = f"{trait.name} > {self.histogram.edges.mean():.0f}"
        text, chosen = QInputDialog.getText(self, "Select a Range", "Those with", text=example)
        if chosen:
            session.ask(
                lambda timeline: read_range(text, timeline.simulation.population()),
                session.selection.select_group,
            )
