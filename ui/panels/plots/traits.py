"""The Traits page: choose a gene and a group, and see its spread, its past and its partners."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from sandbox.analysis.groups.traits import TraitSurvey, survey
from sandbox.engine.timeline import Timeline
from sandbox.kit.traits import Trait
from sandbox.kit.world import AnyWorld

from ...common.widgets import STRETCH, clear, column, holding, label, row
from ...plots.figure import Figure, figure_of, run_title
from ...plots.items import pen_of
from ...plots.legend import Legend, LegendEntry
from ...plots.traits import Histogram, TraitChart, TraitHistory, TraitScatter
from ...session.live_query import LiveQuery
from ...session.session import Session
from ...session.window_state import Saved
from ...view.field.scene import FieldScene
from ...view.scene import WorldScene
from .group_chooser import MAX_CHOICES, NARROW, GroupChooser, chip

PAGE = "Traits"
GENE_BUTTONS, NARROW_GENE_BUTTONS = 5, 2  # any further genes are in a menu
WIDTHS, LESSON_WIDTHS = (6, 8, 5), (10, 6, 4)  # of the three charts
KEYED_HEIGHT = 260  # px; a shorter page names species only in tooltips


def traits_figure(
    world: AnyWorld,
    seed: int,
    found: TraitSurvey,
    names: tuple[str, str] = ("", ""),
    kinds: Sequence[type[TraitChart]] = (Histogram, TraitHistory, TraitScatter),
) -> Figure:
    """Make a figure of one chart, or of all three with the trait through time as its table."""
    (trait, other), charts = _pair(found, *names), [kind(for_file=True) for kind in kinds]
    for chart in charts:
        if isinstance(chart, TraitScatter):
            chart.other = other
        chart.show_survey(found, trait, world.step_name)
    subject = f"{PAGE}, {found.group.title}" if found.group else PAGE
    figure = figure_of(run_title(world, seed, subject), charts)
    return replace(figure, table=charts[1].table) if len(charts) > 1 else figure


def _pair(found: TraitSurvey, gene: str, other: str) -> tuple[Trait, Trait]:
    """The traits with those names, or else the first that are in use."""
    trait = next((each for each in found.traits if each.name == gene), found.traits[0])
    rest = [each for each in found.traits if each != trait] or [trait]
    return trait, next((each for each in rest if each.name == other), rest[0])


class TraitsPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.survey: TraitSurvey | None = None
        self.gene = self.other = ""
        self._has_scatter = True
        self._field: FieldScene | None = None
        self.gene_buttons: dict[str, QToolButton] = {}
        self._offered: tuple[list[str], int] = [], 0  # the genes, and how many have a button
        self.histogram, self.history, self.scatter = Histogram(), TraitHistory(), TraitScatter()
        self.charts: tuple[TraitChart, ...] = (self.histogram, self.history, self.scatter)
        self._genes = row(spacing=0)
        self.more_genes = chip("", "The other genes")
        self.more_genes.hide()
        self.chooser = GroupChooser(session, self._example)
        self._against = chip("Against ▾", "The second gene of the scatter plot")
        self._against.setCheckable(False)
        self._key = Legend()
        self._key.clicked.connect(self.histogram.legend_clicked)
        choices = holding(
            row(
                self._genes,
                self.more_genes,
                label(" in ", "muted"),
                self.chooser,
                STRETCH,
                spacing=2,
            )
        )
        choices.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._row = charts = row(*self.charts, spacing=2)
        top = row(choices, self._against, stretch=0)
        self.setLayout(column(top, charts, self._key, margin=1, spacing=1))

        self._arrange()

        self._live_query = LiveQuery(session, self, self._survey, self._show, every=0.5)
        session.selection.group_changed.connect(self._live_query.again)
        session.opened.connect(self._forget)
        for chart in self.charts:
            chart.chosen.connect(session.selection.toggle_group)

    def follow(self, scene: WorldScene) -> None:
        """Use this scene's colours whenever it is coloured by the gene that is charted."""
        self._field = scene if isinstance(scene, FieldScene) else None
        if self._field:
            self._field.recoloured.connect(self._recolour)

    def _recolour(self) -> None:
        self._show(self.survey)

    def show_gene(self, name: str) -> None:
        self.gene = name
        self._show(self.survey)

    def show_against(self, name: str) -> None:
        self.other = name
        if not self._has_scatter:
            self._has_scatter = True
            self.scatter.show()
        self._show(self.survey)

    def ask_figure(self, then: Callable[[Figure], object]) -> None:
        """Make a figure of the whole page, or of the one chart that fills the window."""
        world, seed = self._session.world, self._session.frame.seed
        kinds = [type(chart) for chart in self.charts if not chart.isHidden()]

        def draw(found: TraitSurvey | None) -> None:
            if found:
                then(traits_figure(world, seed, found, (self.gene, self.other), kinds))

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
        self._arrange()

    def _arrange(self) -> None:
        """In a lesson, the histogram gets most of the width, since pupils count its bars.

        The scatter plot waits until a second gene is chosen.
        """
        session = self._session
        in_lesson = session.is_open and session.origin.briefing.is_lesson
        for index, stretch in enumerate(LESSON_WIDTHS if in_lesson else WIDTHS):
            self._row.setStretch(index, stretch)
        for chart in self.charts:
            chart.in_lesson = in_lesson
        self._has_scatter = not in_lesson
        self.scatter.setVisible(self._has_scatter)

    def _show(self, found: TraitSurvey | None) -> None:
        self.survey = found
        if not found:
            return
        trait, self.scatter.other = _pair(found, self.gene, self.other)
        self._show_choices(found, trait)
        field = self._field
        scale = field.renderer.gene_scale() if field and field.renderer.gene == trait.name else None
        for chart in self.charts:
            chart.scale = scale
            chart.show_survey(found, trait, self._session.world.step_name)
        bars = [name for name in self.histogram.bars if name in found.colours][:MAX_CHOICES]
        entries = [
            LegendEntry(name, pen_of(QColor(found.colours[name]), 10), help="Click to select it")
            for name in dict.fromkeys([*bars, *self.history.species])
            if name in found.colours
        ]
        self._key.show_entries([] if scale else entries)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._key.setVisible(self.height() > KEYED_HEIGHT)
        if self._offered[1] != self._button_count():
            self._show(self.survey)

    def _button_count(self) -> int:
        return NARROW_GENE_BUTTONS if self.width() < NARROW else GENE_BUTTONS

    def _show_choices(self, found: TraitSurvey, trait: Trait) -> None:
        names = [each.name for each in found.traits]
        buttons = self._button_count()
        if self._offered != (names, buttons):
            self._offered = names, buttons
            clear(self._genes)
            self._against.menu().clear()
            self.more_genes.menu().clear()
            self.gene_buttons = {}
            for each in found.traits[:buttons]:
                button = chip(each.title, each.meaning, partial(self.show_gene, each.name))
                self._genes.addWidget(self.gene_buttons.setdefault(each.name, button))
            for each in found.traits[buttons:]:
                self.more_genes.menu().addAction(each.title, partial(self.show_gene, each.name))
            for each in found.traits:
                self._against.menu().addAction(each.title, partial(self.show_against, each.name))
        for name, button in self.gene_buttons.items():
            button.setChecked(name == trait.name)
        is_in_menu = trait.name not in self.gene_buttons
        self.more_genes.setVisible(len(names) > buttons)
        self.more_genes.setChecked(is_in_menu)
        self.more_genes.setText(f"{trait.title if is_in_menu else 'Other'} ▾")
        against = f"{self.scatter.other.title.lower()} " * self._has_scatter
        self._against.setText(f"Against {against}▾")
        self.chooser.show_group(found.group, found.places, found.now)

    def _example(self) -> str:
        return f"{self.histogram.trait.name} > {self.histogram.edges.mean():.0f}"
