"""Animate a generation, or show a layout's streets spreading from the entry."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from sandbox.worlds.houses.params import HousesParams
from sandbox.worlds.houses.preview import StepPreview
from sandbox.worlds.houses.state import CROSSOVER, MUTATION
from sandbox.worlds.houses.streets import Town, survey, to_layout

from ...common import theme
from ...view.board.cards import Card, Ranking
from ...view.painting import PaintedItem, ease, mix_rects
from ...view.scene import Animation, Clip
from .board import Board, houses, outline, scaled_into
from .town import cards_of, draw_town, fitted

SELECT, BREED, SCORE, RANK = STAGES = ("Select", "Breed", "Score", "Rank")
PARENT_COLOUR, MATE_COLOUR = theme.SERIES[2], theme.SERIES[3]


def tracing(board: Board, town: Town, title: str, stage: str = "") -> Animation:
    """Animate the streets spreading from the entry, and the houses beside them lighting up."""
    waves = [np.zeros_like(town.streets)]
    waves[0][town.puzzle.entry_y, town.puzzle.entry_x] = True
    while (waves[-1] != town.streets).any():
        known = np.pad(waves[-1], 1)
        beside = known[:-2, 1:-1] | known[2:, 1:-1] | known[1:-1, :-2] | known[1:-1, 2:]
        waves.append(waves[-1] | beside & town.streets)

    def draw(share: float) -> None:
        streets = waves[round(share * (len(waves) - 1))]
        reached = survey(to_layout(streets), town.puzzle).reached & town.reached
        board.show_town(replace(town, streets=streets, reached=reached), title, "From the entry")

    caption = "A house counts if it is next to a road that is connected to the entry."
    yield Clip(stage, caption, min(0.4 + 0.12 * len(waves), 4), draw)
    yield Clip(stage, f"{title} reaches {houses(town.fitness)}.", 1.2)


class GenerationAnimation:
    """Builds the clips for one generation. It shows the best child of each operator being made."""

    def __init__(
        self, preview: StepPreview, params: HousesParams, board: Board, ranking: Ranking
    ) -> None:
        self._preview, self._params = preview, params
        self._board, self._ranking = board, ranking
        before, after, puzzle = preview.before, preview.after, params.puzzle
        self._old = cards_of(before, before.ranking.tolist(), puzzle)
        self._staying = set(after.ids[: preview.kept].tolist())
        self._parents = [card for card in self._old if card.id in self._staying]
        self._children = cards_of(after, range(preview.kept, len(after.ids)), puzzle)

    def clips(self) -> Animation:
        after, kept = self._preview.after, self._preview.kept
        newcomers = [slot for slot in after.ranking.tolist() if slot >= kept]
        try:
            yield Clip(SELECT, self._selection_caption(), 1.6, self._fade)
            for operator, show in ((CROSSOVER, self._cross), (MUTATION, self._mutate)):
                made = [at for at in newcomers if self._preview.recipes[at]["operator"] == operator]
                if made:
                    yield from show(made[0])
            kind = "children are bred" if kept else "random layouts are drawn"
            yield Clip(BREED, f"In all, {len(newcomers):,} {kind}.", 1.2, self._fill)
            self._show(self._parents + self._children, "Scored")
            best = newcomers[0]
            yield from tracing(self._board, self._town(best), f"Layout {after.ids[best]}", SCORE)
            self._show(self._ranked(), "Newcomers are ringed")
            yield Clip(RANK, "All layouts are ranked. The newer layout wins a tie.", 1.4)
        finally:
            self._board.mark(None)

    def _selection_caption(self) -> str:
        if not self._parents:
            return f"No progress in {self._params.patience:,} generations, so the search restarts."
        if not self._params.selection:
            return "Selection is off: a random half stays."
        return "The best half stays, and the rest are removed."

    def _fade(self, share: float) -> None:
        cards = [
            card if card.id in self._staying else replace(card, opacity=1 - 0.9 * share)
            for card in self._old
        ]
        self._show(cards, "Best first")

    def _fill(self, share: float) -> None:
        born = self._children[: round(share * len(self._children))]
        cards = self._parents + [replace(card, caption="?") for card in born]
        self._show(cards, "Parents, then children" if self._parents else "A fresh start")

    def _ranked(self) -> list[Card]:
        after = self._preview.after
        return [
            card if card.id in self._staying else replace(card, accent=PARENT_COLOUR)
            for card in cards_of(after, after.ranking.tolist(), self._params.puzzle)
        ]

    def _cross(self, slot: int) -> Animation:
        recipe, board = self._preview.recipes[slot], self._board
        _, parent, mate_id, x, y, width, height, from_x, from_y = recipe.tolist()
        yield from self._copy(slot, "Crossover")
        mate = self._town(self._preview.after.slot_of(mate_id))
        part = QRectF(from_x, from_y, width, height)
        card = fitted(mate.puzzle, self._ranking.rect_of(mate_id) or self._ranking.area)
        end = scaled_into(QRectF(x, y, width, height), mate, board.land)
        start, scene = scaled_into(part, mate, card), board.scene()
        patch = PaintedItem(scene, scene.sceneRect(), still=False)

        def paint(rect: QRectF, painter: QPainter) -> None:
            draw_town(painter, rect, mate, part)
            outline(painter, rect)

        def fly(share: float) -> None:
            patch.display(partial(paint, mix_rects(start, end, ease(share))))

        try:
            caption = f"Crossover: {width} × {height} squares of layout {mate_id} are pasted in."
            yield Clip(BREED, caption, 1.6, fly)
        finally:
            scene.removeItem(patch)
        yield from self._reveal(slot, caption, f"Of layouts {parent} and {mate_id}")

    def _mutate(self, slot: int) -> Animation:
        yield from self._copy(slot, "Mutation")
        parent = self._preview.recipes[slot]["parent"]
        yield from self._reveal(slot, "Mutation: one square is flipped.", f"Of layout {parent}")

    def _copy(self, slot: int, operator: str) -> Animation:
        _, parent, mate, x, y, width, height, *_ = self._preview.recipes[slot].tolist()
        rings = {parent: PARENT_COLOUR, mate: MATE_COLOUR}
        self._show([replace(card, accent=rings.get(card.id)) for card in self._parents], "Parents")
        town = self._town(self._preview.after.slot_of(parent))
        self._board.show_town(town, f"Layout {parent}", "The parent")
        self._board.mark(QRectF(x, y, width, height))
        yield Clip(BREED, f"{operator}: a child begins as a copy of layout {parent}.", 1.1)

    def _reveal(self, slot: int, caption: str, parentage: str) -> Animation:
        self._board.show_town(self._town(slot), "The child", parentage, scored=False)
        yield Clip(BREED, caption, 1.1)
        self._board.mark(None)

    def _town(self, slot: int) -> Town:
        return survey(self._preview.after.layouts[slot], self._params.puzzle)

    def _show(self, cards: list[Card], heading: str) -> None:
        self._ranking.show_cards(cards, heading, room=len(self._old))
