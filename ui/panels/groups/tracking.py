"""The Track dialog: count a family, those in a place or the bearers of a rule, as a metric."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QCompleter, QFormLayout, QLineEdit, QMenu, QRadioButton

from sandbox.analysis.descent.families import INCOMPLETE, with_descendants
from sandbox.analysis.genomes.named_genome import NamedGenome, named_genome_of
from sandbox.engine.timeline import Timeline
from sandbox.kit.edits import Track, Untrack
from sandbox.kit.traits import HasTraits
from sandbox.records.groups import Box, Genotype, Region
from sandbox.records.tracking import MAX_NAME, group_name
from sandbox.util.text import tidy

from ...common.widgets import STRETCH, button, column, label, literal, row, tip
from ..context import PanelContext
from ..widgets import ToolWindow, narrow

ABOUT = "From now on the count is a metric: shown under My creatures, exported, and kept in a save."
MAX_PARTS = 300


class TrackingDialog(ToolWindow):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, "Track")
        self._founder: NamedGenome | None = None
        self._taken: frozenset[str] = frozenset()
        self.of_rule, self.of_line = QRadioButton("Those with a &rule or gene"), QRadioButton()
        self.of_place = QRadioButton()
        self._place: Region | Box | None = None
        self.rule, self.name = narrow(QComboBox(editable=True)), QLineEdit(maxLength=MAX_NAME)
        self.rule.setAccessibleName("Rule")
        self.rule.setToolTip(
            tip("A rule, a comparison such as speed > 120, or a genotype such as tail = Tt")
        )
        self.rule.setCompleter(QCompleter(self))  # empty, so that typing is not completed
        self.go = button("Track", self._track)
        self.go.setDefault(True)
        form = QFormLayout()
        form.addRow(self.of_line)
        form.addRow(self.of_place)
        form.addRow(self.of_rule, self.rule)
        form.addRow("The metric's &name", self.name)
        under = row(STRETCH, button("Cancel", self.close), self.go)
        about = label(ABOUT, "muted", wrap=True)
        self.setLayout(column(about, form, self.problem, STRETCH, under, margin=10))
        self.resize(500, 220)
        for choice in (self.of_rule, self.of_place):
            choice.toggled.connect(self._suggest_name)
        self.rule.editTextChanged.connect(self._suggest_name)

        self.menu = QMenu("S&top Tracking", context.window)
        self.menu.aboutToShow.connect(self._list_tracks)

    def begin(self) -> None:
        id = self.session.selection.id

        def look(timeline: Timeline) -> tuple[NamedGenome | None, bool, frozenset[str]]:
            is_alive = (id or 0) in timeline.simulation.living()
            return named_genome_of(timeline, id), is_alive, timeline.simulation.names_taken

        self.session.ask(look, lambda found: self._fill(*found))

    def _fill(self, named_genome: NamedGenome | None, alive: bool, taken: frozenset[str]) -> None:
        form = self.session.world.genome
        self._founder, self._taken = named_genome if alive else None, taken
        name = literal(self._founder.name) if self._founder else "A selected individual"
        self.of_line.setText(f"{name} and its &descendants")
        self.of_line.setEnabled(self._founder is not None)
        group = self.session.selection.group
        self._place = group if isinstance(group, Region | Box) else None
        where = literal(self._place.title) if self._place else "a selected island or box"
        self.of_place.setText(f"Whoever is in this &place: {where}")
        self.of_place.setEnabled(self._place is not None)
        self.of_place.setVisible(isinstance(self.session.world, HasTraits))
        choice = self.of_line if self._founder else self.of_rule
        (self.of_place if self._place else choice).setChecked(True)
        self.rule.clear()
        self.name.setModified(False)
        if named_genome:
            parts = dict.fromkeys(form.parts(form.parse(named_genome.genome)))
            self.rule.addItems(list(parts)[:MAX_PARTS])
        if isinstance(group, Genotype):
            self.of_rule.setChecked(True)
            self.rule.setEditText(group.title)
        self._suggest_name()
        self.show_window()

    def _suggest_name(self) -> None:
        self.rule.setEnabled(self.of_rule.isChecked())
        if self.name.isModified():
            return
        if self.of_line.isChecked() and self._founder:
            self.name.setText(group_name(f"Family of {self._founder.name}", self._taken))
        elif self.of_place.isChecked() and self._place:
            self.name.setText(group_name(self._place.title, self._taken))
        else:
            self.name.setText(group_name(self.rule.currentText(), self._taken))

    def _track(self) -> None:
        name = tidy(self.name.text())
        if self.of_line.isChecked() and self._founder:
            track = Track(name, individual=self._founder.id)
        elif self.of_place.isChecked() and self._place:
            track = self._place.tracked_as(name)
        else:
            track = Track(name, rule=self.rule.currentText())
        # Replaying a reopened save could hold the window's run up for minutes.
        find = partial(with_descendants, track=track, may_replay=False)
        self.session.ask(find, lambda found: self._make(*found), self.show_problem)

    def _make(self, track: Track, is_complete: bool) -> None:
        def made(_: object) -> None:
            self.close()
            if not is_complete:
                self.session.show_status(INCOMPLETE)

        self.session.edit(track, then=made, failed=self.show_problem)

    def _list_tracks(self) -> None:
        session = self.session
        self.menu.clear()
        for name in session.frame.tracked:
            self.menu.addAction(literal(name), partial(self._untrack, name))
        if self.menu.isEmpty():
            self.menu.addAction("Nothing is tracked").setEnabled(False)

    def _untrack(self, name: str, *_: object) -> None:
        self.session.edit(Untrack(name))
