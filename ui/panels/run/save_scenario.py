"""The Save as Scenario dialog."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QRadioButton,
    QTreeWidgetItem,
)

from sandbox import SandboxError
from sandbox.engine.origin import AnyOrigin, Briefing, EditGroup
from sandbox.engine.schedule import names_an_individual
from sandbox.kit.edits import SetParams
from sandbox.kit.params import Parameter, format_value, parameters
from sandbox.storage.scenario import SUFFIX
from sandbox.storage.scenario_draft import (
    ScenarioDraft,
    draft_from_origin,
    draft_from_state,
    scenario_from_draft,
    write_scenario,
)

from ...common import dialogs
from ...common.number_box import as_typed, numbers_are_valid, read_typed
from ...common.widgets import SPIN_LIMIT, STRETCH, button, column, label, row, show_text, spin, tip
from ..context import PanelContext
from ..widgets import ToolWindow, line, narrow, table

NEW_POPULATION = "This keeps the set-up, and each opening draws a new population."
UNTRACKED = "So these lines cannot be tracked: {}."
NO_LESSON = "This makes a scenario without the lesson, whose steps need its beginning."
STEP, EDIT = range(2)
CHECKED, UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class SaveScenario(ToolWindow):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, "Save as Scenario")
        self._drafts: tuple[ScenarioDraft, ScenarioDraft | None] | None = None
        self._added: list[EditGroup[Any]] = []
        self._listed: list[tuple[QTreeWidgetItem, EditGroup[Any]]] = []
        self.title, self.text = QLineEdit(maxLength=200), QPlainTextEdit(tabChangesFocus=True)
        self.text.setPlaceholderText("What to look for. It is shown above the world.")
        self.standing = QRadioButton("The world as it stands &now")
        self.beginning = QRadioButton()
        self.untracked = label(role="muted", wrap=True)
        self.timed = table("Timed edits", "Step", "Edit", stretch=EDIT)
        self.step, self.parameter = spin("Step of the edit", 0, SPIN_LIMIT, 1), narrow(QComboBox())
        self.value, self.add = QLineEdit(), button("Add", self._add)
        self.parameter.setAccessibleName("Parameter")
        self.value.setAccessibleName("Value")
        self.value.setFixedWidth(90)
        self.seeded, self.stops = QCheckBox(), QCheckBox("St&op at")
        self.seeded.setToolTip(tip("Otherwise each opening takes a new seed"))
        self.stop_at = spin("Step to stop at", 1, SPIN_LIMIT, 1)
        self.paused = QCheckBox("Open &paused")
        self.save = button("Save…", self._save)
        self.save.setDefault(True)

        change = label("set"), self.parameter, label("to"), self.value
        adding = row(label("At"), self.step, *change, self.add, stretch=3)
        form = QFormLayout()
        form.addRow("&Title", self.title)
        form.addRow("Te&xt", self.text)
        form.addRow("Start from", row(self.standing, self.beginning, STRETCH, spacing=16))
        form.addRow("", self.untracked)
        form.addRow("Timed &edits", self.timed)
        form.addRow("", adding)
        stopping = row(self.stops, self.stop_at)
        form.addRow("", row(self.seeded, stopping, self.paused, STRETCH, spacing=16))
        under = row(STRETCH, button("Cancel", self.close), self.save)
        self.setLayout(column(form, self.problem, under, margin=10))
        self.setModal(True)
        self.resize(660, 480)
        self.standing.toggled.connect(self._list)
        self.seeded.toggled.connect(self._allow_individuals)
        self.stops.toggled.connect(self.stop_at.setEnabled)
        self.parameter.currentIndexChanged.connect(self._show_current_value)

    @property
    def draft(self) -> ScenarioDraft:
        assert self._drafts is not None
        standing, beginning = self._drafts
        return beginning if beginning and self.beginning.isChecked() else standing

    def begin(self) -> None:
        self.session.pause()
        self.session.ask(
            lambda timeline: (draft_from_state(timeline), draft_from_origin(timeline)), self._fill
        )

    def origin(self) -> AnyOrigin:
        stop_at = self.stop_at.value() if self.stops.isChecked() else None
        title, text = self.title.text().strip(), self.text.toPlainText().strip()
        plots, start = self.session.origin.briefing.plots, self.draft.start
        briefing = Briefing(title, text, stop_at, self.paused.isChecked(), plots)
        timed = [group for item, group in self._listed if item.checkState(EDIT) == CHECKED]
        seed = start.seed if self.seeded.isChecked() else None
        return scenario_from_draft(self.session.world, start, timed, briefing, seed)

    def _fill(self, drafts: tuple[ScenarioDraft, ScenarioDraft | None]) -> None:
        world, briefing = self.session.world, self.session.origin.briefing
        self._drafts, self._added = drafts, []
        self.title.setText(briefing.title)
        self.text.setPlainText(briefing.text)
        whose = "The whole lesson from its" if briefing.handout else "This run's"
        self.beginning.setText(f"{whose} &beginning, with my edits")
        (self.beginning if briefing.handout else self.standing).setChecked(True)
        self.beginning.setEnabled(drafts[1] is not None)
        self.timed.headerItem().setText(STEP, world.step_name.capitalize())
        for box in (self.step, self.stop_at):
            box.setPrefix(f"{world.step_name} ")
        self.step.setValue(world.default_steps // 2)
        self.stop_at.setValue(min(briefing.stop_at or world.default_steps, SPIN_LIMIT))
        self.stops.setChecked(briefing.stop_at is not None)
        self.stop_at.setEnabled(briefing.stop_at is not None)
        self.paused.setChecked(briefing.paused)
        self.parameter.clear()
        for parameter in parameters(world.params).values():
            if not parameter.restart:
                self.parameter.addItem(parameter.title, parameter)
        self._list()
        self.show_window()
        self.title.setFocus()

    def _list(self) -> None:
        self.timed.clear()
        self._listed = []
        draft, in_lesson = self.draft, self.session.origin.briefing.handout
        self.seeded.setText(f"Always &seed {draft.start.seed}")
        self.seeded.setChecked(draft.is_seeded)
        notes = [NO_LESSON] * bool(in_lesson and not draft.start.briefing.handout)
        notes += [NEW_POPULATION] * (not draft.has_population)
        notes += [UNTRACKED.format(", ".join(draft.untracked))] * bool(draft.untracked)
        show_text(self.untracked, " ".join(notes))
        for edit_group in (*self.draft.timed, *self._added):
            self._append(edit_group)

    def _append(self, edit_group: EditGroup[Any]) -> None:
        item = line(f"{edit_group.step:,}", "", right=(STEP,))
        self._describe(item, edit_group)
        place = sum(each.step <= edit_group.step for _, each in self._listed)
        self._listed.insert(place, (item, edit_group))
        self.timed.insertTopLevelItem(place, item)

    def _describe(self, item: QTreeWidgetItem, edit_group: EditGroup[Any]) -> None:
        """Label a timed edit. Disable one that names an id, unless the run repeats exactly."""
        repeats = self.beginning.isChecked() and self.seeded.isChecked()
        is_safe = edit_group in self.draft.for_any_seed or not names_an_individual(edit_group)
        usable = repeats or is_safe
        why = "" if usable else " (left out, since it names an individual)"
        item.setText(EDIT, f"{edit_group}{why}")
        item.setCheckState(EDIT, CHECKED if usable else UNCHECKED)
        item.setDisabled(not usable)

    def _allow_individuals(self) -> None:
        for item, edit_group in self._listed:
            if names_an_individual(edit_group):
                self._describe(item, edit_group)

    def _show_current_value(self) -> None:
        if parameter := self.parameter.currentData():
            value = getattr(self.session.frame.params, parameter.name)
            self.value.setText(as_typed(format_value(value)))
            self.value.setToolTip(tip(parameter.allowed))

    def _add(self) -> None:
        if not self.step.commit():
            return
        parameter: Parameter = self.parameter.currentData()
        try:
            edit = SetParams({parameter.name: read_typed(parameter, self.value.text())})
        except SandboxError as error:
            self.show_problem(error)
            return
        self.show_problem("")
        self._added.append(EditGroup(self.step.value(), (edit,)))
        self._append(self._added[-1])

    def _save(self) -> None:
        if not numbers_are_valid(self):
            return
        try:
            origin = self.origin()
        except SandboxError as error:
            self.show_problem(f"The lesson needs something that is not ticked: {error}")
            return
        stem = origin.briefing.title or origin.world
        path = dialogs.choose_save(self, "Save as Scenario", stem, {"Scenario": SUFFIX})
        if path is None:
            return

        def saved(_: None) -> None:
            self.close()
            self.session.show_status(f"Saved {path.name}. Open it as you would any world.")

        self.session.background(lambda: write_scenario(origin, path), saved, self.show_problem)
