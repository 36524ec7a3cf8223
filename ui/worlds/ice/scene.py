"""ICE's scene: the table in the middle, and a mode that decides what is on either side of it."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QAction, QPixmap
from PySide6.QtWidgets import QWidget

from sandbox.kit.report import NOBODY, Event
from sandbox.util.text import counted
from sandbox.worlds.ice.edits import Reset
from sandbox.worlds.ice.genome import FORM, genes_of, text_of
from sandbox.worlds.ice.metrics import IRREDUCIBLE_EVENT
from sandbox.worlds.ice.preview import StepPreview
from sandbox.worlds.ice.view import Board, IceView

from ...common.widgets import action
from ...session.frame import Frame
from ...session.session import Session
from ...session.speed import Speed
from ...session.window_state import Saved
from ...view.painting import PaintedItem
from ...view.scene import Animation, Drag, Draggable, GenomeView, WorldScene
from .animation import RULES, STAGES, GenerationAnimation, game
from .building import BuildMode
from .genome_view import BoardView
from .items import WHOLE, SceneItem
from .modes import HURRY, ExamineMode, KnockoutMode, Mode, WatchMode
from .panel import Panel
from .population import portrait
from .symbols import abbreviated
from .table import GameTable


class IceScene(WorldScene):
    stages = STAGES
    introduction = (
        "A board is irreducible if it needs every one of its genes: without any one, it dies. "
        "Some argue that such a thing cannot evolve a step at a time. Here it does, when a board "
        "that had spare genes loses them."
    )
    opening_speed = Speed(tempo=1)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setSceneRect(WHOLE)
        self.table, self.moving_board = GameTable(), PaintedItem(self, WHOLE, still=False)
        self.moving_board.setZValue(2)
        self.watching, self.examining = WatchMode(self), ExamineMode(self)
        self.building = BuildMode(self)
        for item in (self.table, self.watching, self.examining, self.building):
            self.addItem(item)
        self.mode: Mode = self.watching
        self.mode.show()
        self._clips: Animation | None = None  # those under way
        self._pointed: SceneItem | None = None
        self._moment = (session.frame.step, session.frame.revision)
        session.selection.changed.connect(self._on_selected)
        session.selection.highlight_changed.connect(self._on_selected)
        session.pace_changed.connect(self._on_pace_changed)

    @property
    def view(self) -> IceView:
        return self.watching.view

    # Drawing

    def show_frame(self, frame: Frame) -> None:
        before, self._moment = self._moment, (frame.step, frame.revision)
        if before != self._moment and self.mode is self.examining:
            self._show(self.watching)
        params = frame.params
        self.guides = {"Threshold": params.threshold_fitness} if params.threshold else {}
        self.moving_board.hide()
        self.mode.redraw()

    def animate_step(self, preview: StepPreview) -> Animation:
        self._show(self.watching)
        self.watching.redraw()
        generation = GenerationAnimation(
            self.table, self.watching.population, self.moving_board, preview
        )
        yield from self._playing(generation.clips())

    def demonstrate(self, genome: str) -> Animation:
        board = Board.evaluated(NOBODY, FORM.parse(genome), self.view.ball)

        def clips() -> Animation:
            self._show(self.watching)
            self.watching.redraw()
            self.table.show_board(board.genes, board.ball, "This board")
            yield from game(self.table, RULES)

        return self._playing(clips())

    def announce(self, event: Event) -> None:
        if event.kind == IRREDUCIBLE_EVENT and (find := self.view.first_irreducible):
            self._examine(find.board, find.step)

    # Modes

    def watch(self) -> None:
        self._enter(self.watching)

    def build(self) -> None:
        self._enter(self.building)

    def examine(self, board: Board | None = None) -> None:
        self._examine(board or self.watching.board, self.view.step)

    def find_first(self) -> None:
        """Examine the first irreducible board, or hurry on until there is one."""
        if find := self.view.first_irreducible:
            self._examine(find.board, find.step)
        elif self.view.params.check_ic:
            self.session.play(until=self.view.step + HURRY)
        else:
            self.session.show_status(
                "Turn on Check for IC, so that irreducible boards are noticed."
            )

    def play_animation(self, clips: Animation) -> None:
        self.animation_requested.emit(self._playing(clips))

    def interrupt(self) -> None:
        if self._clips:
            self.animation_requested.emit(_no_clips())

    def _examine(self, board: Board, step: int) -> None:
        self.session.pause()
        self.examining.take(board, step, lambda: self._enter(self.examining))

    def _enter(self, mode: Mode) -> None:
        if mode is not self.watching:
            self.session.pause()
        self._show(mode)
        self.interrupt()
        self.moving_board.hide()
        mode.redraw()

    def _show(self, mode: Mode) -> None:
        self.mode.hide()
        self.mode = mode
        mode.show()

    def _playing(self, clips: Animation) -> Animation:
        self._clips = clips
        try:
            yield from clips
        finally:
            if self._clips is clips:
                self._clips = None

    def _on_selected(self) -> None:
        self.watching.population.redraw()
        if self.mode is self.watching and not self._clips:
            self.watching.redraw()

    def _on_pace_changed(self) -> None:
        if self.session.playing:
            self._show(self.watching)
        if self.mode is self.watching and not self._clips:
            self.watching.redraw()

    # The mouse

    def press(self, at: QPointF, modifiers: Qt.KeyboardModifier) -> Drag | Draggable | None:
        part = self._part_at(at)
        if part is self.table:
            return self.mode.press_table(at)
        return part.press(at) if part else None

    def hover(self, at: QPointF | None) -> str:
        part = None if at is None else self._part_at(at)
        if self._pointed and self._pointed is not part:
            self._pointed.hover(None)
        self._pointed = part
        tip = part.hover(at) if part else ""
        if isinstance(self.mode, KnockoutMode) and part is not self.mode.knockouts:
            self.mode.knockouts.point(max(self.table.pointed, default=None))
        return tip

    def position_of(self, id: int) -> QPointF | None:
        card = self.watching.population.card_of(id)
        return card.sceneBoundingRect().center() if card else None

    def _part_at(self, at: QPointF) -> SceneItem | None:
        parts = (item for item in self.items(at) if isinstance(item, SceneItem))
        return next((part for part in parts if part.isEnabled()), None)

    # The rest of the window

    def commands(self) -> list[QAction]:
        first = "Examine the first irreducible board, or hurry on until there is one."
        commands: tuple[tuple[str, Callable[[], object], str, str], ...] = (
            ("&Examine a Board", self.examine, "E", "See its knockouts and its ancestors."),
            ("First &Irreducible Board", self.find_first, "I", first),
            ("Earlier Ancestor", lambda: self._walk(-1), "Alt+Left", "Go to its parent."),
            ("Later Ancestor", lambda: self._walk(1), "Alt+Right", "Go to its child."),
            ("Next &Knockout", self._knock_out, "K", "Play the board without the next gene."),
            ("&Build a Board", self.build, "B", "Place boxes by hand, with a live score."),
            ("Back to the Population", self.watch, "P", "Show the population again."),
            ("Reset the Population", self.reset, "", "Begin again with new founders."),
        )
        return [action(self, text, do, help=help, key=key) for text, do, key, help in commands]

    def reset(self) -> None:
        self.session.edit(Reset())

    def panel(self) -> QWidget:
        return Panel(self.session, self.reset)

    def saved(self) -> list[Saved]:
        building = self.building

        def text() -> str | None:
            return text_of(building.genes) if building.genes else None

        def load(text: str) -> None:
            building.genes = genes_of(text)

        return [Saved("board", str, text, load, is_work=True)]

    def genome_view(self) -> GenomeView:
        return BoardView(self.examine)

    def portrait(self, genome: str | None, detail: Any, side: int, ratio: float) -> QPixmap | None:
        return None if genome is None else portrait(genes_of(genome), side, ratio)

    def headline(self, frame: Frame) -> str:
        return f"Ball worth {abbreviated(frame.view.ball)}"

    def status(self, frame: Frame) -> str:
        found = int(frame.metrics["irreducible"])
        return f"{counted(len(frame.view.boards), 'board')} · {found:,} irreducible so far"

    def _walk(self, way: int) -> None:
        if self.mode is self.examining:
            self.examining.go(self.examining.place + way)
        else:
            self.examine()

    def _knock_out(self) -> None:
        if isinstance(self.mode, KnockoutMode):
            self.mode.play_next()
        else:
            self.examine()


def _no_clips() -> Animation:
    yield from ()


SCENE = IceScene
