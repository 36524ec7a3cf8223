"""The scene's modes: watch the population, or examine one board."""

from collections.abc import Callable, Sequence
from typing import Protocol

from PySide6.QtCore import QPointF

from sandbox.engine.timeline import Timeline
from sandbox.kit.report import NOBODY
from sandbox.records.lineage import Individual
from sandbox.worlds.ice.ancestry import Ancestor, ancestors_of
from sandbox.worlds.ice.view import Board, IceView

from ...session.session import Session
from ...view.scene import Animation, Clip, Drag
from .ancestors import AncestorSheet
from .animation import RULES, changed, game, morphing
from .items import GRID, LEFT_SIDE, MIDDLE, RIGHT_SIDE, Button, Click, ItemSet, foot, split_row
from .knockouts import KnockoutTable
from .population import PopulationCards
from .table import GameTable

FASTEST_DETAILED = 15  # generations a second; above it, cards leave out what is slow to work out
MOST_ANCESTORS = 500
HURRY = 1_000  # generations


class Host(Protocol):
    """The part of the scene that the modes use."""

    session: Session
    table: GameTable

    def play_animation(self, clips: Animation) -> None: ...
    def interrupt(self) -> None: ...
    def watch(self) -> None: ...
    def examine(self, board: Board | None = None) -> None: ...
    def find_first(self) -> None: ...
    def build(self) -> None: ...


class Mode(ItemSet):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self.host, self.session, self.table = host, host.session, host.table
        self.hide()

    @property
    def view(self) -> IceView:
        view: IceView = self.session.frame.view
        return view

    @property
    def board(self) -> Board:
        """The board to show on the table."""
        raise NotImplementedError

    def redraw(self) -> None:
        raise NotImplementedError

    def press_table(self, at: QPointF) -> Drag | None:
        raise NotImplementedError


class WatchMode(Mode):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.population = PopulationCards(self.session, self.view.params.population)
        self.population.setParentItem(self)
        self.setZValue(1)
        examine, build = split_row(foot(LEFT_SIDE), 2)
        help = "See the knockouts and the ancestors of the selected board, or of the best."
        self._examine = Button(self, examine, "Examine", host.examine, help=help, icon="magnify")
        help = "Place boxes by hand, with a live score."
        self._build = Button(self, build, "Build", host.build, help=help, icon="hammer")
        self._first = Button(self, foot(RIGHT_SIDE), "", host.find_first, help="", icon="star")

    @property
    def board(self) -> Board:
        """The selected board, or else a newly found irreducible one, or else the best."""
        view, boards = self.view, {board.id: board for board in self.view.boards}
        find = view.first_irreducible
        fresh = boards.get(find.board.id) if find and find.step == view.step else None
        return boards.get(self.session.selection.id or 0) or fresh or view.boards[0]

    def redraw(self) -> None:
        view, board, find = self.view, self.board, self.view.first_irreducible
        detailed = self.session.pace.rate <= FASTEST_DETAILED
        self.population.show_boards(view.boards, detailed=detailed)
        self.population.set_titles()
        essential = board.evaluation.essential if detailed else ()
        self.table.show_board(board.genes, board.ball, f"Board {board.id}", essential=essential)
        if find:
            self._first.help = "Examine the first board that needs every one of its genes."
            self._first.set_text(f"First irreducible: generation {find.step:,}", True)
        else:
            self._first.help = (
                "An irreducible board dies without any one of its genes. "
                f"Run at full speed until one is found, or {HURRY:,} generations pass."
            )
            self._first.set_text("Hurry to an irreducible board", False)

    def press_table(self, at: QPointF) -> Drag | None:
        if self.session.playing or not GRID.contains(at):
            return None
        return Click(GRID, lambda: self.host.play_animation(self._roll()))

    def _roll(self) -> Animation:
        self.redraw()
        yield from game(self.table, RULES)


class KnockoutMode(Mode):
    """One board, with its knockouts on the left."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.omitted: int | None = None
        self.knockouts = KnockoutTable(self, self.table, self.play)
        text, help = "Back to the population", "Leave this board, and show the population again."
        self._back = Button(self, foot(LEFT_SIDE), text, host.watch, help=help, icon="arrow-left")

    @property
    def title(self) -> str:
        return "Your board" if self.board.id == NOBODY else f"Board {self.board.id}"

    def marks(self) -> dict[int, str]:
        return {}

    def redraw(self) -> None:
        board, omitted, marks = self.board, self.omitted, self.marks()
        self.knockouts.show_board(board, omitted)
        essential = board.evaluation.essential
        self.table.show_board(
            board.genes, board.ball, self.title, marks=marks, essential=essential, omitted=omitted
        )

    def play(self, omitted: int | None) -> None:
        """Play the board whole, or without one gene."""
        self.omitted = omitted
        self.redraw()
        self.host.play_animation(self._game())

    def play_next(self) -> None:
        following = 0 if self.omitted is None else self.omitted + 1
        self.play(following if following < len(self.board.genes) else None)

    def _game(self) -> Animation:
        omitted = self.omitted
        case = "With every gene" if omitted is None else f"Without {self.board.genes[omitted]}"
        self.redraw()
        yield from game(self.table, f"{case}…", f"{case}: {self.table.score}.")


class ExamineMode(KnockoutMode):
    """A board's knockouts on the left, and its ancestors on the right."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.ancestors: Sequence[Ancestor] = ()
        self.place = 0
        self.ancestor_sheet = AncestorSheet(self, self.go)
        self._play_button = Button(
            self,
            foot(RIGHT_SIDE),
            "Play from the founder",
            lambda: host.play_animation(self._play_line()),
            help="Watch each change in turn, from the founder to this board.",
            icon="play",
        )

    def take(self, board: Board, step: int, then: Callable[[], object]) -> None:
        """Load a board's ancestors up to `step`, or up to its removal if that was earlier."""

        def look_up(run: Timeline) -> tuple[int, list[Individual]]:
            lineage = run.run_log.lineage
            death = lineage.deaths([board.id], run.moment.tick).get(board.id)
            last = min(step, death.step) if death else step
            return last, lineage.ancestry(board.id, MOST_ANCESTORS)

        def evaluate(record: tuple[int, list[Individual]]) -> None:
            self.session.background(lambda: ancestors_of(board, *record), arrive)

        def arrive(ancestors: list[Ancestor]) -> None:
            self.ancestors, self.place, self.omitted = ancestors, len(ancestors) - 1, None
            then()

        self.session.ask(look_up, evaluate)

    @property
    def board(self) -> Board:
        return self.ancestors[self.place].board

    def marks(self) -> dict[int, str]:
        return changed(self.ancestors[self.place].change) if self.omitted is None else {}

    def redraw(self) -> None:
        super().redraw()
        self.ancestor_sheet.show_line(self.ancestors, self.place)

    def press_table(self, at: QPointF) -> Drag | None:
        """Knock out the gene whose box or column is clicked."""
        found = self.table.pieces_at(at)
        gene = found[-1] if found and found[-1] < len(self.board.genes) else None
        return Click(MIDDLE, lambda: self.play(gene))

    def go(self, place: int) -> None:
        place = min(max(place, 0), len(self.ancestors) - 1)
        if place != self.place:
            forward, self.place, self.omitted = place == self.place + 1, place, None
            self.redraw()
            self.host.play_animation(self._arrive(forward))

    def _arrive(self, from_parent: bool) -> Animation:
        ancestor = self.ancestors[self.place]
        self.redraw()
        if from_parent:
            change = ancestor.change
            yield Clip("", ancestor.description, 1.2, morphing(self.table, change, changed(change)))
            self.redraw()
        yield Clip("", ancestor.description, 1)

    def _play_line(self) -> Animation:
        for place in range(len(self.ancestors)):
            self.place, self.omitted = place, None
            yield from self._arrive(place > 0)
        yield from self._game()
