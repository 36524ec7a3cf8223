"""Animate a generation stage by stage, or play one walk on the board."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from sandbox.worlds.maze.params import ANY_SCHEME
from sandbox.worlds.maze.preview import StepPreview
from sandbox.worlds.maze.state import CROSSED
from sandbox.worlds.maze.view import Walk

from ...common import theme
from ...view.board.cards import Card, Ranking
from ...view.scene import Animation, Clip
from . import colour_scheme
from .board import Board, Picture, WalkLine
from .population import BOLD, PODIUM_LANES, RANKED, PopulationWalks

STAGES = ("Keep", "Add new", "Cross", "Mutate", "Optimize", "Score", "Crowding", "Dead ends")
KEEP, ADD_NEW, CROSS, MUTATE, OPTIMIZE, SCORE, CROWDING, DEAD_ENDS = STAGES
SCHEME_PHRASES = (
    "begins as its mother (M) and ends as its father (F)",
    "is its mother (M) with a section of its father (F) put in",
    "is its mother (M) less a section, with its father's (F) last steps added",
    "takes each step from its mother (M) or its father (F)",
)
IDLE_SECONDS = 0.8  # seconds, for a stage in which nothing happens
MOVING_SHARE = 0.7  # the share of a clip spent moving; the rest is a pause
STEPS_A_SECOND = 14
LONGEST_WALK_SECONDS = 8
_, LEFT, RIGHT = PODIUM_LANES


def drawn(strokes: Sequence[WalkLine], share: float) -> list[WalkLine]:
    return [replace(stroke, share=share) for stroke in strokes]


def play_walk(board: Board, walk: Walk, caption: str = "") -> Animation:
    stroke = WalkLine(walk.path, theme.current().accent, 1.5 * BOLD, badge="•")
    board.picked = ()
    usual = f"Its {len(walk.genome):,} steps are tried in turn, and one into a wall is skipped."
    seconds = min(max(walk.moves / STEPS_A_SECOND, 0.5), LONGEST_WALK_SECONDS)

    def draw(share: float) -> None:
        board.show_picture(Picture(drawn([stroke], share)))

    yield Clip("", caption or usual, seconds, draw)
    yield Clip("", f"{walk.outcome}.", 1.5)


class GenerationAnimation:
    """Builds the clips for one generation from its preview."""

    def __init__(self, preview: StepPreview, board: Board, ranking: Ranking) -> None:
        self._preview, self._params = preview, preview.params
        self._board, self._ranking = board, ranking
        walks = partial(PopulationWalks, preview.maze)
        self._before, self._parents = walks(preview.before), walks(preview.parents)
        self._crossed, self._mutated = walks(preview.crossed), walks(preview.mutated)
        self._optimized = walks(preview.optimized)
        self._scored, self._crowded = walks(preview.scored), walks(preview.crowded)
        self._slots = range(len(self._crossed.ids))
        newborn = preview.crossed.records["newborn"]
        self._children = [slot for slot in self._scored.ranked if newborn[slot]]  # best first

    def clips(self) -> Animation:
        yield self._keep()
        yield self._add_new()
        yield self._cross()
        yield self._mutate()
        yield self._optimize()
        yield self._score()
        yield self._sort()
        yield self._crowding()
        yield self._dead_end()

    def _clip(
        self,
        stage: str,
        caption: str,
        seconds: float,
        heading: str,
        cards: Sequence[Card] | Callable[[float], Sequence[Card]],
        picture: Callable[[float], Picture],
    ) -> Clip:
        shown: list[Sequence[Card]] = []

        def draw(share: float) -> None:
            share = min(share / MOVING_SHARE, 1)
            now = cards(share) if callable(cards) else cards
            if shown != [now]:
                shown[:] = [now]
                self._ranking.show_cards(now, heading, self._params.population)
            self._board.show_picture(picture(share))

        return Clip(stage, caption, seconds, draw)

    def _keep(self) -> Clip:
        before, count = self._before, self._preview.survivors
        cards, podium = before.ranked_cards(), before.podium()
        kept = before.hairlines(before.ranked[3:count])
        which = f"The fittest {count:,}" if self._params.selection else f"At random, {count:,}"

        def fading(share: float) -> list[Card]:
            opacity = 1 - 0.85 * round(share, 1)
            return cards[:count] + [replace(card, opacity=opacity) for card in cards[count:]]

        caption = f"{which} of {len(cards):,} walks are kept as parents."
        return self._clip(KEEP, caption, 1.6, "Kept", fading, lambda _: Picture([*kept, *podium]))

    def _add_new(self) -> Clip:
        parents, count = self._parents, self._preview.survivors
        new = range(count, len(parents.ids))
        cards = self._before.cards(self._before.ranked[:count])
        cards += parents.cards(new, new, scored=False)
        strokes = [replace(stroke, width=BOLD / 2) for stroke in parents.hairlines(new[:10])]
        return self._clip(
            ADD_NEW,
            f"Random genomes join the parents, to bring in new steps: {len(new):,} of them.",
            1.6 if new else IDLE_SECONDS,
            "Parents",
            lambda share: cards[: count + round(share * len(new))],
            lambda share: Picture(drawn(strokes, share)),
        )

    def _cross(self) -> Clip:
        if not self._children:
            return Clip(CROSS, "Every walk is locked, so no child is made.", IDLE_SECONDS)
        slot, parents = self._children[0], self._parents
        child, (green, blue) = self._crossed.walkers.records[slot], colour_scheme.current().walks
        couple = [
            parents.stroke(parents.ids.index(child["mate"]), blue, "F", RIGHT),
            parents.stroke(parents.ids.index(child["parent"]), green, "M", LEFT),
        ]
        stroke = self._crossed.stroke(slot, colour_scheme.current().podium[0], "C")
        cards = self._crossed.cards(self._slots, {slot}, scored=False)
        phrase = SCHEME_PHRASES[(child["operator"] - CROSSED) % ANY_SCHEME]
        return self._clip(
            CROSS,
            f"The parents have {len(self._children):,} children. This one (C) {phrase}.",
            3,
            "Children",
            lambda share: cards[: round(round(share, 1) * len(cards))],
            lambda share: Picture([*couple, *drawn([stroke], share)]),
        )

    def _mutate(self) -> Clip:
        changed = self._changed(self._crossed, self._mutated)
        if not changed:
            return Clip(MUTATE, "No child mutates.", IDLE_SECONDS)
        caption = (
            f"Some steps are redrawn in {len(changed):,} of the children. "
            "Here is one, before (B) and after (A)."
        )
        return self._compare(MUTATE, caption, self._crossed, self._mutated, changed)

    def _optimize(self) -> Clip:
        if not (self._params.optimize and self._children):
            return Clip(OPTIMIZE, "The children stay as they were bred.", IDLE_SECONDS)
        caption = (
            "Loops and blocked steps are removed, and the end is refilled at random. "
            "One child, before (B) and after (A)."
        )
        return self._compare(OPTIMIZE, caption, self._mutated, self._optimized, self._children[:1])

    def _compare(
        self, stage: str, caption: str, old: PopulationWalks, new: PopulationWalks, slots: list[int]
    ) -> Clip:
        """Ring the cards of these children, and draw the first one before and after a stage."""
        before = old.stroke(slots[0], colour_scheme.current().walks[1], "B", LEFT)
        after = new.stroke(slots[0], theme.current().warn, "A", RIGHT)

        def picture(share: float) -> Picture:
            return Picture([before, *drawn([after], share)])

        cards = new.cards(self._slots, set(slots), scored=False)
        return self._clip(stage, caption, 2.4, "Children", cards, picture)

    def _score(self) -> Clip:
        scored, count = self._scored, len(self._slots)
        known, unknown = scored.cards(self._slots), scored.cards(self._slots, scored=False)
        strokes, ends = scored.hairlines(self._slots), scored.ends()
        under_way = 12  # how many walks are being drawn at any moment

        def cards(share: float) -> list[Card]:
            done = round(round(share, 1) * count)
            return known[:done] + unknown[done:]

        def picture(share: float) -> Picture:
            front = share * (len(strokes) + under_way)
            parts = [(stroke, (front - place) / under_way) for place, stroke in enumerate(strokes)]
            return Picture(
                [
                    replace(stroke, share=part, width=BOLD / 2 if part < 1 else 0)
                    for stroke, part in parts
                    if part > 0
                ],
                ends[: round(max(front - under_way, 0) / max(len(strokes), 1) * count)],
            )

        caption = "Each genome is walked. The nearer to the target it ends, the fitter it is."
        return self._clip(SCORE, caption, 3.5, "Scoring", cards, picture)

    def _sort(self) -> Clip:
        scored = self._scored
        podium, ends = scored.podium(), scored.ends()
        rest = scored.hairlines(scored.ranked[3:])
        return self._clip(
            SCORE,
            f"The walks are sorted. The best: {scored.walk(scored.ranked[0]).outcome.lower()}.",
            1.8,
            RANKED,
            scored.ranked_cards(),
            lambda share: Picture([*rest, *drawn(podium, share)], ends),
        )

    def _crowding(self) -> Clip:
        scored, crowded = self._scored, self._crowded
        changed = self._changed(scored, crowded)
        if not changed:
            why = "No walk is changed by crowding." if self._params.crowding else "Crowding is off."
            return Clip(CROWDING, why, IDLE_SECONDS)
        ring = (scored.walk(scored.ranked[0]).end, self._params.crowding_radius)
        podium, old, new = scored.podium(), scored.ends(), crowded.ends()
        return self._clip(
            CROWDING,
            f"Walks that end near the best are mutated: {len(changed):,} of them.",
            1.8,
            RANKED,
            crowded.cards(crowded.ranked, set(changed)),
            lambda share: Picture(podium, old + (new - old) * share, ring),
        )

    def _dead_end(self) -> Clip:
        bomb, stalled, params = self._preview.bomb, self._preview.stalled, self._params
        patience = f"{params.dead_end_delay:,} generations without progress"
        if bomb:
            caption = f"After {patience}, a bomb goes where the best walk ends."
        elif not params.dead_ends:
            caption = "Bomb dead ends is off."
        elif stalled:
            caption = f"No progress ({stalled:,} so far). A bomb is placed after {patience}."
        else:
            caption = "No bomb is placed."
        picture = self._crowded.picture(everyone=True)
        return self._clip(
            DEAD_ENDS,
            caption,
            2 if bomb else IDLE_SECONDS,
            RANKED,
            self._crowded.ranked_cards(),
            lambda share: replace(picture, falling=(bomb, share) if bomb else None),
        )

    def _changed(self, old: PopulationWalks, new: PopulationWalks) -> list[int]:
        """The children whose steps differ, best first."""
        size = self._params.genome_length
        differs = np.any(old.walkers.genes[:, :size] != new.walkers.genes[:, :size], axis=1)
        return [slot for slot in self._children if differs[slot]]
