"""A lesson's specimens, in the place of the world: their traits or DNA, and the trees of them."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from sandbox.engine.lesson import LessonStep
from sandbox.engine.timeline import Timeline
from sandbox.lessons.cladograms import read_forest
from sandbox.lessons.readings import PupilsRuns
from sandbox.lessons.specimens import FEWEST, Collection, run_asked_about, specimens_at, unanswered
from sandbox.lessons.tasks import tasks_until
from sandbox.util.wording import listed

from ..common import theme
from ..common.widgets import STRETCH, column, holding, label, row
from ..panels.context import PanelContext
from .player import LessonPlayer
from .tree_drawing import TreeCard

PORTRAIT, SIGN, MOST_TREES = 52, 64, 3
SOURCES = {"traits": "traits", "dna": "DNA"}
HIDDEN = "The world is hidden, since it would give the family tree away."
TRAITS = "The traits of a typical member of each species. One form of each trait is shaded."
TOO_FEW = f"This run has fewer than {FEWEST} related species, so it has no tree to work out."


class SpecimenBench(QWidget):
    """Shows a species' name and the true tree only once every answer is checked."""

    collected = Signal(list)  # the letters of the specimens, for a question about them

    def __init__(self, context: PanelContext, player: LessonPlayer) -> None:
        super().__init__()
        self._context, self._player = context, player
        self.collection: Collection | None = None
        self._has_run = False
        self._looked_at: object = None
        self._shown: object = None
        self.message, self.title = label(role="title", wrap=True), label(role="heading", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        sign = label()
        sign.setPixmap(theme.icon("eye-off-outline", theme.current().muted).pixmap(SIGN, SIGN))
        sign.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._curtain = holding(column(STRETCH, sign, self.message, STRETCH, spacing=12))
        self.table = QTableWidget()
        self.table.setAccessibleName("Specimens")
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.table.setTabKeyNavigation(False)
        self.table.setIconSize(QSize(PORTRAIT, PORTRAIT))
        self.table.verticalHeader().hide()
        for header in (self.table.horizontalHeader(), self.table.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.trees = [TreeCard() for _ in range(MOST_TREES)]
        self._trees = trees = holding(row(*self.trees, spacing=10))
        layout = column(self._curtain, self.title, self.table, trees, margin=10, spacing=8)
        for part in (self.table, trees):
            layout.setStretchFactor(part, 1)
        self.setLayout(layout)
        self.setAccessibleName("Specimens")
        player.changed.connect(self.refresh)
        context.session.leaving.connect(self._forget)

    def show_step(self, after: QWidget) -> None:
        """Set out the open step's evidence. The Tab key comes to it from the control `after`."""
        for pair in pairwise([after, self.table, *self.trees]):
            self.setTabOrder(*pair)
        self.refresh()

    def _forget(self) -> None:
        self.collection, self._has_run, self._looked_at, self._shown = None, False, None, None

    def refresh(self) -> None:
        """Collect the specimens from the run that the pupil's first checked answer was about."""
        player = self._player
        if not (player.handout and player.lesson.specimens):
            return
        work, number = player.work, player.number
        seen = run_asked_about(player.lesson, work)

        def look(timeline: Timeline) -> tuple[bool, Collection | None]:
            return specimens_at(PupilsRuns(timeline, seen), number)

        def note(found: tuple[bool, Collection | None]) -> None:
            self._has_run, self.collection = found
            self._show()

        run = seen.future if seen else player.future
        state = run, tasks_until(player.lesson, number), work.done
        if player.step.specimens and state != self._looked_at:
            self._looked_at = state
            self._context.session.ask(look, note)
        self._show()

    def _show(self) -> None:
        player, found = self._player, self.collection
        if not player.handout:
            return
        self.collected.emit(found.letters if found else [])
        state = found, self._has_run, player.number, player.work, self._context.scene
        if state == self._shown:
            return
        self._shown, message = state, self._why_not_shown()
        self.message.setText(message)
        self._curtain.setVisible(bool(message))
        for part in (self.title, self.table, self._trees, *self.trees):
            part.setVisible(not message)
        if found and not message:
            portraits = self._portraits(found)
            fill = self._show_dna if player.step.specimens == "dna" else self._show_traits
            fill(found, portraits)
            self._show_trees(found, portraits)

    def _why_not_shown(self) -> str:
        player = self._player
        waiting = unanswered(player.lesson, player.work)
        steps = f"step{'s' * (len(waiting) > 1)} {listed([str(at) for at in waiting])}"
        until = f"is hidden until you have pressed Check in {steps}."
        if not player.step.specimens:
            return f"The world {until}" if waiting and waiting[0] < player.number else HIDDEN
        if not self._has_run:
            ran = (at for at, step in enumerate(player.steps[: player.number], 1) if step.waits)
            return f"The specimens are collected at the end of step {max(ran, default=1)}."
        if not self.collection:
            return TOO_FEW
        if player.step.specimens == "true tree" and waiting:
            return f"The true tree {until}"
        return ""

    def _portraits(self, found: Collection) -> dict[str, QPixmap]:
        """Draw all in one colour, since a species' own colour is near that of its parent."""
        scene, ratio = self._context.scene, self.devicePixelRatioF()
        pictures = {
            each.letter: scene and scene.portrait(each.genome, None, PORTRAIT, ratio)
            for each in found.specimens
        }
        return {letter: picture or QPixmap() for letter, picture in pictures.items()}

    def _show_traits(self, found: Collection, portraits: dict[str, QPixmap]) -> None:
        assert self._player.lesson.specimens
        traits = self._player.lesson.specimens.traits
        headers = [each.gene.capitalize() for each in traits]
        rows = [[*each.traits] for each in found.specimens]
        if is_named := self._player.step.specimens == "true tree":
            headers.append("Name")
            for cells, each in zip(rows, found.specimens, strict=True):
                cells.append(each.species)

        def is_marked(at: int, place: int) -> bool:
            return place < len(traits) and found.specimens[at].is_unusual[place]

        self._fill(TRAITS, headers, rows, portraits, is_marked)
        if is_named:
            header = self.table.horizontalHeader()
            header.setSectionResizeMode(len(headers), QHeaderView.ResizeMode.ResizeToContents)

    def _show_dna(self, found: Collection, portraits: dict[str, QPixmap]) -> None:
        letters = found.letters
        rows = [[f"{found.dna[a, b]:g}" if a != b else "–" for b in letters] for a in letters]
        title = f"Differences in DNA between each two specimens, out of {found.sites:,} sites"
        self._fill(title, letters, rows, portraits, lambda at, place: at == place)

    def _fill(
        self,
        title: str,
        headers: Sequence[str],
        rows: Sequence[Sequence[str]],
        portraits: dict[str, QPixmap],
        is_marked: Callable[[int, int], bool],
    ) -> None:
        table, bold = self.table, self.font()
        bold.setBold(True)
        self.title.setText(title)
        table.setAccessibleName(title)
        table.setRowCount(len(rows))
        table.setColumnCount(1 + len(headers))
        table.setHorizontalHeaderLabels(["Species", *headers])
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for at, (letter, cells) in enumerate(zip(portraits, rows, strict=True)):
            table.setItem(at, 0, item := QTableWidgetItem(QIcon(portraits[letter]), letter))
            item.setFont(bold)
            for place, text in enumerate(cells):
                table.setItem(at, 1 + place, item := QTableWidgetItem(text))
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                if is_marked(at, place):
                    item.setBackground(QColor(theme.current().wash))

    def _show_trees(self, found: Collection, portraits: dict[str, QPixmap]) -> None:
        """Show the trees that the pupil has built so far, and then the true one if it is due."""
        player, is_revealed = self._player, self._player.step.specimens == "true tree"
        built: list[tuple[int, LessonStep]] = [
            each for each in enumerate(player.steps[: player.number], 1) if each[1].tree
        ][is_revealed - MOST_TREES :]
        for card, (at, step) in zip(self.trees, built, strict=False):
            forest = read_forest(player.work.answers.get(at, ""), found.letters)
            is_true = len(forest) == 1 and forest[0] in found.true_trees
            remark = "✓ It has the true forks." if is_true else "✗ It differs from the true tree."
            title = f"Your tree from {SOURCES.get(step.specimens, f'step {at}')}"
            card.show_tree(title, forest, portraits, remark * is_revealed)
        if is_revealed:
            remark = "The further left a fork, the older it is."
            card, tree = self.trees[len(built)], found.true_trees[0]
            card.show_tree("The true tree", (tree,), portraits, remark, found.ages)
        for card in self.trees[len(built) + is_revealed :]:
            card.hide()
