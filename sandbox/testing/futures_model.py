"""A plain model of a run's futures. It does what a timeline does, and says what must come of it."""

from copy import deepcopy
from dataclasses import dataclass, field

from ..engine.origin import Moment
from ..engine.timeline import Timeline
from ..kit.edits import Edit


@dataclass
class PlainFuture:
    edits: list[tuple[int, Edit]] = field(default_factory=list)  # each with its step
    end: int = 0
    fork: int | None = None  # the place in `edits` of the one that began it


@dataclass
class _Redo:
    name: str
    future: PlainFuture
    moment: Moment
    stand_in: str | None  # the future that is listed only until the Redo


class FuturesModel:
    """Each method acts on `timeline` and on the model. The timeline only chooses the names."""

    def __init__(self, timeline: Timeline) -> None:
        self.timeline, self.name, self.moment = timeline, timeline.future.name, Moment(0, 0)
        self.futures = {self.name: PlainFuture()}
        self.redos: list[_Redo] = []

    @property
    def future(self) -> PlainFuture:
        return self.futures[self.name]

    def check(self) -> None:
        timeline, journals = self.timeline, self.timeline.futures.journals
        assert (timeline.future.name, timeline.moment) == (self.name, self.moment)
        assert bool(timeline.redoable) == bool(self.redos)
        assert not timeline.cut
        assert {name: (each.edits, each.end) for name, each in self.futures.items()} == {
            each.name: ([(it.step, *it.edits) for it in journals.read(each.last)], each.end.step)
            for each in timeline.futures
        }

    def play(self, steps: int) -> None:
        goal = self.moment.step + steps
        for _ in self.timeline.play(steps):
            pass
        step = self.timeline.step
        assert step == goal or self.timeline.simulation.ending
        if step > self.future.end and any(each.stand_in == self.name for each in self.redos):
            self.redos = []
        self.future.end = max(self.future.end, step)
        self._stand_at(step)

    def edit(self, edit: Edit) -> None:
        self.timeline.edit(edit)
        (step, made), old = self.moment, self.future
        if (step, made) == (old.end, len(old.edits)):
            old.edits.append((step, edit))
            self._follow_name()
        else:
            self._list(PlainFuture([*old.edits[:made], (step, edit)], step, fork=made))
        self.moment, self.redos = Moment(step, made + 1), []

    def seek(self, step: int) -> None:
        self.timeline.seek(step)
        self._stand_at(step)

    def go_before_edit(self, place: int) -> None:
        self.moment = Moment(self.future.edits[place][0], place)
        self.timeline.go(self.moment)

    def switch(self, name: str) -> None:
        self.timeline.switch(name)
        self.name, self.redos = name, self.redos if name == self.name else []
        self._stand_at(self.future.end)

    def delete(self, name: str, then_undo: bool) -> None:
        self.timeline.delete(name)
        if then_undo:
            self.timeline.undo()
            self.timeline.redo()
            assert name not in [each.name for each in self.timeline.futures]
            self.timeline.undo()
        else:
            del self.futures[name]
        self.timeline.futures.end_redo()
        self.timeline.futures.deletions.clear()  # so that the next Undo is of an edit
        self.redos = []
        if self.name not in self.futures:
            self.name = self.timeline.future.name
            self._stand_at(self.future.end)

    def undo(self) -> None:
        self.timeline.undo()
        name, old, made = self.name, self.future, self.moment.edit_groups - 1
        redo = _Redo(name, deepcopy(old), self.moment, self.timeline.future.name)
        self.moment = Moment(old.edits[made][0], made)
        if old.fork is None or old.fork < made:
            old.edits, old.end = old.edits[:made], self.moment.step
            self._follow_name()
        elif old.fork == made and self.timeline.future.name in self.futures:
            self.name, redo.stand_in = self.timeline.future.name, None
            assert self.future.edits[:made] == old.edits[:made]
        else:
            self._list(PlainFuture(old.edits[:made], self.moment.step))
        if old.fork == made:
            del self.futures[name]
        self.redos.append(redo)

    def redo(self) -> None:
        self.timeline.redo()
        redo = self.redos.pop()
        self.futures.pop(redo.stand_in or "", None)
        self.name, self.moment, self.futures[redo.name] = redo.name, redo.moment, redo.future

    def _list(self, future: PlainFuture) -> None:
        self.name = self.timeline.future.name
        assert self.name not in self.futures
        self.futures[self.name] = future

    def _follow_name(self) -> None:
        """A future takes a new name when the setting that it is named for is adjusted."""
        old, self.name = self.name, self.timeline.future.name
        self.futures[self.name] = self.futures.pop(old)

    def _stand_at(self, step: int) -> None:
        self.moment = Moment(step, sum(at <= step for at, _ in self.future.edits))
