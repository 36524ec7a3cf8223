"""The editor's panel: its pages, the list of steps, and the line that tells of mistakes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QFrame,
    QListWidget,
    QMenu,
    QPushButton,
    QSizePolicy,
    QTabBar,
    QWidget,
)

from sandbox.engine.lesson import MAX_STEPS
from sandbox.storage.drafts.draft import Draft
from sandbox.storage.drafts.mistakes import Mistake, mistakes_of
from sandbox.storage.drafts.templates import TEMPLATES, new_step

from ...common.focus import tab_in_reading_order, tab_stops
from ...common.widgets import (
    STRETCH,
    action,
    button,
    column,
    holding,
    label,
    make_clear,
    row,
    scrolling,
    set_role,
    show_text,
    tool_button,
)
from ...panels.widgets import sentence
from .form import Form
from .pages import PupilsPage, VariantsPage, WorldPage
from .step_page import StepPage, Views

WIDTH_LETTERS, WIDEST = 54, 600
WORLD, VARIANTS, STEPS, PUPILS = range(4)
CHECK_MILLISECONDS = 300
MOST_UNDOS = 50
LISTED_STEPS = 6  # that show at once
NO_STEPS = (
    "A lesson shows its steps one at a time. The usual ones are a prediction, a run, a question "
    "about it, the control, and an explanation.\n\nWith no steps, it is saved as a scenario."
)


class EditorPanel(QFrame):
    changed = Signal(bool)  # the draft has; with True, so has its world
    trying = Signal()
    saving = Signal()
    closing = Signal()

    draft: Draft

    def __init__(self, views: Views, commands: Sequence[QAction]) -> None:
        """`commands` are for the World page to offer."""
        super().__init__()
        self._views, self._commands = views, commands
        self._undos: list[tuple[Draft, int]] = []
        self._untyped: tuple[Draft, int] | None = (
            None  # as this page found it, until a key is typed
        )
        self.mistakes: list[Mistake] = []
        self.tabs = QTabBar(drawBase=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("Pages of the lesson editor")
        for title in ("World", "Variants", "Steps", "Pupils"):
            self.tabs.addTab(title)
        self._scroll = scrolling(QWidget())
        self.problem, self.go_there = (
            label(role="bad", wrap=True),
            button("Show Me", self.show_mistake),
        )
        self.undo = action(
            self, "Undo", self._undo, help="Undo the editor's last change", icon="undo"
        )
        close = action(self, "Close the Editor", self.closing.emit, icon="close")
        self.try_it = button("Try It as a Pupil", self.trying.emit, icon="school-outline")
        self.save = button("Save…", self.saving.emit)
        set_role(self.save, "main")
        top = row(label("Lesson editor", "title"), STRETCH, *map(tool_button, (self.undo, close)))
        self._step_tools = self._make_step_tools()
        trouble = row(self.problem, self.go_there, stretch=0)
        foot = row(self.try_it, STRETCH, self.save)
        self.setLayout(
            column(top, self.tabs, self._step_tools, self._scroll, trouble, foot, margin=10)
        )
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        self.setAccessibleName("Lesson editor")
        set_role(self, "card")
        tab_in_reading_order(self)
        self._checking = QTimer(self, singleShot=True, interval=CHECK_MILLISECONDS)
        self._checking.timeout.connect(self.check)
        self.tabs.currentChanged.connect(self._turn)
        self.steps.currentRowChanged.connect(self._turn)

    def begin(self, draft: Draft) -> None:
        self.draft, self._undos = draft, []
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(STEPS if draft.steps else WORLD)
        self._list_steps(0)
        self._turn()

    @property
    def form(self) -> QWidget:
        """The fields of the open page."""
        form = self._scroll.widget()
        assert form
        return form

    # What the forms call

    def typed(self, *, in_world: bool = False) -> None:
        if self._untyped:
            self._remember(self._untyped)
        self._checking.start()
        self.changed.emit(in_world)

    def change(self, do: Callable[[], object], *, in_world: bool = False) -> None:
        self._remember((self.draft.copy(), self.steps.currentRow()))
        do()
        self.changed.emit(in_world)
        self.refresh()

    def show_problem(self, problem: Exception | str) -> None:
        """Tell of something that went wrong, until the next change."""
        self._checking.stop()
        with self._keeping_place():
            show_text(self.problem, sentence(str(problem)))
            self.go_there.hide()

    # Mistakes

    def check(self) -> bool:
        """Look for mistakes, tell of the nearest, and return whether there are none."""
        self.tell(mistakes_of(self.draft))
        return not self.mistakes

    def tell(self, mistakes: list[Mistake]) -> None:
        self._checking.stop()
        self.mistakes = mistakes
        here = [each for each in mistakes if self._is_open(each)]
        with self._keeping_place():
            show_text(self.problem, str([*here, *mistakes, ""][0]))
            self.go_there.setVisible(bool(mistakes) and not here)
        self._list_steps(self.steps.currentRow())

    def show_mistake(self) -> None:
        """Turn to the first mistake."""
        mistakes = self.mistakes
        if mistakes[0].part == "step":
            self.steps.setCurrentRow(mistakes[0].place)
        self.tabs.setCurrentIndex(_page_of(mistakes[0]))
        self.tell(mistakes)
        self._focus(tab_stops(self.form)[:1])

    def _is_open(self, mistake: Mistake) -> bool:
        is_other_step = mistake.part == "step" and mistake.place != self.steps.currentRow()
        return _page_of(mistake) == self.tabs.currentIndex() and not is_other_step

    # Pages

    def refresh(self) -> None:
        """Make the open page again. A button passes the focus to any field that it has added."""
        before = [each.accessibleName() for each in tab_stops(self.form)]
        focused = self.window().focusWidget()
        name = focused.accessibleName() if focused and self.form.isAncestorOf(focused) else None
        with self._keeping_place():
            self._turn()
        if name is not None:
            stops = tab_stops(self.form)
            same = [each for each in stops if each.accessibleName() == name]
            fields = (each for each in stops if not isinstance(each, QAbstractButton))
            new = [each for each in fields if each.accessibleName() not in before]
            near = stops[: before.index(name) + 1][-1:] if name in before else []
            self._focus([*(new if isinstance(focused, QPushButton) else []), *same, *near])

    @contextmanager
    def _keeping_place(self) -> Iterator[None]:
        """Keep the page scrolled as it is. Its end stays in sight, though a mistake takes room."""
        bar = self._scroll.verticalScrollBar()
        place, is_at_end = bar.value(), 0 < bar.maximum() == bar.value()
        yield
        if is_at_end and (layout := self.layout()):
            layout.activate()
        bar.setValue(bar.maximum() if is_at_end else place)

    def _focus(self, candidates: Sequence[QWidget]) -> None:
        for widget in candidates[:1]:
            widget.setFocus(Qt.FocusReason.TabFocusReason)
            QTimer.singleShot(0, widget, partial(self._scroll.ensureWidgetVisible, widget))

    def _turn(self) -> None:
        page, old = self.tabs.currentIndex(), self._scroll.widget()
        if old and old.isAncestorOf(self.window().focusWidget()):
            self.tabs.setFocus()  # or Qt would pass the focus on, perhaps out of the editor
        self._list_steps(self.steps.currentRow())
        if old := self._scroll.takeWidget():  # one of its fields may be calling this
            old.deleteLater()
        self._step_tools.setVisible(page == STEPS)
        self._scroll.setWidget(self._make_page(page))
        make_clear(self._scroll)
        self.form.show()
        self.setFixedWidth(min(WIDTH_LETTERS * self.fontMetrics().horizontalAdvance("0"), WIDEST))
        self._untyped = self.draft.copy(), self.steps.currentRow()
        self.undo.setEnabled(bool(self._undos))
        self.try_it.setEnabled(bool(self.draft.steps))
        self.check()

    def _make_page(self, page: int) -> QWidget:
        if page == WORLD:
            return WorldPage(self, self._commands)
        if page != STEPS:
            return VariantsPage(self) if page == VARIANTS else PupilsPage(self)
        if self.draft.steps:
            return StepPage(self, self.draft.steps[self.steps.currentRow()], self._views)
        empty = Form(self)
        empty.note(NO_STEPS)
        return empty

    def _remember(self, before: tuple[Draft, int]) -> None:
        self._undos, self._untyped = [*self._undos[1 - MOST_UNDOS :], before], None
        self.undo.setEnabled(True)

    def _undo(self) -> None:
        """Undo one change, or all that was typed on one page since a change."""
        draft, step = self._undos.pop()
        now, self.draft = self.draft, draft
        self._list_steps(step)
        self.changed.emit(now.world_origin() != draft.world_origin())
        self.refresh()

    # Steps

    def _make_step_tools(self) -> QWidget:
        self.steps = QListWidget()
        self.steps.setAccessibleName("Steps")
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.add_step = button("Add a Step", lambda: None, icon="plus")
        self.add_step.setMenu(menu := QMenu(self))
        for title in TEMPLATES:
            menu.addAction(title, partial(self._add_step, title))
        menu.addSeparator()
        self.no_steps = menu.addAction("Start Again with No Steps", self._delete_all)
        self.earlier, self.later, self.copy, self.delete = commands = [
            action(self, "Move the Step Up", partial(self._move, -1), icon="arrow-up"),
            action(self, "Move the Step Down", partial(self._move, 1), icon="arrow-down"),
            action(self, "Copy the Step", self._copy, icon="content-copy"),
            action(self, "Delete the Step", self._delete, icon="trash-can-outline"),
        ]
        tools = holding(
            column(row(self.add_step, STRETCH, *map(tool_button, commands)), self.steps)
        )
        tools.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        return tools

    def _list_steps(self, current: int) -> None:
        steps, shown = self.draft.steps, self.steps
        wrong = {each.place for each in self.mistakes if each.part == "step"}
        current = min(max(current, 0), len(steps) - 1)
        with QSignalBlocker(shown):
            while shown.count() > len(steps):
                shown.takeItem(shown.count() - 1)
            shown.addItems([""] * (len(steps) - shown.count()))
            for at, step in enumerate(steps):
                note = "  (unfinished)" if at in wrong else ""
                shown.item(at).setText(f"{at + 1}. {step.get('title', '')}{note}")
            shown.setCurrentRow(current)
        shown.setVisible(bool(steps))
        rows = min(len(steps), LISTED_STEPS) * max(shown.sizeHintForRow(0), 0)
        shown.setFixedHeight(rows + 2 * shown.frameWidth())
        self.no_steps.setEnabled(bool(steps))
        shown.scrollToItem(shown.currentItem())
        self.earlier.setEnabled(current > 0)
        self.later.setEnabled(current < len(steps) - 1)
        self.delete.setEnabled(bool(steps))
        self.copy.setEnabled(0 < len(steps) < MAX_STEPS)
        self.add_step.setEnabled(len(steps) < MAX_STEPS)

    def _add_step(self, template: str) -> None:
        self._insert(partial(new_step, self.draft, template))

    def _copy(self) -> None:
        self._insert(partial(deepcopy, self.draft.steps[self.steps.currentRow()]))

    def _insert(self, make: Callable[[], dict[str, object]]) -> None:
        """Add a step after the open one, and put the focus in its title."""

        def insert() -> None:
            self.draft.steps.insert(at := self.steps.currentRow() + 1, make())
            self._list_steps(at)

        self.change(insert)
        self._focus(tab_stops(self.form))

    def _move(self, by: int) -> None:
        def move() -> None:
            steps, at = self.draft.steps, self.steps.currentRow()
            steps.insert(at + by, steps.pop(at))
            self._list_steps(at + by)

        self.change(move)

    def _delete(self) -> None:
        self.change(partial(self.draft.steps.pop, self.steps.currentRow()))

    def _delete_all(self) -> None:
        def delete() -> None:
            self.draft.steps.clear()
            self.draft.lock()

        self.change(delete)


def _page_of(mistake: Mistake) -> int:
    return {"world": WORLD, "variant": VARIANTS, "step": STEPS}[mistake.part]
