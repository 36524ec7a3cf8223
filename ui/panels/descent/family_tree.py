"""The Family tree page."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPen, QResizeEvent

from sandbox.analysis.descent.family_tree import Branch, Tree, tree_of
from sandbox.analysis.genomes.named_genome import noun_of
from sandbox.engine.timeline import Timeline
from sandbox.kit.world import AnyWorld

from ...plots.chart import Chart, Table
from ...plots.figure import Figure, figure_of, run_title
from ...plots.items import pen_of
from ...plots.legend import LegendEntry
from ...session.live_query import LiveQuery
from ...view.scene import WorldScene
from ..context import PanelContext, colour_of

ROW_PIXELS = 3
MIN_ROWS, FILE_ROWS = 20, 130

Segment = tuple[float, float, float, float]  # a step and a row, at each end


class FamilyTreeChart(Chart):
    def __init__(self, for_file: bool = False) -> None:
        super().__init__(for_file)
        self.tree = Tree({}, 0, 0, 0)
        self.view.box.setMouseEnabled(x=True, y=True)
        self.view.y_axis.setTicks([])
        self.legend.setVisible(for_file)

    def show_tree(self, world: AnyWorld, tree: Tree, selection: int | None) -> None:
        self._world, self.tree, self._selection = world, tree, selection
        self.show_message("" if tree.branches else "Nothing is alive. Rewind, or release a genome.")
        self.draw()

    def draw(self) -> None:
        tree, view = self.tree, self.view
        if not tree.branches:
            view.begin("", "")
            return
        shown = f"{tree.rows:,} of {tree.living:,}" if tree.rows < tree.living else "The"
        step_title = self._world.step_name.capitalize() if self.for_file else ""
        view.begin(step_title, f"{shown} living, by first parent")
        if not self.zoomed:
            first = tree.first_fork()
            span = max(tree.step - first, 10)
            view.set_ranges((first - span / 30, first + span * 1.01), (-1, tree.rows))
        by_label = defaultdict[str, list[Branch]](list)
        for branch in tree.branches.values():
            by_label[branch.label].append(branch)
        entries = []
        for label, branches in by_label.items():
            colour = colour_of(self._world, label)
            self._add_segments(
                [s for each in branches for s in self._segments(each)], pen_of(colour)
            )
            rows = [each.row for each in branches if each.has_row]
            view.add_dots([tree.step] * len(rows), rows, colour, size=4)
            entries += [LegendEntry(label.capitalize(), pen_of(colour, 3))] if label else []
        self.legend.show_entries(entries)
        line = tree.line_of(self._selection)
        selected = [s for each in line for s in self._segments(each, each is line[0])]
        self._add_segments(selected, pen_of(view.colours.text, 2.5))

    def table(self) -> Table:
        rows = [
            (b.id, b.above or "", b.born, b.alive, b.label) for b in self.tree.branches.values()
        ]
        columns = np.array(rows, object).reshape(-1, 5).T
        return dict(zip(("id", "ancestor", "born", "alive", "kind"), columns, strict=True))

    def describe(self, at: QPointF) -> str:
        if (branch := self.branch_at(at)) is None:
            return ""
        born = f"born at {self._world.step_name} {branch.born:,}"
        role = "Alive" if branch.alive else "A common ancestor" if branch.above else "A founder"
        return f"{(branch.label or noun_of(self._world)).capitalize()} {branch.id}\n{role}, {born}"

    def branch_at(self, at: QPointF) -> Branch | None:
        branches = list(self.tree.branches.values())
        begin, rows, end, _ = np.reshape([self._segments(b)[-1] for b in branches], (-1, 4)).T
        index = self.view.nearest(np.clip(at.x(), begin, end), rows, at)
        return None if index is None else branches[index]

    def _segments(self, branch: Branch, to_now: bool = True) -> list[Segment]:
        """A branch's lines: from its ancestor's birth to its own, then to now if it has a row."""
        above = branch if branch.above is None else self.tree.branches[branch.above]
        end = self.tree.step if branch.has_row and to_now else branch.born
        return [
            (above.born, above.row, above.born, branch.row),
            (above.born, branch.row, end, branch.row),
        ]

    def _add_segments(self, segments: list[Segment], pen: QPen) -> None:
        x, y = np.reshape(segments, (-1, 2)).T
        x = np.maximum(x, self.view.viewRange()[0][0]) if self.for_file else x
        self.view.add_line(x, y, pen, connect="pairs")


class FamilyTree(FamilyTreeChart):
    """The tree of the open run. A click selects an individual."""

    def __init__(self, context: PanelContext) -> None:
        super().__init__()
        self._context, self._session = context, context.session
        self._max_rows = MIN_ROWS
        self._live_query = LiveQuery(self._session, self, self._query, self._show, every=1)
        self._session.selection.changed.connect(self._live_query.again)

    def show_scene(self, scene: WorldScene) -> None:
        self.zoomed = False
        self.show_tree(self._session.world, Tree({}, 0, 0, 0), None)
        self.show_message("")
        self._live_query.again()

    def ask_figure(self, then: Callable[[Figure], object]) -> None:
        session = self._session

        def draw(tree: Tree) -> None:
            chart = FamilyTreeChart(for_file=True)
            chart.show_tree(session.world, tree, session.selection.id)
            then(figure_of(run_title(session.world, session.frame.seed, "Family tree"), [chart]))

        session.ask(lambda timeline: tree_of(timeline, session.selection.id, FILE_ROWS), draw)

    def choose(self, at: QPointF) -> None:
        if branch := self.branch_at(at):
            self._context.show_individual(branch.id)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._max_rows = max(MIN_ROWS, self.height() // ROW_PIXELS)
        self._live_query.again()

    def _query(self, timeline: Timeline) -> Tree:
        return tree_of(timeline, self._session.selection.id, self._max_rows)

    def _show(self, tree: Tree) -> None:
        self.show_tree(self._session.world, tree, self._session.selection.id)
