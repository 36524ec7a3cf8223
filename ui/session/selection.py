"""What the user has selected in the open run: one individual, a group, and a locus."""

from collections.abc import Callable
from time import monotonic, perf_counter
from typing import Any, Protocol

from PySide6.QtCore import QObject, QTimer, Signal

from sandbox.engine.timeline import Timeline
from sandbox.records.groups import Group

from .speed import WAIT_PER_COST


class Asking(Protocol):
    """What the selection needs of the `Session`."""

    playing: bool

    def ask(self, job: Callable[[Timeline], Any], then: Any, failed: Any) -> None: ...
    def report(self, error: Exception) -> None: ...


class Selection(QObject):
    """Every view and dock shows this one selection."""

    changed = Signal()  # another individual is selected, or none
    group_changed = Signal()  # another `group` is selected, or none
    highlight_changed = Signal()  # `highlighted` has changed
    locus_chosen = Signal()  # the user has chosen `locus`, perhaps again, to see and to plot

    def __init__(self, session: Asking, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._next_lookup = 0.0  # when the group's members may next be looked up, while playing
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._look_up_members)
        self.forget()

    def forget(self) -> None:
        """Select nothing, and send no signal. It is for when another world opens."""
        self.id: int | None = None
        self.following = False  # the view keeps that individual in its middle
        self.group: Group | None = None  # every view highlights it, and dims the rest
        self.highlighted: frozenset[int] = frozenset()  # its living members, kept up to date
        self.locus: str | None = None  # the name of one of the world's `loci`

    def select(self, id: int | None) -> None:
        self.id = id
        self.changed.emit()

    def choose_locus(self, name: str) -> None:
        self.locus = name
        self.locus_chosen.emit()

    def select_group(self, group: Group | None) -> None:
        """Select a group in every view, or none. `highlighted` follows as soon as it is known."""
        self.group = group
        self.group_changed.emit()
        self._look_up_members()

    def toggle_group(self, group: Group) -> None:
        """Select a group, or none if that one is selected already."""
        self.select_group(None if group == self.group else group)

    def refresh(self) -> None:
        """Bring `highlighted` up to date: at once, or soon if that would slow a playing run."""
        wait = self._next_lookup - monotonic() if self._session.playing else 0
        if self.group and wait <= 0:
            self._look_up_members()
        elif self.group and not self._timer.isActive():
            self._timer.start(round(1000 * wait))

    def _look_up_members(self) -> None:
        group = self.group
        self._timer.stop()

        def look_up(timeline: Timeline) -> tuple[frozenset[int], float]:
            began = perf_counter()
            members = frozenset(group.living(timeline.simulation).tolist() if group else ())
            return members, perf_counter() - began

        def show(found: tuple[frozenset[int], float]) -> None:
            if group is self.group:
                self.highlighted, cost = found
                self._next_lookup = monotonic() + WAIT_PER_COST * cost
                self.highlight_changed.emit()

        def failed(error: Exception) -> None:
            if group and group is self.group:
                self.select_group(None)
            self._session.report(error)

        self._session.ask(look_up, show, failed)
