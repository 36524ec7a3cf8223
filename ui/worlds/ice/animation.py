"""Animate a generation: the worst leave, each child is made and scored, and all are sorted."""

from collections.abc import Callable, Sequence
from functools import partial

from sandbox.util.text import counted
from sandbox.worlds.ice.ancestry import Change
from sandbox.worlds.ice.genome import Genes
from sandbox.worlds.ice.preview import Child, StepPreview
from sandbox.worlds.ice.state import COPY, CROSSOVER, OPERATORS
from sandbox.worlds.ice.view import Board

from ...common import theme
from ...view.painting import PaintedItem, ease, mix_rects
from ...view.scene import Animation, Clip
from .items import GRID
from .population import BoardCard, PopulationCards
from .symbols import paint_miniature
from .table import GameTable

SELECT, BREED, SCORE, SORT = STAGES = ("Select", "Breed", "Score", "Sort")
MOST_ANIMATED = 20  # children animated one by one; the rest appear together
RULES = "Each ball that falls into the cup scores its value, and each gene costs a point."


def game(table: GameTable, caption: str, outcome: str = "", stage: str = "") -> Animation:
    """Roll the ball through the board on the table, then pause on its score."""
    yield Clip(stage, caption, table.seconds, table.roll)
    yield Clip(stage, outcome or f"{table.title} scores {table.score}.", 1.1)


def morphing(table: GameTable, change: Change, marks: dict[int, str]) -> Callable[[float], None]:
    """Animate a change, with a pause at each end so that the marked genes can be seen."""
    return lambda share: table.morph(change, marks, ease(min(max(2 * share - 0.5, 0), 1)))


def changed(change: Change) -> dict[int, str]:
    return dict.fromkeys(change.fresh, theme.current().warn)


class GenerationAnimation:
    def __init__(
        self,
        table: GameTable,
        cards: PopulationCards,
        moving_board: PaintedItem,
        preview: StepPreview,
    ) -> None:
        self._table, self._population, self._moving_board = table, cards, moving_board
        self._preview = preview
        self._parents = {board.id: board for board in preview.survivors}

    def clips(self) -> Animation:
        preview = self._preview
        self._population.show_boards(preview.before)
        if preview.step == 1:
            yield from self._introduce(preview.before[0])
        yield from self._select()
        for place, child in enumerate(preview.children[:MOST_ANIMATED], len(preview.survivors)):
            yield from self._cross(child) if child.operator == CROSSOVER else self._mutate(child)
            yield from self._score(child.board, place)
        if rest := preview.children[MOST_ANIMATED:]:
            for place, child in enumerate(preview.children, len(preview.survivors)):
                self._add(child.board, place)
            yield Clip(SCORE, f"{len(rest):,} more are made and scored in the same way.", 2)
        yield from self._lower_ball()
        yield from self._sort()

    def _introduce(self, best: Board) -> Animation:
        caption = "Every founder has been scored. Here is how, for the best of them."
        yield from self._bring_to_table(best, SCORE, caption, theme.current().accent)
        yield from game(self._table, RULES, stage=SCORE)
        self._clear_rings()

    def _select(self) -> Animation:
        preview = self._preview
        leavers = [board for board in preview.before if board.id not in self._parents]
        cards = [card for board in leavers if (card := self._population.card_of(board.id))]
        if not preview.params.selection:
            caption = f"Selection is off, so chance picks {len(leavers):,} to leave."
        elif not preview.before[0].fitness:
            caption = f"All are dead. The oldest {len(preview.survivors):,} stay, to be parents."
        elif leavers and not leavers[0].fitness:
            caption = f"The dead leave, all {len(leavers):,} of them."
        else:
            caption = f"The worst {len(leavers):,} leave."
        for card in cards:
            card.set_ring(theme.current().bad)
        yield Clip(SELECT, caption, 1)
        tops = [card.y() for card in cards]

        def fall(share: float) -> None:
            for card, top in zip(cards, tops, strict=True):
                card.setY(top + 40 * share**2)
                card.setOpacity(1 - share)

        yield Clip(SELECT, caption, 1, fall)
        if preview.survivors != preview.before[: len(preview.survivors)]:
            yield Clip(SELECT, caption, 0.8, self._moving(preview.survivors))
        self._population.show_boards(preview.survivors)
        half = len(self._population.slots) / 2
        mixed, survivors = "Survivors and children", len(preview.survivors)
        self._population.set_titles(
            mixed if survivors < half else "Survivors", mixed if survivors > half else "Children"
        )

    def _mutate(self, child: Child) -> Animation:
        parent = self._parents[child.parent]
        caption = f"Survivor {self._rank(parent)} is picked at random, and copied."
        yield from self._bring_to_table(parent, BREED, caption, theme.current().accent)
        change = Change.between(parent.genes, child.board.genes)
        caption = f"The copy mutates ({OPERATORS[child.operator]}): {change}."
        if child.operator == COPY:
            caption = "The copy has no mutation."
        self._table.title = f"Child {child.board.id}"
        yield Clip(BREED, caption, 2.2, morphing(self._table, change, changed(change)))

    def _cross(self, child: Child) -> Animation:
        table, colours, genes = self._table, theme.current(), child.board.genes
        parent, mate = self._parents[child.parent], self._parents[child.mate]
        head, tail = range(child.site), range(child.mate_site, len(mate.genes))
        for board, kept, end, colour in (
            (parent, head, "first", colours.accent),
            (mate, tail[: len(genes) - len(head)], "last", colours.warn),
        ):
            gift = f"its {end} {counted(len(kept), 'gene')}" if kept else "none of its genes"
            caption = f"Two survivors are crossed. {self._rank(board)} gives {gift}."
            yield from self._bring_to_table(board, BREED, caption, colour)
            cut = Change(board.genes, tuple(board.genes[index] for index in kept), tuple(kept))
            marks = dict.fromkeys(range(len(kept)), colour)
            yield Clip(BREED, caption, 1.4, morphing(table, cut, marks))
        joined = Change(genes[len(head) :], genes, (*[None] * len(head), *range(len(cut.after))))
        marks = {i: colours.accent if i in head else colours.warn for i in range(len(genes))}
        table.title = f"Child {child.board.id}"
        yield Clip(BREED, "The two parts are joined.", 1.5, morphing(table, joined, marks))

    def _score(self, child: Board, place: int) -> Animation:
        table = self._table
        yield from game(table, f"The child is scored. {RULES}", stage=SCORE)
        self._clear_rings()
        if card := self._add(child, place):

            def deliver(share: float) -> None:
                self._carry(child.genes, card, 1 - share)
                card.setOpacity(share**4)

            yield Clip(SCORE, f"{table.title} scores {table.score}.", 0.5, deliver)

    def _lower_ball(self) -> Animation:
        preview, table = self._preview, self._table
        old, new = preview.before[0].ball, preview.after[0].ball
        if new == old:
            return
        limit = preview.params.threshold_fitness
        caption = f"A fitness is over {limit:,}, so the ball drops from {old:,} to {new:,}"
        for card in self._population.cards:
            card.set_ring(theme.current().warn if card.board.fitness > limit else None)
        yield Clip(SCORE, f"{caption}.", 2)
        table.show_board(table.genes, new, table.title)
        for board in preview.after:
            if shown := self._population.card_of(board.id):
                shown.show_board(board, shown.label)
        yield Clip(SCORE, f"{caption}, and all are scored again.", 2)
        self._clear_rings()

    def _sort(self) -> Animation:
        after = self._preview.after
        caption = "Parents and children are sorted by fitness."
        self._population.set_titles()
        yield Clip(SORT, caption, 2, self._moving(after))
        self._population.show_boards(after)
        caption = f"The best is board {after[0].id}, with fitness {after[0].fitness:,}."
        yield from self._bring_to_table(after[0], SORT, caption, theme.current().accent)
        yield Clip(SORT, caption, 1, lambda _: self._table.roll(1))

    def _bring_to_table(self, board: Board, stage: str, caption: str, ring: str) -> Animation:
        """Bring a board from its card to the table."""
        if card := self._population.card_of(board.id):
            card.set_ring(ring)
            yield Clip(stage, caption, 0.8, lambda s: self._carry(board.genes, card, s))
        self._table.show_board(board.genes, board.ball, f"Board {board.id}")
        self._table.wait()

    def _carry(self, genes: Genes, card: BoardCard, share: float) -> None:
        """Draw a board `share` of the way from its card to the table."""
        place = mix_rects(card.mapRectToScene(card.picture), GRID, ease(share))
        paint = partial(paint_miniature, grid=place, genes=genes, routes=False)
        self._moving_board.display(paint if 0 < share < 1 else None)

    def _add(self, child: Board, place: int) -> BoardCard | None:
        if place >= len(self._population.cards):
            return None
        card = self._population.cards[place]
        card.show_board(child, "new")
        card.show()
        return card

    def _moving(self, order: Sequence[Board]) -> Callable[[float], None]:
        """Return a function that slides the cards into this order."""
        trips = [
            (card, card.pos(), slot.topLeft())
            for board, slot in zip(order, self._population.slots, strict=False)
            if (card := self._population.card_of(board.id))
        ]

        def slide(share: float) -> None:
            for card, start, end in trips:
                card.setPos(start + (end - start) * ease(share))

        return slide

    def _rank(self, survivor: Board) -> str:
        """A survivor's rank, written as on its card."""
        return f"#{self._preview.survivors.index(survivor) + 1}"

    def _clear_rings(self) -> None:
        for card in self._population.cards:
            card.set_ring(None)
