"""Make the panels, and the commands that the shell puts in its menus."""

from functools import cached_property

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from sandbox.kit.capabilities import HasArena
from sandbox.kit.ecosystem.field_guide import HasFieldGuide, HasFoodWeb
from sandbox.kit.ecosystem.genetics import HasGenetics

from ..common.widgets import action
from ..session.frame import Frame
from ..session.session import Session
from ..view.canvas import Canvas
from ..view.scene import WorldScene
from .context import PanelContext
from .descent.family_tree import FamilyTree
from .descent.genotypes import Genotypes
from .descent.lineage import LineageDock
from .designer.dock import Designer
from .events.pause_rules import PauseRulesDialog
from .events.story import Story
from .genetics.crosses import CrossWindow
from .genomes.compare import Compare
from .genomes.library import LibraryDock
from .groups.my_creatures import MyCreatures
from .groups.tracking import TrackingDialog
from .plots.genetics import PAGE as GENETICS
from .plots.genetics import GeneticsPage
from .plots.plots import Plots
from .plots.population import PopulationPage
from .plots.traits import PAGE as TRAITS
from .plots.traits import TraitsPage
from .species import food_web, tree
from .species.common import Portraits
from .species.guide import FieldGuide
from .trials.arena import ArenaPanel
from .trials.knockouts import KnockoutsPanel
from .trials.tournament import TournamentPanel


class Panels(PanelContext):
    def __init__(self, window: QWidget, session: Session, canvas: Canvas, plots: Plots) -> None:
        super().__init__(window, session, canvas)
        self._plots = plots
        self.designer = Designer(self)
        self.library_dock = LibraryDock(self)
        self.lineage = LineageDock(self)
        self.compare = Compare(self)
        self.crossing.connect(lambda parents: self.cross.begin(parents))
        self.knockouts = KnockoutsPanel(self)
        self.arena = ArenaPanel(self)
        self.pause_rules_dialog, self.tracking = PauseRulesDialog(self), TrackingDialog(self)
        self.family, self.genotypes = FamilyTree(self), Genotypes(self)
        self.story = Story(self, self.pause_rules_dialog, plots.timeline)
        self.my_creatures, self._tracked = MyCreatures(self), 0
        portraits = Portraits(self)
        self.guide = FieldGuide(self, portraits)
        self.tree, self.food_web = tree.TreePage(self, portraits), food_web.WebPage(self, portraits)
        pages = {
            tree.PAGE: self.tree,
            food_web.PAGE: self.food_web,
            "Genotypes": self.genotypes,
            "Family tree": self.family,
            "Story": self.story,
            "My creatures": self.my_creatures,
        }
        for title, page in pages.items():
            plots.tabs.addTab(page, title)  # after the charts; they stay from world to world
        pages |= {TRAITS: plots.traits, GENETICS: plots.genetics}
        self.page_commands = {page: self._page_command(name, page) for name, page in pages.items()}
        plots.came_forward.connect(lambda: self.reveal_requested.emit(plots))
        self.enlarge = plots.enlarger.action
        self.inspector_requested.connect(lambda: self.enlarge.setChecked(False))  # it hides the map
        self.trace_selected = action(
            self,
            "Trace Its L&ineage",
            lambda: self.reveal_requested.emit(self.lineage),
            help="See its ancestors, and what each of them changed",
            icon="family-tree",
            key="Ctrl+I",
        )
        self.cross_selected = action(
            self,
            "Cross It with A&nother…",
            lambda: self.with_selected(lambda parent: self.cross.begin([parent])),
            help="Cross it with another, and count the young against a Punnett square",
            icon="gender-male-female",
            key="Ctrl+Shift+X",
        )
        self.selection_commands = [*self._selection_commands(), self.cross_selected]
        self.crosses = action(
            self,
            "C&ross…",
            lambda: self.cross.begin([]),
            help="Cross two creatures, and count the young against a Punnett square",
            icon="gender-male-female",
        )
        self._arena = action(
            self, "&Arena…", self.arena.begin, help="Set two genomes against each other"
        )
        self.tournament = TournamentPanel(self)
        self._tournament = action(
            self,
            "T&ournament…",
            self.tournament.show_window,
            help="Rank a folder of genomes in the arena",
        )
        self.genome_commands = [
            self.crosses,
            action(self, "&Compare Genomes…", self.compare.begin, help="See two genomes as a diff"),
            action(
                self,
                "&Knockouts…",
                self.knockouts.begin,
                help="Measure the effect of removing each part of a genome",
            ),
            self._arena,
            self._tournament,
        ]
        self.track = action(
            self,
            "&Track…",
            self.tracking.begin,
            help="Count a line of descent, or those with a rule or a gene such as speed > 120",
        )
        session.frame_changed.connect(self._offer_my_creatures)

    @cached_property
    def cross(self) -> CrossWindow:
        """Made when it is first needed, so that the window opens sooner."""
        return CrossWindow(self)

    def show_scene(self, scene: WorldScene) -> None:
        world, tabs = self.session.world, self._plots.tabs
        for part in (
            self.pause_rules_dialog,
            self.designer,
            self.library_dock,
            self.lineage,
            self.family,
            self.genotypes,
            self.story,
        ):
            part.show_scene(scene)
        tabs.setTabVisible(tabs.indexOf(self.genotypes), bool(world.census_every))
        self._tracked = -1
        self._offer_my_creatures(self.session.frame)
        tabs.setTabVisible(tabs.indexOf(self.tree), isinstance(world, HasFieldGuide))
        tabs.setTabVisible(tabs.indexOf(self.food_web), isinstance(world, HasFoodWeb))
        for each in self.page_commands.keys() - {self.my_creatures}:
            self.page_commands[each].setVisible(tabs.isTabVisible(tabs.indexOf(each)))
        for contest in (self._arena, self._tournament):
            contest.setVisible(isinstance(world, HasArena))
        for command in (self.crosses, self.cross_selected):
            command.setVisible(isinstance(world, HasGenetics))

    def copy_page(self, other: PanelContext, page: QWidget) -> QWidget | None:
        """Make the same page for another future. A page of line charts draws both itself."""
        if isinstance(page, PopulationPage | TraitsPage | GeneticsPage):
            return type(page)(other.session)
        if isinstance(page, tree.TreePage | food_web.WebPage):
            return type(page)(other, Portraits(other))
        if isinstance(page, Genotypes | FamilyTree | MyCreatures):
            return type(page)(other)
        if page is self.story and other.scene:
            story = Story(other, self.pause_rules_dialog, None)
            story.show_scene(other.scene)
            return story
        return None

    def _offer_my_creatures(self, frame: Frame) -> None:
        """Show the My creatures tab while a group is tracked, and open it when one is added."""
        tabs, tracked = self._plots.tabs, len(frame.tracked)
        if tracked != self._tracked:
            tabs.setTabVisible(tabs.indexOf(self.my_creatures), bool(tracked))
            self.page_commands[self.my_creatures].setEnabled(bool(tracked))
            if 0 <= self._tracked < tracked and frame.step == frame.last:
                tabs.setCurrentWidget(self.my_creatures)
        self._tracked = tracked

    def _page_command(self, title: str, page: QWidget) -> QAction:
        plots = self._plots

        def show_page() -> None:
            self.reveal_requested.emit(plots)
            plots.tabs.setCurrentWidget(page)

        return action(self, title.title().replace(" Of ", " of "), show_page)

    def _selection_commands(self) -> list[QAction]:
        return [
            self.trace_selected,
            action(
                self,
                "&Edit Its Genome",
                lambda: self.with_selected(self.editing.emit),
                icon="pencil-outline",
                key="Ctrl+E",
            ),
            action(
                self,
                "&Keep in the Library…",
                lambda: self.with_selected(self.keeping.emit),
                icon="bookmark-plus-outline",
                key="Ctrl+K",
            ),
        ]
