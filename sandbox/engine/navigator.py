"""A cursor that can go to any moment of any future, and proves a saved past before it shows it."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from typing import Self

from ..errors import SandboxError
from .cursor import Cursor, Progress
from .future import Future
from .future_memory import wake
from .futures import Futures
from .origin import Moment
from .past_check import prove, prove_way_to, prove_whole_past
from .simulation import Simulation


class Navigator(Cursor):
    def __init__(self, futures: Futures, future: Future, simulation: Simulation, made: int) -> None:
        super().__init__(future, simulation, made)
        self.futures = futures
        futures.cursors.add(self)

    def beside(
        self, name: str | Future, at: int | Moment | None = None, progress: Progress | None = None
    ) -> Self:
        """Make a second cursor on this run, at a step or moment of a future, or else at its end.

        Read, step and seek it on the same thread as this one, and make edits only through this one.
        """
        twin, future = copy(self), name if isinstance(name, Future) else self.futures.named(name)
        twin._pacer = copy(self._pacer)
        twin.enter(future, self._moment_at(future, at), progress)
        self.futures.cursors.add(twin)
        return twin

    def seek(self, step: int, progress: Progress | None = None) -> None:
        """Go to a step, with the edit groups that were made at it."""
        self.go(self._moment_at(self.future, step), progress)

    def go(self, target: Moment, progress: Progress | None = None) -> None:
        """Go to any moment of this future."""
        if target == self.moment:
            self.revision += 1
            return
        with self._proving():
            prove_way_to(self.future, target, progress)
        self.move_to(target, progress)

    def prove_past(self, progress: Progress | None = None) -> None:
        """Replay all that a save says of this future, and cut its past where a replay differs."""
        with self._proving():
            prove_whole_past(self.future, progress)

    def recall_births(self, step: int) -> bool:
        """Replay the stretch with that step in it, if a save did not hold its births.

        All who were alive then are on record afterwards. Return whether there was such a stretch.
        """
        end = next((each for each in self.future.landmarks if each.moment.step >= step), None)
        unproved = self.future.unproved
        if end is None or end not in unproved:
            return False
        # Looking must not cut a past that is in doubt, or set off a replay of all of it.
        if self.run_log.is_rough or any(each.is_seam for each in unproved):
            return False
        with self._proving():
            prove(self.future, end)
        return True

    def enter(self, future: Future, target: Moment, progress: Progress | None = None) -> None:
        """Go to a moment of any future. After an error the run stands where it did before."""
        self.keep_place()
        wake(self.futures, future)
        with self._proving():
            prove_way_to(future, target, progress)
        checkpoint = future.checkpoint_before(target)
        simulation = Simulation.unpack(self.world, checkpoint.packed)
        cursor = Cursor(future, simulation, checkpoint.moment.edit_groups)
        cursor.threads, cursor.unlimited_history = self.threads, self.unlimited_history
        cursor.replay(target, progress)
        self.future, self.simulation, self._made = future, cursor.simulation, cursor._made
        self.revision += 1

    def _moment_at(self, future: Future, step: int | Moment | None) -> Moment:
        first, end = future.first.step, future.end.step
        if step is None or isinstance(step, Moment):
            return step or future.end
        if stills := [each for each in future.stills if each.step == step < first]:
            return stills[-1]
        if not first <= step <= end:
            span = f"from {first:,} to {end:,}"
            why = f": {future.cut.reason}" if future.cut and step < first else ""
            if (nearest := future.nearest_step(step)) < first:
                why += f". The nearest moment that its save holds is step {nearest:,}"
            raise SandboxError(f"this run can go to any step {span}, not to {step:,}{why}")
        journal = self.journal if future is self.future else self.futures.journals.read(future.last)
        return Moment(step, bisect_right(journal, step, key=lambda edit_group: edit_group.step))

    @contextmanager
    def _proving(self) -> Iterator[None]:
        """If a proof replaces the records, take the present moment up again from the new ones."""
        recording, cut, moment = self.future.recording, self.cut, self.moment
        try:
            yield
        finally:
            self.revision += self.cut is not cut
            if self.future.recording is not recording and moment >= self.future.first:
                self._restore(self.future.checkpoint_before(moment))
                self.replay(moment)
