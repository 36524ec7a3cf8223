"""The Story page: the events that matter. Click one to go to it, and to see its evidence."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QComboBox, QStackedLayout, QTreeWidgetItem, QWidget

from sandbox.analysis.events.pause_rules import event_kinds_of
from sandbox.analysis.events.story import StoryEntry, StoryReader, next_that_matters, story_table
from sandbox.engine.run_log import EDIT
from sandbox.engine.timeline import StepResult, Timeline
from sandbox.kit.report import Event

from ...common import theme
from ...common.widgets import STRETCH, action, column, holding, row, tip
from ...plots.figure import Figure, run_title
from ...plots.sheet import SheetRow, sheet
from ...session.live_query import LiveQuery
from ...view.scene import WorldScene
from ..context import PanelContext
from ..widgets import command_button, hint, line, narrow, on_return, sentence, table, wrap_column
from .evidence import EvidencePane
from .pause_rules import PauseRulesDialog
from .timeline import TimelineSlider

PAGE = "Story"
EMPTY = "Nothing of this kind has happened yet. Try Run Until Something Happens."
MAJOR, ALL = "What matters", "Everything"
STEP, TEXT = range(2)
MAX_PICTURED = 100
NEVER = 2**53  # a step that no run reaches


class Story(QWidget):
    def __init__(
        self, context: PanelContext, pausing: PauseRulesDialog, slider: TimelineSlider | None
    ) -> None:
        """Without a `slider` it is the story of a compared future, which only lists events."""
        super().__init__()
        self._context, self._session = context, context.session
        self._pausing, self._slider = pausing, slider
        self._reader, self._entries = StoryReader(), list[StoryEntry]()
        self._waiting = False  # for something to happen
        self.listed: list[StoryEntry] = []  # the earliest first
        self.rows = table("Story", "Step", "What happened", stretch=TEXT)
        self.rows.setHeaderHidden(True)
        wrap_column(self.rows, TEXT)
        self.kind = narrow(QComboBox())
        self.kind.setAccessibleName("Events to list")
        self._make_actions()
        self._rules = command_button(self.rules)
        self._pages = QStackedLayout()
        self._pages.addWidget(hint(EMPTY))
        self._pages.addWidget(self.rows)
        buttons = command_button(self.until), command_button(self.onward), self._rules
        self._side = side = holding(column(self.kind, *buttons, STRETCH, margin=4, spacing=3))
        self.evidence = EvidencePane()
        self.setLayout(layout := row(self._pages, self.evidence, side, spacing=2))
        for at in range(2):
            layout.setStretch(at, 1)
        side.setFixedWidth(max(side.sizeHint().width(), 190))

        # The timeline shows its marks whichever page is open.
        self._live_query = LiveQuery(
            self._session, slider or self.kind, self._read, self._show, every=1
        )
        self._session.listen(self._listen)
        self._session.pace_changed.connect(self._stop_waiting)
        self._session.frame_changed.connect(
            lambda frame: self.onward.setEnabled(frame.step < frame.last)
        )
        self.kind.activated.connect(self._list)
        self.rows.itemClicked.connect(self._go_to_item)
        on_return(self.rows, lambda: self._go_to_item(self.rows.currentItem()))
        self.evidence.closed.connect(lambda: self._explain(None))
        self.evidence.beginning_chosen.connect(context.go_to_beginning)
        if slider:
            slider.mark_chosen.connect(self.go)
        for each in () if slider else buttons:
            each.hide()
        pausing.changed.connect(self._count_rules)

    def show_scene(self, scene: WorldScene) -> None:
        self.onward.setText(f"Go to the &Latest {self._session.world.step_name.capitalize()}")
        self.kind.clear()
        for kind in (MAJOR, ALL, *event_kinds_of(self._session.world), EDIT):
            self.kind.addItem(sentence(kind), kind)
        self._reader = StoryReader()
        self._show([])
        self._live_query.again()

    def showEvent(self, event: QShowEvent) -> None:
        if not self.rows.selectedItems():
            QTimer.singleShot(0, self, self.rows.scrollToBottom)  # once the rows are laid out

    def go(self, event: Event) -> None:
        self._explain(event if event.evidence or event.began else None)
        self._context.go_to(event.step, event.individual, event.at, event.text)

    def ask_figure(self, then: Callable[[Figure], object]) -> None:
        world = self._session.world
        title = run_title(world, self._session.frame.seed, PAGE)

        def draw(entries: list[StoryEntry]) -> None:
            told = [each for each in entries if self._is_listed(each) and not each.ahead]
            rows = [SheetRow(self._when(each.event), each.event.text) for each in told]
            if left_out := len(rows[:-MAX_PICTURED]):
                rows[:left_out] = [SheetRow("", f"{left_out:,} earlier events are in the table.")]
            then(Figure(title, sheet(title, rows), partial(story_table, told)))

        self._session.ask(self._read, draw)

    def _explain(self, event: Event | None) -> None:
        self.evidence.show_event(event)
        self._side.setVisible(bool(self._slider) or event is None)  # a compared page is narrow

    def _make_actions(self) -> None:
        self.until = action(
            self,
            "Run &Until Something Happens",
            self._run_until,
            help="Run at full speed, and stop at the next event that matters",
            key="Ctrl+U",
        )
        self.rules = action(
            self,
            "&Pause Rules…",
            self._pausing.begin,
            help="Pause at a kind of event, when a metric passes a value, or when a rule appears",
        )
        self.onward = action(
            self,
            "Go to the &Latest Step",
            lambda: self._session.seek(self._session.frame.last),
            help="Return to the furthest step that this run has reached",
        )

    def _run_until(self) -> None:
        if ahead := [each.event for each in self._entries if each.ahead and each.is_important]:
            self.go(ahead[0])
            return
        self._waiting = True
        self._session.play(until=NEVER)
        self._stop_waiting()  # if the run has ended

    def _stop_waiting(self) -> None:
        self._waiting &= self._session.playing

    def _listen(self, timeline: Timeline, step_result: StepResult) -> Event | None:
        return next_that_matters(timeline, step_result) if self._waiting else None

    def _read(self, timeline: Timeline) -> list[StoryEntry]:
        return self._reader.read(timeline)

    def _count_rules(self) -> None:
        count = len(self._pausing.pause_rules.set)
        self._rules.setText(f"Pause Rules ({count})…" if count else "Pause Rules…")

    def _show(self, entries: list[StoryEntry]) -> None:
        self._entries = entries
        if self.evidence.shown and self.evidence.shown not in (each.event for each in entries):
            self._explain(None)
        if self._slider:
            self._slider.show_marks([each.event for each in entries if each.major])
        self._list()

    def _is_listed(self, entry: StoryEntry) -> bool:
        kind = self.kind.currentData()
        return entry.is_important if kind == MAJOR else kind in (ALL, entry.event.kind)

    def _list(self) -> None:
        old, self.listed = self.listed, [each for each in self._entries if self._is_listed(each)]
        self._pages.setCurrentIndex(1 if self.listed else 0)
        bar = self.rows.verticalScrollBar()
        is_at_end = bar.value() == bar.maximum() and not self.evidence.shown
        for at in range(len(old) - 1, len(self.listed) - 1, -1):
            self.rows.takeTopLevelItem(at)
        self.rows.addTopLevelItems([line("", "", right=(STEP,)) for _ in self.listed[len(old) :]])
        for at, entry in enumerate(self.listed):
            if old[at : at + 1] != [entry] and (item := self.rows.topLevelItem(at)):
                self._fill(item, entry)
        if is_at_end and len(self.listed) > len(old):
            self.rows.scrollToBottom()

    def _fill(self, item: QTreeWidgetItem, entry: StoryEntry) -> None:
        colours, font, event = theme.current(), self.font(), entry.event
        font.setBold(entry.major and entry.weight >= 0.75 and not entry.ahead)
        font.setItalic(entry.ahead)
        item.setText(STEP, self._when(event))
        item.setText(TEXT, event.text)
        item.setFont(TEXT, font)
        item.setForeground(STEP, QColor(colours.muted))
        faint = entry.ahead or not entry.is_important
        item.setForeground(TEXT, QColor(colours.muted if faint else colours.text))
        item.setToolTip(TEXT, tip(f"Still to come: {event.text}" if entry.ahead else event.text))

    def _when(self, event: Event) -> str:
        return f"{self._session.world.step_name.capitalize()} {event.step:,}"

    def _go_to_item(self, item: QTreeWidgetItem | None) -> None:
        if item is not None:
            self.go(self.listed[self.rows.indexOfTopLevelItem(item)].event)
