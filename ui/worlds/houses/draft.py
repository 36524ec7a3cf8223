"""The town that the user builds by hand, and its race against the genetic algorithm."""

from collections import deque
from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QObject, QPointF, QRectF, Signal

from sandbox import SandboxError
from sandbox.worlds.houses.genome import read_roads, write_roads
from sandbox.worlds.houses.params import Puzzle
from sandbox.worlds.houses.streets import Squares, Town, survey, to_layout

from ...common.dialogs import settings
from ...session.session import Session
from ...session.window_state import Saved
from ...view.board.cells import cells_between
from ...view.scene import Drag
from .board import Board, houses

MOST_UNDONE = 200
SETTING = "houses/town"


class DraftTown(QObject):
    """The user's town. It is separate from the run, and is remembered between sessions."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.shown = False
        self.racing = False
        self.result = ""  # of the last race, until the town or the puzzle changes
        self.earlier: deque[Squares] = deque(maxlen=MOST_UNDONE)
        self.town = self._surveyed(_remembered_roads(), session.frame.params.puzzle)

    @classmethod
    def of(cls, session: Session) -> "DraftTown":
        return session.findChild(cls) or cls(session)

    def saved(self) -> list[Saved]:
        return [
            Saved("town", str, self._text, self._load, is_work=True),
            Saved("town_shown", bool, lambda: self.shown, self.show),
        ]

    def _text(self) -> str | None:
        """The town as text, or None if the entry is its only road."""
        return write_roads(self.town.roads) if self.town.roads.sum() > 1 else None

    def _load(self, text: str) -> None:
        """Replace the town, in a way that can be undone."""
        town = self._surveyed(read_roads(text), self.town.puzzle)
        if not np.array_equal(town.roads, self.town.roads):
            self.remember()
            self.town, self.result = town, ""
            self.changed.emit()

    def set_puzzle(self, puzzle: Puzzle) -> None:
        """Keep the roads for a new puzzle, as far as they fit."""
        if puzzle != self.town.puzzle:
            self.racing, self.result = False, ""
            self.town = self._surveyed(self.town.roads, puzzle)

    def show(self, shown: bool) -> None:
        self.shown, self.racing = shown, self.racing and shown
        self.changed.emit()

    def remember(self) -> None:
        """Add the current town to the undo history."""
        self.earlier.append(self.town.roads)

    def build(self, roads: Squares) -> None:
        self.town, self.result = self._surveyed(roads, self.town.puzzle), ""
        settings().setValue(SETTING, write_roads(self.town.roads))
        self.show(True)

    def take_back(self) -> None:
        if self.earlier:
            self.build(self.earlier.pop())

    def clear(self) -> None:
        self.remember()
        self.build(np.zeros_like(self.town.roads))

    def copy(self, town: Town) -> None:
        self.racing = False  # a copied town wins nothing
        self.remember()
        self.build(town.roads)

    def check_finish(self, rival: int, optimum: int | None, step: int, *, ended: bool) -> None:
        """End the race if either side has reached the optimum, or the run has ended."""
        own = self.town.fitness
        if self.racing and (ended or optimum in (own, rival)):
            outcome = "A tie" if own == rival else "You won" if own > rival else "The GA won"
            self.racing = False
            self.result = (
                f"{outcome} in generation {step:,}, {max(own, rival)} to {min(own, rival)}"
            )

    def standing(self, rival: int) -> str:
        lead = self.town.fitness - rival
        if self.result or not lead:
            return self.result or "Level with the GA"
        return f"{houses(abs(lead))} {'ahead of' if lead > 0 else 'behind'} the GA"

    @staticmethod
    def _surveyed(roads: Squares, puzzle: Puzzle) -> Town:
        kept = roads[: puzzle.height, : puzzle.width]
        fitting = np.zeros((puzzle.height, puzzle.width), bool)
        fitting[: kept.shape[0], : kept.shape[1]] = kept
        return survey(to_layout(fitting), puzzle)


class FlipDrag(Drag):
    """Flips the pressed square, and sets each square that the pointer crosses to match."""

    def __init__(self, draft: DraftTown, board: Board, square: tuple[int, int]) -> None:
        self._draft, self._board, self._last = draft, board, square
        x, y = square
        puzzle = draft.town.puzzle
        self._road = not draft.town.roads[y, x] or square == (puzzle.entry_x, puzzle.entry_y)
        draft.remember()
        self._paint([square])

    def move(self, at: QPointF) -> None:
        square = self._board.nearest_square(at)
        if square != self._last:
            self._board.mark(QRectF(*square, 1, 1))
            self._paint(cells_between(self._last, square))
            self._last = square

    def release(self, at: QPointF) -> None:
        self.move(at)

    def cancel(self) -> None:
        self._draft.take_back()

    def _paint(self, squares: Iterable[tuple[int, int]]) -> None:
        roads = self._draft.town.roads.copy()
        for x, y in squares:
            roads[y, x] = self._road
        self._draft.build(roads)


def _remembered_roads() -> Squares:
    try:
        return read_roads(str(settings().value(SETTING, "")))
    except SandboxError:
        return np.zeros((1, 1), bool)
