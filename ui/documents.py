"""New, open, restart and save, with a question before unsaved work is lost."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from time import monotonic

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QWidget

from sandbox import savefile
from sandbox.catalog import LISTINGS
from sandbox.files import StrPath, examples, path_of
from sandbox.origin import AnyOrigin
from sandbox.sources import (
    SAVE_SUFFIX,
    UNCHANGED,
    Overrides,
    fresh_seed,
    is_save,
    launch,
    open_source,
    origin_again,
    suffixes,
)
from sandbox.timeline import Progress, Timeline
from sandbox.wording import counted

from .chooser import Chooser
from .desk import Desk
from .dialogs import ask, choose_open, choose_save, settings
from .widgets import literal, tip

MOST_RECENT = 10
TRIFLING_SECONDS = 30  # a run this young, with no edits, is not worth a question
LONG_FUTURE = 0.1  # of the steps of a usual run


class Documents(QObject):
    changed = Signal()  # what `title` or `modified` says

    def __init__(self, window: QWidget, desk: Desk) -> None:
        super().__init__(window)
        self._window, self._desk = window, desk
        self._kept: tuple[int, int] | None = None  # the step and revision last opened or saved
        self._opened = 0.0
        desk.before_edit = self._mind_the_future
        desk.opened.connect(self._note_opened)

    @property
    def title(self) -> str:
        desk = self._desk
        names = [desk.path.name if desk.path else "", desk.origin.briefing.title]
        return " – ".join(dict.fromkeys(filter(None, [*names, LISTINGS[desk.world.name].title])))

    @property
    def modified(self) -> bool:
        desk = self._desk
        return desk.is_open and (desk.frame.step, desk.frame.revision) != self._kept

    def count_as_unsaved(self) -> None:
        self._kept, self._opened = None, -math.inf

    # Opening

    def new(self) -> None:
        desk = self._desk
        chooser = Chooser(self._window, desk.world.name if desk.is_open else next(iter(LISTINGS)))
        if chooser.exec():
            self.open(chooser.source, chooser.seed)
        chooser.deleteLater()

    def choose_and_open(self) -> None:
        if path := choose_open(self._window, "Open", "Worlds, scenarios and mazes", suffixes()):
            self.open(path)

    def open(
        self, source: StrPath, seed: int | None = None, overrides: Overrides = UNCHANGED
    ) -> None:
        path = path_of(source)
        is_own_save = is_save(source) and path not in examples()
        self.begin(lambda: open_source(source, seed, overrides), path if is_own_save else None)

    def begin(self, make: Callable[[], Timeline], path: Path | None = None) -> None:
        self.once_safe(lambda: self._desk.open(make, path))

    def restart(self, changes: Mapping[str, object], *, new_seed: bool) -> None:
        def again(origin: AnyOrigin) -> None:
            self.begin(lambda: launch(origin, fresh_seed() if new_seed else None, changes))

        self._desk.ask(origin_again, again)

    def fill_recent(self, menu: QMenu) -> None:
        self._fill(menu, {path: path.name for path in _recent() if path.is_file()})

    def fill_examples(self, menu: QMenu) -> None:
        names = {path: path.stem.replace("-", ": ", 1).replace("-", " ") for path in examples()}
        self._fill(menu, {path: name.capitalize() for path, name in names.items()})

    # Saving

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        if self._desk.path:
            self._write(self._desk.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        if path := self._choose_path("Save World"):
            self._write(path, then)

    def once_safe(self, then: Callable[[], object]) -> None:
        """Call `then`, unless that would lose work that the user wants to keep."""
        desk = self._desk
        young = monotonic() - self._opened < TRIFLING_SECONDS
        if not self.modified or (young and not desk.frame.undo and not desk.path):
            then()
            return
        desk.hold(True)
        at = f"{desk.world.step_name} {desk.frame.step:,}"
        answer = ask(self._window, "Save this world first?", f"It is at {at}.", "Save", "Discard")
        if answer == "Save":
            self.save(then)
        elif answer == "Discard":
            then()
        desk.hold(False)

    def _write(self, path: Path, then: Callable[[], object]) -> None:
        def write(timeline: Timeline) -> tuple[int, int]:
            savefile.save(timeline, path)
            return timeline.step, timeline.revision

        def written(kept: tuple[int, int]) -> None:
            self._kept, self._desk.path = kept, path
            _remember(path)
            self._desk.say(f"Saved {path.name}")
            self.changed.emit()
            then()

        self._desk.ask(write, written)

    def _mind_the_future(self, edit: Callable[[], None]) -> None:
        desk = self._desk
        ahead, gestures = desk.frame.last - desk.frame.step, desk.frame.later_gestures
        if ahead < LONG_FUTURE * desk.world.default_steps and not gestures:
            edit()
            return
        desk.hold(True)
        own = f", and {counted(gestures, 'edit')} of yours" if gestures else ""
        detail = f"A change here discards {counted(ahead, f'later {desk.world.step_name}')}{own}."
        answer = ask(self._window, "Keep that future as a save?", detail, "Discard It", "Save It…")
        path = self._choose_path("Save the Future") if answer == "Save It…" else None
        desk.hold(False)
        if path:
            desk.travel(lambda run, progress: _save_end(run, path, progress), lambda _: edit())
        elif answer == "Discard It":
            edit()

    def _choose_path(self, title: str) -> Path | None:
        desk = self._desk
        stem = desk.path.stem if desk.path else f"{self.title} {desk.frame.seed}"
        desk.hold(True)
        path = choose_save(self._window, title, stem, {"Saved world": SAVE_SUFFIX})
        desk.hold(False)
        return path

    def _note_opened(self) -> None:
        desk = self._desk
        self._kept, self._opened = (desk.frame.step, desk.frame.revision), monotonic()
        if desk.path:
            _remember(desk.path)
        self.changed.emit()

    def _open_from_menu(self, path: Path, *_: object) -> None:
        self.open(path)

    def _fill(self, menu: QMenu, names: dict[Path, str]) -> None:
        menu.clear()
        for path, name in names.items():
            menu.addAction(literal(name), partial(self._open_from_menu, path)).setToolTip(
                tip(str(path))
            )
        if not names:
            menu.addAction("None yet").setEnabled(False)


def _save_end(timeline: Timeline, path: Path, progress: Progress) -> None:
    here = timeline.moment
    try:
        timeline.go(timeline.end, progress)
        savefile.save(timeline, path)
    finally:
        timeline.go(here)


def _recent() -> list[Path]:
    names = settings().value("recent", [], list)
    return [Path(name) for name in names] if isinstance(names, list) else []


def _remember(path: Path) -> None:
    paths = dict.fromkeys([path.resolve(), *_recent()])
    settings().setValue("recent", [str(each) for each in paths][:MOST_RECENT])
