"""The Pause Rules dialog."""

from typing import Annotated

import msgspec
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QListWidget

from sandbox.analysis.events.pause_rules import (
    OnEvent,
    OnMetric,
    OnRule,
    PauseRule,
    PauseRules,
    SavedPauseRule,
    event_kinds_of,
    load_pause_rule,
)
from sandbox.engine.timeline import Timeline
from sandbox.kit.world import AnyWorld

from ...common.metric_list import list_metrics
from ...common.number_box import NumberBox, number_field
from ...common.widgets import STRETCH, button, column, label, row
from ...session.frame import Frame
from ...session.window_state import Saved
from ...view.scene import WorldScene
from ..context import PanelContext
from ..widgets import ToolWindow, narrow

MAX_RULES = 20


class PauseRulesDialog(ToolWindow):
    """A dialog to add and remove pause rules. They last until another kind of world opens."""

    changed = Signal()

    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, "Pause Rules")
        self.pause_rules = PauseRules()
        self._world: AnyWorld | None = None
        self._revision = -1
        self.list = QListWidget()
        self.kind, self.measure, self.way = narrow(QComboBox()), narrow(QComboBox()), QComboBox()
        self.way.addItems(["rises to", "falls to"])
        self.value = NumberBox(number_field("the value", -1e12, 1e12), 0.0)
        self.value.refused.connect(self.show_problem)
        self.value.setFixedWidth(110)
        self.rule = QLineEdit()
        self.remove = button("&Remove", self._remove)
        self.add_event = button("Add", lambda: self._add(OnEvent(self.kind.currentText())))
        self.add_metric = button("Add", self._add_metric)
        self.add_rule = button("Add", self._add_rule)
        for widget, name in (
            (self.list, "Pause rules"),
            (self.kind, "Kind of event"),
            (self.measure, "Metric"),
            (self.way, "Direction"),
            (self.value, "Value"),
            (self.rule, "Rule"),
        ):
            widget.setAccessibleName(name)
        grid = QGridLayout()
        kinds = (
            ("At an event", row(self.kind), self.add_event),
            ("When a metric", row(self.measure, self.way, self.value), self.add_metric),
            ("When this appears", row(self.rule), self.add_rule),
        )
        for place, (words, middle, add) in enumerate(kinds):
            grid.addWidget(label(words), place, 0)
            grid.addLayout(middle, place, 1)
            grid.addWidget(add, place, 2)
        grid.setColumnStretch(1, 1)
        about = label("The run stops at the exact step, at any speed.", "muted")
        under = row(about, STRETCH, self.remove, button("Close", self.close))
        self.setLayout(column(grid, self.problem, self.list, under, margin=10))
        self.resize(600, 300)

        self.rule.returnPressed.connect(self._add_rule)
        self.list.currentRowChanged.connect(lambda place: self.remove.setEnabled(place >= 0))
        self.session.listen(self.pause_rules.listen)
        self.session.frame_changed.connect(self._reprime)

    def begin(self) -> None:
        world = self.session.world
        self.kind.clear()
        self.kind.addItems(event_kinds_of(world))
        list_metrics(self.measure, self.session.frame.described)
        self.rule.setPlaceholderText("A rule, or a part of a genome")
        self._list()
        self.show_window()

    def saved(self) -> list[Saved]:
        def rules() -> list[SavedPauseRule]:
            return [pause_rule.saved for pause_rule in self.pause_rules.set]

        shape = Annotated[list[SavedPauseRule], msgspec.Meta(max_length=MAX_RULES)]
        return [Saved("pause_rules", shape, rules, self._load, is_work=True)]

    def _load(self, rules: list[SavedPauseRule]) -> None:
        self.pause_rules.set = tuple(load_pause_rule(rule, self.session.world) for rule in rules)
        self.session.ask(self.pause_rules.prime)
        self._list()

    def show_scene(self, _: WorldScene) -> None:
        if self.session.world is not self._world:
            self._world, self.pause_rules.set = self.session.world, ()
            self._list()
        self._revision = -1

    def _reprime(self, frame: Frame) -> None:
        if frame.revision != self._revision:
            self._revision = frame.revision
            self.session.ask(self.pause_rules.prime)

    def _add_metric(self) -> None:
        rising = self.way.currentIndex() == 0
        if self.value.commit():
            self._add(OnMetric(self.measure.currentData(), self.value.value(), rising))

    def _add_rule(self) -> None:
        self._add(OnRule(self.rule.text()))

    def _add(self, pause_rule: PauseRule) -> None:
        def add_to_run(timeline: Timeline) -> None:
            pause_rule.prime(timeline)
            if str(pause_rule) not in map(str, self.pause_rules.set):
                self.pause_rules.set += (pause_rule,)

        def added(_: None) -> None:
            self._list()
            if isinstance(pause_rule, OnRule) and pause_rule.tally.members:
                self.show_problem(
                    "Some have it already. The run will pause if it is lost and returns."
                )

        self.show_problem("")
        if len(self.pause_rules.set) < MAX_RULES:
            self.session.ask(add_to_run, added, self.show_problem)
        else:
            self.show_problem(f"there can be at most {MAX_RULES} pause rules")

    def _remove(self) -> None:
        place, pause_rules = self.list.currentRow(), self.pause_rules.set
        self.pause_rules.set = pause_rules[:place] + pause_rules[place + 1 :]
        self._list()

    def _list(self) -> None:
        self.list.clear()
        self.list.addItems([f"Pause {pause_rule}" for pause_rule in self.pause_rules.set])
        self.remove.setEnabled(False)
        self.changed.emit()
