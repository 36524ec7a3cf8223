"""Compile a world as it opens, and the other worlds once it is running."""

import gc
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from itertools import count

from PySide6.QtCore import QObject, QTimer

from sandbox.catalog import LISTINGS, InstalledWorld
from sandbox.compiler.folders import cache_root, ensure_writable
from sandbox.compiler.helpers import Helpers, helper_count
from sandbox.engine.timeline import Timeline
from sandbox.storage.document import Document

from ..common.compile_notes import STARTED, is_noted, note
from ..session.background_jobs import BackgroundJobs
from ..session.frame import Frame, frame_of
from ..session.session import Session
from ..view.scene import compile_scene
from ..view.world_pane import WorldPane

QUIET_MILLISECONDS = 2_000  # between a world's opening and the compiling of the others


class _Unwanted(BaseException):
    """Abandons an opening. It is no Exception, so no reader takes it for a fault in a file."""


class Preparing(QObject):
    """Compiles worlds. Until `use_helpers` is called, only the one opening, in this process."""

    def __init__(self, session: Session, pane: WorldPane) -> None:
        super().__init__(session)
        self._session, self._pane = session, pane
        self._jobs = BackgroundJobs(self)
        self._uses_helpers = False
        self._started: list[Helpers] = []  # ahead of the first world
        self._working: dict[Helpers, Callable[[], bool]] = {}  # and whether each is still wanted
        self._background: Helpers | None = None
        session.prepare = self._prepare
        session.working.connect(self._close_unwanted)

    def use_helpers(self, started: Helpers | None = None) -> None:
        self._uses_helpers, self._started = True, [started] if started else []
        self._session.opened.connect(lambda: note(STARTED))

    def compile_others_later(self) -> None:
        timer = QTimer(self, singleShot=True, interval=QUIET_MILLISECONDS)
        timer.timeout.connect(self._compile_others)
        self._session.opened.connect(timer.start)

    def close(self) -> None:
        self._uses_helpers = False
        for helpers in filter(None, [*self._started, *self._working, self._background]):
            helpers.close()

    def _prepare(
        self, begin: Callable[[], Document], is_wanted: Callable[[], bool]
    ) -> tuple[Document, Frame] | None:
        from sandbox.compiler.parallel import ParallelCompiler  # numba loads behind the window

        if self._started:
            gc.freeze()  # numba lasts too, and is most of what a collection would look at

        def on_wait() -> None:
            if not is_wanted():
                raise _Unwanted
            world = _world_of(kernel.name for kernel, _ in compiler.orders)
            self._jobs.deliver(partial(self._show_wait, is_wanted), world)

        helpers = self._started.pop() if self._started else Helpers(helper_count())
        compiler = ParallelCompiler(helpers if self._uses_helpers else None, on_wait)
        self._working[helpers] = is_wanted
        try:
            with closing(helpers):
                document = compiler.run(begin)
                timeline = document.timeline
                frame = compiler.run(lambda: frame_of(timeline))
                draw, tries = partial(compile_scene, timeline.world, frame), count()

                def draw_or_order() -> None:
                    # By its second try, the step's kernels are ordered, which take longest.
                    if next(tries):
                        compiler.order_ahead(draw)
                    draw()

                compiler.run_all([lambda: _try_a_step(timeline), draw_or_order])
        except _Unwanted:
            return None
        finally:
            del self._working[helpers]
        return document, frame

    def _show_wait(self, is_wanted: Callable[[], bool], world: InstalledWorld | None) -> None:
        if is_wanted():
            what = f"{world.title} for this computer" if world else "for this computer"
            self._session.working.emit(f"Compiling {what}. This happens only once.", -1)
            self._pane.illustrate_progress(world)

    def _close_unwanted(self) -> None:
        for helpers, is_wanted in self._working.copy().items():
            if not is_wanted():
                helpers.close()

    def _compile_others(self) -> None:
        """Compile the remaining kernels in the background, beginning with the open world's."""
        names = dict.fromkeys([self._session.world.name, *LISTINGS])
        names_left = [name for name in names if not is_noted(name)]
        may_start = self._uses_helpers and not self._background
        if may_start and names_left and ensure_writable(cache_root()):
            self._background = helper = Helpers(1, low_priority=True)
            for name in names_left:
                helper.submit("sandbox.ui.shell.every_kernel:compile_here", name)
            helper.submit("os:_exit", 0)  # which frees its memory


def _try_a_step(timeline: Timeline) -> None:
    if not timeline.simulation.ending:
        timeline.simulation.copy().advance(1)


def _world_of(kernels: Iterable[str]) -> InstalledWorld | None:
    """The world in whose package one of these kernels is."""
    packages = {f"{each.world.rpartition('.')[0]}.": each for each in LISTINGS.values()}
    found = (packages[each] for name in kernels for each in packages if name.startswith(each))
    return next(found, None)
