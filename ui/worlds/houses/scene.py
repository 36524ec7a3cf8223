"""The Houses scene: the best town, the user's own beside it, and the population."""

from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QAction, QPixmap
from PySide6.QtWidgets import QWidget

from sandbox.kit.edits import Release, SetParams
from sandbox.worlds.houses.genome import read_layout, read_roads, write_roads
from sandbox.worlds.houses.params import HousesParams, Puzzle
from sandbox.worlds.houses.preview import StepPreview
from sandbox.worlds.houses.solver import LIMIT, solvable
from sandbox.worlds.houses.streets import Town, survey, to_layout
from sandbox.worlds.houses.view import HousesView

from ...common.drag_data import DragData
from ...common.widgets import action, label
from ...session.frame import Frame
from ...session.session import Session
from ...session.speed import Speed
from ...session.window_state import Saved
from ...view.board.cards import Ranking
from ...view.scene import Animation, Drag, Draggable, GenomeView, Tool, WorldScene
from .animation import STAGES, GenerationAnimation, tracing
from .board import Board, houses
from .draft import DraftTown, FlipDrag
from .genome_view import LayoutView
from .optimum import OptimumSolver, compile_kernels
from .panel import panel
from .town import card_aspect, cards_of, paint_card, portrait

STAGE = QRectF(0, 0, 830, 430)
# The GA's board and the ranking, alone and beside the user's board.
WATCHING = (QRectF(8, 12, 366, 406), QRectF(386, 12, 436, 406))
BUILDING = (QRectF(320, 42, 306, 346), QRectF(636, 42, 186, 346))
OWN_BOARD = QRectF(8, 42, 306, 346)
RACE_SPEED = Speed(2)
OPTIMUM, OWN_TOWN = "Proven optimum", "Your town"


class HousesScene(WorldScene):
    stages = STAGES
    opening_speed = Speed(5)
    compile_kernels = staticmethod(compile_kernels)

    _optimum_changed = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setSceneRect(STAGE)
        self.draft, self.optimum_solver = DraftTown.of(session), OptimumSolver(session, self)
        self.draft.racing = False
        self.board, self.own_board = Board(session.frame.view.champion), Board(self.draft.town)
        self.ranking = Ranking(session, QRectF(), paint_card)
        for item in (self.board, self.own_board, self.ranking):
            self.addItem(item)
        self.own_board.place(OWN_BOARD)
        self._frame = session.frame
        self._on_board: int | None = None
        self._animating = False  # while true, an animation controls the board
        self._make_actions()
        self._arrange()
        self.draft.changed.connect(self._draft_changed)
        self.optimum_solver.found.connect(self._show_towns)
        session.selection.changed.connect(self._show_board)

    def _make_actions(self) -> None:
        self.building = action(
            self,
            "Lay out a town",
            lambda: self.draft.show(self.building.isChecked()),
            help="Show a board of your own. Click or drag on it to add or remove roads.",
            icon="road-variant",
            key="B",
            checked=self.draft.shown,
        )
        self.revealing = action(
            self,
            "Show a perfect town",
            self._show_board,
            help="Put a layout that reaches the proven optimum on the board.",
            icon="lightbulb-on-outline",
            checked=False,
        )
        self.by_hand = {
            text: action(self, text, do, help=help, icon=icon)
            for text, do, icon, help in (
                ("Race the GA", self.race, "flag-checkered", "Restart both from nothing."),
                ("Add to the population", self.enter, "import", "Your town replaces the worst."),
                ("Copy the board", self._copy, "content-copy", "Copy the town that is shown."),
                ("Take back", self.draft.take_back, "undo", "Undo the last change to your town."),
                ("Clear", self.draft.clear, "eraser", "Remove every road in your town."),
            )
        }
        self.by_hand["Take back"].setShortcut(Qt.Key.Key_Backspace)

    # Drawing

    def show_frame(self, frame: Frame) -> None:
        self._frame, self._animating = frame, False
        self.draft.set_puzzle(frame.params.puzzle)
        self.optimum_solver.set_puzzle(frame.params.puzzle)
        self._show_ranking()
        self._show_towns()

    def _show_ranking(self) -> None:
        pool, puzzle = self._frame.view.pool, self._frame.params.puzzle
        self.ranking.aspect = card_aspect(puzzle)
        self.ranking.show_cards(cards_of(pool, pool.ranking.tolist(), puzzle))

    def _show_towns(self) -> None:
        self._show_board()
        self._show_scores()

    def _draft_changed(self) -> None:
        if self.own_board.isVisible() != self.draft.shown:
            self._arrange()
            self._show_ranking()
        self._show_towns()

    def _arrange(self) -> None:
        board, ranking = BUILDING if self.draft.shown else WATCHING
        self.board.place(board)
        self.ranking.area = ranking
        self.own_board.setVisible(self.draft.shown)
        self.building.setChecked(self.draft.shown)

    def _show_board(self) -> None:
        if self._animating:
            return
        view: HousesView = self._frame.view
        pool, perfect, id = view.pool, self.optimum_solver.town, self.session.selection.id
        if perfect and self.revealing.isChecked():
            self._on_board = None
            self.board.show_town(perfect, "A perfect town", "No layout reaches more")
        elif id is not None and (slot := pool.find(id)) is not None:
            self._on_board, rank = id, pool.ranking.tolist().index(slot) + 1
            town = survey(pool.layouts[slot], view.champion.puzzle)
            self.board.show_town(town, f"Layout {id}", f"Rank {rank:,} of {len(pool.ids):,}")
        else:
            self._on_board = pool.total("record_id")
            note = f"From generation {pool.total('record_step'):,}"
            if perfect:
                short = perfect.fitness - view.champion.fitness
                note += f" · {short} short of the optimum" if short else " · the optimum"
            self.board.show_town(view.champion, "Best so far", note)

    def _show_scores(self) -> None:
        frame, draft, perfect = self._frame, self.draft, self.optimum_solver.town
        rival, optimum = frame.view.champion.fitness, perfect.fitness if perfect else None
        draft.check_finish(rival, optimum, frame.step, ended=frame.ending is not None)
        begun = draft.town.roads.sum() > 1 or draft.result
        note = draft.standing(rival) if begun else "Click or drag to lay roads"
        self.own_board.show_town(draft.town, OWN_TOWN, note)
        levels = {OPTIMUM: optimum, OWN_TOWN: draft.town.fitness if draft.shown else None}
        self.guides = {title: level for title, level in levels.items() if level is not None}
        self.revealing.setEnabled(perfect is not None)
        self.by_hand["Take back"].setEnabled(draft.shown and bool(draft.earlier))
        for text in ("Add to the population", "Clear"):
            self.by_hand[text].setEnabled(draft.shown)
        self._optimum_changed.emit(self._optimum_text())

    def _optimum_text(self) -> str:
        if perfect := self.optimum_solver.town:
            return f"{houses(perfect.fitness)}, proven by an exact search."
        if solvable(self._frame.params.puzzle):
            return "An exact search is under way…"
        return f"Unknown. It can be proven only for {LIMIT}."

    def animate_step(self, preview: StepPreview) -> Animation:
        self._animating, self._on_board = True, None
        generation = GenerationAnimation(preview, self._frame.params, self.board, self.ranking)
        yield from generation.clips()

    def demonstrate(self, genome: str) -> Animation:
        self._animating, self._on_board = True, None
        yield from tracing(self.board, _town_of(genome, self._frame.params), "This layout")

    # By hand

    def race(self) -> None:
        """Rewind the GA, clear the user's town, and let both go."""

        def start(_: None) -> None:
            self.draft.clear()
            self.draft.racing = True
            self.session.set_speed(RACE_SPEED)
            self.session.play()
            self.session.show_status("The race is on. The first to reach the optimum wins.")

        self.revealing.setChecked(False)
        self.session.selection.select(None)
        self.session.seek(self._frame.first, start)

    def enter(self) -> None:
        """Put the user's town into the population."""
        self.draft.racing = False
        self.session.edit(Release(write_roads(self.draft.town.roads)), then=self.select_first)

    def _copy(self) -> None:
        self.draft.copy(self.board.town)

    def press(self, at: QPointF, modifiers: Qt.KeyboardModifier) -> Drag | Draggable | None:
        if square := self.own_board.square_at(at):
            return FlipDrag(self.draft, self.own_board, square)
        if self.board.square_at(at) and self._on_board is not None:
            town = self.board.town
            return Draggable(self._on_board, lambda: portrait(town, 72))
        return self.ranking.draggable_at(at)

    def _move_entry(self, at: QPointF, modifiers: Qt.KeyboardModifier) -> Drag | None:
        square = self.board.square_at(at) or self.own_board.square_at(at)
        if square is None:
            return None
        self.session.edit(SetParams({"entry_x": square[0], "entry_y": square[1]}))
        return Drag()

    def hover(self, at: QPointF | None) -> str:
        square = None if at is None else self.own_board.square_at(at)
        self.own_board.mark(QRectF(*square, 1, 1) if square else None)
        if at is None:
            return ""
        if square := self.board.square_at(at):
            return self.board.describe(*square)
        card = self.ranking.card_at(at)
        return f"Layout {card.id}: {houses(survey(*card.subject).fitness)}" if card else ""

    def drop(self, drag_data: DragData, at: QPointF) -> None:
        """Copy a layout that is dropped on the user's board. Elsewhere, a new one joins the run."""
        view: HousesView = self._frame.view
        slot = None if drag_data.id is None else view.pool.find(drag_data.id)
        puzzle = view.champion.puzzle
        if not self.own_board.square_at(at):
            if slot is None:
                super().drop(drag_data, at)
            else:
                self.session.selection.select(drag_data.id)
        elif slot is not None:
            self.draft.copy(survey(view.pool.layouts[slot], puzzle))
        elif drag_data.id == view.pool.total("record_id"):
            self.draft.copy(view.champion)
        elif drag_data.genome is not None:
            with self.session.reporting_errors():
                self.draft.copy(survey(read_layout(drag_data.genome, puzzle), puzzle))

    # The rest of the window

    def tools(self) -> list[Tool]:
        help = "Click a square on the border to move the entry there."
        return [Tool("Move the entry", "location-enter", help, self._move_entry, key="E")]

    def commands(self) -> list[QAction]:
        return [self.building, *self.by_hand.values()]

    def overlays(self) -> list[QAction]:
        return [self.revealing]

    def panel(self) -> QWidget:
        optimum = label(self._optimum_text(), wrap=True)
        self._optimum_changed.connect(optimum.setText)
        return panel(self.commands(), optimum, self.revealing)

    def saved(self) -> list[Saved]:
        return self.draft.saved()

    def genome_view(self) -> GenomeView:
        return LayoutView()

    def portrait(self, genome: str | None, detail: Any, side: int, ratio: float) -> QPixmap | None:
        if detail is None and genome is not None:
            detail = _town_of(genome, self._frame.params)
        return None if detail is None else portrait(detail, side, ratio)

    def position_of(self, id: int) -> QPointF | None:
        card = self.ranking.rect_of(id)
        return card.center() if card else None

    def headline(self, frame: Frame) -> str:
        return f"best so far {frame.view.champion.fitness}"

    def status(self, frame: Frame) -> str:
        params = frame.params
        return f"{params.population:,} layouts of {params.width} × {params.height}"


def _town_of(genome: str, params: HousesParams) -> Town:
    """Evaluate a layout of any size. Use the run's entry if it fits, or else the default."""
    roads = read_roads(genome)
    height, width = roads.shape
    puzzle = Puzzle(width, height, 0, height // 2, params.diagonals)
    x, y = params.entry_x, puzzle.entry_y if params.entry_y is None else params.entry_y
    if puzzle.on_border(x, y):
        puzzle = puzzle._replace(entry_x=x, entry_y=y)
    return survey(to_layout(roads), puzzle)


SCENE = HousesScene
