"""Where the nodes and arrows of a food web lie, in pixels."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainterPath, QPainterPathStroker, QPolygonF

from sandbox.kit.ecosystem.field_guide import Flow, Food, FoodWeb, SpeciesSummary

from ...plots.items import pen_of
from .common import LEAST_SHARE

MOST_IN_A_ROW, BAR_HEIGHT, FOOD_WIDTH, NAME_WIDTH, NAME_HEIGHT = 28, 16, 62, 84, 24
LOOP_LABEL = QSizeF(46, 28)
GAP = 4  # between the plants in the bar

Node = int | Food


class WebData(NamedTuple):
    species: list[SpeciesSummary]
    web: FoodWeb
    step_name: str

    def name(self, node: Node) -> str:
        return node.name if isinstance(node, Food) else self.species[node].name

    def colour(self, node: Node) -> str:
        return node.colour if isinstance(node, Food) else self.species[node].colour

    def level(self, node: Node) -> int:
        """A node's row: 0 for plants, 1 for plant eaters and carrion, and 2 for meat eaters."""
        return min(node.level if isinstance(node, Food) else self.species[node].level, 2)


def _weighted_mean(pairs: Sequence[tuple[float, float]]) -> float:
    return sum(value * weight for value, weight in pairs) / sum(weight for _, weight in pairs)


def _within(box: QRectF, x: float, width: float = 0) -> float:
    """Return the x nearest to this one from which an arrow so wide can leave the top of a box."""
    margin = min(width / 2 + GAP, box.width() / 2)
    return min(max(x, box.left() + margin), box.right() - margin)


class WebPicture:
    """The layout of a food web: a bar of plants at the foot, two rows of nodes, and arrows."""

    def __init__(self, data: WebData, area: QRectF) -> None:
        self.data, self.area = data, area
        self.boxes: dict[Node, QRectF] = {}
        self.names: dict[Node, QRectF] = {}
        intakes = data.web.intakes()
        flows = [
            each for each in data.web.flows if each.energy >= LEAST_SHARE * intakes[each.eater]
        ]
        energy: dict[Node, float] = defaultdict(float)
        for flow in flows:
            energy[flow.source] += flow.energy
            energy[flow.eater] += flow.energy
        ranked = sorted(energy, key=lambda node: -energy[node])
        foot, middle, top = (
            [node for node in ranked if data.level(node) == level][:MOST_IN_A_ROW]
            for level in range(3)
        )
        self.side = float(
            np.clip(min(area.height() // 5, area.width() // (len(middle) + 2) - 4), 20, 52)
        )
        self.bar = QRectF(area.left(), area.bottom() - BAR_HEIGHT, area.width(), BAR_HEIGHT)
        self._plants = sorted(foot, key=data.name)
        staples = self._staples(middle, flows)
        self._place_middle(middle, staples, 0.55 if top else 0)
        self._place_plants(staples)
        self._place_top(top, flows)

        self._flows = [f for f in flows if f.source in self.boxes and f.eater in self.boxes]
        per_energy = 0.7 * self.side / max((each.energy for each in self._flows), default=1)
        self.widths = {flow: max(flow.energy * per_energy, 1) for flow in self._flows}
        for flow in self._flows:
            if flow.source == flow.eater:  # a wider loop would be a blot, so its label must tell
                self.widths[flow] = min(self.widths[flow], self.side / 6)
        widest_first = sorted(self._flows, key=lambda each: -each.energy)
        self.arrows = {flow: self._arrow(flow) for flow in widest_first}
        self.loop_labels = dict(self._loop_labels())

    def _loop_labels(self) -> Iterator[tuple[int, QRectF]]:
        """Place a label to the left of each loop that has room for one."""
        for flow, arrow in self.arrows.items():
            if flow.source == flow.eater:
                loop, label = arrow.boundingRect(), QRectF(QPointF(), LOOP_LABEL)
                label.moveCenter(loop.center())
                label.moveRight(loop.left() - 2)
                taken = (*self.boxes.values(), *self.names.values())
                if label.left() >= self.area.left() and not any(map(label.intersects, taken)):
                    yield flow.eater, label

    def _staples(self, nodes: list[Node], flows: list[Flow]) -> dict[Node, float]:
        """Find where along the bar each of these feeds, as a mean of the plants' places in it.

        It is rounded to a quarter, so that species seldom change places during a run.
        """
        meals = defaultdict[Node, list[tuple[float, float]]](list)
        for flow in flows:
            if flow.eater in nodes and flow.source in self._plants:
                meals[flow.eater].append((self._plants.index(flow.source), flow.energy))
        return {node: round(4 * _weighted_mean(each)) / 4 for node, each in meals.items()}

    def _place_plants(self, staples: dict[Node, float]) -> None:
        """Divide the bar, so that each plant lies under the species that live mostly on it."""
        bar, left = self.bar, self.bar.left()
        for place, plant in enumerate(self._plants):
            later = len(self._plants) - place - 1
            ends = (self.names[node].right() for node, at in staples.items() if at <= place + 0.25)
            right = max([left + FOOD_WIDTH, *ends]) if later else bar.right()
            right = min(right, bar.right() - later * (FOOD_WIDTH + GAP))
            self.boxes[plant] = QRectF(left, bar.top(), right - left, bar.height())
            left = right + GAP

    def _place_middle(self, nodes: list[Node], staples: dict[Node, float], drop: float) -> None:
        """Lay out the middle row. `drop` is the share of the spare height that goes above it."""
        area, side = self.area, self.side
        top = area.top() + side + drop * (area.height() - BAR_HEIGHT - NAME_HEIGHT - 2 * side)
        foods = [node for node in nodes if isinstance(node, Food)]
        for place, food in enumerate(foods):
            self.boxes[food] = QRectF(area.left() + place * FOOD_WIDTH, top, FOOD_WIDTH - 4, side)
        species = sorted(node for node in nodes if isinstance(node, int))
        species.sort(key=lambda node: staples.get(node, 0))
        left = area.left() + max(len(foods), 1) * FOOD_WIDTH
        slot = (area.right() - left) / max(len(species), 1)
        for place, node in enumerate(species):
            self.boxes[node] = QRectF(left + (place + 0.5) * slot - side / 2, top, side, side)
            self.names[node] = QRectF(left + place * slot + 1, top + side, slot - 2, NAME_HEIGHT)

    def _place_top(self, nodes: list[Node], flows: list[Flow]) -> None:
        """Lay out the top row, with each eater as nearly over its food as its neighbours allow."""
        area, side = self.area, self.side

        def over_its_food(node: Node) -> float:
            meals = [each for each in flows if each.eater == node and each.source in self.boxes]
            places = [(self.boxes[each.source].center().x(), each.energy) for each in meals]
            return _weighted_mean(places) if meals else area.center().x()

        wishes = {node: over_its_food(node) - side / 2 for node in nodes}
        slot = min(area.width() / max(len(nodes), 1), side + NAME_WIDTH + 30)
        free = area.left() + min(FOOD_WIDTH, area.width() - slot * len(nodes))
        for place, node in enumerate(sorted(nodes, key=wishes.__getitem__)):
            left = min(max(wishes[node], free), area.right() - slot * (len(nodes) - place))
            self.boxes[node], free = QRectF(left, area.top(), side, side), left + slot
            middle = area.top() + side / 2
            self.names[node] = QRectF(left + side + 4, middle - 14, max(slot - side - 6, 0), 28)

    def _arrow(self, flow: Flow) -> QPainterPath:
        source, eater, width = self.boxes[flow.source], self.boxes[flow.eater], self.widths[flow]
        rise = self.data.level(flow.eater) - self.data.level(flow.source)
        start = QPointF(source.center().x(), source.top() if rise > 0 else self._foot(flow.source))
        end = QPointF(self._landing(flow), eater.top() if rise < 0 else self._foot(flow.eater))
        if flow.source in self._plants:
            x = end.x() if rise == 1 else self._gap_near(end.x())
            start.setX(_within(source, x, width))
        elif source is eater:  # a loop beside it
            start, end = (QPointF(eater.left(), eater.center().y() + dy) for dy in (-5, 5))
        # The way out of the source, and the way back from the arrow's point.
        out, back = QPointF(0, -1 if rise > 0 else 1), QPointF(0, -1 if rise < 0 else 1)
        if source is eater:
            out = back = QPointF(-1, 0)
        neck = end + back * (4 + 0.15 * width)
        pull = 0.55 * abs(start.y() - neck.y()) if rise else 0.4 * self.side
        line = QPainterPath(start)
        line.cubicTo(start + out * pull, neck + back * pull, neck)
        stroker = QPainterPathStroker(pen_of("black", width))
        stroker.setCurveThreshold(0.05)
        arrow, wing = stroker.createStroke(line), QPointF(back.y(), back.x()) * (width / 2 + 2.5)
        arrow.addPolygon(QPolygonF([neck - wing, end, neck + wing, neck - wing]))
        return arrow

    def _foot(self, node: Node) -> float:
        is_named_below = node in self.names and self.data.level(node) == 1
        return (self.names if is_named_below else self.boxes)[node].bottom()

    def _landing(self, flow: Flow) -> float:
        """The x at which an arrow ends. Arrows to one eater lie in the order of their sources."""
        middle = self.boxes[flow.eater].center().x()

        def place(each: Flow) -> float:
            source = self.boxes[each.source]
            return _within(source, middle) if each.source in self._plants else source.center().x()

        arriving = (f for f in self._flows if f.eater == flow.eater and f.source != f.eater)
        left = total = 0.0
        for each in sorted(arriving, key=place):
            left = total if each == flow else left
            total += self.widths[each] + 4
        offset = left + (self.widths[flow] + 4 - total) / 2
        return middle + offset * min(1.3 * self.side / max(total, 1), 1)

    def _gap_near(self, x: float) -> float:
        """Where an arrow can rise between the nodes of the middle row."""
        gaps = [box.right() + 3 for node, box in self.boxes.items() if self.data.level(node) == 1]
        return min(gaps, key=lambda gap: abs(gap - x), default=x)
