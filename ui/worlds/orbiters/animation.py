"""Animate a generation: select, breed, fly and rank."""

import math
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from sandbox.util.text import counted
from sandbox.worlds.orbiters.flight import Trace
from sandbox.worlds.orbiters.genome import ANGLE, SPREAD
from sandbox.worlds.orbiters.preview import StepPreview, traced
from sandbox.worlds.orbiters.scoring import outcome
from sandbox.worlds.orbiters.state import REOPENED, WIDENED, Waves

from ...common import theme
from ...view.board.cards import Card
from ...view.scene import Animation, Clip
from .field import FAN_OPACITY, Field
from .sidebar import Sidebar, cards_of, short
from .sky import FIELD
from .symbols import paint_label, paint_wedge
from .trails import FIRST_PACE, SHORTEST_FAN, FlightGroup, pace_at, seconds_for, steps_after

STAGES = SELECT, BREED, FLY, RANK = ("Select", "Breed", "Fly", "Rank")
WEDGE_REACH = 70
AIM_STEPS = 110  # how much of a parent's best flight is shown
DIMMED = 0.25
FEW = 12  # with no more than this in flight, each is drawn bold


def _ease(share: float) -> float:
    return share * share * (3 - 2 * share)


class GenerationAnimation:
    def __init__(self, preview: StepPreview, field: Field, sidebar: Sidebar, fans: bool) -> None:
        self._preview, self._field, self._sidebar, self._fans = preview, field, sidebar, fans
        self._before, self._after = preview.before, preview.after
        self._params, self._course = self._before.params, self._before.course
        self._survivors = self._before.waves.without(preview.leaving)
        self._child_colour = theme.current().good

    def clips(self) -> Animation:
        if founders := self._preview.founders:
            yield from self._introduce(founders)
        yield from self._select()
        yield from self._breed()
        yield from self._fly()
        yield from self._rank()

    def _introduce(self, flights: Trace) -> Animation:
        waves, params = self._before.waves, self._params
        self._field.fans.display(None)
        self._field.record.setOpacity(0)
        start = "the gun" if params.artillery else "a place of its own"
        caption = f"Each fan of launches starts from {start}. {self._rule()}"
        yield self._flight(caption, waves, flights, [], None)
        self._field.action.display(None)
        self._sidebar.show_view(self._before)

    def _select(self) -> Animation:
        field, leaving = self._field, self._preview.leaving
        if self._fans:
            field.fans.display(field.fans_of(self._before, self._survivors))
            field.fading_fans.display(field.fans_of(self._before, leaving))
        cards, gone, bad = cards_of(self._before.waves), leaving.ids, theme.current().bad
        bright = field.record.opacity()

        def draw(share: float) -> None:
            left = 1 - _ease(max(0, share - 0.3) / 0.7)
            field.fading_fans.setOpacity(left)
            field.record.setOpacity(min(bright, DIMMED + (1 - DIMMED) * (1 - share)))
            self._sidebar.show_cards(
                [replace(it, accent=bad, opacity=left) if it.id in gone else it for it in cards]
            )

        worst = "worst misses" if self._params.artillery else "shortest flights"
        who = f"those with the {worst}" if self._params.selection else "picked by chance"
        dying = "1 fan dies" if len(leaving) == 1 else f"{len(leaving)} fans die"
        yield Clip(SELECT, f"{dying} out: {who}.", 2.2, draw)
        field.fading_fans.display(None)
        field.show_places(self._before, self._survivors)

    def _breed(self) -> Animation:
        field, births = self._field, self._preview.births
        rows = {id: row for row, id in enumerate(self._survivors.ids.tolist())}
        parents = self._survivors[[rows[id] for id in births["parent"].tolist()]]
        survivor_cards = cards_of(self._survivors)
        self._sidebar.show_cards(survivor_cards)
        aims = self._best_of(self._survivors, traced(self._survivors, self._course, AIM_STEPS))

        def point(share: float) -> None:
            field.fans.setOpacity(1 - (1 - DIMMED) * _ease(share))
            until = AIM_STEPS * min(1, 1.5 * share)
            field.action.display(lambda painter: aims.paint_lines(painter, until, 1, 2.5))

        if self._params.selection:
            yield Clip(BREED, "Each survivor picks out its best launch.", 1.8, point)
        field.fans.setOpacity(DIMMED)

        def grow(share: float) -> None:
            young = self._growing(parents, _ease(min(max(1.6 * share - 0.3, 0), 1)))
            cards = [replace(card, opacity=min(1, 5 * share)) for card in self._unflown(young)]
            self._sidebar.show_cards(survivor_cards + cards)
            field.action.display(partial(self._paint_aims, aims, young))

        yield Clip(BREED, self._inheritance(), 3, grow)

    def _fly(self) -> Animation:
        children, survivor_cards = self._preview.children, cards_of(self._survivors)
        self._field.fans.setOpacity(0)
        self._field.record.setOpacity(0)
        caption = f"The children are launched. {self._rule()}"
        yield self._flight(
            caption, children, self._preview.flights, survivor_cards, self._child_colour
        )

    def _rank(self) -> Animation:
        field, after, children = self._field, self._after, self._preview.children
        ranks = {id: rank for rank, id in enumerate(after.waves.ids.tolist())}
        survivor_cards = cards_of(self._survivors)
        young = [replace(card, accent=self._child_colour) for card in cards_of(children)]
        young_ids = set(children.ids.tolist())
        field.action.display(None)
        field.show_champion(after, field.champion is not None)
        field.show_places(after, after.waves)
        field.fans.display(field.fans_of(after, after.waves) if self._fans else None, 0)
        self._sidebar.show_view(after)

        def draw(share: float) -> None:
            placed = math.ceil(len(young) * min(1, 1.4 * share))
            ranked = sorted(survivor_cards + young[:placed], key=lambda card: ranks[card.id])
            self._sidebar.show_cards(ranked + young[placed:])
            for layer in (field.fans, field.record):
                layer.setOpacity(min(1, 3 * share))

        if after.champion.fitness > self._before.champion.fitness:
            yield Clip(RANK, f"A new champion! It {outcome(after.champion.flight)}.", 3, draw)
        else:
            risen = len(young_ids & set(after.waves.ids[: len(survivor_cards)].tolist()))
            news = f"{risen} of {len(young)} children reach the top {len(survivor_cards)}"
            yield Clip(RANK, f"All are ranked again: {news}. No new champion.", 2.2, draw)

    def _flight(
        self,
        caption: str,
        waves: Waves,
        flights: Trace,
        survivor_cards: list[Card],
        accent: str | None,
    ) -> Clip:
        group = FlightGroup.of(waves, flights, self._field.scheme)
        bests, fitness = self._best_of(waves, flights), waves.fitness.tolist()
        first = int(waves.fitness.argmax())
        leader = bests.only(slice(first, first + 1))
        cards = [replace(card, accent=accent) for card in cards_of(waves)]
        seconds = seconds_for(group.length) + 0.6

        def score(row: int, step: float) -> str:
            if step >= bests.steps[row]:
                return short(fitness[row])
            return "…" if self._params.artillery else short(int(step))

        def draw(share: float) -> None:
            step = steps_after(share * seconds)
            self._field.action.display(partial(self._paint_flight, group, leader, waves, step))
            counting = [replace(card, caption=score(row, step)) for row, card in enumerate(cards)]
            self._sidebar.show_cards(survivor_cards + counting)

        return Clip(FLY, caption, seconds, draw)

    def _paint_flight(
        self, group: FlightGroup, leader: FlightGroup, waves: Waves, step: float, painter: QPainter
    ) -> None:
        scheme, pace = self._field.scheme, pace_at(step)
        group.paint_fans(painter, SHORTEST_FAN, FAN_OPACITY / 2, step)
        leader.paint_lines(painter, step, 0.3, 1)
        group.paint_comets(painter, step, pace, 2.2 if sum(group.steps > step) <= FEW else 1)
        shown = min(int(step), group.length)
        flying = np.count_nonzero(waves.flights["steps"] > shown)
        text = f"{counted(shown, 'step')} · {flying:,} of {waves.flights.size:,} still flying"
        if pace >= 2 * FIRST_PACE and flying:
            text += f" · clock ×{pace / FIRST_PACE:.0f}"
        paint_label(painter, FIELD.bottomLeft(), text, scheme.text, scheme)

    def _paint_aims(self, aims: FlightGroup, young: Waves, painter: QPainter) -> None:
        if self._params.selection:
            aims.paint_lines(painter, AIM_STEPS, 0.6, 1.5)
        for (x, y, *aim), family in zip(young.genes.tolist(), young.families.tolist(), strict=True):
            colour = self._field.scheme.family(family)
            paint_wedge(painter, QPointF(x, y), WEDGE_REACH, aim[0], aim[1], colour)

    def _growing(self, parents: Waves, share: float) -> Waves:
        """The children, part of the way from their parents' aims to their own."""
        children = self._preview.children
        genes = parents.genes.copy()
        turn = (children.genes[:, ANGLE] - genes[:, ANGLE] + math.pi) % math.tau - math.pi
        genes[:, ANGLE] += turn * share
        genes[:, SPREAD] += (children.genes[:, SPREAD] - genes[:, SPREAD]) * share
        return replace(children, genes=genes)

    def _unflown(self, waves: Waves) -> list[Card]:
        return [replace(card, caption="new", accent=self._child_colour) for card in cards_of(waves)]

    def _best_of(self, waves: Waves, flights: Trace) -> FlightGroup:
        group = FlightGroup.of(waves, flights, self._field.scheme)
        return group.only(slice(None, None, len(flights.flights) // len(waves)))

    def _inheritance(self) -> str:
        operators = self._preview.births["operator"]
        model = "that Orbiter" if self._params.selection else "any Orbiter"
        aim = f"A child starts from the same place, aimed along {model}."
        if REOPENED in operators:
            return f"{aim} Things have moved, so all fan out wide again."
        wider = np.count_nonzero(operators == WIDENED)
        return f"{aim} Fans: {len(operators) - wider} narrower, {wider or 'none'} wider."

    def _rule(self) -> str:
        best = "nearest shot at the target" if self._params.artillery else "longest flight"
        return f"A fan scores its {best}."
