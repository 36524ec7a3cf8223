"""A lesson as data: its steps, the variants of its world, and a pupil's progress through it."""

from collections.abc import Iterable
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from ..errors import SandboxError
from ..kit.edits import Count, Edit, Place, Seed, SetParams
from ..kit.params import Value, normal_name
from ..records.tracking import only_measures

MAX_STEPS = 40
MAX_VARIANTS = 8
MAX_ANSWER = 2_000
MAX_PUPIL = 80

Name = Annotated[str, Meta(min_length=1, max_length=60)]
Line = Annotated[str, Meta(max_length=500)]
Paragraphs = Annotated[str, Meta(max_length=10_000)]
Later = Annotated[int, Meta(ge=1, le=2**53)]


class _Table(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class View(_Table, frozen=True):
    """What the window shows when a step opens. What is left out stays as it is."""

    plot: Line = ""
    trait: Line = ""
    colour_by: Line = ""
    colour_range: tuple[Count, Count] | None = None  # in place of that gene's whole range
    map: Line = ""
    speed: Annotated[float, Meta(gt=0)] | None = None  # steps a second
    fit: bool = False
    look_at: Place | None = None
    zoom: Annotated[float, Meta(gt=0, le=1000)] = 1

    def __post_init__(self) -> None:
        if (ends := self.colour_range) and not (self.colour_by and ends[0] < ends[1]):
            raise ValueError("colour_range needs colour_by, and a low number before a higher one")


class Wait(_Table, frozen=True):
    """A kind of event, or a metric with one of `above` and `below`."""

    event: str | None = None
    metric: str | None = None
    above: float | None = None
    below: float | None = None

    def holds(self, value: float) -> bool:
        """Whether the metric has come far enough at this value."""
        return value >= self.above if self.above is not None else value <= (self.below or 0)


class Repeat(_Table, frozen=True):
    """Runs of the lesson's world on many seeds, beside runs of some variants.

    With a list of metrics, each gets a plot of its own, and `share_of` and `titles` are lists too.
    """

    metric: str | Annotated[tuple[str, ...], Meta(min_length=1, max_length=4)]
    share_of: str | tuple[str, ...] | None = None
    titles: tuple[Name, ...] = ()
    axis: Line = ""
    variant: str | None = None  # to repeat in place of the lesson's own world
    beside: Annotated[tuple[str, ...], Meta(max_length=3)] = ()
    times: Annotated[int, Meta(ge=2, le=500)] = 30
    run_to: Later | None = None  # the scenario's `stop_at`, if left out

    @property
    def measures(self) -> list[tuple[str, str | None]]:
        """Each metric, with the one that it is a share of."""
        metrics = (self.metric,) if isinstance(self.metric, str) else self.metric
        wholes = (
            self.share_of if isinstance(self.share_of, tuple) else [self.share_of] * len(metrics)
        )
        if len(wholes) != len(metrics) or len(self.titles) not in (0, len(metrics)):
            raise SandboxError("share_of and titles need one entry for each metric")
        return list(zip(metrics, wholes, strict=True))


class Variant(_Table, frozen=True):
    """The lesson's world with something changed, such as a control."""

    name: Name
    params: dict[str, Value] = {}  # for the whole run, whatever a timed edit sets
    without: tuple[str | int, ...] = ()  # edits to leave out, by kind, tracked name or step
    edits: tuple[dict[str, Any], ...] = ()  # timed edits to add


class LessonStep(_Table, frozen=True):
    """Its button does `restart`, then `edits`, and then plays until `run_to` or `wait_for`."""

    title: Name
    text: Paragraphs = ""
    view: View | None = None
    controls: tuple[str, ...] = ()
    button: Line = ""
    restart: str | None = None  # a variant's name, or the lesson's own
    edits: tuple[dict[str, Any], ...] = ()
    run: bool = False  # the reader makes it a `run_to`, at the scenario's `stop_at`
    run_to: Later | None = None
    wait_for: Wait | None = None
    repeat: Repeat | None = None
    question: Line = ""
    choices: Annotated[tuple[Line, ...], Meta(max_length=10)] = ()

    @property
    def waits(self) -> bool:
        return bool(self.run_to or self.wait_for)

    @property
    def has_task(self) -> bool:
        return self.waits or self.restart is not None or bool(self.edits)


class Lesson(_Table, frozen=True):
    """Steps are counted from 1. In place of a variant's name, None means the unchanged world."""

    steps: Annotated[tuple[LessonStep, ...], Meta(min_length=1, max_length=MAX_STEPS)]
    name: Name = "As set up"  # of the unchanged world, beside its variants
    control: Name | None = None  # the variant that the others are compared with
    locked: bool | tuple[str, ...] = False
    tools: bool = False  # whether pupils are meant to change the world by hand
    variants: Annotated[tuple[Variant, ...], Meta(max_length=MAX_VARIANTS)] = ()

    @property
    def questions(self) -> dict[int, str]:
        """By the number of the step, counted from 1."""
        return {at: step.question for at, step in enumerate(self.steps, 1) if step.question}

    @property
    def control_name(self) -> str:
        """The name of the control. Unless the lesson states it, it is told from the variants.

        It is one that is called a control, or else the first that a step starts and that only
        leaves out edits, or else the unchanged world.
        """
        names = [self.name, *(each.name for each in self.variants)]
        called = [name for name in names if "control" in name.casefold().split()]
        untreated = [e.name for e in self.variants if e.without and not (e.params or e.edits)]
        started = [step.restart for step in self.steps if step.restart in untreated]
        return self.control or [*called, *filter(None, started), self.name][0]

    def variant_at(self, number: int) -> str | None:
        """The variant that a step is about: the last that a step so far has started."""
        restarts = (step.restart for step in reversed(self.steps[:number]))
        name = next(filter(None, restarts), self.name)
        return None if name == self.name else name

    def tasks_until(self, number: int) -> dict[int, LessonStep]:
        """The steps whose tasks make up one run, from its restart to this step."""
        tasks: dict[int, LessonStep] = {}
        for at, step in enumerate(self.steps[:number], 1):
            tasks = {} if step.restart else tasks
            tasks |= {at: step} if step.has_task else {}
        return tasks

    def tasks_of(self, variant: str | None) -> dict[int, LessonStep]:
        """The steps whose tasks make up the last run of a variant, which is the one handed in."""
        numbers = range(len(self.steps), 0, -1)
        return self.tasks_until(next((at for at in numbers if self.variant_at(at) == variant), 0))

    def start_of(self, number: int) -> int | None:
        """Where the earlier steps leave the run for this one, if that is the same for everyone."""
        earlier = [step for at, step in self.tasks_until(number).items() if at < number]
        waited = [step for step in earlier if step.waits]
        return _end_of(waited)

    def end_of(self, variant: str | None) -> int | None:
        """Where the last run of a variant ends, if that is the same for everyone."""
        return _end_of([*self.tasks_of(variant).values()])

    def offers(self, parameter: str) -> bool:
        return any(parameter in step.controls for step in self.steps)

    def locks(self, parameter: str) -> bool:
        """A parameter that a step offers or sets is never locked."""
        if self.locked is not True and parameter not in (self.locked or ()):
            return False
        edits = (edit for step in self.steps for edit in step.edits if edit.get("edit") == "set")
        is_set = any(parameter in edit.get("values", ()) for edit in edits)
        return not (is_set or self.offers(parameter))

    def check_unlocked(self, edits: Iterable[Edit]) -> None:
        """Refuse an edit by hand that the lesson has locked."""
        for edit in edits:
            if isinstance(edit, SetParams):
                for name in filter(self.locks, map(normal_name, edit.values)):
                    raise SandboxError(f"This lesson has locked {name}.")
            elif self.locked is True and not (self.tools or is_harmless(edit)):
                raise SandboxError("This lesson is locked, so its world cannot be changed by hand.")


def _end_of(tasks: list[LessonStep]) -> int | None:
    if not tasks or tasks[-1].wait_for or not tasks[-1].run_to:
        return None
    return max(step.run_to or 0 for step in tasks if not step.wait_for)


def is_harmless(edit: Edit) -> bool:
    """Whether an edit only counts a group or names a species, and so cannot change a run."""
    return only_measures((edit,)) or edit.__struct_config__.tag == "rename"


class Handout(_Table, frozen=True):
    """A lesson with its world as the file set it up, so that any variant can be started later."""

    lesson: Lesson
    seed: Seed | None = None
    params: dict[str, Value] = {}
    edits: tuple[dict[str, Any], ...] = ()
    lines: tuple[Count, ...] = ()  # where each step begins in the file
    variant: str | None = None  # the one that this run is


class RunReview(NamedTuple):
    """How far a run is the one that the lesson asks for."""

    variant: str | None
    last_step: float
    undone: frozenset[int] = frozenset()  # the steps whose task it has not been through
    by_hand: str = ""  # a change that the lesson did not offer, such as "the edit “Remove 7”"
    pressed: frozenset[int] = frozenset()  # the steps whose edits it has had


class EarlierRun(_Table, frozen=True):
    """A run that a step's `restart` ended. `columns` is its history, with "step" among them."""

    variant: str | None
    seed: Seed
    start: dict[str, Value]  # its origin's parameters
    changes: dict[str, Value]  # the parameters that were not at their defaults in the end
    edits: Count  # made by hand
    ended: bool
    columns: dict[str, list[float | None]]
    # As in a RunReview. Saves of format 2 have neither.
    undone: frozenset[int] = frozenset()
    by_hand: Line | None = None

    @property
    def last_step(self) -> float:
        return (self.columns.get("step") or [0])[-1] or 0

    def review(self, lesson: Lesson) -> RunReview:
        short = {
            number
            for number, step in lesson.tasks_of(self.variant).items()
            if not (self.ended or step.wait_for) and self.last_step < (step.run_to or 0)
        }
        return RunReview(self.variant, self.last_step, self.undone | short, self.by_hand or "")


class Work(_Table, frozen=True):
    """What a pupil has done. Steps are counted from 1.

    A step in `done` counts only while the open run, or an earlier one, has been through it.
    """

    pupil: Annotated[str, Meta(max_length=MAX_PUPIL)] = ""
    id: Annotated[str, Meta(max_length=40)] = ""  # random, to tell two pupils of one name apart
    answers: dict[int, Annotated[str, Meta(max_length=MAX_ANSWER)]] = {}
    done: frozenset[int] = frozenset()
    earlier: Annotated[tuple[EarlierRun, ...], Meta(max_length=MAX_VARIANTS + 1)] = ()

    def runs(self, lesson: Lesson, open_run: RunReview) -> dict[str | None, RunReview]:
        """The run that counts for each variant: the one nearest to what the lesson asks for."""
        earlier = [run.review(lesson) for run in self.earlier]
        # A run that no step asks for, and that was changed by hand, could never be put right.
        earlier = [run for run in earlier if lesson.tasks_of(run.variant) or not run.by_hand]
        ranked = sorted([*earlier, open_run], key=lambda run: _merit(lesson, run))
        return {run.variant: run for run in ranked}

    def has_done(self, lesson: Lesson, number: int, open_run: RunReview) -> bool:
        """Whether a step's task is done, in a run that counts."""
        variant = lesson.variant_at(number)
        if number not in self.done or number not in lesson.tasks_of(variant):
            return number in self.done  # if so, a later step has started its variant again
        run = self.runs(lesson, open_run).get(variant)
        return run is not None and not run.by_hand and number not in run.undone

    def lacks(self, lesson: Lesson, number: int, open_run: RunReview) -> str:
        """What is left to do in a step, or ""."""
        step = lesson.steps[number - 1]
        if step.has_task and not self.has_done(lesson, number, open_run):
            return f"step {number} is not done"
        if step.question and not self.answers.get(number, "").strip():
            return f"step {number} has no answer"
        return ""

    def changes_by_hand(self, lesson: Lesson, open_run: RunReview) -> list[str]:
        """A phrase for each run that was changed in a way that the lesson did not offer."""
        return [
            f"the run “{run.variant or lesson.name}” had {run.by_hand}"
            for run in self.runs(lesson, open_run).values()
            if run.by_hand
        ]

    def missing(self, lesson: Lesson, open_run: RunReview) -> list[str]:
        """All that keeps it from being finished."""
        steps = (self.lacks(lesson, at, open_run) for at in range(1, len(lesson.steps) + 1))
        nameless = ["it has no name"] * (not self.pupil.strip())
        return [*self.changes_by_hand(lesson, open_run), *nameless, *filter(None, steps)]

    def is_answered(self, lesson: Lesson) -> bool:
        """Whether it has a name, and an answer to every question."""
        answers = (self.answers.get(number, "") for number in lesson.questions)
        return all(map(str.strip, (self.pupil, *answers)))

    def with_run(self, lesson: Lesson, run: EarlierRun) -> "Work":
        """Add a run that a restart has ended. Keep the best run of each variant."""
        if not (run.last_step or run.ended):
            return self
        others = tuple(each for each in self.earlier if each.variant != run.variant)
        rivals = [run, *(each for each in self.earlier if each.variant == run.variant)]
        best = max(rivals, key=lambda each: _merit(lesson, each.review(lesson)))
        return replace(self, earlier=(*others, best))


def _merit(lesson: Lesson, run: RunReview) -> tuple[bool, int, float]:
    """Rank a run among those of its variant. Of two that rank the same, the later one counts."""
    undone = run.undone.intersection(lesson.tasks_of(run.variant))
    is_complete = lesson.end_of(run.variant) and not undone
    return not run.by_hand, -len(undone), 0 if is_complete else run.last_step


WORK_KEY = "lesson_work"  # where a save's `window` holds the Work
