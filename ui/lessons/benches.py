"""The crosses that a lesson's steps open, in the place of the world."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QStackedWidget, QWidget

from sandbox.analysis.genomes.mystery import Puzzle
from sandbox.analysis.genomes.named_genome import NamedGenome
from sandbox.engine.lesson_crosses import Cross, seed_for
from sandbox.lessons.answers import mystery_seed

from ..common.focus import tab_in_reading_order, tab_stops
from ..panels.context import PanelContext
from ..panels.genetics.cross_bench import Bred, CrossBench
from .mystery_bench import MysteryBench
from .player import LessonPlayer


class Benches(QScrollArea):
    """Shows the open step's cross. Each step keeps its last brood while the lesson is open."""

    def __init__(self, context: PanelContext, player: LessonPlayer) -> None:
        super().__init__(widgetResizable=True)
        self._session, self._player = context.session, player
        self._broods: dict[int, tuple[Bred | None, int]] = {}  # with the next one's seed, by step
        self.cross, self.mystery = CrossBench(context, for_lesson=True), MysteryBench(context)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.cross)
        self._stack.addWidget(self.mystery)
        self.setWidget(self._stack)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleName("Crosses")
        self.cross.has_bred.connect(self._note_brood)
        self.mystery.asked.connect(lambda it: player.answering.cross_mystery(player.number, it))
        player.changed.connect(self._show_mystery)
        self._session.opened.connect(self._broods.clear)

    def show_step(self, cross: Cross, after: QWidget) -> None:
        """Set out a step's cross. The Tab key comes to it from the control `after`."""
        shown = self.mystery if cross.mystery else self.cross
        self._stack.setCurrentWidget(shown)
        self.setTabOrder(after, tab_stops(shown)[0])
        tab_in_reading_order(shown)
        if cross.mystery:
            self.mystery.count.setValue(cross.young)
            self._show_mystery()
            return
        bench, number = self.cross, self._player.number
        first_seed = seed_for(self._session.frame.seed, "step", number)
        bench.bred, bench.seed = self._broods.get(number, (None, first_seed))
        offered = [NamedGenome(each.name, each.genome) for each in cross.parents]
        for card in bench.cards:
            card.chooser.offer(offered, first=-1)
        bench.count.setValue(cross.young)
        bench.follow(cross.loci)
        bench.set_parents(*(bench.bred.parents if bench.bred else offered[:2]))

    def _note_brood(self) -> None:
        self._broods[self._player.number] = self.cross.bred, self.cross.seed
        self._player.answering.note_breeding(self._player.number)

    def _show_mystery(self) -> None:
        player, frame = self._player, self._session.frame
        if player.handout and player.step.cross and player.step.cross.mystery:
            seed = mystery_seed(player.work, frame.seed)
            puzzle = Puzzle.of(self._session.world, player.handout, seed)
            self.mystery.show_crosses(puzzle, player.work.crosses)
