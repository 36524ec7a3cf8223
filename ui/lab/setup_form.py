"""The Experiment form: what to vary, over how many seeds, and the output folder."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QFormLayout, QLineEdit, QWidget

from sandbox import SandboxError
from sandbox.engine.origin import AnyOrigin
from sandbox.kit.params import Parameter, Params, Value, as_dict, parameters, typed
from sandbox.kit.world import AnyWorld
from sandbox.lab.folder_writer import new_folder
from sandbox.lab.plan import MAX_RUNS, USUAL_SEEDS, Plan, plan_sweep, values_of
from sandbox.util.files import path_of
from sandbox.util.threads import cores

from ..common.number_box import as_typed, numbers_are_valid, typed_list
from ..common.widgets import (
    SPIN_LIMIT,
    STRETCH,
    action,
    button,
    column,
    label,
    row,
    spin,
    tip,
    tool_button,
)

MAX_VARIED = 3
NO_FIELDS: Mapping[str, Parameter] = MappingProxyType({})
STARTS = (
    "The beginning: a new world for each seed, with the current parameters.\n"
    "This moment: the open world as it is now, with a different future for each seed."
)
UNTIL = (
    "Stop each run once a metric meets a test, such as {metric} >= 15. "
    "The results then say how many runs got there, and when."
)


@dataclass(frozen=True)
class SweepRequest:
    """What the form asks for, not yet checked."""

    from_here: bool
    vary: list[tuple[str, list[str]]]
    seeds: int
    steps: int
    jobs: int
    saves: bool
    out: Path
    until: str | None = None

    def plan(self, name: str, origin: AnyOrigin) -> Plan:
        """Check the request against the world that it starts from, and plan its runs."""
        return plan_sweep(
            {name: origin},
            self.vary,
            {},
            seeds=self.seeds,
            steps=self.steps,
            saves=self.saves,
            until=self.until,
        )


class SetupForm(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.varied: list[Varied] = []
        self._world: AnyWorld | None = None
        self._values: dict[str, Value] = {}
        self._fields = NO_FIELDS  # of the scenario's named edits
        self._offered = ""  # the folder that was last suggested
        self.start = QComboBox()
        self.start.addItems(["The beginning", "This moment"])
        self.start.setToolTip(tip(STARTS))
        self.seeds = spin("Seeds", 1, MAX_RUNS, USUAL_SEEDS)
        self.steps = spin("Steps", 1, SPIN_LIMIT, 1)
        self.until = QLineEdit(placeholderText="optional")
        self.until.setAccessibleName("Or until")
        self.jobs = spin("Runs at once", 1, cores(), max(1, cores() - 1))
        self.saves = QCheckBox("Save each run")
        self.saves.setToolTip(tip("Keep each run's whole world, and not only its last population."))
        self.folder = QLineEdit()
        self.folder.setAccessibleName("Folder")
        browse = action(self, "Choose a folder", self._browse, icon="folder-open-outline")
        self._more = button("Vary Another", self.add_varied, icon="plus")
        self._rows, self._steps_title = column(spacing=10), label()

        form = QFormLayout()
        form.addRow("Start from", self.start)
        form.addRow("Seeds", self.seeds)
        form.addRow(self._steps_title, self.steps)
        form.addRow("Or until", self.until)
        form.addRow("Processes", self.jobs)
        form.addRow("Folder", row(self.folder, tool_button(browse), spacing=2))
        form.addRow("", self.saves)
        parts = label("Vary", "heading"), self._rows, row(self._more, STRETCH)
        self.setLayout(column(*parts, label("Runs", "heading"), form, STRETCH, spacing=8))
        self.seeds.valueChanged.connect(self.changed)

    def show_world(
        self,
        world: AnyWorld,
        params: Params,
        steps: int,
        fields: Mapping[str, Parameter] = NO_FIELDS,
    ) -> None:
        """Follow the open world. The form is reset only where it has other things to offer."""
        is_new, has_other_edits = world is not self._world, fields != self._fields
        self._world, self._fields = world, fields
        self._values = as_dict(params) | {name: each.default for name, each in fields.items()}
        if is_new or has_other_edits:
            for each in list(self.varied):
                self._remove(each)
            self.add_varied()
        if is_new:
            self.until.clear()
            self.until.setToolTip(tip(UNTIL.format(metric=world.metrics[0].name)))
            self.steps.setValue(min(steps, SPIN_LIMIT))
            self.steps.setAccessibleName(title := f"{world.step_name.capitalize()}s")
            self._steps_title.setText(title)
            self.offer_folder()

    def offer_folder(self) -> bool:
        """Suggest a new folder, unless the user has chosen one. Return whether it did."""
        assert self._world
        if self.folder.text() not in ("", self._offered):
            return False
        self._offered = str(new_folder(self._world.name))
        self.folder.setText(self._offered)
        return True

    def add_varied(self) -> None:
        assert self._world
        known = [*self._fields.values(), *parameters(self._world.params).values()]
        taken = [each.parameter for each in self.varied]
        first = min(
            known, key=lambda each: (each in taken, each.restart, each.name in self._fields)
        )
        varied = Varied(known, first, self._values)
        varied.removed.connect(lambda: self._remove(varied))
        varied.values.textChanged.connect(self.changed)
        self.varied.append(varied)
        self._rows.addWidget(varied)
        self._count()

    @property
    def runs(self) -> int:
        return math.prod((each.count for each in self.varied), start=int(self.seeds.value()))

    def request(self) -> SweepRequest:
        if not self.folder.text().strip():
            raise SandboxError("name a folder for the results")
        if not numbers_are_valid(self):
            raise SandboxError("correct the number that is marked")
        return SweepRequest(
            self.start.currentIndex() == 1,
            [(each.parameter.name, each.listed) for each in self.varied],
            self.seeds.value(),
            self.steps.value(),
            self.jobs.value(),
            self.saves.isChecked(),
            path_of(self.folder.text().strip()),
            self.until.text().strip() or None,
        )

    def _remove(self, varied: "Varied") -> None:
        self.varied.remove(varied)
        varied.hide()
        varied.deleteLater()
        self._count()

    def _count(self) -> None:
        self._more.setText("Vary Another" if self.varied else "Vary a Parameter")
        self._more.setVisible(len(self.varied) < MAX_VARIED)
        self.changed.emit()

    def _browse(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "A Folder for the Results"):
            self.folder.setText(name)


class Varied(QWidget):
    """One parameter, and the values to try."""

    removed = Signal()

    def __init__(self, known: list[Parameter], first: Parameter, now: dict[str, Value]) -> None:
        super().__init__()
        self._known, self._now = known, now
        self.choice, self.values = QComboBox(), QLineEdit()
        self.choice.addItems([each.title for each in known])
        self.choice.setCurrentIndex(known.index(first))
        self.choice.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.choice.setAccessibleName("Parameter to vary")
        self.values.setAccessibleName("Values, with commas between")
        self.values.setToolTip(tip("Values with commas between, or a range as FIRST:LAST:STEP."))
        self._range = label("", "muted", wrap=True)
        remove = tool_button(action(self, "Do not vary this", self.removed.emit, icon="close"))
        top = row(self.choice, remove, spacing=2, stretch=0)
        self.setLayout(column(top, self.values, self._range, spacing=3))
        self.choice.currentIndexChanged.connect(self._suggest)
        self._suggest()

    @property
    def parameter(self) -> Parameter:
        return self._known[self.choice.currentIndex()]

    @property
    def listed(self) -> list[str]:
        return typed_list(self.parameter, self.values.text())

    @property
    def count(self) -> int:
        try:
            return len(values_of(self.parameter, self.listed)[0])
        except SandboxError:  # it is still being typed; Run says what is wrong with it
            return 1

    def _suggest(self) -> None:
        parameter = self.parameter
        values = _suggested(parameter, self._now[parameter.name])
        self.values.setText(", ".join(as_typed(typed(each)) for each in dict.fromkeys(values)))
        self._range.setText(f"{parameter.name}: {parameter.allowed}")
        self.choice.setToolTip(tip(parameter.help))


def _suggested(parameter: Parameter, now: Value) -> list[Value]:
    """Suggest values to try. The current value comes first, which makes it the control."""
    if parameter.kind is bool:
        return [now, not now]
    if not isinstance(now, int | float):
        return [now, *parameter.choices]
    others = (now / 2, now * 2) if now else (min(1, parameter.high / 10),)
    within = (min(max(each, parameter.low), parameter.high) for each in others)
    return [now, *(round(each) if parameter.kind is int else each for each in within)]
