"""Read the runs in a saved world, to compare them with those of other saves."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import json, structs

from ..catalog import load_world
from ..engine.milestone import first_reached
from ..engine.origin import Briefing, EditGroup
from ..engine.timeline import Timeline
from ..errors import SandboxError, blaming
from ..kit.edits import Edit, ParameterEdit
from ..kit.params import Value, as_dict, changed, override
from ..kit.world import AnyWorld
from ..lessons.hand_ins import HandIn
from ..lessons.review import begin_again, go_to_lessons_end
from ..lessons.variants import control_name
from ..lessons.work import EarlierRun
from ..records.columns import rows_of
from ..records.history import MetricRows
from ..records.tracking import only_measures
from ..storage import savefile
from ..storage.document import Document
from .design import Outcome


@dataclass(frozen=True)
class SavedRun:
    """One run from a save: the open one, or an earlier one that a lesson restarted."""

    world: str
    title: str
    variant: str | None  # of its lesson
    changes: dict[str, Value]
    outcome: Outcome
    history: MetricRows
    earlier: list[dict[str, Value]]  # what `changes` was before each change by hand
    reopen: Callable[[], Document]
    is_lessons_control: bool = False
    start: bytes = b""  # a hash of all that it began from
    edits: tuple[tuple[int, Edit], ...] = ()  # those by hand that changed it, each with its step

    def holds(self, other: "SavedRun") -> bool:
        """Whether another save is this same run, at the same moment or at an earlier one."""
        ours, theirs, shared = self.outcome, other.outcome, len(other.edits)
        return ours.digest == theirs.digest or (
            self.start == other.start
            and ours.step >= theirs.step
            and self.edits[:shared] == other.edits
            and all(step >= theirs.step for step, _ in self.edits[shared:])
        )

    @property
    def treatment(self) -> str:
        return f"{self.title}: {self.variant}" if self.variant else self.title

    @property
    def kind(self) -> tuple[str, str]:
        """Its treatment and changed parameters. Saves of one kind form one setting."""
        return self._kind_with(self.changes)

    @property
    def kinds(self) -> set[tuple[str, str]]:
        """Every value that `kind` has had during the run."""
        return set(map(self._kind_with, [*self.earlier, self.changes]))

    def _kind_with(self, changes: dict[str, Value]) -> tuple[str, str]:
        return self.treatment, repr(sorted(changes.items()))


def control_first(saves: list[SavedRun]) -> list[SavedRun]:
    """Sort by kind, control first: the kind that most saves have had, or else most have now."""
    have_been = Counter(kind for save in saves for kind in save.kinds)
    are = Counter(save.kind for save in saves)
    control = min(
        saves,
        key=lambda save: (
            not save.is_lessons_control,
            *(-have_been[save.kind], -are[save.kind]),
            *(len(save.earlier), len(save.changes), save.kind),
        ),
    )
    # Prefer the unchanged world as the control if at least half as many saves ran it.
    plain = [save for save in saves if save.treatment == save.world and not save.changes]
    if 2 * sum(not save.earlier for save in plain) >= are[control.kind]:
        control = plain[0]
    return sorted(saves, key=lambda save: (save.kind != control.kind, len(save.changes), save.kind))


def duplicates_among(saves: list[SavedRun]) -> dict[str, str]:
    """Find the files that hold no run of their own, and say of each which run it repeats."""
    duplicates, kept = {}, list[SavedRun]()
    # Of two copies, the one with the shorter name is likely to be the original.
    by_name = sorted(saves, key=lambda save: len(save.outcome.file))
    for save in sorted(by_name, key=lambda save: (-save.outcome.step, -len(save.edits))):
        if other := next((each.outcome for each in kept if each.holds(save)), None):
            what = "a copy" if other.digest == save.outcome.digest else "an earlier moment"
            duplicates[save.outcome.file] = f"it is {what} of the run in {other.file}"
        else:
            kept.append(save)
    return duplicates


class RunsOfFile(NamedTuple):
    hand_in: HandIn
    runs: list[SavedRun]  # its own, and then the other runs of its lesson that count


def read_save(path: Path, name: str) -> RunsOfFile:
    """Read a save's runs. `name` is its path within the folder."""
    document = savefile.load(path, to_run=False)
    timeline = document.timeline
    with blaming(path):
        saved_at, again = path.stat().st_mtime, lambda: savefile.load(path, to_run=False).timeline
        hand_in = HandIn.of(timeline, document.lesson_work, name, saved_at, again)
    simulation, world, history = timeline.simulation, timeline.world, timeline.history
    made = timeline.journal[: timeline.moment.edit_groups]
    edits = tuple((it.step, edit) for it in made for edit in it.edits if not only_measures((edit,)))
    outcome = Outcome(
        0,
        simulation.seed,
        simulation.step,
        simulation.ending is not None,
        metrics=simulation.values(),
        digest=simulation.digest(),
        file=name,
        edits=timeline.moment.edit_groups,
        changed_at=max(
            (step for step, edit in edits if isinstance(edit, ParameterEdit)), default=0
        ),
        pupil=hand_in.pupil,
    )
    handout, moment = hand_in.handout, timeline.moment

    def reopen() -> Document:
        saved = savefile.load(path)
        if saved.timeline.moment != moment:  # a hand-in counts from where its lesson ends
            saved.timeline.go(moment)
        return with_briefing(saved, paused=True)

    variant = handout.variant if handout else None
    title = " ".join(timeline.origin.briefing.title.split()) or world.name
    own = SavedRun(
        world.name,
        title,
        variant,
        changed(simulation.params),
        _timed(outcome, world, history, timeline.run_log.milestone.reached_by(timeline.step)),
        history,
        _earlier_changes(timeline),
        reopen,
        bool(handout and control_name(handout.lesson) == (variant or handout.lesson.name)),
        _hash_of_start(timeline),
        edits,
    )
    with blaming(path):
        earlier = [_earlier(own, run) for run in hand_in.counted_earlier]
    return RunsOfFile(hand_in, [own, *earlier])


def _hash_of_start(timeline: Timeline) -> bytes:
    origin = structs.replace(timeline.origin, briefing=Briefing(), pending=())
    return hashlib.sha256(json.encode(origin, order="sorted")).digest()


def _earlier_changes(timeline: Timeline) -> list[dict[str, Value]]:
    """The parameters that were not at their defaults, before each change by hand."""

    def settings(edit_groups: Iterable[EditGroup[Any]]) -> list[dict[str, Value]]:
        edits = (edit for group in edit_groups for edit in group.edits)
        return [edit.values for edit in edits if isinstance(edit, ParameterEdit)]

    origin, now = timeline.origin, as_dict(timeline.simulation.params)
    defaults = as_dict(timeline.world.params())
    start = defaults | (origin.snapshot.params if origin.snapshot else origin.params)
    for values in settings(each for each in origin.schedule if each.step == 0):
        start |= values
    by_hand = settings(timeline.journal[timeline.first.edit_groups : timeline.moment.edit_groups])
    # What was never set by hand stays as it is now, so that a timed edit does not count.
    params = now | {name: start[name] for values in by_hand for name in values if name in now}
    earlier = []
    for values in by_hand:
        earlier.append({name: params[name] for name in now if params[name] != defaults[name]})
        params |= values
    return earlier


def _earlier(own: SavedRun, run: EarlierRun) -> SavedRun:
    """Turn an earlier run of a lesson into a SavedRun. `own` is the save's open run."""
    history, world, open_save = rows_of(run.columns), load_world(own.world), own.reopen
    step, last = int(history.steps[-1]), history.values[-1].tolist()
    metrics = dict(zip(history.names, last, strict=True))
    outcome = Outcome(0, run.seed, step, run.ended, metrics=metrics, edits=run.edits)
    outcome = replace(outcome, file=own.outcome.file, pupil=own.outcome.pupil)

    def reopen() -> Document:
        if run.future:
            (saved := open_save()).timeline.switch(run.future)
            go_to_lessons_end(saved.timeline)
            return with_briefing(saved, paused=True)
        if run.edits:
            raise SandboxError("This run was changed by hand, and the save keeps only its curves.")
        return with_briefing(Document(begin_again(run, open_save().timeline.origin)), stop_at=step)

    outcome, changes = _timed(outcome, world, history), changed(override(world.params(), run.final))
    return SavedRun(own.world, own.title, run.variant, changes, outcome, history, [], reopen)


def _timed(
    outcome: Outcome, world: AnyWorld, history: MetricRows, recorded: int | None = None
) -> Outcome:
    """Add the milestone's step to an outcome: the recorded one, or else what the history shows."""
    reached = first_reached(world.milestone, history)
    if recorded is not None and not reached < recorded:
        return replace(outcome, milestone=float(recorded), milestone_gap=0)
    before = history.steps[history.steps < reached]
    gap = int(reached - before[-1] - 1) if len(before) else 0
    return replace(outcome, milestone=reached, milestone_gap=gap)


def with_briefing(document: Document, **changes: object) -> Document:
    """Change the run's briefing, which tells the window where to pause."""
    timeline = document.timeline
    briefing = structs.replace(timeline.origin.briefing, **changes)
    timeline.origin = structs.replace(timeline.origin, briefing=briefing)
    return document
